//! `skillforge test`: plays the scenarios and the replays under each mod's `tests/`.

use std::collections::VecDeque;

use serde::Serialize;
use skillforge::{
    Diagnostic, Engine, Event, Game, Id, ModInfo, ModReplay, Progress, Result, ScenarioInfo, Session, Severity,
};

use super::Context;
use super::narration;
use super::output::{BAD, DIM, GOOD, PLAIN, count, paint, say, say_json};
use super::pack::{current_mod, load_mod, unfolded};

const DEFAULT_SEED: u64 = 1;

#[derive(clap::Args)]
pub struct Args {
    /// A mod's id, folder or zip [default: every mod that is not built in]
    #[arg(value_name = "MOD")]
    name: Option<String>,
    /// Only the tests that have this in their names
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// The seed of every test [default: its `seed:`, else 1]
    #[arg(long)]
    seed: Option<u64>,
    /// Show what happens in each test
    #[arg(long, short)]
    verbose: bool,
    /// Test again whenever a mod changes
    #[arg(long)]
    watch: bool,
}

#[derive(Serialize)]
struct TestResult {
    #[serde(rename = "mod")]
    mod_id: Id,
    name: String,
    file: String,
    seed: u64,
    passed: bool,
    /// How many `expect` lines were checked.
    expectations: usize,
    /// For a replay, how many events it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    events: Option<usize>,
    diagnostics: Vec<Diagnostic>,
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let builder = cx.builder().mod_tests().watch(args.watch);
    let (engine, named) = match args.name.as_deref().or(current_mod(cx)) {
        Some(name) => {
            let (engine, info) = load_mod(builder, name, cx)?;
            (engine, Some(info.id))
        }
        None => (builder.load(), None),
    };
    cx.repeat(&engine, args.watch, |cx| {
        let mut mods = engine.mods();
        // The built-in mods' tests are of the game as shipped, which other mods are free to change.
        let is_built_in = |info: &ModInfo| info.path.starts_with("<shipped>");
        match &named {
            Some(id) => mods.retain(|info| info.id == *id),
            None if mods.iter().all(is_built_in) => {}
            None => mods.retain(|info| !is_built_in(info)),
        }
        test_mods(&engine, &mods, args, cx)
    })
}

fn test_mods(engine: &Engine, mods: &[ModInfo], args: &Args, cx: &mut Context) -> Result<()> {
    let all_mods = engine.mods();
    let scenarios = engine.scenarios();
    let in_tests = |found: &Diagnostic| all_mods.iter().any(|info| is_under_tests(info, found.file()));
    let (of_tests, mut of_content): (Vec<_>, Vec<_>) = unfolded(engine.diagnostics()).partition(in_tests);
    let is_tested = |id: &str| mods.iter().any(|info| info.id == id);
    of_content.retain(|found| found.is_error() || is_problem(found) && found.mod_id().is_none_or(is_tested));

    let mut tests = Vec::new();
    for info in mods {
        let own: Vec<_> = scenarios.iter().filter(|found| is_under_tests(info, Some(&found.file))).collect();
        // A test that could not even be read, or a file that tests include.
        let is_stray = |found: &&Diagnostic| {
            is_under_tests(info, found.file()) && !own.iter().any(|test| found.file() == Some(&test.file))
        };
        of_content.extend(of_tests.iter().filter(is_stray).cloned());
        tests.extend(own.into_iter().map(|test| (info, test)));
    }
    for found in &of_content {
        cx.report(found);
    }
    let errors = of_content.iter().filter(|found| found.is_error() || in_tests(found)).count();
    let mut replays = engine.mod_replays();
    replays.retain(|test| is_tested(&test.mod_id));
    if let Some(text) = &args.only {
        let is_meant = |name: &str| name.to_lowercase().contains(&text.to_lowercase());
        tests.retain(|(_, test)| is_meant(&test.name));
        replays.retain(|test| is_meant(&format!("{}/tests/{}", test.mod_id, test.name)));
        if tests.is_empty() && replays.is_empty() {
            return Err(Diagnostic::error(format!("no test has `{text}` in its name")).with_hint("leave out `--only`"));
        }
    }

    let mut results = Vec::new();
    let played = tests.into_iter().map(|(info, test)| {
        let found = of_tests.iter().filter(|found| found.file() == Some(&test.file)).cloned().collect();
        play(engine, info, test, args.seed, found)
    });
    for (result, events) in played.chain(replays.into_iter().map(|test| play_back(engine, test))) {
        if !cx.globals.json {
            if args.verbose {
                narration::print(&mut engine.narrator().explain(true), &events);
            }
            show(&result);
        }
        for found in &result.diagnostics {
            cx.report(found);
        }
        results.push(result);
    }
    let passed = results.iter().filter(|result| result.passed).count();
    let failed = results.len() - passed;
    if failed + errors > 0 {
        cx.fail();
    }
    if cx.globals.json {
        say_json(
            &serde_json::json!({ "passed": passed, "failed": failed, "tests": results, "diagnostics": of_content }),
        );
    } else {
        summarise(passed, failed, errors);
    }
    Ok(())
}

fn is_problem(found: &Diagnostic) -> bool {
    found.severity() >= Severity::Warning
}

fn is_under_tests(info: &ModInfo, file: Option<&str>) -> bool {
    let inner = file.and_then(|file| file.strip_prefix(&info.path));
    inner.is_some_and(|inner| inner.to_lowercase().starts_with("/tests/"))
}

/// Plays one test in a session of its own. `diagnostics` are what the checks found in it at load.
fn play(
    engine: &Engine,
    info: &ModInfo,
    test: &ScenarioInfo,
    seed: Option<u64>,
    mut diagnostics: Vec<Diagnostic>,
) -> (TestResult, Vec<Event>) {
    let seed = seed.or(test.seed).unwrap_or(DEFAULT_SEED);
    let mut events = Vec::new();
    let stopped = play_to_the_end(engine, test, seed, &mut events).err();
    for met in events.iter().filter_map(Event::diagnostic).chain(&stopped) {
        if !diagnostics.iter().any(|known| (known.line(), known.message()) == (met.line(), met.message())) {
            diagnostics.push(met.clone());
        }
    }
    let result = TestResult {
        mod_id: info.id.clone(),
        name: test.name.get(format!("{}/tests/", info.id).len()..).unwrap_or(&test.name).to_owned(),
        file: test.file.clone(),
        seed,
        passed: !diagnostics.iter().any(is_problem),
        expectations: events.iter().filter(|event| matches!(event, Event::Expectation { .. })).count(),
        events: None,
        diagnostics,
    };
    (result, events)
}

/// A replay passes if the same happens, though the mods have changed.
fn play_back(engine: &Engine, test: ModReplay) -> (TestResult, Vec<Event>) {
    let ModReplay { mod_id, name, file, replay, .. } = test;
    let seed = replay.as_ref().map_or(0, |replay| replay.seed());
    let recorded = replay.as_ref().map_or(0, |replay| replay.events());
    let (events, failure) = match replay.and_then(|replay| engine.play_back(&replay)) {
        Ok(playback) => (playback.events, playback.departure.map(|departure| departure.diagnostic)),
        Err(unreadable) => (Vec::new(), Some(unreadable)),
    };
    let diagnostics: Vec<Diagnostic> = events.iter().filter_map(Event::diagnostic).cloned().chain(failure).collect();
    let result = TestResult {
        mod_id,
        name,
        file,
        seed,
        passed: !diagnostics.iter().any(is_problem),
        expectations: events.iter().filter(|event| matches!(event, Event::Expectation { .. })).count(),
        events: Some(recorded),
        diagnostics,
    };
    (result, events)
}

/// Plays the scene in the test's header, if the mods have it, and then the test. Choices are answered from its
/// `choose:` header, as one left open would skip every `expect` after it.
fn play_to_the_end(engine: &Engine, test: &ScenarioInfo, seed: u64, events: &mut Vec<Event>) -> Result<()> {
    let is_played = |scene: &Id| {
        let is_in_it = |other: &ScenarioInfo| other.scene.as_ref() == Some(scene) && !other.name.contains('/');
        engine.scenarios().iter().any(is_in_it)
    };
    let scene = test.scene.clone().filter(is_played);
    let problem = |what: &str| {
        Diagnostic::error(format!("{}: {what}", test.file))
            .with_hint("begin the test with a line such as `choose: 1,2`, with an option's number for each choice")
    };
    let mut answers = None;
    let mut answer_choices = |game: &mut Game<'_>, mut progress: Progress| -> Result<()> {
        events.extend(game.take_events());
        while let Progress::Choice { prompt, .. } = progress {
            let answer = answers.get_or_insert_with(|| answers_of(engine, test)).pop_front();
            let answer = answer.ok_or_else(|| problem(&format!("the test stopped at the choice \"{prompt}\"")))?;
            let number = answer.parse().map_err(|_| problem(&format!("`{answer}` in `choose:` is not a number")))?;
            progress = game.choose(number).map_err(|refused| problem(refused.message()))?;
            events.extend(game.take_events());
        }
        Ok(())
    };
    let mut session = Session::new(seed);
    let mut game = engine.open(&mut session);
    if let Some(scene) = &scene {
        let progress = game.start_scene(scene)?;
        answer_choices(&mut game, progress)?;
    }
    let progress = game.start_scenario(&test.name)?;
    answer_choices(&mut game, progress)
}

/// The answers in a test's `choose:` header. The engine hands such a header over only as the scenario starts, so this
/// starts it in a spare session.
fn answers_of(engine: &Engine, test: &ScenarioInfo) -> VecDeque<String> {
    let mut session = Session::new(DEFAULT_SEED);
    let mut game = engine.open(&mut session);
    _ = game.start_scenario(&test.name);
    let written = game.take_events().into_iter().find_map(|event| match event {
        Event::ScenarioStarted { header, .. } => header.into_iter().find(|(key, _)| key.eq_ignore_ascii_case("choose")),
        _ => None,
    });
    let text = written.as_ref().and_then(|(_, value)| value.as_str()).unwrap_or_default();
    text.split([',', ' ']).filter(|answer| !answer.is_empty()).map(str::to_owned).collect()
}

fn show(result: &TestResult) {
    let verdict = if result.passed { paint(GOOD, "ok  ") } else { paint(BAD.bold(), "FAIL") };
    let name = format!("{}/{}", result.mod_id, result.name);
    let checked =
        result.events.map_or_else(|| count(result.expectations, "expectation"), |events| count(events, "event"));
    say(format!("{verdict} {} {}", paint(PLAIN, name), paint(DIM, format!("({checked})"))));
}

fn summarise(passed: usize, failed: usize, errors: usize) {
    let mut summary = match passed + failed {
        0 => "No tests: a test is a .scenario or .replay file under a mod's tests/".to_owned(),
        _ => format!("{passed} passed, {failed} failed"),
    };
    if errors > 0 {
        summary += &format!("; {} while loading", count(errors, "problem"));
    }
    say(paint(if failed + errors == 0 { GOOD } else { BAD }, summary + "."));
}
