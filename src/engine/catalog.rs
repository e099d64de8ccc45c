//! Reads what the mods define: final data, its history and its users.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::Engine;
use super::library::Library;
use super::references::Stats;
use crate::content::{Giver, Kind, stat_code, unknown_item};
use crate::expr::{Expr, Mention, Scope};
use crate::scenario::{Scenario, Scenarios};
use crate::source::{SourceFile, Span};
use crate::{Change, Id, Result, Session};

/// One definition in full.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Definition {
    /// Its kind's own name.
    pub kind: Id,
    /// Every key with its final value. `Name` and `Description` are as players see them.
    pub definition: Value,
    /// The keys of `definition` that have their default values.
    #[serde(skip)]
    pub defaults: Vec<Id>,
    /// Each mod, file and line that made it what it is, in order.
    pub history: Vec<Change>,
    /// The definitions and scenarios that name it. For an ability, also the characters that have it through those.
    pub used_by: Vec<Usage>,
    /// For a character: each ability that it can use, and what gives it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub abilities: Vec<Usage>,
}

/// One definition or scenario that is tied to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// Its kind, or `scenario`.
    pub kind: Id,
    /// Its id.
    pub id: Id,
    /// Its file.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// Between a character and an ability: `character`, `class`, `race`, `perk`, `item`, `skill` or `everyone`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub through: Option<Id>,
}

impl Usage {
    fn new(kind: &str, id: &str, span: &Span, through: Option<&str>) -> Usage {
        Usage {
            kind: kind.into(),
            id: id.into(),
            file: span.file.path.clone(),
            line: span.line(),
            through: through.map(Id::from),
        }
    }
}

/// A scenario that can be played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ScenarioInfo {
    /// What [`Game::start_scenario`](crate::Game::start_scenario) takes: its file's name, or `mod/name` where that
    /// alone means another mod's.
    pub name: Id,
    /// Its file.
    pub file: String,
    /// The scene in its header.
    pub scene: Option<Id>,
    /// The seed in its header, for [`Session::new`].
    pub seed: Option<u64>,
}

impl ScenarioInfo {
    fn new(scenario: &Scenario, scenarios: &Scenarios) -> ScenarioInfo {
        ScenarioInfo {
            name: scenarios.name_to_start(scenario).into(),
            file: scenario.file.path.clone(),
            scene: scenario.header.scene.clone(),
            seed: scenario.header.seed,
        }
    }
}

/// A parsed formula, to be rolled any number of times with [`Game::roll`](crate::Game::roll).
#[derive(Clone, Debug)]
pub struct Formula(pub(super) Arc<Expr>);

impl Formula {
    pub(crate) fn expr(&self) -> &Expr {
        &self.0
    }

    /// The stat codes that it reads, each once.
    pub fn stats(&self) -> Vec<Id> {
        let mut codes: Vec<Id> = stats_read(&self.0).map(|(code, _)| code).collect();
        codes.sort();
        codes.dedup();
        codes
    }
}

fn stats_read(expr: &Expr) -> impl Iterator<Item = (Id, Span)> {
    expr.mentions().into_iter().filter_map(|mention| match mention {
        Mention::Name(name, span) if name.scope != Scope::Event => {
            Some((stat_code(if name.field == "lvl" { "Level" } else { &name.field }), span))
        }
        _ => None,
    })
}

impl Engine {
    /// The names of the kinds, those that only the host knows included.
    pub fn kinds(&self) -> Vec<Id> {
        self.library().registry.tables().map(|(kind, _)| kind.into()).collect()
    }

    /// The languages that mods have texts in.
    pub fn languages(&self) -> Vec<Id> {
        self.library().registry.locales.languages().map(Id::from).collect()
    }

    /// The ids of a kind's definitions, in the order of [`Engine::list`].
    ///
    /// # Errors
    /// If there is no such kind.
    pub fn ids(&self, kind: &str) -> Result<Vec<Id>> {
        Ok(self.library().registry.table_named(kind)?.1.entries().map(|entry| entry.meta().id().clone()).collect())
    }

    /// Every definition of a kind, as [`Definition::definition`] has it.
    ///
    /// # Errors
    /// If there is no such kind.
    pub fn list(&self, kind: &str) -> Result<Vec<Value>> {
        self.list_in(kind, None)
    }

    /// The same in a language, such as a [session's](Session::language). `None` is the engine's.
    pub fn list_in(&self, kind: &str, language: Option<&str>) -> Result<Vec<Value>> {
        let registry = &self.library_in(language).registry;
        Ok(registry
            .table_named(kind)?
            .1
            .entries()
            .map(|entry| entry.json_in(&registry.locales, &registry.language))
            .collect())
    }

    /// The definitions of a kind as a table for a spreadsheet. As a mod's `patches/<kind>.csv` it changes nothing until
    /// a cell is edited.
    ///
    /// # Errors
    /// If there is no such kind.
    pub fn list_as_csv(&self, kind: &str) -> Result<String> {
        crate::loader::write_table(&self.library().registry, kind)
    }

    /// One definition, with its history and its users.
    ///
    /// # Errors
    /// If there is no such kind or id; the hint names the nearest.
    pub fn show(&self, kind: &str, id: &str) -> Result<Definition> {
        self.show_in(kind, id, None)
    }

    /// The same in a language, such as a [session's](Session::language). `None` is the engine's.
    pub fn show_in(&self, kind: &str, id: &str, language: Option<&str>) -> Result<Definition> {
        let library = self.library_in(language);
        let registry = &library.registry;
        let (kind, table) = registry.table_named(kind)?;
        let entry = table.entry(id).ok_or_else(|| unknown_item(kind, id, table))?;
        let id = entry.meta().id();
        let known = Kind::named(kind);
        let mut used_by = users(&library, kind, id);
        let mut abilities = Vec::new();
        for character in registry.characters.items.iter().filter(|character| {
            known == Some(Kind::Ability) || known == Some(Kind::Character) && character.meta.id() == id
        }) {
            for (ability, giver) in self.open(&mut Session::new(0)).abilities_with_givers(character.meta.id())? {
                if known == Some(Kind::Character) {
                    abilities.extend(
                        registry
                            .abilities
                            .get(&ability)
                            .map(|found| Usage::new("ability", &ability, &found.meta.span, Some(giver.name()))),
                    );
                } else if ability == *id && !matches!(giver, Giver::Character | Giver::Everyone) {
                    used_by.push(Usage::new(
                        "character",
                        character.meta.id(),
                        &character.meta.span,
                        Some(giver.name()),
                    ));
                }
            }
        }
        let definition = entry.json_in(&registry.locales, &registry.language);
        let fields = definition.as_object().into_iter().flatten();
        let declared = registry.declarations.added_to(kind);
        let declared_default = |name: &str| declared.iter().find(|key| key.name() == name).map(|key| &key.default);
        let defaults = fields
            .filter(|(key, value)| entry.default_of(key).or_else(|| declared_default(key)) == Some(value))
            .map(|(key, _)| key.as_str().into())
            .collect();
        Ok(Definition {
            kind: kind.into(),
            definition,
            defaults,
            history: entry.meta().history.clone(),
            used_by,
            abilities,
        })
    }

    /// Every scenario, by name.
    pub fn scenarios(&self) -> Vec<ScenarioInfo> {
        let scenarios = &self.library().scenarios;
        let mut infos: Vec<ScenarioInfo> = scenarios.all().map(|found| ScenarioInfo::new(found, scenarios)).collect();
        infos.sort_by(|a, b| a.name.cmp(&b.name));
        infos
    }

    /// The scenario that a name means.
    ///
    /// # Errors
    /// If there is none; the hint names the nearest.
    pub fn scenario(&self, name: &str) -> Result<ScenarioInfo> {
        let scenarios = &self.library().scenarios;
        Ok(ScenarioInfo::new(scenarios.named(name)?, scenarios))
    }

    /// The name of the scenario that the game starts with, if a mod's manifest has a `start`.
    pub fn start(&self) -> Option<Id> {
        self.library().start.clone()
    }

    /// The seed for a new game that starts in a scene: the first `seed:` among the scenarios that would play there.
    pub fn scene_seed(&self, scene: &str) -> Option<u64> {
        self.open(&mut Session::new(0)).scene_seed(scene)
    }

    /// Parses a formula, or finds the one with this id.
    ///
    /// # Errors
    /// If it is malformed, or past a limit.
    pub fn formula(&self, text: &str) -> Result<Formula> {
        let registry = &self.library().registry;
        if let Some(named) = registry.formulas.get(text.trim()).and_then(|named| named.formula.as_ref()) {
            return Ok(Formula(named.expr.clone()));
        }
        let span = SourceFile::loose("<formula>", text).whole();
        Ok(Formula(Arc::new(registry.parse_formula(text, &span)?)))
    }

    /// Checks that every word of a formula is a stat that some mod knows, or is among `also`.
    ///
    /// # Errors
    /// For the first word that is not, with the nearest code as the hint.
    pub fn check_stats(&self, formula: &Formula, also: &[&str]) -> Result<()> {
        let library = self.library();
        let stats = Stats::new(&library.registry, &library.mods);
        let problem = |(code, span): (Id, Span)| {
            let problem = stats.problem(&code, &Id::default()).filter(|_| !also.contains(&code.as_str()))?;
            let problem = problem.suggest(crate::diagnostic::nearest(&code, also.iter().copied()));
            Some(formula.0.with_notation_hint(problem, &code).with_severity(crate::Severity::Error).at(&span))
        };
        stats_read(&formula.0).find_map(problem).map_or(Ok(()), Err)
    }
}

fn users(library: &Library, kind_name: &str, id: &Id) -> Vec<Usage> {
    let registry = &library.registry;
    let kind = Kind::named(kind_name).unwrap_or(Kind::Other);
    let mut found = Vec::new();
    let names_it = |named: &str| registry.table_of(kind_name).entry(named).is_some_and(|entry| entry.meta().id() == id);
    for (user_kind, table) in registry.tables() {
        for meta in table.entries().map(|entry| entry.meta()) {
            let linked = meta
                .links
                .iter()
                .find(|link| {
                    link.target.kinds().any(|linked| linked == kind_name) && (link.id == *id || names_it(&link.id))
                })
                .map(|link| link.span.clone());
            let read = || {
                meta.expressions
                    .iter()
                    .flat_map(|(expr, _)| stats_read(expr))
                    .find(|(code, _)| *code == stat_code(id))
                    .map(|(_, span)| span)
            };
            let span = linked.or_else(|| (kind == Kind::Stat).then(read)?);
            found.extend(span.map(|span| Usage::new(user_kind, meta.id(), &span, None)));
        }
    }
    let maker =
        registry.table(kind).entry(id).and_then(|entry| Some((entry.meta().part_of.as_ref()?, &entry.meta().span)));
    found.extend(maker.map(|((kind, id), span)| Usage::new(kind.name(), id, span, None)));
    let holders = registry
        .characters
        .items
        .iter()
        .filter(|character| kind == Kind::Stat && character.attributes().any(|(code, _)| code == stat_code(id)));
    found.extend(holders.map(|character| Usage::new("character", character.meta.id(), &character.meta.span, None)));
    for scenario in library.scenarios.all() {
        let mention =
            crate::scenario::mentions(scenario).find(|(named_kind, named, _)| *named_kind == kind && names_it(named));
        found.extend(mention.map(|(.., span)| Usage::new("scenario", scenario.name(), span, None)));
    }
    found
}
