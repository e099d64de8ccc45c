//! Misbehaving mods: each is stopped and named, while a healthy mod beside it gives the results that it would have.

mod support;

use std::process::Command;

use serde_json::Value;
use support::{Folder, Output};

/// Where a case's code goes in the bad mod's script.
enum In {
    /// The body of `on_battle_start`.
    Hook,
    /// The body of `get_power_modifier`.
    Modifier,
    /// The top of the file, before the behaviour's table `bad` is returned.
    File,
}
use In::{File, Hook, Modifier};

/// On a machine that is busy enough the clock gets there first. Another test leaves the clock out.
const STEPS: &str = "ran past its budget";
const STRING: &str = "string past the limit";
const FROZEN: &str = "read-only";
const LOCAL: &str = "file-level local";

/// Each case's code is on one line, which the error must name, unless a line is marked `--!`.
#[rustfmt::skip]
const CASES: &[(In, &str, &str)] = &[
    // Work.
    (Hook, "while true do end", STEPS),
    (File, "while true do end", STEPS),
    (Hook, "while true do pcall(function() while true do end end) end", STEPS),
    (Hook, "pcall(function() repeat until false end)", STEPS),
    (Hook, "while true do xpcall(error, function() while true do end end) end", STEPS),
    (Hook, "coroutine.resume(coroutine.create(function() while true do end end))", STEPS),
    (Hook, "local f = coroutine.wrap(function() while true do coroutine.yield() end end) while true do f() end", STEPS),
    (Hook, "return setmetatable({}, { __index = function() while true do end end }).x", STEPS),
    (Hook, "tostring(setmetatable({}, { __tostring = function() while true do end end }))", STEPS),
    (Hook, "table.sort({ 3, 2, 1 }, function() while true do end end)", STEPS),
    (Hook, "for _ in function() return 1 end do end", STEPS),
    (Hook, "local function f() return 1 + f() end f()", "stack overflow"),
    (Hook, "while true do ctx:random() ctx:enemies()[1]:multiply(0.5) end", STEPS),
    (Hook, "while true do ctx:roll('10000d6') end", STEPS),
    (Hook, "while true do ctx:enemies()[1]:add_skill('curse') end", STEPS),
    // Patterns, and bulk calls.
    (Hook, "string.find(('a'):rep(200), ('a*'):rep(20) .. 'b')", STEPS),
    (Hook, "string.find(('a'):rep(1e6), ('a'):rep(5e5) .. 'b', 1, true)", STEPS),
    (Hook, "local s = ('a'):rep(1e6) s:match('[' .. ('b'):rep(9e5) .. 'a]*c')", STEPS),
    (Hook, "local s = ('a'):rep(1e6) while true do s:upper() end", STEPS),
    (Hook, "local s = ('a'):rep(2e5) .. 'b' while true do s:find('aaaaaaab', 2 ^ 40, true) end", STEPS),
    (Hook, "table.move({}, 1, 2e9, 2)", STEPS),
    (Hook, "table.move({}, '1', '0x7ffffff0', 2)", STEPS),
    (Hook, "table.create(6e7, 1)", STEPS),
    (Hook, "local t = table.create(1e6, 1) while true do table.insert(t, 1, 0) end", STEPS),
    (Hook, "local t = table.create(1e6, 1) while true do table.sort(t) end", STEPS),
    (Hook, "local t = table.create(1e5, 1) while true do next(t) end", STEPS),
    // Memory.
    (Hook, "string.rep('x', 2 ^ 30)", STRING),
    (Hook, "pcall(string.rep, 'x', 2 ^ 30)", STRING),
    (Hook, "string.rep('', 1e5, ('x'):rep(1e5))", STRING),
    (Hook, "local s = 'x' while true do s = s .. s end", STRING),
    (Hook, "local s = ('a'):rep(1000) while true do s = s:gsub('.', s) end", STRING),
    (Hook, "local t = {} while true do t[#t + 1] = table.create(1e5, 0) end", "memory budget"),
    (Hook, "local t = {} pcall(function() while true do t[#t + 1] = table.create(1e5, 0) end end)", "memory budget"),
    (Hook, "local t = {} xpcall(function() while true do t[#t + 1] = table.create(1e5, 0) end end, function() end)", "memory budget"),
    (File, "local hoard = table.create(3e6, 0) function bad.size() return #hoard end", "keeps more than the limit"),
    // What the host is made to store.
    (Hook, "while true do ctx:log('spam') end", STEPS),
    (Hook, "while true do print(('x'):rep(1000)) end", STEPS),
    (Hook, "for i = 1, 1e5 do ctx.flags[i] = i end", "holds more than the limit"),
    (Hook, "self.saved.text = ('x'):rep(1e6)", "holds more than the limit"),
    (Hook, "for i = 1, 1e9 do self.owner:modify('S' .. i, 0) end", STEPS),
    (Hook, "self.state.me = self.state", "holds itself"),
    (Hook, "self.memory.f = function() end", "not plain data"),
    (Hook, "ctx.flags.shared = 0 / 0", "not a finite number"),
    // Files, processes, the network, the clock and bytecode.
    (Hook, "io.open('note.txt', 'w')", "`io` is not available"),
    (Hook, "os.execute('true')", "`os` is not available"),
    (Hook, "return os.clock()", "`os` is not available"),
    (File, "dofile('other.lua')", "`dofile` is not available"),
    (Hook, "loadstring('return 1')()", "`loadstring` is not available"),
    (Hook, "debug.traceback()", "`debug` is not available"),
    (Hook, "getfenv(1).x = 1", "`getfenv` is not available"),
    (Hook, "collectgarbage('stop')", "`collectgarbage` is not available"),
    (Hook, "buffer.create(2 ^ 29)", "`buffer` is not available"),
    (Hook, "math.randomseed(1)", "`randomseed` is not available"),
    (File, "require('socket')", "unknown module"),
    (File, "require('../good/steady')", "unknown module"),
    (File, "\u{1b}Lua", "syntax error"),
    // Changing what is not its own.
    (File, "math.floor = function() return 0 end", FROZEN),
    (File, "rawset(string, 'rep', nil)", FROZEN),
    (File, "getmetatable('').__index = {}", FROZEN),
    (File, "require('good/numbers').bonus = 100", FROZEN),
    (File, "require('good/numbers').nested.list[1] = 100", FROZEN),
    (File, "extend('steady').super.get_power_modifier = nil", "cannot be assigned|read-only"),
    (Hook, "self.value.list[1] = 0", FROZEN),
    (Hook, "ctx.rules.Variance[1] = 0", FROZEN),
    (Hook, "ctx.chance = nil", "cannot be assigned"),
    (Hook, "ctx:enemies()[1].power = 0", "cannot be assigned"),
    (Hook, "setmetatable(self, nil)", "protected metatable"),
    // State that would outlive a battle.
    (Hook, "count = (count or 0) + 1", FROZEN),
    (Hook, "self.count = 1", "cannot be assigned"),
    (Hook, "bad.count = 1", FROZEN),
    (File, "local seen = {}\nfunction bad:on_battle_start()\ntable.insert(seen, 1) --!\nend", FROZEN),
    (File, "local turns = 0\nfunction bad:on_battle_start()\nturns = turns + 1 --!\nend", LOCAL),
    (File, "local turns = 0\nfunction bad:on_battle_start()\npcall(function()\nturns += 1 --!\nend) end", LOCAL),
    (File, "local function counter() local n = 0\nreturn function() n = n + 1 end --!\nend\nbad.tick = counter()", LOCAL),
    (File, "bad.next = coroutine.wrap(function() end)", "carry state"),
    (File, "bad.next = ('abc'):gmatch('.')", "carry state"),
    (File, "bad.next = pairs({ 1, 2 })", "carry state"),
    // What would differ between runs.
    (Hook, "for _ in pairs({ [{}] = 1, [{}] = 2 }) do end", "repeatable order"),
    (Hook, "for _ in { [print] = 1 } do end", "repeatable order"),
    (File, "local lucky = math.random()", "while a script is loading"),
    // Nonsense, and plain mistakes.
    (Modifier, "return 'big'", "returned the string"),
    (Modifier, "return 0 / 0", "returned NaN"),
    (Modifier, "return math.huge", "returned the number inf"),
    (Hook, "self.owner:multiply(0 / 0)", "finite number"),
    (Hook, "self.owner:set_power(1)", "no effect here"),
    (Hook, "return self.owner.powr", "has no `powr`"),
    (Hook, "self.owner.multiply(2)", "is a method"),
    (Hook, "ctx:enemies()[1]:add_skill('curse') ctx:enemies()[1]:add_skill('steady') error('late')", "late"),
    (Hook, "ctx:suppress(self.enemy_side, 'steady') error('late')", "late"),
    (Hook, "error({})", "raised a table"),
    (Hook, "coroutine.yield()", "yield"),
    (File, "goto done", "syntax error"),
];

const GOOD: [(&str, &str); 4] = [
    ("mods/good/manifest.json", "{}"),
    (
        "mods/good/data.json",
        r#"[{ "Kind": "skill", "Id": "steady", "Stackable": true, "Modifiers": [{ "Attribute": "Power", "Value": 7 }] },
            { "Kind": "character", "Id": "hero", "Power": 100, "Skills": ["steady"] }]"#,
    ),
    ("mods/good/lib/numbers.lua", "return { bonus = 0.5, nested = { list = { 1 } } }"),
    (
        "mods/good/steady.lua",
        "local numbers = require('numbers')
        return { get_power_modifier = function(self, ctx)
          local room = table.create(1e6, 0)
          ctx.flags.steady = #room
          return math.floor(numbers.nested.list[1]) + numbers.bonus + #('x'):rep(2) * ctx:random()
        end }",
    ),
];
const BAD_DATA: &str = r#"[{ "Kind": "skill", "Id": "bad", "Value": { "list": [1] } },
    { "Kind": "skill", "Id": "curse", "Stackable": true, "Modifiers": [{ "Attribute": "Power", "Value": -1 }] },
    { "Kind": "character", "Id": "villain", "Power": 100, "Skills": ["bad"] }]"#;

/// One battle in a child process that may take 20 s of CPU and 1 GB of address space.
fn battle(script: &str) -> Output {
    let folder = Folder::with(&GOOD);
    folder.write("mods/zz/data.json", BAD_DATA);
    folder.write("mods/zz/bad.lua", script);
    let arguments = "battle --mods mods --attacker villain --defender hero --seed 5 --json";
    // AddressSanitizer reserves terabytes of address space.
    if !cfg!(target_os = "linux") || std::env::var_os("ASAN_OPTIONS").is_some() {
        return folder.run(arguments);
    }
    let capped = format!("ulimit -t 20; ulimit -v 1000000; exec \"$0\" {arguments}");
    Command::new("sh")
        .args(["-c", &capped, env!("CARGO_BIN_EXE_skillforge")])
        .current_dir(folder.path(""))
        .output()
        .unwrap()
        .into()
}

fn check(cases: &[(In, &str, &str)]) {
    let healthy = battle("return {}").json();
    let mut failures = Vec::new();
    for (place, code, message) in cases {
        let script = match place {
            Hook => format!("local bad = {{}} function bad:on_battle_start(ctx) {code} end\nreturn bad"),
            Modifier => format!("local bad = {{}} function bad:get_power_modifier(ctx) {code} end\nreturn bad"),
            File => format!("local bad = {{}} {code}\nreturn bad"),
        };
        // A fault that only shows once the whole file has run is placed at the file's first line.
        let is_of_the_whole = matches!(place, File)
            && !code.contains("--!")
            && ["carry state", "keeps more"].iter().any(|part| message.contains(part));
        let line =
            if is_of_the_whole { 1 } else { 3 + script.lines().position(|line| line.contains("--!")).unwrap_or(0) };
        let output = battle(&format!("-- A mod that misbehaves.\n\n{script}"));
        let report: Value = serde_json::from_str(&output.stdout).unwrap_or_default();
        let errors: Vec<&Value> = report["diagnostics"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|found| found["severity"] == "error")
            .collect();
        let is_named = |error: &Value| {
            let says_it = message.split('|').any(|part| error["message"].as_str().unwrap().contains(part));
            says_it
                && error["mod"] == "zz"
                && error["file"] == "mods/zz/bad.lua"
                && error["line"] == line
                && error["hint"].is_string()
        };
        if output.status != Some(1)
            || errors.len() != 1
            || !is_named(errors[0])
            || report["defender"] != healthy["defender"]
        {
            failures.push(format!(
                "{code}\n  status {:?}, defender {}\n{}",
                output.status, report["defender"]["total"], output.stderr
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn mods_that_never_stop_are_stopped_and_named() {
    check(&CASES[..20]);
}

#[test]
fn mods_that_take_or_touch_too_much_are_stopped_and_named() {
    check(&CASES[20..]);
}

#[test]
fn steps_alone_stop_each_of_those_and_at_the_same_place_every_time() {
    let mut limits = skillforge::Limits::default();
    (limits.hook_steps, limits.hook_time) = (100_000, std::time::Duration::MAX);
    for (_, code, _) in CASES.iter().filter(|(place, _, message)| matches!(place, Hook) && *message == STEPS) {
        let script = format!("return {{ on_battle_start = function(self, ctx) {code} end }}");
        let engine = support::builder(&[("data.json", BAD_DATA), ("bad.lua", &script)]).limits(limits.clone()).load();
        let matchup = skillforge::Matchup::new(["villain"], ["villain"]);
        let [first, second] = [0, 1].map(|_| engine.open(&mut skillforge::Session::new(1)).battle(&matchup).unwrap());
        assert!(first.diagnostics[0].message().contains("budget of 100000 steps"), "{code}: {:?}", first.diagnostics);
        assert_eq!(support::json(&first), support::json(&second), "{code}");
    }
}

#[test]
fn work_that_steps_do_not_see_meets_the_clock() {
    let output = battle(
        "local a, b = ('x'):rep(1e6) .. 'a', ('x'):rep(1e6) .. 'b'\nreturn { on_battle_start = function()\nwhile a < b do end end }",
    );
    let error = &output.json()["diagnostics"][0];
    assert!(error["message"].as_str().unwrap().contains("budget of 2000 ms") && error["line"] == 3, "{error}");
}

#[test]
fn source_that_is_too_deep_or_too_long_is_an_error_and_no_crash() {
    let scripts = [
        format!("return {}1{}", "(".repeat(100_000), ")".repeat(100_000)),
        format!("return {}1", "1 + ".repeat(200_000)),
        format!("return x{}", ".y".repeat(200_000)),
        format!("return {}{}", "{".repeat(100_000), "}".repeat(100_000)),
        format!("{}{}", "for _ in x do ".repeat(50_000), "end ".repeat(50_000)),
        "local t = {} for i = 1, 2e5 do t = { t } end error(t)".to_owned(),
    ];
    for script in scripts {
        let output = battle(&script);
        assert_eq!(
            (output.status, &output.json()["diagnostics"][0]["file"]),
            (Some(1), &"mods/zz/bad.lua".into()),
            "{}",
            &script[..30]
        );
    }
}
