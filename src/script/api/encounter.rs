//! The members of `ctx` and of units that concern health, space, summons and areas.

use super::arguments::{Api, Options, Out};
use super::members;
use crate::battle::{Area, Arrival, Body, Hit, HitKind, Placement, Role, point_of};
use crate::content::{AreaShape, Data, Hook, Team};
use crate::event::{Mode, Point};
use crate::world::{Held, Pool, micros};
use crate::{Diagnostic, Result};

const AREA_KEYS: [&str; 6] = ["shape", "at", "toward", "radius", "spread", "team"];
const PLACE_KEYS: [&str; 8] = ["shape", "at", "toward", "radius", "spread", "team", "ms", "triggers"];
const DAMAGE_KEYS: [&str; 6] = ["type", "armour", "armor", "ignores_barriers", "ignores_dr", "reflected"];

members! { CONTEXT:
    /// The round under way, from 1; 0 before the first, and in a clash.
    "round" "integer" => |api| api.frame.battle().map_or(0, |battle| battle.encounter.round),
    /// In `on_use`: the point that the ability was aimed at, or where its first target stands.
    "aim" "Point?" => |api| api.frame.battle().and_then(|battle| battle.encounter.casting.aim),
    /// In `on_use`: whether the ability was used while sneaking, and so should put no effects on enemies.
    "sneak_attack" "boolean" => |api| api.frame.battle().is_some_and(|battle| battle.encounter.casting.sneaking),
    /// The standing units in an area, nearest first. It starts at the owner and points at the aim unless told otherwise.
    "units_in" "(area: Area): Unit[]" => |api| api.units_in()?,
    /// Adds a character to the owner's side. Options: `at`, `ms`, `health`, `decoy`. Without a character, a bare target.
    "summon" "(character: string?, options: SummonOptions?): Unit" => |api| api.summon()?,
    /// In an ability's behaviour: leaves an area that calls its `on_enter`, for `ms` or for so many `triggers`.
    "place_area" "(area: Area)" => |api| api.place_area(None)?,
    /// In an ability's behaviour: for `ms`, the owner leaves such areas along its path.
    "leave_trail" "(ms: number, area: Area)" => |api| api.place_area(Some(api.number(1)?))?,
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
    "alive" "boolean" => |api| !api.entity().dead,
    /// Where it stands; nil in a fight without positions.
    "position" "Point?" => |api| api.body().and_then(|body| body.position),
    /// The direction that it faces, of length 1.
    "facing" "Point?" => |api| api.body().map(|body| body.facing),
    /// Whether it is sneaking.
    "sneaking" "boolean" => |api| api.body().is_some_and(|body| body.sneaking),
    /// Whether it is a decoy, which takes no turns and which enemies prefer.
    "decoy" "boolean" => |api| api.body().is_some_and(|body| body.decoy),
    /// How many debuffs it carries that could be removed.
    "debuffs" "integer" => |api| {
        let content = api.frame.content();
        let is_debuff = |held: &&Held| {
            held.is_removable() && held.definition(content).is_some_and(|buff| held.is_harmful(buff))
        };
        api.entity().buffs.iter().filter(is_debuff).count() as u32
    },
    /// The unit that summoned it.
    "summoner" "Unit?" => |api| api.body().and_then(|body| body.summoner).map(Out::unit),
    /// Deals damage from the owner, and gives the health lost. Options, or just the type: `type`, `armour`, `ignores_barriers`, `ignores_dr`.
    "damage" "(amount: number, options: DamageOptions|string|nil): number" => |api| api.damage()?,
    /// Heals it, and gives the health regained.
    "heal" "(amount: number): number" => |api| { let hit = api.hit()?; api.change(api.buff_steps())?.heal(hit) },
    /// Adds to its `"Mana"` or `"Energy"`, or takes from it, and gives the change.
    "restore" "(pool: \"Mana\"|\"Energy\", amount: number): number" => |api| api.restore()?,
    /// Metres to a unit or a point; 0 in a fight without positions.
    "distance_to" "(other: Unit|Point): number" => |api| {
        api.body().and_then(|body| body.position).zip(api.point(&api.data(1)?)?).map_or(0.0, |(from, to)| from.distance(to))
    },
    /// Puts it at a point. It meets the areas on the way.
    "move_to" "(to: Unit|Point)" => |api| { let to = api.point(&api.data(1)?)?; api.displace(to)? },
    /// Pushes it so many metres away from a unit or a point; a negative distance pulls.
    "push" "(from: Unit|Point, metres: number)" => |api| api.push()?,
    /// Starts or stops its sneaking.
    "set_sneaking" "(sneaking: boolean)" => |api| {
        let (unit, sneaking) = (api.during(Mode::Encounter).map(|_| api.subject)?, api.data(1)?.is_true());
        api.change(10)?.body_mut(unit).into_iter().for_each(|body| body.sneaking = sneaking)
    },
    /// Takes a summon out of the fight, without its dying.
    "dismiss" "()" => |api| {
        let refused = || Diagnostic::error("only a summon can be dismissed").with_hint("check `unit.summoner` first");
        let unit = api.body().and_then(|body| body.summoner).map(|_| api.subject).ok_or_else(refused)?;
        api.change(100)?.dismiss(unit)
    },
}

impl Api<'_, '_, '_, '_> {
    fn body(&self) -> Option<&Body> {
        self.frame.stage()?.body(self.subject)
    }

    /// A point, or where a unit stands. `None` for nil, and for a unit without a position.
    fn point(&self, given: &Data) -> Result<Option<Point>> {
        match given {
            Data::Nil => Ok(None),
            Data::Entity(unit) => Ok(self.frame.stage().and_then(|stage| stage.position(*unit))),
            _ => point_of(given).map(Some).ok_or_else(|| {
                Diagnostic::error(format!("`{}` needs a unit or a point here", self.member.name))
                    .with_hint("write a point as `{ x = 1, y = 2 }`")
            }),
        }
    }

    fn area(&self, options: &Options) -> Result<(Area, Team)> {
        let (stage, owner) = (self.during(Mode::Encounter)?, self.call()?.owner);
        let at = self.point(options.0.get("at"))?.or(stage.position(owner));
        let toward = self.point(options.0.get("toward"))?.or(self.battle()?.encounter.casting.aim);
        let direction = at
            .zip(toward)
            .and_then(|(at, toward)| at.direction_to(toward))
            .or(stage.body(owner).map(|body| body.facing));
        let (shape, radius) =
            (options.choice::<AreaShape>("shape")?.unwrap_or_default(), options.amount("radius")?.unwrap_or(1.0));
        Ok((
            Area::new(shape, at, direction.unwrap_or_default(), radius, options.amount("spread")?),
            options.choice("team")?.unwrap_or_default(),
        ))
    }

    fn units_in(&self) -> Result<Out> {
        let ((area, team), owner) = (self.area(&self.options(1, &AREA_KEYS)?)?, self.call()?.owner);
        let (stage, battle) = (self.during(Mode::Encounter)?, self.battle()?);
        // Other hooks that run during a use, such as `on_damaged`, see the field as it is.
        let casting =
            Some(&battle.encounter.casting).filter(|_| self.call().is_ok_and(|call| call.hook == Hook::OnUse));
        if let Some(named) = casting.and_then(|casting| casting.named.as_ref()) {
            return self.units(named.iter().copied().filter(|&unit| stage.is_standing(unit)));
        }
        let is_caught = |unit: u32| {
            (stage.is_on_team(owner, unit, team)
                || casting.is_some_and(|casting| casting.strays.0 == team && casting.strays.1.contains(&unit)))
                && area.covers(stage.position(unit))
                && casting.is_none_or(|casting| !casting.evaded.contains(&unit))
        };
        let mut units: Vec<u32> = stage.standing().filter(|&unit| is_caught(unit)).collect();
        let distance =
            |unit: &u32| area.at.zip(stage.position(*unit)).map_or(0.0, |(at, position)| at.distance(position));
        units.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.units(units.into_iter())
    }

    fn summon(&mut self) -> Result<Out> {
        self.during(Mode::Encounter)?;
        let (call, options) = (self.call()?, self.options(2, &["at", "ms", "health", "decoy"])?);
        let arrival = Arrival {
            character: self.is_given(1).then(|| self.text(1)).transpose()?,
            health: options.amount("health")?.or((!self.is_given(1)).then_some(1.0)),
            position: self.point(options.0.get("at"))?,
            duration: options.amount("ms")?.map(micros),
            decoy: options.flag("decoy"),
        };
        // So costly that no one hook can fill the field.
        self.change(50_000)?.summon(&call, arrival).map(Out::unit)
    }

    fn place_area(&mut self, trail_ms: Option<f64>) -> Result<()> {
        let (call, options) = (self.call()?, self.options(1 + i32::from(trail_ms.is_some()), &PLACE_KEYS)?);
        let Role::Ability(affect) = call.role else {
            return Err(Diagnostic::error(format!("`{}` works only in an ability's behaviour", self.member.name))
                .with_hint("call it from `on_use`"));
        };
        let ((area, team), ability) = (self.area(&options)?, &self.frame.content().binding(call.code).id);
        let triggers = options.amount("triggers")?.map(|count| (count as u32).max(1));
        let placement = Placement { area, team, duration: options.amount("ms")?.map(micros), triggers };
        let stage = self.change(20_000)?;
        match trail_ms {
            Some(ms) => stage.start_trail(call.owner, ability, affect, placement, micros(ms.clamp(0.0, 1e12))),
            None => stage.place_area(call.owner, ability, Some(affect), placement),
        }
        Ok(())
    }

    /// The first argument as damage or healing from the owner. A buff's tick deals it for whoever applied the buff.
    fn hit(&self) -> Result<Hit> {
        if self.frame.battle().is_some_and(|battle| battle.mode == Mode::Clash) {
            self.during(Mode::Encounter)?;
        }
        let (stage, call) = (self.frame.stage(), self.frame.call);
        let kind = stage.map_or(HitKind::Exact, |stage| stage.hit_kind(call));
        let cause = stage.zip(call).map(|(stage, call)| stage.cause(&call)).unwrap_or_default();
        let hit = Hit::new(cause, self.frame.holder(), self.subject, self.number(1)?, kind);
        let roll = self.frame.rolled.as_deref().filter(|roll| roll.value == hit.amount);
        Ok(Hit { steps: roll.map(|roll| vec![roll.clone()]), ..hit })
    }

    fn damage(&mut self) -> Result<f64> {
        let named = || Ok(Options(Data::object([("type", Data::Text(self.text(2)?))])));
        let options = if self.is_given(2) && !self.is_table(2) { named() } else { self.options(2, &DAMAGE_KEYS) }?;
        let mut hit = self.hit()?;
        (hit.damage_type, hit.armour) = (options.text("type")?, options.text("armour")?.or(options.text("armor")?));
        hit.damage_type.take_if(|name| name.eq_ignore_ascii_case("none"));
        (hit.ignores_barriers, hit.ignores_reduction) = (options.flag("ignores_barriers"), options.flag("ignores_dr"));
        hit.kind = if options.flag("reflected") { HitKind::Reflected } else { hit.kind };
        Ok(self.change(self.buff_steps())?.damage_from_behavior(hit))
    }

    fn restore(&mut self) -> Result<f64> {
        let pool = self
            .text(1)?
            .parse()
            .ok()
            .filter(|pool| *pool != Pool::Health)
            .ok_or_else(|| self.mismatch(1, "\"Mana\" or \"Energy\""))?;
        let (unit, amount) = (self.subject, self.number(2)?);
        Ok(self.change(10)?.world.entity_mut(unit).change_pool(pool, amount))
    }

    /// A unit without a position has nowhere to be moved from.
    fn displace(&mut self, to: Option<Point>) -> Result<()> {
        let (unit, stage) = (self.subject, self.during(Mode::Encounter)?);
        let to = to.filter(|_| stage.position(unit).is_some() && stage.is_standing(unit));
        to.map_or(Ok(()), |to| self.change(5_000).map(|stage| stage.displace(unit, to)))
    }

    fn push(&mut self) -> Result<()> {
        let (from, metres, body) = (self.point(&self.data(1)?)?, self.number(2)?, self.body());
        let pushed = body.and_then(|body| {
            let (from, at) = from.zip(body.position)?;
            let away = from.direction_to(at).unwrap_or(Point::new(-body.facing.x, -body.facing.y));
            Some(at.plus(away, metres.max(-from.distance(at))))
        });
        self.displace(pushed)
    }
}
