//! Questions that scripts put to units. A person, a host and a policy all answer them as they answer any decision.

use serde::{Deserialize, Serialize};

use super::agenda::Step;
use super::options::UseOption;
use super::script_steps::{self, ScriptStep, StepData};
use super::targeting::Targets;
use super::{Action, Manner, Refusal, options, targeting};
use crate::battle::{Arg, Call, Field, Record, Scene, Stage};
use crate::content::Data;
use crate::event::Point;
use crate::id::EntityId;
use crate::{Diagnostic, Id, Result};

/// Questions that are asked together. Nothing shows an answer until all are in.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::battle) struct Ask {
    prompts: Vec<Prompt>,
    /// To the first so many.
    answers: Vec<Answer>,
    /// Whether the step gets a list of answers, or the only one.
    is_list: bool,
    pub(super) resume: ScriptStep,
}

/// One question to one unit.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Prompt {
    pub unit: EntityId,
    pub text: Id,
    pub offers: Vec<Offer>,
    pub may_pass: bool,
}

/// One option of a question.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Offer {
    /// With one, the option is open only while that could be used, and the answer has its targets.
    pub ability: Option<Id>,
    pub manner: Manner,
    /// The unit that it stands for, or the only one that its ability may go to.
    pub target: Option<EntityId>,
    pub label: Option<Id>,
    pub text: Option<Id>,
    pub refusal: Option<Id>,
    pub value: Data,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Answer {
    /// Of the offer that was taken, from 1. `None` for a pass.
    number: Option<u32>,
    targets: Targets,
    aim: Option<Point>,
}

/// An offer as things stand.
pub(super) enum Assessed<'a> {
    Ability(UseOption<'a>),
    Plain(Option<Refusal>),
}

impl Assessed<'_> {
    pub fn refusal(&self) -> Option<&Refusal> {
        match self {
            Assessed::Ability(option) => option.refusal.as_ref(),
            Assessed::Plain(refusal) => refusal.as_ref(),
        }
    }
}

impl Ask {
    pub(super) fn open_prompt(&self) -> Option<&Prompt> {
        self.prompts.get(self.answers.len())
    }

    /// Takes back the answers so far, each with the unit that gave it.
    pub(super) fn take_answers(&mut self) -> Vec<(EntityId, Answer)> {
        self.prompts.iter().map(|prompt| prompt.unit).zip(self.answers.drain(..)).collect()
    }

    /// Answers the first open question with an answer that is known to fit it.
    pub(super) fn give_answer(&mut self, answer: Answer) {
        self.answers.push(answer);
    }

    pub(super) fn units(&self) -> impl Iterator<Item = EntityId> {
        let targets = self.prompts.iter().flat_map(|prompt| &prompt.offers).filter_map(|offer| offer.target);
        let chosen = self.answers.iter().flat_map(|answer| answer.targets.iter().copied());
        self.prompts.iter().map(|prompt| prompt.unit).chain(targets).chain(chosen).chain(self.resume.by.owner)
    }

    /// Runs the step that takes the answers.
    pub(super) fn resume(&self, stage: &mut Stage<'_>) {
        let answers = self.prompts.iter().zip(&self.answers);
        let records: Vec<Record<'_>> = answers.map(|(prompt, answer)| answer.record(prompt)).collect();
        let answers = match &records[..] {
            [only] if !self.is_list => Arg::Record(only),
            list => Arg::Records(list),
        };
        script_steps::run(stage, &self.resume, Some(answers));
    }
}

/// One question, or a list of them.
pub(crate) enum Asking {
    One(Prompt),
    Several(Vec<Prompt>),
}

/// Queues questions, and the running script's function `step` after them.
pub(crate) fn ask(stage: &mut Stage<'_>, call: &Call, asking: Asking, step: Id, data: StepData) -> Result<()> {
    let (prompts, is_list) = match asking {
        Asking::One(prompt) => (vec![prompt], false),
        Asking::Several(prompts) => (prompts, true),
    };
    let is_impossible =
        |prompt: &&Prompt| !prompt.may_pass && prompt.offers.iter().all(|offer| offer.refusal.is_some());
    if let Some(prompt) = prompts.iter().find(is_impossible) {
        let unit = stage.scene().name(prompt.unit);
        return Err(Diagnostic::error(format!("{unit} cannot answer this question, as it has no option that is open"))
            .with_hint("ask only when there is something to choose, or add `pass = true`"));
    }
    let resume = ScriptStep::new(stage, call, step, data)?;
    let ask = Ask { answers: Vec::with_capacity(prompts.len()), prompts, is_list, resume };
    script_steps::enqueue(stage, call, "ask", Step::Ask(Box::new(ask)))
}

pub(super) fn assess<'a>(stage: &mut Stage<'a>, unit: EntityId, offer: &Offer) -> Assessed<'a> {
    let withheld = offer.refusal.clone().map(Refusal::Withheld);
    let Some(id) = &offer.ability else { return Assessed::Plain(withheld) };
    let Some(ability) = stage.cx.content.abilities.get(id) else {
        return Assessed::Plain(Some(Refusal::UnknownAbility(id.clone())));
    };
    let mut option = options::assess(stage, unit, ability, offer.manner);
    option.chargeable = false;
    if let Some(target) = offer.target {
        option.targets.retain(|legal| *legal == target);
        if option.targets.is_empty() {
            option.refusal.get_or_insert(Refusal::OutOfRange(target, ability.key));
        }
    }
    option.refusal = withheld.or(option.refusal);
    Assessed::Ability(option)
}

/// A question whose options have all closed since it was put can be passed too.
pub(super) fn may_pass(stage: &mut Stage<'_>, prompt: &Prompt) -> bool {
    prompt.may_pass || first_open(stage, prompt).is_none()
}

/// What a policy that would rather pass takes, where it may not.
pub(super) fn first_open(stage: &mut Stage<'_>, prompt: &Prompt) -> Option<Action> {
    (1..).zip(&prompt.offers).find_map(|(number, offer)| {
        let targets = match assess(stage, prompt.unit, offer) {
            assessed if assessed.refusal().is_some() => return None,
            Assessed::Ability(option) => option.targets.into_iter().take(1).collect(),
            Assessed::Plain(_) => Targets::new(),
        };
        Some(Action::Option { number, targets, aim: None })
    })
}

/// Answers the first question that is still open.
pub(super) fn answer(stage: &mut Stage<'_>, ask: &mut Ask, action: &Action) -> Result<(), Refusal> {
    let prompt = ask.open_prompt().ok_or(Refusal::NoDecision)?;
    let answer = match action {
        Action::Option { number, targets, aim } => take(stage, prompt, *number, targets, *aim)?,
        Action::Use { ability, targets, aim } => take_ability(stage, prompt, ability, targets, *aim)?,
        Action::Pass if may_pass(stage, prompt) => Answer::default(),
        _ => return Err(Refusal::MustChoose),
    };
    ask.answers.push(answer);
    Ok(())
}

/// Takes the first option with this ability that is open.
fn take_ability(
    stage: &mut Stage<'_>,
    prompt: &Prompt,
    ability: &Id,
    named: &[EntityId],
    aim: Option<Point>,
) -> Result<Answer, Refusal> {
    let abilities = &stage.cx.content.abilities;
    let id = abilities.current_id(ability);
    let mut first_refusal = None;
    for (number, offer) in (1..).zip(&prompt.offers) {
        if offer.ability.as_ref().is_some_and(|offered| abilities.current_id(offered) == id) {
            match take(stage, prompt, number, named, aim) {
                Ok(answer) => return Ok(answer),
                Err(refusal) => first_refusal.get_or_insert(refusal),
            };
        }
    }
    Err(first_refusal.unwrap_or_else(|| Refusal::NotOffered(ability.clone())))
}

fn take(
    stage: &mut Stage<'_>,
    prompt: &Prompt,
    number: u32,
    named: &[EntityId],
    aim: Option<Point>,
) -> Result<Answer, Refusal> {
    let offer = prompt.offers.get((number as usize).wrapping_sub(1)).ok_or(Refusal::NoSuchOption(number))?;
    let assessed = assess(stage, prompt.unit, offer);
    accept(stage.scene(), prompt, number, assessed, named, aim)
}

/// The same for an offer that has just been assessed.
#[inline]
pub(super) fn accept(
    scene: Scene<'_>,
    prompt: &Prompt,
    number: u32,
    assessed: Assessed<'_>,
    named: &[EntityId],
    aim: Option<Point>,
) -> Result<Answer, Refusal> {
    let offer = &prompt.offers[number as usize - 1];
    match assessed {
        Assessed::Ability(UseOption { refusal: Some(refusal), .. }) | Assessed::Plain(Some(refusal)) => Err(refusal),
        Assessed::Plain(None) => {
            Ok(Answer { number: Some(number), targets: Targets::from_slice(offer.target.as_slice()), aim: None })
        }
        Assessed::Ability(UseOption { ability, targets: legal, .. }) => {
            if let Some(&stray) = named.iter().find(|named| offer.target.is_some_and(|only| only != **named)) {
                return Err(Refusal::WrongTarget(stray, ability.key));
            }
            let named = if named.is_empty() && aim.is_none() && legal.len() == 1 { &legal[..] } else { named };
            let aim = aim.map(Point::on_the_field);
            let targets = targeting::check_aim(scene, prompt.unit, ability, named, aim)?;
            Ok(Answer { number: Some(number), targets, aim })
        }
    }
}

impl Answer {
    /// As the step gets it.
    #[inline]
    fn record<'a>(&'a self, prompt: &'a Prompt) -> Record<'a> {
        let offer = self.number.and_then(|number| prompt.offers.get((number as usize).wrapping_sub(1)));
        let ability = offer.and_then(|offer| offer.ability.as_ref());
        let manner = offer.map(|offer| offer.manner).unwrap_or_default();
        let flag = |is_set| if is_set { Field::Bool(true) } else { Field::Nil };
        let whole = |number: Option<u32>| number.map_or(Field::Nil, |number| Field::Number(number.into()));
        let may_have_several = ability.is_some() && !self.targets.is_empty();
        Record::Answer([
            Field::Unit(prompt.unit),
            whole(self.number),
            self.targets.first().copied().map_or(Field::Nil, Field::Unit),
            ability.map_or(Field::Nil, Field::Text),
            if may_have_several { Field::Units(&self.targets) } else { Field::Nil },
            offer.and_then(|offer| offer.label.as_ref()).map_or(Field::Nil, Field::Text),
            offer.map_or(Field::Nil, |offer| Field::Data(&offer.value)),
            self.aim.map_or(Field::Nil, Field::Point),
            flag(manner.is_free),
            whole(manner.rank),
            flag(offer.is_none()),
        ])
    }
}
