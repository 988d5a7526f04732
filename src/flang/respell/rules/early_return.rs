//! A `return` inside `target data` jumps to the end of the region, and returns after it.
//!
//! ```text
//! !$omp target data              block; logical returns
//!   if (wrong) return            !$omp target data
//!   ...                     =>     if (wrong) go to 1
//! !$omp end target data            ...
//!                                  returns = .false.; go to 2
//!                                1 returns = .true.
//!                                2 continue
//!                                !$omp end target data
//!                                if (returns) return; end block
//! ```
//!
//! OpenMP forbids a branch out of the region, so this alone of the rules has no word of the standard's behind it. It runs
//! Fortran's statements in their order, and gives the region's entry its one exit, which is all that the code can mean.
//! flang still refuses the jump if it leaves any other construct.

use crate::flang::respell::{
    construct::{last_line, statements},
    site::{Outcome, Site, Verdict, decline},
    source::{Source, statement_line},
    text,
};
use memchr::memmem;

const RETURN: &str = "return";

pub fn apply(site: Site) -> Outcome {
    let (source, start) = (site.source, site.line);
    let is_region = |line| source.directive(line).is_some_and(|directive| directive.name == ["target", "data"]);
    let Some(end) = last_line(source, start).filter(|_| is_region(start)) else { return Ok(Verdict::Unconcerned) };
    let returning: Vec<_> =
        (start..end).filter(|&line| statements(source, line..line + 1).iter().any(|one| is_return(one))).collect();
    if returning.is_empty() {
        return Ok(Verdict::Unconcerned);
    }
    // Such a region needs no end directive, so the one that we have found may be another's.
    let is_on_block = |line| statements(source, line + 1..line + 2).first().is_some_and(|first| first == "block");
    if (start..end).any(|line| is_region(line) && is_on_block(line)) {
        return decline("the region, or one within it, starts with a `block`");
    }
    let whole = source.unmarked();
    let mut labels =
        (10_000..100_000).rev().filter(|label| memmem::find(&whole, label.to_string().as_bytes()).is_none());
    let Some((leaving, staying)) = labels.next().zip(labels.next()) else { return decline("no label is free") };
    let Some(lines) = returning.iter().map(|&line| with_jumps(source, line, leaving)).collect::<Option<Vec<_>>>()
    else {
        return decline("the line of a `return` cannot be read");
    };
    for (line, text) in returning.into_iter().zip(lines) {
        source.set_text(line, text);
    }
    let flag = format!("offload_returns_{leaving}");
    let ends = [
        statement_line(&format!("{flag} = .false.")),
        statement_line(&format!("go to {staying}")),
        format!("{leaving} {flag} = .true."),
        format!("{staying} continue"),
    ];
    source.surround(end, &ends, &[statement_line(&format!("if ({flag}) return")), statement_line("end block")]);
    // A `block` straight after another region's directive would be all of that region.
    source.surround(start, &["continue", "block", &format!("logical {flag}")].map(statement_line), &[]);
    Ok(Verdict::Respelt("a `return` within the region ends the region first".into()))
}

fn is_return(statement: &str) -> bool {
    statement
        .strip_suffix(RETURN)
        .is_some_and(|rest| rest.is_empty() || (rest.starts_with("if(") && rest.ends_with(')')))
}

fn with_jumps(source: &Source, line: usize, label: u32) -> Option<String> {
    let written = text::split(source.text(line)?, ';').into_iter().zip(statements(source, line..line + 1));
    let jump = |(own, plain): (&str, String)| {
        if !is_return(&plain) {
            return Some(own.to_owned());
        }
        let (before, word) = own.trim_end().split_at_checked(own.trim_end().len().checked_sub(RETURN.len())?)?;
        word.eq_ignore_ascii_case(RETURN).then(|| format!("{before}go to {label}"))
    };
    Some(written.map(jump).collect::<Option<Vec<_>>>()?.join(";"))
}
