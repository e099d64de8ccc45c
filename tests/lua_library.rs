//! The standard library of Lua 5.1 to 5.4, as scripts meet it: each function works, or its error says what to write.

mod support;

use proptest::prelude::*;
use skillforge::{Diagnostic, Limits, Matchup, Session};

const DATA: &str = r#"[{ "Kind": "skill", "Id": "probe" },
    { "Kind": "character", "Items": [{ "Id": "a", "Power": 1, "Skills": ["probe"] }, { "Id": "b", "Power": 1 }] }]"#;

/// Runs `top` as the script loads and `body` in a hook, and gives the first error.
fn run_within(limits: Limits, top: &str, body: &str) -> Result<(), Diagnostic> {
    let script = format!("{top}\nreturn {{ on_battle_start = function(self, ctx)\n{body}\nend }}");
    let engine = support::builder(&[("data.json", DATA), ("probe.lua", &script)]).limits(limits).load();
    let report = engine.open(&mut Session::new(1)).battle(&Matchup::new(["a"], ["b"]))?;
    engine.diagnostics().into_iter().chain(report.diagnostics).find(Diagnostic::is_error).map_or(Ok(()), Err)
}

fn run(top: &str, body: &str) -> Result<(), Diagnostic> {
    run_within(Limits::default(), top, body)
}

/// The values of a Lua expression, as text with `|` between them.
#[track_caller]
fn evaluate(top: &str, expression: &str) -> String {
    let body = format!(
        "local values = table.pack({expression})
         for index = 1, values.n do values[index] = tostring(values[index]) end
         error('=' .. table.concat(values, '|'), 0)"
    );
    let error = run(top, &body).unwrap_err();
    error.message().strip_prefix('=').unwrap_or_else(|| panic!("{expression}: {error}")).to_owned()
}

const HELPERS: &str = "
local function all(...)
  local found = {}
  for value in ... do found[#found + 1] = tostring(value) end
  return table.concat(found, ',')
end
local named = setmetatable({}, { __tostring = function() return 'Ada' end })
local proxy = setmetatable({ own = 1 }, { __pairs = function() return next, { 7, 8, 9 }, nil end })";

/// Each expected value is what Lua 5.4.4 gives.
#[rustfmt::skip]
const AS_IN_LUA_54: &[(&str, &str)] = &[
    ("string.rep('a', 3, ', ')", "a, a, a"),
    ("('ab'):rep(1, '-'), ('ab'):rep(0, '-'), ('ab'):rep(-1, '-'), ('ab'):rep(2, nil)", "ab|||abab"),
    ("string.rep(0, '3', 1), string.rep('', 3, '-'), #string.rep('\\255', 2, '\\0')", "01010|--|3"),
    ("string.format('%s %s %s', nil, true, named)", "nil true Ada"),
    ("string.format('%d%% %-6s/%5.2s/%s', 5, false, named, 1.5)", "5% false /   Ad/1.5"),
    ("string.format('%5.1f %x %g %i %q', 2.25, 255, 0.5, 3, 'a\"b')", "  2.2 ff 0.5 3 \"a\\\"b\""),
    ("(pcall(string.format, '%d', nil)), (pcall(string.format, '%s'))", "false|false"),
    ("all(('one two three'):gmatch('%a+', 6))", "wo,three"),
    ("all(('abcd'):gmatch('.', -2)), all(('abcd'):gmatch('.', -9)), all(('abcd'):gmatch('.', 0))", "c,d|a,b,c,d|a,b,c,d"),
    ("all(('ab'):gmatch('()', 1)), all(('(a)(b)'):gmatch('%b()', 2))", "1,2,3|(b)"),
    ("('ab'):gmatch('x*', 3)(), (('ab'):gmatch('x*', 4)())", "|nil"),
    ("('a b'):match('%g+'), ('x'):len(), ('abc'):byte(-1), ('a.b'):find('.', 1, true)", "a|1|99|2|2"),
    ("string.packsize('<i2i4'), string.unpack('<i2', string.pack('<i2', -2))", "6|-2|3"),
    ("math.tointeger(3.0), math.tointeger(3.5), math.tointeger('8'), math.tointeger({})", "3|nil|8|nil"),
    ("math.tointeger(math.huge), math.tointeger(0 / 0), math.tointeger(2 ^ 70)", "nil|nil|nil"),
    ("math.type(3), math.type(3.5), math.type('3'), math.type(math.huge)", "integer|float|nil|float"),
    ("math.type(math.maxinteger), math.type(math.mininteger), math.mininteger < -2 ^ 52", "integer|integer|true"),
    ("math.ult(1, 2), math.ult(2, 1), math.ult(1, -1), math.ult(-1, 1), math.ult(-2, -1)", "true|false|true|false|true"),
    ("(pcall(math.ult, 1.5, 2))", "false"),
    ("math.log(8, 2) == 3, math.fmod(-7, 2), 7 // 2, -7 % 2", "true|-1|3|1"),
    ("math.atan(1, -1) == 3 * math.pi / 4, math.atan(1) == math.pi / 4", "true|true"),
    ("all(pairs(proxy)), all(next, proxy)", "1,2,3|own"),
    ("select(-1, 'a', 'b'), tonumber('ff', 16), tonumber('0x10'), tonumber('z'), rawlen({ 1 })", "b|255|16|nil|1"),
    ("xpcall(math.max, print, 1, 2)", "true|2"),
    ("table.pack(1, nil).n, table.unpack(table.move({ 1, 2, 3 }, 2, 3, 1))", "2|2|3|3"),
    ("utf8.len('né'), utf8.char(233), utf8.offset('né!', 3), all(utf8.codes('né!'))", "2|é|4|1,2,4"),
    ("coroutine.close(coroutine.create(print)), coroutine.wrap(coroutine.isyieldable)()", "true|true"),
];

#[test]
fn what_later_versions_added_gives_their_results() {
    let wrong: Vec<_> = (AS_IN_LUA_54.iter())
        .map(|(expression, expected)| (expression, expected, evaluate(HELPERS, expression)))
        .filter(|(_, expected, actual)| *expected != actual)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn format_shows_any_value_as_tostring_does() {
    let expression = "('%s %s %s'):format({}, print, self.owner) == 'table function ' .. tostring(self.owner)";
    assert_eq!(evaluate("", expression), "true");
}

/// The names in the manuals of Lua 5.1 to 5.4 that scripts have, by library.
const PRESENT: [(&str, &str); 7] = [
    (
        "",
        "assert error getmetatable ipairs next pairs pcall print rawequal rawget rawlen rawset require select \
         setmetatable tonumber tostring type unpack xpcall _VERSION",
    ),
    ("bit32.", "arshift band bnot bor btest bxor extract lrotate lshift replace rrotate rshift"),
    ("coroutine.", "close create isyieldable resume running status wrap yield"),
    (
        "math.",
        "abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log log10 max maxinteger min \
         mininteger modf pi pow rad random sin sinh sqrt tan tanh tointeger type ult",
    ),
    ("string.", "byte char find format gmatch gsub len lower match pack packsize rep reverse sub unpack upper"),
    ("table.", "concat getn insert maxn move pack remove sort unpack"),
    ("utf8.", "char charpattern codepoint codes len offset"),
];

/// All the other names, each as it is used, with what its error must call it and a word of its hint.
const ABSENT: [(&str, &str, &str); 26] = [
    ("collectgarbage('count')", "collectgarbage", "memory"),
    ("gcinfo()", "gcinfo", "memory"),
    ("dofile('a.lua')", "dofile", "`require`"),
    ("loadfile('a.lua')", "loadfile", "`require`"),
    ("print(package.path)", "package", "`require`"),
    ("module('a')", "module", "`return`"),
    ("load('return 1')", "load", "compile"),
    ("loadstring('return 1')", "loadstring", "compile"),
    ("string.dump(print)", "string.dump", "compile"),
    ("getfenv(1)", "getfenv", "environment"),
    ("setfenv(1, {})", "setfenv", "environment"),
    ("print(_ENV.print)", "_ENV", "environment"),
    ("rawget(_G, 'print')", "_G", "globals"),
    ("newproxy()", "newproxy", "table"),
    ("warn('low')", "warn", "`print`"),
    ("debug.traceback()", "debug", "`print`"),
    ("io.write('a')", "io", "files"),
    ("print('at '..os.time())", "os", "ctx.now_ms"),
    ("bit.band(1, 3)", "bit", "bit32"),
    ("math.randomseed(1)", "randomseed", "--seed"),
    ("math.mod(5, 2)", "math.mod", "math.fmod"),
    ("string.gfind('a', '.')", "string.gfind", "gmatch"),
    ("local text = 'a' text:gfind('.')", "gfind", "gmatch"),
    ("table.foreach({}, print)", "table.foreach", "in pairs"),
    ("table.foreachi({}, print)", "table.foreachi", "in ipairs"),
    ("table.setn({}, 0)", "table.setn", "length"),
];

#[test]
fn every_standard_name_is_there_or_says_what_to_write_instead() {
    for (library, names) in PRESENT {
        let lookups: Vec<String> = names.split(' ').map(|name| format!("assert({library}{name}, '{name}')")).collect();
        run("", &lookups.join("\n")).unwrap();
    }
    for (code, name, advice) in ABSENT {
        let error = run("", code).unwrap_err();
        assert!(error.message().starts_with(&format!("`{name}` is not available")), "{code}: {error}");
        assert!(error.hint().unwrap().contains(advice), "{code}: {error}");
        assert_eq!(error.line(), Some(3), "{code}");
    }
}

#[test]
fn a_scripts_own_name_is_not_taken_for_an_absent_one() {
    for code in ["local cart = {} cart.load()", "local module print(module.name)", "local bit print(bit + 1)"] {
        let error = run("", code).unwrap_err();
        assert!(!error.message().contains("not available"), "{code}: {error}");
    }
}

#[test]
fn a_form_that_luau_lacks_names_the_way_round() {
    for (code, cause, advice) in [
        ("string.format('%a', 1)", "%a", "%.17g"),
        ("string.format('%p', {})", "%p", "differs between runs"),
        ("string.gmatch('abc', '().', 2)", "takes no start", "string.find"),
        ("string.gmatch('abc', '%f[%a]', 2)", "takes no start", "string.find"),
    ] {
        let error = run("", code).unwrap_err();
        assert!(error.message().contains(cause) && error.hint().unwrap().contains(advice), "{code}: {error}");
    }
}

#[test]
fn a_weak_table_keeps_its_entries() {
    const FILL: &str = "for index = 1, 50 do cache[index] = {} end";
    // Far more garbage than it takes to make the collector finish a cycle.
    const COUNT: &str = "(function()
        for _ = 1, 300 do table.create(1000, 0) end
        local kept = 0
        for _ in pairs(cache) do kept += 1 end
        return kept
    end)()";
    for make in [
        "local cache = setmetatable({}, { __mode = 'v' })",
        "local cache = setmetatable({}, table.freeze({ __mode = 'kv' }))",
        "local cache = setmetatable({}, weak)",
    ] {
        let weak = "local weak = { __mode = 'v' }";
        assert_eq!(evaluate(&format!("{weak} {make} {FILL}"), COUNT), "50", "while loading: {make}");
        assert_eq!(evaluate(weak, &format!("(function() {make} {FILL} return {COUNT} end)()")), "50", "{make}");
    }
    let late = format!("local meta = {{}} local cache = setmetatable({{}}, meta) meta.__mode = 'v' {FILL}");
    assert_eq!(evaluate(&late, COUNT), "50");
    assert_eq!(evaluate(&format!("{late} table.freeze(meta)"), COUNT), "50");
}

#[test]
fn a_metatable_that_was_weak_keeps_its_identity_and_its_other_members() {
    let top = "local meta = { __mode = 'k', __index = { size = 3 } } local set = setmetatable({}, meta)";
    assert_eq!(evaluate(top, "getmetatable(set) == meta, set.size, meta.__mode"), "true|3|nil");
}

/// The smallest budget within which a hook with this body ends.
fn steps(body: &str) -> u64 {
    let fits = |steps: &u64| {
        let mut limits = Limits::default();
        limits.hook_steps = *steps;
        run_within(limits, "local list, text = table.create(64, 1), ('ab '):rep(100)", body).is_ok()
    };
    let budgets: Vec<u64> = (0..2_048).collect();
    budgets.partition_point(|steps| !fits(steps)) as u64
}

/// Where a script runs out of budget is part of a battle's result, so these counts are those of version 0.1.0.
#[test]
fn the_library_costs_the_steps_that_it_did() {
    let expected = [
        ("for _ in pairs(list) do end", 392),
        ("for _ in list do end for _ in next, { a = 1 } do end next(list, 3)", 665),
        ("for _ in ipairs(list) do end for _ in text:gmatch('%a+') do end", 509),
        ("text:find('b a', 200, true) text:find('x') text:match('b+') text:gsub('a', 'c') text:split(text)", 871),
        (
            "text:byte(1) text:byte(1, 9) utf8.len(text) string.pack('i4', 1) text:rep(9) local _ = ('%s'):format({})",
            1087,
        ),
        ("local t = table.clone(list) table.sort(t) table.insert(t, 1) table.insert(t, 1, 1) table.remove(t, 1)", 414),
        ("for _ = 1, 3 do table.move(list, 1, 40, 9, table.create(80)) table.concat(list) unpack(list) end", 439),
        ("for _ = 1, 50 do setmetatable({}, table.freeze({})) tostring(list) pcall(error) math.atan(1) end", 551),
    ];
    assert_eq!(expected.map(|(body, _)| (body, steps(body))), expected);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    /// The words of a loop inside a string or a comment are no loop, and the real loop after them is still put in order.
    #[test]
    fn only_real_loops_are_rewritten(
        words in prop::collection::vec(prop::sample::select(vec!["for", "in", "do", "while", "--", "[[", "}", "(", "é"]), 1..8),
        quotes in prop::sample::select(vec![("'", "'"), ("\"", "\""), ("[=[", "]=]"), ("`", "`"), ("`{''}", "{#{} > 0 and 1 or ''}`")]),
    ) {
        let text = words.join(" ");
        let (open, close) = quotes;
        let top = format!(
            "local text = {open}{text}{close} -- {text}
             local keys = '' --[=[ {text} ]=] for key in {{ d = 1, b = 1, e = 1, a = 1, c = 1 }} do keys ..= key end"
        );
        prop_assert_eq!(evaluate(&top, "text, keys"), format!("{text}|abcde"));
    }
}
