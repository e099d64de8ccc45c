//! Plays scenarios: a state machine that runs until it needs a choice or a fight's decision.

use serde::Serialize;

use super::functions::Words;
use super::work::{Work, price};
use super::{DeclaredActions, Op, Scenario, Scenarios, Step, Test, Word};
use crate::content::{Item, Registry, Ruleset};
use crate::event::Event;
use crate::loader::Suggestions;
use crate::session::{ActionRequest, Play, Run};
use crate::world::micros;
use crate::{Diagnostic, Id, Result};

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
    /// It waits for the host to carry out an action that it has declared, and then for
    /// [`Game::answer_action`](crate::Game::answer_action).
    #[non_exhaustive]
    Action {
        /// No other request of this session has it, so a host can tell one that it has carried out already.
        number: u64,
        /// The action.
        name: Id,
        /// Each parameter's value, of its declared type.
        arguments: serde_json::Map<String, serde_json::Value>,
    },
}

pub(crate) struct Runner<'p, 'a> {
    pub play: &'p mut Play<'a>,
    pub scenarios: &'a Scenarios,
    pub(super) declared: &'a DeclaredActions,
    /// What the line at hand has asked of the host.
    pub(super) requests: Vec<ActionRequest>,
    /// False for an action that runs by itself, in no scenario.
    pub(super) can_wait: bool,
    pub(super) work: Work,
}

/// What a step leads to.
pub(super) enum Flow<'s> {
    Next,
    Jump(&'s Word),
    Finish,
    Wait,
}

fn waiting_action(run: &Run) -> Option<Progress> {
    let ActionRequest { number, name, arguments } = run.requests.front()?.clone();
    Some(Progress::Action { number, name, arguments })
}

impl<'p, 'a> Runner<'p, 'a> {
    pub fn new(play: &'p mut Play<'a>, scenarios: &'a Scenarios, declared: &'a DeclaredActions) -> Self {
        Runner { play, scenarios, declared, requests: Vec::new(), can_wait: false, work: Work::default() }
    }

    /// Counts work as so many steps.
    pub(super) fn spend(&mut self, steps: u64) {
        self.work.spend(steps);
    }

    /// Counts so many battles, each of about so many attempts and rounds.
    pub(super) fn count_battles(&mut self, battles: u64, units: usize, attempts: f64, rounds: f64) {
        let each = units as f64 * attempts * (price::UNIT_IN_ATTEMPT + rounds * price::UNIT_IN_ROUND);
        self.work.spend(price::BATTLE);
        self.work.add_heavy((battles as f64 * each) as u64);
    }

    fn count_scripts(&mut self) {
        self.work.add_heavy(self.play.host.scripts.take_steps() / price::LUA_STEPS_PER_STEP);
    }

    /// An error if the run has worked for too long.
    pub(super) fn check_work(&mut self) -> Result<()> {
        self.count_scripts();
        let limit = self.play.host.content.limits.scenario_steps;
        if self.work.total() < limit {
            return Ok(());
        }
        let error = Diagnostic::error(format!("the scenario ran past the limit of {limit} steps without a choice"));
        Err(error.with_hint("look for a `goto` or a `switch_scene` that goes round for ever; battles count as many"))
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        let Registry { skills, abilities, buffs, characters, .. } = self.play.host.content;
        let ids = skills.items.len() + abilities.items.len() + buffs.items.len() + characters.items.len();
        self.spend(price::PROBLEM + ids as u64 / price::IDS_PER_STEP);
        self.play.host.log.report(diagnostic);
    }

    /// Evaluates something that may call a script, and counts the script's fault.
    pub(super) fn evaluate<T>(
        &mut self,
        run: &Run,
        evaluate: impl FnOnce(&mut Words<'_, '_>) -> Result<T>,
    ) -> Result<T> {
        let draws_before = self.play.state.random.draws();
        let outcome = evaluate(&mut Words { play: self.play, variables: &run.variables });
        self.spend((self.play.state.random.draws() - draws_before) / price::DICE_PER_STEP);
        if outcome.as_ref().is_err_and(Diagnostic::is_error) {
            self.spend(price::SCRIPT_FAULT);
        }
        outcome
    }

    /// Runs on until the run waits or ends.
    pub fn advance(&mut self) -> Progress {
        let Some(mut run) = self.play.state.story.run.take() else { return Progress::Ended };
        self.can_wait = true;
        // What scripts did before now is not this run's work.
        self.play.host.scripts.take_steps();
        let engine_rules = self.play.rules;
        let progress = self.drive(&mut run, engine_rules);
        self.use_rules(engine_rules);
        match progress {
            Progress::Ended => {
                self.leave_stepped_fight();
                self.play.host.log.push(|| Event::RunEnded {});
            }
            _ => self.play.state.story.run = Some(run),
        }
        progress
    }

    fn rules_of(&self, scenario: &Scenario) -> Option<&'a Item<Ruleset>> {
        self.play.host.content.rulesets.get(&scenario.header.rules.as_ref()?.text)
    }

    fn use_rules(&mut self, rules: &'a Item<Ruleset>) {
        self.play.rules = rules;
        self.play.state.world.set_turn_length(micros(rules.round_ms.0));
    }

    fn drive(&mut self, run: &mut Run, engine_rules: &'a Item<Ruleset>) -> Progress {
        if let Some(waiting) = waiting_action(run) {
            return waiting;
        } else if run.is_lost && self.play.state.fight.is_some() {
            return Progress::Fight;
        } else if run.is_lost && self.leave_lost(run).is_none() {
            return Progress::Ended;
        }
        loop {
            let current = run.scenario.as_ref().and_then(|id| self.scenarios.get(id));
            let Some(scenario) = current.or_else(|| self.next_in_scene(run)) else { return Progress::Ended };
            self.use_rules(self.rules_of(scenario).unwrap_or(engine_rules));
            let Some(step) = scenario.steps.get(run.step) else {
                run.scenario = None;
                continue;
            };
            match (&run.anchor, &step.op) {
                (Some(_), Op::Select(..)) if run.offered.is_empty() => run.anchor = None,
                (Some(_), Op::Select(..)) => return self.question(run, step),
                (Some(_), _) if self.play.state.fight.is_some() && !self.play.state.story.steps_fight => {
                    return Progress::Fight;
                }
                (Some(_), _) => {
                    run.anchor = None;
                    if !std::mem::take(&mut run.repeats_line) {
                        run.step += 1;
                    }
                }
                (None, _) => {
                    if let Err(fatal) = self.run_line(run, scenario, step) {
                        self.report(fatal.at(&step.span));
                        return Progress::Ended;
                    }
                    if let Some(waiting) = waiting_action(run) {
                        return waiting;
                    }
                }
            }
        }
    }

    /// Ends the scenario in which a run has lost its place, and gives the next of its scene. If there is none, the run
    /// has not moved on, so a choice is parked for when its line is put back.
    fn leave_lost(&mut self, run: &mut Run) -> Option<&'a Scenario> {
        let waiting = run.clone();
        run.is_lost = false;
        let next = self.next_in_scene(run);
        if next.is_none() && waiting.anchor.as_ref().is_some_and(|anchor| anchor.is_choice) {
            self.play.state.story.parked.push(waiting);
        }
        next
    }

    /// An error ends the run: it has worked for too long, or a battle's rules have failed.
    fn run_line(&mut self, run: &mut Run, scenario: &Scenario, step: &Step) -> Result<()> {
        self.work.begin_line(step);
        self.check_work()?;
        self.spend(1 + step.span.text().len() as u64 / price::LINE_BYTES_PER_STEP);
        let was_fighting = self.play.state.fight.is_some();
        let flow = match self.step(run, step) {
            Ok(flow) => flow,
            // The story must not go on as if that battle had been lost.
            Err(fault) if fault.code() == Some("rules") => {
                let start = if was_fighting { run.fight_start.take() } else { Some(scenario.anchor(run.step)) };
                if start.is_some() {
                    self.play.state.story.park_before_fight(Run { anchor: start, ..run.clone() });
                }
                return Err(fault);
            }
            Err(problem) => {
                self.report(problem.at(&step.span));
                Flow::Next
            }
        };
        if !self.play.state.story.steps_fight {
            run.fight_start = None;
        } else if !was_fighting {
            run.fight_start = Some(scenario.anchor(run.step));
        }
        self.count_scripts();
        self.work.end_line(step);
        let flow = if self.put_requests(run) { Flow::Wait } else { flow };
        self.follow(run, scenario, flow);
        Ok(())
    }

    fn follow(&mut self, run: &mut Run, scenario: &Scenario, flow: Flow<'_>) {
        match flow {
            Flow::Next => run.step += 1,
            Flow::Finish => run.scenario = None,
            Flow::Wait => run.anchor = Some(scenario.anchor(run.step)),
            Flow::Jump(label) => match scenario.label(label, &mut Suggestions::default()) {
                Ok(step) => run.step = step,
                Err(warning) => {
                    self.spend(scenario.labels.len() as u64 / price::IDS_PER_STEP);
                    self.report(warning);
                    run.step += 1;
                }
            },
        }
    }

    /// The first scenario of the scene that may play and has not in this visit.
    fn next_in_scene(&mut self, run: &mut Run) -> Option<&'a Scenario> {
        let scene = run.scene.clone()?;
        run.variables.clear();
        let next = self.scenarios.of_scene(&scene).find(|scenario| self.may_play(run, scenario))?;
        run.played.insert(next.id.clone());
        self.begin(run, next);
        Some(next)
    }

    pub(super) fn may_play(&mut self, run: &Run, scenario: &Scenario) -> bool {
        self.spend(1);
        let is_spent = run.played.contains(&scenario.id)
            || scenario.header.is_one_run && self.play.state.story.spent.contains(&scenario.id);
        !is_spent && scenario.header.condition.as_ref().is_none_or(|test| self.holds(run, test))
    }

    pub(super) fn begin(&mut self, run: &mut Run, scenario: &Scenario) {
        run.scenario = Some(scenario.id.clone());
        run.step = 0;
        run.fight_start = None;
        run.anchor = None;
        if scenario.header.is_one_run {
            self.play.state.story.spent.insert(scenario.id.clone());
        }
        let seed = self.play.state.seed;
        let header = scenario.header.other.iter().map(|(key, value)| (key.to_string(), value.as_str().into()));
        self.play.host.log.push(|| Event::ScenarioStarted {
            scenario: scenario.name().into(),
            seed,
            header: header.collect(),
        });
    }

    pub(super) fn enter(&mut self, run: &mut Run, scene: &str) {
        run.scene = Some(scene.into());
        run.scenario = None;
        run.played.clear();
        self.play.host.log.push(|| Event::SceneEntered { scene: scene.into() });
    }

    /// A condition that cannot be evaluated is reported, and does not hold.
    pub(super) fn holds(&mut self, run: &Run, test: &Test) -> bool {
        let Some(expr) = test else { return false };
        match self.evaluate(run, |words| expr.value(words)) {
            Ok(value) => value.is_true(),
            Err(problem) => {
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
        let no_choice =
            || Diagnostic::error("no choice is waiting").with_code("no_choice").with_hint("start a scenario first");
        let waiting = self.play.state.story.run.as_ref().filter(|run| run.anchor.is_some() && !run.is_lost);
        let waiting = waiting.ok_or_else(no_choice)?;
        let scenario = waiting.scenario.as_ref().and_then(|id| self.scenarios.get(id)).ok_or_else(no_choice)?;
        let Some(Step { op: Op::Select(_, offers, _), .. }) = scenario.steps.get(waiting.step) else {
            return Err(no_choice());
        };
        let offer =
            number.checked_sub(1).and_then(|index| offers.get(*waiting.offered.get(index)?)).ok_or_else(|| {
                Diagnostic::error(format!("there is no option {number}"))
                    .with_code("no_option")
                    .with_hint(format!("choose from 1 to {}", waiting.offered.len()))
            })?;
        let mut run = self.play.state.story.run.take().ok_or_else(no_choice)?;
        run.anchor = None;
        run.offered.clear();
        let text = self.text(&run, &offer.text);
        self.play.host.log.push(|| Event::Chosen { number, text });
        self.follow(&mut run, scenario, offer.target.as_ref().map_or(Flow::Next, Flow::Jump));
        self.play.state.story.run = Some(run);
        Ok(self.advance())
    }
}
