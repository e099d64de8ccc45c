//! The requests that only read: each asks the analysis, and puts its answer in the protocol's terms.

use std::sync::Arc;

use lsp_types::{
    BaseSymbolInformation, CompletionItem, CompletionItemKind, CompletionList, DocumentSymbol, DocumentSymbolParams,
    DocumentSymbolResponse, Hover, Location, MarkupContent, MarkupKind, ReferenceParams, SymbolInformation, SymbolKind,
    TextDocumentPositionParams, TextEdit, WorkspaceSymbolParams,
};

use super::locations::{offset_of, path_of, range_of};
use super::session::Session;
use crate::analysis::{Analysis, Completion, Name, Offer, Role, Sort};
use crate::source::SourceFile;

/// With more than this, only those that fit what has been typed are sent, and the editor asks again as it goes on.
const MOST_ITEMS: usize = 1_000;

/// The file that a cursor is in, and its offset there.
pub(super) fn cursor<'a>(
    session: &'a Session<'_>,
    at: &TextDocumentPositionParams,
) -> Option<(&'a Analysis, Arc<SourceFile>, usize)> {
    let (analysis, file) = session.workspace.open_file(&path_of(&at.text_document.uri)?)?;
    let offset = offset_of(&file, at.position);
    Some((analysis, file, offset))
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// Whether a name has the letters of a query, in their order.
fn fits(name: &str, query: &str) -> bool {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    query.chars().flat_map(char::to_lowercase).all(|wanted| letters.any(|letter| letter == wanted))
}

pub(super) fn completion(session: &Session<'_>, at: TextDocumentPositionParams) -> Option<CompletionList> {
    let (analysis, file, offset) = cursor(session, &at)?;
    let mut found = analysis.complete(&file, offset);
    let is_incomplete = found.len() > MOST_ITEMS;
    if is_incomplete {
        found.retain(|item| fits(&item.label, &file.text[item.replaces.start..offset]));
        found.sort_by_key(|item| !item.label.starts_with(&file.text[item.replaces.start..offset]));
        found.truncate(MOST_ITEMS);
    }
    let item = |(position, Completion { label, offer, detail, doc, replaces, text })| CompletionItem {
        label: label.to_string(),
        kind: Some(match offer {
            Offer::Key | Offer::Parameter | Offer::Name(Sort::HeaderKey) => CompletionItemKind::Property,
            Offer::Choice => CompletionItemKind::EnumMember,
            Offer::Name(Sort::Command) => CompletionItemKind::Keyword,
            Offer::Name(Sort::Action | Sort::Function(_)) => CompletionItemKind::Function,
            Offer::Name(Sort::Variable | Sort::Entity) => CompletionItemKind::Variable,
            Offer::Name(Sort::File | Sort::Picture | Sort::Scenario) => CompletionItemKind::File,
            Offer::Name(Sort::Behavior | Sort::Mod) => CompletionItemKind::Module,
            Offer::Name(Sort::Event) => CompletionItemKind::Event,
            Offer::Name(_) => CompletionItemKind::Reference,
        }),
        detail: Some(detail).filter(|detail| !detail.is_empty()),
        documentation: Some(doc).filter(|doc| !doc.is_empty()).map(|doc| markdown(doc).into()),
        sort_text: Some(format!("{position:04}")),
        text_edit: Some(TextEdit { range: range_of(&file, replaces), new_text: text }.into()),
        ..CompletionItem::default()
    };
    Some(CompletionList {
        is_incomplete,
        items: found.into_iter().enumerate().map(item).collect(),
        ..CompletionList::default()
    })
}

pub(super) fn hover(session: &Session<'_>, at: TextDocumentPositionParams) -> Option<Hover> {
    let (analysis, file, offset) = cursor(session, &at)?;
    let (span, text) = analysis.describe(&file, offset)?;
    Some(Hover { contents: markdown(text).into(), range: Some(range_of(&file, span.range())) })
}

pub(super) fn definition(session: &Session<'_>, at: TextDocumentPositionParams) -> Option<Vec<Location>> {
    let (analysis, file, offset) = cursor(session, &at)?;
    let spans = analysis.definitions_at(&file, offset);
    Some(spans.iter().filter_map(|span| session.workspace.location(analysis, span)).collect())
}

pub(super) fn references(session: &Session<'_>, params: ReferenceParams) -> Option<Vec<Location>> {
    let (analysis, file, offset) = cursor(session, &params.text_document_position_params)?;
    let (_, symbol) = analysis.symbol_at(&file, offset)?;
    let mut names = analysis.references(&symbol, &file);
    names.retain(|name| params.context.include_declaration || !matches!(name.role, Role::Defines(_) | Role::Alias));
    Some(names.iter().filter_map(|name| session.workspace.location(analysis, &name.span)).collect())
}

fn symbol_kind(sort: &Sort) -> SymbolKind {
    match sort {
        Sort::Label => SymbolKind::Function,
        Sort::LocaleKey => SymbolKind::String,
        Sort::Scenario => SymbolKind::File,
        Sort::Scene => SymbolKind::Namespace,
        Sort::Variable | Sort::Entity => SymbolKind::Variable,
        _ => SymbolKind::Object,
    }
}

// The protocol's types have a field that is deprecated and cannot be left out.
#[allow(deprecated)]
fn flat_symbol(name: &str, sort: &Sort, location: Location) -> SymbolInformation {
    let container_name = Some(sort.noun().to_owned());
    let base = BaseSymbolInformation { name: name.to_owned(), kind: symbol_kind(sort), tags: None, container_name };
    SymbolInformation { deprecated: None, location, base_symbol_information: base }
}

#[allow(deprecated)]
pub(super) fn document_symbols(session: &Session<'_>, params: DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
    let uri = params.text_document.uri;
    let (analysis, file) = session.workspace.open_file(&path_of(&uri)?)?;
    let mut names = analysis.names_in(&file);
    names.sort_by_key(|name| name.span.range().start);
    names.dedup_by(|a, b| a.span.range() == b.span.range() && a.whole().is_some() == b.whole().is_some());
    let outlined = |name: &Name| {
        let sort = name.sorts().last().filter(|_| !name.text.is_empty())?.clone();
        Some((range_of(&file, name.whole()?.range()), sort))
    };
    let symbols = names.iter().filter_map(|name| Some((name, outlined(name)?)));
    if !session.client.nests_symbols {
        let flat =
            symbols.map(|(name, (range, sort))| flat_symbol(&name.text, &sort, Location { uri: uri.clone(), range }));
        return Some(flat.collect::<Vec<_>>().into());
    }
    let nested = symbols.map(|(name, (range, sort))| DocumentSymbol {
        name: name.text.to_string(),
        detail: Some(format!("{}{}", sort.noun(), if matches!(name.role, Role::Patches(_)) { " patch" } else { "" })),
        kind: symbol_kind(&sort),
        tags: None,
        deprecated: None,
        range,
        selection_range: range_of(&file, name.span.range()),
        children: None,
    });
    Some(nested.collect::<Vec<_>>().into())
}

pub(super) fn workspace_symbols(session: &Session<'_>, params: WorkspaceSymbolParams) -> Vec<SymbolInformation> {
    let analyses = session.workspace.games.iter().map(|game| &game.analysis);
    let all = analyses.flat_map(|analysis| analysis.all_symbols().map(move |(symbol, span)| (analysis, symbol, span)));
    let mut found: Vec<_> = all.filter(|(_, symbol, _)| fits(&symbol.id, &params.query)).collect();
    found.sort_by_key(|(_, symbol, _)| !symbol.id.starts_with(&params.query));
    let located = found.into_iter().filter_map(|(analysis, symbol, span)| {
        Some(flat_symbol(&symbol.id, &symbol.sort, session.workspace.location(analysis, &span)?))
    });
    located.take(MOST_ITEMS).collect()
}
