//! `skillforge run`: plays a scenario.

use std::collections::VecDeque;
use std::io::{BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use skillforge::{
    Choice, Diagnostic, Engine, EngineBuilder, Event, FightView, Input, Matchup, Narrator, Progress, Result, SaveLock,
    Session, fresh_seed,
};

use super::context::{Context, LAYOUT};
use super::output::{BOLD, DIM, PLAIN, WARN, paint, say, say_json, status};
use super::replay::Recorder;
use super::{narration, play};

const DEMO: &str = "demo";
/// How long a run waits for another that has its save.
const SAVE_PATIENCE: Duration = Duration::from_secs(5);
/// How often a prompt under `--watch` looks up from the keyboard.
const PROMPT_POLL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Args {
    /// A .scenario file, or the name of a shipped or a mod's scenario [default: a manifest's `start`, else the demo]
    file: Option<PathBuf>,
    /// Enter this scene instead, and play the mods' scenarios for it
    #[arg(long, conflicts_with = "file")]
    scene: Option<String>,
    /// The seed of a new game [default: the scenario's `seed:`, else a new one, which is shown]
    #[arg(long)]
    seed: Option<u64>,
    /// The options to take, by number, with commas between
    #[arg(long, value_delimiter = ',', value_name = "NUMBERS")]
    choose: Vec<usize>,
    /// Resume from this file if it exists, and write it at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Make the allies' decisions in fights yourself, also when the input is no terminal
    #[arg(long, conflicts_with = "json")]
    play: bool,
    /// Show how each hit became its number
    #[arg(long)]
    explain: bool,
    /// Play again whenever a mod or the scenario changes; at a choice, carry on with the new content
    #[arg(long)]
    watch: bool,
    /// Write what happens, where it starts and your decisions, as a file for `skillforge replay` or a mod's tests/
    #[arg(long, value_name = "FILE", conflicts_with = "watch")]
    record: Option<PathBuf>,
}

/// What is to be played.
enum Start<'a> {
    Scene(&'a str),
    Scenario(String),
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    if args.record.is_some() && args.record == args.save {
        return Err(Diagnostic::error("`--record` and `--save` name the same file").with_hint("give each its own"));
    }
    if args.file.as_ref().and_then(|file| file.extension()).is_some_and(|extension| extension == "replay") {
        return Err(
            Diagnostic::error("this is a replay, and no scenario").with_hint("play it with `skillforge replay`")
        );
    }
    let Some((engine, start)) = load(args, cx)? else { return Ok(()) };
    let _lock = args.save.as_ref().map(|path| SaveLock::acquire(path, SAVE_PATIENCE)).transpose()?;
    let saved = args.save.as_ref().filter(|path| path.exists()).map(Session::load).transpose()?;
    let drawn = fresh_seed();
    let keyboard = (args.play || std::io::stdin().is_terminal()).then(Keyboard::open);
    cx.repeat(&engine, args.watch, |cx| {
        let fixed = args.seed.or_else(|| match &start {
            Start::Scene(scene) => engine.scene_seed(scene),
            Start::Scenario(name) => engine.scenario(name).ok()?.seed,
        });
        if fixed.is_none() && saved.is_none() {
            status(paint(DIM, format!("seed {drawn}")));
        }
        let session = saved.clone().unwrap_or_else(|| Session::new(fixed.unwrap_or(drawn)));
        let mut player = Player {
            engine: &engine,
            recorder: args.record.as_ref().map(|path| Recorder::new(&engine, &session, path)),
            session,
            narrator: engine.narrator().explain(args.explain),
            keyboard: keyboard.as_ref(),
            watch: args.watch,
            cx,
        };
        player.perform(Input::PlayScenarioFights(keyboard.is_some() && !player.cx.globals.json))?;
        let started = player.perform(match &start {
            Start::Scene(scene) => Input::StartScene(scene.to_string()),
            Start::Scenario(name) => Input::StartScenario(name.clone()),
        });
        let outcome = started.and_then(|progress| player.play(progress, args.choose.iter().copied().collect()));
        if let Some(path) = &args.save {
            player.session.save(path)?;
        }
        player.finish(outcome)
    })
}

/// The mods, with the scenario that is meant. `None` if that is a file which cannot be read, as has been reported.
fn load<'a>(args: &'a Args, cx: &mut Context) -> Result<Option<(Engine, Start<'a>)>> {
    let builder = cx.builder().watch(args.watch);
    if let Some(scene) = &args.scene {
        return Ok(Some((cx.load(builder), Start::Scene(scene))));
    }
    if args.file.is_none()
        && let Some(name) = cx.builder().load().start()
    {
        return Ok(Some((cx.load(builder), Start::Scenario(name.to_string()))));
    }
    let mut file = args.file.clone().unwrap_or_else(|| script(DEMO));
    let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    // A shipped tour is found by its name or its usual path, also where no checkout is.
    let is_a_script = file.parent() == Some(Path::new("scripts")) || file == script(&name);
    if !file.is_file() && (is_a_script || file.extension().is_none()) {
        let wanted = if is_a_script { name.clone() } else { file.to_string_lossy().replace('\\', "/") };
        let engine = cx.load(builder.clone().shipped_scenario(&wanted));
        if engine.scenario(&wanted).is_ok() {
            return Ok(Some((engine, Start::Scenario(wanted))));
        }
        file = script(&wanted);
        if !file.is_file() {
            // Only for the sake of the hint, with all else that a name can mean.
            let with_tours = cx.builder().shipped_scenarios();
            let unknown = LAYOUT.scenarios().fold(with_tours, EngineBuilder::scenario_file).load().scenario(&wanted);
            return if args.watch { Ok(Some((engine, Start::Scenario(wanted)))) } else { unknown.map(|_| None) };
        }
    }
    let engine = cx.load(builder.scenario_file(&file));
    let is_read = engine.scenario(&name).is_ok_and(|found| Path::new(&found.file) == file);
    Ok((is_read || args.watch).then_some((engine, Start::Scenario(name))))
}

/// Where the game's own scenario of this name would be.
fn script(name: &str) -> PathBuf {
    LAYOUT.game.join(format!("scripts/{name}.scenario"))
}

/// `battle --play`.
pub fn play_battle(
    engine: &Engine,
    matchup: Matchup,
    explain: bool,
    record: Option<&Path>,
    cx: &mut Context,
) -> Result<()> {
    let keyboard = Keyboard::open();
    let mut player = Player {
        engine,
        recorder: record.map(|path| Recorder::new(engine, &Session::new(0), path)),
        session: Session::new(0),
        narrator: engine.narrator().explain(explain),
        keyboard: Some(&keyboard),
        watch: false,
        cx,
    };
    let outcome = player.perform(Input::StartFight(matchup.into())).and_then(|_| player.fight());
    player.finish(outcome.map(drop))
}

/// Lines typed on stdin. A thread reads them, so that a prompt can also wait for a reload.
struct Keyboard(Receiver<String>);

impl Keyboard {
    fn open() -> Keyboard {
        let (sender, lines) = mpsc::sync_channel(0);
        let typed = || {
            std::io::stdin()
                .lock()
                .split(b'\n')
                .map_while(std::result::Result::ok)
                .map(|line| String::from_utf8_lossy(&line).trim().to_owned())
        };
        std::thread::spawn(move || typed().try_for_each(|line| sender.send(line)));
        Keyboard(lines)
    }
}

enum Typed {
    Line(String),
    Reloaded,
    Closed,
}

struct Player<'a> {
    engine: &'a Engine,
    session: Session,
    recorder: Option<Recorder<'a>>,
    narrator: Narrator,
    keyboard: Option<&'a Keyboard>,
    watch: bool,
    cx: &'a mut Context,
}

impl Player<'_> {
    /// Does one thing to the game, and shows and records what happened.
    fn perform(&mut self, input: Input) -> Result<Option<Progress>> {
        let mut game = self.engine.open(&mut self.session);
        let outcome = input.apply(&mut game);
        let events = game.take_events();
        drop(game);
        self.show(&events);
        if let Some(recorder) = &mut self.recorder {
            recorder.add(input, &events, outcome.as_ref().err());
        }
        outcome
    }

    fn look(&mut self) -> Option<FightView> {
        let mut game = self.engine.open(&mut self.session);
        let view = game.fight();
        let events = game.take_events();
        drop(game);
        self.show(&events);
        view
    }

    /// Writes the recording before a wait at the keyboard, which may end in Ctrl-C.
    fn keep_recording(&self) -> Result<()> {
        self.recorder.as_ref().filter(|_| self.keyboard.is_some()).map_or(Ok(()), Recorder::save)
    }

    fn finish(self, outcome: Result<()>) -> Result<()> {
        let recorded = self.recorder.map_or(Ok(()), Recorder::finish);
        outcome.and(recorded)
    }

    fn show(&mut self, events: &[Event]) {
        // A problem goes to stderr, between the lines that it came between.
        for events in events.split_inclusive(|event| event.diagnostic().is_some()) {
            if self.cx.globals.json {
                for event in events {
                    say_json(event);
                }
            } else {
                narration::print(&mut self.narrator, events);
            }
            self.cx.report_all(events.last().and_then(|event| event.diagnostic()));
        }
    }

    fn play(&mut self, mut progress: Option<Progress>, mut given: VecDeque<usize>) -> Result<()> {
        loop {
            progress = match progress {
                Some(Progress::Choice { prompt, options, .. }) => {
                    self.keep_recording()?;
                    self.show_choice(&prompt, &options);
                    match given.pop_front().map_or_else(|| self.ask(options.len()), Ok) {
                        Ok(number) => self.perform(Input::Choose(number))?,
                        Err(Typed::Reloaded) => self.perform(Input::Resume)?,
                        Err(_) => return Ok(()),
                    }
                }
                Some(Progress::Fight) if self.fight()? => self.perform(Input::Resume)?,
                Some(Progress::Action { name, .. }) => {
                    status(paint(WARN, format!("This save waits for its game to carry out `{name}`.")));
                    return Ok(());
                }
                Some(Progress::Ended) if !given.is_empty() => {
                    status(paint(
                        WARN,
                        format!("The scenario ended with {} of the numbers in --choose unused.", given.len()),
                    ));
                    return Ok(());
                }
                _ => return Ok(()),
            };
        }
    }

    fn show_choice(&self, prompt: &str, options: &[String]) {
        // With `--json` stdout has the event, and only a person at the keyboard needs more.
        let show: fn(String) = if self.cx.globals.json { status } else { say };
        if !self.cx.globals.json || self.keyboard.is_some() {
            if !prompt.is_empty() {
                show(paint(BOLD, prompt));
            }
            for (number, option) in (1..).zip(options) {
                show(format!("  {number}. {}", paint(PLAIN, option)));
            }
        }
    }

    fn ask(&mut self, options: usize) -> std::result::Result<usize, Typed> {
        if self.keyboard.is_none() {
            status(paint(DIM, format!("Stopped at a choice: add a number from 1 to {options} to --choose to go on.")));
        }
        loop {
            match self.read() {
                Typed::Line(line) if line.eq_ignore_ascii_case("q") => return Err(Typed::Closed),
                Typed::Line(line) => match line.trim_end_matches('.').parse() {
                    Ok(number) if (1..=options).contains(&number) => return Ok(number),
                    _ => status(format!("Type a number from 1 to {options}, or q to stop.")),
                },
                other => return Err(other),
            }
        }
    }

    fn read(&mut self) -> Typed {
        if self.keyboard.is_some() {
            _ = write!(std::io::stderr(), "> ");
        }
        loop {
            let typed = match (self.keyboard, self.watch) {
                (Some(Keyboard(lines)), true) => lines.recv_timeout(PROMPT_POLL),
                (Some(Keyboard(lines)), false) => lines.recv().map_err(RecvTimeoutError::from),
                (None, true) => Err(RecvTimeoutError::Timeout),
                (None, false) => Err(RecvTimeoutError::Disconnected),
            };
            match typed {
                Ok(line) => {
                    // A terminal has shown the line, and ended the prompt's.
                    if !std::io::stdin().is_terminal() {
                        status(paint(PLAIN, &line));
                    }
                    return Typed::Line(line);
                }
                Err(RecvTimeoutError::Disconnected) => return Typed::Closed,
                Err(RecvTimeoutError::Timeout) => {
                    let patience = if self.keyboard.is_some() { Duration::ZERO } else { Duration::MAX };
                    if self.engine.wait_for_reload(patience).is_some_and(|reload| self.cx.report_reload(&reload)) {
                        return Typed::Reloaded;
                    }
                }
            }
        }
    }

    /// Plays the fight under way to its end. False if the player stopped first.
    fn fight(&mut self) -> Result<bool> {
        while let Some(view) = self.look() {
            self.keep_recording()?;
            let is_asked = view.decision.is_some() && self.keyboard.is_some();
            let mut reloaded = false;
            let mut read = || match self.read() {
                Typed::Line(line) => Some(line),
                other => {
                    reloaded = matches!(other, Typed::Reloaded);
                    None
                }
            };
            let choice = if is_asked { play::ask(&view, &mut read) } else { Some(Choice::Auto) };
            match choice.map(|choice| self.perform(Input::Decide(choice))) {
                Some(Err(gone)) if gone.code() == Some("dormant") && self.keyboard.is_some() => {
                    status(paint(WARN, format!("{}. Type `stop` to call it off as a draw.", gone.message())));
                    if !matches!(self.read(), Typed::Line(line) if line.eq_ignore_ascii_case("stop")) {
                        return Ok(false);
                    }
                    self.perform(Input::StopFight)?;
                }
                Some(Err(refused)) if is_asked && refused.code() != Some("rules") => {
                    status(paint(WARN, refused.message()))
                }
                Some(outcome) => outcome.map(drop)?,
                None if reloaded => {}
                None => return Ok(false),
            }
        }
        Ok(true)
    }
}
