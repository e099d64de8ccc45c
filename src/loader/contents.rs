//! Reads and parses each mod's files. No mod needs another for that, so several are read at once.

use std::sync::Arc;

use rayon::prelude::*;

use super::collect::Raw;
use super::files::{Files, Texts, is_content};
use super::locale::{self, LocaleFile};
use super::table::{is_other_sheet, is_table};
use super::{Mod, Mods};
use crate::diagnostic::Diagnostics;
use crate::source::{SourceFile, extension, is_picture};
use crate::{Diagnostic, Limits};

/// With fewer files than this beside the largest mod's, threads would cost more than they save.
const FILES_WORTH_THREADS: usize = 500;
/// Each thread reserves address space, and more of them only wait for the disk and the allocator.
const MOST_THREADS: usize = 4;

/// What one mod holds.
#[derive(Default)]
pub(super) struct Contents<'a> {
    pub raw: Raw,
    pub scripts: Vec<Arc<SourceFile>>,
    pub scenarios: Vec<Arc<SourceFile>>,
    pub locales: Vec<LocaleFile>,
    pub pictures: Vec<&'a str>,
    pub texts: Texts,
    pub diagnostics: Diagnostics,
}

/// In load order.
pub(super) fn read_all<'a>(mods: &'a Mods, limits: &Limits) -> Vec<Contents<'a>> {
    let sizes = || mods.iter().map(|owner| owner.tree.paths().len());
    let files = sizes().sum::<usize>() - sizes().max().unwrap_or(0);
    let threads = (files >= FILES_WORTH_THREADS).then(std::thread::available_parallelism).and_then(Result::ok);
    let threads = threads.map(|cores| cores.get().min(MOST_THREADS)).filter(|threads| *threads > 1);
    match threads.and_then(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()) {
        Some(pool) => pool.install(|| mods.par_iter().map(|owner| read(owner, limits)).collect()),
        None => mods.iter().map(|owner| read(owner, limits)).collect(),
    }
}

fn read<'a>(owner: &'a Mod, limits: &Limits) -> Contents<'a> {
    let _span = tracing::debug_span!("load", r#mod = %owner.id).entered();
    let mut contents = Contents::default();
    let mut files = Files::new(owner, limits, &mut contents.diagnostics);
    let mut data = Vec::new();
    let mut others = Vec::new();
    for path in owner.tree.paths().filter(|path| is_content(path) && !owner.removed.iter().any(|gone| gone == path)) {
        if matches!(extension(path).as_str(), "json" | "jsonc") || is_table(path) {
            data.push(path)
        } else {
            others.push(path)
        }
    }
    contents.raw.collect(&mut files, data);
    let mut locales = Vec::new();
    for path in others {
        match extension(path).as_str() {
            "lua" => contents.scripts.extend(files.text_or_report(path)),
            "scenario" => contents.scenarios.extend(files.text_or_report(path)),
            "properties" => locales.push(path),
            _ if is_picture(path) => contents.pictures.push(path),
            _ if is_other_sheet(path) && !has_table_beside(owner, path) => {
                let warning = Diagnostic::warning("this file is not loaded, as a table must be a `.csv`");
                files.report_on(path, warning.with_hint("save it as CSV UTF-8, under the name of its kind"));
            }
            _ => files.warn_if_misnamed(path),
        }
    }
    contents.locales = locale::read_all(&mut files, &locales);
    contents.texts = files.texts;
    contents
}

/// A workbook may be kept beside the table that is saved from it.
fn has_table_beside(owner: &Mod, path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(name, _)| owner.tree.find(&format!("{name}.csv")).is_some())
}
