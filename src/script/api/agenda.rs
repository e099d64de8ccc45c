//! The members that drive a fight: steps, questions, uses, turns and declared hooks.

use smallvec::SmallVec;

use super::arguments::{Api, Options};
use super::members;
use crate::battle::declared::Listeners;
use crate::battle::encounter::Manner;
use crate::battle::encounter::questions::{self, Asking, Offer, Prompt};
use crate::battle::encounter::script_steps::{self, WantedUse};
use crate::battle::encounter::targeting::Targets;
use crate::content::{Answers, Data};
use crate::event::{Outcome, Side, Step};
use crate::id::EntityId;
use crate::world::bounded;
use crate::{Diagnostic, Id, Result};

const QUESTION_KEYS: [&str; 4] = ["unit", "prompt", "options", "pass"];
const OFFER_KEYS: [&str; 8] = ["ability", "rank", "free", "target", "label", "text", "refusal", "value"];
/// After its own come the rest of an answer's, so that one can be handed on.
const USE_KEYS: [&str; 10] =
    ["target", "targets", "aim", "rank", "free", "unit", "ability", "number", "label", "value"];
const MOST_ARGUMENTS: i32 = 16;
const LONGEST_LABEL: usize = 200;

/// What members cost, in steps.
mod price {
    pub const QUEUE: usize = 50;
    pub const CALL: usize = 20;
    pub const EXPLAIN: usize = 100;
}

members! { CONTEXT:
    /// Has this script's function `step` run with `data`, once the step under way is done and before all that was waiting.
    "queue" "(step: string, data: any?)" => |api| api.queue()?,
    /// Queues a question, or a list of them that are answered in secret. `step` then gets the `Answer`, or the list, and `data`.
    "ask" "(question: Question|Question[], step: string, data: any?)" => |api| api.ask()?,
    /// Ends the fight once the step under way is done. The result is for `side`; else for the owner's, and in the rules the attacker's.
    "finish" "(result: Result, side: Side?)" => |api| api.finish()?,
    /// Calls a declared hook on what every unit on the field holds, and on the rules. Gives what its `Answer` says.
    "call" "(hook: string, ...: any): any" => |api| api.call_declared(None)?,
    /// Adds a step for `--explain` to the number that is being worked out, and gives `value` back.
    "explain" "(label: string, value: number): number" => |api| api.explain()?,
}

members! { UNIT:
    /// Queues its use of any ability, which it pays for unless that is `free`. A use that is refused is an event.
    "use" "(ability: string, options: UseOptions|Answer|nil)" => |api| api.order_use()?,
    /// Queues a turn for it, after the one that is under way.
    "take_turn" "()" => |api| api.take_turn()?,
    /// Calls a declared hook on what it holds, and on the rules. Gives what the hook's `Answer` says.
    "call" "(hook: string, ...: any): any" => |api| api.call_declared(Some(api.me()))?,
}

impl Api<'_, '_, '_, '_> {
    fn queue(&mut self) -> Result<()> {
        let call = self.call()?;
        let step = self.text(1)?;
        let data = self.data(2)?;
        self.act_alone(price::QUEUE, |stage| script_steps::queue(stage, &call, step, data))
    }

    fn finish(&mut self) -> Result<()> {
        let call = self.call()?;
        let word = self.text(1)?;
        let outcome = Outcome::ALL.iter().find(|outcome| outcome.name() == word.as_str());
        let outcome = outcome.ok_or_else(|| self.mismatch(1, "\"WIN\", \"LOSS\" or \"DRAW\""))?;
        let side = match call.owner.filter(|_| call.role != crate::battle::Role::Rules) {
            _ if self.is_given(2) => self.side(2)?,
            owner => owner.and_then(|owner| self.scene().side(owner)).unwrap_or(Side::Attacker),
        };
        self.act_alone(price::QUEUE, |stage| script_steps::finish(stage, &call, outcome.seen_by(side)))
    }

    fn take_turn(&mut self) -> Result<()> {
        let call = self.call()?;
        let unit = self.me();
        self.act_alone(price::QUEUE, |stage| script_steps::give_turn(stage, &call, unit))
    }

    fn order_use(&mut self) -> Result<()> {
        let call = self.call()?;
        let ability = self.context().content().abilities.require(&self.text(1)?)?.meta.id().clone();
        let options = self.options(2, &USE_KEYS)?;
        let targets = match options.0.get("targets") {
            Data::Nil => self.unit_under(&options, "target")?.map(|target| Targets::from_slice(&[target])),
            Data::Table(items) => {
                Some(items.iter().map(|(_, item)| self.unit_in(item, "targets")).collect::<Result<_>>()?)
            }
            _ => return Err(Options::wrong("targets", "a list of units")),
        };
        let aim = self.point(options.0.get("aim"))?;
        let wanted = WantedUse { user: self.me(), ability, targets, aim, manner: manner(&options)? };
        self.act_alone(price::QUEUE, |stage| script_steps::order(stage, &call, wanted))
    }

    fn unit_in(&self, given: &Data, key: &str) -> Result<EntityId> {
        self.context().check_unit(given.entity().ok_or_else(|| Options::wrong(key, "a unit"))?)
    }

    pub(super) fn unit_under(&self, options: &Options, key: &str) -> Result<Option<EntityId>> {
        match options.0.get(key) {
            Data::Nil => Ok(None),
            given => self.unit_in(given, key).map(Some),
        }
    }

    fn explain(&mut self) -> Result<f64> {
        let value = self.number(2)?;
        self.charge(price::EXPLAIN)?;
        let label = self.text(1)?;
        let stage = self.frame.context.consult(self.member.name)?;
        if stage.cx.log.recording {
            let label = stage.cx.content.phrase(&label);
            self.frame.first_explained.get_or_insert(stage.explained.len());
            stage
                .explained
                .push(Step { label: label[..label.floor_char_boundary(LONGEST_LABEL)].into(), value: bounded(value) });
        }
        Ok(value)
    }

    #[inline]
    fn call_declared(&mut self, unit: Option<EntityId>) -> Result<Data> {
        let content = self.context().content();
        let hook = match self.stack.with_text(2, |name| content.hooks.find(name)).flatten() {
            Some(key) => &content.hooks[key],
            None => content.declared_hook(&self.text(1)?)?,
        };
        self.charge(price::CALL + if unit.is_some() { 0 } else { self.context().world().entities().len() })?;
        let count = self.stack.top() - 2;
        if count > MOST_ARGUMENTS {
            return Err(Diagnostic::error(format!("this is past the limit of {MOST_ARGUMENTS} arguments for a hook"))
                .with_hint("pass a table"));
        }
        let listeners = Listeners::of(self.scene(), hook, unit);
        if listeners.is_empty() {
            return if hook.answers == Answers::Chained { self.data(2) } else { Ok(Data::Nil) };
        }
        let mut arguments = SmallVec::<[Data; 4]>::new();
        for argument in 0..count {
            arguments.push(self.data(argument + 2)?);
        }
        let purity = self.context().purity();
        self.change(0, |context, name| Ok(listeners.call(context.consult(name)?, hook, purity, &arguments)))
    }
}

/// Questions.
impl Api<'_, '_, '_, '_> {
    fn ask(&mut self) -> Result<()> {
        let call = self.call()?;
        if !self.is_table(1) {
            return Err(self.mismatch(1, "a question, as in `{ unit = unit, prompt = \"Pick\", options = { ... } }`"));
        }
        let asking = match self.data(1)? {
            Data::Table(items) if items.iter().all(|(key, _)| matches!(key, Data::Number(_))) => {
                Asking::Several(items.into_iter().map(|(_, question)| self.prompt(question)).collect::<Result<_>>()?)
            }
            question => Asking::One(self.prompt(question)?),
        };
        let step = self.text(2)?;
        let data = self.data(3)?;
        self.act_alone(price::QUEUE, |stage| questions::ask(stage, &call, asking, step, data))
    }

    fn prompt(&self, question: Data) -> Result<Prompt> {
        let question = Options::checked(question, "a question", &QUESTION_KEYS)?;
        let unit = self.unit_under(&question, "unit")?.ok_or_else(|| {
            Diagnostic::error("a question needs the `unit` that answers it")
                .with_hint("write `{ unit = self.owner, ... }`")
        })?;
        let Data::Table(options) = question.0.get("options") else {
            return Err(Diagnostic::error("a question needs a list of `options`")
                .with_hint("each is an ability's id, a unit, or a table such as `{ label = \"Yes\" }`"));
        };
        let mut offers = Vec::with_capacity(options.len());
        for (_, option) in options {
            offers.push(self.offer(option)?);
        }
        let text = question.text("prompt")?.unwrap_or_default();
        Ok(Prompt { unit, text, offers, may_pass: question.flag("pass") })
    }

    #[inline]
    fn offer(&self, option: &Data) -> Result<Offer> {
        let plain = Offer { manner: Manner { is_scripted: true, ..Manner::default() }, ..Offer::default() };
        match option {
            Data::Text(id) => return Ok(Offer { ability: Some(self.offered_ability(id)?), ..plain }),
            Data::Entity(unit) => return Ok(Offer { target: Some(self.context().check_unit(*unit)?), ..plain }),
            _ => {}
        }
        let option = Options::checked(option.clone(), "an option", &OFFER_KEYS)?;
        let offer = Offer {
            ability: option.text("ability")?.map(|id| self.offered_ability(&id)).transpose()?,
            manner: manner(&option)?,
            target: self.unit_under(&option, "target")?,
            label: option.text("label")?,
            text: option.text("text")?,
            refusal: option.text("refusal")?,
            value: option.0.get("value").clone(),
        };
        if offer.ability.is_none() && offer.target.is_none() && offer.label.is_none() {
            return Err(Diagnostic::error("an option needs an `ability`, a `target` or a `label`")
                .with_hint("players must be able to tell what it is"));
        }
        Ok(offer)
    }

    #[inline]
    fn offered_ability(&self, id: &Id) -> Result<Id> {
        let abilities = &self.context().content().abilities;
        abilities.get(id).map(|ability| ability.meta.id().clone()).ok_or_else(|| {
            abilities.unknown(id).with_note(format!("an option that is no ability is written `{{ label = \"{id}\" }}`"))
        })
    }
}

fn manner(options: &Options) -> Result<Manner> {
    let rank = options.amount("rank")?.map(|rank| (rank as u32).max(1));
    Ok(Manner { rank, is_free: options.flag("free"), is_scripted: true })
}
