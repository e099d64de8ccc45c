//! What a paused fight asks of its host, with the legal choices.

use serde::Serialize;

use super::agenda::Question;
use super::options::UseOption;
use super::questions::{Assessed, Offer, Prompt};
use super::view::{PoolView, ability_name, uses_view};
use super::{figures, movement, options, questions, reactions, targeting};
use crate::Id;
use crate::battle::{Scene, Stage};
use crate::content::{Entry, Team};
use crate::event::{Point, UnitRef};
use crate::id::EntityId;
use crate::world::Pool;

/// A question that a fight puts to the host.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The unit that must decide.
    #[serde(flatten)]
    pub unit: UnitRef,
    /// Set when it is asked whether to react.
    pub threat: Option<Threat>,
    /// Set when a script asks it something. With neither, it is its turn.
    pub prompt: Option<Id>,
    /// Whether it may pass.
    pub pass: bool,
    /// Whether it may start to sneak.
    pub sneak: bool,
    /// Its abilities, or the script's options, those that cannot be used now included.
    pub options: Vec<AbilityOption>,
    /// Metres that it may still move.
    pub movement: f64,
    /// On a grid: the squares that it can walk to, nearest first.
    pub squares: Vec<Point>,
}

/// An attack that is about to land.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Threat {
    /// Who attacks.
    pub attacker: UnitRef,
    /// With which ability.
    pub ability: Id,
    /// That ability's name.
    pub name: Id,
    /// Whom it would hit.
    pub target: UnitRef,
    /// The damage that average rolls would deal, with the attacker's charge and hooks, before any reduction.
    pub damage: f64,
}

/// One option of a [`Decision`].
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct AbilityOption {
    /// Its place among the options, from 1.
    pub number: u32,
    /// Its id. It is empty for an option of a script's question that is no ability.
    pub ability: Id,
    /// What players see.
    pub name: Id,
    /// What players read of it.
    pub description: String,
    /// Why it cannot be used now.
    pub refusal: Option<String>,
    /// The same for a program: `cooldown`, `cost`, `range` and so on.
    pub refusal_code: Option<Id>,
    /// The units that it could be aimed at; or, if it is no ability, the one that it stands for.
    pub targets: Vec<UnitRef>,
    /// How many of them may be named; 0 if it picks its own.
    pub target_count: u32,
    /// Whether it may be cast at a point instead.
    pub aimed: bool,
    /// Whether it can be charged now.
    pub chargeable: bool,
    /// Whether it has been charged.
    pub charged: bool,
    /// How far it reaches, in metres.
    pub range: Option<f64>,
    /// For an ability with a `Radius`: the shape of its area, as [`AreaView`] has it.
    pub shape: Option<Id>,
    /// That area's radius or length in metres; 0 without one.
    pub radius: f64,
    /// A cone's angle in degrees, or a line's width in metres.
    pub spread: Option<f64>,
    /// Whether it deals damage over an area that allies are not spared from.
    pub hits_allies: bool,
    /// The rank that it would be used at.
    pub rank: u32,
    /// Its uses, if they are limited.
    pub uses: Option<PoolView>,
    /// All that it costs.
    pub costs: Vec<CostView>,
    /// The health that it costs.
    pub health_cost: f64,
    /// The mana that it costs.
    pub mana_cost: f64,
    /// The energy that it costs.
    pub energy_cost: f64,
    /// The damage that average rolls would deal to one target, with its user's charge and hooks, before any reduction.
    pub damage: f64,
    /// The same with a charge, if the ability has a `ChargedDamage`.
    pub charged_damage: Option<f64>,
    /// The healing, likewise.
    pub healing: f64,
    /// Whether the turn ends with it.
    pub ends_turn: bool,
    /// Its `ApShown`.
    pub ap_shown: Option<f64>,
}

/// What an option takes of one resource.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CostView {
    /// The resource's id.
    pub resource: Id,
    /// What players see.
    pub name: Id,
    /// How much.
    pub amount: f64,
}

pub(super) fn decision(stage: &mut Stage<'_>, question: Question<'_>) -> Decision {
    let unit = question.unit();
    let mut decision = Decision {
        unit: stage.world.unit_ref(unit),
        threat: None,
        prompt: None,
        pass: true,
        sneak: false,
        options: Vec::new(),
        movement: 0.0,
        squares: Vec::new(),
    };
    match question {
        Question::Turn(turn) => {
            decision.options = options::all(stage, unit).iter().map(|it| option_view(stage, unit, it)).collect();
            decision.sneak = stage.rules.sneaking;
            decision.movement = movement::left(stage.scene(), turn);
            decision.squares = squares_in_reach(stage.scene(), unit, decision.movement);
        }
        Question::Reaction(attack) => {
            decision.options =
                reactions::options(stage, attack).iter().map(|it| option_view(stage, unit, it)).collect();
            decision.threat = Some(Threat {
                attacker: stage.world.unit_ref(attack.attacker),
                ability: attack.ability.clone(),
                name: ability_name(stage.scene(), attack.ability).clone(),
                target: stage.world.unit_ref(attack.target),
                damage: figures::of_attack(stage, attack),
            });
        }
        Question::Prompt(prompt) => {
            decision.options = prompt.offers.iter().map(|offer| offer_view(stage, prompt, offer)).collect();
            decision.prompt = Some(stage.cx.content.phrase(&prompt.text));
            decision.pass = questions::may_pass(stage, prompt);
        }
    }
    for (option, number) in decision.options.iter_mut().zip(1..) {
        option.number = number;
    }
    decision
}

fn squares_in_reach(scene: Scene<'_>, unit: EntityId, metres: f64) -> Vec<Point> {
    let Some(grid) = &scene.rules.grid else { return Vec::new() };
    grid.walks(scene, unit, metres).destinations().skip(1).map(|square| grid.centre(square)).collect()
}

fn offer_view(stage: &mut Stage<'_>, prompt: &Prompt, offer: &Offer) -> AbilityOption {
    let content = stage.cx.content;
    let mut view = match questions::assess(stage, prompt.unit, offer) {
        Assessed::Ability(option) => option_view(stage, prompt.unit, &option),
        Assessed::Plain(refusal) => {
            let scene = stage.scene();
            AbilityOption {
                name: offer.target.map(|unit| scene.name(unit)).or(offer.ability.as_ref()).cloned().unwrap_or_default(),
                refusal: refusal.as_ref().map(|refusal| refusal.message(scene)),
                refusal_code: refusal.as_ref().map(|refusal| refusal.code().into()),
                targets: offer.target.iter().map(|&unit| scene.world.unit_ref(unit)).collect(),
                rank: 1,
                ..AbilityOption::default()
            }
        }
    };
    if let Some(label) = &offer.label {
        view.name = content.phrase(label);
    }
    if let Some(text) = &offer.text {
        view.description = content.phrase(text).to_string();
    }
    view
}

fn option_view(stage: &mut Stage<'_>, unit: EntityId, option: &UseOption<'_>) -> AbilityOption {
    let content = stage.cx.content;
    let ability = option.ability;
    let figures = figures::of_option(stage, unit, option);
    let scene = stage.scene();
    let area = ability.is_area().then(|| targeting::area_of(scene, unit, ability, None));
    AbilityOption {
        number: 0,
        ability: ability.meta.id().clone(),
        name: ability.meta.name.clone(),
        description: ability.description_at(content, option.costs.rank),
        refusal: option.refusal.as_ref().map(|refusal| refusal.message(scene)),
        refusal_code: option.refusal.as_ref().map(|refusal| refusal.code().into()),
        targets: option.targets.iter().map(|&target| scene.world.unit_ref(target)).collect(),
        target_count: if ability.picks_own_targets() || ability.reaction { 0 } else { ability.target_count },
        aimed: ability.resolved.is_aimed,
        chargeable: option.chargeable,
        charged: options::is_charged(scene, unit, ability),
        range: targeting::reach(scene, ability),
        shape: area.map(|area| area.shape.name().into()),
        radius: ability.radius.0,
        spread: area.and_then(|area| area.opening()),
        hits_allies: area.is_some() && figures.damage > 0.0 && ability.team() != Team::Enemy,
        rank: option.costs.rank,
        uses: uses_view(scene, unit, ability),
        costs: option.costs.views(content),
        health_cost: option.costs.of_pool(content, Pool::Health),
        mana_cost: option.costs.of_pool(content, Pool::Mana),
        energy_cost: option.costs.of_pool(content, Pool::Energy),
        damage: figures.damage,
        charged_damage: figures.charged_damage,
        healing: figures.healing,
        ends_turn: ability.ends_turn,
        ap_shown: ability.ap_shown.map(|points| points.0),
    }
}
