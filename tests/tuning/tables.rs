//! `list --csv` and `patches/KIND.csv`.

use std::time::Duration;

use proptest::prelude::*;
use serde_json::{Value, json};
use skillforge::{Engine, EngineBuilder};

use crate::support::{self, json};
use crate::{CASINO, example, folder};

const GAME: &str = r#"[
  { "Kind": "skill", "Id": "gamble", "Name": "Gamble", "Value": { "chance": 0.3, "bonus": 2 } },
  { "Kind": "character", "Id": "ann", "Stats": { "Power": 100, "Luck": 1 }, "Skills": ["gamble"] },
  { "Kind": "character", "Id": "bob", "Power": 150, "Luck": 2 }
]"#;

fn with_table(table: &[u8]) -> Engine {
    support::builder(&[("game.json", GAME)]).mod_files("zed", [("patches/character.csv", table)]).load()
}

/// Every definition with its history, and every diagnostic.
fn everything(engine: &Engine) -> Value {
    let of_kind = |kind: &str| {
        (engine.list(kind).unwrap(), engine.ids(kind).unwrap().last().map(|id| engine.show(kind, id).unwrap()))
    };
    json!([engine.kinds().iter().map(|kind| of_kind(kind)).collect::<Vec<_>>(), engine.diagnostics()])
}

#[track_caller]
fn assert_round_trip(builder: EngineBuilder) {
    let engine = builder.clone().load();
    let tables =
        engine.kinds().into_iter().map(|kind| (format!("patches/{kind}.csv"), engine.list_as_csv(&kind).unwrap()));
    let again = builder.mod_files("zz_tables", tables).load();
    assert_eq!(json(&again.diagnostics()), json(&engine.diagnostics()));
    assert_eq!(everything(&again), everything(&engine));
}

#[test]
fn exporting_every_kind_and_dropping_it_back_changes_nothing() {
    assert_round_trip(Engine::builder().shipped_mods());
    for game in ["menagerie", "deck", "tabletop", "gauge"] {
        assert_round_trip(example(game));
    }
}

#[test]
fn a_table_has_a_column_for_each_value_that_is_set() {
    let engine = support::engine(&[("game.json", GAME)]);
    assert_eq!(engine.list_as_csv("character").unwrap(), "Id,Skills,Power,Luck\nann,gamble,100,1\nbob,,150,2\n");
    assert_eq!(engine.list_as_csv("skill").unwrap(), "Id,Name,Value.bonus,Value.chance\ngamble,Gamble,2,0.3\n");
}

#[test]
fn only_the_cells_that_differ_are_a_patch() {
    let engine =
        support::clean(with_table(b"Id,Skills,Power,Luck,#why\nann,gamble,120,,too weak\nbob,gamble,150,null\n"));
    let (ann, bob) = (engine.show("character", "ann").unwrap(), engine.show("character", "bob").unwrap());
    assert_eq!(ann.definition["Stats"], json!({ "Power": 120, "Luck": 1 }));
    assert_eq!((ann.history[1].line, json(&ann.history[1].keys)), (2, json!(["Power"])));
    assert_eq!((&bob.definition["Skills"], bob.definition.get("Luck")), (&json!(["gamble"]), None));
}

#[test]
fn a_table_applies_after_its_mods_other_patches() {
    let files = [
        ("game.json", GAME),
        ("patches/character.json", r#"[{ "Id": "bob", "Skills$add": ["gamble"], "Power": 1 }]"#),
        ("patches/character.csv", "Id,Skills,Power\nbob,gamble,2\n"),
    ];
    let bob = support::engine(&files).show("character", "bob").unwrap().definition;
    assert_eq!((&bob["Skills"], &bob["Power"]), (&json!(["gamble"]), &json!(2)));
}

#[test]
fn files_as_spreadsheets_save_them_read_alike() {
    let utf_16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let tables: [Vec<u8>; 9] = [
        "Id,Name,Power,Luck\nbob,\"Zoë, \"\"Bob\"\"\",1250,0.25".into(),
        "\u{FEFF}Id,Name,Power,Luck,,\r\nbob,\"Zoë, \"\"Bob\"\"\",\"1,250\",0.25,,\r\n,,,,,\r\n".into(),
        "Id;Name;Power;Luck\r\nbob;\"Zoë, \"\"Bob\"\"\";1.250;0,25\r\n".into(),
        "sep=;\nId;Name;Power;Luck\nbob;\"Zoë, \"\"Bob\"\"\";1\u{A0}250,00;25 %\n".into(),
        "\"Id\",\"Name\",\"Power\",\"Luck\"\n\"bob\",\"Zoë, \"\"Bob\"\"\",\"1250\",\"0,25\"\n".into(),
        "Our heroes,,,\n\n LUCK , power ,name,ID\n25%,1.25E+03,\"Zoë, \"\"Bob\"\"\", bob \n".into(),
        ",Id,Name,Power,Luck\r,'bob,\"'Zoë, \"\"Bob\"\"\",+1250,.25\r".into(),
        utf_16("\u{FEFF}Id\tName\tPower\tLuck\r\nbob\tZoë, \"Bob\"\t1250\t0,25\r\n"),
        b"Id;Name;Power;Luck\r\nbob;\"Zo\xEB, \"\"Bob\"\"\";1250;0,25\r\n".into(),
    ];
    for table in tables {
        let bob = support::clean(with_table(&table)).show("character", "bob").unwrap().definition;
        let read = json!([bob["Name"], bob["Power"], bob["Luck"]]);
        assert_eq!(read, json!(["Zoë, \"Bob\"", 1250, 0.25]), "{}", String::from_utf8_lossy(&table));
    }
}

#[test]
fn a_bad_row_is_named_with_its_place_and_loses_only_itself() {
    let cases = [
        ("bob,lots,", 5, "holds a number"),
        ("bob,,03-Jan", 6, "holds a number"),
        ("bob,\"1,250\",", 6, "could be 1250 or 1.25"),
        ("bob,1,0,5", 9, "under no key"),
        ("bob,#REF!,", 5, "formula"),
        ("bob,=B2*2,", 5, "formula"),
        (",5,", 2, "no `Id`"),
        ("ann,5,", 1, "two rows"),
        ("bob,\"5,\n", 5, "quotes"),
        ("bbo,5,", 1, "there is no character `bbo`"),
    ];
    for (row, column, cause) in cases {
        let engine = with_table(format!("Id,Power,Luck\nann,7,\n{row}\n").as_bytes());
        let problems = engine.diagnostics();
        let [problem] = &problems[..] else { panic!("{row}: {problems:?}") };
        assert!(problem.message().contains(cause) && problem.hint().is_some(), "{row}: {problem}");
        assert_eq!(
            (problem.file(), problem.line(), problem.column()),
            (Some("zed/patches/character.csv"), Some(3), Some(column)),
            "{row}"
        );
        let powers = engine.list("character").unwrap();
        assert_eq!((&powers[0]["Stats"]["Power"], &powers[1]["Power"]), (&json!(7), &json!(150)), "{row}");
    }
    for (table, cause) in [("Name,Power\nbob,1\n", "no column `Id`"), ("Id,Power,power\nbob,1,2\n", "twice")] {
        assert!(with_table(table.as_bytes()).diagnostics()[0].message().contains(cause), "{table}");
    }
    let workbook = support::builder(&[("patches/skill.xlsx", "PK")]).load();
    assert!(workbook.diagnostics()[0].hint().unwrap().contains("CSV"));
}

#[test]
fn the_commands_output_is_a_patch_that_reloads_when_it_is_saved() {
    let game = folder(&CASINO);
    // As a shell leaves it while the command that is to fill it runs.
    game.write("mods/patches/character.csv", "");
    let listed = game.run("list character --csv --mods mods");
    assert_eq!((listed.status, listed.stderr.as_str()), (Some(0), ""));

    let engine = Engine::builder().mods_dir(game.path("mods")).watch(true).load();
    let save = |power: &str| {
        game.write("mods/patches/character.csv", listed.stdout.replace("150", power));
        engine.wait_for_reload(Duration::from_secs(30)).unwrap().applied
    };
    assert!(save("175"));
    assert!(!save("plenty"));
    assert_eq!(engine.show("character", "wall").unwrap().definition["Power"], 175);
}

#[test]
fn a_table_outlives_a_rename_which_points_at_it() {
    let game = folder(&CASINO);
    game.write("mods/patches/character.csv", "Id,Power\nwall,175\n");
    let renamed = game.run("rename character wall dam --mods mods --json").json();
    assert_eq!(
        (&renamed["unsure"][0]["file"], &renamed["unsure"][0]["line"]),
        (&json!("mods/patches/character.csv"), &json!(2))
    );
    assert_eq!(game.run("show character dam --mods mods --json").json()["definition"]["Power"], 175);
}

fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = [
        "=", "+", "-", "@", "'", "\"", ";", ",", ".", " ", "\t", "\n", "\r", "\u{1B}", "0", "12", "e", "%", "/", "[",
        "]", "{", "}", "#", "!", "true", "null", "Mar", "é", "x", "Id", "$",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 1..5).prop_map(|pieces| pieces.concat())
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = prop::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_text_comes_back_and_no_cell_is_a_formula(texts in prop::collection::vec(awkward_text(), 12)) {
        let definition = |text: &String| json!({ "Kind": "note", "Id": format!("{text}a{}", text.len()), "Text": text, "Deep": { text: [text] }, "List": [text] });
        let mut definitions: Vec<Value> = texts.iter().map(definition).collect();
        definitions.push(json!({ "Kind": "note", "Id": texts[0].trim(), "Tags": texts }));
        let builder = Engine::builder().mod_files("test", [("notes.json", json!(definitions).to_string())]);
        assert_round_trip(builder.clone());

        let table = builder.load().list_as_csv("note").unwrap();
        prop_assert!(!table.contains(|c: char| c.is_control() && c != '\n'));
        for delimiter in [b',', b';'] {
            let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(table.as_bytes());
            for row in reader.records() {
                prop_assert!(row.unwrap().iter().all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@'])), "{}", table);
            }
        }
    }

    #[test]
    fn no_table_panics_and_every_problem_has_a_place(rows in prop::collection::vec(awkward_text(), 0..12)) {
        let engine = with_table(format!("Id,Power,Skills.1,Value.a\nann,{}", rows.join(",")).as_bytes());
        prop_assert!(engine.diagnostics().iter().all(|problem| problem.line().is_some()));
    }
}
