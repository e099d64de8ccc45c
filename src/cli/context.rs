//! What every command shares: the global flags, loading, reporting problems and the exit status.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Duration;

use skillforge::{Diagnostic, Engine, EngineBuilder, Matchup, Mode, Reload, Result, Severity};

use super::output::{DIM, GOOD, WARN, lost_output, paint, status};
use super::policies::Policies;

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
    /// The ruleset to use in place of the game's own
    #[arg(long, global = true, value_name = "ID")]
    pub rules: Option<String>,
    /// A file that declares the game's own scenario actions [default: scripts/host_actions.json, if it is there]
    #[arg(long, global = true, value_name = "FILE")]
    pub actions: Option<PathBuf>,
    /// Load mods whose dependencies are missing or in conflict
    #[arg(long, global = true)]
    pub ignore_deps: bool,
    /// When watching, look at the files every MS milliseconds [default: 500], for drives that send no events
    #[arg(long, global = true, value_name = "MS", num_args = 0..=1, require_equals = true, default_missing_value = "500")]
    #[arg(value_parser = clap::value_parser!(u64).range(10..))]
    pub poll: Option<u64>,
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Globals {
    fn builder(&self, layout: &Layout) -> EngineBuilder {
        let Globals { mods, lang, rules, ignore_deps, poll, .. } = self;
        let mut builder = Engine::builder()
            .language(lang)
            .ignore_dependencies(*ignore_deps)
            .behaviors_dir(layout.game.join("scripts/behaviors"));
        let usual = Some(layout.game.join("scripts/host_actions.json")).filter(|path| path.exists());
        if let Some(path) = self.actions.clone().or(usual) {
            builder = builder.actions_file(path).actions_as_cues(true);
        }
        if let Some(id) = rules {
            builder = builder.rules(id);
        }
        if let Some(milliseconds) = poll {
            builder = builder.watch_by_polling(Duration::from_millis(*milliseconds));
        }
        if mods.is_empty() {
            builder.shipped_mods().optional_mods_dir(&layout.mods)
        } else {
            mods.iter().fold(builder, EngineBuilder::mods_dir)
        }
    }

    /// A game folder's own scenarios are as much a part of it as its mods.
    pub fn builder_with_scenarios(&self, layout: &Layout) -> EngineBuilder {
        let scenarios = layout.scenarios().filter(|_| self.mods.is_empty());
        scenarios.fold(self.builder(layout), EngineBuilder::scenario_file)
    }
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
    #[command(flatten)]
    pub policies: Policies,
}

impl Teams {
    pub fn matchup(&self) -> Matchup {
        let mut matchup = Matchup::new(self.attacker.split(','), self.defender.split(','));
        if let Some(mode) = self.mode {
            matchup = matchup.mode(mode);
        }
        self.policies.apply(matchup)
    }
}

/// Where the game is, from here: a command may be run in its folder, in `mods/`, or anywhere in a mod.
pub struct Layout {
    pub game: PathBuf,
    /// The game's mods directory, in whatever letter case it has. For a mod that is in none, that mod.
    pub mods: PathBuf,
}

pub static LAYOUT: LazyLock<Layout> = LazyLock::new(|| Layout::find_from(&std::env::current_dir().unwrap_or_default()));

impl Layout {
    /// Its paths start from `here`.
    pub fn find_from(here: &Path) -> Layout {
        let up = |levels: usize| std::iter::repeat_n("..", levels).collect::<PathBuf>();
        let dot_or = |path: PathBuf| if path.as_os_str().is_empty() { PathBuf::from(".") } else { path };
        let is_mods = |folder: &Path| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("mods"));
        let entries = || std::fs::read_dir(here).into_iter().flatten().flatten().map(|entry| entry.file_name());
        // Lower case sorts last, and wins where there are several.
        if let Some(mods) = entries().filter(|name| is_mods(Path::new(name))).max() {
            return Layout { game: PathBuf::new(), mods: mods.into() };
        }
        let has_manifest = |folder: &Path| folder.join("manifest.json").is_file();
        let holds_content = entries().any(|name| {
            let name = name.to_string_lossy();
            !name.starts_with('.') && (name.ends_with(".json") || name.ends_with(".lua"))
        });
        let is_mod_in_mods = |(levels, folder): (usize, &Path)| {
            folder.parent().is_some_and(is_mods) && (has_manifest(folder) || levels == 0 && holds_content)
        };
        let levels_to_mod = here.ancestors().enumerate().position(is_mod_in_mods);
        match if is_mods(here) { Some(0) } else { levels_to_mod.map(|levels| levels + 1) } {
            Some(levels) => Layout { game: up(levels + 1), mods: dot_or(up(levels)) },
            None if has_manifest(here) => Layout { game: PathBuf::new(), mods: PathBuf::from(".") },
            None => Layout { game: PathBuf::new(), mods: PathBuf::from("mods") },
        }
    }

    /// The game's own scenarios, which are in no mod.
    pub fn scenarios(&self) -> impl Iterator<Item = PathBuf> {
        let scripts = std::fs::read_dir(self.game.join("scripts")).into_iter().flatten().flatten();
        let is_scenario = |path: &PathBuf| path.extension().is_some_and(|found| found == "scenario");
        let mut scenarios: Vec<PathBuf> = scripts.map(|entry| entry.path()).filter(is_scenario).collect();
        scenarios.sort();
        scenarios.into_iter()
    }

    /// Whether this is the game's own folder, or one that is to become it.
    pub fn is_at_top(&self) -> bool {
        self.game.as_os_str().is_empty() && self.mods != Path::new(".")
    }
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
        self.globals.builder(&LAYOUT)
    }

    /// Loads, and reports every error and the first few warnings.
    pub fn load(&mut self, builder: EngineBuilder) -> Engine {
        let engine = builder.load();
        let diagnostics = engine.diagnostics();
        let of = |severity| diagnostics.iter().filter(move |diagnostic| diagnostic.severity() == severity);
        self.report_all(of(Severity::Error).chain(of(Severity::Warning).take(WARNINGS_SHOWN)));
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

    pub fn report_all<'a>(&mut self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        for diagnostic in diagnostics {
            self.report(diagnostic);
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
        self.report_all(&reload.diagnostics);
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
            if let Err(error) = command(self) {
                self.report(&error);
            }
            if lost_output().is_some() {
                return Ok(());
            }
            status(paint(DIM, "Watching for changes. Ctrl-C stops."));
            while !engine.wait_for_reload(Duration::MAX).is_some_and(|reload| self.report_reload(&reload)) {}
        }
    }
}
