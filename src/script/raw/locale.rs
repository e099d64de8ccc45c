//! Luau reads and writes numbers, and tells letters apart, through the C library. That follows the host's locale, in
//! which `1.5` may be no number, so Luau runs in the C locale.

use std::ffi::CStr;

pub(in crate::script) use system::CLocale;

/// Whether the locale that `setlocale` has chosen is the one that a program starts in.
fn is_set_to_c() -> bool {
    // SAFETY: this only asks, and the name is read at once.
    unsafe {
        let name = libc::setlocale(libc::LC_ALL, std::ptr::null());
        !name.is_null() && CStr::from_ptr(name) == c"C"
    }
}

#[cfg(unix)]
mod system {
    use std::ptr::null_mut;
    use std::sync::LazyLock;

    /// What `uselocale` gives for a thread that follows `setlocale`.
    const GLOBAL_LOCALE: isize = -1;

    /// Keeps this thread in the C locale until it is dropped.
    pub struct CLocale {
        outer: libc::locale_t,
    }

    impl CLocale {
        pub fn is_current() -> bool {
            // SAFETY: this only asks.
            let of_thread = unsafe { libc::uselocale(null_mut()) };
            of_thread as isize == GLOBAL_LOCALE && super::is_set_to_c()
        }

        #[cold]
        pub fn enter() -> CLocale {
            // SAFETY: the name is a C string. The locale is never freed.
            static C: LazyLock<usize> =
                LazyLock::new(|| unsafe { libc::newlocale(libc::LC_ALL_MASK, c"C".as_ptr(), null_mut()) } as usize);
            // SAFETY: the locale is live, or is null, which changes nothing.
            CLocale { outer: unsafe { libc::uselocale(*C as libc::locale_t) } }
        }
    }

    impl Drop for CLocale {
        #[cold]
        #[inline(never)]
        fn drop(&mut self) {
            // SAFETY: this thread was using that locale, and the pointer keeps `CLocale` from being sent to another.
            unsafe { libc::uselocale(self.outer) };
        }
    }
}

#[cfg(windows)]
mod system {
    use std::ffi::{CStr, CString, c_int};
    use std::marker::PhantomData;
    use std::sync::{Mutex, PoisonError};

    const ENABLE_PER_THREAD_LOCALE: c_int = 1;
    const UNSUPPORTED: c_int = -1;

    unsafe extern "C" {
        fn _configthreadlocale(setting: c_int) -> c_int;
    }

    /// MinGW's `msvcrt.dll` has one locale for all threads. The first thread to come switches it, and the last to go
    /// switches it back. This is their number, and the host's locale.
    static SHARED: Mutex<(usize, Option<CString>)> = Mutex::new((0, None));

    /// Keeps this thread in the C locale until it is dropped.
    pub struct CLocale {
        /// The thread's setting and locale before, if it can have a locale of its own.
        outer: Option<(c_int, Option<CString>)>,
        _not_send: PhantomData<*const ()>,
    }

    impl CLocale {
        pub fn is_current() -> bool {
            let (_, hosts) = &*SHARED.lock().unwrap_or_else(PoisonError::into_inner);
            hosts.is_none() && super::is_set_to_c()
        }

        #[cold]
        pub fn enter() -> CLocale {
            // SAFETY: this takes and gives plain numbers.
            let setting = unsafe { _configthreadlocale(ENABLE_PER_THREAD_LOCALE) };
            if setting != UNSUPPORTED {
                return CLocale { outer: Some((setting, switch_to_c())), _not_send: PhantomData };
            }
            let (threads, hosts) = &mut *SHARED.lock().unwrap_or_else(PoisonError::into_inner);
            *threads += 1;
            if hosts.is_none() {
                *hosts = switch_to_c();
            }
            CLocale { outer: None, _not_send: PhantomData }
        }
    }

    impl Drop for CLocale {
        #[cold]
        #[inline(never)]
        fn drop(&mut self) {
            if let Some((setting, name)) = self.outer.take() {
                switch_back(name);
                // SAFETY: this takes and gives plain numbers.
                unsafe { _configthreadlocale(setting) };
                return;
            }
            let (threads, hosts) = &mut *SHARED.lock().unwrap_or_else(PoisonError::into_inner);
            *threads -= 1;
            if *threads == 0 {
                switch_back(hosts.take());
            }
        }
    }

    /// Gives the name of the locale that was left, if it was another.
    fn switch_to_c() -> Option<CString> {
        if super::is_set_to_c() {
            return None;
        }
        // SAFETY: the name is copied before the next call can free it.
        unsafe {
            let name = libc::setlocale(libc::LC_ALL, std::ptr::null());
            let name = (!name.is_null()).then(|| CStr::from_ptr(name).to_owned());
            libc::setlocale(libc::LC_ALL, c"C".as_ptr());
            name
        }
    }

    fn switch_back(name: Option<CString>) {
        if let Some(name) = name {
            // SAFETY: the name is a C string.
            unsafe { libc::setlocale(libc::LC_ALL, name.as_ptr()) };
        }
    }
}
