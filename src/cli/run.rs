//! `skillforge run`: plays a scenario.

use std::collections::VecDeque;
use std::io::{BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use skillforge::{Choice, Engine, Game, Matchup, Progress, Result, Session, fresh_seed};

use super::context::Context;
use super::event_text::Narrator;
use super::output::{BOLD, DIM, PLAIN, WARN, paint, say, say_json, status};
use super::play;

const DEMO: &str = "demo";
/// How often a prompt under `--watch` looks up from the keyboard.
const PROMPT_POLL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Args {
    /// A .scenario file, or the name of a shipped or a mod's scenario [default: the demo]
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
    /// Show how each hit became its number
    #[arg(long)]
    explain: bool,
    /// Play again whenever a mod or the scenario changes; at a choice, carry on with the new content
    #[arg(long)]
    watch: bool,
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let file = args.file.clone().unwrap_or_else(|| format!("scripts/{DEMO}.scenario").into());
    let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    // A shipped tour is found by its name or its usual path, also where no checkout is.
    let is_named = !file.exists() && (file.parent() == Some(Path::new("scripts")) || file == Path::new(&name));
    let builder = cx.builder().watch(args.watch);
    let builder = match (&args.scene, is_named) {
        (Some(_), _) => builder,
        (None, true) => builder.shipped_scenario(&name),
        (None, false) => builder.scenario_file(&file),
    };
    let engine = cx.load(builder);
    let scenario = engine
        .scenarios()
        .into_iter()
        .filter(|found| found.name == *name)
        .max_by_key(|found| Path::new(&found.file) == file);
    if args.scene.is_none()
        && !is_named
        && !args.watch
        && scenario.as_ref().is_none_or(|found| Path::new(&found.file) != file)
    {
        return Ok(());
    }
    let saved = args.save.as_ref().filter(|path| path.exists()).map(Session::load).transpose()?;
    let (drawn, keyboard) = (fresh_seed(), std::io::stdin().is_terminal().then(Keyboard::open));
    cx.repeat(&engine, args.watch, |cx| {
        let header =
            engine.scenarios().into_iter().find(|found| scenario.as_ref().is_some_and(|ours| ours.file == found.file));
        let fixed = args.seed.or(header.filter(|_| args.scene.is_none()).and_then(|found| found.seed));
        if fixed.is_none() && saved.is_none() {
            status(paint(DIM, format!("seed {drawn}")));
        }
        let session = saved.clone().unwrap_or_else(|| Session::new(fixed.unwrap_or(drawn)));
        let mut player = Player {
            engine: &engine,
            session,
            narrator: Narrator::new(args.explain),
            keyboard: keyboard.as_ref(),
            watch: args.watch,
            cx,
        };
        let started = player.act(|game| match &args.scene {
            Some(scene) => game.start_scene(scene),
            None => game.start_scenario(&name),
        });
        let outcome = started.and_then(|progress| player.play(progress, args.choose.iter().copied().collect()));
        args.save.iter().try_for_each(|path| player.session.save(path)).and(outcome)
    })
}

/// `battle --play`.
pub fn play_battle(engine: &Engine, matchup: &Matchup, explain: bool, cx: &mut Context) -> Result<()> {
    let keyboard = Keyboard::open();
    let mut player = Player {
        engine,
        session: Session::new(0),
        narrator: Narrator::new(explain),
        keyboard: Some(&keyboard),
        watch: false,
        cx,
    };
    player.act(|game| game.start_fight(matchup))?;
    player.fight().map(drop)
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

enum Input {
    Line(String),
    Reloaded,
    Closed,
}

struct Player<'a> {
    engine: &'a Engine,
    session: Session,
    narrator: Narrator,
    keyboard: Option<&'a Keyboard>,
    watch: bool,
    cx: &'a mut Context,
}

impl Player<'_> {
    /// Does one thing to the game, and shows what happened.
    fn act<T>(&mut self, act: impl FnOnce(&mut Game<'_>) -> T) -> T {
        let mut game = self.engine.open(&mut self.session);
        game.play_scenario_fights(self.keyboard.is_some() && !self.cx.globals.json);
        let result = act(&mut game);
        for event in game.take_events() {
            if self.cx.globals.json {
                say_json(&event)
            } else {
                self.narrator.tell(&event)
            }
            event.diagnostic().into_iter().for_each(|diagnostic| self.cx.report(diagnostic));
        }
        result
    }

    fn play(&mut self, mut progress: Progress, mut given: VecDeque<usize>) -> Result<()> {
        loop {
            progress = match progress {
                Progress::Choice { prompt, options, .. } => {
                    self.show_choice(&prompt, &options);
                    match given.pop_front().map_or_else(|| self.ask(options.len()), Ok) {
                        Ok(number) => self.act(|game| game.choose(number))?,
                        Err(Input::Reloaded) => self.act(|game| game.resume()),
                        Err(_) => return Ok(()),
                    }
                }
                Progress::Fight if self.fight()? => self.act(|game| game.resume()),
                Progress::Ended if !given.is_empty() => {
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
            Some(prompt).filter(|prompt| !prompt.is_empty()).into_iter().for_each(|prompt| show(paint(BOLD, prompt)));
            (1..).zip(options).for_each(|(number, option)| show(format!("  {number}. {}", paint(PLAIN, option))));
        }
    }

    fn ask(&mut self, options: usize) -> std::result::Result<usize, Input> {
        if self.keyboard.is_none() {
            status(paint(DIM, format!("Stopped at a choice: add a number from 1 to {options} to --choose to go on.")));
        }
        loop {
            match self.read() {
                Input::Line(line) if line.eq_ignore_ascii_case("q") => return Err(Input::Closed),
                Input::Line(line) => match line.trim_end_matches('.').parse() {
                    Ok(number) if (1..=options).contains(&number) => return Ok(number),
                    _ => status(format!("Type a number from 1 to {options}, or q to stop.")),
                },
                other => return Err(other),
            }
        }
    }

    fn read(&mut self) -> Input {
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
                Ok(line) => return Input::Line(line),
                Err(RecvTimeoutError::Disconnected) => return Input::Closed,
                Err(RecvTimeoutError::Timeout) => {
                    let patience = if self.keyboard.is_some() { Duration::ZERO } else { Duration::MAX };
                    if self.engine.wait_for_reload(patience).is_some_and(|reload| self.cx.report_reload(&reload)) {
                        return Input::Reloaded;
                    }
                }
            }
        }
    }

    /// Plays the fight under way to its end. False if the player stopped first.
    fn fight(&mut self) -> Result<bool> {
        while let Some(view) = self.act(|game| game.fight()) {
            let (is_asked, mut reloaded) = (view.decision.is_some() && self.keyboard.is_some(), false);
            let mut read = || match self.read() {
                Input::Line(line) => Some(line),
                other => {
                    reloaded = matches!(other, Input::Reloaded);
                    None
                }
            };
            let choice = if is_asked { play::ask(&view, &mut read) } else { Some(Choice::Auto) };
            match choice.map(|choice| self.act(|game| game.decide(&choice))) {
                Some(Err(gone)) if gone.code() == Some("dormant") && self.keyboard.is_some() => {
                    status(paint(WARN, format!("{}. Type `stop` to call it off as a draw.", gone.message())));
                    if !matches!(self.read(), Input::Line(line) if line.eq_ignore_ascii_case("stop")) {
                        return Ok(false);
                    }
                    self.act(|game| game.stop_fight())?;
                }
                Some(Err(refused)) if is_asked => status(paint(WARN, refused.message())),
                Some(outcome) => outcome.map(drop)?,
                None if reloaded => {}
                None => return Ok(false),
            }
        }
        Ok(true)
    }
}
