//! Brings a session up to date with the definitions, after a reload or after it was read from a save.

use std::collections::BTreeSet;

use super::Play;
use crate::world::micros;
use crate::{Diagnostic, Id};

const NAMES_SHOWN: usize = 12;

impl Play<'_> {
    /// `changed` says whether the content differs from what the session last ran with.
    pub fn rebind(&mut self, changed: bool, missing_mods: &[Id]) {
        let (content, state) = (self.host.content, &mut *self.state);
        state.world.turn_length = micros(self.rules.round_ms.0);
        if changed {
            // A script that failed gets another chance, since it may be the very thing that was fixed.
            state.world.stores.off.clear();
            state.fight.iter_mut().for_each(|fight| fight.world.stores.off.clear());
        }
        for id in &mut state.party {
            let is_its_character =
                state.world.entities.iter().any(|entity| entity.id == *id && entity.character.as_ref() == Some(id));
            *id = if is_its_character { content.characters.current_id(id) } else { id.clone() };
        }
        self.stage().change(|world, cx| world.rebind(cx));
        if let Some(fight) = &mut self.state.fight {
            fight.rebind(&mut self.host);
        }
        self.warn_of_dormant(missing_mods);
    }

    fn warn_of_dormant(&mut self, missing_mods: &[Id]) {
        let (content, world) = (self.host.content, &self.state.world);
        let entities = || world.entities.iter().chain(self.state.fight.iter().flat_map(|fight| &fight.world.entities));
        let skills = world.collection.iter().chain(entities().flat_map(|entity| &entity.gained_skills));
        let mut dormant: BTreeSet<&Id> = skills.filter(|id| content.skills.get(id).is_none()).collect();
        for entity in entities() {
            dormant.extend(entity.character.iter().filter(|_| entity.is_dormant(content)));
            dormant.extend(entity.gained_abilities.iter().filter(|id| content.abilities.get(id).is_none()));
            dormant.extend(
                entity
                    .buffs
                    .iter()
                    .filter(|held| !held.passive)
                    .map(|held| &held.buff)
                    .filter(|id| content.buffs.get(id).is_none()),
            );
        }
        if dormant.is_empty() {
            return;
        }
        let listed = |ids: &mut dyn Iterator<Item = &Id>| {
            ids.take(NAMES_SHOWN).map(|id| format!("`{id}`")).collect::<Vec<_>>().join(", ")
        };
        let more =
            dormant.len().checked_sub(NAMES_SHOWN + 1).map_or(String::new(), |more| format!(" and {} more", more + 1));
        let warning = Diagnostic::warning(format!(
            "no loaded mod defines {}{more}, so this game keeps them dormant",
            listed(&mut dormant.iter().copied())
        ));
        self.host.log.report(warning.with_code("dormant").with_hint(match missing_mods {
            [] => "they return with their definitions; after a rename, list the old id under `Aliases`".to_owned(),
            _ => format!("they return with their mods; it was played with {}", listed(&mut missing_mods.iter())),
        }));
    }
}
