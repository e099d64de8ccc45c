//! The generated reference and annotations say what the engine does.

mod support;

use std::collections::BTreeSet;
use std::path::Path;

use skillforge::{BattleReport, Event, Matchup, Mode, Session, editor_files, json_schema};

fn generated(name: &str) -> String {
    editor_files().into_iter().find(|(path, _)| path.ends_with(name)).unwrap().1
}

#[test]
fn the_reference_pages_are_current() {
    for name in ["fields.md", "lua-api.md"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
        if std::env::var_os("SKILLFORGE_BLESS").is_some() {
            std::fs::write(&path, generated(name)).unwrap();
        }
        let is_current =
            std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n") == generated(name).replace("\r\n", "\n");
        assert!(is_current, "docs/{name} differs from the code; run `SKILLFORGE_BLESS=1 cargo test --test manual`");
    }
}

/// The fields and methods of a class in the annotations, each with whether it may be missing.
fn annotated(class: &str) -> Vec<(String, bool)> {
    let text = generated("skillforge.lua");
    let (_, rest) = text.split_once(&format!("---@class {class}\n")).unwrap_or_else(|| panic!("no class {class}"));
    let fields = rest.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.strip_prefix("---@field "));
    let methods = text.lines().filter_map(|line| line.strip_prefix(&format!("function {class}:")));
    let names = fields.chain(methods).map(|line| line.split([' ', '(']).next().unwrap());
    names.map(|name| (name.trim_end_matches('?').to_owned(), name.ends_with('?'))).collect()
}

fn names(class: &str) -> BTreeSet<String> {
    annotated(class).into_iter().map(|(name, _)| name).collect()
}

/// A short encounter in which a skill, an ability and a policy all have these functions of `probe`.
fn probe(functions: &str) -> BattleReport {
    let script = format!(
        "local probe = {{}}
         local function keys(name, t)
           local all = {{}}
           for key in pairs(t) do table.insert(all, key) end
           print(name, table.concat(all, ' '))
         end
         {functions}
         return probe"
    );
    let data = r#"[
        { "Kind": "skill", "Id": "probe" },
        { "Kind": "ability", "Id": "poke", "Damage": 1, "DamageType": "physical", "ManaCost": 1, "MaxRange": 50,
          "CanBeBlocked": true, "Affects": [{ "type": "probe", "on": "user" }] },
        { "Kind": "ability", "Id": "parry", "Reaction": true, "BlocksAllDamage": true },
        { "Kind": "character", "Id": "a", "Health": 3, "Mana": 1, "Position": [0, 0], "Behavior": "probe",
          "Skills": ["probe"], "Abilities": ["poke", "parry"] },
        { "Kind": "ruleset", "Id": "default", "MaxRounds": 2 }
    ]"#;
    let engine = support::engine(&[("probe.lua", &script), ("data.json", data)]);
    let mut session = Session::new(1);
    engine.open(&mut session).battle(&Matchup::new(["a"], ["a"]).mode(Mode::Encounter)).unwrap()
}

/// The names that the engine offers, after `marker`, when a script gives it one that is nothing like any.
fn offered(call: &str, marker: &str) -> BTreeSet<String> {
    let report = probe(&format!(
        "function probe:choose(ctx, decision)
           if not decision.threat then return {{ ability = 'poke', target = ctx:enemies()[1] }} end
         end
         function probe:on_use(ctx) local _ = {call} end"
    ));
    let hint =
        report.diagnostics.first().and_then(|problem| problem.hint()).unwrap_or_else(|| panic!("{call} is no mistake"));
    let (_, list) = hint.split_once(marker).unwrap_or_else(|| panic!("{call}: {hint}"));
    list.split(';').next().unwrap().split(", ").map(str::to_owned).collect()
}

#[test]
fn the_annotations_have_the_members_that_scripts_find() {
    for (class, value) in [("Context", "ctx"), ("Unit", "self.owner"), ("Skill", "self.owner.skills[1]")] {
        assert_eq!(names(class), offered(&format!("{value}.qqqqqqqq"), "it has "), "{class}");
    }
    assert!(names("Behavior").is_superset(&offered("self.qqqqqqqq", "it has ")));
}

#[test]
fn the_annotations_have_the_options_that_methods_take() {
    for (class, call) in [
        ("BuffOptions", "self.owner:add_buff('x', "),
        ("ModifyOptions", "self.owner:modify('Power', 1, "),
        ("DamageOptions", "self.owner:damage(1, "),
        ("SummonOptions", "ctx:summon(nil, "),
        ("Area", "ctx:place_area("),
    ] {
        assert_eq!(names(class), offered(&format!("{call}{{ qqqqqqqq = 1 }})"), " takes "), "{class}");
    }
}

#[test]
fn the_annotations_have_the_fields_that_hooks_are_given() {
    let report = probe(
        "function probe:on_hit(ctx, hit) keys('Hit', hit) keys('Point', self.owner.position) end
         function probe:modify_targets(ctx, targets, use) keys('Use', use) end
         function probe:choose(ctx, decision)
           keys('Decision', decision)
           if decision.threat then keys('Threat', decision.threat) end
           for _, option in ipairs(decision.options) do
             keys('Option', option)
             if not decision.threat and not option.refusal then
               return { ability = option.ability, target = option.targets[1] }
             end
           end
         end",
    );
    let mut seen = BTreeSet::new();
    for event in &report.events {
        let Event::Log { text, .. } = event else { continue };
        let (class, keys) = text.split_once(' ').unwrap();
        let keys: BTreeSet<String> = keys.split(' ').map(str::to_owned).collect();
        assert!(names(class).is_superset(&keys), "{class} lacks {:?}", keys.difference(&names(class)));
        for (name, optional) in annotated(class) {
            assert!(optional || keys.contains(&name), "{class} has no `{name}`");
        }
        seen.insert(class);
    }
    assert_eq!(Vec::from_iter(seen), ["Decision", "Hit", "Option", "Point", "Threat", "Use"]);
}

#[test]
fn the_annotated_globals_exist() {
    let text = generated("skillforge.lua");
    let functions = text.lines().filter_map(|line| line.strip_prefix("function ")?.split('(').next());
    let others = text.lines().filter_map(|line| line.strip_suffix(" = {}").or(line.strip_suffix(" = nil")));
    let globals: Vec<&str> = functions.chain(others).filter(|name| !name.contains([':', ' '])).collect();
    assert!(globals.contains(&"extend") && globals.contains(&"math") && globals.contains(&"select"));
    let checks: String = globals.iter().map(|name| format!("assert({name}, '{name}')\n")).collect();
    support::engine(&[("probe.lua", &(checks + "return {}")), ("a.json", r#"{ "Kind": "skill", "Id": "probe" }"#)]);
}

#[test]
fn the_annotated_library_is_the_sandboxs() {
    for library in ["bit32", "coroutine", "math", "string", "table", "utf8"] {
        let annotated = Vec::from_iter(names(&format!("{library}lib"))).join(" ");
        let script = format!(
            "local found = {{}}
             for name in pairs({library}) do table.insert(found, name) end
             assert(table.concat(found, ' ') == '{annotated}', table.concat(found, ' '))
             return {{}}"
        );
        support::engine(&[("probe.lua", &script), ("a.json", r#"{ "Kind": "skill", "Id": "probe" }"#)]);
    }
}

#[test]
fn the_schema_has_every_key_of_a_loaded_definition() {
    let (schema, engine) = (json_schema(), support::engine(&[]));
    for kind in engine.kinds() {
        let required = if kind == "formula" { r#", "Formula": "1""# } else { "" };
        let loaded = support::engine(&[("a.json", &format!(r#"{{ "Kind": "{kind}", "Id": "x"{required} }}"#))]);
        let definition = loaded.show(&kind, "x").unwrap().definition;
        for key in definition.as_object().unwrap().keys().filter(|key| *key != "Kind") {
            assert!(schema["$defs"][kind.as_str()]["properties"][key]["description"].is_string(), "{kind}.{key}");
        }
    }
}
