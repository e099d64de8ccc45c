//! Tables of one shape, which are filled in by place and not by key, and are used again instead of being collected.

use std::cell::{Cell, RefCell};

use mlua::ffi;

use super::layout::{Header, Table};
use super::{Host, Kept, Stack};

/// Past this many of one shape in one loan, tables are made and collected as ever.
const MOST_SPARES: usize = 8;

/// The shape of a list of some length, or of a table with some keys.
pub(in crate::script) struct Template {
    /// It never stays on the stack, so nothing can change it.
    model: Kept,
    /// Each key, with its place in the hash part.
    fields: Box<[(&'static str, usize)]>,
    spares: RefCell<Vec<Kept>>,
    /// The state's loan in which it was last used, and how many tables it gave in that.
    loan: Cell<u64>,
    lent: Cell<usize>,
}

/// Making and emptying.
impl<H: Host> Stack<'_, H> {
    pub fn list_template(self, length: usize) -> Template {
        self.push_table(length, 0);
        self.keep_as_template(&[])
    }

    pub fn template(self, keys: &[&'static str]) -> Template {
        // With two nodes or more, no table that has the shared empty node can be taken for one of these.
        self.push_table(0, keys.len().next_multiple_of(2));
        for (position, key) in keys.iter().enumerate() {
            assert!(!keys[..position].contains(key), "a template has the key `{key}` twice");
            self.push_text(key);
            self.push_bool(true);
            self.set_pair(-3);
        }
        self.keep_as_template(keys)
    }

    fn keep_as_template(self, keys: &[&'static str]) -> Template {
        let fields = keys.iter().map(|&key| (key, self.node_of(key))).collect();
        Template { model: self.keep(), fields, spares: RefCell::default(), loan: Cell::new(0), lent: Cell::new(0) }
    }

    /// Lets go of a template's tables, and so of all that scripts have left in them.
    pub fn drop_spares(self, template: &Template) {
        for spare in template.spares.take() {
            self.release(spare);
        }
    }
}

/// Lending. A table is the script's until [`State::end_loan`](super::State::end_loan).
impl<H: Host> Stack<'_, H> {
    /// Pushes a table of the template's shape. Its items may be those of an earlier loan, and are to be overwritten.
    #[inline]
    pub fn lend(self, template: &Template) {
        assert!(template.model.owner == self.shared().number, "this template was made by another Lua state");
        let loan = self.shared().loan.get();
        let lent = if template.loan.replace(loan) == loan { template.lent.get() } else { 0 };
        template.lent.set(lent.saturating_add(1));
        if let Some(spare) = template.spares.borrow().get(lent)
            // SAFETY: this state keeps both tables alive.
            && unsafe { restore(table_of(spare), table_of(&template.model), !template.fields.is_empty()) }
        {
            // SAFETY: as above.
            return unsafe { self.push_value(spare.value) };
        }
        self.lend_new(template, lent);
    }

    #[cold]
    fn lend_new(self, template: &Template, position: usize) {
        self.push_kept(&template.model);
        self.push_clone(-1);
        self.replace(-2);
        let mut spares = template.spares.borrow_mut();
        if position > spares.len() || position >= MOST_SPARES {
            return;
        }
        self.push_copy(-1);
        let new = self.keep();
        match spares.get_mut(position) {
            Some(spoilt) => self.release(std::mem::replace(spoilt, new)),
            None => spares.push(new),
        }
    }

    /// Pops a value for each key of the template, in their order, and lends a table of them.
    #[inline]
    pub fn lend_filled(self, template: &Template) {
        let count = template.fields.len();
        assert!(count <= self.top() as usize, "a template needs {count} values");
        self.lend(template);
        let fields = self.fields_to_change();
        // SAFETY: the table has the model's nodes, and the values lie below it. Setting a key that it has moves no node.
        unsafe {
            let lent = (*fields).top.sub(1).read();
            let table = lent.payload.pointer.cast::<Table>();
            for (position, &(key, node)) in template.fields.iter().enumerate() {
                let value = (*fields).top.sub(1 + count - position).read();
                if value.is_collected()
                    && (*table).header.is_black()
                    && (*value.payload.pointer.cast::<Header>()).is_white()
                {
                    self.set_through_luau(key, position as i32 - count as i32 - 1);
                } else {
                    (*(*table).nodes.add(node)).value = value;
                }
            }
            let first = (*fields).top.sub(1 + count);
            first.write(lent);
            (*fields).top = first.add(1);
        }
    }

    /// Sets a field of the table on top to the value at the negative `index`, so that the collector hears of it.
    #[cold]
    fn set_through_luau(self, key: &str, index: i32) {
        self.push_text(key);
        self.push_copy(index - 1);
        self.set_pair(-3);
    }
}

#[inline]
fn table_of(kept: &Kept) -> *mut Table {
    kept.value.pointer_if(ffi::LUA_TTABLE)
}

/// Makes a table a fresh copy of the model again, but for its items. False if a script has changed its shape.
///
/// # Safety
/// Both are alive, and the model stays so. `has_keys` is whether the model has a hash part.
#[inline]
unsafe fn restore(table: *mut Table, model: *const Table, has_keys: bool) -> bool {
    // SAFETY: as above. The nodes are as many. They hold only the model's keys, which the collector reaches through that.
    unsafe {
        let (table, model) = (&mut *table, &*model);
        let has_same_nodes =
            if has_keys { table.node_count() == model.node_count() } else { table.nodes == model.nodes };
        if !has_same_nodes || table.item_count != model.item_count || !table.metatable.is_null() || table.is_frozen != 0
        {
            return false;
        }
        if has_keys {
            table.nodes.copy_from_nonoverlapping(model.nodes, model.node_count());
        }
        table.absent_metamethods = model.absent_metamethods;
        table.hint = model.hint;
        true
    }
}
