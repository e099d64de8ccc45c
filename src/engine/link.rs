//! Joins definitions to the scripts that loaded: their hooks, their `params`, their `value_type` and their `targeting`.

mod affects;
mod hooks;
mod policies;
mod values;

use crate::content::{Hook, Registry};
use crate::diagnostic::{Diagnostics, nearest};
use crate::loader::{BUILTIN, Role};
use crate::scenario::{ACTIONS, Vocabulary};
use crate::script::{Exports, Program};
use crate::{Diagnostic, Id};

pub(super) fn link(
    registry: &mut Registry,
    program: &Program,
    exports: &[Option<Exports>],
    diagnostics: &mut Diagnostics,
) -> Vocabulary {
    registry.reads_story = program.behaviors.scripts.iter().any(|script| script.file.text.contains("story"));
    for binding in &mut registry.bindings {
        let serving =
            binding.scripts.iter().rev().find_map(|&script| Some((script, exports[script.index()].as_ref()?)));
        if let Some((script, offered)) = serving {
            let declared = (0..).zip(&*offered.members).filter_map(|(at, name)| Some((registry.hooks.find(name)?, at)));
            binding.declared = declared.collect();
            binding.script = Some((script, program.script(script).file.line_span(1)));
            binding.hooks = offered.hooks.with_declared(binding.declared.iter().map(|(hook, _)| *hook));
            binding.functions = offered.members.clone();
            binding.chooses_by_default = offered.chooses_by_default;
        }
    }
    hooks::check(registry, program, exports, diagnostics);
    let formulas = values::formulas(registry);
    registry.declarations.behaviors = values::declared(registry, program, exports, &formulas, diagnostics);
    values::link(registry, &formulas, diagnostics);
    affects::link(registry, exports, &formulas, diagnostics);
    policies::bind(registry, program, exports);
    vocabulary(program, exports, registry, diagnostics)
}

fn vocabulary(
    program: &Program,
    exports: &[Option<Exports>],
    registry: &Registry,
    diagnostics: &mut Diagnostics,
) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    for (id, offered) in program.ids().zip(exports).filter_map(|(id, offered)| Some((id, offered.as_ref()?))) {
        let script = program.script(id);
        vocabulary.scripts.extend(offered.actions.iter().chain(&offered.functions).map(|name| (name.clone(), id)));
        vocabulary.actions.extend(offered.actions.iter().cloned());
        vocabulary.functions.extend(offered.functions.iter().cloned());
        let is_the_engines =
            |name: &&Id| ACTIONS.iter().any(|action| !action.is_standby && action.name == name.as_str());
        for name in offered
            .actions
            .iter()
            .filter(is_the_engines)
            .chain(offered.functions.iter().filter(|name| crate::scenario::is_function(name)))
        {
            let warning = Diagnostic::warning(format!("`{name}` is the engine's own, so this script's is never used"));
            diagnostics.push(warning.with_hint("give it another name").at(&script.file.whole().narrowed_to(name)));
        }
        // A policy is used by whoever names it for a battle.
        let is_used = script.used || offered.extended || offered.hooks.has(Hook::Choose);
        if !(is_used || script.role != Role::Behavior || script.file.mod_id == BUILTIN)
            && offered.actions.is_empty()
            && offered.functions.is_empty()
        {
            let skills = registry.skills.items.iter().map(|skill| skill.meta.id().as_str());
            let meant = nearest(
                &script.name,
                skills.chain(program.behaviors.names(Role::Behavior).filter(|name| script.name != *name)),
            );
            let warning =
                Diagnostic::warning(format!("nothing uses the script `{}`, and it overrides nothing", script.name));
            diagnostics.push(warning.at(&script.file.line_span(1)).with_hint(match meant {
                Some(meant) if script.name == meant => {
                    format!("the skill `{meant}` is in a mod that loads later: add that mod to `depends`")
                }
                Some(meant) => format!("did you mean to name it `{meant}.lua`?"),
                None => format!("define a skill with the id `{}` in this mod, or name it in a `Behavior`", script.name),
            }));
        }
    }
    vocabulary
}
