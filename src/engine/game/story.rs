//! Playing scenarios.

use super::Game;
use crate::scenario::Arguments;
use crate::{Progress, Result, Value};

/// Scenarios. Each of these runs on until the run waits or ends; [`Game::take_events`] has what happened on the way.
impl Game<'_> {
    /// Plays a scenario, whatever its header says. If this session is waiting in a run of it, that run goes on.
    ///
    /// # Errors
    /// If there is no scenario of that name, or a fight of another run is under way.
    pub fn start_scenario(&mut self, name: &str) -> Result<Progress> {
        self.run(|runner| runner.start_scenario(name))
    }

    /// Enters a scene, and plays its eligible scenarios in order.
    pub fn start_scene(&mut self, scene: &str) -> Result<Progress> {
        self.run(|runner| runner.start_scene(scene))
    }

    pub(in crate::engine) fn scene_seed(&mut self, scene: &str) -> Option<u64> {
        self.run(|runner| runner.scene_seed(scene))
    }

    /// Takes an option of the choice that is waiting. The first is number 1.
    pub fn choose(&mut self, number: usize) -> Result<Progress> {
        self.run(|runner| runner.choose(number))
    }

    /// Says that the [action](Progress::Action) that is waiting has been carried out. The scenario reads `result` as the
    /// flag `action.result`.
    ///
    /// # Errors
    /// If no action is waiting, or `number` is that of another request.
    pub fn answer_action(&mut self, number: Option<u64>, result: impl Into<Value>) -> Result<Progress> {
        self.run(|runner| runner.answer(number, result.into()))
    }

    /// Where the run stands. If the fight that it was waiting for has ended, it goes on from there.
    pub fn resume(&mut self) -> Progress {
        self.run(|runner| runner.advance())
    }

    /// Has the encounters that scenarios start pause for the allies' decisions, instead of playing them by policy.
    /// The session keeps this setting.
    pub fn play_scenario_fights(&mut self, play: bool) {
        self.session.state.story.host_plays = play;
    }

    /// Runs one scenario action by itself, be it the engine's, a mod's or the host's. If it fails, nothing has changed.
    pub fn run_action(&mut self, name: &str, arguments: &[(&str, &str)]) -> Result<()> {
        let arguments = Arguments(arguments.iter().map(|(key, value)| ((*key).into(), (*value).to_owned())).collect());
        self.run(|runner| {
            let checkpoint = runner.play.checkpoint();
            let result = runner.act(name, Vec::new(), &arguments, 0);
            if result.is_err() {
                runner.play.roll_back(checkpoint);
                return result;
            }
            runner.play.commit(checkpoint);
            runner.play.unstick_fight();
            result
        })
    }

    /// A story flag.
    pub fn flag(&self, name: &str) -> Value {
        self.session.state.world.flags().get(name).to_value()
    }

    /// Sets a story flag; [`Value::Unset`] clears it.
    pub fn set_flag(&mut self, name: &str, value: impl Into<Value>) {
        self.session.state.world.set_flag(name, value.into().into());
    }
}
