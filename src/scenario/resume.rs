//! Starting runs, and finding a waiting run's place again after its file was edited.

use super::runner::{Progress, Runner};
use super::{Op, Scenario, Word};
use crate::loader::Suggestions;
use crate::session::{Anchor, Run};
use crate::{Diagnostic, Id, Result};

impl Scenario {
    pub(super) fn label(&self, label: &Word, suggestions: &mut Suggestions) -> Result<usize> {
        self.labels.get(label.text.as_str()).copied().ok_or_else(|| {
            let warning =
                Diagnostic::unknown("label", &label.text, suggestions.among(self.labels.keys().map(Id::as_str)))
                    .into_warning();
            warning.or_hint(format!("add a line `:{}`", label.text)).at(&label.span)
        })
    }

    /// The steps at which a run can wait: choices, or else actions.
    fn waiting_places(&self, is_choice: bool) -> impl Iterator<Item = (usize, Anchor)> {
        let fits =
            move |op: &Op| if is_choice { matches!(op, Op::Select(..)) } else { matches!(op, Op::Action { .. }) };
        let places = self.steps.iter().enumerate().filter(move |(_, step)| fits(&step.op)).enumerate();
        places.map(move |(ordinal, (index, step))| {
            (index, Anchor { is_choice, line: step.span.text().to_owned(), label: step.label.clone(), ordinal })
        })
    }

    pub(super) fn anchor(&self, step: usize) -> Anchor {
        let is_choice = matches!(self.steps[step].op, Op::Select(..));
        self.waiting_places(is_choice).find(|(index, _)| *index == step).map(|(_, anchor)| anchor).unwrap_or_default()
    }

    /// The step most like the one that a run was waiting at: the same line, else the same label, else the same count.
    fn find(&self, anchor: &Anchor) -> Option<(usize, Anchor)> {
        let likeness = |found: &Anchor| {
            (
                found.line == anchor.line,
                found.label == anchor.label,
                std::cmp::Reverse(found.ordinal.abs_diff(anchor.ordinal)),
            )
        };
        let is_like = |found: &Anchor| {
            found.line == anchor.line || found.label == anchor.label || found.ordinal == anchor.ordinal
        };
        self.waiting_places(anchor.is_choice)
            .filter(|(_, found)| is_like(found))
            .max_by_key(|(_, found)| likeness(found))
    }
}

impl Runner<'_, '_> {
    pub fn start_scenario(&mut self, name: &str) -> Result<Progress> {
        let scenario = self.scenarios.named(name)?;
        self.start(scenario.id.clone(), |runner, run| runner.begin(run, scenario))
    }

    pub fn start_scene(&mut self, scene: &str) -> Result<Progress> {
        if self.scenarios.of_scene(scene).next().is_none() {
            let hint = "a scene is made of the scenarios under a mod's `scenarios/` that name it in `scene:`";
            return Err(Diagnostic::unknown("scene", scene, self.scenarios.scenes()).or_hint(hint));
        }
        self.start(format!("scene:{scene}").into(), |runner, run| runner.enter(run, scene))
    }

    /// A waiting run that has this entry, or is now in this scene, goes on. Any other that is waiting is kept for later.
    fn start(&mut self, entry: Id, begin: impl FnOnce(&mut Self, &mut Run)) -> Result<Progress> {
        let state = &mut *self.play.state;
        let scene = entry.strip_prefix("scene:");
        let is_meant = |run: &Run| run.entry == entry || scene.is_some() && run.scene.as_deref() == scene;
        if !state.story.run.as_ref().is_some_and(is_meant) {
            state.check_no_fight()?;
            state.story.parked.extend(state.story.run.take());
            let is_playable =
                |run: &Run| is_meant(run) && run.scenario.as_ref().is_some_and(|id| self.scenarios.get(id).is_some());
            let parked =
                state.story.parked.iter().position(is_playable).map(|position| state.story.parked.remove(position));
            state.story.parked.retain(|run| run.entry != entry);
            let mut run = parked.clone().unwrap_or(Run { entry, ..Run::default() });
            match parked {
                Some(_) => self.relocate(&mut run, false),
                None => begin(self, &mut run),
            }
            self.play.state.story.run = Some(run);
        }
        Ok(self.advance())
    }

    /// Finds the waiting run's place in the scenarios as they are now. If its scenario is gone, it is kept for later.
    pub fn rebind(&mut self, changed: bool) {
        let Some(mut run) = self.play.state.story.run.take() else { return };
        let story = &mut self.play.state.story;
        match run.scenario.clone().filter(|id| self.scenarios.get(id).is_none()) {
            Some(id) => {
                story.parked.push(run);
                let warning = Diagnostic::warning(format!(
                    "this game was waiting in the scenario `{}`, which is not loaded",
                    id.trim_start_matches("file:")
                ));
                self.play.host.log.report(
                    warning.with_code("dormant").with_hint("it goes on from there when that scenario is played again"),
                );
            }
            None => {
                self.relocate(&mut run, changed);
                self.play.state.story.run = Some(run);
            }
        }
    }

    fn relocate(&mut self, run: &mut Run, changed: bool) {
        let Some(scenario) = run.scenario.as_ref().and_then(|id| self.scenarios.get(id)) else { return };
        let Some(anchor) = run.anchor.take() else { return };
        match scenario.find(&anchor) {
            Some((step, found)) => {
                let options = if let Op::Select(_, offers, _) = &scenario.steps[step].op { offers.len() } else { 0 };
                if changed || found != anchor || run.offered.iter().any(|&offered| offered >= options) {
                    self.offer(run, &scenario.steps[step]);
                }
                (run.step, run.anchor) =
                    (step, Some(found).filter(|found| !found.is_choice || !run.offered.is_empty()));
            }
            None => {
                let warning =
                    Diagnostic::warning(format!("the line that this game was waiting at is gone: {}", anchor.line));
                self.play.host.log.report(
                    warning
                        .with_hint("the scenario ends here; all else in the game is kept")
                        .at(&scenario.file.line_span(1)),
                );
                run.scenario = None;
            }
        }
    }
}
