//! The player's skill cards.

use skillforge::AppliesIn;

use crate::*;

fn totals(engine: &Engine, skills: &[&str], only: Option<AppliesIn>) -> Vec<String> {
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    skills.iter().for_each(|skill| _ = game.grant_skill(skill).unwrap());
    let totals = game.collection_totals(only);
    totals
        .iter()
        .map(|total| format!("{} {}{}", total.key, total.value, if total.percent { "%" } else { "" }))
        .collect()
}

#[test]
fn the_collection_is_a_set_and_its_effects_add_up() {
    let events = holds(
        r#"character.add_skill skill_id=trader
        character.add_skill skill_id=trader
        expect "effect(recruit) == 10 and effect('gold') == 0"
        character.add_skill skill_id=charm
        expect "effect(recruit) == 15"
        character.remove_skill skill_id=trader
        character.remove_skill skill_id=trader
        expect "effect(recruit) == 5 and not has_skill(trader)""#,
    );
    let granted = of_type(&events, "skill_granted");
    assert_eq!([&granted[0]["rarity"], &granted[0]["card_type"]], ["Epic", "Passive"]);
    assert_eq!((granted.len(), of_type(&events, "skill_removed").len()), (2, 1));
}

#[test]
fn totals_can_be_taken_by_where_they_apply() {
    let engine = content().load();
    assert_eq!(totals(&engine, &["trader", "charm"], None), ["recruit 15%", "gold 2"]);
    assert_eq!(totals(&engine, &["trader", "charm"], Some(AppliesIn::Expedition)), ["recruit 5%", "gold 2"]);
}

#[test]
fn mixed_units_are_totalled_apart_and_a_stat_as_key_gets_a_hint() {
    let with = |effect: &str| {
        let flat = format!(r#"{{ "Kind": "skill", "Id": "flat", "Effects": [{effect}] }}"#);
        content().mod_files("z", [("flat.json", flat)]).load()
    };
    let engine = with(r#"{ "Key": "recruit", "Value": 3 }"#);
    assert_eq!(totals(&engine, &["trader", "flat"], None), ["recruit 10%", "recruit 3"]);
    assert_one(&load_problems(&engine), &["Warning", "`trader` and `flat`"]);
    assert_one(&load_problems(&with(r#"{ "Key": "Power", "Value": 3 }"#)), &["Warning", "`Modifiers`"]);
}

#[test]
fn a_granted_action_enters_the_pool_once_and_only_then_can_be_equipped() {
    let events = holds(
        r#"character.add_skill skill_id=fencer
        character.add_skill skill_id=duellist
        character.remove_skill skill_id=fencer
        expect "has_action(slash)"
        character.remove_skill skill_id=duellist
        expect "not has_action(slash)""#,
    );
    assert_eq!(of_type(&events, "action_granted").len(), 1);
    let refused = run(content(), "character.equip_action who=mira action_id=slash", &[]);
    assert_one(&faults(&refused), &["Warning", "not in the action pool"]);
}

#[test]
fn the_first_ally_carries_the_collection_but_no_card_for_a_character() {
    holds(
        r#"character.add_skill skill_id=mighty
        character.add_skill skill_id=personal
        battle.init allies=tom,mira enemies=ogre
        expect "power(tom) > 5000 and power(tom) < 20000 and power(mira) < 200 and not fired(personal)"
        character.add_skill skill_id=personal who=mira
        battle.init allies=tom,mira enemies=ogre
        expect "power(mira) > 5000 and has_skill(mira, personal)"
        character.remove_skill skill_id=personal who=mira
        expect "not has_skill(mira, personal) and has_skill(personal)""#,
    );
}
