//! Tokens, commands and control flow.

use serde_json::json;

use crate::*;

#[test]
fn a_quoted_token_is_text_and_a_comment_needs_a_space() {
    let scenario = r##"
        # a comment
        text "x=1"   # another
        TEXT "say \"hi\" # to C:\new"
        ptext Words without quotes
        text ""
        text "-> :nowhere"
        text #1
    "##;
    assert_eq!(said(scenario), ["x=1", r#"say "hi" # to C:\new"#, "Words without quotes", "", "-> :nowhere", "#1"]);
}

#[test]
fn line_ends_spaces_and_a_byte_order_mark_change_nothing() {
    let clean = "seed: 1\n---\nset a 1\nwhen \"a == 1\" -> :x\nend\n:x\ntext \"é ${a}\"\n";
    let typed = [
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n\n  "),
        clean.replace("set a 1", "set\ta\u{A0}1").replace("->", "→").replace("---", "—"),
    ];
    typed.iter().for_each(|scenario| assert_eq!(said(scenario), ["é 1"]));
}

#[test]
fn curly_quotes_work_with_a_warning() {
    let scenario = "text “a b”\ntext \"c “d” e\"";
    assert_eq!(texts(&run(content(), scenario, &[])), ["a b", "c “d” e"]);
    assert_one(&load_problems(&content().scenario_text("s", scenario).load()), &["Warning", ":1:6", "curly"]);
}

#[test]
fn every_form_of_jump() {
    let scenario = "goto :a\ntext no\n:a\ngoto -> :b\ntext no\n:b\ngoto target=end\ntext no\n:end # here\ntext fell\n\
                    :two words\ntext through\nend\ntext no";
    assert_eq!(said(scenario), ["fell", "through"]);
}

#[test]
fn when_takes_either_branch_or_goes_on() {
    for (condition, expected) in [
        ("\"n==1\" -> :yes else=no", "yes"),
        ("n > 1 -> :yes else=:no", "no"),
        ("n == 2 -> :yes", "next"),
        ("else=no \"n\"", "next"),
        ("\"!n == 2 and n in [1, 3]\" -> :yes", "yes"),
    ] {
        let scenario = format!("set n 1\nwhen {condition}\ntext next\nend\n:yes\ntext yes\nend\n:no\ntext no");
        assert_eq!(said(&scenario), [expected], "{condition}");
    }
}

#[test]
fn variables_and_flags() {
    let scenario = r#"
        set name "Mira Vale"
        set code 007
        set a=2 + 3
        set b = a * 2
        cset C ${b} / 4
        cset d=max(a, 7)
        set title="Captain"
        flag gold ${a}
        flag gold = gold + 1
        flag mood=happy
        flag a 99
        text "${name} ${code} ${a} ${b} ${C} ${d} ${title} ${gold} ${mood} ${missing}"
        expect "mood == 'happy' && gold == 6 && a == 5"
        expect "missing != 0 and not (missing == 0) and not (missing < 1) and not (missing >= 0)"
    "#;
    assert_eq!(said(scenario), ["Mira Vale 007 5 10 2.5 7 Captain 6 happy ?"]);
}

#[test]
fn a_value_that_cannot_be_worked_out_is_a_located_error_and_the_run_goes_on() {
    for (line, problem) in [
        ("set a=1 / 0", "by zero"),
        ("cset a missing + 1", "not set"),
        ("action party.add id=${missing}", "`${missing}` is not set"),
    ] {
        let events = run(content(), &format!("\n{line}\ntext \"${{a}}\""), &[]);
        assert_one(&faults(&events), &["Error: main.scenario:2:", problem]);
        assert_eq!(texts(&events), ["?"]);
    }
}

const MENU: &str = r#"set n 1
select "Where to, ${n}?"

# the ways
option "Left" -> :left
option "Hidden" "if=n > 1" -> :left
option "Hidden too" if=missing -> :left
option "Right" if="n == 1" goto=right
option "if=only text" :left
option "On"
text on
end
:left
text left
end
:right
text right"#;

#[test]
fn a_select_offers_the_options_whose_conditions_hold() {
    let choice = &of_type(&holds(MENU), "choice")[0];
    assert_eq!(choice["prompt"], "Where to, 1?");
    assert_eq!(choice["options"], json!(["Left", "Right", "if=only text", "On"]));
    let ends: Vec<String> = (1..=4).flat_map(|number| texts(&run(content(), MENU, &[number]))).collect();
    assert_eq!(ends, ["left", "right", "left", "on"]);
    assert_eq!(said("select \"?\"\noption \"No\" if=false\ntext passed"), ["passed"]);
}

#[test]
fn a_wrong_choice_is_refused_and_the_run_still_waits() {
    let (engine, mut session) = (content().scenario_text("menu", MENU).load(), Session::new(1));
    let mut game = engine.open(&mut session);
    assert_eq!(game.choose(1).unwrap_err().code(), Some("no_choice"));
    let waiting = game.start_scenario("menu").unwrap();
    for number in [0, 5] {
        assert_eq!(game.choose(number).unwrap_err().hint(), Some("choose from 1 to 4"));
    }
    assert_eq!(game.resume(), waiting);
    assert_eq!(game.choose(2).unwrap(), Progress::Ended);
}

#[test]
fn a_select_hands_its_other_arguments_to_the_host() {
    let events =
        support::json(&run(content(), "set mood glad\nselect \"Go?\" first=mira/${mood}\noption \"Yes\"", &[]));
    let expected =
        json!({ "type": "choice", "prompt": "Go?", "options": ["Yes"], "arguments": { "first": "mira/glad" } });
    assert_eq!(events[1], expected);
}

#[test]
fn text_is_the_chosen_languages_or_else_the_inline_one() {
    let scenario =
        "set name Mira\ntext \"Hello\" key=hello first=mira/glad\ntitle \"T\" key=yes\nnotify \"N\" key=none";
    let shown = |language| support::json(&run(content().language(language), scenario, &[])[1..4].to_vec());
    assert_eq!(
        shown("ru"),
        json!([
            { "type": "text", "text": "Привет, Mira", "arguments": { "first": "mira/glad" } },
            { "type": "title", "text": "Да" },
            { "type": "notify", "text": "N" },
        ])
    );
    assert_eq!(shown("en")[0]["text"], "Hello");
}

#[test]
fn other_commands_and_actions_become_cues() {
    let scenario = r##"set n 3
        Background "town/gate" speed=${n}
        light_set [{"x":1,"color":"#fff"}]
        check luk 14 else=fail -> :ok
        action scene.instantiate name=book key="a b"
        scene.clear"##;
    let events = run(content(), scenario, &[]);
    let cues = of_type(&events, "cue").into_iter().map(|cue| json!([cue["command"], cue["values"], cue["arguments"]]));
    assert_eq!(
        Value::from_iter(cues),
        json!([
            ["background", ["town/gate"], { "speed": "3" }],
            ["light_set", [r##"[{"x":1,"color":"#fff"}]"##], {}],
            ["check", ["luk", "14"], { "else": "fail", "goto": "ok" }],
            ["scene.instantiate", [], { "name": "book", "key": "a b" }],
            ["scene.clear", [], {}],
        ])
    );
    assert_eq!(faults(&events).len(), 2);
}

#[test]
fn a_failed_expect_shows_what_it_compared() {
    let events = run(content(), "set gold 3\nexpect \"gold + 1 == 5\"\ntext after", &[]);
    assert_one(&faults(&events), &["Error: main.scenario:2:1", "expected `gold + 1 == 5`, but it compared 4 with 5"]);
    assert_eq!(texts(&events), ["after"]);
}

#[test]
fn a_scenario_in_a_mod_includes_lines_and_labels() {
    let engine = support::engine(&[
        ("scenarios/a.scenario", "include_syntax: explicit-v1\nset n 1\ngoto :shared\n$include{parts/end}\ntext last"),
        ("scenarios/parts/end.scenario", "text no\n:shared\ntext \"${n}\""),
    ]);
    assert_eq!((engine.scenarios().len(), load_problems(&engine).len()), (1, 0));
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.start_scenario("a").unwrap();
    assert_eq!(texts(&game.take_events()), ["1", "last"]);
}

#[test]
fn a_run_without_a_choice_ends_at_the_limit_of_steps() {
    assert_one(&faults(&run(content(), ":a\ngoto :a", &[])), &["Error: main.scenario:2", "limit of 1000000 steps"]);
    let doubling = faults(&run(content(), "set a xy\n:a\nset a ${a}${a}\ngoto :a", &[]));
    assert!(doubling[0].contains("limit of 65536 bytes") && doubling[1].contains("steps"), "{doubling:#?}");
}

#[test]
fn a_boolean_reaches_a_script_as_one() {
    let script = "return { functions = { kind = function(ctx, name) return type(ctx.flags[name]) end } }";
    let scenario = "flag key false\nflag rich = 2 > 1\nflag none 0\nflag luck = chance(0)
        entity.spawn id=e\nentity.set_stat who=e stat=Luck value=${rich}\nexpect \"stat(e, Luck) == 1 and kind('luck') == 'boolean'\"
        expect \"kind('key') == 'boolean' and kind('rich') == 'boolean' and kind('none') == 'number'\"
        expect \"key == 0 and rich + 1 == 2 and not key\"\ntext \"${key}\"";
    assert_eq!(texts(&support::play(support::builder(&[("kinds.lua", script)]), scenario)), ["false"]);
}

#[test]
fn an_id_in_a_call_may_look_like_a_formula_or_be_filled_in() {
    let skills = r#"{ "Kind": "skill", "Items": [{ "Id": "fire-ball" }, { "Id": "d6" }, { "Id": "2nd-or-die" }, { "Id": "which" }] }"#;
    let scenario = "character.add_skill skill_id=fire-ball\ncharacter.add_skill skill_id=d6\nset which d6
        expect \"has_skill( fire-ball ) and not has_skill(2nd-or-die) and has_skill(d6) and has_skill(${which}) and not has_skill(which)\"";
    assert_eq!(of_type(&support::play(support::builder(&[("s.json", skills)]), scenario), "expectation").len(), 1);
}

#[test]
fn an_action_that_cannot_run_leaves_no_earlier_result() {
    let scenario = "party.add id=mira\nbattle.sim enemies=tom n=5\nbattle.init enemies=ogre
        battle.sim enemies=tom n=many\nbattle.init enemies=tom mode=duel\ntext \"${battle.win_rate}${battle.outcome}${battle.attempts}\"";
    assert_eq!(texts(&run(content(), scenario, &[])), ["???"]);
}
