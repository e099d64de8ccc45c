//! Reads the definitions of the kind `kind`, and holds each definition to the keys that they declare.

use super::Mods;
use super::collect::{Raw, RawKind};
use super::merge::Context;
use super::mods::Tier;
use super::patch::{elements, split_operation};
use crate::content::{
    Content, Declarations, Declaring, FormerIds, Item, KIND_OF_KINDS, Key, Kind, Member, Node, Other, Reader, Reading,
    Table, engine_keys, find_given,
};
use crate::diagnostic::{Diagnostics, near_miss};
use crate::source::Span;
use crate::{Diagnostic, Id};

/// The declarations, and the definitions that make them. Those are taken out of `raw`.
pub(super) fn read(raw: &mut Raw, former_ids: FormerIds, context: &mut Context<'_>) -> (Declarations, Table<Other>) {
    let mut declarations = Declarations { former_ids, ..Declarations::default() };
    let mut written = raw.kinds.remove(KIND_OF_KINDS).unwrap_or_default();
    accumulate(&mut written);
    let mut table: Table<Other> = context.table(KIND_OF_KINDS, &written, &declarations);
    let declared = table.items.iter().map(|item| Kind::own_name(item.meta.id()));
    let other_kinds: Vec<Id> = raw.kinds.keys().cloned().chain(declared).collect();
    for item in &mut table.items {
        let mut reader = context.reader();
        let mut declaring =
            Declaring { reader: &mut reader, other_kinds: &other_kinds, former_ids: &declarations.former_ids };
        let written = item.extra.iter().find(|member| member.folded == "keys");
        let keys = written.map(|member| declaring.keys(&member.value)).unwrap_or_default();
        for member in item.extra.iter().filter(|member| member.folded != "keys") {
            if let Some(meant) = near_miss(&member.key, ["Keys"]) {
                let warning = Diagnostic::warning(format!("unknown key `{}`", member.key)).suggest(Some(meant));
                reader.diagnostics.push(warning.at(&member.key_span));
            }
        }
        let kind = Kind::own_name(item.meta.id());
        let mut all = declarations.added_to(&kind).to_vec();
        add_new(&mut all, &keys, &kind, &mut reader.diagnostics);
        declarations.kinds.insert(kind, all.into());

        let Reader { diagnostics, links, expressions, .. } = reader;
        context.diagnostics.extend(diagnostics);
        item.meta.links.extend(links);
        item.meta.expressions.extend(expressions);
    }
    declarations.kinds.remove(KIND_OF_KINDS);
    (declarations, table)
}

/// Any number of mods may add keys to one kind, so a later declaration patches the first, and does not replace it.
fn accumulate(kinds: &mut RawKind) {
    let mut later = Vec::new();
    for (id, nodes) in &mut kinds.definitions {
        if nodes.iter().any(|node| node.get("keys").is_some_and(Node::is_object)) {
            later.extend(nodes.drain(1..).map(|node| (id.clone(), node)));
        }
    }
    kinds.patches.splice(0..0, later);
}

/// Adds those of `keys` whose names the kind does not have yet.
fn add_new(all: &mut Vec<Key>, keys: &[Key], kind: &str, problems: &mut Vec<Diagnostic>) {
    let own = engine_keys(Kind::named(kind).unwrap_or(Kind::Other));
    for key in keys {
        let is_taken = |name: &Id| name == "kind" || own.iter().chain(&*all).any(|other| other.answers_to(name));
        if key.folded.iter().any(is_taken) || key.name().contains('$') {
            let warning = Diagnostic::warning(format!("`{}` cannot be declared: a {kind} has it already", key.name()));
            problems.extend(key.span.as_ref().map(|span| warning.with_hint("give it another name").at(span)));
        } else {
            all.push(key.clone());
        }
    }
}

/// What each id among the `Aliases` stands for. This is needed before any definition is merged.
pub(super) fn former_ids(raw: &Raw) -> FormerIds {
    let adds_aliases = |member: &&Member| {
        let (key, operation) = split_operation(&member.folded);
        key == "aliases" && operation != "remove"
    };
    let mut former_ids = FormerIds::default();
    for (kind, written) in &raw.kinds {
        let definitions = written.definitions.iter().filter_map(|(id, nodes)| Some((id, nodes.last()?)));
        let patches = written.patches.iter().filter(|(id, _)| written.positions.contains_key(id));
        for (id, node) in definitions.chain(patches.map(|(id, patch)| (id, patch))) {
            let aliases = node.members().iter().filter(adds_aliases).flat_map(|member| elements(&member.value));
            for alias in aliases.filter_map(|alias| alias.word().map(Id::from)) {
                if written.positions.contains_key(&alias) {
                    continue;
                }
                if kind == Kind::Skill.name() && node.get("affects").is_some() {
                    former_ids.insert(Kind::Ability.name(), alias.clone(), id.clone());
                }
                former_ids.insert(kind, alias, id.clone());
            }
        }
    }
    former_ids
}

/// A kind that is neither the engine's nor declared is the host's, unless it is a slip of the hand.
pub(super) fn warn_of_unknown_kinds(
    unknown: &[(Id, Span)],
    declarations: &Declarations,
    diagnostics: &mut Diagnostics,
) {
    for (name, span) in unknown {
        let own = Kind::own_name(name);
        if own == KIND_OF_KINDS || declarations.kinds.contains_key(&own) {
            continue;
        }
        let spellings = Kind::KNOWN.iter().flat_map(|kind| kind.names()).copied();
        let known = spellings.chain(declarations.kinds.keys().map(Id::as_str)).chain([KIND_OF_KINDS]);
        if let Some(meant) = near_miss(name, known) {
            let warning = Diagnostic::warning(format!("unknown kind `{name}`"));
            diagnostics.push(warning.suggest(Some(&Kind::own_name(meant))).at(span));
        }
    }
}

/// The declared keys of one definition.
pub(super) struct DeclaredKeys<'a> {
    pub kind: Kind,
    pub keys: &'a [Key],
    pub former_ids: &'a FormerIds,
    pub mods: &'a Mods,
}

impl DeclaredKeys<'_> {
    /// Takes the members of these keys out of `members`, and gives each key as scripts are to see it.
    pub fn take(&self, members: &mut Vec<Member>, whole: &Node, reader: &mut Reader<'_>) -> Vec<Member> {
        let is_declared = |member: &mut Member| self.keys.iter().any(|key| key.answers_to(&member.folded));
        let given: Vec<Member> = members.extract_if(.., is_declared).collect();
        self.keys.iter().filter_map(|key| self.read(key, &given, whole, reader)).collect()
    }

    fn read(&self, key: &Key, given: &[Member], whole: &Node, reader: &mut Reader<'_>) -> Option<Member> {
        let first_problem = reader.diagnostics.len();
        let member = match find_given(key, given, reader) {
            Some(given) => {
                let mut reading = Reading { reader, former_ids: self.former_ids };
                Some(match reading.named(key.name(), &key.takes, &given.value) {
                    Some(value) => Member::new(key.name(), given.key_span.clone(), Node::of(&value, &given.value.span)),
                    None => given.clone(),
                })
            }
            None => {
                // A mod that knows nothing of a key cannot be asked to give it to the engine's kinds.
                if key.required && (self.kind == Kind::Other || self.binds(key, &whole.span)) {
                    reader.diagnostics.push(key.missing().at(&whole.span));
                }
                default_of(key, &whole.span)
            }
        };
        for problem in &mut reader.diagnostics[first_problem..] {
            if problem.is_error() && !problem.span().is_some_and(|span| self.binds(key, span)) {
                let declared_at = key.span.as_ref().map(Span::to_string).unwrap_or_default();
                *problem = problem.clone().into_warning().with_note(format!("{declared_at} declares this key"));
            }
        }
        member
    }

    /// Warns of each member that is close to one of these keys.
    pub fn warn_of_near_misses(&self, others: &[Member], reader: &mut Reader<'_>) {
        let mut reading = Reading { reader, former_ids: self.former_ids };
        for member in others.iter().filter(|_| !self.keys.is_empty()) {
            reading.warn_of_near_miss(member, self.keys);
        }
    }

    /// Whether the mod that wrote something has taken on a declaration. One mod's must not break a stranger's content.
    fn binds(&self, key: &Key, written: &Span) -> bool {
        if written.file.mod_id.is_empty() {
            return true;
        }
        let declarer = key.span.as_ref().and_then(|span| self.mods.owner_of(span));
        declarer.zip(self.mods.owner_of(written)).is_some_and(|(declarer, writer)| {
            let follows = writer.builds_on(declarer) && !writer.is_base() || writer.tier == Tier::Local;
            writer.id == declarer.id || writer.depends_on(declarer) || follows
        })
    }
}

fn default_of(key: &Key, span: &Span) -> Option<Member> {
    (!key.default.is_null()).then(|| Member::new(key.name(), span.clone(), Node::of(&key.default, span)))
}

/// Gives the declared defaults to the definitions that the engine has made out of parts of others.
pub(super) fn add_defaults_to_parts<T: Content>(table: &mut Table<T>, declarations: &Declarations) {
    let keys = declarations.added_to(T::KIND.name());
    for Item { meta, body, .. } in table.items.iter_mut().filter(|item| item.meta.part_of.is_some()) {
        body.extra().extend(keys.iter().filter_map(|key| default_of(key, &meta.span)));
    }
}
