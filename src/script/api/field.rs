//! The members for the state of the field: who is on it, what covers it, and what is shown.

use super::arguments::{Api, Pushed, Units};
use super::members;
use super::unit::life;
use crate::battle::encounter::{covering, shown};
use crate::battle::{BuffOptions, Hit, HitKind, operations, vitals};
use crate::content::{Buff, Covers, Data, Item};
use crate::event::{Mode, Side};
use crate::id::EntityId;
use crate::world::{Entity, Pool};
use crate::{Diagnostic, Result};

/// What members cost, in steps.
mod price {
    pub const SHOW: usize = 50;
    pub const BENCH: usize = 100;
    /// Finding a free square may take a search.
    pub const ON_A_GRID: usize = 5_000;
    /// For each unit.
    pub const COVER: usize = 400;
}

members! { CONTEXT:
    /// The units of one side that wait on the bench and have not fallen, by slot.
    "bench" "(side: Side): Unit[]" => |api| api.on_side(|unit| unit.is_benched() && !unit.is_dead())?,
    /// The units of one side that have fallen or are down, by slot.
    "fallen" "(side: Side): Unit[]" => |api| api.on_side(|unit| unit.has_fallen() || unit.is_down())?,
    /// The ids of the buffs that cover one side; without a side, those that cover the field.
    "effects" "(side: Side?): string[]" => |api| api.effects()?,
    /// Adds a stack of a buff that `Covers` a side, or without one the field. Options: `turns` (rounds) or `ms`.
    "add_effect" "(buff: string, side: Side?, options: BuffOptions?)" => |api| api.add_effect()?,
    /// Removes such a buff. False if it was not there.
    "remove_effect" "(buff: string, side: Side?): boolean" => |api| api.remove_effect()?,
    /// Shows players a text, a number or a list of those under a label. Nil takes it down.
    "show" "(label: string, value: any)" => |api| api.show(None)?,
    /// What is shown under a label.
    "shown" "(label: string): any" => |api| api.shown(None)?,
}

members! { UNIT:
    /// Whether it has no health left, and yet has not fallen.
    "down" "boolean" => |api| api.entity().is_down(),
    /// Whether it waits off the field.
    "benched" "boolean" => |api| api.entity().is_benched(),
    /// Takes it off the field. It has no turns there and is no target, and its health still counts for its side.
    "bench" "()" => |api| api.change_places(vitals::bench)?,
    /// Brings it from the bench onto the field, unless that is a full grid.
    "bring_in" "()" => |api| api.bring_in()?,
    /// Has it stand again if it has no health, with so much or else all. Gives the health that it got.
    "revive" "(health: number?): number" => |api| api.revive()?,
    /// Fells it, whatever its health and whatever the rules make of a lethal hit.
    "kill" "()" => |api| api.kill()?,
    /// Shows players something of it, as `ctx:show` does of the fight.
    "show" "(label: string, value: any)" => |api| api.show(Some(api.me()))?,
    /// What is shown of it under a label.
    "shown" "(label: string): any" => |api| api.shown(Some(api.me()))?,
}

impl<'b> Api<'_, '_, '_, 'b> {
    #[inline]
    fn on_side(&self, is_wanted: impl Fn(&Entity) -> bool) -> Result<Units> {
        let world = self.context().world();
        let mut units = Units::new();
        for unit in self.battle()?.roster().on_side(self.side(1)?).filter(|&unit| is_wanted(world.entity(unit))) {
            units.push(unit);
        }
        self.units(units)
    }

    fn placing_steps(&self) -> usize {
        price::BENCH + if self.scene().rules.grid.is_some() { price::ON_A_GRID } else { 0 }
    }

    fn change_places(&mut self, change: impl FnOnce(&mut crate::battle::Stage<'_>, EntityId)) -> Result<()> {
        self.during(Mode::Encounter)?;
        let unit = self.me();
        self.act(self.placing_steps(), |stage| {
            change(stage, unit);
            Ok(())
        })
    }

    fn bring_in(&mut self) -> Result<()> {
        let source = self.context().source();
        self.change_places(|stage, unit| vitals::bring_in(stage, source, unit))
    }

    fn exact_hit(&self) -> Result<Hit> {
        Ok(Hit { kind: HitKind::Exact, ..self.context().hit_on(self.member.name, self.me())? })
    }

    fn revive(&mut self) -> Result<f64> {
        let hit = self.exact_hit()?;
        let health = if self.is_given(1) { self.number(1)? } else { self.entity().pool_size(Pool::Health) };
        self.act(self.buff_steps() + self.placing_steps(), |stage| Ok(operations::revive(stage, hit, health)))
    }

    fn kill(&mut self) -> Result<()> {
        let hit = self.exact_hit()?;
        self.act(self.buff_steps(), |stage| {
            operations::kill(stage, hit);
            Ok(())
        })
    }

    fn show(&mut self, unit: Option<EntityId>) -> Result<()> {
        let label = self.text(1)?;
        let value = self.data(2)?;
        self.act_alone(price::SHOW, |stage| shown::show(stage, unit, label, value))
    }

    fn shown(&self, unit: Option<EntityId>) -> Result<&Data> {
        let board = shown::board(self.scene(), unit);
        let value = self.with_text(1, |label| board.map_or(&Data::Nil, |board| board.get(label)))?;
        self.charge(value.weight() / 8)?;
        Ok(value)
    }

    fn side_if_given(&self, argument: i32) -> Result<Option<Side>> {
        self.is_given(argument).then(|| self.side(argument)).transpose()
    }

    fn effects(&self) -> Result<Pushed> {
        let side = self.side_if_given(1)?;
        self.ids(covering::all(self.scene()).iter().filter(|effect| effect.side == side).map(|effect| &effect.buff))
    }

    /// The buff and the side that the first two arguments name, and what a change to it costs.
    fn effect(&self) -> Result<(&'b Item<Buff>, Option<Side>, usize)> {
        let units = self.during(Mode::Encounter)?.roster().units.len();
        let buff = self.context().content().buffs.require(&self.text(1)?)?;
        let side = self.side_if_given(2)?;
        let (covered, hint) = match (buff.covers, side) {
            (Covers::Side, Some(_)) | (Covers::Field, None) => return Ok((buff, side, price::COVER * units)),
            (Covers::Unit, _) => ("one unit", "give it `\"Covers\": \"side\"` or `\"field\"`, or use `unit:add_buff`"),
            (Covers::Side, None) => ("one side", "name that side, as `self.enemy_side`"),
            (Covers::Field, Some(_)) => ("the whole field", "leave the side out"),
        };
        Err(Diagnostic::error(format!("`{}` covers {covered}", buff.meta.id())).with_hint(hint))
    }

    fn add_effect(&mut self) -> Result<()> {
        let (buff, side, steps) = self.effect()?;
        let how = BuffOptions { life: life(&self.options(3, &["turns", "ms"])?)?, extends: false };
        let application = self.context().application(buff.meta.id(), &how)?;
        self.act(steps, |stage| covering::place(stage, side, &application))
    }

    fn remove_effect(&mut self) -> Result<bool> {
        let (buff, side, steps) = self.effect()?;
        self.act(steps, |stage| Ok(covering::lift(stage, buff, side)))
    }
}
