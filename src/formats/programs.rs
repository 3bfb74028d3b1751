//! Tells Lua and Python scripts from patterns. A script may spell out cells, but they are not what it makes.

use super::lines::start_of;

/// This much of a line tells what it is.
const SAMPLE_BYTES: usize = 256;

/// Whether a line is a statement of Lua or Python, which no sentence or pattern would be.
pub(super) fn is_statement(text: &str) -> bool {
    let text = start_of(text, SAMPLE_BYTES);
    let (first, rest) = split_name(text);
    let (second, after) = split_name(rest.trim_start());
    let has_second = rest.starts_with(' ') && !second.is_empty();
    match first {
        "" => false,
        "local" => {
            has_second && (second == "function" || after.trim_start().starts_with(['=', ',']) && text.contains('='))
        }
        "import" => has_second && (after.is_empty() || after.starts_with(" as ") || after.starts_with(',')),
        "from" => has_second && after.starts_with(" import "),
        "def" | "function" => has_second && after.starts_with('('),
        "for" => text.contains(" in range(") || text.contains('=') && text.ends_with(" do") || text.contains("pairs("),
        "print" | "require" | "dofile" => rest.starts_with('(') || rest.starts_with(" \""),
        _ if rest.starts_with('(') => first.contains('.'),
        _ => rest.trim_start().strip_prefix('=').is_some_and(|value| first != "rule" && is_call(value.trim_start())),
    }
}

/// Whether a text's first line opens a comment of Lua or Python, or names an interpreter.
pub(super) fn opens_like_script(text: &str) -> bool {
    ["--", "\"\"\"", "'''", "#!/"].iter().any(|start| text.trim_start().starts_with(start))
}

fn is_call(text: &str) -> bool {
    let (name, rest) = split_name(text);
    !name.is_empty() && rest.starts_with('(')
}

/// The name that a text starts with, such as `g.putcells`, and what follows it.
fn split_name(text: &str) -> (&str, &str) {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || letter == '_' || letter == '.';
    let starts_well = text.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_');
    text.split_at(if starts_well { text.find(|letter| !is_part(letter)).unwrap_or(text.len()) } else { 0 })
}
