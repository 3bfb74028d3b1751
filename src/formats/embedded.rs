//! Rule files inside a pattern's text: after RLE's `!`, on a macrocell's comment lines, or elsewhere in a post.

use std::borrow::Cow;
use std::io::{self, Write};

use super::markup::{self, strip_prefix_ignoring_case};
use super::rle_header;

const HEADING: &str = "@RULE";
/// Starts each line of a rule file in a macrocell, where Golly takes it for a comment.
pub(super) const COMMENT_PREFIX: &str = "#:";

pub(super) struct EmbeddedRule {
    pub(super) name: String,
    /// From the `@RULE` line on.
    pub(super) text: String,
    pub(super) first_line: usize,
}

/// Whether a line starts the part of a rule file that says what the rule does.
pub(super) fn starts_definition(line: &str) -> bool {
    line.starts_with("@TABLE") || line.starts_with("@TREE")
}

/// The text with empty lines in place of its rule files, so that no line changes its number, and those files.
pub(super) fn take_out(text: &str) -> (Cow<'_, str>, Vec<EmbeddedRule>) {
    if !text.contains(HEADING) {
        return (text.into(), Vec::new());
    }
    let mut kept = String::with_capacity(text.len());
    let mut rules = Vec::new();
    let mut rest = text;
    let mut number = 1;
    while let Some(line) = rest.split_inclusive('\n').next() {
        let Some((lead, name)) = heading(line) else {
            kept.push_str(line);
            rest = &rest[line.len()..];
            number += 1;
            continue;
        };
        let (rule_text, length) = read_rule(rest, lead);
        let line_count = rest[..length].matches('\n').count();
        rules.push(EmbeddedRule { name: name.into(), text: rule_text, first_line: number });
        kept.extend(std::iter::repeat_n('\n', line_count));
        rest = &rest[length..];
        number += line_count;
    }
    kept.truncate(kept.trim_end_matches('\n').len() + 1);
    (kept.into(), rules)
}

/// What stands in front of `@RULE` on a line that starts a rule file, and the rule's name.
fn heading(line: &str) -> Option<(&str, &str)> {
    let (lead, rest) = line.split_once(HEADING)?;
    let starts_line = lead.trim() == COMMENT_PREFIX || markup::unwrap(line).text.starts_with(HEADING);
    let name = rest.strip_prefix([' ', '\t'])?.split_whitespace().next()?;
    starts_line.then_some((lead, name))
}

/// The rule file that `text` starts with, without the `lead` of each line, and how many bytes it takes up.
fn read_rule(text: &str, lead: &str) -> (String, usize) {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let mut rule = String::from(&first[lead.len()..]);
    let mut length = first.len();
    let mut has_definition = false;
    // Comments straight above a pattern are that pattern's.
    let mut before_comments = (rule.len(), length);
    for line in lines {
        let Some(own) = without_lead(line, lead) else { break };
        if heading(line).is_some() {
            break;
        }
        // Until then it is free text, which may hold anything.
        if has_definition {
            let unwrapped = markup::unwrap(own);
            if unwrapped.starts_with_fence {
                break;
            }
            if rle_header::is_plain_header(unwrapped.text) || unwrapped.text.starts_with("[M2]") {
                rule.truncate(before_comments.0);
                return (rule, before_comments.1);
            }
            if let Some(end) = end_of_code(own) {
                rule.push_str(&own[..end]);
                return (rule, length + line.len());
            }
        }
        has_definition |= starts_definition(own);
        rule.push_str(own);
        length += line.len();
        if !own.starts_with('#') {
            before_comments = (rule.len(), length);
        }
    }
    (rule, length)
}

/// `None` where the comment lines that hold the file have ended.
fn without_lead<'a>(line: &'a str, lead: &str) -> Option<&'a str> {
    if lead.trim() == COMMENT_PREFIX {
        let own = line.trim_start_matches([' ', '\t']).strip_prefix(COMMENT_PREFIX)?;
        return Some(own.strip_prefix(' ').unwrap_or(own));
    }
    if lead.trim_start().starts_with('>') {
        return Some(line.trim_start_matches(['>', ' ', '\t']));
    }
    Some(line.strip_prefix(lead).unwrap_or(line))
}

/// Where a forum's closing tag, or a fence after the text, starts in a line.
fn end_of_code(line: &str) -> Option<usize> {
    let is_end = |at: &usize| {
        ["[/code]", "</code>", "</pre>", "```"]
            .iter()
            .any(|end| strip_prefix_ignoring_case(&line[*at..], end).is_some())
    };
    if line.starts_with('#') { None } else { line.match_indices(['[', '<', '`']).map(|(at, _)| at).find(is_end) }
}

/// Writes the rule file `text` under the name that the pattern gives it, with `prefix` before each line.
pub(super) fn write(out: &mut dyn Write, name: &str, text: &str, prefix: &str) -> io::Result<()> {
    writeln!(out, "{prefix}{HEADING} {name}")?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // A file's own heading may be missing, or give another name than the file has.
    for line in text.trim_end().lines().filter(|line| heading(line).is_none()) {
        writeln!(out, "{}", format!("{prefix}{line}").trim_end())?;
    }
    Ok(())
}
