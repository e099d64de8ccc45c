//! The mods' pictures, served by the names that definitions give them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::http::Response;
use crate::engine::Library;
use crate::source::extension;

pub(super) const ROUTE: &str = "/pictures/";

/// The address of the picture that an `Image` names, if a mod has it. It changes when the file does.
pub(super) fn address(library: &Library, image: &str) -> Option<String> {
    let name = image.replace('\\', "/").to_lowercase();
    let bare = name.rsplit_once('.').map_or(name.as_str(), |(bare, _)| bare);
    let (name, picture) = library.pictures.get_key_value(&name).or_else(|| library.pictures.get_key_value(bare))?;
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/_-".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    Some(format!("{ROUTE}{}?{:x}", name.bytes().map(escape).collect::<String>(), version(library, picture)))
}

pub(super) fn find(library: &Library, escaped: &str) -> Option<Response> {
    let (owner, path) = library.pictures.get(&unescape(escaped)?)?;
    let content_type = match extension(path).as_str() {
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "gif" => "image/gif",
        "webp" => "image/webp",
        _ => "image/jpeg",
    };
    let bytes = library.mods[*owner].tree.read(path, library.registry.limits.file_bytes).ok()?;
    Some(Response::ok(content_type, bytes.to_vec()))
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
    library.pictures.values().fold(0, |sum, picture| sum.wrapping_add(version(library, picture)))
}

fn version(library: &Library, (owner, path): &(usize, String)) -> u64 {
    let tree = &library.mods[*owner].tree;
    file_stamp(&tree.folder.as_ref().map_or_else(|| tree.label.clone().into(), |folder| folder.join(path)))
}

/// Changes when a file is written.
pub(super) fn file_stamp(path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    path.metadata().ok().map(|file| (file.len(), file.modified().ok())).hash(&mut hasher);
    hasher.finish()
}
