//! Resources, tags, ranks and derived stats, as data.

use crate::{duel, logged, step_through};

#[track_caller]
fn with(data: &str, ann: &str, lines: &str) {
    let patch = format!(r#"{{ "Id": "ann", {ann} }}"#);
    step_through(
        duel("", &[("data.json", data), ("patches/character.json", &patch), ("patches/ruleset.json", LONGER)]),
        lines,
    );
}

const LONGER: &str = r#"{ "Id": "default", "MaxRounds": 9 }"#;

#[test]
fn resources_are_paid_gained_and_renewed() {
    let data = r#"[
      { "Kind": "resource", "Items": [
        { "Id": "Rage", "Max": "Health * 2", "Start": 3, "Regain": 2 },
        { "Id": "Focus", "Max": 2, "Refill": "round" },
        { "Id": "Ammo" }
      ]},
      { "Kind": "ability", "Items": [
        { "Id": "burst", "Costs": { "Rage": "all", "Focus": 2 }, "Gains": { "Rage": 1 }, "EndsTurn": false,
          "Damage": "paid.Rage + current.Focus", "DamageType": "physical" },
        { "Id": "shoot", "Costs": { "Ammo": 1 }, "Damage": 1, "DamageType": "physical" }
      ]}
    ]"#;
    let lines = r#"expect "resource(ann, Rage) == 5 and stat(ann, Rage) == 20 and not offered(shoot)"
        action battle.choose option=burst
        expect "health(bo) == 5 and resource(ann, Rage) == 1 and not offered(burst)"
        action battle.pass
        action battle.pass
        expect "resource(ann, Rage) == 3 and offered(burst)""#;
    with(data, r#""Abilities": ["burst", "shoot"]"#, lines);
}

#[test]
fn tags_match_by_prefix_and_require_block_ward_off_and_remove() {
    let data = r#"[
      { "Kind": "buff", "Items": [
        { "Id": "sting", "Tags": ["status.poison"] },
        { "Id": "statue", "Tags": ["statuses"] },
        { "Id": "tonic", "RemovesTags": ["status"], "ImmuneTo": ["status.poison"] },
        { "Id": "fever", "RequiresTags": ["status.poison"] }
      ]},
      { "Kind": "ability", "Items": [
        { "Id": "retch", "RequiresTags": ["status"], "Targets": "self" },
        { "Id": "sing", "BlockedByTags": ["status.poison"], "Targets": "self" },
        { "Id": "lance", "TargetRequiresTags": ["status"], "Team": "enemy", "Targets": "others" }
      ]}
    ]"#;
    let lines = r#"action buff.add who=ann buff=fever
        action buff.add who=ann buff=statue
        expect "stacks(ann, fever) == 0 and not offered(retch) and offered(sing) and not offered(lance)"
        action buff.add who=ann buff=sting
        action buff.add who=bo buff=sting
        expect "offered(retch) and not offered(sing) and offered(lance) and has_tag(ann, status)"
        action buff.add who=ann buff=tonic
        action buff.add who=ann buff=sting
        expect "stacks(ann, sting) == 0 and stacks(ann, statue) == 1 and stacks(ann, tonic) == 1""#;
    with(data, r#""Abilities": ["retch", "sing", "lance"]"#, lines);
}

#[test]
fn a_derived_stat_follows_the_buffs_on_what_it_reads_unless_a_unit_has_its_own() {
    let data = r#"[
      { "Kind": "stat", "Items": [{ "Id": "Grit", "Formula": "10 + CON * 2" }, { "Id": "CON", "Default": 1 }] },
      { "Kind": "buff", "Id": "hale", "Modifiers": [{ "Attribute": "CON", "Value": 3 }, { "Attribute": "Grit", "Value": 100 }] }
    ]"#;
    let lines = r#"action buff.add who=ann buff=hale
        action buff.add who=bo buff=hale
        expect "stat(bo, Grit) == 118 and stat(ann, Grit) == 105""#;
    with(data, r#""Grit": 5"#, lines);
}

#[test]
fn a_script_changes_what_a_unit_has_and_lists_it() {
    let data = r#"[
      { "Kind": "ability", "Id": "kick", "Damage": 1, "DamageType": "physical", "Uses": 2 },
      { "Kind": "item", "Id": "boots", "Abilities": ["kick"], "Buffs": ["glee"] },
      { "Kind": "buff", "Items": [{ "Id": "glee" }, { "Id": "rash", "MaxStacks": 9 }] }
    ]"#;
    let rules = "function rules:on_battle_start(ctx)
        local ann = ctx:entity('ann')
        ann:equip('boots'); ann:take_ability('poke'); ann:add_buff('rash', { stacks = 5 }); ann:remove_buff('rash', 2)
        ctx:log(ann.abilities, ann.buffs, ann.equipment, ann:stacks('rash'), ann:restore_uses('kick', -5), ann:can_use('kick'))
        ann:unequip('boots'); ann:give_ability('poke')
        ctx:log(ann.abilities, ann.buffs, ann:targets('poke')[1], ann:unequip('boots'))
      end";
    let events = step_through(duel(rules, &[("data.json", data)]), "");
    assert_eq!(logged(&events), [r#"["kick"] ["glee","rash"] ["boots"] 3 -2 false"#, r#"["poke"] ["rash"] Bo false"#]);
}

#[test]
fn a_mods_own_action_and_function_go_before_the_engines_of_the_same_name() {
    let script = "return { actions = { ['battle.start'] = function(ctx) ctx.flags.mine = true end },
                           functions = { rank = function() return 'captain' end } }";
    let builder = duel("", &[("words.lua", script)]);
    assert_eq!(builder.clone().load().diagnostics().len(), 0);
    crate::support::play(builder, "action battle.start\nexpect \"mine and rank(ann) == 'captain' and not fighting()\"");
}
