//! Reads a directive in the source, for what the IR does not tell. flang lowers a variable that it has made private
//! itself just as one that a clause lists, and the reduction of a section just as that of its array.

use dialects::ir::{Op, Position};
use std::{
    fs,
    sync::{Arc, LazyLock},
};

type Located = Vec<(Position, Directive)>;

/// The directives of a compile, in the order of the source. Several can have one position, where a file
/// is included twice, or a template has been expanded.
pub type Directives = Arc<LazyLock<Located, Box<dyn FnOnce() -> Located + Send>>>;

/// Those on the line of the operation.
pub fn on_line_of<'d>(directives: &'d [(Position, Directive)], op: Op) -> Vec<&'d Directive> {
    let Some(own) = op.location().position() else { return Vec::new() };
    directives.iter().filter(|(at, _)| is_same_line(at, &own)).map(|(_, directive)| directive).collect()
}

pub fn is_same_line(left: &Position, right: &Position) -> bool {
    left.line == right.line && left.file.file_name() == right.file.file_name()
}

/// In lower case, on one line, and without sentinels, comments or blanks.
pub struct Directive(String);

impl Directive {
    /// As the file has it, so with no macro expanded.
    pub fn in_file(at: &Position) -> Option<Self> {
        let source = fs::read(&at.file).ok()?;
        Self::starting(String::from_utf8_lossy(&source).lines().skip(at.line.checked_sub(1)? as usize))
    }

    /// None unless the first of the lines, of free or fixed form, starts a directive.
    pub fn starting<'a>(mut lines: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut text = after_sentinel(lines.next()?).filter(|text| !text.starts_with('&'))?;
        for line in lines {
            let is_open = text.trim_end().ends_with('&');
            match after_sentinel(line) {
                Some(rest) if is_open => text += &rest,
                // In fixed form, the sixth column marks a continuation.
                Some(rest) if rest.starts_with(|mark| !matches!(mark, ' ' | '\t' | '0')) => {
                    text.extend(rest.chars().skip(1))
                }
                None if is_open || line.trim().is_empty() || line.starts_with(['!', '*', 'c', 'C']) => {}
                _ => break,
            }
        }
        text.retain(|letter| !letter.is_whitespace() && letter != '&');
        Some(Self(text))
    }

    /// Whether it is `target`, alone or combined, and no data directive.
    pub fn starts_kernel(&self) -> bool {
        let is_data = |rest: &str| ["data", "enter", "exit", "update"].iter().any(|word| rest.starts_with(word));
        self.0.strip_prefix("target").is_some_and(|rest| !is_data(rest))
    }

    /// Whether it is `loop`, alone or combined.
    pub fn is_loop(&self) -> bool {
        let outer = ["target", "teams", "parallel"].into_iter();
        outer.fold(self.0.as_str(), |rest, word| rest.strip_prefix(word).unwrap_or(rest)).starts_with("loop")
    }

    /// The items of its `private` clauses.
    pub fn privates(&self) -> impl Iterator<Item = &str> {
        let is_own = |&(at, _): &(usize, &str)| !self.0[..at].ends_with("first") && !self.0[..at].ends_with("last");
        let lists = self.0.match_indices("private(").filter(is_own).map(|(at, opening)| &self.0[at + opening.len()..]);
        lists.filter_map(|rest| rest.split(')').next()).flat_map(|list| list.split(','))
    }

    /// The variables of which its clauses give a task or a thread a copy, apart from reductions. None if `default` or
    /// a common block may stand for more.
    pub fn all_privates(&self) -> Option<Vec<&str>> {
        let items = self.items("private(").chain(self.items("detach("));
        let names: Vec<_> = items.map(|item| item.rsplit_once(':').map_or(item, |(_, name)| name)).collect();
        let is_complete = self.items("default(").all(|kind| matches!(kind, "shared" | "none"));
        (is_complete && !names.iter().any(|name| name.contains('/'))).then_some(names)
    }

    /// Whether an item of a `reduction` clause has subscripts.
    pub fn reduces_section(&self) -> bool {
        self.items("reduction(").any(|item| item.contains('('))
    }

    pub fn has_defaultmap(&self) -> bool {
        self.0.contains("defaultmap(")
    }

    pub fn requires_unified_memory(&self) -> bool {
        self.0.starts_with("requires") && self.0.contains("unified_shared_memory")
    }

    /// The items of its `firstprivate` clauses that hold for the target itself. A common block is one, as `/name/`.
    pub fn firstprivates(&self) -> impl Iterator<Item = &str> {
        self.items("firstprivate(").filter(|&item| self.items("lastprivate(").all(|last| last != item))
    }

    /// How `defaultmap` says that arrays are mapped, as in `to`.
    pub fn default_for_arrays(&self) -> Option<&str> {
        let mut parts = self.items("defaultmap(").map(|item| item.split_once(':').unwrap_or((item, "all")));
        parts.find(|(_, category)| matches!(*category, "aggregate" | "all")).map(|(behaviour, _)| behaviour)
    }

    /// `opening` is a clause up to its parenthesis.
    fn items(&self, opening: &'static str) -> impl Iterator<Item = &str> {
        let lists = self.0.split(opening).skip(1).filter_map(|rest| rest.split(')').next());
        lists.flat_map(|list| list.split(','))
    }
}

fn after_sentinel(line: &str) -> Option<String> {
    let line = line.trim_start().to_lowercase();
    let rest = line.strip_prefix(['!', '*', 'c'])?.strip_prefix("$omp")?;
    rest.split('!').next().map(str::to_owned)
}
