//! One editor's conversation: its beginning and end, its notifications, and which function answers which request.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidChangeWorkspaceFoldersParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, DidSaveTextDocumentParams, MessageType, ShowMessageParams,
    TextDocumentContentChangeEvent, Uri,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::diagnostics::Published;
use super::framing::Frame;
use super::locations::{normalized, offset_of, path_of};
use super::workspace::{FindGame, Workspace};
use super::{Ending, diagnostics, renaming, requests};
use crate::Diagnostic;
use crate::analysis::Analysis;
use crate::source::SourceFile;

pub(super) struct Session<'a> {
    output: &'a mut dyn Write,
    phase: Phase,
    pub workspace: Workspace,
    pub client: Client,
    published: Published,
    /// Notifications to go out before the next response.
    outbox: Vec<Notification>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

/// What the editor has said that it can do.
#[derive(Clone, Copy, Default)]
pub(super) struct Client {
    pub moves_files: bool,
    pub checks_versions: bool,
    pub nests_symbols: bool,
}

pub(super) struct Refusal(ErrorCode, String);

impl From<Diagnostic> for Refusal {
    fn from(reason: Diagnostic) -> Refusal {
        Refusal(ErrorCode::RequestFailed, reason.to_string())
    }
}

impl<'a> Session<'a> {
    pub fn new(find_game: FindGame, output: &'a mut dyn Write) -> Session<'a> {
        Session {
            output,
            phase: Phase::Starting,
            workspace: Workspace::new(find_game),
            client: Client::default(),
            published: Published::default(),
            outbox: Vec::new(),
        }
    }

    pub fn ending(&self) -> Ending {
        if self.phase == Phase::ShutDown { Ending::Orderly } else { Ending::Abrupt }
    }

    pub fn receive(&mut self, frame: Frame) -> io::Result<ControlFlow<()>> {
        match frame {
            Err(malformed) => malformed.answer(self.output)?,
            Ok(Message::Notification(notification)) if notification.method == "exit" => {
                return Ok(ControlFlow::Break(()));
            }
            Ok(Message::Notification(Notification { method, params })) if self.phase == Phase::Serving => {
                if let Err(Refusal(_, reason)) = self.guarded(|session| session.take_note(&method, params)) {
                    let log = json!({ "type": MessageType::Error, "message": format!("{method}: {reason}") });
                    self.notify("window/logMessage", log);
                }
            }
            Ok(Message::Request(Request { id, method, params })) => {
                self.catch_up()?;
                let response = match self.guarded(|session| session.answer(&method, params)) {
                    Ok(result) => Response::new_ok(id, result),
                    Err(Refusal(code, reason)) => Response::new_err(id, code as i32, reason),
                };
                self.flush()?;
                Message::from(response).write(&mut self.output)?;
            }
            Ok(Message::Notification(_) | Message::Response(_)) => {}
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Loads what has changed, and tells the editor of its problems.
    pub fn catch_up(&mut self) -> io::Result<()> {
        if self.phase != Phase::Serving {
            return Ok(());
        }
        let replaced = self.guarded(|session| Ok(session.refresh()));
        self.flush()?;
        drop(replaced);
        Ok(())
    }

    /// As [`Workspace::refresh`], with the new diagnostics put in the outbox.
    pub fn refresh(&mut self) -> Vec<Analysis> {
        let replaced = self.workspace.refresh();
        if !replaced.is_empty() {
            self.outbox.extend(self.published.update(&self.workspace));
        }
        replaced
    }

    /// A fault of the server's own costs one answer, and not the editor's whole session.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let fault = || Refusal(ErrorCode::InternalError, "the server has a fault; its log has the place".to_owned());
        catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|_| Err(fault()))
    }

    fn notify(&mut self, method: &str, params: impl Serialize) {
        self.outbox.push(Notification::new(method.to_owned(), params));
    }

    pub fn warn(&mut self, message: String) {
        self.notify("window/showMessage", ShowMessageParams { kind: MessageType::Warning, message });
    }

    fn flush(&mut self) -> io::Result<()> {
        self.outbox.drain(..).try_for_each(|notification| Message::from(notification).write(&mut self.output))
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let refuse = |code, reason: &str| Err(Refusal(code, reason.to_owned()));
        match (self.phase, method) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&params)),
            (Phase::Starting, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has been shut down"),
            (_, "initialize") => refuse(ErrorCode::InvalidRequest, "`initialize` has come already"),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/completion") => Ok(json!(requests::completion(self, read(params)?))),
            (_, "textDocument/hover") => Ok(json!(requests::hover(self, read(params)?))),
            (_, "textDocument/definition") => Ok(json!(requests::definition(self, read(params)?))),
            (_, "textDocument/references") => Ok(json!(requests::references(self, read(params)?))),
            (_, "textDocument/documentSymbol") => Ok(json!(requests::document_symbols(self, read(params)?))),
            (_, "workspace/symbol") => Ok(json!(requests::workspace_symbols(self, read(params)?))),
            (_, "textDocument/codeAction") => Ok(json!(diagnostics::quick_fixes(self, read(params)?))),
            (_, "textDocument/prepareRename") => Ok(json!(renaming::prepare(self, read(params)?)?)),
            (_, "textDocument/rename") => Ok(json!(renaming::rename(self, read(params)?)?)),
            _ => refuse(ErrorCode::MethodNotFound, &format!("there is no method `{method}`")),
        }
    }

    /// Only what is needed is read, so that a capability which is spelt oddly does not keep an editor out.
    fn initialize(&mut self, params: &Value) -> Value {
        let edits = &params["capabilities"]["workspace"]["workspaceEdit"];
        let operations = edits["resourceOperations"].as_array();
        self.client = Client {
            moves_files: operations.is_some_and(|operations| operations.contains(&"rename".into())),
            checks_versions: edits["documentChanges"] == true,
            nests_symbols: params["capabilities"]["textDocument"]["documentSymbol"]["hierarchicalDocumentSymbolSupport"]
                == true,
        };
        let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        for folder in folders.chain([&params["rootUri"]]).filter_map(|uri| path_of(&Uri::from(uri.as_str()?))) {
            self.workspace.add_folder(&folder);
        }
        self.phase = Phase::Serving;
        json!({
            "serverInfo": { "name": "skillforge", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::Incremental, "save": true },
                "completionProvider": { "triggerCharacters": ["\"", "=", ":", ".", "(", "{", "/"] },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "renameProvider": { "prepareProvider": true },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    fn take_note(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        let workspace = &mut self.workspace;
        match method {
            "textDocument/didOpen" => {
                let DidOpenTextDocumentParams { text_document: opened } = read(params)?;
                if let Some(path) = path_of(&opened.uri) {
                    workspace.set_text(path, opened.uri, opened.version, normalized(&opened.text));
                }
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, content_changes } = read(params)?;
                let uri = text_document.text_document_identifier.uri;
                if let Some((path, document)) = path_of(&uri).and_then(|path| workspace.documents.get_key_value(&path))
                {
                    let text = content_changes.into_iter().fold(document.text.clone(), changed);
                    workspace.set_text(path.clone(), uri, text_document.version, text);
                }
            }
            "textDocument/didClose" => {
                let DidCloseTextDocumentParams { text_document } = read(params)?;
                if let Some(path) = path_of(&text_document.uri) {
                    workspace.close(&path);
                }
            }
            "textDocument/didSave" => {
                let DidSaveTextDocumentParams { text_document, .. } = read(params)?;
                if let Some(path) = path_of(&text_document.uri) {
                    workspace.reread(&path);
                }
            }
            "workspace/didChangeWatchedFiles" => {
                let DidChangeWatchedFilesParams { changes } = read(params)?;
                for path in changes.iter().filter_map(|change| path_of(&change.uri)) {
                    workspace.reread(&path);
                }
            }
            "workspace/didChangeWorkspaceFolders" => {
                let DidChangeWorkspaceFoldersParams { event } = read(params)?;
                for folder in event.added.iter().filter_map(|folder| path_of(&folder.uri)) {
                    workspace.add_folder(&folder);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))
}

fn changed(mut text: String, change: TextDocumentContentChangeEvent) -> String {
    match change {
        TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => normalized(&whole.text),
        TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
            let before = SourceFile::loose("", &text);
            let [start, end] = [part.range.start, part.range.end].map(|position| offset_of(&before, position));
            text.replace_range(start..end.max(start), &normalized(&part.text));
            text
        }
    }
}
