//! Playing an encounter at the terminal: the question, and what may be typed in answer.

mod board;
mod map;

use skillforge::{AbilityOption, Choice, Decision, FightView, Place, Point, UnitRef, UnitView};

use self::board::tag;
use super::output::{DIM, WARN, paint, say, status};

const CHOOSING: [&str; 3] = [
    "2           use ability 2; on the nearest target, or for a heal the worst hurt",
    "2 d1 d3     use it on these units, by tag or by the start of a name",
    "2 4,-1      use it at a point",
];
const MOVING: Key =
    Key { hint: "m move", help: "m d1        move up to a unit; `m 4,-1` moves to a point; both as far as you can" };
const CHARGING: Key = Key { hint: "c charge", help: "c 2         spend the turn charging ability 2" };
const SNEAKING: Key = Key { hint: "s sneak", help: "s           spend the turn sneaking" };
const PASSING: Key = Key { hint: "p pass", help: "p           end the turn, or decline" };
const LEAVING: [&str; 2] = ["Enter       let the unit decide for itself", "q           stop playing"];

/// Metres short of a unit at which a move towards it ends.
const ARMS_LENGTH: f64 = 1.5;
/// Fewer metres than this would be shown as 0, and are no move.
const SHORTEST_MOVE: f64 = 0.05;

/// A letter that only some decisions take.
struct Key {
    /// For the line under the options.
    hint: &'static str,
    /// For the list that `?` prints.
    help: &'static str,
}

/// Asks for the decision that the fight is waiting for. `read` gives the next line typed, or `None` to stop here.
pub fn ask(view: &FightView, read: &mut dyn FnMut() -> Option<String>) -> Option<Choice> {
    let decision = view.decision.as_ref()?;
    board::show(view, decision);
    loop {
        let line = read()?.to_lowercase();
        match line.as_str() {
            "q" | "quit" => return None,
            "?" | "h" | "help" => {
                board::describe(decision);
                for line in help(decision) {
                    say(format!("  {}", paint(DIM, line)));
                }
            }
            _ => match parse_choice(&line, view, decision) {
                Ok(choice) => return Some(choice),
                Err(why) => status(paint(WARN, format!("{why} Type ? for help."))),
            },
        }
    }
}

/// What may be typed for this decision.
fn help(decision: &Decision) -> Vec<&'static str> {
    CHOOSING.into_iter().chain(open_keys(decision).map(|key| key.help)).chain(LEAVING).collect()
}

fn open_keys(decision: &Decision) -> impl Iterator<Item = Key> {
    let is_turn = decision.threat.is_none() && decision.prompt.is_none();
    let keys = [
        (MOVING, decision.movement >= SHORTEST_MOVE),
        (CHARGING, is_turn && decision.options.iter().any(|option| option.chargeable)),
        (SNEAKING, decision.sneak),
        (PASSING, decision.pass),
    ];
    keys.into_iter().filter(|(_, is_open)| *is_open).map(|(key, _)| key)
}

fn parse_choice(line: &str, view: &FightView, decision: &Decision) -> Result<Choice, String> {
    // "4, -1" is one point.
    let line = line.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let words: Vec<&str> = line.split_whitespace().collect();
    let here = find(view, &decision.unit).and_then(|me| me.position);
    match words[..] {
        [] | ["a" | "auto"] => Ok(Choice::Auto),
        ["p" | "pass"] => Ok(Choice::Pass),
        ["s" | "sneak"] => Ok(Choice::Sneak),
        ["c" | "charge", number] => Ok(Choice::charge(&option(decision, number)?.ability)),
        ["m" | "move", goal] if view.grid.is_some() => step_towards(goal, view, decision),
        ["m" | "move", goal] => move_towards(goal, view, here.ok_or("This unit has no position.")?, decision.movement),
        [number, ref targets @ ..] => use_ability(option(decision, number)?, targets, view, here),
    }
}

/// A move towards a point or a unit, as far as `movement` allows.
fn move_towards(goal: &str, view: &FightView, from: Point, movement: f64) -> Result<Choice, String> {
    let (to, gap_to_leave) = match parse_point(goal) {
        Some(to) => (to, 0.0),
        None => (named(view, goal)?.position.ok_or("That unit has no position.")?, ARMS_LENGTH),
    };
    if movement < SHORTEST_MOVE {
        return Err("No movement is left.".into());
    }
    let metres = (from.distance(to) - gap_to_leave).min(movement);
    if metres < SHORTEST_MOVE {
        return Err("Already there.".into());
    }
    let share = metres / from.distance(to);
    Ok(Choice::move_to(Point::new(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share)))
}

/// On a grid: to the square in reach that is nearest to a point or a unit, by the fewest steps.
fn step_towards(goal: &str, view: &FightView, decision: &Decision) -> Result<Choice, String> {
    let to = parse_point(goal)
        .map_or_else(|| named(view, goal)?.position.ok_or("That unit has no position.".to_owned()), Ok)?;
    let squares_apart = |at: &Point| (at.x - to.x).abs().max((at.y - to.y).abs());
    let here = find(view, &decision.unit).and_then(|me| me.position);
    match here.iter().chain(&decision.squares).min_by(|a, b| squares_apart(a).total_cmp(&squares_apart(b))) {
        Some(nearest) if Some(*nearest) != here => Ok(Choice::move_to(*nearest)),
        _ if decision.squares.is_empty() => Err("No movement is left.".into()),
        _ => Err("No square in reach is nearer.".into()),
    }
}

fn option<'a>(decision: &'a Decision, number: &str) -> Result<&'a AbilityOption, String> {
    let found =
        number.trim_end_matches('.').parse::<usize>().ok().and_then(|n| decision.options.get(n.checked_sub(1)?));
    found.ok_or_else(|| format!("`{number}` is not one of the choices."))
}

fn use_ability(
    option: &AbilityOption,
    words: &[&str],
    view: &FightView,
    here: Option<Point>,
) -> Result<Choice, String> {
    if let Some(reason) = &option.refusal {
        return Err(format!("Not now: {reason}."));
    }
    if let Some(at) = words.first().and_then(|word| parse_point(word)) {
        if !option.aimed {
            return Err(format!("{} needs a unit, not a point.", option.name));
        }
        return Ok(Choice::aimed(&option.ability, at));
    }
    let mut targets: Vec<&UnitView> = words.iter().map(|word| named(view, word)).collect::<Result<_, _>>()?;
    if let Some(target) = targets.iter().find(|target| !option.targets.contains(&target.unit)) {
        return Err(format!("{} cannot be used on {} from here.", option.name, target.unit.name));
    }
    if targets.is_empty() {
        targets = default_targets(option, view, here);
    }
    let places: Vec<Place> = targets.iter().filter_map(|target| target.unit.place()).collect();
    Ok(Choice::option(option.number, places))
}

/// The nearest units in range, or for a heal the worst hurt. An ally is never picked for damage.
fn default_targets<'a>(option: &AbilityOption, view: &'a FightView, here: Option<Point>) -> Vec<&'a UnitView> {
    let mut targets: Vec<&UnitView> = option.targets.iter().filter_map(|target| find(view, target)).collect();
    if option.damage > 0.0 {
        let own_side = view.decision.as_ref().and_then(|decision| decision.unit.side);
        targets.retain(|target| target.unit.side != own_side);
    }
    let distance = |unit: &UnitView| here.zip(unit.position).map_or(0.0, |(from, to)| from.distance(to));
    let rank =
        |unit: &UnitView| if option.healing > 0.0 { unit.health.current / unit.health.max } else { distance(unit) };
    targets.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    targets.truncate(option.target_count as usize);
    targets
}

fn parse_point(word: &str) -> Option<Point> {
    let (x, y) = word.trim_matches(['(', ')']).split_once(',')?;
    let at = Point::new(x.parse().ok()?, y.parse().ok()?);
    (at.x.is_finite() && at.y.is_finite()).then_some(at)
}

fn find<'a>(view: &'a FightView, unit: &UnitRef) -> Option<&'a UnitView> {
    view.units.iter().find(|known| known.unit == *unit)
}

/// The unit still in the fight that has this tag, or else whose name begins so.
fn named<'a>(view: &'a FightView, word: &str) -> Result<&'a UnitView, String> {
    let standing = || board::listed(view);
    let by_name = || standing().find(|unit| unit.unit.name.to_lowercase().starts_with(word));
    standing()
        .find(|unit| tag(&unit.unit) == word)
        .or_else(by_name)
        .ok_or_else(|| format!("Nobody standing is called `{word}`."))
}
