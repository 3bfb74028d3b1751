//! A private X server with a window manager, and the program's window on it.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lifescope::life::Pattern;
use tempfile::TempDir;

use crate::faulty_driver::use_faulty_driver;
use crate::support::{lifescope, parse};

/// Generous, since other tests share the machine. Nothing waits this long unless it fails.
const PATIENCE: Duration = Duration::from_secs(120);
const NEEDS: &str = "this test needs Xvfb, openbox, xdotool, xclip and weston; scripts/test installs them";

/// Stopped when it is dropped.
pub struct Process(pub Child);

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        Self(command.spawn().expect(NEEDS))
    }

    pub fn signal(&self, name: &str) {
        Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status().unwrap();
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        eventually("the process to end", || self.0.try_wait().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Gently first, so that a server removes its socket.
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            self.signal("TERM");
            std::thread::sleep(Duration::from_millis(100));
        }
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub struct Desktop {
    _manager: Process,
    _server: Process,
    display: String,
    pub home: TempDir,
    _turn: MutexGuard<'static, ()>,
}

pub struct Window<'a> {
    desktop: &'a Desktop,
    pub process: Process,
    pub id: String,
    log: PathBuf,
}

impl Desktop {
    pub fn new() -> Self {
        // One at a time: each window keeps two cores busy.
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let home = tempfile::tempdir().unwrap();
        let options = "-displayfd 1 -nolisten tcp -noreset -screen 0 1400x1000x24";
        let mut server =
            Process::spawn(Command::new("Xvfb").args(options.split(' ')).stdout(Stdio::piped()).stderr(Stdio::null()));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb did not start").unwrap();
        let (display, ready) = (format!(":{number}"), home.path().join("ready"));
        // One binding, which no other test presses, so that all other input reaches the program.
        let config = home.path().join("openbox.xml");
        std::fs::write(&config, "<openbox_config><keyboard><keybind key='W-F12'><action name='ToggleMaximize'/></keybind></keyboard><mouse/><applications><application class='*'><decor>no</decor></application></applications></openbox_config>").unwrap();
        let mut openbox = Command::new("openbox");
        openbox.arg("--config-file").arg(config).args([
            "--sm-disable",
            "--startup",
            &format!("touch {}", ready.display()),
        ]);
        let manager = Process::spawn(
            openbox.env("DISPLAY", &display).env("HOME", home.path()).stdout(Stdio::null()).stderr(Stdio::null()),
        );
        eventually("openbox", || ready.exists().then_some(()));
        Self { _manager: manager, _server: server, display, home, _turn: turn }
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = lifescope(self.home.path(), arguments);
        // With no PATH there is no desktop file dialog to start.
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1").env("PATH", "");
        // Tests that run under `nohup` would hand its ignored SIGHUP down.
        let heed_hangups = || {
            // SAFETY: it sets the default, and no handler.
            unsafe { libc::signal(libc::SIGHUP, libc::SIG_DFL) };
            Ok(())
        };
        // SAFETY: `signal` may be called between fork and exec.
        unsafe { command.pre_exec(heed_hangups) };
        command
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn open(&self, arguments: &str) -> Window<'_> {
        self.open_with(&mut self.command(arguments))
    }

    /// Files in the desktop's folder switch the driver's faults on.
    pub fn open_on_faulty_driver(&self, arguments: &str) -> Window<'_> {
        self.open_with(
            use_faulty_driver(&mut self.command(arguments), self.home.path()).env("LIFESCOPE_LOG", "lifescope=info"),
        )
    }

    pub fn open_with(&self, command: &mut Command) -> Window<'_> {
        let (log_file, log) = tempfile::NamedTempFile::new_in(&self.home).unwrap().keep().unwrap();
        let process = Process::spawn(command.stderr(log_file));
        let search = format!("search --all --onlyvisible --pid {} --name Lifescope", process.0.id());
        let id = eventually("the window", || self.xdotool(&search).lines().next().map(str::to_owned));
        let window = Window { desktop: self, process, id, log };
        window.focus();
        window
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool")
            .args(arguments.split_whitespace())
            .env("DISPLAY", &self.display)
            .output()
            .expect(NEEDS);
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    fn xclip(&self) -> Command {
        let mut command = Command::new("xclip");
        command.args(["-selection", "clipboard"]).env("DISPLAY", &self.display).stderr(Stdio::null());
        command
    }

    pub fn clipboard(&self) -> String {
        String::from_utf8_lossy(&self.xclip().arg("-o").output().expect(NEEDS).stdout).into()
    }

    pub fn set_clipboard(&self, text: &str) {
        // A copy that the window is still making may land after it.
        eventually("the clipboard", || {
            let mut xclip = Process::spawn(self.xclip().stdin(Stdio::piped()).stdout(Stdio::null()));
            xclip.0.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
            xclip.wait_for_exit();
            (self.clipboard() == text).then_some(())
        });
    }

    /// The files that hold unsaved work.
    pub fn recovery_files(&self) -> Vec<PathBuf> {
        let files = self.path("lifescope/recovery").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
        files.filter(|path| path.extension().is_some_and(|it| it == "unsaved")).collect()
    }
}

impl Window<'_> {
    pub fn focus(&self) {
        eventually("the focus", || {
            self.desktop.xdotool(&format!("windowactivate {}", self.id));
            (self.desktop.xdotool("getwindowfocus") == self.id).then_some(())
        });
    }

    /// Gives xdotool commands, in which `at X Y` moves to a pixel of the window.
    pub fn input(&self, commands: &str) {
        self.send(commands);
        // A key event does not carry the clipboard's text, so the window reads that when it gets to the key.
        // Until then the clipboard must stay as it is, and `copied` would replace it.
        if commands.contains("ctrl+v") || commands.contains("ctrl+shift+o") {
            self.wait_until_idle();
        }
    }

    /// The same with no wait, for a window that may never rest.
    pub fn send(&self, commands: &str) {
        self.desktop.xdotool(&commands.replace("at ", &format!("mousemove --window {} ", self.id)));
    }

    pub fn keys(&self, keys: &str) {
        self.input(&format!("key {keys}"));
    }

    pub fn title(&self) -> String {
        self.desktop.xdotool(&format!("getwindowname {}", self.id))
    }

    /// What Ctrl+C gives. It also shows that all input before it has been acted on.
    pub fn copied(&self) -> Pattern {
        let copy = || {
            self.desktop.set_clipboard("nothing yet");
            self.keys("ctrl+c");
            eventually("a copy", || Some(self.desktop.clipboard()).filter(|text| text.contains("x = ")))
        };
        // The first text to come may answer a Ctrl+C that the test itself has just pressed.
        copy();
        parse(copy())
    }

    /// Waits until the program has used no CPU for a while and wants none, which means that every motion has ended.
    pub fn wait_until_idle(&self) {
        let process = PathBuf::from(format!("/proc/{}", self.process.0.id()));
        // The fields that follow the name: first the state, and from the twelfth the time on the CPU.
        let fields = |task: &Path| -> Vec<String> {
            let stat = std::fs::read_to_string(task.join("stat")).unwrap_or_default();
            stat.rsplit(") ").next().unwrap().split(' ').map(String::from).collect()
        };
        let ticks = || fields(&process)[11..13].to_vec();
        let is_asleep =
            || process.join("task").read_dir().unwrap().flatten().all(|task| fields(&task.path())[0] == "S");
        eventually("the program to rest", || {
            let before = ticks();
            let stays_asleep = |_| {
                std::thread::sleep(Duration::from_millis(100));
                is_asleep() && ticks() == before
            };
            (0..7).all(stays_asleep).then_some(())
        });
    }

    pub fn errors(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    pub fn kill(mut self) {
        self.process.0.kill().unwrap();
    }
}
