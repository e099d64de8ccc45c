//! Kinds and keys that mods declare.

use serde_json::{Value, json};
use skillforge::Engine;

use super::{assert_problems, factor, ids, load, quiet};

const KINDS: (&str, &str) = (
    "zoo/kinds.json",
    r#"{ "Kind": "kind", "Items": [
      { "Id": "element", "Keys": { "Against": "map<element, number>", "Colour": { "Type": "text", "Default": "grey" } } },
      { "Id": "status", "Keys": { "Turns": "integer" } },
      { "Id": "LootTable", "Keys": {
        "Rows": { "Type": "object[]", "Keys": { "Prize": "id<ability|item>", "Weight": { "Type": "amount", "Default": 1 } } } } },
      { "Id": "character", "Keys": { "Types": "element[]" } },
      { "Id": "abilities", "Keys": {
        "Element": "element?",
        "Accuracy": { "Type": "integer", "Default": 100, "Min": 0, "Max": 100, "Aliases": ["Acc"] },
        "Split": { "Type": "physical|special", "Default": "physical" },
        "Boosts": "map<stat, integer>",
        "Secondary": { "Type": "object?", "Keys": { "Buff": "buff", "Chance": { "Type": "number", "Default": "10%" } } } } }
    ] }"#,
);
const ELEMENTS: (&str, &str) = (
    "zoo/elements.json",
    r#"{ "Kind": "element", "Items": [ { "Id": "fire", "Aliases": ["flame"], "AGAINST": { "leaf": "200%" } }, { "Id": "leaf" } ] }"#,
);
const DEPENDS: (&str, &str) = ("addon/manifest.json", r#"{ "depends": ["zoo"] }"#);

fn zoo(data: &str) -> Engine {
    load(&[KINDS, ELEMENTS, ("zoo/data.json", data)])
}

fn shown(engine: &Engine, kind: &str, id: &str) -> Value {
    engine.show(kind, id).unwrap().definition
}

#[test]
fn values_come_out_in_the_declared_spelling_with_their_defaults() {
    let engine = quiet(zoo(r#"[
      { "Kind": "buff", "Id": "burn" }, { "Kind": "item", "Id": "ring" }, { "Kind": "status", "Id": "s", "turns": "3" },
      { "Kind": "ability", "Id": "singe", "element": "flame", "acc": "90", "SPLIT": "Special",
        "boosts": { "health": 2 }, "secondary": "burn" },
      { "Kind": "skill", "Id": "mend", "Affects": [ { "type": "heal", "damage": 1 } ] },
      { "Kind": "character", "Id": "fox", "types": "fire, leaf" },
      { "Kind": "loot_table", "Id": "chest", "rows": [ "ring", { "prize": "singe", "weight": 3, "note": "x" } ] }
    ]"#));
    let singe = shown(&engine, "ability", "singe");
    let declared = ["Element", "Accuracy", "Split", "Boosts", "Secondary"].map(|key| singe[key].clone());
    assert_eq!(json!(declared), json!(["fire", 90, "special", { "Health": 2 }, { "Buff": "burn", "Chance": 0.1 }]));
    assert!(singe.get("element").is_none() && singe.get("acc").is_none());
    assert_eq!(shown(&engine, "ability", "mend")["Accuracy"], 100);
    assert_eq!(shown(&engine, "character", "fox")["Types"], json!(["fire", "leaf"]));
    assert_eq!(shown(&engine, "element", "fire")["Against"], json!({ "leaf": 2 }));
    let leaf = engine.show("element", "leaf").unwrap();
    assert_eq!((&leaf.definition["Against"], &leaf.definition["Colour"]), (&json!({}), &json!("grey")));
    assert!(leaf.defaults.contains(&"Colour".into()));
    let users: Vec<&str> = leaf.used_by.iter().map(|user| user.id.as_str()).collect();
    assert_eq!(users, ["fox", "fire"]);
    let rows = json!([{ "Prize": "ring", "Weight": 1 }, { "Prize": "singe", "Weight": 3, "note": "x" }]);
    assert_eq!(shown(&engine, "loot_table", "chest")["Rows"], rows);
    assert_eq!(engine.show("item", "ring").unwrap().used_by[0].id, "chest");
}

#[test]
fn misspelt_ids_keys_and_kinds_are_warnings_at_their_place() {
    let engine = zoo(r#"[
{ "Kind": "element", "Id": "ice", "Against": { "fir": 2 }, "Colur": "blue" },
{ "Kind": "character", "Id": "fox", "Types": ["lef"] },
{ "Kind": "loot_table", "Id": "chest", "Rows": [ { "Prize": "nothing", "Wieght": 1 } ] },
{ "Kind": "elemnt", "Id": "rock" } ]"#);
    assert_problems(
        &engine,
        &[
            "Warning: zoo/data.json:2:48: unknown element `fir` (did you mean `fire`?)",
            "Warning: zoo/data.json:2:60: unknown key `Colur` (did you mean `Colour`?)",
            "Warning: zoo/data.json:3:47: unknown element `lef` (did you mean `leaf`?)",
            "Warning: zoo/data.json:4: ... unknown ability or item `nothing`",
            "Warning: zoo/data.json:4: ... unknown key `Wieght`",
            "Warning: zoo/data.json:5: ... unknown kind `elemnt` (did you mean `element`?)",
        ],
    );
    assert_eq!(ids(&engine, "status"), [""; 0]);
}

#[test]
fn a_value_that_does_not_fit_loses_only_its_definition() {
    for (keys, problem) in [
        (r#""Accuracy": 101"#, "`Accuracy` takes a number from 0 to 100, not the number 101"),
        (r#""Accuracy": 1, "Acc": 2"#, "the key `Acc` is given twice"),
        (r#""Split": "specal""#, "`Split` takes `physical` or `special` ... did you mean `special`?"),
        (r#""Boosts": { "Health": 0.5 }"#, "`Boosts` takes a whole number"),
        (r#""Boosts": [1]"#, "`Boosts` takes an object"),
        (r#""Secondary": { "Chance": 1 }"#, "`Buff` is missing"),
    ] {
        let engine =
            zoo(&format!(r#"{{ "Kind": "ability", "Items": [ {{ "Id": "bad", {keys} }}, {{ "Id": "good" }} ] }}"#));
        assert_problems(&engine, &[&format!("Error: zoo/data.json:1: ... {problem}")]);
        assert_eq!(ids(&engine, "ability"), ["good"]);
    }
}

#[test]
fn a_declaration_cannot_break_a_mod_that_does_not_build_on_it() {
    let strict = ("zoo/kinds.json", r#"{ "Kind": "kind", "Id": "skill", "Keys": { "Tier": "integer" } }"#);
    let skills = ("addon/skills.json", r#"{ "Items": [ { "Id": "a", "tier": "gold" }, { "Id": "b" } ] }"#);
    let stranger = load(&[strict, skills]);
    assert_problems(&stranger, &["Warning: ... `Tier` takes a whole number"]);
    assert_eq!(ids(&stranger, "skill"), ["a", "b"]);
    assert_eq!(shown(&stranger, "skill", "a")["tier"], "gold");
    assert_problems(
        &load(&[strict, DEPENDS, skills]),
        &["Error: ... takes a whole number", "Error: ... `Tier` is missing"],
    );
}

#[test]
fn later_mods_add_keys_change_defaults_and_patch_values() {
    let engine = quiet(load(&[
        KINDS,
        ELEMENTS,
        DEPENDS,
        (
            "addon/kinds.json",
            r#"{ "Kind": "kind", "Id": "element", "Keys": { "Colour": { "Default": "red" }, "Hot": "boolean?" } }"#,
        ),
        ("addon/patches/element.json", r#"{ "Id": "flame", "hot": "yes", "Against": { "fire": 0.5 } }"#),
        ("addon/lava.json", r#"{ "Kind": "element", "Id": "lava", "Extends": "flame" }"#),
    ]));
    let lava = shown(&engine, "element", "lava");
    assert_eq!(json!([lava["Colour"], lava["Hot"], lava["Against"]]), json!(["red", true, { "leaf": 2, "fire": 0.5 }]));
}

#[test]
fn a_mistake_in_a_declaration_is_only_a_warning() {
    for (keys, problem) in [
        (r#"{ "A": "numbr" }"#, "unknown type `numbr` (did you mean `number`?)"),
        (r#"{ "A": "map<text[], number>" }"#, "the keys of a map cannot be `text[]`"),
        (r#"{ "A": "object" }"#, "this `object` has no `Keys`"),
        (r#"{ "A": "any[][][][][][][][][]" }"#, "8 lists and maps"),
        (r#"{ "A": { "Type": "any", "Defalt": 1 } }"#, "unknown key `Defalt`"),
        (r#"{ "A": { "Type": "integer", "Default": "x" } }"#, "`A` takes a whole number"),
        (r#"{ "A": { "Type": "text", "Max": 1 } }"#, "only for numbers"),
        (r#"{ "B": { "Type": "buff", "Default": "gone" } }"#, "unknown buff `gone`"),
        (r#"{ "name": "number" }"#, "`name` cannot be declared"),
        (r#"{ "A": "any", "a": "any" }"#, "`a` is one key with `A`"),
        ("[1, 2]", "`Keys` takes an object"),
    ] {
        let data = format!(
            r#"[ {{ "Kind": "kind", "Id": "quest", "Keys": {keys} }}, {{ "Kind": "quest", "Id": "q", "A": 1 }} ]"#
        );
        let engine = load(&[("m/data.json", &data)]);
        assert_problems(&engine, &[&format!("Warning: m/data.json:1: ... {problem}")]);
        assert_eq!(ids(&engine, "quest"), ["q"]);
    }
}

#[test]
fn a_host_that_had_these_names_first_keeps_its_data() {
    let engine = load(&[
        (
            "m/a.json",
            r#"[ { "Kind": "kind", "Id": "gentle", "Mood": 3 }, { "Kind": "skill", "Id": "s", "Value": "3" } ]"#,
        ),
        (
            "m/s.lua",
            "return { value_type = function() end, params = { 1 }, get_power_modifier = function(self) return #self.value + 1 end }",
        ),
    ]);
    assert_eq!(shown(&quiet(engine.clone()), "kind", "gentle")["Mood"], 3);
    assert_eq!(factor(&engine, "s"), 2.0);
}

fn valued(value_type: &str, value: &str, result: &str) -> Engine {
    let script = format!(
        "return {{ value_type = {value_type}, get_power_modifier = function(self, ctx) local v = self.value; return {result} end }}"
    );
    let skills = format!(r#"{{ "Items": [ {{ "Id": "s" {value} }}, {{ "Id": "pupil", "Aliases": ["novice"] }} ] }}"#);
    load(&[KINDS, ELEMENTS, ("zoo/s.lua", &script), ("zoo/skills.json", &skills)])
}

#[test]
fn a_script_gets_its_value_as_it_declared_it() {
    let keys = r#"{ keys = { pupils = "skill[]", bonus = { type = "number", default = 3 } } }"#;
    assert_eq!(factor(&quiet(valued(keys, "", "v.bonus + #v.pupils")), "s"), 3.0);
    let given =
        quiet(valued(keys, r#", "Value": { "Pupils": "novice", "BONUS": "4" }"#, "v.pupils[1] == 'pupil' and v.bonus"));
    assert_eq!(factor(&given, "s"), 4.0);
    assert_eq!(given.show("skill", "pupil").unwrap().used_by[0].id, "s");
    let chart = valued("'element'", r#", "Value": "fire""#, "ctx:definition('element', v).Against.leaf");
    assert_eq!(factor(&quiet(chart), "s"), 2.0);

    assert_problems(
        &valued("'skill'", r#", "Value": "pupl""#, "1"),
        &["Warning: zoo/skills.json ... did you mean `pupil`?"],
    );
    assert_problems(&valued("'skill'", "", "1"), &["Warning: zoo/skills.json ... `Value` is missing"]);
    assert_problems(
        &valued("{ type = 'skill', default = 'x' }", "", "1"),
        &["Warning: zoo/s.lua ... unknown skill `x`"],
    );
    let unfit = valued("'integer'", r#", "Value": 2.5"#, "v");
    assert_problems(&unfit, &["Warning: ... `Value` takes a whole number"]);
    assert_eq!(factor(&unfit, "s"), 2.5);
}

#[test]
fn the_schema_has_what_mods_declare() {
    let schema = zoo("[]").json_schema();
    let accuracy = &schema["$defs"]["ability"]["properties"]["Accuracy"];
    assert_eq!(json!([accuracy["default"], accuracy["minimum"], accuracy["maximum"]]), json!([100, 0, 100]));
    assert_eq!(schema["$defs"]["element"]["properties"]["Against"]["propertyNames"]["x-reference"], "element");
    assert!(skillforge::json_schema()["$defs"].get("element").is_none());
}
