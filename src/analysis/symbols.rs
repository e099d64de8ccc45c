//! What a name stands for, where that is defined, and where else it is named.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Analysis;
use super::names::{Expects, Name, Quoting, Role, Sort, Symbol};
use crate::Id;
use crate::content::{Entry, KIND_OF_KINDS, Kind, Meta, fold_key, stat_code};
use crate::engine::Library;
use crate::loader::Role as ScriptRole;
use crate::source::{SourceFile, Span, extension};

impl Analysis {
    /// The names that a cursor touches, the narrowest first.
    pub fn names_at(&self, file: &Arc<SourceFile>, offset: usize) -> Vec<Name> {
        let mut names = self.names_in(file);
        names.retain(|name| name.touches(offset) && !name.text.is_empty());
        names.sort_by_key(|name| name.span.range().len());
        names
    }

    /// The name at a cursor that stands for something, and that thing.
    pub fn symbol_at(&self, file: &Arc<SourceFile>, offset: usize) -> Option<(Name, Symbol)> {
        self.names_at(file, offset).into_iter().find_map(|name| self.symbol(&name).map(|symbol| (name, symbol)))
    }

    pub fn symbol(&self, name: &Name) -> Option<Symbol> {
        let known = name.sorts().iter().find_map(|sort| self.defined(sort, &name.text));
        known.or_else(|| {
            let sort = name.sorts().last()?.clone();
            Some(Symbol { id: spelling(&sort, &name.text), sort })
        })
    }

    /// The definition that has or once had this id. A data-only skill's ability is that skill.
    fn defined(&self, sort: &Sort, id: &str) -> Option<Symbol> {
        let meta = self.entry(&Symbol { sort: sort.clone(), id: spelling(sort, id) })?.1.meta();
        Some(match &meta.part_of {
            Some((kind, owner)) if owner == meta.id() => Symbol { sort: Sort::of(*kind), id: owner.clone() },
            _ => Symbol { sort: sort.clone(), id: meta.id().clone() },
        })
    }

    pub(super) fn entry(&self, symbol: &Symbol) -> Option<(&Library, &dyn Entry)> {
        let Sort::Definition(kind) = &symbol.sort else { return None };
        self.libraries().find_map(|library| Some((library, library.registry.table_of(kind).entry(&symbol.id)?)))
    }

    /// Where to go from a cursor. From a definition's own id, that is its script.
    pub fn definitions_at(&self, file: &Arc<SourceFile>, offset: usize) -> Vec<Span> {
        let mut found = self.names_at(file, offset).into_iter().map(|name| self.definitions_of(&name));
        found.find(|spans| !spans.is_empty()).unwrap_or_default()
    }

    fn definitions_of(&self, name: &Name) -> Vec<Span> {
        if let Expects::Key(set) = &name.expects {
            return set.find(&fold_key(&name.text)).and_then(|key| key.span.clone()).into_iter().collect();
        }
        let Some(symbol) = self.symbol(name) else { return Vec::new() };
        let library = &*self.library;
        let behaviors = &library.program.behaviors;
        let top = |file: &Arc<SourceFile>| file.span(0..0);
        let id = symbol.id.as_str();
        match &symbol.sort {
            Sort::Definition(_) => {
                let Some((library, entry)) = self.entry(&symbol) else { return Vec::new() };
                let scripts = scripts_of(library, entry.meta());
                match name.role {
                    Role::Defines(_) if !scripts.is_empty() => scripts.iter().map(top).collect(),
                    _ => vec![self.id_span(entry.meta())],
                }
            }
            Sort::Behavior => {
                let scripts = behaviors.scripts_named(id, &name.span.file.mod_id);
                scripts.iter().rev().map(|script| top(&library.program.script(*script).file)).collect()
            }
            Sort::Command | Sort::Action | Sort::Function(_) => self.script_that_adds(id).into_iter().collect(),
            Sort::LocaleKey => library.registry.locales.translations(id).map(|found| found.line.clone()).collect(),
            Sort::Scenario => library.scenarios.named(id).map(|found| top(&found.file)).into_iter().collect(),
            Sort::File => self.included(&name.span).iter().map(top).collect(),
            Sort::Mod => {
                let manifest = |owner: &crate::loader::Mod| self.read(owner, owner.tree.find("manifest.json")?.path);
                library.mods.named(id).and_then(manifest).iter().map(top).collect()
            }
            Sort::Label | Sort::Variable | Sort::Entity | Sort::Scene => {
                let mut names = self.references(&symbol, &name.span.file);
                names.retain(|name| matches!(name.role, Role::Defines(_)));
                if names.iter().any(|other| other.span.file.path == name.span.file.path) && symbol.sort != Sort::Scene {
                    names.retain(|other| other.span.file.path == name.span.file.path);
                }
                names.into_iter().map(|name| name.span).collect()
            }
            Sort::Picture | Sort::Event | Sort::InRuleset(_) | Sort::HeaderKey => Vec::new(),
        }
    }

    fn id_span(&self, meta: &Meta) -> Span {
        let defines_it = |name: &Name| matches!(&name.role, Role::Defines(whole) if whole.range() == meta.span.range());
        self.names_in(&meta.span.file)
            .into_iter()
            .find(defines_it)
            .map_or_else(|| meta.span.part(0..1), |name| name.span)
    }

    /// Where a mod's script has the name of an action or a function that it adds.
    pub(super) fn script_that_adds(&self, name: &str) -> Option<Span> {
        let script = self.library.vocabulary.scripts.get(name)?;
        let file = &self.library.program.script(*script).file;
        let table = file.text.find("actions").into_iter().chain(file.text.find("functions")).min().unwrap_or(0);
        Some(file.span(table..file.text.len()).narrowed_to(name))
    }

    /// Every name of a symbol, each once. `from` is a file that has one of them.
    pub fn references(&self, symbol: &Symbol, from: &Arc<SourceFile>) -> Vec<Name> {
        let names = match symbol.sort {
            Sort::Label => self.names_around_label(symbol, from),
            Sort::Variable | Sort::Entity | Sort::Scene => self.names_in_scenarios(),
            _ => self.all_names(),
        };
        self.naming(symbol, &names)
    }

    pub(super) fn naming(&self, symbol: &Symbol, names: &[Name]) -> Vec<Name> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<Name> =
            names.iter().filter(|name| self.symbol(name).as_ref() == Some(symbol)).cloned().collect();
        found.retain(|name| seen.insert((name.span.file.path.clone(), name.span.range())));
        found
    }

    /// A label belongs to one scenario, and to every other that includes a file in which it is named.
    fn names_around_label(&self, label: &Symbol, from: &Arc<SourceFile>) -> Vec<Name> {
        let mut names: Vec<Name> = Vec::new();
        let mut pending = vec![from.clone()];
        let mut seen = FxHashSet::from_iter([from.path.clone()]);
        while let Some(file) = pending.pop() {
            let found = self.naming(label, &self.walks_through(&file).concat());
            pending
                .extend(found.iter().map(|name| name.span.file.clone()).filter(|file| seen.insert(file.path.clone())));
            names.extend(found);
        }
        names
    }

    pub(super) fn names_in_scenarios(&self) -> Vec<Name> {
        self.library.scenarios.all().flat_map(|scenario| self.walk(&scenario.file)).collect()
    }

    /// The names in every file, and those that the loader found where a type says nothing of them.
    pub(super) fn all_names(&self) -> Vec<Name> {
        let mut names: Vec<Name> = self.files().flat_map(|file| self.walk(&file)).collect();
        let registry = &self.library.registry;
        let links = registry.tables().flat_map(|(_, table)| table.entries()).flat_map(|entry| &entry.meta().links);
        for link in links.filter(|link| extension(&link.span.file.inner) != "lua") {
            let span = super::names::unquoted(&link.span);
            if span.text() == link.id.as_str() && link.target.kinds().next().is_some() {
                let expects = Expects::Name(link.target.kinds().map(|kind| Sort::Definition(kind.into())).collect());
                names.push(Name { span, text: link.id.clone(), expects, role: Role::Uses, quoting: Quoting::Needless });
            }
        }
        names
    }

    /// Every definition and scenario, with where it is.
    pub fn all_symbols(&self) -> impl Iterator<Item = (Symbol, Span)> {
        let definitions = self.library.registry.tables().flat_map(|(kind, table)| {
            let written = table.entries().map(|entry| entry.meta()).filter(|meta| meta.part_of.is_none());
            written.map(move |meta| {
                (Symbol { sort: Sort::Definition(kind.into()), id: meta.id().clone() }, meta.span.clone())
            })
        });
        let scenarios = self.library.scenarios.all();
        definitions.chain(
            scenarios.map(|found| (Symbol { sort: Sort::Scenario, id: found.name().into() }, found.file.span(0..0))),
        )
    }
}

/// The one spelling of a name that is not looked up as it is written.
fn spelling(sort: &Sort, written: &str) -> Id {
    match sort {
        Sort::Definition(kind) if kind == KIND_OF_KINDS => Kind::own_name(written),
        Sort::Definition(kind) if kind == Kind::Stat.name() => {
            stat_code(if written == "lvl" { "Level" } else { written })
        }
        Sort::Command | Sort::HeaderKey => written.to_lowercase().into(),
        _ => written.into(),
    }
}

/// The scripts that a definition runs, the one in force first.
pub(super) fn scripts_of(library: &Library, meta: &Meta) -> Vec<Arc<SourceFile>> {
    let ability = library.registry.abilities.get(meta.id()).filter(|ability| {
        Arc::ptr_eq(&ability.meta.span.file, &meta.span.file) && ability.meta.span.range() == meta.span.range()
    });
    let of_affects = ability.into_iter().flat_map(|ability| &ability.affects).filter_map(|affect| affect.binding);
    let bindings = meta.binding.into_iter().chain(of_affects).map(|binding| library.registry.binding(binding));
    let scripts = bindings.flat_map(|binding| binding.scripts.iter().rev()).map(|id| library.program.script(*id));
    scripts.filter(|script| script.role == ScriptRole::Behavior).map(|script| script.file.clone()).collect()
}
