//! Policies by name, and what `lookahead` may and may not know.

use serde_json::json;
use skillforge::{Choice, Engine, Matchup, Outcome, Session, Side, SimOptions, SimReport};

use crate::support::{self, Folder};

const CAST: &str = r#"[
    { "Kind": "ruleset", "Id": "default", "Behavior": "rules" },
    { "Kind": "character", "Items": [{ "Id": "ann", "Health": 1 }, { "Id": "bob", "Health": 1 }] }
]"#;

/// A game of one round, whose script has these functions. `pick(side)` is a question with the options 1 and 2.
fn parlour(functions: &str, more: &[(&str, &str)]) -> Engine {
    let script = format!(
        r#"local rules = extend("default_rules")
        local function pick(ctx, side)
          return {{ unit = ctx:standing(side)[1], prompt = "?", options = {{ {{ label = "1" }}, {{ label = "2" }} }} }}
        end
        {functions}
        return rules"#
    );
    support::engine(&[&[("cast.json", CAST), ("rules.lua", &script)], more].concat())
}

/// The attacker's two options win with these chances.
fn wager(chances: [f64; 2], more: &[(&str, &str)]) -> Engine {
    let [first, second] = chances;
    let functions = format!(
        r#"function rules:play_round(ctx) ctx:ask(pick(ctx, "attacker"), "roll") end
        function rules:roll(ctx, answer)
          local draw = ctx:random()
          ctx:finish((answer.number == 1 and draw < {first} or answer.number == 2 and draw >= 1 - {second}) and "WIN" or "LOSS")
        end"#
    );
    parlour(&functions, more)
}

fn duel() -> Matchup {
    Matchup::new(["ann"], ["bob"]).seed(1)
}

fn simulate(engine: &Engine, matchup: &Matchup, battles: u64) -> SimReport {
    let report = engine.open(&mut Session::new(0)).simulate(matchup, battles).unwrap();
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
    report
}

/// Within four standard errors.
#[track_caller]
fn assert_rate(report: &SimReport, expected: f64) {
    let error = (expected * (1.0 - expected) / report.battles as f64).sqrt();
    assert!((report.win - expected).abs() <= 4.0 * error, "expected {expected}, got {}", report.win);
}

#[test]
fn lookahead_finds_the_better_bet() {
    let engine = wager([0.1, 0.9], &[]);
    assert_rate(&simulate(&engine, &duel(), 100), 0.1);
    assert_rate(&simulate(&engine, &duel().policy("random"), 100), 0.5);
    assert_rate(&simulate(&engine, &duel().policy("lookahead:32"), 100), 0.9);
}

#[test]
fn lookahead_cannot_call_a_coin() {
    // Exactly one of the two options wins each toss, so whoever saw the draw would always win.
    let engine = wager([0.5, 0.5], &[]);
    assert_rate(&simulate(&engine, &duel().policy("lookahead:8"), 150), 0.5);

    let wins_with_forced = |draw| {
        let wins = |seed: &u64| {
            let mut session = Session::new(0);
            let mut game = engine.open(&mut session);
            game.force_draws(&[draw]);
            game.battle(&duel().policy("lookahead:8").seed(*seed)).unwrap().outcome == Outcome::Win
        };
        (0..20).filter(wins).count()
    };
    // A forced draw is neither seen nor used up: each seed makes the same call, which wins on just one of the two.
    assert_eq!(wins_with_forced(0.1) + wins_with_forced(0.9), 20);
}

#[test]
fn lookahead_sees_an_open_answer_and_not_a_hidden_one() {
    let settle = r#"local function settle(ctx, a, b) ctx:finish(a == b and "LOSS" or "WIN") end"#;
    let at_once = r#"function rules:play_round(ctx) ctx:ask({ pick(ctx, "attacker"), pick(ctx, "defender") }, "show") end
        function rules:show(ctx, answers) settle(ctx, answers[1].number, answers[2].number) end"#;
    let in_turn = r#"function rules:play_round(ctx) ctx:ask(pick(ctx, "attacker"), "tell") end
        function rules:tell(ctx, answer) ctx:ask(pick(ctx, "defender"), "show", answer.number) end
        function rules:show(ctx, answer, first) settle(ctx, first, answer.number) end"#;
    let matchup = duel().attacker_policy("random").defender_policy("lookahead:8");
    assert_rate(&simulate(&parlour(&format!("{settle} {in_turn}"), &[]), &matchup, 40), 0.0);
    let hidden = parlour(&format!("{settle} {at_once}"), &[]);
    assert_rate(&simulate(&hidden, &matchup, 150), 0.5);

    // A person's answer is hidden too: the defender answers both alike, and so matches just one.
    let outcomes = [1, 2].map(|number| {
        let mut session = Session::new(0);
        let mut game = hidden.open(&mut session);
        game.start_fight(&matchup.clone().played_by_host(Side::Attacker)).unwrap();
        game.decide(&Choice::option(number, [])).unwrap().unwrap().outcome
    });
    assert_ne!(outcomes[0], outcomes[1]);
}

#[test]
fn what_goes_wrong_only_in_a_playout_does_not_reach_the_fight() {
    for trap in ["error('boom')", "while true do end"] {
        let functions = format!(
            r#"function rules:play_round(ctx) ctx:ask(pick(ctx, "attacker"), "take") end
            function rules:take(ctx, answer) if answer.number == 2 then {trap} end ctx:finish("WIN") end"#
        );
        assert_eq!(simulate(&parlour(&functions, &[]), &duel().policy("lookahead"), 1).win, 1.0);
    }
}

#[test]
fn lookahead_gives_the_same_battles_on_any_number_of_threads_and_alone() {
    let engine = Engine::builder().shipped_mods().load();
    let mirror = Matchup::new(["ilyra"], ["ilyra"]).attacker_policy("lookahead:24").seed(1);
    let simulation = engine.open(&mut Session::new(0)).simulation(&mirror).unwrap();
    let [one, three] = [1, 3].map(|threads| simulation.run(&SimOptions::default().battles(4).threads(threads)));
    assert_eq!(support::json(&one), support::json(&three));
    assert!(one.diagnostics.is_empty(), "{:?}", one.diagnostics);

    let closest = one.replays.closest.unwrap();
    let again = engine.open(&mut Session::new(9)).battle(&mirror.seed(closest.seed)).unwrap();
    assert_eq!([again.attacker.total, again.defender.total], [closest.attacker_total, closest.defender_total]);
}

#[test]
fn lookahead_plays_each_example_game() {
    let fights = [
        ("menagerie", "fizzwick", "mossmouse"),
        ("deck", "climber", "lamp_moth"),
        ("tabletop", "hale", "slinger"),
        ("gauge", "bram", "crab"),
    ];
    for (name, ally, enemy) in fights {
        let engine = support::clean(crate::game(name).load());
        let report = simulate(&engine, &Matchup::new([ally], [enemy]).policy("lookahead:6").seed(1), 1);
        assert_eq!(report.win, 1.0, "{name}");
    }
}

#[test]
fn a_mods_script_is_a_policy_for_the_side_that_names_it() {
    let bold = ("bold.lua", "return { choose = function() return { option = 2 } end }");
    let engine = wager([0.0, 1.0], &[bold]);
    assert!(engine.diagnostics().is_empty(), "{:?}", engine.diagnostics());
    let win = |matchup: Matchup| simulate(&engine, &matchup, 3).win;
    assert_eq!(win(duel().policy("bold")), 1.0);
    assert_eq!(win(duel().attacker_policy("bold").policy("default")), 1.0);
    assert_eq!(win(duel().defender_policy("bold")), 0.0);
    assert_eq!(win(duel().policy("bold").attacker_policy("default_policy")), 0.0);
}

#[test]
fn a_named_policy_that_fails_gives_way_to_the_units_own() {
    let engine = wager([1.0, 0.0], &[("rash.lua", "return { choose = function() error('boom') end }")]);
    let report = engine.open(&mut Session::new(0)).battle(&duel().policy("rash")).unwrap();
    assert_eq!(report.outcome, Outcome::Win);
    assert!(report.diagnostics[0].file().unwrap().ends_with("rash.lua"));
}

#[test]
fn a_policy_outlasts_a_save() {
    let engine = wager([0.0, 1.0], &[]);
    let mut session = Session::new(0);
    let matchup = duel().attacker_policy("lookahead:8").played_by_host(Side::Attacker);
    engine.open(&mut session).start_fight(&matchup).unwrap();
    let mut loaded = Session::load_from_str(&session.save_to_string()).unwrap();
    assert_eq!(engine.open(&mut loaded).decide(&Choice::Auto).unwrap().unwrap().outcome, Outcome::Win);
}

#[test]
fn a_wrong_name_is_refused_with_a_way_out() {
    let engine = wager([0.5, 0.5], &[]);
    let refusal = |name| engine.open(&mut Session::new(0)).battle(&duel().defender_policy(name)).unwrap_err();
    assert!(refusal("lookahed").hint().unwrap().contains("`lookahead`"));
    for rules in ["rules", "default_rules"] {
        assert!(refusal(rules).message().contains("unknown policy"), "{rules}");
    }
    for effort in ["lookahead:0", "lookahead:x", "lookahead:100001"] {
        assert!(refusal(effort).message().contains("limit of 100000"), "{effort}");
    }
}

#[test]
fn the_flags_the_rpc_parameters_and_a_scenario_name_the_same_policies() {
    let script = r#"local rules = extend("default_rules")
        function rules:play_round(ctx)
          ctx:ask({ unit = ctx:standing("defender")[1], prompt = "?", options = { { label = "a" }, { label = "b" } } }, "take")
        end
        function rules:take(ctx, answer) ctx:finish(answer.number == 1 and "WIN" or "LOSS") end
        return rules"#;
    let test = "battle.sim allies=ann enemies=bob enemies_policy=lookahead:8 n=2\nexpect \"battle.win_rate == 0\"";
    let folder = Folder::with(&[("m/cast.json", CAST), ("m/rules.lua", script), ("m/manifest.json", "{}")]);
    let sim = |flags| folder.run(&format!("sim --mods m --attacker ann --defender bob -n 2 {flags}"));
    assert_eq!(sim("--attacker-policy lookahead:8 --json").json()["win"], 1.0);
    assert_eq!(sim("--defender-policy lookahead:8 --json").json()["win"], 0.0);
    assert!(sim("--defender-policy lookahead:8").stdout.contains(" --defender-policy lookahead:8 --mods m --seed "));

    let files = [("cast.json", CAST), ("rules.lua", script)];
    support::play(support::builder(&files), test);
    let params = json!({ "attacker": ["ann"], "defender": ["bob"], "defender_policy": "lookahead:8" });
    folder.write("call", json!({ "jsonrpc": "2.0", "id": 1, "method": "battle", "params": params }).to_string() + "\n");
    let call = std::fs::File::open(folder.path("call")).unwrap();
    let reply = support::Output::from(folder.command("rpc --mods m").stdin(call).output().unwrap());
    assert_eq!(reply.lines().last().unwrap()["result"]["value"]["outcome"], "LOSS");
}
