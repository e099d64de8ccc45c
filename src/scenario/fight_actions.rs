//! The actions with which a scenario steps through a fight, one decision a line.

use super::arguments::{Arguments, point, sides};
use super::runner::Runner;
use crate::battle::encounter::PauseAfter;
use crate::battle::{AbilityOption, Choice, Decision, Fight, Place};
use crate::diagnostic::nearest;
use crate::event::{Mode, Side};
use crate::{Diagnostic, Result};

const MOST_STEPS: f64 = 1000.0;

/// The options that a scenario means by a word: a number, an ability's id, a name, or the id of the unit that one is.
pub(super) fn options_meant<'d>(decision: &'d Decision, word: &str) -> impl Iterator<Item = &'d AbilityOption> {
    let number: Option<u32> = word.parse().ok();
    decision.options.iter().filter(move |option| {
        let is_that_unit = option.ability.is_empty() && option.targets.iter().any(|unit| unit.id == word);
        Some(option.number) == number || option.ability == word || option.name == word || is_that_unit
    })
}

impl Runner<'_, '_> {
    pub(super) fn start_fight(&mut self, given: &Arguments) -> Result<()> {
        let mut matchup = self.matchup(given)?.mode(Mode::Encounter);
        matchup.played = given.get("play").and_then(sides).unwrap_or(&[Side::Attacker]).to_vec();
        matchup.pause = self.pause(given)?;
        let ended = self.play.start_fight(&matchup)?;
        self.play.state.story.steps_fight = ended.is_none();
        self.count_fight(ended);
        Ok(())
    }

    fn pause(&self, given: &Arguments) -> Result<Option<PauseAfter>> {
        given.get("pause").map(|word| PauseAfter::named(self.play.host.content, word)).transpose()
    }

    /// Stops early at a decision, and at the end of the fight.
    pub(super) fn step_fight(&mut self, given: &Arguments) -> Result<()> {
        let pause = self.pause(given)?;
        let times = given.number("times").unwrap_or(1.0);
        if !(1.0..=MOST_STEPS).contains(&times) {
            return Err(Diagnostic::error(format!("`times` must be from 1 to the limit of {MOST_STEPS}"))
                .with_hint("`battle.finish` plays the fight to its end"));
        }
        if !self.is_paused() {
            return Err(not_paused(self.play.state.fight.is_some()));
        }
        for _ in 0..times as u32 {
            if !self.is_paused() {
                break;
            }
            let outcome = self.play.go_on(None, |_, agenda| {
                agenda.step_on(pause.clone());
                Ok(())
            });
            self.count_decision(outcome)?;
        }
        Ok(())
    }

    fn is_paused(&self) -> bool {
        self.play.state.fight.as_ref().is_some_and(|fight| fight.agenda.is_paused())
    }

    pub(super) fn choose_option(&mut self, given: &Arguments) -> Result<()> {
        let decision = self.play.view_fight().and_then(|view| view.decision).ok_or_else(not_asked)?;
        let word = given.text("option");
        let option = options_meant(&decision, word).min_by_key(|option| option.refusal.is_some());
        let option = option.ok_or_else(|| not_offered(&decision, word))?;
        let aim = given.get("at").and_then(point);
        let targets = match (given.get("target"), &option.targets[..]) {
            (Some(named), _) => named.split(',').map(|who| self.place_of(who.trim())).collect::<Result<_>>()?,
            (None, [only]) if aim.is_none() => only.place().into_iter().collect(),
            (None, _) => Vec::new(),
        };
        self.decide(&Choice::Option { number: option.number, targets, aim })
    }

    fn place_of(&self, who: &str) -> Result<Place> {
        let fight = self.play.state.fight.as_ref().ok_or_else(not_asked)?;
        let place = fight.find(self.play.host.content, who).and_then(|unit| fight.world.unit_ref(unit).place());
        place.ok_or_else(|| {
            let ids = fight.world.entities().iter().map(|unit| unit.id.as_str());
            Diagnostic::unknown("unit of this fight", who, ids).or_hint("write its id, or a tag such as `d2`")
        })
    }

    pub(super) fn move_unit(&mut self, given: &Arguments) -> Result<()> {
        self.decide(&Choice::move_to(point(given.text("to")).unwrap_or_default()))
    }

    pub(super) fn pass(&mut self, _: &Arguments) -> Result<()> {
        self.decide(&Choice::Pass)
    }

    pub(super) fn leave_to_policy(&mut self, _: &Arguments) -> Result<()> {
        self.decide(&Choice::Auto)
    }

    fn decide(&mut self, choice: &Choice) -> Result<()> {
        let outcome = self.play.decide(choice);
        self.count_decision(outcome)
    }

    pub(super) fn finish_fight(&mut self, _: &Arguments) -> Result<()> {
        if self.play.state.fight.is_none() {
            return Ok(());
        }
        let outcome = self.play.finish_fight();
        self.count_decision(outcome)
    }

    pub(super) fn stop_fight(&mut self, _: &Arguments) -> Result<()> {
        if self.play.state.fight.is_none() {
            return Ok(());
        }
        let outcome = self.play.stop_fight();
        self.count_decision(outcome)
    }

    fn count_decision(&mut self, outcome: Result<Option<Box<Fight>>>) -> Result<()> {
        let units = self.play.state.fight.as_ref().map_or(0, |fight| fight.world.entities().len());
        self.count_battles(1, units, 1.0, 1.0);
        self.count_fight(outcome?);
        Ok(())
    }

    /// A fight that a scenario was stepping through does not outlast its run.
    pub(super) fn leave_stepped_fight(&mut self) {
        if self.play.state.story.steps_fight
            && let Err(fault) = self.play.stop_fight()
        {
            self.report(fault);
        }
    }
}

fn not_asked() -> Diagnostic {
    Diagnostic::error("no fight is waiting for a decision")
        .with_code("no_fight")
        .with_hint("start one with `battle.start`, or go on from a pause with `battle.step`; `fighting()` says whether it is under way")
}

fn not_paused(is_fighting: bool) -> Diagnostic {
    let (message, hint) = if is_fighting {
        (
            "the fight is waiting for a decision",
            "make it with `battle.choose` or `battle.auto`, or start it with `play=none`",
        )
    } else {
        ("no fight is under way", "start one that pauses, as with `battle.start ... pause=round`")
    };
    Diagnostic::error(message).with_code("no_fight").with_hint(hint)
}

fn not_offered(decision: &Decision, word: &str) -> Diagnostic {
    let words = || decision.options.iter().map(|it| if it.ability.is_empty() { it.name.as_str() } else { &it.ability });
    let listed: Vec<String> = words().map(|word| format!("`{word}`")).collect();
    Diagnostic::error(format!("`{word}` is not among the options of {}", decision.unit.name))
        .with_code("option")
        .suggest(nearest(word, words()))
        .or_hint(format!("they are {}", listed.join(", ")))
}
