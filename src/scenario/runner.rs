//! Plays scenarios: a state machine that runs until it needs a choice or a fight's decision.

use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::actions::{Action, Arguments, check_form};
use super::functions::Words;
use super::{Op, Scenario, Scenarios, Step, Test, Text, Voice, Word};
use crate::content::Data;
use crate::event::Event;
use crate::session::{Play, Run};
use crate::{Diagnostic, Id, Result, Value};

/// A filled-in text may be this long, so that `set a ${a}${a}` in a loop meets a limit.
const LONGEST_TEXT: usize = 1 << 16;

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
    },
    /// It waits for the fight under way to end; [`Game::resume`](crate::Game::resume) then goes on.
    Fight,
}

pub(crate) struct Runner<'p, 'a> {
    pub play: &'p mut Play<'a>,
    pub scenarios: &'a Scenarios,
    /// Whether the host makes the allies' decisions in encounters.
    pub host_plays: bool,
    pub(super) steps: u64,
}

/// What a step leads to.
enum Flow<'s> {
    Next,
    Jump(&'s Word),
    Finish,
    Wait,
}

impl<'p, 'a> Runner<'p, 'a> {
    pub fn new(play: &'p mut Play<'a>, scenarios: &'a Scenarios, host_plays: bool) -> Self {
        Runner { play, scenarios, host_plays, steps: 0 }
    }

    /// Counts heavy work as so many steps.
    pub(super) fn spend(&mut self, steps: u64) {
        self.steps = self.steps.saturating_add(steps);
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.play.host.log.report(diagnostic);
    }

    /// Runs on until the run waits or ends.
    pub fn advance(&mut self) -> Progress {
        let Some(mut run) = self.play.state.story.run.take() else { return Progress::Ended };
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
                    let flow =
                        self.step(run, step).unwrap_or_else(|error| (self.report(error.at(&step.span)), Flow::Next).1);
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
            Flow::Jump(label) => match scenario.label(label) {
                Ok(step) => run.step = step,
                Err(warning) => (self.report(warning), run.step += 1).1,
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
        run.played.push(next.id.clone());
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
        (run.scene, run.scenario, run.played) = (Some(scene.into()), None, Vec::new());
        self.play.host.log.push(|| Event::SceneEntered { scene: scene.into() });
    }

    fn step<'s>(&mut self, run: &mut Run, step: &'s Step) -> Result<Flow<'s>> {
        match &step.op {
            Op::Say(voice, text, arguments) => {
                let (text, arguments) = (self.text(run, text), self.json(run, arguments));
                self.play.host.log.push(|| match voice {
                    Voice::Text => Event::Text { text, arguments },
                    Voice::Title => Event::Title { text },
                    Voice::Notify => Event::Notify { text },
                });
            }
            Op::Select(..) => {
                self.offer(run, step);
                if let Progress::Choice { prompt, options } = self.question(run, step)
                    && !options.is_empty()
                {
                    self.play.host.log.push(|| Event::Choice { prompt, options });
                    return Ok(Flow::Wait);
                }
            }
            Op::Goto(label) => return Ok(Flow::Jump(label)),
            Op::When { test, then, otherwise } => {
                return Ok(if self.holds(run, test) { then } else { otherwise }
                    .as_ref()
                    .map_or(Flow::Next, Flow::Jump));
            }
            Op::Set(name, value) => {
                _ = run.variables.insert(name.clone(), Value::from_word(&self.fill(run, &value.text)?))
            }
            Op::Flag(name, value) => {
                let value = Value::from_word(&self.fill(run, &value.text)?);
                self.play.state.world.stores.flags.set(name, value.into());
            }
            Op::Compute(name, expr, fallback) => {
                let value = match (expr.value(&mut Words { play: self.play, variables: &run.variables })?, fallback) {
                    (Value::Unset, Some(text)) => text.as_str().into(),
                    (Value::Unset, None) => {
                        return Err(Diagnostic::error(format!("`{name}` gets no value, as something here is not set"))
                            .with_hint("`set` each variable before it is used")
                            .at(&expr.span));
                    }
                    (value, _) => value,
                };
                run.variables.insert(name.clone(), value);
            }
            Op::SwitchScene(scene, arguments) => {
                let scene = self.fill(run, &scene.text)?;
                if !arguments.is_empty() {
                    self.cue("switch_scene", vec![scene.clone()], self.json(run, arguments));
                }
                self.enter(run, &scene);
                return Ok(Flow::Finish);
            }
            Op::Action { name, values, arguments } => {
                let filled = arguments.iter().map(|(key, value)| {
                    Ok((key.span.text().into(), self.fill(run, &value.text).map_err(|error| error.at(&value.span))?))
                });
                let (given, values) = (
                    Arguments(filled.collect::<Result<_>>()?),
                    values.iter().map(|value| self.fill_gaps(run, &value.text)).collect(),
                );
                // An unknown id is pointed at, as the static check does.
                let culprit = |error: &Diagnostic| {
                    let unknown = error.message().split('`').nth(1).filter(|_| error.code() == Some("unknown"))?;
                    let mut words = arguments.iter().map(|(_, value)| value).chain([name]);
                    words
                        .find(|word| word.text.split(',').any(|part| part == unknown))
                        .map(|word| word.span.narrowed_to(unknown))
                };
                self.act(&name.text, values, &given, 0)
                    .map_err(|error| culprit(&error).iter().fold(error, Diagnostic::at))?;
                return Ok(if self.play.state.fight.is_some() { Flow::Wait } else { Flow::Next });
            }
            Op::Cue { command, values, arguments } => {
                self.cue(
                    &command.text,
                    values.iter().map(|value| self.fill_gaps(run, &value.text)).collect(),
                    self.json(run, arguments),
                );
            }
            Op::Expect(test, condition) => self.expect(run, test, condition)?,
            Op::End => return Ok(Flow::Finish),
        }
        Ok(Flow::Next)
    }

    /// Runs one of the engine's actions, or one of a mod's or the host's; any other becomes a cue.
    pub fn act(&mut self, name: &str, values: Vec<String>, given: &Arguments, depth: u32) -> Result<()> {
        if let Some(action) = Action::named(name) {
            action.check_presence(|parameter| given.get(parameter).is_some())?;
            given
                .0
                .iter()
                .try_for_each(|(key, value)| action.takes(key).map_or(Ok(()), |takes| check_form(key, takes, value)))?;
            // What is wrong with the scenario's own line is a warning. A fault in a mod's file stays an error.
            return (action.run)(self, given)
                .map_err(|error| if error.span().is_some() { error } else { error.into_warning() });
        }
        let limits = &self.play.host.content.limits;
        if depth > limits.chain_depth || self.steps > limits.scenario_steps {
            return Err(Diagnostic::error(format!(
                "actions run one another past the limit of {} deep",
                limits.chain_depth
            ))
            .with_hint("look for a `ctx:run` that leads back to itself"));
        }
        let (mut data, mut stage) = (given.data(&[]), self.play.stage());
        data = Data::table(
            data.pairs()
                .iter()
                .cloned()
                .chain(Data::list(values.iter().map(|value| Value::from_word(value).into())).pairs().iter().cloned())
                .collect(),
        );
        let Some(outcome) = stage.scripts.act(&mut stage, name, &data) else {
            self.cue(
                name,
                values,
                given.0.iter().map(|(key, value)| (key.to_string(), value.as_str().into())).collect(),
            );
            return Err(super::check::unknown_action(name, std::iter::empty()));
        };
        let requests = std::mem::take(&mut stage.requests);
        self.spend(if outcome.is_ok() { 20 } else { 20_000 });
        outcome?;
        requests.into_iter().try_for_each(|(name, data)| {
            self.act(&name, Vec::new(), &Arguments::from_data(&data, &self.play.state.world), depth + 1)
        })
    }

    fn cue(&mut self, command: &str, values: Vec<String>, arguments: Map<String, Json>) {
        self.play.host.log.push(|| Event::Cue { command: command.into(), values, arguments });
    }

    fn expect(&mut self, run: &Run, test: &Test, condition: &str) -> Result<()> {
        let tested = test.as_ref().map_or(Ok((false, Vec::new())), |expr| {
            expr.test(&mut Words { play: self.play, variables: &run.variables })
        });
        let (passed, compared) = tested.unwrap_or_else(|error| (self.report(error), (false, Vec::new())).1);
        self.play.host.log.push(|| Event::Expectation { condition: condition.to_owned(), passed });
        let failure = || {
            Diagnostic::error(format!(
                "expected `{condition}`{}",
                compared.last().map_or(String::new(), |last| format!(", but {last}"))
            ))
            .with_code("expect")
        };
        let explained = || {
            compared
                .iter()
                .rev()
                .skip(1)
                .take(8)
                .rev()
                .fold(failure(), Diagnostic::with_note)
                .with_hint("fix the content, or the expectation")
        };
        if passed { Ok(()) } else { Err(explained()) }
    }

    /// A condition that cannot be evaluated is reported, and does not hold.
    fn holds(&mut self, run: &Run, test: &Test) -> bool {
        let Some(expr) = test else { return false };
        let value = expr.value(&mut Words { play: self.play, variables: &run.variables });
        value
            .map_err(|error| (self.spend(if error.is_error() { 20_000 } else { 0 }), self.report(error)))
            .is_ok_and(|value| value.is_true())
    }

    /// Decides which options of a `select` are on offer.
    pub(super) fn offer(&mut self, run: &mut Run, step: &Step) {
        let Op::Select(_, offers) = &step.op else { return };
        run.offered = (0..offers.len())
            .filter(|&index| offers[index].test.as_ref().is_none_or(|test| self.holds(run, test)))
            .collect();
    }

    fn question(&mut self, run: &Run, step: &Step) -> Progress {
        let Op::Select(prompt, offers) = &step.op else { return Progress::Ended };
        let options = run.offered.iter().filter_map(|&index| Some(self.text(run, &offers.get(index)?.text))).collect();
        Progress::Choice { prompt: self.text(run, prompt), options }
    }

    /// Takes option `number`, from 1, and runs on.
    pub fn choose(&mut self, number: usize) -> Result<Progress> {
        let waiting = self.play.state.story.run.as_ref().filter(|run| run.anchor.is_some());
        let found = waiting.and_then(|run| {
            self.scenarios
                .get(run.scenario.as_ref()?)
                .and_then(|scenario| Some((run, scenario, &scenario.steps.get(run.step)?.op)))
        });
        let Some((run, scenario, Op::Select(_, offers))) = found else {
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

    /// The chosen language's text, else the inline one.
    fn text(&self, run: &Run, text: &Text) -> String {
        let content = self.play.host.content;
        let translated = text.key.as_ref().and_then(|key| {
            content
                .locales
                .exact(key, &content.language)
                .cloned()
                .or_else(|| text.inline.is_empty().then(|| content.text(key)))
        });
        self.fill_gaps(run, translated.as_deref().unwrap_or(&text.inline))
    }

    fn json(&self, run: &Run, arguments: &[(Word, Word)]) -> Map<String, Json> {
        arguments.iter().map(|(key, value)| (key.text.clone(), self.fill_gaps(run, &value.text).into())).collect()
    }

    /// Fills in each `${name}`, for people to read. One that is not set shows as `?`.
    fn fill_gaps(&self, run: &Run, text: &str) -> String {
        self.substitute(run, text, Value::to_string).0
    }

    fn fill(&self, run: &Run, text: &str) -> Result<String> {
        match self.substitute(run, text, |value| {
            if let Value::Number(number) = value { number.to_string() } else { value.to_string() }
        }) {
            (_, Some(name)) => Err(Diagnostic::error(format!("`${{{name}}}` is not set"))
                .with_hint(format!("give it a value first, with `set {name} ...`"))),
            (filled, _) if filled.len() > LONGEST_TEXT.max(text.len()) => {
                Err(Diagnostic::error(format!("this is longer than the limit of {LONGEST_TEXT} bytes"))
                    .with_hint("keep values short"))
            }
            (filled, None) => Ok(filled),
        }
    }

    /// The text, and the first name in it that is not set.
    fn substitute(&self, run: &Run, mut text: &str, show: impl Fn(&Value) -> String) -> (String, Option<Id>) {
        let (mut filled, mut unset) = (String::new(), None);
        while let Some((before, (name, after))) = text
            .split_once("${")
            .and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
            .filter(|_| filled.len() <= LONGEST_TEXT)
        {
            let value = super::functions::lookup(self.play, &run.variables, name.trim());
            unset = unset.or_else(|| (value == Value::Unset).then(|| name.into()));
            filled.extend([before, &show(&value)]);
            text = after;
        }
        (filled + text, unset)
    }
}
