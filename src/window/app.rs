//! The event loop: it feeds the overlay, draws when something has changed, and outlives the device.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use egui::ViewportId;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::graphics::{Drawing, Graphics};
use super::launch::Launch;
use super::losses::Losses;
use super::pacing::Pacing;
use super::{demonstration, icon};
use crate::editor::{Event, Folders, Workspace};
use crate::engine::{EngineError, EngineSetup, catch_quietly};
use crate::script::ScriptFolders;
use crate::ui::{Overlay, Request, RuleFolders, Settings, SettingsFile};

/// The points of a screen's height that are left to a title bar and a panel.
const DESKTOP_FURNITURE: u32 = 64;
const RETRY: Duration = Duration::from_millis(250);
/// A desktop may resize a window before it says that the window is maximised, so its size is noted this much later.
const RESIZE_DELAY: Duration = Duration::from_millis(300);
/// How often it looks whether the other threads have let go of a lost device.
const RELEASE_POLL: Duration = Duration::from_millis(20);

pub(super) enum Wake {
    Draw(Duration),
    Interrupt,
}

pub(super) struct App {
    launch: Option<Launch>,
    proxy: EventLoopProxy<Wake>,
    open: Option<Open>,
    failure: Option<anyhow::Error>,
    messages: Vec<String>,
    is_interrupted: bool,
}

/// The fields are dropped in this order: the editor before its device, and the surface before its window.
struct Open {
    overlay: Overlay,
    /// `None` between a loss and the next attempt to rebuild.
    graphics: Option<Graphics>,
    input: egui_winit::State,
    window: Arc<Window>,
    proxy: EventLoopProxy<Wake>,
    setup: EngineSetup,
    settings_file: Option<SettingsFile>,
    viewport: egui::ViewportInfo,
    pacing: Pacing,
    title: String,
    is_hidden: bool,
    /// When to note the size, after a change.
    size_due: Option<Instant>,
    losses: Losses,
}

impl App {
    pub(super) fn new(launch: Launch, proxy: EventLoopProxy<Wake>) -> Self {
        let interrupter = proxy.clone();
        crate::signals::on_termination(move || {
            // With the event loop gone, the program is already ending, and may be saving.
            interrupter.send_event(Wake::Interrupt).ok();
        });
        Self { launch: Some(launch), proxy, open: None, failure: None, messages: Vec::new(), is_interrupted: false }
    }

    fn check(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.failure.get_or_insert(error);
            event_loop.exit();
        }
    }

    fn close(&mut self) {
        let Some(mut open) = self.open.take() else { return };
        // At a logout the display may be gone already, and Xlib ends a program that calls on it then.
        if !self.is_interrupted {
            open.note_size();
            open.window.set_visible(false);
        }
        let mut events = open.overlay.finish();
        let settings = &open.overlay.settings;
        events
            .extend(open.settings_file.as_mut().and_then(|file| file.due(settings).and_then(|_| file.write(settings))));
        self.messages.extend(events.iter().filter_map(Event::error_message));
        self.messages.extend(open.pacing.stats());
    }

    pub(super) fn finish(mut self) -> Result<Vec<String>> {
        self.close();
        self.failure.map_or(Ok(self.messages), Err)
    }
}

impl ApplicationHandler<Wake> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        let opened = Open::new(event_loop, launch, &self.proxy).map(|open| self.open = Some(open));
        self.check(event_loop, opened);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wake: Wake) {
        match (wake, &mut self.open) {
            (Wake::Draw(delay), Some(open)) if open.graphics.is_some() => open.pacing.want_frame(delay),
            (Wake::Draw(_), _) => {}
            (Wake::Interrupt, _) => {
                self.is_interrupted = true;
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        if event_loop.exiting() {
            return;
        }
        let outcome = open.handle(event_loop, &event);
        self.check(event_loop, outcome);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        // None of this waits for a redraw, which a hidden Wayland window never gets.
        open.serve_requests(event_loop);
        let mut outcome = Ok(());
        match (open.pacing.take_due(), &open.graphics) {
            (true, Some(_)) => open.window.request_redraw(),
            (true, None) => outcome = open.rebuild(event_loop),
            (false, _) => {}
        }
        if open.size_due.is_some_and(|due| due <= Instant::now()) {
            open.note_size();
        }
        let next = open.keep_settings().into_iter().chain(open.pacing.due()).chain(open.size_due).min();
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        self.check(event_loop, outcome);
    }

    /// The surface and the clipboard must go while the connection to the display is still there.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.close();
    }
}

/// In points, where that can be known before the window opens.
fn room_on_screen(event_loop: &ActiveEventLoop) -> Option<[u32; 2]> {
    // Wayland rounds a monitor's scale of 125% up to 200%, and fits the window to the screen by itself.
    #[cfg(target_os = "linux")]
    if winit::platform::wayland::ActiveEventLoopExtWayland::is_wayland(event_loop) {
        return None;
    }
    let screen = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next())?;
    let room = screen.size().to_logical::<u32>(screen.scale_factor());
    (room.height > 0).then(|| [room.width, room.height.saturating_sub(DESKTOP_FURNITURE)])
}

/// It stays hidden until its tabs, and so its title, are known.
fn create_window(event_loop: &ActiveEventLoop, settings: &Settings) -> Result<Arc<Window>> {
    let room = room_on_screen(event_loop).unwrap_or([u32::MAX; 2]);
    let attributes = Window::default_attributes()
        .with_visible(false)
        .with_inner_size(LogicalSize::<u32>::from([0, 1].map(|axis| settings.window_size[axis].min(room[axis]))))
        .with_min_inner_size(LogicalSize::new(320, 240))
        .with_maximized(settings.maximized)
        .with_window_icon(icon::icon());
    // The name that the desktop matches with lifescope.desktop, on X11 too.
    #[cfg(target_os = "linux")]
    let attributes =
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "lifescope", "lifescope");
    Ok(Arc::new(event_loop.create_window(attributes).context("the window cannot open")?))
}

/// A fresh egui, whose textures are all still to be sent to the device.
fn connect_egui(window: &Window, graphics: &Graphics, proxy: &EventLoopProxy<Wake>) -> egui_winit::State {
    let ctx = egui::Context::default();
    // For the scripts that the built-in fonts lack, such as Japanese.
    ctx.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
    let proxy = proxy.clone();
    ctx.set_request_repaint_callback(move |request| drop(proxy.send_event(Wake::Draw(request.delay))));
    let longest_side = graphics.gpu.device.limits().max_texture_dimension_2d as usize;
    let scale = Some(window.scale_factor() as f32);
    let mut state = egui_winit::State::new(ctx, ViewportId::ROOT, window, scale, None, Some(longest_side));
    // Whether Ctrl+C, X and V are for a text field is known only when their turn comes.
    state.set_clipboard_shortcuts(false);
    state
}

impl Open {
    fn new(event_loop: &ActiveEventLoop, launch: Launch, proxy: &EventLoopProxy<Wake>) -> Result<Self> {
        let folders = Folders::usual();
        let mut messages = Vec::new();
        let (settings_file, settings) =
            folders.as_ref().map(|it| SettingsFile::open(&it.settings, &mut messages)).unzip();
        let mut settings = settings.unwrap_or_default();
        settings.own_library = folders.as_ref().map(|it| it.library.clone());
        settings.searches = folders.as_ref().map(|it| it.searches.clone());

        settings.rule_folders = RuleFolders::usual(launch.rule_folders.clone());
        settings.script_folders = ScriptFolders::usual(&launch.rule_folders);
        let window = create_window(event_loop, &settings)?;
        let graphics = Graphics::new(&window, &event_loop.owned_display_handle(), launch.setup.adapter.as_deref())?;
        let setup = launch.setup.with_gpu(graphics.gpu.clone());
        let waker = proxy.clone();
        let wake = move || drop(waker.send_event(Wake::Draw(Duration::ZERO)));
        let recovery = folders.as_ref().map(|it| it.recovery.as_path());
        let workspace = Workspace::new(&setup, launch.engine, recovery, wake).with_rule_folders(launch.rule_folders);
        let mut overlay =
            Overlay::new(workspace, launch.tabs, demonstration::document, settings).map_err(anyhow::Error::msg)?;
        overlay.use_system_dialogs();
        messages.into_iter().for_each(|message| overlay.tell(message));
        launch.questions.into_iter().for_each(|question| overlay.ask_before_opening(question));
        launch.rule_files.into_iter().for_each(|text| overlay.install_rule(text));
        let title = overlay.title();
        window.set_title(&title);
        window.set_visible(true);
        // On X11 the window manager hears of this only from a window that is visible.
        if overlay.settings.maximized {
            window.set_maximized(true);
        }
        Ok(Self {
            overlay,
            input: connect_egui(&window, &graphics, proxy),
            graphics: Some(graphics),
            window,
            proxy: proxy.clone(),
            setup,
            settings_file,
            viewport: Default::default(),
            pacing: Pacing::new(launch.prints_stats),
            title,
            is_hidden: false,
            size_due: None,
            losses: Losses::default(),
        })
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) -> Result<()> {
        match event {
            // Not passed on: egui would ask for another frame, for ever.
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested => {
                self.overlay.ask_to_quit();
                // A hidden window may get no frame to ask in.
                self.window.set_minimized(false);
                self.pacing.want_frame(Duration::ZERO);
            }
            WindowEvent::Destroyed => {
                // A window that is gone has no size to ask for.
                self.size_due = None;
                event_loop.exit();
            }
            WindowEvent::Occluded(is_hidden) => self.is_hidden = *is_hidden,
            WindowEvent::Resized(_) => self.size_due = Some(Instant::now() + RESIZE_DELAY),
            _ => {}
        }
        if self.input.on_window_event(&self.window, event).repaint && self.graphics.is_some() {
            self.pacing.want_frame(Duration::ZERO);
        }
        Ok(())
    }

    fn note_size(&mut self) {
        if self.size_due.take().is_none() {
            return;
        }
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 || self.window.fullscreen().is_some() {
            return;
        }
        let settings = &mut self.overlay.settings;
        settings.maximized = self.window.is_maximized();
        if !settings.maximized {
            settings.window_size = size.to_logical::<u32>(self.window.scale_factor()).into();
        }
    }

    /// Writes the settings if it is time to, and gives the time if it is not.
    fn keep_settings(&mut self) -> Option<Instant> {
        let file = self.settings_file.as_mut()?;
        let due = file.due(&self.overlay.settings)?;
        if due <= Instant::now() {
            file.write(&self.overlay.settings).into_iter().for_each(|failure| self.overlay.tell(failure));
        }
        (due > Instant::now()).then_some(due)
    }

    fn redraw(&mut self) -> Result<()> {
        let Some(mut graphics) = self.graphics.take() else { return Ok(()) };
        self.pacing.begin_frame();
        let monitor_rate = || Some(self.window.current_monitor()?.refresh_rate_millihertz().unwrap_or(0));
        self.pacing.follow_monitor(Instant::now(), monitor_rate);

        let drawing = self.run_overlay();
        let drawn = graphics.draw(drawing);
        match drawn {
            Ok(true) => self.pacing.end_frame(),
            Ok(false) if self.is_hidden || self.window.is_minimized() == Some(true) => {}
            Ok(false) => self.pacing.want_frame(RETRY),
            Err(EngineError::DeviceLost(cause)) => return self.lose_device(graphics, &cause),
            Err(error) => self.overlay.tell(Event::Error(format!("The board cannot be drawn: {error}"))),
        }
        self.graphics = Some(graphics);
        Ok(())
    }

    fn run_overlay(&mut self) -> Drawing {
        let ctx = self.input.egui_ctx().clone();
        egui_winit::update_viewport_info(&mut self.viewport, &ctx, &self.window, false);
        let mut input = self.input.take_egui_input(&self.window);
        input.viewports.insert(ViewportId::ROOT, self.viewport.clone());
        self.overlay.admit(&ctx, &mut input.events, &mut || self.input.clipboard_text());
        let mut output = ctx.run_ui(input, |ui| self.overlay.show(ui));
        self.input.handle_platform_output(&self.window, output.platform_output);
        if let Some(root) = output.viewport_output.remove(&ViewportId::ROOT) {
            egui_winit::process_viewport_commands(
                &ctx,
                &mut self.viewport,
                root.commands,
                &self.window,
                &mut Vec::new(),
            );
        }
        let title = self.overlay.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        Drawing {
            scenes: [self.overlay.board_scene(), self.overlay.minimap_scene(), self.overlay.other_scene()],
            background: self.overlay.settings.theme.background,
            meshes: ctx.tessellate(output.shapes, output.pixels_per_point),
            textures: output.textures_delta,
            pixels_per_point: output.pixels_per_point,
        }
    }

    fn serve_requests(&mut self, event_loop: &ActiveEventLoop) {
        for request in self.overlay.take_requests() {
            self.pacing.want_frame(Duration::ZERO);
            match request {
                Request::ReadClipboard => self.overlay.take_clipboard(self.input.clipboard_text()),
                Request::TakePicture(path) => match self
                    .overlay
                    .board_scene()
                    .zip(self.graphics.as_mut())
                    .map(|(scene, graphics)| graphics.picture(&scene))
                {
                    Some(Ok(picture)) => self.overlay.save_picture(path, picture),
                    Some(Err(error)) => self.overlay.tell(Event::Error(format!("No picture was taken: {error}"))),
                    None => self.overlay.tell(Event::Error("There is no board to take a picture of yet.".into())),
                },
                #[cfg(target_os = "macos")]
                Request::Hide => winit::platform::macos::ActiveEventLoopExtMacOS::hide_application(event_loop),
                #[cfg(target_os = "macos")]
                Request::HideOthers => {
                    winit::platform::macos::ActiveEventLoopExtMacOS::hide_other_applications(event_loop)
                }
                #[cfg(not(target_os = "macos"))]
                Request::Hide | Request::HideOthers => {}
                Request::Quit => event_loop.exit(),
            }
        }
    }

    /// Fails once the device has been lost too often.
    fn lose_device(&mut self, graphics: Graphics, cause: &str) -> Result<()> {
        report_loss(cause);
        let outcome = self.losses.note_loss(&graphics.gpu);
        // The remains of a lost device may panic as they go, and there is nothing to do about that.
        catch_quietly(|| {
            self.overlay.forget_device();
            self.setup = self.setup.without_gpu();
            drop(graphics);
        })
        .ok();
        self.pacing.want_frame(Duration::ZERO);
        outcome
    }

    fn rebuild(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if self.losses.is_device_still_held() {
            self.pacing.want_frame(RELEASE_POLL);
            return Ok(());
        }
        let wait = match Graphics::new(&self.window, &event_loop.owned_display_handle(), self.setup.adapter.as_deref())
        {
            Ok(graphics) => self.losses.wait_for_card(graphics.gpu.is_software()).unwrap_or_else(|| {
                self.move_to(graphics);
                Duration::ZERO
            }),
            // After a reset or a suspend, the driver can take seconds to come back.
            Err(error) => {
                report_loss(&error.to_string());
                self.losses.note_failure()?
            }
        };
        self.pacing.want_frame(wait);
        Ok(())
    }

    fn move_to(&mut self, graphics: Graphics) {
        self.setup = self.setup.with_gpu(graphics.gpu.clone());
        self.overlay.move_to_device(self.setup.clone());
        let unread = self.input.egui_input_mut().take();
        self.input = connect_egui(&self.window, &graphics, &self.proxy);
        self.input.egui_input_mut().events = unread.events;
        self.graphics = Some(graphics);
    }
}

/// A fault of ours, such as a validation error, also counts as a loss, and must not go unseen.
fn report_loss(cause: &str) {
    writeln!(std::io::stderr(), "note: the graphics device was lost ({})", cause.replace(char::is_control, " ")).ok();
}
