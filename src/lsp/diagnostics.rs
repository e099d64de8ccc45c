//! The engine's diagnostics in the editor, and their quick fixes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_server::Notification;
use lsp_types::{
    Code, CodeAction, CodeActionKind, CodeActionParams, DiagnosticSeverity, MessageType, PublishDiagnosticsParams,
    ShowMessageParams, TextEdit, WorkspaceEdit,
};

use super::locations::{path_of, range_of};
use super::session::Session;
use super::workspace::Workspace;
use crate::analysis::{Analysis, place_of, quick_fix, unfolded};
use crate::{Diagnostic, Severity};

/// What the editor has been told.
#[derive(Default)]
pub(super) struct Published {
    files: BTreeMap<PathBuf, PublishDiagnosticsParams>,
    /// The problems that have no file to stand in.
    messages: BTreeSet<String>,
}

impl Published {
    /// The notifications that bring the editor up to date. Each version of an open file gets one, even with no news.
    pub fn update(&mut self, workspace: &Workspace) -> Vec<Notification> {
        let open = workspace.documents.keys().filter(|path| workspace.is_in_a_game(path));
        let mut found: BTreeMap<PathBuf, Vec<lsp_types::Diagnostic>> =
            open.chain(self.files.keys()).map(|path| (path.clone(), Vec::new())).collect();
        let mut messages = BTreeSet::new();
        for analysis in workspace.games.iter().map(|game| &game.analysis) {
            for problem in unfolded(&analysis.library.diagnostics) {
                match in_file(analysis, problem) {
                    Some((path, converted)) => found.entry(path).or_default().push(converted),
                    None if problem.severity() == Severity::Note => {}
                    None => _ = messages.insert(problem.to_string()),
                }
            }
        }
        let mut news = Vec::new();
        for (path, diagnostics) in found {
            let version = workspace.documents.get(&path).map(|document| document.version);
            let params = PublishDiagnosticsParams { uri: workspace.uri(&path), version, diagnostics };
            if self.files.get(&path) != Some(&params) {
                news.push(Notification::new("textDocument/publishDiagnostics".to_owned(), &params));
            }
            if version.is_none() && params.diagnostics.is_empty() {
                self.files.remove(&path);
            } else {
                self.files.insert(path, params);
            }
        }
        for message in messages.difference(&self.messages).cloned() {
            // One that comes of an edit would pop up at each keystroke, so only the log gets those.
            let method = if workspace.documents.is_empty() { "window/showMessage" } else { "window/logMessage" };
            news.push(Notification::new(method.to_owned(), ShowMessageParams { kind: MessageType::Warning, message }));
        }
        self.messages = messages;
        news
    }
}

/// The file that a problem is shown in. One in a zip is shown on the zip, and one of a whole mod on its folder.
fn in_file(analysis: &Analysis, problem: &Diagnostic) -> Option<(PathBuf, lsp_types::Diagnostic)> {
    if let Some(span) = problem.span()
        && let Some(path) = analysis.path_of(&span.file)
    {
        return Some((path.to_owned(), converted(problem)));
    }
    let whole = Path::new(problem.file()?);
    let holder = whole
        .ancestors()
        .find(|path| whole.is_absolute() && path.exists())
        .filter(|path| *path == whole || path.is_file());
    let mut converted = lsp_types::Diagnostic { range: lsp_types::Range::default(), ..converted(problem) };
    if holder != Some(whole) {
        converted.message = problem.to_string().into();
    }
    Some((
        holder.or(analysis.covers(whole).then_some(whole).filter(|_| problem.span().is_none()))?.to_owned(),
        converted,
    ))
}

fn converted(problem: &Diagnostic) -> lsp_types::Diagnostic {
    let lines = [problem.message()].into_iter().chain(problem.hint()).chain(problem.notes().iter().map(String::as_str));
    lsp_types::Diagnostic {
        range: place_of(problem).map(|span| range_of(&span.file, span.range())).unwrap_or_default(),
        severity: Some(match problem.severity() {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        }),
        code: problem.code().map(|code| Code::String(code.to_owned())),
        code_description: None,
        source: Some("skillforge".to_owned()),
        message: lines.collect::<Vec<_>>().join("\n").into(),
        tags: None,
        related_information: None,
        data: None,
    }
}

pub(super) fn quick_fixes(session: &Session<'_>, params: CodeActionParams) -> Option<Vec<CodeAction>> {
    let uri = params.text_document.uri;
    let path = path_of(&uri)?;
    let (analysis, _) = session.workspace.open_file(&path)?;
    let asked = params.range.start.line..=params.range.end.line;
    let action = |problem: &Diagnostic| {
        let (slip, meant) = quick_fix(problem)?;
        let range = range_of(&slip.file, slip.range());
        let edits = vec![TextEdit { range, new_text: meant.to_owned() }];
        asked.contains(&range.start.line).then(|| CodeAction {
            title: format!("Change `{}` to `{meant}`", slip.text()),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![converted(problem)]),
            is_preferred: Some(true),
            edit: Some(WorkspaceEdit { changes: Some([(uri.clone(), edits)].into()), ..WorkspaceEdit::default() }),
            ..CodeAction::default()
        })
    };
    let own = unfolded(&analysis.library.diagnostics).filter(|problem| problem.file().map(Path::new) == Some(&path));
    Some(own.filter_map(action).collect())
}
