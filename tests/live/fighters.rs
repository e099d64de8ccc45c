//! Fighters from a game's own database.

use serde_json::json;
use skillforge::{Fighter, Matchup, Session, Side};

use crate::yard::{ENGINE, code, play, waves};

#[test]
fn a_fighter_takes_all_that_a_database_holds_at_the_start_and_later() {
    let row = json!({
        "id": "p42", "class": "mage", "race": "troll", "equipment": ["club", "club"], "buffs": ["might"],
        "ranks": { "bolt": 2 }, "stats": { "Level": 3, "Health": 30 }, "resources": { "Health": 12, "Rage": 35 },
    });
    let fighter: Fighter = serde_json::from_value(row).unwrap();
    let mut session = Session::new(1);
    let mut game = ENGINE.open(&mut session);
    game.start_fight(&waves(fighter.clone())).unwrap();
    game.join_fight(Side::Defender, fighter).unwrap();
    let mut loaded = Session::load_from_str(&game.session().save_to_string()).unwrap();
    let game = &mut ENGINE.open(&mut loaded);
    for who in ["attacker:1", "defender:1"] {
        let status = game.status(who).unwrap();
        let abilities: Vec<_> = status.abilities.iter().map(|it| (it.ability.as_str(), it.rank)).collect();
        assert_eq!(abilities, [("jab", 1), ("bolt", 2), ("salve", 1), ("bomb", 1)]);
        let view = status.view;
        assert_eq!([view.health.current, view.health.max, view.mana.current], [12.0, 50.0, 10.0]);
        assert_eq!([view.resources[0].current, game.stat(who, "STR").unwrap()], [35.0, 14.0]);
    }
}

#[test]
fn a_class_replaces_the_characters_and_counts_in_a_whole_battle() {
    play(|game| {
        let report = game.battle(&Matchup::new([Fighter::character("bo").class("mage")], ["rat"]))?;
        // Two jabs of 5 fell the rat, which gets in one of 6. The brute's +1 and its slam are gone.
        assert_eq!((report.attacker.total, report.defender.total), (34.0, 0.0));
        Ok(())
    });
}

#[test]
fn an_unknown_id_or_an_outfit_for_an_entity_is_refused() {
    play(|game| {
        let bo = || Fighter::character("bo");
        for fighter in [
            bo().class("maeg"),
            bo().race("x"),
            bo().equipped("x"),
            bo().rank("x", 2),
            bo().buff("x"),
            bo().resource("x", 1.0),
        ] {
            assert_eq!(code(game.start_fight(&waves(fighter))), "unknown");
        }
        let refusal = game.start_fight(&waves(Fighter::entity("bo").equipped("club"))).unwrap_err();
        assert!(refusal.to_string().contains("`equip`"), "{refusal}");
        assert!(game.entities().is_empty());
        Ok(())
    });
}
