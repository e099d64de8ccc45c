//! Wherever an id is taken, an alias serves as well.

use skillforge::{Choice, Fighter, Matchup, Mode, Place, Session, Side};

use crate::seen::{assert_none, fighter, logs};
use crate::support::{builder, engine, play};

const CONTENT: &str = r#"[
  { "Kind": "ruleset", "Id": "short", "Aliases": ["old_short"], "MaxRounds": 1 },
  { "Kind": "formula", "Id": "seven", "Aliases": ["old_seven"], "Formula": "7" },
  { "Kind": "skill", "Items": [
    { "Id": "probe" }, { "Id": "grit", "Aliases": ["old_grit"] }, { "Id": "card", "Aliases": ["old_card"] },
    { "Id": "gift", "Aliases": ["old_gift"] }
  ]},
  { "Kind": "ability", "Id": "jab", "Aliases": ["old_jab"], "Damage": "3", "ChargedDamage": "5",
    "DamageType": "physical" },
  { "Kind": "buff", "Items": [
    { "Id": "rage", "Aliases": ["old_rage"], "MaxStacks": 3 },
    { "Id": "echo", "Conditions": ["has_buff(old_rage)", "stacks(old_rage) == 1"] }
  ]},
  { "Kind": "character", "Items": [
    { "Id": "ada", "Aliases": ["old_ada"], "Health": 40, "Power": 10, "Abilities": ["jab"], "Skills": ["grit"],
      "Buffs": ["rage"] },
    { "Id": "imp", "Aliases": ["old_imp"], "Health": 40, "Power": 1 }
  ]}
]"#;

#[test]
fn in_lua() {
    let truths = [
        "me:has_buff('old_rage')",
        "me:stacks('old_rage') == 1",
        "me:has_skill('old_grit')",
        "ctx:has_skill('old_card')",
        "ctx:ally('old_ada') == me",
        "ctx:entity('old_ada') == me",
        "ctx:definition('buff', 'old_rage').Id == 'rage'",
        "ctx:roll('old_seven') == 7",
        "ctx:summon('old_imp').id == 'imp'",
        "me:add_skill('old_gift') and me:has_skill('gift')",
        "ctx:suppress(me.side, 'old_grit') and ctx:is_suppressed(me.side, 'grit')",
        "ctx:suppress(me.side, 'grit') and ctx:is_suppressed(me.side, 'old_grit')",
    ];
    let mut failures = Vec::new();
    for truth in truths {
        let script =
            format!("return {{ on_battle_start = function(self, ctx) local me = self.owner print({truth}) end }}");
        let engine = engine(&[("content.json", CONTENT), ("probe.lua", &script)]);
        let mut session = Session::new(1);
        let mut game = engine.open(&mut session);
        game.grant_skill("card").unwrap();
        let matchup = Matchup::new([Fighter::entity("ada").skill("probe")], ["imp"]);
        let report = game.battle(&matchup.mode(Mode::Encounter).rules("short")).unwrap();
        if logs(&report.events) != ["true"] {
            failures.push(format!("{truth}: {:?} {:?}", logs(&report.events), report.diagnostics));
        }
    }
    assert_none(&failures);
}

#[test]
fn in_a_buffs_conditions() {
    let engine = engine(&[("content.json", CONTENT)]);
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.add_buff("ada", "echo").unwrap();
    assert_eq!(game.stacks("ada", "echo").unwrap(), 1);
}

#[test]
fn in_a_scenarios_functions() {
    let scenario = r#"
battle.init allies=old_ada enemies=old_imp rules=old_short
expect "power(old_ada) > 0 and power(old_ada) == power(ada)"
expect "has_skill(old_ada, old_grit) and not fired(old_grit)"
"#;
    play(builder(&[("content.json", CONTENT)]), scenario);
}

#[test]
fn in_a_matchup_and_its_choices() {
    let engine = engine(&[("content.json", CONTENT)]);
    let matchup = Matchup::new([Fighter::entity("old_ada")], ["old_imp"]).mode(Mode::Encounter);
    let imp = [Place::defender(1)];

    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.start_fight(&matchup.clone().played_by_host(Side::Attacker)).unwrap();
    game.decide(&Choice::charge("old_jab")).unwrap();
    game.decide(&Choice::ability("old_jab", imp)).unwrap();
    assert_eq!(fighter(&mut game, "imp").health.current, 35.0);
    game.stop_fight().unwrap();

    game.start_fight(&matchup.real_time()).unwrap();
    game.charge(Place::attacker(1), "old_jab").unwrap();
    game.cast(Place::attacker(1), "old_jab", &imp, None).unwrap();
    game.cast_hitting(Place::attacker(1), "old_jab", &imp).unwrap();
    assert_eq!(fighter(&mut game, "imp").health.current, 32.0);
    assert_eq!(game.entities(), ["ada"]);
}
