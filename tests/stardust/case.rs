//! One clash with a known result, written in a line, and fought from both sides.

use std::sync::LazyLock;

use skillforge::{BattleReport, Engine, EngineBuilder, Fighter, Matchup, Outcome, Session, Side, TeamReport};

use crate::support;

const RULES: &str = r#"{ "Kind": "ruleset", "Items": [
    { "Id": "exact", "Variance": [1, 1] },
    { "Id": "impatient", "Variance": [1, 1], "MaxAttempts": 3 }
] }"#;

pub static STARDUST: LazyLock<Engine> = LazyLock::new(|| support::clean(builder().load()));

pub fn builder() -> EngineBuilder {
    Engine::builder().shipped_mods().mod_files("test_rules", [("rules.json", RULES)])
}

/// Units with commas between: a Power, then any skills, `@id`, and `^` with a dupe level. A blank is an empty slot.
pub fn team(written: &str) -> Vec<Fighter> {
    let fighter = |(slot, written): (usize, &str)| {
        let words: Vec<&str> = written.split_whitespace().collect();
        let Some((power, rest)) = words.split_first() else { return Fighter::character("") };
        let id = rest.iter().find_map(|word| word.strip_prefix('@')).map_or(format!("unit{}", slot + 1), str::to_owned);
        rest.iter().fold(Fighter::new(&id).stat("Power", power.parse().unwrap()), |fighter, word| {
            match word.split_at(1) {
                ("@", _) => fighter,
                ("^", level) => fighter.stat("DupeLevel", level.parse().unwrap()),
                _ => fighter.skill(word),
            }
        })
    };
    written.split(',').enumerate().map(fighter).collect()
}

pub struct Case {
    own: &'static str,
    enemy: &'static str,
    rules: &'static str,
    draws: Vec<f64>,
    powers: Option<[Vec<f64>; 2]>,
    ending: Option<(Outcome, u32)>,
}

pub fn case(own: &'static str, enemy: &'static str) -> Case {
    Case { own, enemy, rules: "exact", draws: vec![0.5], powers: None, ending: None }
}

impl Case {
    /// The first random draws. The last of them repeats.
    pub fn draws(self, draws: &[f64]) -> Case {
        Case { draws: draws.to_vec(), ..self }
    }

    pub fn rules(self, rules: &'static str) -> Case {
        Case { rules, ..self }
    }

    /// Each unit's expected power.
    pub fn gives(self, own: &[f64], enemy: &[f64]) -> Case {
        Case { powers: Some([own.to_vec(), enemy.to_vec()]), ..self }
    }

    /// The expected outcome for the first team, and the attempts that it takes.
    pub fn ends(self, outcome: Outcome, attempts: u32) -> Case {
        Case { ending: Some((outcome, attempts)), ..self }
    }

    /// Fights with the first team on `side`.
    pub fn fight(&self, engine: &Engine, side: Side) -> BattleReport {
        let (attacker, defender) = if side == Side::Attacker { (self.own, self.enemy) } else { (self.enemy, self.own) };
        let mut session = Session::new(1);
        let mut game = engine.open(&mut session);
        game.force_draws(&self.draws);
        game.force_draws(&[self.draws[self.draws.len() - 1]; 500]);
        game.battle(&Matchup::new(team(attacker), team(defender)).rules(self.rules)).unwrap()
    }

    /// How the fight on one side differs from what is expected.
    fn difference(&self, engine: &Engine, side: Side) -> Option<String> {
        assert!(self.powers.is_some() || self.ending.is_some(), "`{}` expects nothing", self.own);
        let report = self.fight(engine, side);
        let mut powers = [powers_of(&report.attacker), powers_of(&report.defender)];
        powers.rotate_left(usize::from(side == Side::Defender));
        let ending = (report.outcome.seen_by(side), report.attempts);
        let near =
            |(a, b): (&Vec<f64>, &Vec<f64>)| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-6);
        let agrees = self.powers.as_ref().is_none_or(|expected| expected.iter().zip(&powers).all(near))
            && self.ending.is_none_or(|expected| expected == ending);
        (!agrees || !report.diagnostics.is_empty()).then(|| {
            format!(
                "`{}` as {side:?} against `{}`: expected {:?} {:?}, got {powers:?} {ending:?} {:?}",
                self.own, self.enemy, self.powers, self.ending, report.diagnostics
            )
        })
    }
}

pub fn powers_of(team: &TeamReport) -> Vec<f64> {
    team.units.iter().map(|unit| unit.power).collect()
}

/// Every case must hold with its first team attacking, and with it defending.
#[track_caller]
pub fn check(engine: &Engine, cases: impl IntoIterator<Item = Case>) {
    let on_both_sides = |case: Case| [Side::Attacker, Side::Defender].map(|side| case.difference(engine, side));
    let differences: Vec<String> = cases.into_iter().flat_map(on_both_sides).flatten().collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// Declares a test for each skill, from its cases.
macro_rules! skill_tests {
    ($($name:ident: [$($case:expr),+ $(,)?])+) => {
        $(#[test]
        fn $name() {
            crate::case::check(&crate::case::STARDUST, [$($case),+]);
        })+

        /// The skills that have a test here.
        pub const TESTED: &[&str] = &[$(stringify!($name)),+];
    };
}
pub(crate) use skill_tests;
