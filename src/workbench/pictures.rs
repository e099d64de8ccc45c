//! The mods' pictures, served by the names that definitions give them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::http::Response;
use crate::content::Meta;
use crate::engine::Library;
use crate::loader::Picture;
use crate::source::{fold_path, media_type};

pub(super) const ROUTE: &str = "/pictures/";

/// The address of a definition's picture, if a mod has it. It changes when the file does.
pub(super) fn address(library: &Library, meta: &Meta) -> Option<String> {
    let picture = library.pictures.of(meta, &library.mods)?;
    let is_only = library.pictures.named(picture.name()).len() == 1;
    let name = if is_only { fold_path(picture.name()) } else { full_name(library, picture) };
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/_-".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    Some(format!("{ROUTE}{}?{:x}", name.bytes().map(escape).collect::<String>(), version(library, picture)))
}

/// Tells a picture from others of its name.
fn full_name(library: &Library, picture: &Picture) -> String {
    format!("{}:{}", library.mods[picture.owner].id, picture.path)
}

pub(super) fn find(library: &Library, escaped: &str) -> Option<Response> {
    let name = unescape(escaped)?;
    let by_full_name = || library.pictures.all().find(|picture| full_name(library, picture) == name);
    let Picture { owner, path } = library.pictures.named(&name).last().or_else(by_full_name)?;
    let bytes = library.mods[*owner].tree.read(path, library.registry.limits.file_bytes).ok()?;
    Some(Response::ok(media_type(path), bytes))
}

fn unescape(text: &str) -> Option<String> {
    let mut parts = text.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (code, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(code, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}

/// Changes when any picture is redrawn, which is no reload to the engine.
pub(super) fn stamp(library: &Library) -> u64 {
    library.pictures.all().fold(0, |sum, picture| sum.wrapping_add(version(library, picture)))
}

fn version(library: &Library, Picture { owner, path }: &Picture) -> u64 {
    let tree = &library.mods[*owner].tree;
    tree.folder.as_ref().map_or(tree.layout, |folder| file_stamp(&folder.join(tree.spelling(path))))
}

/// Changes when a file is written.
pub(super) fn file_stamp(path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    path.metadata().ok().map(|file| (file.len(), file.modified().ok())).hash(&mut hasher);
    hasher.finish()
}
