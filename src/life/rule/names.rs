//! Well-known rules by name.

use std::sync::LazyLock;

/// Each rule's usual name and its notation, in the order that the window offers them.
pub(crate) const NAMED_RULES: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Life without Death", "B3/S012345678"),
    ("34 Life", "B34/S34"),
    ("Morley", "B368/S245"),
    ("2x2", "B36/S125"),
    ("Diamoeba", "B35678/S5678"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Coral", "B3/S45678"),
    ("Anneal", "B4678/S35678"),
    ("Replicator", "B1357/S1357"),
    ("Fredkin", "B1357/S02468"),
    ("DryLife", "B37/S23"),
    ("Pedestrian Life", "B38/S23"),
    ("EightLife", "B3/S238"),
    ("HoneyLife", "B38/S238"),
    ("LongLife", "B345/S5"),
    ("Persian Rug", "B234/S"),
    ("Gnarl", "B1/S1"),
    ("AntiLife", "B0123478/S01234678"),
    ("tlife", "B3/S2-i34q"),
    ("Just Friends", "B2-a/S12"),
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
    ("Frogs", "12/34/3"),
    ("Fireworks", "2/13/21"),
    ("Bloomerang", "234/34678/24"),
    ("Transers", "345/26/5"),
    ("Spirals", "2/234/5"),
    ("Sticks", "3456/2/6"),
    ("Lava", "12345/45678/8"),
    ("Bosco's rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Majority", "R4,C0,M1,S41..81,B41..81,NM"),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
    ("Globe", "R8,C0,M0,S163..223,B74..252,NM"),
    ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
    ("Modern Art", "R10,C255,M1,S2..3,B3..3,NM"),
    ("Billiard-ball machine", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"),
    ("Critters", "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0"),
    ("Cyclic spirals", "R3/T5/C8/NM"),
    ("WireWorld", "WireWorld"),
    ("Langton's ant", "Langtons-Ant"),
];

const ALIASES: &[(&str, &str)] = &[
    ("Conway", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("Conway's Game of Life", "B3/S23"),
    ("Game of Life", "B3/S23"),
    ("Day and Night", "B3678/S34678"),
    ("Move", "B368/S245"),
    ("Serviettes", "B234/S"),
    ("LeapLife", "B2n3/S23-q"),
    ("Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
    ("Travelling Ts", "B3/S23-a5"),
    ("Amoeba", "B357/S1358"),
    ("Assimilation", "B345/S4567"),
    ("Bacteria", "B34/S456"),
    ("Coagulations", "B378/S235678"),
    ("DotLife", "B3/S023"),
    ("Flakes", "B3/S012345678"),
    ("Flock", "B3/S12"),
    ("Iceballs", "B25678/S5678"),
    ("Live Free or Die", "B2/S0"),
    ("LowDeath", "B368/S238"),
    ("LowLife", "B3/S13"),
    ("Pseudo Life", "B357/S238"),
    ("Stains", "B3678/S235678"),
    ("Vote", "B5678/S45678"),
    ("Walled Cities", "B45678/S2345"),
    ("Banners", "2367/3457/5"),
    ("Brain 6", "6/246/3"),
    ("Ebb and Flow", "012478/36/18"),
    ("Meteor Guns", "01245678/3/8"),
    ("Nova", "45678/2478/25"),
    ("SediMental", "45678/25678/4"),
    ("Bosco", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugs", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Majorly", "R7,C0,M1,S113..225,B113..225,NM"),
];

/// Each further name, with its notation.
static LISTED: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let lines = include_str!("../../../assets/rules/names.txt").lines().filter(|line| !line.starts_with('#'));
    let rules = lines.filter_map(|line| line.split_once('\t'));
    rules.flat_map(|(notation, names)| names.split('\t').map(move |name| (name, notation))).collect()
});

/// The notation for a name; anything else comes back unchanged.
pub(super) fn resolve(text: &str) -> &str {
    // A listed name such as `Vote 4/5` or `Snowflakes 2` counts every sign, so it is asked for first.
    listed(text, str::eq).or_else(|| usual(text)).or_else(|| listed(text, str::eq_ignore_ascii_case)).unwrap_or(text)
}

fn listed(text: &str, is_same: fn(&str, &str) -> bool) -> Option<&'static str> {
    let wanted = text.split_whitespace().collect::<Vec<_>>().join(" ");
    LISTED.iter().find(|(name, _)| is_same(name, &wanted)).map(|(_, notation)| *notation)
}

/// The notation for one of the names above, whatever its case and whatever parts its words.
pub(super) fn usual(text: &str) -> Option<&'static str> {
    // Other signs tell rules apart: `Conway++` and `Conway--` are not `Conway`.
    let is_ignored = |letter: &char| letter.is_whitespace() || "-_.,/&'’\"".contains(*letter);
    let plain = |name: &str| name.chars().filter(|letter| !is_ignored(letter)).collect::<String>().to_lowercase();
    if text.trim().starts_with('-') || text.trim().ends_with('-') {
        return None;
    }
    let wanted = plain(text);
    NAMED_RULES.iter().chain(ALIASES).find(|(name, _)| plain(name) == wanted).map(|(_, notation)| *notation)
}
