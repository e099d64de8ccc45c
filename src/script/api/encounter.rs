//! The members of `ctx` and of units that concern health, space, summons and areas.

use super::arguments::{Api, Options, Units};
use super::members;
use crate::battle::encounter::summons::{self, Arrival};
use crate::battle::encounter::{Area, Body, Placement, areas, movement, targeting};
use crate::battle::{Hit, HitKind, Role, Workings};
use crate::content::{AreaShape, Data, Hook, Team};
use crate::event::{Mode, Point, Side};
use crate::id::EntityId;
use crate::world::{Pool, micros};
use crate::{Diagnostic, Result};

const AREA_KEYS: [&str; 6] = ["shape", "at", "toward", "radius", "spread", "team"];
const PLACE_KEYS: [&str; 8] = ["shape", "at", "toward", "radius", "spread", "team", "ms", "triggers"];
const DAMAGE_KEYS: [&str; 9] =
    ["type", "armour", "armor", "ignores_barriers", "ignores_dr", "reflected", "exact", "label", "from"];

/// What members cost, in steps.
mod price {
    pub const SMALL_CHANGE: usize = 10;
    pub const DISMISS: usize = 100;
    pub const MOVE: usize = 5_000;
    pub const AREA: usize = 20_000;
    /// So much that no one hook can fill the field.
    pub const SUMMON: usize = 50_000;
}

/// The longest that a trail is left for, in milliseconds.
const LONGEST_TRAIL: f64 = 1e12;

members! { CONTEXT:
    /// The round under way, from 1; 0 before the first, and in a clash.
    "round" "integer" => |api| api.scene().round(),
    /// In `on_use`: the point that the ability was aimed at, or where its first target stands.
    "aim" "Point?" => |api| api.context().casting().and_then(|casting| casting.aim),
    /// In `on_use`: whether the ability was used while sneaking, and so should put no effects on enemies.
    "sneak_attack" "boolean" => |api| api.context().casting().is_some_and(|casting| casting.sneaking),
    /// In `on_use`: the health that the ability's targets have lost to it.
    "dealt" "number" => |api| api.context().casting().map_or(0.0, |casting| casting.dealt),
    /// What was paid of a resource for the use that is under way.
    "paid" "(resource: string): number" => |api| api.paid()?,
    /// The standing units in an area, nearest first. It starts at the owner and points at the aim unless told otherwise.
    "units_in" "(area: Area): Unit[]" => |api| api.units_in()?,
    /// Adds a character to the owner's side, in the next slot. It hears no `on_battle_start`. Options: `side`, `at`, `ms`, `health`, `decoy`. Without a character, a bare target. On a full grid nobody comes, and it gives nil.
    "summon" "(character: string?, options: SummonOptions?): Unit" => |api| api.summon()?,
    /// In an ability's behaviour: leaves an area that calls its `on_enter`, for `ms` or for so many `triggers`.
    "place_area" "(area: Area)" => |api| api.place_area()?,
    /// In an ability's behaviour: for `ms`, the owner leaves such areas along its path.
    "leave_trail" "(ms: number, area: Area)" => |api| api.leave_trail()?,
}

members! { UNIT:
    /// The health that it has left.
    "health" "number" => |api| api.entity().pool(Pool::Health),
    /// Its `Health` attribute.
    "max_health" "number" => |api| api.entity().pool_size(Pool::Health),
    /// The mana that it has left.
    "mana" "number" => |api| api.entity().pool(Pool::Mana),
    /// The energy that it has left.
    "energy" "number" => |api| api.entity().pool(Pool::Energy),
    /// False once it has fallen or been dismissed.
    "alive" "boolean" => |api| !api.entity().is_dead(),
    /// Where it stands; nil in a fight without positions.
    "position" "Point?" => |api| api.scene().position(api.me()),
    /// The direction that it faces, of length 1.
    "facing" "Point?" => |api| api.body().map(|body| body.facing),
    /// Whether it is sneaking.
    "sneaking" "boolean" => |api| api.scene().is_sneaking(api.me()),
    /// Whether it is a decoy, which takes no turns and which enemies prefer.
    "decoy" "boolean" => |api| api.scene().is_decoy(api.me()),
    /// How many debuffs it carries that could be removed.
    "debuffs" "integer" => |api| api.entity().removable_debuffs(api.context().content()) as u32,
    /// The unit that summoned it.
    "summoner" "Unit?" => |api| api.body().and_then(|body| body.summoner),
    /// Deals damage from the owner, and gives the health lost. A text in place of the options is its type.
    "damage" "(amount: number, options: DamageOptions|string|nil): number" => |api| api.damage()?,
    /// Heals it, and gives the health regained.
    "heal" "(amount: number, options: HealOptions?): number" => |api| api.heal()?,
    /// Metres to a unit or a point; 0 in a fight without positions.
    "distance_to" "(other: Unit|Point): number" => |api| api.distance_to()?,
    /// Puts it at a point, or on a grid on the nearest free square. It meets the areas on the way.
    "move_to" "(to: Unit|Point)" => |api| api.move_to()?,
    /// Sets it down at a point, or on a grid on the nearest free square, as lining up does. That is no move, and it meets no area.
    "place" "(at: Unit|Point)" => |api| api.place()?,
    /// Has it change places with another, if both stand on the field.
    "swap" "(other: Unit)" => |api| api.swap()?,
    /// Pushes it so many metres away from a unit or a point; a negative distance pulls.
    "push" "(from: Unit|Point, metres: number)" => |api| api.push()?,
    /// Starts or stops its sneaking.
    "set_sneaking" "(sneaking: boolean)" => |api| api.set_sneaking()?,
    /// Takes a summon out of the fight, without its dying.
    "dismiss" "()" => |api| api.dismiss()?,
}

/// Space.
impl Api<'_, '_, '_, '_> {
    fn body(&self) -> Option<&Body> {
        self.scene().body(self.me())
    }

    /// A point, or where a unit stands. `None` for nil, and for a unit without a position.
    pub(super) fn point(&self, given: &Data) -> Result<Option<Point>> {
        match given {
            Data::Nil => Ok(None),
            Data::Entity(unit) => Ok(self.scene().position(*unit)),
            _ => Point::from_data(given).map(Some).ok_or_else(|| {
                Diagnostic::error(format!("`{}` needs a unit or a point here", self.member.name))
                    .with_hint("write a point as `{ x = 1, y = 2 }`")
            }),
        }
    }

    fn point_argument(&mut self) -> Result<Option<Point>> {
        let given = self.data(1)?;
        self.point(&given)
    }

    fn distance_to(&mut self) -> Result<f64> {
        let to = self.point_argument()?;
        Ok(self.scene().position(self.me()).zip(to).map_or(0.0, |(from, to)| self.scene().measure(from, to)))
    }

    fn move_to(&mut self) -> Result<()> {
        let to = self.point_argument()?;
        self.displace(to)
    }

    fn place(&mut self) -> Result<()> {
        self.during(Mode::Encounter)?;
        let unit = self.me();
        let at = self.point_argument()?.ok_or_else(|| self.mismatch(1, "a point, or a unit that has a position"))?;
        self.act(price::MOVE, |stage| {
            movement::place(stage, unit, at);
            Ok(())
        })
    }

    fn push(&mut self) -> Result<()> {
        let from = self.point_argument()?;
        let metres = self.number(2)?;
        self.displace(from.and_then(|from| movement::pushed_to(self.scene(), self.me(), from, metres)))
    }

    fn swap(&mut self) -> Result<()> {
        self.during(Mode::Encounter)?;
        let pair = [self.me(), self.unit(1)?];
        self.act(2 * price::MOVE, |stage| {
            movement::swap(stage, pair);
            Ok(())
        })
    }

    /// A unit without a position has nowhere to be moved from.
    fn displace(&mut self, to: Option<Point>) -> Result<()> {
        self.during(Mode::Encounter)?;
        let unit = self.me();
        let can_move = self.scene().position(unit).is_some() && self.entity().is_standing();
        let Some(to) = to.filter(|_| can_move) else { return Ok(()) };
        self.act(price::MOVE, |stage| {
            movement::displace(stage, unit, to);
            Ok(())
        })
    }

    fn set_sneaking(&mut self) -> Result<()> {
        self.during(Mode::Encounter)?;
        let unit = self.me();
        let sneaking = self.data(1)?.is_true();
        self.act(price::SMALL_CHANGE, |stage| {
            movement::set_sneaking(stage, unit, sneaking);
            Ok(())
        })
    }
}

/// Areas and summons.
impl Api<'_, '_, '_, '_> {
    fn area(&self, options: &Options) -> Result<(Area, Team)> {
        self.during(Mode::Encounter)?;
        let scene = self.scene();
        let owner = self.owner()?;
        let at = self.point(options.0.get("at"))?.or(scene.position(owner));
        let toward = self.point(options.0.get("toward"))?.or(self.context().casting().and_then(|casting| casting.aim));
        let shape = options.choice::<AreaShape>("shape")?.unwrap_or_default();
        let radius = options.amount("radius")?.unwrap_or(1.0);
        let area =
            Area::new(shape, at, targeting::direction(scene, owner, at, toward), radius, options.amount("spread")?);
        Ok((area, options.choice("team")?.unwrap_or_default()))
    }

    fn units_in(&mut self) -> Result<Units> {
        let options = self.options(1, &AREA_KEYS)?;
        let (area, team) = self.area(&options)?;
        let hook = self.call()?.hook;
        let owner = self.owner()?;
        let scene = self.scene();
        // Other hooks that run during a use, such as `on_damaged`, see the field as it is.
        self.units(match self.context().casting().filter(|_| hook == Hook::OnUse) {
            Some(casting) => casting.units_in(scene, owner, &area, team),
            None => targeting::units_in(scene, &area, |unit| scene.is_on_team(owner, unit, team)),
        })
    }

    /// The area that an argument describes, and which of its ability's affects is placing it.
    fn placement(&mut self, argument: i32) -> Result<(Placement, u32)> {
        let role = self.call()?.role;
        let options = self.options(argument, &PLACE_KEYS)?;
        let Role::Ability(affect) = role else {
            return Err(Diagnostic::error(format!("`{}` works only in an ability's behaviour", self.member.name))
                .with_hint("call it from `on_use`"));
        };
        let (area, team) = self.area(&options)?;
        let triggers = options.amount("triggers")?.map(|count| (count as u32).max(1));
        Ok((Placement { area, team, duration: options.amount("ms")?.map(micros), triggers }, affect))
    }

    fn place_area(&mut self) -> Result<()> {
        let (placement, affect) = self.placement(1)?;
        let call = self.call()?;
        let owner = self.owner()?;
        self.act(price::AREA, |stage| {
            areas::place(stage, owner, &stage.cx.content.binding(call.binding).id, Some(affect), placement);
            Ok(())
        })
    }

    fn leave_trail(&mut self) -> Result<()> {
        let duration = micros(self.number(1)?.clamp(0.0, LONGEST_TRAIL));
        let (piece, affect) = self.placement(2)?;
        let call = self.call()?;
        let owner = self.owner()?;
        self.act(price::AREA, |stage| {
            areas::start_trail(stage, owner, &stage.cx.content.binding(call.binding).id, affect, piece, duration);
            Ok(())
        })
    }

    fn summon(&mut self) -> Result<Option<EntityId>> {
        self.during(Mode::Encounter)?;
        let call = self.call()?;
        let options = self.options(2, &["side", "at", "ms", "health", "decoy"])?;
        let side = options.text("side")?.map(|word| {
            let side = [Side::Attacker, Side::Defender].into_iter().find(|side| side.name() == word.as_str());
            side.ok_or_else(|| Options::wrong("side", "\"attacker\" or \"defender\""))
        });
        let arrival = Arrival {
            character: self.is_given(1).then(|| self.text(1)).transpose()?,
            health: options.amount("health")?.or((!self.is_given(1)).then_some(1.0)),
            position: self.point(options.0.get("at"))?,
            duration: options.amount("ms")?.map(micros),
            decoy: options.flag("decoy"),
            side: side.transpose()?,
        };
        self.act(price::SUMMON, |stage| summons::summon(stage, &call, &arrival))
    }

    fn dismiss(&mut self) -> Result<()> {
        let unit = self.me();
        if self.body().is_none_or(|body| !body.is_summoned()) {
            return Err(Diagnostic::error("only a summon can be dismissed").with_hint("check `unit.summoner` first"));
        }
        self.act(price::DISMISS, |stage| {
            summons::dismiss(stage, unit);
            Ok(())
        })
    }
}

/// Pools.
impl Api<'_, '_, '_, '_> {
    fn paid(&self) -> Result<f64> {
        let resource = self.context().content().resource(&self.text(1)?)?.resolved.stat.id;
        Ok(self.context().terms().map_or(0.0, |terms| terms.paid_of(resource)))
    }

    /// The first argument as damage or healing from the owner. What the script has just explained or rolled explains it.
    fn hit(&mut self, options: &Options) -> Result<(Hit, Workings)> {
        let mut hit = Hit { label: options.text("label")?, ..self.context().hit_on(self.member.name, self.me())? };
        hit.label = hit.label.map(|label| self.context().content().phrase(&label));
        match options.0.get("from") {
            Data::Nil => {}
            Data::Bool(false) => hit.source.unit = None,
            _ => hit.source.unit = self.unit_under(options, "from")?,
        }
        let amount = Workings::unexplained(self.number(1)?);
        if let Some(first) = self.frame.first_explained.take() {
            let explained = &mut self.frame.context.consult(self.member.name)?.explained;
            if explained.len() > first && explained.last().is_some_and(|last| last.value == amount.value) {
                let mut workings = Workings::going_on_from(amount.value, true);
                workings.add_steps(explained.drain(first..));
                return Ok((hit, workings));
            }
        }
        let roll = self.frame.rolled.as_deref().filter(|roll| roll.value == amount.value);
        Ok((hit, roll.cloned().map_or(amount, Workings::starting_with)))
    }

    fn damage(&mut self) -> Result<f64> {
        let options = if self.is_given(2) && !self.is_table(2) {
            Options(Data::object([("type", Data::Text(self.text(2)?))]))
        } else {
            self.options(2, &DAMAGE_KEYS)?
        };
        let (plain, amount) = self.hit(&options)?;
        let kind = match plain.kind {
            _ if options.flag("exact") => HitKind::Exact,
            _ if options.flag("reflected") => HitKind::Reflected,
            usual => usual,
        };
        let hit = Hit {
            damage_type: options.text("type")?.filter(|name| !name.eq_ignore_ascii_case("none")),
            armour: options.text("armour")?.or(options.text("armor")?),
            ignores_barriers: options.flag("ignores_barriers"),
            ignores_reduction: options.flag("ignores_dr"),
            kind,
            ..plain
        };
        self.change(self.buff_steps(), |context, name| context.damage(name, hit, amount))
    }

    fn heal(&mut self) -> Result<f64> {
        let options = if self.is_table(2) { self.options(2, &["label", "from"])? } else { Options(Data::Nil) };
        let (hit, amount) = self.hit(&options)?;
        self.change(self.buff_steps(), |context, name| context.heal(name, hit, amount))
    }
}
