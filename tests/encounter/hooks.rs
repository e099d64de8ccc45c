//! Skills that change each step of a use, and hooks that set each other off.

use serde_json::{Value, json};
use skillforge::{Choice, Diagnostic, Engine, Matchup, Session};

use crate::bout::*;
use crate::support;

/// An attack of 11 against 10, for 10 damage and a root, with a skill of these hooks on the user or the target.
fn with_hooks(hooks: &str, on_user: bool) -> Bout {
    let content = json!({
        "ability": [
            {"Id": "it", "RollsToHit": true, "Attack": "[1d2:min]+10", "Damage": 10, "CritDamage": 30, "DamageType": "physical",
             "ManaCost": 4, "Effects": [{"Behavior": "rooted"}]},
            {"Id": "mend", "HpCost": 50, "Healing": 10},
        ],
        "skill": [{"Id": "s"}],
    });
    let (user, target) = (unit("user", &["it", "mend"]).stat("Mana", 10.0), dummy().stat("DR", 2.0));
    let (user, target) = if on_user { (user.skill("s"), target) } else { (user, target.skill("s")) };
    Bout::scripted(content, &[("s.lua", &format!("local s = {{}}\n{hooks}\nreturn s"))])
        .turns([user], [target, dummy()])
}

#[test]
fn a_hook_changes_each_step() {
    let after = |hooks: &str, on_user| {
        let mut bout = with_hooks(hooks, on_user);
        bout.uses("it", &[D1]);
        (bout.healths()[1..].to_vec(), bout.unit(A1).mana.current, bout.buffs(D1).len())
    };
    let cases = [
        ("", true, [92.0, 100.0], 6.0, 1),
        ("function s:modify_cost(ctx, cost) return cost - 3 end", true, [92.0, 100.0], 9.0, 1),
        ("function s:modify_targets(ctx) return { ctx:enemies()[2] } end", true, [100.0, 90.0], 6.0, 0),
        ("function s:modify_attack(ctx, roll) return roll - 1 end", true, [100.0, 100.0], 6.0, 0),
        ("function s:modify_defence(ctx, roll) return roll + 1 end", false, [100.0, 100.0], 6.0, 0),
        ("function s:modify_crit_percent() return 100 end", true, [72.0, 100.0], 6.0, 1),
        ("function s:modify_damage_dealt(ctx, amount) return amount * 2 end", true, [82.0, 100.0], 6.0, 1),
        ("function s:modify_damage_taken(ctx, amount) return amount * 2 end", false, [84.0, 100.0], 6.0, 1),
        ("function s:modify_effect_turns() return 0 end", true, [92.0, 100.0], 6.0, 0),
        ("function s:on_hit(ctx, hit) self.owner:restore('Mana', hit.amount / 4) end", true, [92.0, 100.0], 8.0, 1),
    ];
    for (hooks, on_user, healths, mana, buffs) in cases {
        assert_eq!(after(hooks, on_user), (healths.to_vec(), mana, buffs), "{hooks}");
    }
    let mut forbidden = with_hooks("function s:allow_use(ctx, use) return use.ability ~= 'it' end", true);
    assert_eq!(forbidden.attempt("it", &[D1]).unwrap_err(), "prevented");
    let healing = "function s:modify_healing_given(ctx, n) return n + 1 end\nfunction s:modify_healing_taken(ctx, n) return n * 2 end";
    assert_eq!(amounts(&with_hooks(healing, true).uses("mend", &[]), "healed"), [22.0]);
}

#[test]
fn hooks_hear_of_a_fight_in_order() {
    let names = ["on_round_start", "on_turn_start", "on_turn_end", "on_hit", "on_damaged", "on_kill", "on_death"];
    let hooks = names.map(|name| format!("function s:{name}(ctx) ctx:log('%s {name}', self.owner) end")).join("\n");
    let content = json!({"ability": [{"Id": "it", "Damage": 100, "DamageType": "physical"}], "skill": [{"Id": "s"}]});
    let bout = Bout::scripted(content, &[("s.lua", &format!("local s = {{}}\n{hooks}\nreturn s"))]);
    let mut bout = bout.turns([unit("a", &["it"]).skill("s")], [unit("b", &[]).skill("s"), dummy()]);
    let events = [bout.uses("it", &[D1]), bout.passes(1)].concat();
    let heard =
        ["a on_hit", "b on_damaged", "b on_death", "a on_kill", "a on_turn_end", "a on_round_start", "a on_turn_start"];
    assert_eq!(each(&events, "log", "text"), heard);
}

/// One hit of 10 between two units whose skills, from two mods, both have this hook.
fn feud(hook: &str, health: f64) -> (Vec<Value>, Vec<Diagnostic>) {
    let files = |id: &str| {
        let skill = json!({"Kind": "skill", "Id": id}).to_string();
        [("skill.json".to_owned(), skill), (format!("{id}.lua"), format!("local s = {{}}\n{hook}\nreturn s"))]
    };
    let rules = r#"[{"Kind": "ability", "Id": "it", "Damage": 10, "DamageType": "physical"}, {"Kind": "ruleset", "Id": "default", "MaxRounds": 1}]"#;
    let builder = Engine::builder().mod_files("one", files("mirror")).mod_files("two", files("spite"));
    let engine = support::clean(builder.mod_files("rules", [("rules.json", rules)]).load());
    let (left, right) = (unit("left", &["it"]).stat("Health", health), unit("right", &[]).stat("Health", health));
    let matchup = Matchup::new([left.skill("mirror")], [right.skill("spite")]);
    let report = engine.open(&mut Session::new(1)).battle(&matchup).unwrap();
    (report.events.iter().map(support::json).collect(), report.diagnostics)
}

#[test]
fn two_mods_that_reflect_everything_reflect_once() {
    for health in [1_000_000.0, 15.0, 10.0] {
        let (events, problems) = feud("function s:on_damaged(ctx, hit) hit.attacker:damage(hit.amount) end", health);
        assert!(problems.is_empty(), "{problems:#?}");
        assert_eq!(amounts(&events, "damaged"), [10.0, 10.0]);
        assert_eq!(each(&events, "died", "unit").len(), if health == 10.0 { 2 } else { 0 });
    }
}

#[test]
fn triggers_that_feed_each_other_end_at_the_limit_which_names_both() {
    let hook =
        "function s:on_event(ctx, event) if event.name == 'damaged' then event.attacker:damage(event.amount) end end";
    let (_, problems) = feud(hook, 1_000_000.0);
    assert!(problems.len() == 1 && problems[0].message().contains("`mirror` and `spite`"), "{problems:#?}");

    let (events, _) = feud(hook, 15.0);
    assert_eq!(each(&events, "died", "unit"), ["right", "left"]);
    assert_eq!(each(&events, "battle_ended", "outcome"), ["DRAW"]);
}

#[test]
fn a_character_may_have_its_own_policy_and_a_faulty_one_gives_way() {
    let fought = |answer: &str| {
        let content = json!({
            "ability": [{"Id": "weak", "Damage": 1, "DamageType": "physical"}, {"Id": "strong", "Damage": 9, "DamageType": "physical"}],
            "character": [{"Id": "me", "Health": 9, "Abilities": ["weak", "strong"], "Behavior": "mind"}],
        });
        let script = format!("return {{ choose = function(self, ctx, decision) return {answer} end }}");
        let mut bout = Bout::scripted(content, &[("mind.lua", &script)]).turns(["me".into()], [dummy()]);
        let mut game = bout.engine.open(&mut bout.session);
        game.decide(&Choice::Auto).unwrap();
        let problems = support::problems(&game.take_events()).len();
        (game.fight().unwrap().units[1].health.current, problems)
    };
    assert_eq!(fought("{ ability = 'weak', target = ctx:enemies()[1] }"), (99.0, 0));
    assert_eq!(fought("nil"), (100.0, 0));
    assert_eq!(fought("{ ability = 'weak', target = self.owner }"), (91.0, 1));
}
