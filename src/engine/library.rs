//! One complete load: the registry, the scripts and the scenarios, checked against each other.

use std::sync::{Arc, Mutex};

use super::builder::{Options, ScenarioSource};
use super::native::Extensions;
use super::{link, lock, references};
use crate::content::{Item, Registry, Ruleset, RulesetId};
use crate::diagnostic::{Diagnostics, one_of};
use crate::loader::{self, Loaded, Mod, ModInfo, Mods, Pictures, read_text};
use crate::scenario::{self, Scenarios, Vocabulary};
use crate::script::{Program, Vm};
use crate::source::{SourceFile, display_path, extension, read_bounded};
use crate::{Diagnostic, Id, Result};

pub(crate) struct Library {
    pub registry: Arc<Registry>,
    pub scenarios: Scenarios,
    pub program: Arc<Program>,
    pub vocabulary: Vocabulary,
    pub extensions: Extensions,
    pub mods: Mods,
    pub infos: Vec<ModInfo>,
    pub pictures: Pictures,
    pub diagnostics: Vec<Diagnostic>,
    pub hash: String,
    /// Like `hash`, and also covering the host's own scenarios.
    pub stamp: Id,
    /// The scenario that a manifest names.
    pub start: Option<Id>,
    rules: RulesetId,
    /// Which scripts loaded, so that every further Lua state has the same ones.
    loaded: Vec<bool>,
    idle: Mutex<Vec<Vm>>,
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
        scenario::check(&scenarios, &registry, &vocabulary, &mut diagnostics);

        let rules = choose_rules(&registry, &mods, options, &mut diagnostics);
        let start = choose_start(&scenarios, &mods, &mut diagnostics);
        warn_of_unknown_language(&registry, &mut diagnostics);
        let loaded = program.ids().map(|script| vm.has_loaded(script)).collect();
        Library {
            registry: Arc::new(registry),
            scenarios,
            program,
            vocabulary,
            extensions,
            mods,
            infos,
            pictures,
            diagnostics: diagnostics.finish(),
            hash,
            stamp,
            start,
            rules,
            loaded,
            idle: Mutex::new(vec![vm]),
        }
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

fn warn_of_unknown_language(registry: &Registry, diagnostics: &mut Diagnostics) {
    let language = &registry.language;
    if !language.to_lowercase().starts_with("en") && !registry.locales.has(language) {
        let known = registry.locales.languages().filter(|known| *known != "en").chain(["en"]);
        diagnostics.push(
            Diagnostic::warning(format!("no mod has texts in the language `{language}`"))
                .with_hint(format!("try {}", one_of(known))),
        );
    }
}
