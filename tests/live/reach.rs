//! Calls for an entity work on any unit of a fight.

use std::time::Duration;

use serde_json::{Value, json};
use skillforge::rpc::Server;
use skillforge::{Fighter, Matchup, Side};

use crate::yard::{A1, D1, D2, ENGINE, code, health, play, taken, unit};

#[test]
fn each_call_reaches_a_unit_that_is_no_entity_by_its_id_or_its_place() {
    for who in ["hero", "attacker:1"] {
        play(|game| {
            let hero = Fighter::new("hero").class("mage").stat("Health", 30.0);
            game.start_fight(&Matchup::new([hero], ["ox"]).real_time())?;
            game.set_stat(who, "STR", 1.0)?;
            game.add_buff(who, "might")?;
            game.grant_skill_to(who, "brawn")?;
            game.equip(who, "club")?;
            assert_eq!(game.stat(who, "STR")?, 1.0 + 10.0 + 3.0 + 2.0);
            game.cast(A1, "jab", &[D1], None)?;
            assert_eq!(health(game, D1), 1000.0 - 21.0);

            assert_eq!(game.abilities(who)?, ["jab", "bomb"]);
            game.set_stat(who, "Level", 3.0)?;
            game.grant_ability(who, "salve")?;
            game.remove_ability(who, "jab")?;
            assert!(game.unequip(who, "club")?);
            assert_eq!(game.abilities(who)?, ["salve", "bolt"]);
            game.set_rank(who, "bolt", 2)?;
            assert_eq!(game.describe(who, "ability", "bolt")?, "Deals 29–34, or 20.");

            game.damage(who, 12.0)?;
            assert_eq!(game.heal(who, 5.0)?, 5.0);
            game.set_resource(who, "Rage", 250.0)?;
            game.set_resource(who, "Mana", 4.0)?;
            let view = unit(game, A1);
            assert_eq!([view.health.current, view.mana.current, view.resources[0].current], [23.0, 4.0, 100.0]);
            assert_eq!(game.resource(who, "Mana")?, 4.0);
            assert_eq!(game.roll(&ENGINE.formula("STR")?, Some(who))?.value, 14.0);
            assert_eq!(code(game.despawn(who)), "busy");
            assert!(game.entities().is_empty());
            Ok(())
        });
    }
}

#[test]
fn an_entity_that_sits_the_fight_out_goes_before_a_unit_of_its_id() {
    play(|game| {
        game.spawn_character("rat", "rat")?;
        game.start_fight(&Matchup::new(["ada"], ["rat"]).real_time())?;
        game.damage("rat", 3.0)?;
        assert_eq!([game.health("rat")?, health(game, D1)], [4.0, 7.0]);
        assert_eq!(code(game.health("defender:2")), "target");
        Ok(())
    });
}

#[test]
fn what_an_entity_is_given_by_its_place_lasts_after_the_fight() {
    play(|game| {
        game.start_fight(&Matchup::new([Fighter::entity("ada")], ["ox"]).real_time())?;
        game.equip("attacker:1", "club")?;
        game.stop_fight()?;
        assert_eq!(game.stat("ada", "STR")?, 4.0);
        Ok(())
    });
}

#[test]
fn what_any_unit_is_given_lasts_through_a_retry_and_its_wounds_do_not() {
    play(|game| {
        game.start_fight(&Matchup::new([Fighter::character("ada").skill("second_try")], ["ox"]).real_time())?;
        game.grant_skill_to("ada", "brawn")?;
        game.equip("ada", "club")?;
        game.damage("ada", 9.0)?;
        assert!(game.stop_fight()?.is_none());
        assert_eq!([game.stat("ada", "STR")?, game.health("ada")?], [7.0, 50.0]);
        Ok(())
    });
}

#[test]
fn units_can_be_linked_and_use_abilities_on_entities() {
    play(|game| {
        game.start_fight(&Matchup::new(["ada"], ["ox", "rat"]).real_time())?;
        game.add_buff("ox", "banner")?;
        game.link("ox", &D2.to_string(), true)?;
        assert_eq!(game.stat("rat", "DR")?, 1.0);
        game.leave_fight(D1)?;
        assert_eq!(game.stat("rat", "DR")?, 0.0);

        assert_eq!(code(game.link("rat", "bo", true)), "target");
        game.use_ability("rat", "jab", Some("bo"))?;
        assert_eq!(game.health("bo")?, 34.0);
        Ok(())
    });
}

#[test]
fn a_turn_that_a_stat_takes_away_goes_on_to_the_next_unit() {
    play(|game| {
        game.start_fight(&Matchup::new(["ada", "bo"], ["ox"]).played_by_host(Side::Attacker))?;
        game.set_resource("attacker:1", "Health", 0.0)?;
        assert_eq!(game.fight().unwrap().decision.unwrap().unit.id, "bo");
        assert!(!unit(game, A1).standing);
        Ok(())
    });
}

#[test]
fn a_fight_that_ends_for_want_of_its_last_decider_gives_its_outcome_as_an_event() {
    play(|game| {
        game.start_fight(&Matchup::new(["ada"], ["ox"]).played_by_host(Side::Attacker))?;
        game.damage("attacker:1", 1e6)?;
        assert!(game.fight().is_none());
        assert_eq!(taken(game, "battle_ended", "outcome"), ["LOSS"]);
        Ok(())
    });
}

#[test]
fn over_rpc_a_place_is_an_object_and_a_reply_can_leave_the_field_out() {
    let server = Server::new(ENGINE.clone());
    let call = |method: &str, mut params: Value| {
        params["session"] = "s".into();
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let reply: Value = serde_json::from_str(&server.handle(request.to_string()).unwrap()).unwrap();
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"]["value"].clone()
    };
    call("new_session", json!({}));
    let terms = json!({ "attacker": ["ada"], "defender": [], "real_time": true, "open_ended": true });
    assert_eq!(call("start_fight", terms)["fight"]["units"].as_array().unwrap().len(), 1);
    let ox = call(
        "join_fight",
        json!({ "side": "defender", "fighter": { "character": "ox", "resources": { "Health": 90 } } }),
    );
    assert_eq!(ox, json!({ "side": "defender", "slot": 1 }));
    call("add_buff", json!({ "who": ox, "buff": "guarded" }));
    let projectile = call("launch", json!({ "user": A1, "ability": "jab" }));
    let landed = call("land", json!({ "projectile": projectile, "hit": [ox], "field": false }));
    assert_eq!(landed, json!({ "fight": null, "report": null }));
    assert_eq!(call("health", json!({ "who": ox })), 85.0);
    assert_eq!(call("preview", json!({ "user": A1, "ability": "jab", "target": ox }))["damage"]["most"], 5.0);
    assert_eq!(call("leave_fight", json!({ "unit": "defender:1" }))["fight"]["units"].as_array().unwrap().len(), 1);
}

#[test]
fn an_entity_takes_home_what_the_fight_has_left_of_a_buff_that_it_was_given() {
    play(|game| {
        game.start_fight(&Matchup::new([Fighter::entity("ada")], ["ox"]).real_time())?;
        game.add_buff("ada", "poison")?;
        game.advance_fight(Duration::from_secs(6))?;
        game.add_buff("ada", "might")?;
        game.advance_fight(Duration::from_secs(4))?;
        game.stop_fight()?;
        assert_eq!([game.health("ada")?, game.stat("ada", "STR")?], [50.0, 12.0]);
        game.advance_clock(Duration::from_secs(1));
        assert_eq!([game.health("ada")?, game.stat("ada", "STR")?], [50.0, 2.0]);
        Ok(())
    });
}

#[test]
fn the_games_clock_goes_on_after_a_retry() {
    play(|game| {
        game.start_fight(&Matchup::new([Fighter::character("ada").skill("second_try")], ["rat"]).real_time())?;
        game.advance_fight(Duration::from_secs(60))?;
        game.cast(A1, "jab", &[D1], None)?;
        assert_eq!(health(game, D1), 7.0);
        game.advance_fight(Duration::from_secs(30))?;
        assert_eq!(game.now(), Duration::from_secs(90));
        Ok(())
    });
}

#[test]
fn a_projectile_passes_over_a_unit_that_has_left() {
    play(|game| {
        game.start_fight(&Matchup::new(["ada"], ["rat", "ox"]).real_time())?;
        let projectile = game.launch(A1, "jab", None)?;
        game.leave_fight(D1)?;
        game.land(projectile, &[D1, D2], None)?;
        assert_eq!(health(game, D2), 993.0);
        Ok(())
    });
}
