//! What is offered at a cursor, and what taking it writes.

use serde_json::Value;

use crate::client::{CURSOR, Client, GAME, edited};

const DATA: &str = "mods/extra/new.json";
const SCENARIO: &str = "mods/extra/scenarios/new.scenario";

fn items(client: &mut Client, path: &str, marked: &str) -> Vec<Value> {
    client.ask("completion", path, marked)["items"].as_array().unwrap().clone()
}

/// Each case has a text with a cursor, and labels: those that must be offered, and after a `!` those that must not.
#[track_caller]
fn assert_offers(path: &str, cases: &[(&str, &str)]) {
    let mut client = Client::alone(GAME);
    for (marked, expected) in cases {
        let items = items(&mut client, path, marked);
        let labels: Vec<&str> = items.iter().map(|item| item["label"].as_str().unwrap()).collect();
        for label in expected.split(' ') {
            let is_offered = labels.contains(&label.trim_start_matches('!'));
            assert_eq!(is_offered, !label.starts_with('!'), "{label} at {marked}: {labels:?}");
        }
    }
}

#[test]
fn data_files_offer_keys_ids_and_stats() {
    assert_offers(
        DATA,
        &[
            (r#"{ "‸" }"#, "Kind Items !Priority"),
            (r#"{ "Kind": "‸" }"#, "skill buff element kind"),
            (r#"{ "Kind": "skill", "Id": "a", "Rarity": "Epic", ‸ }"#, "Priority Extends !Id !Rare !Damage"),
            (r#"{ "Kind": "skill", "Id": "a", "Rare": "‸" }"#, "Epic Common"),
            (r#"{ "Kind": "skill", "Id": "‸" }"#, "!rage"),
            (r#"{ "Kind": "skill", "Id": "a", "Extends": "‸" }"#, "rage calm !burning"),
            (r#"{ "Kind": "skill", "Id": "a", "Name": "‸" }"#, "skills/rage greeting"),
            (r#"{ "Kind": "skill", "Id": "a", "Behavior": "‸" }"#, "rage heal"),
            (r#"{ "Kind": "skill", "Id": "a", "Behavior": "rage", "Value": { "‸" } }"#, "needs"),
            (r#"{ "Kind": "skill", "Id": "a", "Behavior": "rage", "Value": { "needs": "‸" } }"#, "calm !ogre"),
            (r#"{ "Kind": "skill", "Id": "a", "Modifiers": [{ "Stat": "‸" }] }"#, "STR Health"),
            (r#"{ "Kind": "skill", "Id": "a", "Affects": [{ "type": "heal", "‸" }] }"#, "damage on !Priority"),
            (r#"{ "Kind": "character", "Items": [{ "Id": "a", "Skills": ["calm", "‸"] }] }"#, "rage !smash"),
            (r#"{ "Kind": "character", "Id": "a", "Skills": "calm, ‸" }"#, "rage"),
            (r#"{ "Kind": "character", "Id": "a", "‸": 1 }"#, "STR Power Skills"),
            (r#"{ "Kind": "ability", "Id": "a", "‸" }"#, "Element Damage"),
            (r#"{ "Kind": "ability", "Id": "a", "Element": "‸" }"#, "fire grass"),
            (r#"{ "Kind": "ability", "Id": "a", "DamageType": "‸" }"#, "physical magical"),
            (r#"{ "Kind": "ability", "Id": "a", "Statuses": ["‸"] }"#, "burning"),
            (r#"{ "Kind": "ability", "Id": "a", "Damage": "‸" }"#, "heavy_blow STR floor"),
            (r#"{ "Kind": "ability", "Id": "a", "Damage": "1d6 + floor(S‸" }"#, "STR max price"),
            (r#"{ "Kind": "ability", "Id": "a", "Damage": "target.‸" }"#, "STR !floor"),
            (r#"{ "Kind": "buff", "Id": "a", "Conditions": ["has_buff(‸)"] }"#, "burning !STR"),
            (r#"{ "Kind": "buff", "Id": "a", "ActivationTriggers": ["‸"] }"#, "battle_started"),
            (r#"{ "Kind": "element", "Id": "a", "Against": { "‸": 1 } }"#, "fire grass"),
            (r#"{ "Kind": "kind", "Id": "a", "Keys": { "B": "map<‸" } }"#, "element stat integer"),
        ],
    );
}

#[test]
fn a_broken_file_is_completed_as_a_sound_one_is() {
    assert_offers(
        DATA,
        &[
            ("{ \"Kind\": \"character\", \"Id\": \"a\", \"Skills\": [\"‸", "rage"),
            ("{ \"Kind\": \"character\"\n \"Id\": \"a\"\n \"Skills\": [\"ra‸]\n \"Power\": 1 }", "rage"),
            ("{ \"Id\": \"a\", \"Pri‸\n \"Kind\": \"skill\" }", "Priority"),
            ("{ \"Kind\": \"skill\", \"Items\": [ { \"Id\": \"own\", \"Name\": }, { \"Extends\": ‸", "own rage"),
            ("{ \"Kind\": \"skill\", \"Items\": [ { \"Id\": \"own\" { \"Id\": \"b\", ‸ } ] }", "Priority"),
        ],
    );
    // All that the broken file itself defines is gone from the load, and is still known.
    let (path, content) = GAME[2];
    assert_offers(path, &[(&content.replace(r#""needs": "calm" }"#, r#""needs": "‸"#), "calm rage")]);
}

#[test]
fn patches_manifests_and_locales_have_their_own() {
    assert_offers(
        "mods/extra/patches/character.json",
        &[
            (r#"{ "Id": "‸" }"#, "ogre"),
            (r#"[{ "Id": "ogre", "Skills$remove": ["‸"] }]"#, "rage"),
            (r#"{ "Id": "ogre", ‸ }"#, "$delete"),
        ],
    );
    assert_offers(
        "mods/extra/manifest.json",
        &[(r#"{ "‸" }"#, "depends version"), (r#"{ "depends": ["‸"] }"#, "core !extra")],
    );
    assert_offers("mods/core/locale/fr.properties", &[("skills/rage=Furie\n‸", "greeting !skills/rage")]);
}

#[test]
fn scenarios_offer_commands_actions_parameters_and_labels() {
    assert_offers(
        SCENARIO,
        &[
            ("‸", "scene text party.add"),
            ("after: ‸", "intro"),
            ("scene: ‸", "camp"),
            ("rules: ‸", "default"),
            ("---\n‸", "goto expect battle.init camp.rest !priority"),
            ("action ‸", "buff.add camp.rest !goto"),
            ("buff.add who=ogre ‸", "buff !who"),
            ("action buff.add who=ogre buff=‸", "burning !rage"),
            ("battle.init enemies=ogre,‸", "ogre dummy"),
            ("battle.init enemies=ogre mode=‸", "clash encounter"),
            ("entity.set_stat who=ogre stat=‸", "STR Health"),
            (":one\ngoto ‸\n:two", "one two"),
            (":one\nwhen \"true\" -> :‸", "one"),
            (":one\nwhen \"true\" else=‸", "one"),
            ("goto :later\n:‸", "later"),
            ("select \"?\"\noption \"Yes\" ‸", "if key"),
            ("text \"Hi\" key=‸", "greeting"),
            ("text \"You have ${‸", "gold"),
            ("set purse 1\nexpect \"1 + ‸", "purse gold has_skill price battle.outcome"),
            ("expect \"has_skill(‸", "rage !ogre"),
            ("expect \"has_skill(‸, rage)\"", "ogre !rage"),
            ("expect \"stat(ogre, ‸)\"", "STR"),
            ("select \"?\"\noption \"Yes\" if=\"fired(‸)\"", "rage"),
            ("switch_scene ‸", "camp"),
            ("text \"Some ‸ words\"", "!gold !text !key"),
            ("# a comment ‸", "!text"),
        ],
    );
}

#[test]
fn taking_an_offer_leaves_a_sound_line() {
    let cases = [
        (DATA, r#"{ "Kind": "skill", "Pri‸ty": 1 }"#, "Priority", r#"{ "Kind": "skill", "Priority": 1 }"#),
        (DATA, r#"{ "Kind": "skill", Pri‸ }"#, "Priority", r#"{ "Kind": "skill", "Priority":  }"#),
        (DATA, r#"{ "Kind": "skill", "Immune": ‸ }"#, "true", r#"{ "Kind": "skill", "Immune": true }"#),
        (
            DATA,
            r#"{ "Kind": "skill", "Name": "😀", "Buffs": [‸] }"#,
            "burning",
            r#"{ "Kind": "skill", "Name": "😀", "Buffs": ["burning"] }"#,
        ),
        (DATA, r#"{ "Kind": "ability", "Damage": "2*S‸+1" }"#, "STR", r#"{ "Kind": "ability", "Damage": "2*STR+1" }"#),
        (DATA, r#"{ "Kind": "ability", "Damage": "S‸-1" }"#, "STR", r#"{ "Kind": "ability", "Damage": "STR-1" }"#),
        (SCENARIO, "---\nparty.a‸ id=ogre", "party.add", "---\nparty.add id=ogre"),
        (SCENARIO, "buff.add wh‸", "who", "buff.add who="),
        (SCENARIO, "buff.add wh‸=ogre", "who", "buff.add who=ogre"),
        (SCENARIO, "prio‸", "priority", "priority: "),
        (SCENARIO, ":end\ngoto :e‸", "end", ":end\ngoto :end"),
    ];
    let mut client = Client::alone(GAME);
    for (path, marked, label, expected) in cases {
        let items = items(&mut client, path, marked);
        let item = items.iter().find(|item| item["label"] == label).unwrap_or_else(|| panic!("no {label} at {marked}"));
        assert_eq!(edited(&marked.replace(CURSOR, ""), &[item["textEdit"].clone()]), expected);
    }
}

#[test]
fn each_command_action_function_and_header_key_has_its_line_of_the_manual() {
    let mut client = Client::alone(&[("mods/a/manifest.json", "{}")]);
    for marked in ["‸", "expect \"‸\""] {
        let mut items = items(&mut client, "mods/a/a.scenario", marked);
        // Those that are left out are flags.
        items.retain(|item| item["kind"] != 6);
        assert!(items.len() > 20);
        let bare: Vec<&Value> =
            items.iter().filter(|item| item["documentation"].is_null()).map(|item| &item["label"]).collect();
        assert!(bare.is_empty(), "no table of docs/scenarios.md or docs/expressions.md has {bare:?}");
    }
}

#[test]
fn a_long_list_is_narrowed_to_what_has_been_typed() {
    let skills: Vec<Value> = (0..1500).map(|number| serde_json::json!({ "Id": format!("skill_{number}") })).collect();
    let skills = serde_json::json!({ "Kind": "skill", "Items": skills }).to_string();
    let mut client = Client::alone(&[("mods/a/skills.json", &skills)]);
    let list = client.ask("completion", "mods/a/a.scenario", "character.add_skill skill_id=skill_1499‸");
    assert_eq!((&list["isIncomplete"], list["items"].as_array().unwrap().len()), (&true.into(), 1));
}
