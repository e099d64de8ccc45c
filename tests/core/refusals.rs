//! A call of `Game` that is refused changes nothing.

use std::collections::BTreeSet;
use std::time::Duration;

use skillforge::{Choice, Engine, Event, Fighter, Game, Matchup, Mode, Place, Point, Result, Session, Side};

use crate::seen::{assert_none, difference, method_name, public_methods, reads, save};
use crate::support::{builder, clean};

/// Nobody has spawned `stranger` or `ouroboros` yet, and spawning either draws, logs and starts a timer.
const CONTENT: &str = r#"[
  { "Kind": "ruleset", "Id": "default", "StartDistance": 6, "Initiative": "Level" },
  { "Kind": "skill", "Id": "card", "GrantsAction": "jab" },
  { "Kind": "ability", "Items": [
    { "Id": "jab", "RangeType": "melee", "Damage": "1d4", "DamageType": "physical", "ManaCost": 1 },
    { "Id": "shot", "Damage": "1d4", "DamageType": "ranged", "CanBeBlocked": true, "CooldownMs": 9000 },
    { "Id": "nova", "Damage": "9", "DamageType": "magical", "ManaCost": 99 },
    { "Id": "bolt", "Damage": "9", "DamageType": "ranged", "NeedsCharge": true },
    { "Id": "block", "Reaction": true, "BlocksAllDamage": true }
  ]},
  { "Kind": "buff", "Items": [
    { "Id": "lively", "TickSeconds": 1 },
    { "Id": "a_to_b", "Modifiers": [{ "Attribute": "A", "Op": "%", "Value": 1 }], "ToAttribute": "B" },
    { "Id": "b_to_a", "Modifiers": [{ "Attribute": "B", "Op": "%", "Value": 1 }], "ToAttribute": "A" }
  ]},
  { "Kind": "character", "Items": [
    { "Id": "hero", "Health": 30, "Mana": 5, "Level": 2, "Abilities": ["jab", "shot", "nova", "bolt", "block"] },
    { "Id": "stranger", "Extends": "hero", "Buffs": ["lively"] },
    { "Id": "ouroboros", "A": 1, "B": 1, "Buffs": ["lively", "a_to_b"] }
  ]}
]"#;

const LIVELY: &str = r#"return {
  on_apply = function(self, ctx) ctx:log("alive", ctx:random()) end,
  allow_use = function(self, ctx) ctx:random() end,
  functions = { broken = function(ctx) ctx:random() error("oops") end },
  actions = { ["half.done"] = function(ctx) ctx:entity("stranger"):damage(1) error("oops") end },
}"#;

const STORY: &str = r#"
select "Fight?"
option "Yes"
battle.init allies=hero enemies=stranger
select "Again?"
option "No"
"#;

const HERO: Place = Place { side: Side::Attacker, slot: 1 };
const FOE: Place = Place { side: Side::Defender, slot: 1 };
const NOBODY: Place = Place { side: Side::Defender, slot: 9 };

type Situation = fn(&mut Game<'_>);

const SITUATIONS: &[(&str, Situation)] = &[
    ("outside a fight", |_| {}),
    ("at a turn", |game| start(game, duel().played_by_host(Side::Attacker))),
    ("at a reaction", |game| {
        start(game, duel().played_by_host(Side::Attacker).played_by_host(Side::Defender));
        game.decide(&Choice::ability("shot", [FOE])).unwrap();
        assert!(game.fight().unwrap().decision.unwrap().threat.is_some());
    }),
    ("in real time", |game| {
        start(game, duel().real_time());
        game.cast(HERO, "shot", &[FOE], None).unwrap();
    }),
    ("at a choice", |game| _ = game.start_scenario("story").unwrap()),
    ("in a scenario's fight", |game| {
        game.play_scenario_fights(true);
        game.start_scenario("story").unwrap();
        game.choose(1).unwrap();
    }),
];

type Call = fn(&Engine, &mut Game<'_>) -> Result<()>;

/// Each is refused in one situation at least.
const CALLS: &[(&str, Call)] = &[
    ("grant_skill", |_, game| game.grant_skill("unknown").map(drop)),
    ("grant_skill_to", |_, game| game.grant_skill_to("stranger", "unknown").map(drop)),
    ("grant_skill_to", |_, game| game.grant_skill_to("unknown", "card").map(drop)),
    ("remove_skill", |_, game| game.remove_skill("unknown").map(drop)),
    ("remove_skill_from", |_, game| game.remove_skill_from("stranger", "unknown").map(drop)),
    ("equip_action", |_, game| game.equip_action("stranger", "jab")),
    ("equip_action", |_, game| game.equip_action("stranger", "unknown")),
    ("add_to_party", |_, game| game.add_to_party("unknown")),
    ("remove_from_party", |_, game| game.remove_from_party("unknown")),
    ("spawn", |_, game| game.spawn("hero", "Thing")),
    ("spawn_character", |_, game| game.spawn_character("hero", "stranger")),
    ("spawn_character", |_, game| game.spawn_character("new", "unknown")),
    ("despawn", |_, game| game.despawn("unknown")),
    ("stat", |_, game| game.stat("unknown", "A").map(drop)),
    ("stats", |_, game| game.stats("unknown").map(drop)),
    ("set_stat", |_, game| game.set_stat("stranger", "A", f64::NAN)),
    ("contributions", |_, game| game.contributions("unknown", "A").map(drop)),
    ("add_buff", |_, game| game.add_buff("stranger", "unknown")),
    ("add_buff", |_, game| game.add_buff("ouroboros", "b_to_a")),
    ("remove_buff", |_, game| game.remove_buff("stranger", "lively")),
    ("remove_buff", |_, game| game.remove_buff("stranger", "unknown")),
    ("deactivate_buff", |_, game| game.deactivate_buff("stranger", "unknown")),
    ("stacks", |_, game| game.stacks("unknown", "lively").map(drop)),
    ("emit", |_, game| game.emit("unknown", "hello", &[])),
    ("link", |_, game| game.link("unknown", "stranger", true)),
    ("link", |_, game| game.link("stranger", "unknown", true)),
    ("link", |_, game| game.link("stranger", "stranger", true)),
    ("unlink", |_, game| game.unlink("unknown", "stranger")),
    ("unlink", |_, game| game.unlink("stranger", "unknown")),
    ("health", |_, game| game.health("unknown").map(drop)),
    ("damage", |_, game| game.damage("stranger", f64::INFINITY)),
    ("heal", |_, game| game.heal("stranger", f64::NAN).map(drop)),
    ("resource", |_, game| game.resource("stranger", "unknown").map(drop)),
    ("set_resource", |_, game| game.set_resource("stranger", "unknown", 1.0)),
    ("equip", |_, game| game.equip("stranger", "unknown")),
    ("unequip", |_, game| game.unequip("stranger", "unknown").map(drop)),
    ("set_rank", |_, game| game.set_rank("stranger", "unknown", 2)),
    ("grant_ability", |_, game| game.grant_ability("defender:9", "jab")),
    ("remove_ability", |_, game| game.remove_ability("stranger", "unknown")),
    ("status", |_, game| game.status("unknown").map(drop)),
    ("describe", |_, game| game.describe("stranger", "ability", "unknown").map(drop)),
    ("link", |_, game| game.link("defender:1", "ouroboros", true)),
    ("despawn", |_, game| game.despawn("defender:1")),
    ("preview", |_, game| game.preview(HERO, "jab", NOBODY).map(drop)),
    ("join_fight", |_, game| game.join_fight(Side::Attacker, Fighter::entity("hero")).map(drop)),
    ("join_fight", |_, game| game.join_fight(Side::Attacker, Fighter::entity("ouroboros").buff("unknown")).map(drop)),
    ("leave_fight", |_, game| game.leave_fight(NOBODY).map(drop)),
    ("launch", |_, game| game.launch(FOE, "nova", None).map(drop)),
    ("land", |_, game| game.land(99, &[FOE], None).map(drop)),
    ("pierce", |_, game| game.pierce(99, &[FOE]).map(drop)),
    ("move_units", |_, game| game.move_units(&[(HERO, Point::new(1.0, 1.0)), (NOBODY, Point::default())]).map(drop)),
    ("restore", |_, game| game.restore("unknown")),
    ("abilities", |_, game| game.abilities("unknown").map(drop)),
    ("use_ability", |_, game| game.use_ability("stranger", "unknown", Some("ouroboros"))),
    ("use_ability", |_, game| game.use_ability("stranger", "jab", Some("unknown"))),
    ("use_ability", |_, game| game.use_ability("stranger", "nova", Some("ouroboros"))),
    ("roll", |engine, game| game.roll(&engine.formula("1d6 + broken()")?, Some("stranger")).map(drop)),
    ("distribution", |engine, game| game.distribution(&engine.formula("broken()")?, Some("stranger")).map(drop)),
    ("battle", |_, game| game.battle(&against("unknown")).map(drop)),
    ("battle", |_, game| game.battle(&against("hero")).map(drop)),
    ("battle", |_, game| game.battle(&against("hero").rules("unknown")).map(drop)),
    ("simulate", |_, game| game.simulate(&against("unknown"), 2).map(drop)),
    ("simulation", |_, game| game.simulation(&against("unknown")).map(drop)),
    ("start_fight", |_, game| game.start_fight(&against("")).map(drop)),
    ("start_fight", |_, game| game.start_fight(&against("hero").real_time().mode(Mode::Clash)).map(drop)),
    ("start_fight", |_, game| {
        let unskilled = Fighter::entity("ouroboros").skill("unknown");
        game.start_fight(&Matchup::new([Fighter::entity("stranger")], [unskilled])).map(drop)
    }),
    ("decide", |_, game| game.decide(&Choice::ability("jab", [FOE])).map(drop)),
    ("decide", |_, game| game.decide(&Choice::ability("nova", [FOE])).map(drop)),
    ("decide", |_, game| game.decide(&Choice::ability("bolt", [FOE])).map(drop)),
    ("decide", |_, game| game.decide(&Choice::ability("shot", [NOBODY])).map(drop)),
    ("decide", |_, game| game.decide(&Choice::ability("shot", [HERO])).map(drop)),
    ("decide", |_, game| game.decide(&Choice::ability("unknown", [])).map(drop)),
    ("decide", |_, game| game.decide(&Choice::charge("jab")).map(drop)),
    ("decide", |_, game| game.decide(&Choice::move_to(Point::new(90.0, 90.0))).map(drop)),
    ("cast", |_, game| game.cast(HERO, "shot", &[FOE], None).map(drop)),
    ("cast", |_, game| game.cast(HERO, "jab", &[FOE], None).map(drop)),
    ("cast", |_, game| game.cast(FOE, "nova", &[HERO], None).map(drop)),
    ("cast_hitting", |_, game| game.cast_hitting(FOE, "nova", &[HERO]).map(drop)),
    ("cast_hitting", |_, game| game.cast_hitting(FOE, "jab", &[HERO, NOBODY]).map(drop)),
    ("charge", |_, game| game.charge(FOE, "jab")),
    ("move_unit", |_, game| game.move_unit(NOBODY, Point::new(1.0, 1.0)).map(drop)),
    ("face", |_, game| game.face(HERO, Point::new(f64::NAN, 1.0))),
    ("advance_fight", |_, game| game.advance_fight(Duration::from_secs(1)).map(drop)),
    ("stop_fight", |_, game| game.stop_fight().map(drop)),
    ("start_scenario", |_, game| game.start_scenario("unknown").map(drop)),
    ("start_scenario", |_, game| game.start_scenario("other").map(drop)),
    ("start_scene", |_, game| game.start_scene("inn").map(drop)),
    ("answer_action", |_, game| game.answer_action(None, true).map(drop)),
    ("choose", |_, game| game.choose(7).map(drop)),
    ("run_action", |_, game| game.run_action("half.done", &[])),
    ("run_action", |_, game| game.run_action("buff.add", &[("who", "ouroboros"), ("buff", "b_to_a")])),
    ("run_action", |_, game| game.run_action("entity.link", &[("from", "stranger"), ("to", "unknown")])),
    ("run_action", |_, game| game.run_action("battle.init", &[("allies", "stranger"), ("enemies", "unknown")])),
];

fn duel() -> Matchup {
    Matchup::new([Fighter::entity("hero")], ["stranger"])
}

fn against(foe: &str) -> Matchup {
    Matchup::new([Fighter::entity("stranger")], [foe])
}

fn start(game: &mut Game<'_>, matchup: Matchup) {
    assert!(game.start_fight(&matchup).unwrap().is_none());
}

#[test]
fn a_refused_call_leaves_the_save_the_reads_and_the_events_as_they_were() {
    let mods = builder(&[("content.json", CONTENT), ("lively.lua", LIVELY)]);
    let engine = clean(mods.scenario_text("story", STORY).scenario_text("other", "text \"Hello\"").load());
    let mut never_refused: BTreeSet<usize> = (0..CALLS.len()).collect();
    let mut failures = Vec::new();
    for (situation, arrange) in SITUATIONS {
        let mut arranged = Session::new(1);
        let mut game = engine.open(&mut arranged);
        game.spawn_character("hero", "hero").unwrap();
        arrange(&mut game);
        let before = [save(&game), reads(&mut game)];
        drop(game);

        for (at, (method, call)) in CALLS.iter().enumerate() {
            let mut session = arranged.clone();
            let mut game = engine.open(&mut session);
            let Err(refusal) = call(&engine, &mut game) else { continue };
            never_refused.remove(&at);
            let mut events = game.take_events();
            events.retain(|event| !matches!(event, Event::AbilityRefused { .. }));
            let flaw = difference(&before[0], &save(&game))
                .or_else(|| difference(&before[1], &reads(&mut game)))
                .or_else(|| events.first().map(|event| format!("it left {event:?}")));
            failures.extend(flaw.map(|flaw| format!("{method} {situation} ({}): {flaw}", refusal.message())));
        }
    }
    failures.extend(never_refused.into_iter().map(|at| format!("call {at}, {}, was never refused", CALLS[at].0)));
    assert_none(&failures);
}

#[test]
fn each_method_that_can_refuse_is_tried() {
    let headings = public_methods("engine/game", "Game<");
    let can_refuse = headings.iter().filter(|heading| heading.contains("&mut self") && heading.contains("-> Result<"));
    let declared: BTreeSet<&str> = can_refuse.map(|heading| method_name(heading)).collect();
    assert_eq!(CALLS.iter().map(|(method, _)| *method).collect::<BTreeSet<_>>(), declared);
}
