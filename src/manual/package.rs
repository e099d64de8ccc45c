//! Mods as files to hand on: the shipped ones, and any one as a zip.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::content::{Change, ChangeKind, Meta, Registry, Target};
use crate::diagnostic::Diagnostics;
use crate::loader::{Mod, is_content};
use crate::source::extension;
use crate::{Diagnostic, Engine, Limits, Result};

/// The files of the mods that are built in, without their tests: each path from a mods directory, and its content.
///
/// ```
/// assert!(skillforge::shipped_files().iter().all(|(path, _)| path.contains('/')));
/// ```
pub fn shipped_files() -> Vec<(String, Vec<u8>)> {
    let library = Engine::builder().shipped_mods().load().library();
    let mut files = Vec::new();
    for owner in without_builtin(&library.mods) {
        for path in owner.tree.paths().filter(|path| is_content(path)) {
            let content = owner.tree.read(path, usize::MAX).expect("the shipped mods are in memory");
            files.push((format!("{}/{path}", owner.id), content));
        }
    }
    files
}

/// The first of a library's mods only stands for the built-in behaviours.
fn without_builtin(mods: &[Mod]) -> &[Mod] {
    &mods[1..]
}

/// One mod as a zip. [`Engine::pack`] makes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// The zip. The same files give the same bytes, whatever their times and permissions.
    pub zip: Vec<u8>,
    /// The paths of the mod's files in it.
    pub files: Vec<String>,
    /// Where the mod relies on another that is neither part of the game nor in its `depends`, and the
    /// names that Windows or macOS cannot hold.
    pub warnings: Vec<Diagnostic>,
}

impl Engine {
    /// Zips the files of a mod that is loaded, less hidden files, editors' backups and zips at its top level.
    ///
    /// # Errors
    /// If no enabled mod has this id, a file cannot be read, or the zip would be past the [`Limits`] for loading it.
    pub fn pack(&self, id: &str) -> Result<Package> {
        let library = self.library();
        let mods = without_builtin(&library.mods);
        let unknown = || Diagnostic::unknown("mod", id, mods.iter().map(|owner| owner.id.as_str()));
        let owner = mods.iter().find(|owner| owner.id == id).ok_or_else(unknown)?;
        let is_earlier_pack = |path: &&str| !path.contains('/') && extension(path) == "zip";
        let files: Vec<String> = owner.tree.paths().filter(|path| !is_earlier_pack(path)).map(str::to_owned).collect();
        let zip = zip(owner, &files, &library.registry.limits).map_err(|reason| {
            Diagnostic::error(format!("cannot pack `{id}`: {reason}")).at_path(&owner.tree.label, id)
        })?;
        let mut warnings = undeclared_dependencies(owner, mods, &library.registry);
        warnings.extend(owner.tree.unportable_names().iter().map(|remark| Diagnostic::from_remark(remark, id)));
        Ok(Package { zip, files, warnings })
    }
}

fn zip(owner: &Mod, files: &[String], limits: &Limits) -> Result<Vec<u8>, String> {
    if files.len() > limits.zip_entries {
        return Err(format!("it has more than the limit of {} files", limits.zip_entries));
    }
    // The loader would take a lone folder for a wrapper, unless a real one stands around it.
    let wrapper = if files.iter().all(|path| path.contains('/')) { "mod/" } else { "" };
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let mut total = 0;
    for path in files {
        let content = owner.tree.read(path, limits.zip_bytes).map_err(|reason| format!("`{path}`: {reason}"))?;
        total += content.len();
        if total > limits.zip_bytes {
            return Err(format!("it is larger than the limit of {}", crate::limits::size(limits.zip_bytes)));
        }
        writer.start_file(format!("{wrapper}{path}"), options).map_err(|error| error.to_string())?;
        writer.write_all(&content).map_err(|error| error.to_string())?;
    }
    writer.finish().map(Cursor::into_inner).map_err(|error| error.to_string())
}

/// Warns wherever `owner` patches or names a definition of a mod that it does not depend on.
///
/// Such a mod works for its author, who has both, and for no player who has only this one.
fn undeclared_dependencies(owner: &Mod, mods: &[Mod], registry: &Registry) -> Vec<Diagnostic> {
    let warning = |kind: &str, meta: &Meta| {
        let definers = meta.history.iter().filter(|c| matches!(c.action, ChangeKind::Defined | ChangeKind::Replaced));
        let definers: Vec<&Mod> =
            definers.map(|change| mods.iter().find(|other| other.id == change.mod_id)).collect::<Option<_>>()?;
        if definers.iter().any(|other| owner.builds_on(other)) {
            return None;
        }
        let other = &definers.first()?.id;
        let message = format!("the {kind} `{}` is from the mod `{other}`, which players may not have", meta.id());
        Some(Diagnostic::warning(message).with_hint(format!("add \"{other}\" to `depends` in manifest.json")))
    };
    let mut found = Diagnostics::default();
    for (kind, table) in registry.tables() {
        let heads: Vec<&Meta> =
            table.entries().map(|entry| entry.meta()).filter(|meta| meta.part_of.is_none()).collect();
        // A patch of `*` reaches every definition and needs none of them.
        let is_wildcard = |change: &Change| heads.len() > 1 && heads.iter().all(|meta| meta.history.contains(change));
        for meta in &heads {
            if let Some(change) = meta.history.iter().find(|change| change.mod_id == owner.id && !is_wildcard(change))
                && let Some(warning) = warning(kind, meta)
            {
                found.push(warning.at_path(&change.file, &owner.id));
            }
            for link in meta.links.iter().filter(|link| link.span.file.mod_id == owner.id) {
                if link.target != Target::Stat
                    && let Some((kind, named)) = registry.linked(link)
                    && let Some(warning) = warning(kind, named.meta())
                {
                    found.push(warning.at(&link.span));
                }
            }
        }
    }
    found.finish()
}
