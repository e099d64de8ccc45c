//! Settles what each definition of one kind finally is: replacements, inheritance and patches, then its typed reading.

use rustc_hash::FxHashMap;

use super::Mod;
use super::collect::RawKind;
use super::conflicts::note_conflict;
use super::patch::{Assignment, Keys, deletes, merge, same, split_operation};
use super::ration::{Merges, Suggestions, values_in};
use crate::content::{
    Card, Change, ChangeKind, Content, Head, Item, Json, Kind, Link, Locales, Member, Node, Reader, Record, Table,
    Target,
};
use crate::diagnostic::{Diagnostics, nearest};
use crate::source::Span;
use crate::{Diagnostic, Id, Limits};

/// What settling the definitions of any kind needs.
pub(super) struct Context<'a> {
    pub limits: &'a Limits,
    pub locales: &'a Locales,
    pub language: &'a str,
    pub mods: &'a [Mod],
    pub formulas: FxHashMap<Id, Node>,
    pub merges: Merges,
    pub suggestions: Suggestions,
    pub diagnostics: &'a mut Diagnostics,
}

impl<'a> Context<'a> {
    pub fn table<T: Content>(&mut self, kind: &str, raw: &RawKind) -> Table<T> {
        let mut resolver = Resolver::<T>::new(self, kind, raw);
        (0..raw.definitions.len()).for_each(|position| resolver.settle(position));
        let mut table = Table::default();
        resolver.items.into_iter().flatten().for_each(|item| table.push(item));
        table
    }

    fn afford(&mut self, change: &Node, onto: usize, times: usize) -> bool {
        self.merges.afford(change, onto, times, self.limits, self.diagnostics)
    }
}

/// A definition on its way to being final.
#[derive(Clone)]
struct Draft {
    node: Node,
    history: Vec<Change>,
}

struct Resolver<'a, 'b, T> {
    context: &'b mut Context<'a>,
    kind: &'b str,
    raw: &'b RawKind,
    /// For each definition, the patches that name it.
    targeted: Vec<Vec<&'b Node>>,
    wildcards: Vec<&'b Node>,
    visited: Vec<bool>,
    /// The definitions being settled, each waiting for its parent.
    open: Vec<usize>,
    /// The final form of each definition that another extends.
    parents: FxHashMap<Id, Option<Draft>>,
    items: Vec<Option<Item<T>>>,
}

impl<'a, 'b, T: Content> Resolver<'a, 'b, T> {
    fn new(context: &'b mut Context<'a>, kind: &'b str, raw: &'b RawKind) -> Self {
        let count = raw.definitions.len();
        let (mut targeted, mut wildcards) = (vec![Vec::new(); count], Vec::new());
        for (id, patch) in &raw.patches {
            let place = &patch.get("id").unwrap_or(patch).span;
            match raw.positions.get(id) {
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
        let parents = nodes.filter_map(|node| Some((node.get("extends")?.word()?.into(), None))).collect();
        let items = std::iter::repeat_with(|| None).take(count).collect();
        Resolver {
            context,
            kind,
            raw,
            targeted,
            wildcards,
            visited: vec![false; count],
            open: Vec::new(),
            parents,
            items,
        }
    }

    /// The last definition that can be read is used, with each patch that leaves it readable.
    fn settle(&mut self, position: usize) {
        if std::mem::replace(&mut self.visited[position], true) {
            return;
        }
        let (id, candidates) = &self.raw.definitions[position];
        let patches = self.patches_of(position);
        if patches.iter().copied().any(deletes) {
            return;
        }
        self.open.push(position);
        for last in (0..candidates.len()).rev() {
            // A patch whose `Extends` leads nowhere must not take the definition down with it.
            let base = self.inherit(&candidates[..=last], &patches).or_else(|| self.inherit(&candidates[..=last], &[]));
            let Some(base) = base else { continue };
            let Some((draft, item)) = self.patched(id, base, &patches) else { continue };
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
            patches.sort_by_cached_key(|patch| mods.iter().position(|owner| owner.id == patch.span.file.mod_id));
        }
        patches
    }

    /// The last of `candidates`, merged onto its parent if it has one.
    fn inherit(&mut self, candidates: &[Node], patches: &[&Node]) -> Option<Draft> {
        let own = candidates.last()?;
        let action = |index: usize| if index == 0 { ChangeKind::Defined } else { ChangeKind::Replaced };
        let mut history: Vec<Change> =
            candidates.iter().enumerate().map(|(index, node)| Change::new(action(index), &node.span)).collect();
        let extends = patches.iter().rev().copied().chain([own]).find_map(|node| node.get("extends"));
        let parent = match extends.and_then(|node| Some((node.word().filter(|id| !id.is_empty())?, &node.span))) {
            Some((id, place)) => self.parent(id, place, candidates, patches)?,
            None => None,
        };
        let edits = |member: &Member| !split_operation(&member.key).1.is_empty();
        let mut parent = match parent {
            Some(parent) => {
                history.insert(0, Change::new(ChangeKind::Inherited, &parent.span));
                parent
            }
            // With nothing to inherit, `Key$add` starts from an empty list.
            None if own.members().iter().any(edits) => Node { json: Json::Object(Vec::new()), span: own.span.clone() },
            None => return Some(Draft { node: own.clone(), history }),
        };
        if !self.context.afford(own, values_in(&parent), 1) {
            return None;
        }
        if let Json::Object(members) = &mut parent.json {
            members.retain(|member| member.folded != "id" && member.folded != "aliases");
            members.extend(own.members().iter().filter(|member| member.folded == "id").cloned());
        }
        parent.span = own.span.clone();
        let merged = merge(&mut parent, own, Keys(&[Card::fields(), T::fields()]), &mut Vec::new());
        merged.map_err(|error| self.context.diagnostics.push(error)).ok()?;
        Some(Draft { node: parent, history })
    }

    /// `None` if the child must be dropped; `Some(None)` if it stands as written.
    fn parent(&mut self, id: &str, place: &Span, candidates: &[Node], patches: &[&Node]) -> Option<Option<Node>> {
        let Some(&position) = self.raw.positions.get(id) else {
            let known = self.context.suggestions.among(self.raw.positions.keys().map(Id::as_str));
            let warning = Diagnostic::unknown(self.kind, id, known).into_warning();
            self.context
                .diagnostics
                .push(warning.or_hint("`Extends` takes the id of a definition of the same kind").at(place));
            return Some(None);
        };
        // A definition that extends its own id builds on the one that it replaces.
        if self.open.last() == Some(&position)
            && candidates.len() > 1
            && !patches.iter().any(|p| p.get("extends").is_some())
        {
            return self.inherit(&candidates[..candidates.len() - 1], &[]).map(|draft| Some(draft.node));
        }
        let problem = if let Some(from) = self.open.iter().position(|&open| open == position) {
            let ids: Vec<&str> =
                self.open[from..].iter().chain([&position]).map(|&at| self.raw.definitions[at].0.as_str()).collect();
            format!("these extend each other in a cycle: {}", ids.join(" -> "))
        } else if self.open.len() > self.context.limits.nesting {
            format!("`Extends` nests deeper than the limit of {}", self.context.limits.nesting)
        } else {
            self.settle(position);
            match self.parents.get(id) {
                // A mod past its limit is refused before the copy is made.
                Some(Some(_)) if !self.context.afford(candidates.last()?, 0, 1) => return None,
                Some(Some(draft)) => return Some(Some(draft.node.clone())),
                _ => format!("the {} `{id}` that this extends did not load", self.kind),
            }
        };
        self.context.diagnostics.push(Diagnostic::error(problem).with_hint("fix or remove this `Extends`").at(place));
        None
    }

    fn patched(&mut self, id: &Id, base: Draft, patches: &[&'b Node]) -> Option<(Draft, Item<T>)> {
        let mut size = if patches.is_empty() { 0 } else { values_in(&base.node) };
        let mut affordable = |patch: &&Node| {
            let is_affordable = self.context.afford(patch, size, 1);
            size += if is_affordable { values_in(patch) } else { 0 };
            is_affordable
        };
        let patches: Vec<&'b Node> = patches.iter().copied().filter(&mut affordable).collect();
        if patches.is_empty() {
            return self.read(&base, true).map(|item| (base, item));
        }
        let (mut draft, mut set) = (base.clone(), Vec::new());
        let all_apply = patches.iter().all(|patch| Self::apply(&mut draft, patch, &mut set).is_ok());
        if !(all_apply && self.read(&draft, false).is_some()) {
            self.read(&base, true)?;
            (draft, set) = (base, Vec::new());
            for patch in patches {
                let (mut trial, mut more) = (draft.clone(), Vec::new());
                let applied =
                    Self::apply(&mut trial, patch, &mut more).map_err(|error| self.context.diagnostics.push(error));
                if applied.is_ok() && self.read(&trial, true).is_some() {
                    draft = trial;
                    set.extend(more);
                }
            }
        }
        self.note_conflicts(id, &set);
        self.read(&draft, true).map(|item| (draft, item))
    }

    fn apply(draft: &mut Draft, patch: &'b Node, set: &mut Vec<Assignment<'b>>) -> crate::Result<()> {
        merge(&mut draft.node, patch, Keys(&[Card::fields(), T::fields()]), set)?;
        let changed = patch.members().iter().filter(|member| member.folded != "id");
        let keys = changed.map(|member| split_operation(&member.key).0.into()).collect();
        draft.history.push(Change { keys, ..Change::new(ChangeKind::Patched, &patch.span) });
        Ok(())
    }

    fn read(&mut self, draft: &Draft, report: bool) -> Option<Item<T>> {
        let (node, context) = (&draft.node, &mut *self.context);
        let mut reader = Reader::new(context.limits, &context.formulas);
        let mut card: Card = reader.fill(node.members(), node);
        let mut body: T = reader.fill(&std::mem::take(&mut card.extra), node);
        if T::KIND != Kind::Other {
            reader.warn_of_near_misses(body.extra(), &[Card::fields(), T::fields()]);
        }
        let failed = reader.failed();
        let Reader { diagnostics, mut links, expressions, .. } = reader;
        context.diagnostics.extend(diagnostics.into_iter().filter(|_| report));
        let parent =
            card.extends.clone().filter(|parent| *parent != card.id && self.raw.positions.contains_key(parent));
        links.extend(parent.map(|id| Link { target: Target::Item(T::KIND), id, span: node.span.clone() }));
        let (span, history) = (node.span.clone(), draft.history.clone());
        let mut head = Head { card, name: Id::default(), span, history, links, expressions, code: None, part_of: None };
        head.name = head.name_in(context.locales, context.language);
        (!failed).then_some(Item { head, body })
    }

    fn note_replacement(&mut self, id: &Id, candidates: &[Node]) {
        let Some((winner, earlier)) = candidates.split_last() else { return };
        for loser in earlier.iter().filter(|loser| !same(loser, winner)) {
            self.note_winner(
                format!("define the {} `{id}`", self.kind),
                &winner.get("id").unwrap_or(winner).span,
                &loser.span,
            );
        }
    }

    fn note_conflicts(&mut self, id: &Id, set: &[Assignment<'_>]) {
        let winners: FxHashMap<&str, &Member> = set.iter().map(|(path, member)| (path.as_str(), *member)).collect();
        for (path, loser) in set {
            let winner = winners[path.as_str()];
            if winner.value.span.file.mod_id != loser.value.span.file.mod_id && !same(&winner.value, &loser.value) {
                self.note_winner(
                    format!("set `{path}` of the {} `{id}`", self.kind),
                    &winner.value.span,
                    &loser.value.span,
                );
            }
        }
    }

    fn note_winner(&mut self, what: String, winner: &Span, loser: &Span) {
        self.context.diagnostics.extend(note_conflict(self.context.mods, &what, winner, loser));
    }
}
