//! Reads the `@ICONS` section: strips in XPM, or the name of a shape. One that makes no sense is ignored.

use rustc_hash::FxHashMap;

use super::super::icons::Icons;
use super::sections::Section;

const MAX_SIDE: usize = 64;
const SHAPE_SIDE: usize = 31;

/// The largest of the sizes that the section has.
pub(super) fn read_icons(section: Section) -> Option<Icons> {
    let lines: Vec<&str> = section.lines().map(|line| line.text).collect();
    let set_at = |(index, &line): (usize, &&str)| match line {
        "XPM" => read_strip(&lines[index + 1..]),
        "circles" => shape(|x, y| x.hypot(y) < 0.9),
        "diamonds" => shape(|x, y| x.abs() + y.abs() < 1.0),
        "hexagons" => shape(|x, y| x.abs().max(y.abs()).max((x - y).abs()) < 0.9),
        "triangles" => shape(|x, y| x < y),
        _ => None,
    };
    lines.iter().enumerate().filter_map(set_at).max_by_key(Icons::side)
}

/// `is_inside` is given places from -1 to 1.
fn shape(is_inside: fn(f32, f32) -> bool) -> Option<Icons> {
    let place = |pixel: usize| (2 * pixel + 1) as f32 / SHAPE_SIDE as f32 - 1.0;
    let pixel = |index: usize| [u8::MAX * u8::from(is_inside(place(index % SHAPE_SIDE), place(index / SHAPE_SIDE))); 3];
    Icons::new(SHAPE_SIDE, (0..SHAPE_SIDE * SHAPE_SIDE).map(pixel).collect())
}

fn read_strip(lines: &[&str]) -> Option<Icons> {
    let own = lines.iter().take_while(|line| **line != "XPM");
    let mut strings = own.filter_map(|line| line.strip_prefix('"')?.split('"').next());
    let header: Vec<usize> = strings.next()?.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let [side @ 1..=MAX_SIDE, height, colour_count, key_length @ 1..=2, ..] = header[..] else { return None };
    let mut colours = FxHashMap::default();
    for line in strings.by_ref().take(colour_count) {
        let (key, rest) = line.split_at_checked(key_length)?;
        colours.insert(key.as_bytes(), read_colour(rest.split_whitespace().nth(1)?)?);
    }
    let mut pixels = Vec::new();
    for row in strings.take(height.min(side * usize::from(u8::MAX))) {
        for key in row.as_bytes().get(..side * key_length)?.chunks(key_length) {
            pixels.push(*colours.get(key)?);
        }
    }
    Icons::new(side, pixels)
}

/// `#RRGGBB`, `#RRRRGGGGBBBB` or `None`.
fn read_colour(word: &str) -> Option<[u8; 3]> {
    if word.eq_ignore_ascii_case("none") {
        return Some([0; 3]);
    }
    let digits = word.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 12))?;
    let part = |index: usize| u8::from_str_radix(digits.get(index * digits.len() / 3..)?.get(..2)?, 16).ok();
    Some([part(0)?, part(1)?, part(2)?])
}

#[cfg(test)]
mod tests {
    use super::super::sections::sections;
    use super::*;

    fn read(text: &str) -> Option<Icons> {
        read_icons(sections(&format!("@ICONS\n{text}"), 1).next().unwrap())
    }

    const GREY: &str = "XPM\n/* a comment */\n\"2 4 2 1\"\n\". c #000000\"\n\"# c #FFFFFFFFFFFF\"\n\
                        \"#.\"\n\"..\"\n\"..\"\n\".#\"\n";

    #[test]
    fn grey_icons_take_their_state_s_colour_and_the_last_serves_later_states() {
        let icons = read(GREY).unwrap();
        let opacity = |state, place| icons.pixel(state, [1, 2, 3], place)[3];
        assert_eq!(icons.pixel(1, [1, 2, 3], [0, 0]), [1, 2, 3, 255]);
        assert_eq!([opacity(1, [1, 1]), opacity(2, [1, 1]), opacity(9, [1, 1]), opacity(9, [0, 0])], [0, 255, 255, 0]);
        let coloured = read(&GREY.replace("FFFFFFFFFFFF", "102030")).unwrap();
        assert_eq!([[0, 0], [1, 0]].map(|place| coloured.pixel(1, [9; 3], place)), [[16, 32, 48, 255], [0; 4]]);
    }

    #[test]
    fn the_largest_size_is_taken_and_a_faulty_strip_is_ignored() {
        assert_eq!(read(&format!("{GREY}circles\n")).unwrap().side(), SHAPE_SIDE);
        for (sound, faulty) in [("2 4", "0 4"), ("2 4", "2 3"), ("\".#", "\".x"), ("\".#", "\"."), ("#000000", "#ééé")]
        {
            assert!(read(&GREY.replace(sound, faulty)).is_none(), "{faulty}");
        }
    }
}
