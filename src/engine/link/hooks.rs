//! Points out the hooks that can never be called: those that are misspelt, and those of the wrong kind of definition.

use rustc_hash::FxHashSet;

use crate::content::{Binding, BindingId, Hook, Kind, Registry, Runs};
use crate::diagnostic::{Diagnostics, near_miss};
use crate::script::{Exports, Program};
use crate::{Diagnostic, Id};

pub(super) fn check(
    registry: &Registry,
    program: &Program,
    exports: &[Option<Exports>],
    diagnostics: &mut Diagnostics,
) {
    for hook in registry.hooks.items.iter().filter(|hook| Hook::named(hook.meta.id()).is_some()) {
        let error = Diagnostic::error(format!("`{}` is one of the engine's own hooks", hook.meta.id()));
        diagnostics.push(error.with_hint("give this one another id").at(&hook.meta.span));
    }
    for (script, offered) in program.ids().zip(exports) {
        if let Some(offered) = offered {
            warn_of_misspellings(registry, &program.script(script).file, offered, diagnostics);
        }
    }
    let rulebooks: FxHashSet<u32> =
        registry.rulesets.items.iter().filter_map(|rules| Some(rules.resolved.rulebook?.0)).collect();
    for (binding, BindingId(id)) in registry.bindings.iter().zip((0..).map(BindingId)) {
        warn_of_idle_hooks(binding, rulebooks.contains(&id), diagnostics);
    }
}

fn warn_of_misspellings(
    registry: &Registry,
    file: &std::sync::Arc<crate::source::SourceFile>,
    offered: &Exports,
    diagnostics: &mut Diagnostics,
) {
    let declared = || registry.hooks.items.iter().map(|hook| hook.meta.id().as_str());
    let is_unknown = |name: &Id| registry.hooks.find(name).is_none();
    for (name, warning) in offered.doubts.iter().filter(|(name, _)| is_unknown(name)) {
        diagnostics.push(warning.clone().suggest(near_miss(name, declared())));
    }
    let is_doubted = |name: &Id| offered.doubts.iter().any(|(doubted, _)| doubted == name);
    for name in
        offered.members.iter().filter(|name| is_unknown(name) && Hook::named(name).is_none() && !is_doubted(name))
    {
        let is_only_defined = || file.text.matches(name.as_str()).count() == 1;
        if let Some(meant) = near_miss(name, declared()).filter(|_| is_only_defined()) {
            let warning = Diagnostic::warning(format!("unknown hook `{name}`")).suggest(Some(meant));
            diagnostics.push(warning.at(&file.whole().narrowed_to(name)));
        }
    }
}

/// Skills, buffs and abilities may share a script, so for them it counts only if none of its hooks can be called.
fn warn_of_idle_hooks(binding: &Binding, is_rulebook: bool, diagnostics: &mut Diagnostics) {
    let can_run = |hook: &Hook| match (binding.kind, hook.runs()) {
        (Kind::Ruleset, runs) if is_rulebook => !matches!(runs, Runs::OnAbilities | Runs::OnBuffs),
        (Kind::Ruleset, runs) => runs == Runs::AsPolicy,
        (Kind::Ability, runs) => runs == Runs::OnAbilities,
        (kind, Runs::AsPolicy) => kind == Kind::Character,
        (kind, Runs::OnBuffs) => kind != Kind::Skill,
        (_, runs) => !matches!(runs, Runs::OnAbilities | Runs::AsRule),
    };
    let may_be_shared =
        !is_rulebook && matches!(binding.kind, Kind::Skill | Kind::Buff | Kind::Ability | Kind::Ruleset);
    let does_something = binding.hooks.iter().any(|hook| can_run(&hook))
        || !binding.declared.is_empty() && binding.kind != Kind::Ability;
    let Some(hook) = binding.hooks.iter().find(|hook| !can_run(hook)).filter(|_| !(may_be_shared && does_something))
    else {
        return;
    };
    let Binding { kind, id, behavior, .. } = binding;
    let warning =
        Diagnostic::warning(format!("the {} `{id}` never calls `{}` of `{behavior}`", kind.name(), hook.name()));
    let hint = match hook.runs() {
        Runs::AsRule => "only a ruleset's `Behavior` can replace a rule",
        _ if is_rulebook => "the rules hear of a use through `on_hit`, or the event `ability_used` in `on_event`",
        _ => {
            "`on_use` is for an ability's `Affects`, `on_apply`, `on_remove` and `on_tick` are for buffs, and `choose` is for policies"
        }
    };
    diagnostics.push(warning.with_hint(hint).at(&binding.span));
}
