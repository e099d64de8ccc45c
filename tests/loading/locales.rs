//! Translations, descriptions and pictures.

use crate::*;

const CARDS: &str = r#"{ "Kind": "skill", "Items": [
    { "Id": "both", "Name": "skills/both_name" },
    { "Id": "english", "Name": "skills/english" },
    { "Id": "plain", "Name": "Hit/Run" },
    { "Id": "path", "Name": "characters/skills/slave_master_name" },
    { "Id": "true_name" }
] }"#;

fn names(files: Files<'_>, language: &str) -> Vec<Value> {
    let engine = quiet(builder(files).language(language).load());
    engine.list("skill").unwrap().iter().map(|card| card["Name"].clone()).collect()
}

#[test]
fn a_name_falls_back_to_english_then_to_the_text_itself() {
    let files = [
        ("m/cards.json", CARDS),
        ("m/locale/en.properties", "# comment\n\nskills/both_name=Both\n  skills/english = a = b\\n  "),
        ("m/Locale/ui_ru.properties", "\u{FEFF}skills/both_name=Оба\r\n"),
        ("m/locale/ui_pt_BR.properties", "skills/both_name=Ambos"),
    ];
    assert_eq!(names(&files, "ru"), ["Оба", "a = b\\n", "Hit/Run", "Slave master", "True name"]);
    assert_eq!(names(&files, "en")[0], "Both");
    assert_eq!(names(&files, "ru-RU")[0], "Оба");
    assert_eq!(names(&files, "pt-br")[0], "Ambos");
}

#[test]
fn a_later_mod_wins_a_key_and_strangers_get_a_note() {
    let first = [("a/cards.json", CARDS), ("a/locale/en.properties", "skills/both_name=First\nsame=x")];
    let later = ("b/locale/en.properties", "same=x\nskills/both_name=Second");
    let engine = load(&[first[0], first[1], later]);
    assert_eq!(skill(&engine, "both")["Name"], "Second");
    assert_problems(&engine, &["Note: b/locale/en.properties:2 ... translate `skills/both_name`; `b` wins"]);
    quiet(load(&[first[0], first[1], later, ("b/manifest.json", r#"{ "depends": ["a"] }"#)]));
}

#[test]
fn what_is_passed_over_is_pointed_out() {
    let engine = load(&[
        ("m/locale/en.properties", "a: colon\nb=1\nb=2"),
        ("m/locale/english.properties", "a=1"),
        ("m/texts/de.properties", "a=1"),
    ]);
    assert_problems(
        &engine,
        &[
            "en.properties:1 ... no `=`",
            "en.properties:3 ... translated twice ... en.properties:2",
            "english.properties ... language code",
            "de.properties ... not directly in `locale/`",
        ],
    );
}

#[test]
fn a_description_quotes_the_patched_numbers() {
    let engine = load(&[
        (
            "a/s.json",
            r#"{ "Kind": "skill", "Id": "s", "Description": "s/about", "Value": { "chance": 0.25, "n": 2 } }"#,
        ),
        ("a/locale/en.properties", "s/about={value.chance:%} for {value.n} or {value.m}"),
        ("b/patches/skill.json", r#"{ "Id": "s", "Value": { "chance": "7%" } }"#),
    ]);
    assert_eq!(skill(&engine, "s")["Description"], "7% for 2 or {value.m}");
    assert_problems(&engine, &["Warning ... `{value.m}` in this description quotes nothing"]);
}

#[test]
fn a_picture_may_be_in_any_mod() {
    let card = ("a/s.json", r#"{ "Kind": "skill", "Id": "s", "Image": "cards/flame" }"#);
    quiet(load(&[card, ("b/cards/flame.svg", "<svg/>")]));
    assert_problems(&load(&[card]), &["Warning: a/s.json:1:40: no mod has the picture ... add `cards/flame.png`"]);
    assert_problems(&load(&[card, ("b/cards/flames.png", "")]), &["Warning ... mean `cards/flames`?"]);
}

#[test]
fn a_description_quotes_the_name_that_players_see() {
    let engine =
        quiet(load(&[("a/s.json", r#"{ "Kind": "skill", "Id": "iron_will", "Description": "{name} holds" }"#)]));
    assert_eq!(skill(&engine, "iron_will")["Description"], "Iron will holds");
}
