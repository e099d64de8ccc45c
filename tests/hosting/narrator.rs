//! Events as lines, in sentences that mods translate and reword.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skillforge::{Event, Fighter, Matchup, Narrator, Tone};

use crate::*;

const CAST: &str = r#"[
    { "Kind": "ability", "Id": "jab", "Team": "enemy", "Damage": "1500", "DamageType": "physical" },
    { "Kind": "character", "Id": "ann", "Health": 20, "Abilities": ["jab"] },
    { "Kind": "character", "Id": "bag", "Health": 2000.5, "Movement": 0 }
]"#;

fn engine_with(locales: &[(&str, &str)]) -> Engine {
    support::engine(&[&[("cast.json", CAST)], locales].concat())
}

fn bout(engine: &Engine) -> Vec<Event> {
    engine.open(&mut Session::new(1)).battle(&Matchup::new(["ann"], ["bag"]).seed(3)).unwrap().events
}

fn told(mut narrator: Narrator, events: &[Event]) -> Vec<String> {
    narrator.narrate(events).iter().map(ToString::to_string).collect()
}

#[test]
fn a_fight_is_told_in_english_with_styles_and_the_events_behind_its_lines() {
    let engine = engine_with(&[]);
    let events = bout(&engine);
    assert_eq!(
        told(engine.narrator(), &events),
        [
            "Encounter: Ann against Bag (seed 3)",
            "Round 1",
            "  Ann uses Jab on Bag",
            "    Bag takes 1,500 physical (500.5 left)",
            "Round 2",
            "  Ann uses Jab on Bag",
            "    Bag takes 1,500 physical (0 left)",
            "    Bag falls",
            "Result: WIN for the attacker, 20 to 0 health left",
        ]
    );
    let fall = &engine.narrator().narrate(&events)[7];
    assert!(matches!(events[fall.event], Event::Died { .. }));
    let parts: Vec<_> = fall.parts.iter().map(|part| (part.text.as_str(), part.tone, part.strong)).collect();
    assert_eq!(parts, [("Bag", Tone::Defender, false), (" ", Tone::Plain, false), ("falls", Tone::Bad, true)]);
}

#[test]
fn a_sentence_comes_from_the_language_then_from_the_mods_english_then_from_the_engine() {
    let german = "narrator.damaged={user} trifft {target}: {amount} {type}<if>, {absorbed} abgefangen</if>, bleiben {health}\n\
                  narrator.number.decimal=,\nnarrator.number.thousands=.\nnarrator.word.physical=Wucht\n\
                  narrator.round_started=";
    let english = "narrator.died={unit} bites the dust\nnarrator.damaged=Ouch";
    let engine = engine_with(&[("locale/de.properties", german), ("locale/en.properties", english)]);
    assert_eq!(problems_of(&engine), [""; 0]);
    let lines = told(engine.narrator().language("de-AT"), &bout(&engine));
    assert_eq!(lines[1..3], ["  Ann uses Jab on Bag", "    Ann trifft Bag: 1.500 Wucht, bleiben 500,5"]);
    assert_eq!(lines[5], "    Bag bites the dust");
    assert_eq!(told(engine.narrator(), &bout(&engine))[3], "    Ouch");
}

#[test]
fn a_flawed_sentence_is_a_warning_at_its_line_and_is_passed_over() {
    let lines = [
        ("narrator.died={unti} fällt", "it has no placeholder `{unti}` (did you mean `{unit}`?)"),
        ("narrator.died={unit fällt", "its `{` makes no placeholder"),
        ("narrator.died=｛unit｝ fällt", "its `｛` makes no placeholder"),
        ("narrator.died=<b>{unit} fällt", "`<b>` is never closed (add `</b>`)"),
        ("narrator.died=<b><bad>{unit}</b></bad>", "`</b>` closes nothing here"),
        ("narrator.died=<i>{unit}</i>", "there is no tag `<i>`"),
        ("narrator.died={unit}{unit}{unit}", "past the limit of 2 times"),
        (&format!("narrator.died={}", "x".repeat(1001)), "past the limit of 1000 bytes"),
        ("narrator.word.WIN={unit}", "it has no placeholder `{unit}` (it has none)"),
        ("narrator.deid={unit} fällt", "no sentence `narrator.deid` (did you mean `narrator.died`?)"),
    ];
    for (line, expected) in lines {
        let engine = engine_with(&[("locale/de.properties", &format!("# Deutsch\n{line}"))]);
        let problems = problems_of(&engine);
        assert!(
            problems.len() == 1 && problems[0].starts_with("2: ") && problems[0].contains(expected),
            "{problems:?}"
        );
        let events = bout(&engine);
        assert_eq!(told(engine.narrator().language("de"), &events), told(engine.narrator(), &events));
    }
}

#[test]
fn a_story_may_have_a_narrator_of_its_own() {
    let files = [("intro.scenario", "text key=narrator.intro"), ("locale/en.properties", "narrator.intro=Once {upon}")];
    assert_eq!(problems_of(&engine_with(&files)), [""; 0]);
}

#[test]
fn a_narrator_that_is_kept_follows_a_reload() {
    let folder = Folder::with(&[("m/cast.json", CAST), ("m/locale/en.properties", "narrator.died={unit} drops")]);
    let engine = Engine::builder().mods_dir(folder.path("")).load();
    let mut narrator = engine.narrator();
    let events = bout(&engine);
    assert_eq!(narrator.narrate(&events)[7].text(), "Bag drops");
    folder.write("m/locale/en.properties", "narrator.died={unit} is no more");
    assert!(engine.reload().applied);
    assert_eq!(narrator.narrate(&events)[7].text(), "Bag is no more");
}

#[test]
fn names_are_never_read_as_sentences_and_steer_no_terminal() {
    let engine = engine_with(&[]);
    let odd = Fighter::character("ann").name("<b>{target}\u{1b}[2J\nx");
    let events = engine.open(&mut Session::new(1)).battle(&Matchup::new([odd], ["bag"])).unwrap().events;
    assert_eq!(told(engine.narrator(), &events)[2], "  <b>{target}\\u{1b}[2J x uses Jab on Bag");
}

#[test]
fn the_scaffold_has_every_sentence_and_changes_nothing_until_it_is_edited() {
    let folder = Folder::with(&[("mods/m/cast.json", CAST)]);
    assert_eq!(folder.run("new narration pt-BR --mods mods").status, Some(0));
    let engine = Engine::builder().mods_dir(folder.path("mods")).load();
    assert_eq!((problems_of(&engine), engine.languages()), (vec![], vec!["pt-br".into()]));
    let events = bout(&engine);
    assert_eq!(told(engine.narrator().language("pt-BR"), &events), told(engine.narrator(), &events));
}

/// Whole games of the shipped mods, as JSON and as the events themselves.
#[test]
fn events_that_went_through_json_are_told_alike() {
    let engine = Engine::builder().shipped_mods().shipped_scenarios().load();
    let client = Client::new(engine.clone());
    for tour in ["demo", "arena", "kingdom"] {
        let mut session = Session::new(5);
        let mut game = engine.open(&mut session);
        game.start_scenario(tour).unwrap();
        for _ in 0..4 {
            _ = game.choose(1);
        }
        let events = game.take_events();
        let read_back: Vec<Event> = serde_json::from_value(json!(events)).unwrap();
        assert_eq!(json!(read_back), json!(events));
        for (explain, itemize, language) in [(false, false, "en"), (true, false, "ru"), (false, true, "en")] {
            let expected = told(engine.narrator().explain(explain).itemize(itemize).language(language), &events);
            assert!(expected.len() > 5);
            let params = json!({ "events": events, "explain": explain, "itemize": itemize, "language": language });
            assert_eq!(client.ask("narrate", params)["value"], json!(expected));
        }
    }
}

#[test]
fn rpc_says_which_event_it_cannot_read() {
    let client = Client::new(engine_with(&[]));
    let refusal = client.refusal("narrate", json!({ "events": [{ "type": "died", "unit": "bag" }] }));
    assert!(refusal.contains("`died`") && refusal.contains("unit_name"), "{refusal}");
    assert!(client.refusal("narrate", json!({ "events": [7] })).contains("`events` is wrong"));
}

#[test]
fn a_step_from_the_middle_of_a_fight_is_indented_as_in_the_whole() {
    let client = Client::new(engine_with(&[]));
    let gain =
        json!([{ "type": "buff_applied", "unit": "ann", "unit_name": "Ann", "buff": "b", "name": "B", "stacks": 1 }]);
    assert_eq!(client.play("narrate", json!({ "events": gain }))["value"], json!(["Ann gains B"]));
    client.play("start_fight", json!({ "attacker": ["ann"], "defender": ["bag"], "played": ["attacker"] }));
    assert_eq!(client.play("narrate", json!({ "events": gain }))["value"], json!(["    Ann gains B"]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_sentence_is_either_used_or_warned_of(text in r"x(\{unit\}|</?(b|if|bad)>|[{}<>/é｛ a]){0,8}") {
        let engine = engine_with(&[("locale/en.properties", &format!("narrator.died={text}"))]);
        let fall = serde_json::from_value(json!({ "type": "died", "unit": "bag", "unit_name": "Bag" })).unwrap();
        let line = engine.narrator().narrate(&[fall])[0].text();
        prop_assert_eq!(line == "Bag falls", !engine.diagnostics().is_empty());
        prop_assert!(!line.contains(['{', '}']), "{}", line);
    }
}
