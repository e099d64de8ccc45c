//! `ctx:ask`. A rulebook may ask in every round, so its questions are read where they lie, and not copied first.

use smallvec::SmallVec;

use super::agenda::{manner, price};
use super::arguments::{Api, Options};
use super::{Class, describe};
use crate::battle::encounter::questions::{self, Asking, Offer, Prompt};
use crate::battle::encounter::{Manner, options};
use crate::content::{Ability, AbilityId, Data, Item};
use crate::id::EntityId;
use crate::script::convert;
use crate::script::raw::{Handle, Slot};
use crate::{Diagnostic, Id, Result};

const QUESTION_KEYS: [&str; 5] = ["unit", "prompt", "abilities", "options", "pass"];
const OFFER_KEYS: [&str; 8] = ["ability", "rank", "free", "target", "label", "text", "refusal", "value"];
/// What a question or an option counts for, beside its texts and its data.
const ITEM_BYTES: usize = 32;

/// One of [`QUESTION_KEYS`].
enum Key {
    Unit,
    Prompt,
    Abilities,
    Options,
    Pass,
}

impl Key {
    #[inline]
    fn named(name: &[u8]) -> Option<Key> {
        match name {
            b"unit" => Some(Key::Unit),
            b"prompt" => Some(Key::Prompt),
            b"abilities" => Some(Key::Abilities),
            b"options" => Some(Key::Options),
            b"pass" => Some(Key::Pass),
            _ => None,
        }
    }
}

impl Api<'_, '_, '_, '_> {
    pub(super) fn ask(&mut self) -> Result<()> {
        let call = self.call()?;
        if !self.is_table(1) {
            return Err(self.mismatch(1, "a question, as in `{ unit = unit, prompt = \"Pick\", options = { ... } }`"));
        }
        let asking = Reader { api: self, room: self.context().content().limits.script_data_bytes }.asking(2)?;
        let step = self.text(2)?;
        let data = self.arguments_from(3)?;
        self.act_alone(price::QUEUE, |stage| questions::ask(stage, &call, asking, step, data))
    }
}

/// Each method takes an absolute index of the stack.
struct Reader<'r, 's, 'f, 'a, 'b> {
    api: &'r Api<'s, 'f, 'a, 'b>,
    /// In bytes, for all the questions together.
    room: usize,
}

impl Reader<'_, '_, '_, '_, '_> {
    fn asking(&mut self, index: i32) -> Result<Asking> {
        let stack = self.api.stack;
        let refuse_text = || if stack.slot(-2) == Slot::Text { Err(()) } else { Ok(()) };
        if stack.length(index) > 0 || stack.each_pair(index, refuse_text).is_ok() {
            let mut prompts = Vec::with_capacity(self.most_items(index));
            self.add_items(index, "questions", Reader::prompt, &mut prompts)?;
            Ok(Asking::Several(prompts))
        } else {
            self.prompt(index).map(Asking::One)
        }
    }

    #[inline]
    fn most_items(&self, index: i32) -> usize {
        self.api.stack.length(index).min(self.room / ITEM_BYTES)
    }

    /// Adds the items of a list by their numbers. A nil among them is left out.
    #[inline]
    fn add_items<T>(
        &mut self,
        index: i32,
        what: &str,
        read: impl Fn(&mut Self, i32) -> Result<T>,
        items: &mut Vec<T>,
    ) -> Result<()> {
        let stack = self.api.stack;
        let key = stack.top() + 1;
        let mut numbers = SmallVec::<[f64; 16]>::new();
        stack.each_pair(index, || {
            let Slot::Number(number) = stack.slot(key) else {
                let message = format!("the list of {what} has the key `{}`", stack.key_name(key));
                return Err(
                    Diagnostic::error(message).with_hint("write a list without keys, as in `{ first, second }`")
                );
            };
            self.count(ITEM_BYTES)?;
            numbers.push(number);
            items.push(read(self, key + 1)?);
            Ok(())
        })?;
        if !numbers.is_sorted() {
            let added = items.len() - numbers.len();
            let mut numbered: Vec<(f64, T)> = numbers.into_iter().zip(items.drain(added..)).collect();
            numbered.sort_by(|a, b| a.0.total_cmp(&b.0));
            items.extend(numbered.into_iter().map(|(_, item)| item));
        }
        Ok(())
    }

    #[inline]
    fn count(&mut self, bytes: usize) -> Result<()> {
        let too_much = || convert::too_much("ask", self.api.context().content().limits.script_data_bytes);
        self.room = self.room.checked_sub(bytes).ok_or_else(too_much)?;
        self.api.charge(bytes / 8)
    }

    fn prompt(&mut self, index: i32) -> Result<Prompt> {
        let stack = self.api.stack;
        if !stack.is_table(index) {
            let error = Diagnostic::error(format!("a question cannot be {}", describe(stack, index)));
            return Err(error.with_hint(format!("a question takes {}", QUESTION_KEYS.join(", "))));
        }
        // The options come after the abilities, so their list waits in this slot.
        stack.push_nil();
        let list = stack.top();
        let key = list + 1;
        let value = key + 1;
        let mut unit = None;
        let mut text = Id::default();
        let mut offers_abilities = false;
        let mut may_pass = false;
        stack.each_pair(index, || {
            match stack.with_bytes(key, Key::named).flatten() {
                Some(Key::Unit) => unit = Some(self.unit(value).ok_or_else(|| Options::wrong("unit", "a unit"))??),
                Some(Key::Prompt) => text = self.text(value)?,
                Some(Key::Abilities) => offers_abilities = self.flag(value, "abilities")?,
                Some(Key::Options) if !stack.is_table(value) => return Err(needs_options()),
                Some(Key::Options) => stack.replace(list),
                Some(Key::Pass) => may_pass = stack.slot(value) != Slot::Bool(false),
                None => return Err(Options::unknown(&stack.key_name(key), "a question", &QUESTION_KEYS)),
            }
            Ok(())
        })?;
        let unit = unit.ok_or_else(|| {
            Diagnostic::error("a question needs the `unit` that answers it")
                .with_hint("write `{ unit = self.owner, ... }`")
        })?;
        if !offers_abilities && !stack.is_table(list) {
            return Err(needs_options());
        }
        let scene = self.api.scene();
        let abilities = if offers_abilities { options::abilities_of(scene, unit) } else { options::Abilities::new() };
        self.count(abilities.len() * ITEM_BYTES)?;
        let mut offers = Vec::with_capacity(abilities.len() + self.most_items(list));
        offers.extend(abilities.iter().map(|&ability| offer_of(&scene.content.abilities[ability])));
        self.add_items(list, "options", Reader::offer, &mut offers)?;
        stack.pop();
        Ok(Prompt { unit, text, offers, may_pass })
    }

    fn flag(&self, index: i32, key: &str) -> Result<bool> {
        match self.api.stack.slot(index) {
            Slot::Bool(truth) => Ok(truth),
            _ => Err(Options::wrong(key, "`true` or `false`")),
        }
    }

    /// `None` for what is no unit.
    #[inline]
    fn unit(&self, index: i32) -> Option<Result<EntityId>> {
        let Handle { class, index } = self.api.stack.handle(index);
        (class == Class::Unit as u8).then(|| self.api.context().check_unit(EntityId(index)))
    }

    fn text(&mut self, index: i32) -> Result<Id> {
        self.count(self.api.stack.length(index))?;
        self.api.stack.id(index, usize::MAX).ok_or_else(|| Options::wrong("prompt", "a text"))
    }

    #[inline]
    fn offer(&mut self, index: i32) -> Result<Offer> {
        match self.api.stack.slot(index) {
            Slot::Text => {
                let ability = self.api.ability_at(index, || self.offered_ability(&self.api.text(index - 1)?))?;
                Ok(offer_of(ability))
            }
            _ => match self.unit(index) {
                Some(unit) => Ok(Offer { target: Some(unit?), ..plain_offer() }),
                None => self.detailed_offer(convert::read(self.api.stack, index, "an option")?),
            },
        }
    }

    fn detailed_offer(&mut self, table: Data) -> Result<Offer> {
        self.count(table.weight())?;
        let option = Options::checked(table, "an option", &OFFER_KEYS)?;
        let ability = option.text("ability")?.map(|id| self.offered_ability(&id)).transpose()?;
        let offer = Offer {
            ability: ability.map(|key| self.api.context().content().abilities[key].meta.id().clone()),
            manner: manner(&option)?,
            target: self.api.unit_under(&option, "target")?,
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

    fn offered_ability(&self, id: &Id) -> Result<AbilityId> {
        let abilities = &self.api.context().content().abilities;
        abilities.find(id).ok_or_else(|| {
            abilities.unknown(id).with_note(format!("an option that is no ability is written `{{ label = \"{id}\" }}`"))
        })
    }
}

#[inline]
fn plain_offer() -> Offer {
    Offer { manner: Manner { is_scripted: true, ..Manner::default() }, ..Offer::default() }
}

#[inline]
fn offer_of(ability: &Item<Ability>) -> Offer {
    Offer { ability: Some(ability.meta.id().clone()), ..plain_offer() }
}

#[cold]
fn needs_options() -> Diagnostic {
    Diagnostic::error("a question needs a list of `options`, or `abilities = true`")
        .with_hint("each option is an ability's id, a unit, or a table such as `{ label = \"Yes\" }`")
}
