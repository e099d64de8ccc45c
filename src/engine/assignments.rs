//! Patches without a file: `KIND.ID.KEY=VALUE`.

use std::sync::Arc;

use super::references::Stats;
use super::reload::new_problems;
use super::{Engine, Library, Options};
use crate::content::{Entry, Kind, Object, Slot, Type, TypedValues, position_in_list, stat_code, unknown_item};
use crate::diagnostic::{nearest, one_of};
use crate::loader::{LoosePatch, split_operation};
use crate::source::{SourceFile, Span};
use crate::{Diagnostic, Id, Result, Severity};

/// What a diagnostic calls the text of an assignment, in place of a file.
const LABEL: &str = "<set>";
/// A hint lists the keys of an object that has no more than this many.
const MOST_KEYS_LISTED: usize = 12;

impl Engine {
    /// Another engine, which has these assignments on top of all mods. It reads the files again, and watches nothing.
    ///
    /// Each is `KIND.ID.KEY=VALUE`. The key may be a path, such as `Value.chance` or `Effects.1.Chance`.
    ///
    /// ```
    /// let engine = skillforge::Engine::builder().shipped_mods().load();
    /// let patched = engine.patched(["skill.berserk.Value.chance=0.4"])?;
    /// assert_eq!(patched.show("skill", "berserk")?.definition["Value"]["chance"], 0.4);
    /// # Ok::<(), skillforge::Diagnostic>(())
    /// ```
    ///
    /// # Errors
    /// If a kind, an id or a key is unknown, or a value does not fit its key.
    pub fn patched<T: AsRef<str>>(&self, assignments: impl IntoIterator<Item = T>) -> Result<Engine> {
        let library = self.library();
        let mut options = self.options().clone();
        for text in assignments {
            options.sources.assignments.push(read_assignment(&library, text.as_ref())?);
        }
        self.sound_trial(options)
    }

    /// A copy whose own copies all see the files as they are now, whatever is saved meanwhile.
    pub(super) fn snapshot(&self) -> Result<Engine> {
        let mut options = self.options().clone();
        options.sources.cache = Some(Arc::default());
        self.sound_trial(options)
    }

    /// The warnings of loading that this engine has and `other` lacks, such as those that [`Engine::patched`] brought.
    pub fn warnings_beyond(&self, other: &Engine) -> Vec<Diagnostic> {
        let mut problems = new_problems(&other.library(), &self.library());
        problems.retain(|problem| problem.severity() == Severity::Warning);
        problems
    }

    fn sound_trial(&self, options: Options) -> Result<Engine> {
        let trial = self.trial(options);
        new_problems(&self.library(), &trial.library()).into_iter().find(Diagnostic::is_error).map_or(Ok(trial), Err)
    }
}

fn read_assignment(library: &Library, text: &str) -> Result<LoosePatch> {
    let whole = SourceFile::loose(LABEL, text).whole();
    let Some((key, value)) = text.split_once('=').filter(|(_, value)| !value.trim().is_empty()) else {
        let error = Diagnostic::error("this gives no value");
        return Err(error.with_hint("write KIND.ID.KEY=VALUE; `null` removes the key").at(&whole));
    };
    let address = Address::read(library, &whole.part(0..key.len()))?;
    let value = whole.part(key.len() + 1..text.len()).narrowed_to(value.trim());
    LoosePatch::new(&address.kind, &address.id, &address.path, &value, &library.registry.limits)
}

/// One key of one definition, or of all of a kind.
pub(crate) struct Address {
    pub kind: Id,
    pub id: Span,
    path: Span,
}

impl Address {
    /// Reads `KIND.ID.KEY`.
    pub fn of(library: &Library, text: &str) -> Result<Address> {
        Address::read(library, &SourceFile::loose(LABEL, text).whole())
    }

    fn read(library: &Library, span: &Span) -> Result<Address> {
        let span = &span.narrowed_to(span.text().trim());
        let text = span.text();
        let dots: Vec<usize> = text.match_indices('.').map(|(at, _)| at).collect();
        let [after_kind, after_word, ..] = dots[..] else {
            let error = Diagnostic::error(format!("`{text}` does not name a key of a definition"));
            return Err(error.with_hint("write KIND.ID.KEY, as in `character.hero.Health`").at(span));
        };
        let named = library.registry.table_named(&text[..after_kind]);
        let (kind, table) = named.map_err(|error| error.at(&span.part(0..after_kind)))?;
        // An id may have dots of its own, so the longest that exists is meant.
        let after_id = dots[1..].iter().copied().rfind(|&at| table.entry(&text[after_kind + 1..at]).is_some());
        let after_id = after_id.unwrap_or(after_word);
        let id = span.part(after_kind + 1..after_id);
        let address = Address { kind: kind.into(), id, path: span.part(after_id + 1..text.len()) };
        if address.id.text() != "*" {
            address.check_key(library, address.entry(library)?)?;
        } else if !table.entries().any(|entry| address.check_key(library, entry).is_ok()) {
            let error = Diagnostic::error(format!("no {kind} has the key `{}`", address.path.text()));
            return Err(error.with_hint(format!("`skillforge list {kind} --csv` shows their keys")).at(&address.path));
        }
        Ok(address)
    }

    pub fn entry<'l>(&self, library: &'l Library) -> Result<&'l dyn Entry> {
        let table = library.registry.table_of(&self.kind);
        let id = self.id.text();
        let entry = table.entry(id).ok_or_else(|| unknown_item(&self.kind, id, table).at(&self.id))?;
        let Some((kind, owner)) = entry.meta().part_of.as_ref().filter(|(kind, _)| *kind != Kind::Resource) else {
            return Ok(entry);
        };
        let error = Diagnostic::error(format!("`{id}` is a part of the {} `{owner}`", kind.name()));
        Err(error.with_hint(format!("start with `{}.{owner}`", kind.name())).at(&self.id))
    }

    pub fn steps(&self) -> Vec<&str> {
        self.path.text().split('.').map(|step| split_operation(step.trim()).0).collect()
    }

    /// The definition's values, with its `Value` as its script declares and gets it.
    pub fn values(&self, library: &Library, entry: &dyn Entry) -> TypedValues {
        let registry = &library.registry;
        let mut typed = TypedValues::of(entry, &self.kind, &registry.declarations);
        let binding = entry.meta().binding.map(|binding| registry.binding(binding));
        let declared = binding.and_then(|it| registry.declarations.of_script(it.script.as_ref()?.0)?.value.as_ref());
        if let (Some((binding, declared)), Type::Object(Object { keys, .. })) =
            (binding.zip(declared), &mut typed.takes)
        {
            typed.values["Value"] = binding.value.to_json();
            *keys = keys.iter().map(|key| if key.name() == "Value" { declared } else { key }).cloned().collect();
        }
        typed
    }

    /// A patch may add any key. Here one that nothing knows is a slip, which would pass for a change without effect.
    fn check_key(&self, library: &Library, entry: &dyn Entry) -> Result<()> {
        let typed = self.values(library, entry);
        let mut slot = typed.root();
        for step in self.steps() {
            let child = slot.child(step);
            let is_attribute = self.kind == Kind::Character.name() && slot.route == ["Stats"];
            let is_declared = child.takes.is_some() && !is_attribute;
            let is_position = slot.is_list() && position_in_list(step).is_some();
            if child.route == ["Id"] {
                let error = Diagnostic::error("`Id` cannot be set").with_hint("`skillforge rename` changes an id");
                return Err(error.at(&self.path));
            }
            if child.value.is_none() && !is_declared && !is_position && !self.is_used_elsewhere(library, &slot, step) {
                return Err(self.unknown_key(&slot, step).at(&self.path.narrowed_to(step)));
            }
            slot = child;
        }
        Ok(())
    }

    fn is_used_elsewhere(&self, library: &Library, parent: &Slot<'_>, step: &str) -> bool {
        let registry = &library.registry;
        let folded = crate::content::fold_key(step);
        let is_stat = || Stats::new(registry, &library.mods).problem(&stat_code(step), &Id::default()).is_none();
        let is_character = self.kind == Kind::Character.name();
        if parent.route.is_empty() {
            let has_it = |entry: &dyn Entry| entry.field(&folded).is_some();
            return folded == "$delete"
                || registry.table_of(&self.kind).entries().any(has_it)
                || is_character && is_stat();
        }
        let mut params = registry.declarations.behaviors.iter().filter_map(|script| script.params.as_ref());
        let is_param = params.any(|keys| keys.iter().any(|key| key.answers_to(&folded)));
        parent.child(step).is_setting && is_param || is_character && parent.route == ["Stats"] && is_stat()
    }

    fn unknown_key(&self, parent: &Slot<'_>, step: &str) -> Diagnostic {
        let id = self.id.text();
        let holder = match parent.route.join(".") {
            path if path.is_empty() => format!("the {} `{id}`", self.kind),
            path => format!("`{path}` of `{id}`"),
        };
        let error = Diagnostic::error(format!("{holder} has no key `{step}`")).with_unknown_name(step);
        if parent.is_list() {
            return error.with_hint("it is a list: give a position, from 1");
        }
        let attributes = parent.child("Stats");
        let mut keys: Vec<&str> = parent.keys().chain(attributes.keys()).collect();
        keys.sort_unstable();
        keys.dedup();
        let hint = match (keys.len(), parent.value) {
            (0, Some(value)) if !value.is_object() => format!("it is {value}, and has no keys"),
            (1..=MOST_KEYS_LISTED, _) => format!("try {}", one_of(keys.iter().copied())),
            _ => format!("`skillforge show {} {id}` shows its keys", self.kind),
        };
        error.suggest(nearest(step, keys)).or_hint(hint)
    }
}
