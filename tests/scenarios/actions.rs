//! The engine's actions and functions, and those that a mod adds.

use crate::*;

#[test]
fn arguments_do_not_leak_into_later_actions_or_variables() {
    holds(
        r#"character.add_skill skill_id=mighty who=mira
        action character.add_skill skill_id=trader
        expect "has_skill(trader) and not has_skill(mira, trader) and not who""#,
    );
}

#[test]
fn a_battle_sets_its_outcome_and_can_be_asked_about() {
    holds(
        r#"party.add id=mira
        battle.init enemies=ogre
        expect "battle.outcome == 'LOSS' and power(ogre) > power(mira) and not fired(mighty)"
        character.add_skill skill_id=mighty
        battle.init enemies="ogre, ogre"
        expect "battle.outcome == 'WIN' and fired(mighty)"
        party.remove id=mira
        battle.init enemies=tom allies=ogre
        expect "battle.outcome == 'WIN'""#,
    );
}

#[test]
fn enemies_are_fresh_and_allies_are_restored() {
    let events = holds(
        r#"entity.set_stat who=ogre stat=Power value=0
        battle.init allies=mira enemies=ogre
        expect "battle.outcome == 'LOSS'"
        character.add_skill skill_id=fencer who=ogre
        character.add_skill skill_id=fencer who=mira
        battle.init allies=mira,ogre enemies=tom mode=encounter
        expect "battle.outcome == 'WIN' and health(tom) == 30 and health(mira) == 30""#,
    );
    assert_eq!(of_type(&events, "died").len(), 1);
}

#[test]
fn a_battle_that_cannot_start_is_skipped_and_leaves_no_outcome() {
    for (arguments, reason) in [("enemies=ogre", "party is empty"), ("allies=mira enemies=orge", "`ogre`?")] {
        let scenario =
            format!("battle.init allies=mira enemies=ogre\nbattle.init {arguments}\ntext ${{battle.outcome}}");
        let events = run(content(), &scenario, &[]);
        assert_one(&faults(&events), &["Warning: main.scenario:2", reason]);
        assert_eq!(texts(&events), ["?"]);
    }
}

#[test]
fn a_simulation_sets_the_win_rate_and_changes_nothing_else() {
    let after = "set n=1d1000000\ntext \"${n} ${battle.outcome}\"";
    let simulated = r#"battle.sim allies=mira enemies=tom n=400
        expect "abs(battle.win_rate - 0.5) < 0.1"
        battle.sim allies=ogre enemies=tom n=20
        expect "battle.win_rate == 1""#;
    assert_eq!(said(&format!("{simulated}\n{after}")), said(after));
}

#[test]
fn forced_draws_reach_dice_and_battles() {
    holds(
        r#"rng.force values=0,0.999
        expect "d20 == 1 and d20 == 20"
        character.add_skill skill_id=lucky who=mira
        rng.force values=0,0,0
        battle.init allies=mira enemies=ogre
        expect "battle.outcome == 'WIN'""#,
    );
}

#[test]
fn entities() {
    holds(
        r#"expect "stat(mira, DEX) == 12 and level(mira) == 4"
        entity.spawn id=twin character=mira
        entity.set_stat who=twin stat=DEX value=1.5
        entity.damage who=twin amount=12
        expect "stat(twin, DEX) == 1.5 and health(twin) == 18 and health(mira) == 30"
        entity.restore who=twin
        expect "health(twin) == 30""#,
    );
}

#[test]
fn buffs_events_and_the_clock() {
    holds(
        r#"buff.add who=mira buff=rage
        buff.add who=mira buff=rage
        clock.advance seconds=9 ms=999
        expect "stacks(mira, rage) == 2 and stat(mira, Power) == 110"
        clock.advance ms=1
        expect "stacks(mira, rage) == 0"
        buff.add who=mira buff=alert
        event.emit who=mira event=alarm level=2
        expect "stat(mira, Power) == 100"
        event.emit who=mira event=alarm level=2.50
        expect "stat(mira, Power) == 101"
        buff.remove who=mira buff=alert
        expect "stat(mira, Power) == 100""#,
    );
}

#[test]
fn links() {
    holds(
        r#"entity.spawn id=a type=soldier
        entity.spawn id=b type=soldier
        buff.add who=mira buff=banner
        entity.link from=mira to=a
        entity.link from=mira to=b pull=false
        expect "stat(a, Power) == 3 and stat(b, Power) == 0"
        entity.unlink from=mira to=a
        expect "stat(a, Power) == 0""#,
    );
}

#[test]
fn an_ability_is_used_outside_a_battle_and_a_refusal_is_an_event() {
    let events = holds(
        r#"ability.use who=mira ability=slash target=tom
        expect "health(tom) == 23"
        ability.use who=mira ability=costly target=tom
        expect "health(tom) == 23""#,
    );
    assert_eq!(of_type(&events, "ability_refused").len(), 1);
}

#[test]
fn a_mod_adds_actions_and_functions() {
    holds(
        r#"quest.reward gold=4 skill=trader
        action quest.reward gold=0.5 skill=charm
        expect "gold == 4.5 and has_skill(trader) and Quest.twice(gold) == 9""#,
    );
}

#[test]
fn a_mods_action_that_fails_or_never_ends_is_located_and_the_run_goes_on() {
    let events = run(content(), "quest.reward skill=trader\ntext after", &[]);
    assert_one(&faults(&events), &["Error: test/quests.lua:4"]);
    assert_eq!(texts(&events), ["after"]);
    assert_one(&faults(&run(content(), "quest.again", &[])), &["Error: main.scenario:1", "limit of 32 deep"]);
}
