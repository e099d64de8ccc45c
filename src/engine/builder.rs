//! What an engine is to load, and how.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::declared_actions::ActionSources;
use super::native::{Behavior, Context, Extensions};
use super::{BuffBuilder, Engine, Shared, embedded};
use crate::loader::{Location, Sources};
use crate::{Id, Limits, Result, Value};

pub(crate) type Clock = Arc<dyn Fn() -> Duration + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Options {
    pub sources: Sources,
    pub scenarios: Vec<ScenarioSource>,
    pub extensions: Extensions,
    pub actions: ActionSources,
    pub rules: Option<Id>,
    pub clock: Option<Clock>,
    pub debounce_time: Duration,
    pub poll_interval: Option<Duration>,
}

#[derive(Clone)]
pub(crate) enum ScenarioSource {
    File(PathBuf),
    Text { path: String, text: String },
    ModTests,
}

impl ScenarioSource {
    fn shipped((file, text): (String, &str)) -> ScenarioSource {
        ScenarioSource::Text { path: format!("<shipped>/{file}"), text: text.to_owned() }
    }
}

/// Describes what an [`Engine`] loads. It starts with the built-in behaviours and no mods.
///
/// Where mods come from is listed in order: a later place replaces an earlier one's mod of the same id.
///
/// ```
/// let engine = skillforge::Engine::builder()
///     .mod_files("my_mod", [("skills.json", r#"{ "Kind": "skill", "Id": "focus" }"#)])
///     .load();
/// assert_eq!(engine.ids("skill")?, ["focus"]);
/// assert_eq!(engine.list("skill")?[0]["Name"], "Focus");
/// # Ok::<(), skillforge::Diagnostic>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct EngineBuilder {
    pub(super) options: Options,
    buffs: Vec<serde_json::Value>,
    watch: bool,
}

impl Default for EngineBuilder {
    fn default() -> EngineBuilder {
        let sources = Sources { builtin: embedded::behaviors(), language: "en".into(), ..Sources::default() };
        let options = Options {
            sources,
            scenarios: Vec::new(),
            extensions: Extensions::default(),
            actions: ActionSources::default(),
            rules: None,
            clock: None,
            debounce_time: Duration::from_millis(75),
            poll_interval: None,
        };
        EngineBuilder { options, buffs: Vec::new(), watch: false }
    }
}

impl EngineBuilder {
    /// Adds the mods that are built in: `stardust`, `arena` and `kingdom`.
    pub fn shipped_mods(mut self) -> Self {
        self.options.sources.locations.extend(embedded::mods());
        self
    }

    /// Adds a directory of mods. One mod's own folder or zip serves too.
    pub fn mods_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.sources.locations.push(Location::Disk { path: path.into(), required: true });
        self
    }

    /// Adds a directory of mods that need not exist yet.
    pub fn optional_mods_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.sources.locations.push(Location::Disk { path: path.into(), required: false });
        self
    }

    /// Adds a mod from memory: each file's path in the mod, and its content.
    pub fn mod_files<P: Into<String>, C: AsRef<[u8]>>(
        mut self,
        name: &str,
        files: impl IntoIterator<Item = (P, C)>,
    ) -> Self {
        let files = files.into_iter().map(|(path, content)| (path.into(), content.as_ref().into())).collect();
        self.options.sources.locations.push(Location::Memory { name: name.to_owned(), label: name.to_owned(), files });
        self
    }

    /// Adds a buff that is defined in Rust. These buffs form the mod `host`, which other mods may patch.
    pub fn buff(mut self, buff: BuffBuilder) -> Self {
        self.buffs.push(buff.into_json());
        self
    }

    /// Adds a scenario action. Its arguments are read into `A` by name, with numbers and booleans as such.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct Pay {
    ///     gold: f64,
    /// }
    ///
    /// let engine = skillforge::Engine::builder()
    ///     .action("purse.pay", |ctx, pay: Pay| {
    ///         let purse = ctx.flag("gold").as_number().unwrap_or(0.0);
    ///         ctx.set_flag("gold", purse + pay.gold)
    ///     })
    ///     .scenario_text("reward", "action purse.pay gold=25")
    ///     .load();
    /// let mut session = skillforge::Session::new(1);
    /// let mut game = engine.open(&mut session);
    /// game.start_scenario("reward")?;
    /// assert_eq!(game.flag("gold"), 25.into());
    /// # Ok::<(), skillforge::Diagnostic>(())
    /// ```
    pub fn action<A: DeserializeOwned>(
        mut self,
        name: &str,
        run: impl Fn(&mut Context<'_, '_>, A) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.options.extensions.add_action(name, run);
        self
    }

    /// Adds a JSON file of actions, written as for [`Engine::declare_actions`]. It is read again at each reload.
    pub fn actions_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.actions.files.push(path.into());
        self
    }

    /// For a tool that plays scenarios without their game: a declared action is then a cue, and no run waits for it.
    pub fn actions_as_cues(mut self, as_cues: bool) -> Self {
        self.options.actions.are_cues = as_cues;
        self
    }

    /// Adds a function for formulas and for the conditions of buffs and scenarios. It may only read.
    ///
    /// ```
    /// let engine = skillforge::Engine::builder().function("moon_phase", |_, _| Ok(3.into())).load();
    /// let formula = engine.formula("10 + moon_phase()")?;
    /// assert_eq!(engine.open(&mut skillforge::Session::new(1)).roll(&formula, None)?.value, 13.0);
    /// # Ok::<(), skillforge::Diagnostic>(())
    /// ```
    pub fn function(
        mut self,
        name: &str,
        run: impl Fn(&mut Context<'_, '_>, &[Value]) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        self.options.extensions.add_function(name, Arc::new(run));
        self
    }

    /// Adds a behaviour that definitions can name. A mod's script of the same name overrides it.
    pub fn behavior(mut self, name: &str, behavior: Behavior) -> Self {
        self.options.extensions.add_behavior(name, behavior);
        self.options.sources.native_behaviors = self.options.extensions.behavior_names();
        self
    }

    /// A folder whose `.lua` files, when it exists, stand in for the built-in behaviours of the same names.
    pub fn behaviors_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.sources.builtin_folder = Some(path.into());
        self
    }

    /// Adds a scenario that is in no mod. It goes by its file's name, less the extension.
    pub fn scenario_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.scenarios.push(ScenarioSource::File(path.into()));
        self
    }

    /// Adds a scenario from memory, under this name.
    pub fn scenario_text(mut self, name: &str, text: impl Into<String>) -> Self {
        self.options.scenarios.push(ScenarioSource::Text { path: format!("{name}.scenario"), text: text.into() });
        self
    }

    /// Adds the scenarios under each mod's `tests/`. Each goes by its mod and path, as in `my_mod/tests/surge`.
    pub fn mod_tests(mut self) -> Self {
        self.options.scenarios.push(ScenarioSource::ModTests);
        self
    }

    /// Adds one of the tours that are built in, such as `demo`, if there is one of that name.
    pub fn shipped_scenario(mut self, name: &str) -> Self {
        let tour = embedded::tours().find(|(file, _)| file.strip_suffix(".scenario") == Some(name));
        self.options.scenarios.extend(tour.map(ScenarioSource::shipped));
        self
    }

    /// Adds all the tours that are built in.
    pub fn shipped_scenarios(mut self) -> Self {
        self.options.scenarios.extend(embedded::tours().map(ScenarioSource::shipped));
        self
    }

    /// The language of names and texts, such as `ru` or `pt-BR`. The default is `en`.
    pub fn language(mut self, language: &str) -> Self {
        self.options.sources.language = language.into();
        self
    }

    /// The ruleset that applies, in place of `default`.
    pub fn rules(mut self, id: &str) -> Self {
        self.options.rules = Some(id.into());
        self
    }

    /// Mods to load first, in this order, as far as their dependencies allow. `base` mods that are not in the list still
    /// load before the player's. An id that no mod has gives a warning.
    pub fn load_order<T: AsRef<str>>(mut self, ids: impl IntoIterator<Item = T>) -> Self {
        self.options.sources.order = ids.into_iter().map(|id| id.as_ref().into()).collect();
        self
    }

    /// Leaves a mod out, and with it those that need it. An id that no mod has gives a warning.
    pub fn disable(mut self, id: &str) -> Self {
        self.options.sources.disabled.push(id.into());
        self
    }

    /// Loads mods whose dependencies are missing or in conflict, with a warning for each.
    pub fn ignore_dependencies(mut self, ignore: bool) -> Self {
        self.options.sources.ignore_dependencies = ignore;
        self
    }

    /// What mods may use.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.options.sources.limits = limits;
        self
    }

    /// Gives the time since some fixed moment. Every call of a [`Game`](crate::Game) then first settles what has
    /// fallen due, so buffs expire with no game loop.
    pub fn clock(mut self, now: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        self.options.clock = Some(Arc::new(now));
        self
    }

    /// Watches the files from the start, so that [`Engine::poll`] notices changes.
    pub fn watch(mut self, watch: bool) -> Self {
        self.watch = watch;
        self
    }

    /// How long files must have been left alone before they are reloaded. The default is 75 ms.
    pub fn settle_time(mut self, time: Duration) -> Self {
        self.options.debounce_time = time;
        self
    }

    /// Has watching look at the files this often, instead of relying on the system's events. Network drives, folders
    /// shared with a container or a virtual machine, and Windows drives under WSL send none.
    pub fn watch_by_polling(mut self, interval: Duration) -> Self {
        self.options.poll_interval = Some(interval);
        self
    }

    /// Has the engine's trials share what it reads. Such an engine must not be reloaded, but replaced.
    #[cfg(feature = "lsp")]
    pub(crate) fn cached(mut self) -> Self {
        self.options.sources.cache = Some(Arc::default());
        self
    }

    /// The mods directories.
    #[cfg(feature = "lsp")]
    pub(crate) fn directories(&self) -> Vec<PathBuf> {
        self.options.sources.directories().map(PathBuf::from).collect()
    }

    /// Loads everything. Whatever is broken is left out and is among [`Engine::diagnostics`]; the rest works.
    pub fn load(mut self) -> Engine {
        if !self.buffs.is_empty() {
            let buffs = serde_json::to_vec_pretty(&serde_json::json!({ "Kind": "buff", "Items": self.buffs }))
                .unwrap_or_default();
            let files = vec![
                ("buffs.json".to_owned(), buffs.into()),
                ("manifest.json".to_owned(), br#"{ "base": true }"#[..].into()),
            ];
            self.options
                .sources
                .locations
                .insert(0, Location::Memory { name: "host".to_owned(), label: "<host>".to_owned(), files });
        }
        // Clones of one builder share nothing once they have loaded.
        self.options.actions.given = Arc::default();
        let reloader = super::reload::Reloader::default();
        // Watching starts first, so that no change falls between the two.
        let refused = self.watch.then(|| reloader.start(&self.options).err()).flatten();
        let mut library = reloader.build(&self.options);
        library.diagnostics.extend(refused.map(crate::Diagnostic::into_warning).or_else(|| reloader.take_warning()));
        Engine(Arc::new(Shared { options: self.options, current: Mutex::new(Arc::new(library)), reloader }))
    }
}

impl std::fmt::Debug for EngineBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("EngineBuilder").finish_non_exhaustive()
    }
}
