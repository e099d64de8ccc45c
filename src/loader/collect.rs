//! Sorts a mod's JSON files into definitions and patches, by kind.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::behaviors::key;
use super::files::{Files, is_manifest};
use super::repair::narrowed;
use super::work_limits::cost;
use super::{Includes, jsonc, table};
use crate::content::{Json, Kind, Member, Node, repeated_key, snake_case};
use crate::diagnostic::{Diagnostics, near_miss};
use crate::source::{Span, stem};
use crate::{Diagnostic, Id};

/// What the mods wrote, in load order, by the kind's own name.
#[derive(Default)]
pub(super) struct Raw {
    pub kinds: BTreeMap<Id, RawKind>,
    /// Each `Kind` that is not the engine's, as written. Whether it is misspelt is known once all mods are read.
    pub other_kinds: Vec<(Id, Span)>,
}

#[derive(Default)]
pub(super) struct RawKind {
    /// Each id with all its definitions.
    pub definitions: Vec<(Id, Vec<Node>)>,
    pub positions: FxHashMap<Id, usize>,
    pub patches: Vec<(Id, Node)>,
}

impl RawKind {
    pub fn define(&mut self, id: Id, node: Node, diagnostics: &mut Diagnostics) {
        let position = *self.positions.entry(id.clone()).or_insert(self.definitions.len());
        let Some((_, earlier)) = self.definitions.get_mut(position) else {
            return self.definitions.push((id, vec![node]));
        };
        match earlier.last().filter(|earlier| earlier.span.file.mod_id == node.span.file.mod_id) {
            None => earlier.push(node),
            Some(first) => {
                let error = Diagnostic::error(format!("`{id}` is defined twice in this mod"));
                let error = error.with_hint(format!("{} defines it too; rename or remove one", first.span));
                diagnostics.push(error.at(&node.get("id").unwrap_or(&node).span));
            }
        }
    }
}

impl Raw {
    /// Each mod, with each behaviour that it wrote a definition for, even if another mod replaces or deletes that.
    pub fn behaviors_named(&self) -> FxHashSet<(Id, String)> {
        let kinds = [Kind::Skill, Kind::Buff].into_iter().filter_map(|kind| self.kinds.get(kind.name()));
        let definitions = kinds.flat_map(|kind| &kind.definitions);
        let named = |id: &Id, node: &Node| {
            (node.span.file.mod_id.clone(), key(node.get("behavior").and_then(Node::text).unwrap_or(id)))
        };
        definitions.flat_map(|(id, nodes)| nodes.iter().map(move |node| named(id, node))).collect()
    }

    /// Adds what a later mod wrote.
    pub fn append(&mut self, later: Raw) {
        self.other_kinds.extend(later.other_kinds);
        for (kind, later) in later.kinds {
            let all = self.kinds.entry(kind).or_default();
            for (id, nodes) in later.definitions {
                let position = *all.positions.entry(id.clone()).or_insert(all.definitions.len());
                match all.definitions.get_mut(position) {
                    Some((_, earlier)) => earlier.extend(nodes),
                    None => all.definitions.push((id, nodes)),
                }
            }
            all.patches.extend(later.patches);
        }
    }

    /// Sorts the JSON files and tables at these paths.
    pub fn collect(&mut self, files: &mut Files<'_>, mut paths: Vec<&str>) {
        for nested in paths.extract_if(.., |path| is_manifest(path)).filter(|path| path.contains('/')) {
            let warning = Diagnostic::warning("this manifest is not read, as it is not at the top of its mod");
            files.report_on(nested, warning.with_hint("put each mod directly in the mods directory"));
        }
        // `patches/<kind>/*.json` goes before `patches/<kind>.json`. Tables go last, as they list final values.
        paths.sort_by_cached_key(|path| (table::is_table(path), path.to_lowercase().replace('/', "\0")));
        let mut includes = Includes::default();
        let mut parsed = Vec::new();
        for path in paths {
            let file =
                if patched_kind(path).is_some() { files.text_or_report(path) } else { files.definitions_text(path) };
            let Some(file) = file else { continue };
            let node = if table::is_table(path) {
                table::read(files, &file)
            } else {
                jsonc::read(files, &mut includes, &file)
            };
            parsed.extend(node.map(|node| (path, node)));
        }
        for (path, node) in parsed.into_iter().filter(|(path, _)| !includes.included.contains(*path)) {
            let charged = files.charge(path, items_in(&node) * cost::DEFINITION);
            if files.report_failure(charged).is_none() {
                continue;
            }
            let mut sorter = Sorter { raw: self, diagnostics: files.diagnostics };
            match patched_kind(path) {
                Some(kind) => sorter.patches(node, kind),
                None => sorter.definitions(node, stem(path)),
            }
        }
    }
}

/// The kind of an index without a `Kind`, by its file's name.
pub(crate) fn kind_of_index(file_name: &str) -> Option<Kind> {
    const INDEX_NAMES: [&str; 5] = ["skills", "actions", "characters", "enemies", "items"];
    Kind::named(file_name).filter(|_| INDEX_NAMES.contains(&file_name.to_lowercase().as_str()))
}

/// `skill` of `patches/skill.json` and of `patches/skill/fire.json`.
pub(crate) fn patched_kind(path: &str) -> Option<&str> {
    let (_, rest) = path.split_once('/').filter(|(folder, _)| folder.eq_ignore_ascii_case("patches"))?;
    Some(rest.split_once('/').map_or(stem(rest), |(kind, _)| kind))
}

/// The most definitions or patches that a file's value may hold.
fn items_in(node: &Node) -> usize {
    match &node.json {
        Json::Array(items) => items.iter().map(items_in).sum(),
        Json::Object(_) => 1 + node.get("items").filter(|_| node.get("id").is_none()).map_or(0, items_in),
        _ => 0,
    }
}

struct Sorter<'a> {
    raw: &'a mut Raw,
    diagnostics: &'a mut Diagnostics,
}

impl Sorter<'_> {
    fn definitions(&mut self, mut node: Node, file_name: &str) {
        if let Json::Array(items) = node.json {
            for item in items {
                self.definitions(item, "");
            }
            return;
        }
        let is_index = node.get("items").is_some() && node.get("id").is_none();
        let kind = match self.take(&mut node, "kind") {
            Some(kind) => self.kind_of(&kind),
            None if node.get("affects").is_some() => Some(Kind::Skill.name().into()),
            None if is_index && let Some(kind) = kind_of_index(file_name) => Some(kind.name().into()),
            None => return self.warn_if_meant_as_data(&node),
        };
        let Some(kind) = kind else { return };
        let items = if is_index { self.items(node) } else { vec![node] };
        for mut item in items {
            let own_kind = self.take(&mut item, "kind").and_then(|kind| self.kind_of(&kind));
            let kind = own_kind.unwrap_or_else(|| kind.clone());
            if let Some(flag) = item.get("$delete") {
                let error = Diagnostic::error("`$delete` works only in a patch").at(&flag.span);
                self.diagnostics.push(error.with_hint(format!("move this item to your mod's patches/{kind}.json")));
            } else if let Some(id) = self.id_of(&mut item, &kind) {
                self.raw.kinds.entry(kind).or_default().define(id, item, self.diagnostics);
            }
        }
    }

    fn patches(&mut self, mut node: Node, name: &str) {
        let from_path = Node { json: Json::Text(name.into()), span: node.span.part(0..1) };
        let written = self.take(&mut node, "kind").unwrap_or(from_path);
        let Some(kind) = self.kind_of(&written) else { return };
        let items = match node.json {
            Json::Array(items) => items,
            _ if node.get("id").is_some() => vec![node],
            _ => self.items(node),
        };
        for mut item in items {
            self.take(&mut item, "kind");
            if let Some(id) = self.id_of(&mut item, &kind) {
                self.raw.kinds.entry(kind.clone()).or_default().patches.push((id, item));
            }
        }
    }

    /// Removes a member and gives its value.
    fn take(&mut self, node: &mut Node, folded: &str) -> Option<Node> {
        let Json::Object(members) = &mut node.json else { return None };
        let mut taken = members.extract_if(.., |member| member.folded == folded);
        let first = taken.next()?;
        self.diagnostics.extend(taken.map(|again| repeated_key(&again, &first)));
        Some(first.value)
    }

    fn kind_of(&mut self, written: &Node) -> Option<Id> {
        let Some(name) = written.text().filter(|name| !name.trim().is_empty()) else {
            let warning = Diagnostic::warning(format!("`Kind` takes a name, not {}", written.described()));
            self.diagnostics.push(warning.with_hint("write a kind such as \"skill\"").at(&written.span));
            return None;
        };
        let name = &*narrowed(name.trim());
        if let Some(kind) = Kind::named(name) {
            return Some(kind.name().into());
        }
        self.raw.other_kinds.push((name.into(), written.span.clone()));
        Some(snake_case(name).into())
    }

    fn items(&mut self, mut index: Node) -> Vec<Node> {
        match self.take(&mut index, "items") {
            Some(Node { json: Json::Array(items), .. }) => items,
            Some(single) if single.is_object() => vec![single],
            other => {
                let error =
                    Diagnostic::error("expected `Items`, a list").with_hint("write { \"Items\": [ { \"Id\": ... } ] }");
                self.diagnostics.push(error.at(&other.unwrap_or(index).span));
                Vec::new()
            }
        }
    }

    /// An item's id, which a data-only skill takes from its name. `None` if the item is unusable.
    fn id_of(&mut self, item: &mut Node, kind: &str) -> Option<Id> {
        if let Some((again, first)) = item.repeated_key() {
            self.diagnostics.push(repeated_key(again, first));
            return None;
        }
        let named = item.get("name").filter(|_| item.get("id").is_none() && item.get("affects").is_some());
        let implied =
            named.and_then(|name| Some(Member::implied("Id", Json::Text(snake_case(name.word()?).into()), &name.span)));
        if let (Some(id), Json::Object(members)) = (implied, &mut item.json) {
            members.insert(0, id);
        }
        let id = item.get("id").and_then(Node::word).filter(|id| !id.is_empty()).map(Id::from);
        if id.is_none() {
            let keys = || item.members().iter().map(|member| member.key.as_str());
            let hint = match (item.text(), keys().find(|key| near_miss("Items", [*key]).is_some())) {
                (Some(text), _) if text.starts_with("${") => "write an include without quotes".to_owned(),
                (_, Some(key)) => format!("is `{key}` meant to be `Items`?"),
                _ => "write it as an object with an id, such as { \"Id\": \"my_skill\" }".to_owned(),
            };
            let error = Diagnostic::error("this item has no `Id`").with_hint(hint);
            // A file of the host's may have a `kind` and mean no definition by it.
            let problem = if Kind::named(kind).is_some() { error } else { error.into_warning() };
            self.diagnostics.push(problem.at(&item.get("id").unwrap_or(item).span));
        }
        id
    }

    /// JSON without a `Kind` is the host's own business, unless it looks like a definition.
    fn warn_if_meant_as_data(&mut self, node: &Node) {
        let first_item =
            node.get("items").and_then(|items| if let Json::Array(items) = &items.json { items.first() } else { None });
        if let Some(id) = first_item.unwrap_or(node).get("id") {
            let misspelt = node.members().iter().find(|member| near_miss(&member.key, ["Kind"]).is_some());
            let warning = Diagnostic::warning("this file is not loaded, as it has no `Kind`");
            self.diagnostics.push(match misspelt {
                Some(member) => warning.suggest(Some("Kind")).at(&member.key_span),
                None => {
                    warning.with_hint("if it is for this engine, add one, such as \"Kind\": \"skill\"").at(&id.span)
                }
            });
        }
    }
}
