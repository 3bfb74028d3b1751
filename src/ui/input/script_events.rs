//! Keys and clicks as the strings that Golly's scripts get from `getevent` and pass to `doevent`.

use egui::{Event, Key, Modifiers, PointerButton};

use super::queue::Surroundings;
use crate::ui::board::Navigator;

/// Every other key is called by its character, or `f1` and so on.
const NAMES: [(Key, &str); 14] = [
    (Key::Space, "space"),
    (Key::Home, "home"),
    (Key::End, "end"),
    (Key::PageUp, "pageup"),
    (Key::PageDown, "pagedown"),
    (Key::Insert, "insert"),
    (Key::Delete, "delete"),
    (Key::Backspace, "delete"),
    (Key::Tab, "tab"),
    (Key::Enter, "return"),
    (Key::ArrowLeft, "left"),
    (Key::ArrowRight, "right"),
    (Key::ArrowUp, "up"),
    (Key::ArrowDown, "down"),
];

/// `None` for a key that Golly has no name for, such as Shift.
fn name_of(key: Key) -> Option<String> {
    if let Some((_, name)) = NAMES.iter().find(|(own, _)| *own == key) {
        return Some((*name).into());
    }
    let name = key.symbol_or_name().to_lowercase().replace('−', "-");
    (name.len() == 1 || name.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok())).then_some(name)
}

fn spell(held: Modifiers) -> String {
    let names = [(held.alt, "alt"), (held.mac_cmd, "cmd"), (held.ctrl, "ctrl"), (held.shift, "shift")];
    let spelled: String = names.into_iter().filter_map(|(is_held, name)| is_held.then_some(name)).collect();
    if spelled.is_empty() { "none".into() } else { spelled }
}

pub(in crate::ui) fn take_escape(events: &mut Vec<Event>) -> bool {
    events.extract_if(.., |event| matches!(event, Event::Key { key: Key::Escape, pressed: true, .. })).count() > 0
}

/// Takes the keys, and the left button's clicks on the board. The other buttons are told of, and still pan.
pub(in crate::ui) fn take(
    events: &mut Vec<Event>,
    ctx: &egui::Context,
    surroundings: &Surroundings,
    navigator: &Navigator,
) -> Vec<String> {
    let has_keys = !ctx.text_edit_focused();
    let mut taken = Vec::new();
    let mut all = std::mem::take(events).into_iter().peekable();
    while let Some(event) = all.next() {
        match event {
            Event::Key { key, pressed: true, modifiers, .. } if has_keys => {
                // A sign goes by what is typed, which has used up the Shift.
                let is_sign = |next: &Event| matches!(next, Event::Text(text) if text.bytes().all(|it| it.is_ascii_punctuation()));
                taken.extend(match all.next_if(is_sign) {
                    Some(Event::Text(sign)) => {
                        Some(format!("key {sign} {}", spell(Modifiers { shift: false, ..modifiers })))
                    }
                    _ => name_of(key).map(|name| format!("key {name} {}", spell(modifiers))),
                });
                continue;
            }
            Event::Text(_) if has_keys => continue,
            Event::Key { key, pressed: false, .. } if has_keys => {
                taken.extend(name_of(key).map(|name| format!("kup {name}")))
            }
            Event::PointerButton { pos, button, pressed, modifiers } => {
                let names = [
                    (PointerButton::Primary, "left"),
                    (PointerButton::Middle, "middle"),
                    (PointerButton::Secondary, "right"),
                ];
                match names.into_iter().find(|(own, _)| *own == button) {
                    Some((_, name)) if !pressed => taken.push(format!("mup {name}")),
                    Some((_, name)) if surroundings.is_board(ctx, pos) => {
                        let cell = navigator.camera.cell_at(navigator.pixel_at(pos));
                        taken.push(format!("click {} {} {name} {}", cell.x, cell.y, spell(modifiers)));
                        if button == PointerButton::Primary {
                            continue;
                        }
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        events.push(event);
    }
    taken
}

/// What the window gets for the key of such an event as `key f shift`.
pub(in crate::ui) fn keys_of(event: &str) -> Vec<Event> {
    let ["key", name, held] = event.split(' ').collect::<Vec<_>>()[..] else { return Vec::new() };
    let command = held.contains("cmd") || (held.contains("ctrl") && !cfg!(target_os = "macos"));
    let modifiers = Modifiers { alt: held.contains("alt"), shift: held.contains("shift"), command, ..Modifiers::NONE };
    let key = Key::ALL.iter().find(|&&key| name_of(key).is_some_and(|own| own == name));
    let press = key.map(|&key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers });
    press.into_iter().chain((!command && !modifiers.alt).then(|| Event::Text(name.into()))).collect()
}

/// The pixel and the doublings of such an event as `zoomin 10 20`.
pub(in crate::ui) fn zoom_of(event: &str) -> Option<([f64; 2], f64)> {
    let [kind @ ("zoomin" | "zoomout"), x, y] = event.split(' ').collect::<Vec<_>>()[..] else { return None };
    let pixel = |text: &str| text.parse::<i32>().ok().map(f64::from);
    Some(([pixel(x)?, pixel(y)?], if kind == "zoomin" { 1.0 } else { -1.0 }))
}
