//! Splits a page of Markdown into sections and blocks. Pictures are left out.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Clone, Default)]
pub(super) enum Emphasis {
    #[default]
    None,
    Strong,
    Code,
    Link(String),
}

pub(super) type Spans = Vec<(String, Emphasis)>;

pub(super) enum Block {
    Text(Spans),
    Code(String),
    /// By row and column, the heading first.
    Table(Vec<Vec<Spans>>),
}

/// A heading and all up to the next.
#[derive(Default)]
pub(super) struct Section {
    pub(super) title: String,
    pub(super) blocks: Vec<Block>,
    /// All its words in lower case, for searching.
    pub(super) words: String,
}

impl Section {
    /// What follows the `#` in a link to it.
    pub(super) fn anchor(&self) -> String {
        self.title.to_lowercase().replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && it != '-', "")
    }
}

pub(super) fn sections(markdown: &str) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut section = Section::default();
    let mut spans = Spans::new();
    let mut rows: Vec<Vec<Spans>> = Vec::new();
    let mut emphasis = Emphasis::None;
    let mut next_number = None;
    let plain = |spans: &mut Spans| spans.drain(..).map(|(text, _)| text).collect::<String>();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        if let Event::Text(text) | Event::Code(text) = &event {
            section.words += &format!("{} ", text.to_lowercase());
        }
        match event {
            Event::Text(text) => spans.push((text.into_string(), emphasis.clone())),
            Event::Code(text) => spans.push((text.into_string(), Emphasis::Code)),
            Event::SoftBreak | Event::HardBreak => spans.push((" ".into(), Emphasis::None)),
            Event::Start(Tag::Strong | Tag::Emphasis) => emphasis = Emphasis::Strong,
            Event::Start(Tag::Link { dest_url, .. }) => emphasis = Emphasis::Link(dest_url.into_string()),
            Event::End(TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link) => emphasis = Emphasis::None,
            Event::End(TagEnd::Image) => spans.clear(),
            Event::Start(Tag::List(first)) => next_number = first,
            Event::Start(Tag::Item) => {
                spans.push((next_number.map_or("•  ".into(), |number| format!("{number}.  ")), Emphasis::None));
                next_number = next_number.map(|number| number + 1);
            }
            Event::Start(Tag::Heading { .. }) if !section.title.is_empty() => {
                sections.push(std::mem::take(&mut section))
            }
            Event::End(TagEnd::Heading(_)) => section.title = plain(&mut spans),
            Event::End(TagEnd::Paragraph | TagEnd::Item) if !spans.is_empty() => {
                section.blocks.push(Block::Text(std::mem::take(&mut spans)));
            }
            Event::End(TagEnd::CodeBlock) => section.blocks.push(Block::Code(plain(&mut spans).trim_end().into())),
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                rows.last_mut().into_iter().for_each(|row| row.push(std::mem::take(&mut spans)))
            }
            Event::End(TagEnd::Table) => section.blocks.push(Block::Table(std::mem::take(&mut rows))),
            _ => {}
        }
    }
    sections.push(section);
    sections
}
