//! Finds the names in a file, by the same tables that the loader reads it by.
//!
//! The loader keeps only what wins, and nothing of a broken file. This also sees replaced definitions, a patch's
//! `$remove` and half a line.

mod declarations;
mod definitions;
mod expression;
mod scenario;
mod values;

use std::sync::Arc;

use smallvec::SmallVec;

use super::Analysis;
use super::names::{Expects, Name, Quoting, Role, Sort, trimmed};
use crate::loader::{is_content, split_entry, unescape};
use crate::source::{SourceFile, Span, extension, fold_path, folder_of, resolve_path, stem};

/// Includes that multiply each other are followed only so often from one file.
const MOST_INCLUDES: usize = 10_000;

impl Analysis {
    /// The names in a file and in those that it includes.
    pub(super) fn walk(&self, file: &Arc<SourceFile>) -> Vec<Name> {
        Walker::walk(self, file, file)
    }

    /// The walks that pass through a file: its own, and that of each file that includes it.
    pub(super) fn walks_through(&self, file: &Arc<SourceFile>) -> Vec<Vec<Name>> {
        let mut walks = vec![self.walk(file)];
        let Some(owner) = self.library.mods.named(&file.mod_id) else { return walks };
        let asked_for = owner.included_names();
        let file_name = file.inner.rsplit('/').next().unwrap_or_default();
        if [file_name, stem(file_name)].iter().any(|name| asked_for.contains(&fold_path(name))) {
            let includes = |other: &Arc<SourceFile>| other.text.contains('$') && other.inner != file.inner;
            let others = self.files_of(owner).filter(includes).map(|other| Walker::walk(self, &other, file));
            walks.extend(others.filter(|names| names.iter().any(|name| Arc::ptr_eq(&name.span.file, file))));
        }
        walks
    }

    /// The names in this file alone. One word may be there several times, for each thing that it may be.
    pub fn names_in(&self, file: &Arc<SourceFile>) -> Vec<Name> {
        let all = self.walks_through(file).into_iter().flatten();
        all.filter(|name| Arc::ptr_eq(&name.span.file, file)).collect()
    }
}

struct Walker<'a> {
    analysis: &'a Analysis,
    /// The file that is asked about. Its text may be newer than the mod's.
    subject: &'a Arc<SourceFile>,
    /// The files being walked, outermost first.
    open: Vec<String>,
    includes: usize,
    names: Vec<Name>,
}

impl Walker<'_> {
    fn walk(analysis: &Analysis, root: &Arc<SourceFile>, subject: &Arc<SourceFile>) -> Vec<Name> {
        let mut walker = Walker { analysis, subject, open: vec![root.inner.clone()], includes: 0, names: Vec::new() };
        match extension(&root.inner).as_str() {
            "json" | "jsonc" if is_content(&root.inner) => walker.json_file(root),
            "scenario" => walker.scenario_file(root),
            "properties" => walker.locale_file(root),
            _ => {}
        }
        walker.names
    }

    fn locale_file(&mut self, file: &Arc<SourceFile>) {
        for line in file.lines().filter(|line| !line.text().is_empty() && !line.text().starts_with(['#', '!'])) {
            let written = split_entry(line.text()).map_or(line.text(), |(key, _)| key);
            let key = self.name(&trimmed(&line.part(0..written.len())), [Sort::LocaleKey]);
            key.text = (*unescape(written.trim())).into();
            key.role = Role::Defines(line);
        }
    }

    /// Notes a word that is used as it is written. The caller may say more of it.
    fn note(&mut self, span: &Span, expects: Expects) -> &mut Name {
        let text = span.text().into();
        self.names.push_mut(Name { span: span.clone(), text, expects, role: Role::Uses, quoting: Quoting::Needless })
    }

    fn name(&mut self, span: &Span, sorts: impl IntoIterator<Item = Sort>) -> &mut Name {
        self.note(span, Expects::Name(SmallVec::from_iter(sorts)))
    }

    /// Notes the path of an include, and has `walk` go through the file if there is one.
    fn include(&mut self, path: &Span, walk: impl FnOnce(&mut Self, &Arc<SourceFile>)) {
        let path = trimmed(path);
        self.name(&path, [Sort::File]);
        let is_in_bounds = self.open.len() <= self.analysis.library.registry.limits.nesting;
        let Some(file) = self.analysis.included(&path).filter(|_| is_in_bounds && self.includes < MOST_INCLUDES) else {
            return;
        };
        if self.open.contains(&file.inner) {
            return;
        }
        let is_subject = file.mod_id == self.subject.mod_id && file.inner == self.subject.inner;
        self.includes += 1;
        self.open.push(file.inner.clone());
        walk(self, if is_subject { self.subject } else { &file });
        self.open.pop();
    }
}

impl Analysis {
    /// The file that an include's path leads to.
    pub(super) fn included(&self, path: &Span) -> Option<Arc<SourceFile>> {
        let owner = self.library.mods.owner_of(path)?;
        let wanted = resolve_path(folder_of(&path.file.inner), path.text())?;
        let endings: &[&str] =
            if extension(&path.file.inner) == "scenario" { &["", ".scenario"] } else { &["", ".json", ".jsonc"] };
        let found = endings.iter().find_map(|ending| owner.tree.find(&format!("{wanted}{ending}")))?;
        self.read(owner, found.path)
    }
}
