//! Single cells and cell arrays.

use super::function::Function;
use crate::life::{Cells, Point, Rect};
use crate::script::cell_list::CellList;
use crate::script::session::Session;
use crate::script::value::{Arguments, Failure, Returned, flag, integers, nothing, rectangle};

pub(super) const FUNCTIONS: &[(&str, Function)] = &[
    ("getcell", |it, arguments| integers([it.universe.state(arguments.point()?)?])),
    ("setcell", |it, arguments| it.edit().set_state(arguments.point()?, arguments.integer()?).and(nothing())),
    ("getcells", get_cells),
    ("putcells", put_cells),
    ("parse", parse),
    ("transform", |_, arguments| CellList::read(arguments)?.transformed(arguments.point()?, arguments)?.returned()),
    ("join", join),
    ("evolve", evolve),
    ("hash", hash),
    ("getrect", |it, _| rectangle(it.universe.summary()?.bounds)),
    ("empty", |it, _| flag(it.universe.summary()?.population == 0)),
    ("getwidth", |it, _| integers([it.universe.rule().board().size().0])),
    ("getheight", |it, _| integers([it.universe.rule().board().size().1])),
];

fn list_of(it: &Session, cells: &Cells) -> Returned {
    CellList::of(cells, it.universe.rule().states(), it.memory_limit())?.returned()
}

/// The next argument as cells that the board could hold.
pub(super) fn read_cells(it: &Session, arguments: &mut Arguments) -> Result<Cells, Failure> {
    let list = CellList::read(arguments)?;
    Rect::around(list.cells.iter().map(|&(cell, _)| cell)).map(|area| it.universe.check_area(area)).transpose()?;
    let states = list.cells.into_iter().map(|(cell, state)| Ok((cell, it.universe.check_state(state)?)));
    Ok(Cells::from_states(states.collect::<Result<Vec<_>, Failure>>()?))
}

fn get_cells(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let Some(area) = arguments.rectangle()? else { return CellList::default().returned() };
    let cells = it.universe.cells(it.universe.check_area(area)?)?;
    list_of(it, &cells)
}

fn optional_offset(arguments: &mut Arguments) -> Result<Point, Failure> {
    Ok(Point::new(arguments.or(0, Arguments::integer)?, arguments.or(0, Arguments::integer)?))
}

fn put_cells(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let list = CellList::read(arguments)?.transformed(optional_offset(arguments)?, arguments)?;
    let top = i64::from(it.universe.rule().states()) - 1;
    // Each gives a cell's state from its own, the one in the list, and the rule's highest.
    let blend: fn(i64, i64, i64) -> i64 =
        match (&*arguments.or("or".into(), Arguments::text)?.to_lowercase(), list.has_states) {
            ("or", _) => |own, given, _| if given == 0 { own } else { given },
            ("copy", _) => |_, given, _| given,
            ("and", _) => |own, given, _| if own == given { own } else { 0 },
            ("xor", false) => |own, _, _| 1 - own,
            ("xor", true) => |own, given, top| if own ^ given > top { own } else { own ^ given },
            ("not", false) => |_, _, _| 0,
            ("not", true) => |_, given, top| top.saturating_sub(given),
            _ => return Err("the modes are or, xor, copy, and, and not".into()),
        };
    let stop = it.stop().clone();
    let universe = it.edit();
    for (cell, given) in list.cells {
        stop.check()?;
        let own = universe.state(cell)?;
        universe.set_state(cell, blend(own.into(), given, top))?;
    }
    nothing()
}

fn parse(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let list = CellList::parse(&arguments.text()?, it.memory_limit())?;
    list.transformed(optional_offset(arguments)?, arguments)?.returned()
}

fn join(_: &mut Session, arguments: &mut Arguments) -> Returned {
    let mut first = CellList::read(arguments)?;
    let second = CellList::read(arguments)?;
    first.cells.extend(second.cells);
    first.has_states |= second.has_states;
    first.returned()
}

fn evolve(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let cells = read_cells(it, arguments)?;
    let generations = u64::try_from(arguments.integer()?).map_err(|_| "the number of generations is negative")?;
    let evolved = it.evolve(cells, 0, generations)?;
    list_of(it, &evolved)
}

/// Golly's very values, since scripts such as oscar stop at a generation that depends on them.
fn hash(it: &mut Session, arguments: &mut Arguments) -> Returned {
    let area = it.universe.check_area(arguments.rectangle()?.ok_or("the rectangle is empty")?)?;
    let has_states = it.universe.rule().states() > 2;
    let mix = |hash: i32, value: i64| hash.wrapping_mul(1_000_003) ^ value as i32;
    let mut hash = 31_415_962;
    let cells = it.universe.cells(area)?;
    cells.try_for_each_state_run(|start, length, state| {
        (start.x..start.x + length as i64).try_for_each(|x| {
            hash = mix(mix(hash, start.y - area.top), x - area.left);
            hash = if has_states { mix(hash, state.into()) } else { hash };
            it.stop().check()
        })
    })?;
    integers([hash])
}
