//! One battle from start to finish: its own world, its attempts, and its pauses.

use serde::{Deserialize, Serialize};

use super::encounter::{Agenda, Place, field, turns};
use super::phases::{self, AttemptResult, Verdict};
use super::{Battle, Phase, Resolution, Scripts, Stage, Venue, clash, hooks};
use crate::content::Registry;
use crate::event::{Event, Log, Side};
use crate::id::EntityId;
use crate::random::Random;
use crate::world::{Cx, Definitions, Entity, Micros, World};
use crate::{Diagnostic, Id};

/// What a battle needs from the engine.
pub(crate) struct Host<'a> {
    pub content: &'a Registry,
    pub scripts: &'a dyn Scripts,
    pub log: &'a mut Log,
}

impl Host<'_> {
    #[inline]
    pub fn cx<'b>(&'b mut self, random: &'b mut Random) -> Cx<'b> {
        Cx::new(self.content, self.scripts, random, self.log)
    }
}

impl Stage<'_> {
    /// What a battle that is fought from here needs.
    pub(super) fn host(&mut self) -> Host<'_> {
        Host { content: self.cx.content, scripts: self.scripts, log: self.cx.log }
    }
}

/// A battle that is being fought, as plain data.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fight {
    pub world: World,
    /// The world as every attempt starts.
    pub(super) opening: World,
    pub battle: Battle,
    pub agenda: Agenda,
    /// The sides whose decisions the host makes.
    pub played: Vec<Side>,
    pub random: Random,
    pub seed: u64,
    /// The time that retries have taken back from a real-time fight's clock. The session's clock keeps it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub rewound: Micros,
    /// The entities that had joined an attempt which a retry has dropped, until the session takes them back.
    #[serde(skip)]
    pub sent_home: Vec<EntityId>,
    /// The unit that carries the collection.
    pub(super) carrier: Option<EntityId>,
}

fn is_zero(time: &Micros) -> bool {
    *time == 0
}

pub(crate) enum Status {
    /// It waits for the host.
    Paused,
    Over,
    /// Its rules failed. Nothing of it may last.
    Failed(Diagnostic),
}

impl Fight {
    #[inline]
    pub fn stage<'a>(&'a mut self, host: &'a mut Host<'_>) -> Stage<'a> {
        self.stage_and_agenda(host).0
    }

    /// The agenda is the loop's alone: no hook can reach it.
    #[inline]
    pub fn stage_and_agenda<'a>(&'a mut self, host: &'a mut Host<'_>) -> (Stage<'a>, &'a mut Agenda) {
        let rules = self.battle.rules(host.content);
        let scripts = host.scripts;
        let stage =
            Stage::new(host.cx(&mut self.random), scripts, rules, &mut self.world, Venue::Battle(&mut self.battle));
        (stage, &mut self.agenda)
    }

    /// For a host's call on one unit. What that gives or takes for good, it also gives or takes in the opening.
    pub fn stage_for_host<'a>(&'a mut self, host: &'a mut Host<'_>) -> Stage<'a> {
        let Fight { world, opening, battle, random, .. } = self;
        let rules = battle.rules(host.content);
        let scripts = host.scripts;
        let mut stage = Stage::new(host.cx(random), scripts, rules, world, Venue::Battle(battle));
        stage.opening = Some(opening);
        stage
    }

    /// Starts the battle afresh. All that an earlier one left is dropped; only the room that it took is reused.
    pub fn begin(&mut self, host: &mut Host<'_>, seed: u64) {
        self.seed = seed;
        self.random = Random::new(seed);
        self.world.reset_to(&self.opening);
        self.battle.next_attempt(host.content);
        self.battle.reset();
        let team = |side| self.battle.roster().on_side(side).map(|unit| self.world.unit_ref(unit)).collect();
        host.log.push(|| Event::BattleStarted {
            mode: self.battle.mode(),
            seed,
            also_needs: self.needs_beside_seed(),
            attackers: team(Side::Attacker),
            defenders: team(Side::Defender),
        });
    }

    /// What this battle depends on that its teams and its seed do not give.
    fn needs_beside_seed(&self) -> Vec<Id> {
        let has_state = self.homes().next().is_some()
            || self.opening.collection().ids().next().is_some()
            || !self.opening.story().is_empty();
        let is_played = match self.battle.resolution {
            Resolution::Turns => !self.played.is_empty(),
            resolution => resolution == Resolution::RealTime,
        };
        let needs = [(has_state, "state"), (is_played, "decisions")];
        needs.into_iter().filter(|(is_needed, _)| *is_needed).map(|(_, name)| Id::fixed(name)).collect()
    }

    /// Runs until the battle is over, or waits for the host.
    pub fn run(&mut self, host: &mut Host<'_>) -> Status {
        loop {
            let attempt = self.run_attempt(host);
            if let Some(fault) = self.battle.fault.take() {
                return Status::Failed(fault);
            }
            match attempt {
                None => return Status::Paused,
                Some((_, Verdict::Retry)) => {
                    // All is taken back but `self.memory`, the events so far and the random stream.
                    if self.battle.resolution == Resolution::RealTime {
                        self.rewound = self.rewound.saturating_add(self.world.now() - self.opening.now());
                    }
                    self.world.rewind_to(&self.opening);
                    let newcomers = self.battle.roster().units.iter().skip(self.opening.entities().len());
                    self.sent_home.extend(newcomers.filter_map(|unit| unit.home));
                    self.battle.next_attempt(host.content);
                }
                Some((AttemptResult { totals, .. }, Verdict::Final(outcome))) => {
                    self.battle.outcome = outcome;
                    self.battle.totals = totals;
                    return Status::Over;
                }
            }
        }
    }

    /// The start phase unless that is past, the resolution, and the end phase. `None` at a pause.
    fn run_attempt(&mut self, host: &mut Host<'_>) -> Option<(AttemptResult, Verdict)> {
        let Fight { world, battle, agenda, played, random, .. } = self;
        let Battle { resolution, phase, .. } = *battle;
        let mode = battle.mode();
        let rules = battle.rules(host.content);
        let scripts = host.scripts;
        let stage = &mut Stage::new(host.cx(random), scripts, rules, world, Venue::Battle(battle));
        let result = if resolution == Resolution::Clash {
            phases::enter(stage, Phase::Start);
            phases::start(stage, mode);
            clash::resolve(stage)
        } else {
            if phase == Phase::Start {
                phases::enter(stage, Phase::Start);
                field::line_up(stage);
                phases::start(stage, mode);
                *agenda = turns::first_agenda(stage, agenda);
            }
            turns::run(stage, agenda, played)?
        };
        (!stage.has_failed()).then(|| (result, phases::end(stage, result)))
    }

    /// Brings the fight up to date after a reload, or after it was read from a save.
    pub fn rebind(&mut self, host: &mut Host<'_>, definitions: Definitions) {
        self.battle.bind(host.content, self.opening.entities().len());
        self.battle.may_have_dormant = true;
        if definitions == Definitions::Changed {
            self.world.switch_all_on();
            self.opening.switch_all_on();
            self.opening.number_after(&self.world);
        }
        // The opening is only ever copied, so what happens to it is not news.
        let mut dice = self.random.clone();
        self.opening.rebind(&mut Cx::new(host.content, host.scripts, &mut dice, &mut Log::unread()), definitions);
        self.opening.drop_stale_signals();
        self.world.number_after(&self.opening);
        hooks::change(&mut self.stage(host), |world, cx| world.rebind(cx, definitions));
        self.battle.may_have_dormant = self.world.entities().iter().any(Entity::is_dormant);
    }

    /// Has its worlds and the session's all go on from the highest number, as each does once it is next written.
    pub fn share_all_numbers(&mut self, session: &mut World) {
        self.world.number_after(&self.opening);
        self.world.share_numbers(session);
        self.opening.number_after(session);
    }

    /// Every unit but those that have left.
    pub fn units(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.world.present().filter(|(unit, _)| !self.battle.roster().unit(*unit).has_left)
    }

    /// The entity of the session that a unit is.
    pub fn home_of(&self, unit: EntityId) -> Option<EntityId> {
        self.battle.roster().units.get(unit.index())?.home
    }

    /// Each unit that is an entity of the session, with its place there.
    pub fn homes(&self) -> impl Iterator<Item = (EntityId, EntityId)> {
        let units = &self.battle.roster().units;
        EntityId::up_to(units.len()).zip(units).filter_map(|(id, unit)| Some((id, unit.home?)))
    }

    /// The unit that an entity of the session is in this fight.
    pub fn unit_of(&self, entity: EntityId) -> Option<EntityId> {
        self.homes().find(|(_, home)| *home == entity).map(|(unit, _)| unit)
    }

    /// The first unit with this id, of those that have not fallen if there are any; else the one with a tag such as `d2`,
    /// unless that is a character's id.
    pub fn find(&self, content: &Registry, who: &str) -> Option<EntityId> {
        let id = content.characters.current_id(who);
        let named = || self.units().filter(|(_, entity)| entity.id == who || entity.id == id);
        let first = named().find(|(_, entity)| !entity.is_dead()).or_else(|| named().next());
        let tagged =
            || self.battle.roster().at(Place::from_tag(who).filter(|_| content.characters.get(who).is_none())?);
        first.map(|(unit, _)| unit).or_else(tagged)
    }

    /// Whether a fight that was read from a save holds together.
    pub fn is_sound(&self, session: &World) -> bool {
        let units = self.world.entities().len();
        let first_units = self.opening.entities().len();
        let is_away_if_it_left = |world: &World| {
            self.battle
                .roster()
                .units
                .iter()
                .zip(world.entities())
                .all(|(unit, entity)| unit.has_left == entity.is_away)
        };
        first_units <= units
            && self.world.present().count() == units
            && self.opening.present().count() == first_units
            && self.homes().all(|(_, home)| session.try_entity(home).is_some())
            && self.carrier.is_none_or(|carrier| carrier.index() < first_units)
            && is_away_if_it_left(&self.world)
            && is_away_if_it_left(&self.opening)
            && self.world.is_sound()
            && self.opening.is_sound()
            && self.battle.is_sound(&self.world)
            && self.agenda.units().all(|unit| unit.index() < units)
    }
}

pub(crate) fn no_fight() -> Diagnostic {
    Diagnostic::error("no fight is under way").with_code("no_fight").with_hint("start one first")
}
