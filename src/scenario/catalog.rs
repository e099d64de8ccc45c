//! All scenarios of one load, and which of them play in each scene.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Scenario;
use super::parse::parse;
use crate::diagnostic::Diagnostics;
use crate::loader::{Files, Includes, Mod, note_conflict};
use crate::source::{SourceFile, stem};
use crate::{Diagnostic, Id, Limits};

/// Keeps a file that the host added apart from a mod's scenario of the same name.
const ADDED: &str = "file:";

#[derive(Default)]
pub(crate) struct Scenarios {
    by_id: BTreeMap<Id, Scenario>,
    /// Each scene's scenarios, in playing order.
    scenes: BTreeMap<Id, Vec<Id>>,
}

impl Scenarios {
    /// `added` are the host's own files. Of a mod's, the last with a name is the one that counts.
    pub fn read(
        in_mods: &[Arc<SourceFile>],
        added: &[Arc<SourceFile>],
        mods: &[Mod],
        limits: &Limits,
        diagnostics: &mut Diagnostics,
    ) -> Scenarios {
        let named: Vec<_> = (in_mods.iter().map(|file| (file, Id::from(stem(&file.inner)))))
            .chain(added.iter().map(|file| (file, added_id(file))))
            .collect();
        let mut all = Scenarios::default();
        for of_one_mod in named.chunk_by(|(a, _), (b, _)| a.mod_id == b.mod_id) {
            for scenario in parse_together(of_one_mod, mods, limits, diagnostics) {
                all.add(scenario, mods, diagnostics);
            }
        }
        all.register(diagnostics);
        all
    }

    fn add(&mut self, scenario: Scenario, mods: &[Mod], diagnostics: &mut Diagnostics) {
        let (file, id) = (scenario.file.clone(), scenario.id.clone());
        let Some(Scenario { file: earlier, .. }) = self.by_id.insert(id.clone(), scenario) else { return };
        if earlier.mod_id == file.mod_id {
            let name = id.strip_prefix(ADDED).unwrap_or(&id);
            let warning =
                Diagnostic::warning(format!("two scenarios are named `{name}`, and this one replaces the other"));
            diagnostics.push(warning.with_hint(format!("rename this or {}", earlier.path)).at(&file.line_span(1)));
        } else if earlier.text != file.text {
            let what = format!("have a scenario named `{id}`");
            diagnostics.extend(note_conflict(mods, &what, &file.line_span(1), &earlier.line_span(1)));
        }
    }

    fn register(&mut self, diagnostics: &mut Diagnostics) {
        for scenario in
            self.by_id.values().filter(|scenario| scenario.header.channel.is_none() && !scenario.id.starts_with(ADDED))
        {
            let Some(scene) = &scenario.header.scene else { continue };
            if scenario.file.inner.to_lowercase().starts_with("scenarios/") {
                self.scenes.entry(scene.clone()).or_default().push(scenario.id.clone());
            } else {
                let warning = Diagnostic::warning("this scenario plays in no scene, as it is not under `scenarios/`");
                diagnostics
                    .push(warning.with_hint("move it there, or remove its `scene:`").at(&scenario.file.line_span(1)));
            }
        }
        for order in self.scenes.values_mut() {
            order.sort_by_key(|id| self.by_id[id].header.priority);
            // `after` pulls the scenario that it names ahead, and that one may pull another in turn.
            let (members, mut placed, mut pulled): (FxHashSet<&Id>, _, _) =
                (order.iter().collect(), FxHashSet::default(), Vec::new());
            for id in order.iter() {
                let before =
                    |id: &&Id| members.get(&Id::from(self.by_id[*id].header.after.as_ref()?.text.as_str())).copied();
                let chain: Vec<&Id> =
                    std::iter::successors(Some(id), before).take_while(|id| placed.insert(*id)).collect();
                pulled.extend(chain.into_iter().rev().cloned());
            }
            *order = pulled;
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Scenario> {
        self.by_id.values()
    }

    pub(super) fn get(&self, id: &str) -> Option<&Scenario> {
        self.by_id.get(id)
    }

    /// By the name of its file, less the extension. A file that the host added goes first.
    pub fn named(&self, name: &str) -> crate::Result<&Scenario> {
        let found = self.get(&format!("{ADDED}{name}")).or(self.get(name));
        found.ok_or_else(|| {
            Diagnostic::unknown("scenario", name, self.all().map(Scenario::name))
                .or_hint("a scenario goes by its file's name, less `.scenario`")
        })
    }

    pub fn scenes(&self) -> impl Iterator<Item = &str> {
        self.scenes.keys().map(Id::as_str)
    }

    pub(super) fn of_scene(&self, scene: &str) -> impl Iterator<Item = &Scenario> {
        self.scenes.get(scene).into_iter().flatten().map(|id| &self.by_id[id])
    }
}

/// Parses files of one mod, or of none. One that another includes is no scenario of its own, unless it has a scene.
fn parse_together(
    named: &[(&Arc<SourceFile>, Id)],
    mods: &[Mod],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Vec<Scenario> {
    let (mut includes, mut of_includes) = (Includes::default(), Diagnostics::default());
    let owner = mods.iter().find(|owner| named.iter().all(|(file, _)| file.mod_id == owner.id));
    let mut files = owner.map(|owner| Files::new(owner, limits, &mut of_includes));
    let mut scenarios = Vec::with_capacity(named.len());
    for (file, id) in named {
        includes.begin(file);
        let includer = files.as_mut().map(|files| (&mut includes, files));
        scenarios.push(parse(id.clone(), file, limits, includer, diagnostics));
    }
    diagnostics.extend(of_includes.finish());
    scenarios.retain(|scenario| scenario.header.scene.is_some() || !includes.included.contains(&scenario.file.inner));
    scenarios
}

/// A mod's test goes by its mod and path, as in `my_mod/tests/surge`; the host's own file by its name alone.
fn added_id(file: &SourceFile) -> Id {
    if file.mod_id.is_empty() {
        return format!("{ADDED}{}", stem(&file.inner)).into();
    }
    let path = file.inner.rsplit_once('.').map_or(file.inner.as_str(), |(path, _)| path);
    format!("{ADDED}{}/{path}", file.mod_id).into()
}

impl Scenario {
    pub fn name(&self) -> &str {
        self.id.strip_prefix(ADDED).unwrap_or(&self.id)
    }
}
