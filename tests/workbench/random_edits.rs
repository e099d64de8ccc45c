//! Random edits in the page and in the file, against a model: no value is lost, and no comment is lost or moved.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::*;

/// Where a value stands: a top-level number, a stat, the rank of a perk in a list, or a plain element of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Top,
    Stat,
    Perk,
    Buff,
}

type Slot = (Group, usize);
type Model = BTreeMap<Slot, u64>;
/// A slot, and its new value or its removal.
type Edit = (Slot, Option<u64>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Home {
    OwnFile,
    /// It extends a parent that has `INHERITED`.
    Child,
    Zip,
}

#[derive(Clone, Copy, Debug)]
enum Comments {
    Above,
    Beside,
    Inline,
}

#[derive(Clone, Debug)]
struct Round {
    page: Vec<Edit>,
    file: Vec<Edit>,
}

const PATH: &str = "mods/m/x.json";
const INHERITED: &str = r#"{ "Kind": "character", "Id": "parent", "Stats": { "Old": 7 } }"#;

fn name((group, number): Slot) -> String {
    format!("{group:?}{number}")
}

fn slots(model: &Model, group: Group) -> impl Iterator<Item = (String, u64)> {
    model.iter().filter(move |(slot, _)| slot.0 == group).map(|(slot, value)| (name(*slot), *value))
}

fn file_text(model: &Model, home: Home, comments: Comments, trailing_comma: bool) -> String {
    let joined = |entries: Vec<(String, String)>, indent: &str| {
        let last = entries.len().wrapping_sub(1);
        let entry = |(index, (name, json)): (usize, &(String, String))| {
            let comma = if index < last || trailing_comma { "," } else { "" };
            match comments {
                _ if name.is_empty() => format!("\n{indent}{json}{comma}"),
                Comments::Above => format!("\n{indent}// about {name}\n{indent}{json}{comma}"),
                Comments::Beside => format!("\n{indent}{json}{comma} // about {name}"),
                Comments::Inline => format!(" {json} /* about {name} */{comma}"),
            }
        };
        let end = if matches!(comments, Comments::Inline) { " " } else { "\n" };
        entries.iter().enumerate().map(entry).collect::<String>() + end
    };
    let entries = |group: Group| {
        let json = |(name, value): (String, u64)| match group {
            Group::Top | Group::Stat => (name.clone(), format!("\"{name}\": {value}")),
            Group::Perk => (name.clone(), format!("{{ \"Id\": \"{name}\", \"Rank\": {value} }}")),
            Group::Buff => (name.clone(), format!("\"{name}\"")),
        };
        slots(model, group).map(json).collect::<Vec<_>>()
    };
    let parent = if home == Home::Child { r#", "Extends": "parent""# } else { "" };
    let mut members = vec![(String::new(), format!(r#""Kind": "character", "Id": "x"{parent}"#))];
    members.extend(entries(Group::Top));
    members.push((String::new(), format!("\"Stats\": {{{}}}", joined(entries(Group::Stat), "    "))));
    members.push((String::new(), format!("\"Perks\": [{}]", joined(entries(Group::Perk), "    "))));
    members.push((String::new(), format!("\"Buffs\": [{}]", joined(entries(Group::Buff), "    "))));
    format!("// the file\n{{{}}}\n", joined(members, "  "))
}

/// Makes an edit as the form does: in place, or at the end.
fn edit_form(form: &mut Value, (slot, value): Edit) {
    let name = name(slot);
    let (list, element) = match slot.0 {
        Group::Top => return form[name] = json!(value),
        Group::Stat if value.is_some() => return form["Stats"][name] = json!(value),
        Group::Stat => return form["Stats"].as_object_mut().unwrap().retain(|key, _| *key != name),
        Group::Perk => ("Perks", json!({ "Id": name, "Rank": value })),
        Group::Buff => ("Buffs", json!(name)),
    };
    let list = form[list].as_array_mut().unwrap();
    match (list.iter().position(|item| *item == name || item["Id"] == name), value) {
        (Some(index), Some(_)) => list[index] = element,
        (Some(index), None) => _ = list.remove(index),
        (None, Some(_)) => list.push(element),
        (None, None) => {}
    }
}

fn edited(model: &Model, edits: &[Edit]) -> Model {
    let mut model = model.clone();
    for &(slot, value) in edits {
        match value {
            Some(value) => model.insert(slot, if slot.0 == Group::Buff { 1 } else { value }),
            None => model.remove(&slot),
        };
    }
    model
}

/// `None` if both sides changed a slot, differently.
fn merged(base: &Model, page: &Model, file: &Model) -> Option<Model> {
    let mut merged = Model::new();
    for slot in base.keys().chain(page.keys()).chain(file.keys()) {
        let [base, page, file] = [base, page, file].map(|model| model.get(slot));
        if page != base && file != base && page != file {
            return None;
        }
        merged.extend(if page == base { file } else { page }.map(|value| (*slot, *value)));
    }
    Some(merged)
}

/// Each name with its value, sorted, so that one that is there twice shows.
fn flattened(values: &Value) -> Vec<(String, u64)> {
    let numbers = |object: &Value| -> Vec<(String, u64)> {
        object.as_object().unwrap().iter().filter_map(|(key, value)| Some((key.clone(), value.as_u64()?))).collect()
    };
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let perks =
        values["Perks"].as_array().unwrap().iter().map(|perk| (text(&perk["Id"]), perk["Rank"].as_u64().unwrap()));
    let buffs = values["Buffs"].as_array().unwrap().iter().map(|buff| (text(buff), 1));
    let mut all: Vec<_> =
        numbers(values).into_iter().chain(numbers(&values["Stats"])).chain(perks).chain(buffs).collect();
    all.sort();
    all
}

/// Whether a name's comment is still directly above it or beside it.
fn has_own_comment(text: &str, name: &str, comments: Comments) -> bool {
    let Some((before, after)) = text.split_once(&format!("about {name}")) else { return false };
    let neighbour = match comments {
        Comments::Above => after.lines().nth(1),
        Comments::Beside => before.lines().last(),
        Comments::Inline => before.rsplit("*/").next(),
    };
    neighbour.is_some_and(|neighbour| neighbour.contains(&format!("\"{name}\"")))
}

fn edits(most: usize) -> impl Strategy<Value = Vec<Edit>> {
    let group = prop::sample::select(vec![Group::Top, Group::Stat, Group::Perk, Group::Buff]);
    prop::collection::vec(((group, 0..4_usize), prop::option::weighted(0.7, 0..4_u64)), 0..most)
}

fn play(served: &Served, home: Home, start: &[Edit], rounds: &[Round], comments: Comments, trailing_comma: bool) {
    let write = |model: &Model| {
        let text = file_text(model, home, comments, trailing_comma);
        if home == Home::Zip {
            served.folder.write("mods/z.zip", zipped("x.json", &text));
        } else {
            served.folder.write(PATH, text);
        }
    };
    let mut model = edited(&Model::new(), start);
    let mut commented: BTreeSet<Slot> = model.keys().copied().collect();
    _ = std::fs::remove_file(served.folder.path("mods/patches/character.json"));
    write(&model);
    served.call("reload", json!({})).unwrap();

    for (number, round) in rounds.iter().enumerate() {
        let base = served.values("character", "x");
        let page = edited(&model, &round.page);
        let mut form = base.clone();
        for slot in round.page.iter().map(|(slot, _)| *slot) {
            edit_form(&mut form, (slot, page.get(&slot).copied()));
        }
        form.as_object_mut().unwrap().remove("Id");
        // Once there is a patch, what is in the zip is no longer all of the model.
        let file = if home == Home::Zip && number > 0 { model.clone() } else { edited(&model, &round.file) };
        if file != model {
            write(&file);
            commented = file.keys().copied().collect();
        }

        let saved = served.save_over("character", "x", &base, form);
        let Some(expected) = merged(&model, &page, &file) else {
            assert_eq!(saved.unwrap_err()["data"]["reason"], "conflict");
            model = file;
            continue;
        };
        saved.unwrap();
        model = expected;
        let mut values: Vec<_> = model.iter().map(|(slot, value)| (name(*slot), *value)).collect();
        values.extend((home == Home::Child).then(|| ("Old".to_owned(), 7)));
        values.sort();
        assert_eq!(flattened(&served.values("character", "x")), values);

        commented.retain(|slot| model.contains_key(slot));
        if home != Home::Zip {
            let text = served.read(PATH);
            assert!(text.starts_with("// the file\n") && !text.contains("Old"), "{text}");
            for slot in &commented {
                assert!(has_own_comment(&text, &name(*slot), comments), "{slot:?} in\n{text}");
            }
        }
    }
}

fn check(home: Home) {
    let served = serve(&[("mods/m/parent.json", INHERITED)]);
    let comments = prop::sample::select(vec![Comments::Above, Comments::Beside, Comments::Inline]);
    let round = (edits(5), edits(4)).prop_map(|(page, file)| Round { page, file });
    let cases = (edits(20), prop::collection::vec(round, 1..4), comments, any::<bool>());
    let outcome = runner().run(&cases, |(start, rounds, comments, comma)| {
        play(&served, home, &start, &rounds, comments, comma);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn in_a_mod_s_own_file() {
    check(Home::OwnFile);
}

#[test]
fn in_a_definition_that_extends_another() {
    check(Home::Child);
}

#[test]
fn in_a_zipped_mod() {
    check(Home::Zip);
}
