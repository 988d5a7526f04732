//! A file as flang's preprocessor prints it, with each directive on one line.
//!
//! That text has no comments, macros or includes. It suits both source forms: a line that is longer than 72 bytes is cut
//! there, and markers of the forms `#line "file" 12` and `#line 12` tell where lines come from.

use super::directive::Directive;
use dialects::ir::Position;
use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path, rc::Rc};

const SENTINEL: &str = "!$omp";
/// The columns that a line fills before it is cut, and those that the mark of a continuation takes.
const WIDTH: usize = 72;
const MARGIN: usize = 6;

#[derive(Clone)]
pub struct Source {
    lines: Vec<Line>,
}

#[derive(Clone)]
struct Line {
    file: Rc<Path>,
    number: u32,
    text: Vec<u8>,
}

impl Source {
    pub fn read(preprocessed: &[u8]) -> Self {
        let (mut file, mut number) = (Rc::<Path>::from(Path::new("")), 1);
        let (mut lines, mut is_cut) = (Vec::<Line>::new(), false);
        for text in preprocessed.split(|&byte| byte == b'\n') {
            if let Some(marker) = text.strip_prefix(b"#line ") {
                let mut parts = marker.rsplitn(2, |&byte| byte == b' ');
                number = parts.next().and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()).unwrap_or(number);
                if let Some([b'"', name @ .., b'"']) = parts.next() {
                    file = Path::new(OsStr::from_bytes(name)).into();
                }
                continue;
            }
            match lines.last_mut() {
                Some(line) if is_cut && text.get(MARGIN - 1) == Some(&b'&') => {
                    line.text.pop();
                    line.text.extend(&text[MARGIN..]);
                }
                _ if text.is_empty() => {}
                _ => lines.push(Line { file: file.clone(), number, text: text.into() }),
            }
            is_cut = text.len() > WIDTH && text.ends_with(b"&");
            number += 1;
        }
        Self { lines }
    }

    /// Unless backslashes are escapes, the preprocessor writes each twice.
    pub fn halve_backslashes(&mut self) {
        for line in &mut self.lines {
            let mut is_first = false;
            line.text.retain(|&byte| {
                is_first = byte == b'\\' && !is_first;
                byte != b'\\' || is_first
            });
        }
    }

    /// The text to compile, whose markers name the user's files and lines.
    pub fn marked(&self) -> Vec<u8> {
        let (mut text, mut expected) = (Vec::new(), None);
        for line in &self.lines {
            if expected != Some((&line.file, line.number)) {
                let name = line.file.as_os_str().as_bytes();
                text.extend([b"#line \"", name, format!("\" {}\n", line.number).as_bytes()].concat());
            }
            text.extend(line.text.iter().chain(b"\n"));
            expected = Some((&line.file, line.number + 1));
        }
        text
    }

    /// The text without markers. A message about its first line is about our line 0, and so on.
    pub fn unmarked(&self) -> Vec<u8> {
        self.lines.iter().flat_map(|line| line.text.iter().chain(b"\n")).copied().collect()
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Where the user has written the line.
    pub fn position(&self, line: usize) -> Position {
        Position { file: self.lines[line].file.to_path_buf(), line: self.lines[line].number, column: 1 }
    }

    pub fn is_directive(&self, line: usize) -> bool {
        self.after_sentinel(line).is_some()
    }

    fn after_sentinel(&self, line: usize) -> Option<&[u8]> {
        let (sentinel, rest) = self.lines[line].text.trim_ascii_start().split_at_checked(SENTINEL.len())?;
        (sentinel.eq_ignore_ascii_case(SENTINEL.as_bytes()) && rest.starts_with(b" ")).then_some(rest)
    }

    pub fn directive(&self, line: usize) -> Option<Directive> {
        Directive::parse(str::from_utf8(self.after_sentinel(line)?).ok()?)
    }

    /// The directives of these lines, each with its line.
    pub fn directives(&self, lines: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, Directive)> {
        lines.filter_map(|line| Some((line, self.directive(line)?)))
    }

    /// The line's statements, without the sentinel of conditional compilation. None for a directive of any kind.
    pub fn code(&self, line: usize) -> Option<String> {
        let text = self.lines[line].text.trim_ascii();
        let text = text.strip_prefix(b"!$ ").unwrap_or(text);
        (!text.starts_with(b"!")).then(|| String::from_utf8_lossy(text).into_owned())
    }

    pub fn set(&mut self, line: usize, directive: &Directive) {
        self.lines[line].text = directive_line(directive).into();
    }

    pub fn text(&self, line: usize) -> Option<&str> {
        str::from_utf8(&self.lines[line].text).ok()
    }

    pub fn set_text(&mut self, line: usize, text: String) {
        self.lines[line].text = text.into();
    }

    /// Empties the line. The others keep their places.
    pub fn clear(&mut self, line: usize) {
        self.lines[line].text.clear();
    }

    /// Puts lines around this one, which come from the same place. Later lines move.
    pub fn surround(&mut self, line: usize, before: &[String], after: &[String]) {
        let own = self.lines[line].clone();
        let beside = |text: &String| Line { text: text.clone().into(), ..own.clone() };
        self.lines.splice(line..=line, before.iter().map(beside).chain([own.clone()]).chain(after.iter().map(beside)));
    }
}

pub fn directive_line(directive: &Directive) -> String {
    format!("{SENTINEL} {directive}")
}

/// A statement, indented as fixed form needs.
pub fn statement_line(statement: &str) -> String {
    format!("{:MARGIN$}{statement}", "")
}
