//! Merges each definition of one kind with its parent and its patches, and reads the result as a typed record.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Mods;
use super::cells::{is_made_of_cells, keep_changes};
use super::collect::RawKind;
use super::conflicts::{Patched, note_conflict};
use super::declarations::DeclaredKeys;
use super::patch::{Assignment, Keys, apply_patch, deletes, same, split_operation};
use super::work_limits::{Merges, Suggestions, cost, values_in};
use crate::content::{
    Card, Change, ChangeKind, Content, Declarations, Item, Json, Kind, Link, Locales, Member, Meta, Node, Reader,
    Record, Table, Target, TypedValues,
};
use crate::diagnostic::{Diagnostics, nearest};
use crate::source::Span;
use crate::{Diagnostic, Id, Limits};

/// What merging the definitions of any kind needs.
pub(super) struct Context<'a> {
    pub limits: &'a Limits,
    pub locales: &'a Locales,
    pub language: &'a str,
    pub mods: &'a Mods,
    pub formulas: FxHashMap<Id, Node>,
    pub die_like_stats: &'a [Id],
    pub inline_formulas: &'a FxHashMap<Id, Id>,
    pub merges: Merges,
    pub suggestions: Suggestions,
    pub diagnostics: &'a mut Diagnostics,
}

impl<'a> Context<'a> {
    pub fn table<T: Content>(&mut self, kind: &str, raw: &RawKind, declarations: &Declarations) -> Table<T> {
        let mut resolver = Resolver::<T>::new(self, kind, raw, declarations);
        for position in 0..raw.definitions.len() {
            resolver.merge(position);
        }
        let mut table = Table::default();
        table.items.reserve_exact(raw.definitions.len());
        for item in resolver.items.into_iter().flatten() {
            table.push(item);
        }
        table
    }

    pub fn reader(&self) -> Reader<'_> {
        let mut reader = Reader::new(self.limits, &self.formulas);
        reader.die_like_stats = self.die_like_stats;
        reader.inline_formulas = Some(self.inline_formulas);
        reader
    }

    fn afford(&mut self, change: &Node, onto: usize, times: usize) -> bool {
        self.merges.afford(change, onto, times, self.limits, self.diagnostics)
    }
}

/// A definition on its way to being final.
#[derive(Clone)]
struct Draft<'b> {
    node: Cow<'b, Node>,
    history: Vec<Change>,
}

/// What an `Extends` leads to.
enum Parent {
    Found(Node),
    /// Nothing, so the child stands as written.
    Absent,
    /// Something that cannot be used, so the child is dropped.
    Broken,
}

/// Whether a reading's problems are news, or the reading is only a trial.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Problems {
    Report,
    Ignore,
}

struct Resolver<'a, 'b, T: Content> {
    context: &'b mut Context<'a>,
    kind: &'b str,
    raw: &'b RawKind,
    declarations: &'b Declarations,
    /// For each definition, the patches that name it.
    targeted: Vec<Vec<&'b Node>>,
    wildcards: Vec<&'b Node>,
    visited: Vec<bool>,
    /// The definitions being merged, each waiting for its parent.
    open: Vec<usize>,
    /// The final form of each definition that another extends.
    parents: FxHashMap<Id, Option<Draft<'b>>>,
    items: Vec<Option<Item<T>>>,
}

impl<'a, 'b, T: Content> Resolver<'a, 'b, T> {
    fn new(context: &'b mut Context<'a>, kind: &'b str, raw: &'b RawKind, declarations: &'b Declarations) -> Self {
        let count = raw.definitions.len();
        let mut targeted = vec![Vec::new(); count];
        let mut wildcards = Vec::new();
        for (id, patch) in &raw.patches {
            let place = &patch.get("id").unwrap_or(patch).span;
            match raw.positions.get(declarations.former_ids.current(kind, id).unwrap_or(id)) {
                Some(&position) => targeted[position].push(patch),
                None if id == "*" && deletes(patch) => {
                    let error = Diagnostic::error("`$delete` cannot be used with the id `*`");
                    context.diagnostics.push(error.with_hint("name each definition to delete").at(place));
                }
                None if id == "*" => wildcards.extend(context.afford(patch, 0, count).then_some(patch)),
                None => {
                    let warning = Diagnostic::warning(format!("this patch does nothing: there is no {kind} `{id}`"));
                    let warning =
                        warning.suggest(nearest(id, context.suggestions.among(raw.positions.keys().map(Id::as_str))));
                    context
                        .diagnostics
                        .push(warning.or_hint("install the mod that defines it, or remove the patch").at(place));
                }
            }
        }
        let nodes =
            raw.definitions.iter().flat_map(|(_, nodes)| nodes).chain(raw.patches.iter().map(|(_, patch)| patch));
        let parents = nodes.filter_map(|node| node.get("extends")?.word());
        let parents =
            parents.map(|id| (declarations.former_ids.current(kind, id).map_or(id.into(), Id::clone), None)).collect();
        let items = std::iter::repeat_with(|| None).take(count).collect();
        Resolver {
            context,
            kind,
            raw,
            declarations,
            targeted,
            wildcards,
            visited: vec![false; count],
            open: Vec::new(),
            parents,
            items,
        }
    }

    /// The last definition that can be read is used, with each patch that leaves it readable.
    fn merge(&mut self, position: usize) {
        if std::mem::replace(&mut self.visited[position], true) {
            return;
        }
        let (id, candidates) = &self.raw.definitions[position];
        let patches = self.patches_of(position);
        if let Some(deletion) = patches.iter().find(|patch| deletes(patch)) {
            self.note_deletion(position, deletion);
            return;
        }
        self.open.push(position);
        for last in (0..candidates.len()).rev() {
            // A patch whose `Extends` leads nowhere must not take the definition down with it.
            let base = self.inherit(&candidates[..=last], &patches).or_else(|| self.inherit(&candidates[..=last], &[]));
            let Some(base) = base else { continue };
            let Some((draft, item)) = self.patched(id, base, &patches) else { continue };
            if !self.fits_in_memory(&item.meta) {
                break;
            }
            self.note_replacement(id, &candidates[..=last]);
            if let Some(slot) = self.parents.get_mut(id) {
                *slot = Some(draft);
            }
            self.items[position] = Some(item);
            break;
        }
        self.open.pop();
    }

    /// In load order; within one mod, those for `*` go first, so that it can make exceptions to them.
    fn patches_of(&self, position: usize) -> Vec<&'b Node> {
        let mut patches: Vec<&Node> = self.wildcards.iter().chain(&self.targeted[position]).copied().collect();
        if !self.wildcards.is_empty() && !self.targeted[position].is_empty() {
            let mods = self.context.mods;
            patches.sort_by_cached_key(|patch| mods.owner_of(&patch.span).map_or(usize::MAX, |owner| owner.position));
        }
        patches
    }

    /// The last of `candidates`, merged onto its parent if it has one.
    fn inherit(&mut self, candidates: &'b [Node], patches: &[&Node]) -> Option<Draft<'b>> {
        let own = candidates.last()?;
        let action = |index: usize| if index == 0 { ChangeKind::Defined } else { ChangeKind::Replaced };
        let mut history: Vec<Change> =
            candidates.iter().enumerate().map(|(index, node)| Change::new(action(index), &node.span)).collect();
        let extends = patches.iter().rev().copied().chain([own]).find_map(|node| node.get("extends"));
        let parent = match extends.and_then(|node| Some((node.word().filter(|id| !id.is_empty())?, &node.span))) {
            Some((id, place)) => self.parent(id, place, candidates, patches),
            None => Parent::Absent,
        };
        let edits = |member: &Member| !split_operation(&member.key).1.is_empty();
        let mut parent = match parent {
            Parent::Broken => return None,
            Parent::Found(parent) => {
                history.insert(0, Change::new(ChangeKind::Inherited, &parent.span));
                parent
            }
            // With nothing to inherit, `Key$add` starts from an empty list.
            Parent::Absent if own.members().iter().any(edits) => {
                Node { json: Json::Object(Vec::new()), span: own.span.clone() }
            }
            Parent::Absent => return Some(Draft { node: Cow::Borrowed(own), history }),
        };
        if !self.context.afford(own, values_in(&parent), 1) {
            return None;
        }
        if let Json::Object(members) = &mut parent.json {
            members.retain(|member| member.folded != "id" && member.folded != "aliases");
            members.extend(own.members().iter().filter(|member| member.folded == "id").cloned());
        }
        parent.span = own.span.clone();
        if let Err(error) = apply_patch(&mut parent, own, Keys(&[Card::fields(), T::fields()]), &mut Vec::new()) {
            self.context.diagnostics.push(error);
            return None;
        }
        Some(Draft { node: Cow::Owned(parent), history })
    }

    fn parent(&mut self, id: &str, place: &Span, candidates: &'b [Node], patches: &[&Node]) -> Parent {
        let id = self.declarations.former_ids.current(self.kind, id).map_or(id, Id::as_str);
        let Some(&position) = self.raw.positions.get(id) else {
            let known = self.context.suggestions.among(self.raw.positions.keys().map(Id::as_str));
            let warning = Diagnostic::unknown(self.kind, id, known).into_warning();
            self.context
                .diagnostics
                .push(warning.or_hint("`Extends` takes the id of a definition of the same kind").at(place));
            return Parent::Absent;
        };
        // A definition that extends its own id builds on the one that it replaces.
        if self.open.last() == Some(&position)
            && candidates.len() > 1
            && !patches.iter().any(|p| p.get("extends").is_some())
        {
            let replaced = self.inherit(&candidates[..candidates.len() - 1], &[]);
            return replaced.map_or(Parent::Broken, |draft| Parent::Found(draft.node.into_owned()));
        }
        let problem = if let Some(from) = self.open.iter().position(|&open| open == position) {
            let ids: Vec<&str> =
                self.open[from..].iter().chain([&position]).map(|&at| self.raw.definitions[at].0.as_str()).collect();
            format!("these extend each other in a cycle: {}", ids.join(" -> "))
        } else if self.open.len() > self.context.limits.nesting {
            format!("`Extends` nests deeper than the limit of {}", self.context.limits.nesting)
        } else {
            self.merge(position);
            match self.parents.get(id) {
                // A mod past its limit is refused before the copy is made.
                Some(Some(_)) if !self.context.afford(&candidates[candidates.len() - 1], 0, 1) => {
                    return Parent::Broken;
                }
                Some(Some(draft)) => return Parent::Found(Node::clone(&draft.node)),
                _ => format!("the {} `{id}` that this extends did not load", self.kind),
            }
        };
        self.context.diagnostics.push(Diagnostic::error(problem).with_hint("fix or remove this `Extends`").at(place));
        Parent::Broken
    }

    fn patched(&mut self, id: &Id, base: Draft<'b>, patches: &[&'b Node]) -> Option<(Draft<'b>, Item<T>)> {
        let affordable = self.affordable(&base.node, patches);
        let changes = self.without_idle_cells(&base, affordable);
        let mut patches: Vec<&Node> = changes.iter().map(Cow::as_ref).collect();
        if patches.is_empty() {
            return self.read(&base, Problems::Report).map(|item| (base, item));
        }
        let mut draft = base.clone();
        let mut set = Vec::new();
        let all_apply = patches.iter().all(|patch| Self::apply(&mut draft, patch, &mut set).is_ok());
        if !(all_apply && self.read(&draft, Problems::Ignore).is_some()) {
            self.read(&base, Problems::Report)?;
            draft = base.clone();
            set.clear();
            patches.retain(|patch| self.apply_if_sound(&mut draft, patch, &mut set));
        }
        let keys = Keys(&[Card::fields(), T::fields()]);
        let patched = Patched { base: &base.node, patches: &patches, result: &draft.node, set: &set, keys };
        self.context.diagnostics.extend(patched.conflicts(self.context.mods, self.kind, id));
        self.read(&draft, Problems::Report).map(|item| (draft, item))
    }

    /// The patches whose mods are within their limit on copying.
    fn affordable(&mut self, base: &Node, patches: &[&'b Node]) -> Vec<&'b Node> {
        let mut size = if patches.is_empty() { 0 } else { values_in(base) };
        let mut affordable = Vec::new();
        for &patch in patches {
            if self.context.afford(patch, size, 1) {
                size += values_in(patch);
                affordable.push(patch);
            }
        }
        affordable
    }

    /// Leaves each patch that is made of cells with those that change what the patches before it have given.
    fn without_idle_cells(&mut self, base: &Draft<'b>, patches: Vec<&'b Node>) -> Vec<Cow<'b, Node>> {
        let has_cells = patches.iter().any(|patch| is_made_of_cells(patch));
        let Some(mut item) = has_cells.then(|| self.read(base, Problems::Ignore)).flatten() else {
            return patches.into_iter().map(Cow::Borrowed).collect();
        };
        let mut draft = base.clone();
        let mut changes = Vec::new();
        for mut patch in patches.into_iter().map(Cow::Borrowed) {
            if is_made_of_cells(&patch) {
                let values = TypedValues::of(&item, self.kind, self.declarations);
                if let Err(error) = keep_changes(patch.to_mut(), &values.root()) {
                    self.context.diagnostics.push(error);
                    continue;
                }
                if patch.members().iter().all(|member| member.folded == "id") {
                    continue;
                }
            }
            let mut trial = draft.clone();
            if Self::apply(&mut trial, &patch, &mut Vec::new()).is_ok()
                && let Some(patched) = self.read(&trial, Problems::Ignore)
            {
                draft = trial;
                item = patched;
            }
            changes.push(patch);
        }
        changes
    }

    /// Applies a patch, unless it would leave the definition unreadable, which is reported.
    fn apply_if_sound<'p>(&mut self, draft: &mut Draft<'b>, patch: &'p Node, set: &mut Vec<Assignment<'p>>) -> bool {
        let mut trial = draft.clone();
        let mut more = Vec::new();
        if let Err(error) = Self::apply(&mut trial, patch, &mut more) {
            self.context.diagnostics.push(error);
            return false;
        }
        if self.read(&trial, Problems::Report).is_none() {
            return false;
        }
        *draft = trial;
        set.extend(more);
        true
    }

    fn apply<'p>(draft: &mut Draft<'b>, patch: &'p Node, set: &mut Vec<Assignment<'p>>) -> crate::Result<()> {
        apply_patch(draft.node.to_mut(), patch, Keys(&[Card::fields(), T::fields()]), set)?;
        let changed = patch.members().iter().filter(|member| member.folded != "id");
        let keys = changed.map(|member| split_operation(&member.key).0.into()).collect();
        draft.history.push(Change { keys, ..Change::new(ChangeKind::Patched, &patch.span) });
        Ok(())
    }

    fn read(&mut self, draft: &Draft<'_>, problems: Problems) -> Option<Item<T>> {
        let node = &*draft.node;
        let context = &mut *self.context;
        let mut reader = context.reader();
        let former_ids = &self.declarations.former_ids;
        let declared =
            DeclaredKeys { kind: T::KIND, keys: self.declarations.added_to(self.kind), former_ids, mods: context.mods };
        let mut card: Card = reader.fill(node.members(), node);
        let added = declared.take(&mut card.extra, node, &mut reader);
        let mut body: T = reader.fill(&std::mem::take(&mut card.extra), node);
        declared.warn_of_near_misses(body.extra(), &mut reader);
        if T::KIND != Kind::Other || self.declarations.kinds.contains_key(self.kind) {
            reader.warn_of_near_misses(body.extra(), &[Card::fields(), T::fields()]);
        }
        body.extra().splice(0..0, added);
        let failed = reader.failed();
        let Reader { diagnostics, mut links, expressions, .. } = reader;
        if problems == Problems::Report {
            context.diagnostics.extend(diagnostics);
        }
        let parent = card.extends.as_ref().map(|id| former_ids.current(self.kind, id).unwrap_or(id).clone());
        if let Some(id) = parent.filter(|parent| *parent != card.id && self.raw.positions.contains_key(parent)) {
            let target =
                if T::KIND == Kind::Other { Target::AnyOf([self.kind.into()].into()) } else { Target::Item(T::KIND) };
            links.push(Link { target, id, span: node.span.clone() });
        }
        let value =
            node.get("value").filter(|value| body.script().is_some() && !matches!(value.json, Json::Null)).cloned();
        let span = node.span.clone();
        let history = draft.history.clone();
        let mut meta =
            Meta { card, name: Id::default(), span, history, links, expressions, value, binding: None, part_of: None };
        meta.name = meta.name_in(context.locales, context.language);
        (!failed).then(|| Item::new(meta, body))
    }

    /// Formulas and lists of ids take far more memory than the texts that they are written as.
    fn fits_in_memory(&mut self, meta: &Meta) -> bool {
        let Some(owner) = self.context.mods.owner_of(&meta.span) else { return true };
        let terms = meta.links.len() + meta.expressions.iter().map(|(expr, _)| expr.text.len()).sum::<usize>();
        let Err(error) = owner.memory.charge(terms * cost::TERM, self.context.limits) else { return true };
        self.context.diagnostics.push(error.at_path(&meta.span.file.path, &owner.id));
        false
    }

    fn note_replacement(&mut self, id: &Id, candidates: &[Node]) {
        let Some((winner, earlier)) = candidates.split_last() else { return };
        for loser in earlier.iter().filter(|loser| !same(loser, winner)) {
            let what = format!("define the {} `{id}`", self.kind);
            let place = &winner.get("id").unwrap_or(winner).span;
            self.context.diagnostics.extend(note_conflict(self.context.mods, &what, place, &loser.span));
        }
    }

    /// A deletion undoes every patch that names the definition, whichever loads first.
    fn note_deletion(&mut self, position: usize, deletion: &Node) {
        let what = format!("patch the {} `{}`, which one of them deletes", self.kind, self.raw.definitions[position].0);
        for loser in self.targeted[position].iter().filter(|patch| !deletes(patch)) {
            self.context.diagnostics.extend(note_conflict(self.context.mods, &what, &deletion.span, &loser.span));
        }
    }
}
