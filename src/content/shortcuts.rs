//! What the rules would otherwise search the whole registry for.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Arithmetic, ENGINE_STATS, Moment, Registry, ResourceId, StatCode, Target};
use crate::Id;
use crate::expr::{Expr, parse_number};
use crate::stat::StatId;

#[derive(Clone, Default)]
pub(crate) struct Shortcuts {
    bounds: FxHashMap<StatId, Bounds>,
    /// The declared stats whose bounds leave out 0, and which so have a value even where they are unset.
    pub never_zero: Vec<StatCode>,
    /// The base of each stat for whoever has none. A formula comes after the stats that it reads.
    pub defaults: Vec<(StatCode, StatDefault)>,
    /// The formulas that were left out of those, as they lead to themselves.
    pub circular: Vec<(StatCode, Arc<Expr>)>,
    /// Every stat that a definition names.
    pub stats: FxHashMap<StatId, Id>,
    pub has_reactions: bool,
    /// Whether any buff `EndsWithSource`.
    pub has_ties_to_sources: bool,
    /// Whether the hook of a buff or of the rules can come before that of a skill.
    pub skills_can_be_overtaken: bool,

    /// By [`Pool`](super::Pool).
    pub pools: [ResourceId; 3],
    /// Likewise, each one's `Start`. It is infinite for one that starts full.
    pub pool_starts: [f64; 3],
    /// Each resource, by the attribute that is its maximum.
    pub resources: FxHashMap<StatId, ResourceId>,
    /// Those that are refilled, reset or regained.
    pub renewed: Vec<ResourceId>,
    pub absorbers: Vec<ResourceId>,
}

/// A declared stat's `Min` and `Max`.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub min: f64,
    pub max: f64,
}

#[derive(Clone)]
pub(crate) enum StatDefault {
    Number(f64),
    Formula(Arc<Expr>),
}

impl StatDefault {
    fn of(Arithmetic(formula): &Arithmetic) -> StatDefault {
        parse_number(&formula.expr.text).map_or_else(|| StatDefault::Formula(formula.expr.clone()), StatDefault::Number)
    }
}

impl Shortcuts {
    /// The resources must have been resolved.
    pub(super) fn of(content: &Registry) -> Shortcuts {
        let mut shortcuts = Shortcuts {
            has_reactions: content.abilities.items.iter().any(|ability| ability.reaction),
            has_ties_to_sources: content.buffs.items.iter().any(|buff| buff.ends_with_source),
            skills_can_be_overtaken: can_overtake_skills(content),
            stats: stats_named(content),
            ..Shortcuts::default()
        };
        shortcuts.add_bounds(content);
        shortcuts.add_resources(content);
        shortcuts.add_defaults(content);
        shortcuts
    }

    pub fn bounds(&self, stat: StatId) -> Bounds {
        self.bounds.get(&stat).copied().unwrap_or(Bounds { min: f64::MIN, max: f64::MAX })
    }

    fn add_bounds(&mut self, content: &Registry) {
        let stats = &content.stats.items;
        let by_id = stats.iter().map(|stat| (stat.meta.id(), stat));
        let by_alias = stats.iter().flat_map(|stat| stat.meta.card.aliases.iter().map(move |id| (id, stat)));
        for (code, stat) in by_id.chain(by_alias) {
            let code = StatCode::new(code);
            if self.bounds.contains_key(&code.id) {
                continue;
            }
            let bounds = Bounds { min: stat.min.unwrap_or(f64::MIN), max: stat.max.unwrap_or(f64::MAX) };
            self.bounds.insert(code.id, bounds);
            if !(bounds.min..=bounds.max).contains(&0.0) {
                self.never_zero.push(code);
            }
        }
    }

    /// Of two spellings of a built-in resource, the later serves.
    fn add_resources(&mut self, content: &Registry) {
        for resource in &content.resources.items {
            self.resources.insert(resource.resolved.stat.id, resource.key);
            if let Some(pool) = resource.resolved.pool {
                self.pools[pool as usize] = resource.key;
                self.pool_starts[pool as usize] = resource.start.map_or(f64::INFINITY, |start| start.0);
            }
        }
        for resource in content.resources.items.iter().filter(|it| self.resources[&it.resolved.stat.id] == it.key) {
            if resource.refill != Moment::Never || resource.reset != Moment::Never || resource.regain.is_some() {
                self.renewed.push(resource.key);
            }
            if resource.absorbs && resource.resolved.pool != Some(super::Pool::Health) {
                self.absorbers.push(resource.key);
            }
        }
    }

    fn add_defaults(&mut self, content: &Registry) {
        let of_stats = content.stats.items.iter().filter_map(|stat| {
            let default = stat.formula.as_ref().map(StatDefault::of).or(stat.default.map(StatDefault::Number))?;
            Some((StatCode::new(stat.meta.id()), default))
        });
        let of_resources = content.resources.items.iter();
        let of_resources =
            of_resources.filter_map(|it| Some((it.resolved.stat.clone(), StatDefault::of(it.max.as_ref()?))));
        let mut seen = FxHashSet::default();
        let all: Vec<_> = of_stats.chain(of_resources).filter(|(stat, _)| seen.insert(stat.id)).collect();

        // Each waits for those that it reads. What never stops waiting is in a circle, or reads from one.
        let mut readers = FxHashMap::<StatId, Vec<usize>>::default();
        let mut awaited = vec![0_usize; all.len()];
        for (position, (_, default)) in all.iter().enumerate() {
            let StatDefault::Formula(formula) = default else { continue };
            for name in formula.names().filter(|name| seen.contains(&name.stat)) {
                readers.entry(name.stat).or_default().push(position);
                awaited[position] += 1;
            }
        }
        let mut ready: std::collections::VecDeque<usize> = (0..all.len()).filter(|&at| awaited[at] == 0).collect();
        while let Some(position) = ready.pop_front() {
            self.defaults.push(all[position].clone());
            for &reader in readers.get(&all[position].0.id).into_iter().flatten() {
                awaited[reader] -= 1;
                if awaited[reader] == 0 {
                    ready.push_back(reader);
                }
            }
        }
        for ((stat, default), awaited) in all.into_iter().zip(awaited) {
            if let (StatDefault::Formula(formula), 1..) = (default, awaited) {
                self.circular.push((stat, formula));
            }
        }
    }
}

fn can_overtake_skills(content: &Registry) -> bool {
    let highest = content.buffs.items.iter().map(|buff| buff.priority).fold(0, i32::max);
    content.skills.items.iter().any(|skill| skill.priority < highest)
}

fn stats_named(content: &Registry) -> FxHashMap<StatId, Id> {
    let declared = content.stats.items.iter().map(|stat| &stat.meta);
    let declared = declared.chain(content.resources.items.iter().map(|it| &it.meta)).map(|meta| meta.id().clone());
    let attributes = content.characters.items.iter().flat_map(|character| character.attributes()).map(|(code, _)| code);
    let links = content.tables().flat_map(|(_, table)| table.entries()).flat_map(|entry| &entry.meta().links);
    let linked = links.filter(|link| link.target == Target::Stat).map(|link| link.id.clone());
    let all = declared.chain(attributes).chain(linked).chain(ENGINE_STATS.map(Id::fixed));
    all.map(|code| (StatId::of(&code), code)).collect()
}
