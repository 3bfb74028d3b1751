//! The requests to end the program: Ctrl+C, SIGTERM and SIGHUP on Unix, and the closing of the console on Windows.

/// From now on each request calls `stop`, on another thread, instead of ending the program.
///
/// Only a second Ctrl+C ends it at once. A logout sends several signals in a row, and the later
/// ones must not cut short the saving that the first began.
pub(crate) fn on_termination(stop: impl Fn() + Send + 'static) {
    let mut has_had_ctrl_c = false;
    listen(move |is_ctrl_c| {
        if is_ctrl_c && has_had_ctrl_c {
            std::process::exit(1);
        }
        has_had_ctrl_c |= is_ctrl_c;
        stop();
    })
    // Without its handler a signal still ends the program, only less gently.
    .ok();
}

/// `handle` is told whether the request is a Ctrl+C.
#[cfg(windows)]
fn listen(mut handle: impl FnMut(bool) + Send + 'static) -> std::io::Result<()> {
    use std::sync::{OnceLock, mpsc};

    use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

    static REQUESTS: OnceLock<mpsc::Sender<bool>> = OnceLock::new();

    extern "system" fn on_event(event: u32) -> i32 {
        let is_ctrl_c = matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT);
        let is_heard = REQUESTS.get().is_some_and(|requests| requests.send(is_ctrl_c).is_ok());
        // After any other event Windows ends the program when this returns, or five seconds on. Waiting lets it save.
        if is_heard && !is_ctrl_c {
            std::thread::sleep(std::time::Duration::from_secs(60));
        }
        i32::from(is_heard)
    }

    let (sender, requests) = mpsc::channel();
    std::thread::Builder::new().name("signals".into()).spawn(move || requests.iter().for_each(&mut handle))?;
    REQUESTS.get_or_init(|| sender);
    // SAFETY: `on_event` has the signature of a handler, and lives as long as the program.
    if unsafe { SetConsoleCtrlHandler(Some(on_event), 1) } == 0 { Err(std::io::Error::last_os_error()) } else { Ok(()) }
}

/// `handle` is told whether the request is a Ctrl+C.
#[cfg(unix)]
fn listen(mut handle: impl FnMut(bool) + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // The thread comes first: a signal that is caught with nobody to hear it would be lost.
    let mut signals = signal_hook::iterator::Signals::new::<_, libc::c_int>([])?;
    let registry = signals.handle();
    let serve = move || signals.forever().for_each(|signal| handle(signal == SIGINT));
    std::thread::Builder::new().name("signals".into()).spawn(serve)?;
    registry.add_signal(SIGINT)?;
    // `nohup` starts a program with SIGHUP ignored, so that it outlives the terminal.
    let mut wanted = [SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    wanted.try_for_each(|signal| registry.add_signal(signal))
}

#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
