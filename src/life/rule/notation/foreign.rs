//! Families that Lifescope does not run, told by the order of the letters that begin their fields.

/// How a family's fields begin, and its name.
const FAMILIES: [(&str, &str); 15] = [
    ("R,W", "MCell's 1-D binary"),
    ("R,C,W", "MCell's 1-D binary"),
    ("R,C,M,S,S", "MCell's 1-D totalistic"),
    ("R,C,M,B", "MCell's 1-D totalistic"),
    ("R,B,S,F,K,L", "CAViewer's BSFKL"),
    ("B,S,F,K,L", "CAViewer's BSFKL"),
    ("R,B,S,G", "CAViewer's Extended Generations"),
    ("B,S,G-", "CAViewer's Extended Generations"),
    ("B,S,D-", "CAViewer's Extended Generations"),
    ("R,D,S,B", "CAViewer's Deficient"),
    ("B,S,D", "CAViewer's Deficient"),
    ("R,I,S,B", "CAViewer's Integer"),
    ("R,G,L,B,S,RB,RS", "CAViewer's Regenerating Generations"),
    ("R,C,B,M,S", "CAViewer's Multi-state Cyclic"),
    ("B,S,N", "CAViewer's wider isotropic"),
];

/// The message for a text that no notation takes, if it is a rule of such a family.
pub(super) fn refusal(text: &str) -> Option<String> {
    let upper = text.to_ascii_uppercase();
    let key = |field: &str| {
        let letters: String = field.chars().take_while(char::is_ascii_alphabetic).collect();
        let length = if letters.starts_with("RB") || letters.starts_with("RS") { 2 } else { 1 };
        let is_sequence = field.starts_with(['G', 'D']) && field.contains('-');
        format!("{letters:.length$}{}", if is_sequence { "-" } else { "" })
    };
    let keys: Vec<String> = upper.split([',', '/']).map(key).filter(|key| !key.is_empty()).collect();
    let keys = keys.join(",");
    // MCell lists one count in each field, where Larger than Life has limits.
    let is_totalistic = keys.starts_with("R,C,M,S,B") && !text.contains("..") && !upper.contains(",N");
    let listed = || FAMILIES.iter().find(|(start, _)| keys.starts_with(start)).map(|(_, name)| *name);
    let name = if is_totalistic { "MCell's 1-D totalistic" } else { listed()? };
    Some(format!("Lifescope does not run {name} rules"))
}
