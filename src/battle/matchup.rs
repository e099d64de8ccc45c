//! Who fights whom, and under what rules.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Id;
use crate::event::{Mode, Point, Side};
use crate::world::{Outfit, Refit};

/// One unit of a [`Matchup`]. A `&str` converts into the character of that id.
///
/// ```
/// use skillforge::Fighter;
///
/// let from_a_mod = Fighter::character("mira").skill("guard");
/// let from_a_database = Fighter::new("player_42").name("Ada").stat("Power", 9000.0).skill("surge");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Fighter {
    pub(crate) id: Id,
    pub(crate) basis: Basis,
    pub(crate) name: Option<Id>,
    pub(crate) stats: Vec<(Id, f64)>,
    pub(crate) skills: Vec<Id>,
    pub(crate) abilities: Vec<Id>,
    pub(crate) outfit: Outfit,
    pub(crate) buffs: Vec<Id>,
    pub(crate) resources: Vec<(Id, f64)>,
    pub(crate) position: Option<Point>,
    pub(crate) refit: Option<Refit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Basis {
    /// Leaves its slot empty.
    #[default]
    Nobody,
    Inline,
    Character,
    Entity,
}

impl Fighter {
    fn based_on(basis: Basis, id: &str) -> Fighter {
        Fighter { id: id.into(), basis, ..Fighter::default() }
    }

    /// A unit that no mod defines, with nothing but what is given here.
    pub fn new(id: &str) -> Fighter {
        Fighter::based_on(Basis::Inline, id)
    }

    /// A fresh unit of the character with this id. An empty id leaves the slot empty.
    pub fn character(id: &str) -> Fighter {
        Fighter::based_on(if id.is_empty() { Basis::Nobody } else { Basis::Character }, id)
    }

    /// The session's entity with this id, with its granted skills, buffs and wounds. It hears how the battle went.
    pub fn entity(id: &str) -> Fighter {
        Fighter::based_on(if id.is_empty() { Basis::Nobody } else { Basis::Entity }, id)
    }

    /// What players see.
    #[must_use]
    pub fn name(mut self, name: &str) -> Fighter {
        self.name = Some(name.into());
        self
    }

    /// Sets a base attribute for this battle.
    #[must_use]
    pub fn stat(mut self, code: &str, value: f64) -> Fighter {
        self.stats.push((code.into(), value));
        self
    }

    /// Adds a skill for this battle.
    #[must_use]
    pub fn skill(mut self, id: &str) -> Fighter {
        self.skills.push(id.into());
        self
    }

    /// Adds an ability for this battle.
    #[must_use]
    pub fn ability(mut self, id: &str) -> Fighter {
        self.abilities.push(id.into());
        self
    }

    /// Its class, in place of its character's. That gives abilities by the stat `Level`.
    #[must_use]
    pub fn class(mut self, id: &str) -> Fighter {
        self.outfit.class = Some(id.into());
        self
    }

    /// Its race, in place of its character's.
    #[must_use]
    pub fn race(mut self, id: &str) -> Fighter {
        self.outfit.race = Some(id.into());
        self
    }

    /// Adds an item to what it wears.
    #[must_use]
    pub fn equipped(mut self, item: &str) -> Fighter {
        self.outfit.equipment.push(item.into());
        self
    }

    /// Sets its rank in a skill or an ability.
    #[must_use]
    pub fn rank(mut self, id: &str, rank: u32) -> Fighter {
        self.outfit.ranks.push((id.into(), rank));
        self
    }

    /// Adds a stack of a buff, which ends with this battle if not before.
    #[must_use]
    pub fn buff(mut self, id: &str) -> Fighter {
        self.buffs.push(id.into());
        self
    }

    /// How much of a resource, such as `Health`, it starts an encounter with. The stat of that name is the maximum.
    #[must_use]
    pub fn resource(mut self, id: &str, amount: f64) -> Fighter {
        self.resources.push((id.into(), amount));
        self
    }

    /// Where it starts an encounter, in metres.
    #[must_use]
    pub fn at(mut self, x: f64, y: f64) -> Fighter {
        self.position = Some(Point::new(x, y));
        self
    }

    pub(crate) fn refit(self, refit: Refit) -> Fighter {
        Fighter { refit: Some(refit), ..self }
    }
}

impl From<&str> for Fighter {
    fn from(id: &str) -> Fighter {
        Fighter::character(id.trim())
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    id: Option<Id>,
    character: Option<Id>,
    entity: Option<Id>,
    name: Option<Id>,
    stats: BTreeMap<Id, f64>,
    skills: Vec<Id>,
    abilities: Vec<Id>,
    class: Option<Id>,
    race: Option<Id>,
    equipment: Vec<Id>,
    ranks: BTreeMap<Id, u32>,
    buffs: Vec<Id>,
    resources: BTreeMap<Id, f64>,
    position: Option<Point>,
}

impl Serialize for Fighter {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Fighter { id, basis, name, stats, skills, abilities, outfit, buffs, resources, position, refit: _ } =
            self.clone();
        let id_if = |wanted| (basis == wanted).then(|| id.clone());
        let written = Written {
            id: id_if(Basis::Inline),
            character: id_if(Basis::Character),
            entity: id_if(Basis::Entity),
            name,
            stats: stats.into_iter().collect(),
            skills,
            abilities,
            class: outfit.class,
            race: outfit.race,
            equipment: outfit.equipment,
            ranks: outfit.ranks.into_iter().collect(),
            buffs,
            resources: resources.into_iter().collect(),
            position,
        };
        match basis {
            Basis::Nobody => serializer.serialize_none(),
            _ if written == (Written { character: Some(id.clone()), ..Written::default() }) => id.serialize(serializer),
            _ => written.serialize(serializer),
        }
    }
}

/// In JSON a fighter is a character's id, `null` for an empty slot, or an object.
impl<'de> Deserialize<'de> for Fighter {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Fighter, D::Error> {
        use serde::de::Error;

        let written: Written = match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::Null => return Ok(Fighter::default()),
            serde_json::Value::String(id) => return Ok(id.as_str().into()),
            object => crate::json::read(&object).map_err(D::Error::custom)?,
        };
        let fighter = match (written.id, written.character, written.entity) {
            (Some(id), None, None) => Fighter::new(&id),
            (None, Some(id), None) => Fighter::character(&id),
            (None, None, Some(id)) => Fighter::entity(&id),
            _ => return Err(D::Error::custom("a fighter needs exactly one of `id`, `character` and `entity`")),
        };
        Ok(Fighter {
            name: written.name,
            stats: written.stats.into_iter().collect(),
            skills: written.skills,
            abilities: written.abilities,
            outfit: Outfit {
                class: written.class,
                race: written.race,
                equipment: written.equipment,
                ranks: written.ranks.into_iter().collect(),
            },
            buffs: written.buffs,
            resources: written.resources.into_iter().collect(),
            position: written.position,
            ..fighter
        })
    }
}

/// Two teams and the terms of their battle.
///
/// ```
/// let matchup = skillforge::Matchup::new(["mira", "old_knight"], ["coco"]).seed(7);
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Matchup {
    pub(crate) attacker: Vec<Fighter>,
    pub(crate) defender: Vec<Fighter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mode: Option<Mode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rules: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) seed: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) played: Vec<Side>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) real_time: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) open_ended: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) policy: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) attacker_policy: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) defender_policy: Option<Id>,
    #[serde(skip)]
    pub(crate) pause: Option<super::encounter::PauseAfter>,
}

impl Matchup {
    /// The first attacker also carries the session's collection.
    pub fn new<A: Into<Fighter>, D: Into<Fighter>>(
        attacker: impl IntoIterator<Item = A>,
        defender: impl IntoIterator<Item = D>,
    ) -> Matchup {
        Matchup {
            attacker: attacker.into_iter().map(Into::into).collect(),
            defender: defender.into_iter().map(Into::into).collect(),
            ..Matchup::default()
        }
    }

    /// Each fighter with its side and slot, attackers first. Empty slots are left out.
    pub(crate) fn fighters(&self) -> impl Iterator<Item = (Side, u32, &Fighter)> {
        let teams = [(Side::Attacker, &self.attacker), (Side::Defender, &self.defender)];
        let placed = teams.into_iter().flat_map(|(side, team)| (1..).zip(team).map(move |(slot, it)| (side, slot, it)));
        placed.filter(|(.., fighter)| fighter.basis != Basis::Nobody)
    }

    /// The same battle with every decision left to the policies.
    pub(crate) fn by_policy(&self) -> Matchup {
        Matchup { played: Vec::new(), real_time: false, open_ended: false, ..self.clone() }
    }

    /// Without this, the battle is a clash if every unit has `Power` and no script replaces a rule, and else an encounter.
    #[must_use]
    pub fn mode(mut self, mode: Mode) -> Matchup {
        self.mode = Some(mode);
        self
    }

    /// A ruleset other than the engine's.
    #[must_use]
    pub fn rules(mut self, id: &str) -> Matchup {
        self.rules = Some(id.into());
        self
    }

    /// What decides for every unit that the host does not play.
    ///
    /// | Name | Decides |
    /// |---|---|
    /// | `default` | As the mods say |
    /// | `random` | Each open option is as likely as any other |
    /// | `lookahead`, `lookahead:200` | By trying the options on copies of the fight, 64 times or as often as it says |
    /// | A behaviour's name | By that script's `choose` |
    #[must_use]
    pub fn policy(mut self, name: &str) -> Matchup {
        self.policy = Some(name.into());
        self
    }

    /// The same for the attackers alone. It overrides [`Matchup::policy`].
    #[must_use]
    pub fn attacker_policy(mut self, name: &str) -> Matchup {
        self.attacker_policy = Some(name.into());
        self
    }

    /// The same for the defenders alone. It overrides [`Matchup::policy`].
    #[must_use]
    pub fn defender_policy(mut self, name: &str) -> Matchup {
        self.defender_policy = Some(name.into());
        self
    }

    /// Without this, the seed is drawn from the session's stream.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Matchup {
        self.seed = Some(seed);
        self
    }

    /// Has an encounter pause for each decision of this side, instead of asking its policy.
    #[must_use]
    pub fn played_by_host(mut self, side: Side) -> Matchup {
        self.played.push(side);
        self
    }

    /// An encounter without turns: the host moves units, casts abilities and advances the clock.
    #[must_use]
    pub fn real_time(mut self) -> Matchup {
        self.real_time = true;
        self
    }

    /// An encounter that an empty side does not end, for units that come in waves. It may start without defenders.
    #[must_use]
    pub fn open_ended(mut self) -> Matchup {
        self.open_ended = true;
        self
    }
}
