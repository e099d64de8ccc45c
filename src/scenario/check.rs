//! Finds a scenario's unknown labels, actions, functions, parameters and ids without running it.

use rustc_hash::FxHashSet;

use super::actions::{ACTIONS, Action};
use super::arguments::check_form;
use super::declared::{DeclaredActions, Mistake, unnamed_value};
use super::functions::{Takes, signature, standby_signature};
use super::{Op, Scenario, Scenarios, Step, Test, Variable, Word};
use crate::battle::Place;
use crate::content::{Kind, Registry};
use crate::diagnostic::{Diagnostics, near_miss, nearest};
use crate::expr::{Expr, MATH_FUNCTIONS, Mention, ROLLED_SIDES};
use crate::loader::Suggestions;
use crate::source::Span;
use crate::world::unknown_function;
use crate::{Diagnostic, Id};

/// The actions and functions that mods and the host add.
#[derive(Clone, Default)]
pub(crate) struct Vocabulary {
    /// Those of the `actions` that the run waits for.
    pub declared: DeclaredActions,
    pub actions: FxHashSet<Id>,
    pub functions: FxHashSet<Id>,
    /// The script that adds each, unless the host does.
    pub scripts: rustc_hash::FxHashMap<Id, crate::id::ScriptId>,
}

impl Vocabulary {
    /// The warning for a function that neither `builtin` nor the vocabulary has.
    pub fn unknown_function<'a>(&'a self, name: &str, builtin: impl Iterator<Item = &'a str>) -> Diagnostic {
        let known = builtin.chain(MATH_FUNCTIONS).chain(self.functions.iter().map(Id::as_str));
        match nearest(name, known) {
            _ if name == "d" => unknown_function(name).into_warning().with_hint(ROLLED_SIDES),
            Some(meant) => unknown_function(name).into_warning().suggest(Some(meant)),
            None => unknown_function(name)
                .into_warning()
                .grouped("unknown functions")
                .with_hint("a condition that uses it is false; a mod's script can add it in `functions`"),
        }
    }
}

pub(super) fn unknown_action<'a>(name: &str, added: impl Iterator<Item = &'a str>) -> Diagnostic {
    let warning = Diagnostic::warning(format!("unknown action `{name}`")).with_unknown_name(name);
    match near_miss(name, ACTIONS.iter().map(|action| action.name).chain(added)) {
        Some(meant) => warning.suggest(Some(meant)),
        None => warning
            .grouped("unknown actions")
            .with_hint("it goes to the host as a `cue` event; a mod's script can add it in `actions`"),
    }
}

pub(crate) fn check(scenarios: &Scenarios, content: &Registry, vocabulary: &Vocabulary, diagnostics: &mut Diagnostics) {
    let steps = scenarios.all().flat_map(|scenario| &scenario.steps);
    let spawns = steps.filter_map(|step| {
        if let Op::Action { name, arguments, .. } = &step.op { Some((name, arguments)) } else { None }
    });
    let spawns =
        spawns.filter(|(name, _)| name.text.eq_ignore_ascii_case("entity.spawn")).flat_map(|(_, arguments)| arguments);
    let spawned = spawns.filter(|(key, _)| key.text == "id").map(|(_, id)| id.text.as_str()).collect();
    let effects = content.skills.items.iter().flat_map(|skill| &skill.effects).map(|effect| effect.key.as_str());
    let mut checker = Checker {
        scenarios,
        content,
        vocabulary,
        spawned,
        assigned: scenarios.all().flat_map(|scenario| &scenario.steps).filter_map(assigned_name).collect(),
        effects: effects.collect(),
        steps_fights: false,
        suggestions: Suggestions::default(),
        diagnostics,
    };
    for scenario in scenarios.all() {
        checker.scenario(scenario);
    }
    super::translations::check(scenarios, &checker.assigned, &content.locales, checker.diagnostics);
}

fn assigned_name(step: &Step) -> Option<&str> {
    let (Op::Set(variable, _) | Op::Compute(variable, ..)) = &step.op else { return None };
    let (Variable::Local(name) | Variable::Flag(name)) = variable;
    Some(name)
}

/// Each definition that a scenario's actions name.
pub(crate) fn mentions(scenario: &Scenario) -> impl Iterator<Item = (Kind, &str, &Span)> {
    let actions = scenario.steps.iter().filter_map(|step| {
        if let Op::Action { name, arguments, .. } = &step.op {
            Some((Action::named(&name.text)?, arguments))
        } else {
            None
        }
    });
    actions
        .flat_map(|(action, arguments)| arguments.iter().map(move |(key, value)| (action.takes(&key.text), value)))
        .flat_map(|(takes, value)| {
            let kind = match takes {
                Some(Takes::Item(kind)) => Some(kind),
                Some(Takes::Who | Takes::Team) => Some(Kind::Character),
                _ => None,
            };
            value.text.split(',').filter_map(move |id| Some((kind?, id, &value.span)))
        })
}

/// A command that goes to the host never jumps, though it may be written as if it did.
fn ignored_jump(scenario: &Scenario, command: &str, values: &[Word], arguments: &[(Word, Word)]) -> Option<Diagnostic> {
    const ALWAYS_JUMPS: [&str; 2] = ["goto", "else"];
    const MAY_JUMP: [&str; 9] = ["then", "jump", "next", "label", "target", "success", "pass", "fail", "failure"];

    let is_label = |text: &str| scenario.labels.contains_key(text);
    let is_marked = |word: &Word| !word.quoted && word.text.strip_prefix(':').is_some_and(is_label);
    let is_jump = |(key, value): &&(Word, Word)| {
        let key = key.text.trim_start_matches("on_");
        ALWAYS_JUMPS.contains(&key) || is_marked(value) || MAY_JUMP.contains(&key) && is_label(&value.text)
    };
    let jump = arguments.iter().find(is_jump).map(|(_, value)| value).or(values.iter().find(|word| is_marked(word)))?;
    let warning = Diagnostic::warning(format!("this jump is never taken, as `{command}` is a cue for the host"))
        .with_hint("the run goes on with the next line; to branch, write `when \"condition\" -> :yes else=no`");
    Some(warning.grouped("jumps of cues").at(&jump.span))
}

struct Checker<'a> {
    scenarios: &'a Scenarios,
    content: &'a Registry,
    vocabulary: &'a Vocabulary,
    /// The entities that some scenario spawns.
    spawned: FxHashSet<&'a str>,
    /// The variables and flags that some scenario sets.
    assigned: FxHashSet<&'a str>,
    /// The keys of the skills' collection effects.
    effects: FxHashSet<&'a str>,
    /// Whether the scenario at hand has a `battle.start`, after which a tag such as `d2` names a unit.
    steps_fights: bool,
    suggestions: Suggestions,
    diagnostics: &'a mut Diagnostics,
}

impl Checker<'_> {
    fn scenario(&mut self, scenario: &Scenario) {
        let header = &scenario.header;
        let starts_fight =
            |step: &Step| matches!(&step.op, Op::Action { name, .. } if name.text.eq_ignore_ascii_case("battle.start"));
        self.steps_fights = scenario.steps.iter().any(starts_fight);
        if let Some(test) = &header.condition {
            self.test(test);
        }
        if let Some(rules) = &header.rules {
            self.value("rules", Takes::Item(Kind::Ruleset), &rules.text, &rules.span);
        }
        if let Some(after) = &header.after
            && let Err(unknown) = self.scenarios.named(&after.text)
        {
            self.diagnostics.push(unknown.into_warning().at(&after.span));
        }
        for step in &scenario.steps {
            let mut labels: Vec<&Word> = Vec::new();
            match &step.op {
                Op::Goto(label) => labels.push(label),
                Op::When { test, then, otherwise } => {
                    self.test(test);
                    labels.extend(then.iter().chain(otherwise));
                }
                Op::Select(_, offers, _) if offers.is_empty() => {
                    self.diagnostics.push(
                        Diagnostic::warning("this `select` has no options")
                            .with_hint("follow it with `option \"Text\" -> :label` lines")
                            .at(&step.span),
                    );
                }
                Op::Select(_, offers, _) => {
                    for test in offers.iter().flat_map(|offer| &offer.test) {
                        self.test(test);
                    }
                    labels.extend(offers.iter().flat_map(|offer| &offer.target));
                }
                Op::Expect(test, _) => self.test(test),
                Op::Compute(_, expr, _) => self.expression(expr),
                Op::Action { name, values, arguments } => self.action(name, values, arguments, &step.span),
                Op::Cue { command, values, arguments } => {
                    self.diagnostics.extend(ignored_jump(scenario, command, values, arguments));
                }
                Op::SwitchScene(scene, _) if self.scenarios.of_scene(&scene.text).next().is_none() => {
                    // A scene without scenarios may well be one of the host's own.
                    let warning = || {
                        Diagnostic::warning(format!("no scenario plays in the scene `{}`", scene.text)).at(&scene.span)
                    };
                    self.diagnostics.extend(
                        near_miss(&scene.text, self.suggestions.among(self.scenarios.scenes()))
                            .map(|meant| warning().suggest(Some(meant))),
                    );
                }
                _ => {}
            }
            self.diagnostics
                .extend(labels.into_iter().filter_map(|label| scenario.label(label, &mut self.suggestions).err()));
        }
    }

    fn action(&mut self, name: &Word, values: &[Word], arguments: &[(Word, Word)], line: &Span) {
        if self.vocabulary.declared.has(&name.text) {
            return self.declared_action(&name.text, values, arguments, line);
        }
        let added = &self.vocabulary.actions;
        let gives_way = |action: &&Action| action.is_standby && added.contains(name.text.as_str());
        let Some(action) = Action::named(&name.text).filter(|action| !gives_way(action)) else {
            if !added.contains(name.text.as_str()) {
                self.diagnostics.push(unknown_action(&name.text, added.iter().map(Id::as_str)).at(&name.span));
            }
            return;
        };
        let names = || action.parameters.iter().map(|(name, _)| name.trim_end_matches('?')).filter(|name| *name != "*");
        let listed = || format!("it takes {}", names().map(|name| format!("`{name}=`")).collect::<Vec<_>>().join(", "));
        for (key, value) in arguments {
            match action.takes(&key.text) {
                Some(takes) => self.value(&key.text, takes, &value.text, &value.span),
                None => {
                    let warning =
                        Diagnostic::warning(format!("`{}` has no parameter `{}`", action.name, key.text)).at(&key.span);
                    self.diagnostics.push(match nearest(&key.text, names()) {
                        Some(meant) => warning.suggest(Some(meant)),
                        None => warning.with_hint(listed()).grouped(format!("parameters of {}", action.name)),
                    });
                }
            }
        }
        let unnamed = |value: &Word| {
            Diagnostic::warning(format!("`{}` does not use this value, as it has no name", action.name)).at(&value.span)
        };
        self.diagnostics.extend(
            values
                .first()
                .map(|value| unnamed(value).with_hint(listed() + ", with no spaces around `=` or after a comma")),
        );
        let is_given = |name: &str| {
            arguments.iter().any(|(key, value)| {
                crate::content::fold_key(&key.text) == crate::content::fold_key(name) && !value.text.is_empty()
            })
        };
        self.diagnostics.extend(action.check_presence(is_given).err().map(|warning| warning.at(line)));
    }

    fn declared_action(&mut self, name: &str, values: &[Word], arguments: &[(Word, Word)], line: &Span) {
        let given: Vec<(&str, Option<&str>)> = (arguments.iter())
            .map(|(key, value)| (key.span.text(), Some(value.text.as_str()).filter(|word| !word.contains("${"))))
            .collect();
        let mistakes = self.vocabulary.declared.read(name, &given, self.content).err();
        for Mistake { argument, warning } in mistakes.into_iter().flatten() {
            self.diagnostics.push(warning.at(argument.map_or(line, |position| &arguments[position].1.span)));
        }
        self.diagnostics.extend(values.first().map(|value| unnamed_value(name).at(&value.span)));
    }

    fn value(&mut self, parameter: &str, takes: Takes, value: &str, span: &Span) {
        let content = self.content;
        let problem = match takes {
            _ if value.contains("${") || value.is_empty() => None,
            Takes::Item(Kind::Resource) => content.resource(value).err(),
            Takes::Ranked => content.ranked(value).err(),
            Takes::Who if self.steps_fights && Place::from_tag(value).is_some() => None,
            Takes::Item(kind) if content.table(kind).entry(value).is_some() => None,
            Takes::Item(kind) => Some(self.suggestions.unknown_item(content, kind, value)),
            Takes::Team => {
                for who in value.split(',') {
                    self.value(parameter, Takes::Who, who.trim(), &span.narrowed_to(who));
                }
                None
            }
            Takes::Who if content.characters.get(value).is_some() || self.spawned.contains(value) => None,
            Takes::Who => {
                let known = content
                    .characters
                    .items
                    .iter()
                    .map(|character| character.meta.id().as_str())
                    .chain(self.spawned.iter().copied());
                Some(
                    Diagnostic::unknown("character or entity", value, self.suggestions.among(known))
                        .or_hint("define it as a `character` in a mod, or create it with `entity.spawn`"),
                )
            }
            _ => check_form(parameter, takes, value).err(),
        };
        self.diagnostics.extend(problem.map(|problem| problem.into_warning().at(span)));
    }

    fn effect(&mut self, key: &str, span: &Span) {
        if !self.effects.contains(key) {
            let warning = Diagnostic::unknown("effect", key, self.suggestions.among(self.effects.iter().copied()));
            self.diagnostics.push(warning.into_warning().or_hint("no skill's `Effects` have this `Key`").at(span));
        }
    }

    fn test(&mut self, test: &Test) {
        if let Some(expr) = test {
            self.expression(expr);
        }
    }

    /// Any word may be a flag of the host's, so only one that looks like dice is worth a warning.
    fn name(&mut self, expr: &Expr, word: &str, span: &Span) {
        if !self.assigned.contains(word)
            && let Some(hint) = expr.notation_hint(word)
        {
            let warning = Diagnostic::warning(format!("`{word}` is read as a flag, which no scenario sets"));
            self.diagnostics.push(warning.with_hint(hint).at(span));
        }
    }

    fn expression(&mut self, expr: &Expr) {
        for mention in expr.mentions() {
            let (function, words, span) = match mention {
                Mention::Call(function, words, span) => (function, words, span),
                Mention::Name(name, span) => {
                    self.name(expr, &name.whole, &span);
                    continue;
                }
            };
            if let ("effect", [Some((key, span))]) = (function.as_str(), words.as_slice()) {
                self.effect(key, span);
            }
            let is_added = self.vocabulary.functions.contains(function);
            let standby = || standby_signature(function, words.len()).filter(|_| !is_added);
            match signature(function, words.len()).or_else(standby) {
                Some(Ok(takes)) => {
                    for (takes, word) in takes.iter().zip(words) {
                        if let Some((id, span)) = word {
                            self.value(function, *takes, &id, &span);
                        }
                    }
                }
                Some(Err(warning)) => self.diagnostics.push(warning.at(&span)),
                None if is_added => {}
                None => self.diagnostics.push(
                    self.vocabulary.unknown_function(function, super::all_functions().map(|(name, _)| *name)).at(&span),
                ),
            }
        }
    }
}
