//! An OpenMP directive as its name and clauses. Blanks mean nothing in fixed form, so words are told by their spelling.

use super::text::{self, squeeze, squeeze_to};
use std::fmt;

/// The words of directives' names. A word comes before any that it starts with.
#[rustfmt::skip]
const WORDS: [&str; 30] = [
    "atomic", "barrier", "begin", "critical", "data", "declare", "distribute", "do", "end", "enter", "exit", "loop",
    "masked", "master", "metadirective", "nothing", "parallel", "requires", "sections", "simd", "single", "target",
    "taskgroup", "taskloop", "taskwait", "task", "teams", "update", "workdistribute", "workshare",
];
/// The clauses that start as one of those words does.
const LOOKALIKES: [&str; 2] = ["simdlen", "task_reduction"];
/// The clauses that need no parenthesis to end them.
#[rustfmt::skip]
const BARE_CLAUSES: [&str; 9] = [
    "dynamic_allocators", "mergeable", "nogroup", "nowait", "ordered", "reverse_offload", "unified_address",
    "unified_shared_memory", "untied",
];

#[derive(Clone, PartialEq)]
pub struct Directive {
    /// Empty for a directive that we do not know, which is then all clauses.
    pub name: Vec<&'static str>,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, PartialEq)]
pub struct Clause {
    pub name: String,
    /// What stands in its parentheses, in lower case outside strings.
    pub argument: Option<String>,
}

impl Directive {
    /// Reads what follows the sentinel. None if a parenthesis is not closed.
    pub fn parse(text: &str) -> Option<Self> {
        let text = squeeze_to(text, 0);
        let (mut rest, mut name, mut clauses) = (text.as_str(), Vec::new(), Vec::new());
        while !LOOKALIKES.iter().any(|clause| rest.starts_with(clause))
            && let Some(word) = WORDS.into_iter().find(|word| rest.starts_with(word))
        {
            name.push(word);
            rest = &rest[word.len()..];
        }
        while !rest.is_empty() {
            let (clause, after) = Clause::parse(rest)?;
            clauses.push(clause);
            rest = after.strip_prefix(',').unwrap_or(after);
        }
        Some(Self { name, clauses })
    }

    /// The directive that ends this one's construct.
    pub fn end(&self) -> Self {
        let name = self.name.strip_prefix(&["begin"]).unwrap_or(&self.name);
        Self { name: [&["end"], name].concat(), clauses: Vec::new() }
    }

    /// Whether its name has the word, and it is no end directive.
    pub fn is(&self, word: &str) -> bool {
        self.name.contains(&word) && self.name[0] != "end"
    }

    pub fn is_end(&self) -> bool {
        self.name.first() == Some(&"end")
    }

    /// Whether it is `target`, alone or combined, and no data directive.
    pub fn starts_kernel(&self) -> bool {
        self.name.first() == Some(&"target") && !self.is("data") && !self.is("update")
    }

    pub fn has(&self, clause: &str) -> bool {
        self.clauses.iter().any(|known| known.name == clause)
    }

    pub fn all(&self, clause: &str) -> impl Iterator<Item = &Clause> {
        self.clauses.iter().filter(move |known| known.name == clause)
    }

    /// Whether a clause of one of these names has the variable, or a part of it, in its list.
    pub fn lists(&self, clauses: &[&str], variable: &str) -> bool {
        let mut items = clauses.iter().flat_map(|clause| self.all(clause)).flat_map(Clause::items);
        items.any(|item| text::names(&item).next() == Some(variable))
    }

    /// Adds a clause with this list, unless it is empty.
    pub fn add(&mut self, clause: &str, modifiers: Option<&str>, items: &[String]) {
        if !items.is_empty() {
            self.clauses.push(Clause::listing(clause, modifiers, items));
        }
    }

    /// Removes the clauses that `is_unwanted` picks, and returns them.
    pub fn remove(&mut self, is_unwanted: impl Fn(&Clause) -> bool) -> Vec<Clause> {
        self.clauses.extract_if(.., |clause| is_unwanted(clause)).collect()
    }

    /// How many loops `collapse` gives it. None if that is no literal.
    pub fn loop_count(&self) -> Option<usize> {
        self.all("collapse").next().map_or(Some(1), |clause| clause.squeezed().parse().ok())
    }
}

impl Clause {
    /// Returns the rest of the text too.
    fn parse(text: &str) -> Option<(Self, &str)> {
        let is_bare = |name: &&str| text.strip_prefix(name).is_some_and(|rest| !rest.starts_with('('));
        let open = text.find('(');
        if let Some(name) = BARE_CLAUSES.into_iter().find(is_bare).or(open.is_none().then_some(text)) {
            return Some((Self { name: name.into(), argument: None }, &text[name.len()..]));
        }
        let (open, close) = (open?, text::positions(text, ')').next()?);
        let argument = Some(text.get(open + 1..close)?.into());
        Some((Self { name: text[..open].into(), argument }, &text[close + 1..]))
    }

    pub fn listing(name: &str, modifiers: Option<&str>, items: &[String]) -> Self {
        let modifiers = modifiers.map(|modifiers| format!("{modifiers}: ")).unwrap_or_default();
        Self { name: name.into(), argument: Some(modifiers + &items.join(", ")) }
    }

    /// Its argument without blanks.
    pub fn squeezed(&self) -> String {
        squeeze(self.argument.as_deref().unwrap_or_default())
    }

    /// What stands before the colon, without blanks.
    pub fn modifiers(&self) -> Option<String> {
        text::split_once(&self.squeezed(), ':').map(|(modifiers, _)| modifiers.into())
    }

    /// The list after any modifiers, without blanks.
    pub fn items(&self) -> Vec<String> {
        let argument = self.squeezed();
        let list = text::split_once(&argument, ':').map_or(&*argument, |(_, list)| list);
        text::split(list, ',').into_iter().map(String::from).collect()
    }
}

impl fmt::Display for Directive {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name.join(" "))?;
        self.clauses.iter().try_for_each(|clause| write!(out, " {clause}"))
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.argument {
            Some(argument) => write!(out, "{}({argument})", self.name),
            None => out.write_str(&self.name),
        }
    }
}
