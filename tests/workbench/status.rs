//! What the server says is true now.

use super::*;

#[test]
fn a_redrawn_picture_is_a_change_and_gets_a_new_address() {
    let served =
        serve(&[("mods/m/a.json", r#"{ "Kind": "skill", "Id": "a", "Image": "a" }"#), ("mods/m/a.svg", "<svg/>")]);
    let address = || served.call("page.cards", json!({ "language": "en" })).unwrap()[0]["picture"].clone();
    let (before, revision) = (address(), served.call("page.status", json!({})).unwrap()["revision"].clone());
    served.folder.write("mods/m/a.svg", "<svg></svg>");
    assert_ne!(served.call("page.status", json!({ "after": revision })).unwrap()["revision"], revision);
    assert_ne!(address(), before);
}

#[test]
fn a_refused_edit_is_no_change() {
    let served = brawl();
    let revision = || served.call("page.status", json!({})).unwrap()["revision"].take();
    let before = revision();
    served.save("ability", "spare", json!({ "MinRange": 9 })).unwrap_err();
    assert_eq!(revision(), before);
}

#[test]
fn while_a_reload_is_held_up_the_status_is_what_check_says() {
    let skill = |value: u32| format!(r#"{{ "Kind": "skill", "Id": "s", "Value": {value} }}"#);
    let served = serve(&[("mods/a/s.json", &skill(1)), ("mods/a/old.json", "{ broken")]);
    served.folder.write("mods/a/old.json", "[]");
    served.folder.write("mods/b/s.json", skill(2));
    served.rewrite("mods/b/new.json", "{ broken");
    let status = served.call("page.status", json!({})).unwrap();
    let checked = Engine::builder().mods_dir(served.folder.path("mods")).load();
    assert_eq!(status["diagnostics"], json!(checked.diagnostics()));
    assert_eq!(status["mods"], json!(checked.mods()));
    assert_eq!(status["blocking"].as_array().unwrap().len(), 1);
    assert_eq!(served.values("skill", "s")["Value"], 1);
}

#[test]
fn a_skill_is_tried_in_a_fight_in_which_it_acts() {
    let served = serve(&[
        (
            "mods/m/all.json",
            r#"[{ "Kind": "character", "Items": [
                  { "Id": "ann", "Power": 10 }, { "Id": "bob", "Power": 20 },
                  { "Id": "rat", "Health": 9, "Abilities": ["bite"] }] },
                { "Kind": "ability", "Items": [
                  { "Id": "bite", "Damage": 2, "DamageType": "physical" }, { "Id": "spell", "ManaCost": 4 }] },
                { "Kind": "skill", "Items": [{ "Id": "plain" }, { "Id": "second" }, { "Id": "spiky" }, { "Id": "card" }] }]"#,
        ),
        ("mods/m/plain.lua", "return { get_power_modifier = function() return 2 end }"),
        ("mods/m/second.lua", "return { get_power_modifier = function(self) return self.owner.slot end }"),
        ("mods/m/spiky.lua", "return { modify_damage_dealt = function(self, ctx, amount) return amount + 1 end }"),
    ]);
    let stage = |kind: &str, id: &str| {
        let teams = |character: &str| json!([{ "character": character }]);
        served.call("page.stage", json!({ "kind": kind, "id": id, "attacker": teams("ann"), "defender": teams("bob") }))
    };
    let facts = |staged: Value| json!([staged["mode"], staged["holder"], staged["own_teams"], staged["idle"]]);
    assert_eq!(facts(stage("skill", "plain").unwrap()), json!(["clash", 0, true, false]));
    assert_eq!(facts(stage("skill", "second").unwrap()), json!(["clash", 1, false, false]));
    assert_eq!(facts(stage("skill", "spiky").unwrap()), json!(["encounter", 0, false, false]));
    assert_eq!(stage("ability", "spell").unwrap()["attacker"][0]["stats"], json!({ "Mana": 20.0 }));
    assert!(stage("skill", "card").unwrap_err()["message"].as_str().unwrap().contains("takes no part in battles"));
}

#[test]
fn shipped_skills_that_need_company_are_tried_in_it() {
    let served = serve_with(Folder::with(&[]), Engine::builder().shipped_mods(), false);
    for id in ["entwined_souls", "necromancer"] {
        let staged =
            served.call("page.stage", json!({ "kind": "skill", "id": id, "attacker": [], "defender": [] })).unwrap();
        let matchup = json!({ "attacker": staged["attacker"], "defender": staged["defender"], "seed": staged["seed"] });
        let report = served.call("battle", matchup).unwrap()["value"].take();
        let holder = &report["attacker"]["units"][staged["holder"].as_u64().unwrap() as usize];
        assert!(holder["fired"].as_array().unwrap().contains(&id.into()), "{id}");
    }
}

#[test]
fn an_empty_formula_gets_a_warning_at_its_line() {
    let folder = Folder::with(&[("mods/m/f.json", "{ \"Kind\": \"formula\", \"Id\": \"f\",\n\"Formula\": \"\" }")]);
    let problems = json!(Engine::builder().mods_dir(folder.path("mods")).load().diagnostics());
    assert_eq!(
        json!([problems[0]["severity"], problems[0]["message"], problems[0]["line"]]),
        json!(["warning", "`Formula` is empty", 2])
    );
}
