//! Reads a definition for a form, and brings a form's edits up to date with the files.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::files::{Folder, Patches};
use super::keys::{EditedKind, Keys};
use super::merge::{Merged, Path, Sides, merge};
use super::problems::{self, Problem, Reason, refusal};
use super::{Editor, Target, Values, document, editable_values, find};
use crate::Id;
use crate::content::{ChangeKind, Entry, Meta};
use crate::engine::Library;
use crate::manual::value_name;
use crate::rpc::Error;

#[derive(Serialize)]
pub(in crate::workbench) struct Opened {
    /// Its final keys, untranslated.
    values: Values,
    /// The same without the workbench's patch, if it has one.
    original: Option<Values>,
    version: String,
    file: String,
    /// Whether its mod cannot be written to, so that edits become a patch.
    patch: bool,
    part_of: Option<(&'static str, Id)>,
    /// Where the schema has what its script says of its `Value`.
    value_record: Option<String>,
    problems: Vec<Problem>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::workbench) struct Merge {
    kind: Id,
    base: Values,
    mine: Values,
    theirs: Values,
    /// The conflicts that go to theirs.
    #[serde(default)]
    conceded: Vec<Path>,
}

impl Editor {
    pub fn open(&self, Target { kind, id }: Target) -> Result<Opened, Error> {
        let library = self.live.engine.library();
        let kind = &EditedKind::named(&library, &kind)?;
        let entry = find(&library, kind, &id)?;
        let meta = entry.meta();
        Ok(Opened {
            values: editable_values(&library, kind, entry),
            original: self.original(&library, kind, entry),
            version: version(entry),
            file: meta.span.file.path.clone(),
            patch: Folder::of_mod(&library, &meta.span.file.mod_id).is_none(),
            part_of: meta.part_of.clone().map(|(kind, id)| (kind.name(), id)),
            value_record: value_record(&library, meta),
            problems: problems::of_definition(&library.diagnostics, kind, meta),
        })
    }

    fn original(&self, library: &Library, kind: &EditedKind, entry: &dyn Entry) -> Option<Values> {
        let meta = entry.meta();
        if meta.part_of.is_some() || meta.history.iter().all(|change| change.action != ChangeKind::Patched) {
            return None;
        }
        let patch = Patches::open(&self.live.engine, library, kind).ok()?.of(meta.id())?;
        self.values_with(&patch.removed(), kind, meta.id())
    }

    pub fn merge(&self, Merge { kind, base, mine, theirs, conceded }: Merge) -> Result<Merged, Error> {
        let kind = EditedKind::named(&self.live.engine.library(), &kind)?;
        let keys = Keys::Definition(&kind);
        Ok(merge(keys, Sides { base: &base, mine: &mine, theirs: &theirs }, &conceded))
    }
}

fn value_record(library: &Library, meta: &Meta) -> Option<String> {
    let (script, _) = library.registry.binding(meta.binding?).script.as_ref()?;
    library.registry.declarations.of_script(*script)?.value.as_ref().map(|_| value_name(*script))
}

/// Changes with any of a definition's values.
fn version(entry: &dyn Entry) -> String {
    let hash = Sha256::digest(Value::from(entry.json()).to_string());
    hash.iter().take(12).map(|byte| format!("{byte:02x}")).collect()
}

/// Refuses a definition that is not as it was opened.
pub(super) fn check_version(entry: &dyn Entry, opened: &str) -> Result<(), Error> {
    if version(entry) == opened {
        return Ok(());
    }
    Err(refusal(Reason::Stale, vec![Problem::general(document::changed_on_disk(&entry.meta().span.file.path))]))
}
