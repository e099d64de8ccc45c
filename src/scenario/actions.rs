//! The engine's scenario actions. Their parameters are declared here once, for running and for checking.

use super::functions::Takes::{self, Item, Mode, Number, Numbers, Team, Text, Truth, Who};
use super::runner::Runner;
use crate::battle::{Fight, Fighter, Hit, HitKind, Matchup};
use crate::content::{Data, Kind};
use crate::event::{Cause, Event, Side};
use crate::expr::parse_number;
use crate::world::{Application, micros};
use crate::{Diagnostic, Id, Result, Value};

const SIM_BATTLES: f64 = 10_000.0;

pub(crate) struct Action {
    pub name: &'static str,
    /// A name that ends in `?` may be left out; the name `*` admits any other.
    pub parameters: &'static [(&'static str, Takes)],
    pub(super) run: fn(&mut Runner<'_, '_>, &Arguments) -> Result<()>,
}

macro_rules! actions {
    ($($name:literal ($($parameter:literal: $takes:expr),*) => |$runner:ident, $given:ident| $body:expr,)+) => {
        pub(crate) const ACTIONS: &[Action] = &[$(Action { name: $name, parameters: &[$(($parameter, $takes)),*], run: |$runner, $given| $body }),+];
    };
}

actions! {
    "character.add_skill" ("skill_id": Item(Kind::Skill), "who?": Who) => |r, a| r.play.grant_skill(a.text("skill_id"), a.get("who")).map(drop),
    "character.remove_skill" ("skill_id": Item(Kind::Skill), "who?": Who) => |r, a| r.play.remove_skill(a.text("skill_id"), a.get("who")).map(drop),
    "character.equip_action" ("who": Who, "action_id": Item(Kind::Ability)) => |r, a| r.play.equip_action(a.text("who"), a.text("action_id")),
    "party.add" ("id": Who) => |r, a| r.play.set_in_party(a.text("id"), true),
    "party.remove" ("id": Who) => |r, a| r.play.set_in_party(a.text("id"), false),
    "battle.init" ("enemies": Team, "allies?": Team, "mode?": Mode, "rules?": Item(Kind::Ruleset)) => |r, a| r.battle(a),
    "battle.sim" ("enemies": Team, "allies?": Team, "mode?": Mode, "rules?": Item(Kind::Ruleset), "n?": Number) => |r, a| r.simulate(a),
    "rng.force" ("values": Numbers) => |r, a| r.force(a.text("values")),
    "entity.spawn" ("id": Text, "type?": Text, "character?": Item(Kind::Character)) => |r, a| r.play.spawn(a.text("id"), a.get("type"), a.get("character")),
    "entity.set_stat" ("who": Who, "stat": Text, "value": Number) => |r, a| {
        r.play.entity(a.text("who")).map(|who| r.play.state.world.set_base(r.play.host.content, who, a.text("stat"), a.number("value").unwrap_or_default()))
    },
    "entity.damage" ("who": Who, "amount": Number) => |r, a| {
        let hit = Hit::new(Cause::default(), None, r.play.entity(a.text("who"))?, a.number("amount").unwrap_or_default(), HitKind::Exact);
        r.play.stage().damage(hit);
        Ok(())
    },
    "entity.restore" ("who": Who) => |r, a| r.play.restore(a.text("who")),
    "entity.link" ("from": Who, "to": Who, "pull?": Truth) => |r, a| {
        let (from, to, pull) = (r.play.entity(a.text("from"))?, r.play.entity(a.text("to"))?, a.get("pull").and_then(truth).unwrap_or(true));
        r.play.stage().change(|world, cx| world.link(cx, from, to, pull))
    },
    "entity.unlink" ("from": Who, "to": Who) => |r, a| {
        let (from, to) = (r.play.entity(a.text("from"))?, r.play.entity(a.text("to"))?);
        r.play.stage().change(|world, cx| world.unlink(cx, from, to));
        Ok(())
    },
    "buff.add" ("who": Who, "buff": Item(Kind::Buff)) => |r, a| {
        let (application, who) = (Application::of(r.play.host.content, a.text("buff"))?, r.play.entity(a.text("who"))?);
        r.play.stage().add_buff(who, application)
    },
    "buff.remove" ("who": Who, "buff": Item(Kind::Buff)) => |r, a| {
        r.play.entity(a.text("who")).and_then(|who| r.play.stage().change(|world, cx| world.remove_buff(cx, who, a.text("buff"))))
    },
    "event.emit" ("who": Who, "event": Text, "*": Text) => |r, a| {
        r.play.entity(a.text("who")).map(|who| r.play.stage().emit(who, a.text("event"), || a.data(&["who", "event"])))
    },
    "ability.use" ("who": Who, "ability": Item(Kind::Ability), "target?": Who) => |r, a| {
        // A refusal has been told as an event, and is no fault of the scenario's.
        let outcome = r.play.stage().use_outside_battle(a.text("who"), a.text("ability"), a.get("target"));
        outcome.or_else(|error| if matches!(error.code(), None | Some("unknown")) { Err(error) } else { Ok(()) })
    },
    "clock.advance" ("seconds?": Number, "ms?": Number) => |r, a| r.advance_clock(a),
}

impl Action {
    pub fn named(name: &str) -> Option<&'static Action> {
        ACTIONS.iter().find(|action| action.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn takes(&self, parameter: &str) -> Option<Takes> {
        let folded = crate::content::fold_key(parameter);
        self.parameters
            .iter()
            .find(|(name, _)| *name == "*" || crate::content::fold_key(name.trim_end_matches('?')) == folded)
            .map(|(_, takes)| *takes)
    }

    /// An action that cannot run must not leave the last one's results to be taken for its own.
    pub(super) fn clear_results(&self, flags: &mut Data) {
        let results: &[&str] = match self.name {
            "battle.init" => &["battle.outcome", "battle.attempts", "battle.rounds"],
            "battle.sim" => &["battle.win_rate"],
            _ => &[],
        };
        results.iter().for_each(|flag| flags.set(flag, Data::Nil));
    }

    /// The entities whose pools, attributes or buffs it may change.
    pub(super) fn changed_entities<'a>(&self, given: &'a Arguments) -> impl Iterator<Item = &'a str> {
        let changes = !self.name.starts_with("party.") && !self.name.starts_with("character.");
        let named = self.parameters.iter().filter(move |(_, takes)| changes && *takes == Who);
        named.filter_map(|(name, _)| given.get(name.trim_end_matches('?')))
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

pub(super) fn truth(word: &str) -> Option<bool> {
    [("true", true), ("yes", true), ("1", true), ("false", false), ("no", false), ("0", false)]
        .into_iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(word))
        .map(|(_, truth)| truth)
}

/// `true` and `false` are 1 and 0.
fn number_in(word: &str) -> Option<f64> {
    Value::from_word(word).as_number()
}

/// Checks the form of a value that is no id.
pub(super) fn check_form(parameter: &str, takes: Takes, value: &str) -> Result<()> {
    let wanted = match takes {
        Number if number_in(value).is_none() => "a number",
        Numbers
            if !value.split(',').all(|part| parse_number(part).is_some_and(|number| (0.0..=1.0).contains(&number))) =>
        {
            "numbers from 0 to 1, with commas between"
        }
        Truth if truth(value).is_none() => "`true` or `false`",
        Mode if value.parse::<crate::event::Mode>().is_err() => "`clash` or `encounter`",
        _ => return Ok(()),
    };
    let hint = match takes {
        Number | Numbers => "write plain digits, decimals with a point, and no spaces around `=`",
        _ => "write one of those, with no spaces around `=`",
    };
    Err(Diagnostic::warning(format!("`{parameter}` takes {wanted}, not `{value}`")).with_hint(hint))
}

/// An action's named arguments, with `${...}` filled in.
#[derive(Default)]
pub(crate) struct Arguments(pub Vec<(Id, String)>);

impl Arguments {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let folded = crate::content::fold_key(name);
        self.0
            .iter()
            .rfind(|(key, value)| crate::content::fold_key(key) == folded && !value.is_empty())
            .map(|(_, value)| value.as_str())
    }

    fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default()
    }

    fn number(&self, name: &str) -> Option<f64> {
        self.get(name).and_then(number_in)
    }

    /// As a script or an event's listener sees them: numbers and booleans as such.
    pub(super) fn data(&self, except: &[&str]) -> Data {
        let mut data = Data::Table(Vec::new());
        for (key, value) in self.0.iter().filter(|(key, _)| !except.contains(&key.to_lowercase().as_str())) {
            // `1.50` is meant as a number, though a variable would keep it as text.
            let decimal = parse_number(value).filter(|_| value.contains('.')).map(Data::Number);
            data.set(key, decimal.unwrap_or_else(|| Value::from_word(value).into()));
        }
        data
    }

    /// What a script passes to `ctx:run`. A list becomes its items with commas between, and a unit its id.
    pub(super) fn from_data(data: &Data, world: &crate::world::World) -> Arguments {
        fn text(data: &Data, world: &crate::world::World) -> String {
            match data {
                Data::Entity(index) => {
                    world.entities.get(*index as usize).map(|entity| entity.id.to_string()).unwrap_or_default()
                }
                Data::Table(pairs) => pairs.iter().map(|(_, item)| text(item, world)).collect::<Vec<_>>().join(","),
                Data::Text(text) => text.to_string(),
                other => other.to_json().to_string(),
            }
        }
        Arguments(data.fields().map(|(key, value)| (key.clone(), text(value, world))).collect())
    }
}

impl Runner<'_, '_> {
    fn matchup(&self, given: &Arguments) -> Result<Matchup> {
        let party = self.play.state.active_party(self.play.host.content).map(Id::as_str);
        let allies: Vec<&str> =
            given.get("allies").map_or_else(|| party.collect(), |allies| allies.split(',').map(str::trim).collect());
        if allies.is_empty() {
            return Err(Diagnostic::warning("this battle is skipped, as the party is empty")
                .with_hint("first `action party.add id=...`, or give `allies=...`"));
        }
        let mut matchup = Matchup::new(allies.into_iter().map(Fighter::entity), given.text("enemies").split(','));
        (matchup.mode, matchup.rules) =
            (given.get("mode").and_then(|mode| mode.parse().ok()), given.get("rules").map(Id::from));
        Ok(matchup)
    }

    fn battle(&mut self, given: &Arguments) -> Result<()> {
        let mut matchup = self.matchup(given)?;
        matchup.played.extend((self.can_wait && self.play.state.story.host_plays).then_some(Side::Attacker));
        if let Some(fight) = self.play.start_fight(&matchup)? {
            let rounds = fight.battle.encounter.round.into();
            self.count_battles(1, fight.world.entities.len(), fight.battle.attempt.into(), rounds);
        }
        Ok(())
    }

    /// It runs on a copy of the session, so that nothing but the win rate changes, the random stream included.
    fn simulate(&mut self, given: &Arguments) -> Result<()> {
        let (battles, most) = (given.number("n").unwrap_or(SIM_BATTLES), self.play.host.content.limits.scenario_steps);
        if !(1.0..=most as f64).contains(&battles) {
            return Err(Diagnostic::warning(format!("`n` must be from 1 to the limit of {most}"))
                .with_hint("10000 gives a rate to within about 1%"));
        }
        let (matchup, before) = (self.matchup(given)?, self.play.state.clone());
        let recording = std::mem::take(&mut self.play.host.log.recording);
        let prepared = Fight::prepare(&mut self.play.stage(), &matchup);
        let seed = self.play.state.random.seed();
        (*self.play.state, self.play.host.log.recording) = (before, recording);
        let prepared = prepared?;
        let report = crate::balance::simulate(&prepared, &self.play.host, battles as u64, seed);
        report.diagnostics.iter().for_each(|problem| self.play.host.log.report(problem.clone()));
        self.play.host.log.push(|| Event::Simulated { battles: report.battles, win_rate: report.win });
        self.play.state.world.stores.flags.set("battle.win_rate", Data::Number(report.win));
        self.count_battles(report.battles, prepared.world.entities.len(), report.mean_attempts, report.mean_rounds);
        Ok(())
    }

    fn force(&mut self, values: &str) -> Result<()> {
        self.spend(values.len() as u64);
        self.play.state.random.force(values.split(',').filter_map(parse_number));
        Ok(())
    }

    fn advance_clock(&mut self, given: &Arguments) -> Result<()> {
        let (seconds, ms) = (given.number("seconds"), given.number("ms"));
        let total = seconds.unwrap_or(0.0) * 1000.0 + ms.unwrap_or(0.0);
        if seconds.or(ms).is_none() || total < 0.0 {
            return Err(Diagnostic::warning("`clock.advance` needs `seconds` or `ms`, from 0 up")
                .with_hint("write `clock.advance seconds=5`"));
        }
        let (time, revision) =
            (self.play.state.world.now.saturating_add(micros(total)), self.play.state.world.revision);
        self.play.stage().advance_to(time);
        self.spend(self.play.state.world.revision - revision);
        Ok(())
    }
}
