//! Asks a unit's Lua policy for its decision.

use super::choice::point_of;
use super::offers::Offer;
use super::using::Use;
use super::{Choice, Step};
use crate::Diagnostic;
use crate::battle::{Arg, Call, Role, Stage};
use crate::content::{Data, Hook};

impl Stage<'_> {
    /// Makes the decision that the fight is waiting for.
    pub(super) fn follow_policy(&mut self, unit: u32) {
        if self.field().step == Step::Using {
            let mut using = self.field_mut().using.take();
            using.iter_mut().for_each(|using| self.react_by_policy(using));
            self.field_mut().using = using;
        } else {
            let mut abilities = self.turn_abilities(unit);
            abilities.retain(|ability| self.cooldown(unit, ability).is_none());
            let mut offers: Vec<Offer<'_>> = abilities.into_iter().map(|ability| self.offer(unit, ability)).collect();
            let can_be_made_ready = |refused: &Diagnostic| matches!(refused.code(), Some("range" | "charge"));
            offers.retain(|offer| offer.refusal.as_ref().is_none_or(can_be_made_ready));
            let decision = Data::object([
                ("options", self.options(unit, &offers)),
                ("movement", Data::Number(self.movement_left(unit))),
            ]);
            self.obey(unit, &decision, |stage, choice| stage.decide(choice));
        }
    }

    pub(super) fn react_by_policy(&mut self, using: &mut Use) {
        let Some((unit, target)) = using.next_reactor().zip(using.strike.as_ref().map(|strike| strike.target)) else {
            return;
        };
        let attack = self.cx.content.abilities.get(&using.ability);
        let offers = attack.map(|attack| self.reactions(unit, using.user, attack, target)).unwrap_or_default();
        let threat = Data::object([
            ("ability", Data::Text(using.ability.clone())),
            ("attacker", Data::Entity(using.user)),
            ("damage", Data::Number(attack.map_or(0.0, |attack| self.outlook(using.user, attack).damage))),
            ("target", Data::Entity(target)),
        ]);
        let decision = Data::object([
            ("options", self.options(unit, &offers)),
            ("movement", Data::Number(0.0)),
            ("threat", threat),
        ]);
        self.obey(unit, &decision, |stage, choice| stage.react_to(using, choice));
    }

    /// A policy whose choice is refused is reported and switched off, and the built-in one takes over.
    fn obey(&mut self, unit: u32, decision: &Data, mut carry_out: impl FnMut(&mut Self, &Choice) -> crate::Result<()>) {
        let content = self.cx.content;
        let own = self.world.entity(unit).definition(content).and_then(|character| character.head.code);
        let policies = [own, self.rules.head.code, content.default_policy].into_iter().flatten();
        for (code, rank) in policies.zip(0..).filter(|(code, _)| content.binding(*code).hooks.has(Hook::Choose)) {
            let call = Call { code, hook: Hook::Choose, owner: unit, role: Role::Policy(rank) };
            let answer = self.call(call, &[Arg::Data(decision)]);
            if self.world.stores.off.contains(&self.key(&call)) {
                continue;
            }
            let Err(refused) = self.choice_of(&answer).and_then(|choice| carry_out(self, &choice)) else { return };
            let fault = Diagnostic::error(format!(
                "the policy `{}` made a choice that is refused: {}",
                content.binding(code).behavior,
                refused.message()
            ));
            let hint = "choose among `decision.options` that have no `refusal`, and from their `targets`";
            self.switch_off(&call, fault.with_hint(hint).at(content.binding(code).script_span()));
        }
        carry_out(self, &Choice::Pass).unwrap_or_else(|error| self.cx.log.report(error));
    }

    fn choice_of(&self, answer: &Data) -> crate::Result<Choice> {
        let listed = answer.get("targets").pairs().iter().map(|(_, target)| target).chain([answer.get("target")]);
        let place = |target: &Data| {
            if let Data::Entity(unit) = *target {
                ((unit as usize) < self.fight().units.len()).then(|| self.place_of(unit))
            } else {
                None
            }
        };
        Ok(match (answer.get("ability"), answer.get("charge"), point_of(answer.get("move"))) {
            (Data::Text(ability), ..) => Choice::Use {
                ability: ability.clone(),
                targets: listed.filter_map(place).collect(),
                aim: point_of(answer.get("aim")),
            },
            (_, Data::Text(ability), _) => Choice::Charge { ability: ability.clone() },
            (.., Some(to)) => Choice::Move { to },
            _ if answer.get("sneak").is_true() => Choice::Sneak,
            _ if answer.is_empty() => Choice::Pass,
            _ => return Err(Diagnostic::error("it has none of `ability`, `charge`, `move` and `sneak`")),
        })
    }

    fn options(&self, unit: u32, offers: &[Offer<'_>]) -> Data {
        let flag = |set: bool| if set { Data::Bool(true) } else { Data::Nil };
        let word = |word: Option<&str>| word.map_or(Data::Nil, |word| Data::Text(word.into()));
        Data::list(offers.iter().map(|offer| {
            let (ability, outlook) = (offer.ability, self.outlook(unit, offer.ability));
            let effects = ability.effects.len() + ability.statuses.len() + ability.affects.len();
            Data::object([
                ("ability", Data::Text(ability.head.id().clone())),
                ("aimed", flag(ability.is_aimed())),
                ("automatic", flag(ability.picks_own_targets())),
                ("blocks", flag(ability.blocks_all_damage)),
                ("buff", outlook.buff.map_or(Data::Nil, Data::Text)),
                ("chargeable", flag(offer.chargeable)),
                ("cleanses", flag(outlook.cleanses)),
                ("cost", Data::Number(offer.costs.iter().sum())),
                ("count", Data::Number(ability.target_count.into())),
                ("damage", Data::Number(outlook.damage)),
                ("effects", Data::Number(effects as f64)),
                ("free", flag(!ability.ends_turn)),
                ("harmful", flag(outlook.harmful)),
                ("healing", Data::Number(outlook.healing)),
                ("intercepts", flag(ability.takes_hit_instead)),
                ("min_range", Data::Number(self.least_reach(ability))),
                ("radius", Data::Number(ability.radius.0)),
                ("range", self.reach(ability).map_or(Data::Nil, Data::Number)),
                ("refusal", word(offer.refusal.as_ref().and_then(Diagnostic::code))),
                ("shape", word((ability.radius.0 > 0.0).then(|| ability.shape.name()))),
                ("targets", Data::list(offer.targets.iter().copied().map(Data::Entity))),
                ("team", word(Some(ability.team().name()))),
            ])
        }))
    }
}
