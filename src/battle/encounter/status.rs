//! All that a HUD shows of one unit or entity, and descriptions in its own numbers.

use serde::Serialize;

use super::costs::Costs;
use super::view::{PoolView, unit_view, uses_view};
use super::{CostView, Manner, Timer, UnitView, options};
use crate::Id;
use crate::battle::Stage;
use crate::content::{Ability, Entry, Item, fill_description_with};
use crate::expr::{Expr, Name, Reading, Scope, number_text};
use crate::id::EntityId;
use crate::random::Random;
use crate::survey::Survey;
use crate::world::{Cx, UseTerms};

/// One unit or entity as it stands, with its abilities.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnitStatus {
    /// What the fight's view has of it.
    #[serde(flatten)]
    pub view: UnitView,
    /// Its abilities, those that cannot be used now included.
    pub abilities: Vec<AbilityStatus>,
    /// The ids of its skills.
    pub skills: Vec<Id>,
    /// The ids of the items that it wears.
    pub equipment: Vec<Id>,
}

/// One ability of a [`UnitStatus`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AbilityStatus {
    /// Its id.
    pub ability: Id,
    /// What players see.
    pub name: Id,
    /// The unit's rank in it.
    pub rank: u32,
    /// Its cooldown, while that runs.
    pub cooldown: Option<Timer>,
    /// Its uses, if they are limited.
    pub uses: Option<PoolView>,
    /// All that it costs this unit.
    pub costs: Vec<CostView>,
    /// Why it cannot be used now, whatever the target.
    pub refusal: Option<String>,
    /// The same for a program: `cooldown`, `cost`, `prevented` and so on.
    pub refusal_code: Option<Id>,
}

pub(crate) fn status(stage: &mut Stage<'_>, unit: EntityId) -> UnitStatus {
    let content = stage.cx.content;
    let listed = options::listed(stage, unit);
    let abilities = listed.into_iter().map(|key| ability_status(stage, unit, &content.abilities[key])).collect();
    let entity = stage.world.entity(unit);
    UnitStatus {
        view: unit_view(stage.scene(), unit),
        abilities,
        skills: entity.skills(content).cloned().collect(),
        equipment: entity.equipment(content).into_iter().cloned().collect(),
    }
}

fn ability_status(stage: &mut Stage<'_>, unit: EntityId, ability: &Item<Ability>) -> AbilityStatus {
    let costs = Costs::of(stage, unit, ability, Manner::default());
    let refusal = options::check_ready(stage, unit, ability, &costs).err();
    let scene = stage.scene();
    AbilityStatus {
        ability: ability.meta.id().clone(),
        name: ability.meta.name.clone(),
        rank: costs.rank,
        cooldown: Timer::of_cooldown(scene, unit, ability),
        uses: uses_view(scene, unit, ability),
        costs: costs.views(scene.content),
        refusal: refusal.as_ref().map(|refusal| refusal.message(scene)),
        refusal_code: refusal.map(|refusal| refusal.code().into()),
    }
}

/// A definition's description at a unit's rank, with each formula that it quotes worked out for that unit.
pub(crate) fn describe(stage: &mut Stage<'_>, unit: EntityId, definition: &dyn Entry) -> String {
    let content = stage.cx.content;
    let meta = definition.meta();
    let terms = match content.abilities.get(meta.id()).filter(|ability| std::ptr::eq(&ability.meta, meta)) {
        Some(ability) => Costs::of(stage, unit, ability, Manner::default()).terms(content),
        None => UseTerms { rank: stage.world.entity(unit).rank(content, meta.id()), ..UseTerms::default() },
    };
    let text = meta.card.description.as_ref().map(|key| content.text(key)).unwrap_or_default();
    let mut work_out = |quoted: &str| match meta.formula(quoted) {
        Some(formula) => range_of(stage, unit, &terms, formula),
        None => {
            // A script's setting may be a formula or a word. Words that are no stats of the unit's make it a text.
            let formula = content.parse_formula(quoted, &meta.span).ok()?;
            let is_known = |name: &Name| name.reading != Reading::Stat || stage.world.entity(unit).has_stat(name.stat);
            let is_formula = formula.names().all(is_known) && formula.names().all(|name| name.whole != quoted);
            is_formula.then(|| range_of(stage, unit, &terms, &formula)).flatten()
        }
    };
    fill_description_with(&text, definition, terms.rank, &mut work_out).0
}

/// As in `12` or `6–11`. `None` for a formula that reads its target, or fails.
fn range_of(stage: &mut Stage<'_>, unit: EntityId, terms: &UseTerms, formula: &Expr) -> Option<String> {
    if formula.names().any(|name| matches!(name.scope, Scope::Target | Scope::Event)) {
        return None;
    }
    let Cx { content, functions, .. } = stage.cx;
    let mut roll = |dice: &mut Random| {
        let steps_before = stage.scripts.steps_so_far();
        let mut cx = Cx { terms: Some(terms.clone()), ..Cx::new(content, functions, dice, stage.cx.log) };
        let number = formula.number(&mut stage.world.roller(&mut cx, Some(unit), None)).ok();
        let work = stage.scripts.steps_so_far().saturating_sub(steps_before) + dice.draws();
        (number, if number.is_some() { work } else { u64::MAX })
    };
    let (least, most) =
        Survey::of(&mut roll, &[|number| *number], content.limits.hook_steps).bounds(|number| *number)?;
    Some(if least == most { number_text(least) } else { format!("{}–{}", number_text(least), number_text(most)) })
}
