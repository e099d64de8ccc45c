//! Units that the host brings into a paused fight, or takes out of it.

use super::encounter::{Body, Refusal, covering, field, grid, movement, summons};
use super::entrant::{self, Entrant};
use super::roster::Tenure;
use super::setup::{self, Units};
use super::{Fight, Fighter, Host, Place, Stage, hooks, phases, time, vitals};
use crate::content::Data;
use crate::event::{Event, Log, Side};
use crate::id::EntityId;
use crate::world::{Cx, Pool, StoreOwner};
use crate::{Diagnostic, Result};

/// Gives the newcomer's place. `session` must have a paused fight.
pub(crate) fn join(session: &mut Stage<'_>, side: Side, fighter: &Fighter) -> Result<Place> {
    let (place, original, mut entrant) = session.all_or_nothing(|session| {
        let place = session.in_fight(|fight, host| next_place(fight, host, side)).ok_or_else(super::no_fight)??;
        let original = entrant::original_of(session, fighter)?;
        if original.is_some() {
            // Its buffs go on in the fight's time.
            let now = session.in_fight(|fight, _| fight.world.now()).unwrap_or_default();
            time::advance_to(session, now);
        }
        let entrant = Entrant::of(session, fighter, original, place)?;
        if entrant.unit.home.is_some_and(|home| session.world.entity(home).is_away) {
            let error = Diagnostic::error(format!("`{}` is in the fight already", fighter.id)).with_code("busy");
            return Err(error.with_hint("bring in its character for a double"));
        }
        Ok((place, original, entrant))
    })?;
    if let Some(original) = original {
        take_along(session, original, &mut entrant);
    }
    session.in_fight(|fight, host| arrive(&mut fight.stage(host), entrant));
    Ok(place)
}

fn next_place(fight: &mut Fight, host: &mut Host<'_>, side: Side) -> Result<Place> {
    summons::check_room(fight.stage(host).scene())?;
    if grid::is_full(fight.stage(host).scene()) {
        let error = Diagnostic::error("every square of the grid is taken").with_code("full");
        return Err(error.with_hint("wait until a unit has fallen or left"));
    }
    Ok(Place { side, slot: fight.battle.roster().highest_slot(side).saturating_add(1) })
}

/// Gives an entrant what its original has in the session: its ties to the fighters, its times and its scripts' stores.
fn take_along(session: &mut Stage<'_>, original: EntityId, entrant: &mut Entrant) {
    let super::Venue::Session(Some(fight)) = &mut session.venue else { return };
    let newcomer = EntityId(fight.world.entities().len() as u32);
    let mut units: Units = fight.homes().map(|(unit, home)| (home, unit)).collect();
    units.insert(original, newcomer);
    entrant.entity.map_entities(|entity| units.get(&entity).copied());
    entrant.entity.shift_time(fight.world.now() - session.world.now());
    let stays_off = |owner: &StoreOwner| matches!(owner, StoreOwner::Buff(_));
    setup::copy_stores_of(session.world, &mut fight.world, original, &units, stays_off);
    if let Some(home) = entrant.unit.home {
        session.world.set_away(home, true);
    }
}

fn arrive(stage: &mut Stage<'_>, Entrant { mut entity, mut unit, buffs }: Entrant) {
    let content = stage.cx.content;
    entity.place = Some((unit.side, unit.slot));
    if entity.given_name.is_none() && stage.world.find(content, &entity.id).is_some() {
        entity.namesake = Some(unit.slot);
    }
    unit.body = Body::facing_the_enemy(unit.side);

    // As at the start of a battle, what it comes with is not news.
    let mut unread = Log::unread();
    let cx = &mut Cx::new(content, stage.cx.functions, stage.cx.random, &mut unread);
    let id = stage.world.admit_late(cx, entity);
    entrant::give_buffs(stage.world, cx, id, &buffs);
    for problem in unread.take_since(0).iter().filter_map(Event::diagnostic) {
        stage.cx.log.report(problem.clone());
    }
    summons::enrol(stage, id, unit, Tenure::Battle);
    if let Some(battle) = stage.battle_mut() {
        battle.keeps_places = true;
        if battle.is_open_ended {
            battle.rounds_from = battle.round;
        }
        if !battle.roster().unit(id).skills.is_empty() {
            battle.roster_mut().arrange(content);
        }
    }
    super::skills::mute_silenced(stage, id);
    field::fill_resources(stage, id);

    stage.log_event(|scene| Event::Joined {
        unit: scene.world.unit_ref(id),
        health: scene.entity(id).pool(Pool::Health),
    });
    if let Some(position) = field::place_for_newcomer(stage.scene(), id) {
        movement::displace(stage, id, position);
    }
    covering::cover_newcomer(stage, id);
    phases::start_late(stage, id);
    hooks::emit(stage, id, "joined", || Data::object([]));
}

impl Fight {
    /// Takes a unit out for good, and brings an entity home. One that is gone already is no mistake.
    pub fn leave(&mut self, session: &mut Stage<'_>, place: Place) -> Result<()> {
        let host = &mut session.host();
        let stage = &mut self.stage(host);
        let found = place.find_unless_gone(stage.scene());
        let Some(unit) = found.map_err(|refusal: Refusal| refusal.diagnostic(stage.scene()))? else { return Ok(()) };
        hooks::emit(stage, unit, "leaving", || Data::object([]));
        stage.log_event(|scene| Event::Left { unit: scene.world.unit_ref(unit) });
        self.withdraw(session, unit);
        Ok(())
    }

    fn withdraw(&mut self, session: &mut Stage<'_>, unit: EntityId) {
        let mut linked_at_home = Vec::new();
        if let Some(home) = self.home_of(unit) {
            self.write_back_early(session, unit);
            linked_at_home.extend(session.world.entity(home).links.iter().filter_map(|&member| self.unit_of(member)));
        }
        self.world.share_numbers(session.world);
        self.battle.keeps_places = true;
        let roster = self.battle.roster_mut();
        roster.units[unit.index()].home = None;
        roster.withdraw(unit);

        let host = &mut session.host();
        if self.opening.try_entity(unit).is_some() {
            let mut dice = self.random.clone();
            let mut unread = Log::unread();
            self.opening.withdraw(
                &mut Cx::new(host.content, host.scripts, &mut dice, &mut unread),
                unit,
                &linked_at_home,
            );
            self.opening.drop_stale_signals();
        }
        let (mut stage, agenda) = self.stage_and_agenda(host);
        hooks::change(&mut stage, |world, cx| world.withdraw(cx, unit, &linked_at_home));
        vitals::end_ties_to(&mut stage, unit);
        agenda.plan_to_forget(stage.scene());
    }
}
