//! The requests to end the program: Ctrl+C, and on Unix SIGTERM and SIGHUP.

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
fn listen(mut handle: impl FnMut(bool) + Send + 'static) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(move || handle(true))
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
