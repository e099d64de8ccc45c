//! Deletes a definition, and takes back a deletion or a patch.

use serde::Deserialize;

use super::files::{self, Patches};
use super::keys::EditedKind;
use super::open::check_version;
use super::problems::{Problem, Reason, refusal};
use super::rewrite::position;
use super::site::{Site, text_of};
use super::syntax::Item;
use super::{Editor, Target, Written, find_editable};
use crate::rpc::Error;
use crate::{Diagnostic, Id};

const DELETE: &str = "$delete";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::workbench) struct Delete {
    kind: Id,
    id: Id,
    /// What opening the definition gave.
    version: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::workbench) struct OfKind {
    kind: Id,
}

impl Editor {
    pub fn delete(&self, Delete { kind, id, version }: Delete) -> Result<Written, Error> {
        let (_turn, library) = self.begin()?;
        let kind = &EditedKind::named(&library, &kind)?;
        let entry = find_editable(&library, kind, &id)?;
        check_version(entry, &version)?;
        let users = self.live.engine.show(kind.name(), &id)?.used_by;
        let in_use = users.iter().filter(|user| user.through.is_none()).map(|user| {
            let error = Diagnostic::error(format!("the {} `{}` still uses `{id}`", user.kind, user.id));
            Problem::general(error.with_hint(format!("first take it out of {}:{}", user.file, user.line)))
        });
        let in_use: Vec<Problem> = in_use.collect();
        if !in_use.is_empty() {
            return Err(refusal(Reason::InUse, in_use));
        }
        let patches = Patches::open(&self.live.engine, &library, kind);
        let own = files::own_definition(&library, entry.meta())?.filter(|site| !site.is_included()).map(Site::removed);
        let patch = match own {
            // Its patch would be left with nothing to change.
            Some(_) => patches.ok().and_then(|patches| patches.of(entry.meta().id())).map(Site::removed),
            None => Some(with_deletion(patches?, entry.meta().id()).document),
        };
        self.try_out(&library, own.iter().chain(&patch), kind, &id)?;
        self.write(id, own, patch)
    }

    /// The ids that the workbench's patches delete.
    pub fn deleted(&self, OfKind { kind }: OfKind) -> Result<Vec<String>, Error> {
        let library = self.live.engine.library();
        let patches = Patches::open(&self.live.engine, &library, &EditedKind::named(&library, &kind)?);
        let Ok(Patches(list)) = patches else { return Ok(Vec::new()) };
        let all = list.items().items.iter().filter_map(|patch| patch.node.children());
        let deleting = all.filter(|patch| text_of(patch, DELETE).is_some_and(|flag| flag == "true"));
        Ok(deleting.filter_map(|patch| text_of(patch, "id")).collect())
    }

    /// Takes back the deletion of a definition, or else the whole of its patch.
    pub fn restore(&self, Target { kind, id }: Target) -> Result<Written, Error> {
        let (_turn, library) = self.begin()?;
        let kind = &EditedKind::named(&library, &kind)?;
        let Some(mut patch) = Patches::open(&self.live.engine, &library, kind)?.of(&id) else {
            return Ok(Written { id, files: Vec::new(), patch: false });
        };
        let deletion = position(patch.items(), DELETE).filter(|_| kind.table(&library).entry(&id).is_none());
        let document = match deletion {
            Some(index) => {
                patch.items_mut().remove(index);
                patch.without_idle_patch()
            }
            None => patch.removed(),
        };
        self.try_out(&library, [&document], kind, &id)?;
        self.write(id, None, Some(document))
    }
}

fn with_deletion(patches: Patches, id: &Id) -> Site {
    let mut patch = patches.of(id).unwrap_or_else(|| patches.add(id));
    let object = patch.items_mut();
    match position(object, DELETE) {
        Some(index) => object.items[index].replace(&true.into()),
        None => object.items.push(Item::member(DELETE, &true.into())),
    }
    patch
}
