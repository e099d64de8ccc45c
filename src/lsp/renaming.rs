//! A rename as an edit for the editor to make.

use std::path::Path;

use lsp_types::{
    DocumentChange, OptionalVersionedTextDocumentIdentifier, PrepareRenamePlaceholder, RenameFile, RenameParams,
    TextDocumentEdit, TextDocumentIdentifier, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};

use super::locations::{path_of, range_of};
use super::requests::cursor;
use super::session::{Client, Session};
use super::workspace::Workspace;
use crate::analysis::{FileChange, Plan};
use crate::{Diagnostic, Result};

/// A message lists so many of the places that need a hand.
const MOST_LISTED: usize = 20;

pub(super) fn prepare(
    session: &Session<'_>,
    at: TextDocumentPositionParams,
) -> Result<Option<PrepareRenamePlaceholder>> {
    let Some((analysis, file, offset)) = cursor(session, &at) else { return Ok(None) };
    let Some((name, symbol)) = analysis.symbol_at(&file, offset) else { return Ok(None) };
    analysis.check_renamable(&symbol)?;
    Ok(Some(PrepareRenamePlaceholder { range: range_of(&file, name.span.range()), placeholder: symbol.id.to_string() }))
}

pub(super) fn rename(session: &mut Session<'_>, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
    let at = params.text_document_position_params;
    // An edit at an offset of a file that has changed since would spoil that file.
    if let Some(path) = path_of(&at.text_document.uri) {
        session.workspace.reread(&path);
        session.refresh();
    }
    let Some((analysis, file, offset)) = cursor(session, &at) else { return Ok(None) };
    let Some((_, symbol)) = analysis.symbol_at(&file, offset) else { return Ok(None) };
    let Plan { changes, unsure } = analysis.rename(&symbol, &file, &params.new_name)?;
    let edit = workspace_edit(&session.workspace, session.client, &changes)?;
    if !unsure.is_empty() {
        let listed: String = unsure.iter().take(MOST_LISTED).map(|doubt| format!("\n{doubt}")).collect();
        let more = if unsure.len() > MOST_LISTED {
            format!("\nand {} more", unsure.len() - MOST_LISTED)
        } else {
            String::new()
        };
        session.warn(format!("The rename of `{}` leaves these as they are:{listed}{more}", symbol.id));
    }
    Ok(Some(edit))
}

fn workspace_edit(workspace: &Workspace, client: Client, changes: &[FileChange]) -> Result<WorkspaceEdit> {
    if !client.moves_files && changes.iter().any(|change| change.moved_to.is_some()) {
        let error = Diagnostic::error("a script must be renamed too, and this editor cannot rename files");
        return Err(error.with_hint("save, and run `skillforge rename` in a shell"));
    }
    let uri = |change: &FileChange| workspace.uri(Path::new(&change.file.path));
    let edits = |change: &FileChange| {
        let edit = |(range, text): &(std::ops::Range<usize>, String)| TextEdit {
            range: range_of(&change.file, range.clone()),
            new_text: text.clone(),
        };
        change.edits.iter().map(edit).collect::<Vec<_>>()
    };
    if !client.checks_versions && !client.moves_files {
        let changes = changes.iter().map(|change| (uri(change), edits(change))).collect();
        return Ok(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() });
    }
    let step = |change: &FileChange| match &change.moved_to {
        Some(target) => DocumentChange::RenameFile(RenameFile {
            old_uri: uri(change),
            new_uri: workspace.uri(target),
            options: None,
            annotation_id: None,
        }),
        None => DocumentChange::TextDocumentEdit(TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier {
                version: workspace.documents.get(Path::new(&change.file.path)).map(|document| document.version),
                text_document_identifier: TextDocumentIdentifier { uri: uri(change) },
            },
            edits: edits(change).into_iter().map(Into::into).collect(),
        }),
    };
    Ok(WorkspaceEdit { document_changes: Some(changes.iter().map(step).collect()), ..WorkspaceEdit::default() })
}
