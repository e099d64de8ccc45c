//! Gives each definition that runs a script its [`BindingId`].

use super::behaviors::{Behaviors, Role, key};
use super::mods::BUILTIN;
use super::work_limits::Suggestions;
use crate::Diagnostic;
use crate::content::{
    BehaviorRef, Binding, BindingId, Change, ChangeKind, Content, Data, Hooks, Item, Kind, Meta, Registry, Ruleset,
    Table,
};
use crate::diagnostic::{Diagnostics, nearest};
use crate::source::{Span, composed};

/// The built-in script that plays a unit when nothing names another.
const DEFAULT_POLICY: &str = "default_policy";
/// How far up `Extends` a script is looked for. Aliases could lead round in a circle.
const LONGEST_LINEAGE: usize = 64;

pub(super) fn bind_all(behaviors: &mut Behaviors, registry: &mut Registry, diagnostics: &mut Diagnostics) {
    Binder { behaviors, bindings: Vec::new(), suggestions: Suggestions::default(), diagnostics }.bind_all(registry);
}

/// The script of a character, a class or an item runs as that of the passive buff that stands for it.
fn hand_scripts_to_own_buffs(registry: &mut Registry) {
    for position in 0..registry.buffs.items.len() {
        let owner = registry.buffs.items[position].meta.part_of.as_ref();
        let owner = owner.filter(|(kind, _)| !matches!(kind, Kind::Skill | Kind::Ability));
        if let Some(owner) = owner.and_then(|(kind, id)| registry.table(*kind).entry(id)) {
            registry.buffs.items[position].meta.binding = owner.meta().binding;
        }
    }
}

struct Binder<'a> {
    behaviors: &'a mut Behaviors,
    bindings: Vec<Binding>,
    suggestions: Suggestions,
    diagnostics: &'a mut Diagnostics,
}

impl Binder<'_> {
    fn bind_all(mut self, registry: &mut Registry) {
        let chains: Vec<_> = registry
            .skills
            .items
            .iter()
            .map(|skill| self.behaviors.chain_of_skill(registry, skill.meta.id(), 0))
            .collect();
        self.bind_table(&mut registry.skills, chains);
        self.bind_plainly(&mut registry.buffs);
        self.bind_plainly(&mut registry.characters);
        self.bind_plainly(&mut registry.rulesets);
        self.bind_plainly(&mut registry.abilities);
        self.bind_plainly(&mut registry.classes);
        self.bind_plainly(&mut registry.races);
        self.bind_plainly(&mut registry.perks);
        self.bind_plainly(&mut registry.items);
        self.bind_rulebooks(&mut registry.rulesets);
        self.add_values_by_rank(registry);
        hand_scripts_to_own_buffs(registry);
        self.add_priorities(registry);
        for ability in &mut registry.abilities.items {
            for affect in &mut ability.body.affects {
                let named = affect.behavior.clone();
                let value = affect.value();
                let chain = self.behaviors.chain_of(&ability.meta, Some(&named));
                affect.binding = self.bind(Kind::Ability, &mut ability.meta, Some(&named), chain, &value);
            }
        }
        let policy = self.behaviors.find(DEFAULT_POLICY, &BUILTIN.into());
        if let Some(rules) = registry.rulesets.get("default") {
            registry.default_policy = self.bind(Kind::Ruleset, &mut rules.meta.clone(), None, policy, &Data::Nil);
        }
        registry.bindings = self.bindings;
    }

    fn bind_rulebooks(&mut self, rulesets: &mut Table<Ruleset>) {
        for Item { meta, body, resolved, .. } in &mut rulesets.items {
            let Some(named) = &body.behavior else { continue };
            let chain = self.behaviors.chain_of(meta, Some(named));
            resolved.rulebook = self.bind(Kind::Ruleset, meta, Some(named), chain, &body.value);
        }
    }

    fn add_values_by_rank(&mut self, registry: &Registry) {
        let of_skills = registry.skills.items.iter().map(|skill| (skill.meta.binding, &skill.value_by_rank));
        let of_abilities = registry.abilities.items.iter().map(|it| (it.meta.binding, &it.value_by_rank));
        for (binding, values) in of_skills.chain(of_abilities) {
            if let Some(BindingId(binding)) = binding {
                self.bindings[binding as usize].value_by_rank.clone_from(values);
            }
        }
    }

    fn add_priorities(&mut self, registry: &Registry) {
        let of_skills = registry.skills.items.iter().map(|skill| (skill.meta.binding, skill.priority));
        let of_buffs = registry.buffs.items.iter().map(|buff| (buff.meta.binding, buff.priority));
        for (binding, priority) in of_skills.chain(of_buffs) {
            if let Some(BindingId(binding)) = binding {
                self.bindings[binding as usize].priority = priority;
            }
        }
    }

    fn bind_plainly<T: Content>(&mut self, table: &mut Table<T>) {
        let own = |item: &Item<T>| {
            self.behaviors.chain_of(&item.meta, item.body.script().filter(|_| item.meta.part_of.is_none())?.0)
        };
        let lineage =
            |item| std::iter::successors(Some(item), |item: &&Item<T>| table.get(item.meta.card.extends.as_ref()?));
        let chains = table.items.iter().map(|item| lineage(item).take(LONGEST_LINEAGE).find_map(own)).collect();
        self.bind_table(table, chains);
    }

    fn bind_table<T: Content>(&mut self, table: &mut Table<T>, chains: Vec<Option<usize>>) {
        for (item, chain) in table.items.iter_mut().zip(chains) {
            if let Some((named, value)) = item.body.script() {
                item.meta.binding = self.bind(T::KIND, &mut item.meta, named, chain, value);
            }
        }
    }

    fn bind(
        &mut self,
        kind: Kind,
        meta: &mut Meta,
        named: Option<&BehaviorRef>,
        chain: Option<usize>,
        value: &Data,
    ) -> Option<BindingId> {
        let Some(chain) = chain else {
            self.warn_of_missing(meta, named, value);
            return None;
        };
        let scripts = self.behaviors.scripts_of(chain);
        let first = self.behaviors.first_of(chain);
        let behavior = first.name.clone();
        let span = named.map_or(&meta.span, |named| &named.span).clone();
        let written = &*composed(named.map_or(meta.id(), |named| &named.name));
        if key(written) == key(&behavior)
            && !first.file.inner.contains(written.replace('\\', "/").as_str())
            && !written.contains(behavior.as_str())
        {
            let warning = Diagnostic::warning(format!("`{written}` differs from the script's name in letter case"));
            self.diagnostics.push(warning.with_hint(format!("the script is `{}`", first.file.inner)).at(&span));
        }
        for (position, id) in scripts.iter().enumerate() {
            let script = &mut self.behaviors.scripts[id.index()];
            script.used = true;
            let action = if position == 0 { ChangeKind::Scripted } else { ChangeKind::Overridden };
            meta.history.push(Change::new(action, &script.file.span(0..0)));
        }
        self.bindings.push(Binding {
            kind,
            id: meta.id().clone(),
            name: meta.name.clone(),
            value: value.clone(),
            value_by_rank: Vec::new(),
            priority: 0,
            behavior,
            scripts,
            script: None,
            hooks: Hooks::default(),
            functions: Default::default(),
            declared: Vec::new(),
            chooses_by_default: false,
            span,
        });
        Some(BindingId(self.bindings.len() as u32 - 1))
    }

    fn warn_of_missing(&mut self, meta: &Meta, named: Option<&BehaviorRef>, value: &Data) {
        let is_replacement = meta.history.iter().any(|change| change.action == ChangeKind::Replaced);
        let (warning, span): (Diagnostic, &Span) = match named {
            Some(named) => {
                let warning = Diagnostic::warning(format!("there is no script for the behaviour `{}`", named.name));
                let warning =
                    warning.suggest(nearest(&named.name, self.suggestions.among(self.behaviors.names(Role::Behavior))));
                (warning.or_hint(format!("add `{}.lua` to the mod", named.name)), &named.span)
            }
            None if !value.is_empty() && is_replacement && meta.card.extends.is_none() => {
                let warning = Diagnostic::warning(format!("this `{}` replaces another, and runs no script", meta.id()));
                (
                    warning.with_hint("name one in `Behavior`, or change the other's `Value` from `patches/` instead"),
                    &meta.span,
                )
            }
            None => return,
        };
        self.diagnostics.push(warning.at(span));
    }
}
