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

fn languages(names: &[&str]) -> Engine {
    Engine::builder().mod_files("m", names.iter().map(|name| (format!("locale/{name}.properties"), "a=b"))).load()
}

#[test]
fn a_files_name_ends_in_a_language_tag() {
    let cases = [
        ("pt_br", "pt-br"),
        ("zh_cn", "zh-cn"),
        ("en_us", "en-us"),
        ("de_de", "de-de"),
        ("PT_BR", "pt-br"),
        ("fil_ph", "fil-ph"),
        ("zh_Hans", "zh-hans"),
        ("sr_latn", "sr-latn"),
        ("zh_Hant_TW", "zh-hant-tw"),
        ("zh-Hant-TW", "zh-hant-tw"),
        ("es_419", "es-419"),
        ("ca_ES_valencia", "ca-es-valencia"),
        ("ui_pt_br", "pt-br"),
        ("mod_zh_cn", "zh-cn"),
        ("hud_es_419", "es-419"),
        ("item_names_zh_Hans", "zh-hans"),
        ("ui_ru", "ru"),
        ("s4_en", "en"),
        ("hud_de", "de"),
        ("mod_FR", "fr"),
        ("my_de", "de"),
        ("my_mod_de", "de"),
        ("ui_fil", "fil"),
    ];
    for (name, tag) in cases {
        assert_eq!(quiet(languages(&[name])).languages(), [tag], "{name}");
    }
    assert_eq!(quiet(languages(&["tr_en", "tr_ru"])).languages(), ["en", "ru"]);
    for (name, tag) in [("jp", "jp"), ("en_uk", "en-uk")] {
        assert_eq!(languages(&[name]).languages(), [tag]);
        assert_problems(&languages(&[name]), &["Warning ... no registered language"]);
    }
}

#[test]
fn a_language_falls_back_through_its_script_and_its_region() {
    let text = |tag: &str| (format!("locale/{tag}.properties"), format!("skills/both_name={tag}"));
    for (tags, expected) in
        [(&["zh", "zh_tw", "zh_Hant"][..], "zh_Hant"), (&["zh", "zh_tw", "zh_Hans"], "zh_tw"), (&["zh", "zh_cn"], "zh")]
    {
        let files = tags.iter().map(|tag| text(tag)).chain([("cards.json".to_owned(), CARDS.to_owned())]);
        let engine = Engine::builder().mod_files("m", files).language("zh-Hant-TW").load();
        assert_eq!(skill(&engine, "both")["Name"], expected);
    }
}

#[test]
fn escapes_that_javas_tools_write_are_read() {
    let name = |line: &str| {
        let engine = load(&[("m/cards.json", CARDS), ("m/locale/en.properties", line)]);
        (skill(&engine, "both")["Name"].as_str().unwrap().to_owned(), problems(&engine).len())
    };
    let cases = [
        (r"\u041e\u0431\u0430", "Оба", 0),
        (r"Caf\u00E9s \uD83D\uDD25\u0020", "Cafés 🔥 ", 0),
        (r"Hit\: 1 \= 2\! \#3", "Hit: 1 = 2! #3", 0),
        (r"C:\users\new \\u0041", r"C:\users\new \\u0041", 0),
        (r"\uD83D alone", r"\uD83D alone", 1),
        (r"\u00e", r"\u00e", 1),
        (r"goes on \", r"goes on \", 1),
    ];
    for (written, read, warnings) in cases {
        assert_eq!(name(&format!("skills/both_name={written}")), (read.to_owned(), warnings));
    }
    assert_eq!(name(r"skills/both\u005fname=Key").0, "Key");
}

#[test]
fn a_wrong_placeholder_is_pointed_out_at_its_line_in_every_language() {
    let engine = load(&[
        ("a/s.json", r#"{ "Kind": "skill", "Id": "s", "Description": "s/about", "Value": 2 }"#),
        ("a/locale/en.properties", "s/about=Deals {value}"),
        ("a/locale/de.properties", "# Karten\ns/about=Macht {wert}"),
        ("a/locale/es.properties", "s/about=Hace {value}"),
        ("a/locale/fr.properties", "s/about=Inflige { value }"),
        ("b/locale/ja.properties", "s/about=｛value｝"),
    ]);
    assert_problems(
        &engine,
        &[
            "Warning: a/locale/de.properties:2:15: `{wert}` ... quotes nothing",
            "Warning: a/locale/fr.properties:1 ... no placeholder ... Deals {value}",
            "Warning: b/locale/ja.properties:1 ... no placeholder",
        ],
    );
}

#[test]
fn a_wrong_placeholder_in_a_scenarios_translation_is_pointed_out_too() {
    let engine = load(&[
        ("a/s.scenario", "flag gold 5\nflag title Sir\ntext \"${gold} for ${player}\" key=pay\ntext key=rich"),
        ("a/locale/en.properties", "rich=${golf} and ${weather}"),
        ("a/locale/de.properties", "pay=${Geld} für ${player}"),
        ("a/locale/es.properties", "pay=${gold} para ${title} ${player}"),
        ("a/locale/fr.properties", "pay={gold} pour ${player}"),
    ]);
    assert_problems(
        &engine,
        &["en.properties:1:6 ... mean `gold`?", "de.properties:1:5 ... `Geld`", "fr.properties:1 ... `${gold}`"],
    );
}
