//! Settles what each definition finally is: replacements, inheritance and patches, then its typed reading.

use rustc_hash::FxHashMap;

use super::Mod;
use super::collect::{Raw, RawKind};
use super::patch::{Assignment, Keys, merge, same, split_operation};
use crate::content::{
    Card, Change, ChangeKind, Content, Head, Item, Json, Kind, Link, Locales, Member, Node, Reader, Record, Registry,
    Table, Target,
};
use crate::diagnostic::{Diagnostics, nearest};
use crate::source::{SourceFile, Span};
use crate::{Diagnostic, Id, Limits};

pub(super) fn resolve(mut raw: Raw, mods: &[Mod], registry: &mut Registry, diagnostics: &mut Diagnostics) {
    let mut take = |kind: Kind| raw.kinds.remove(kind.name()).unwrap_or_default();
    let (formulas, mut rulesets) = (take(Kind::Formula), take(Kind::Ruleset));
    add_default_ruleset(&mut rulesets, diagnostics);
    let (limits, locales, language) = (&registry.limits, &registry.locales, &registry.language);
    let mods = mods.iter().map(|owner| (owner.id.as_str(), owner)).collect();
    let mut context = Context { limits, locales, language, mods, formulas: FxHashMap::default(), diagnostics };
    context.formulas = formula_texts(&formulas);
    registry.formulas = context.table("formula", &formulas);
    registry.rulesets = context.table("ruleset", &rulesets);
    registry.skills = context.table("skill", &take(Kind::Skill));
    registry.abilities = context.table("ability", &take(Kind::Ability));
    registry.buffs = context.table("buff", &take(Kind::Buff));
    registry.characters = context.table("character", &take(Kind::Character));
    registry.classes = context.table("class", &take(Kind::Class));
    registry.races = context.table("race", &take(Kind::Race));
    registry.perks = context.table("perk", &take(Kind::Perk));
    registry.items = context.table("item", &take(Kind::Item));
    registry.stats = context.table("stat", &take(Kind::Stat));
    registry.others = raw.kinds.iter().map(|(name, raw)| (name.clone(), context.table(name, raw))).collect();
    registry.others.retain(|_, table| !table.items.is_empty());
}

/// The engine's own values stand as a definition, so that mods can patch, extend or replace them.
fn add_default_ruleset(rulesets: &mut RawKind, diagnostics: &mut Diagnostics) {
    for (_, patch) in rulesets.patches.extract_if(.., |(id, patch)| id == "default" && patch.get("$delete").is_some()) {
        let error = Diagnostic::error("the ruleset `default` cannot be deleted")
            .with_hint("define it anew to go back to the engine's values");
        diagnostics.push(error.at(&patch.span));
    }
    let text = r#"{ "Kind": "ruleset", "Id": "default" }"#;
    let span = SourceFile::new("<built-in>".to_owned(), String::new(), "builtin".into(), text.to_owned()).whole();
    let node = Node { json: Json::Object(vec![Member::implied("Id", Json::Text("default".into()), &span)]), span };
    match rulesets.positions.get("default") {
        Some(&position) => rulesets.definitions[position].1.insert(0, node),
        None => rulesets.define("default".into(), node, diagnostics),
    }
}

/// Formulas can name one another, so their final texts are needed before any is read.
fn formula_texts(raw: &RawKind) -> FxHashMap<Id, Node> {
    let written = raw.definitions.iter().filter_map(|(id, nodes)| Some((id, nodes.last()?)));
    let mut texts: FxHashMap<Id, Node> = FxHashMap::default();
    for (id, node) in written.chain(raw.patches.iter().map(|(id, node)| (id, node))) {
        let inherited = || texts.get(node.get("extends")?.text()?);
        if node.get("$delete").is_some() {
            texts.remove(id);
        } else if let Some(text) =
            node.get("formula").or_else(inherited).filter(|_| raw.positions.contains_key(id)).cloned()
        {
            texts.insert(id.clone(), text);
        }
    }
    texts
}

struct Context<'a> {
    limits: &'a Limits,
    locales: &'a Locales,
    language: &'a str,
    mods: FxHashMap<&'a str, &'a Mod>,
    formulas: FxHashMap<Id, Node>,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Context<'a> {
    fn table<T: Content>(&mut self, kind: &str, raw: &RawKind) -> Table<T> {
        let mut resolver = Resolver::<T>::new(self, kind, raw);
        (0..raw.definitions.len()).for_each(|position| resolver.settle(position));
        let mut table = Table::default();
        resolver.items.into_iter().flatten().for_each(|item| table.push(item));
        table
    }

    /// Whether the later of two mods changes the earlier knowingly.
    fn builds_on(&self, later: &Span, earlier: &Span) -> bool {
        let (later, earlier) = (&later.file.mod_id, &earlier.file.mod_id);
        let find = |id: &Id| self.mods.get(id.as_str());
        later == earlier
            || find(earlier).is_none_or(|m| m.is_base())
            || find(later).is_some_and(|m| m.reach.contains(earlier))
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
                None if id == "*" && patch.get("$delete").is_some() => {
                    let error = Diagnostic::error("`$delete` cannot be used with the id `*`");
                    context.diagnostics.push(error.with_hint("name each definition to delete").at(place));
                }
                None if id == "*" => wildcards.push(patch),
                None => {
                    let warning = Diagnostic::warning(format!("this patch does nothing: there is no {kind} `{id}`"));
                    let warning = warning.suggest(nearest(id, raw.positions.keys().map(Id::as_str)));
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
        let patches: Vec<&Node> = self.wildcards.iter().chain(&self.targeted[position]).copied().collect();
        if patches.iter().any(|patch| patch.get("$delete").is_some_and(|flag| !matches!(flag.json, Json::Bool(false))))
        {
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

    /// The last of `candidates`, merged onto its parent if it has one.
    fn inherit(&mut self, candidates: &[Node], patches: &[&Node]) -> Option<Draft> {
        let own = candidates.last()?;
        let action = |index: usize| if index == 0 { ChangeKind::Defined } else { ChangeKind::Replaced };
        let mut history: Vec<Change> =
            candidates.iter().enumerate().map(|(index, node)| Change::new(action(index), &node.span)).collect();
        let extends = patches.iter().rev().copied().chain([own]).find_map(|node| node.get("extends"));
        let Some((extends, parent_id)) =
            extends.and_then(|node| Some((node, node.word().filter(|id| !id.is_empty())?)))
        else {
            return Some(Draft { node: own.clone(), history });
        };
        let Some(mut parent) = self.parent(parent_id, &extends.span, candidates, patches)? else {
            return Some(Draft { node: own.clone(), history });
        };
        history.insert(0, Change::new(ChangeKind::Inherited, &parent.span));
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
            let known = self.raw.positions.keys().map(Id::as_str);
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
                Some(Some(draft)) => return Some(Some(draft.node.clone())),
                _ => format!("the {} `{id}` that this extends did not load", self.kind),
            }
        };
        self.context.diagnostics.push(Diagnostic::error(problem).with_hint("fix or remove this `Extends`").at(place));
        None
    }

    fn patched(&mut self, id: &Id, base: Draft, patches: &[&'b Node]) -> Option<(Draft, Item<T>)> {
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
        for (index, (path, loser)) in set.iter().enumerate() {
            let winner = set[index + 1..].iter().rfind(|(later, _)| later == path);
            if let Some((_, winner)) = winner.filter(|(_, winner)| !same(&winner.value, &loser.value)) {
                self.note_winner(
                    format!("set `{path}` of the {} `{id}`", self.kind),
                    &winner.value.span,
                    &loser.value.span,
                );
            }
        }
    }

    fn note_winner(&mut self, what: String, winner: &Span, loser: &Span) {
        if !self.context.builds_on(winner, loser) {
            self.context.diagnostics.push(conflict_note(&what, winner, loser));
        }
    }
}

/// Says that two mods, neither of which knows of the other, both did `what`.
pub(super) fn conflict_note(what: &str, winner: &Span, loser: &Span) -> Diagnostic {
    let (won, lost) = (&winner.file.mod_id, &loser.file.mod_id);
    Diagnostic::note(format!("`{lost}` and `{won}` both {what}; `{won}` wins"))
        .with_code("conflict")
        .with_note(format!("it overrides {loser}"))
        .with_hint("to choose the winner, add the other mod to its `depends`")
        .grouped(format!("conflict of {lost} and {won}"))
        .at(winner)
}
