//! Decides which script each definition runs, and which script overrides which.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Mods;
use super::conflicts::note_conflict;
use super::mods::BUILTIN;
use crate::content::{BehaviorRef, ChangeKind, Kind, Meta, Registry, Target};
use crate::diagnostic::Diagnostics;
use crate::id::ScriptId;
use crate::source::{SourceFile, composed, fold_path, stem};
use crate::{Diagnostic, Id};

pub(crate) struct Script {
    pub file: Arc<SourceFile>,
    /// A behaviour's file stem, or a module's path under `lib/`.
    pub name: Id,
    pub role: Role,
    /// What `extend()` builds on, earliest first.
    pub replaces: Vec<ScriptId>,
    /// Whether a definition runs it, or it overrides something.
    pub used: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Behavior,
    Module,
    /// A behaviour written in Rust: its position among the host's.
    Native(usize),
}

/// One behaviour: a script, then those that override it.
struct Chain {
    home: Id,
    scripts: Vec<ScriptId>,
}

#[derive(Default)]
pub(crate) struct Behaviors {
    pub scripts: Vec<Script>,
    chains: Vec<Chain>,
    /// By lower-case name, in load order.
    named: FxHashMap<String, Vec<usize>>,
    /// Each mod's scripts: behaviours by lower-case name, modules by `lib/` and theirs.
    own: FxHashMap<(Id, String), ScriptId>,
    /// Skills whose behaviour a script named after them has taken over.
    taken_over: FxHashMap<Id, usize>,
    /// A script that is bound by name is renamed with its definition. This leads from the old name to the new.
    renamed: FxHashMap<String, String>,
    mods: FxHashMap<Id, Placed>,
}

/// A mod's place in the load order, and the places of those that it depends on.
struct Placed {
    position: usize,
    dependencies: FixedBitSet,
}

/// A behaviour may also be named by its file's path.
pub(super) fn key(name: &str) -> String {
    let start = name.bytes().rposition(|byte| matches!(byte, b'/' | b'\\')).map_or(0, |slash| slash + 1);
    let mut name = fold_path(&name[start..]);
    name.truncate(name.strip_suffix(".lua").unwrap_or(&name).len());
    name
}

impl Behaviors {
    pub(super) fn bind(
        files: Vec<(usize, Arc<SourceFile>)>,
        mut wanted: FxHashSet<(Id, String)>,
        natives: &[Id],
        mods: &Mods,
        registry: &mut Registry,
        diagnostics: &mut Diagnostics,
    ) -> Behaviors {
        let mut behaviors = Behaviors::default();
        for owner in mods.iter() {
            let placed = Placed { position: owner.position, dependencies: owner.dependencies.clone() };
            behaviors.mods.insert(owner.id.clone(), placed);
        }
        for kind in [Kind::Skill, Kind::Buff] {
            let former_ids = registry.declarations.former_ids.of_kind(kind.name());
            behaviors.renamed.extend(former_ids.map(|(former, current)| (key(former), key(current))));
        }
        wanted.extend(wanted_at_home(registry));
        for (index, name) in natives.iter().enumerate() {
            let file = SourceFile::new(format!("<host>/{name}"), name.to_string(), "host".into(), String::new());
            behaviors.add(file, name, Role::Native(index), diagnostics);
            behaviors.start_chain(Vec::new());
        }
        for (position, file) in files {
            let inner = file.inner.clone();
            let lib = format!("/{inner}").to_ascii_lowercase().find("/lib/");
            let module = lib.map(|at| &inner[at + "lib/".len()..inner.len() - ".lua".len()]);
            let role = if module.is_some() { Role::Module } else { Role::Behavior };
            if behaviors.add(file, module.unwrap_or(stem(&inner)), role, diagnostics) && module.is_none() {
                let is_earlier = |mod_id: &Id| mods.named(mod_id).is_some_and(|other| other.position <= position);
                behaviors.place(&wanted, registry, &is_earlier, mods, diagnostics);
            }
        }
        super::bind::bind_all(&mut behaviors, registry, diagnostics);
        behaviors
    }

    fn add(&mut self, file: Arc<SourceFile>, name: &str, role: Role, diagnostics: &mut Diagnostics) -> bool {
        let local = if role == Role::Module { format!("lib/{}", name.to_lowercase()) } else { key(name) };
        let index = ScriptId::at(self.scripts.len());
        let first = *self.own.entry((file.mod_id.clone(), local)).or_insert(index);
        if let Some(first) = self.scripts.get(first.index()) {
            let error = Diagnostic::error(format!("this mod has two scripts named `{name}`")).at(&file.line_span(1));
            diagnostics.push(error.with_hint(format!("the other is {}; rename one", first.file.path)));
            return false;
        }
        let used = role != Role::Behavior || file.mod_id == BUILTIN;
        self.scripts.push(Script { file, name: name.into(), role, replaces: Vec::new(), used });
        true
    }

    /// Makes the latest script a behaviour of its own.
    fn start_chain(&mut self, replaces: Vec<ScriptId>) -> usize {
        let index = self.scripts.len() - 1;
        let script = &mut self.scripts[index];
        self.named.entry(key(&script.name)).or_default().push(self.chains.len());
        self.chains.push(Chain { home: script.file.mod_id.clone(), scripts: vec![ScriptId::at(index)] });
        script.replaces = replaces;
        self.chains.len() - 1
    }

    /// Decides whether the latest script is its mod's own, or overrides a behaviour or a skill.
    fn place(
        &mut self,
        wanted: &FxHashSet<(Id, String)>,
        registry: &Registry,
        is_earlier: &dyn Fn(&Id) -> bool,
        mods: &Mods,
        diagnostics: &mut Diagnostics,
    ) {
        let index = self.scripts.len() - 1;
        let file = self.scripts[index].file.clone();
        let name = self.scripts[index].name.clone();
        let skill = registry.skills.get(&name).filter(|skill| is_earlier(&skill.meta.span.file.mod_id));
        let of_skill = skill.and_then(|skill| self.chain_of_skill(registry, skill.meta.id(), 0));
        let in_use = of_skill.filter(|chain| self.named.get(&key(&name)).is_some_and(|same| same.contains(chain)));
        let earlier = in_use.or_else(|| self.find(&name, &file.mod_id));
        let is_a_skills_id = skill.is_some_and(|skill| *skill.meta.id() == name);
        let earlier = earlier.or_else(|| self.find_renamed(&name, &file.mod_id).filter(|_| !is_a_skills_id));
        let scripts_of =
            |chain: Option<usize>| chain.map(|chain| self.chains[chain].scripts.clone()).unwrap_or_default();
        let replaced = scripts_of(earlier);
        let inherited = scripts_of(of_skill);
        match (earlier, skill) {
            _ if wanted.contains(&(file.mod_id.clone(), key(&name))) => {
                self.start_chain(replaced);
                self.scripts[index].used = true;
            }
            (Some(chain), _) => {
                let previous = &self.scripts[replaced[replaced.len() - 1].index()].file;
                let was_overridden = replaced.len() + self.scripts[replaced[0].index()].replaces.len() > 1;
                // A script that extends the other's keeps its work, so neither loses.
                if was_overridden && !file.text.contains("extend(") {
                    let what = format!("override the behaviour `{name}`");
                    diagnostics.extend(note_conflict(mods, &what, &file.line_span(1), &previous.line_span(1)));
                }
                self.chains[chain].scripts.push(ScriptId::at(index));
                self.scripts[index].replaces = replaced;
                self.scripts[index].used = true;
            }
            (None, Some(skill)) => {
                let chain = self.start_chain(inherited);
                self.taken_over.insert(skill.meta.id().clone(), chain);
            }
            (None, None) => _ = self.start_chain(Vec::new()),
        }
    }

    fn relies_on(&self, mod_id: &Id, other: &Id) -> bool {
        let both = self.mods.get(mod_id).zip(self.mods.get(other));
        both.is_some_and(|(own, other)| own.dependencies.contains(other.position))
    }

    /// The behaviour that a mod means by a name: its own, else a dependency's, else the first of that name.
    pub(super) fn find(&self, name: &str, from: &Id) -> Option<usize> {
        let chains = self.named.get(&key(name))?;
        let own = chains.iter().find(|&&chain| self.chains[chain].home == *from);
        own.or_else(|| chains.iter().rfind(|&&chain| self.relies_on(from, &self.chains[chain].home)))
            .or(chains.first())
            .copied()
    }

    /// The behaviour that had this name before its definition was renamed.
    fn find_renamed(&self, name: &str, from: &Id) -> Option<usize> {
        self.find(self.renamed.get(&key(name))?, from)
    }

    fn find_by_any_name(&self, name: &str, from: &Id) -> Option<usize> {
        self.find(name, from).or_else(|| self.find_renamed(name, from))
    }

    /// The scripts of the behaviour that a mod means by a name, earliest first.
    pub fn scripts_named(&self, name: &str, from: &Id) -> Vec<ScriptId> {
        self.find_by_any_name(name, from).map(|chain| self.scripts_of(chain)).unwrap_or_default()
    }

    pub(super) fn chain_of(&self, meta: &Meta, named: Option<&BehaviorRef>) -> Option<usize> {
        match named {
            Some(named) => self.find_by_any_name(&named.name, &named.span.file.mod_id),
            None => {
                let at_home = |home: &Id| self.find(meta.id(), home).filter(|&chain| self.chains[chain].home == *home);
                // One that extends the definition it replaces keeps that one's script.
                let extends_itself = meta.card.extends.as_ref() == Some(meta.id());
                let mut replaced = meta.history.iter().rev().filter(|change| {
                    extends_itself && matches!(change.action, ChangeKind::Defined | ChangeKind::Replaced)
                });
                at_home(&meta.span.file.mod_id).or_else(|| replaced.find_map(|change| at_home(&change.mod_id)))
            }
        }
    }

    pub(super) fn chain_of_skill(&self, registry: &Registry, id: &Id, depth: usize) -> Option<usize> {
        let skill = registry.skills.get(id)?;
        let parent =
            || skill.meta.card.extends.as_ref().filter(|_| skill.behavior.is_none() && depth < registry.limits.nesting);
        let own = self.taken_over.get(id).copied().or_else(|| self.chain_of(&skill.meta, skill.behavior.as_ref()));
        own.or_else(|| self.chain_of_skill(registry, parent()?, depth + 1))
    }

    /// The scripts of a behaviour, with those that its first one replaces before them.
    pub(super) fn scripts_of(&self, chain: usize) -> Vec<ScriptId> {
        let scripts = &self.chains[chain].scripts;
        [&self.scripts[scripts[0].index()].replaces[..], scripts].concat()
    }

    /// The script that gives a behaviour its name.
    pub(super) fn first_of(&self, chain: usize) -> &Script {
        &self.scripts[self.chains[chain].scripts[0].index()]
    }

    /// What `extend(name)` in a script builds on.
    pub fn extendable(&self, name: &str, script: ScriptId) -> Option<Vec<ScriptId>> {
        let mut scripts = self.scripts_named(name, &self.scripts[script.index()].file.mod_id);
        scripts.truncate(scripts.iter().position(|&other| other == script).unwrap_or(usize::MAX));
        Some(scripts).filter(|scripts| !scripts.is_empty())
    }

    /// What `require(name)` in a script loads, and whether its letter case is the file's.
    pub fn module(&self, name: &str, script: ScriptId) -> Option<(ScriptId, bool)> {
        let name = &*composed(name.trim_start_matches("./"));
        let path = name.strip_suffix(".lua").unwrap_or(name).replace(['\\', '.'], "/");
        let within = |mod_id: &str, path: &str| {
            let lower = path.to_lowercase();
            let mod_id = Id::from(mod_id);
            let get = |local: String| self.own.get(&(mod_id.clone(), local)).copied();
            let by_path =
                |index: &ScriptId| self.scripts[index.index()].file.inner.to_lowercase() == format!("{lower}.lua");
            let index = get(format!("lib/{lower}"))
                .or_else(|| get(lower.clone()).filter(by_path))
                .or_else(|| get(key(path)).filter(by_path))?;
            Some((index, self.scripts[index.index()].file.inner.contains(path)))
        };
        let elsewhere = || path.split_once('/').and_then(|(mod_id, path)| within(mod_id, path));
        within(&self.scripts[script.index()].file.mod_id, &path).or_else(elsewhere)
    }

    pub fn names(&self, role: Role) -> impl Iterator<Item = &str> {
        self.scripts.iter().filter(move |script| script.role == role).map(|script| script.name.as_str())
    }
}

/// Each mod, with each behaviour name that its own definitions ask for.
fn wanted_at_home(registry: &Registry) -> FxHashSet<(Id, String)> {
    let mut wanted = FxHashSet::default();
    for kind in Kind::KNOWN {
        for meta in registry.table(kind).entries().map(|entry| entry.meta()) {
            let mut named = meta.links.iter().filter(|link| link.target == Target::Behavior).peekable();
            if named.peek().is_none() && matches!(kind, Kind::Skill | Kind::Buff) {
                wanted.insert((meta.span.file.mod_id.clone(), key(meta.id())));
            }
            wanted.extend(named.map(|link| (link.span.file.mod_id.clone(), key(&link.id))));
        }
    }
    wanted
}
