//! Draws a paused fight: the units, what covers them, and the choices.

use anstyle::Style;
use skillforge::{
    AbilityOption, BuffView, Decision, EffectView, FightView, Point, PoolView, Shown, Side, UnitRef, UnitView,
};

use super::{SHORTEST_MOVE, map, open_keys};
use crate::cli::output::{BAD, BOLD, DIM, GOOD, PLAIN, WARN, bar, count, number, paint, say, side_style, table, unit};

const HEALTH_BAR_WIDTH: usize = 10;
/// A resource with at least this maximum is shown without it, and not at all while there is none of it.
const ENDLESS: f64 = 999.0;

/// What a unit is called on the map and at the prompt: `a1`, `d2`.
pub fn tag(unit: &UnitRef) -> String {
    format!("{}{}", if unit.side == Some(Side::Attacker) { 'a' } else { 'd' }, unit.slot.unwrap_or(0))
}

pub fn show(view: &FightView, decision: &Decision) {
    say("");
    if let Some(threat) = &decision.threat {
        let attacker = unit(&threat.attacker);
        let target = unit(&threat.target);
        let damage = if threat.damage > 0.0 { format!(" for ~{}", number(threat.damage, 0)) } else { String::new() };
        say(format!(
            "{attacker}'s {} is about to hit {target}{damage}. Does {} react?",
            paint(BOLD, &threat.name),
            unit(&decision.unit)
        ));
    } else {
        map::draw(view, decision);
        roster(view);
        say(format!("\n{}", heading(decision)));
    }
    let rows = decision.options.iter().map(|option| option_row(option, decision));
    table(2, "><<<<", &rows.collect::<Vec<_>>());
    say(paint(DIM, format!("  {}", keys(decision))));
}

fn heading(decision: &Decision) -> String {
    let who = unit(&decision.unit);
    match &decision.prompt {
        Some(prompt) if prompt.is_empty() => format!("{who} must choose"),
        Some(prompt) => format!("{who}: {}", paint(BOLD, prompt)),
        None if decision.movement >= SHORTEST_MOVE => {
            format!("{who}'s turn, {} m of movement left", number(decision.movement, 1))
        }
        None => format!("{who}'s turn"),
    }
}

fn keys(decision: &Decision) -> String {
    if decision.threat.is_some() {
        return "A number, p to let it land, ? for what each does, or Enter to leave it to the unit.".to_owned();
    }
    let takes_targets = decision.prompt.is_none() || decision.options.iter().any(|option| option.targets.len() > 1);
    let mut hints = vec![if takes_targets { "A number and any targets" } else { "A number" }];
    hints.extend(open_keys(decision).map(|key| key.hint));
    hints.push("Enter auto, ? help, q quit.");
    hints.join(", ")
}

/// The units that are in the fight, or that an option could bring back.
pub fn listed(view: &FightView) -> impl Iterator<Item = &UnitView> {
    let options = view.decision.iter().flat_map(|decision| &decision.options);
    view.units
        .iter()
        .filter(move |unit| unit.standing || options.clone().any(|option| option.targets.contains(&unit.unit)))
}

/// The units, and then all that is not one unit's.
fn roster(view: &FightView) {
    table(2, "<<<><<<<", &listed(view).map(roster_row).collect::<Vec<_>>());
    for effect in &view.effects {
        say(format!("  {}", effect_line(effect)));
    }
    for shown in &view.shown {
        say(format!("  {}", shown_text(shown)));
    }
}

fn effect_line(EffectView { name, side, stacks, rounds, .. }: &EffectView) -> String {
    let left = rounds.map(|rounds| format!(", for {}", count(rounds as usize, "round"))).unwrap_or_default();
    format!("{} on {}{left}", paint(WARN, stacked(name, *stacks)), covered(*side))
}

fn stacked(name: &str, stacks: u32) -> String {
    if stacks > 1 { format!("{name} ×{stacks}") } else { name.to_owned() }
}

fn shown_text(shown: &Shown) -> String {
    format!("{} {}", paint(DIM, format!("{}:", shown.name)), paint(PLAIN, &shown.text))
}

/// What each of the options does, in its own words.
pub fn describe(decision: &Decision) {
    let row = |(index, option): (usize, &AbilityOption)| {
        vec![format!("{index}."), paint(BOLD, &option.name), paint(PLAIN, &option.description)]
    };
    table(2, "><<", &(1..).zip(&decision.options).map(row).collect::<Vec<_>>());
}

fn roster_row(view: &UnitView) -> Vec<String> {
    let share = view.health.current / view.health.max;
    let pool = |name: &str, pool: PoolView| {
        (pool.max > 0.0).then(|| format!("{name} {}/{}", number(pool.current, 0), number(pool.max, 0)))
    };
    let own =
        view.resources.iter().filter(|resource| resource.max < ENDLESS || resource.current > 0.0).map(|resource| {
            let most = if resource.max < ENDLESS { format!("/{}", number(resource.max, 0)) } else { String::new() };
            format!("{} {}{most}", resource.name.to_lowercase(), number(resource.current, 0))
        });
    let pools: Vec<String> =
        [pool("mana", view.mana), pool("energy", view.energy)].into_iter().flatten().chain(own).collect();
    let buffs = view.buffs.iter().map(|BuffView { name, stacks, .. }| stacked(name, *stacks));
    let marks = [
        (view.barrier > 0.0).then(|| format!("barrier {}", number(view.barrier, 0))),
        view.sneaking.then(|| "sneaking".to_owned()),
        view.decoy.then(|| "decoy".to_owned()),
        view.benched.then(|| "on the bench".to_owned()),
        view.down.then(|| "down".to_owned()),
        (!view.standing).then(|| "fallen".to_owned()),
    ];
    vec![
        paint(side_style(view.unit.side), tag(&view.unit)),
        unit(&view.unit),
        paint(health_style(share), bar(share, HEALTH_BAR_WIDTH)),
        format!("{}/{}", number(view.health.current, 0), number(view.health.max, 0)),
        paint(DIM, view.position.map(|at| format!("at {}", point(at))).unwrap_or_default()),
        paint(PLAIN, pools.join(", ")),
        paint(WARN, buffs.chain(marks.into_iter().flatten()).collect::<Vec<_>>().join(", ")),
        view.shown.iter().map(shown_text).collect::<Vec<_>>().join("  "),
    ]
}

fn health_style(share: f64) -> Style {
    if share > 0.5 {
        GOOD
    } else if share > 0.25 {
        WARN
    } else {
        BAD
    }
}

/// What the engine knows of an option's effect.
fn facts(option: &AbilityOption) -> Vec<String> {
    let facts = [
        amount(option.damage.round(), "~", "damage"),
        amount(option.healing.round(), "~", "healing"),
        option.range.filter(|_| option.spread.is_none()).and_then(|range| amount(range, "", "m")),
        option.shape.as_ref().and_then(|shape| amount(option.radius, &format!("{shape} of "), "m")),
        option.hits_allies.then(|| "hits allies too".to_owned()),
    ];
    facts.into_iter().flatten().collect()
}

fn amount(value: f64, before: &str, after: &str) -> Option<String> {
    (value > 0.0).then(|| format!("{before}{} {after}", number(value, 1)))
}

/// What it takes to use an option.
fn terms(option: &AbilityOption, may_end_turn: bool) -> impl Iterator<Item = String> {
    let costs = option.costs.iter().filter_map(|cost| amount(cost.amount, "", &cost.name.to_lowercase()));
    let others = [
        option.uses.map(|uses| format!("{}/{} uses", uses.current, uses.max)),
        (option.rank > 1).then(|| format!("rank {}", option.rank)),
        option.ap_shown.and_then(|points| amount(points, "", "AP")),
        (may_end_turn && !option.ends_turn).then(|| "free".to_owned()),
        option.chargeable.then(|| "can be charged".to_owned()),
    ];
    costs.chain(others.into_iter().flatten())
}

/// In a script's question, an option is told by its description. Estimates know nothing of that script's rules.
fn option_row(option: &AbilityOption, decision: &Decision) -> Vec<String> {
    let is_a_question = decision.prompt.is_some();
    let is_described = is_a_question && !option.description.is_empty();
    // Where nothing ends the turn, it is no news that this does not.
    let may_end_turn = !is_a_question && decision.options.iter().any(|option| option.ends_turn);
    let facts = if is_described { Vec::new() } else { facts(option) };
    let facts = facts.into_iter().chain(terms(option, may_end_turn)).collect::<Vec<_>>().join(", ");
    let description = if is_described { option.description.as_str() } else { "" };
    let tags = || option.targets.iter().map(tag).collect::<Vec<_>>().join(" ");
    let whom = match (&option.refusal, option.target_count) {
        (Some(reason), _) => reason.strip_prefix(&format!("{} ", option.name)).unwrap_or(reason).to_owned(),
        (None, _) if option.ability.is_empty() => tags(),
        (None, _) if option.targets.is_empty() => "at a point".to_owned(),
        (None, 0 | 1) => tags() + if option.aimed { ", or a point" } else { "" },
        (None, count) => format!("up to {count} of {}", tags()),
    };
    let (strong, plain) = if option.refusal.is_some() { (DIM, DIM) } else { (BOLD, PLAIN) };
    let index = format!("{}.", option.number);
    vec![
        paint(plain, index),
        paint(strong, &option.name),
        paint(plain, facts),
        paint(plain, whom),
        paint(DIM, description),
    ]
}

/// A point as it may be typed back: `4,-1.5`.
fn point(at: Point) -> String {
    [at.x, at.y].map(|metres| number(metres, 1).replace(',', "")).join(",")
}

fn covered(side: Option<Side>) -> String {
    side.map_or("the field".to_owned(), |side| format!("the {}'s side", paint(side_style(Some(side)), side.name())))
}
