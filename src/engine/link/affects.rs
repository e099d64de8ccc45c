//! Checks an ability's affects against the `params` of their behaviours, and takes over their `targeting`.

use super::values::Formulas;
use crate::content::{
    Ability, Affect, Aim, Amount, Binding, Data, Field, Formula, Json, Key, Kind, Member, Reader, Reading, Recipient,
    Registry, Targets, Type,
};
use crate::diagnostic::{Diagnostics, nearest};
use crate::script::Exports;
use crate::{Diagnostic, Id};

pub(super) fn link(
    registry: &mut Registry,
    exports: &[Option<Exports>],
    formulas: &Formulas,
    diagnostics: &mut Diagnostics,
) {
    for ability in &mut registry.abilities.items {
        let mut suggested = Vec::new();
        for index in 0..ability.affects.len() {
            let Some(binding) = ability.affects[index].binding.map(|id| &mut registry.bindings[id.0 as usize]) else {
                continue;
            };
            let Some(script) = binding.script.as_ref().map(|(script, _)| script.index()) else { continue };
            let Some(offered) = &exports[script] else { continue };
            let mut reader = Reader::new(&registry.limits, formulas);
            reader.die_like_stats = &registry.die_like_stats;
            let params = registry.declarations.behaviors[script].params.as_deref();
            let mut reading = Reading { reader: &mut reader, former_ids: &registry.declarations.former_ids };
            read_settings(&mut ability.body.affects[index], binding, params, &offered.params, &mut reading);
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

/// Checks an affect's settings against its behaviour's `params`, and fills in the defaults as `written` there.
fn read_settings(
    affect: &mut Affect,
    binding: &mut Binding,
    params: Option<&[Key]>,
    written: &Data,
    reading: &mut Reading<'_, '_>,
) {
    let settings = affect.settings().to_vec();
    let amount = match params.into_iter().flatten().find(|param| param.name() == "damage") {
        Some(param) => settings.iter().find(|setting| param.answers_to(&setting.folded)),
        None => settings.iter().find(|setting| setting.folded == "damage"),
    };
    let mut quiet = Reader::new(reading.reader.limits, reading.reader.formulas);
    affect.amount = amount.and_then(|setting| Formula::read(&setting.value, &mut quiet));
    let Some(params) = params else { return };
    binding.value = Data::Table(Vec::new());
    for param in params {
        let name = param.name();
        let is_given =
            |setting: &&Member| param.answers_to(&setting.folded) && !matches!(setting.value.json, Json::Null);
        let mut given = settings.iter().filter(is_given);
        let value = match (given.next(), written.get(name).get("default")) {
            (Some(setting), _) => Data::from_json(&reading.value(&param.takes, &setting.value).unwrap_or_default()),
            (None, _) if param.required => {
                let error =
                    Diagnostic::error(format!("the behaviour `{}` needs the setting `{name}`", binding.behavior));
                let hint = format!("add `{name}`, of the type {}. {}", param.takes, param.doc);
                reading.reader.report(error.with_hint(hint.trim_end()).at(&binding.span)).unwrap_or_default()
            }
            (None, Data::Nil) => Data::from_json(&param.default),
            (None, default) => default.clone(),
        };
        if let Some(again) = given.next() {
            let error = Diagnostic::error(format!("the setting `{name}` is given twice, here as `{}`", again.key));
            reading.reader.diagnostics.push(error.with_hint("keep one of the two").at(&again.key_span));
        }
        if affect.buff.is_none() && matches!(&param.takes, Type::Reference(kinds) if **kinds == [Kind::Buff.name()]) {
            affect.buff = value.text().map(Id::from);
        }
        binding.value.set(name, value);
    }
    for unknown in settings.iter().filter(|setting| !params.iter().any(|param| param.answers_to(&setting.folded))) {
        let message = format!("the behaviour `{}` has no setting `{}`", binding.behavior, unknown.key);
        let known = params.iter().flat_map(|param| &param.names).map(Id::as_str);
        let known = known.chain(["cooldown_in_ms", "visual_effects", "on"]);
        let all = params.iter().map(|param| param.name().as_str()).collect::<Vec<_>>().join(", ");
        let warning = Diagnostic::warning(message).suggest(nearest(&unknown.key, known));
        reading.reader.diagnostics.push(warning.or_hint(format!("it has {all}")).at(&unknown.key_span));
        binding.value.set(&unknown.key, Data::from_node(&unknown.value));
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
