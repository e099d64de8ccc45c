//! `--set`: a patch without a file.

use skillforge::{Engine, Result};

use super::context::Context;

#[derive(clap::Args, Clone)]
pub struct Assignments {
    /// Change a value for this run alone, as in character.hero.Health=40 or skill.berserk.Value.chance=30% [repeatable]
    #[arg(long, value_name = "KIND.ID.KEY=VALUE")]
    pub set: Vec<String>,
}

impl Assignments {
    /// The engine to fight with. The warnings that the assignments bring are reported.
    pub fn apply(&self, engine: &Engine, cx: &mut Context) -> Result<Engine> {
        if self.set.is_empty() {
            return Ok(engine.clone());
        }
        let patched = engine.patched(&self.set)?;
        cx.report_all(&patched.warnings_beyond(engine));
        Ok(patched)
    }

    /// For an engine that lacks some mods, and so perhaps what an assignment is about.
    pub fn apply_where_known(&self, mut engine: Engine) -> Result<Engine> {
        for assignment in &self.set {
            match engine.patched([assignment]) {
                Ok(patched) => engine = patched,
                Err(error) if error.code() == Some("unknown") => {}
                Err(error) => return Err(error),
            }
        }
        Ok(engine)
    }
}
