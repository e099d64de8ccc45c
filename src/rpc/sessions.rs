//! The sessions that a server keeps, by name.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use crate::engine::lock;
use crate::{Diagnostic, Result, Session};

#[derive(Default)]
pub(super) struct Sessions {
    open: Mutex<BTreeMap<String, Arc<Mutex<Session>>>>,
    /// A made-up name is never given twice, so a stale one cannot reach another player's game.
    made_up: AtomicU64,
}

impl Sessions {
    /// Keeps a session under the name asked for, or under one that is made up, and gives that name.
    pub fn add(&self, name: Option<String>, session: Session) -> Result<String> {
        let mut open = lock(&self.open);
        let name = name.unwrap_or_else(|| {
            loop {
                let name = format!("session-{}", self.made_up.fetch_add(1, Ordering::Relaxed) + 1);
                if !open.contains_key(&name) {
                    break name;
                }
            }
        });
        if open.contains_key(&name) {
            let error = Diagnostic::error(format!("a session named `{name}` is open already")).with_code("exists");
            return Err(error.with_hint("call `close_session` first, or choose another name"));
        }
        open.insert(name.clone(), Arc::new(Mutex::new(session)));
        Ok(name)
    }

    pub fn replace(&self, name: &str, session: Session) {
        lock(&self.open).insert(name.to_owned(), Arc::new(Mutex::new(session)));
    }

    pub fn close(&self, name: &str) -> Result<()> {
        lock(&self.open).remove(name).map(drop).ok_or_else(|| unknown(name))
    }

    pub fn names(&self) -> Vec<String> {
        lock(&self.open).keys().cloned().collect()
    }

    /// Only this session is locked while `act` runs.
    pub fn with<T>(&self, name: &str, act: impl FnOnce(&mut Session) -> T) -> Result<T> {
        let session = lock(&self.open).get(name).cloned().ok_or_else(|| unknown(name))?;
        Ok(act(&mut lock(&session)))
    }
}

fn unknown(name: &str) -> Diagnostic {
    Diagnostic::error(format!("no session is named `{name}`"))
        .with_code("no_session")
        .with_hint("open one with `new_session` or `load_session`")
}
