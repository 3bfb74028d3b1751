//! Rule files: what they compile to, and how damaged and oversized ones are refused.

mod naive;

use lifescope::engine::{EngineKind, EngineSetup};
use lifescope::life::{Board, Cells, Point, Rect, Rule, Start};
use proptest::prelude::*;

use crate::support::*;

/// Where the `golly` package keeps its rule files.
const GOLLY_RULES: &str = "/usr/share/golly/Rules";
const SIDE: i64 = 12;
const HEAD: &str = "@RULE Test\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n";
const TREE: &str = "@RULE Test\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n\
                    1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 5\n4 4 5\n5 6 7\n";

fn on_torus(text: &str) -> Rule {
    Rule::from_file(&format!("Test:T{SIDE},{SIDE}"), text, None).unwrap_or_else(|error| panic!("{error}"))
}

fn refusal(text: &str) -> String {
    Rule::from_file("Test", text, None).unwrap_err().to_string()
}

fn stepped(cells: &Cells, rule: &Rule) -> Cells {
    let mut engine = loaded(&EngineSetup::default(), EngineKind::Reference, &Start::new(cells.clone(), rule, 0));
    engine.advance(1).unwrap();
    engine.cells(Rect::WORLD).unwrap()
}

fn torus_cells() -> impl Iterator<Item = Point> {
    (-SIDE / 2..SIDE / 2).flat_map(|y| (-SIDE / 2..SIDE / 2).map(move |x| Point::new(x, y)))
}

fn random_bytes() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(any::<u8>(), (SIDE * SIDE) as usize)
}

fn filled_torus(bytes: &[u8], states: u16) -> Cells {
    Cells::from_states(torus_cells().zip(bytes.iter().map(|&byte| (u16::from(byte) % states) as u8)))
}

/// The next state of a centre with these neighbours to the north, east, south and west.
fn next_state(text: &str, states: [u8; 5]) -> u8 {
    let places = [(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)].map(|(x, y)| Point::new(x, y));
    stepped(&Cells::from_states(places.into_iter().zip(states)), &on_torus(text)).state(places[0])
}

fn golly_file(name: &str) -> String {
    std::fs::read_to_string(format!("{GOLLY_RULES}/{name}.rule")).expect("this test needs Golly's rule files")
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_compiled_table_agrees_with_trying_each_line(table in naive::tables(), bytes in random_bytes()) {
        let cells = filled_torus(&bytes, table.states.into());
        let rule = on_torus(&table.text());
        let wrap = |place: i64| (place + SIDE / 2).rem_euclid(SIDE) - SIDE / 2;
        let expected = Cells::from_states(torus_cells().map(|cell| {
            let state_at = |&(dx, dy): &(i64, i64)| cells.state(Point::new(wrap(cell.x + dx), wrap(cell.y + dy)));
            let ring: Vec<u8> = table.neighbourhood.ring.iter().map(state_at).collect();
            (cell, table.next_state(cells.state(cell), &ring))
        }));
        prop_assert_eq!(stepped(&cells, &rule).states(), expected.states(), "{}", table.text());
    }

    #[test]
    fn a_table_has_the_symmetries_that_it_reports(table in naive::tables(), bytes in random_bytes()) {
        let Ok(rule) = Rule::from_file("Test", &table.text(), None) else {
            prop_assert_ne!(table.next_state(0, &vec![0; table.neighbourhood.ring.len()]), 0);
            return Ok(());
        };
        let cells = filled_torus(&bytes, table.states.into());
        let at_origin = |cells: Cells| cells.placed_at(Point::default());
        for turn in rule.symmetries() {
            let turned_first = at_origin(stepped(&cells.oriented(turn), &rule));
            prop_assert_eq!(turned_first, at_origin(stepped(&cells, &rule).oriented(turn)));
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_gives_a_rule_that_runs(
        text in prop_oneof![naive::tables().prop_map(|table| table.text()), Just(TREE.to_owned())],
        damage in prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, "[-0-9a-z,={}#@:é \r\n]{0,4}"), 1..4),
        bytes in random_bytes(),
    ) {
        let mut letters: Vec<char> = text.chars().collect();
        for (place, removed, inserted) in damage {
            let start = place.index(letters.len());
            letters.splice(start..(start + removed).min(letters.len()), inserted.chars());
        }
        match Rule::from_file(&format!("Test:T{SIDE},{SIDE}"), &String::from_iter(letters), None) {
            Ok(rule) => {
                let next = stepped(&filled_torus(&bytes, rule.states()), &rule);
                prop_assert!(u16::from(next.highest_state()) < rule.states());
            }
            Err(error) => {
                let message = error.to_string();
                prop_assert!(message.contains("line ") || message.contains("no @TABLE"), "{}", message);
                prop_assert_eq!(message.lines().count(), 1);
            }
        }
    }

    #[test]
    fn the_built_in_rules_behave_as_gollys_files(bytes in random_bytes()) {
        for name in ["WireWorld", "Langtons-Ant"] {
            let built_in: Rule = format!("{name}:T{SIDE},{SIDE}").parse().unwrap();
            let cells = filled_torus(&bytes, built_in.states());
            prop_assert_eq!(stepped(&cells, &built_in), stepped(&cells, &on_torus(&golly_file(name))));
        }
    }
}

#[test]
fn every_rule_file_of_golly_compiles() {
    let mut compiled = 0;
    for entry in std::fs::read_dir(GOLLY_RULES).expect("this test needs Golly's rule files") {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "rule") {
            let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
            Rule::from_file("Test", &text, None).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            compiled += 1;
        }
    }
    assert!(compiled >= 40);
}

#[test]
fn untidy_tables_are_read() {
    let text = "\u{feff}@RULE Test\r@OTHER\r0,1,0,0,0,1\r@TABLE\r\nNeighborhood : vonNeumann # four\r\nSYMMETRIES: none\n\
                N_States: 4\n010002 # short\nvar v{1}\nvar one=3\n0 v\t1,,0 0 one 9 9\nvar v={2,v}\n1,v,0,0,0,v,\n\
                @TREE\nnonsense";
    assert_eq!(next_state(text, [0, 1, 0, 0, 0]), 2);
    assert_eq!(next_state(text, [0, 1, 1, 0, 0]), 3);
    assert_eq!(next_state(text, [0, 2, 1, 0, 0]), 0);
    assert_eq!(next_state(text, [1, 2, 0, 0, 0]), 2);
}

#[test]
fn a_tree_asks_north_and_then_west() {
    assert_eq!(next_state(TREE, [0, 0, 0, 0, 1]), 1);
    assert_eq!(next_state(TREE, [1, 1, 1, 1, 0]), 0);
}

#[test]
fn each_fault_is_named_with_its_line() {
    let faults = [
        (format!("{HEAD}0,1,0,0,2"), "line 6: a transition needs 6 entries"),
        (format!("{HEAD}\n0,1,0,0,0,3"), "line 7: there is no state 3"),
        (format!("{HEAD}0,q,0,0,0,1"), "line 6: `q` is neither"),
        (format!("{HEAD}var a={{}}"), "line 6: the variable `a` has no values"),
        (format!("{HEAD}var a={{1,2}}\n0,1,0,0,0,a"), "line 7: the new state `a` has several values"),
        (format!("{HEAD}n_states:4"), "line 6: `n_states:` was given another value"),
        (HEAD.replace("none", "rotate8"), "line 5: `rotate8` is not a symmetry"),
        (HEAD.replace("vonNeumann", "moore"), "line 4: `moore` is not a neighborhood"),
        (HEAD.replace(":3", ":257"), "line 3: a rule has 2 to 256 states"),
        (HEAD.replace("symmetries:none", "010001"), "line 5: the table must begin with a line `symmetries:`"),
        (TREE.replace("2 1 1", "2 1 5"), "line 9: node 5 is used before"),
        (TREE.replace("3 3 3", "3 3 1"), "line 11: node 1 has level 1"),
        (TREE.replace("1 1 1", "1 1 2"), "line 7: there is no state 2"),
        (TREE.replace("5 6 7\n", ""), "line 13: the tree has 8 nodes"),
        (TREE.replace("5 6 7", "4 4 4"), "line 14: the tree must end with a node of level 5"),
        (TREE.replace("=4", "=6"), "line 4: a tree has 4 or 8"),
        ("@RULE Test\n@COLORS\n1 2 3 4".into(), "no @TABLE or @TREE"),
    ];
    for (text, cause) in faults {
        assert!(refusal(&text).contains(cause), "{} lacks {cause}", refusal(&text));
    }
}

/// A Moore table of 256 states, with `a` to `i` for any of them.
fn widest_table(symmetry: &str, lines: &str) -> String {
    let all = (0..256).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
    let variables: String = ('a'..='i').map(|name| format!("var {name}={{{all}}}\n")).collect();
    format!("@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:{symmetry}\n{variables}{lines}")
}

#[test]
fn permute_over_256_states_is_not_expanded() {
    let rule = on_torus(&widest_table("permute", "0,1,2,3,4,5,6,7,255,200\n9,a,b,c,d,e,f,g,250,77\n"));
    let square = (-1..=1).flat_map(|y| (-1..=1).map(move |x| Point::new(x, y)));
    let next =
        |states: [u8; 9]| stepped(&Cells::from_states(square.clone().zip(states)), &rule).state(Point::default());
    assert_eq!(next([7, 255, 1, 3, 0, 6, 2, 5, 4]), 200);
    assert_eq!(next([7, 255, 1, 3, 0, 6, 2, 5, 5]), 0);
    assert_eq!(next([7, 255, 250, 3, 9, 6, 2, 5, 5]), 77);
}

/// Two places in the ring of neighbours, each with the state that it must have, and the state that is then born.
type Pair = ([(usize, u8); 2], u8);

/// A table whose decision tree would have millions of nodes, and its lines.
pub fn table_of_pairs() -> (Rule, Vec<Pair>) {
    let mut number = 1u32;
    let mut below = |count: u32| {
        number = number.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (number >> 16) % count
    };
    let pair = |_| {
        let first = below(8);
        let places = [first, (first + 1 + below(7)) % 8].map(|place| (place as usize, 1 + below(23) as u8));
        (places, 1 + below(23) as u8)
    };
    let pairs: Vec<Pair> = (0..200).map(pair).collect();
    let line = |(tests, born): &Pair| {
        let mut ring: Vec<String> = ('a'..='h').map(String::from).collect();
        tests.iter().for_each(|&(place, state)| ring[place] = state.to_string());
        format!("0,{},{born}\n", ring.join(","))
    };
    (on_torus(&widest_table("none", &pairs.iter().map(line).collect::<String>())), pairs)
}

#[test]
fn a_table_with_no_small_tree_is_matched_line_by_line_on_every_engine() {
    let (rule, pairs) = table_of_pairs();
    let area = Rect::centred(SIDE as u64 - 2, SIDE as u64 - 2);
    let numbered = soup(area, 0.7, seed()).points().into_iter().zip(0..);
    let cells = Cells::from_states(numbered.map(|(cell, number)| (cell, 1 + (number * 7 % 23) as u8)));
    let ring = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
    let next = |cell: Point| {
        let holds = |&(place, state): &(usize, u8)| {
            cells.state(Point::new(cell.x + ring[place].0, cell.y + ring[place].1)) == state
        };
        let born = pairs.iter().find(|(tests, _)| tests.iter().all(holds)).map_or(0, |&(_, born)| born);
        (cell, if cells.contains(cell) { cells.state(cell) } else { born })
    };
    let expected = Cells::from_states(torus_cells().map(next).filter(|&(_, state)| state != 0));
    assert_ne!(expected, cells);
    let start = Start::new(cells.clone(), &rule.on(Board::default()).unwrap(), 0);
    for kind in [EngineKind::Reference, EngineKind::Cpu, EngineKind::Gpu, EngineKind::HashLife] {
        let mut engine = loaded(&setup(), kind, &start);
        engine.advance(1).unwrap();
        assert_eq!(engine.cells(Rect::WORLD).unwrap(), expected, "{kind}");
    }
}

#[test]
fn such_a_table_may_have_bound_variables_in_any_order() {
    let rule = on_torus(&widest_table("permute", "1,a,a,b,c,d,e,f,g,a\n"));
    let square = (-1..=1).flat_map(|y| (-1..=1).map(move |x| Point::new(x, y)));
    let next =
        |states: [u8; 9]| stepped(&Cells::from_states(square.clone().zip(states)), &rule).state(Point::default());
    assert_eq!(next([200, 255, 9, 3, 1, 6, 2, 200, 4]), 200);
    assert_eq!(next([200, 255, 9, 3, 1, 6, 2, 201, 4]), 1);
}

#[test]
fn a_table_past_the_limits_is_refused() {
    assert!(refusal(&widest_table("none", "1,a,b,c,d,a,b,c,d,2\n")).contains("too large to compile"));
    assert!(refusal(&format!("{HEAD}{}", "# a comment\n".repeat(1_500_000))).contains("16 MiB"));
}

#[test]
fn a_rule_that_fills_empty_space_needs_a_finite_board() {
    let text = format!("{HEAD}000001");
    let rule = on_torus(&text);
    assert_eq!(stepped(&Cells::default(), &rule).population(), (SIDE * SIDE) as u128);
    for name in ["Test", "Test:T0,20"] {
        assert!(Rule::from_file(name, &text, None).unwrap_err().to_string().contains("fills empty space"));
    }
    assert!(rule.on(Board::default()).unwrap_err().to_string().contains("fills empty space"));
}

#[test]
fn shared_colours_names_and_icons_become_part_of_the_rule() {
    let own = format!("{HEAD}@NAMES\n1 own");
    let shared = "@RULE Test-shared\n@NAMES\n1 shared\n@COLORS\n1 9 8 7\n@ICONS\nXPM\n";
    let merged = Rule::from_file("Test", &own, Some(shared)).unwrap();
    assert_eq!(merged, Rule::from_file("Test", &format!("{own}\n@COLORS\n1 9 8 7\n\n@ICONS\nXPM\n"), None).unwrap());
    assert_ne!(merged, Rule::from_file("Test", &own, None).unwrap());
}
