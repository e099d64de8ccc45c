//! What may be typed at a cursor.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::names::{Expects, KeySet, Name, Place, Quoting, Role, Sort, is_in_word, is_quote};
use super::{Analysis, describe, manual};
use crate::Id;
use crate::battle::ENGINE_EVENTS;
use crate::content::{ENGINE_STATS, KIND_OF_KINDS, Kind, fold_key};
use crate::engine::Library;
use crate::expr::MATH_FUNCTIONS;
use crate::loader::{Role as ScriptRole, is_manifest};
use crate::scenario::{ACTIONS, COMMANDS, HEADER_KEYS, all_functions};
use crate::source::{SourceFile, extension, folder_of};
use crate::world::{CONDITION_FUNCTIONS, STANDBY_FUNCTIONS};

/// It is put in at the cursor, so that there is a word to ask about even where nothing has been typed.
const FILLER: char = '_';

pub(crate) struct Completion {
    pub label: Id,
    pub offer: Offer,
    /// A few words beside the label.
    pub detail: String,
    /// Markdown.
    pub doc: String,
    pub replaces: Range<usize>,
    pub text: String,
}

#[derive(Clone)]
pub(crate) enum Offer {
    Key,
    Parameter,
    Choice,
    Name(Sort),
}

struct Candidate {
    label: Id,
    detail: String,
    doc: String,
}

impl Candidate {
    fn plain(label: impl Into<Id>) -> Candidate {
        Candidate { label: label.into(), detail: String::new(), doc: String::new() }
    }
}

impl Analysis {
    pub fn complete(&self, file: &Arc<SourceFile>, offset: usize) -> Vec<Completion> {
        let mut text = file.text.clone();
        text.insert(offset, FILLER);
        let filled = SourceFile::new(file.path.clone(), file.inner.clone(), file.mod_id.clone(), text);
        let mut around = self.walks_through(&filled).concat();
        let is_at_cursor =
            |name: &mut Name| Arc::ptr_eq(&name.span.file, &filled) && name.span.range().contains(&offset);
        let at_cursor: Vec<Name> = around.extract_if(.., is_at_cursor).collect();

        let mut completions = Vec::new();
        let mut seen = FxHashSet::default();
        for name in &at_cursor {
            let rest = &filled.text[offset + FILLER.len_utf8()..name.span.range().end];
            let end = offset + rest.find(|c| !is_in_word(c) && !"./-".contains(c)).unwrap_or(rest.len());
            let after = file.text[end..].trim_start_matches(is_quote).trim_start_matches(' ');
            let is_key = at_cursor.iter().any(|other| matches!(other.expects, Expects::Key(_)));
            for (offer, Candidate { label, detail, doc }) in self.offers(name, &around) {
                if seen.insert(label.clone()) {
                    let text = written(&label, name, &offer, after, is_key);
                    completions.push(Completion {
                        label,
                        offer,
                        detail,
                        doc,
                        replaces: name.span.range().start..end,
                        text,
                    });
                }
            }
        }
        completions
    }

    /// `around` are the other names of the cursor's file, and of the files that it is read with.
    fn offers(&self, name: &Name, around: &[Name]) -> Vec<(Offer, Candidate)> {
        let all = |offer: Offer, found: Vec<Candidate>| found.into_iter().map(move |found| (offer.clone(), found));
        match (&name.expects, &name.role) {
            (Expects::Key(set), _) => all(Offer::Key, missing_keys(set, &name.text)).collect(),
            (Expects::Parameter(set), _) => {
                let candidate = |parameter: &&str| Candidate {
                    detail: set.action.map(|action| describe::parameter(action, parameter)).unwrap_or_default(),
                    ..Candidate::plain(*parameter)
                };
                all(Offer::Parameter, set.missing.iter().map(candidate).collect()).collect()
            }
            (Expects::Choice(choices), _) => {
                all(Offer::Choice, choices.iter().cloned().map(Candidate::plain).collect()).collect()
            }
            (Expects::Truth, _) => all(Offer::Choice, ["true", "false"].map(Candidate::plain).into()).collect(),
            (Expects::Name(sorts), Role::Defines(_)) => {
                let wanted = |sort: &Sort| all(Offer::Name(sort.clone()), self.awaiting_definition(sort, around));
                sorts.iter().flat_map(wanted).collect()
            }
            (Expects::Name(sorts), Role::Uses | Role::Patches(_)) => {
                let known = |sort: &Sort| all(Offer::Name(sort.clone()), self.candidates(sort, name, around));
                sorts.iter().rev().flat_map(known).collect()
            }
            (Expects::Name(_), Role::Alias) | (Expects::Formula | Expects::Anything, _) => Vec::new(),
        }
    }

    /// The names that it makes sense to define. A new definition's id is its author's to choose.
    fn awaiting_definition(&self, sort: &Sort, around: &[Name]) -> Vec<Candidate> {
        let mut wanted: Vec<Id> = match sort {
            Sort::Label => texts(around, sort, |role| matches!(role, Role::Uses)).collect(),
            Sort::LocaleKey => texts(&self.all_names(), sort, |role| matches!(role, Role::Uses)).collect(),
            Sort::Variable | Sort::Scene => texts(&self.names_in_scenarios(), sort, |_| true).collect(),
            Sort::Definition(kind) if kind == KIND_OF_KINDS => Kind::KNOWN.map(|kind| kind.name().into()).into(),
            _ => Vec::new(),
        };
        let defined: FxHashSet<Id> = texts(around, sort, is_definition).collect();
        wanted.retain(|name| !defined.contains(name) || *sort == Sort::Variable);
        wanted.into_iter().map(Candidate::plain).collect()
    }

    fn candidates(&self, sort: &Sort, name: &Name, around: &[Name]) -> Vec<Candidate> {
        let mut found: Vec<Candidate> = self.libraries().flat_map(|library| loaded(library, sort, name)).collect();
        let built_in: Vec<&str> = match sort {
            Sort::Definition(kind) if kind == Kind::Stat.name() => ENGINE_STATS.into(),
            Sort::Definition(kind) if kind == KIND_OF_KINDS => vec![KIND_OF_KINDS],
            Sort::Event => ENGINE_EVENTS.into(),
            Sort::HeaderKey => HEADER_KEYS.into(),
            Sort::Command => COMMANDS.into(),
            Sort::Action => ACTIONS.iter().map(|action| action.name).collect(),
            Sort::Function(Place::Definition) => {
                CONDITION_FUNCTIONS.into_iter().chain(STANDBY_FUNCTIONS).chain(MATH_FUNCTIONS).collect()
            }
            Sort::Function(Place::Scenario) => all_functions().map(|(name, _)| *name).chain(MATH_FUNCTIONS).collect(),
            Sort::Variable => ACTIONS.iter().flat_map(|action| action.results()).copied().collect(),
            _ => Vec::new(),
        };
        let documented =
            |label: &str| Candidate { doc: manual::entry(sort, label).unwrap_or_default(), ..Candidate::plain(label) };
        found.extend(built_in.into_iter().map(documented));
        found.extend(texts(around, sort, is_definition).map(Candidate::plain));
        if matches!(sort, Sort::Variable | Sort::Entity) {
            found.extend(texts(&self.names_in_scenarios(), sort, is_definition).map(Candidate::plain));
        }
        found
    }
}

fn is_definition(role: &Role) -> bool {
    matches!(role, Role::Defines(_))
}

fn texts<'a>(
    names: &'a [Name],
    sort: &'a Sort,
    has_role: impl Fn(&Role) -> bool + 'a,
) -> impl Iterator<Item = Id> + 'a {
    let fitting = names.iter().filter(move |name| name.sorts().last() == Some(sort) && has_role(&name.role));
    fitting.map(|name| name.text.clone()).filter(|text| !text.is_empty())
}

fn missing_keys(set: &KeySet, own: &str) -> Vec<Candidate> {
    let own = fold_key(own);
    let missing = set.keys.iter().filter(|key| set.given.iter().all(|given| *given == own || !key.answers_to(given)));
    missing
        .map(|key| Candidate { label: key.name().clone(), detail: key.takes.to_string(), doc: key.doc.clone() })
        .collect()
}

/// The names of one sort that a load knows.
fn loaded(library: &Library, sort: &Sort, name: &Name) -> Vec<Candidate> {
    let registry = &library.registry;
    let plain = |names: &mut dyn Iterator<Item = &str>| {
        let mut names: Vec<&str> = names.collect();
        names.sort_unstable();
        names.into_iter().map(Candidate::plain).collect::<Vec<_>>()
    };
    match sort {
        Sort::Definition(kind) if kind == KIND_OF_KINDS => plain(&mut registry.tables().map(|(kind, _)| kind)),
        Sort::Definition(kind) => {
            let mut found: Vec<Candidate> = Vec::new();
            for entry in registry.table_of(kind).entries() {
                let meta = entry.meta();
                let detail = format!("{} ({})", meta.name, meta.span.file.mod_id);
                let doc = entry.description_in(&registry.locales, &registry.language);
                found.push(Candidate { label: meta.id().clone(), detail, doc });
            }
            if kind == Kind::Stat.name() {
                let attributes = registry.characters.items.iter().flat_map(|character| character.attributes());
                found.extend(attributes.map(|(code, _)| Candidate::plain(code)));
            }
            found
        }
        Sort::Behavior => plain(&mut library.program.behaviors.names(ScriptRole::Behavior)),
        Sort::Picture => plain(&mut library.pictures.all().map(|picture| picture.name())),
        Sort::Mod => {
            plain(&mut library.infos.iter().map(|info| info.id.as_str()).filter(|id| name.span.file.mod_id != *id))
        }
        Sort::LocaleKey => {
            let mut keys = plain(&mut registry.locales.keys());
            for key in &mut keys {
                key.detail = registry.text(&key.label).to_string();
            }
            keys
        }
        Sort::InRuleset(table) => {
            let tables = registry.table(Kind::Ruleset).entries().filter_map(|rules| rules.field(&fold_key(table)));
            let tables: Vec<serde_json::Value> = tables.collect();
            plain(
                &mut tables
                    .iter()
                    .filter_map(|table| table.as_object())
                    .flat_map(|table| table.keys())
                    .map(String::as_str),
            )
        }
        Sort::File => {
            let own = &name.span.file;
            let folder =
                Some(folder_of(&own.inner)).filter(|folder| !folder.is_empty()).map(|folder| format!("{folder}/"));
            let paths = library.mods.named(&own.mod_id).into_iter().flat_map(|owner| owner.tree.paths());
            let alike = paths
                .filter(|path| extension(path) == extension(&own.inner) && *path != own.inner && !is_manifest(path));
            plain(&mut alike.filter_map(|path| path.strip_prefix(folder.as_deref().unwrap_or_default())))
        }
        Sort::Scenario => plain(&mut library.scenarios.all().map(|scenario| library.scenarios.name_to_start(scenario))),
        Sort::Scene => plain(&mut library.scenarios.scenes()),
        Sort::Action => plain(&mut library.vocabulary.actions.iter().map(Id::as_str)),
        Sort::Function(_) => plain(&mut library.vocabulary.functions.iter().map(Id::as_str)),
        Sort::Event | Sort::HeaderKey | Sort::Command | Sort::Label | Sort::Variable | Sort::Entity => Vec::new(),
    }
}

/// A label as it must be typed in the place of `name`, before the text `after`.
fn written(label: &str, name: &Name, offer: &Offer, after: &str, is_key: bool) -> String {
    let is_json = matches!(extension(&name.span.file.inner).as_str(), "json" | "jsonc");
    let quoted = serde_json::Value::from(label).to_string();
    let or_nothing = |ending: &'static str| if after.starts_with(ending.trim()) { "" } else { ending };
    match (name.quoting, offer) {
        (Quoting::Needed, _) if is_key => quoted + or_nothing(": "),
        (Quoting::Needed, _) if matches!(name.expects, Expects::Truth) => label.to_owned(),
        (Quoting::Needed, _) => quoted,
        _ if is_json => quoted[1..quoted.len() - 1].to_owned(),
        (_, Offer::Parameter) => format!("{label}{}", or_nothing("=")),
        (_, Offer::Name(Sort::HeaderKey)) => format!("{label}{}", or_nothing(": ")),
        (_, Offer::Name(Sort::LocaleKey)) if is_definition(&name.role) => label.replace('=', "\\=") + or_nothing("="),
        _ => label.to_owned(),
    }
}
