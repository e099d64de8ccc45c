//! Routes hooks, actions and functions to the host's own, or else to a Lua state, which is borrowed from the pool on first need.

use std::cell::OnceCell;
use std::sync::Arc;

use super::library::Library;
use crate::battle::{Arg, Call, Scripts, Stage};
use crate::content::Data;
use crate::script::Vm;
use crate::world::{Functions, View};
use crate::{Result, Value};

pub(crate) struct Dispatch {
    pub library: Arc<Library>,
    vm: OnceCell<Vm>,
}

impl Dispatch {
    pub fn new(library: Arc<Library>) -> Dispatch {
        Dispatch { library, vm: OnceCell::new() }
    }

    #[inline]
    fn vm(&self) -> &Vm {
        self.vm.get_or_init(|| {
            let vm = self.library.borrow_vm();
            vm.take_steps();
            vm
        })
    }
}

impl Drop for Dispatch {
    fn drop(&mut self) {
        // A panic may have left the state in the middle of a call.
        if let Some(vm) = self.vm.take().filter(|_| !std::thread::panicking()) {
            self.library.return_vm(vm);
        }
    }
}

impl Scripts for Dispatch {
    #[inline]
    fn run(&self, stage: &mut Stage<'_>, call: &Call, arguments: &[Arg<'_>]) -> Result<Data> {
        match self.library.extensions.serving(call) {
            Some(native) => native.run(stage, call, arguments),
            None => self.vm().run(stage, call, arguments),
        }
    }

    fn act(&self, stage: &mut Stage<'_>, name: &str, arguments: &Data) -> Option<Result<()>> {
        self.library.vocabulary.actions.get(name)?;
        self.library.extensions.act(stage, name, arguments).or_else(|| self.vm().act(stage, name, arguments))
    }

    fn has_action(&self, name: &str) -> bool {
        self.library.vocabulary.actions.contains(name)
    }

    fn has_function(&self, name: &str) -> bool {
        self.library.vocabulary.functions.contains(name)
    }

    fn take_steps(&self) -> u64 {
        self.vm.get().map_or(0, Vm::take_steps)
    }

    fn steps_so_far(&self) -> u64 {
        self.vm.get().map_or(0, Vm::steps_so_far)
    }
}

impl Functions for Dispatch {
    fn call(&self, name: &str, arguments: &[Value], view: &mut View<'_>) -> Option<Result<Value>> {
        self.library.vocabulary.functions.get(name)?;
        self.library.extensions.evaluate(view, name, arguments).or_else(|| self.vm().evaluate(view, name, arguments))
    }
}
