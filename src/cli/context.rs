//! What every command shares: the global flags, loading, reporting problems and the exit status.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use skillforge::{Diagnostic, Engine, EngineBuilder, Matchup, Mode, Reload, Result, Severity};

use super::output::{DIM, GOOD, WARN, lost_output, paint, status};

/// Before a command that is not `check`, more warnings than this would bury its result.
const WARNINGS_SHOWN: usize = 5;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Options of every command")]
pub struct Globals {
    /// Load exactly the mods in this directory, instead of ./mods on top of the shipped ones [repeatable]
    #[arg(long, global = true, value_name = "DIR")]
    pub mods: Vec<PathBuf>,
    /// The language of names and texts
    #[arg(long, global = true, default_value = "en")]
    pub lang: String,
    /// The ruleset to use in place of `default`
    #[arg(long, global = true, value_name = "ID")]
    pub rules: Option<String>,
    /// Load mods whose dependencies are missing or in conflict
    #[arg(long, global = true)]
    pub ignore_deps: bool,
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

/// The flags that describe a battle.
#[derive(clap::Args, Clone)]
pub struct Teams {
    /// The attacking characters' ids, with commas between; `a,,b` leaves a slot empty
    #[arg(long, value_name = "IDS")]
    pub attacker: String,
    /// The defending characters' ids
    #[arg(long, value_name = "IDS")]
    pub defender: String,
    /// `clash` or `encounter` [default: a clash if every unit has Power]
    #[arg(long)]
    pub mode: Option<Mode>,
}

impl Teams {
    pub fn matchup(&self) -> Matchup {
        self.mode.into_iter().fold(Matchup::new(self.attacker.split(','), self.defender.split(',')), Matchup::mode)
    }
}

/// The game's folder and its mods, from here: a command may be run in `mods/` or in a mod's own folder too.
pub fn game_and_mods() -> (&'static Path, &'static str) {
    let here = std::env::current_dir().unwrap_or_default();
    let (is_mod, is_in_mods) =
        (here.join("manifest.json").is_file(), here.parent().is_some_and(|up| up.ends_with("mods")));
    let (game, mods) = match () {
        _ if here.join("mods").exists() => ("", "mods"),
        _ if here.ends_with("mods") => ("..", "."),
        _ if is_mod && is_in_mods => ("../..", ".."),
        _ if is_mod => ("", "."),
        _ => ("", "mods"),
    };
    (Path::new(game), mods)
}

pub struct Context {
    pub globals: Globals,
    failed: bool,
    /// A problem that the checks found at load is not shown again when it comes up in play.
    shown: HashSet<(Option<String>, Option<usize>, String)>,
}

impl Context {
    pub fn new(globals: Globals) -> Context {
        Context { globals, failed: false, shown: HashSet::new() }
    }

    /// An engine as the global flags describe it, for a command to add to.
    pub fn builder(&self) -> EngineBuilder {
        let Globals { mods, lang, rules, ignore_deps, .. } = &self.globals;
        let (game, own_mods) = game_and_mods();
        let builder = Engine::builder()
            .language(lang)
            .ignore_dependencies(*ignore_deps)
            .behaviors_dir(game.join("scripts/behaviors"));
        let builder = rules.iter().fold(builder, |builder, id| builder.rules(id));
        if mods.is_empty() {
            builder.shipped_mods().optional_mods_dir(own_mods)
        } else {
            mods.iter().fold(builder, EngineBuilder::mods_dir)
        }
    }

    /// Loads, and reports every error and the first few warnings.
    pub fn load(&mut self, builder: EngineBuilder) -> Engine {
        let engine = builder.load();
        let diagnostics = engine.diagnostics();
        let of = |severity| diagnostics.iter().filter(move |diagnostic| diagnostic.severity() == severity);
        of(Severity::Error)
            .chain(of(Severity::Warning).take(WARNINGS_SHOWN))
            .for_each(|diagnostic| self.report(diagnostic));
        if let more @ 1.. = of(Severity::Warning).skip(WARNINGS_SHOWN).count() {
            status(paint(WARN, format!("and {more} more; `skillforge check` shows all warnings\n")));
        }
        engine
    }

    /// Shows a problem on stderr, once. An error makes the exit status 1.
    pub fn report(&mut self, diagnostic: &Diagnostic) {
        self.failed |= diagnostic.is_error();
        let identity = |shown: &Diagnostic| (shown.file().map(str::to_owned), shown.line(), shown.message().to_owned());
        if self.shown.insert(identity(diagnostic)) {
            self.shown.extend(diagnostic.repeats().iter().map(identity));
            status(diagnostic.render(true) + "\n");
        }
    }

    /// Makes the exit status 1.
    pub fn fail(&mut self) {
        self.failed = true;
    }

    pub fn status(&self) -> ExitCode {
        ExitCode::from(u8::from(self.failed))
    }

    /// Says what came of a change to the files, and gives whether it was applied.
    pub fn report_reload(&mut self, reload: &Reload) -> bool {
        self.shown.clear();
        reload.diagnostics.iter().for_each(|diagnostic| self.report(diagnostic));
        status(if reload.applied {
            paint(GOOD, "Reloaded.")
        } else {
            paint(WARN, "Not reloaded: the last good version stays.")
        });
        reload.applied
    }

    /// Runs a command; with `watch`, again after each reload until interrupted. The engine must be watching then.
    pub fn repeat(
        &mut self,
        engine: &Engine,
        watch: bool,
        mut command: impl FnMut(&mut Context) -> Result<()>,
    ) -> Result<()> {
        if !watch {
            return command(self);
        }
        loop {
            command(self).unwrap_or_else(|error| self.report(&error));
            if lost_output().is_some() {
                return Ok(());
            }
            status(paint(DIM, "Watching for changes. Ctrl-C stops."));
            while !engine.wait_for_reload(Duration::MAX).is_some_and(|reload| self.report_reload(&reload)) {}
        }
    }
}
