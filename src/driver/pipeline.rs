//! Lists of passes, and their text form. MLIR cannot register passes written in Rust by name, so
//! we read the nesting ourselves and hand MLIR one upstream pass at a time.

use crate::{
    diagnostic::Diagnostic,
    journal::Journal,
    passes,
    rewrite::pass::{Body, Definition, Stage},
};
use dialects::{Context, PassManager, PassScope, UPSTREAM_PASSES};
use std::{
    str::FromStr,
    sync::{Arc, Mutex},
};

/// The name that stands for all default passes.
pub const OFFLOAD: &str = "offload-pipeline";
const DEEPEST: usize = 64;

/// Passes in the order in which they run. The default is none.
///
/// It parses from MLIR's form, such as `builtin.module(omp-merge-duplicate-maps, llvm.func(cse))`.
#[derive(Clone, Default)]
pub struct Pipeline {
    steps: Vec<Step>,
}

#[derive(Clone)]
enum Step {
    /// One of ours, and whether its switch is on.
    Own(&'static Definition, bool),
    /// As written, options included.
    Upstream(String),
    Nested(String, Pipeline),
}

type Outcome<T> = Result<T, Box<Diagnostic>>;

impl Pipeline {
    /// The repairs, the map passes, then the privatization pass.
    pub fn offload() -> Self {
        let usual = passes::all().filter(|pass| matches!(pass.stage, Stage::Repair | Stage::Default));
        Self::of(usual.map(|pass| (pass, false)))
    }

    pub(crate) fn of(passes: impl IntoIterator<Item = (&'static Definition, bool)>) -> Self {
        Self { steps: passes.into_iter().map(|(pass, option)| Step::Own(pass, option)).collect() }
    }

    /// Adds the pass or pipeline called `name`. `options` is what would stand between its braces.
    pub(crate) fn push(&mut self, name: &str, options: &str) -> Outcome<()> {
        if let Some(pass) = passes::named(name) {
            self.check_order(pass)?;
            if let Some(repair) = passes::repair_for(pass).filter(|repair| !self.runs(repair)) {
                self.steps.push(Step::Own(repair, false));
            }
            self.steps.push(Step::Own(pass, switch(name, pass.switch, options)?));
        } else if name == OFFLOAD {
            switch(name, None, options)?;
            Self::offload().own_passes().try_for_each(|pass| self.check_order(pass))?;
            self.steps.extend(Self::offload().steps);
        } else if UPSTREAM_PASSES.iter().any(|&(known, _)| known == name) {
            let text = format!("{name}{{{options}}}");
            if !options.is_empty() {
                add_upstream(PassManager::new(&Context::new(false, false), false).scope(), &text)?;
            }
            self.steps.push(Step::Upstream(text));
        } else {
            return Err(Diagnostic::general(format!("there is no pass called '{name}'"))
                .help("offload-opt --list-passes names them")
                .into());
        }
        Ok(())
    }

    pub(super) fn after(&self, first: &'static Definition) -> Self {
        Self { steps: [Step::Own(first, false)].into_iter().chain(self.steps.iter().cloned()).collect() }
    }

    /// Adds those of the passes that it does not run yet.
    pub(super) fn with(mut self, passes: impl IntoIterator<Item = &'static Definition>) -> Self {
        let missing: Vec<_> = passes.into_iter().filter(|pass| !self.runs(pass)).collect();
        self.steps.extend(Self::of(missing.into_iter().map(|pass| (pass, false))).steps);
        self
    }

    /// The names of the fixes of LLVM IR that it switches on.
    pub(crate) fn fixes(&self) -> Vec<&'static str> {
        self.own_passes().filter(|pass| matches!(pass.body, Body::Translation(_))).map(|pass| pass.name).collect()
    }

    /// A pass that has run may run again, as it then finds nothing to do.
    fn check_order(&self, next: &Definition) -> Outcome<()> {
        let Some(phase) = passes::phase_of(next).filter(|_| !self.runs(next)) else { return Ok(()) };
        let Some(later) = self.own_passes().find(|pass| passes::phase_of(pass) > Some(phase)) else { return Ok(()) };
        let text = format!("{} cannot run after {}", next.name, later.name);
        Err(Diagnostic::general(text).help("name it first; offload-opt --list-passes shows the order").into())
    }

    fn own_passes(&self) -> impl Iterator<Item = &'static Definition> + '_ {
        self.steps.iter().filter_map(|step| if let Step::Own(pass, _) = step { Some(*pass) } else { None })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub(crate) fn has_own_pass(&self) -> bool {
        self.has(|step| matches!(step, Step::Own(..)))
    }

    pub(crate) fn has_upstream_pass(&self) -> bool {
        self.has(|step| matches!(step, Step::Upstream(_)))
    }

    pub(crate) fn runs(&self, pass: &Definition) -> bool {
        self.own_passes().any(|own| own == pass)
    }

    fn has(&self, wanted: fn(&Step) -> bool) -> bool {
        self.steps.iter().any(|step| wanted(step) || matches!(step, Step::Nested(_, inner) if inner.has(wanted)))
    }

    pub(super) fn populate(&self, scope: PassScope, journal: &Arc<Mutex<Journal>>) -> Outcome<()> {
        for step in &self.steps {
            match step {
                &Step::Own(pass, option) => {
                    let journal = Arc::clone(journal);
                    scope.add_module_pass(pass.name, move |rewriter| {
                        pass.run(rewriter, option, &mut journal.lock().expect("no pass has panicked"))
                    });
                }
                Step::Upstream(text) => add_upstream(scope, text)?,
                Step::Nested(anchor, inner) => inner.populate(scope.nest(anchor), journal)?,
            }
        }
        Ok(())
    }

    /// Reads steps from the start of `rest`, up to a closing parenthesis or the end.
    fn read(rest: &mut &str, depth: usize) -> Outcome<Self> {
        let mut pipeline = Self::default();
        loop {
            let (name, tail) = rest.split_at(rest.find([',', '(', ')', '{']).unwrap_or(rest.len()));
            let name = name.trim();
            *rest = tail;
            if let Some(inside) = tail.strip_prefix('(') {
                *rest = inside;
                let inner =
                    Self::read(rest, depth.checked_sub(1).ok_or_else(|| malformed("it is nested too deeply"))?)?;
                *rest = rest.strip_prefix(')').ok_or_else(|| malformed("a parenthesis is not closed"))?;
                if name.is_empty() {
                    return Err(malformed("a parenthesis does not follow the name of an operation"));
                }
                if inner.has_own_pass() && name != "builtin.module" && depth < DEEPEST {
                    return Err(malformed(&format!("our passes run on builtin.module, not on '{name}'")));
                }
                pipeline.steps.push(Step::Nested(name.to_owned(), inner));
            } else if tail.starts_with('{') {
                let end = closing_brace(tail).ok_or_else(|| malformed("a brace is not closed"))?;
                pipeline.push(name, &tail[1..end])?;
                *rest = &tail[end + 1..];
            } else if !name.is_empty() {
                pipeline.push(name, "")?;
            }
            *rest = rest.trim_start();
            match rest.strip_prefix(',') {
                Some(more) => *rest = more,
                None => return Ok(pipeline),
            }
        }
    }
}

impl FromStr for Pipeline {
    type Err = Box<Diagnostic>;

    fn from_str(mut text: &str) -> Outcome<Self> {
        let mut steps = Self::read(&mut text, DEEPEST)?.steps.into_iter();
        match (steps.next(), steps.next()) {
            _ if !text.is_empty() => Err(malformed(&format!("'{text}' is left over"))),
            (Some(Step::Nested(anchor, inner)), None) if anchor == "builtin.module" || anchor == "any" => Ok(inner),
            _ => Err(malformed("it must be wrapped in builtin.module(...)")),
        }
    }
}

fn add_upstream(scope: PassScope, text: &str) -> Outcome<()> {
    scope
        .add_upstream(text)
        .map_err(|_| Diagnostic::general(format!("MLIR does not accept the options in '{text}'")).into())
}

fn malformed(why: &str) -> Box<Diagnostic> {
    let example =
        "an example: builtin.module(omp-merge-duplicate-maps, llvm.func(cse), canonicalize{max-iterations=2})";
    Diagnostic::general(format!("malformed pass pipeline: {why}")).help(example).into()
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })
}

/// Reads the options of a pass that takes at most the one switch `known`.
fn switch(pass: &str, known: Option<&str>, options: &str) -> Outcome<bool> {
    options.split_whitespace().try_fold(false, |_, option| match option.split_once('=').unwrap_or((option, "true")) {
        (name, "true" | "1") if Some(name) == known => Ok(true),
        (name, "false" | "0") if Some(name) == known => Ok(false),
        _ => {
            let help = known.map_or_else(
                || "it takes none".to_owned(),
                |known| format!("it takes {known}, which is true or false"),
            );
            Err(Diagnostic::general(format!("'{option}' is not an option of {pass}")).help(help).into())
        }
    })
}
