//! One JSON file being edited, with its comments, layout, line ends and encoding kept.

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::Value;

use super::files::Folder;
use crate::content::{Kind, fold_key};
use crate::engine::{Library, write_atomically};
use crate::loader::{Location, Sources, read_text};
use crate::source::read_bounded;
use crate::{Diagnostic, Result};

pub(super) struct Document {
    pub folder: Folder,
    inner: String,
    /// The file as it was read. `None` for a new one.
    original: Option<Vec<u8>>,
    tree: CstRootNode,
}

impl Document {
    /// Reads a file, or starts it as `blank`. `None` if it is not plain JSON with comments: it has an include, say.
    pub fn open(folder: Folder, inner: &str, blank: &str, library: &Library) -> Result<Option<Document>> {
        let inner = library.mods.named(&folder.mod_id).map_or(inner, |owner| owner.tree.spelling(inner));
        let (path, limits) = (folder.path.join(inner), &library.registry.limits);
        let shown = path.to_string_lossy().into_owned();
        if real(&folder.path).zip(real(&path)).is_none_or(|(folder, path)| !path.starts_with(folder)) {
            let error = Diagnostic::error("this path is a link that leads outside the mod");
            return Err(error.with_hint("put a real file or folder in its place").at_path(shown, &folder.mod_id));
        }
        let original = path.exists().then(|| read_bounded(&path, limits.file_bytes));
        let bytes = original.clone().unwrap_or_else(|| Ok(blank.into()));
        let (file, guessed) = read_text(bytes, shown, inner, &folder.mod_id)?;
        // Writing back a guess would spoil the letters that were guessed wrong.
        if let Some(guessed) = guessed {
            return Err(guessed.with_severity(crate::Severity::Error));
        }
        let tree = CstRootNode::parse(&file.text, &ParseOptions::default()).ok();
        Ok(tree.map(|tree| Document { folder, inner: inner.to_owned(), original: original.and_then(Result::ok), tree }))
    }

    pub fn shown(&self) -> String {
        self.folder.path.join(&self.inner).to_string_lossy().into_owned()
    }

    pub fn text(&self) -> String {
        self.tree.to_string()
    }

    /// The file's object, or those of its list.
    pub fn roots(&self) -> Vec<CstObject> {
        let values = self.tree.array_value().map_or_else(|| Vec::from_iter(self.tree.value()), |list| list.elements());
        values.iter().filter_map(CstNode::as_object).collect()
    }

    /// The object that opens at this offset of the text.
    pub fn object_at(&self, mut offset: usize) -> Option<CstObject> {
        let mut nodes = self.tree.children();
        loop {
            let holder = nodes
                .into_iter()
                .find(|node| offset.checked_sub(node.to_string().len()).map(|beyond| offset = beyond).is_none())?;
            if offset == 0 {
                return holder.as_object();
            }
            nodes = holder.children();
        }
    }

    /// The engine's sources, with this file as it now stands.
    pub fn overlaid(&self, sources: &Sources, library: &Library) -> Sources {
        let (mut sources, mod_id) = (sources.clone(), &self.folder.mod_id);
        if Folder::of_mod(library, mod_id).is_none() {
            let label = self.folder.path.to_string_lossy().into_owned();
            sources.locations.push(Location::Memory { name: mod_id.to_string(), label, files: Vec::new() });
        }
        sources.draft = Some((mod_id.clone(), self.inner.clone(), self.bytes().into()));
        sources
    }

    /// Replaces the file whole, unless it changed since it was read. One that is left with nothing is removed.
    pub fn write(&self) -> Result<()> {
        let path = self.folder.path.join(&self.inner);
        if std::fs::read(&path).ok() != self.original {
            return Err(changed_on_disk(&self.shown()));
        }
        let written = match self.text().trim() {
            _ if path.metadata().is_ok_and(|file| file.permissions().readonly()) => {
                Err(std::io::Error::other("it is marked read-only"))
            }
            "[]" => std::fs::remove_file(&path),
            _ => write_atomically(&path, &self.bytes()),
        };
        written.map_err(|error| {
            Diagnostic::error(format!("cannot write this file: {error}"))
                .with_hint("it is untouched; check its permissions and the free space")
                .at_path(self.shown(), &self.folder.mod_id)
        })
    }

    fn bytes(&self) -> Vec<u8> {
        let original = self.original.as_deref().unwrap_or_default();
        let (encoding, mark) = Encoding::for_bom(original).unwrap_or((encoding_rs::UTF_8, 0));
        let has_returns = encoding.decode_without_bom_handling(&original[mark..]).0.contains("\r\n");
        let text = if has_returns { self.text().replace('\n', "\r\n") } else { self.text() };
        let mut bytes = original[..mark].to_vec();
        if encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend(text.bytes());
        }
        bytes
    }
}

/// A path with its links followed, as far as it exists. `None` for a link to nothing.
fn real(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    Some(existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?))
}

pub(super) fn changed_on_disk(path: &str) -> Diagnostic {
    Diagnostic::error(format!("{path} changed on disk since it was opened"))
        .with_code("stale")
        .with_hint("nothing was written; look at what it holds now, then save again")
}

/// The member with this key, which is given folded.
pub(super) fn member(object: &CstObject, folded: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().find(|member| member.decoded_name().is_some_and(|key| fold_key(&key) == folded))
}

pub(super) fn text_of(object: &CstObject, folded: &str) -> Option<String> {
    let value = member(object, folded)?.value()?;
    value.as_string_lit().map_or_else(|| Some(value.to_string()), |text| text.decoded_value().ok())
}

pub(super) fn kind_of(object: &CstObject) -> Option<Kind> {
    Kind::named(&text_of(object, "kind")?)
}

/// The keys of the object in `text`.
pub(super) fn keys_in(text: &str) -> Option<Vec<String>> {
    let tree = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    tree.object_value()?.properties().iter().map(CstObjectProp::decoded_name).collect()
}

/// Whether a definition is a whole file that could not load alone, so that some other file must name it.
pub(super) fn is_included(object: &CstObject) -> bool {
    let is_whole = object.parent().is_some_and(|parent| parent.is_root());
    is_whole && member(object, "kind").is_none() && member(object, "affects").is_none()
}

/// Takes a definition out of its list. One that stands alone gives way to an empty list.
pub(super) fn remove(object: CstObject) {
    match object.parent().is_some_and(|parent| parent.is_array()) {
        true => object.remove(),
        false => _ = object.replace_with(CstInputValue::Array(Vec::new())),
    }
}

pub(super) fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(truth) => CstInputValue::Bool(*truth),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(map) => {
            CstInputValue::Object(map.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}

/// Puts a value in the place of a node.
pub(super) fn replace(node: &CstNode, value: &Value) {
    let Some(parent) = node.parent() else { return };
    if let Some(member) = parent.as_object_prop() {
        member.set_value(input(value));
    } else if let Some(object) = node.as_object() {
        object.replace_with(input(value));
    } else if let Some(text) = node.as_string_lit() {
        text.replace_with(input(value));
    } else if let Some(number) = node.as_number_lit() {
        number.replace_with(input(value));
    } else if let Some((list, index)) = parent.as_array().zip(node.element_index()) {
        list.insert(index, input(value));
        node.clone().remove();
    }
}
