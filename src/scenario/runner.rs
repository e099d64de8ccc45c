//! Plays scenarios: a state machine that runs until it needs a choice or a fight's decision.

use serde::Serialize;

use super::functions::Words;
use super::{Op, Scenario, Scenarios, Step, Test, Word};
use crate::content::Registry;
use crate::event::Event;
use crate::loader::Suggestions;
use crate::session::{Play, Run};
use crate::{Diagnostic, Result};

/// The steps that a problem counts for, as looking for a hint is slow. A script's fault costs more.
const PROBLEM_STEPS: u64 = 20;
pub(super) const FAULT_STEPS: u64 = 20_000;

/// Where a run has stopped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Progress {
    /// Nothing is left to play.
    Ended,
    /// It waits for [`Game::choose`](crate::Game::choose).
    #[non_exhaustive]
    Choice {
        /// The question.
        prompt: String,
        /// The answers whose conditions hold. The first is number 1.
        options: Vec<String>,
        /// The other named arguments of the `select`, such as portraits.
        arguments: serde_json::Map<String, serde_json::Value>,
    },
    /// It waits for the fight under way to end; [`Game::resume`](crate::Game::resume) then goes on.
    Fight,
}

pub(crate) struct Runner<'p, 'a> {
    pub play: &'p mut Play<'a>,
    pub scenarios: &'a Scenarios,
    /// False for an action that runs by itself, in no scenario.
    pub(super) can_wait: bool,
    pub(super) steps: u64,
}

/// What a step leads to.
pub(super) enum Flow<'s> {
    Next,
    Jump(&'s Word),
    Finish,
    Wait,
}

impl<'p, 'a> Runner<'p, 'a> {
    pub fn new(play: &'p mut Play<'a>, scenarios: &'a Scenarios) -> Self {
        Runner { play, scenarios, can_wait: false, steps: 0 }
    }

    /// Counts heavy work as so many steps.
    pub(super) fn spend(&mut self, steps: u64) {
        self.steps = self.steps.saturating_add(steps);
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        let Registry { skills, abilities, buffs, characters, .. } = self.play.host.content;
        let ids = skills.items.len() + abilities.items.len() + buffs.items.len() + characters.items.len();
        self.spend(PROBLEM_STEPS + ids as u64 / 4);
        self.play.host.log.report(diagnostic);
    }

    /// Runs on until the run waits or ends.
    pub fn advance(&mut self) -> Progress {
        let Some(mut run) = self.play.state.story.run.take() else { return Progress::Ended };
        self.can_wait = true;
        let (rules, progress) = (self.play.rules, self.drive(&mut run));
        self.play.rules = rules;
        match progress {
            Progress::Ended => self.play.host.log.push(|| Event::RunEnded {}),
            _ => self.play.state.story.run = Some(run),
        }
        progress
    }

    fn drive(&mut self, run: &mut Run) -> Progress {
        let (content, engine_rules) = (self.play.host.content, self.play.rules);
        loop {
            let Some(scenario) =
                run.scenario.as_ref().and_then(|id| self.scenarios.get(id)).or_else(|| self.next_in_scene(run))
            else {
                return Progress::Ended;
            };
            self.play.rules = scenario
                .header
                .rules
                .as_ref()
                .and_then(|rules| content.rulesets.get(&rules.text))
                .unwrap_or(engine_rules);
            self.play.state.world.turn_length = crate::world::micros(self.play.rules.round_ms.0);
            let Some(step) = scenario.steps.get(run.step) else {
                run.scenario = None;
                continue;
            };
            match (&run.anchor, &step.op) {
                (Some(_), Op::Select(..)) => return self.question(run, step),
                (Some(_), _) if self.play.state.fight.is_some() => return Progress::Fight,
                (Some(_), _) => (run.anchor, run.step) = (None, run.step + 1),
                (None, _) if self.steps >= content.limits.scenario_steps => {
                    let error = Diagnostic::error(format!(
                        "the scenario ran past the limit of {} steps without a choice",
                        content.limits.scenario_steps
                    ));
                    self.report(
                        error
                            .with_hint("look for a `goto` or a `switch_scene` that goes round for ever")
                            .at(&step.span),
                    );
                    return Progress::Ended;
                }
                (None, _) => {
                    self.spend(1 + step.span.text().len() as u64 / 256);
                    let flow = self.step(run, step).unwrap_or_else(|problem| {
                        self.report(problem.at(&step.span));
                        Flow::Next
                    });
                    self.follow(run, scenario, flow);
                }
            }
        }
    }

    fn follow(&mut self, run: &mut Run, scenario: &Scenario, flow: Flow<'_>) {
        match flow {
            Flow::Next => run.step += 1,
            Flow::Finish => run.scenario = None,
            Flow::Wait => run.anchor = Some(scenario.anchor(run.step)),
            Flow::Jump(label) => match scenario.label(label, &mut Suggestions::default()) {
                Ok(step) => run.step = step,
                Err(warning) => {
                    self.spend(scenario.labels.len() as u64 / 4);
                    self.report(warning);
                    run.step += 1;
                }
            },
        }
    }

    /// The first scenario of the scene that may play and has not in this visit.
    fn next_in_scene(&mut self, run: &mut Run) -> Option<&'a Scenario> {
        let (scenarios, scene) = (self.scenarios, run.scene.clone()?);
        run.variables.clear();
        let next = scenarios.of_scene(&scene).find(|scenario| {
            self.spend(1);
            let is_spent = run.played.contains(&scenario.id)
                || scenario.header.is_one_run && self.play.state.story.spent.contains(&scenario.id);
            !is_spent && scenario.header.condition.as_ref().is_none_or(|test| self.holds(run, test))
        })?;
        run.played.insert(next.id.clone());
        self.begin(run, next);
        Some(next)
    }

    pub(super) fn begin(&mut self, run: &mut Run, scenario: &Scenario) {
        (run.scenario, run.step, run.anchor) = (Some(scenario.id.clone()), 0, None);
        self.play.state.story.spent.extend(scenario.header.is_one_run.then(|| scenario.id.clone()));
        let seed = self.play.state.seed;
        let header = scenario.header.other.iter().map(|(key, value)| (key.to_string(), value.as_str().into()));
        self.play.host.log.push(|| Event::ScenarioStarted {
            scenario: scenario.name().into(),
            seed,
            header: header.collect(),
        });
    }

    pub(super) fn enter(&mut self, run: &mut Run, scene: &str) {
        (run.scene, run.scenario, run.played) = (Some(scene.into()), None, Default::default());
        self.play.host.log.push(|| Event::SceneEntered { scene: scene.into() });
    }

    /// A condition that cannot be evaluated is reported, and does not hold.
    pub(super) fn holds(&mut self, run: &Run, test: &Test) -> bool {
        let Some(expr) = test else { return false };
        match expr.value(&mut Words { play: self.play, variables: &run.variables }) {
            Ok(value) => value.is_true(),
            Err(problem) => {
                self.spend(if problem.is_error() { FAULT_STEPS } else { 0 });
                self.report(problem);
                false
            }
        }
    }

    /// Decides which options of a `select` are on offer.
    pub(super) fn offer(&mut self, run: &mut Run, step: &Step) {
        let Op::Select(_, offers, _) = &step.op else { return };
        run.offered = (0..offers.len())
            .filter(|&index| offers[index].test.as_ref().is_none_or(|test| self.holds(run, test)))
            .collect();
    }

    pub(super) fn question(&mut self, run: &Run, step: &Step) -> Progress {
        let Op::Select(prompt, offers, arguments) = &step.op else { return Progress::Ended };
        let options = run.offered.iter().filter_map(|&index| Some(self.text(run, &offers.get(index)?.text))).collect();
        Progress::Choice { prompt: self.text(run, prompt), options, arguments: self.json(run, arguments) }
    }

    /// Takes option `number`, from 1, and runs on.
    pub fn choose(&mut self, number: usize) -> Result<Progress> {
        let waiting = self.play.state.story.run.as_ref().filter(|run| run.anchor.is_some());
        let found = waiting.and_then(|run| {
            self.scenarios
                .get(run.scenario.as_ref()?)
                .and_then(|scenario| Some((run, scenario, &scenario.steps.get(run.step)?.op)))
        });
        let Some((run, scenario, Op::Select(_, offers, _))) = found else {
            return Err(Diagnostic::error("no choice is waiting")
                .with_code("no_choice")
                .with_hint("start a scenario first"));
        };
        let offer = number.checked_sub(1).and_then(|index| offers.get(*run.offered.get(index)?)).ok_or_else(|| {
            Diagnostic::error(format!("there is no option {number}"))
                .with_code("no_option")
                .with_hint(format!("choose from 1 to {}", run.offered.len()))
        })?;
        let mut run = Run { anchor: None, offered: Vec::new(), ..run.clone() };
        let text = self.text(&run, &offer.text);
        self.play.host.log.push(|| Event::Chosen { number, text });
        self.follow(&mut run, scenario, offer.target.as_ref().map_or(Flow::Next, Flow::Jump));
        self.play.state.story.run = Some(run);
        Ok(self.advance())
    }
}
