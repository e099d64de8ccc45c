//! Turns what the page did to a run into a replay.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Engine, Id, Input, Replay, Result, Session};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    seed: u64,
    language: Id,
    inputs: Vec<Input>,
    /// The game as the inputs left it. A replay must arrive there.
    save: Option<String>,
    /// Where the run stood when it last took changed files.
    checkpoint: Option<Checkpoint>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Checkpoint {
    save: String,
    /// How many of the inputs came before it.
    inputs: usize,
}

#[derive(Serialize)]
pub(super) struct Recorded {
    text: String,
    /// False if it starts at the checkpoint.
    is_whole: bool,
}

/// Plays the inputs again under the mods as they are now: all of them, or else those since the checkpoint.
pub(super) fn record(engine: &Engine, run: &Run) -> Result<Recorded> {
    let end = run.save.as_deref().map(Session::load_from_str).transpose()?;
    let play = |mut session: Session, inputs: &[Input]| {
        let is_engines = run.language == engine.library().registry.language;
        session.set_language((!is_engines).then_some(&run.language));
        let replay = play_through(engine, &mut session, inputs)?;
        let arrives = end.as_ref().is_none_or(|end| end.state_hash() == session.state_hash());
        arrives.then(|| replay.save_to_string())
    };
    if let Some(text) = play(Session::new(run.seed), &run.inputs) {
        return Ok(Recorded { text, is_whole: true });
    }
    if let Some(Checkpoint { save, inputs }) = &run.checkpoint
        && let Some(since) = run.inputs.get(*inputs..).filter(|since| !since.is_empty())
        && let Some(text) = play(Session::load_from_str(save)?, since)
    {
        return Ok(Recorded { text, is_whole: false });
    }
    let error = Diagnostic::error("the files have changed, and this run would now go otherwise");
    Err(error.with_hint("take that change back, or play on or anew, and then save the replay"))
}

/// `None` if an input is refused.
fn play_through(engine: &Engine, session: &mut Session, inputs: &[Input]) -> Option<Replay> {
    let mut replay = Replay::new(engine, session);
    for input in inputs {
        let mut game = engine.open(session);
        // Whoever decided had looked first, and a hook that fails at a look is switched off.
        if matches!(input, Input::Decide(_)) {
            game.fight();
        }
        input.apply(&mut game).ok()?;
        replay.add(input.clone(), &game.take_events(), None);
    }
    Some(replay)
}
