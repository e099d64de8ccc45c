//! All scenarios of one load: what each is called, which replaces which, and which play in each scene.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use super::Scenario;
use super::parse::parse;
use crate::diagnostic::Diagnostics;
use crate::loader::{Files, Includes, Mods, is_content, note_conflict};
use crate::session::{ADDED, lacks_mod, split_scenario_id};
use crate::source::{SourceFile, composed, is_loadable, stem};
use crate::{Diagnostic, Id, Limits};

#[derive(Default)]
pub(crate) struct Scenarios {
    by_id: BTreeMap<Id, Scenario>,
    /// The ids of the mods' scenarios of each name, in load order.
    by_name: FxHashMap<Id, Vec<Id>>,
    /// A scenario that replaces another on purpose takes over that one's id. This leads there from its own.
    aliases: FxHashMap<Id, Id>,
    /// Those that lost to an unrelated mod's. They stay for the games that are waiting in them.
    hidden: FxHashSet<Id>,
    /// Each scene's scenarios, in playing order.
    scenes: BTreeMap<Id, Vec<Id>>,
    /// What the mods' scenarios include, and the loader has not read.
    included: Vec<Arc<SourceFile>>,
    /// The host's files, and what those include.
    added: Vec<Arc<SourceFile>>,
}

impl Scenarios {
    /// `added` are the host's own files, and the mods' tests.
    pub fn read(
        in_mods: &[Arc<SourceFile>],
        added: &[Arc<SourceFile>],
        mods: &Mods,
        limits: &Limits,
        diagnostics: &mut Diagnostics,
    ) -> Scenarios {
        let mut all = Scenarios { added: added.to_vec(), ..Scenarios::default() };
        for files in in_mods.chunk_by(|a, b| a.mod_id == b.mod_id) {
            let Parsed { scenarios, included } = parse_together(files, id_in_mod, mods, limits, diagnostics);
            all.included.extend(included);
            for scenario in scenarios {
                all.add_from_mod(scenario, mods, diagnostics);
            }
        }
        for files in added.chunk_by(|a, b| a.mod_id == b.mod_id) {
            let Parsed { scenarios, included } = parse_together(files, added_id, mods, limits, diagnostics);
            all.added.extend(included);
            for scenario in scenarios {
                all.insert(scenario, diagnostics);
            }
        }
        all.register(diagnostics);
        all
    }

    fn add_from_mod(&mut self, mut scenario: Scenario, mods: &Mods, diagnostics: &mut Diagnostics) {
        let own_id = scenario.id.clone();
        let namesakes = self.by_name.entry(scenario.name().into()).or_default();
        let builds_on = |id: &Id| {
            let both = mods.named(&scenario.file.mod_id).zip(mods.named(&self.by_id[id].file.mod_id));
            let original = split_scenario_id(id).and_then(|(mod_id, _)| mods.named(mod_id));
            both.is_some_and(|(own, other)| own.builds_on(other) || original.is_some_and(|first| own.builds_on(first)))
        };
        let is_in_its_scene = |id: &Id| self.by_id[id].header.scene == scenario.header.scene;
        let replaced = (namesakes.iter().rposition(|id| builds_on(id) && is_in_its_scene(id)))
            .or_else(|| namesakes.iter().rposition(builds_on));
        if let Some(position) = replaced {
            scenario.id = namesakes.remove(position);
            diagnostics.extend(note_if_unrelated(&scenario, &self.by_id[&scenario.id]));
        }
        let rivals = namesakes.iter().map(|id| &self.by_id[id]).filter(|earlier| !earlier.can_stand_beside(&scenario));
        let losers: Vec<&Scenario> = rivals.filter(|rival| self.hidden.insert(rival.id.clone())).collect();
        for earlier in losers.into_iter().chain(self.by_id.get(&scenario.id)) {
            if earlier.file.text != scenario.file.text {
                let what = format!("have a scenario named `{}`", scenario.name());
                diagnostics.extend(note_conflict(mods, &what, &scenario.file.line_span(1), &earlier.file.line_span(1)));
            }
        }
        namesakes.push(scenario.id.clone());
        self.hidden.remove(&scenario.id);
        self.aliases.insert(own_id, scenario.id.clone());
        self.insert(scenario, diagnostics);
    }

    fn insert(&mut self, scenario: Scenario, diagnostics: &mut Diagnostics) {
        if let Some(earlier) = self.by_id.get(&scenario.id).filter(|other| other.file.mod_id == scenario.file.mod_id) {
            let message = format!("two scenarios are named `{}`, and this one replaces the other", scenario.name());
            let hint = format!("rename this or {}", earlier.file.path);
            diagnostics.push(Diagnostic::warning(message).with_hint(hint).at(&scenario.file.line_span(1)));
        }
        self.by_id.insert(scenario.id.clone(), scenario);
    }

    fn register(&mut self, diagnostics: &mut Diagnostics) {
        let mut scenes: BTreeMap<Id, Vec<&Scenario>> = BTreeMap::new();
        for scenario in self.all().filter(|scenario| scenario.header.channel.is_none() && scenario.is_in_a_mod()) {
            let Some(scene) = &scenario.header.scene else { continue };
            if scenario.file.inner.to_lowercase().starts_with("scenarios/") {
                scenes.entry(scene.clone()).or_default().push(scenario);
            } else {
                let warning = Diagnostic::warning("this scenario plays in no scene, as it is not under `scenarios/`");
                diagnostics
                    .push(warning.with_hint("move it there, or remove its `scene:`").at(&scenario.file.line_span(1)));
            }
        }
        self.scenes = scenes.into_iter().map(|(scene, members)| (scene, self.playing_order(members))).collect();
    }

    /// By priority, then by name. `after` pulls the scenario that it names ahead, and that one may pull another.
    fn playing_order(&self, mut members: Vec<&Scenario>) -> Vec<Id> {
        members.sort_by_key(|scenario| (scenario.header.priority, scenario.name()));
        let by_name: FxHashMap<&str, &Scenario> = members.iter().map(|member| (member.name(), *member)).collect();
        let before = |scenario: &&Scenario| {
            let wanted = composed(&scenario.header.after.as_ref()?.text);
            by_name.get(name_of(&wanted)).copied()
        };
        let mut placed = FxHashSet::default();
        let mut order = Vec::new();
        for member in members {
            let chain: Vec<&Scenario> =
                std::iter::successors(Some(member), before).take_while(|next| placed.insert(&next.id)).collect();
            order.extend(chain.into_iter().rev().map(|scenario| scenario.id.clone()));
        }
        order
    }

    /// Those that a new game can play.
    pub fn all(&self) -> impl Iterator<Item = &Scenario> {
        self.by_id.values().filter(|scenario| !self.hidden.contains(&scenario.id))
    }

    pub(super) fn get(&self, id: &str) -> Option<&Scenario> {
        self.by_id.get(id)
    }

    /// By the name of its file, less the extension, or by `mod/name`. A file that the host added goes first.
    pub fn named(&self, name: &str) -> crate::Result<&Scenario> {
        self.find(&composed(name)).ok_or_else(|| {
            Diagnostic::unknown("scenario", name, self.all().map(|scenario| self.name_to_start(scenario)))
                .or_hint("a scenario goes by its file's name, less `.scenario`")
        })
    }

    fn find(&self, name: &str) -> Option<&Scenario> {
        let in_a_mod = || self.get(self.by_name.get(name).and_then(|ids| ids.last()).or(self.aliases.get(name))?);
        self.get(&format!("{ADDED}{name}")).or_else(in_a_mod)
    }

    /// Its name, or `mod/name` if the name alone means another mod's.
    pub fn name_to_start<'a>(&self, scenario: &'a Scenario) -> &'a str {
        let latest = self.by_name.get(scenario.name()).and_then(|ids| ids.last());
        if !scenario.is_in_a_mod() || latest == Some(&scenario.id) { scenario.name() } else { &scenario.id }
    }

    /// Today's id for one that a save holds, if its scenario is loaded.
    ///
    /// The first release saved a name alone. That meant the last of that name among the mods that were `in_use`.
    pub(super) fn current_id(&self, saved: &str, in_use: &[Id]) -> Option<&Id> {
        let saved = composed(saved);
        if !lacks_mod(&saved) {
            return self.aliases.get(&*saved).or_else(|| self.get(&saved).map(|scenario| &scenario.id));
        }
        in_use.iter().rev().find_map(|mod_id| self.aliases.get(&*composed(&format!("{mod_id}/{saved}"))))
    }

    pub fn scenes(&self) -> impl Iterator<Item = &str> {
        self.scenes.keys().map(Id::as_str)
    }

    pub(super) fn of_scene(&self, scene: &str) -> impl Iterator<Item = &Scenario> {
        self.scenes.get(scene).into_iter().flatten().map(|id| &self.by_id[id])
    }

    /// The loader's hash of the mods, and of the files that only scenarios read, if there are any.
    pub fn hash_with_includes(&self, hash: String) -> String {
        if self.included.is_empty() { hash } else { digest(&hash, &self.included) }
    }

    /// A short hash that also covers the host's own scenarios.
    pub fn stamp(&self, hash: &str) -> Id {
        const DIGITS: usize = 16;
        digest(hash, &self.added)[..DIGITS].into()
    }
}

/// A replacement that plays in another scene may share its name only by chance.
fn note_if_unrelated(replacement: &Scenario, replaced: &Scenario) -> Option<Diagnostic> {
    let is_another_mods = replacement.file.mod_id != replaced.file.mod_id;
    let scene = replaced.header.scene.as_ref().filter(|_| is_another_mods && replaced.can_stand_beside(replacement))?;
    let message = format!("this replaces {}, which played in the scene `{scene}`", describe(&replaced.id));
    let note = Diagnostic::note(message).with_code("conflict").with_hint("if that is not meant, rename this file");
    Some(note.at(&replacement.file.line_span(1)))
}

fn digest(prefix: &str, files: &[Arc<SourceFile>]) -> String {
    let hash = files.iter().fold(Sha256::new_with_prefix(prefix), |hash, file| hash.chain_update(&file.text));
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

struct Parsed {
    scenarios: Vec<Scenario>,
    /// The included files that are no content by themselves.
    included: Vec<Arc<SourceFile>>,
}

/// Parses files of one mod, or of none. One that another includes is no scenario of its own, unless it has a scene.
fn parse_together(
    sources: &[Arc<SourceFile>],
    id_of: fn(&SourceFile) -> Id,
    mods: &Mods,
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Parsed {
    let mut includes = Includes::default();
    let mut of_includes = Diagnostics::default();
    let mut files = mods.named(&sources[0].mod_id).map(|owner| Files::new(owner, limits, &mut of_includes));
    let mut scenarios = Vec::with_capacity(sources.len());
    for file in sources {
        includes.begin(file);
        let includer = files.as_mut().map(|files| (&mut includes, files));
        scenarios.extend(parse(id_of(file), file, limits, includer, diagnostics));
    }
    let is_unread = |file: &&Arc<SourceFile>| !is_content(&file.inner) || !is_loadable(&file.inner);
    let included = files.iter().flat_map(|files| files.texts.kept()).filter(is_unread).cloned().collect();
    diagnostics.extend(of_includes.finish());
    scenarios.retain(|scenario| scenario.header.scene.is_some() || !includes.included.contains(&scenario.file.inner));
    Parsed { scenarios, included }
}

fn id_in_mod(file: &SourceFile) -> Id {
    format!("{}/{}", file.mod_id, stem(&file.inner)).into()
}

/// A mod's test goes by its mod and path, as in `my_mod/tests/surge`; the host's own file by its name alone.
fn added_id(file: &SourceFile) -> Id {
    if file.mod_id.is_empty() {
        return format!("{ADDED}{}", composed(stem(&file.inner))).into();
    }
    let path = file.inner.rsplit_once('.').map_or(file.inner.as_str(), |(path, _)| path);
    format!("{ADDED}{}/{path}", file.mod_id).into()
}

pub(super) fn name_of(id: &str) -> &str {
    split_scenario_id(id).map_or(id.strip_prefix(ADDED).unwrap_or(id), |(_, name)| name)
}

/// An id as a message gives it.
pub(super) fn describe(id: &str) -> String {
    match split_scenario_id(id) {
        Some((mod_id, name)) => format!("`{name}` of the mod `{mod_id}`"),
        None => format!("`{}`", name_of(id)),
    }
}

impl Scenario {
    pub fn name(&self) -> &str {
        name_of(&self.id)
    }

    pub(super) fn is_in_a_mod(&self) -> bool {
        !self.id.starts_with(ADDED)
    }

    /// Two of one name that play in different scenes have nothing to do with each other.
    fn can_stand_beside(&self, namesake: &Scenario) -> bool {
        self.header.scene.as_ref().zip(namesake.header.scene.as_ref()).is_some_and(|(mine, theirs)| mine != theirs)
    }
}
