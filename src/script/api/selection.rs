//! The selection and the clipboard.

use std::hash::{BuildHasher, RandomState};

use super::function::Function;
use crate::editor::carried;
use crate::engine::EngineError;
use crate::formats::{self, Language};
use crate::life::{Blend, Cells, Orientation, Point, Rect, Soup};
use crate::script::cell_list::CellList;
use crate::script::session::{Clip, Session};
use crate::script::value::{Arguments, Failure, Returned, Value, list, nothing, rectangle, text};

pub(super) const FUNCTIONS: &[(&str, Function)] = &[
    ("select", select),
    ("getselrect", |it, _| rectangle(it.layer.selection)),
    ("shrink", shrink),
    ("clear", |it, arguments| clear(it, arguments.integer()? == 0)),
    ("randfill", fill_at_random),
    ("flip", flip),
    ("rotate", rotate),
    ("advance", advance),
    ("copy", |it, _| copy(it)),
    ("cut", |it, _| copy(it).and_then(|_| clear(it, true))),
    ("paste", paste),
    ("getclip", get_clip),
    ("getclipstr", |it, _| text(it.host.clipboard(it.stop()))),
    ("setclipstr", set_clipboard),
];

pub(super) fn selection(it: &Session) -> Result<Rect, Failure> {
    Ok(it.layer.selection.ok_or("there is no selection")?)
}

fn select(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let area = arguments.rectangle()?.map(|area| it.universe.check_area(area)).transpose()?;
    it.select(area);
    nothing()
}

fn shrink(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let drops_empty = arguments.or(false, Arguments::flag)?;
    let bounds = it.universe.cells(selection(it)?)?.bounds();
    if bounds.is_some() || drops_empty {
        it.select(bounds);
    }
    nothing()
}

fn cells_on_side(it: &mut Session, is_inside: bool) -> Result<Cells, Failure> {
    let area = selection(it)?;
    match is_inside {
        true => Ok(it.universe.cells(area)?),
        false => Ok(it.universe.cells(Rect::WORLD)?.blend(&Cells::filled(area), Blend::Erase)),
    }
}

fn clear(it: &mut Session, is_inside: bool) -> Returned {
    let old = cells_on_side(it, is_inside)?;
    it.edit().exchange(old, Cells::default())?;
    nothing()
}

fn fill_at_random(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let percent @ 1..=100 = arguments.integer()? else { return Err("the percentage is from 1 to 100".into()) };
    let area = selection(it)?;
    let random = RandomState::new();
    let soup = Soup { area, density: percent as f64 / 100.0, seed: random.hash_one(()) };
    if soup.bytes() > it.memory_limit() {
        return Err(EngineError::MemoryLimit(it.memory_limit()).into());
    }
    let mut cells = soup.make(it.stop())?;
    let live_states = it.universe.rule().states() - 1;
    if live_states > 1 {
        let state_of = |cell: Point| 1 + (random.hash_one(cell) % u64::from(live_states)) as u8;
        let listed = CellList::of(&cells, 2, it.memory_limit())?.cells;
        cells = Cells::from_states(listed.into_iter().map(|(cell, _)| (cell, state_of(cell))));
    }
    let old = it.universe.cells(area)?;
    it.edit().exchange(old, cells)?;
    nothing()
}

/// Whatever lies in `to` is overwritten.
fn turn_selection(it: &mut Session, turn: Orientation, to: Rect) -> Returned {
    let area = selection(it)?;
    let lifted = it.universe.cells(area)?;
    let turned = carried(&lifted, area, turn, to.corner())?;
    let old = lifted.blend(&it.universe.cells(to)?, Blend::Or);
    it.edit().exchange(old, turned)?;
    it.select(Some(to));
    nothing()
}

fn flip(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let turn = if arguments.integer()? == 0 { Orientation::FLIP_X } else { Orientation::FLIP_Y };
    turn_selection(it, turn, selection(it)?)
}

fn rotate(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let turn = if arguments.integer()? == 0 { Orientation::CLOCKWISE } else { Orientation::ANTICLOCKWISE };
    let area = selection(it)?;
    let shift = ((area.width() - 1) / 2) as i64 - ((area.height() - 1) / 2) as i64;
    let to = Rect::at(area.corner().offset(shift, -shift), area.height(), area.width());
    if it.universe.check_area(to).is_err() {
        it.note("rotate has done nothing, since the selection would have left the board".into());
        return nothing();
    }
    turn_selection(it, turn, to)
}

fn advance(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let is_inside = arguments.integer()? == 0;
    let generations = arguments.integer()?.max(0) as u64;
    let mask = Cells::filled(selection(it)?);
    let old = cells_on_side(it, is_inside)?;
    let mut cells = old.clone();
    for ahead in 0..generations {
        cells = it.evolve(cells, ahead, 1)?.blend(&mask, if is_inside { Blend::Keep } else { Blend::Erase });
    }
    it.edit().exchange(old, cells)?;
    nothing()
}

fn clip_of(cells: &Cells, area: Rect, states: u16) -> Result<Clip, Failure> {
    let cells = cells.moved(-area.left, -area.top).ok_or(EngineError::PAST_THE_WORLD)?;
    Ok(Clip { area: Rect::at(Point::default(), area.width(), area.height()), cells, states })
}

fn copy(it: &mut Session) -> Returned {
    let area = selection(it)?;
    let cells = it.universe.cells(area)?;
    let rule = it.universe.rule();
    let text = formats::rle_of_area(&cells, area, rule, it.stop()).map_err(|error| error.to_string())?;
    it.clip = Some((text.clone(), clip_of(&cells, area, rule.states())?));
    it.clipboard_text = None;
    it.host.set_clipboard(text);
    nothing()
}

fn set_clipboard(it: &mut Session, arguments: &mut Arguments) -> Returned {
    it.host.set_clipboard(it.clipboard_text.insert(arguments.text()?).clone());
    nothing()
}

fn read_clip(it: &mut Session) -> Result<Clip, Failure> {
    let text = it.host.clipboard(it.stop());
    if let Some((_, clip)) = it.clip.as_ref().filter(|(known, _)| *known == text) {
        return Ok(clip.clone());
    }
    let loaded = formats::read(text.as_bytes(), &it.read_options());
    let loaded = loaded.map_err(|error| format!("the clipboard: {error}"))?;
    let pattern = loaded.pattern;
    let area = loaded.frame.into_iter().chain(pattern.cells.bounds()).reduce(Rect::union);
    let clip = clip_of(&pattern.cells, area.ok_or("the clipboard's pattern is empty")?, pattern.rule.states())?;
    loaded.notes.into_iter().for_each(|note| it.note(format!("the clipboard: {note}")));
    it.clip = Some((text, clip.clone()));
    Ok(clip)
}

fn get_clip(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let clip = read_clip(it)?;
    let [width, height] = [clip.area.width(), clip.area.height()].map(|side| side as i64);
    let items = CellList::of(&clip.cells, clip.states, it.memory_limit())?.into_items();
    match arguments.language {
        Language::Lua => Ok(vec![Value::Integer(width), Value::Integer(height), Value::list(items)]),
        Language::Python => list([width, height].into_iter().chain(items).collect()),
    }
}

fn paste(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let at = arguments.point()?;
    let mode = arguments.text()?.to_lowercase();
    let clip = read_clip(it)?;
    let rule = it.universe.rule();
    let given = rule.admitted(&clip.cells.moved(at.x, at.y).ok_or(EngineError::PAST_THE_WORLD)?);
    let Some(area) = clip.area.moved(at.x, at.y).intersection(rule.board().area()) else { return nothing() };
    let states = rule.states();
    let old = it.universe.cells(area)?;
    let new = match &*mode {
        "or" => old.blend(&given, Blend::Or),
        "copy" => given,
        "and" => old.blend(&old.differing_from(&given), Blend::Erase),
        "xor" if states == 2 => old.blend(&given, Blend::Xor),
        "xor" => {
            // Two states are combined bit by bit, unless the rule has no such state.
            let both = CellList::of(&old.blend(&given, Blend::Keep), states, it.memory_limit())?.cells;
            let combined = both.into_iter().map(|(cell, own)| (cell, own as u8, own as u8 ^ given.state(cell)));
            let combined = combined.map(|(cell, own, new)| (cell, if u16::from(new) < states { new } else { own }));
            old.blend(&given, Blend::Xor).blend(&Cells::from_states(combined), Blend::Or)
        }
        _ => return Err("the modes are or, xor, copy and and".into()),
    };
    it.edit().exchange(old, new)?;
    nothing()
}
