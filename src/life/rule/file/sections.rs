//! Splits a rule file into its `@` sections and their numbered lines.

/// A line without the space round it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// The text before any `#`.
    pub fn without_comment(&self) -> &'a str {
        self.text.split('#').next().unwrap_or_default().trim_end()
    }

    /// A message that names this line.
    pub fn error(&self, cause: impl AsRef<str>) -> String {
        format!("line {}: {}", self.number, cause.as_ref())
    }
}

/// From a line that starts with `@` to the next such line.
#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    pub heading: Line<'a>,
    /// The heading and all that follows it.
    pub text: &'a str,
}

impl<'a> Section<'a> {
    /// The heading's first word, such as `@TABLE`.
    pub fn keyword(&self) -> &'a str {
        self.heading.without_comment().split_whitespace().next().unwrap_or_default()
    }

    /// The lines below the heading, less blank ones and those that are only a comment.
    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        (self.heading.number..)
            .zip(lines_with_endings(self.text))
            .skip(1)
            .map(|(number, text)| Line { number, text: text.trim() })
            .filter(|line| !line.text.is_empty() && !line.text.starts_with('#'))
    }
}

/// The sections of `text`, whose first line has the number `first_line`.
pub(super) fn sections(text: &str, first_line: usize) -> impl Iterator<Item = Section<'_>> {
    let mut rest = text.trim_start_matches('\u{feff}');
    let mut number = first_line;
    std::iter::from_fn(move || {
        loop {
            let mut lines = lines_with_endings(rest);
            let first = lines.next()?;
            let heading = Line { number, text: first.trim() };
            let mut length = first.len();
            number += 1;
            for line in lines.take_while(|line| !line.starts_with('@')) {
                length += line.len();
                number += 1;
            }
            let text = &rest[..length];
            rest = &rest[length..];
            if first.starts_with('@') {
                return Some(Section { heading, text });
            }
        }
    })
}

/// A line may end in LF, CR LF or a lone CR.
fn lines_with_endings(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match rest.bytes().position(|byte| byte == b'\n' || byte == b'\r') {
            Some(end) if rest[end..].starts_with("\r\n") => end + 2,
            Some(end) => end + 1,
            None if rest.is_empty() => return None,
            None => rest.len(),
        };
        let line = &rest[..length];
        rest = &rest[length..];
        Some(line)
    })
}

/// The number that `word` begins with. Golly ignores what follows the digits, so `1-3` is 1.
pub(super) fn leading_number(word: &str) -> Option<usize> {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    word[..digits].parse().ok()
}

/// `word` in backticks, cut short if it is too long for a message.
pub(super) fn quoted(word: &str) -> String {
    format!("`{}`", word.chars().filter(|letter| !letter.is_control()).take(40).collect::<String>())
}

/// The number of states that a setting gives.
pub(super) fn state_count(value: &str) -> Result<u16, String> {
    match leading_number(value) {
        Some(states @ 2..=256) => Ok(states as u16),
        _ => Err(format!("a rule has 2 to 256 states, not {}", quoted(value))),
    }
}
