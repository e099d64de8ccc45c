//! One complete load: the registry, the scripts and the scenarios, checked against each other.

use std::sync::{Arc, Mutex};

use super::builder::{Options, ScenarioSource};
use super::languages::{Translations, unknown_language};
use super::native::{Extensions, shadowed_by_host};
use super::{link, lock, references};
use crate::content::{Item, Registry, Ruleset, RulesetId};
use crate::diagnostic::Diagnostics;
use crate::loader::{self, Loaded, Mod, ModInfo, Mods, Pictures, read_text};
use crate::scenario::{self, DeclaredActions, Scenarios, Vocabulary};
use crate::script::{Program, Vm};
use crate::source::{SourceFile, display_path, extension, read_bounded};
use crate::{Diagnostic, Id, Result, narration};

pub(crate) struct Library {
    pub registry: Arc<Registry>,
    pub scenarios: Arc<Scenarios>,
    pub program: Arc<Program>,
    pub vocabulary: Arc<Vocabulary>,
    pub extensions: Extensions,
    pub mods: Arc<Mods>,
    pub infos: Vec<ModInfo>,
    pub pictures: Arc<Pictures>,
    pub diagnostics: Vec<Diagnostic>,
    /// Those of them that do not depend on which actions are declared.
    before_scenarios: Arc<Diagnostics>,
    pub hash: String,
    /// Like `hash`, and also covering the host's own scenarios.
    pub stamp: Id,
    /// The scenario that a manifest names.
    pub start: Option<Id>,
    rules: RulesetId,
    /// Which scripts loaded, so that every further Lua state has the same ones.
    loaded: Vec<bool>,
    idle: Mutex<Vec<Vm>>,
    pub(super) translations: Translations,
}

impl Library {
    pub(super) fn build(options: &Options) -> Library {
        Library::build_beside(options, None)
    }

    /// Takes over the bytecode of those scripts of `previous` that have not changed.
    pub(super) fn build_beside(options: &Options, previous: Option<&Program>) -> Library {
        let mut diagnostics = Diagnostics::default();
        let Loaded { mut registry, mods, infos, behaviors, scenarios, pictures, hash } =
            loader::load(&options.sources, &mut diagnostics);
        let program = Arc::new(Program::compile(behaviors, &registry.limits, previous, &mut diagnostics));
        let vm = Vm::new(&program, |_| true);
        let (mut exports, problems) = vm.take_findings();
        diagnostics.extend(problems);
        options.extensions.offer(&program, &mut exports, &mut diagnostics);
        let mut vocabulary = link::link(&mut registry, &program, &exports, &mut diagnostics);
        registry.resolve();
        let extensions = options.extensions.linked(&registry, &program, &mut vocabulary, &mut diagnostics);
        references::check(&registry, &mods, &vocabulary, &mut diagnostics);

        let added = read_added(options, &mods, &mut diagnostics);
        let scenarios = Scenarios::read(&scenarios, &added, &mods, &registry.limits, &mut diagnostics);
        let hash = scenarios.hash_with_includes(hash);
        let stamp = scenarios.stamp(&hash);
        vocabulary.declared = options.actions.read(&registry, &extensions, &mut diagnostics);

        let rules = choose_rules(&registry, &mods, options, &mut diagnostics);
        let start = choose_start(&scenarios, &mods, &mut diagnostics);
        diagnostics.extend(unknown_language(&registry, &registry.language));
        check_sentences(&registry, &scenarios, &mut diagnostics);
        let before_scenarios = Arc::new(diagnostics);
        let diagnostics = check_scenarios(&scenarios, &registry, &mut vocabulary, &program, &before_scenarios);
        let loaded = program.ids().map(|script| vm.has_loaded(script)).collect();
        Library {
            registry: Arc::new(registry),
            scenarios: Arc::new(scenarios),
            program,
            vocabulary: Arc::new(vocabulary),
            extensions,
            mods: Arc::new(mods),
            infos,
            pictures: Arc::new(pictures),
            diagnostics,
            before_scenarios,
            hash,
            stamp,
            start,
            rules,
            loaded,
            idle: Mutex::new(vec![vm]),
            translations: Translations::default(),
        }
    }

    /// The same load around a copy of its registry. It has Lua states of its own, as those keep the names that they read.
    pub(super) fn with_registry(&self, registry: Arc<Registry>) -> Library {
        Library {
            registry,
            scenarios: self.scenarios.clone(),
            program: self.program.clone(),
            vocabulary: self.vocabulary.clone(),
            extensions: self.extensions.clone(),
            mods: self.mods.clone(),
            infos: self.infos.clone(),
            pictures: self.pictures.clone(),
            diagnostics: self.diagnostics.clone(),
            before_scenarios: self.before_scenarios.clone(),
            hash: self.hash.clone(),
            stamp: self.stamp.clone(),
            start: self.start.clone(),
            rules: self.rules,
            loaded: self.loaded.clone(),
            idle: Mutex::default(),
            translations: Translations::default(),
        }
    }

    /// The same load, with its scenarios checked against these actions of the host's.
    pub(super) fn with_actions(&self, declared: DeclaredActions) -> Library {
        let mut vocabulary = Vocabulary { declared, ..Vocabulary::clone(&self.vocabulary) };
        let diagnostics =
            check_scenarios(&self.scenarios, &self.registry, &mut vocabulary, &self.program, &self.before_scenarios);
        Library { vocabulary: Arc::new(vocabulary), diagnostics, ..self.with_registry(self.registry.clone()) }
    }

    #[inline]
    pub fn rules(&self) -> &Item<Ruleset> {
        &self.registry.rulesets[self.rules]
    }

    pub(super) fn borrow_vm(&self) -> Vm {
        let idle = lock(&self.idle).pop();
        let vm = idle.unwrap_or_else(|| Vm::new(&self.program, |script| self.loaded[script.index()]));
        vm.notice_locale();
        vm
    }

    pub(super) fn return_vm(&self, vm: Vm) {
        lock(&self.idle).push(vm);
    }
}

/// The scenarios that the host has asked for, beside those that mods register.
fn read_added(options: &Options, mods: &[Mod], diagnostics: &mut Diagnostics) -> Vec<Arc<SourceFile>> {
    let limit = options.sources.limits.file_bytes;
    let mut files = Vec::new();
    let mut keep = |read: Result<(Arc<SourceFile>, Option<Diagnostic>)>| match read {
        Ok((file, warning)) => {
            files.push(file);
            diagnostics.extend(warning);
        }
        Err(error) => diagnostics.push(error),
    };
    let loose = |bytes, path: &str| read_text(bytes, path.to_owned(), &path.replace('\\', "/"), &Id::default());
    let is_test = |path: &&str| path.to_lowercase().starts_with("tests/") && extension(path) == "scenario";
    for source in &options.scenarios {
        match source {
            ScenarioSource::File(path) => keep(loose(read_bounded(path, limit), &display_path(path))),
            ScenarioSource::Text { path, text } => keep(loose(Ok(text.clone().into_bytes()), path)),
            ScenarioSource::ModTests => {
                for Mod { id, tree, .. } in mods {
                    for path in tree.paths().filter(is_test) {
                        keep(read_text(tree.read(path, limit), tree.shown(path), path, id));
                    }
                }
            }
        }
    }
    files
}

/// What the last manifest that has a usable value names. `find` says what is wrong with one that is not.
fn named_by_manifests<T>(
    mods: &[Mod],
    key: impl Fn(&Mod) -> Option<&Id>,
    find: impl Fn(&Id) -> Result<T>,
    diagnostics: &mut Diagnostics,
) -> Option<T> {
    let mut last = None;
    for (owner, id) in mods.iter().filter_map(|owner| Some((owner, key(owner)?))) {
        match find(id) {
            Ok(found) => last = Some(found),
            Err(unknown) => {
                diagnostics.extend(owner.place_in_manifest(id).map(|place| unknown.into_warning().at(&place)))
            }
        }
    }
    last
}

fn choose_start(scenarios: &Scenarios, mods: &[Mod], diagnostics: &mut Diagnostics) -> Option<Id> {
    named_by_manifests(mods, Mod::start, |name| scenarios.named(name).map(|_| name.clone()), diagnostics)
}

fn choose_rules(registry: &Registry, mods: &[Mod], options: &Options, diagnostics: &mut Diagnostics) -> RulesetId {
    let wanted = options.rules.as_ref().and_then(|id| registry.rulesets.find(id));
    if let (Some(id), None) = (&options.rules, wanted) {
        diagnostics.push(registry.rulesets.unknown(id));
    }
    let named = named_by_manifests(mods, Mod::rules, |id| Ok(registry.rulesets.require(id)?.key), diagnostics);
    wanted.or(named).or(registry.rulesets.find("default")).unwrap_or_default()
}

/// Adds the declared actions to the vocabulary, checks the scenarios against it, and gives all problems of the load.
fn check_scenarios(
    scenarios: &Scenarios,
    registry: &Registry,
    vocabulary: &mut Vocabulary,
    program: &Program,
    earlier: &Diagnostics,
) -> Vec<Diagnostic> {
    let mut diagnostics = earlier.clone();
    for name in vocabulary.declared.names() {
        let script = vocabulary.scripts.get(name).map(|script| program.script(*script));
        diagnostics.extend(script.map(|script| shadowed_by_host(name, &script.file)));
        vocabulary.actions.insert(name.clone());
    }
    scenario::check(scenarios, registry, vocabulary, &mut diagnostics);
    diagnostics.finish()
}

fn check_sentences(registry: &Registry, scenarios: &Scenarios, diagnostics: &mut Diagnostics) {
    let own_texts = std::cell::LazyCell::new(|| {
        let cards = registry.tables().flat_map(|(_, table)| table.entries()).map(|entry| &entry.meta().card);
        let of_definitions = cards.flat_map(|card| card.name.iter().chain(&card.description));
        of_definitions.chain(scenarios.text_keys()).map(Id::as_str).collect::<rustc_hash::FxHashSet<_>>()
    });
    narration::check(&registry.locales, |key| own_texts.contains(key), diagnostics);
}
