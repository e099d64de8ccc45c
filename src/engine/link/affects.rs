//! Checks an ability's affects against the `params` of their behaviours, and takes over their `targeting`.

use rustc_hash::FxHashMap;

use crate::content::{
    Ability, Affect, Aim, Amount, Binding, Buff, Character, Data, Field, Formula, Fraction, Json, Member, Node, Reader,
    Recipient, Ref, Registry, StatCode, Targets, fold_key,
};
use crate::diagnostic::{Diagnostics, nearest, one_of};
use crate::script::Exports;
use crate::{Diagnostic, Id};

pub(super) fn link(registry: &mut Registry, exports: &[Option<Exports>], diagnostics: &mut Diagnostics) {
    let formulas = registry.formulas.items.iter().filter_map(|named| {
        let expr = &named.formula.as_ref()?.expr;
        Some((named.meta.id().clone(), Node { json: Json::Text(expr.text.as_str().into()), span: expr.span.clone() }))
    });
    let formulas: FxHashMap<Id, Node> = formulas.collect();
    let damage_types = registry.rulesets.items.iter().flat_map(|rules| rules.damage_types.names());
    let damage_types: Vec<&str> = damage_types.chain(["none"]).collect();
    for ability in &mut registry.abilities.items {
        let mut suggested = Vec::new();
        for index in 0..ability.affects.len() {
            let Some(binding) = ability.affects[index].binding.map(|id| &mut registry.bindings[id.0 as usize]) else {
                continue;
            };
            let Some(offered) = binding.script.as_ref().and_then(|(script, _)| exports[script.index()].as_ref()) else {
                continue;
            };
            let mut reader = Reader::new(&registry.limits, &formulas);
            reader.die_like_stats = &registry.die_like_stats;
            read_settings(&mut ability.body.affects[index], binding, &offered.params, &damage_types, &mut reader);
            match adopt_targeting(&mut ability.body, index, &offered.targeting, &binding.value) {
                Ok(suggestion) => suggested.extend(suggestion),
                Err(error) => reader.diagnostics.push(error.at(binding.script_span())),
            }
            if reader.failed() {
                binding.hooks = Default::default();
            }
            diagnostics.extend(reader.diagnostics.into_iter().map(|problem| problem.at(&ability.meta.span)));
            ability.meta.links.extend(reader.links);
            ability.meta.expressions.extend(reader.expressions);
        }
        // An affect that needs nobody but the user follows one that has targets.
        suggested.sort_by_key(|suggestion| suggestion.targets == Some(Targets::Own));
        for suggestion in suggested {
            let ability = &mut ability.body;
            ability.team = ability.team.or(suggestion.team);
            ability.targets = ability.targets.or(suggestion.targets);
            ability.max_range = ability.max_range.or(suggestion.range);
            ability.target_count = ability.target_count.max(suggestion.count);
        }
    }
}

/// One entry of a behaviour's `params`: `name = "type"`, or `name = { type, default, aliases, doc }`.
struct Param<'a> {
    name: &'a str,
    declared: &'a Data,
}

impl<'a> Param<'a> {
    /// With `?` after an optional one.
    fn kind(&self) -> &'a str {
        self.declared.text().or(self.declared.get("type").text()).unwrap_or("any?")
    }

    fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let aliases = self.declared.get("aliases").pairs().iter().filter_map(|(_, alias)| alias.text());
        [self.name].into_iter().chain(aliases)
    }

    fn is(&self, setting: &Member) -> bool {
        self.names().any(|name| fold_key(name) == setting.folded)
    }
}

/// Checks an affect's settings against its behaviour's `params`, and fills in the defaults.
fn read_settings(
    affect: &mut Affect,
    binding: &mut Binding,
    params: &Data,
    damage_types: &[&str],
    reader: &mut Reader<'_>,
) {
    let settings = affect.settings().to_vec();
    let declared: Vec<Param<'_>> = params.fields().map(|(name, declared)| Param { name, declared }).collect();
    let amount = match declared.iter().find(|param| param.name == "damage") {
        Some(param) => settings.iter().find(|setting| param.is(setting)),
        None => settings.iter().find(|setting| setting.folded == "damage"),
    };
    affect.amount =
        amount.and_then(|setting| Formula::read(&setting.value, &mut Reader::new(reader.limits, reader.formulas)));
    if *params == Data::Nil {
        return;
    }
    binding.value = Data::Table(Vec::new());
    for param in &declared {
        let (name, kind, default) = (param.name, param.kind().trim_end_matches('?'), param.declared.get("default"));
        let mut given =
            settings.iter().filter(|setting| param.is(setting) && !matches!(setting.value.json, Json::Null));
        let value = match given.next() {
            Some(setting) => read_setting(kind, &setting.value, damage_types, reader).unwrap_or_default(),
            None if param.kind().ends_with('?') || *default != Data::Nil => default.clone(),
            None => {
                let error =
                    Diagnostic::error(format!("the behaviour `{}` needs the setting `{name}`", binding.behavior));
                let about = param.declared.get("doc").text().map(|doc| format!(" {doc}")).unwrap_or_default();
                let hint = format!("add `{name}`, of the type {kind}.{about}");
                reader.report(error.with_hint(hint).at(&binding.span)).unwrap_or_default()
            }
        };
        if let Some(again) = given.next() {
            let error = Diagnostic::error(format!("the setting `{name}` is given twice, here as `{}`", again.key));
            reader.diagnostics.push(error.with_hint("keep one of the two").at(&again.key_span));
        }
        if kind == "buff" && affect.buff.is_none() {
            affect.buff = value.text().map(Id::from);
        }
        binding.value.set(name, value);
    }
    for unknown in settings.iter().filter(|setting| !declared.iter().any(|param| param.is(setting))) {
        let message = format!("the behaviour `{}` has no setting `{}`", binding.behavior, unknown.key);
        let known = declared.iter().flat_map(Param::names).chain(["cooldown_in_ms", "visual_effects", "on"]);
        let all = declared.iter().map(|param| param.name).collect::<Vec<_>>().join(", ");
        let warning = Diagnostic::warning(message).suggest(nearest(&unknown.key, known));
        reader.diagnostics.push(warning.or_hint(format!("it has {all}")).at(&unknown.key_span));
        binding.value.set(&unknown.key, Data::from_node(&unknown.value));
    }
}

fn read_setting(kind: &str, node: &Node, damage_types: &[&str], reader: &mut Reader<'_>) -> Option<Data> {
    match kind {
        "number" => Fraction::read(node, reader).map(|number| Data::Number(number.0)),
        "amount" => Amount::read(node, reader).map(|amount| Data::Number(amount.0)),
        "boolean" => bool::read(node, reader).map(Data::Bool),
        "text" => Id::read(node, reader).map(Data::Text),
        "formula" => Formula::read(node, reader).map(|formula| Data::Text(formula.written)),
        "stat" => StatCode::read(node, reader).map(|stat| Data::Text(stat.code)),
        "buff" => Ref::<Buff>::read(node, reader).map(|id| Data::Text(id.0)),
        "character" => Ref::<Character>::read(node, reader).map(|id| Data::Text(id.0)),
        "damage_type" => {
            let name = Id::read(node, reader)?;
            if !damage_types.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
                let warning = Diagnostic::warning(format!("no ruleset has the damage type `{name}`"));
                let warning = warning.suggest(nearest(&name, damage_types.iter().copied()));
                reader.diagnostics.push(warning.or_hint("add it under the ruleset's `DamageTypes`").at(&node.span));
            }
            Some(Data::Text(name))
        }
        "any" => Data::read(node, reader),
        // Anything else lists the choices, as in `ally|enemy`.
        choices => {
            let word = Id::read(node, reader)?;
            let is_meant = |choice: &&str| word == *choice || choice.len() > 1 && fold_key(choice) == fold_key(&word);
            let Some(choice) = choices.split('|').find(is_meant) else {
                let wrong = reader.mismatch(&one_of(choices.split('|')), node);
                return reader.report(wrong.with_hint("write one of those"));
            };
            Some(Data::Text(choice.into()))
        }
    }
}

/// Whom a behaviour says that a data-only ability is for. What the ability itself says goes first.
struct Suggestion {
    targets: Option<Targets>,
    team: Option<crate::content::Team>,
    range: Option<Amount>,
    count: u32,
}

/// Reads a behaviour's `targeting`: `targets`, `team` and `amount` are words; `range` and `count` name the settings
/// that give those; `point` and `direction` are true, or name a setting that makes them so when given. A setting named
/// `team` or `targets` overrides the behaviour's own.
fn adopt_targeting(
    ability: &mut Ability,
    index: usize,
    targeting: &Data,
    settings: &Data,
) -> crate::Result<Option<Suggestion>> {
    let affect = &mut ability.affects[index];
    affect.measures = targeting.get("amount").text().map(str::parse).transpose()?.unwrap_or_default();
    // An ability that deals damage or heals by itself has targets of its own, and the affect only follows them.
    if affect.on == Recipient::User || ability.damage.is_some() || ability.healing.is_some() {
        return Ok(None);
    }
    let setting = |key: &str| targeting.get(key).text().map_or(targeting.get(key), |name| settings.get(name));
    let aims = [("point", Aim::Point), ("direction", Aim::Direction)];
    affect.aim = aims.into_iter().find(|(key, _)| setting(key).is_true()).map(|(_, aim)| aim);
    let word = |key: &str| settings.get(key).text().or(targeting.get(key).text());
    Ok(Some(Suggestion {
        targets: word("targets").map(str::parse).transpose()?,
        team: word("team").map(str::parse).transpose()?,
        range: setting("range").number().map(Amount),
        count: setting("count").number().unwrap_or(1.0) as u32,
    }))
}
