//! One battle from start to finish, on its own copy of the units: the phases, and retries.

use serde::{Deserialize, Serialize};

use super::clash::Standing;
use super::{Arg, Battle, Call, Phase, Scripts, Stage};
use crate::Diagnostic;
use crate::content::{Data, Hook, Registry};
use crate::event::{Event, Log, Mode, Outcome, Side};
use crate::random::Random;
use crate::world::{Cx, World};

/// What a battle needs from the engine.
pub(crate) struct Host<'a> {
    pub content: &'a Registry,
    pub scripts: &'a dyn Scripts,
    pub log: &'a mut Log,
}

impl Host<'_> {
    pub fn cx<'b>(&'b mut self, random: &'b mut Random) -> Cx<'b> {
        Cx { content: self.content, functions: self.scripts, random, log: self.log }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Fight {
    pub world: World,
    /// The world as every attempt starts.
    pub(super) origin: World,
    pub battle: Battle,
    pub random: Random,
    pub seed: u64,
    /// For each unit, the session's entity that it is a copy of.
    pub(super) homes: Vec<Option<u32>>,
    /// The unit that carries the collection.
    pub(super) carrier: Option<u32>,
}

impl Fight {
    pub fn stage<'a>(&'a mut self, host: &'a mut Host<'_>) -> Stage<'a> {
        let (rules, scripts) = (self.battle.rules(host.content), host.scripts);
        Stage::new(host.cx(&mut self.random), scripts, &mut self.world, Some(&mut self.battle), rules)
    }

    /// Starts the battle afresh. All that an earlier one left is dropped; only the room that it took is reused.
    pub fn begin(&mut self, host: &mut Host<'_>, seed: u64) {
        (self.seed, self.random, self.battle.attempt) = (seed, Random::new(seed), 0);
        self.rewind(host.content);
        self.world.stores.memory.clone_from(&self.origin.stores.memory);
        self.world.stores.off.clone_from(&self.origin.stores.off);
        self.battle.skills.iter_mut().for_each(|skill| skill.fired.1 = false);
        let (battle, world) = (&self.battle, &self.world);
        let team = |side| battle.on_side(side).map(|unit| world.unit_ref(unit)).collect();
        host.log.push(|| Event::BattleStarted {
            mode: battle.mode,
            seed,
            attackers: team(Side::Attacker),
            defenders: team(Side::Defender),
        });
    }

    /// Takes back everything but `self.memory`, the events so far and the random stream.
    fn rewind(&mut self, content: &Registry) {
        let (world, battle) = (&mut self.world, &mut self.battle);
        if world.revision == self.origin.revision {
            world.stores.state.clone_from(&self.origin.stores.state);
            world.stores.flags = Data::Nil;
        } else {
            let dropped = std::mem::replace(world, self.origin.clone());
            world.continue_numbering_from(&dropped);
            (world.stores.memory, world.stores.off) = (dropped.stores.memory, dropped.stores.off);
        }
        if (battle.units.len(), battle.skills.len()) != battle.opening {
            battle.units.truncate(battle.opening.0);
            battle.skills.truncate(battle.opening.1);
            battle.arrange(content);
        }
        battle.units.iter_mut().for_each(|unit| unit.standing = Standing::default());
        battle.skills.iter_mut().for_each(|skill| (skill.suppressed, skill.fired.0) = (false, false));
        battle.suppressed.clear();
        battle.journal.clear();
        (battle.attempt, battle.phase) = (battle.attempt + 1, Phase::Start);
    }

    /// Runs until the battle is over, which gives true, or until it waits for the host.
    pub fn run(&mut self, host: &mut Host<'_>) -> bool {
        loop {
            let mut stage = self.stage(host);
            if stage.fight().phase == Phase::Start {
                stage.start_attempt();
            }
            if stage.fight().phase == Phase::Turns && !stage.take_turns() {
                return false;
            }
            if !stage.end_attempt() {
                return true;
            }
            self.rewind(host.content);
        }
    }

    pub fn rebind(&mut self, host: &mut Host<'_>) {
        self.battle.bind(host.content);
        // The origin is only ever copied, so what happens to it is not news.
        let mut quiet = Host { content: host.content, scripts: host.scripts, log: &mut Log::new(false, 0) };
        self.origin.rebind(&mut quiet.cx(&mut self.random.clone()));
        self.origin.signals.clear();
        self.stage(host).change(|world, cx| world.rebind(cx));
        self.world.revision += self.origin.revision + 1;
    }

    pub fn is_sound(&self, session: &World) -> bool {
        let homes = self.homes.len() == self.origin.entities.len()
            && self.homes.iter().flatten().all(|&home| (home as usize) < session.entities.len());
        homes && self.world.is_sound() && self.origin.is_sound() && self.battle.is_sound(&self.world, &self.origin)
    }
}

impl Stage<'_> {
    #[inline]
    pub(super) fn enter(&mut self, phase: Phase, number: u8) {
        self.fight_mut().phase = phase;
        self.tell(|stage| Event::Phase { number, attempt: stage.fight().attempt });
    }

    /// Runs `each` on the call of every instance that takes part in a phase, then of every buff, until it gives true.
    #[inline]
    fn in_order(&mut self, hook: Hook, mut each: impl FnMut(&mut Self, Call) -> bool) {
        let mut position = 0;
        while let Some(&index) = self.fight().order.get(position) {
            position += 1;
            let call = self.skill_call(index, hook).filter(|_| self.fight().skills[index as usize].leads);
            if call.is_some_and(|call| each(self, call)) {
                return;
            }
        }
        if self.world.entities.iter().any(|entity| !entity.buffs.is_empty()) {
            let calls: Vec<Call> =
                (0..self.fight().units.len() as u32).flat_map(|unit| self.buff_calls(unit, hook)).collect();
            _ = calls.into_iter().any(|call| self.still_stands(&call) && each(self, call));
        }
    }

    pub(super) fn run_phase(&mut self, hook: Hook) {
        self.in_order(hook, |stage, call| {
            stage.call(call, &[]);
            false
        });
    }

    fn start_attempt(&mut self) {
        let mode = self.fight().mode;
        self.enter(Phase::Start, 1);
        if mode == Mode::Encounter {
            self.open_encounter();
        }
        self.work_off_signals();
        for unit in 0..self.fight().units.len() as u32 {
            self.emit(unit, "battle_started", || Data::object([("mode", Data::Text(mode.name().into()))]));
        }
        self.run_phase(Hook::OnBattleStart);
        match mode {
            Mode::Clash => self.clash(),
            Mode::Encounter => self.begin_turns(),
        }
    }

    /// Phase 4. True if the battle is to be fought again.
    fn end_attempt(&mut self) -> bool {
        let &Battle { attempt, outcome, totals: [attacker_total, defender_total], .. } = self.fight();
        self.tell(|_| Event::AttemptResolved { attempt, outcome, attacker_total, defender_total });
        self.enter(Phase::End, 4);
        let mut verdict = None;
        self.in_order(Hook::OnBattleEnd, |stage, call| {
            let result = outcome.seen_by(stage.fight().side_of(call.owner));
            let answer = stage.call(call, &[Arg::Text(result.name())]);
            verdict = answer
                .text()
                .map(|answer| (call, Outcome::ALL.iter().copied().find(|outcome| outcome.name() == answer)));
            verdict.is_some()
        });
        // A fight that was called off for a missing character stays a draw.
        match verdict.filter(|_| self.dormant_fighter().is_none()) {
            Some((call, Some(answer))) => {
                let outcome = answer.seen_by(self.fight().side_of(call.owner));
                self.fight_mut().outcome = outcome;
                self.tell(|stage| Event::OutcomeChanged { cause: stage.cause(&call), outcome });
            }
            Some((call, None)) if attempt < self.rules.max_attempts => {
                self.tell(|stage| Event::Retry { cause: stage.cause(&call), attempt: attempt + 1 });
                return true;
            }
            Some((call, None)) => {
                let binding = self.cx.content.binding(call.code);
                let warning = Diagnostic::warning(format!(
                    "`{}` asked for a retry past the limit of {attempt} attempts; the result stands",
                    binding.id
                ));
                self.cx.log.report(
                    warning.with_hint("count retries in `self.memory`, and stop after a few").at(binding.script_span()),
                );
            }
            None => {}
        }
        self.fight_mut().phase = Phase::Over;
        self.announce_to_skills();
        self.tell(|stage| Event::BattleEnded {
            outcome: stage.fight().outcome,
            attempts: attempt,
            attacker_total,
            defender_total,
        });
        false
    }

    /// Buffs hear of the result on the session's own entities; skills run only here.
    fn announce_to_skills(&mut self) {
        for position in 0..self.fight().order.len() {
            if let Some(call) = self.skill_call(self.fight().order[position], Hook::OnEvent) {
                let name = result_event(self.fight().outcome.seen_by(self.fight().side_of(call.owner)));
                self.call(call, &[Arg::Data(&Data::object([("name", Data::Text(name.into()))]))]);
            }
        }
    }
}

pub(super) fn result_event(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "battle_won",
        Outcome::Draw => "battle_drawn",
        Outcome::Loss => "battle_lost",
    }
}
