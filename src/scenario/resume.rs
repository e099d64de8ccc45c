//! Starting runs, and taking up the waiting ones after a load or a reload.

use super::anchors::Whereabouts;
use super::catalog::{describe, name_of};
use super::runner::{Progress, Runner};
use super::{Op, Scenario};
use crate::session::{Anchor, Run, SCENE_ENTRY, lacks_mod};
use crate::{Diagnostic, Id, Result};

/// Whether the conditions of a waiting choice are tested anew though the choice is as it was.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Offers {
    Keep,
    Renew,
}

impl Runner<'_, '_> {
    pub fn start_scenario(&mut self, name: &str) -> Result<Progress> {
        let latest = self.scenarios.named(name)?;
        // A name goes on meaning the scenario that it started, though a later mod has brought another.
        let story = &self.play.state.story;
        let mut waiting = story.run.iter().chain(&story.parked).filter_map(|run| self.scenarios.get(&run.entry));
        let scenario = waiting.find(|found| found.name() == name && found.is_in_a_mod() && latest.is_in_a_mod());
        let scenario = scenario.unwrap_or(latest);
        self.start(scenario.id.clone(), |runner, run| runner.begin(run, scenario))
    }

    pub fn start_scene(&mut self, scene: &str) -> Result<Progress> {
        let entry = Id::from(format!("{SCENE_ENTRY}{scene}"));
        let story = &self.play.state.story;
        let is_waiting = story.run.iter().chain(&story.parked).any(|run| run.is_meant_by(&entry) && self.has_file(run));
        if !is_waiting && self.scenarios.of_scene(scene).next().is_none() {
            let hint = "a scene is made of the scenarios under a mod's `scenarios/` that name it in `scene:`";
            return Err(Diagnostic::unknown("scene", scene, self.scenarios.scenes()).or_hint(hint));
        }
        self.start(entry, |runner, run| runner.enter(run, scene))
    }

    fn has_file(&self, run: &Run) -> bool {
        run.scenario.as_ref().is_some_and(|id| self.scenarios.get(id).is_some())
    }

    /// A waiting run that has this entry, or is now in this scene, goes on. Any other that is waiting is kept for later.
    fn start(&mut self, entry: Id, begin: impl FnOnce(&mut Self, &mut Run)) -> Result<Progress> {
        if !self.play.state.story.run.as_ref().is_some_and(|run| run.is_meant_by(&entry)) {
            if !self.has_left_its_fight(&entry) {
                self.play.state.check_no_fight()?;
            }
            let story = &mut self.play.state.story;
            story.parked.extend(story.run.take());
            let run = self.unpark(&entry).unwrap_or_else(|| {
                let mut run = Run { entry, ..Run::default() };
                begin(self, &mut run);
                run
            });
            self.play.state.story.run = Some(run);
        }
        Ok(self.advance())
    }

    /// Whether the run that an entry means was parked in mid-fight, because its scenario was not loaded for a while.
    fn has_left_its_fight(&self, entry: &Id) -> bool {
        let story = &self.play.state.story;
        let is_fighting = |run: &Run| story.steps_fight || run.awaits_fight() && !run.repeats_line;
        story.run.is_none()
            && story.parked.last().is_some_and(|run| run.is_meant_by(entry) && self.has_file(run) && is_fighting(run))
    }

    /// Takes the parked run that an entry means. One whose scenario is not loaded stays parked.
    fn unpark(&mut self, entry: &Id) -> Option<Run> {
        let parked = &self.play.state.story.parked;
        let position = parked.iter().position(|run| run.is_meant_by(entry) && self.has_file(run))?;
        let mut run = self.play.state.story.parked.remove(position);
        let has_ended = run.is_lost && run.requests.is_empty();
        self.relocate(&mut run, Offers::Keep);
        (!(has_ended && run.is_lost)).then_some(run)
    }

    /// Finds the waiting run's place in the scenarios as they are now. If its scenario is gone, it is kept for later.
    ///
    /// `changed` says whether the content differs from what the session last ran with, which was `played_with`.
    pub fn rebind(&mut self, changed: bool, played_with: Vec<Id>) {
        self.update_ids(played_with);
        let Some(mut run) = self.play.state.story.run.take().or_else(|| self.take_mended()) else { return };
        if let Some(id) = run.scenario.as_ref().filter(|_| !self.has_file(&run)) {
            let message = format!("this game was waiting in the scenario {}, which is not loaded", describe(id));
            let hint = "it goes on from there when that scenario is played again";
            self.play.host.log.report(Diagnostic::warning(message).with_code("dormant").with_hint(hint));
            self.play.state.story.parked.push(run);
            return;
        }
        self.relocate(&mut run, if changed { Offers::Renew } else { Offers::Keep });
        self.play.state.story.run = Some(run);
    }

    /// Gives each scenario in the story the id that it has today.
    fn update_ids(&mut self, played_with: Vec<Id>) {
        let story = &mut self.play.state.story;
        let in_use = story.unqualified_among.take().unwrap_or(played_with);
        let mut has_unqualified = false;
        story.rename_scenarios(|saved| {
            let id = self.scenarios.current_id(saved, &in_use).unwrap_or(saved);
            has_unqualified |= lacks_mod(id);
            id.clone()
        });
        story.unqualified_among = has_unqualified.then_some(in_use);
    }

    /// The run that ended because its line was gone, if that line is back.
    fn take_mended(&mut self) -> Option<Run> {
        let is_mended = |run: &mut Run| {
            let place = run.scenario.as_ref().and_then(|id| self.scenarios.get(id)).zip(run.anchor.as_ref());
            run.is_lost
                && place.is_some_and(|(scenario, anchor)| matches!(scenario.locate(anchor), Whereabouts::Sure(_)))
        };
        self.play.state.story.parked.pop_if(is_mended)
    }

    /// The anchor is replaced only by one that is sure, so that a slip in the file does no lasting harm.
    fn relocate(&mut self, run: &mut Run, offers: Offers) {
        let Some(scenario) = run.scenario.as_ref().and_then(|id| self.scenarios.get(id)) else { return };
        let Some(anchor) = run.anchor.clone() else { return };
        let was_lost = std::mem::take(&mut run.is_lost);
        let step = match scenario.locate(&anchor) {
            Whereabouts::Sure(step) => {
                run.anchor = Some(scenario.anchor(step));
                step
            }
            Whereabouts::Guessed(step) => {
                self.play.host.log.report(guessed(scenario, step, &anchor));
                step
            }
            Whereabouts::Lost => {
                self.play.host.log.report(lost(scenario, &anchor));
                run.is_lost = true;
                return;
            }
        };
        let options = if let Op::Select(_, offers, _) = &scenario.steps[step].op { offers.len() } else { 0 };
        let was_edited = anchor.surroundings.is_some() && run.anchor.as_ref() != Some(&anchor);
        let has_moved = was_lost || was_edited || step != run.step;
        if offers == Offers::Renew || has_moved || run.offered.iter().any(|&offered| offered >= options) {
            self.offer(run, &scenario.steps[step]);
        }
        run.step = step;
    }

    /// The `seed:` of the first scenario of a scene that has one, and that may play as things stand.
    pub fn scene_seed(&mut self, scene: &str) -> Option<u64> {
        let run = Run::default();
        let mut seeded = self.scenarios.of_scene(scene).filter(|scenario| scenario.header.seed.is_some());
        seeded.find(|scenario| self.may_play(&run, scenario))?.header.seed
    }
}

fn guessed(scenario: &Scenario, step: usize, anchor: &Anchor) -> Diagnostic {
    let message = format!("this game was waiting at `{}`, and goes on here by a guess", anchor.line);
    Diagnostic::warning(message)
        .with_code("guessed")
        .with_hint("the scenario has changed; if this is the wrong place, put that line back before playing on")
        .at(&scenario.steps[step].span)
}

fn lost(scenario: &Scenario, anchor: &Anchor) -> Diagnostic {
    let hint =
        format!("`{}` ends here, unless the line is put back; all else in the game is kept", name_of(&scenario.id));
    Diagnostic::warning(format!("the line that this game was waiting at is gone: {}", anchor.line))
        .with_hint(hint)
        .at(&scenario.file.line_span(1))
}
