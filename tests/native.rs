//! A host's own actions, functions and behaviours.

mod support;

use serde::Deserialize;
use skillforge::native::{Behavior, Unit};
use skillforge::{BattleReport, Diagnostic, Engine, Fighter, Matchup, Outcome, Result, Session, Value};
use support::{builder, clean, problems};

const RULES: (&str, &str) = ("rules.json", r#"{ "Kind": "ruleset", "Id": "default", "Variance": [1, 1] }"#);
const SKILL: (&str, &str) = ("skill.json", r#"{ "Kind": "skill", "Id": "gift", "Behavior": "native", "Value": 3 }"#);

fn with_skill(behavior: Behavior) -> Engine {
    clean(builder(&[RULES, SKILL]).behavior("native", behavior).load())
}

/// 100 against 200, with the skill in the collection.
fn clash(engine: &Engine, session: &mut Session) -> BattleReport {
    let mut game = engine.open(session);
    game.grant_skill("gift").unwrap();
    game.battle(&Matchup::new([Fighter::new("a").stat("Power", 100.0)], [Fighter::new("b").stat("Power", 200.0)]))
        .unwrap()
}

#[derive(Deserialize)]
struct Reward {
    who: String,
    wound: f64,
}

#[test]
fn an_action_reads_its_arguments_and_acts() {
    let files = [
        ("things.json", r#"{ "Kind": "character", "Id": "ann", "Health": 10 }"#),
        ("skill.json", r#"{ "Kind": "skill", "Id": "gift" }"#),
    ];
    let builder = builder(&files).action("quest.reward", |ctx, reward: Reward| {
        let who = ctx.entity(&reward.who)?;
        let lost = ctx.damage(who, reward.wound)?;
        ctx.set_flag("lost", lost)?;
        ctx.run("character.add_skill", &[("skill_id", "gift")])
    });
    let builder = builder.action("echo", |ctx, given: serde_json::Value| ctx.set_flag("given", &*given.to_string()));
    let scenario = "quest.reward who=ann wound=4\nexpect \"health(ann) == 6 && lost == 4 && has_skill(gift)\"\n\
                    action echo first loud=true\ntext \"${given}\"";
    let events = support::json(&support::play(builder, scenario));
    let text = events.as_array().unwrap().iter().find(|event| event["type"] == "text").unwrap();
    assert_eq!(text["text"], r#"{"1":"first","loud":true}"#);
}

#[test]
fn a_bad_argument_or_a_panic_is_placed_at_the_line_and_the_run_goes_on() {
    let engine = Engine::builder()
        .action("quest.reward", |_, _: Reward| Ok(()))
        .action("quest.crash", |_, _: serde_json::Value| panic!("on purpose"))
        .scenario_text("s", "action quest.reward who=ann\naction quest.crash\nflag reached 1\n")
        .load();
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.start_scenario("s").unwrap();
    let found = problems(&game.take_events());
    assert_eq!(found.iter().map(Diagnostic::line).collect::<Vec<_>>(), [Some(1), Some(2)]);
    assert!(found[0].message().contains("`wound`") && found[1].message().contains("on purpose"), "{found:?}");
    assert!(game.flag("reached").is_true());
}

#[test]
fn a_function_serves_formulas_buffs_and_scenarios_and_only_reads() {
    let buff = r#"{ "Kind": "buff", "Id": "proud", "Conditions": ["scaled(2) > 9"] }"#;
    let engine = builder(&[("buff.json", buff)])
        .function("scaled", |ctx, by| Ok((ctx.stat(ctx.holder()?, "STR")? * by[0].as_number().unwrap()).into()))
        .function("season", |_, _| Ok("winter".into()))
        .function("meddle", |ctx, _| ctx.set_flag("x", 1).map(|()| Value::Unset))
        .scenario_text("s", "expect \"season() == 'winter'\"")
        .load();
    assert!(engine.diagnostics().is_empty(), "{:?}", engine.diagnostics());
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    for (who, strength, stacks) in [("weak", 4.0, 0), ("strong", 5.0, 1)] {
        game.spawn(who, "Player").unwrap();
        game.set_stat(who, "STR", strength).unwrap();
        game.add_buff(who, "proud").unwrap();
        assert_eq!(game.stacks(who, "proud").unwrap(), stacks);
    }
    game.start_scenario("s").unwrap();
    assert!(problems(&game.take_events()).is_empty());
    let mut roll = |text: &str| game.roll(&engine.formula(text).unwrap(), Some("weak")).map(|roll| roll.value);
    assert_eq!(roll("1 + scaled(10)").unwrap(), 41.0);
    assert!(roll("meddle()").unwrap_err().message().contains("only being asked"));
    assert!(roll("scaled()").unwrap_err().message().contains("panicked"));
}

#[test]
fn a_behaviour_takes_part_in_every_phase_of_a_clash() {
    let behavior = Behavior::new()
        .on("on_battle_start", |ctx, ()| {
            ctx.enemies().into_iter().try_for_each(|enemy| ctx.multiply(enemy, 0.5))?;
            ctx.add_flat(ctx.holder()?, 7.0)
        })
        .on("get_power_modifier", |ctx, _: f64| ctx.value::<f64>())
        .on("on_post_power_calculation", |ctx, ()| {
            let enemy = ctx.enemies()[0];
            ctx.set_power(enemy, ctx.power(enemy).unwrap() + 1.0)
        })
        .on("on_battle_end", |_, result: String| Ok((result == "WIN").then_some("DRAW")));
    let report = clash(&with_skill(behavior), &mut Session::new(1));
    assert_eq!((report.attacker.total, report.defender.total, report.outcome), (307.0, 101.0, Outcome::Draw));
    assert_eq!(report.explanation.units[0].terms[0].mod_id, "host");
}

#[test]
fn what_a_behaviour_keeps_is_rewound_by_a_retry_and_survives_a_save() {
    let behavior = Behavior::new()
        .on("on_battle_start", |ctx, ()| {
            ctx.set_state(ctx.state::<u32>()? + 1)?;
            ctx.set_saved(ctx.saved::<u32>()? + 1)
        })
        .on("get_power_modifier", |ctx, _: f64| Ok(10 * ctx.state::<u32>()? + ctx.saved::<u32>()?))
        .on("on_battle_end", |ctx, _: String| Ok((ctx.random() < 0.01).then_some("RETRY")));
    let (engine, mut session) = (with_skill(behavior), Session::new(1));
    engine.open(&mut session).force_draws(&[0.0; 3]);
    let first = clash(&engine, &mut session);
    assert!(first.attempts > 1);
    assert_eq!(first.attacker.total, 1100.0);
    let mut session = Session::load_from_str(&session.save_to_string()).unwrap();
    assert_eq!(clash(&engine, &mut session).attacker.total, 1200.0);
}

#[test]
fn a_behaviour_serves_abilities_and_buffs() {
    #[derive(Deserialize)]
    struct Drain {
        amount: f64,
    }
    #[derive(Deserialize)]
    struct Hit {
        target: Unit,
    }
    let drain = Behavior::new().on("on_use", |ctx, targets: Vec<Unit>| {
        let lost = ctx.damage(targets[0], ctx.value::<Drain>()?.amount)?;
        ctx.heal(ctx.holder()?, lost)?;
        ctx.add_buff(targets[0], "numb")
    });
    let numb = Behavior::new()
        .on("modify_damage_taken", |ctx, (amount, hit): (f64, Hit)| Ok(amount - ctx.stat(hit.target, "Grit")?));
    let files = [
        (
            "a.json",
            r#"{ "Kind": "ability", "Id": "bite", "Team": "enemy", "Affects": [{ "type": "drain", "amount": 5 }] }"#,
        ),
        ("b.json", r#"{ "Kind": "buff", "Id": "numb", "Behavior": "numb" }"#),
        (
            "c.json",
            r#"{ "Kind": "character", "Items": [
                { "Id": "bat", "Health": 20, "Abilities": ["bite"] }, { "Id": "cow", "Health": 30, "Grit": 2 }] }"#,
        ),
    ];
    support::play(
        builder(&files).behavior("drain", drain).behavior("numb", numb),
        "entity.damage who=bat amount=10\nability.use who=bat ability=bite target=cow\n\
         ability.use who=bat ability=bite target=cow\nexpect \"health(cow) == 22 && health(bat) == 18\"",
    );
}

#[test]
fn damage_that_was_sent_back_is_not_sent_back_again() {
    #[derive(Deserialize)]
    struct Hit {
        attacker: Unit,
    }
    let thorns = Behavior::new().on("on_damaged", |ctx, hit: Hit| ctx.damage(hit.attacker, 1.0));
    let things = r#"[
        { "Kind": "ability", "Id": "jab", "Team": "enemy", "Damage": "4", "DamageType": "physical" },
        { "Kind": "buff", "Id": "thorns", "Behavior": "thorns" },
        { "Kind": "character", "Id": "ann", "Health": 10, "Abilities": ["jab"], "Buffs": ["thorns"] },
        { "Kind": "character", "Id": "bob", "Health": 10, "Buffs": ["thorns"] }
    ]"#;
    support::play(
        builder(&[("things.json", things)]).behavior("thorns", thorns),
        "ability.use who=ann ability=jab target=bob\nexpect \"health(ann) == 9 && health(bob) == 6\"",
    );
}

#[test]
fn a_failing_hook_is_undone_and_reported_at_its_definition() {
    let forged: Unit = serde_json::from_str(r#"{ "$entity": 99 }"#).unwrap();
    let halve_then = |fail: fn(&mut skillforge::native::Context<'_, '_>, Unit) -> Result<()>| {
        Behavior::new().on("on_battle_start", move |ctx, ()| {
            ctx.multiply(ctx.holder()?, 0.5)?;
            fail(ctx, forged)
        })
    };
    for (behavior, words) in [
        (halve_then(|_, _| Err(Diagnostic::error("out of cheese"))), "out of cheese"),
        (halve_then(|_, _| panic!("on purpose")), "on purpose"),
        (halve_then(|ctx, forged| ctx.multiply(forged, 2.0)), "another battle"),
        (halve_then(|ctx, _| ctx.multiply(ctx.holder()?, f64::NAN)), "finite"),
        (halve_then(|ctx, _| ctx.damage(ctx.holder()?, 1.0).map(drop)), "only in an encounter"),
        (Behavior::new().on("on_battle_end", |_, _: String| Ok("win")), "returned \"win\""),
    ] {
        let report = clash(&with_skill(behavior), &mut Session::new(1));
        let [problem] = &report.diagnostics[..] else { panic!("{words}: {:?}", report.diagnostics) };
        assert!(problem.message().contains(words) && problem.file().unwrap().ends_with("skill.json"), "{problem}");
        assert_eq!((report.attacker.total, report.outcome), (100.0, Outcome::Loss));
    }
}

#[test]
fn a_mod_s_script_overrides_a_native_behaviour() {
    let script = "return { get_power_modifier = function(self) return self.value + 1 end }";
    let engine = builder(&[RULES, SKILL])
        .mod_files("zeal", [("behaviors/native.lua", script)])
        .behavior("native", Behavior::new().on("get_power_modifier", |_, _: f64| Ok(2)))
        .load();
    assert_eq!(clash(&clean(engine), &mut Session::new(1)).attacker.total, 400.0);
}

#[test]
fn names_that_cannot_work_are_reported_at_load() {
    let script = "return { actions = { ['quest.done'] = function(ctx) ctx.flags.by = 'mod' end } }";
    let engine = builder(&[("behaviors/quests.lua", script)])
        .behavior("typo", Behavior::new().on("on_batle_start", |_, ()| Ok(())))
        .action("party.add", |_, _: serde_json::Value| Ok(()))
        .function("floor", |_, _| Ok(Value::Unset))
        .action("quest.done", |ctx, _: serde_json::Value| ctx.set_flag("by", "host"))
        .load();
    let all = format!("{:?}", engine.diagnostics());
    for words in [
        "did you mean `on_battle_start`",
        "`party.add` is the engine's",
        "`floor` is the engine's",
        "`quest.done` is the game's",
    ] {
        assert!(all.contains(words), "{words}: {all}");
    }
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.run_action("quest.done", &[]).unwrap();
    assert_eq!(game.flag("by"), "host".into());
}

#[test]
fn an_actions_type_says_what_its_words_are() {
    #[derive(Deserialize)]
    struct Unlock {
        name: String,
        player: u64,
        level: Option<i32>,
    }
    let builder = builder(&[])
        .action("unlock", |ctx, Unlock { name, player, level }| {
            ctx.set_flag("got", format!("{name} {player} {level:?}"))
        })
        .action("ping", |ctx, ()| ctx.set_flag("got", "pong"));
    let mut session = Session::new(1);
    let mut game = builder.load().open(&mut session);
    let mut run = |name: &str, arguments: &[(&str, &str)]| {
        game.run_action(name, arguments).map(|()| game.flag("got").to_string())
    };
    assert_eq!(
        run("unlock", &[("name", "42"), ("player", "123456789012345678")]).unwrap(),
        "42 123456789012345678 None"
    );
    assert_eq!(run("unlock", &[("name", "true"), ("player", "7"), ("level", "-2")]).unwrap(), "true 7 Some(-2)");
    assert!(run("unlock", &[("name", "a"), ("player", "seven")]).unwrap_err().message().contains("`seven`"));
    assert_eq!(run("ping", &[]).unwrap(), "pong");
}

#[test]
fn what_a_behaviour_keeps_is_bounded_as_a_scripts_is() {
    let hoarder = Behavior::new().on("on_battle_start", |ctx, ()| ctx.set_saved("x".repeat(1 << 20)));
    assert!(clash(&with_skill(hoarder), &mut Session::new(1)).diagnostics[0].message().contains("limit of 256 KiB"));
}
