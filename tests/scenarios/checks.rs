//! What loading finds in a scenario without running it, and how a run goes on past it.

use crate::*;

fn checked(scenario: &str) -> Vec<String> {
    load_problems(&content().scenario_text("s", scenario).load())
}

#[test]
fn unknown_names_are_warnings_with_a_place_and_the_nearest_name() {
    let cases = [
        ("goto :finsh\n:finish", ":1:6", "`finish`?"),
        ("select \"?\"\noption \"A\" -> :nowhere", ":2:15", "add a line `:nowhere`"),
        ("when 1 else=nowhere", ":1:13", "unknown label"),
        ("txet \"Hi\"", ":1:1", "`text`?"),
        ("party.ad id=mira", ":1:1", "`party.add`?"),
        ("quest.rewrad", ":1:1", "`quest.reward`?"),
        ("action open_shop", ":1:8", "`cue` event"),
        ("party.add id=mria", ":1:14", "`mira`?"),
        ("battle.init enemies=tom,orge", ":1:25", "`ogre`?"),
        ("battle.init enemies=ogre,ogr", ":1:26", "`ogre`?"),
        ("battle.init enemies=tom alies=mira", ":1:25", "`allies`?"),
        ("battle.init enemies=tom mode=duel", ":1:30", "`clash` or `encounter`"),
        ("buff.add who=mira buff=raeg", ":1:24", "`rage`?"),
        ("buff.add who=mira", ":1:1", "needs `buff`"),
        ("clock.advance seconds=1,5", ":1:23", "decimals with a point"),
        ("rng.force values=0.5,2", ":1:18", "from 0 to 1"),
        ("when \"has_skil(trader)\"", ":1:7", "`has_skill`?"),
        ("when \"has_skill('tarder')\"", ":1:18", "`trader`?"),
        ("when \"effect(recriut) > 1\"", ":1:14", "`recruit`?"),
        ("when \"health()\"", ":1:7", "`health(who)`"),
        ("condition: Quest.hasTag(\"a\")", ":1:12", "unknown function `Quest.hasTag`"),
        ("priorty: 1", ":1:1", "`priority`?"),
        ("text: Hello", ":1:1", "without a colon"),
        ("after: nothing", ":1:8", "unknown scenario"),
        ("rules: hard", ":1:8", "unknown ruleset"),
        ("patch_of: intro", ":1:1", "changes nothing"),
        ("---\nis_one_run: true", ":2:1", "the header has ended"),
        ("text \"open", ":1:6", "no closing quote"),
        ("text \"say \"hi\" now\"", ":1:16", "does not use this"),
        ("title \"T\" wait=false", ":1:11", "does not use this"),
        ("when 1 wait=true timeout=8", ":1:13", "does not wait"),
        ("option \"Stray\"", ":1:1", "in no `select`"),
        ("select \"?\"\ntext a", ":1:1", "no options"),
        (":a\n:a", ":2:2", "twice"),
    ];
    for (scenario, place, part) in cases {
        assert_one(&checked(scenario), &[&format!("Warning: s.scenario{place}:"), part]);
    }
}

#[test]
fn every_line_that_cannot_be_read_is_an_error_and_the_others_run() {
    let scenario =
        "priority: high\n---\ngoto\ntext a\nwhen \"1 +\" -> :x\nset n\n\"Hello\"\naction\n$include{x}\ntext b\n:x";
    let found = checked(scenario);
    let lines: Vec<&str> = found.iter().filter_map(|error| error.strip_prefix("Error: ")?.split(':').nth(1)).collect();
    assert_eq!(lines, ["1", "3", "5", "6", "7", "8", "9"], "{found:#?}");
    assert_eq!(texts(&run(content(), scenario, &[])), ["a", "b"]);
}

#[test]
fn a_run_goes_on_past_unknown_names() {
    let scenario = "goto :nowhere\nwhen \"not unknown(1)\" -> :end\ncharacter.add_skill skill_id=tarder\ntext on\n:end";
    let events = run(content(), scenario, &[]);
    assert_eq!(texts(&events), ["on"]);
    assert_eq!(faults(&events).iter().filter(|fault| fault.starts_with("Warning")).count(), 3);
}

#[test]
fn spawned_entities_and_filled_in_values_are_no_warning() {
    assert_eq!(checked("party.add id=${who}\nparty.add id=later\nentity.spawn id=later"), [""; 0]);
}

#[test]
fn check_catches_a_wrong_skill_id_a_missing_picture_and_mixed_units() {
    let skills = r#"{ "Kind": "skill", "Items": [
        { "Id": "trader", "Image": "cards/trader", "Effects": [{ "Key": "recruit", "Value": 10, "Percent": true }] },
        { "Id": "charm", "Effects": [{ "Key": "recruit", "Value": 5 }] }
    ] }"#;
    let scenario = "scene: start\naction character.add_skill skill_id=trade";
    let folder =
        support::Folder::with(&[("mods/m/skills.json", skills), ("mods/m/scenarios/start.scenario", scenario)]);
    let output = folder.run("check --mods mods");
    assert_eq!(output.status, Some(0));
    for expected in [
        "unknown skill `trade`",
        "start.scenario:2:37",
        "did you mean `trader`?",
        "no mod has the picture `cards/trader`",
        "skills.json:2:36",
        "`trader` and `charm` disagree",
        "skills.json:3:47",
    ] {
        assert!(output.stderr.contains(expected), "no {expected} in {}", output.stderr);
    }
}

#[test]
fn a_jump_on_a_command_that_goes_to_the_host_is_pointed_out() {
    let problems = |line: &str| load_problems(&content().scenario_text("s", format!("{line}\n:won\n:lost")).load());
    for line in
        ["check str 99 who=mira else=lost -> :won", "roll -> won", "try else=lost", "dice 9 fail=lost", "jump :won"]
    {
        assert_one(&problems(line), &["Warning: s.scenario:1", "never taken", "`when"]);
    }
    for line in ["music won", "background image=lost", "emote \":won\"", "camera target=mira"] {
        assert_eq!(problems(line), [""; 0], "{line}");
    }
}

#[test]
fn an_unknown_id_is_pointed_at_when_it_runs_whatever_it_holds() {
    for id in ["rgae", "ra`ge"] {
        let events = run(content(), &format!("buff.add who=mira buff={id}"), &[]);
        assert_one(&faults(&events), &["main.scenario:1:24", id]);
    }
}
