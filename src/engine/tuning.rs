//! Sweeps and tuning: the same battles under loads that differ in one key.

use serde_json::Value;

use super::Engine;
use super::assignments::Address;
use crate::balance::{self, Figure, Goal, Knob, Measurement, Notation, Numbers, Request};
use crate::content::{Kind, Type, stat_code};
use crate::expr::parse_number;
use crate::lab::{Sweep, SweepReport, TuneOptions, Tuning};
use crate::{BalanceOptions, Diagnostic, Matchup, Result, Session, SimOptions, Simulation};

/// Each of these reads the files once, and sets its battles up in a new session: the units are characters or are given
/// in the matchup. Without a seed in the matchup, the seed is 0.
impl Engine {
    /// Fights a matchup with each of a key's values, on the same seeds.
    ///
    /// `options` are for each value, but their `on_progress` counts the battles of all.
    ///
    /// ```
    /// use skillforge::{Engine, Fighter, Matchup, SimOptions};
    ///
    /// let unit = || Fighter::new("unit").stat("Power", 100.0);
    /// let matchup = Matchup::new([unit().skill("surge")], [unit()]);
    /// let engine = Engine::builder().shipped_mods().load();
    /// let sweep = "skill.surge.Value=0..0.3:0.1".parse()?;
    /// let report = engine.sweep(&sweep, &matchup, &SimOptions::default().battles(1000))?;
    /// assert_eq!(report.sweep[3].report.win, 1.0);
    /// # Ok::<(), skillforge::Diagnostic>(())
    /// ```
    ///
    /// # Errors
    /// If the key is unknown or does not take a value, the battle cannot be set up, or its rules fail.
    pub fn sweep(&self, sweep: &Sweep, matchup: &Matchup, options: &SimOptions) -> Result<SweepReport> {
        let snapshot = self.snapshot()?;
        let seed = matchup.seed.unwrap_or(0);
        sweep.run(options, |text| {
            let engine = snapshot.with_value(&sweep.key, text)?;
            let mut simulation = engine.simulation(matchup, seed)?;
            simulation.warnings.extend(engine.warnings_beyond(&snapshot));
            Ok((simulation, engine.knob(&sweep.key).ok().map(|knob| knob.present)))
        })
    }

    /// Finds the value of `KIND.ID.KEY` with which the attacker has a wanted win rate, and confirms it on fresh seeds.
    ///
    /// A whole number stays whole. Of a formula such as `2d6+3`, the number at the end is tuned.
    ///
    /// ```
    /// use skillforge::lab::{TuneOptions, Verdict};
    /// use skillforge::{Engine, Fighter, Matchup};
    ///
    /// let unit = |power| Fighter::new("unit").stat("Power", power);
    /// let matchup = Matchup::new([unit(100.0).skill("surge")], [unit(150.0)]);
    /// let engine = Engine::builder().shipped_mods().load();
    /// let tuning = engine.tune("skill.surge.Value", &matchup, &TuneOptions::default().target(0.5).battles(2000))?;
    /// assert_eq!(tuning.verdict, Verdict::Reached);
    /// assert!((tuning.value - 0.5).abs() < 0.02);
    /// # Ok::<(), skillforge::Diagnostic>(())
    /// ```
    ///
    /// # Errors
    /// If the key holds no number, or the battle cannot be fought. A target that is out of reach is a verdict.
    pub fn tune(&self, key: &str, matchup: &Matchup, options: &TuneOptions) -> Result<Tuning> {
        let target = options.target.unwrap_or(0.5);
        if !(target > 0.0 && target < 1.0) {
            let error = Diagnostic::error("a win rate to tune to must be above 0% and below 100%");
            return Err(error.with_hint("for a fight that is all but sure, ask for 99%"));
        }
        let snapshot = self.snapshot()?;
        let knob = snapshot.knob(key)?;
        let seed = options.seed.or(matchup.seed).unwrap_or(0);
        let mode = snapshot.simulation(matchup, seed)?.fight.battle.mode();
        let goal = Goal { figure: Figure::WinRate, target, mode, seed };
        balance::tune(&knob, &goal, options, &options.stages(), |Request { text, battles, seed, on_progress }| {
            let terms = SimOptions::default().battles(battles).threads(options.threads).on_progress(on_progress);
            let report = snapshot.with_value(key, text)?.simulation(matchup, seed)?.run(&terms);
            if let Some(failure) = report.rules_failure() {
                return Err(failure.clone());
            }
            let interval = report.intervals.win;
            Ok(Measurement { figure: report.win, interval, battles: report.battles, problems: report.diagnostics })
        })
    }

    /// Finds the value of `skill.ID.KEY` with which that skill gains as much as the others of its rarity do at the
    /// median. A gain is what [`Engine::balance`] measures: what a skill adds to the win rate of random teams.
    ///
    /// # Errors
    /// If the key is not a skill's or holds no number, or the skill or its peers cannot be measured.
    pub fn tune_gain(&self, key: &str, options: &TuneOptions) -> Result<Tuning> {
        let snapshot = self.snapshot()?;
        let knob = snapshot.knob(key)?;
        let library = snapshot.library();
        let address = Address::of(&library, key)?;
        if address.kind != Kind::Skill.name() {
            let error =
                Diagnostic::error(format!("without teams only a skill can be tuned, and not a {}", address.kind));
            return Err(error.with_hint("name an attacker and a defender"));
        }
        let skill = address.entry(&library)?.meta().id();
        let seed = options.seed.unwrap_or(0);
        let terms = |seed| BalanceOptions::default().seed(seed).threads(options.threads);
        let stages = options.stages();
        let mode = balance::mode_of_skill(library.clone(), library.rules(), skill)?;
        let target = match options.target {
            Some(target) => target,
            None => {
                let terms = terms(seed).on_progress(stages.next(|matchups| 2 * matchups));
                balance::median_gain_of_peers(library.clone(), library.rules(), skill, &terms)?
            }
        };
        let goal = Goal { figure: Figure::Gain, target, mode, seed };
        balance::tune(&knob, &goal, options, &stages, |Request { text, battles, seed, on_progress }| {
            let library = snapshot.with_value(key, text)?.library();
            let terms = terms(seed).matchups(battles).on_progress(on_progress);
            balance::gain_of_skill(library.clone(), library.rules(), skill, &terms)
        })
    }

    fn with_value(&self, key: &str, text: &str) -> Result<Engine> {
        self.patched([format!("{key}={text}")])
    }

    pub(crate) fn simulation(&self, matchup: &Matchup, seed: u64) -> Result<Simulation> {
        self.open(&mut Session::new(0)).simulation(&matchup.clone().seed(seed))
    }

    pub(crate) fn knob(&self, key: &str) -> Result<Knob> {
        let library = self.library();
        let address = Address::of(&library, key)?;
        let entry = address.entry(&library)?;
        let typed = address.values(&library, entry);
        let slot = typed.root().at(&address.steps());
        let is_formula = slot.is_setting || matches!(slot.takes, Some(Type::Formula));
        let is_attribute = address.kind == Kind::Character.name() && (slot.route[0] == "Stats" || slot.takes.is_none());
        let percentage = slot
            .value
            .and_then(Value::as_str)
            .and_then(|text| parse_number(&text.replace('%', "e-2")).filter(|_| text.ends_with('%')));
        let default = match &slot.route[..] {
            [only] => entry.default_of(only).filter(|default| default.is_number()),
            _ => None,
        };
        let (notation, present) = match (slot.value.or(default), &slot.route[..]) {
            _ if let Some(share) = percentage => (Notation::Plain, share),
            (Some(Value::Number(number)), _) => (Notation::Plain, number.as_f64().unwrap_or_default()),
            (Some(Value::String(text)), _) if is_formula || Notation::split(text).0 == Notation::Plain => {
                Notation::split(text)
            }
            // It may have a default, or be worked out from others.
            (None, [.., code]) if is_attribute => {
                (Notation::Plain, self.open(&mut Session::new(0)).stat(entry.meta().id(), &stat_code(code))?)
            }
            (None, _) => {
                let error = Diagnostic::error(format!("`{key}` has no value to start from"));
                return Err(error.with_hint("give it one, in its file or with `--set`"));
            }
            _ => {
                let hint = match slot.keys().next() {
                    _ if slot.is_list() => format!("name a position in it, as in `{key}.1`"),
                    Some(inner) => format!("name a key in it, as in `{key}.{inner}`"),
                    None => "only a number, or the number that a formula adds, can be tuned".to_owned(),
                };
                return Err(Diagnostic::error(format!("`{key}` holds no number")).with_hint(hint));
            }
        };
        let numbers = match slot.takes {
            Some(Type::Number(numeric)) if numeric.is_whole => Numbers::OnlyWhole,
            // A chance of 0 or 1 is whole only by accident.
            Some(Type::Number(numeric)) if numeric.takes_percent && (0.0..=1.0).contains(&present) => Numbers::Any,
            _ if present.fract() == 0.0 && percentage.is_none() => Numbers::Whole,
            _ => Numbers::Any,
        };
        Ok(Knob { key: key.trim().to_owned(), present, notation, numbers })
    }
}
