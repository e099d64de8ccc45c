//! Playing an encounter at the terminal: the question, and what may be typed in answer.

mod board;

use skillforge::{AbilityOption, Choice, Decision, FightView, Place, Point, UnitRef, UnitView};

use self::board::tag;
use super::output::{DIM, WARN, paint, say, status};

const HELP: &str = "\
  2           use ability 2; on the nearest target, or for a heal the worst hurt
  2 d1 d3     use it on these units, by tag or by the start of a name
  2 4,-1      use it at a point
  m d1        move up to a unit; `m 4,-1` moves to a point; both as far as you can
  c 2         spend the turn charging ability 2
  s           spend the turn sneaking
  p           end the turn, or decline to react
  Enter       let the unit decide for itself
  q           stop playing";

/// Metres short of a unit at which a move towards it ends.
const ARMS_LENGTH: f64 = 1.5;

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
                HELP.lines().for_each(|line| say(format!("  {}", paint(DIM, line.trim_start()))));
            }
            _ => match understand(&line, view, decision) {
                Ok(choice) => return Some(choice),
                Err(why) => status(paint(WARN, format!("{why} Type ? for help."))),
            },
        }
    }
}

fn understand(line: &str, view: &FightView, decision: &Decision) -> Result<Choice, String> {
    // "4, -1" is one point.
    let line = line.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let words: Vec<&str> = line.split_whitespace().collect();
    let here = find(view, &decision.unit).and_then(|me| me.position);
    match words[..] {
        [] | ["a" | "auto"] => Ok(Choice::Auto),
        ["p" | "pass"] => Ok(Choice::Pass),
        ["s" | "sneak"] => Ok(Choice::Sneak),
        ["c" | "charge", number] => Ok(Choice::charge(&option(decision, number)?.ability)),
        ["m" | "move", goal] => {
            let from = here.ok_or("This unit has no position.")?;
            let (to, short) = match point(goal) {
                Some(to) => (to, 0.0),
                None => (named(view, goal)?.position.ok_or("That unit has no position.")?, ARMS_LENGTH),
            };
            let metres = (from.distance(to) - short).min(decision.movement);
            if metres < 0.05 {
                return Err(if decision.movement < 0.05 { "No movement is left." } else { "Already there." }.into());
            }
            let share = metres / from.distance(to);
            Ok(Choice::move_to(Point::new(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share)))
        }
        [number, ref rest @ ..] => aim(option(decision, number)?, rest, view, here),
    }
}

fn option<'a>(decision: &'a Decision, number: &str) -> Result<&'a AbilityOption, String> {
    let found =
        number.trim_end_matches('.').parse::<usize>().ok().and_then(|n| decision.options.get(n.checked_sub(1)?));
    found.ok_or_else(|| format!("`{number}` is not one of the choices."))
}

fn aim(option: &AbilityOption, words: &[&str], view: &FightView, here: Option<Point>) -> Result<Choice, String> {
    if let Some(reason) = &option.refusal {
        return Err(format!("Not now: {reason}."));
    }
    if let Some(at) = words.first().and_then(|word| point(word)) {
        return match option.aimed {
            true => Ok(Choice::aimed(&option.ability, at)),
            false => Err(format!("{} needs a unit, not a point.", option.name)),
        };
    }
    let mut targets: Vec<&UnitView> = words.iter().map(|word| named(view, word)).collect::<Result<_, _>>()?;
    if let Some(target) = targets.iter().find(|target| !option.targets.contains(&target.unit)) {
        return Err(format!("{} cannot be used on {} from here.", option.name, target.unit.name));
    }
    if targets.is_empty() {
        let own_side = view.decision.as_ref().and_then(|decision| decision.unit.side);
        let in_range = option.targets.iter().filter_map(|target| find(view, target));
        let spares = |target: &&UnitView| option.damage > 0.0 && target.unit.side == own_side;
        targets = in_range.filter(|target| !spares(target)).collect();
        let distance = |unit: &UnitView| here.zip(unit.position).map_or(0.0, |(from, to)| from.distance(to));
        let rank =
            |unit: &UnitView| if option.healing > 0.0 { unit.health.current / unit.health.max } else { distance(unit) };
        targets.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        targets.truncate(option.target_count as usize);
    }
    Ok(Choice::ability(
        &option.ability,
        targets.iter().filter_map(|target| target.unit.place()).collect::<Vec<Place>>(),
    ))
}

fn point(word: &str) -> Option<Point> {
    let (x, y) = word.trim_matches(['(', ')']).split_once(',')?;
    Some(Point::new(x.parse().ok()?, y.parse().ok()?)).filter(|at| at.x.is_finite() && at.y.is_finite())
}

fn find<'a>(view: &'a FightView, unit: &UnitRef) -> Option<&'a UnitView> {
    view.units.iter().find(|known| known.unit == *unit)
}

fn named<'a>(view: &'a FightView, word: &str) -> Result<&'a UnitView, String> {
    let standing = || view.units.iter().filter(|unit| unit.standing);
    let by_name = || standing().find(|unit| unit.unit.name.to_lowercase().starts_with(word));
    standing()
        .find(|unit| tag(&unit.unit) == word)
        .or_else(by_name)
        .ok_or_else(|| format!("Nobody standing is called `{word}`."))
}
