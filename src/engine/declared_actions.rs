//! Where the host's declarations of actions come from: files, and calls on the engine.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde_json::{Map, Value as Json};

use super::native::Extensions;
use super::{Engine, lock};
use crate::content::{Node, Registry};
use crate::diagnostic::Diagnostics;
use crate::scenario::DeclaredActions;
use crate::source::SourceFile;
use crate::{Diagnostic, Result, loader};

#[derive(Clone, Default)]
pub(crate) struct ActionSources {
    pub files: Vec<PathBuf>,
    /// What [`Engine::declare_actions`] has been given, for each later load.
    pub(super) given: Arc<Mutex<Map<String, Json>>>,
    pub(super) are_cues: bool,
}

impl ActionSources {
    pub(super) fn read(
        &self,
        registry: &Registry,
        native: &Extensions,
        diagnostics: &mut Diagnostics,
    ) -> DeclaredActions {
        let mut declared = DeclaredActions::default();
        declared.are_cues = self.are_cues;
        let in_files: Vec<Node> =
            self.files.iter().filter_map(|path| loader::read_loose_json(path, &registry.limits, diagnostics)).collect();
        for node in in_files.iter().chain([&node_of(&lock(&self.given))]) {
            diagnostics.extend(declared.declare(node, registry, |name| native.has_action(name)));
        }
        declared
    }
}

fn node_of(actions: &Map<String, Json>) -> Node {
    let actions = Json::Object(actions.clone());
    Node::of(&actions, &SourceFile::loose("<actions>", &actions.to_string()).whole())
}

impl Engine {
    /// Declares scenario actions that the host carries out itself, each with its parameters. A run that comes to one
    /// waits for [`Game::answer_action`](crate::Game::answer_action).
    ///
    /// It checks the scenarios anew, and gives the problems that this brings to light. It reads no files.
    ///
    /// ```
    /// use skillforge::{Engine, Progress, Session};
    ///
    /// let engine = Engine::builder().scenario_text("reward", "action gold.give amount=25").load();
    /// engine.declare_actions(&serde_json::from_str(r#"{ "gold.give": { "amount": "integer" } }"#)?)?;
    /// let mut session = Session::new(1);
    /// let mut game = engine.open(&mut session);
    /// let Progress::Action { number, arguments, .. } = game.start_scenario("reward")? else { panic!() };
    /// assert_eq!(arguments["amount"], 25);
    /// assert_eq!(game.answer_action(Some(number), true)?, Progress::Ended);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a declaration is wrong, or its name is taken. Then none of them is declared.
    pub fn declare_actions(&self, actions: &Map<String, Json>) -> Result<Vec<Diagnostic>> {
        self.revise(|library| {
            let mut declared = library.vocabulary.declared.clone();
            let is_native = |name: &str| library.extensions.has_action(name);
            if let Some(problem) = declared.declare(&node_of(actions), &library.registry, is_native).first() {
                let refusal = Diagnostic::error(problem.message());
                return Err(problem.hint().into_iter().fold(refusal, Diagnostic::with_hint));
            }
            lock(&self.options().actions.given).extend(actions.clone());
            Ok(library.with_actions(declared))
        })
    }
}
