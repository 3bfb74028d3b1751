//! The camera, colours and options.

use std::ops::RangeInclusive;

use super::function::Function;
use super::running::ALGORITHMS;
use super::selection::selection;
use crate::life::{Point, Rect};
use crate::script::host::{Viewpoint, Wish};
use crate::script::session::Session;
use crate::script::value::{Arguments, Failure, Returned, flag, grouped, integers, list, nothing, parse_grouped, text};

pub(super) const FUNCTIONS: &[(&str, Function)] = &[
    ("update", |it, _| Ok(it.publish().map(|()| Vec::new())?)),
    ("autoupdate", |it, arguments| arguments.flag().map(|is_on| it.updates_itself = is_on).and(nothing())),
    ("fit", fit),
    ("fitsel", |it, _| fit_to(it, selection(it)?)),
    ("visrect", |it, arguments| flag(it.viewpoint().shows(arguments.rectangle()?.ok_or("the rectangle is empty")?))),
    ("setpos", set_position),
    ("getpos", get_position),
    ("setmag", set_magnification),
    ("getmag", |it, _| integers([it.viewpoint().pixels_per_cell.log2().floor() as i64])),
    ("getview", |it, _| integers(it.viewpoint().size)),
    ("setcursor", set_cursor),
    ("getcursor", |it, _| text(&it.preferences.cursor)),
    ("setcolors", set_state_colours),
    ("getcolors", get_state_colours),
    ("setcolor", set_named_colour),
    ("getcolor", |it, arguments| integers(named_colour(it, &arguments.text()?)?)),
    ("setoption", set_option),
    ("getoption", |it, arguments| integers([option(it, &arguments.text()?)?.value])),
    ("settitle", |it, arguments| arguments.text().map(|title| it.wish(Wish::Title(title))).and(nothing())),
];

fn fit_to(it: &mut Session, area: Rect) -> Returned {
    let fitted = it.viewpoint().fitted_to(area);
    it.look_at(fitted);
    nothing()
}

fn fit(it: &mut Session, _: &mut Arguments) -> Returned {
    let bounds = it.universe.summary()?.bounds;
    fit_to(it, bounds.unwrap_or(Rect::new(0, 0, 0, 0)))
}

fn set_position(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let centre = Point::new(parse_grouped(&arguments.text()?)?, parse_grouped(&arguments.text()?)?);
    if !Rect::WORLD.contains(centre) {
        return Err("that is past the limit of 2^62".into());
    }
    let viewpoint = Viewpoint { centre, ..it.viewpoint() };
    it.look_at(viewpoint);
    nothing()
}

fn get_position(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let separator = arguments.text_or_empty()?;
    let centre = it.viewpoint().centre;
    Ok(vec![grouped(centre.x, &separator), grouped(centre.y, &separator)])
}

fn set_magnification(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let pixels_per_cell = (arguments.integer()? as f64).clamp(-62.0, Viewpoint::MAX_MAGNIFICATION).exp2();
    let viewpoint = Viewpoint { pixels_per_cell, ..it.viewpoint() };
    it.look_at(viewpoint);
    nothing()
}

fn set_cursor(it: &mut Session, arguments: &mut Arguments) -> Returned {
    const CURSORS: [&str; 6] = ["Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out"];
    let name = arguments.text()?;
    let known = CURSORS.into_iter().find(|known| known.eq_ignore_ascii_case(&name));
    let known = known.ok_or_else(|| format!("the cursors are {}", CURSORS.join(", ")))?;
    it.wish(Wish::Cursor(known.into()));
    text(std::mem::replace(&mut it.preferences.cursor, known.into()))
}

fn colour_of(parts: &[i64]) -> Result<[u8; 3], Failure> {
    let part = |index: usize| u8::try_from(parts[index]).map_err(|_| "red, green and blue are from 0 to 255");
    Ok([part(0)?, part(1)?, part(2)?])
}

fn set_state_colours(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let items = arguments.list()?;
    let states = usize::from(it.universe.rule().states());
    let mut chosen = it.layer.colouring.chosen;
    match items.len() {
        0 => chosen = [None; 256],
        6 => {
            let (first, last) = (colour_of(&items)?, colour_of(&items[3..])?);
            let steps = (states - 2).max(1) as i32;
            for (step, colour) in (0..).zip(&mut chosen[1..states]) {
                let between =
                    |from: u8, to: u8| (i32::from(from) + (i32::from(to) - i32::from(from)) * step / steps) as u8;
                *colour = Some(std::array::from_fn(|part| between(first[part], last[part])));
            }
        }
        length if length % 4 == 0 => {
            for item in items.chunks(4) {
                let colour = Some(colour_of(&item[1..])?);
                match item[0] {
                    -1 => chosen[1..states].fill(colour),
                    state => chosen[usize::from(it.universe.check_state(state)?)] = colour,
                }
            }
        }
        _ => return Err("the list has 6 numbers, or 4 for each state".into()),
    }
    it.layer.colouring.chosen = chosen;
    it.wish(Wish::Colours(it.universe.rule().clone(), it.layer.colouring.clone()));
    nothing()
}

fn get_state_colours(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let rule = it.universe.rule();
    let states = match arguments.or(-1, Arguments::integer)? {
        -1 => 0..=(rule.states() - 1) as u8,
        state => it.universe.check_state(state).map(|state| state..=state)?,
    };
    let mut colours = it.layer.colouring.over(rule.palette());
    let of_theme = &it.preferences.colours[..if rule.states() == 2 { 2 } else { 1 }];
    for (state, &usual) in of_theme.iter().enumerate() {
        colours[state] = it.layer.colouring.chosen[state].unwrap_or(usual);
    }
    list(states.flat_map(|state| [state].into_iter().chain(colours[usize::from(state)])).map(i64::from).collect())
}

/// The colours of Golly's own window, which are only remembered.
fn named_colour(it: &Session, name: &str) -> Result<[u8; 3], Failure> {
    let usual = match name {
        "border" => [128, 128, 128],
        "paste" => [255, 0, 0],
        "select" => [75, 175, 0],
        _ if ALGORITHMS.contains(&name) => [255; 3],
        _ => return Err("the colours are border, paste, select, and one for each algorithm".into()),
    };
    Ok(it.named_colours.get(name).copied().unwrap_or(usual))
}

fn set_named_colour(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let name = arguments.text()?;
    let old = named_colour(it, &name)?;
    let colour = colour_of(&[arguments.integer()?, arguments.integer()?, arguments.integer()?])?;
    it.note(format!("setcolor only remembers the colour `{name}`, which Lifescope takes from its theme"));
    it.named_colours.insert(name, colour);
    integers(old)
}

struct Setting {
    name: &'static str,
    value: i64,
    range: RangeInclusive<i64>,
}

const OPTIONS_ON: &str = "restoreview savexrle showboldlines showeditbar showfiles showgrid showlayerbar showpopulation \
    showprogress showscrollbars showstatusbar showtoolbar switchlayers synccursors";
const OPTIONS_OFF: &str = "autofit fullscreen hyperspeed showallstates showcellborders showexact showhashinfo showicons \
    showoverlay showtimeline smartscale stacklayers swapcolors syncviews tilelayers";
const NUMBERS: [Setting; 5] = [
    Setting { name: "boldspacing", value: 10, range: 2..=1000 },
    Setting { name: "maxdelay", value: 2000, range: 0..=5000 },
    Setting { name: "mindelay", value: 250, range: 0..=5000 },
    Setting { name: "opacity", value: 80, range: 1..=100 },
    Setting { name: "showbuttons", value: 1, range: 0..=4 },
];

fn option(it: &Session, name: &str) -> Result<Setting, Failure> {
    if name == "drawingstate" {
        let top = i64::from(it.universe.rule().states()) - 1;
        return Ok(Setting { name: "drawingstate", value: top.min(it.layer.paint_state.into()), range: 0..=top });
    }
    let switches =
        |names: &'static str, value| names.split_whitespace().map(move |name| Setting { name, value, range: 0..=1 });
    let found =
        switches(OPTIONS_ON, 1).chain(switches(OPTIONS_OFF, 0)).chain(NUMBERS).find(|option| option.name == name);
    let found = found.ok_or_else(|| format!("there is no option `{name:.40}`"))?;
    Ok(Setting { value: it.preferences.options.get(name).copied().unwrap_or(found.value), ..found })
}

fn set_option(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let Setting { name, value: old, range } = option(it, &arguments.text()?)?;
    let value = arguments.integer()?.clamp(*range.start(), *range.end());
    it.preferences.options.insert(name, value);
    match name {
        "drawingstate" => {
            it.layer.paint_state = value as u8;
            it.wish(Wish::PaintState(value as u8));
        }
        "autofit" => it.wish(Wish::KeepInView(value == 1)),
        "showgrid" => it.wish(Wish::Grid(value == 1)),
        "showicons" => it.wish(Wish::Icons(value == 1)),
        "fullscreen" => it.wish(Wish::FullScreen(value == 1)),
        "stacklayers" | "tilelayers" | "swapcolors" | "hyperspeed" if value == 1 && it.host.has_window() => {
            it.note(format!("the option `{name}` is only remembered; see Scripts in the manual"));
        }
        _ => {}
    }
    integers([old])
}
