//! Every way in which a hook can change the game, in Lua and in native code.

use skillforge::Result;
use skillforge::native::{Context, Unit};

use crate::seen::{method_name, public_methods};

/// A member, and Lua that uses it. `victim` is a unit that the hook does not belong to.
pub const LUA: &[(&str, &str)] = &[
    ("self.state", "self.state.mark = { 1, victim }"),
    ("self.memory", "self.memory.mark = 1"),
    ("self.saved", "self.saved.mark = 1"),
    ("ctx.flags", "ctx.flags.mark = 1; ctx.flags.heard = nil"),
    ("print", "print('mark')"),
    ("math.random", "math.random(6)"),
    ("ctx:chance", "ctx:chance(0.5)"),
    ("ctx:random", "ctx:random()"),
    ("ctx:pick", "ctx:pick({ 1, 2, 3 })"),
    ("ctx:roll", "ctx:roll('3d6')"),
    ("ctx:log", "ctx:log('mark')"),
    ("ctx:entity", "ctx:entity('stranger')"),
    ("ctx:run", "ctx:run('entity.set_stat', { who = 'victim', stat = 'STR', value = 9 })"),
    ("ctx:suppress", "ctx:suppress(victim.side, 'might')"),
    ("ctx:summon", "ctx:summon('imp', { at = victim, ms = 1500 })"),
    ("ctx:summon", "ctx:summon(nil, { decoy = true, health = 3 })"),
    ("ctx:place_area", "ctx:place_area({ at = victim, radius = 2, ms = 5000 })"),
    ("ctx:leave_trail", "ctx:leave_trail(5000, { radius = 1, ms = 5000 })"),
    ("unit:multiply", "victim:multiply(2)"),
    ("unit:add_flat", "victim:add_flat(7)"),
    ("unit:lock_variance", "victim:lock_variance(2)"),
    ("unit:eliminate", "victim:eliminate()"),
    ("unit:set_power", "victim:set_power(1)"),
    ("unit:add_skill", "victim:add_skill('gift')"),
    ("unit:add_buff", "victim:add_buff('venom', { stacks = 2, ms = 2500 })"),
    ("unit:add_buff", "victim:add_buff('blessing', { turns = 9, extend = true })"),
    ("unit:add_buff", "victim:add_buff('purge')"),
    ("unit:add_buff", "victim:add_buff('banner')"),
    ("unit:add_buff", "victim:add_buff('frail')"),
    ("unit:add_buff", "victim:add_buff('big_ward')"),
    ("unit:remove_buff", "victim:remove_buff('blessing')"),
    ("unit:modify", "victim:modify('STR', 3, { turns = 2 })"),
    ("unit:emit", "victim:emit('taunted')"),
    ("unit:damage", "victim:damage(9, { type = 'physical', armour = 'rend' })"),
    ("unit:damage", "victim:damage(1000)"),
    ("unit:heal", "victim:heal(4)"),
    ("unit:restore", "victim:restore('Mana', -2)"),
    ("unit:move_to", "victim:move_to({ x = 9, y = 9 })"),
    ("unit:place", "victim:place({ x = 8, y = 9 })"),
    ("unit:swap", "victim:swap(ctx:entity('squire'))"),
    ("unit:push", "victim:push({ x = -1, y = 0 }, 3)"),
    ("unit:set_sneaking", "victim:set_sneaking(true)"),
    ("ctx.story", "ctx.story.mark = 1"),
    ("ctx:queue", "ctx:queue('later', { victim })"),
    ("ctx:ask", "ctx:ask({ unit = victim, options = { 'jab', { label = 'No' } } }, 'later')"),
    ("ctx:finish", "ctx:finish('LOSS')"),
    ("ctx:call", "ctx:call('on_bell')"),
    ("ctx:show", "ctx:show('Mark', 1)"),
    ("ctx:add_effect", "ctx:add_effect('fog')"),
    ("ctx:remove_effect", "ctx:add_effect('fog'); ctx:remove_effect('fog')"),
    ("unit:call", "victim:call('on_bell')"),
    ("unit:use", "victim:use('jab', { targets = {}, free = true })"),
    ("unit:take_turn", "victim:take_turn()"),
    ("unit:show", "victim:show('Mark', { 'a', 2 })"),
    ("unit:bench", "victim:bench()"),
    ("unit:bring_in", "victim:bench(); victim:bring_in()"),
    ("unit:kill", "victim:kill()"),
    ("unit:revive", "victim:kill(); victim:revive(3)"),
    ("unit:restore", "victim:restore('Rage', 2)"),
    ("unit:restore_uses", "victim:restore_uses('jab', -1000)"),
    ("unit:set_rank", "victim:set_rank('jab', 3)"),
    ("unit:set_stat", "victim:set_stat('STR', 9)"),
    ("unit:give_ability", "victim:give_ability('kick')"),
    ("unit:take_ability", "victim:take_ability('jab')"),
    ("unit:remove_skill", "victim:remove_skill('might')"),
    ("unit:equip", "victim:equip('helm')"),
    ("unit:unequip", "victim:equip('helm'); victim:unequip('helm')"),
    ("unit:remove_buff", "victim:remove_buff('blessing', 1)"),
    ("unit:remove_tagged", "victim:remove_tagged('holy')"),
    ("unit:dismiss", "for _, unit in ctx:standing(victim.side) do if unit.summoner then unit:dismiss() end end"),
];

const LUA_READS: &[&str] = &[
    "ctx:allies",
    "ctx:enemies",
    "ctx:ally",
    "ctx:skills",
    "ctx:standing",
    "ctx:silenceable",
    "ctx:is_suppressed",
    "ctx:has_skill",
    "ctx:definition",
    "ctx:units_in",
    "unit:stat",
    "unit:has_skill",
    "unit:stacks",
    "unit:has_buff",
    "unit:distance_to",
    "ctx:lookup",
    "ctx:list",
    "ctx:listeners",
    "ctx:paid",
    "ctx:bench",
    "ctx:fallen",
    "ctx:effects",
    "ctx:shown",
    "ctx:explain",
    "unit:shown",
    "unit:resource",
    "unit:uses",
    "unit:can_use",
    "unit:targets",
    "unit:rank",
    "unit:has_tag",
];

type NativeChange = fn(&mut Context<'_, '_>, Unit) -> Result<()>;

pub const NATIVE: &[(&str, NativeChange)] = &[
    ("entity", |ctx, _| ctx.entity("stranger").map(drop)),
    ("random", |ctx, _| {
        ctx.random();
        Ok(())
    }),
    ("multiply", |ctx, victim| ctx.multiply(victim, 2.0)),
    ("add_flat", |ctx, victim| ctx.add_flat(victim, 7.0)),
    ("set_power", |ctx, victim| ctx.set_power(victim, 1.0)),
    ("damage", |ctx, victim| ctx.damage(victim, 1000.0).map(drop)),
    ("heal", |ctx, victim| ctx.heal(victim, 4.0).map(drop)),
    ("add_buff", |ctx, victim| ctx.add_buff(victim, "venom")),
    ("remove_buff", |ctx, victim| ctx.remove_buff(victim, "blessing")),
    ("log", |ctx, _| ctx.log("mark")),
    ("set_flag", |ctx, _| ctx.set_flag("mark", 1)),
    ("run", |ctx, _| ctx.run("entity.set_stat", &[("who", "victim"), ("stat", "STR"), ("value", "9")])),
    ("set_state", |ctx, _| ctx.set_state([1])),
    ("set_saved", |ctx, _| ctx.set_saved([1])),
];

/// Members that change something only in a scenario action, which never runs inside a hook.
pub const ONLY_IN_ACTIONS: &[&str] = &["ctx:entity", "ctx:run", "entity", "set_flag", "run"];

#[test]
fn each_method_of_the_lua_reference_is_tried_or_known_only_to_read() {
    let rows = include_str!("../../../docs/lua-api.md").lines().filter_map(|row| row.strip_prefix("| `"));
    let methods: Vec<&str> =
        rows.filter_map(|row| Some(row.split_once('(')?.0)).filter(|name| is_method(name)).collect();
    let is_listed = |method: &&str| LUA_READS.contains(method) || LUA.iter().any(|(name, _)| name == method);
    assert!(methods.contains(&"unit:damage"));
    assert_eq!(methods.into_iter().filter(|method| !is_listed(method)).collect::<Vec<_>>(), [""; 0]);
}

fn is_method(name: &str) -> bool {
    name.contains(':') && !name.contains(['`', ' '])
}

#[test]
fn each_native_method_that_may_change_something_is_tried() {
    let headings = public_methods("engine/native", "Context<");
    let changing = headings.iter().filter(|heading| heading.contains("&mut self"));
    let mut declared: Vec<&str> = changing.map(|heading| method_name(heading)).collect();
    let mut tried: Vec<&str> = NATIVE.iter().map(|(name, _)| *name).collect();
    declared.sort_unstable();
    tried.sort_unstable();
    assert_eq!(tried, declared);
}
