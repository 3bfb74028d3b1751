//! Reads the `@COLORS` and `@NAMES` sections. Lines that make no sense are ignored, as in Golly.

use super::sections::Section;

const MAX_NAME_LETTERS: usize = 80;

/// Sets the colours, by state, that the section gives.
pub(super) fn read_colours(section: Section, colours: &mut [Option<[u8; 3]>]) {
    for line in section.lines() {
        let words = line.without_comment().split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let numbers: Vec<u8> = words.map_while(|word| word.parse::<u8>().ok()).take(6).collect();
        match numbers[..] {
            [r1, g1, b1, r2, g2, b2] => fill_gradient(&mut colours[1..], [r1, g1, b1], [r2, g2, b2]),
            [state, red, green, blue, ..] => {
                if let Some(colour) = colours.get_mut(usize::from(state)) {
                    *colour = Some([red, green, blue]);
                }
            }
            _ => {}
        }
    }
}

fn fill_gradient(colours: &mut [Option<[u8; 3]>], first: [u8; 3], last: [u8; 3]) {
    let steps = (colours.len() - 1).max(1);
    for (step, colour) in colours.iter_mut().enumerate() {
        let mix = |channel: usize| usize::from(first[channel]) * (steps - step) + usize::from(last[channel]) * step;
        *colour = Some(std::array::from_fn(|channel| ((mix(channel) + steps / 2) / steps) as u8));
    }
}

/// Sets the names, by state, that the section gives.
pub(super) fn read_names(section: Section, names: &mut [Option<String>]) {
    for line in section.lines() {
        if let Some((state, name)) = line.text.split_once(char::is_whitespace)
            && let Ok(state) = state.parse::<usize>()
            && let Some(slot) = names.get_mut(state)
        {
            *slot = Some(name.trim().chars().filter(|letter| !letter.is_control()).take(MAX_NAME_LETTERS).collect());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::sections::sections;
    use super::*;

    #[test]
    fn later_lines_win_and_unreadable_ones_are_ignored() {
        let text = "@COLORS\n250 0 0 0 0 250 a gradient\n3 1,2,3 # 4 5\n1 300 0 0\n9 1 1 1\nred\n\
                    @NAMES\n1 first\n1 the  second \n9 none\n2\n";
        let mut sections = sections(text, 1);
        let mut colours = [None; 4];
        read_colours(sections.next().unwrap(), &mut colours);
        assert_eq!(colours, [None, Some([250, 0, 0]), Some([125, 0, 125]), Some([1, 2, 3])]);
        let mut names = [None, None, None];
        read_names(sections.next().unwrap(), &mut names);
        assert_eq!(names, [None, Some("the  second".into()), None]);
    }
}
