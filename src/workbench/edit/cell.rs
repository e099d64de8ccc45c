//! Saves one value in the cell of the table that decides it.

use crate::analysis::{Analysis, Plan, new_errors};
use crate::content::Kind;
use crate::content::TypedValues;
use crate::engine::Address;
use crate::loader::{cell_edit, patched_kind};
use crate::{Engine, Result};

/// The file that was written. `None` if there is no cell whose change would give the definition this value.
pub(super) fn save_in_table(engine: &Engine, key: &str, text: &str) -> Result<Option<String>> {
    let analysis = Analysis::of(engine);
    let library = &analysis.library;
    let address = Address::of(library, key)?;
    let entry = address.entry(library)?;
    let typed = TypedValues::of(entry, &address.kind, &library.registry.declarations);
    let route = typed.root().at(&address.steps()).route;
    let definitions = library.registry.table_of(&address.kind);
    let is_id = |id: &str| definitions.entry(id).is_some_and(|named| named.meta().id() == entry.meta().id());
    let is_key = |key: &str| typed.root().at(&key.split('.').map(str::trim).collect::<Vec<_>>()).route == route;

    let of_kind = analysis
        .tables()
        .filter(|file| patched_kind(&file.inner).is_some_and(|kind| Kind::own_name(kind) == address.kind));
    let Some((cell, new)) = of_kind.filter_map(|file| cell_edit(&file, is_id, is_key, text)).last() else {
        return Ok(None);
    };
    let mut plan = Plan::default();
    plan.replace(&cell, new);
    let trial = analysis.with_drafts(plan.drafts()).library;
    let wanted = engine.patched([format!("{key}={text}")])?.library();
    let has_effect = address.entry(&trial)?.json() == address.entry(&wanted)?.json();
    if !has_effect || !new_errors(&library.diagnostics, &trial.diagnostics).is_empty() {
        return Ok(None);
    }
    plan.write()?;
    engine.reload();
    Ok(Some(cell.file.path.clone()))
}
