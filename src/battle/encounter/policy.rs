//! Asks a unit's policy for its decision: its character's, else the ruleset's, else the built-in one.

use super::agenda::Question;
use super::options::UseOption;
use super::targeting::Targets;
use super::{Action, Refusal, default_policy, estimate, movement, options, reactions, targeting};
use crate::battle::{Arg, Call, Role, Scene, Stage};
use crate::content::{AreaShape, BuffId, Data, Hook, Registry, Team};
use crate::event::Point;
use crate::id::EntityId;
use crate::{Diagnostic, Id};

/// What a policy is asked. `Decision` in the Lua reference describes it.
pub(crate) struct PolicyDecision {
    pub options: Vec<PolicyOption>,
    pub movement: f64,
    pub threat: Option<PolicyThreat>,
}

pub(crate) struct PolicyThreat {
    pub ability: Id,
    pub attacker: EntityId,
    pub target: EntityId,
    pub damage: f64,
}

/// An ability that is ready, or lacks only range or a charge.
pub(crate) struct PolicyOption {
    pub ability: Id,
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

pub(super) fn decision(stage: &mut Stage<'_>, question: Question<'_>) -> PolicyDecision {
    let unit = question.unit();
    match question {
        Question::Turn(turn) => {
            let mut listed = Vec::with_capacity(8);
            for ability in options::for_turn(stage, unit) {
                if stage.world.entity(unit).running_cooldown(ability.key, stage.world.now()).is_none() {
                    let option = options::assess(stage, unit, ability);
                    listed.extend(describe(stage, unit, option));
                }
            }
            PolicyDecision { options: listed, movement: movement::left(stage.scene(), turn), threat: None }
        }
        Question::Reaction(attack) => {
            let open = reactions::options(stage, attack);
            let threat = PolicyThreat {
                ability: attack.ability.clone(),
                attacker: attack.attacker,
                target: attack.target,
                damage: estimate::of_attack(stage, attack),
            };
            let options = open.into_iter().filter_map(|option| describe(stage, unit, option)).collect();
            PolicyDecision { options, movement: 0.0, threat: Some(threat) }
        }
    }
}

/// `None` for an option that moving or charging would not make usable.
#[inline]
fn describe(stage: &mut Stage<'_>, unit: EntityId, option: UseOption<'_>) -> Option<PolicyOption> {
    let UseOption { ability, targets, costs, refusal, chargeable } = option;
    let lacks = match refusal {
        None => None,
        Some(Refusal::NobodyInRange) => Some(Lacks::Range),
        Some(Refusal::NeedsCharge(_)) => Some(Lacks::Charge),
        Some(_) => return None,
    };
    let estimate = estimate::of(stage, unit, ability);
    let scene = stage.scene();
    Some(PolicyOption {
        ability: ability.meta.id().clone(),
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
        effects: (ability.effects.len() + ability.statuses.len() + ability.affects.len()) as f64,
        buff: ability.resolved.main_buff,
        cleanses: estimate.cleanses,
        blocks: ability.blocks_all_damage,
        intercepts: ability.takes_hit_instead,
    })
}

/// Carries a choice out, or refuses it and changes nothing.
type Submit<'f> = dyn FnMut(&mut Stage<'_>, &Action) -> Result<(), Refusal> + 'f;

/// A policy that fails, or whose choice is refused, is reported and switched off, and the next one takes over.
pub(super) fn run(stage: &mut Stage<'_>, unit: EntityId, decision: &PolicyDecision, submit: &mut Submit<'_>) {
    let content = stage.cx.content;
    let own = stage.world.entity(unit).definition(content).and_then(|character| character.meta.binding);
    let policies = [own, stage.rules.meta.binding, content.default_policy].into_iter().flatten();
    for (binding, rank) in policies.zip(0..) {
        let call = Call { binding, hook: Hook::Choose, owner: unit, role: Role::Policy(rank) };
        if !content.binding(binding).hooks.has(Hook::Choose) || stage.is_off(&call) {
            continue;
        }
        let outcome = if content.binding(binding).chooses_by_default {
            follow_default(stage, &call, decision, submit)
        } else {
            follow_behavior(stage, &call, decision, submit)
        };
        match outcome {
            Reply::Decided => return,
            Reply::Failed => {}
            Reply::Refused(reason) => stage.switch_off(&call, refused_choice(content, &call, &reason)),
        }
    }
    if let Err(refusal) = submit(stage, &Action::Pass) {
        stage.cx.log.report(refusal.diagnostic(stage.scene()));
    }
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
        None => Reply::Refused("it has none of `ability`, `charge`, `move` and `sneak`".to_owned()),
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

impl Action {
    /// Reads what `choose` returned. Nothing passes.
    fn from_data(scene: Scene<'_>, answer: &Data) -> Option<Action> {
        if let Data::Text(ability) = answer.get("ability") {
            let named = answer.get("targets").entities().chain(answer.get("target").entity());
            let targets = named.filter(|unit| scene.unit(*unit).is_some()).collect();
            return Some(Action::Use { ability: ability.clone(), targets, aim: Point::from_data(answer.get("aim")) });
        }
        match (answer.get("charge"), Point::from_data(answer.get("move"))) {
            (Data::Text(ability), _) => Some(Action::Charge { ability: ability.clone() }),
            (_, Some(to)) => Some(Action::Move { to }),
            _ if answer.get("sneak").is_true() => Some(Action::Sneak),
            _ => answer.is_empty().then_some(Action::Pass),
        }
    }

    /// As `choose` would return it.
    pub(crate) fn to_data(&self) -> Data {
        match self {
            Action::Use { ability, targets, aim } => Data::object([
                ("ability", Data::Text(ability.clone())),
                ("aim", aim.map_or(Data::Nil, Point::to_data)),
                ("targets", Data::list(targets.iter().copied().map(Data::Entity))),
            ]),
            Action::Charge { ability } => Data::object([("charge", Data::Text(ability.clone()))]),
            Action::Move { to } => Data::object([("move", to.to_data())]),
            Action::Sneak => Data::object([("sneak", Data::Bool(true))]),
            Action::Pass => Data::Nil,
        }
    }
}

impl PolicyDecision {
    fn to_data(&self, content: &Registry) -> Data {
        let threat = self.threat.as_ref().map(|threat| {
            Data::object([
                ("ability", Data::Text(threat.ability.clone())),
                ("attacker", Data::Entity(threat.attacker)),
                ("damage", Data::Number(threat.damage)),
                ("target", Data::Entity(threat.target)),
            ])
        });
        Data::object([
            ("movement", Data::Number(self.movement)),
            ("options", Data::list(self.options.iter().map(|option| option.to_data(content)))),
            ("threat", threat.unwrap_or_default()),
        ])
    }
}

impl PolicyOption {
    fn to_data(&self, content: &Registry) -> Data {
        let flag = |set: bool| if set { Data::Bool(true) } else { Data::Nil };
        let word = |word: Option<&str>| word.map_or(Data::Nil, |word| Data::Text(word.into()));
        Data::object([
            ("ability", Data::Text(self.ability.clone())),
            ("aimed", flag(self.aimed)),
            ("automatic", flag(self.automatic)),
            ("blocks", flag(self.blocks)),
            ("buff", word(self.buff.map(|buff| content.buffs[buff].meta.id().as_str()))),
            ("chargeable", flag(self.chargeable)),
            ("cleanses", flag(self.cleanses)),
            ("cost", Data::Number(self.cost)),
            ("count", Data::Number(self.count.into())),
            ("damage", Data::Number(self.damage)),
            ("effects", Data::Number(self.effects)),
            ("free", flag(self.free)),
            ("harmful", flag(self.harmful)),
            ("healing", Data::Number(self.healing)),
            ("intercepts", flag(self.intercepts)),
            ("min_range", Data::Number(self.min_range)),
            ("radius", Data::Number(self.radius)),
            ("range", self.range.map_or(Data::Nil, Data::Number)),
            ("refusal", word(self.lacks.map(Lacks::name))),
            ("shape", word((self.radius > 0.0).then(|| self.shape.name()))),
            ("targets", Data::list(self.targets.iter().copied().map(Data::Entity))),
            ("team", word(Some(self.team.name()))),
        ])
    }

    /// Reads an option that a script hands back, perhaps changed. `field` gives the value of each key.
    pub(crate) fn read(
        scene: Scene<'_>,
        mut field: impl FnMut(&str) -> crate::Result<Data>,
    ) -> crate::Result<PolicyOption> {
        fn word<T: std::str::FromStr>(data: &Data) -> Option<T> {
            data.text()?.parse().ok()
        }
        let Data::Text(ability) = field("ability")? else {
            return Err(
                Diagnostic::error("an option has no `ability`").with_hint("hand on those of `decision.options`")
            );
        };
        let mut number = |key: &str| field(key).map(|value| value.number().unwrap_or(0.0));
        let [cost, count, min_range, radius, damage, healing, effects] =
            ["cost", "count", "min_range", "radius", "damage", "healing", "effects"].map(&mut number);
        let mut flag = |key: &str| field(key).map(|value| value.is_true());
        let [chargeable, free, aimed, automatic, harmful, cleanses, blocks, intercepts] =
            ["chargeable", "free", "aimed", "automatic", "harmful", "cleanses", "blocks", "intercepts"].map(&mut flag);
        Ok(PolicyOption {
            ability,
            lacks: word(&field("refusal")?),
            chargeable: chargeable?,
            cost: cost?,
            free: free?,
            targets: field("targets")?.entities().filter(|unit| scene.unit(*unit).is_some()).collect(),
            count: count? as u32,
            team: word(&field("team")?).unwrap_or_default(),
            aimed: aimed?,
            automatic: automatic?,
            min_range: min_range?,
            range: field("range")?.number(),
            radius: radius?,
            shape: word(&field("shape")?).unwrap_or_default(),
            damage: damage?,
            healing: healing?,
            harmful: harmful?,
            effects: effects?,
            buff: field("buff")?.text().and_then(|buff| scene.content.buffs.find(buff)),
            cleanses: cleanses?,
            blocks: blocks?,
            intercepts: intercepts?,
        })
    }
}
