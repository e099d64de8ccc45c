//! What an event does to the buffs of the entity that it reaches.

use smallvec::SmallVec;

use super::held::Source;
use super::{Cx, World};
use crate::Id;
use crate::content::{Buff, Condition, Data};
use crate::random::Random;

impl World {
    /// Runs the three passes: activation, deactivation, propagation.
    pub fn trigger(&mut self, cx: &mut Cx<'_>, index: u32, event: &str, fields: &Data) {
        let listed = |triggers: &[Id]| triggers.iter().any(|trigger| trigger == event);
        let listens = |buff: &Buff| {
            listed(&buff.activation_triggers)
                || listed(&buff.deactivation_triggers)
                || listed(&buff.propagation_triggers)
        };
        let (content, mut listeners) = (cx.content, SmallVec::<[(u64, Option<Source>, &Buff); 4]>::new());
        for held in self.entity(index).buffs.iter().filter(|held| !held.muted) {
            listeners.extend(
                held.definition(content).filter(|buff| listens(buff)).map(|buff| (held.uid, held.source, &buff.body)),
            );
        }
        let mut streams: Vec<(u64, Random)> = Vec::new();
        for &(uid, source, buff) in &listeners {
            let activates = listed(&buff.activation_triggers);
            if activates && buff.conditions.iter().any(|condition| condition.0.may_draw) {
                streams.push((uid, cx.random.clone()));
            }
            if activates && self.conditions_hold(cx, index, &buff.conditions, Some(fields)) {
                let shared =
                    source.filter(|_| buff.shared_trigger).and_then(|source| Some((source.entity?, source.uid)));
                let (at, uid) = shared.unwrap_or((index, uid));
                self.activate_or_report(cx, at, uid);
            }
        }
        for &(uid, _, buff) in &listeners {
            let (own, unconditional) = (&buff.deactivation_triggers, buff.conditions.is_empty());
            let fires = listed(if own.is_empty() && !unconditional { &buff.activation_triggers } else { own });
            // The conditions meet the draws that they met before, so that a chance is taken once in an event.
            let random = streams
                .iter_mut()
                .find(|(drawn_for, _)| *drawn_for == uid)
                .map_or(&mut *cx.random, |(_, stream)| stream);
            let again = &mut Cx { content, functions: cx.functions, random, log: cx.log };
            if fires && (unconditional || !self.conditions_hold(again, index, &buff.conditions, Some(fields))) {
                self.deactivate(cx, index, uid);
            }
        }
        for &(uid, source, buff) in &listeners {
            if source.is_none() && listed(&buff.propagation_triggers) {
                self.spread(cx, index, uid, Some(fields));
            }
        }
    }

    /// A condition that fails to evaluate is reported, and does not hold.
    #[inline]
    pub(super) fn conditions_hold(
        &self,
        cx: &mut Cx<'_>,
        index: u32,
        conditions: &[Condition],
        event: Option<&Data>,
    ) -> bool {
        conditions.iter().all(|condition| {
            let mut roller = self.roller(cx, Some(index), None);
            roller.view.event = event;
            condition.0.value(&mut roller).map_err(|error| cx.log.report(error)).is_ok_and(|value| value.is_true())
        })
    }
}
