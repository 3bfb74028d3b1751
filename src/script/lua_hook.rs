//! Stops Lua in the middle of a loop.
//!
//! A hook that was always on would halve Lua's speed, so one is set only for a stop, as Lua's own interpreter does for
//! Ctrl+C: from a signal's handler on Unix, and from another thread on Windows.

use mlua::{Lua, ffi};

use super::runtime::Runtime;
use super::value::ABORT;

/// It runs before every instruction, so that no `pcall` can go on.
unsafe extern "C-unwind" fn raise(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: a hook has room on the stack, and may raise an error. No value here needs dropping.
    unsafe {
        ffi::lua_pushlstring(state, ABORT.as_ptr().cast(), ABORT.len());
        ffi::lua_error(state)
    }
}

/// Does `work`, in which `lua` fails once the script gets no more time.
pub(super) fn interruptibly<T>(
    lua: &Lua,
    runtime: &Runtime,
    work: impl FnOnce() -> mlua::Result<T>,
) -> mlua::Result<T> {
    let mut state = std::ptr::null_mut();
    // SAFETY: the stack is not touched.
    unsafe { lua.exec_raw::<()>((), |own| state = own) }?;
    with_hook_on_stop(state, runtime, work)
}

#[cfg(unix)]
fn with_hook_on_stop<T>(state: *mut ffi::lua_State, runtime: &Runtime, work: impl FnOnce() -> T) -> T {
    use std::cell::Cell;
    use std::sync::Once;

    thread_local!(static STATE: Cell<Option<*mut ffi::lua_State>> = const { Cell::new(None) });
    static HANDLER: Once = Once::new();

    /// Puts back the state of the script that has opened this one, also after a panic.
    struct Restore(Option<*mut ffi::lua_State>);
    impl Drop for Restore {
        fn drop(&mut self) {
            STATE.set(self.0);
        }
    }

    let set_hook = || {
        if let Some(state) = STATE.get() {
            // SAFETY: a state is listed only while it is open, and Lua allows this call in a signal's handler.
            unsafe { ffi::lua_sethook(state, Some(raise), ffi::LUA_MASKCOUNT, 1) };
        }
    };
    // SAFETY: the handler neither allocates nor locks. SIGURG is ignored by default, so nothing else relies on it.
    HANDLER.call_once(|| drop(unsafe { signal_hook::low_level::register(libc::SIGURG, set_hook) }));
    let _restore = Restore(STATE.replace(Some(state)));
    // SAFETY: the call has no preconditions.
    let thread = unsafe { libc::pthread_self() } as usize;
    let interrupt = move || {
        // SAFETY: this thread lives until `interruptibly` has joined the one that calls this.
        unsafe { libc::pthread_kill(thread as libc::pthread_t, libc::SIGURG) };
    };
    runtime.interruptibly(interrupt, work)
}

#[cfg(windows)]
fn with_hook_on_stop<T>(state: *mut ffi::lua_State, runtime: &Runtime, work: impl FnOnce() -> T) -> T {
    let state = std::sync::atomic::AtomicPtr::new(state);
    let interrupt = move || {
        let state = state.load(std::sync::atomic::Ordering::Relaxed);
        // SAFETY: the state is open until `interruptibly` has joined the thread that calls this.
        unsafe { ffi::lua_sethook(state, Some(raise), ffi::LUA_MASKCOUNT, 1) };
    };
    runtime.interruptibly(interrupt, work)
}
