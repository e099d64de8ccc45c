//! Reactions: blocking an attack, taking it for an ally, or answering it.

use super::Choice;
use super::choice::refusal;
use super::offers::Offer;
use super::strike::Strike;
use super::using::Use;
use crate::Result;
use crate::battle::Stage;
use crate::content::{Ability, Aim, Hook, Item, Kind, Team};
use crate::event::Event;

impl<'a> Stage<'a> {
    /// Who may react to a strike that landed. The target is asked first, and so comes last.
    pub(super) fn reactors(&mut self, using: &Use, ability: &Item<Ability>, strike: &Strike) -> Vec<u32> {
        let (target, side) = (strike.target, self.fight().side_of(strike.target));
        let only_places =
            ability.damage.is_none() && ability.affects.iter().any(|affect| affect.aim == Some(Aim::Point));
        let is_attack = !strike.hits.is_empty()
            && side != self.fight().side_of(using.user)
            && ability.team() != Team::Ally
            && !only_places;
        if !is_attack || !self.cx.content.abilities.items.iter().any(|ability| ability.reaction) {
            return Vec::new();
        }
        // Nobody can stand in for the victim of an area, and asking them all would cost the square of the units.
        let allies = self.standing().filter(|&unit| {
            unit != target && self.fight().side_of(unit) == side && !ability.is_aimed() && !ability.picks_own_targets()
        });
        let mut reactors: Vec<u32> = [target].into_iter().chain(allies).collect();
        reactors.retain(|&unit| !self.reactions(unit, using.user, ability, target).is_empty());
        reactors.reverse();
        reactors
    }

    /// The reactions with which `unit` could answer an attack on `target`.
    pub(super) fn reactions(&mut self, unit: u32, attacker: u32, attack: &Ability, target: u32) -> Vec<Offer<'a>> {
        if self.body(unit).is_none_or(|body| body.reacted || body.decoy) {
            return Vec::new();
        }
        let mut offers = Vec::new();
        for ability in
            self.abilities_of(unit).into_iter().filter(|ability| ability.reaction && ability.usable_in_combat)
        {
            let fits =
                ability.takes_hit_instead == (unit != target) && (attack.can_be_blocked || !ability.blocks_all_damage);
            let subject = subject(ability, unit, attacker, target);
            let other = if ability.takes_hit_instead { target } else { subject };
            if fits
                && self.cooldown(unit, ability).is_none()
                && (other == unit || self.is_in_range(ability, self.reach(ability), self.distance(unit, other)))
            {
                let costs = self.costs(unit, ability);
                let ready = self.readiness(unit, ability, &costs).is_ok();
                offers.extend(ready.then(|| Offer {
                    ability,
                    targets: vec![subject],
                    costs,
                    refusal: None,
                    chargeable: false,
                }));
            }
        }
        offers
    }

    pub(super) fn react(&mut self, choice: &Choice) -> Result<()> {
        let Some(mut using) = self.field_mut().using.take() else { return Ok(()) };
        let outcome = self.react_to(&mut using, choice);
        self.field_mut().using = Some(using);
        outcome
    }

    pub(super) fn react_to(&mut self, using: &mut Use, choice: &Choice) -> Result<()> {
        let (attacker, attack) = (using.user, self.cx.content.abilities.get(&using.ability));
        let Some((unit, strike)) = using.next_reactor().zip(using.strike.as_mut()) else { return Ok(()) };
        let (chosen, attack) = match (choice, attack) {
            (Choice::Use { ability, .. }, Some(attack)) => (ability, attack),
            (Choice::Pass, _) | (_, None) => {
                strike.reactors.pop();
                return Ok(());
            }
            _ => return Err(refusal("reaction", "the choices now are a reaction, or to pass")),
        };
        let offer = self
            .reactions(unit, attacker, attack, strike.target)
            .into_iter()
            .find(|offer| offer.ability.head.id() == chosen);
        let Offer { ability, targets, costs, .. } =
            offer.ok_or_else(|| refusal("reaction", format!("`{chosen}` is not a reaction that is offered now")))?;
        self.pay(unit, ability, &costs);
        self.body_mut(unit).into_iter().for_each(|body| body.reacted = true);
        let (blocked, intercepted) = (ability.blocks_all_damage, ability.takes_hit_instead);
        (strike.reactors, strike.blocked, strike.target) = (Vec::new(), blocked, unit);
        self.tell(|stage| Event::Reacted {
            cause: stage.cause_of(Some(unit), Kind::Ability, &ability.head),
            attacker: stage.world.unit_ref(attacker),
            blocked,
            intercepted,
        });
        self.notify(unit, Hook::OnReaction, |stage| Some(stage.hit_of(attacker, attack, unit).data(0.0)));
        self.carry_out(&mut Use {
            user: unit,
            ability: chosen.clone(),
            pending: targets,
            aim: self.position(attacker),
            ..Use::default()
        });
        Ok(())
    }
}

/// Whom a reaction's own damage and effects go to.
fn subject(reaction: &Ability, unit: u32, attacker: u32, target: u32) -> u32 {
    match reaction.team() {
        Team::Enemy => attacker,
        Team::Ally if reaction.healing.is_some() => target,
        _ => unit,
    }
}
