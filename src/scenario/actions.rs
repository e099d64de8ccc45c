//! The engine's scenario actions. Their parameters are declared here once, for running and for checking.

use super::arguments::{Arguments, truth};
use super::functions::Takes::{self, Item, Mode, Number, Numbers, Point, Ranked, Sides, Team, Text, Truth, Who};
use super::runner::Runner;
use crate::battle::{Fight, Fighter, Matchup, operations, time};
use crate::content::{Data, Kind, fold_key};
use crate::event::{Event, Side};
use crate::expr::parse_number;
use crate::session::Trial;
use crate::world::{Work, World, micros};
use crate::{Diagnostic, Id, Result};

const SIM_BATTLES: f64 = 10_000.0;

pub(crate) struct Action {
    pub name: &'static str,
    /// A name that ends in `?` may be left out; the name `*` admits any other.
    pub parameters: &'static [(&'static str, Takes)],
    /// Whether it gives way to a mod's or the host's action of the same name.
    pub is_standby: bool,
    pub(super) run: fn(&mut Runner<'_, '_>, &Arguments) -> Result<()>,
}

/// Each row has the name, the parameters, and the method of [`Runner`] that runs it.
macro_rules! actions {
    ($(standby: $is_standby:literal { $($name:literal ($($parameter:literal: $takes:expr),*) => $method:ident,)+ })+) => {
        pub(crate) const ACTIONS: &[Action] = &[
            $($(Action { name: $name, is_standby: $is_standby, parameters: &[$(($parameter, $takes)),*], run: |runner, given| runner.$method(given) },)+)+
        ];
    };
}

actions! {
    standby: false {
        "character.add_skill" ("skill_id": Item(Kind::Skill), "who?": Who) => add_skill,
        "character.remove_skill" ("skill_id": Item(Kind::Skill), "who?": Who) => remove_skill,
        "character.equip_action" ("who": Who, "action_id": Item(Kind::Ability)) => equip_action,
        "party.add" ("id": Who) => join_party,
        "party.remove" ("id": Who) => leave_party,
        "battle.init" ("enemies": Team, "allies?": Team, "mode?": Mode, "rules?": Item(Kind::Ruleset)) => battle,
        "battle.sim" ("enemies": Team, "allies?": Team, "mode?": Mode, "rules?": Item(Kind::Ruleset), "n?": Number,
            "allies_policy?": Text, "enemies_policy?": Text) => simulate,
        "rng.force" ("values": Numbers) => force,
        "entity.spawn" ("id": Text, "type?": Text, "character?": Item(Kind::Character)) => spawn,
        "entity.set_stat" ("who": Who, "stat": Text, "value": Number) => set_stat,
        "entity.damage" ("who": Who, "amount": Number) => damage,
        "entity.restore" ("who": Who) => restore,
        "entity.link" ("from": Who, "to": Who, "pull?": Truth) => link,
        "entity.unlink" ("from": Who, "to": Who) => unlink,
        "buff.add" ("who": Who, "buff": Item(Kind::Buff)) => add_buff,
        "buff.remove" ("who": Who, "buff": Item(Kind::Buff)) => remove_buff,
        "event.emit" ("who": Who, "event": Text, "*": Text) => emit,
        "ability.use" ("who": Who, "ability": Item(Kind::Ability), "target?": Who) => use_ability,
        "clock.advance" ("seconds?": Number, "ms?": Number) => advance_clock,
    }
    standby: true {
        "character.equip" ("who": Who, "item": Item(Kind::Item)) => equip,
        "character.unequip" ("who": Who, "item": Item(Kind::Item)) => unequip,
        "character.set_rank" ("who": Who, "id": Ranked, "rank": Number) => set_rank,
        "entity.gain" ("who": Who, "resource": Item(Kind::Resource), "amount": Number) => gain,
        "battle.start" ("enemies": Team, "allies?": Team, "rules?": Item(Kind::Ruleset), "play?": Sides, "pause?": Text) => start_fight,
        "battle.step" ("times?": Number, "pause?": Text) => step_fight,
        "battle.choose" ("option": Text, "target?": Team, "at?": Point) => choose_option,
        "battle.move" ("to": Point) => move_unit,
        "battle.pass" () => pass,
        "battle.auto" () => leave_to_policy,
        "battle.finish" () => finish_fight,
        "battle.stop" () => stop_fight,
    }
}

impl Action {
    pub fn named(name: &str) -> Option<&'static Action> {
        ACTIONS.iter().find(|action| action.name.eq_ignore_ascii_case(name))
    }

    pub fn takes(&self, parameter: &str) -> Option<Takes> {
        let folded = fold_key(parameter);
        self.parameters
            .iter()
            .find(|(name, _)| *name == "*" || fold_key(name.trim_end_matches('?')) == folded)
            .map(|(_, takes)| *takes)
    }

    /// The flags that it sets.
    pub fn results(&self) -> &'static [&'static str] {
        match self.name {
            "battle.init" | "battle.start" => &["battle.outcome", "battle.attempts", "battle.rounds"],
            "battle.sim" => &["battle.win_rate"],
            _ => &[],
        }
    }

    /// An action that cannot run must not leave the last one's results to be taken for its own.
    pub(super) fn clear_results(&self, world: &mut World) {
        for flag in self.results() {
            world.set_flag(flag, Data::Nil);
        }
    }

    /// The first parameter that is needed and not given.
    pub(super) fn check_presence(&self, given: impl Fn(&str) -> bool) -> Result<()> {
        match self.parameters.iter().find(|(name, _)| !name.ends_with(['?', '*']) && !given(name)) {
            Some((name, _)) => {
                Err(Diagnostic::warning(format!("`{}` needs `{name}`", self.name))
                    .with_hint(format!("add `{name}=...`")))
            }
            None => Ok(()),
        }
    }
}

impl Runner<'_, '_> {
    fn add_skill(&mut self, given: &Arguments) -> Result<()> {
        self.play.grant_skill(given.text("skill_id"), given.get("who"))?;
        Ok(())
    }

    fn remove_skill(&mut self, given: &Arguments) -> Result<()> {
        self.play.remove_skill(given.text("skill_id"), given.get("who"))?;
        Ok(())
    }

    fn equip_action(&mut self, given: &Arguments) -> Result<()> {
        self.play.equip_action(given.text("who"), given.text("action_id"))
    }

    fn equip(&mut self, given: &Arguments) -> Result<()> {
        let item = self.play.host.content.items.require(given.text("item"))?;
        self.play.on(given.text("who"), |stage, entity| operations::equip(stage, entity, item))
    }

    fn unequip(&mut self, given: &Arguments) -> Result<()> {
        let item = self.play.host.content.items.require(given.text("item"))?;
        self.play.on(given.text("who"), |stage, entity| operations::unequip(stage, entity, item).map(drop))
    }

    fn set_rank(&mut self, given: &Arguments) -> Result<()> {
        let rank = given.number("rank").unwrap_or_default() as u32;
        self.play.on(given.text("who"), |stage, entity| operations::set_rank(stage, entity, given.text("id"), rank))
    }

    fn gain(&mut self, given: &Arguments) -> Result<()> {
        let resource = self.play.host.content.resource(given.text("resource"))?;
        let amount = given.number("amount").unwrap_or_default();
        self.play
            .on(given.text("who"), |stage, entity| Ok(operations::change_resource(stage, entity, resource, amount)))?;
        Ok(())
    }

    fn join_party(&mut self, given: &Arguments) -> Result<()> {
        self.play.join_party(given.text("id"))
    }

    fn leave_party(&mut self, given: &Arguments) -> Result<()> {
        self.play.leave_party(given.text("id"))
    }

    fn spawn(&mut self, given: &Arguments) -> Result<()> {
        self.play.spawn(given.text("id"), given.get("type"), given.get("character"))
    }

    fn set_stat(&mut self, given: &Arguments) -> Result<()> {
        self.play.set_stat(given.text("who"), given.text("stat"), given.number("value").unwrap_or_default())
    }

    fn damage(&mut self, given: &Arguments) -> Result<()> {
        self.play.damage(given.text("who"), given.number("amount").unwrap_or_default())
    }

    fn restore(&mut self, given: &Arguments) -> Result<()> {
        self.play.restore(given.text("who"))
    }

    fn link(&mut self, given: &Arguments) -> Result<()> {
        self.play.link(given.text("from"), given.text("to"), given.get("pull").and_then(truth).unwrap_or(true))
    }

    fn unlink(&mut self, given: &Arguments) -> Result<()> {
        self.play.unlink(given.text("from"), given.text("to"))
    }

    fn add_buff(&mut self, given: &Arguments) -> Result<()> {
        self.play.add_buff(given.text("who"), given.text("buff"))
    }

    fn remove_buff(&mut self, given: &Arguments) -> Result<()> {
        self.play.remove_buff(given.text("who"), given.text("buff"))
    }

    fn emit(&mut self, given: &Arguments) -> Result<()> {
        self.play.emit(given.text("who"), given.text("event"), given.data(&["who", "event"]))
    }

    fn use_ability(&mut self, given: &Arguments) -> Result<()> {
        match self.play.use_ability(given.text("who"), given.text("ability"), given.get("target")) {
            Err(error) if matches!(error.code(), None | Some("unknown")) => Err(error),
            // A refusal is an event by now, and no fault of the scenario's.
            _ => Ok(()),
        }
    }

    pub(super) fn matchup(&self, given: &Arguments) -> Result<Matchup> {
        let party = self.play.state.active_party(self.play.host.content).map(Id::as_str);
        let allies: Vec<&str> =
            given.get("allies").map_or_else(|| party.collect(), |allies| allies.split(',').map(str::trim).collect());
        if allies.is_empty() {
            return Err(Diagnostic::warning("this battle is skipped, as the party is empty")
                .with_hint("first `action party.add id=...`, or give `allies=...`"));
        }
        let mut matchup = Matchup::new(allies.into_iter().map(Fighter::entity), given.text("enemies").split(','));
        matchup.mode = given.get("mode").and_then(|mode| mode.parse().ok());
        matchup.rules = given.get("rules").map(Id::from);
        Ok(matchup)
    }

    fn battle(&mut self, given: &Arguments) -> Result<()> {
        let mut matchup = self.matchup(given)?;
        if self.can_wait && self.play.state.story.host_plays {
            matchup.played.push(Side::Attacker);
        }
        let ended = self.play.start_fight(&matchup)?;
        self.count_fight(ended);
        Ok(())
    }

    pub(super) fn count_fight(&mut self, ended: Option<Box<Fight>>) {
        if let Some(fight) = ended {
            let rounds = fight.battle.round.into();
            self.count_battles(1, fight.world.entities().len(), fight.battle.attempt.into(), rounds);
        }
    }

    /// Nothing but the win rate changes, not even the random stream.
    fn simulate(&mut self, given: &Arguments) -> Result<()> {
        let battles = given.number("n").unwrap_or(SIM_BATTLES);
        let most = self.play.host.content.limits.scenario_steps;
        if !(1.0..=most as f64).contains(&battles) {
            return Err(Diagnostic::warning(format!("`n` must be from 1 to the limit of {most}"))
                .with_hint("10000 gives a rate to within about 1%"));
        }
        let mut matchup = self.matchup(given)?;
        matchup.attacker_policy = given.get("allies_policy").map(Id::from);
        matchup.defender_policy = given.get("enemies_policy").map(Id::from);
        let Trial { fight, seed, warnings } = self.play.prepare_trial(&matchup)?;
        let report = crate::balance::simulate(&fight, &self.play.host, battles as u64, seed);
        for problem in warnings.iter().chain(&report.diagnostics) {
            self.play.host.log.report(problem.clone());
        }
        self.play.host.log.push(|| Event::Simulated { battles: report.battles, win_rate: report.win });
        self.play.state.world.set_flag("battle.win_rate", Data::Number(report.win));
        self.count_battles(report.battles, fight.world.entities().len(), report.mean_attempts, report.mean_rounds);
        Ok(())
    }

    fn force(&mut self, given: &Arguments) -> Result<()> {
        let values = given.text("values");
        self.spend(values.len() as u64);
        let state = &mut *self.play.state;
        let stepped = state.fight.as_mut().filter(|_| state.story.steps_fight);
        stepped.map_or(&mut state.random, |fight| &mut fight.random).force(values.split(',').filter_map(parse_number));
        Ok(())
    }

    fn advance_clock(&mut self, given: &Arguments) -> Result<()> {
        let seconds = given.number("seconds");
        let ms = given.number("ms");
        let total = seconds.unwrap_or(0.0) * 1000.0 + ms.unwrap_or(0.0);
        if seconds.or(ms).is_none() || total < 0.0 {
            return Err(Diagnostic::warning("`clock.advance` needs `seconds` or `ms`, from 0 up")
                .with_hint("write `clock.advance seconds=5`"));
        }
        let mut stage = self.play.stage();
        let until = stage.world.now().saturating_add(micros(total));
        time::advance_to(&mut stage, until);
        let operations = stage.cx.work.steps / Work::OPERATION;
        drop(stage);
        self.spend(operations);
        Ok(())
    }
}
