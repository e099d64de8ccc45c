//! The actions that are worth trying at a decision.

use crate::battle::encounter::agenda::{Question, Turn};
use crate::battle::encounter::options::{self, UseOption};
use crate::battle::encounter::questions::{self, Assessed, Offer, Prompt};
use crate::battle::encounter::targeting::Targets;
use crate::battle::encounter::{Action, movement, reactions};
use crate::battle::{Scene, Stage};
use crate::event::Point;
use crate::id::EntityId;

/// A walk of fewer metres is not worth trying.
const SHORTEST_WALK: f64 = 0.5;
/// The share of the melee reach at which a walk up to an enemy ends.
const WITHIN_REACH: f64 = 0.75;
/// How many of the nearest enemies a unit thinks of walking up to.
const ENEMIES_APPROACHED: usize = 3;

pub(super) fn list(stage: &mut Stage<'_>, question: Question<'_>) -> Vec<Action> {
    match question {
        Question::Turn(turn) => in_turn(stage, turn),
        Question::Reaction(attack) => {
            let open = reactions::options(stage, attack).len() as u32;
            (1..=open).map(plain).chain([Action::Pass]).collect()
        }
        Question::Prompt(prompt) => answers(stage, prompt),
    }
}

fn plain(number: u32) -> Action {
    Action::Option { number, targets: Targets::new(), aim: None }
}

fn in_turn(stage: &mut Stage<'_>, turn: Turn) -> Vec<Action> {
    let mut actions = Vec::new();
    // Free actions that make no difference could otherwise fill the turn up to its limit.
    if turn.decisions >= stage.cx.content.limits.decisions / 2 {
        return actions;
    }
    for (number, option) in (1..).zip(options::all(stage, turn.unit)) {
        actions.extend(uses(stage.scene(), number, &option));
        if option.chargeable {
            actions.push(Action::Charge { ability: option.ability.meta.id().clone() });
        }
    }
    actions.extend(walks(stage.scene(), turn).into_iter().map(|to| Action::Move { to }));
    actions.push(Action::Pass);
    actions
}

fn answers(stage: &mut Stage<'_>, prompt: &Prompt) -> Vec<Action> {
    let mut actions = Vec::new();
    for (position, offer) in prompt.offers.iter().enumerate() {
        if prompt.offers[..position].iter().any(|earlier| is_same_use(earlier, offer)) {
            continue;
        }
        let number = position as u32 + 1;
        match questions::assess(stage, prompt.unit, offer) {
            Assessed::Ability(option) => actions.extend(uses(stage.scene(), number, &option)),
            Assessed::Plain(None) => actions.push(plain(number)),
            Assessed::Plain(Some(_)) => {}
        }
    }
    if prompt.may_pass {
        actions.push(Action::Pass);
    }
    actions
}

/// As two copies of a card are.
fn is_same_use(a: &Offer, b: &Offer) -> bool {
    a.ability.is_some() && a == b
}

/// A use for each unit that it could be aimed at. One that takes several goes on to that unit's comrades.
fn uses(scene: Scene<'_>, number: u32, option: &UseOption<'_>) -> Vec<Action> {
    let UseOption { ability, targets: legal, refusal: None, .. } = option else { return Vec::new() };
    if ability.picks_own_targets() || legal.is_empty() {
        return vec![plain(number)];
    }
    let mut aims: Vec<Targets> = Vec::new();
    for (position, &first) in legal.iter().enumerate() {
        let in_turn = legal[position..].iter().chain(&legal[..position]).copied();
        let comrades = in_turn.filter(|&unit| !scene.are_enemies(first, unit));
        let mut targets: Targets = comrades.take(ability.target_count as usize).collect();
        targets.sort();
        if !aims.contains(&targets) {
            aims.push(targets);
        }
    }
    aims.into_iter().map(|targets| Action::Option { number, targets, aim: None }).collect()
}

/// Up to each of the nearest enemies, and away from the nearest of all.
fn walks(scene: Scene<'_>, turn: Turn) -> Vec<Point> {
    let metres = movement::left(scene, turn);
    let Some(from) = scene.position(turn.unit).filter(|_| metres >= SHORTEST_WALK) else { return Vec::new() };
    let is_threat = |unit: &EntityId| scene.are_enemies(turn.unit, *unit) && !scene.entity(*unit).is_down();
    let mut enemies: Vec<Point> = scene.living().filter(is_threat).filter_map(|unit| scene.position(unit)).collect();
    enemies.sort_by(|a, b| scene.measure(from, *a).total_cmp(&scene.measure(from, *b)));
    enemies.truncate(ENEMIES_APPROACHED);

    let mut goals = match &scene.rules.grid {
        Some(grid) => {
            let walks = grid.walks(scene, turn.unit, metres);
            let squares: Vec<Point> = walks.destinations().map(|square| grid.centre(square)).collect();
            goals_on_grid(scene, &squares, &enemies)
        }
        None => goals_in_the_open(from, metres, scene.rules.melee_reach.0 * WITHIN_REACH, &enemies),
    };
    goals.retain(|to| from.distance(*to) >= SHORTEST_WALK);
    goals.dedup();
    goals
}

/// `squares` are those in reach, nearest first, so of two that are as good the shorter walk is taken.
fn goals_on_grid(scene: Scene<'_>, squares: &[Point], enemies: &[Point]) -> Vec<Point> {
    let least = |cost: &dyn Fn(Point) -> f64| squares.iter().copied().min_by(|a, b| cost(*a).total_cmp(&cost(*b)));
    let room = |at| enemies.iter().map(|enemy| scene.measure(at, *enemy)).fold(f64::INFINITY, f64::min);
    let approaches = enemies.iter().filter_map(|enemy| least(&|at| scene.measure(at, *enemy)));
    approaches.chain(least(&|at| -room(at))).collect()
}

fn goals_in_the_open(from: Point, metres: f64, gap: f64, enemies: &[Point]) -> Vec<Point> {
    let toward = |enemy: Point, metres: f64| Some(from.plus(from.direction_to(enemy)?, metres));
    let approaches = enemies.iter().filter_map(|&enemy| toward(enemy, (from.distance(enemy) - gap).clamp(0.0, metres)));
    approaches.chain(enemies.first().and_then(|&nearest| toward(nearest, -metres))).collect()
}
