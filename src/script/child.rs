//! The processes that a script starts. Their output goes where the script's does, and none outlives it.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::host::Stream;
use super::runtime::Runtime;

/// A program that was left running in the background may keep the pipes open for good.
const LAST_OUTPUT: Duration = Duration::from_millis(200);

pub(super) struct Child {
    process: std::process::Child,
    /// Each reader sends when it has passed some output on, and hangs up at the end.
    output: Receiver<()>,
}

impl Child {
    pub(super) fn spawn(command: &mut Command, runtime: &Arc<Runtime>) -> io::Result<Self> {
        if runtime.host.has_window() {
            command.stdin(Stdio::null());
        }
        set_apart(command, runtime.host.has_window());
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (sender, output) = channel();
        process.stdout.take().into_iter().for_each(|pipe| pass_on(pipe, Stream::Output, runtime, sender.clone()));
        process.stderr.take().into_iter().for_each(|pipe| pass_on(pipe, Stream::Errors, runtime, sender.clone()));
        Ok(Self { process, output })
    }

    /// With all that it has started, on Unix.
    pub(super) fn kill(&mut self) {
        #[cfg(unix)]
        // SAFETY: the call has no preconditions. The group's number is the child's, and is not reused while it has members.
        unsafe {
            libc::killpg(self.process.id() as libc::pid_t, libc::SIGKILL);
        }
        self.process.kill().ok();
    }

    /// It is killed once the script gets no more time.
    pub(super) fn wait(&mut self, runtime: &Runtime) -> io::Result<ExitStatus> {
        loop {
            match self.process.try_wait()? {
                Some(status) => return Ok(status),
                None if runtime.stop.forced.check().is_err() => self.kill(),
                None => {}
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub(super) fn wait_for_output(self, runtime: &Runtime) {
        while runtime.stop.forced.check().is_ok() && self.output.recv_timeout(LAST_OUTPUT).is_ok() {}
    }
}

/// The programs that a Lua script has started and not yet waited for, by their numbers. Clones are the same.
#[derive(Clone, Default)]
pub(super) struct Children(Arc<Mutex<BTreeMap<u32, Child>>>);

impl Children {
    fn open(&self) -> MutexGuard<'_, BTreeMap<u32, Child>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn start(&self, command: &mut Command, runtime: &Arc<Runtime>) -> io::Result<u32> {
        let child = Child::spawn(command, runtime)?;
        let id = child.process.id();
        self.open().insert(id, child);
        Ok(id)
    }

    /// Gives its exit status, if it has one.
    pub(super) fn wait_for(&self, id: u32, runtime: &Runtime) -> Option<i32> {
        let mut child = self.open().remove(&id)?;
        let status = child.wait(runtime);
        child.wait_for_output(runtime);
        status.ok()?.code()
    }

    pub(super) fn wait_for_all(&self, runtime: &Runtime) {
        let ids: Vec<u32> = self.open().keys().copied().collect();
        for id in ids {
            self.wait_for(id, runtime);
        }
    }

    pub(super) fn kill_all(&self) {
        self.open().values_mut().for_each(Child::kill);
    }
}

fn pass_on(mut pipe: impl Read + Send + 'static, stream: Stream, runtime: &Arc<Runtime>, progress: Sender<()>) {
    let runtime = runtime.clone();
    std::thread::spawn(move || {
        let mut bytes = vec![0; 1 << 16];
        while let Ok(count @ 1..) = pipe.read(&mut bytes) {
            runtime.write(stream, &bytes[..count]);
            progress.send(()).ok();
        }
    });
}

/// In a session of its own, its children can be killed with it, and the terminal's Ctrl+C reaches only Lifescope.
#[cfg(unix)]
fn set_apart(command: &mut Command, _has_window: bool) {
    use std::os::unix::process::CommandExt;

    // SAFETY: both calls may be made between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::setsid();
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

#[cfg(windows)]
fn set_apart(command: &mut Command, has_window: bool) {
    use std::os::windows::process::CommandExt;

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    const CREATE_NO_WINDOW: u32 = 0x800_0000;
    command.creation_flags(if has_window { CREATE_NO_WINDOW } else { CREATE_NEW_PROCESS_GROUP });
}

/// Lets the child inherit one end of a pipe, and gives the number that it knows it by.
#[cfg(unix)]
pub(super) fn hand_down(pipe: &impl std::os::fd::AsRawFd, command: &mut Command) -> String {
    use std::os::unix::process::CommandExt;

    let number = pipe.as_raw_fd();
    // SAFETY: `fcntl` may be called between fork and exec, and changes only the child's descriptor.
    unsafe {
        command.pre_exec(move || {
            if libc::fcntl(number, libc::F_SETFD, 0) == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
        });
    }
    number.to_string()
}

#[cfg(windows)]
pub(super) fn hand_down(pipe: &impl std::os::windows::io::AsRawHandle, _: &mut Command) -> String {
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    // SAFETY: the handle is open for as long as `pipe` lives.
    unsafe { SetHandleInformation(pipe.as_raw_handle(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) };
    (pipe.as_raw_handle() as usize).to_string()
}

/// The command that runs a line in the system's shell.
pub(super) fn shell(line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "/bin/sh" });
    #[cfg(unix)]
    command.args(["-c", line]);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(command.arg("/C"), line);
    command
}
