//! Attributes and buffs: the case file, and the rules that it leaves out.

mod support;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::{Value as Json, json};
use skillforge::{BuffBuilder as Buff, Engine, Fighter, Game, Matchup, Op, Session, Stacking, Value};
use support::{assert_near, clean, engine, play, problems};

fn with(buffs: impl IntoIterator<Item = Buff>, test: impl FnOnce(&mut Game<'_>)) {
    let engine = clean(buffs.into_iter().fold(Engine::builder(), |builder, buff| builder.buff(buff)).load());
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    for (id, entity_type) in [("ada", "Player"), ("bo", "Player"), ("keep", "Castle"), ("fort", "Castle")] {
        game.spawn(id, entity_type).unwrap();
        game.set_stat(id, "Attack", 100.0).unwrap();
    }
    test(&mut game);
}

fn wait(game: &mut Game<'_>, seconds: f64) {
    game.advance_clock(Duration::from_secs_f64(seconds));
}

fn attack(game: &mut Game<'_>, who: &str) -> f64 {
    game.stat(who, "Attack").unwrap()
}

fn entries(json: &Json) -> impl Iterator<Item = (&str, &Json)> {
    json.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

fn run_step(game: &mut Game<'_>, name: &str, kind: &str, step: &Json) {
    let text = |key: &str| step[key].as_str().unwrap();
    let outcome = match kind {
        "add_buff" => game.add_buff(text("entity"), text("buff")),
        "remove_buff" => game.remove_buff(text("entity"), text("buff")),
        "deactivate_buff" => game.deactivate_buff(text("entity"), text("buff")),
        "set_attribute" => game.set_stat(text("entity"), text("attribute"), step["value"].as_f64().unwrap()),
        "link" => game.link(text("from"), text("to"), step["pull"] == true),
        "advance_seconds" => return wait(game, step["seconds"].as_f64().unwrap()),
        "event" => {
            let value = |json: &Json| json.as_bool().map_or_else(|| json.as_str().unwrap().into(), Value::from);
            game.emit(
                text("entity"),
                text("name"),
                &entries(&step["fields"]).map(|(key, json)| (key, value(json))).collect::<Vec<_>>(),
            )
        }
        "expect" => {
            for (code, value) in entries(&step["attributes"]) {
                assert_eq!(game.stat(text("entity"), code).unwrap(), value.as_f64().unwrap(), "{name}: {step}");
            }
            for (buff, stacks) in entries(&step["stacks"]) {
                assert_eq!(game.stacks(text("entity"), buff).unwrap(), *stacks, "{name}: {step}");
            }
            for (code, buffs) in entries(&step["modified_by"]) {
                let found: Vec<_> =
                    game.contributions(text("entity"), code).unwrap().into_iter().map(|part| part.buff).collect();
                assert_eq!(json!(found), *buffs, "{name}: {step}");
            }
            return;
        }
        other => panic!("unknown step {other}"),
    };
    assert_eq!(
        outcome.as_ref().err().map(|error| error.code()),
        step["error"].as_str().map(Some),
        "{name}: {step}: {outcome:?}"
    );
}

#[test]
fn every_case_of_the_case_file() {
    let cases: Vec<Json> = serde_json::from_str(include_str!("cases/buffs.json")).unwrap();
    assert_eq!(cases.len(), 34);
    for case in &cases {
        let mut buffs = case["buffs"].clone();
        let items: Vec<Json> = buffs
            .as_object_mut()
            .unwrap()
            .iter_mut()
            .map(|(id, buff)| (buff["Id"] = json!(id), buff.clone()).1)
            .collect();
        let engine = engine(&[("buffs.json", &json!({ "Kind": "buff", "Items": items }).to_string())]);
        let mut session = Session::new(1);
        let mut game = engine.open(&mut session);
        for (id, entity) in entries(&case["entities"]) {
            game.spawn(id, entity["type"].as_str().unwrap()).unwrap();
            entries(&entity["attributes"])
                .for_each(|(code, value)| game.set_stat(id, code, value.as_f64().unwrap()).unwrap());
        }
        for (id, entity) in entries(&case["entities"]) {
            let members = entries(&entity["links"]).flat_map(|(_, members)| members.as_array().unwrap());
            members.for_each(|member| game.link(id, member.as_str().unwrap(), true).unwrap());
        }
        for (kind, step) in case["steps"].as_array().unwrap().iter().flat_map(entries) {
            run_step(&mut game, case["name"].as_str().unwrap(), kind, step);
        }
        assert!(problems(&game.take_events()).is_empty());
    }
}

#[test]
fn ten_triggers_give_ten_stacks() {
    with([Buff::new("zeal").flat("Attack", 5.0).whenever("hit").stacks(10)], |game| {
        game.add_buff("ada", "zeal").unwrap();
        (0..12).for_each(|_| game.emit("ada", "hit", &[]).unwrap());
        assert_eq!((game.stacks("ada", "zeal").unwrap(), attack(game, "ada")), (10, 150.0));
    });
}

#[test]
fn a_members_victory_rouses_the_whole_alliance() {
    let fervour =
        Buff::new("fervour").percent("Attack", 0.5).propagates_to("Player").whenever("battle_won").shared_trigger();
    with([fervour.stacks(3).for_seconds(10.0)], |game| {
        ["ada", "bo"].into_iter().for_each(|member| game.link("keep", member, true).unwrap());
        game.add_buff("keep", "fervour").unwrap();
        for winner in ["ada", "bo", "ada", "bo"] {
            game.emit(winner, "battle_won", &[]).unwrap();
            wait(game, 1.0);
        }
        assert_eq!([attack(game, "ada"), attack(game, "bo"), attack(game, "keep")], [250.0, 250.0, 100.0]);
        wait(game, 6.0);
        assert_eq!(attack(game, "bo"), 200.0);
        wait(game, 2.0);
        assert_eq!(attack(game, "bo"), 100.0);
    });
}

#[test]
fn a_timed_triggered_buff_fires_again_and_removal_drops_its_timers() {
    with([Buff::new("riposte").flat("Attack", 9.0).whenever("parry").for_seconds(5.0)], |game| {
        game.add_buff("ada", "riposte").unwrap();
        for _ in 0..2 {
            game.emit("ada", "parry", &[]).unwrap();
            assert_eq!(attack(game, "ada"), 109.0);
            wait(game, 5.0);
            assert_eq!(attack(game, "ada"), 100.0);
        }
        game.emit("ada", "parry", &[]).unwrap();
        wait(game, 4.0);
        game.remove_buff("ada", "riposte").unwrap();
        game.add_buff("ada", "riposte").unwrap();
        game.emit("ada", "parry", &[]).unwrap();
        wait(game, 4.0);
        assert_eq!(attack(game, "ada"), 109.0, "the removed buff's timer must not end the new one");
    });
}

#[test]
fn a_new_base_shows_through_flats_and_derivations_and_an_unread_expiry_too() {
    with(
        [
            Buff::new("edge").flat("Attack", 20.0).for_seconds(3.0),
            Buff::new("hardy").percent("Attack", 0.5).to_attribute("Health"),
        ],
        |game| {
            ["edge", "hardy"].into_iter().for_each(|buff| game.add_buff("ada", buff).unwrap());
            game.set_stat("ada", "Attack", 40.0).unwrap();
            assert_eq!((attack(game, "ada"), game.stat("ada", "Health").unwrap()), (60.0, 30.0));
            wait(game, 3.0);
            assert_eq!(game.stat("ada", "Health").unwrap(), 20.0);
        },
    );
}

#[test]
fn copies_from_two_sources_are_separate() {
    with([Buff::new("banner").flat("Attack", 7.0).propagates_to("Player")], |game| {
        for castle in ["keep", "fort"] {
            game.link(castle, "ada", true).unwrap();
            game.add_buff(castle, "banner").unwrap();
        }
        assert_eq!(attack(game, "ada"), 114.0);
        game.remove_buff("keep", "banner").unwrap();
        assert_eq!(attack(game, "ada"), 107.0);
        game.despawn("fort").unwrap();
        assert_eq!(attack(game, "ada"), 100.0);
    });
}

#[test]
fn stacks_are_not_rounded() {
    with([Buff::new("dew").flat("Luck", 2.5).stacks(3).for_seconds(10.0)], |game| {
        (0..4).for_each(|_| (game.add_buff("ada", "dew").unwrap(), wait(game, 1.0)).0);
        assert_eq!(game.stat("ada", "Luck").unwrap(), 7.5);
        wait(game, 6.0);
        assert_eq!(game.stat("ada", "Luck").unwrap(), 5.0);
    });
}

#[test]
fn each_way_of_stacking() {
    // Added at 0 s and 6 s, each for 10 s: the stacks at 9, 12, 17 and 20 s.
    let expected = [
        (Stacking::Stack, [2, 1, 0, 0]),
        (Stacking::Refresh, [2, 2, 0, 0]),
        (Stacking::Extend, [1, 1, 1, 0]),
        (Stacking::Strongest, [1, 1, 0, 0]),
    ];
    for (stacking, stacks) in expected {
        with([Buff::new("ward").stacks(2).stacking(stacking).for_seconds(10.0)], |game| {
            game.add_buff("ada", "ward").unwrap();
            wait(game, 6.0);
            game.add_buff("ada", "ward").unwrap();
            let seen = [9, 12, 17, 20]
                .map(|second| (game.set_time(Duration::from_secs(second)), game.stacks("ada", "ward").unwrap()).1);
            assert_eq!(seen, stacks, "{stacking:?}");
        });
    }
}

#[test]
fn the_latest_set_wins_and_a_declared_stat_clamps() {
    let buffs = r#"[{ "Kind": "stat", "Id": "Speed", "Min": 1, "Max": 30 },
        { "Kind": "buff", "Id": "root", "Modifiers": [{ "Attribute": "Speed", "Op": "=", "Value": 0 }] },
        { "Kind": "buff", "Id": "fly", "Modifiers": [{ "Attribute": "Speed", "Op": "=", "Value": 20 }] },
        { "Kind": "buff", "Id": "haste", "Modifiers": [{ "Attribute": "Speed", "Op": "%", "Value": "400%" }] }]"#;
    play(
        support::builder(&[("buffs.json", buffs)]),
        "entity.spawn id=ada\nentity.set_stat who=ada stat=Speed value=10
         buff.add who=ada buff=haste\nexpect stat(ada, Speed) == 30
         buff.add who=ada buff=fly\nbuff.add who=ada buff=root\nexpect stat(ada, Speed) == 1
         buff.remove who=ada buff=root\nexpect stat(ada, Speed) == 20",
    );
}

#[test]
fn a_cycle_of_derivations_is_refused_in_either_order_and_names_both() {
    for (first, second, stat) in [("a", "b", "Attack"), ("b", "a", "Defence")] {
        with(
            [
                Buff::new("a").percent("Defence", 0.5).to_attribute("Attack"),
                Buff::new("b").percent("Attack", 0.5).to_attribute("Defence"),
            ],
            |game| {
                ["Attack", "Defence"].into_iter().for_each(|code| game.set_stat("ada", code, 10.0).unwrap());
                game.add_buff("ada", first).unwrap();
                let refusal = game.add_buff("ada", second).unwrap_err();
                assert!(
                    refusal.message().contains("`a`") && refusal.message().contains("`b`") && refusal.line().is_some(),
                    "{refusal}"
                );
                assert_eq!(
                    (refusal.code(), game.stacks("ada", second).unwrap(), game.stat("ada", stat).unwrap()),
                    (Some("cycle"), 0, 15.0)
                );
            },
        );
    }
}

#[test]
fn a_cycle_through_two_entities_is_refused() {
    with(
        [
            Buff::new("lend").percent("Attack", 0.5).propagates_to("Player").propagates_to_attribute("Attack"),
            Buff::new("pay").percent("Attack", 0.1).propagates_to("Castle").propagates_to_attribute("Attack"),
        ],
        |game| {
            game.link("keep", "ada", true).unwrap();
            game.link("ada", "keep", true).unwrap();
            game.add_buff("keep", "lend").unwrap();
            game.add_buff("ada", "pay").unwrap();
            assert_eq!(problems(&game.take_events())[0].code(), Some("cycle"));
            assert_eq!((attack(game, "ada"), attack(game, "keep")), (150.0, 100.0));
        },
    );
}

#[test]
fn a_clock_settles_expiry_with_no_game_loop() {
    let now = Arc::new(AtomicU64::new(1_700_000_000_000));
    let read = now.clone();
    let builder = Engine::builder().buff(Buff::new("dash").modify(Op::Add, 5.0, "Speed").for_seconds(1.5));
    let (engine, mut session) =
        (builder.clock(move || Duration::from_millis(read.load(Ordering::SeqCst))).load(), Session::new(1));
    engine.open(&mut session).spawn("ada", "Player").unwrap();
    engine.open(&mut session).add_buff("ada", "dash").unwrap();
    let speeds = [1499, 1]
        .map(|ms| (now.fetch_add(ms, Ordering::SeqCst), engine.open(&mut session).stat("ada", "Speed").unwrap()).1);
    assert_eq!(speeds, [5.0, 0.0]);
}

#[test]
fn damage_over_time_comes_before_the_stack_is_lost_and_timers_tick_in_order() {
    let buffs = r#"[{ "Kind": "character", "Id": "ada", "Health": 100 },
        { "Kind": "buff", "Id": "poison", "DamagePerTurn": "2", "MaxStacks": 5, "StacksLostPerTurn": 1 },
        { "Kind": "buff", "Id": "regrowth", "HealPerTurn": 1, "TickSeconds": 0.5, "DurationTurns": 2 }]"#;
    play(
        support::builder(&[("buffs.json", buffs)]),
        "buff.add who=ada buff=poison\nbuff.add who=ada buff=poison\nbuff.add who=ada buff=poison
         clock.advance ms=999\nexpect health(ada) == 100
         clock.advance ms=1\nexpect health(ada) == 94 and stacks(ada, poison) == 2
         clock.advance seconds=60\nexpect health(ada) == 88 and stacks(ada, poison) == 0
         buff.add who=ada buff=regrowth\nclock.advance seconds=60\nexpect health(ada) == 92",
    );
}

const DIARY: &str = r#"local diary = {}
local function note(self, ctx, what) ctx.flags.diary = (ctx.flags.diary or "") .. what .. self.stacks .. " " end
function diary:on_apply(ctx) note(self, ctx, "apply") end
function diary:on_tick(ctx) note(self, ctx, "tick") end
function diary:on_event(ctx, event) note(self, ctx, event.name .. event.loud) self.owner:add_buff("diary") end
function diary:on_remove(ctx) note(self, ctx, "remove") end
diary.functions = { is_loud = function(ctx, limit) return ctx.event.loud > limit and ctx.holder.id == "ada" end }
return diary"#;

#[test]
fn a_buffs_script_hears_its_whole_life_and_may_add_a_condition() {
    let buffs = r#"{ "Kind": "buff", "Items": [{ "Id": "diary", "MaxStacks": 2, "DurationTurns": 2 },
        { "Id": "startled", "ActivationTriggers": ["horn"], "Conditions": ["is_loud(5)"] }] }"#;
    play(
        support::builder(&[("buffs.json", buffs), ("diary.lua", DIARY)]),
        "entity.spawn id=ada\nbuff.add who=ada buff=diary\nbuff.add who=ada buff=startled
         event.emit who=ada event=horn loud=7\nclock.advance seconds=5
         expect \"diary == 'apply1 horn71 tick2 tick2 remove0 '\"\nexpect stacks(ada, startled) == 1",
    );
}

#[test]
fn hooks_that_set_each_other_off_end_with_an_error_that_names_both() {
    let echo = |other: &str| {
        format!("return {{ on_event = function(self) self.owner:emit('{other}') self.owner:emit('{other}') end }}")
    };
    let files = [
        ("buffs.json", r#"{ "Kind": "buff", "Items": [{ "Id": "ping" }, { "Id": "pong" }] }"#),
        ("ping.lua", &echo("b")),
        ("pong.lua", &echo("a")),
    ];
    let (engine, mut session) = (engine(&files), Session::new(1));
    let mut game = engine.open(&mut session);
    game.spawn("ada", "Player").unwrap();
    ["ping", "pong"].into_iter().for_each(|buff| game.add_buff("ada", buff).unwrap());
    game.emit("ada", "a", &[]).unwrap();
    let problems = problems(&game.take_events());
    assert!(
        problems.iter().any(|error| error.message().contains("`ping` and `pong`") && error.line().is_some()),
        "{problems:#?}"
    );
}

#[test]
fn a_buff_that_never_stops_falling_due_meets_a_limit() {
    let files = [
        (
            "buffs.json",
            r#"{ "Kind": "buff", "Items": [{ "Id": "drip", "HealPerTurn": 1, "TickSeconds": 0.001 }, { "Id": "phoenix", "DurationSeconds": 0 }] }"#,
        ),
        ("phoenix.lua", "return { on_remove = function(self) self.owner:add_buff('phoenix') end }"),
    ];
    let (engine, mut session) = (engine(&files), Session::new(1));
    let mut game = engine.open(&mut session);
    game.spawn("ada", "Player").unwrap();
    ["drip", "phoenix"].into_iter().for_each(|buff| game.add_buff("ada", buff).unwrap());
    wait(&mut game, 1e9);
    let problems = problems(&game.take_events());
    assert!(
        problems.len() == 2 && problems.iter().all(|warning| warning.message().contains("limit of 10000")),
        "{problems:#?}"
    );
}

#[test]
fn battles_read_buffed_attributes_explain_them_and_announce_the_result() {
    let data = r#"[{ "Kind": "ruleset", "Id": "default", "Variance": [1, 1] },
        { "Kind": "character", "Items": [{ "Id": "ada", "Power": 100, "Skills": ["iron"] }, { "Id": "bo", "Power": 120 }] },
        { "Kind": "skill", "Items": [{ "Id": "iron", "Modifiers": [{ "Attribute": "power", "Value": 20 }], "Buffs": ["pride"] }, { "Id": "hush" }] },
        { "Kind": "buff", "Items": [{ "Id": "tonic", "Modifiers": [{ "Attribute": "Power", "Op": "%", "Value": 0.5 }] },
            { "Id": "pride", "ActivationTriggers": ["battle_won"], "MaxStacks": 9, "Modifiers": [{ "Attribute": "Power", "Value": 10 }] }] }]"#;
    let hush = "return { on_battle_start = function(self, ctx) ctx:suppress(self.enemy_side, 'iron') end }";
    let (engine, mut session) = (engine(&[("data.json", data), ("hush.lua", hush)]), Session::new(1));
    let mut game = engine.open(&mut session);
    game.add_buff("ada", "tonic").unwrap();
    let report = game.battle(&Matchup::new([Fighter::entity("ada")], ["bo"])).unwrap();
    assert_near(report.attacker.total, 180.0);
    let behind: Vec<_> =
        report.explanation.units[0].buffs.iter().map(|part| (part.buff.as_str(), part.file.as_str())).collect();
    assert_eq!(behind, [("skill:iron", "test/data.json"), ("tonic", "test/data.json")]);
    assert_near(game.stat("ada", "Power").unwrap(), 195.0);

    let silenced =
        game.battle(&Matchup::new([Fighter::entity("ada")], [Fighter::character("bo").skill("hush")])).unwrap();
    assert_near(silenced.attacker.total, 150.0);
    assert_eq!(game.remove_buff("ada", "pride").unwrap_err().code(), Some("passive"));
    game.remove_skill_from("ada", "iron").unwrap();
    assert_near(game.stat("ada", "Power").unwrap(), 150.0);
}

#[test]
fn the_kingdom_tour_holds() {
    let events = play(Engine::builder().shipped_mods(), include_str!("../scripts/kingdom.scenario"));
    assert!(
        events.iter().filter(|event| matches!(event, skillforge::Event::Expectation { passed: true, .. })).count()
            >= 10
    );
}

#[test]
fn a_chance_in_a_condition_is_drawn_once_for_an_event() {
    with([Buff::new("lucky").flat("Attack", 1.0).whenever("hit").only_if("chance(0.3)")], |game| {
        game.add_buff("ada", "lucky").unwrap();
        game.force_draws(&[0.1, 0.9, 0.1]);
        let after_hits = [(); 3].map(|()| (game.emit("ada", "hit", &[]).unwrap(), attack(game, "ada")).1);
        assert_eq!(after_hits, [101.0, 100.0, 101.0]);
    });
}

#[test]
fn a_buff_follows_its_new_reach_after_a_reload() {
    let reaching = |types: &[&str]| {
        let banner = types.iter().fold(Buff::new("banner").flat("Attack", 5.0), |buff, to| buff.propagates_to(to));
        Engine::builder().buff(banner).load()
    };
    // The attack of the keep, of a linked player and knight, and of a player who was linked without `pull`.
    let cases: [(&[&str], &[&str], [f64; 4]); 5] = [
        (&[], &["Player"], [0.0, 5.0, 0.0, 5.0]),
        (&["Plyer"], &["Player"], [0.0, 5.0, 0.0, 5.0]),
        (&["Player"], &[], [5.0, 0.0, 0.0, 0.0]),
        (&["Player"], &["Knight"], [0.0, 0.0, 5.0, 0.0]),
        (&["Player"], &["Player", "Knight"], [0.0, 5.0, 5.0, 0.0]),
    ];
    for (before, after, expected) in cases {
        let (everyone, mut session) = (["keep", "ada", "kay", "late"], Session::new(1));
        let mut game = reaching(before).open(&mut session);
        everyone.iter().zip(["Castle", "Player", "Knight", "Player"]).for_each(|(id, of)| game.spawn(id, of).unwrap());
        game.add_buff("keep", "banner").unwrap();
        everyone[1..].iter().for_each(|member| game.link("keep", member, *member != "late").unwrap());
        drop(game);
        let mut game = reaching(after).open(&mut session);
        assert_eq!(everyone.map(|who| attack(&mut game, who)), expected, "{before:?} to {after:?}");
    }
}

#[test]
fn doubtful_buffs_are_warned_of() {
    let warning =
        |buff: Buff| Engine::builder().buff(buff).load().diagnostics().pop().map(|found| format!("{found:?}"));
    assert!(warning(Buff::new("a").whenever("damagd")).unwrap().contains("`damaged`?"));
    assert!(warning(Buff::new("a").for_seconds(0.0)).unwrap().contains("duration of 0"));
    for event in ["damaged", "damage", "hits", "hid", "harvest"] {
        assert_eq!(warning(Buff::new("a").whenever(event)), None);
    }
}
