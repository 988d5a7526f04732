//! Findings with locations, MLIR's own included, and how they are shown.

use dialects::{
    Message, Source,
    ir::{Location, Position},
};
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceSpan};
use rustc_hash::FxHashMap;
use std::{
    fmt::{self, Write as _},
    fs,
    io::{self, IsTerminal, Write as _},
    path::{Path, PathBuf},
};

pub(crate) use dialects::Severity;

/// An error, warning or remark. It displays as one line: `file:line:column: error: message`.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) main: Message,
    pub(crate) notes: Vec<Message>,
    pub(crate) help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, position: Option<Position>, text: impl Into<String>) -> Self {
        Self { main: Message { severity, position, text: text.into() }, notes: Vec::new(), help: None }
    }

    pub(crate) fn error(at: Location, text: impl Into<String>) -> Self {
        Self::new(Severity::Error, at.position(), text)
    }

    pub(crate) fn warning(at: Location, text: impl Into<String>) -> Self {
        Self::new(Severity::Warning, at.position(), text)
    }

    /// An error that is about no place in a file.
    pub(crate) fn general(text: impl Into<String>) -> Self {
        Self::new(Severity::Error, None, text)
    }

    /// An error about a whole file.
    pub(crate) fn in_file(file: &Path, text: impl Into<String>) -> Self {
        Self::new(Severity::Error, Some(Position { file: file.into(), line: 0, column: 0 }), text)
    }

    /// A note about a whole file.
    pub(crate) fn note_in_file(file: &Path, text: impl Into<String>) -> Self {
        Self::new(Severity::Note, Some(Position { file: file.into(), line: 0, column: 0 }), text)
    }

    pub(crate) fn note(mut self, at: Location, text: impl Into<String>) -> Self {
        self.notes.push(Message { severity: Severity::Note, position: at.position(), text: text.into() });
        self
    }

    pub(crate) fn help(self, text: impl Into<String>) -> Self {
        Self { help: Some(text.into()), ..self }
    }

    /// Groups MLIR's messages, in which notes follow their diagnostic.
    pub(crate) fn from_messages(messages: Vec<Message>) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for message in messages {
            match all.last_mut() {
                Some(last) if message.severity == Severity::Note => last.notes.push(message),
                _ => all.push(Self { main: message, notes: Vec::new(), help: None }),
            }
        }
        all
    }

    pub(crate) fn messages(&self) -> impl Iterator<Item = &Message> {
        std::iter::once(&self.main).chain(&self.notes)
    }

    /// False for warnings and remarks.
    pub fn is_error(&self) -> bool {
        self.main.severity == Severity::Error
    }

    /// What is wrong, without the location.
    pub fn message(&self) -> &str {
        &self.main.text
    }

    /// The file, line and column. A line of 0 stands for the whole file.
    pub fn location(&self) -> Option<(&Path, u32, u32)> {
        self.main.position.as_ref().map(|at| (at.file.as_path(), at.line, at.column))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&headline(&self.main, None, false))
    }
}

impl std::error::Error for Diagnostic {}

/// MLIR quotes whole types and attributes, which in flang's modules run to pages.
const LONGEST_MESSAGE: usize = 600;
/// How many bytes of a source line are shown on each side of the column.
const CONTEXT: usize = 60;

fn headline(message: &Message, command: Option<&str>, colour: bool) -> String {
    let place = match &message.position {
        Some(at) if at.line == 0 => format!("{}: ", at.file.display()),
        Some(at) => format!("{at}: "),
        None => command.map(|command| format!("{command}: ")).unwrap_or_default(),
    };
    let (word, code) = match message.severity {
        Severity::Error => ("error", 31),
        Severity::Warning => ("warning", 35),
        Severity::Remark => ("remark", 34),
        Severity::Note => ("note", 36),
    };
    let mut text: String = message.text.chars().take(LONGEST_MESSAGE).map(printable).collect();
    if message.text.chars().nth(LONGEST_MESSAGE).is_some() {
        text.push_str("...");
    }
    if colour { format!("\x1b[1m{place}\x1b[{code}m{word}:\x1b[0m {text}") } else { format!("{place}{word}: {text}") }
}

fn printable(character: char) -> char {
    if character.is_control() && !matches!(character, '\n' | '\t') { '?' } else { character }
}

/// Writes diagnostics to standard error, each with the source line that it is about.
pub(crate) struct Printer<'s> {
    command: &'static str,
    input: Option<&'s Source>,
    files: FxHashMap<PathBuf, Vec<Vec<u8>>>,
}

impl<'s> Printer<'s> {
    pub fn new(command: &'static str, input: Option<&'s Source>) -> Self {
        Self { command, input, files: FxHashMap::default() }
    }

    pub fn print(&mut self, diagnostic: &Diagnostic) {
        let _ = io::stderr().write_all(self.render(diagnostic).as_bytes());
    }

    /// What `print` would write.
    pub fn render(&mut self, diagnostic: &Diagnostic) -> String {
        let terminal = io::stderr().is_terminal();
        let colour = terminal && std::env::var_os("NO_COLOR").is_none();
        let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::none() };
        let handler = GraphicalReportHandler::new_themed(theme).with_context_lines(0);
        let mut text = String::new();
        for message in diagnostic.messages() {
            let _ = writeln!(text, "{}", headline(message, Some(self.command), colour));
            if let Some(excerpt) = message.position.as_ref().and_then(|at| self.excerpt(at)) {
                let mut drawn = String::new();
                let _ = handler.render_report(&mut drawn, &excerpt);
                // miette's own headline, which is empty, ends at the first line break.
                text.push_str(drawn.trim_start().split_once('\n').map_or("", |(_, rest)| rest));
            }
        }
        if let Some(help) = &diagnostic.help {
            let _ = writeln!(text, "  help: {help}");
        }
        text
    }

    fn excerpt(&mut self, at: &Position) -> Option<Excerpt> {
        let index = at.line.checked_sub(1)? as usize;
        let lines = self.files.entry(at.file.clone()).or_insert_with(|| {
            let split = |bytes: &[u8]| bytes.split(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
            match self.input {
                Some(input) if input.name() == at.file => split(input.bytes()),
                // A location may name anything, such as a pipe that would never answer.
                _ if at.file.is_file() => split(&fs::read(&at.file).unwrap_or_default()),
                _ => Vec::new(),
            }
        });
        let line = lines.get(index)?.trim_ascii_end();
        let column = (at.column.saturating_sub(1) as usize).min(line.len());
        let (start, end) = (column.saturating_sub(CONTEXT), line.len().min(column + CONTEXT));
        let show = |bytes| String::from_utf8_lossy(bytes).chars().map(printable).collect::<String>();
        let dots = |cut| if cut { "..." } else { "" };
        let before = format!("{}{}", dots(start > 0), show(&line[start..column]));
        let text = format!("{before}{}{} ", show(&line[column..end]), dots(end < line.len()));
        Some(Excerpt { text, index, column: before.len() })
    }
}

/// Part of one line, for miette to draw.
#[derive(Debug)]
struct Excerpt {
    text: String,
    index: usize,
    column: usize,
}

impl fmt::Display for Excerpt {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Excerpt {}

impl miette::Diagnostic for Excerpt {
    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let width = self.text[self.column..].chars().next().map_or(0, char::len_utf8);
        Some(Box::new(std::iter::once(LabeledSpan::underline((self.column, width)))))
    }
}

impl miette::SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn miette::SpanContents<'a> + 'a>, MietteError> {
        Ok(Box::new(MietteSpanContents::new(self.text.as_bytes(), (0, self.text.len()).into(), self.index, 0, 1)))
    }
}
