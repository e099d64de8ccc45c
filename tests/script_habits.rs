//! What honest scripts commonly do: it works, or the message says what to write instead.

mod support;

use skillforge::{BattleReport, Diagnostic, Event, Fighter, Matchup, Session};

const SKILL: (&str, &str) = ("data.json", r#"{ "Kind": "skill", "Id": "it" }"#);

/// A battle in which `body` runs once.
fn run(before: &str, body: &str) -> BattleReport {
    let script = format!("{before}\nreturn {{ on_battle_start = function(self, ctx)\n{body}\nend }}");
    let unit = |id| Fighter::new(id).stat("Power", 1.0);
    let matchup = Matchup::new([unit("ada").skill("it")], [unit("bo")]);
    support::engine(&[SKILL, ("it.lua", &script)]).open(&mut Session::new(1)).battle(&matchup).unwrap()
}

#[track_caller]
fn logged(body: &str) -> String {
    let report = run("", body);
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
    let line = |event| if let Event::Log { text, .. } = event { Some(text) } else { None };
    report.events.into_iter().filter_map(line).collect()
}

#[track_caller]
fn problem(before: &str, body: &str) -> Diagnostic {
    let [only] = run(before, body).diagnostics.try_into().unwrap();
    only
}

#[test]
fn a_line_of_the_log_shows_every_value() {
    for (call, line) in [
        ("ctx:log('gains %d power', 5)", "gains 5 power"),
        ("ctx:log('x%.2f from %s', 1.5, self.owner)", "x1.50 from ada"),
        ("ctx:log('power:', 5, true)", "power: 5 true"),
        ("ctx:log('%d%% of %s, 5% more', 25, 'it')", "25% of it, 5% more"),
        ("ctx:log('%s and %s', 1)", "1 and %s"),
        ("ctx:log('100%done, 5%%')", "100%done, 5%%"),
        ("print(1e-7, 0.5, -math.huge)", "1e-7 0.5 -inf"),
    ] {
        assert_eq!(logged(call), line);
    }
}

#[test]
fn a_failed_hooks_last_lines_are_in_its_error() {
    let shown = problem("", "for i = 1, 9 do print('step', i) end\nerror('stuck')").render(false);
    assert!(shown.contains("it had logged: step 9") && !shown.contains("step 4"), "{shown}");
}

#[test]
fn a_loop_can_walk_through_a_long_text() {
    let body = "local text, at, words = ('word '):rep(8000), 0, 0
        while true do at = text:find(' ', at + 1, true) if not at then break end words = words + 1 end
        print(words)";
    assert_eq!(logged(body), "8000");
}

#[test]
fn a_percentage_as_a_chance_is_pointed_out() {
    let warning = problem("", "ctx:chance(1.2)\nctx:chance(25)");
    assert!(!warning.is_error() && warning.line() == Some(4) && warning.message().contains("from 0 to 1"), "{warning}");
}

#[test]
fn a_constructor_that_sets_its_index_is_told_where_to_do_that() {
    let class = "local Account = {}\nfunction Account:new()\nself.__index = self\nreturn setmetatable({}, self) end";
    assert!(problem(class, "Account:new()").hint().unwrap().contains("once at the top of the file"));
}

#[test]
fn hooks_behind_an_index_function_are_not_lost_in_silence() {
    let script = "local base = { on_battle_start = print }\nreturn setmetatable({}, { __index = function(_, key) return base[key] end })";
    let found = support::engine(&[SKILL, ("it.lua", script)]).diagnostics();
    assert!(
        matches!(&found[..], [warning] if warning.line() == Some(2) && warning.message().contains("not inherited"))
    );
}

#[test]
fn full_flags_name_their_largest_entry() {
    let data = r#"{ "Kind": "skill", "Items": [{ "Id": "hog" }, { "Id": "modest" }] }"#;
    let hook = |body: &str| format!("return {{ on_battle_start = function(self, ctx) {body} end }}");
    let (hog, modest) = (hook("ctx.flags.hoard = ('x'):rep(262080)"), hook("ctx.flags.count = 1"));
    let engine = support::engine(&[("data.json", data), ("hog.lua", &hog), ("modest.lua", &modest)]);
    let unit = |skill| Fighter::new(skill).stat("Power", 1.0).skill(skill);
    let report = engine.open(&mut Session::new(1)).battle(&Matchup::new([unit("hog")], [unit("modest")])).unwrap();
    assert!(report.diagnostics[0].render(false).contains("`hoard` already takes"), "{:?}", report.diagnostics);
}

#[test]
fn a_silenced_skill_that_is_lent_stays_silent() {
    let data = r#"{ "Kind": "skill", "Items": [{ "Id": "it" }, { "Id": "plain" },
        { "Id": "big", "Modifiers": [{ "Attribute": "Power", "Value": 500 }] }] }"#;
    let script = "return { on_battle_start = function(self, ctx) ctx:suppress(self.side, 'big')
        self.owner:add_skill('big') self.owner:add_skill('plain') self.owner:lock_variance(1) end }";
    let unit = |id| Fighter::new(id).stat("Power", 100.0);
    let (engine, matchup) = (
        support::engine(&[("data.json", data), ("it.lua", script)]),
        Matchup::new([unit("ada").skill("it")], [unit("bo")]),
    );
    assert_eq!(engine.open(&mut Session::new(1)).battle(&matchup).unwrap().attacker.total, 100.0);
}
