//! Who fights in the fight of each number. It is drawn from the released ids, so new content changes none.

use std::sync::LazyLock;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde::Deserialize;
use skillforge::{Fighter, Matchup, Place, Session};

use crate::ENGINE;
use crate::host::Repertoire;

#[derive(Deserialize)]
pub struct Roster {
    pub clash_skills: Vec<String>,
    clash_characters: Vec<String>,
    encounter_skills: Vec<String>,
    pub encounter_characters: Vec<String>,
    pub buffs: Vec<String>,
}

pub static ROSTER: LazyLock<Roster> =
    LazyLock::new(|| serde_json::from_str(include_str!("released/roster.json")).unwrap());

pub struct Dice(SplitMix64);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(SplitMix64::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

/// One to four a side, some with a skill more, and now and then an empty slot.
pub fn clash(number: u64) -> Matchup {
    let mut dice = Dice::new(number);
    let mut team = || -> Vec<Fighter> {
        let mut team = Vec::new();
        for _ in 0..=dice.below(4) {
            if dice.below(12) == 0 {
                team.push(Fighter::character(""));
            }
            let mut fighter = Fighter::character(dice.pick(&ROSTER.clash_characters).as_str());
            for _ in 0..dice.below(4) {
                fighter = fighter.skill(dice.pick(&ROSTER.clash_skills).as_str());
            }
            team.push(fighter);
        }
        team
    };
    let matchup = Matchup::new(team(), team()).seed(number);
    if number % 10 == 9 { matchup.rules("odd") } else { matchup }
}

/// The two sides of an encounter, as each unit's character and any skill that it has besides.
pub struct Teams([Vec<(&'static str, Option<&'static str>)>; 2]);

impl Teams {
    /// One to four a side. The number's remainder by four decides the size.
    pub fn numbered(number: u64) -> Teams {
        let mut dice = Dice::new(number);
        let mut unit = || {
            let character = dice.pick(&ROSTER.encounter_characters).as_str();
            let skill = (dice.below(4) == 0).then(|| dice.pick(&ROSTER.encounter_skills).as_str());
            (character, skill)
        };
        Teams([(); 2].map(|()| (0..=number % 4).map(|_| unit()).collect()))
    }

    pub fn of(attackers: &[&'static str], defenders: &[&'static str]) -> Teams {
        Teams([attackers, defenders].map(|team| team.iter().map(|&character| (character, None)).collect()))
    }

    pub fn matchup(&self) -> Matchup {
        let [attackers, defenders] = self.0.each_ref().map(|team| team.iter().map(fighter));
        Matchup::new(attackers, defenders)
    }

    pub fn repertoire(&self) -> Repertoire {
        let mut repertoire = Repertoire::new();
        for (team, place) in self.0.iter().zip([Place::attacker, Place::defender]) {
            for (&(character, skill), slot) in team.iter().zip(1..) {
                let mut session = Session::new(0);
                let mut game = ENGINE.open(&mut session);
                if let Some(skill) = skill {
                    game.grant_skill_to(character, skill).unwrap();
                }
                let abilities = game.abilities(character).unwrap();
                repertoire.push((place(slot), abilities.iter().map(ToString::to_string).collect()));
            }
        }
        repertoire
    }
}

fn fighter(&(character, skill): &(&str, Option<&str>)) -> Fighter {
    skill.into_iter().fold(Fighter::character(character), Fighter::skill)
}

pub fn encounter(number: u64) -> Matchup {
    let rules = ["default", "default", "blood_pit", "default", "odd", "default", "bare"][number as usize % 7];
    Teams::numbered(number).matchup().rules(rules).seed(number)
}
