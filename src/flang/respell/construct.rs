//! The code that a directive applies to. Of Fortran, this knows only where a `do` loop starts and ends.

use super::{
    directive::Directive,
    source::Source,
    text::{self, is_name, squeeze},
};
use std::ops::Range;

pub struct Loop {
    /// None for `do while`, `do concurrent` and a loop without control.
    pub control: Option<Control>,
    pub body: Vec<Item>,
    pub last_line: usize,
    label: Option<u32>,
}

pub struct Control {
    pub index: String,
    /// The start, the end, and any step.
    pub bounds: Vec<String>,
}

pub enum Item {
    /// In lower case, without blanks, label or construct name.
    Statement(String),
    /// OpenMP's, or the compiler's.
    Directive,
    Loop(Loop),
}

impl Loop {
    /// The loop that follows the directive on `line`, with nothing between them.
    pub fn after(source: &Source, line: usize) -> Option<Self> {
        let mut open = Vec::<Self>::new();
        for line in line + 1..source.len() {
            let Some(code) = source.code(line) else {
                open.last_mut()?.body.push(Item::Directive);
                continue;
            };
            // The preprocessor does not join lines of conditional compilation.
            if code.ends_with('&') {
                return None;
            }
            for statement in text::split(&squeeze(&code), ';').into_iter().filter(|statement| !statement.is_empty()) {
                let (label, statement) = without_label(statement);
                let statement = without_construct_name(statement);
                if let Some(inner) = Self::starting(statement) {
                    open.push(inner);
                    continue;
                }
                let mut is_end = statement.strip_prefix("enddo").is_some_and(|name| name.is_empty() || is_name(name));
                if !is_end && statement != "continue" {
                    open.last_mut()?.body.push(Item::Statement(statement.into()));
                }
                // Several loops may end at one label.
                while let Some(mut ended) = open.pop_if(|inner| is_end || (label.is_some() && inner.label == label)) {
                    (is_end, ended.last_line) = (false, line);
                    let Some(outer) = open.last_mut() else { return Some(ended) };
                    outer.body.push(Item::Loop(ended));
                }
            }
        }
        None
    }

    /// The index of the loop that one of `statements` starts.
    pub fn index_of(statement: &str) -> Option<String> {
        Some(Self::starting(statement)?.control?.index)
    }

    fn starting(statement: &str) -> Option<Self> {
        let (label, rest) = without_label(statement.strip_prefix("do")?);
        let rest = rest.strip_prefix(',').unwrap_or(rest);
        let control = match text::split_once(rest, '=') {
            // Without a comma, it assigns to a variable whose name starts with `do`.
            Some((index, bounds)) if is_name(index) && text::split_once(bounds, ',').is_some() => Some(Control {
                index: index.into(),
                bounds: text::split(bounds, ',').into_iter().map(Into::into).collect(),
            }),
            None if rest.is_empty() || rest.starts_with("while(") || rest.starts_with("concurrent(") => None,
            _ => return None,
        };
        Some(Self { control, body: Vec::new(), last_line: 0, label })
    }

    /// This loop and those within it, to `count` in all. None unless each has an index, and is the only loop of the one around it.
    pub fn nest(&self, count: usize) -> Option<Vec<(&Self, &Control)>> {
        let mut nest = vec![(self, self.control.as_ref()?)];
        if count > 1 {
            let mut loops = self.body.iter().filter_map(|item| match item {
                Item::Loop(inner) => Some(inner),
                _ => None,
            });
            nest.extend(loops.next().filter(|_| loops.next().is_none())?.nest(count - 1)?);
        }
        Some(nest)
    }
}

/// The statements of these lines, in lower case, without blanks, label or construct name.
pub fn statements(source: &Source, lines: Range<usize>) -> Vec<String> {
    let code: Vec<_> = lines.filter_map(|line| source.code(line)).map(|code| squeeze(&code)).collect();
    let all = code.iter().flat_map(|code| text::split(code, ';'));
    all.map(|statement| without_construct_name(without_label(statement).1).into()).collect()
}

fn without_label(statement: &str) -> (Option<u32>, &str) {
    let rest = statement.trim_start_matches(|character: char| character.is_ascii_digit());
    (statement[..statement.len() - rest.len()].parse().ok(), rest)
}

fn without_construct_name(statement: &str) -> &str {
    let named = statement.split_once(':').filter(|(name, rest)| is_name(name) && !rest.starts_with(':'));
    named.map_or(statement, |(_, rest)| rest)
}

/// The last line of the construct that starts on `line`: that of its loop, or its end directive.
/// None for one on a `block` that has no end directive.
pub fn last_line(source: &Source, line: usize) -> Option<usize> {
    let own = source.directive(line)?;
    if ["distribute", "do", "loop", "simd", "taskloop"].iter().any(|word| own.is(word)) {
        return Some(Loop::after(source, line)?.last_line);
    }
    let (end, mut depth) = (own.end(), 1);
    let closes = |(_, other): &(usize, Directive)| {
        depth += i32::from(other.name == own.name) - i32::from(other.name == end.name);
        depth == 0
    };
    source.directives(line + 1..source.len()).find(closes).map(|(line, _)| line)
}
