//! What one hook does with the tables and units that it is handed never shows in another.

use std::collections::BTreeSet;

use skillforge::{Engine, Limits, Matchup, Session};

use crate::support::clean;
use crate::{duel, fight, logged};

const DESCRIBE: &str = "
    local function describe(given)
      local parts = {}
      for key, value in pairs(given) do table.insert(parts, key .. '=' .. tostring(value)) end
      return `{#given} {table.concat(parts, ' ')} {table.isfrozen(given)} {getmetatable(given)}`
    end";

#[test]
fn lists_and_hits_are_new_whatever_was_done_to_the_last() {
    let changes = [
        "",
        "t[1] = 'x'; t.amount = 'x'",
        "t[2] = nil; t.target = nil; local _ = #t",
        "t.extra = 1",
        "t.crit = nil; t.extra = 1",
        "for i = 1, 40 do t[i] = i; t['key' .. i] = i end",
        "table.insert(t, 1, 'x')",
        "table.clear(t)",
        "table.freeze(t)",
        "setmetatable(t, { __len = function() return 9 end })",
        "t.__index = { lost = 5 }; local _ = setmetatable({}, t).lost",
    ];
    for change in changes {
        let rules = format!(
            "{DESCRIBE}
            function rules:roll_damage(ctx, hit)
              for _, t in ipairs({{ ctx:standing(), hit }}) do
                if self.owner.id == 'ann' then ctx:log(describe(t)) end
                {change}
              end
              return 1
            end"
        );
        let list = "2 1=Ann 2=Bo false nil";
        let hit = "0 ability=poke amount=0 attacker=Ann crit=false damage_type=physical over_time=false \
                   reflected=false target=Bo false nil";
        assert_eq!(logged(&fight(duel(&rules, &[])).events), [list, hit, list, hit], "after `{change}`");
    }
}

#[test]
fn lists_that_are_held_together_stay_apart_also_across_a_nested_hook() {
    let rules = "
        function rules:on_battle_start(ctx)
          local lists = {}
          for number = 1, 30 do
            lists[number] = ctx:standing('attacker')
            lists[number][1] = number
            ctx:entity('bo'):damage(0.1)
          end
          local sum = 0
          for _, list in ipairs(lists) do sum += list[1] end
          ctx:log(sum)
        end
        function rules:modify_damage_taken(ctx) ctx:standing('defender')[1] = 1000 end";
    assert_eq!(logged(&fight(duel(rules, &[])).events), ["465"]);
}

#[test]
fn what_a_hook_leaves_in_a_list_takes_no_memory_from_later_hooks() {
    // Each step leaves 5 MB in a list that the later ones are not handed, and the budget holds three of those.
    let rules = "
        function rules:on_battle_start(ctx)
          for count = 8, 1, -1 do ctx:queue('hoard', count) end
        end
        function rules:hoard(ctx, count)
          for _ = 2, count do ctx:standing() end
          ctx:standing()[1] = table.create(3.2e5, 0)
          ctx:log(count)
        end";
    let mut limits = Limits::default();
    limits.lua_bytes = 16 << 20;
    assert_eq!(logged(&fight(duel(rules, &[]).limits(limits)).events), ["8", "7", "6", "5", "4", "3", "2", "1"]);
}

#[test]
fn the_owner_is_each_calls_own_also_when_one_sets_off_another() {
    let rules = "
        function rules:on_battle_start(ctx)
          ctx:entity('ann'):damage(1)
          ctx:log(`start: {self.owner}`)
        end
        function rules:modify_damage_taken(ctx)
          local before = self.owner
          if ctx.round == 0 then
            if before.id == 'ann' then ctx:queue('later'); ctx:entity('bo'):damage(1) end
            ctx:log(`{before}, then {self.owner}`)
          end
        end
        function rules:later(ctx) ctx:log(`later: {self.owner}`) end";
    let report = fight(duel(rules, &[]));
    assert_eq!(logged(&report.events), ["Bo, then Bo", "Ann, then Ann", "start: nil", "later: Ann"]);
}

#[test]
fn units_as_keys_lie_alike_in_every_lua_state() {
    // Which of two faults is met first, and the length of a list with holes, both follow from where the keys lie.
    let rules = "
        function rules:on_battle_start(ctx)
          local ann, bo = ctx:entity('ann'), ctx:entity('bo')
          ctx:log(select(2, pcall(function() ctx:queue('on_battle_start', { [ann] = 0 / 0, [bo] = 1 / 0 }) end)))
          local list = { 1, nil, nil, nil, nil, nil, nil, 8 }
          list[ann], list.key = 1, 1
          list[ann] = nil
          list[bo] = 1
          ctx:log(#list)
        end";
    let engines: Vec<Engine> = (0..20).map(|_| clean(duel(rules, &[]).load())).collect();
    let log = |engine: &Engine| {
        let report = engine.open(&mut Session::new(1)).battle(&Matchup::new(["ann"], ["bo"])).unwrap();
        logged(&report.events).join("; ")
    };
    assert_eq!(engines.iter().map(log).collect::<BTreeSet<_>>().len(), 1);
}

#[test]
fn a_method_costs_as_many_steps_whatever_was_called_there_before() {
    let turns_until_stopped = |first: &str| {
        let rules = format!(
            "local function flip(dice) return dice:chance(0.5) end
            function rules:on_battle_start(ctx) flip({first}); ctx:queue('spin') end
            function rules:spin(ctx)
              for turn = 1, 1e9 do
                flip(ctx)
                if turn % 100 == 0 then ctx:log(turn) end
              end
            end"
        );
        let mut limits = Limits::default();
        limits.hook_steps = 20_000;
        let engine = clean(duel(&rules, &[]).limits(limits).load());
        let error = engine.open(&mut Session::new(1)).battle(&Matchup::new(["ann"], ["bo"])).unwrap_err();
        let last_logged = error.notes().iter().rfind(|note| note.starts_with("it had logged")).unwrap().clone();
        (error.line(), last_logged)
    };
    assert_eq!(turns_until_stopped("ctx"), turns_until_stopped("{ chance = function() end }"));
}
