//! The actions that a host declares and carries out itself, while the run waits for its answer.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json};

use super::actions::Action;
use super::arguments::{Arguments, truth};
use super::runner::{Progress, Runner};
use crate::content::{
    self, Data, Declaring, Key, Keys, Member, Node, Reader, Reading, Registry, Type, fold_key, unknown_item,
};
use crate::event::Event;
use crate::expr::parse_number;
use crate::session::{ActionRequest, Run};
use crate::source::SourceFile;
use crate::{Diagnostic, Id, Result, Value};

/// The flag that holds the host's last answer.
const RESULT: &str = "action.result";

#[derive(Clone, Default)]
pub(crate) struct DeclaredActions {
    parameters: BTreeMap<Id, Keys>,
    /// With no host to answer, each is a cue, and the run goes on.
    pub are_cues: bool,
}

/// What is wrong with a use of an action. The warning has no place.
pub(super) struct Mistake {
    /// The position of the argument that is to blame.
    pub argument: Option<usize>,
    pub warning: Diagnostic,
}

impl DeclaredActions {
    pub fn names(&self) -> impl Iterator<Item = &Id> {
        self.parameters.keys()
    }

    pub fn has(&self, name: &str) -> bool {
        self.parameters.contains_key(name)
    }

    /// Reads an object that has each action's parameters under its name, and gives the problems.
    ///
    /// `is_native` knows the actions that the host has added as functions.
    pub fn declare(&mut self, all: &Node, content: &Registry, is_native: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
        let formulas = FxHashMap::default();
        let mut reader = Reader::new(&content.limits, &formulas);
        let other_kinds: Vec<Id> = content.others.keys().cloned().collect();
        let former_ids = &content.declarations.former_ids;
        if !all.is_object() {
            return vec![misshapen("the actions", all)];
        }
        for Member { key: name, key_span, value, .. } in all.members() {
            let refusal = |reason: &str| {
                Diagnostic::error(format!("`{name}` {reason}")).with_hint("declare it under another name").at(key_span)
            };
            if name.is_empty() || name.contains(|c: char| c.is_whitespace() || "=\"".contains(c)) {
                reader.diagnostics.push(refusal("cannot be written in a scenario"));
            } else if Action::named(name).is_some_and(|own| !own.is_standby) {
                reader.diagnostics.push(refusal("is one of the engine's own actions"));
            } else if is_native(name) {
                reader.diagnostics.push(refusal("is an action that the host has added already"));
            } else if !value.is_object() && !matches!(&value.json, content::Json::Array(none) if none.is_empty()) {
                reader.diagnostics.push(misshapen(&format!("the parameters of `{name}`"), value));
            } else {
                let mut declaring = Declaring { reader: &mut reader, other_kinds: &other_kinds, former_ids };
                let keys = if value.is_object() { declaring.keys(value) } else { Keys::default() };
                reader.diagnostics.extend(keys.iter().filter_map(unwritable));
                self.parameters.insert(name.clone(), keys);
            }
        }
        reader.diagnostics
    }

    /// The arguments as the host gets them, with defaults. An argument without a word is not known before the run.
    pub(super) fn read(
        &self,
        name: &str,
        given: &[(&str, Option<&str>)],
        content: &Registry,
    ) -> Result<Map<String, Json>, Vec<Mistake>> {
        let keys = self.parameters.get(name).map_or(&[][..], |keys| keys);
        let mut mistakes = Vec::new();
        for (position, (written, _)) in given.iter().enumerate() {
            if !keys.iter().any(|key| key.answers_to(&fold_key(written))) {
                mistakes.push(Mistake { argument: Some(position), warning: no_parameter(name, written, keys) });
            }
        }
        let mut arguments = Map::new();
        for key in keys {
            let gives_it =
                |(written, word): &(&str, Option<&str>)| key.answers_to(&fold_key(written)) && *word != Some("");
            let argument = given.iter().rposition(gives_it);
            let value = match argument.map(|position| given[position].1) {
                Some(Some(word)) => read_word(key, word, content),
                None if key.required => Err(Diagnostic::warning(format!("`{name}` needs `{}`", key.name()))
                    .with_hint(format!("add `{}=...`, of the type `{}`", key.name(), key.takes))),
                _ => Ok(key.default.clone()),
            };
            match value {
                Ok(Json::Null) => {}
                Ok(value) => _ = arguments.insert(key.name().to_string(), value),
                Err(warning) => mistakes.push(Mistake { argument, warning }),
            }
        }
        if mistakes.is_empty() { Ok(arguments) } else { Err(mistakes) }
    }
}

fn misshapen(what: &str, node: &Node) -> Diagnostic {
    Diagnostic::error(format!("{what} are an object, not {}", node.described()))
        .with_hint(r#"write them as { "gold.give": { "amount": "integer" } }"#)
        .at(&node.span)
}

/// The error for a parameter of a type that is more than a word, or a list of words.
fn unwritable(key: &Key) -> Option<Diagnostic> {
    let word = if let Type::List(item) = &key.takes { item } else { &key.takes };
    if matches!(word, Type::Bool | Type::Number(_) | Type::Text | Type::Reference(_) | Type::Choice(_) | Type::Any) {
        return None;
    }
    let error = Diagnostic::error(format!("a parameter of an action cannot be of the type `{}`", key.takes));
    let hint = "use a number, `boolean`, `text`, `any`, a kind, choices such as `a|b`, or a list of one of those";
    Some(error.with_hint(hint).at(key.span.as_ref()?))
}

fn no_parameter(action: &str, written: &str, keys: &[Key]) -> Diagnostic {
    let names = || keys.iter().map(|key| key.name().as_str());
    let listed = names().map(|name| format!("`{name}=`")).collect::<Vec<_>>().join(", ");
    Diagnostic::warning(format!("`{action}` has no parameter `{written}`"))
        .suggest(crate::diagnostic::nearest(written, names()))
        .or_hint(format!("it takes {}", if keys.is_empty() { "none" } else { &listed }))
}

pub(super) fn unnamed_value(action: &str) -> Diagnostic {
    Diagnostic::warning(format!("`{action}` takes no value without a name"))
        .with_hint("write each as `name=value`, with no spaces around `=` or after a comma")
}

fn read_word(key: &Key, word: &str, content: &Registry) -> Result<Json> {
    let json = match (&key.takes, truth(word)) {
        (Type::Any, _) => return Ok(Data::from(Value::from_word(word)).to_json()),
        (Type::Bool, Some(truth)) => content::Json::Bool(truth),
        (Type::Number(_), _) if let Some(number) = parse_number(word) => content::Json::Number(number),
        _ => content::Json::Text(word.into()),
    };
    let formulas = FxHashMap::default();
    let mut reader = Reader::new(&content.limits, &formulas);
    let mut reading = Reading { reader: &mut reader, former_ids: &content.declarations.former_ids };
    let value = reading.named(key.name(), &key.takes, &Node { json, span: SourceFile::loose("", word).whole() });
    if let Some(link) = reader.links.iter().find(|link| content.linked(link).is_none()) {
        let kind = link.target.kinds().next().unwrap_or_default();
        return Err(unknown_item(kind, &link.id, content.table_of(kind)).into_warning());
    }
    value.ok_or_else(|| {
        let problem = reader.diagnostics.last();
        let warning = Diagnostic::warning(problem.map_or("this value is wrong", Diagnostic::message));
        warning.with_hint(problem.and_then(Diagnostic::hint).unwrap_or("write no spaces around `=`"))
    })
}

impl Runner<'_, '_> {
    /// Asks the host to carry out one of its actions. It is asked for nothing that does not fit its declaration.
    pub(super) fn request(&mut self, name: &str, values: &[String], given: &Arguments) -> Result<()> {
        let given: Vec<_> = given.0.iter().map(|(key, word)| (key.as_str(), Some(word.as_str()))).collect();
        let arguments = match self.declared.read(name, &given, self.play.host.content) {
            Ok(arguments) if values.is_empty() => arguments,
            refused => {
                self.play.state.world.set_flag(RESULT, Data::Nil);
                let first = refused.err().and_then(|mistakes| mistakes.into_iter().next());
                return Err(first.map_or_else(|| unnamed_value(name), |mistake| mistake.warning));
            }
        };
        if self.declared.are_cues || !self.can_wait {
            self.cue(name, Vec::new(), arguments);
            return Ok(());
        }
        let number = self.play.state.story.requests_made.saturating_add(1);
        self.play.state.story.requests_made = number;
        self.requests.push(ActionRequest { number, name: name.into(), arguments });
        Ok(())
    }

    /// Has the run wait for what its line has asked of the host, if that is anything.
    pub(super) fn put_requests(&mut self, run: &mut Run) -> bool {
        for request in std::mem::take(&mut self.requests) {
            let ActionRequest { number, name, arguments } = request.clone();
            self.play.host.log.push(|| Event::ActionRequested { number, name, arguments });
            run.requests.push_back(request);
        }
        !run.requests.is_empty()
    }

    /// Takes the host's answer to the action that is waiting, and runs on.
    pub fn answer(&mut self, number: Option<u64>, result: Value) -> Result<Progress> {
        let refusal = |message: String| {
            Diagnostic::error(message).with_code("no_action").with_hint("`resume` says what the run is waiting for")
        };
        let run = self.play.state.story.run.as_mut().filter(|run| !run.requests.is_empty());
        let requests = &mut run.ok_or_else(|| refusal("no action is waiting for an answer".to_owned()))?.requests;
        if let Some(other) = number.filter(|number| *number != requests[0].number) {
            return Err(refusal(format!("the action that is waiting is number {}, not {other}", requests[0].number)));
        }
        requests.pop_front();
        self.play.state.world.set_flag(RESULT, result.into());
        Ok(self.advance())
    }
}
