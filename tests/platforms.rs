//! What must hold on every system: small stacks, paths, saves that others have open, and arithmetic.
//!
//! `bindings/c/tests/host.c` tries a host's locale, and `.ci/package` a build that cannot unwind.

mod support;

use skillforge::{Diagnostic, Fighter, Matchup, Session};
use support::Folder;

/// What `docs/platforms.md` says that a host's thread needs.
const HOST_STACK_BYTES: usize = 1 << 20;

/// Loads a skill with this script on a small thread, and fights with it. Gives the problems, and the holder's power.
fn run_skill(script: &str) -> (Vec<Diagnostic>, f64) {
    let files = [
        (
            "deep.json",
            r#"[{ "Kind": "skill", "Id": "deep" }, { "Kind": "ruleset", "Id": "default", "Variance": [1, 1] }]"#,
        ),
        ("deep.lua", script),
    ];
    on_host_thread(|| {
        let engine = support::builder(&files).load();
        let holder = Fighter::new("holder").stat("Power", 1.0).skill("deep");
        let matchup = Matchup::new([holder], [Fighter::new("other").stat("Power", 1.0)]);
        let mut problems = engine.diagnostics();
        let Ok(report) = engine.open(&mut Session::new(1)).battle(&matchup) else { return (problems, 0.0) };
        problems.extend(report.diagnostics);
        (problems, report.attacker.total)
    })
}

fn on_host_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(HOST_STACK_BYTES).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

fn hook(body: &str) -> String {
    format!("return {{ get_power_modifier = function(self, ctx) {body} end }}")
}

#[test]
fn deeply_nested_source_loads_or_is_refused_on_a_small_stack() {
    for open in ["local function f() ", "do ", "if self then ", "for _ in pairs({}) do "] {
        let script = |depth| hook(&format!("{}{} return 2", open.repeat(depth), " end".repeat(depth)));
        assert_eq!(run_skill(&script(20)).1, 2.0, "{open}");
        let (problems, power) = run_skill(&script(990));
        assert!(power == 2.0 || problems.iter().any(|problem| problem.message().contains("syntax error")), "{open}");
        assert!(run_skill(&script(5000)).0[0].message().contains("recursion depth"), "{open}");
    }
    for (open, close) in [("(", ")"), ("{", "}"), ("not ", ""), ("1 + ", ""), ("(function() return ", " end)()")] {
        let script = |depth| hook(&format!("local _ = {}1{} return 2", open.repeat(depth), close.repeat(depth)));
        for depth in [240, 490, 990] {
            let (problems, power) = run_skill(&script(depth));
            assert!(
                power == 2.0 || problems.iter().any(|problem| problem.message().contains("syntax error")),
                "{open}"
            );
        }
        assert!(run_skill(&script(5000)).0[0].message().contains("recursion depth"), "{open}");
    }
}

#[test]
fn endless_recursion_through_native_code_is_a_diagnostic_on_a_small_stack() {
    let steps = [
        "error(select(2, pcall(f)), 0)",
        "string.gsub('a', 'a', f)",
        "table.sort({ 1, 2 }, f)",
        "tostring(setmetatable({}, { __tostring = f }))",
        "return setmetatable({}, { __index = f }).key",
        "coroutine.wrap(f)()",
        "string.find(string.rep('a', 190), string.rep('a?', 190)) string.gsub('a', 'a', f)",
        "ctx:roll(string.rep('(', 60) .. '1' .. string.rep(')', 60)) string.gsub('a', 'a', f)",
    ];
    for step in steps {
        let (problems, power) = run_skill(&hook(&format!("local function f() {step} end f() return 2")));
        assert_eq!(power, 1.0, "{step}");
        assert!(problems[0].is_error() && !problems[0].message().contains("syntax"), "{step}: {problems:?}");
    }
}

#[test]
fn the_deepest_chain_of_hooks_and_the_deepest_data_fit_a_small_stack() {
    // Each hook goes down through native code before it sets the next one off.
    let echo = "
        local function down(levels, act)
          if levels == 0 then act() else string.gsub('a', 'a', function() down(levels - 1, act) end) end
        end
        local function heal(self) down(4, function() self.owner:heal(1) end) end
        return { on_damaged = heal, modify_healing_taken = heal }";
    let formula = format!("{}1{}", "max(0, ".repeat(60), ")".repeat(60));
    let things = format!(
        r#"[{{ "Kind": "skill", "Id": "echo" }}, {{ "Kind": "note", "Id": "deep", "Data": {}{} }},
            {{ "Kind": "ability", "Id": "jab", "Team": "enemy", "Damage": "{formula}" }},
            {{ "Kind": "character", "Id": "a", "Health": 500, "Skills": ["echo"], "Abilities": ["jab"] }}]"#,
        "[".repeat(60),
        "]".repeat(60),
    );
    let report = on_host_thread(|| {
        let engine = support::engine(&[("things.json", &things), ("echo.lua", echo)]);
        engine.open(&mut Session::new(1)).battle(&Matchup::new(["a"], ["a"])).unwrap()
    });
    assert!(report.diagnostics[0].message().contains("32"), "{:?}", report.diagnostics);
}

#[test]
fn lua_rounds_a_product_before_it_adds_to_it() {
    // Ten times 0.1 rounds to 1. Fused with the subtraction it does not, and -5.6e-17 is left.
    let script =
        hook("local one, tenth = tonumber('1'), tonumber('0.1') return 2 + (one % tenth) * 1e17 + (1 % 0.1) * 1e17");
    let (problems, power) = run_skill(&script);
    assert!(problems.is_empty(), "{problems:?}");
    assert_eq!(power, 2.0);
}

#[test]
fn paths_print_with_forward_slashes() {
    let folder = Folder::with(&[]);
    let native = |path: &str| path.replace('/', std::path::MAIN_SEPARATOR_STR);
    let mut printed = String::new();
    let mut run = |arguments: &str| {
        let output = folder.run(&native(arguments));
        printed += &(output.stdout + &output.stderr);
    };
    run("init games/first");
    run("new mod embers --mods games/first/mods");
    run("new skill kindle --mod embers --mods games/first/mods");
    run("test embers --mods games/first/mods");
    run("pack embers --mods games/first/mods --output games/first/embers.zip");
    run("show skill kindle --mods games/first/embers.zip");
    folder.write("games/first/mods/embers/more/broken.json", "{");
    folder.write("games/first/slot.json", "{");
    folder.write("games/first/story.scenario", "goto :nowhere");
    run("check --mods games/first/mods --mods games/nowhere");
    run("run games/first/story.scenario");
    run("run --save games/first/slot.json");
    assert!(!printed.contains('\\'), "{printed}");
    for path in ["mods/embers/tests/", "embers.zip/", "mods/embers/more/broken.json", "story.scenario", "slot.json"] {
        assert!(printed.contains(&format!("games/first/{path}")), "{path} is missing from:\n{printed}");
    }
}

#[cfg(windows)]
#[test]
fn a_save_waits_a_moment_for_a_scanner_that_has_it_open() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;

    let folder = Folder::with(&[]);
    let path = folder.path("slot.json");
    Session::new(1).save(&path).unwrap();
    let scanner = std::fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(&path).unwrap();
    assert!(Session::new(2).save(&path).unwrap_err().message().contains("cannot write the save"));
    assert_eq!(Session::load(&path).unwrap().seed(), 1);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1, "the temporary file is removed");

    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(200));
        drop(scanner);
    });
    Session::new(3).save(&path).unwrap();
    assert_eq!(Session::load(&path).unwrap().seed(), 3);
}
