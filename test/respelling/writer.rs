//! Writes a program of plain free form in another way, with the same meaning.

use fastrand::Rng;

const SENTINEL: &str = "!$omp";
/// The columns of fixed form that hold a statement.
const FIELD: usize = 66;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Free,
    Fixed,
}

pub struct Writer {
    form: Form,
    random: Rng,
    macros: Vec<String>,
    lines: Vec<String>,
}

impl Writer {
    pub fn new(form: Form, random: Rng) -> Self {
        Self { form, random, macros: Vec::new(), lines: Vec::new() }
    }

    pub fn write(mut self, program: &str) -> String {
        let lines: Vec<_> = program.lines().map(str::trim).collect();
        for line in lines.join("\n").replace("&\n!$omp&", "").lines() {
            match line.strip_prefix(SENTINEL) {
                Some(directive) => self.directive(directive.trim()),
                None if line.starts_with('!') || self.form == Form::Free => self.lines.push(line.into()),
                None => self.fixed_statement(line),
            }
        }
        let end = if self.random.bool() { "\n" } else { "\r\n" };
        self.macros.iter().chain(&self.lines).flat_map(|line| [line, end]).collect()
    }

    fn directive(&mut self, directive: &str) {
        let mut open_line = String::new();
        let mut pieces = Vec::new();
        for word in words(directive) {
            let mut word = self.in_any_case(word);
            if word.contains('(') && (word.len() > FIELD / 2 || self.random.bool()) {
                let name = format!("CLAUSE_{}", self.macros.len());
                self.macros.push(format!("#define {name} {word}"));
                word = name;
            }
            if open_line.len() + word.len() >= FIELD || (!open_line.is_empty() && self.random.u8(..3) == 0) {
                pieces.push(std::mem::take(&mut open_line));
            }
            open_line += &format!(" {word}");
        }
        pieces.push(open_line);
        for (position, piece) in pieces.iter().enumerate() {
            let starts = if self.form == Form::Free { &[SENTINEL][..] } else { &[SENTINEL, "c$omp", "*$omp"] };
            let sentinel = *self.random.choice(starts).unwrap();
            let sentinel = self.in_any_case(sentinel);
            let is_last = position + 1 == pieces.len();
            self.lines.push(match (self.form, position) {
                (Form::Fixed, 0) => format!("{sentinel}{piece}"),
                (Form::Fixed, _) => format!("{sentinel}+{piece}"),
                (Form::Free, _) if is_last => format!("  {sentinel}{piece}"),
                (Form::Free, _) => format!("  {sentinel}{piece} & ! not reduction(-: 'this)"),
            });
        }
    }

    fn fixed_statement(&mut self, line: &str) {
        let statement = line.trim_start_matches(|character: char| character.is_ascii_digit());
        let mut margin = format!("{:6}", &line[..line.len() - statement.len()]);
        for piece in statement.trim().as_bytes().chunks(FIELD) {
            self.lines.push(std::mem::replace(&mut margin, "     &".into()) + str::from_utf8(piece).unwrap());
        }
    }

    fn in_any_case(&mut self, word: &str) -> String {
        if self.random.bool() { word.to_uppercase() } else { word.into() }
    }
}

/// The words of a directive's name, and its clauses.
fn words(directive: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_gap = move |character: char| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0 && character == ' '
    };
    directive.split(is_gap).filter(|word| !word.is_empty())
}
