//! The real window: winit's loop, the surface, and what is on the board when it opens.

mod app;
mod demonstration;
mod graphics;
mod icon;
mod launch;
mod losses;
mod pacing;
mod surface;

use anyhow::{Result, anyhow};
use winit::event_loop::EventLoop;

use crate::engine::catch_quietly;
pub(crate) use launch::Launch;

const LIBRARY_ADVICE: &str =
    "install the desktop's libraries (on Debian and Ubuntu: apt install libxkbcommon-x11-0 libxcursor1 libxi6)";

/// Runs the window until it closes. Gives what is left to tell the user.
pub(crate) fn run(launch: Launch) -> Result<Vec<String>> {
    let mut builder = EventLoop::with_user_event();
    // The default menu would take Cmd+Q, and end the program without asking about unsaved work.
    // The binding table has its other keys.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    // winit panics where a library that it loads is missing.
    let event_loop = catch_quietly(|| builder.build())
        .map_err(|cause| {
            anyhow!("the window cannot open: {}; {LIBRARY_ADVICE}", cause.split(". ").next().unwrap_or_default())
        })?
        .map_err(|error| no_display(&error.to_string()))?;
    let mut app = app::App::new(launch, event_loop.create_proxy());
    let ended = event_loop.run_app(&mut app);
    let messages = app.finish()?;
    ended.map_err(|_| {
        anyhow!("the connection to the display was lost; any unsaved work comes back at the next start")
    })?;
    Ok(messages)
}

fn no_display(error: &str) -> anyhow::Error {
    // winit begins with the place in its own source.
    let cause = error.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(error, |(_, cause)| cause);
    if cause.to_lowercase().contains("librar") {
        return anyhow!("the window cannot open: {cause}; {LIBRARY_ADVICE}");
    }
    anyhow!(
        "there is no display to open a window on ({}); start it from a desktop, or use `lifescope run` or `lifescope render`",
        cause.trim_end_matches('.')
    )
}
