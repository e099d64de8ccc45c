//! Kinds and keys that mods declare have forms like any other.

use serde_json::json;

use super::serve;

const KINDS: &str = r#"{ "Kind": "kind", "Id": "loot", "Keys": {
  "Rolls": { "Type": "integer", "Default": 1 },
  "Rows": { "Type": "object[]", "Keys": { "Item": "item", "Weight": { "Type": "amount", "Default": 1 } } } } }"#;
const LOOT: &str = r#"{ "Kind": "loot", "Items": [
  { "Id": "chest", "rows": [ { "item": "ring", "weight": 2 } ] }, // rare
] }"#;

#[test]
fn a_declared_kind_is_opened_saved_made_and_deleted() {
    let items = r#"{ "Kind": "item", "Id": "ring" }"#;
    let served = serve(&[("mods/m/kinds.json", KINDS), ("mods/m/loot.json", LOOT), ("mods/m/ring.json", items)]);
    assert_eq!(served.call("page.schema", json!({})).unwrap()["$defs"]["loot"]["properties"]["Rolls"]["default"], 1);
    assert_eq!(served.values("loot", "chest")["Rows"], json!([{ "Item": "ring", "Weight": 2 }]));

    served.save("loot", "chest", json!({ "Rows": [{ "Item": "ring", "Weight": 5 }] })).unwrap();
    assert_eq!(served.read("mods/m/loot.json"), LOOT.replace(": 2", ": 5"));
    let refused = served.save("loot", "chest", json!({ "Rows": [{ "Item": "ring", "Weight": -1 }] })).unwrap_err();
    assert_eq!(refused["data"]["problems"][0]["field"], json!(["Rows", 0, "Weight"]));
    assert_eq!(served.delete("item", "ring").unwrap_err()["data"]["reason"], "in_use");

    served
        .call("page.create", json!({ "kind": "loot", "name": "Sack", "mod": "m", "values": { "Rolls": 2 } }))
        .unwrap();
    assert_eq!(served.values("loot", "sack")["Rolls"], 2);
    served.delete("loot", "sack").unwrap();
    assert!(!served.read("mods/m/loot.json").contains("sack"));
}
