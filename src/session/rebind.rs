//! Brings a session up to date with the definitions, after a reload or after it was read from a save.

use std::collections::BTreeSet;

use super::{Play, State};
use crate::battle::hooks;
use crate::content::Registry;
use crate::world::{Definitions, World, micros};
use crate::{Diagnostic, Id};

const NAMES_SHOWN: usize = 12;

impl Play<'_> {
    pub fn rebind(&mut self, definitions: Definitions, missing_mods: &[Id]) {
        let content = self.host.content;
        if definitions == Definitions::Changed {
            // A script that failed gets another chance, since it may be the very thing that was fixed.
            self.state.world.switch_all_on();
            self.state.follow_renames(content);
        }
        self.state.world.set_turn_length(micros(self.rules.round_ms.0));
        // The fight comes first, as what happens to the session's entities may reach its fighters.
        if let Some(fight) = &mut self.state.fight {
            fight.world.share_numbers(&mut self.state.world);
            fight.rebind(&mut self.host, definitions);
            fight.world.share_numbers(&mut self.state.world);
        }
        hooks::change(&mut self.stage(), |world, cx| world.rebind(cx, definitions));
        self.warn_of_dormant(missing_mods);
    }

    /// A hook's failure is reported once, and whoever opens a save may not have seen that.
    pub fn warn_of_switched_off(&mut self) {
        let names: BTreeSet<&Id> = self.state.worlds().flat_map(World::switched_off).map(|(_, name)| name).collect();
        if names.is_empty() {
            return;
        }
        // A save of version 1 has no names for them.
        let names: Vec<Id> = names.into_iter().filter(|name| !name.is_empty()).cloned().collect();
        let scripts = if names.is_empty() { "scripts".to_owned() } else { format!("scripts of {}", listed(&names)) };
        let warning = Diagnostic::warning(format!("in this save, {scripts} are switched off, as they failed"));
        self.host.log.report(warning.with_code("switched_off").with_hint("they get another try when the mods change"));
    }

    fn warn_of_dormant(&mut self, missing_mods: &[Id]) {
        let dormant = self.state.dormant_ids(self.host.content);
        if dormant.is_empty() {
            return;
        }
        let names = listed(&dormant.into_iter().cloned().collect::<Vec<Id>>());
        let warning = Diagnostic::warning(format!("no loaded mod defines {names}, so this game keeps them dormant"));
        self.host.log.report(warning.with_code("dormant").with_hint(match missing_mods {
            [] => "they return with their definitions; after a rename, list the old id under `Aliases`".to_owned(),
            _ => format!("they return with their mods; it was played with {}", listed(missing_mods)),
        }));
    }
}

impl State {
    fn worlds(&self) -> impl Iterator<Item = &World> {
        std::iter::once(&self.world).chain(self.fight.iter().map(|fight| &fight.world))
    }

    /// An entity that goes by its character's id is about to take that character's new one.
    fn follow_renames(&mut self, content: &Registry) {
        let entities = self.world.entities().iter().filter(|entity| entity.character.as_ref() == Some(&entity.id));
        let named_for_character: BTreeSet<&Id> = entities.map(|entity| &entity.id).collect();
        for member in self.party.iter_mut().filter(|member| named_for_character.contains(&**member)) {
            *member = content.characters.current_id(member);
        }
    }

    fn dormant_ids(&self, content: &Registry) -> BTreeSet<&Id> {
        let entities = || self.worlds().flat_map(World::entities);
        let skills = self.world.collection().ids().chain(entities().flat_map(|entity| &entity.gained_skills));
        let mut dormant: BTreeSet<&Id> = skills.filter(|id| content.skills.get(id).is_none()).collect();
        for entity in entities() {
            dormant.extend(entity.character.iter().filter(|_| entity.is_dormant()));
            dormant.extend(entity.gained_abilities.iter().filter(|id| content.abilities.get(id).is_none()));
            let buffs = entity.buffs.iter().filter(|instance| !instance.passive).map(|instance| &instance.buff);
            dormant.extend(buffs.filter(|id| content.buffs.get(id).is_none()));
        }
        dormant
    }
}

fn listed(ids: &[Id]) -> String {
    let shown: Vec<String> = ids.iter().take(NAMES_SHOWN).map(|id| format!("`{id}`")).collect();
    match ids.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
