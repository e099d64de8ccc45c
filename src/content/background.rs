//! The abilities and passives that come of a unit's character, class, race and perks.

use rustc_hash::FxHashMap;

use super::{Ability, Buff, Character, Giver, Grant, HeldPerk, Item, Kind, Meta, Passive, Ref, Registry, Requirement};
use crate::Id;

#[derive(Clone, Copy, Default)]
pub(crate) struct Background<'a> {
    pub character: Option<&'a Item<Character>>,
    pub class: Option<&'a str>,
    pub race: Option<&'a str>,
    pub perks: &'a [HeldPerk],
}

impl<'a> Background<'a> {
    pub fn of(character: &'a Item<Character>) -> Background<'a> {
        Background {
            character: Some(character),
            class: character.class.as_ref().map(|id| id.as_str()),
            race: character.race.as_ref().map(|id| id.as_str()),
            perks: &character.perks,
        }
    }

    /// Each part that a loaded mod defines, with the buffs that it names.
    pub fn parts(self, content: &'a Registry) -> impl Iterator<Item = (Kind, &'a Meta, &'a [Ref<Buff>])> {
        let character = self.character.map(|it| (Kind::Character, &it.meta, &it.buffs[..]));
        let class = self.class.and_then(|id| content.classes.get(id)).map(|it| (Kind::Class, &it.meta, &it.buffs[..]));
        let race = self.race.and_then(|id| content.races.get(id)).map(|it| (Kind::Race, &it.meta, &it.buffs[..]));
        let perks = self.perks.iter().filter_map(|held| content.perks.get(&held.perk));
        character.into_iter().chain(class).chain(race).chain(perks.map(|it| (Kind::Perk, &it.meta, &it.buffs[..])))
    }

    pub fn grants(self, content: &Registry) -> Vec<Grant> {
        let mut grants = Vec::new();
        let mut grant = |ability: &Ref<Ability>, giver: Giver, needs: Requirement| {
            grants.extend(content.abilities.find(ability).map(|ability| Grant { ability, giver, needs }));
        };
        for ability in self.character.iter().flat_map(|character| &character.abilities) {
            grant(ability, Giver::Character, Requirement::Nothing);
        }
        for given in self.class.iter().filter_map(|id| content.classes.get(id)).flat_map(|class| &class.abilities) {
            grant(&given.ability, Giver::Class, Requirement::Level(given.from));
        }
        for ability in self.race.iter().filter_map(|id| content.races.get(id)).flat_map(|race| &race.abilities) {
            grant(ability, Giver::Race, Requirement::Nothing);
        }
        for held in self.perks {
            let abilities = content.perks.get(&held.perk).into_iter().flat_map(|perk| &perk.abilities);
            for given in abilities.filter(|given| given.from <= held.rank) {
                grant(&given.ability, Giver::Perk, Requirement::Nothing);
            }
        }
        grants
    }

    pub fn passives(self, content: &'a Registry) -> Vec<Passive> {
        let mut passives = Vec::new();
        let mut copies = FxHashMap::<(Kind, &Id), usize>::default();
        for (kind, meta, buffs) in self.parts(content) {
            let copy = copies.entry((kind, meta.id())).or_default();
            for buff in content.passives_of(kind, meta, buffs) {
                passives.push(Passive { grantor: Passive::grantor(kind, meta.id(), *copy), buff });
            }
            *copy += 1;
        }
        passives
    }
}
