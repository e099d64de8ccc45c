//! The functions with which a scenario reads a fight, and what units hold. Each gives way to a mod's or the host's
//! function of the same name.

use super::fight_actions::options_meant;
use super::functions::Takes::{self, Item, Ranked, Text, Who};
use super::functions::Words;
use crate::battle::Decision;
use crate::battle::encounter::shown::{Board, in_words};
use crate::content::{Data, Kind};
use crate::expr::number_text;
use crate::id::EntityId;
use crate::{Result, Value};

pub(super) const STANDBY: [(&str, &[Takes]); 17] = [
    ("resource", &[Who, Item(Kind::Resource)]),
    ("uses", &[Who, Item(Kind::Ability)]),
    ("rank", &[Who, Ranked]),
    ("has_tag", &[Who, Text]),
    ("wears", &[Who, Item(Kind::Item)]),
    ("alive", &[Who]),
    ("down", &[Who]),
    ("benched", &[Who]),
    ("position", &[Who]),
    ("shown", &[Who, Text]),
    ("shown", &[Text]),
    ("fighting", &[]),
    ("fight_round", &[]),
    ("asked", &[Who]),
    ("prompt", &[]),
    ("offered", &[Text]),
    ("options", &[]),
];

impl Words<'_, '_> {
    pub(super) fn standby(&mut self, function: &str, ids: &[&str]) -> Result<Value> {
        let content = self.play.host.content;
        let fight = self.play.state.fight.as_deref();
        Ok(match (function, ids) {
            ("resource", [who, id]) => {
                let resource = content.resource(id)?;
                self.read(who, |entity| entity.amount(resource))?.into()
            }
            ("uses", [who, id]) => {
                let ability = content.abilities.require(id)?;
                self.read(who, |entity| entity.uses_left(ability))?.map_or(Value::Unset, |left| f64::from(left).into())
            }
            ("rank", [who, id]) => {
                let id = content.ranked(id)?.id();
                f64::from(self.read(who, |entity| entity.rank(content, id))?).into()
            }
            ("has_tag", [who, tag]) => self.read(who, |entity| entity.has_tag(content, tag))?.into(),
            ("wears", [who, id]) => {
                let item = content.items.require(id)?.meta.id();
                self.read(who, |entity| entity.equipment(content).contains(&item))?.into()
            }
            ("alive", [who]) => self.read(who, |entity| !entity.is_dead())?.into(),
            ("down", [who]) => self.read(who, |entity| entity.is_down())?.into(),
            ("benched", [who]) => self.read(who, |entity| entity.is_benched())?.into(),
            ("position", [who]) => {
                let at =
                    self.unit(who).zip(fight).and_then(|(unit, fight)| fight.battle.roster().unit(unit).body.position);
                at.map_or(Value::Unset, |at| format!("{},{}", number_text(at.x), number_text(at.y)).as_str().into())
            }
            ("shown", [who, label]) => {
                let board = self.unit(who).zip(fight).map(|(unit, fight)| &fight.battle.roster().unit(unit).body.shown);
                self.shown(board, label)
            }
            ("shown", [label]) => self.shown(fight.map(|fight| fight.battle.shown()), label),
            ("fighting", _) => fight.is_some().into(),
            ("fight_round", _) => f64::from(fight.map_or(0, |fight| fight.battle.round)).into(),
            ("asked", [who]) => {
                let unit = self.unit(who).zip(fight).map(|(unit, fight)| fight.world.unit_ref(unit));
                self.decision().is_some_and(|decision| Some(decision.unit) == unit).into()
            }
            ("prompt", _) => self.decision().and_then(|decision| decision.prompt).map_or(Value::Unset, Value::Text),
            ("offered", [word]) => {
                let is_open =
                    |decision: Decision| options_meant(&decision, word).any(|option| option.refusal.is_none());
                self.decision().is_some_and(is_open).into()
            }
            ("options", _) => (self.decision().map_or(0, |decision| decision.options.len()) as f64).into(),
            _ => Value::Unset,
        })
    }

    fn unit(&self, who: &str) -> Option<EntityId> {
        self.play.state.fight.as_ref()?.find(self.play.host.content, who)
    }

    fn decision(&mut self) -> Option<Decision> {
        self.play.view_fight()?.decision
    }

    /// A list is its items with commas between.
    fn shown(&self, board: Option<&Board>, label: &str) -> Value {
        match board.map_or(&Data::Nil, |board| board.get(label)) {
            list @ Data::Table(_) => in_words(self.play.host.content, list).as_str().into(),
            plain => plain.to_value(),
        }
    }
}
