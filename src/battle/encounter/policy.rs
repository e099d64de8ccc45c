//! Asks a unit's policy for its decision: the one that the matchup names, else its character's, else the ruleset's, else
//! the rules script, else the built-in one.

use super::agenda::Question;
use super::options::UseOption;
use super::questions::{Assessed, Offer, Prompt};
use super::targeting::Targets;
use super::{
    Action, Manner, Policy, Refusal, default_policy, estimate, movement, options, questions, random_policy, reactions,
    targeting,
};
use crate::battle::{Arg, Call, Role, Scene, Stage, rulebook};
use crate::content::{AreaShape, BuffId, Hook, Registry, Team};
use crate::id::EntityId;
use crate::{Diagnostic, Id};

/// Which of a unit's stores the policy that its side was given by name has. Those before it are for the unit's own three.
const NAMED_POLICY: u32 = 3;

impl<'a> Scene<'a> {
    /// What the matchup has asked for on a unit's side.
    #[inline]
    pub(super) fn policy_of(self, unit: EntityId) -> Option<&'a Policy> {
        Some(self.battle?.policies.on(self.side(unit)?))
    }
}

/// What a policy is asked. `Decision` in the Lua reference describes it.
pub(crate) struct PolicyDecision {
    pub options: Vec<PolicyOption>,
    pub movement: f64,
    pub threat: Option<PolicyThreat>,
    /// For a question that a script has put.
    pub prompt: Option<Id>,
    pub may_pass: bool,
}

pub(crate) struct PolicyThreat {
    pub ability: Id,
    pub attacker: EntityId,
    pub target: EntityId,
    pub damage: f64,
}

/// An ability that is ready, or lacks only range or a charge; or another option of a script's question.
#[derive(Default)]
pub(crate) struct PolicyOption {
    /// Empty for an option that is no ability.
    pub ability: Id,
    /// Among all the decision's options, from 1.
    pub number: u32,
    pub offer: Option<Box<Offer>>,
    pub lacks: Option<Lacks>,
    pub chargeable: bool,
    pub cost: f64,
    /// Whether the turn goes on after it.
    pub free: bool,

    pub targets: Targets,
    pub count: u32,
    pub team: Team,
    pub aimed: bool,
    /// Whether it picks its own targets.
    pub automatic: bool,
    pub min_range: f64,
    pub range: Option<f64>,
    pub radius: f64,
    pub shape: AreaShape,

    pub damage: f64,
    pub healing: f64,
    pub harmful: bool,
    /// How many effects, statuses and affects it has.
    pub effects: f64,
    pub buff: Option<BuffId>,
    pub cleanses: bool,
    pub blocks: bool,
    pub intercepts: bool,
}

choice! {
    pub(crate) Lacks {
        #[default]
        Range = "range",
        Charge = "charge",
    }
}

/// What is needed of a question to have it answered.
pub(super) enum Plan {
    /// Chance or a look ahead has picked this.
    Take(Action),
    Ask(PolicyDecision),
}

#[inline]
pub(super) fn plan(stage: &mut Stage<'_>, question: Question<'_>) -> Plan {
    let is_random = matches!(stage.scene().policy_of(question.unit()), Some(Policy::Random));
    let picked = if is_random { random_policy::choose(stage, question) } else { None };
    picked.map_or_else(|| Plan::Ask(decision(stage, question)), Plan::Take)
}

fn decision(stage: &mut Stage<'_>, question: Question<'_>) -> PolicyDecision {
    let unit = question.unit();
    match question {
        Question::Turn(turn) => {
            let mut listed = Vec::with_capacity(5);
            for (number, ability) in (1..).zip(options::for_turn(stage, unit)) {
                if stage.world.entity(unit).running_cooldown(ability.key, stage.world.now()).is_none() {
                    let option = options::assess(stage, unit, ability, Manner::default());
                    listed.extend(describe(stage, unit, number, option));
                }
            }
            let movement = movement::left(stage.scene(), turn);
            PolicyDecision { options: listed, movement, threat: None, prompt: None, may_pass: true }
        }
        Question::Reaction(attack) => {
            let open = reactions::options(stage, attack);
            let threat = PolicyThreat {
                ability: attack.ability.clone(),
                attacker: attack.attacker,
                target: attack.target,
                damage: estimate::of_attack(stage, attack),
            };
            let options =
                (1..).zip(open).filter_map(|(number, option)| describe(stage, unit, number, option)).collect();
            PolicyDecision { options, movement: 0.0, threat: Some(threat), prompt: None, may_pass: true }
        }
        Question::Prompt(prompt) => {
            let options = open_offers(stage, prompt);
            let may_pass = prompt.may_pass || options.is_empty();
            PolicyDecision { options, movement: 0.0, threat: None, prompt: Some(prompt.text.clone()), may_pass }
        }
    }
}

fn open_offers(stage: &mut Stage<'_>, prompt: &Prompt) -> Vec<PolicyOption> {
    let mut open = Vec::new();
    for (number, offer) in (1..).zip(&prompt.offers) {
        let option = match questions::assess(stage, prompt.unit, offer) {
            assessed if assessed.refusal().is_some() => None,
            Assessed::Ability(option) => describe(stage, prompt.unit, number, option),
            Assessed::Plain(_) => {
                Some(PolicyOption { number, targets: offer.target.into_iter().collect(), ..PolicyOption::default() })
            }
        };
        open.extend(option.map(|option| PolicyOption { offer: Some(Box::new(offer.clone())), ..option }));
    }
    open
}

/// `None` for an option that moving or charging would not make usable.
#[inline]
fn describe(stage: &mut Stage<'_>, unit: EntityId, number: u32, option: UseOption<'_>) -> Option<PolicyOption> {
    let lacks = match option.refusal {
        None => None,
        Some(Refusal::NobodyInRange) => Some(Lacks::Range),
        Some(Refusal::NeedsCharge(_)) => Some(Lacks::Charge),
        Some(_) => return None,
    };
    let estimate = estimate::of_option(stage, unit, &option);
    let UseOption { ability, targets, costs, chargeable, .. } = option;
    let scene = stage.scene();
    Some(PolicyOption {
        ability: ability.meta.id().clone(),
        number,
        offer: None,
        lacks,
        chargeable,
        cost: costs.sum(),
        free: !ability.ends_turn,
        targets,
        count: ability.target_count,
        team: ability.team(),
        aimed: ability.resolved.is_aimed,
        automatic: ability.picks_own_targets(),
        min_range: targeting::least_reach(scene, ability),
        range: targeting::reach(scene, ability),
        radius: ability.radius.0,
        shape: ability.shape,
        damage: estimate.damage,
        healing: estimate.healing,
        harmful: estimate.harmful,
        effects: ability.count_effects() as f64,
        buff: ability.resolved.main_buff,
        cleanses: estimate.cleanses,
        blocks: ability.blocks_all_damage,
        intercepts: ability.takes_hit_instead,
    })
}

/// Carries a choice out, or refuses it and changes nothing.
type Submit<'f> = dyn FnMut(&mut Stage<'_>, &Action) -> Result<(), Refusal> + 'f;

/// A policy that fails, or whose choice is refused, is reported and switched off, and the next one takes over.
pub(super) fn run(stage: &mut Stage<'_>, unit: EntityId, plan: Plan, submit: &mut Submit<'_>) {
    let decided = match &plan {
        Plan::Take(action) => submit(stage, action).is_ok(),
        Plan::Ask(decision) => ask_policies(stage, unit, decision, submit),
    };
    if !decided && let Err(refusal) = submit(stage, &Action::Pass) {
        stage.cx.log.report(refusal.diagnostic(stage.scene()));
    }
}

fn ask_policies(stage: &mut Stage<'_>, unit: EntityId, decision: &PolicyDecision, submit: &mut Submit<'_>) -> bool {
    let content = stage.cx.content;
    let own = stage.world.entity(unit).definition(content).and_then(|character| character.meta.binding);
    let policies = [own, stage.rules.meta.binding, content.default_policy].into_iter().flatten().zip(0..);
    let named = match stage.scene().policy_of(unit) {
        Some(Policy::Script(name)) => content.policies.get(name).map(|&binding| (binding, NAMED_POLICY)),
        _ => None,
    };
    for (binding, rank) in named.into_iter().chain(policies) {
        let as_policy = Call::new(binding, Hook::Choose, unit, Role::Policy(rank));
        let is_built_in = Some(binding) == content.default_policy;
        let call =
            rulebook::call_of(stage.scene(), Hook::Choose, Some(unit)).filter(|_| is_built_in).unwrap_or(as_policy);
        let binding = call.binding;
        if !content.binding(binding).hooks.has(Hook::Choose) || stage.is_off(&call) {
            continue;
        }
        let outcome = if content.binding(binding).chooses_by_default {
            follow_default(stage, &call, decision, submit)
        } else {
            follow_behavior(stage, &call, decision, submit)
        };
        match outcome {
            Reply::Decided => return true,
            Reply::Failed => {}
            Reply::Refused(reason) => stage.switch_off(&call, refused_choice(content, &call, &reason)),
        }
    }
    false
}

enum Reply {
    Decided,
    /// Its hook failed, which has been reported.
    Failed,
    Refused(String),
}

fn follow_default(stage: &mut Stage<'_>, call: &Call, decision: &PolicyDecision, submit: &mut Submit<'_>) -> Reply {
    let action = default_policy::choose(stage, call, decision);
    match submit(stage, &action) {
        Ok(()) => Reply::Decided,
        Err(refusal) => Reply::Refused(refusal.message(stage.scene())),
    }
}

/// A choice that is refused counts as a fault of the hook that made it, which is then undone.
fn follow_behavior(stage: &mut Stage<'_>, call: &Call, decision: &PolicyDecision, submit: &mut Submit<'_>) -> Reply {
    let savepoint = stage.savepoint();
    let answer = stage.call(*call, &[Arg::Data(&decision.to_data(stage.cx.content))]);
    let outcome = match Action::from_data(stage.scene(), &answer) {
        _ if stage.is_off(call) => Reply::Failed,
        None => Reply::Refused("it has none of `ability`, `option`, `charge`, `move` and `sneak`".to_owned()),
        Some(action) => match submit(stage, &action) {
            Ok(()) => Reply::Decided,
            Err(refusal) => Reply::Refused(refusal.message(stage.scene())),
        },
    };
    match outcome {
        Reply::Refused(_) => stage.roll_back_call(savepoint),
        Reply::Decided | Reply::Failed => stage.commit(savepoint),
    }
    outcome
}

fn refused_choice(content: &Registry, call: &Call, reason: &str) -> Diagnostic {
    let binding = content.binding(call.binding);
    Diagnostic::error(format!("the policy `{}` made a choice that is refused: {reason}", binding.behavior))
        .with_hint("choose among `decision.options` that have no `refusal`, and from their `targets`")
        .at(binding.script_span())
}
