//! The engines that are open. The host holds a number, not an address, so that a call after `sf_close`, or during it
//! on another thread, gets an error instead of freed memory.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use skillforge::rpc::Server;

/// Each call holds it for reading. Closing takes the server out, and so waits for them.
type Slot = Arc<RwLock<Option<Server>>>;

static OPEN: RwLock<Vec<(usize, Slot)>> = RwLock::new(Vec::new());

/// Gives a number that is not 0, and has not been given before.
pub fn add(server: Server) -> usize {
    static LAST_NUMBER: AtomicUsize = AtomicUsize::new(0);
    // Hosts may take for granted that a pointer is aligned.
    const STEP: usize = 16;

    let number = LAST_NUMBER.fetch_add(STEP, Ordering::Relaxed) + STEP;
    OPEN.write().unwrap_or_else(PoisonError::into_inner).push((number, Arc::new(RwLock::new(Some(server)))));
    number
}

pub fn with<T>(number: usize, call: impl FnOnce(&Server) -> T) -> Option<T> {
    find(number)?.read().unwrap_or_else(PoisonError::into_inner).as_ref().map(call)
}

pub fn close(number: usize) {
    let Some(slot) = find(number) else { return };
    // The lock is held until the server is gone, so that a second close waits as well.
    *slot.write().unwrap_or_else(PoisonError::into_inner) = None;
    let mut open = OPEN.write().unwrap_or_else(PoisonError::into_inner);
    open.retain(|(other, _)| *other != number);
    open.shrink_to_fit();
}

fn find(number: usize) -> Option<Slot> {
    let open = OPEN.read().unwrap_or_else(PoisonError::into_inner);
    open.iter().find(|(other, _)| *other == number).map(|(_, slot)| slot.clone())
}
