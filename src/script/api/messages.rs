//! Messages, questions, events, and the script's own end.

use std::time::{Duration, Instant};

use super::function::Function;
use crate::script::host::Question;
use crate::script::session::{Ending, Session};
use crate::script::value::{ABORT, Arguments, Returned, Value, nothing, text};

pub(super) const FUNCTIONS: &[(&str, Function)] = &[
    ("show", |it, arguments| show(it, arguments.text()?, false)),
    ("error", |it, arguments| show(it, arguments.text()?, true)),
    ("note", |it, arguments| note(it, arguments, false)),
    ("warn", |it, arguments| note(it, arguments, true)),
    ("getstring", get_string),
    ("savechanges", save_changes),
    ("exit", exit),
    ("continue", go_on),
    ("check", |it, arguments| arguments.flag().map(|checks| it.puts_off_stop = !checks).and(nothing())),
    ("getevent", |it, arguments| text(it.host.next_event(arguments.or(true, Arguments::flag)?).unwrap_or_default())),
    ("doevent", perform_event),
    ("getkey", get_key),
    ("dokey", perform_key),
    ("getxy", get_pointer),
    ("sleep", sleep),
    ("millisecs", |it, _| Ok(vec![Value::Float(it.began.elapsed().as_secs_f64() * 1000.0)])),
];

fn show(it: &mut Session, message: String, is_error: bool) -> Returned {
    if it.status.as_ref() != Some(&message) {
        it.host.show(&message, is_error);
        it.status = Some(message);
    }
    nothing()
}

fn note(it: &mut Session, arguments: &mut Arguments, is_warning: bool) -> Returned {
    let text = arguments.text()?;
    let can_cancel = arguments.or(true, Arguments::flag)?;
    match it.ask(Question::Note { text, is_warning })? {
        None if can_cancel => Err(ABORT.into()),
        _ => nothing(),
    }
}

fn get_string(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let prompt = arguments.text()?;
    let suggestion = arguments.text_or_empty()?;
    let title = arguments.text_or_empty()?;
    text(it.ask(Question::Text { title, prompt, suggestion })?.ok_or(ABORT)?)
}

fn save_changes(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let question = Question::SaveChanges { title: arguments.text()?, text: arguments.text()? };
    text(it.ask(question)?.filter(|answer| answer == "yes" || answer == "no").unwrap_or("cancel".into()))
}

fn exit(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let message = arguments.text_or_empty()?;
    if !message.is_empty() {
        show(it, message, false)?;
    }
    Err(ABORT.into())
}

/// The message is that of an error which the script has caught, and it counts once the script has tidied up.
fn go_on(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let message = arguments.text()?;
    it.ending = (!message.is_empty() && !message.contains(ABORT)).then_some(Ending::Failed(message));
    nothing()
}

fn perform_event(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let event = arguments.text()?;
    match event.split(' ').next() {
        Some("") => {}
        Some("key" | "kup" | "click" | "mup" | "zoomin" | "zoomout" | "file") => it.host.perform_event(event),
        _ => return Err(format!("`{event:.40}` is no event").into()),
    }
    nothing()
}

/// The characters that `getkey` and `dokey` have for keys with names.
const NAMED_KEYS: [(&str, &str); 4] = [("space", " "), ("return", "\r"), ("tab", "\t"), ("delete", "\x08")];

fn get_key(it: &mut Session, _: &mut Arguments) -> Returned {
    let event = it.host.next_event(true).unwrap_or_default();
    let ["key", name, held] = event.split(' ').collect::<Vec<_>>()[..] else { return text("") };
    match NAMED_KEYS.into_iter().find(|(own, _)| *own == name) {
        Some((_, character)) => text(character),
        None if name.len() > 1 => text(""),
        None => text(if held.contains("shift") { name.to_uppercase() } else { name.into() }),
    }
}

fn perform_key(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let key = arguments.text()?;
    let name = NAMED_KEYS
        .into_iter()
        .find(|(_, character)| *character == key)
        .map_or(key.to_lowercase(), |(name, _)| name.into());
    if !key.is_empty() {
        it.host
            .perform_event(format!("key {name} {}", if key.contains(char::is_uppercase) { "shift" } else { "none" }));
    }
    nothing()
}

fn get_pointer(it: &mut Session, _: &mut Arguments) -> Returned {
    let cell = it.host.pointer().filter(|&cell| it.universe.rule().board().area().contains(cell));
    text(cell.map(|cell| format!("{} {}", cell.x, cell.y)).unwrap_or_default())
}

fn sleep(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let length = Duration::from_millis(arguments.integer()?.max(0) as u64);
    let began = Instant::now();
    while let Some(rest) = length.checked_sub(began.elapsed()) {
        it.stop().check()?;
        std::thread::sleep(rest.min(Duration::from_millis(10)));
    }
    nothing()
}
