//! Makes each behaviour that has a `choose` a policy that a matchup can name.

use rustc_hash::FxHashSet;

use crate::content::{Binding, BindingId, Data, Hook, Kind, Registry};
use crate::id::ScriptId;
use crate::loader::{BUILTIN, Role};
use crate::script::{Exports, Program};

/// A rules script is left out, as its `choose` works on the rules' own state.
pub(super) fn bind(registry: &mut Registry, program: &Program, exports: &[Option<Exports>]) {
    let rulebooks = registry.rulesets.items.iter().filter_map(|rules| rules.resolved.rulebook);
    let of_rules: FxHashSet<ScriptId> =
        rulebooks.flat_map(|rulebook| &registry.binding(rulebook).scripts).copied().collect();
    for (id, offered) in program.ids().zip(exports) {
        let script = program.script(id);
        let Some(offered) = offered.as_ref().filter(|offered| offered.hooks.has(Hook::Choose)) else { continue };
        let is_default_rules = script.file.mod_id == BUILTIN && offered.members.len() > 1;
        if script.role == Role::Module || is_default_rules || of_rules.contains(&id) {
            continue;
        }
        let span = script.file.line_span(1);
        // Of several with one name, the last to load is meant.
        registry.policies.insert(script.name.clone(), BindingId(registry.bindings.len() as u32));
        registry.bindings.push(Binding {
            kind: Kind::Other,
            id: script.name.clone(),
            name: script.name.clone(),
            priority: 0,
            value: Data::Nil,
            value_by_rank: Vec::new(),
            behavior: script.name.clone(),
            scripts: vec![id],
            script: Some((id, span.clone())),
            hooks: offered.hooks,
            functions: offered.members.clone(),
            declared: Vec::new(),
            chooses_by_default: offered.chooses_by_default,
            span,
        });
    }
}
