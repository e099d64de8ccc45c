//! What keys and names do that could be taken for nothing.

use skillforge::{BattleReport, Engine, Event, Matchup, Session};

use crate::logged;
use crate::support::{Folder, builder, clean, play};

const ROUND: &str = r#"[
  { "Kind": "ruleset", "Id": "default", "MaxRounds": 1 },
  { "Kind": "ability", "Id": "poke", "Damage": 10, "DamageType": "physical" },
  { "Kind": "character", "Id": "a", "Health": 9, "Energy": 3, "Abilities": ["poke"] },
  { "Kind": "character", "Id": "b", "Health": 500 }
]"#;

/// `patches` are by kind.
fn load(data: &str, patches: &[(&str, &str)], scripts: &[(&str, &str)]) -> Engine {
    let patches: Vec<(String, &str)> =
        patches.iter().map(|(kind, patch)| (format!("patches/{kind}.json"), *patch)).collect();
    let patches = patches.iter().map(|(path, patch)| (path.as_str(), *patch));
    let files = [("data.json", data)].into_iter().chain(patches).chain(scripts.iter().copied());
    Engine::builder()
        .mod_files("base", [("manifest.json", r#"{ "base": true }"#), ("round.json", ROUND)])
        .mod_files("test", files)
        .load()
}

fn round(data: &str, patches: &[(&str, &str)], scripts: &[(&str, &str)]) -> BattleReport {
    clean(load(data, patches, scripts)).open(&mut Session::new(1)).battle(&Matchup::new(["a"], ["b"])).unwrap()
}

fn with_skill(script: &str) -> BattleReport {
    round(
        r#"[{ "Kind": "skill", "Id": "s" }, { "Kind": "buff", "Id": "vigour" }]"#,
        &[("character", r#"{ "Id": "a", "Skills": ["s"] }"#)],
        &[("s.lua", script)],
    )
}

fn results(report: &BattleReport) -> Vec<&str> {
    report
        .events
        .iter()
        .filter_map(|event| if let Event::AttackRolled { result, .. } = event { Some(result.as_str()) } else { None })
        .collect()
}

#[test]
fn a_cost_of_nothing_can_be_raised() {
    let tax = "return { modify_cost = function(_, _, cost) return cost + 1 end,
                        on_turn_end = function(self, ctx) ctx:log(self.owner.energy, self.owner.health) end }";
    assert_eq!(logged(&with_skill(tax).events), ["2 9"]);
}

#[test]
fn the_priority_of_buffs_decides_their_order_in_any_battle() {
    let data =
        r#"{ "Kind": "buff", "Items": [{ "Id": "block", "Priority": -10 }, { "Id": "exposed", "Priority": 10 }] }"#;
    let script = |change| {
        format!(
            "return {{ modify_damage_taken = function(_, _, n) return {change} end,
                           on_battle_start = function(self, ctx) ctx:log(self.id) end }}"
        )
    };
    for buffs in [r#"["block", "exposed"]"#, r#"["exposed", "block"]"#] {
        let patch = format!(r#"{{ "Id": "b", "Buffs": {buffs} }}"#);
        let report = round(
            data,
            &[("character", &patch)],
            &[("block.lua", &script("n - 5")), ("exposed.lua", &script("n * 2"))],
        );
        assert_eq!((report.defender.total, logged(&report.events)), (485.0, vec!["exposed", "block"]));
    }
}

#[test]
fn the_script_of_each_kind_of_definition_runs() {
    let kinds = ["class", "race", "perk", "item"];
    let data = format!(
        "[{}]",
        kinds.map(|kind| format!(r#"{{ "Kind": "{kind}", "Id": "{kind}", "Behavior": "say" }}"#)).join(",")
    );
    let patches = [
        (
            "character",
            r#"{ "Id": "a", "Behavior": "say", "Class": "class", "Race": "race", "Perks": ["perk"], "Equipment": ["item"] }"#,
        ),
        ("ruleset", r#"{ "Id": "default", "Behavior": "say" }"#),
        ("ability", r#"{ "Id": "poke", "Behavior": "used" }"#),
    ];
    let scripts = [
        ("say.lua", "return { on_round_start = function(self, ctx) ctx:log(self.id) end }"),
        ("used.lua", "return { on_use = function(self, ctx) ctx:log(self.id, ctx.dealt) end }"),
    ];
    assert_eq!(
        logged(&round(&data, &patches, &scripts).events),
        ["a", "class", "race", "perk", "item", "default", "poke 10"]
    );
}

#[test]
fn a_rule_in_a_script_that_is_no_rulebook_is_pointed_out() {
    let engine = load(r#"{ "Kind": "skill", "Id": "s" }"#, &[], &[("s.lua", "return { next_turn = function() end }")]);
    assert!(engine.diagnostics()[0].hint().unwrap().contains("only a ruleset"), "{:?}", engine.diagnostics());
}

#[test]
fn tied_hits_and_tied_saves_have_a_switch_each() {
    let save = ("ability", r#"{ "Id": "poke", "RollsToHit": true, "Attack": 13, "SavingThrow": "Dex" }"#);
    for (switches, result) in [
        (r#""TiesHit": true"#, "hit"),
        (r#""TiesHit": true, "TiesSave": true"#, "saved"),
        (r#""TiesSave": false"#, "hit"),
    ] {
        let rules = format!(r#"{{ "Id": "default", "SaveRoll": 13, {switches} }}"#);
        assert_eq!(results(&round("[]", &[save, ("ruleset", &rules)], &[])), [result], "{switches}");
    }
}

#[test]
fn a_reaction_turns_a_hit_into_a_miss_only_if_the_ruleset_says_so() {
    let ward = r#"{ "Kind": "ability", "Id": "ward", "Reaction": true, "Targets": "self",
      "Effects": [{ "On": "user", "Category": "stat_buff", "Stat": "AC", "Amount": 5, "Turns": 1 }] }"#;
    for (attack, is_checked, health) in [(12, false, 490.0), (12, true, 500.0), (16, true, 490.0)] {
        let poke = format!(r#"{{ "Id": "poke", "RollsToHit": true, "Attack": {attack}, "Defence": "AC" }}"#);
        let rules = format!(r#"{{ "Id": "default", "RecheckAfterReaction": {is_checked} }}"#);
        let patches = [
            ("ability", &*poke),
            ("ruleset", &rules),
            ("character", r#"{ "Id": "b", "AC": 10, "Abilities": ["ward"] }"#),
        ];
        assert_eq!(round(ward, &patches, &[]).defender.total, health, "{attack}, {is_checked}");
    }
}

#[test]
fn a_bonus_die_leaves_crits_on_the_natural_die_at_one_in_twenty() {
    let poke = (
        "ability",
        r#"{ "Id": "poke", "RollsToHit": true, "Attack": "1d20+1d4", "CritPercent": 5, "Damage": 0, "AttackRolls": 100 }"#,
    );
    let crits = |is_natural: bool| {
        let rules = format!(r#"{{ "Id": "default", "MaxRounds": 20, "CritOnNaturalDie": {is_natural} }}"#);
        results(&round("[]", &[poke, ("ruleset", &rules)], &[])).into_iter().filter(|result| *result == "crit").count()
    };
    // Of 2,000 attacks: 100 ± 10 on the natural die, and else 25 ± 5.
    assert!((65..135).contains(&crits(true)) && crits(false) < 45);
}

#[test]
fn a_formula_may_name_another_and_a_circle_is_an_error() {
    let swing =
        r#"{ "Kind": "formula", "Items": [{ "Id": "swing", "Formula": "base + 1" }, { "Id": "base", "Formula": 3 }] }"#;
    assert_eq!(round(swing, &[("ability", r#"{ "Id": "poke", "Damage": "swing * 2" }"#)], &[]).defender.total, 492.0);
    for kind in ["formula", "stat"] {
        let circle = format!(
            r#"{{ "Kind": "{kind}", "Items": [{{ "Id": "x", "Formula": "y + 1" }}, {{ "Id": "y", "Formula": "x + 1" }}] }}"#
        );
        let problems = load(&circle, &[], &[]).diagnostics();
        assert!(
            problems.iter().any(|problem| problem.is_error() && problem.message().contains("itself")),
            "{problems:?}"
        );
    }
}

#[test]
fn a_skill_has_fired_if_it_made_a_difference() {
    let fired = |script| !with_skill(script).attacker.units[0].fired.is_empty();
    assert!(fired("return { allow_use = function() return false end }"));
    assert!(!fired("return { allow_use = function() return true end }"));
    assert!(!fired(
        "return { on_turn_start = function(self) self.owner:remove_buff('vigour'); self.owner:restore('Energy', 1) end }"
    ));
    assert!(fired("return { on_turn_start = function(self) self.owner:restore('Energy', -1) end }"));
}

#[test]
fn a_nil_and_a_misspelt_name_get_hints_that_fit() {
    let hints = |body: &str| -> Vec<String> {
        let report = with_skill(&format!("local s = {{}}\nfunction s{body} end\nreturn s"));
        report.diagnostics.iter().map(|problem| problem.hint().unwrap().to_owned()).collect()
    };
    assert!(hints(":on_turn_start(ctx)\nself.state.used.action = true")[0].contains("starts as nil"));
    assert!(hints(":on_turn_start(ctx)\nctx:entity('nobody').x = 1")[0].contains("is nil here"));
    assert!(hints(".on_turn_start(ctx)\nlocal x = self.owner")[0].contains("colon"));
    let misspelt = hints(
        ":on_turn_start(ctx) self.owner:stat('Helth'); self.owner:has_buff('vigor'); ctx:definition('abilty', 'poke')",
    );
    assert_eq!(misspelt, ["Health", "vigour", "ability"].map(|name| format!("did you mean `{name}`?")));
    assert!(hints(":on_turn_start(ctx) self.owner:stat('Charisma')").is_empty());
}

#[test]
fn many_stacks_are_one_line_and_the_savers_roll_comes_first() {
    let data = r#"[{ "Kind": "ruleset", "Id": "default", "MaxRounds": 1, "SaveRoll": 17 }, { "Kind": "buff", "Id": "layer", "MaxStacks": 99 },
      { "Kind": "ability", "Id": "pile", "Targets": "self", "Statuses": [{ "Status": "layer", "Stacks": 12 }] },
      { "Kind": "ability", "Id": "singe", "RollsToHit": true, "Attack": 13, "SavingThrow": "Dex", "Damage": 1, "DamageType": "magical" },
      { "Kind": "character", "Items": [{ "Id": "a", "Health": 9, "Dex": 0, "Abilities": ["pile"] }, { "Id": "b", "Health": 9, "Abilities": ["singe"] }] }]"#;
    let output = Folder::with(&[("m/data.json", data)]).run("battle --mods m --attacker a --defender b").stdout;
    assert!(
        output.matches("Layer").count() == 1
            && output.contains("Layer ×12")
            && output.contains("saves (17 against 13)"),
        "{output}"
    );
}

#[test]
fn a_buff_that_ends_with_its_source_leaves_those_that_it_has_spread_to() {
    let data = r#"[
      { "Kind": "buff", "Id": "banner", "PropagatesTo": ["Soldier"], "EndsWithSource": true, "Modifiers": [{ "Attribute": "STR", "Value": 10 }] },
      { "Kind": "character", "Items": [{ "Id": "captain", "Health": 5, "Buffs": ["banner"] }, { "Id": "soldier", "Type": "Soldier", "Health": 5, "STR": 1 }] }
    ]"#;
    let lines = r#"action entity.link from=captain to=soldier
        expect "stat(soldier, STR) == 11"
        action entity.damage who=captain amount=99
        expect "stat(soldier, STR) == 1"
        action entity.restore who=captain
        expect "stat(soldier, STR) == 11""#;
    play(builder(&[("data.json", data)]), lines);
}
