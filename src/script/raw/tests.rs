//! Misuses the safe functions at random. Each call must work, raise a Lua error or panic.
//!
//! Anything else trips one of Luau's assertions, or the memory checker of `.ci/memcheck`, and ends the process.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use mlua::chunk::Compiler;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::layout::Value;
use super::{Atoms, Bytecode, Calls, Handle, HandleField, Host, Kept, Meter, Slot, Stack, State, Template};

const RUNS: u64 = 3_000;

/// Gives a value of each type that Rust cannot push, and ways back into the native that it is given.
const VALUES: &str = r#"local native, handle = ...
return function() return handle.key, handle:method(), coroutine.wrap(native)(1, "two", {}) end,
  function(...) while true do end end,
  coroutine.create(native),
  buffer.create(4),
  table.freeze({ 1, 2, key = handle }),
  setmetatable({ 3 }, { __index = native, __call = native })"#;

static ATOMS: LazyLock<Atoms> = LazyLock::new(|| [(&b"key"[..], 0)].into_iter().collect());
static CHUNK: LazyLock<Bytecode> = LazyLock::new(|| Bytecode::compile(&Compiler::new(), VALUES).unwrap());

type Call = fn(Stack<'_, Vandal>, &Vandal);

const CALLS: &[(&str, Call)] = &[
    ("address", |stack, v| _ = stack.address(v.index())),
    ("atom", |stack, v| _ = stack.atom(v.index())),
    ("bytes_in_use", |stack, _| _ = stack.bytes_in_use()),
    ("call", |stack, v| stack.call(v.pick(&[0, 0, 1, 2, u16::MAX]), v.pick(&[0, 1, 30, u16::MAX]))),
    ("call_wrapped", |stack, _| _ = stack.call_wrapped()),
    ("collect_garbage", |stack, _| stack.collect_garbage()),
    ("drop_spares", |stack, v| stack.drop_spares(v.template(stack))),
    ("each_pair", |stack, v| _ = stack.each_pair(v.index(), || if v.call_one(stack) { Ok(()) } else { Err(()) })),
    ("freeze", |stack, v| stack.freeze(v.index())),
    ("function_site", |stack, _| _ = stack.function_site()),
    ("handle", |stack, v| _ = stack.handle(v.index())),
    ("index", |stack, v| stack.index(v.index(), "key")),
    ("is_frozen", |stack, v| _ = stack.is_frozen(v.index())),
    ("is_table", |stack, v| _ = stack.is_table(v.index())),
    ("keep", |stack, v| {
        let kept = stack.keep();
        v.kept.borrow_mut().push(kept);
    }),
    ("keep_handle_field", |stack, v| {
        let field = stack.keep_handle_field(v.pick(&["key", "other"]));
        v.fields.borrow_mut().push(field);
    }),
    ("lend", |stack, v| stack.lend(v.template(stack))),
    ("lend_filled", |stack, v| stack.lend_filled(v.template(stack))),
    ("length", |stack, v| _ = stack.length(v.index())),
    ("look_up", |stack, v| _ = stack.look_up(v.index())),
    ("mark_safe_globals", |stack, v| stack.mark_safe_globals(v.index())),
    ("method_atom", |stack, _| _ = stack.method_atom()),
    ("method_name", |stack, _| _ = stack.method_name()),
    ("name_class", |stack, v| stack.name_class(v.class(), c"thing")),
    ("pause_collector", |stack, v| stack.pause_collector(v.pick(&[true, false]))),
    ("pop", |stack, _| stack.pop()),
    // The outer stack is used while an inner frame is on top.
    ("protected", |stack, v| _ = stack.protected(|_| v.call_one(stack))),
    ("push_bool", |stack, _| stack.push_bool(true)),
    ("push_bytes", |stack, _| stack.push_bytes(&[0, 255, 0])),
    ("push_chunk", |stack, v| _ = stack.push_chunk(v.pick(&["chunk", "a\0b"]), &CHUNK, v.index())),
    ("push_clone", |stack, v| stack.push_clone(v.index())),
    ("push_copy", |stack, v| stack.push_copy(v.index())),
    ("push_field", |stack, v| _ = stack.push_field(v.index(), v.pick(&["key", "string", "pcall"]))),
    ("push_globals", |stack, _| stack.push_globals()),
    ("push_handle", |stack, v| stack.push_handle(v.handle())),
    ("push_item", |stack, v| stack.push_item(v.index(), v.size())),
    ("push_kept", |stack, v| stack.push_kept(v.kept.borrow().last().unwrap_or(&v.strangers))),
    ("push_member_access", |stack, v| stack.push_member_access(v.pick(&[true, false]))),
    ("push_metatable", |stack, v| _ = stack.push_metatable(v.index())),
    ("push_native", |stack, _| stack.push_native(c"rep", vandalise)),
    ("push_nil", |stack, _| stack.push_nil()),
    ("push_number", |stack, v| stack.push_number(v.pick(&[1.0, f64::NAN]))),
    ("push_singleton", |stack, v| stack.push_singleton(v.class(), c"thing")),
    ("push_table", |stack, v| stack.push_table(v.size(), v.size())),
    ("push_text", |stack, _| stack.push_text("key")),
    ("push_upvalue", |stack, v| _ = stack.push_upvalue(v.index(), v.index())),
    ("push_wrapper", |stack, v| {
        let wrapped = [(Some("table"), c"sort"), (None, c"unpack"), (Some("string"), c"rep"), (None, c"pcall")];
        let (library, name) = v.pick(&wrapped);
        stack.push_wrapper(library, name, vandalise);
    }),
    ("release", |stack, v| {
        let kept = v.kept.borrow_mut().pop();
        if let Some(kept) = kept {
            stack.release(kept);
        }
    }),
    ("replace", |stack, v| stack.replace(v.index())),
    ("set_handles", |stack, v| stack.set_handles(v.class(), 0..v.pick(&[0, 3, u32::MAX]))),
    ("set_item", |stack, v| stack.set_item(v.size())),
    ("set_metatable", |stack, v| stack.set_metatable(v.index())),
    ("set_pair", |stack, v| stack.set_pair(v.index())),
    ("set_top", |stack, v| stack.set_top(v.index())),
    ("site", |stack, v| _ = Calls::from(stack).site(v.pick(&[0, 1, 2, u16::MAX]))),
    ("slot", |stack, v| _ = stack.slot(v.index())),
    ("type_name", |stack, v| _ = stack.type_name(v.index())),
    ("with_bytes", |stack, v| _ = stack.with_bytes(v.index(), <[u8]>::to_vec)),
];

/// A host that makes calls with whatever arguments its dice give.
struct Vandal {
    random: RefCell<Xoshiro256PlusPlus>,
    calls_left: Cell<u32>,
    /// The calls that have returned.
    worked: RefCell<BTreeSet<&'static str>>,
    kept: RefCell<Vec<Kept>>,
    fields: RefCell<Vec<HandleField>>,
    templates: [OnceCell<Template>; 6],
    /// A value of some other state.
    strangers: Kept,
}

impl Vandal {
    fn pick<T: Copy>(&self, items: &[T]) -> T {
        *items.choose(&mut *self.random.borrow_mut()).unwrap()
    }

    /// Mostly near the stack, and else at an edge: of a frame, of Luau's own indices, or of the type.
    fn index(&self) -> i32 {
        let near = self.random.borrow_mut().random_range(-10..=10);
        let table = self.pick(&[1, 6, 7, 9]);
        let registry = mlua::ffi::LUA_REGISTRYINDEX;
        let edge =
            self.pick(&[20, 21, 900, -900, registry, registry - 1, registry - 2, registry - 3, i32::MIN, i32::MAX]);
        self.pick(&[near, near, table, table, -1, -2, edge])
    }

    fn size(&self) -> usize {
        self.pick(&[0, 1, 1, 2, 3, 40, 1 << 31, usize::MAX])
    }

    fn class(&self) -> u8 {
        self.pick(&[0, 1, 7, 8, u8::MAX])
    }

    fn handle(&self) -> Handle {
        Handle { class: self.class(), index: self.pick(&[0, u32::MAX]) }
    }

    /// Half the time, the tables that it has lent are taken back although they may still be on the stack.
    fn template(&self, stack: Stack<'_, Vandal>) -> &Template {
        stack.shared().loan.update(|loan| loan + self.pick(&[0, 1]));
        let number = self.pick(&[0, 1, 1, 2, 2, 3, 4, 4, 5]);
        self.templates[number].get_or_init(|| match number {
            0..3 => stack.template(&["key", "other", "__index"][..number]),
            3 => stack.template(&["key", "key"]),
            _ => stack.list_template(self.size()),
        })
    }

    /// False once the run has made all its calls.
    fn call_one(&self, stack: Stack<'_, Vandal>) -> bool {
        let Some(left) = self.calls_left.get().checked_sub(1) else { return false };
        self.calls_left.set(left);
        let (name, call) = self.pick(CALLS);
        call(stack, self);
        self.worked.borrow_mut().insert(name);
        true
    }
}

/// Makes a few calls, and then claims some number of results.
fn vandalise(stack: Stack<'_, Vandal>) -> Result<i32, ()> {
    let vandal = stack.host();
    for _ in 0..6 {
        vandal.call_one(stack);
    }
    vandal.pick(&[Ok(0), Ok(0), Ok(1), Ok(stack.top()), Ok(vandal.index()), Err(())])
}

impl Host for Vandal {
    type Frame<'a, 'b: 'a> = ();
    type Error = ();

    fn raising(&self, (): ()) -> String {
        "refused".to_owned()
    }

    fn on_error(stack: Stack<'_, Self>) -> Result<i32, ()> {
        stack.host().call_one(stack);
        Ok(0)
    }

    fn on_alarm(calls: Calls<'_, Self>) -> Result<(), ()> {
        calls.site(0);
        Err(())
    }

    fn index(stack: Stack<'_, Self>, _: Handle, _: i32) -> Result<i32, ()> {
        vandalise(stack)
    }

    fn call_method(stack: Stack<'_, Self>, _: Handle, _: i32) -> Result<i32, ()> {
        vandalise(stack)
    }
}

fn state(seed: u64) -> State<Vandal> {
    let vandal = Vandal {
        random: RefCell::new(Xoshiro256PlusPlus::seed_from_u64(seed)),
        calls_left: Cell::new(0),
        worked: RefCell::default(),
        kept: RefCell::default(),
        fields: RefCell::default(),
        templates: Default::default(),
        strangers: Kept { value: Value::number(1.0), reference: 1, owner: 0 },
    };
    let meter = Meter { steps_left: Cell::new(1_000), longest_string: usize::MAX, ..Meter::default() };
    let state = State::new(vandal, meter, &ATOMS).unwrap();
    state.limit_memory(4 << 20).unwrap();
    state
}

/// Pushes a handle with members, in either form.
fn push_thing(stack: Stack<'_, Vandal>) {
    stack.push_handle(Handle { class: 1, index: 0 });
    stack.push_table(0, 2);
    for (name, is_call) in [("__index", false), ("__namecall", true)] {
        stack.push_text(name);
        stack.push_member_access(is_call);
        stack.set_pair(-3);
    }
    if stack.host().pick(&[true, false]) {
        stack.set_metatable(-2);
    } else {
        stack.push_singleton(7, c"thing");
        stack.replace(-3);
        stack.pop();
    }
}

/// Puts a value of every type on the stack, and the one that is called most readily on top.
fn furnish(stack: Stack<'_, Vandal>) {
    stack.push_globals();
    assert!(stack.push_chunk("values", &CHUNK, 1));
    stack.push_native(c"native", vandalise);
    push_thing(stack);
    stack.call(2, 6);
    stack.push_text("key");
    stack.push_table(0, 0);
    let on_top = stack.host().pick(&[2, 2, 3, 7, 9]);
    stack.push_copy(on_top);
}

#[test]
fn each_misuse_panics_raises_or_works() {
    let mut worked = BTreeSet::new();
    let mut endings = BTreeSet::new();
    for seed in 0..RUNS {
        let state = state(seed);
        let run = |stack: Stack<'_, Vandal>| {
            furnish(stack);
            stack.host().calls_left.set(stack.host().pick(&[10, 30, 100]));
            while stack.host().call_one(stack) {}
        };
        let ending = catch_unwind(AssertUnwindSafe(|| state.enter(None, run))).ok();
        endings.insert(ending);
        state.host().calls_left.set(0);
        for field in state.host().fields.borrow().iter() {
            state.replace_handle(field, state.host().handle());
        }
        let serves_on = state.enter(None, |stack| stack.collect_garbage()).is_some();
        assert_eq!(serves_on, ending.is_some(), "seed {seed}: a panic, and nothing else, ends a state's service");
        worked.append(&mut state.host().worked.borrow_mut());
    }
    assert_eq!(endings.len(), 3, "some runs finish, some raise and some panic");
    assert_eq!(worked, CALLS.iter().map(|(name, _)| *name).collect());
}

#[test]
fn a_value_that_outlives_its_state_is_nothing_to_the_next() {
    let keep_text = |stack: Stack<'_, Vandal>| {
        stack.push_text("kept");
        stack.keep()
    };
    // An allocator tends to put the next state where the last one was.
    for seed in 0..20 {
        let stale = state(seed).enter(None, keep_text).unwrap();
        let next = state(seed);
        let pushed = next.enter(None, |stack| {
            keep_text(stack);
            stack.push_kept(&stale);
            stack.slot(-1)
        });
        assert!(pushed == Some(Slot::Nil));
        assert!(catch_unwind(AssertUnwindSafe(|| next.release(stale))).is_err());
    }
}

#[test]
fn a_name_keeps_its_atom_and_shares_it_with_none() {
    let atoms_of_many_names = |stack: Stack<'_, Vandal>| {
        let atom = |number: u32| {
            stack.push_text(&format!("name {number}"));
            let atom = stack.atom(-1);
            stack.pop();
            atom
        };
        let atoms: Vec<i32> = (0..10_000).map(atom).collect();
        stack.collect_garbage();
        atoms
    };
    let state = state(1);
    let atoms = state.enter(None, atoms_of_many_names).unwrap();
    assert_eq!(state.enter(None, atoms_of_many_names).unwrap(), atoms);
    // 0 is the host's own name, and those that come too late have none.
    assert_eq!(atoms, (1..8192).chain(std::iter::repeat(-1)).take(10_000).collect::<Vec<_>>());
}

#[test]
fn a_stack_cannot_be_changed_from_inside_another_state() {
    let [outer, inner] = [1, 2].map(state);
    let smuggle = || outer.enter(None, |stack| inner.enter(None, |_| stack.push_table(1 << 26, 0)));
    let panic = catch_unwind(AssertUnwindSafe(smuggle)).unwrap_err();
    assert_eq!(panic.downcast_ref::<&str>(), Some(&"this Lua stack is not the one that is running"));
}

/// The collector works in small steps, so it often finishes with a spare table before that gains a new string.
#[test]
fn what_only_a_lent_table_holds_outlives_the_collector() {
    let state = state(1);
    let template = state.enter(None, |stack| stack.template(&["key"])).unwrap();
    let make_garbage = |stack: Stack<'_, Vandal>, round: u32| {
        for number in 0..300 {
            stack.push_text(&format!("{round:9} {number:9}"));
            stack.pop();
        }
    };
    for round in 0..2_000 {
        state.end_loan();
        let text = format!("kept {round:14}");
        let read_back = state.enter(None, |stack| {
            stack.push_text(&text);
            stack.lend_filled(&template);
            make_garbage(stack, round);
            stack.push_field(1, "key");
            stack.with_text(-1, str::to_owned)
        });
        assert_eq!(read_back, Some(Some(text)));
    }
}
