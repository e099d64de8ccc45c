//! The files that the editor has open, and the games that they belong to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use lsp_types::{Location, Uri};
use tempfile::TempDir;

use super::locations::{range_of, uri_of};
use crate::analysis::{Analysis, Draft};
use crate::source::{SourceFile, Span, decode, display_path, extension, is_loadable, resolve_path};
use crate::{Engine, EngineBuilder};

pub(super) type FindGame = Box<dyn Fn(&Path) -> EngineBuilder>;

pub(super) struct Workspace {
    find_game: FindGame,
    pub documents: BTreeMap<PathBuf, Document>,
    pub games: Vec<Game>,
    /// Holds copies of built-in and zipped files, for the editor to show.
    copies: OnceLock<Option<TempDir>>,
}

pub(super) struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    /// Its lines end in `\n` alone.
    pub text: String,
    /// The position of its game.
    game: Option<usize>,
}

pub(super) struct Game {
    /// The folder that it was found from.
    folder: PathBuf,
    /// Its mods directories, which tell it from other games.
    directories: Vec<PathBuf>,
    /// The mods as they are saved. It watches them.
    on_disk: Engine,
    /// The same with the unsaved texts.
    pub analysis: Analysis,
    outdated: Outdated,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outdated {
    No,
    ByTyping,
    OnDisk,
}

impl Workspace {
    pub fn new(find_game: FindGame) -> Workspace {
        Workspace { find_game, documents: BTreeMap::new(), games: Vec::new(), copies: OnceLock::new() }
    }

    /// Loads the game of a workspace's folder, if there is one.
    pub fn add_folder(&mut self, folder: &Path) {
        if self.directories_from(folder).iter().any(|directory| directory.exists()) {
            self.game_from(folder);
        }
    }

    fn directories_from(&self, folder: &Path) -> Vec<PathBuf> {
        (self.find_game)(folder).directories()
    }

    fn game_from(&mut self, folder: &Path) -> usize {
        let directories = self.directories_from(folder);
        self.games.iter().position(|game| game.directories == directories).unwrap_or_else(|| {
            let on_disk = load(&self.find_game, folder);
            let analysis = Analysis::of(&on_disk);
            self.games.push(Game {
                folder: folder.to_owned(),
                directories,
                on_disk,
                analysis,
                outdated: Outdated::ByTyping,
            });
            self.games.len() - 1
        })
    }

    /// A scenario need not be in a mod, nor even in a game. Any other file outside the mods is none of ours.
    fn game_of(&mut self, path: &Path) -> Option<usize> {
        let shown = display_path(path);
        let is_a_copy =
            self.copies.get().and_then(Option::as_ref).is_some_and(|copies| path.starts_with(copies.path()));
        let is_scenario = extension(&shown) == "scenario";
        if is_a_copy || !is_loadable(&shown) {
            return None;
        }
        if let Some(known) = self.games.iter().position(|game| game.analysis.covers(path)) {
            return Some(known);
        }
        let is_in_scripts = |folder: &Path| path.starts_with(folder.join("scripts/behaviors"));
        let has_it = |folder: &&Path| {
            let mut existing = self.directories_from(folder).into_iter().filter(|directory| directory.exists());
            existing.any(|directory| is_scenario || path.starts_with(directory) || is_in_scripts(folder))
        };
        let folder = path.ancestors().skip(1).find(has_it).or(path.parent().filter(|_| is_scenario))?;
        Some(self.game_from(folder))
    }

    /// Takes the text of a file that is opened or changed.
    pub fn set_text(&mut self, path: PathBuf, uri: Uri, version: i32, text: String) {
        let game = self.documents.get(&path).map(|known| known.game).unwrap_or_else(|| self.game_of(&path));
        self.documents.insert(path, Document { uri, version, text, game });
        self.outdate(game, Outdated::ByTyping);
    }

    pub fn close(&mut self, path: &Path) {
        let game = self.documents.remove(path).and_then(|closed| closed.game);
        self.outdate(game, Outdated::ByTyping);
    }

    /// Has a file's game read from disk again, without waiting to be told that it changed.
    pub fn reread(&mut self, path: &Path) {
        // Saving a first file may have made a game where there was none.
        let game = self.documents.get(path).and_then(|known| known.game).or_else(|| self.game_of(path));
        if let Some(document) = self.documents.get_mut(path) {
            document.game = game;
        }
        self.outdate(game, Outdated::OnDisk);
    }

    fn outdate(&mut self, game: Option<usize>, how: Outdated) {
        if let Some(game) = game.map(|position| &mut self.games[position]) {
            game.outdated = game.outdated.max(how);
        }
    }

    /// Loads each game that is out of date. It gives the loads that these replace, which take a while to free.
    pub fn refresh(&mut self) -> Vec<Analysis> {
        let mut replaced = Vec::new();
        for (position, game) in self.games.iter_mut().enumerate() {
            let outdated = std::mem::replace(&mut game.outdated, Outdated::No);
            if game.on_disk.take_file_changes() || outdated == Outdated::OnDisk {
                game.on_disk = load(&self.find_game, &game.folder);
            } else if outdated == Outdated::No {
                continue;
            }
            let saved = Analysis::of(&game.on_disk);
            let own = self.documents.iter().filter(|(_, document)| document.game == Some(position));
            let unsaved = own.filter(|(path, document)| !saved.covers(path) || !is_saved(path, &document.text));
            let draft = |(path, document): (&PathBuf, &Document)| Draft {
                path: path.clone(),
                content: Some(document.text.as_bytes().into()),
            };
            let drafts: Vec<Draft> = unsaved.map(draft).collect();
            let current = if drafts.is_empty() { saved } else { saved.with_drafts(drafts) };
            let current = current.following(&game.analysis);
            replaced.push(std::mem::replace(&mut game.analysis, current));
        }
        replaced
    }

    pub fn is_in_a_game(&self, path: &Path) -> bool {
        self.documents.get(path).is_some_and(|document| document.game.is_some())
    }

    /// An open file, and the load that it is part of.
    pub fn open_file(&self, path: &Path) -> Option<(&Analysis, Arc<SourceFile>)> {
        let document = self.documents.get(path)?;
        let analysis = &self.games[document.game?].analysis;
        Some((analysis, analysis.source(path, document.text.clone())))
    }

    pub fn uri(&self, path: &Path) -> Uri {
        self.documents.get(path).map_or_else(|| uri_of(path), |document| document.uri.clone())
    }

    /// A built-in or zipped file is shown as a copy.
    pub fn location(&self, analysis: &Analysis, span: &Span) -> Option<Location> {
        let path = analysis.path_of(&span.file).map(Path::to_owned).or_else(|| self.copy_of(&span.file))?;
        Some(Location { uri: self.uri(&path), range: range_of(&span.file, span.range()) })
    }

    fn copy_of(&self, file: &SourceFile) -> Option<PathBuf> {
        let folder =
            self.copies.get_or_init(|| tempfile::Builder::new().prefix("skillforge-").tempdir().ok()).as_ref()?;
        let mod_folder = file.mod_id.replace(|c: char| !c.is_alphanumeric(), "_");
        let path =
            folder.path().join(mod_folder).join(resolve_path("", &file.inner).filter(|inner| !inner.is_empty())?);
        if !is_saved(&path, &file.text) {
            std::fs::create_dir_all(path.parent()?).ok()?;
            _ = std::fs::remove_file(&path);
            std::fs::write(&path, &file.text).ok()?;
            let mut permissions = path.metadata().ok()?.permissions();
            permissions.set_readonly(true);
            std::fs::set_permissions(&path, permissions).ok()?;
        }
        Some(path)
    }
}

fn load(find_game: &FindGame, folder: &Path) -> Engine {
    find_game(folder).mod_tests().cached().watch(true).load()
}

fn is_saved(path: &Path, text: &str) -> bool {
    path.is_file()
        && std::fs::read(path).ok().and_then(|bytes| decode(&bytes).ok()).is_some_and(|saved| saved.text == text)
}
