//! The command line. `docs/command-line.md` is its manual.

mod advance;
mod args;
mod bench;
mod census;
#[cfg(windows)]
mod console;
mod identify;
mod output;
mod render;
mod run;
mod script;
mod script_host;
mod search;
mod source;
mod terminal;

use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;
use serde::Serialize;

use crate::editor::Contents;
use crate::engine::{EngineError, describe_adapter, list_adapters};
use crate::formats::ReadError;
use crate::window;
use args::{Arguments, Command, EngineArgs, WindowArgs};
use source::Purpose;
use terminal::{is_closed_pipe, note, print, print_exactly, printable};

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    crate::engine::silence_caught_panics();
    terminal::start_log();
    let arguments = Arguments::from_command_line();
    let outcome = match arguments.command {
        None => open_window(&arguments.window),
        Some(Command::Run(args)) => run::run(&args),
        Some(Command::Render(args)) => render::render(&args),
        Some(Command::Identify(args)) => identify::identify(&args),
        Some(Command::Census(args)) => census::census(&args),
        Some(Command::Search(args)) => search::search(&args),
        Some(Command::Script(args)) => script::script(&args),
        Some(Command::Bench(args)) => bench::bench(&args),
        Some(Command::Adapters { json }) => adapters(json),
        Some(Command::Library { json }) => source::list_library(json),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "lifescope", &mut script);
            print_exactly(String::from_utf8_lossy(&script).trim_end())
        }
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            note(format!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn open_window(args: &WindowArgs) -> Result<()> {
    let mut tabs = Vec::new();
    let mut questions = Vec::new();
    let mut rule_files = Vec::new();
    if args.source.soup.is_some() {
        tabs.extend(args.source.read(Purpose::Window)?);
    } else if args.source.source.is_none() {
        tabs.extend(args.source.rule()?.map(Contents::empty));
    }
    for source in args.source.source.iter().chain(&args.more_sources) {
        match args.source.read_for_window(source) {
            Ok(Ok(patterns)) => tabs.extend(patterns),
            Ok(Err(question)) => questions.push(*question),
            Err(error) => match error.downcast_ref() {
                Some(ReadError::RuleFile { text, .. }) => rule_files.push(text.clone()),
                _ => return Err(error),
            },
        }
    }
    if tabs.is_empty() && !(questions.is_empty() && rule_files.is_empty()) {
        // A blank tab keeps the demonstration away. It gives way to the pattern, or takes the rule.
        tabs.push(Contents::default());
    }
    let EngineArgs { engine, setup } = &args.engine;
    let rule_folders = args.source.rules.clone();
    let launch = window::Launch {
        tabs,
        questions,
        rule_files,
        setup: setup.setup(),
        engine: *engine,
        rule_folders,
        prints_stats: args.stats,
    };
    #[cfg(windows)]
    if console::close_if_alone() {
        let messages = window::run(launch).inspect_err(|error| console::show_error(format!("{error:#}")))?;
        messages.into_iter().for_each(console::show_error);
        return Ok(());
    }
    window::run(launch).map(|messages| messages.iter().for_each(note))
}

#[derive(Serialize)]
struct Adapter {
    name: String,
    backend: String,
    software: bool,
    driver: String,
}

fn adapters(json: bool) -> Result<()> {
    let found = list_adapters();
    if found.is_empty() {
        return Err(EngineError::no_adapter().into());
    }
    if !json {
        return print(found.iter().map(describe_adapter).map(printable).collect::<Vec<_>>().join("\n"));
    }
    let describe = |info: &wgpu::AdapterInfo| Adapter {
        name: info.name.clone(),
        backend: info.backend.to_string(),
        software: info.device_type == wgpu::DeviceType::Cpu,
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
    };
    terminal::print_json(&serde_json::json!({ "adapters": found.iter().map(describe).collect::<Vec<_>>() }))
}
