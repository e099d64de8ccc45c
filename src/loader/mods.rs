//! A mod that was found, and the list of those that load.

use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::CachedFiles;
use super::manifest::{Manifest, ModInfo, WhyOff};
use super::work_limits::Memory;
use crate::Id;
use crate::source::{Span, Tree, composed, fold_path, is_picture};

/// The id of the mod that stands for the engine's own behaviours and values.
pub(crate) const BUILTIN: &str = "builtin";

pub(crate) struct Mod {
    pub id: Id,
    pub tree: Arc<Tree>,
    pub memory: Memory,
    /// Its place in the load order.
    pub position: usize,
    pub(super) manifest: Manifest,
    pub(super) tier: Tier,
    /// The position of its location among those given.
    pub(super) location: usize,
    /// The positions of the mods that it depends on, directly or not.
    pub(super) dependencies: FixedBitSet,
    /// The paths of its tree that have drafts, and those among them that the draft takes away.
    pub(super) drafted: Vec<String>,
    pub(super) removed: Vec<String>,
    pub(super) cache: Option<Arc<CachedFiles>>,
    included_names: Mutex<FxHashSet<String>>,
}

/// Among mods that are free to load, the lowest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    Base,
    WithManifest,
    Bare,
    Local,
}

impl Mod {
    pub(super) fn new(name: &str, tree: Arc<Tree>, tier: Tier, location: usize) -> Mod {
        Mod {
            id: Id::from(&*composed(name)),
            tree,
            memory: Memory::default(),
            position: 0,
            manifest: Manifest::default(),
            tier,
            location,
            dependencies: FixedBitSet::new(),
            drafted: Vec::new(),
            removed: Vec::new(),
            cache: None,
            included_names: Mutex::default(),
        }
    }

    /// Whether it is part of the game or the engine, which every mod may rely on without saying so.
    pub fn is_base(&self) -> bool {
        self.tier == Tier::Base
    }

    /// Whether it is a game by itself, beside which the shipped mods do not load.
    pub fn is_standalone(&self) -> bool {
        self.manifest.standalone
    }

    /// The ruleset that its manifest names.
    pub fn rules(&self) -> Option<&Id> {
        self.manifest.rules.as_ref()
    }

    /// The scenario that its manifest names.
    pub fn start(&self) -> Option<&Id> {
        self.manifest.start.as_ref()
    }

    /// Where its manifest has this value.
    pub fn place_in_manifest(&self, value: &str) -> Option<Span> {
        let mut values = self.manifest.extra.iter().map(|member| &member.value);
        values.find(|written| written.word() == Some(value)).map(|written| written.span.clone())
    }

    /// Whether its manifest leads to `other`, directly or not.
    pub fn depends_on(&self, other: &Mod) -> bool {
        self.dependencies.contains(other.position)
    }

    /// Whether it changes what `earlier` defines knowingly.
    pub fn builds_on(&self, earlier: &Mod) -> bool {
        self.id == earlier.id || earlier.is_base() || self.depends_on(earlier)
    }

    /// Where the file at this path may be kept for later loads.
    pub(super) fn cache_for(&self, path: &str) -> Option<&CachedFiles> {
        self.cache.as_deref().filter(|_| self.drafted.iter().all(|drafted| drafted != path))
    }

    pub(super) fn note_include(&self, path: &str) {
        let name = fold_path(path.rsplit('/').next().unwrap_or(path));
        self.included_names.lock().unwrap_or_else(PoisonError::into_inner).insert(name);
    }

    /// The folded name of each file that one of its includes has asked for, whether or not there is one.
    pub fn included_names(&self) -> FxHashSet<String> {
        self.included_names.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) fn version(&self) -> Option<&str> {
        self.manifest.version.as_deref()
    }

    /// The path of the picture that stands for it.
    pub fn picture(&self) -> Option<&str> {
        let wanted = fold_path(&self.manifest.image.as_deref().unwrap_or("icon").replace('\\', "/"));
        let pictures = || self.tree.paths().filter(|path| is_picture(path));
        let has_that_name = |path: &&str| path.rsplit_once('.').is_some_and(|(name, _)| fold_path(name) == wanted);
        pictures().find(|path| fold_path(path) == wanted).or_else(|| pictures().find(has_that_name))
    }

    pub(super) fn info(&self, why_off: Option<WhyOff>) -> ModInfo {
        let Manifest { name, version, author, description, depends, .. } = self.manifest.clone();
        ModInfo {
            name: name.unwrap_or_else(|| self.id.clone()),
            id: self.id.clone(),
            version,
            enabled: why_off.is_none(),
            base: self.is_base(),
            loose: self.tier == Tier::Local,
            author,
            description,
            depends: depends.into_iter().map(|requirement| requirement.written).collect(),
            path: self.tree.label.clone(),
            picture: self.picture().map(str::to_owned),
            why_off,
        }
    }
}

/// The enabled mods in load order, after one that stands for the engine's built-ins.
#[derive(Default)]
pub(crate) struct Mods {
    list: Vec<Mod>,
    positions: FxHashMap<Id, usize>,
    /// Those that were found and are not enabled.
    pub(super) off: Vec<Mod>,
}

impl Mods {
    /// Makes `next` the last to load.
    pub(super) fn push(&mut self, mut next: Mod) {
        next.position = self.list.len();
        for needed in next.manifest.depends.iter().filter_map(|wanted| self.named(&wanted.id)) {
            next.dependencies.union_with(&needed.dependencies);
            next.dependencies.grow_and_insert(needed.position);
        }
        self.positions.insert(next.id.clone(), next.position);
        self.list.push(next);
    }

    pub fn named(&self, id: &str) -> Option<&Mod> {
        self.positions.get(id).map(|&position| &self.list[position])
    }

    /// Whether or not it is enabled.
    pub fn found(&self, id: &str) -> Option<&Mod> {
        self.named(id).or_else(|| self.off.iter().find(|other| other.id == id))
    }

    /// The mod in which something was written.
    pub fn owner_of(&self, span: &Span) -> Option<&Mod> {
        self.named(&span.file.mod_id)
    }
}

impl Deref for Mods {
    type Target = [Mod];

    fn deref(&self) -> &[Mod] {
        &self.list
    }
}
