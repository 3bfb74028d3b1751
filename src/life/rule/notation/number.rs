//! The whole numbers in rule strings.

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The error calls the number `what`.
pub(super) fn parse_number(text: &str, what: &str) -> Result<u32, String> {
    if !is_number(text) {
        return Err(format!("{what} should be a number, not `{text}`"));
    }
    text.parse().map_err(|_| format!("{what} is too large"))
}

pub(super) fn parse_states(text: &str) -> Result<u16, String> {
    match parse_number(text, "the number of states")? {
        states @ ..=256 => Ok(states as u16),
        states => Err(format!("a rule has at most 256 states, not {states}")),
    }
}
