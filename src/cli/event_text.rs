//! Events as lines for people.

use skillforge::{Cause, Event, Mode, PowerChange, Side, UnitRef};

use super::encounter_text;
use super::output::{
    BAD, BOLD, DIM, GOOD, PLAIN, WARN, count, number, outcome_style, paint, rarity_style, say, side_style, signed,
};

/// A cue is cut off after this many bytes.
const LONGEST_CUE: usize = 100;
/// By this phase of a clash, every unit's power has been calculated.
const PHASE_AFTER_POWERS: u8 = 3;

/// Prints a stream of events. It holds back a line while the next may belong on it.
pub struct Narrator {
    /// Whether to show how each number came about.
    pub explain: bool,
    /// Of the battle that is under way.
    mode: Option<Mode>,
    pending_change: Option<SharedChange>,
    /// The last of a run of events that one line tells of: stacks of one buff, or the squares of one walk.
    pending_run: Option<Event>,
    /// The powers calculated so far, which are printed on one line.
    powers: Vec<(UnitRef, f64)>,
}

/// The same change of power, by one cause, to one or more units.
struct SharedChange {
    cause: Cause,
    text: String,
    targets: Vec<UnitRef>,
}

pub fn unit(unit: &UnitRef) -> String {
    paint(side_style(unit.side), &unit.name)
}

/// "Mira's Surge".
pub fn cause(cause: &Cause) -> String {
    let name = paint(BOLD, &cause.name);
    match &cause.unit {
        Some(holder) if !cause.name.is_empty() => format!("{}'s {name}", unit(holder)),
        Some(holder) => unit(holder),
        None => name,
    }
}

pub fn units(units: &[UnitRef]) -> String {
    units.iter().map(unit).collect::<Vec<_>>().join(", ")
}

pub fn change(change: PowerChange, value: f64) -> String {
    match change {
        PowerChange::Flat => signed(value, 0),
        PowerChange::Variance => format!("variance locked at {}", number(value, 3)),
        PowerChange::Eliminated => "eliminated".to_owned(),
        PowerChange::Set => format!("set to {}", number(value, 0)),
        _ => format!("×{}", number(value, 3)),
    }
}

/// The one event that stands for two in a row, if they are of the same thing.
fn joined(earlier: &Event, later: &Event) -> Option<Event> {
    use Event::{BuffApplied, BuffRemoved, Moved};
    let is_same = match (earlier, later) {
        (BuffApplied { unit: a, buff: x, .. }, BuffApplied { unit: b, buff: y, .. })
        | (BuffRemoved { unit: a, buff: x, .. }, BuffRemoved { unit: b, buff: y, .. }) => a == b && x == y,
        (Moved { unit: a, .. }, Moved { unit: b, .. }) => a == b,
        _ => false,
    };
    let mut joined = is_same.then(|| later.clone())?;
    if let (Moved { from: start, .. }, Moved { from, .. }) = (earlier, &mut joined) {
        *from = *start;
    }
    Some(joined)
}

impl Drop for Narrator {
    fn drop(&mut self) {
        self.flush();
    }
}

impl Narrator {
    pub fn new(explain: bool) -> Narrator {
        Narrator { explain, mode: None, pending_change: None, pending_run: None, powers: Vec::new() }
    }

    pub fn tell(&mut self, event: &Event) {
        if let Some(joined) = self.pending_run.as_ref().and_then(|earlier| joined(earlier, event)) {
            self.pending_run = Some(joined);
            return;
        }
        self.flush();
        match event {
            Event::BuffApplied { .. } | Event::BuffRemoved { .. } | Event::Moved { from: Some(_), .. } => {
                self.print_pending_change();
                self.pending_run = Some(event.clone());
            }
            Event::PowerChanged { cause, target, change: kind, value, .. } => {
                self.add_change(cause, change(*kind, *value), target);
            }
            Event::PowerCalculated { unit, power, .. } => self.powers.push((unit.clone(), *power)),
            _ => {
                self.print_pending_change();
                if let Some(line) = self.line(event) {
                    say(line);
                }
                self.follow_battle(event);
            }
        }
    }

    /// Prints the line that it is holding back.
    pub fn flush(&mut self) {
        if let Some(line) = self.pending_run.take().and_then(|event| self.line(&event)) {
            say(line);
        }
    }

    fn add_change(&mut self, cause: &Cause, text: String, target: &UnitRef) {
        if let Some(pending) = &mut self.pending_change
            && pending.cause == *cause
            && pending.text == text
        {
            pending.targets.push(target.clone());
        } else {
            self.print_pending_change();
            self.pending_change = Some(SharedChange { cause: cause.clone(), text, targets: vec![target.clone()] });
        }
    }

    fn print_pending_change(&mut self) {
        let Some(SharedChange { cause: by, text, targets }) = self.pending_change.take() else { return };
        let is_own = targets.len() == 1 && by.unit.as_ref() == targets.first();
        let whose = if is_own { String::new() } else { units(&targets) + " " };
        say(format!("  {}: {whose}{text}", cause(&by)));
    }

    /// Keeps track of the battle, after the event's own line has been printed.
    fn follow_battle(&mut self, event: &Event) {
        match event {
            Event::BattleStarted { mode, .. } => self.mode = Some(*mode),
            Event::Phase { number: PHASE_AFTER_POWERS, .. } => self.powers.clear(),
            Event::BattleEnded { .. } => self.mode = None,
            _ => {}
        }
    }

    fn line(&self, event: &Event) -> Option<String> {
        self.story_line(event)
            .or_else(|| self.battle_line(event))
            .or_else(|| encounter_text::line(event, self.explain))
            .or_else(|| self.anywhere_line(event))
    }

    /// What may happen both in and out of a battle.
    fn anywhere_line(&self, event: &Event) -> Option<String> {
        let text = match event {
            Event::Log { cause: by, text, .. } if by.kind == "ruleset" => paint(PLAIN, text),
            Event::Log { cause: by, text, .. } if by.unit.is_none() => return Some(paint(PLAIN, text)),
            Event::Log { cause: by, text, .. } => format!("{}: {}", cause(by), paint(PLAIN, text)),
            Event::BuffApplied { unit: holder, name, stacks: 1, .. } => {
                format!("{} gains {}", unit(holder), paint(BOLD, name))
            }
            Event::BuffApplied { unit: holder, name, stacks, .. } => {
                format!("{} has {} ×{stacks}", unit(holder), paint(BOLD, name))
            }
            Event::BuffRemoved { unit: holder, name, stacks: 0, expired, .. } => {
                let verb = if *expired { "wears off" } else { "is gone" };
                format!("{}'s {} {verb}", unit(holder), paint(BOLD, name))
            }
            Event::BuffRemoved { unit: holder, name, stacks, .. } => {
                format!("{}'s {} drops to ×{stacks}", unit(holder), paint(BOLD, name))
            }
            Event::ResourceChanged { unit: holder, name, by, amount, .. } => {
                let verb = if *by > 0.0 { "gains" } else { "loses" };
                let now = paint(DIM, format!("(now {})", number(*amount, 1)));
                format!("{} {verb} {} {} {now}", unit(holder), number(by.abs(), 1), paint(BOLD, name))
            }
            Event::EquipmentChanged { unit: holder, name, equipped, .. } => {
                format!("{} {} {}", unit(holder), if *equipped { "puts on" } else { "takes off" }, paint(BOLD, name))
            }
            Event::BuffResisted { unit: holder, name, .. } => {
                format!("{} has no effect on {}", paint(BOLD, name), unit(holder))
            }
            _ => return None,
        };
        let indent = match self.mode {
            None => "",
            Some(Mode::Clash) => "  ",
            Some(_) => "    ",
        };
        Some(format!("{indent}{text}"))
    }

    fn story_line(&self, event: &Event) -> Option<String> {
        Some(match event {
            Event::Text { text, .. } => paint(PLAIN, text),
            Event::Title { text, .. } => format!("\n{}", paint(BOLD.underline(), text)),
            Event::Notify { text, .. } => paint(WARN, format!("* {text}")),
            Event::SceneEntered { scene, .. } => paint(DIM, format!("[scene {scene}]")),
            Event::Chosen { text, .. } => paint(GOOD, format!("> {text}")),
            Event::Cue { command, values, arguments, .. } => {
                let named =
                    arguments.iter().map(|(key, value)| format!("{key}={}", value.as_str().unwrap_or_default()));
                let words: Vec<String> =
                    [command.to_string()].into_iter().chain(values.iter().cloned()).chain(named).collect();
                let words = words.join(" ");
                let shown = &words[..words.floor_char_boundary(LONGEST_CUE)];
                let ellipsis = if shown.len() < words.len() { "..." } else { "" };
                paint(DIM, format!("[{shown}{ellipsis}]"))
            }
            Event::Expectation { condition, passed: false, .. } => paint(BAD, format!("✗ {condition}")),
            Event::Expectation { condition, .. } => paint(DIM, format!("✓ {condition}")),
            Event::SkillGranted { name, rarity, card_type, who, .. } => {
                let card = format!(
                    "{} {}",
                    paint(rarity_style(*rarity).bold(), name),
                    paint(DIM, format!("({}, {card_type})", rarity.name()))
                );
                match who {
                    Some(who) => format!("+ {} learns {card}", paint(PLAIN, who)),
                    None => format!("+ New card: {card}"),
                }
            }
            Event::SkillRemoved { name, who, .. } => {
                format!("- {} loses {}", paint(PLAIN, who.as_deref().unwrap_or("The collection")), paint(BOLD, name))
            }
            Event::CollectionChanged { cards, totals, .. } => {
                let totals: Vec<String> = totals
                    .iter()
                    .map(|total| {
                        format!("{}{} {}", signed(total.value, 2), if total.percent { "%" } else { "" }, total.name)
                    })
                    .collect();
                let totals = if totals.is_empty() { "none".to_owned() } else { totals.join(", ") };
                format!(
                    "  Collection effect: {} {}",
                    paint(GOOD, totals),
                    paint(DIM, format!("({})", count(*cards, "card")))
                )
            }
            Event::ActionGranted { name, .. } => format!("+ New action card: {}", paint(BOLD, name)),
            Event::ActionEquipped { name, who, .. } => format!("+ {} equips {}", paint(PLAIN, who), paint(BOLD, name)),
            Event::PartyChanged { unit: member, joined: true, .. } => format!("+ {} joins the party", unit(member)),
            Event::PartyChanged { unit: member, .. } => format!("- {} leaves the party", unit(member)),
            Event::Simulated { battles, win_rate, .. } => format!(
                "The allies win {}% of {} simulated battles.",
                number(win_rate * 100.0, 1),
                number(*battles as f64, 0)
            ),
            _ => return None,
        })
    }

    fn battle_line(&self, event: &Event) -> Option<String> {
        Some(match event {
            Event::BattleStarted { mode, seed, attackers, defenders, .. } => {
                let heading = if *mode == Mode::Clash { "Clash" } else { "Encounter" };
                format!(
                    "{}: {} against {} {}",
                    paint(BOLD, heading),
                    units(attackers),
                    units(defenders),
                    paint(DIM, format!("(seed {seed})"))
                )
            }
            Event::Phase { number: PHASE_AFTER_POWERS, .. } => {
                let team = |side| {
                    let members = self.powers.iter().filter(|(member, _)| member.side == Some(side));
                    members
                        .map(|(member, power)| format!("{} {}", unit(member), number(*power, 0)))
                        .collect::<Vec<_>>()
                        .join(", ")
                };
                format!("  Power: {} | {}", team(Side::Attacker), team(Side::Defender))
            }
            Event::Suppressed { cause: by, target_side, target_name, .. } => {
                format!(
                    "  {} silences the {}'s {}",
                    cause(by),
                    paint(side_style(Some(*target_side)), target_side.name()),
                    paint(BOLD, target_name)
                )
            }
            Event::SkillLent { cause: by, target, target_name, .. } => {
                format!("  {}: {} gains {}", cause(by), unit(target), paint(BOLD, target_name))
            }
            Event::AttemptResolved { outcome, attacker_total, defender_total, .. }
                if self.mode == Some(Mode::Clash) =>
            {
                format!(
                    "  {} against {}: {}",
                    number(*attacker_total, 0),
                    number(*defender_total, 0),
                    paint(outcome_style(*outcome), outcome.name())
                )
            }
            Event::OutcomeChanged { cause: by, outcome, .. } => format!(
                "  {} makes it a {} for the attacker",
                cause(by),
                paint(outcome_style(*outcome), outcome.name())
            ),
            Event::Retry { cause: by, attempt, .. } => {
                format!("  {} calls for a retry\n{}", cause(by), paint(BOLD, format!("Attempt {attempt}")))
            }
            Event::BattleEnded { outcome, attempts, attacker_total, defender_total, .. } => {
                let measure = if self.mode == Some(Mode::Clash) { "" } else { " health left" };
                let retries = if *attempts > 1 { format!(", after {attempts} attempts") } else { String::new() };
                let totals = format!("{} to {}{measure}", number(*attacker_total, 0), number(*defender_total, 0));
                format!(
                    "{}: {} for the attacker, {totals}{retries}",
                    paint(BOLD, "Result"),
                    paint(outcome_style(*outcome), outcome.name())
                )
            }
            _ => return None,
        })
    }
}
