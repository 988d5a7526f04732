//! The scanning that directives, clauses and statements have in common.

/// Each character outside strings, with its offset and the number of brackets around it. A bracket is not around itself.
fn outside_strings(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut quote, mut depth) = (None, 0usize);
    text.char_indices().filter_map(move |(offset, character)| {
        match (quote, character) {
            (Some(open), _) => quote = (open != character).then_some(open),
            (None, '\'' | '"') => quote = Some(character),
            (None, '(' | '[' | '{') => {
                depth += 1;
                return Some((offset, character, depth - 1));
            }
            (None, _) => {
                depth = depth.saturating_sub(matches!(character, ')' | ']' | '}').into());
                return Some((offset, character, depth));
            }
        }
        None
    })
}

/// The offsets at which `wanted` stands outside strings and brackets.
pub fn positions(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    outside_strings(text).filter(move |&(_, character, depth)| character == wanted && depth == 0).map(|found| found.0)
}

/// The parts between separators that stand outside strings and brackets.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    let mut start = 0;
    let ends = positions(text, separator).chain([text.len()]);
    ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end]).collect()
}

/// Splits at the first separator that stands outside strings and brackets.
pub fn split_once(text: &str, separator: char) -> Option<(&str, &str)> {
    positions(text, separator).next().map(|at| (&text[..at], &text[at + 1..]))
}

/// Reads `a%b(1)%c(2, 3)` as `a%b(1)%c` and `2, 3`.
pub fn last_parentheses(text: &str) -> Option<(&str, &str)> {
    let open = positions(text, '(').last()?;
    Some((&text[..open], text[open + 1..].strip_suffix(')')?))
        .filter(|_| positions(text, ')').last() == Some(text.len() - 1))
}

/// In lower case, and without the blanks that stand within at most `depth` brackets. Strings stay as they are.
pub fn squeeze_to(text: &str, depth: usize) -> String {
    let (mut squeezed, mut done) = (String::new(), 0);
    for (offset, character, around) in outside_strings(text) {
        squeezed += &text[done..offset];
        done = offset + character.len_utf8();
        if !character.is_ascii_whitespace() || around > depth {
            squeezed.push(character.to_ascii_lowercase());
        }
    }
    squeezed + &text[done..]
}

/// In lower case and without blanks, except in strings.
pub fn squeeze(text: &str) -> String {
    squeeze_to(text, usize::MAX)
}

pub fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$')
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_in_name)
}

/// All that looks like a name, even in a string.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_in_name(character)).filter(|word| is_name(word))
}

pub fn mentions(text: &str, name: &str) -> bool {
    names(text).any(|known| known == name)
}
