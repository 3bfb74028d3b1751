//! Sample rules of each family with more than two states, a longer range or another grid, and the check of an engine on them.

use lifescope::engine::{Engine, EngineKind};
use lifescope::life::{Blend, Cells, Point, Progress, Rect, Rule, Start};

use crate::support::{assert_same, loaded, setup, soup};

#[derive(Clone, Copy, Debug)]
pub enum Family {
    Generations,
    /// History, Super and Investigator.
    Marked,
    LargerThanLife,
    /// The built-in ones.
    File,
    /// Isotropic hexagons, tripods and triangles.
    Shapes,
    /// Alternating, Margolus, PCA and odd Wolfram rules.
    Phased,
    MCell,
}

const GENERATIONS: &[&str] = &[
    "345/2/4",
    "/2/3",
    "345/26/5",
    "45678/2478/25",
    "12345/23/256",
    "2-k34q/2ek3-c/6",
    "345/24/9H",
    "13/13/17V",
    "MAPITVI0iqYEYh2EhKg7A+RIg/4",
];

const MARKED: &[&str] = &[
    "LifeHistory",
    "B2n3/S23-qHistory",
    "B24/S35HHistory",
    "B0123478/S01234678History",
    "LifeSuper",
    "B2/S34HSuper",
    "B2/S013VSuper",
    "B0123478/S01234678Super",
    "LifeInvestigator",
    "B24/S35HInvestigator",
    "B0123478/S01234678Investigator",
];

const LARGER_THAN_LIFE: &[&str] = &[
    "R5,C0,M1,S34..58,B34..45,NM",
    "R1,C3,M1,S3..5,B3..4,NM",
    "R2,C256,M0,S4..9,B5..6,NM",
    "R3,C0,S7-15,42-43,B17-23,29-33",
    "R9,C0,S60-200,B70-130",
    "R4,C3,S8-20,B7-12,NN",
    "R4,C0,M1,S12..30,B13..22,NC",
    "R3,C4,S5-14,B6-10,N2",
    "R4,C0,M0,S2..7,B4..5,N+",
    "R3,C3,M1,S1..4,B3..5,NX",
    "R2,C0,S4-9,12,B3-4,11-12,N*",
    "R3,C4,M1,S5..13,B5..9,N#",
    "R3,C0,M1,S7..14,B5..8,NB",
    "R4,C3,S9-25,35-36,B8-15,29-31,ND",
    "R3,C0,M0,S10..16,B8..14,NH",
    "R4,C4,M1,S4..11,B5..8,NA",
    "R5,C0,S3-9,13,B4-5,9-10,N3",
    "R2,C3,S8-14,27-28,B5-9,24-26,NL",
    "R2,C0,M1,S24..42,B11..24,NG",
    "R2,C0,S4-6,12,B3,5-6,9-10,N@A7C35E",
    "R2,C3,M1,S3..7,B3..6,N@23FFC0L",
    "R1,C0,S4-7,18-19,B3-6,16-17,NW123451A23",
    "R1,C3,M0,S20..46,B15..24,NW0810080A850B021108L",
    "R1,C4,S5-8,12,B4-6,10,NW121302141,0312",
    "R2,C0,S12-24,B0-6",
    "R2,C0,M1,S2..6,B0..4,NN",
    "R2,C0,S8-20,B0-9,NL",
];

const SHAPES: &[&str] = &[
    "B2o3-m/S12-p4oH",
    "B02m/S13pH",
    "1234/2o3p/5H",
    "B1/S12HT",
    "02/13/6HT",
    "B13/S2HTHistory",
    "B46XZ/S2459YL",
    "B1/S12LE",
    "B3/S234LV",
    "B25/S13LO",
    "B1/S03LR",
    "23/2/3LI",
    "B0124/S13L",
    "B01235/S24789LB",
    "234/34/200L",
];

const PHASED: &[&str] = &[
    "B36/S23|B3/S238",
    "B2/S|B/S012345678",
    "B3/S2-i34q|B2e3/S1c23",
    "345/2/4|23/34/4",
    "B2o/S2m34H|B2/S3H",
    "B45/S34L|B4/S2345L",
    "R2,C0,S5-9,B6-7|R2,C0,M1,S4..8,B5..8,NM",
    "R2,C3,S2-5,B3,NN|R2,C3,S1,3,5,B2-4,NN",
    "R1,C0,S2-3,B3|R1,C0,S1,B2",
    "R1,C3,S3-6,B4,NW111101111,021|R1,C3,S2,B2-3,NW111101111,021",
    "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15",
    "MS,D0;15;13;6;8;11;3;9;7;2;14;12;10;1;5;4",
    "M15,12,14,9,3,10,13,2,6,1,4,7,8,11,5,0",
    "M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15|M0,9,4,13,8,5,1,14,2,3,11,6,15,7,10,12",
    "2PCA4,0,4,15,1,2,8,7,14,10,6,12,9,11,13,3,5",
    "2PCA4,0,2,4,12,8,5,9,7,1,6,10,11,3,13,14,15|2PCA4,0,5,1,6,9,12,7,10,2,4,14,13,15,3,11,8",
    "W45",
    "W165",
];

const MCELL: &[&str] = &[
    "VoteForLife,1358",
    "NW-1,NN2,NE3,WW2,ME-2,EE1,SW3,SS1,SE2,HI4,RS0,RS3,RS4,RB3,RB5",
    "WeightedGen,C5,SW0;2;3;0;40,PW2;1;1;0;1;1;2;3,RS4;6;7,RB4;6;8",
    "RulesTable,1,1,1,0,0,0,3,0,4,0,0,0,2,2,1,2,1,5,0,5,3,2,4,2,3,3,200,0,4,2,0,0,0,0,3,2,4,0,1",
    "C4,NN,Sb3ab3ab7a,Ba3bababbab4ab",
    "NeumannBinary,200111110101101100010001101101110",
    "R1/T2/C3/NM",
    "R3/T3/C8/NN/GH",
    "R9/T40/C2/NM",
    "Margolus,MS,D0;7;8;11;13;4;6;5;3;15;9;14;10;12;1;2,X1,Y0",
];

/// Each is on the plane, and in its canonical spelling.
pub fn notations(family: Family) -> &'static [&'static str] {
    match family {
        Family::Generations => GENERATIONS,
        Family::Marked => MARKED,
        Family::LargerThanLife => LARGER_THAN_LIFE,
        Family::Shapes => SHAPES,
        Family::Phased => PHASED,
        Family::MCell => MCELL,
        Family::File => &["WireWorld", "Langtons-Ant"],
    }
}

/// On the plane; `Rule::on` gives them a board.
pub fn rules(family: Family) -> Vec<Rule> {
    notations(family).iter().map(|text| rule(text)).collect()
}

pub fn rule(text: &str) -> Rule {
    text.parse::<Rule>().unwrap_or_else(|error| panic!("{error}"))
}

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ mixed >> 31) % count
    }
}

/// A half-full soup in which most cells are in state 1, and the others in any of `states`.
pub fn random_states(area: Rect, states: u16, seed: u64) -> Cells {
    let mut dice = Dice(seed);
    let mut state = || if dice.below(3) == 0 { 1 + dice.below(u64::from(states) - 1) as u8 } else { 1 };
    Cells::from_states(soup(area, 0.5, seed).points().into_iter().map(|cell| (cell, state())))
}

/// Over an edge, a corner or the middle of the board; where that is endless, over the edges of tiles.
fn patch(rule: &Rule, dice: &mut Dice) -> Cells {
    let board = rule.board().area();
    let mut along =
        |low: i64, high: i64| [low.max(-256), 0, high.min(256)][dice.below(3) as usize] - 2 - dice.below(14) as i64;
    let corner = Point::new(along(board.left, board.right), along(board.top, board.bottom));
    random_states(Rect::at(corner, 16 + dice.below(12), 16 + dice.below(12)), rule.states(), dice.below(u64::MAX))
}

/// Loads random states, and takes turns to step and to edit, with a comparison after each.
pub fn assert_matches_reference(kind: EngineKind, rule: &Rule, seed: u64) {
    assert_engine_matches_reference(setup().engine(kind).unwrap().as_mut(), rule, seed);
}

pub fn assert_engine_matches_reference(engine: &mut dyn Engine, rule: &Rule, seed: u64) {
    let mut dice = Dice(seed);
    let start_cells = patch(rule, &mut dice);
    let start = Start::new(start_cells.clone(), rule, dice.below(4));
    let mut oracle = loaded(&Default::default(), EngineKind::Reference, &start);
    engine.load(&start, &Progress::default()).unwrap();
    assert_same(engine, oracle.as_mut());
    let longest_run = if rule.range() == 1 { 20 } else { 4 };
    let last_blend = [Blend::Or, Blend::Keep][dice.below(2) as usize];
    for blend in [Blend::Or, Blend::Xor, Blend::Erase, last_blend] {
        let cells = patch(rule, &mut dice);
        // One edit in the four also clears cells, some of them under the new ones.
        let near = || cells.moved(5, -3).unwrap().blend(&start_cells, Blend::Or);
        let erased = if blend == Blend::Xor { near() } else { Cells::default() };
        engine.erase_and_blend(&erased, &cells, blend).unwrap();
        oracle.edit(&erased, Blend::Erase).unwrap();
        oracle.edit(&cells, blend).unwrap();
        assert_same(engine, oracle.as_mut());
        let generations = 1 + dice.below(longest_run);
        engine.advance(generations).unwrap();
        oracle.advance(generations).unwrap();
        assert_same(engine, oracle.as_mut());
    }
}
