//! Spoils one map or update in each solver, and counts how many the checker or the sanitizer points out.

use crate::{
    fortran::{self, Text},
    generate,
    generators::{Build, Level, Program, Run, Split, Unit},
    jobs::Side,
    model,
    syntax::Statement,
};
use libtest_mimic::Failed;
use std::{ops::Range, path::Path};

const SOLVERS_PER_PROGRAM: usize = 40;

/// Of each 20 solvers with wrong values, at most one may go unnoticed. No right solver may be accused.
pub fn check(compiler: &Path, first_seed: u64, count: usize) -> Result<(), Failed> {
    let (mut candidates, mut wrong) = ((first_seed..).filter_map(spoilt), Vec::new());
    while wrong.len() < count {
        let texts: Vec<_> = candidates.by_ref().take(SOLVERS_PER_PROGRAM.min(2 * count)).collect();
        let program = compile(&plain_build(compiler), &fortran::program(&texts))?;
        let is_wrong = |text: &Text| {
            let expected = model::predict(&generate::solver(text.seed)).lines;
            program.run(on_device(text)).check_values(&expected).is_err()
        };
        wrong.extend(texts.into_iter().filter(is_wrong));
    }
    let (mut missed, mut accused) = (Vec::new(), Vec::new());
    for texts in wrong[..count].chunks(SOLVERS_PER_PROGRAM) {
        let noticed = pointed_out(compiler, texts)?;
        missed.extend(texts.iter().map(|text| text.seed).filter(|seed| !noticed.contains(seed)));
        let right: Vec<_> = texts.iter().map(|text| fortran::text(&generate::solver(text.seed), None)).collect();
        accused.extend(pointed_out(compiler, &right)?);
    }
    let summary = format!(
        "{} of {count} mistakes are pointed out. Missed: {missed:?}. Right solvers that are accused: {accused:?}.",
        count - missed.len()
    );
    eprintln!("{summary}");
    if 20 * missed.len() <= count && accused.is_empty() { Ok(()) } else { Err(summary.into()) }
}

/// None if the solver has only implicit maps, loads an element which is not mapped, or drops a kernel's writes. The
/// sanitizer is right to stop those.
pub fn spoilt(seed: u64) -> Option<Text> {
    let solver = generate::solver(seed);
    let is_suspect = |statement: &Statement| match statement {
        Statement::Job(_, call) => call.job.side == Side::OwnMaps,
        _ => matches!(statement, Statement::AddNeighbours { .. }),
    };
    if solver.has(is_suspect) {
        return None;
    }
    let clause = fastrand::Rng::with_seed(!seed).choice(0..fortran::text(&solver, None).clauses)?;
    Some(fortran::text(&solver, Some(clause)))
}

/// The seeds of the solvers in whose lines the compile finds fault, or whose run names a line.
fn pointed_out(compiler: &Path, texts: &[Text]) -> Result<Vec<u64>, Failed> {
    let build = plain_build(compiler).with_flag("--offload-check").with_flag("--offload-sanitize");
    let units = fortran::program(texts);
    let (program, source) = (compile(&build, &units)?, source_of(&units));
    let is_noticed = |text: &&Text| {
        let modules = source_of(&text.units);
        let first = source[..source.find(&modules).unwrap()].lines().count() + 1;
        let is_warned_of = names_a_line(&program.messages, first..first + modules.lines().count());
        is_warned_of || names_a_line(&program.run(on_device(text)).messages(), 1..usize::MAX)
    };
    Ok(texts.iter().filter(is_noticed).map(|text| text.seed).collect())
}

/// In one file, the checker sees the callees.
fn plain_build(compiler: &Path) -> Build {
    Build::new(compiler, Level::O0, Split::OneFile)
}

fn compile(build: &Build, units: &[Unit]) -> Result<Program, String> {
    Program::compile(build, units).map_err(|difference| difference.description)
}

fn source_of(units: &[Unit]) -> String {
    units.iter().map(|unit| unit.text.as_str()).collect()
}

fn on_device(text: &Text) -> Run {
    Run { seed: text.seed, setting: Run::ON_DEVICE }
}

fn names_a_line(messages: &str, lines: Range<usize>) -> bool {
    let findings = messages.lines().filter(|message| message.contains("warning") || message.contains("error"));
    let number = |message: &str| message.split_once(".f90:")?.1.split(':').next()?.parse().ok();
    findings.filter_map(number).any(|line| lines.contains(&line))
}
