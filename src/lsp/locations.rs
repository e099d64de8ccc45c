//! Between the engine's paths and byte offsets, and the protocol's URIs and UTF-16 columns.

use std::ops::Range;
use std::path::{Path, PathBuf};

use lsp_types::{Position, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::source::{SourceFile, display_path};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// `None` for what is no file, such as a buffer that has no name yet.
pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.0.strip_prefix("file:")?).decode_utf8().ok()?;
    let local =
        rest.strip_prefix("//localhost").or_else(|| rest.strip_prefix("//")).filter(|path| path.starts_with('/'));
    let path = local.unwrap_or(&rest);
    let on_a_drive = path.strip_prefix('/').filter(|path| cfg!(windows) && path.get(1..2) == Some(":"));
    Some(on_a_drive.unwrap_or(path).into())
}

pub(super) fn uri_of(path: &Path) -> Uri {
    let path = display_path(path);
    let scheme = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    Uri(format!("{scheme}{}", utf8_percent_encode(&path, ESCAPED)))
}

/// An editor's text as the loader would have it, with each character still in its line and column.
pub(super) fn normalized(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.strip_prefix('\u{FEFF}').map(|rest| format!(" {rest}")).unwrap_or(text)
}

/// A position past the end of its line, or of the file, is that end.
pub(super) fn offset_of(file: &SourceFile, position: Position) -> usize {
    if position.line as usize >= file.line_count() {
        return file.text.len();
    }
    let line = file.line_range(position.line as usize + 1);
    let mut column = 0;
    for (at, c) in file.text[line.clone()].char_indices() {
        column += c.len_utf16();
        if column > position.character as usize {
            return line.start + at;
        }
    }
    line.end
}

pub(super) fn range_of(file: &std::sync::Arc<SourceFile>, range: Range<usize>) -> lsp_types::Range {
    let position = |offset: usize| {
        let at = file.span(offset..offset);
        let before = &file.text[file.line_range(at.line()).start..at.range().start];
        Position { line: at.line() as u32 - 1, character: before.encode_utf16().count() as u32 }
    };
    lsp_types::Range { start: position(range.start), end: position(range.end) }
}
