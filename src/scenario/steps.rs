//! What each step of a scenario does.

use serde_json::{Map, Value as Json};

use super::actions::Action;
use super::arguments::{Arguments, check_form};
use super::runner::{Flow, Progress, Runner};
use super::work::price;
use super::{Op, Step, Test, Variable, Word};
use crate::battle::Request;
use crate::content::Data;
use crate::event::Event;
use crate::expr::Expr;
use crate::session::Run;
use crate::{Diagnostic, Result, Value};

/// How many comparisons a failed `expect` shows beside its last.
const COMPARISONS_SHOWN: usize = 8;

impl Runner<'_, '_> {
    pub(super) fn step<'s>(&mut self, run: &mut Run, step: &'s Step) -> Result<Flow<'s>> {
        match &step.op {
            Op::Say(text, arguments) => {
                self.log_event(Event::Text { text: self.text(run, text), arguments: self.json(run, arguments) });
            }
            Op::Title(text) => self.log_event(Event::Title { text: self.text(run, text) }),
            Op::Notify(text) => self.log_event(Event::Notify { text: self.text(run, text) }),
            Op::Select(..) => {
                self.offer(run, step);
                if let Progress::Choice { prompt, options, arguments } = self.question(run, step)
                    && !options.is_empty()
                {
                    self.log_event(Event::Choice { prompt, options, arguments });
                    return Ok(Flow::Wait);
                }
            }
            Op::Goto(label) => return Ok(Flow::Jump(label)),
            Op::When { test, then, otherwise } => {
                let target = if self.holds(run, test) { then } else { otherwise };
                return Ok(target.as_ref().map_or(Flow::Next, Flow::Jump));
            }
            Op::Set(variable, value) => {
                let value = Value::from_word(&self.fill(run, &value.text)?);
                self.store(run, variable, value);
            }
            Op::Compute(variable, expr, fallback) => {
                let value = self.compute(run, expr, fallback.as_deref())?;
                self.store(run, variable, value);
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
                self.action(run, name, values, arguments)?;
                if self.play.state.story.steps_fight {
                    // What the line did may have decided the fight.
                    let ended = self.play.go_on(None, |_, _| Ok(()))?;
                    self.count_fight(ended);
                    return Ok(Flow::Next);
                }
                return Ok(if self.play.state.fight.is_some() { Flow::Wait } else { Flow::Next });
            }
            Op::Cue { command, values, arguments } => {
                let values = values.iter().map(|value| self.fill_gaps(run, &value.text)).collect();
                self.cue(command, values, self.json(run, arguments));
            }
            Op::Expect(test, condition) => self.expect(run, test, condition)?,
            Op::End => return Ok(Flow::Finish),
        }
        Ok(Flow::Next)
    }

    fn log_event(&mut self, event: Event) {
        if let Event::Text { text, .. } | Event::Title { text } | Event::Notify { text } = &event {
            self.spend(text.len() as u64 / price::TEXT_BYTES_PER_STEP);
        }
        self.play.host.log.push(|| event);
    }

    pub(super) fn cue(&mut self, command: &str, values: Vec<String>, arguments: Map<String, Json>) {
        let texts = values.iter().map(String::as_str).chain(arguments.values().filter_map(Json::as_str));
        self.spend(texts.map(|text| text.len() as u64 / price::TEXT_BYTES_PER_STEP).sum());
        self.log_event(Event::Cue { command: command.into(), values, arguments });
    }

    fn store(&mut self, run: &mut Run, variable: &Variable, value: Value) {
        if let Value::Text(text) = &value {
            self.spend(text.len() as u64 / price::TEXT_BYTES_PER_STEP);
        }
        match variable {
            Variable::Local(name) => {
                run.variables.insert(name.clone(), value);
            }
            Variable::Flag(name) => self.play.state.world.set_flag(name, value.into()),
        }
    }

    fn compute(&mut self, run: &Run, expr: &Expr, fallback: Option<&str>) -> Result<Value> {
        match (self.evaluate(run, |words| expr.value(words))?, fallback) {
            (Value::Unset, Some(text)) => Ok(text.into()),
            (Value::Unset, None) => Err(Diagnostic::error("this gives no value, as something in it is not set")
                .with_hint("give each variable a value before it is used, and put a text in quotes")
                .at(&expr.span)),
            (value, _) => Ok(value),
        }
    }

    fn action(&mut self, run: &Run, name: &Word, values: &[Word], arguments: &[(Word, Word)]) -> Result<()> {
        let mut given = Arguments::default();
        for (key, value) in arguments {
            let filled = self.fill(run, &value.text).map_err(|error| {
                if let Some(action) = Action::named(&name.text) {
                    action.clear_results(&mut self.play.state.world);
                }
                error.at(&value.span)
            })?;
            given.0.push((key.span.text().into(), filled));
        }
        let values = values.iter().map(|value| self.fill_gaps(run, &value.text)).collect();
        self.act(&name.text, values, &given, 0).map_err(|problem| {
            // An unknown id is pointed at, as the static check does.
            let culprit = problem.unknown_name().and_then(|unknown| {
                let mut words = arguments.iter().map(|(_, value)| value).chain([name]);
                let word = words.find(|word| word.text.split(',').any(|part| part.trim() == unknown))?;
                Some(word.span.narrowed_to(unknown))
            });
            match culprit {
                Some(span) => problem.at(&span),
                None => problem,
            }
        })
    }

    /// Runs one of the engine's actions, or one of a mod's or the host's; any other becomes a cue.
    pub fn act(&mut self, name: &str, values: Vec<String>, given: &Arguments, depth: u32) -> Result<()> {
        if self.declared.has(name) {
            return self.request(name, &values, given);
        }
        let gives_way = |action: &&Action| action.is_standby && self.play.host.scripts.has_action(name);
        let Some(action) = Action::named(name).filter(|action| !gives_way(action)) else {
            return self.act_by_script(name, values, given, depth);
        };
        if self.play.state.check_no_fight().is_ok() {
            action.clear_results(&mut self.play.state.world);
        }
        action.check_presence(|parameter| given.get(parameter).is_some())?;
        for (key, value) in given.0.iter().filter(|(_, value)| !value.is_empty()) {
            if let Some(takes) = action.takes(key) {
                check_form(key, takes, value)?;
            }
        }
        // What is wrong with the scenario's own line is a warning. A fault in a mod's file stays an error, as does a
        // refused decision, after which all the rest of a fight would go astray.
        let stays_an_error =
            |error: &Diagnostic| error.span().is_some() || action.is_standby && action.name.starts_with("battle.");
        (action.run)(self, given).map_err(|error| if stays_an_error(&error) { error } else { error.into_warning() })
    }

    fn act_by_script(&mut self, name: &str, values: Vec<String>, given: &Arguments, depth: u32) -> Result<()> {
        let limits = &self.play.host.content.limits;
        if depth > limits.chain_depth {
            let message = format!("actions run one another past the limit of {} deep", limits.chain_depth);
            return Err(Diagnostic::error(message).with_hint("look for a `ctx:run` that leads back to itself"));
        }
        let positional = Data::list(values.iter().map(|value| Value::from_word(value).into()));
        let data = Data::table([given.data(&[]).pairs(), positional.pairs()].concat());
        let Some(outcome) = self.play.stage().act(name, &data) else {
            let arguments = given.0.iter().map(|(key, value)| (key.to_string(), value.as_str().into())).collect();
            self.cue(name, values, arguments);
            return Err(super::check::unknown_action(name, std::iter::empty()));
        };
        self.spend(if outcome.is_ok() { price::SCRIPT_ACTION } else { price::SCRIPT_FAULT });
        for Request { action, arguments } in outcome? {
            self.check_work()?;
            self.act(&action, Vec::new(), &Arguments::from_data(&arguments, &self.play.state.world), depth + 1)?;
        }
        Ok(())
    }

    fn expect(&mut self, run: &Run, test: &Test, condition: &str) -> Result<()> {
        let tested = test.as_ref().map(|expr| self.evaluate(run, |words| expr.test(words)));
        let (passed, mut compared) = match tested {
            Some(Ok(outcome)) => outcome,
            Some(Err(problem)) => {
                self.report(problem);
                (false, Vec::new())
            }
            None => (false, Vec::new()),
        };
        self.log_event(Event::Expectation { condition: condition.to_owned(), passed });
        if passed {
            return Ok(());
        }
        let last = compared.pop().map_or(String::new(), |last| match last.strip_prefix(&format!("`{condition}`")) {
            Some(values) => format!(", but it{values}"),
            None => format!(", but {last}"),
        });
        let failure = Diagnostic::error(format!("expected `{condition}`{last}")).with_code("expect");
        let earlier = compared.split_off(compared.len().saturating_sub(COMPARISONS_SHOWN));
        Err(earlier.into_iter().fold(failure, Diagnostic::with_note).with_hint("fix the content, or the expectation"))
    }
}
