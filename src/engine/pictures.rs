//! The mods' pictures as bytes, wherever the mods are kept.

use super::{Engine, Library};
use crate::content::unknown_item;
use crate::loader::Mod;
use crate::source::media_type;
use crate::{Diagnostic, Id, Result};

/// A picture's file, as it is now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// The mod that has it.
    pub mod_id: Id,
    /// Its path in that mod. With `mod_id`, it tells one picture from another.
    pub path: String,
    /// Such as `image/png`, by the file's extension.
    pub media_type: &'static str,
    /// The whole file.
    pub bytes: Vec<u8>,
}

impl Engine {
    /// The picture that a definition's `Image` means, if there is one.
    ///
    /// # Errors
    /// If there is no such kind or id, or the file cannot be read.
    pub fn picture(&self, kind: &str, id: &str) -> Result<Option<Picture>> {
        let library = self.library();
        let (kind, table) = library.registry.table_named(kind)?;
        let entry = table.entry(id).ok_or_else(|| unknown_item(kind, id, table))?;
        let found = library.pictures.of(entry.meta(), &library.mods);
        found.map(|picture| read(&library, &library.mods[picture.owner], &picture.path)).transpose()
    }

    /// The picture of a path, with or without its extension, in the last mod that has one. It serves for those that
    /// scenarios name, such as portraits.
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn picture_named(&self, name: &str) -> Result<Option<Picture>> {
        let library = self.library();
        let found = library.pictures.latest(name);
        found.map(|picture| read(&library, &library.mods[picture.owner], &picture.path)).transpose()
    }

    /// A mod's own picture, if it has one. The mod need not be enabled.
    ///
    /// # Errors
    /// If no such mod was found, or the file cannot be read.
    pub fn mod_picture(&self, id: &str) -> Result<Option<Picture>> {
        let library = self.library();
        let unknown = || Diagnostic::unknown("mod", id, library.infos.iter().map(|info| info.id.as_str()));
        let owner = library.mods.found(id).ok_or_else(|| unknown().or_hint("`mods` lists those that were found"))?;
        owner.picture().map(|path| read(&library, owner, path)).transpose()
    }
}

fn read(library: &Library, owner: &Mod, path: &str) -> Result<Picture> {
    let bytes = owner.tree.read(path, library.registry.limits.file_bytes).map_err(|reason| {
        Diagnostic::error(format!("cannot read this picture: {reason}"))
            .with_hint("if its mod has changed, reload first")
            .at_path(owner.tree.shown(path), &owner.id)
    })?;
    Ok(Picture { mod_id: owner.id.clone(), path: path.to_owned(), media_type: media_type(path), bytes })
}
