//! "Try in battle": finds a fight in which a skill or an ability can act, with the user's own teams if they will do.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Diagnostic, Engine, Fighter, Id, Matchup, Mode, Result, Session};

const CLASH_SEEDS: u64 = 30;
const ENCOUNTER_SEEDS: u64 = 3;
/// How many fights are tried in which everyone else has skills too, and how many each of them has.
const DEALS: usize = 100;
const SKILLS_DEALT: usize = 2;
/// Stand-ins are chosen from this many characters.
const CANDIDATES: usize = 12;
/// A holder that cannot pay for an ability is given enough for this many uses.
const USES: f64 = 5.0;
/// Each cost of an ability, and the attribute that pays it.
const COSTS: [(&str, &str); 3] = [("HpCost", "Health"), ("ManaCost", "Mana"), ("EnergyCost", "Energy")];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    kind: Lent,
    id: Id,
    attacker: Vec<Member>,
    defender: Vec<Member>,
    rules: Option<Id>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Lent {
    Skill,
    Ability,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
struct Member {
    character: Id,
    skills: Vec<Id>,
    abilities: Vec<Id>,
    stats: BTreeMap<Id, f64>,
}

#[derive(Clone, Serialize)]
pub(super) struct Staged {
    attacker: Vec<Member>,
    defender: Vec<Member>,
    mode: Mode,
    /// The position of the attacker that was lent it.
    holder: usize,
    /// Whether these are the user's teams, and not stand-ins.
    own_teams: bool,
    /// Whether the user is to play it, as it takes a turn to use.
    practice: bool,
    /// One on which it acts, if that takes luck.
    seed: Option<u64>,
    /// Set if it did nothing in any fight that was tried.
    idle: bool,
}

struct Search<'a> {
    engine: &'a Engine,
    request: &'a Request,
}

pub(super) fn stage(engine: &Engine, request: Request) -> Result<Staged> {
    let search = Search { engine, request: &request };
    let definition = |kind, id: &str| engine.show(kind, id).map(|shown| shown.definition);
    if request.kind == Lent::Ability {
        return search.for_ability(&definition("ability", &request.id)?);
    }
    let skill = definition("skill", &request.id)?;
    if skill["AppliesIn"] == "expedition" {
        return Err(takes_no_part(&skill, "it applies in expeditions"));
    }
    if let Some(ability) = skill["GrantsAction"].as_str() {
        return search.for_ability(&definition("ability", ability)?);
    }
    if engine.library().registry.skills.require(&request.id)?.meta.binding.is_some() {
        return search.for_script(&skill);
    }
    let list = |holder: &Value, key: &str| holder[key].as_array().cloned().unwrap_or_default();
    let buffs = list(&skill, "Buffs");
    let mut modifiers = list(&skill, "Modifiers");
    if buffs.is_empty() && modifiers.is_empty() {
        return Err(takes_no_part(&skill, "it has no script, ability, modifier or buff"));
    }
    for buff in buffs.iter().filter_map(|id| definition("buff", id.as_str()?).ok()) {
        modifiers.extend(list(&buff, "Modifiers"));
    }
    let changes_power = modifiers.iter().any(|modifier| modifier["Attribute"] == "Power");
    let mode = if changes_power { Mode::Clash } else { Mode::Encounter };
    search.line_ups(mode).into_iter().next().ok_or_else(|| nobody_can_fight(mode))
}

fn takes_no_part(definition: &Value, reason: &str) -> Diagnostic {
    let name = definition["Name"].as_str().unwrap_or_default();
    Diagnostic::error(format!("{name} takes no part in battles: {reason}"))
}

fn nobody_can_fight(mode: Mode) -> Diagnostic {
    Diagnostic::error(format!("no character has `{}`, which this fight needs", strength(mode)))
        .with_hint("make one in the Editor")
}

/// The attribute without which a unit cannot fight this way.
fn strength(mode: Mode) -> &'static str {
    if mode == Mode::Clash { "Power" } else { "Health" }
}

impl Search<'_> {
    fn for_ability(&self, ability: &Value) -> Result<Staged> {
        if ability["UsableInCombat"] == false {
            return Err(takes_no_part(ability, "`UsableInCombat` is off"));
        }
        let lacking = |staged: &Staged| -> Vec<(Id, f64)> {
            let holder = &staged.attacker[staged.holder].character;
            let costs = COSTS.iter().filter_map(|(key, pool)| Some((*pool, ability[key].as_f64()?)));
            let unpaid = costs.filter(|(pool, cost)| *cost > 0.0 && self.stat(holder, pool) <= *cost);
            unpaid.map(|(pool, cost)| (pool.into(), cost * USES)).collect()
        };
        let line_ups = self.line_ups(Mode::Encounter);
        let payer = line_ups.iter().find(|staged| staged.own_teams && lacking(staged).is_empty());
        let mut staged = payer.or(line_ups.first()).ok_or_else(|| nobody_can_fight(Mode::Encounter))?.clone();
        let pools = lacking(&staged);
        staged.attacker[staged.holder].stats.extend(pools);
        Ok(Staged { practice: true, ..staged })
    }

    /// Fights until the script does something, or fails.
    fn for_script(&self, skill: &Value) -> Result<Staged> {
        let mut fallback = None;
        for (mode, seeds) in [(Mode::Clash, CLASH_SEEDS), (Mode::Encounter, ENCOUNTER_SEEDS)] {
            for staged in self.line_ups(mode) {
                if let Some(seed) = (1..=seeds).find(|seed| self.acts(&staged, *seed)) {
                    return Ok(Staged { seed: Some(seed), ..staged });
                }
                fallback.get_or_insert(staged);
            }
        }
        if let Some(staged) = self.with_company(skill) {
            return Ok(staged);
        }
        Ok(Staged { idle: true, ..fallback.ok_or_else(|| nobody_can_fight(Mode::Clash))? })
    }

    /// Some skills need company: a character or a skill that their `Value` names, or whatever fells or silences.
    fn with_company(&self, skill: &Value) -> Option<Staged> {
        let skills = self.engine.ids("skill").ok()?;
        let characters = self.engine.ids("character").ok()?;
        let settings = skill["Value"].as_object().into_iter().flat_map(|value| value.values()).chain([&skill["Value"]]);
        let named: Vec<Id> = settings.filter_map(Value::as_str).map(Id::from).collect();
        let mut line_ups = self.line_ups(Mode::Clash);
        line_ups.retain(|staged| !staged.own_teams && staged.attacker.len() > 1);
        let mut deck = skills.iter().cycle().cloned();
        line_ups.iter().cycle().take(DEALS).zip(1..).find_map(|(line_up, seed)| {
            let mut staged = Staged { seed: Some(seed), ..line_up.clone() };
            let holder = staged.holder;
            let ally = &mut staged.attacker[(holder + 1) % line_up.attacker.len()];
            ally.skills.extend(named.iter().filter(|id| skills.contains(id)).cloned());
            if let Some(partner) = named.iter().find(|id| characters.contains(id)) {
                ally.character = partner.clone();
            }
            // The first fight is with the partners alone.
            let others = staged.attacker.iter_mut().chain(&mut staged.defender).enumerate();
            for (_, member) in others.filter(|(slot, _)| seed > 1 && *slot != holder) {
                member.skills.extend(deck.by_ref().take(SKILLS_DEALT));
            }
            self.acts(&staged, seed).then_some(staged)
        })
    }

    fn acts(&self, staged: &Staged, seed: u64) -> bool {
        let fighters = |team: &[Member]| team.iter().map(Member::fighter).collect::<Vec<_>>();
        let mut matchup =
            Matchup::new(fighters(&staged.attacker), fighters(&staged.defender)).mode(staged.mode).seed(seed);
        if let Some(rules) = &self.request.rules {
            matchup = matchup.rules(rules);
        }
        let Ok(report) = self.engine.open(&mut Session::new(seed)).battle(&matchup) else { return false };
        let has_fired =
            report.attacker.units.get(staged.holder).is_some_and(|unit| unit.fired.contains(&self.request.id));
        has_fired || report.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The fights to try, with each attacker in turn as the holder: the user's teams first, then stand-ins.
    fn line_ups(&self, mode: Mode) -> Vec<Staged> {
        let Request { attacker, defender, .. } = self.request;
        let can_fight = |character: &Id| self.stat(character, strength(mode)) > 0.0;
        let is_able = |team: &Vec<Member>| !team.is_empty() && team.iter().all(|member| can_fight(&member.character));
        let own = (is_able(attacker) && is_able(defender)).then(|| (attacker.clone(), defender.clone()));

        let characters = self.engine.ids("character").unwrap_or_default();
        let mut able: Vec<Id> = characters.into_iter().filter(can_fight).take(CANDIDATES).collect();
        able.sort_by(|a, b| self.stat(a, strength(mode)).total_cmp(&self.stat(b, strength(mode))));
        let member = |character: &Id| Member { character: character.clone(), ..Member::default() };
        let weakest = |size: usize| able.iter().cycle().take(size).map(member).collect::<Vec<_>>();
        let strongest = |size: usize| able.iter().rev().cycle().take(size).map(member).collect::<Vec<_>>();
        // Even, behind and ahead; alone and in a line.
        let stand_ins = [1, 3].into_iter().flat_map(|size| {
            [(strongest(size), strongest(size)), (weakest(size), strongest(size)), (strongest(size), weakest(size))]
        });

        let own =
            own.into_iter().flat_map(|teams| self.lend(teams, mode)).map(|staged| Staged { own_teams: true, ..staged });
        own.chain(stand_ins.flat_map(|teams| self.lend(teams, mode))).collect()
    }

    fn lend(&self, (attacker, defender): (Vec<Member>, Vec<Member>), mode: Mode) -> impl Iterator<Item = Staged> {
        let Request { kind, id, .. } = self.request;
        (0..attacker.len()).map(move |holder| {
            let mut attacker = attacker.clone();
            let member = &mut attacker[holder];
            let lent = if *kind == Lent::Skill { &mut member.skills } else { &mut member.abilities };
            if !lent.contains(id) {
                lent.push(id.clone());
            }
            let defender = defender.clone();
            Staged { attacker, defender, mode, holder, own_teams: false, practice: false, seed: None, idle: false }
        })
    }

    fn stat(&self, character: &str, code: &str) -> f64 {
        self.engine.open(&mut Session::new(0)).stat(character, code).unwrap_or(0.0)
    }
}

impl Member {
    fn fighter(&self) -> Fighter {
        let fighter = self.skills.iter().fold(Fighter::character(&self.character), |fighter, id| fighter.skill(id));
        self.abilities.iter().fold(fighter, |fighter, id| fighter.ability(id))
    }
}
