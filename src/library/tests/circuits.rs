//! Eaters, reflectors, conduits and converters act on the signal that they come with, and recover.

use super::parts::{Finder, Runner, at_origin, cells_of, copies, heading, rewound, with, without};
use crate::library::claim::{Conduit, Reflector};
use crate::library::{Claim, Entry, entries};
use crate::life::{Blend, Cells, Orientation, Point};

/// Long enough for any entry to recover, and for its output to fly clear.
const RECOVERY: u64 = 1000;
/// The age at which a Herschel has shed its first glider.
const SHEDDING: u64 = 21;

/// Splits an entry into its one input and the rest.
fn input_and_rest(entry: &Entry, finder: &Finder) -> (Cells, Cells) {
    let inputs = finder.all(&entry.pattern.cells);
    assert_eq!(inputs.len(), 1, "{} needs one input", entry.name());
    (inputs[0].clone(), without(&entry.pattern.cells, &inputs[0]))
}

/// Checks that the rest has this period, and that the ship could have flown in from afar.
fn assert_poised(life: &mut Runner, name: &str, ship: &Cells, rest: &Cells, period: u64) {
    assert_eq!(life.period(rest, period), Some(period), "{name}");
    let flight = 400_u64.next_multiple_of(period);
    let earlier = with(rest, &rewound(life, ship, flight));
    assert_eq!(life.after(&earlier, flight), with(rest, ship), "{name}: the way in is not clear");
}

#[test]
fn eaters_eat_their_ship_and_recover() {
    let mut life = Runner::life();
    for entry in entries() {
        let Claim::Eats { period, ship } = &entry.claim else { continue };
        let (ship, eater) = input_and_rest(entry, &Finder::new(ship));
        assert_poised(&mut life, entry.name(), &ship, &eater, *period);
        assert_eq!(life.after(&entry.pattern.cells, RECOVERY.next_multiple_of(*period)), eater, "{}", entry.name());
    }
}

#[test]
fn bare_eaters_swallow_gliders_on_the_lanes_described() {
    let mut life = Runner::life();
    // For each side that takes any glider, how many lanes do.
    let mut lanes = |name: &str| -> Vec<usize> {
        let turns = [Orientation::default(), Orientation::FLIP_X];
        let turns = turns.map(|turn| cells_of(name).oriented(turn));
        let sides = turns.iter().flat_map(|eater| [at_origin(eater), at_origin(&eater.oriented(Orientation::FLIP_Y))]);
        let count = |eater: Cells| {
            let gliders = (-16..16).map(|lane| cells_of("glider").moved(lane - 20, -20).unwrap());
            gliders.filter(|glider| life.after(&with(&eater, glider), 256) == eater).count()
        };
        sides.map(count).filter(|&count| count > 0).collect()
    };
    for entry in entries().iter().filter(|entry| entry.group == "Eaters") {
        if matches!(entry.claim, Claim::Repeats { .. }) {
            assert!(!lanes(entry.name()).is_empty(), "{}", entry.name());
        }
    }
    assert!(lanes("eater 2").contains(&4));
    assert_eq!(lanes("eater 5").len(), 2);
}

/// The colour, on a chessboard, of the leading cell in the phase that is a turn of `bo$2bo$3o`.
fn colour(life: &mut Runner, glider: &Cells) -> i64 {
    let mut turns = vec![cells_of("glider").clone()];
    for turn in 0..3 {
        turns.push(turns[turn].oriented(Orientation::CLOCKWISE));
    }
    let is_a_turn = |phase: &Cells| turns.iter().any(|turn| at_origin(turn) == at_origin(phase));
    let phase = (0..4).map(|phase| life.after(glider, phase)).find(is_a_turn).unwrap();
    let step = heading(life, glider);
    let leading = phase.points().into_iter().max_by_key(|cell| cell.x * step.x + cell.y * step.y).unwrap();
    (leading.x + leading.y).rem_euclid(2)
}

#[test]
fn reflectors_turn_gliders_and_recover_in_their_repeat_time() {
    let mut life = Runner::life();
    let gliders = Finder::new("glider");
    for entry in entries() {
        let name = entry.name();
        let Claim::Reflects(Reflector { degrees, keeps_colour, period, repeat_time, one_in }) = entry.claim else {
            continue;
        };
        let (glider, reflector) = input_and_rest(entry, &gliders);
        assert_poised(&mut life, name, &glider, &reflector, period);

        let outputs = gliders.all(&life.after(&entry.pattern.cells, RECOVERY));
        assert_eq!(outputs.len(), 1, "{name}");
        let [from, to] = [&glider, &outputs[0]].map(|glider| heading(&mut life, glider));
        assert_eq!(90 - 45 * (from.x * to.x + from.y * to.y), degrees as i64, "{name}");
        assert_eq!(colour(&mut life, &glider) == colour(&mut life, &outputs[0]), keeps_colour, "{name}");

        let mut turns_stream = |turned: u64, spacing: u64| {
            let stream = (0..turned * one_in).map(|index| rewound(&mut life, &glider, index * spacing));
            let start = stream.fold(reflector.clone(), |all, glider| with(&all, &glider));
            let end = life.after(&start, (turned * one_in * spacing + RECOVERY).next_multiple_of(period));
            gliders.count_beside(&end, &reflector) == Some(turned)
        };
        for spacing in (0..3).map(|more| repeat_time + more * period) {
            assert!(turns_stream(3, spacing), "{name} fails at a spacing of {spacing}");
        }
        assert!(!turns_stream(3, repeat_time - period), "{name} recovers sooner");
    }
}

/// A Herschel that heads to the right, as conduits are named for, with the middle of its bar at the origin.
fn standard_herschel() -> Vec<Point> {
    [(-1, -2), (-1, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (1, 1)].map(|(x, y)| Point::new(x, y)).into()
}

fn turned(cell: Point, turn: &str) -> Point {
    let (x, y) = (cell.x, if turn.ends_with('x') { -cell.y } else { cell.y });
    match turn.trim_end_matches('x') {
        "F" => Point::new(x, y),
        "R" => Point::new(-y, x),
        "B" => Point::new(-x, -y),
        "L" => Point::new(y, -x),
        _ => panic!("{turn} is no turn"),
    }
}

#[test]
fn conduits_move_a_herschel_and_recover() {
    let mut life = Runner::life();
    let gliders = Finder::new("glider");
    let herschel: Cells = standard_herschel().into_iter().collect();
    for entry in entries() {
        let name = entry.name();
        let Claim::Conducts(Conduit { ref turn, generations, offset, repeat_time, gliders: escaping }) = entry.claim
        else {
            continue;
        };
        assert_eq!(name, format!("{turn}{generations}"));
        let cells = &entry.pattern.cells;

        // A dependent conduit acts on its input before that has become a Herschel.
        let inputs = [(&herschel, 0), (cells_of("Herschel great-grandparent"), 3)];
        let (input, lead) = inputs.iter().find_map(|(shape, lead)| Some((copies(cells, shape).pop()?, *lead))).unwrap();
        let conduit = without(cells, &input);
        assert_eq!(life.after(&conduit, 1), conduit, "{name}");
        let corner = copies(&life.after(&input, lead), &herschel)[0].bounds().unwrap().corner();
        let middle = corner.offset(1 + offset.0, 2 + offset.1);
        let output: Cells =
            herschel.points().iter().map(|&cell| turned(cell, turn).offset(middle.x, middle.y)).collect();

        // The output is taken away as the next conduit would take it, but its glider still crosses this one.
        let shed = gliders.all(&life.after(&output, SHEDDING)).pop().unwrap();
        let arrival = lead + generations;
        let edits = [(0, &input, Blend::Or), (arrival, &output, Blend::Erase), (arrival + SHEDDING, &shed, Blend::Or)];

        for starts in [vec![0], vec![0, repeat_time]] {
            let from = |start: &u64| edits.map(|(time, part, blend)| (start + time, part, blend));
            let mut edits: Vec<_> = starts.iter().flat_map(from).collect();
            edits.sort_by_key(|(time, ..)| *time);
            let mut now = 0;
            let mut state = conduit.clone();
            for (time, part, blend) in edits {
                state = life.after(&state, time - now);
                now = time;
                assert!(blend == Blend::Or || copies(&state, part).contains(part), "{name} has no output at {time}");
                state = state.blend(part, blend);
            }
            let escaped = gliders.count_beside(&life.after(&state, RECOVERY), &conduit);
            assert_eq!(escaped, Some(escaping * starts.len() as u64), "{name} with inputs at {starts:?}");
        }
    }
}

#[test]
fn converters_make_their_output_and_recover() {
    let mut life = Runner::life();
    for entry in entries() {
        let name = entry.name();
        let Claim::Converts { generation, count, input, output } = &entry.claim else { continue };
        let (_, converter) = input_and_rest(entry, &Finder::new(input));
        assert_eq!(life.after(&converter, 1), converter, "{name}");
        let state = life.after(&entry.pattern.cells, *generation);
        let outputs = Finder::new(output).all(&state);
        assert_eq!(outputs.len() as u64, *count, "{name}");
        let rest = outputs.iter().fold(state, |rest, output| without(&rest, output));
        assert_eq!(life.after(&rest, RECOVERY), converter, "{name}");
    }
}
