//! Joins definitions to the scripts that loaded: their hooks, their `params` and their `targeting`.

use rustc_hash::FxHashMap;

use crate::content::{
    Ability, Affect, Amount, Binding, Data, Field, Formula, Head, Hook, Json, Kind, Link, Node, Reader, Ref, Registry,
    Runs, StatCode, fold_key,
};
use crate::diagnostic::{Diagnostics, nearest};
use crate::loader::Role;
use crate::scenario::{ACTIONS, Vocabulary};
use crate::script::{Exports, Program};
use crate::{Diagnostic, Id};

pub(super) fn link(
    registry: &mut Registry,
    program: &Program,
    exports: &[Option<Exports>],
    diagnostics: &mut Diagnostics,
) -> Vocabulary {
    for binding in &mut registry.bindings {
        let serving =
            binding.scripts.iter().rev().find_map(|&script| Some((script, exports[script as usize].as_ref()?)));
        if let Some((script, offered)) = serving {
            (binding.script, binding.hooks) = (Some((script, program.script(script).file.line_span(1))), offered.hooks);
            warn_of_idle_script(binding, offered, diagnostics);
        }
    }
    let formulas = registry.formulas.items.iter().filter_map(|named| {
        let expr = &named.formula.as_ref()?.expr;
        Some((named.head.id().clone(), Node { json: Json::Text(expr.text.as_str().into()), span: expr.span.clone() }))
    });
    let formulas: FxHashMap<Id, Node> = formulas.collect();
    for ability in &mut registry.abilities.items {
        for index in 0..ability.affects.len() {
            let Some(binding) = ability.affects[index].code.map(|code| &mut registry.bindings[code.0 as usize]) else {
                continue;
            };
            let Some(offered) = binding.script.as_ref().and_then(|(script, _)| exports[*script as usize].as_ref())
            else {
                continue;
            };
            let mut reader = Reader::new(&registry.limits, &formulas);
            read_settings(&mut ability.body.affects[index], binding, &offered.params, &mut reader);
            adopt_targeting(&mut ability.body, index, &offered.targeting, &binding.value, &mut reader);
            if reader.failed() {
                binding.hooks = Default::default();
            }
            take_findings(reader, &mut ability.head, diagnostics);
        }
    }
    vocabulary(program, exports, registry, diagnostics)
}

fn take_findings(reader: Reader<'_>, head: &mut Head, diagnostics: &mut Diagnostics) {
    diagnostics.extend(reader.diagnostics.into_iter().map(|problem| problem.at(&head.span)));
    head.links.extend::<Vec<Link>>(reader.links);
    head.expressions.extend(reader.expressions);
}

/// A behaviour none of whose hooks can ever be called for this kind of definition is surely the wrong one.
fn warn_of_idle_script(binding: &Binding, offered: &Exports, diagnostics: &mut Diagnostics) {
    let can_run = |hook: Hook| match (binding.kind, hook.runs()) {
        (Kind::Ability, runs) => runs == Runs::OnAbilities,
        (Kind::Character | Kind::Ruleset, runs) => runs == Runs::AsPolicy,
        (kind, Runs::OnBuffs) => kind == Kind::Buff,
        (_, runs) => !matches!(runs, Runs::OnAbilities | Runs::AsPolicy),
    };
    if let Some(hook) = offered.hooks.iter().next().filter(|_| !offered.hooks.iter().any(can_run)) {
        let warning = Diagnostic::warning(format!(
            "the {} `{}` never calls `{}` of `{}`",
            binding.kind.name(),
            binding.id,
            hook.name(),
            binding.behavior
        ));
        let hint = "`on_use` is for an ability's `Affects`, `on_apply`, `on_remove` and `on_tick` are for buffs, and `choose` is for policies";
        diagnostics.push(warning.with_hint(hint).at(&binding.span));
    }
}

/// Checks an affect's settings against its behaviour's `params`, and fills in the defaults.
///
/// A parameter is `name = "type"`, with `?` after an optional one, or `name = { type = ..., default = ..., doc = ... }`.
fn read_settings(affect: &mut Affect, binding: &mut Binding, params: &Data, reader: &mut Reader<'_>) {
    let settings = affect.settings().to_vec();
    affect.amount = settings
        .iter()
        .find(|setting| setting.folded == "damage")
        .and_then(|setting| Formula::read(&setting.value, &mut Reader::new(reader.limits, reader.formulas)));
    if matches!(params, Data::Nil) {
        return;
    }
    binding.value = Data::Table(Vec::new());
    for (name, declared) in params.fields() {
        let kind = declared.text().or(declared.get("type").text()).unwrap_or("any?");
        let value = match settings
            .iter()
            .find(|setting| setting.folded == fold_key(name) && !matches!(setting.value.json, Json::Null))
        {
            Some(setting) => read_setting(kind.trim_end_matches('?'), &setting.value, reader).unwrap_or_default(),
            None if kind.ends_with('?') || *declared.get("default") != Data::Nil => declared.get("default").clone(),
            None => {
                let error =
                    Diagnostic::error(format!("the behaviour `{}` needs the setting `{name}`", binding.behavior));
                reader
                    .report(error.with_hint(format!("add \"{name}\": a {kind}")).at(&binding.span))
                    .unwrap_or_default()
            }
        };
        binding.value.set(name, value);
    }
    let names = || params.fields().map(|(name, _)| name.as_str());
    for unknown in settings.iter().filter(|setting| !names().any(|name| fold_key(name) == setting.folded)) {
        let warning =
            Diagnostic::warning(format!("the behaviour `{}` has no setting `{}`", binding.behavior, unknown.key));
        let warning = warning.suggest(nearest(&unknown.key, names().chain(["cooldown_in_ms", "visual_effects", "on"])));
        reader
            .diagnostics
            .push(warning.or_hint(format!("it has {}", names().collect::<Vec<_>>().join(", "))).at(&unknown.key_span));
        binding.value.set(&unknown.key, Data::from_node(&unknown.value));
    }
}

fn read_setting(kind: &str, node: &Node, reader: &mut Reader<'_>) -> Option<Data> {
    let text = |id: Id| Data::Text(id);
    match kind {
        "number" => crate::content::Fraction::read(node, reader).map(|number| Data::Number(number.0)),
        "amount" => Amount::read(node, reader).map(|amount| Data::Number(amount.0)),
        "boolean" => bool::read(node, reader).map(Data::Bool),
        "text" => Id::read(node, reader).map(text),
        "formula" => Formula::read(node, reader).map(|formula| text(formula.written)),
        "stat" => StatCode::read(node, reader).map(|code| text(code.0)),
        "buff" => Ref::<crate::content::Buff>::read(node, reader).map(|id| text(id.0)),
        "character" => Ref::<crate::content::Character>::read(node, reader).map(|id| text(id.0)),
        "any" => Data::read(node, reader),
        // Anything else lists the choices, as in `ally|enemy`.
        choices => {
            let word = Id::read(node, reader)?;
            let found = choices
                .split('|')
                .find(|choice| *choice == word.as_str() || choice.len() > 1 && fold_key(choice) == fold_key(&word));
            let wrong =
                reader.mismatch(&crate::diagnostic::one_of(choices.split('|')), node).with_hint("write one of those");
            found.map(|choice| text(choice.into())).or_else(|| reader.report(wrong))
        }
    }
}

/// Lets a behaviour say whom a data-only ability is for. What the ability or an earlier affect says goes first.
///
/// `targeting` has `targets`, `team`, `aimed` and `heals`; `range` and `count` name the settings that give those. A
/// setting named `team` or `targets` overrides the behaviour's own.
fn adopt_targeting(ability: &mut Ability, index: usize, targeting: &Data, settings: &Data, reader: &mut Reader<'_>) {
    let affect = &mut ability.affects[index];
    (affect.aimed, affect.heals) = (targeting.get("aimed").is_true(), targeting.get("heals").is_true());
    // An ability that deals damage or heals by itself has targets of its own, and the affect only follows them.
    if affect.on == crate::content::Recipient::User || ability.damage.is_some() || ability.healing.is_some() {
        affect.aimed = false;
        return;
    }
    let word = |key: &str| settings.get(key).text().or(targeting.get(key).text());
    let setting = |key: &str| targeting.get(key).text().and_then(|name| settings.get(name).number());
    ability.team = ability.team.or_else(|| word("team")?.parse().map_err(|error| reader.diagnostics.push(error)).ok());
    ability.targets =
        ability.targets.or_else(|| word("targets")?.parse().map_err(|error| reader.diagnostics.push(error)).ok());
    ability.max_range = ability.max_range.or(setting("range").map(Amount));
    ability.target_count = ability.target_count.max(setting("count").unwrap_or(1.0) as u32);
}

fn vocabulary(
    program: &Program,
    exports: &[Option<Exports>],
    registry: &Registry,
    diagnostics: &mut Diagnostics,
) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    for (script, offered) in
        program.behaviors.scripts.iter().zip(exports).filter_map(|(script, offered)| Some((script, offered.as_ref()?)))
    {
        vocabulary.actions.extend(offered.actions.iter().cloned());
        vocabulary.functions.extend(offered.functions.iter().cloned());
        let is_the_engines = |name: &&Id| ACTIONS.iter().any(|action| action.name == name.as_str());
        for name in offered
            .actions
            .iter()
            .filter(is_the_engines)
            .chain(offered.functions.iter().filter(|name| crate::scenario::is_function(name)))
        {
            let warning = Diagnostic::warning(format!("`{name}` is the engine's own, so this script's is never used"));
            diagnostics.push(warning.with_hint("give it another name").at(&script.file.whole().narrowed_to(name)));
        }
        if !(script.used || offered.extended || script.role != Role::Behavior)
            && offered.actions.is_empty()
            && offered.functions.is_empty()
        {
            let skills = registry.skills.items.iter().map(|skill| skill.head.id().as_str());
            let meant = nearest(
                &script.name,
                skills.chain(program.behaviors.names(Role::Behavior).filter(|name| script.name != *name)),
            );
            let warning =
                Diagnostic::warning(format!("nothing uses the script `{}`, and it overrides nothing", script.name));
            diagnostics.push(warning.at(&script.file.line_span(1)).with_hint(match meant {
                Some(meant) if script.name == meant => {
                    format!("the skill `{meant}` is in a mod that loads later: add that mod to `depends`")
                }
                Some(meant) => format!("did you mean to name it `{meant}.lua`?"),
                None => format!("define a skill with the id `{}` in this mod, or name it in a `Behavior`", script.name),
            }));
        }
    }
    vocabulary
}
