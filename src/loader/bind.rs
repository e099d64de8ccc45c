//! Gives each definition that runs a script its [`Code`].

use super::behaviors::{Behaviors, Role, key};
use super::mods::BUILTIN;
use super::work_limits::Suggestions;
use crate::Diagnostic;
use crate::content::{
    BehaviorRef, Binding, Change, ChangeKind, Code, Content, Data, Head, Hooks, Item, Kind, Registry, Table,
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
            .map(|skill| self.behaviors.chain_of_skill(registry, skill.head.id(), 0))
            .collect();
        self.bind_table(&mut registry.skills, chains);
        self.bind_plainly(&mut registry.buffs);
        self.bind_plainly(&mut registry.characters);
        self.bind_plainly(&mut registry.rulesets);
        for ability in &mut registry.abilities.items {
            for affect in &mut ability.body.affects {
                let named = affect.behavior.clone();
                let value = affect.value();
                let chain = self.behaviors.chain_of(&ability.head, Some(&named));
                affect.code = self.bind(Kind::Ability, &mut ability.head, Some(&named), chain, &value);
            }
        }
        let policy = self.behaviors.find(DEFAULT_POLICY, &BUILTIN.into());
        if let Some(rules) = registry.rulesets.get("default") {
            registry.default_policy = self.bind(Kind::Ruleset, &mut rules.head.clone(), None, policy, &Data::Nil);
        }
        registry.bindings = self.bindings;
    }

    fn bind_plainly<T: Content>(&mut self, table: &mut Table<T>) {
        let own = |item: &Item<T>| {
            self.behaviors.chain_of(&item.head, item.body.script().filter(|_| item.head.part_of.is_none())?.0)
        };
        let lineage =
            |item| std::iter::successors(Some(item), |item: &&Item<T>| table.get(item.head.card.extends.as_ref()?));
        let chains = table.items.iter().map(|item| lineage(item).take(LONGEST_LINEAGE).find_map(own)).collect();
        self.bind_table(table, chains);
    }

    fn bind_table<T: Content>(&mut self, table: &mut Table<T>, chains: Vec<Option<usize>>) {
        for (item, chain) in table.items.iter_mut().zip(chains) {
            if let Some((named, value)) = item.body.script() {
                item.head.code = self.bind(T::KIND, &mut item.head, named, chain, value);
            }
        }
    }

    fn bind(
        &mut self,
        kind: Kind,
        head: &mut Head,
        named: Option<&BehaviorRef>,
        chain: Option<usize>,
        value: &Data,
    ) -> Option<Code> {
        let Some(chain) = chain else {
            self.warn_of_missing(head, named, value);
            return None;
        };
        let scripts = self.behaviors.scripts_of(chain);
        let first = self.behaviors.first_of(chain);
        let behavior = first.name.clone();
        let span = named.map_or(&head.span, |named| &named.span).clone();
        let written = &*composed(named.map_or(head.id(), |named| &named.name));
        if key(written) == key(&behavior)
            && !first.file.inner.contains(written.replace('\\', "/").as_str())
            && !written.contains(behavior.as_str())
        {
            let warning = Diagnostic::warning(format!("`{written}` differs from the script's name in letter case"));
            self.diagnostics.push(warning.with_hint(format!("the script is `{}`", first.file.inner)).at(&span));
        }
        for (position, &index) in scripts.iter().enumerate() {
            let script = &mut self.behaviors.scripts[index as usize];
            script.used = true;
            let action = if position == 0 { ChangeKind::Scripted } else { ChangeKind::Overridden };
            head.history.push(Change::new(action, &script.file.span(0..0)));
        }
        self.bindings.push(Binding {
            kind,
            id: head.id().clone(),
            name: head.name.clone(),
            value: value.clone(),
            behavior,
            scripts,
            script: None,
            hooks: Hooks::default(),
            span,
        });
        Some(Code(self.bindings.len() as u32 - 1))
    }

    fn warn_of_missing(&mut self, head: &Head, named: Option<&BehaviorRef>, value: &Data) {
        let is_replacement = head.history.iter().any(|change| change.action == ChangeKind::Replaced);
        let (warning, span): (Diagnostic, &Span) = match named {
            Some(named) => {
                let warning = Diagnostic::warning(format!("there is no script for the behaviour `{}`", named.name));
                let warning =
                    warning.suggest(nearest(&named.name, self.suggestions.among(self.behaviors.names(Role::Behavior))));
                (warning.or_hint(format!("add `{}.lua` to the mod", named.name)), &named.span)
            }
            None if !value.is_empty() && is_replacement && head.card.extends.is_none() => {
                let warning = Diagnostic::warning(format!("this `{}` replaces another, and runs no script", head.id()));
                (
                    warning.with_hint("name one in `Behavior`, or change the other's `Value` from `patches/` instead"),
                    &head.span,
                )
            }
            None => return,
        };
        self.diagnostics.push(warning.at(span));
    }
}
