//! Renames the scripts that are bound to a definition by its name.

use super::definition::Subject;
use super::{Plan, members};
use crate::analysis::Analysis;
use crate::analysis::names::{Name, Sort};
use crate::content::{Kind, Meta, Target};
use crate::id::ScriptId;
use crate::loader::Role;
use crate::source::{SourceFile, Span, fold_path};
use crate::{Diagnostic, Result};

/// The kinds that run the script of their id, unless they name another.
const BOUND_BY_NAME: [Kind; 2] = [Kind::Skill, Kind::Buff];

impl Analysis {
    /// `definitions` are all the places that define the subject, and `all` the names in every file.
    pub(super) fn move_scripts(
        &self,
        subject: &Subject<'_>,
        definitions: &[&Span],
        all: &[Name],
        plan: &mut Plan,
    ) -> Result<()> {
        let Some(kind) = BOUND_BY_NAME.into_iter().find(|kind| kind.name() == subject.kind) else { return Ok(()) };
        let first_home = definitions.iter().map(|whole| self.position_of(&whole.file)).min().unwrap_or_default();
        let is_its_own = |script: &ScriptId| {
            let file = self.file_of(*script);
            let is_beside_it = definitions.iter().any(|whole| whole.file.mod_id == file.mod_id);
            is_beside_it || self.bound_scripts(subject.meta).contains(script) && self.position_of(file) > first_home
        };
        let namesakes = self.scripts_called(subject.old).filter(|_| !names_its_script(subject.meta));
        let own: Vec<ScriptId> = namesakes.filter(is_its_own).collect();

        let mut in_the_way =
            self.scripts_called(subject.new).filter(|script| !own.contains(script)).map(|script| self.file_of(script));
        if let Some(file) = in_the_way.find(|file| !own.is_empty() || self.position_of(file) >= first_home) {
            let message =
                format!("a script is named `{}`, and would be taken for this {}'s", subject.new, subject.kind);
            return Err(Diagnostic::error(message).with_hint("choose another id").at_path(&file.path, &file.mod_id));
        }

        let runs_one =
            |meta: &Meta| !names_its_script(meta) && self.bound_scripts(meta).iter().any(|script| own.contains(script));
        let other_kinds = BOUND_BY_NAME.into_iter().filter(|other| *other != kind);
        let is_shared = other_kinds
            .filter_map(|other| self.library.registry.table(other).entry(subject.old))
            .any(|other| runs_one(other.meta()));
        if !is_shared {
            self.move_with_uses(&own, subject.new, all, plan);
        } else if runs_one(subject.meta) {
            for whole in definitions {
                members::add_after_id(plan, whole, "Behavior", &format!("\"{}\"", subject.old));
            }
        }
        Ok(())
    }

    fn move_with_uses(&self, scripts: &[ScriptId], new: &str, all: &[Name], plan: &mut Plan) {
        for file in scripts.iter().map(|script| self.file_of(*script)) {
            if let Some(path) = self.path_of(file) {
                plan.change_of(file).moved_to = Some(path.with_file_name(format!("{new}.lua")));
            }
        }
        for name in all.iter().filter(|name| name.sorts() == [Sort::Behavior] && name.text != new) {
            let meant = self.library.program.behaviors.scripts_named(&name.text, &name.span.file.mod_id);
            if meant.last().is_some_and(|script| scripts.contains(script)) && self.path_of(&name.span.file).is_some() {
                plan.respell(name, new);
            }
        }
    }

    /// The behaviours of this name, in whatever mod and letter case.
    fn scripts_called(&self, name: &str) -> impl Iterator<Item = ScriptId> {
        let program = &self.library.program;
        let name = fold_path(name);
        program.ids().filter(move |id| {
            program.script(*id).role == Role::Behavior && fold_path(&program.script(*id).name) == name
        })
    }

    fn bound_scripts(&self, meta: &Meta) -> &[ScriptId] {
        meta.binding.map_or(&[], |binding| &self.library.registry.binding(binding).scripts)
    }

    fn file_of(&self, script: ScriptId) -> &std::sync::Arc<SourceFile> {
        &self.library.program.script(script).file
    }

    /// Its mod's place in the load order.
    fn position_of(&self, file: &SourceFile) -> usize {
        self.library.mods.named(&file.mod_id).map_or(0, |owner| owner.position)
    }
}

/// Whether its `Behavior` is its own id, which then binds it whatever the id becomes.
fn names_its_script(meta: &Meta) -> bool {
    meta.links.iter().any(|link| link.target == Target::Behavior && fold_path(&link.id) == fold_path(meta.id()))
}
