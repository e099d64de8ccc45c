//! A save of format version 2, made in real time with units that have come and gone, plays on.

use skillforge::{Fighter, Place, Result, Session, Side};

use crate::yard::{A1, D1, ENGINE, health, unit, wait, waves};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/save-v2-real-time.json");
const PROJECTILE: u64 = 9;

fn play_until_saved() -> Result<Session> {
    let mut session = Session::new(1);
    let mut game = ENGINE.open(&mut session);
    let hero = Fighter::new("p42").name("Pia").class("mage").race("troll").equipped("club").rank("bolt", 2);
    game.start_fight(&waves(hero.stat("Health", 30.0).resource("Health", 12.0)).rules("lasting"))?;
    let rats = [(); 3].map(|()| game.join_fight(Side::Defender, "rat").unwrap());
    game.join_fight(Side::Attacker, Fighter::entity("bo").ability("salve"))?;
    assert_eq!(game.launch(rats[1], "jab", None)?, PROJECTILE);
    game.add_buff("p42", "might")?;
    wait(&mut game, 1500);
    game.leave_fight(rats[1])?;
    game.leave_fight(rats[2])?;
    game.damage("bo", 4.0)?;
    drop(game);
    Ok(session)
}

#[test]
fn the_fixture_plays_on() -> Result<()> {
    if std::env::var_os("SKILLFORGE_WRITE_FIXTURE").is_some() {
        play_until_saved()?.save(FIXTURE)?;
    }
    let mut session = Session::load_from_str(&std::fs::read_to_string(FIXTURE).unwrap())?;
    let game = &mut ENGINE.open(&mut session);
    let pia = unit(game, A1);
    assert_eq!((pia.unit.name.as_str(), pia.health.max), ("Pia", 50.0));
    assert_eq!(pia.buffs[0].timer.map(|timer| [timer.seconds_left, timer.seconds]), Some([3.5, 5.0]));
    assert_eq!(game.describe("p42", "ability", "bolt")?, "Deals 25–30, or 20.");
    game.land(PROJECTILE, &[A1], None)?;
    assert_eq!([health(game, A1), health(game, D1)], [6.0, 7.0]);
    assert_eq!(game.join_fight(Side::Defender, "rat")?, Place::defender(4));
    game.stop_fight()?;
    assert_eq!((game.health("bo")?, game.abilities("bo")?), (36.0, vec!["slam".into()]));
    Ok(())
}
