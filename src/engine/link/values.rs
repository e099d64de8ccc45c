//! Reads what behaviours declare of their data, and holds each definition's `Value` to its behaviour's `value_type`.

use rustc_hash::FxHashMap;

use crate::content::{
    BehaviorKeys, Content, Data, Declaring, Json, Member, Node, Reader, Reading, Registry, Runs, Table, Type,
};
use crate::diagnostic::Diagnostics;
use crate::script::{Exports, Program};
use crate::source::Span;
use crate::{Diagnostic, Id};

/// The text of each named formula.
pub(super) type Formulas = FxHashMap<Id, Node>;

pub(super) fn formulas(registry: &Registry) -> Formulas {
    let mut texts = Formulas::default();
    for named in &registry.formulas.items {
        let Some(expr) = named.formula.as_ref().map(|formula| &formula.expr) else { continue };
        let text = Node { json: Json::Text(expr.text.as_str().into()), span: expr.span.clone() };
        for alias in &named.meta.card.aliases {
            texts.entry(alias.clone()).or_insert_with(|| text.clone());
        }
        texts.insert(named.meta.id().clone(), text);
    }
    texts
}

/// What each script declares.
pub(super) fn declared(
    registry: &Registry,
    program: &Program,
    exports: &[Option<Exports>],
    formulas: &Formulas,
    diagnostics: &mut Diagnostics,
) -> Vec<BehaviorKeys> {
    let other_kinds: Vec<Id> = registry.others.keys().cloned().collect();
    let mut all = Vec::with_capacity(exports.len());
    for (script, offered) in program.behaviors.scripts.iter().zip(exports) {
        let member = |name: &str, data: &Data| {
            let span = script.file.whole().narrowed_to(name);
            (*data != Data::Nil).then(|| Member::new(name, span.clone(), Node::of(&data.to_json(), &span)))
        };
        let mut reader = Reader::new(&registry.limits, formulas);
        reader.die_like_stats = &registry.die_like_stats;
        let former_ids = &registry.declarations.former_ids;
        let mut declaring = Declaring { reader: &mut reader, other_kinds: &other_kinds, former_ids };

        let value = offered.as_ref().and_then(|offered| member("value_type", &offered.value_type));
        let value = value.map(|value| declaring.key(&Member { key: "Value".into(), ..value }));
        diagnostics.extend(declaring.reader.diagnostics.drain(..));
        let links = std::mem::take(&mut declaring.reader.links);
        let params = offered.as_ref().and_then(|offered| member("params", &offered.params));
        let params = params.map(|params| declaring.keys(&params.value));
        // Only an ability's script has settings. To any other, `params` is a name like the rest.
        if offered.as_ref().is_some_and(|offered| offered.hooks.iter().any(|hook| hook.runs() == Runs::OnAbilities)) {
            diagnostics.extend(reader.diagnostics);
        }
        all.push(BehaviorKeys { params, value, links });
    }
    all
}

pub(super) fn link(registry: &mut Registry, formulas: &Formulas, diagnostics: &mut Diagnostics) {
    if registry.declarations.behaviors.iter().all(|declared| declared.value.is_none()) {
        return;
    }
    link_table(registry, |registry| &mut registry.skills, formulas, diagnostics);
    link_table(registry, |registry| &mut registry.buffs, formulas, diagnostics);
    link_table(registry, |registry| &mut registry.characters, formulas, diagnostics);
    link_table(registry, |registry| &mut registry.abilities, formulas, diagnostics);
    link_table(registry, |registry| &mut registry.classes, formulas, diagnostics);
    link_table(registry, |registry| &mut registry.races, formulas, diagnostics);
    link_table(registry, |registry| &mut registry.perks, formulas, diagnostics);
    link_table(registry, |registry| &mut registry.items, formulas, diagnostics);
}

/// A `Value` that does not fit is a warning, and reaches the script as it is written.
fn link_table<T: Content>(
    registry: &mut Registry,
    table_of: fn(&mut Registry) -> &mut Table<T>,
    formulas: &Formulas,
    diagnostics: &mut Diagnostics,
) {
    let mut table = std::mem::take(table_of(registry));
    for meta in table.items.iter_mut().map(|item| &mut item.meta).filter(|meta| meta.part_of.is_none()) {
        let Some(binding) = meta.binding.map(|id| &mut registry.bindings[id.0 as usize]) else { continue };
        let declared = binding.script.as_ref().and_then(|(script, _)| registry.declarations.of_script(*script));
        let Some(key) = declared.and_then(|declared| declared.value.as_ref()) else { continue };
        let mut reader = Reader::new(&registry.limits, formulas);
        reader.die_like_stats = &registry.die_like_stats;
        let mut reading = Reading { reader: &mut reader, former_ids: &registry.declarations.former_ids };
        let value = match &meta.value {
            Some(written) => reading.named(key.name(), &key.takes, written),
            // An object that is left out is its keys' defaults.
            None if key.required && matches!(key.takes, Type::Object(_)) => {
                reading.named(key.name(), &key.takes, &Node { json: Json::Object(Vec::new()), span: meta.span.clone() })
            }
            None if key.required => reading.reader.report(key.missing().at(&meta.span)),
            None => Some(key.default.clone()),
        };
        if let Some(value) = value {
            binding.value = Data::from_json(&value);
        }
        let declared_at = key.span.as_ref().map(Span::to_string).unwrap_or_default();
        let warning =
            |problem: Diagnostic| problem.into_warning().with_note(format!("{declared_at} declares the `Value`"));
        diagnostics.extend(reader.diagnostics.into_iter().map(warning));
        meta.links.extend(reader.links);
        meta.expressions.extend(reader.expressions);
    }
    *table_of(registry) = table;
}
