//! Random adds, removals, events, links and clock steps, against a model that recomputes everything from nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use skillforge::{BuffBuilder, Engine, Op, Session};

const ENTITIES: [&str; 4] = ["keep", "fort", "ada", "bo"];
const CASTLES: usize = 2;
const STATS: [&str; 3] = ["A", "B", "C"];

/// A buff. It derives only into a later stat, so that no cycle arises.
#[derive(Clone, Debug)]
struct Spec {
    stat: usize,
    percent: bool,
    value: f64,
    derives: bool,
    cap: usize,
    seconds: Option<u64>,
    triggered: bool,
    spreads: bool,
}

#[derive(Clone, Debug)]
enum Step {
    Add(usize, usize),
    Remove(usize, usize),
    Horn(usize),
    Link(usize, usize),
    Unlink(usize, usize),
    Wait(u64),
    SetBase(usize, usize, f64),
    SaveAndLoad,
}

fn spec() -> impl Strategy<Value = Spec> {
    let flags = (any::<bool>(), any::<bool>(), any::<bool>(), any::<bool>());
    (0..2usize, -0.9..3.0, 1..4usize, prop::option::of(1..6u64), flags).prop_map(
        |(stat, value, cap, seconds, flags)| {
            let (percent, derives, triggered, spreads) = flags;
            Spec { stat, percent, value, derives, cap, seconds, triggered, spreads }
        },
    )
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => (0..4usize, 0..5usize).prop_map(|(who, buff)| Step::Add(who, buff)),
        1 => (0..4usize, 0..5usize).prop_map(|(who, buff)| Step::Remove(who, buff)),
        3 => (0..4usize).prop_map(Step::Horn),
        2 => (0..CASTLES, CASTLES..4).prop_map(|(from, to)| Step::Link(from, to)),
        1 => (0..CASTLES, CASTLES..4).prop_map(|(from, to)| Step::Unlink(from, to)),
        2 => (0..4u64).prop_map(Step::Wait),
        1 => (0..4usize, 0..3usize, -50.0..50.0).prop_map(|(who, stat, value)| Step::SetBase(who, stat, value)),
        1 => Just(Step::SaveAndLoad),
    ]
}

#[derive(Default)]
struct Model {
    now: u64,
    bases: [[f64; 3]; 4],
    links: BTreeSet<(usize, usize)>,
    /// By holder, buff and source: the deadline of each stack.
    held: BTreeMap<(usize, usize, Option<usize>), Vec<u64>>,
}

impl Model {
    fn stack(&mut self, specs: &[Spec], key: (usize, usize, Option<usize>)) {
        let (spec, now) = (&specs[key.1], self.now);
        let is_copy =
            |other: &(usize, usize, Option<usize>)| key.2.is_none() && other.1 == key.1 && other.2 == Some(key.0);
        for (_, stacks) in
            self.held.iter_mut().filter(|(other, stacks)| (**other == key || is_copy(other)) && stacks.len() < spec.cap)
        {
            stacks.push(spec.seconds.map_or(u64::MAX, |seconds| now + seconds));
        }
    }

    fn apply(&mut self, specs: &[Spec], step: &Step) {
        match *step {
            Step::Add(who, buff) => {
                self.held.entry((who, buff, None)).or_default();
                if !specs[buff].triggered {
                    self.stack(specs, (who, buff, None));
                }
            }
            Step::Remove(who, buff) => _ = self.held.remove(&(who, buff, None)),
            Step::Horn(who) => {
                let keys: Vec<_> =
                    self.held.keys().filter(|key| key.0 == who && specs[key.1].triggered).copied().collect();
                keys.into_iter().for_each(|key| self.stack(specs, key));
            }
            Step::Link(from, to) => _ = self.links.insert((from, to)),
            Step::Unlink(from, to) => _ = self.links.remove(&(from, to)),
            Step::Wait(seconds) => self.now += seconds,
            Step::SetBase(who, stat, value) => self.bases[who][stat] = value,
            Step::SaveAndLoad => {}
        }
        self.held.values_mut().for_each(|stacks| stacks.retain(|deadline| *deadline > self.now));
        self.held.retain(|key, stacks| specs[key.1].triggered || !stacks.is_empty());
        let sources = self.held.clone();
        self.held.retain(|&(who, buff, source), _| {
            source
                .is_none_or(|source| self.links.contains(&(source, who)) && sources.contains_key(&(source, buff, None)))
        });
        for (&(source, buff, _), stacks) in sources.iter().filter(|(key, _)| key.2.is_none() && specs[key.1].spreads) {
            for &(_, member) in self.links.iter().filter(|(from, _)| *from == source) {
                self.held.entry((member, buff, Some(source))).or_insert_with(|| stacks.clone());
            }
        }
    }

    fn value(&self, specs: &[Spec], who: usize, stat: usize) -> f64 {
        let (mut flat, mut percent) = (0.0, 0.0);
        for (&(_, buff, source), stacks) in self.held.iter().filter(|(key, _)| key.0 == who) {
            let (spec, count) = (&specs[buff], stacks.len() as f64);
            if spec.spreads && who < CASTLES || stat != spec.stat + usize::from(spec.derives) {
                continue;
            }
            // The even buffs that spread read their source.
            let read = || self.value(specs, source.filter(|_| buff % 2 == 0).unwrap_or(who), spec.stat);
            match (spec.derives, spec.percent) {
                (true, true) => flat += count * read() * spec.value,
                (true, false) => flat += count * (read() + spec.value),
                (false, true) => percent += count * spec.value,
                (false, false) => flat += count * spec.value,
            }
        }
        (self.bases[who][stat] + flat) * (1.0 + percent)
    }
}

fn definition(index: usize, spec: &Spec) -> BuffBuilder {
    let op = if spec.percent { Op::Percent } else { Op::Add };
    let mut buff =
        BuffBuilder::new(&format!("b{index}")).modify(op, spec.value, STATS[spec.stat]).stacks(spec.cap as u32);
    buff = spec.seconds.iter().fold(buff, |buff, seconds| buff.for_seconds(*seconds as f64));
    buff = if spec.triggered { buff.whenever("horn") } else { buff };
    buff = if spec.spreads { buff.propagates_to("Player") } else { buff };
    match spec.derives {
        true if spec.spreads && index.is_multiple_of(2) => buff.propagates_to_attribute(STATS[spec.stat + 1]),
        true => buff.to_attribute(STATS[spec.stat + 1]),
        false => buff,
    }
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_engine_agrees_with_the_model_and_leaves_no_drift(specs in prop::collection::vec(spec(), 5), steps in prop::collection::vec(step(), 1..80)) {
        let engine = specs.iter().enumerate().fold(Engine::builder(), |builder, (index, spec)| builder.buff(definition(index, spec))).load();
        let (mut session, mut model) = (Session::new(1), Model::default());
        for (index, id) in ENTITIES.into_iter().enumerate() {
            engine.open(&mut session).spawn(id, if index < CASTLES { "Castle" } else { "Player" }).unwrap();
        }
        for step in &steps {
            if matches!(step, Step::SaveAndLoad) {
                session = Session::load_from_str(&session.save_to_string()).unwrap();
            }
            let mut game = engine.open(&mut session);
            match *step {
                Step::Add(who, buff) => game.add_buff(ENTITIES[who], &format!("b{buff}")).unwrap(),
                Step::Remove(who, buff) => _ = game.remove_buff(ENTITIES[who], &format!("b{buff}")),
                Step::Horn(who) => game.emit(ENTITIES[who], "horn", &[]).unwrap(),
                Step::Link(from, to) => game.link(ENTITIES[from], ENTITIES[to], true).unwrap(),
                Step::Unlink(from, to) => game.unlink(ENTITIES[from], ENTITIES[to]).unwrap(),
                Step::Wait(seconds) => game.advance_clock(Duration::from_secs(seconds)),
                Step::SetBase(who, stat, value) => game.set_stat(ENTITIES[who], STATS[stat], value).unwrap(),
                Step::SaveAndLoad => {}
            }
            model.apply(&specs, step);
            for (who, stat) in (0..4).flat_map(|who| (0..3).map(move |stat| (who, stat))) {
                let (actual, expected) = (game.stat(ENTITIES[who], STATS[stat]).unwrap(), model.value(&specs, who, stat));
                prop_assert!((actual - expected).abs() <= 1e-9 * expected.abs().max(1.0), "{}.{} is {actual}, not {expected}, after {step:?}", ENTITIES[who], STATS[stat]);
            }
        }
        let mut game = engine.open(&mut session);
        for (who, id) in ENTITIES.into_iter().enumerate() {
            (0..5).for_each(|buff| game.remove_buff(id, &format!("b{buff}")).unwrap());
            prop_assert_eq!(STATS.map(|stat| game.stat(id, stat).unwrap()), model.bases[who]);
        }
    }
}
