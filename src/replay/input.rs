//! What a replay can have done to a game.

use serde::{Deserialize, Serialize};

use crate::{Choice, Game, Matchup, Progress, Result};

/// A call of the [`Game`] method of the same name, as data.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Input {
    /// [`Game::start_fight`]. Where the host plays no side, its events are those of [`Game::battle`].
    StartFight(Box<Matchup>),
    /// [`Game::decide`].
    Decide(Choice),
    /// [`Game::stop_fight`].
    StopFight,
    /// [`Game::play_scenario_fights`].
    PlayScenarioFights(bool),
    /// [`Game::start_scenario`].
    StartScenario(String),
    /// [`Game::start_scene`].
    StartScene(String),
    /// [`Game::choose`].
    Choose(usize),
    /// [`Game::resume`].
    Resume,
}

impl Input {
    /// Makes the call. One that plays a scenario gives where the run has stopped.
    ///
    /// # Errors
    /// Those of the method.
    pub fn apply(&self, game: &mut Game<'_>) -> Result<Option<Progress>> {
        match self {
            Input::StartFight(matchup) => game.start_fight(matchup).map(|_| None),
            Input::Decide(choice) => game.decide(choice).map(|_| None),
            Input::StopFight => game.stop_fight().map(|_| None),
            Input::PlayScenarioFights(play) => {
                game.play_scenario_fights(*play);
                Ok(None)
            }
            Input::StartScenario(name) => game.start_scenario(name).map(Some),
            Input::StartScene(scene) => game.start_scene(scene).map(Some),
            Input::Choose(number) => game.choose(*number).map(Some),
            Input::Resume => Ok(Some(game.resume())),
        }
    }

    /// Whether it is a person's answer, in a fight or in a story.
    pub(super) fn is_decision(&self) -> bool {
        matches!(self, Input::Decide(_) | Input::Choose(_))
    }
}
