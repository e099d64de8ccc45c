//! The loader's JSON parser, against two others.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::*;

fn value() -> impl Strategy<Value = Value> {
    let text =
        prop::collection::vec(prop::sample::select(vec!["a", "é", "\"", "\\", "\n", "”,", "//", "${x}", "]"]), 0..4);
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::from),
        (-999..999).prop_map(Value::from),
        text.prop_map(|parts| Value::from(parts.concat())),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let items = || prop::collection::vec(inner.clone(), 0..3);
        let keyed = |values: Vec<Value>| ["x", "Items", "z"].into_iter().zip(values).collect();
        prop_oneof![items().prop_map(Value::from), items().prop_map(keyed)]
    })
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_serde_writes_is_read_back(value in value(), is_pretty: bool) {
        let definition = json!({ "Kind": "map", "Id": "a", "Held": [value] });
        let text = if is_pretty { format!("{definition:#}") } else { definition.to_string() };
        prop_assert_eq!(&quiet(load(&[("m/a.json", &text)])).list("map").unwrap()[0]["Held"], &definition["Held"]);
    }

    #[test]
    fn it_refuses_the_same_texts_as_the_librarys_own_parser(texts in prop::collection::vec(prop::collection::vec(
        prop::sample::select(vec!["[", "]", "{", "}", ",", ":", "1", "'a'", "k:", "null", "/**/", "[1]", "{k:1}"]), 1..7), 40)) {
        let texts: Vec<String> = texts.iter().map(|tokens| format!("[{}]", tokens.join(" "))).collect();
        let files = texts.iter().enumerate().map(|(n, text)| (format!("{n}.json"), text));
        let refused = Engine::builder().mod_files("m", files).load().diagnostics();
        let options = jsonc_parser::ParseOptions { allow_missing_commas: false, ..Default::default() };
        for (n, text) in texts.iter().enumerate() {
            let is_sound = jsonc_parser::parse_to_ast(text, &Default::default(), &options).is_ok();
            let is_refused = refused.iter().any(|error| error.file() == Some(&format!("m/{n}.json")));
            prop_assert_ne!(is_sound, is_refused, "{}", text);
        }
    }
}
