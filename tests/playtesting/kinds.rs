//! `balance --kind`, the matchup table, lineups, and keeping games apart.

use std::ops::ControlFlow;

use serde_json::{Value, json};
use skillforge::lab::{Outlier, Ranked};
use skillforge::{BalanceOptions, BalanceReport, Engine, Mode, Side};

use crate::support::{self, Folder};

/// Two like characters that trade blows of a d6, and these further definitions.
fn brawl(more: Value) -> String {
    let mut all = json!([
        { "Kind": "ruleset", "Id": "default", "Initiative": "1d100" },
        { "Kind": "ability", "Id": "punch", "Damage": "1d6" },
        { "Kind": "character", "Items": [
            { "Id": "ann", "Health": 8, "Abilities": ["punch"] }, { "Id": "bob", "Extends": "ann" }
        ]},
    ]);
    all.as_array_mut().unwrap().extend(more.as_array().unwrap().iter().cloned());
    all.to_string()
}

fn duels(kind: &str, matchups: u64) -> BalanceOptions {
    BalanceOptions::default().kind(kind).team_size(1).matchups(matchups)
}

fn rank(definitions: &str, options: BalanceOptions) -> BalanceReport {
    let report = support::engine(&[("game.json", definitions)]).balance(&options).unwrap();
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
    report
}

fn row<'a>(report: &'a BalanceReport, id: &str) -> &'a Ranked {
    report.ranking.iter().find(|row| row.id == id).unwrap()
}

fn too_strong(report: &BalanceReport) -> Vec<&str> {
    report.ranking.iter().filter(|row| row.outlier == Some(Outlier::Strong)).map(|row| &*row.id).collect()
}

/// Within twice the interval's error, which is four standard errors.
#[track_caller]
fn assert_gain(row: &Ranked, expected: f64) {
    assert!((row.gain.unwrap() - expected).abs() < 2.0 * row.interval.unwrap().error(), "expected {expected}: {row:?}");
}

fn health(id: &str, more: f64) -> Value {
    json!({ "Id": id, "Modifiers": [{ "Attribute": "Health", "Value": more }] })
}

#[test]
fn a_planted_ability_is_found_though_nobody_has_it_or_its_mana() {
    let abilities = json!([
        { "Kind": "ability", "Items": [
            { "Id": "kick", "Damage": "1d6+1", "CooldownTurns": 5 }, { "Id": "elbow", "Damage": "1d8", "CooldownTurns": 5 },
            { "Id": "knee", "Damage": "2d4", "CooldownTurns": 5 }, { "Id": "tickle", "Damage": "1" },
            { "Id": "doom", "Damage": "99", "ManaCost": 3 }
        ]},
        { "Kind": "character", "Id": "cat", "Extends": "ann", "Mana": 5 },
    ]);
    let report = rank(&brawl(abilities), duels("ability", 1_050));
    assert!(too_strong(&report).contains(&"doom") && !too_strong(&report).contains(&"kick"), "{report:?}");
    // One blow of a d6 cannot fell 8 health, so whoever has `doom` wins, where an even duel is won half the time.
    assert_gain(row(&report, "doom"), 0.5);
    // Everyone has `punch`, so it is measured by taking it away, which loses every duel.
    assert_gain(row(&report, "punch"), 0.5);
    assert_eq!((row(&report, "tickle").gain, row(&report, "tickle").mattered), (Some(0.0), Some(0.0)));
}

#[test]
fn a_planted_class_is_found_and_beats_every_other_in_the_table() {
    let classes = [health("a", 0.5), health("b", 1.0), health("c", 1.5), health("d", 1.0), health("titan", 40.0)];
    let report = rank(&brawl(json!([{ "Kind": "class", "Items": classes }])), duels("class", 600));
    assert_eq!((&*report.ranking[0].id, too_strong(&report)), ("titan", vec!["titan"]));
    assert_gain(&report.ranking[0], 0.5);
    assert_eq!(report.matchup_table.len(), 5 * 4);
    for cell in &report.matchup_table {
        let mirrored =
            report.matchup_table.iter().find(|other| other.team == cell.against && other.against == cell.team);
        support::assert_near(cell.win + mirrored.unwrap().win, 1.0);
        assert!(cell.team != "titan" || cell.win == 1.0, "{cell:?}");
        assert!(cell.team != "b" || cell.against != "d" || cell.interval.contains(0.5), "{cell:?}");
    }
}

#[test]
fn a_planted_class_and_ability_come_first_in_the_arena() {
    let planted = json!([
        { "Kind": "ability", "Id": "doom", "Damage": "99", "Targets": "all_enemies" },
        { "Kind": "class", "Id": "reaper", "Abilities": ["doom"] },
    ]);
    let engine =
        support::clean(Engine::builder().shipped_mods().mod_files("test", [("a.json", planted.to_string())]).load());
    let classes = engine.balance(&duels("class", 1).only("reaper")).unwrap();
    assert!(classes.ranking[0].interval.unwrap().low > classes.ranking[0].peer_gain.unwrap(), "{classes:?}");
    assert!(classes.matchup_table.len() == 6 && classes.matchup_table.iter().all(|cell| cell.win > 0.8), "{classes:?}");
    assert_eq!(engine.balance(&duels("ability", 1)).unwrap().ranking[0].id, "doom");
}

#[test]
fn items_perks_and_races_are_measured_with_and_without() {
    for (kind, held) in [
        ("item", json!({ "Equipment": ["great"] })),
        ("perk", json!({ "Perks": ["great"] })),
        ("race", json!({ "Race": "great" })),
    ] {
        let mut wearer = json!({ "Kind": "character", "Id": "cat", "Extends": "ann" });
        wearer.as_object_mut().unwrap().extend(held.as_object().unwrap().clone());
        let definitions = brawl(json!([{ "Kind": kind, "Items": [health("great", 90.0), { "Id": "idle" }] }, wearer]));
        // Cat has it already, and wins either way round only with it.
        let report = rank(&definitions, BalanceOptions::default().kind(kind).matchups(180).lineup(["cat"], ["bob"]));
        assert_gain(row(&report, "great"), 0.5);
        // It makes no other difference than the 90 health that are left over.
        assert!((row(&report, "great").margin.unwrap() - 90.0).abs() < 2.0, "{report:?}");
        assert_eq!(row(&report, "idle").mattered, Some(0.0), "{kind}");
    }
}

#[test]
fn characters_and_items_are_ranked_in_clashes_too() {
    let definitions = json!([
        { "Kind": "ruleset", "Id": "default", "Variance": [1, 1] },
        { "Kind": "item", "Id": "crown", "Modifiers": [{ "Attribute": "Power", "Value": 1000 }] },
        { "Kind": "character", "Items": [{ "Id": "low", "Power": 1 }, { "Id": "mid", "Power": 10 }, { "Id": "high", "Power": 100 }] },
    ]);
    let report = rank(&definitions.to_string(), duels("character", 1_200));
    assert_eq!(report.ranking.iter().map(|row| &*row.id).collect::<Vec<_>>(), ["high", "mid", "low"]);
    // Against each of the three alike, `high` scores 5/6, where the average is 1/2.
    assert_gain(&report.ranking[0], 1.0 / 3.0);
    let wins = report
        .matchup_table
        .iter()
        .filter(|cell| cell.win == 1.0)
        .map(|cell| format!("{}>{}", cell.team, cell.against));
    assert_eq!(wins.collect::<Vec<_>>(), ["mid>low", "high>low", "high>mid"]);

    let crown = &rank(&definitions.to_string(), duels("item", 400)).ranking[0];
    assert_eq!(crown.mode, Some(Mode::Clash));
    assert_gain(crown, 0.5);
}

#[test]
fn a_ranking_is_the_same_on_any_number_of_threads_and_can_be_stopped() {
    let definitions = brawl(json!([{ "Kind": "class", "Items": [health("a", 1.0), health("b", 3.0)] }]));
    let [one, three] = [1, 3].map(|threads| rank(&definitions, duels("class", 120).policy("random").threads(threads)));
    assert_eq!(support::json(&one), support::json(&three));

    let stop = |done, total| if done * 2 < total { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let stopped = rank(&definitions, duels("class", 120).on_progress(stop));
    assert_eq!((one.matchups, stopped.matchups, stopped.matchup_table.len()), (240, 120, 0));
}

#[test]
fn a_policy_changes_what_is_measured() {
    // The built-in policy cannot tell what a script does, so it takes the punch that it can weigh.
    let definitions = brawl(json!([{ "Kind": "ability", "Id": "hex", "Team": "enemy", "Behavior": "hex" }]));
    let script = "return { on_use = function(_, _, targets) targets[1]:damage(99) end }";
    let engine = support::engine(&[("game.json", &definitions), ("hex.lua", script)]);
    let options = BalanceOptions::default().kind("ability").matchups(1).lineup(["ann"], ["bob"]);
    let report = engine.balance(&options.clone().attacker_policy("lookahead:12")).unwrap();
    let hex = row(&report, "hex");
    support::assert_near(hex.gain.unwrap() + report.baseline.unwrap(), 1.0);
    assert!(engine.balance(&options.policy("nobody")).unwrap_err().message().contains("unknown policy"));
}

#[test]
fn one_games_content_is_not_dealt_into_anothers() {
    let other = json!([
        { "Kind": "ruleset", "Id": "chess" },
        { "Kind": "ability", "Id": "take", "Damage": "1d4" },
        { "Kind": "character", "Items": [{ "Id": "pawn", "Health": 3, "Abilities": ["take"] }, { "Id": "rook", "Extends": "pawn" }] },
    ]);
    let addon =
        [("manifest.json", r#"{ "depends": ["chess"] }"#), ("a.json", r#"{ "Kind": "ability", "Id": "castle" }"#)];
    let builder =
        Engine::builder().shipped_mods().mod_files("chess", [("a.json", other.to_string())]).mod_files("addon", addon);
    let engine = support::clean(builder.rules("chess").load());
    let ids = |kind| {
        let report = engine.balance(&duels(kind, 1)).unwrap();
        assert!(report.left_out.iter().any(|id| id == "arena"));
        let mut ids: Vec<String> = report.ranking.iter().map(|row| row.id.to_string()).collect();
        ids.sort();
        ids
    };
    assert_eq!([ids("ability"), ids("character")], [["castle", "take"], ["pawn", "rook"]]);
    let asked_for = engine.balance(&duels("ability", 1).only("sword_cut")).unwrap();
    assert!(asked_for.ranking[0].unmeasured.unwrap().contains("another game"));
}

#[test]
fn a_rulesets_lineups_keep_each_character_on_its_side() {
    let engine = support::clean(crate::game("deck").load());
    let report = engine.balance(&BalanceOptions::default().kind("character").matchups(1).only("stair_rat")).unwrap();
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
    assert_eq!(report.ranking[0].side, Some(Side::Defender));
    assert_eq!(
        report.matchup_table.iter().map(|cell| [&*cell.team, &*cell.against]).collect::<Vec<_>>(),
        [["climber", "stair_rat"], ["seasoned_climber", "stair_rat"]]
    );
}

#[test]
fn the_command_prints_text_json_and_csv() {
    let classes = [health("a", 1.0), health("b", 30.0), json!({ "Id": "c", "Name": "=1+1" })];
    let folder = Folder::with(&[
        ("m/manifest.json", "{}"),
        ("m/game.json", &brawl(json!([{ "Kind": "class", "Items": classes }]))),
    ]);
    let run = |flags| folder.run(&format!("balance --mods m --seed 1 -n 80 --team-size 1 {flags}"));
    let text = run("--kind classes").stdout;
    assert!(["What each class adds", "Matchups", "Changed no battle"].iter().all(|part| text.contains(part)), "{text}");
    let json = run("--kind class --json").json();
    assert_eq!([&json["kind"], &json["ranking"][0]["id"], &json["matchup_table"][0]["team"]], ["class", "b", "a"]);
    assert!(run("--kind class --csv").stdout.contains("\nc,'=1+1,m,encounter,,0.00000,"));
    let refused = run("--kind buff");
    assert!(refused.status == Some(1) && refused.stderr.contains("`perk`"), "{}", refused.stderr);
}
