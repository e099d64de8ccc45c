//! The scenario language, the collection and saves.

#[path = "../support/mod.rs"]
mod support;

mod actions;
mod anchors;
mod checks;
mod collection;
mod identity;
mod language;
mod saves;
mod scenes;
mod work;

use serde_json::Value;
use skillforge::{Engine, EngineBuilder, Event, Progress, Session};

const CONTENT: [(&str, &str); 6] = [
    (
        "skills.json",
        r#"{ "Kind": "skill", "Items": [
            { "Id": "trader", "Type": 1, "Rare": 3, "Effects": [{ "Key": "recruit", "Value": 10, "Percent": true }] },
            { "Id": "charm", "AppliesIn": "expedition",
              "Effects": [{ "Key": "recruit", "Value": "5%" }, { "Key": "gold", "Value": 2 }] },
            { "Id": "mighty", "Behavior": "boost", "Value": 100 },
            { "Id": "personal", "Type": "ForCharacter", "Behavior": "boost", "Value": 100 },
            { "Id": "lucky" },
            { "Id": "fencer", "GrantsAction": "slash" },
            { "Id": "duellist", "GrantsAction": "slash" }
        ] }"#,
    ),
    (
        "others.json",
        r#"[{ "Kind": "character", "Items": [
            { "Id": "mira", "Power": 100, "Health": 30, "Level": 4, "DEX": 12 },
            { "Id": "tom", "Power": 100, "Health": 30 },
            { "Id": "ogre", "Power": 1000, "Health": 50 }
        ] },
        { "Kind": "ability", "Id": "slash", "Damage": "7", "DamageType": "physical" },
        { "Kind": "ability", "Id": "costly", "Extends": "slash", "ManaCost": 5 },
        { "Kind": "buff", "Items": [
            { "Id": "rage", "MaxStacks": 3, "DurationSeconds": 10,
              "Modifiers": [{ "Attribute": "Power", "Op": "+", "Value": 5 }] },
            { "Id": "banner", "PropagatesTo": ["soldier"], "Modifiers": [{ "Attribute": "Power", "Op": "+", "Value": 3 }] },
            { "Id": "alert", "ActivationTriggers": ["alarm"], "Conditions": ["event.level > 2"],
              "Modifiers": [{ "Attribute": "Power", "Op": "+", "Value": 1 }] }
        ] }]"#,
    ),
    ("boost.lua", "return { get_power_modifier = function(self) return self.value end }"),
    (
        "lucky.lua",
        "local lucky = {}
        function lucky:get_power_modifier(ctx)
          self.saved.battles = (self.saved.battles or 0) + 1
          ctx:log('battle ' .. self.saved.battles)
          return ctx:chance(0.001) and 100 or 1
        end
        return lucky",
    ),
    (
        "quests.lua",
        "return {
          actions = {
            ['quest.reward'] = function(ctx, given)
              ctx.flags.gold = (ctx.flags.gold or 0) + given.gold
              ctx:run('character.add_skill', { skill_id = given.skill })
            end,
            ['quest.again'] = function(ctx) ctx:run('quest.again', {}) end,
          },
          functions = { ['Quest.twice'] = function(ctx, n) return 2 * n end },
        }",
    ),
    ("locale/ru.properties", "hello=Привет, ${name}\nyes=Да"),
];

fn content() -> EngineBuilder {
    support::builder(&CONTENT)
}

/// Plays a scenario with these choices, whatever its problems.
#[track_caller]
fn run(builder: EngineBuilder, scenario: &str, choices: &[usize]) -> Vec<Event> {
    let (engine, mut session) = (builder.scenario_text("main", scenario).load(), Session::new(1));
    let mut game = engine.open(&mut session);
    game.start_scenario("main").unwrap();
    choices.iter().for_each(|&number| _ = game.choose(number).unwrap());
    game.take_events()
}

/// Plays a scenario that loads without a warning, and whose every `expect` is reached and holds.
#[track_caller]
fn holds(scenario: &str) -> Vec<Event> {
    let at_load = content().scenario_text("main", scenario).load().diagnostics();
    assert!(at_load.is_empty(), "{at_load:#?}");
    let events = support::play(content(), scenario);
    assert_eq!(of_type(&events, "expectation").len(), scenario.matches("expect ").count());
    events
}

fn of_type(events: &[Event], kind: &str) -> Vec<Value> {
    events.iter().map(support::json).filter(|event| event["type"] == kind).collect()
}

fn texts(events: &[Event]) -> Vec<String> {
    of_type(events, "text").iter().map(|event| event["text"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn said(scenario: &str) -> Vec<String> {
    texts(&holds(scenario))
}

/// Each problem of a run, as `Severity: file:line:column: message (hint)`.
fn faults(events: &[Event]) -> Vec<String> {
    support::problems(events).iter().map(|problem| format!("{problem:?}")).collect()
}

#[track_caller]
fn assert_one(found: &[String], parts: &[&str]) {
    assert!(matches!(found, [only] if parts.iter().all(|part| only.contains(part))), "{parts:?} in {found:#?}");
}

fn load_problems(engine: &Engine) -> Vec<String> {
    let all = engine.diagnostics();
    all.iter().flat_map(|first| [first].into_iter().chain(first.repeats())).map(|found| format!("{found:?}")).collect()
}
