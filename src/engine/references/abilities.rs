//! Checks an ability against the rulesets and the buffs that it names.

use super::Checker;
use crate::content::{Ability, Hook, Item, RangeType, Ruleset};
use crate::diagnostic::nearest;
use crate::{Diagnostic, Id};

impl Checker<'_> {
    pub(super) fn ability(&mut self, ability: &Item<Ability>) {
        self.ruleset_names(ability);
        self.melee_range(ability);
        self.effect_turns(ability);
        self.crit_of_affects(ability);
    }

    /// An ability's damage type, armour mode, quirks and bands must be in some ruleset.
    fn ruleset_names(&mut self, ability: &Item<Ability>) {
        type Names = fn(&Ruleset) -> Vec<&str>;
        let wanted: [(&str, Vec<&str>, Names, &str); 4] = [
            (
                "damage type",
                ability.damage_type.iter().map(Id::as_str).collect(),
                |rules| rules.damage_types.names().collect(),
                "DamageTypes",
            ),
            (
                "armour mode",
                vec![&ability.armour_penetration.0],
                |rules| rules.armour_modes.names().collect(),
                "ArmourModes",
            ),
            (
                "quirk",
                ability.quirks.iter().map(Id::as_str).collect(),
                |rules| rules.quirks.names().collect(),
                "Quirks",
            ),
            ("range band", ability.range_bands.names().collect(), |rules| rules.bands.names().collect(), "Bands"),
        ];
        for (what, names, known, key) in wanted {
            let known = || self.registry.rulesets.items.iter().flat_map(|rules| known(rules));
            for name in names.into_iter().filter(|name| !known().any(|known| known.eq_ignore_ascii_case(name))) {
                let warning =
                    Diagnostic::warning(format!("no ruleset has the {what} `{name}`")).suggest(nearest(name, known()));
                self.diagnostics.push(
                    warning
                        .or_hint(format!("add it under the ruleset's `{key}`"))
                        .at(&ability.meta.span.narrowed_to(&format!("\"{name}\""))),
                );
            }
        }
    }

    fn melee_range(&mut self, ability: &Item<Ability>) {
        let reach = self.registry.rulesets.items.iter().map(|rules| rules.melee_reach.0).fold(0.0, f64::max);
        let has_own_reach = ability.max_range.or(ability.max_throw_range).is_some() || ability.radius.0 > 0.0;
        if ability.range_type == RangeType::Melee && !has_own_reach && ability.min_range.0 > reach {
            let error =
                Diagnostic::error(format!("`MinRange` ({}) is beyond the melee reach of {reach}", ability.min_range.0));
            self.diagnostics
                .push(error.with_hint("give the ability a `MaxRange`").at(&ability.meta.span.narrowed_to("MinRange")));
        }
    }

    fn crit_of_affects(&mut self, ability: &Item<Ability>) {
        let code = ability.on_crit.as_ref().and_then(|buff| self.registry.buffs.get(buff)?.meta.binding);
        let shapes_damage = code.is_some_and(|code| self.registry.binding(code).hooks.has(Hook::ModifyDamageDealt));
        if shapes_damage && !ability.affects.is_empty() && !ability.deals_damage() {
            let warning = Diagnostic::warning("`OnCrit` is for the ability's own `Damage`, not for its `Affects`");
            self.diagnostics
                .push(warning.with_hint("move the amount to `Damage`").at(&ability.meta.span.narrowed_to("OnCrit")));
        }
    }

    fn effect_turns(&mut self, ability: &Item<Ability>) {
        let timed = ability.effects.iter().filter(|effect| effect.turns.is_some());
        let buffs = timed.filter_map(|effect| self.registry.buffs.get(effect.buff.as_ref()?));
        for buff in buffs.filter(|buff| !buff.activation_triggers.is_empty()) {
            let warning = Diagnostic::warning(format!(
                "`Turns` does nothing for `{}`, whose stacks come from its triggers",
                buff.meta.id()
            ));
            let warning = warning.with_hint("remove it, and give that buff `DurationTurns`");
            self.diagnostics.push(warning.at(&ability.meta.span.narrowed_to("Turns\"")));
        }
    }
}
