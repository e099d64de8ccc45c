//! The members of `self`, and of the skills in `unit.skills`.

use super::arguments::Api;
use super::members;
use crate::battle::{Call, Role, SkillInstance};
use crate::content::{Binding, Item, Skill};
use crate::event::Side;
use crate::script::frame::StoreName;
use crate::world::{BuffInstance, Store};
use crate::{Diagnostic, Result};

members! { OWN:
    /// The id of the skill, buff or ability.
    "id" "string" => |api| &api.binding()?.id,
    /// Its name, as players see it.
    "name" "string" => |api| &api.binding()?.name,
    /// Its `Value`, the `ValueByRank` of its rank, or an affect's settings. Read-only.
    "value" "any" => |api| api.binding()?.value_at(api.own_rank()),
    /// The rank at which its owner holds the skill, or uses the ability. 1 for anything else.
    "rank" "integer" => |api| api.own_rank(),
    /// Its whole definition, unknown keys included.
    "definition" "table<string, any>" => |api| api.definition(api.binding()?.kind.name(), &api.binding()?.id)?,
    /// The unit that holds or uses it. In the rules, the unit that the hook is about; nil if there is none.
    "owner" "Unit" => |api| api.call()?.owner,
    /// The owner's side; nil outside a battle.
    "side" "Side" => |api| api.own_side()?,
    /// The other side.
    "enemy_side" "Side" => |api| api.own_side()?.map(Side::other),
    /// Plain data that lasts for this attempt. A retry clears it.
    "state" "table<any, any>" => |api| api.store(StoreName::Own(Store::State))?,
    /// Plain data that lasts for this battle, through retries.
    "memory" "table<any, any>" => |api| api.store(StoreName::Own(Store::Memory))?,
    /// Plain data that lasts as long as the holder has the skill or buff, through saves and reloads.
    "saved" "table<any, any>" => |api| api.store(StoreName::Own(Store::Saved))?,
    /// A buff's active stacks. 1 for anything else.
    "stacks" "integer" => |api| if matches!(api.call()?.role, Role::Buff(_)) { api.buff()?.map_or(0, BuffInstance::active_stacks) } else { 1 },
    /// The unit whose ability or script applied this buff, if any.
    "caster" "Unit?" => |api| api.buff()?.and_then(|buff| buff.caster),
}

members! { SKILL:
    /// Its id.
    "id" "string" => |api| &api.instance()?.id,
    /// Its name, as players see it.
    "name" "string" => |api| api.skill()?.map(|skill| &skill.meta.name),
    /// The unit that holds it.
    "owner" "Unit" => |api| api.instance()?.unit,
    /// Whether suppression does not affect it.
    "immune" "boolean" => |api| api.skill()?.is_some_and(|skill| skill.immune),
    /// Whether random silences must never pick it.
    "protected" "boolean" => |api| api.skill()?.is_some_and(|skill| skill.protected),
    /// Whether it is silenced now.
    "suppressed" "boolean" => |api| api.instance()?.suppressed,
    /// Whether it has done anything in this attempt.
    "fired" "boolean" => |api| api.instance()?.fired.in_attempt,
    /// Its `Priority`.
    "priority" "integer" => |api| api.skill()?.map(|skill| f64::from(skill.priority)),
    /// From `"Common"` to `"Legendary"`.
    "rarity" "string" => |api| api.skill()?.map(|skill| skill.rarity.name()),
}

impl<'b> Api<'_, '_, '_, 'b> {
    fn binding(&self) -> Result<&'b Binding> {
        Ok(self.context().content().binding(self.call()?.binding))
    }

    #[inline]
    fn own_side(&self) -> Result<Option<Side>> {
        Ok(self.call()?.owner.and_then(|owner| self.scene().side(owner)))
    }

    pub(super) fn own_rank(&self) -> u32 {
        let context = self.context();
        let content = context.content();
        match context.call {
            Some(Call { role: Role::Skill(_), owner: Some(owner), binding, .. }) => {
                context.entity(owner).rank(content, &content.binding(binding).id)
            }
            Some(Call { role: Role::Ability(_), .. }) => context.terms().map_or(1, |terms| terms.rank),
            _ => 1,
        }
    }

    /// The buff that is running, if it is one and is still there.
    fn buff(&self) -> Result<Option<&BuffInstance>> {
        let call = self.call()?;
        let (Role::Buff(number), Some(owner)) = (call.role, call.owner) else { return Ok(None) };
        Ok(self.scene().entity(owner).buff(number))
    }

    #[inline]
    fn instance(&self) -> Result<&SkillInstance> {
        let instance = self.battle()?.roster().skills.get(self.subject as usize);
        instance.ok_or_else(|| Diagnostic::error("this skill is no longer there"))
    }

    #[inline]
    fn skill(&self) -> Result<Option<&'b Item<Skill>>> {
        Ok(self.instance()?.skill(self.context().content()))
    }
}
