//! A save of format version 2, made while a rulebook waits for an answer, plays on. `tests/save_format.rs` says when it
//! may be written anew.

use skillforge::{Choice, Engine, Matchup, Outcome, Result, Session, Side};

use crate::support::clean;
use crate::{duel, logged};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/save-v2-rulebook.json");

fn engine() -> Engine {
    let rules = "
        function rules:play_round(ctx)
          local ann, bo = ctx:entity('ann'), ctx:entity('bo')
          self.state.wager = 3
          ann:show('Mood', 'calm')
          ctx:add_effect('fog')
          local dance = { label = 'Dance', text = 'In a ring', value = { steps = 2 } }
          local options = { 'poke', bo, dance, { label = 'Sing', refusal = 'Too hoarse' } }
          ctx:ask({ { unit = bo, abilities = true }, { unit = ann, prompt = 'Well?', options = options } }, 'hear', 7)
          ann:use('poke', { target = bo, free = true })
          ctx:queue('close', 'done')
        end
        function rules:hear(ctx, answers, number)
          ctx:log(`{answers[1].ability} at {answers[1].target}, {answers[2].value.steps} steps, {number}`)
        end
        function rules:close(ctx, word)
          local ann, bo = ctx:entity('ann'), ctx:entity('bo')
          ctx:log(`{word}: {self.state.wager} {ann:shown('Mood')} {ctx:effects()[1]} {bo.health}`)
          ctx:finish('WIN')
        end";
    let fog = r#"{ "Kind": "buff", "Id": "fog", "Covers": "field", "DurationRounds": 2 }"#;
    clean(duel(rules, &[("fog.json", fog)]).load())
}

fn play_until_saved() -> Result<Session> {
    let mut session = Session::new(1);
    engine().open(&mut session).start_fight(&Matchup::new(["ann"], ["bo"]).played_by_host(Side::Attacker))?;
    Ok(session)
}

#[test]
fn the_fixture_plays_on() -> Result<()> {
    if std::env::var_os("SKILLFORGE_WRITE_FIXTURE").is_some() {
        play_until_saved()?.save(FIXTURE)?;
    }
    let mut session = Session::load_from_str(&std::fs::read_to_string(FIXTURE).unwrap())?;
    let game = &mut engine().open(&mut session);
    assert!(game.decide(&Choice::option(4, [])).unwrap_err().message().contains("Too hoarse"));
    let report = game.decide(&Choice::option(3, []))?.unwrap();
    assert_eq!(logged(&game.take_events()), ["poke at Ann, 2 steps, 7", "done: 3 calm fog 9"]);
    assert_eq!(report.outcome, Outcome::Win);
    Ok(())
}
