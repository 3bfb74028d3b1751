//! Rule strings of every family: their spellings, their refusals, and what the reference engine makes of them.

use lifescope::engine::{EngineKind, EngineSetup};
use lifescope::life::{Cells, Orientation, Point, Rect, Rule, Start};

use crate::families::{Family, notations, random_states, rule, rules};
use crate::support::{loaded, seed};

fn after(cells: &Cells, rule: &Rule, generations: u64) -> Cells {
    let mut engine = loaded(&EngineSetup::default(), EngineKind::Reference, &Start::new(cells.clone(), rule, 0));
    engine.advance(generations).unwrap();
    engine.cells(Rect::WORLD).unwrap()
}

#[test]
fn every_spelling_becomes_the_canonical_one() {
    let cases: &[(&str, &[&str])] = &[
        ("345/2/4", &["B2/S345/4", "s345/b2/4", "B2/345/4", "2/S345/4", "B2/S345/C4", "B2/S345/G4", "g4b2s345"]),
        ("345/2/4", &["5434/2/4", "Star Wars", "starwars"]),
        ("/2/3", &["B2/S/3", "Brian's Brain", "g3b2s"]),
        ("34/2/4H:T40,20", &["b2/s34/4h:t40,20", "B2/S34H/4:T40,20"]),
        ("2-k34q/2ek3-c/6", &["2-k34q_2ek3-c_6"]),
        ("23/3/2", &["B3/S23/2"]),
        ("MAPfJ6suQ/3", &["MAPfJ6suQ==/3"]),
        ("MAPfJ6s/3", &["MAPfJ6s/3=="]),
        ("R5,C0,M1,S34..58,B34..45,NM", &["5,34,45,34,58", "r5,c2,m1,s34..58,b34..45,nm", "Bosco's rule"]),
        ("R2,C0,S4-7,9,B3", &["R2,C1,S9,6-7,4,5,B3,NM"]),
        ("R2,C3,S,B3,NN", &["r2, c3, s, b3, nn"]),
        ("R4,C0,S9,B9:T80,8", &["R4,C0,S9,B9:T80,4", "R4,C0,S9,B9:T80,0"]),
        ("R4,C0,S9,B9,NL:P16,16", &["R4,C0,S9,B9,NL:P0,0"]),
        ("LifeHistory", &["B3/S23History", "lifehistory", "23/3HISTORY"]),
        ("B36/S23Super:T9,9", &["HighLifeSuper:T9"]),
        ("Langtons-Ant:T9,9", &["Langton's ant:T9"]),
        ("WireWorld", &["wireworld"]),
        ("B2/S34HInvestigator", &["b2s34hinvestigator"]),
    ];
    for (canonical, spellings) in cases {
        for spelling in *spellings {
            assert_eq!(rule(spelling).to_string(), *canonical);
            assert_eq!(rule(spelling), rule(canonical));
        }
    }
    for family in
        [Family::Generations, Family::Marked, Family::LargerThanLife, Family::Shapes, Family::Phased, Family::MCell]
    {
        for notation in notations(family) {
            assert_eq!(rule(notation).to_string(), *notation);
        }
    }
}

#[test]
fn a_wrong_rule_is_refused_with_its_cause() {
    for (text, cause) in [
        ("345/2/257", "at most 256 states"),
        ("345/2/1", "2 to 256"),
        ("345/2/", "number of states"),
        ("B02/S3/4", "B0"),
        ("39/2/4", "not 9"),
        ("R501,C0,M1,S34..58,B34..45,NM", "1 to 500"),
        ("R0,C0,S,B", "1 to 500"),
        ("R99999999999,C0,S,B", "too large"),
        ("R2,C3,S5-9,B0-3", "B0"),
        ("R2,C0,S5-25,B7", "at most 24"),
        ("R2,C0,M1,S5..26,B7..7,NM", "at most 25"),
        ("R2,C0,M2,S1..9,B7..7,NM", "0 or 1"),
        ("R2,C0,M1,S1..9,B7..7", "`,N` is missing"),
        ("R2,C0,S9-5,B7", "backwards"),
        ("R2,C0,B7,S5", "`,B` is missing"),
        ("R3,C0,S5,B6,NQ", "`NQ` is not a neighbourhood"),
        ("R51,C0,S5,B6,NG", "at most 50"),
        ("R251,C0,S5,B6,NL", "at most 250"),
        ("R2,C0,S5,B6,N@FFF", "6 hex digits"),
        ("R1,C0,S5,B6,NW1111", "9 or 18"),
        ("R1,C3,S5,B6,NW111101111,01", "3 states"),
        ("R1,C0,S5,B6,NW111101111,11", "state 0"),
        ("5,34,45,34", "five numbers"),
        ("R2,C0,S5,B6:K20*,20", "torus"),
        ("R2,C0,S5,B6:T20+1,20", "no shift"),
        ("B02/S1History", "not S8"),
        ("W30History", "Wolfram"),
        ("345/2/4Super", "two-state"),
        ("B4/S3LHistory", "squares or hexagons"),
        ("B4/S3L:T21,20", "sides are even"),
        ("B4/S3L:K20*,20", "torus"),
        ("B2o/S2H:C20,20", "torus"),
        ("B1o/S2H", "`1o` is not a shape"),
        ("B4/S1HT", "only 3 neighbours"),
        ("B4/S1LE", "only 3 neighbours"),
        ("3/04/4L", "B0"),
        ("B3/S23|B2/S3H", "same family"),
        ("B3/S23|345/2/4", "number of states"),
        ("B3/S23|B03/S23", "cannot alternate"),
        ("B3/S23|B2/S|B1/S", "two halves"),
        ("B3/S23:T9,9|B2/S", "board once"),
        ("M0,1,2", "16 numbers, not 3"),
        ("M1,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "begin with 0"),
        ("M0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,16", "0 to 15"),
        ("2PCA4,1,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "must be 0"),
        ("W256", "at most 255"),
        ("r2b30sf0", "hex digits"),
        ("R11/T3/C3/NM", "1 to 10"),
        ("VoteForLife,045", "fills empty space"),
        ("R2,W1D065AD8", "1-D binary"),
        ("R2,C0,M1,S2,S3,B2,B3", "1-D totalistic"),
        ("R1,B3,S2-3,F0,K4-8,L0-8,NM", "BSFKL"),
        ("R2,B6-7,S5-9,G0-1-1,NM", "Extended Generations"),
        ("R1,D0,S2-3,B3,NM", "Deficient"),
        ("R1,G3,L1,B3,S2-3,RB3,RS5,NM", "Regenerating"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(text) && message.contains(cause), "{message}");
    }
}

#[test]
fn what_is_no_notation_may_name_a_rule_file() {
    let name = |text: &str| text.parse::<Rule>().unwrap_err().unknown_name().map(String::from);
    for text in ["Unheard-Of", "Bank_of_3", "B3S23-wide", "ExtendedLifeHistory", "My rule", "Wide/Narrow"] {
        assert_eq!(name(&format!("{text}:T9,9")).as_deref(), Some(text));
    }
    for text in ["", "B39/S23", "R501,C0,S,B", "345/2/257", "Life:Q9"] {
        assert_eq!(name(text), None, "{text}");
    }
}

#[test]
fn the_odd_states_of_a_history_rule_follow_its_two_state_rule() {
    let cells = random_states(Rect::centred(20, 20), 2, seed());
    let hexagonal_map = "MAPY/cxhUC0NtdDwknTc+UBQA";
    for text in ["B3/S23", "B2/S34H:T20,20", "B0123478/S01234678", "W30", "23/36/2", hexagonal_map] {
        let plain = rule(text);
        let history = plain.with_history().unwrap();
        assert_eq!(rule(&history.to_string()), history);
        let states = after(&cells, &history, 6).states();
        let odd: Cells = states.into_iter().filter(|(_, state)| state % 2 == 1).map(|(cell, _)| cell).collect();
        assert_eq!(odd, after(&cells, &plain, 6), "{text}");
        assert_eq!(history.without_marks().unwrap().to_string(), text.replace("23/36/2", "B36/S23"));
    }
    for text in ["B02/S1", "/2/3", "R2,C0,S5,B6", "LifeHistory"] {
        assert_eq!(rule(text).with_history(), None);
    }
    assert_eq!(rule("LifeInvestigator").without_marks(), None);
    assert_eq!("LifeSuper:T9".parse::<Rule>().unwrap().to_string(), "LifeSuper:T9,9");
    for text in ["B02/S1History", "W30History"] {
        assert!(text.parse::<Rule>().unwrap_err().to_string().contains("History cannot go after"), "{text}");
    }
}

#[test]
fn larger_than_life_at_range_one_is_the_rule_that_it_spells() {
    for (long, short) in [
        ("R1,C0,M1,S3..4,B3..3,NM", "B3/S23"),
        ("R1,C4,S3-5,B2:T20,18", "345/2/4:T20,18"),
        ("R1,C0,S3-4,B2,NH:P20,18", "B2/S34H:P20,18"),
        ("R1,C3,S1,3,B1,N@5A", "13/1/3V"),
        ("R1,C0,S1,B0,2,6:P20,18", "B026/S1:P20,18"),
        ("R1,C0,M1,S5..9,B0..3,NM", "B0123/S45678"),
        ("R1,C0,S9-13,B6,NW222252222", "B3/S234"),
    ] {
        let cells = random_states(Rect::centred(20, 18), rule(long).states(), seed());
        assert_eq!(after(&cells, &rule(long), 7), after(&cells, &rule(short), 7), "{long}");
    }
}

#[test]
fn one_cell_gives_birth_to_as_many_as_its_neighbourhood_holds() {
    let shapes = "M N C 2 + X * # B D H A 3 L".split(' ');
    for (shape, size) in shapes.zip([48, 24, 36, 28, 12, 12, 24, 24, 24, 24, 36, 18, 9, 72]) {
        let cell: Cells = [Point::new(0, 0)].into_iter().collect();
        assert_eq!(after(&cell, &rule(&format!("R3,C0,S,B1,N{shape}")), 1).population(), size, "N{shape}");
    }
}

#[test]
fn a_pattern_evolves_alike_under_each_symmetry_of_its_rule() {
    for rule in [Family::Generations, Family::Marked, Family::LargerThanLife, Family::File].into_iter().flat_map(rules)
    {
        let cells = random_states(Rect::centred(14, 14), rule.states(), seed());
        let evolved = after(&cells, &rule, 2);
        for turn in rule.symmetries() {
            assert_eq!(after(&cells.oriented(turn), &rule, 2), evolved.oriented(turn), "{rule}");
        }
    }
    let count = |text: &str| rule(text).symmetries().len();
    assert_eq!(["Bosco", "345/24/9H", "B/S0123456HSuper", "R2,C0,S,B1,N3"].map(count), [8, 4, 4, 2]);
    assert_eq!(rule("R2,C0,S,B1,NL").symmetries(), [Orientation::default()]);
}
