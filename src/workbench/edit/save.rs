//! Saves a form: merges its edits with the files, writes each where it takes effect, and checks that it reads back.

use serde::Deserialize;
use serde_json::{Value, json};

use super::document::Document;
use super::files::{self, Patches};
use super::keys::{EditedKind, Keys, given, split_operation};
use super::merge::{Conflict, Sides, merge};
use super::open::check_version;
use super::overlay::{Overlay, Role};
use super::problems::{Problem, Reason, refusal, refuse_field};
use super::read_back::repaired;
use super::rewrite::{self, KeyChange, changes, position};
use super::site::Site;
use super::syntax::Item;
use super::{Editor, Values, Written, check_settable, editable_values, find, find_editable};
use crate::content::{ChangeKind, Entry, Meta};
use crate::engine::Library;
use crate::rpc::Error;
use crate::source::extension;
use crate::{Change, Diagnostic, Id};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::workbench) struct Save {
    pub(super) kind: Id,
    pub(super) id: Id,
    /// The keys to save, with `null` for one to remove.
    pub(super) values: Values,
    /// The values that were edited. What has changed on disk since then is kept.
    pub(super) base: Option<Values>,
    /// With this, a definition that has changed at all since it was opened is refused.
    pub(super) version: Option<String>,
}

/// An object that edits are written to.
struct Layer {
    site: Site,
    /// `None` if it stands by itself.
    role: Option<Role>,
    /// The values without it.
    under: Option<Values>,
}

/// The edit of one definition, on its way to the files.
struct Draft<'a> {
    kind: &'a EditedKind,
    meta: &'a Meta,
    changed: Vec<&'a str>,
    own: Option<Layer>,
    patch: Option<Layer>,
}

impl Editor {
    pub fn save(&self, Save { kind, id, values, base, version }: Save) -> Result<Written, Error> {
        let (_turn, library) = self.begin()?;
        let kind = &EditedKind::named(&library, &kind)?;
        let keys = Keys::Definition(kind);
        let entry = find_editable(&library, kind, &id)?;
        check_settable(kind, &values)?;
        if let Some(version) = version {
            check_version(entry, &version)?;
        }
        let old = editable_values(&library, kind, entry);
        let new = merged_with_files(keys, base.as_ref().unwrap_or(&old), values, &old)?;
        if changes(keys, &old, &new).next().is_none() {
            return Ok(Written { id, files: Vec::new(), patch: false });
        }

        let mut draft = self.draft(&library, kind, entry, &old, &new)?;
        draft.apply(&old, &new);
        let mut read_back = self.read_back(&library, &draft)?;
        let wanted = repaired(keys, &old, &new, &read_back);
        if wanted == read_back {
            draft.drop_what_is_set_back(&old, &read_back);
        } else {
            // What is under a layer is not written as it reads, so saying only the difference went wrong.
            draft.forget_what_is_under();
            draft.apply(&read_back, &wanted);
            read_back = self.read_back(&library, &draft)?;
        }
        if let Some(KeyChange { key, .. }) = changes(keys, &read_back, &repaired(keys, &old, &new, &read_back)).next() {
            let message = format!("`{key}` would not read back as it is here, as something else decides it");
            return Err(refuse_field(key, message, "nothing was written; change it in the file"));
        }
        let own = draft.own.map(|layer| layer.site.document);
        self.write(id, own, draft.patch.map(|layer| layer.site.without_idle_patch()))
    }

    /// Opens the layers that these changes go to.
    fn draft<'a>(
        &self,
        library: &Library,
        kind: &'a EditedKind,
        entry: &'a dyn Entry,
        old: &'a Values,
        new: &'a Values,
    ) -> crate::Result<Draft<'a>> {
        let meta = entry.meta();
        let changed = changes(Keys::Definition(kind), old, new).map(|change| change.key).collect();
        let mut draft = Draft { kind, meta, changed, own: None, patch: None };
        if draft.changed.iter().any(|key| !draft.is_patched(key)) {
            let site = files::own_definition(library, meta)?;
            draft.own = site.map(|site| self.own_layer(site, kind, meta.id(), given(new, "Extends")));
        }
        if draft.own.is_none() || draft.changed.iter().any(|key| draft.is_patched(key)) {
            let patches = Patches::open(&self.live.engine, library, kind)?;
            let (site, under) = match patches.of(meta.id()) {
                Some(site) => (site.clone(), self.values_with(&site.removed(), kind, meta.id())),
                None => (patches.add(meta.id()), Some(old.clone())),
            };
            draft.patch = Some(Layer { site, role: Some(Role::Patch), under });
        }
        Ok(draft)
    }

    fn own_layer(&self, site: Site, kind: &EditedKind, id: &Id, parent: Option<&Value>) -> Layer {
        let has_operations = site.items().items.iter().any(|member| !split_operation(member.name()).1.is_empty());
        if parent.is_none() && !has_operations {
            return Layer { site, role: None, under: None };
        }
        let bare = site.clone().replaced_by(&json!({ "Kind": kind.name(), "Id": id, "Extends": parent }));
        Layer { site, role: Some(Role::Child), under: self.values_with(&bare, kind, id) }
    }

    /// The values that the draft would give, unless it brings an error or a later patch overrides it.
    fn read_back(&self, library: &Library, draft: &Draft<'_>) -> Result<Values, Error> {
        let id = draft.meta.id();
        let trial = self.try_out(library, draft.documents(), draft.kind, id)?;
        let saved = find(&trial, draft.kind, id)?;
        let keys = Keys::Definition(draft.kind);
        // A patch after a table would leave a cell that looks as if it counted.
        for table in saved.meta().history.iter().filter(|change| extension(&change.file) == "csv") {
            if let Some(key) = draft.changed.iter().find(|key| sets(table, keys, key)) {
                let message = format!("`{key}` is set by a table");
                return Err(refuse_field(key, message, format!("change it in {}:{}", table.file, table.line)));
            }
        }
        if let Some(patch) = &draft.patch {
            let history = saved.meta().history.iter().rev();
            let later = history.take_while(|change| !patch.site.document.is(&change.mod_id, &change.file));
            for later in later {
                if let Some(key) = draft.changed.iter().find(|key| sets(later, keys, key)) {
                    let message = format!("`{}` patches `{key}` after this edit would", later.mod_id);
                    return Err(refuse_field(key, message, format!("change it in {}:{}", later.file, later.line)));
                }
            }
        }
        Ok(editable_values(&trial, draft.kind, saved))
    }
}

impl Draft<'_> {
    fn documents(&self) -> impl Iterator<Item = &Document> {
        self.own.iter().chain(&self.patch).map(|layer| &layer.site.document)
    }

    /// A key that some patch sets can be changed only by a later patch.
    fn is_patched(&self, key: &str) -> bool {
        self.meta.history.iter().any(|change| sets(change, Keys::Definition(self.kind), key))
    }

    fn apply(&mut self, old: &Values, new: &Values) {
        let keys = Keys::Definition(self.kind);
        for change in changes(keys, old, new) {
            let is_patched = self.is_patched(change.key);
            let Some(layer) = self.own.as_mut().filter(|_| !is_patched).or(self.patch.as_mut()) else { continue };
            let object = layer.site.items_mut();
            // A skill without an `Id` goes by its name, and must not change its id along with that.
            if ["Name", "Affects"].contains(&change.key) && position(object, "id").is_none() {
                object.items.insert(0, Item::member("Id", &self.meta.id().as_str().into()));
            }
            match layer.role {
                Some(Role::Child) if change.key == "Extends" => rewrite::set(keys, object, change),
                Some(role) => Overlay { keys, under: layer.under.as_ref(), role }.set(object, change),
                None => rewrite::set(keys, object, change),
            }
        }
    }

    fn forget_what_is_under(&mut self) {
        for layer in self.own.iter_mut().chain(&mut self.patch) {
            layer.under = None;
        }
    }

    /// A value that is typed another way, as `25%` for 0.25, is known to be the original only once it is read.
    fn drop_what_is_set_back(&mut self, old: &Values, read_back: &Values) {
        let keys = Keys::Definition(self.kind);
        let Some(Layer { site, under: Some(under), .. }) = &mut self.patch else { return };
        for change in changes(keys, old, read_back).filter(|change| change.new == given(under, change.key)) {
            Overlay { keys, under: Some(under), role: Role::Patch }.unset(site.items_mut(), change);
        }
    }
}

/// Whether a step of a definition's history is a patch of this key.
pub(super) fn sets(change: &Change, keys: Keys, key: &str) -> bool {
    // A patch may give a character's attribute at the top level, though it stands under `Stats`.
    let may_be_attribute = |patched: &str| keys.is_of_a_character() && keys.field(patched).is_none();
    let is_it = |patched: &Id| keys.same(patched, key) || key == "Stats" && may_be_attribute(patched);
    change.action == ChangeKind::Patched && change.keys.iter().any(is_it)
}

fn merged_with_files(keys: Keys, base: &Values, edits: Values, on_disk: &Values) -> Result<Values, Error> {
    let mut mine = base.clone();
    mine.extend(edits);
    let merged = merge(keys, Sides { base, mine: &mine, theirs: on_disk }, &[]);
    if merged.conflicts.is_empty() {
        return Ok(merged.values);
    }
    let problem = |conflict: Conflict| {
        let error = Diagnostic::error("this was also changed on disk").with_hint("choose which value to keep");
        Problem::at(conflict.path, error)
    };
    Err(refusal(Reason::Conflict, merged.conflicts.into_iter().map(problem).collect()))
}
