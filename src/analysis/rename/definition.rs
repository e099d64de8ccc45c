//! Renames a definition: its id, and each use of that.

use super::{Plan, members, read_only};
use crate::analysis::Analysis;
use crate::analysis::names::{Role, Sort, Symbol, is_in_word};
use crate::analysis::problems::new_by;
use crate::content::{ChangeKind, KIND_OF_KINDS, Kind, Meta, engine_stat, unknown_item};
use crate::expr::{Expr, Mention};
use crate::source::SourceFile;
use crate::{Diagnostic, Result, Severity};

/// The definition that is being renamed.
pub(super) struct Subject<'a> {
    pub kind: &'a str,
    pub meta: &'a Meta,
    pub old: &'a str,
    pub new: &'a str,
}

impl Subject<'_> {
    /// An attribute is kept under its code, which no alias leads from.
    fn is_stat(&self) -> bool {
        self.kind == Kind::Stat.name()
    }
}

impl Analysis {
    pub(super) fn renamable_definition(&self, kind: &str, id: &str) -> Result<&Meta> {
        let refuse = |message: String, hint: &str| Err(Diagnostic::error(message).with_hint(hint));
        if kind == KIND_OF_KINDS {
            return refuse(format!("the kind `{id}` cannot be renamed"), "only a kind's definitions can");
        }
        if kind == Kind::Stat.name() && engine_stat(id).is_some() {
            return refuse(format!("the stat `{id}` is the engine's own"), "give it a `Name` for players to see");
        }
        let table = self.library.registry.table_of(kind);
        let meta = table.entry(id).ok_or_else(|| unknown_item(kind, id, table))?.meta();
        let is_built_in =
            meta.history.iter().any(|change| change.action == ChangeKind::Defined && change.file == "<built-in>");
        if self.path_of(&meta.span.file).is_none() || is_built_in {
            return Err(read_only(&format!("the {kind} `{id}`"), &meta.span.part(0..1)));
        }
        Ok(meta)
    }

    pub(super) fn rename_definition(&self, kind: &str, old: &str, new: &str) -> Result<Plan> {
        let subject = &Subject { kind, meta: self.renamable_definition(kind, old)?, old, new };
        self.check_new_id(subject)?;
        let all = self.all_names();
        let names = self.naming(&Symbol { sort: Sort::Definition(kind.into()), id: old.into() }, &all);
        let is_spawned = all.iter().any(|name| name.sorts() == [Sort::Entity] && name.text == old);
        let takes_back_an_alias = subject.meta.card.aliases.iter().any(|alias| alias == new);

        let mut plan = Plan::default();
        let mut definitions = Vec::new();
        for name in &names {
            let doubt = |message: String, hint: &str| Diagnostic::warning(message).with_hint(hint).at(&name.span);
            match &name.role {
                Role::Defines(_) if self.path_of(&name.span.file).is_none() => {
                    return Err(read_only(&format!("the {kind} `{old}`"), &name.span));
                }
                _ if self.path_of(&name.span.file).is_none() => {
                    let message = format!("this uses the stat `{old}`, and is built in or zipped");
                    plan.unsure.extend(subject.is_stat().then(|| doubt(message, "patch it, or unpack its mod")));
                }
                Role::Alias if name.text == new => plan.respell(name, old),
                Role::Alias => {}
                Role::Defines(whole) => {
                    definitions.push(whole);
                    members::set_id(&mut plan, whole, name, new);
                    if !subject.is_stat() && !takes_back_an_alias {
                        members::add_alias(&mut plan, whole, old);
                    }
                }
                Role::Uses if is_spawned && name.sorts().contains(&Sort::Entity) => {
                    let message = format!("`{old}` may be the character here, or the entity that a scenario spawns");
                    plan.unsure.push(doubt(message, "it is left as it is, which works for both"));
                }
                Role::Uses | Role::Patches(_) if name.text == new => {}
                Role::Uses | Role::Patches(_) => plan.respell(name, new),
            }
        }
        self.move_scripts(subject, &definitions, &all, &mut plan)?;
        plan.unsure.extend(self.doubts_in_data(old, &all, &names));
        plan.unsure.extend(self.doubts_in_scripts(old));
        plan.unsure.extend(self.doubts_in_tables(old));
        plan.unsure.extend(self.other_doubts(subject));
        plan.unsure.extend(self.try_out(subject, &plan)?);
        Ok(plan)
    }

    fn check_new_id(&self, subject: &Subject<'_>) -> Result<()> {
        let &Subject { kind, meta, new, .. } = subject;
        let registry = &self.library.registry;
        let refuse =
            |hint: &str| Err(Diagnostic::error(format!("`{new}` cannot be the id of a {kind}")).with_hint(hint));
        if new.is_empty() || !new.chars().all(|c| is_in_word(c) || c == '-') {
            return refuse("use letters, digits, `_` and `-`");
        }
        if subject.is_stat() || kind == Kind::Formula.name() {
            let parsed = Expr::parse(new, &SourceFile::loose("<id>", new).whole(), &registry.limits);
            if !parsed.is_ok_and(|expr| matches!(&expr.mentions()[..], [Mention::Name(name, _)] if name.whole == new)) {
                return refuse("in a formula it would not be read as one word");
            }
            let mut attributes = registry.characters.items.iter().flat_map(|character| character.attributes());
            if engine_stat(new).is_some() || attributes.any(|(code, _)| code == new) {
                return refuse("there is an attribute of that name");
            }
        }
        let own_ability = registry.abilities.get(meta.id()).filter(|ability| ability.meta.part_of.is_some());
        let kinds = [Some(kind), own_ability.filter(|_| kind == Kind::Skill.name()).map(|_| Kind::Ability.name())];
        for kind in kinds.into_iter().flatten() {
            if let Some(other) = registry.table_of(kind).entry(new).filter(|other| other.meta().id() != meta.id()) {
                let error =
                    Diagnostic::error(format!("the {kind} `{}` has the id `{new}`, or once had it", other.meta().id()));
                return Err(error.with_hint("choose another").at(&other.meta().span.part(0..1)));
            }
        }
        Ok(())
    }

    fn other_doubts(&self, subject: &Subject<'_>) -> Vec<Diagnostic> {
        let disabled = self.library.infos.iter().filter(|info| !info.enabled).map(|info| {
            let warning = Diagnostic::warning(format!("`{}` is disabled, so it was not looked through", info.id));
            warning.with_hint(format!("search it for `{}`", subject.old)).at_path(&info.path, &info.id)
        });
        let saves = subject.is_stat().then(|| {
            Diagnostic::warning(format!("saves and hosts that have set `{}` keep it under that code", subject.old))
                .with_hint("a stat has no aliases; set it anew under its new code")
        });
        disabled.chain(saves).collect()
    }

    /// Loads the result. A new error refuses the rename, and the new warnings are given.
    fn try_out(&self, subject: &Subject<'_>, plan: &Plan) -> Result<Vec<Diagnostic>> {
        let Subject { kind, old, new, .. } = *subject;
        let trial = self.with_drafts(plan.drafts()).library;
        let either_way = |found: &Diagnostic| found.message().replace(new, "").replace(old, "");
        let mut news = new_by(&self.library.diagnostics, &trial.diagnostics, either_way);
        news.retain(|found| found.severity() != Severity::Note);
        if let Some(error) = news.iter().find(|found| found.is_error()) {
            return Err((*error).clone().with_note("the rename would bring this error, so nothing is changed"));
        }
        let mut doubts: Vec<Diagnostic> =
            news.into_iter().map(|found| found.alone().with_note("the rename brings this")).collect();
        if !subject.is_stat() && trial.registry.table_of(kind).entry(old).is_none() {
            let warning =
                Diagnostic::warning(format!("`{old}` is not among the `Aliases` in the end, so saves will not follow"));
            doubts.push(
                warning.with_hint("a patch or an include sets them: add it there").at(&subject.meta.span.part(0..1)),
            );
        }
        Ok(doubts)
    }
}
