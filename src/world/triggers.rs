//! What an event does to the buffs of the entity that it reaches.

use smallvec::SmallVec;

use super::instance::Source;
use super::{BuffNumber, Cx, Work, World};
use crate::Id;
use crate::content::{Buff, Data, Item};
use crate::id::EntityId;
use crate::random::Position;

/// A buff that lists the event among its triggers.
struct Listener<'a> {
    number: BuffNumber,
    source: Option<Source>,
    buff: &'a Item<Buff>,
    /// Where the dice stood when its conditions were checked for activation, if they may draw.
    dice: Option<Position>,
}

fn lists(triggers: &[Id], event: &str) -> bool {
    triggers.iter().any(|trigger| trigger == event)
}

fn listens(buff: &Buff, event: &str) -> bool {
    lists(&buff.activation_triggers, event)
        || lists(&buff.deactivation_triggers, event)
        || lists(&buff.propagation_triggers, event)
}

impl World {
    /// Runs the three passes: activation, deactivation, propagation.
    pub fn trigger(&mut self, cx: &mut Cx<'_>, id: EntityId, event: &str, fields: &Data) {
        let mut listeners = SmallVec::<[Listener<'_>; 4]>::new();
        for instance in self.entity(id).buffs.iter().filter(|instance| !instance.muted) {
            let Some(buff) = instance.definition(cx.content).filter(|buff| buff.resolved.has_triggers) else {
                continue;
            };
            self.spend(cx, Work::OPERATION, &buff.meta.span);
            if listens(buff, event) && !cx.work.is_exhausted {
                listeners.push(Listener { number: instance.number, source: instance.source, buff, dice: None });
            }
        }
        for listener in listeners.iter_mut().filter(|listener| lists(&listener.buff.activation_triggers, event)) {
            self.activate_listener(cx, id, listener, fields);
        }
        for listener in &mut listeners {
            if self.deactivates(cx, id, listener, event, fields) {
                self.deactivate(cx, id, listener.number);
            }
        }
        for listener in &listeners {
            if listener.source.is_none() && lists(&listener.buff.propagation_triggers, event) {
                self.spread(cx, id, listener.number, Some(fields));
            }
        }
    }

    fn activate_listener(&mut self, cx: &mut Cx<'_>, id: EntityId, listener: &mut Listener<'_>, fields: &Data) {
        let buff = listener.buff;
        if buff.conditions.iter().any(|condition| condition.0.may_draw) {
            listener.dice = Some(cx.random.position());
        }
        if !self.conditions_hold(cx, id, &buff.conditions, Some(fields)) {
            return;
        }
        match listener.source {
            Some(Source { entity: Some(source), number }) if buff.shared_trigger => {
                self.activate_or_report(cx, source, number);
            }
            _ => self.activate_or_report(cx, id, listener.number),
        }
    }

    fn deactivates(
        &mut self,
        cx: &mut Cx<'_>,
        id: EntityId,
        listener: &mut Listener<'_>,
        event: &str,
        fields: &Data,
    ) -> bool {
        let buff = listener.buff;
        if buff.conditions.is_empty() {
            return lists(&buff.deactivation_triggers, event);
        }
        let own = &buff.deactivation_triggers;
        if !lists(if own.is_empty() { &buff.activation_triggers } else { own }, event) {
            return false;
        }
        let Some(earlier) = listener.dice.take() else {
            return !self.conditions_hold(cx, id, &buff.conditions, Some(fields));
        };
        // The conditions meet the draws that they met before, so that a chance is taken once in an event.
        let current = cx.random.position();
        cx.random.rewind(earlier);
        let hold = self.conditions_hold(cx, id, &buff.conditions, Some(fields));
        cx.random.rewind(current);
        !hold
    }
}
