//! Lets a ruleset's script stand in for a rule, and lets that script reach the engine's own through `super`.

use super::encounter::{AttackRoll, Attempted};
use super::{Arg, Call, Hit, Role, Scene, Stage, Workings, damage};
use crate::content::{BindingId, Data, Hook};
use crate::event::Outcome;
use crate::id::EntityId;
use crate::{Diagnostic, Result};

/// What the engine's own rule needs beside the arguments that a script sees.
pub(crate) enum Subject {
    Round,
    /// Those whose turns the round has left, the next one last.
    NextTurn(Vec<EntityId>),
    Turn(EntityId),
    Abilities(EntityId),
    /// With each roll that the script has had made.
    Attack(Attempted, Vec<AttackRoll>),
    Damage(Attempted),
    Reduction(Hit),
    LethalHit,
    Winner(Outcome),
}

impl Scene<'_> {
    /// The ruleset's script. It runs only in battles.
    #[inline]
    pub fn rulebook(self) -> Option<BindingId> {
        self.rules.resolved.rulebook.filter(|_| self.battle.is_some())
    }

    #[inline]
    pub(super) fn rulebook_has(self, hook: Hook) -> bool {
        self.rules.resolved.hooks.has(hook) && self.battle.is_some()
    }
}

#[inline]
pub(super) fn call_of(scene: Scene<'_>, hook: Hook, owner: Option<EntityId>) -> Option<Call> {
    Some(Call::new(scene.rulebook().filter(|_| scene.rulebook_has(hook))?, hook, owner, Role::Rules))
}

/// Runs a hook that the rules hear once, and not for each unit.
#[inline]
pub(super) fn notify(stage: &mut Stage<'_>, hook: Hook) {
    if let Some(call) = call_of(stage.scene(), hook, None) {
        stage.call(call, &[]);
    }
}

/// Has the script apply a rule. Gives its answer, and the subject as the engine's own rule has left it.
pub(super) fn apply(
    stage: &mut Stage<'_>,
    rule: Hook,
    owner: Option<EntityId>,
    subject: Subject,
    arguments: &[Arg<'_>],
) -> (Data, Option<Subject>) {
    let outer = stage.subject.replace(subject);
    let answer = call_of(stage.scene(), rule, owner).map(|call| stage.call(call, arguments)).unwrap_or_default();
    (answer, std::mem::replace(&mut stage.subject, outer))
}

/// Ends the battle for an answer that the script has given to a rule.
#[cold]
pub(super) fn fail(stage: &mut Stage<'_>, rule: Hook, fault: Diagnostic) {
    if let Some(call) = call_of(stage.scene(), rule, None) {
        stage.switch_off(&call, fault.at(&stage.cx.content.binding(call.binding).span_of(rule.name())));
    }
}

/// [`apply`] for a rule that gives a number. The steps that the script explains go on from `amount`'s.
pub(super) fn work_out(
    stage: &mut Stage<'_>,
    rule: Hook,
    owner: Option<EntityId>,
    subject: Subject,
    arguments: &[Arg<'_>],
    amount: &mut Workings,
) -> Option<()> {
    let mark = stage.explained.len();
    let (answer, _) = apply(stage, rule, owner, subject, arguments);
    let explained = stage.explained.drain(mark..);
    let number = answer.number()?;
    amount.add_steps(explained);
    amount.step(number, || stage.rules.meta.name.to_string());
    Some(())
}

/// The engine's own answer to the rule that the running script is standing in for. `None` if that is under way already.
/// `argument` is the script's first after `ctx`.
pub(crate) fn default_answer(stage: &mut Stage<'_>, call: &Call, argument: &Data) -> Option<Result<Data>> {
    use super::encounter::default_rules as rules;
    let mut subject = stage.subject.take()?;
    let answer = match &mut subject {
        Subject::Round => rules::play_round(stage, call),
        Subject::NextTurn(upcoming) => Ok(upcoming.pop().map_or(Data::Nil, Data::Entity)),
        Subject::Turn(unit) => rules::play_turn(stage, call, *unit),
        Subject::Abilities(unit) => Ok(rules::list_abilities(stage.scene(), *unit)),
        Subject::Attack(attack, rolls) => Ok(rules::roll_attack(stage, attack, rolls)),
        Subject::Damage(attack) => Ok(rules::roll_damage(stage, attack, argument.get("crit").is_true())),
        Subject::Reduction(hit) => {
            let mut amount = Workings::going_on_from(argument.number().unwrap_or(0.0), stage.cx.log.recording);
            damage::meet_defences(stage, hit, &mut amount);
            Ok(amount.hand_to_script(stage))
        }
        Subject::LethalHit => Ok(Data::Text("fall".into())),
        Subject::Winner(outcome) => Ok(Data::Text(outcome.name().into())),
    };
    stage.subject = Some(subject);
    Some(answer)
}
