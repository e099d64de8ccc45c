//! What a behaviour, an action or a function may read and do, whether it is written in Lua or in Rust.
//!
//! Each method that can be refused takes the name under which it was called, for the message.

use smallvec::SmallVec;

use super::clash::{self, Adjustment};
use super::encounter::Casting;
use super::hit::Workings;
use super::stage::{Activity, Request};
use super::{Battle, Call, Hit, HitKind, Scene, Source, Stage, hooks, needs_battle, needs_mode, operations};
use crate::content::{Data, Hook, Purity, Registry};
use crate::event::{Event, Mode, Side};
use crate::id::EntityId;
use crate::limits::size;
use crate::random::Random;
use crate::world::{Application, Entity, Life, Store, StoreKey, UseTerms, View, World};
use crate::{Diagnostic, Id, Result};

pub(crate) struct Context<'a, 'b> {
    pub access: Access<'a, 'b>,
    /// `None` in a scenario action or an expression function.
    pub call: Option<Call>,
}

pub(crate) enum Access<'a, 'b> {
    Stage(&'a mut Stage<'b>),
    /// In an expression function, which only reads.
    View(&'a mut View<'b>),
}

/// A side, as the holder sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Team {
    Allies,
    Enemies,
}

/// How a behaviour's adding of a buff differs from the definition.
#[derive(Default)]
pub(crate) struct BuffOptions {
    pub life: Option<Life>,
    /// Whether it adds to a duration that is running.
    pub extends: bool,
}

/// Reading.
impl<'b> Context<'_, 'b> {
    #[inline]
    pub fn content(&self) -> &'b Registry {
        match &self.access {
            Access::Stage(stage) => stage.cx.content,
            Access::View(view) => view.content,
        }
    }

    #[inline]
    pub fn world(&self) -> &World {
        match &self.access {
            Access::Stage(stage) => stage.world,
            Access::View(view) => view.world,
        }
    }

    #[inline]
    pub fn stage(&self) -> Option<&Stage<'b>> {
        if let Access::Stage(stage) = &self.access { Some(stage) } else { None }
    }

    /// An expression function sees no battle, and the default ruleset.
    #[inline]
    pub fn scene(&self) -> Scene<'_> {
        match &self.access {
            Access::Stage(stage) => stage.scene(),
            Access::View(view) => scene_of(view),
        }
    }

    #[inline]
    pub fn battle(&self) -> Option<&Battle> {
        self.stage()?.scene().battle
    }

    #[inline]
    pub fn require_battle(&self, method: &str) -> Result<&Battle> {
        self.battle().ok_or_else(|| needs_battle(method))
    }

    #[inline]
    pub fn require_mode(&self, method: &str, mode: Mode) -> Result<&Battle> {
        self.battle().filter(|battle| battle.mode() == mode).ok_or_else(|| needs_mode(method, mode))
    }

    #[inline]
    pub fn require_hook(&self, method: &str) -> Result<Call> {
        self.call.ok_or_else(|| needs_hook(method))
    }

    /// The unit that the running hook is for.
    #[inline]
    pub fn require_owner(&self, method: &str) -> Result<EntityId> {
        self.require_hook(method)?.owner.ok_or_else(|| needs_owner(method))
    }

    #[inline]
    pub fn random(&mut self) -> &mut Random {
        match &mut self.access {
            Access::Stage(stage) => stage.cx.random,
            Access::View(view) => view.random,
        }
    }

    /// The unit that holds what is running, or that an expression is evaluated for.
    #[inline]
    pub fn holder(&self) -> Option<EntityId> {
        match &self.access {
            Access::Stage(_) => self.call.and_then(|call| call.owner),
            Access::View(view) => view.holder,
        }
    }

    /// The use that the running affect belongs to.
    pub fn casting(&self) -> Option<&Casting> {
        self.stage()?.casting.as_deref()
    }

    /// The rank and the costs of the use that is under way.
    pub fn terms(&self) -> Option<&UseTerms> {
        self.stage()?.cx.terms.as_ref()
    }

    /// Refuses a unit that was kept from an earlier attempt or another world.
    #[inline]
    pub fn check_unit(&self, unit: EntityId) -> Result<EntityId> {
        self.world().try_entity(unit).map(|_| unit).ok_or_else(no_longer_there)
    }

    /// A unit that has been [checked](Context::check_unit), as it is now, in a fight or not.
    #[inline]
    pub fn entity(&self, unit: EntityId) -> &Entity {
        let (world, unit) = self.stage().map_or((self.world(), unit), |stage| stage.whereabouts(unit));
        world.entity(unit)
    }

    /// Outside a battle the holder is its only ally.
    #[inline]
    pub fn team(&self, holder: EntityId, team: Team) -> SmallVec<[EntityId; 8]> {
        match (self.scene().side(holder), team) {
            (Some(side), Team::Allies) => self.members(side).collect(),
            (Some(side), Team::Enemies) => self.members(side.other()).collect(),
            (None, Team::Allies) => SmallVec::from_slice(&[holder]),
            (None, Team::Enemies) => SmallVec::new(),
        }
    }

    /// A side by slot. In a clash the eliminated too; in an encounter only those who stand on the field.
    #[inline]
    pub fn members(&self, side: Side) -> impl Iterator<Item = EntityId> {
        let scene = self.scene();
        let is_clash = scene.mode() == Some(Mode::Clash);
        let counts =
            move |unit: EntityId| is_clash || scene.entity(unit).is_on_the_field() && !scene.entity(unit).is_down();
        scene.everyone().filter(move |&unit| scene.side(unit) == Some(side) && counts(unit))
    }

    /// Whether finding the entity of this id would spawn it, as a scenario's own actions do on a character's first use.
    pub fn would_spawn(&self, id: &str) -> bool {
        self.call.is_none() && self.stage().is_some() && self.content().characters.find(id).is_some()
    }

    pub fn find_entity(&mut self, id: &str) -> Result<Option<EntityId>> {
        if !self.would_spawn(id) {
            return Ok(self.world().find(self.content(), id));
        }
        hooks::change(self.act("entity")?, |world, cx| world.find_or_spawn(cx, id)).map(Some)
    }

    #[inline]
    pub fn purity(&self) -> Purity {
        match (&self.access, self.call) {
            (Access::View(_), _) => Purity::Answers,
            (_, Some(call)) => call.purity,
            (_, None) => Purity::Acts,
        }
    }
}

/// Changing.
impl<'b> Context<'_, 'b> {
    /// The stage, for a method that changes the game.
    #[inline]
    pub fn act(&mut self, method: &str) -> Result<&mut Stage<'b>> {
        let purity = self.purity();
        match &mut self.access {
            Access::Stage(stage) if purity == Purity::Acts => {
                stage.activity = stage.activity.max(Activity::Acted);
                Ok(stage)
            }
            _ => Err(only_asked(method)),
        }
    }

    /// The stage, for a method that runs hooks and yet changes nothing by itself.
    #[inline]
    pub fn consult(&mut self, method: &str) -> Result<&mut Stage<'b>> {
        match &mut self.access {
            Access::Stage(stage) => Ok(stage),
            Access::View(_) => Err(needs_hook(method)),
        }
    }

    #[inline]
    pub fn adjust(&mut self, method: &str, unit: EntityId, adjustment: Adjustment) -> Result<()> {
        let call = self.require_hook(method)?;
        clash::adjust(self.act(method)?, &call, method, unit, adjustment)
    }

    /// Damage or healing from the holder. An action's is exact.
    pub fn hit_on(&self, method: &str, target: EntityId) -> Result<Hit> {
        if self.scene().mode() == Some(Mode::Clash) {
            return Err(needs_mode(method, Mode::Encounter));
        }
        let kind = match self.call {
            None => HitKind::Exact,
            Some(call) if call.hook == Hook::OnTick => HitKind::OverTime,
            Some(_) if self.answering_damage().next().is_some() => HitKind::Reflected,
            Some(_) => HitKind::Direct,
        };
        Ok(Hit::new(self.source(), target, kind))
    }

    pub fn source(&self) -> Source {
        self.call.map(|call| call.source()).unwrap_or_default()
    }

    /// The units whose hooks are answering damage that they took, innermost first.
    fn answering_damage(&self) -> impl Iterator<Item = EntityId> {
        let chain = self.stage().into_iter().flat_map(|stage| stage.chain.iter().rev());
        chain
            .filter(|call| matches!(call.hook, Hook::OnDamaged | Hook::ModifyDamageTaken))
            .filter_map(|call| call.owner)
    }

    /// What a unit sent back is not sent back to it again, whatever the behaviour checks.
    pub fn damage(&mut self, method: &str, hit: Hit, amount: Workings) -> Result<f64> {
        let is_echo = self.answering_damage().skip(1).any(|sender| sender == hit.target);
        let stage = self.act(method)?;
        Ok(if is_echo { 0.0 } else { operations::damage(stage, hit, amount) })
    }

    pub fn heal(&mut self, method: &str, hit: Hit, amount: Workings) -> Result<f64> {
        Ok(operations::heal(self.act(method)?, hit, amount))
    }

    /// The holder's adding of a buff.
    pub fn application(&self, buff: &str, options: &BuffOptions) -> Result<Application> {
        let content = self.content();
        let application =
            Application { caster: self.holder(), life: options.life, ..Application::named(content, buff)? };
        Ok(if options.extends { application.into_effect(content) } else { application })
    }

    pub fn add_buff(&mut self, method: &str, unit: EntityId, application: Application) -> Result<()> {
        operations::add_buff(self.act(method)?, unit, application)
    }

    pub fn remove_buff(&mut self, method: &str, unit: EntityId, buff: &str) -> Result<()> {
        operations::remove_buff(self.act(method)?, unit, buff)
    }

    /// A question may be asked any number of times, so what it says is not part of the game's events.
    #[inline]
    pub fn log(&mut self, line: impl FnOnce(&Self) -> String) {
        if self.purity() == Purity::Answers {
            return;
        }
        let text = self.stage().is_some_and(|stage| stage.cx.log.recording).then(|| line(self));
        let source = self.source();
        if let Access::Stage(stage) = &mut self.access {
            stage.activity = Activity::Spoke;
            if let Some(text) = text {
                stage.log_event(|scene| Event::Log { cause: scene.cause(source), text });
            }
        }
    }

    /// An expression function has no log to report to.
    pub fn warn(&mut self, warning: Diagnostic) {
        if let Access::Stage(stage) = &mut self.access {
            stage.cx.log.report(warning);
        }
    }

    /// The stage, for a method that only a scenario action may call.
    pub fn act_in_story(&mut self, method: &str) -> Result<&mut Stage<'b>> {
        if self.call.is_some() {
            return Err(Diagnostic::error(format!("`{method}` works only in a scenario action"))
                .with_hint("a hook acts through units, and tells the story through `self.saved`"));
        }
        self.act(method)
    }

    /// Has another scenario action run when this one has returned.
    pub fn request(&mut self, method: &str, action: Id, arguments: Data) -> Result<()> {
        self.act_in_story(method)?.requests.push(Request { action, arguments });
        Ok(())
    }
}

/// Remembering.
impl Context<'_, '_> {
    #[inline]
    pub fn store_key(&self, store: Store) -> Result<StoreKey> {
        Ok(self.require_hook(store.name())?.key(self.scene()))
    }

    pub fn stored(&self, store: Store) -> Result<&Data> {
        Ok(self.world().stored(store, &self.store_key(store)?))
    }

    pub fn store(&mut self, store: Store, data: Data) -> Result<()> {
        let limit = self.content().limits.script_data_bytes;
        if data.weight() > limit {
            return Err(Diagnostic::error(format!("`{}` holds more than the limit of {}", store.name(), size(limit)))
                .with_hint("keep less"));
        }
        let key = self.store_key(store)?;
        self.world_to_remember_in(store.name())?.store(store, &key, data);
        Ok(())
    }

    pub fn replace_flags(&mut self, flags: Data) -> Result<()> {
        self.world_to_remember_in("ctx.flags")?.replace_flags(flags);
        Ok(())
    }

    pub fn replace_story(&mut self, story: Data) -> Result<()> {
        self.world_to_remember_in("ctx.story")?.replace_story(story);
        Ok(())
    }

    fn world_to_remember_in(&mut self, what: &str) -> Result<&mut World> {
        let purity = self.purity();
        match &mut self.access {
            Access::Stage(stage) if purity != Purity::Answers => Ok(stage.world),
            _ => Err(only_asked(what)),
        }
    }
}

#[cold]
fn scene_of<'a>(view: &'a View<'_>) -> Scene<'a> {
    let rulesets = &view.content.rulesets;
    let rules = &rulesets[rulesets.find("default").unwrap_or_default()];
    Scene { content: view.content, rules, world: view.world, battle: None }
}

#[cold]
fn needs_hook(method: &str) -> Diagnostic {
    Diagnostic::error(format!("`{method}` works only in a hook"))
        .with_hint("a scenario action or an expression function has no holder")
}

#[cold]
fn needs_owner(method: &str) -> Diagnostic {
    Diagnostic::error(format!("`{method}` needs an owner, and here the rules run for no unit"))
        .with_hint("name a side, as in `ctx:standing(\"attacker\")`")
}

#[cold]
fn no_longer_there() -> Diagnostic {
    Diagnostic::error("this unit is no longer there").with_hint("keep summons in `self.state`, which a retry clears")
}

#[cold]
fn only_asked(method: &str) -> Diagnostic {
    Diagnostic::error(format!("`{method}` changes the game, and this is only being asked a question"))
        .with_hint("expression functions, `allow_use`, `modify_cost` and `choose` may only read")
}
