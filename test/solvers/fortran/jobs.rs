//! Prints the jobs that a program calls. `library/jobs.f90` has only the body of each, after a line with its name.

use crate::{generators::Unit, syntax::*};
use std::collections::BTreeSet;

const LIBRARY: &str = include_str!("../library/jobs.f90");
const HEADING: &str = "! job ";

/// The jobs' names, with their homes.
pub type Called = BTreeSet<(Home, &'static str)>;

pub fn name(home: Home, job: &str) -> String {
    format!("{}_{job}", prefix(home))
}

fn prefix(home: Home) -> &'static str {
    match home {
        Home::Ours => "own",
        Home::Shared => "shared",
        Home::Stock => "stock",
    }
}

pub fn unit(home: Home, called: &Called) -> Unit {
    let library = LIBRARY.replace("home_", &name(home, ""));
    let mut sections = library.split(HEADING);
    let mut text = sections.next().unwrap().to_owned();
    for (job, body) in sections.map(|section| section.split_once('\n').unwrap()) {
        if called.contains(&(home, job)) {
            text += &subroutine(home, job, body);
        }
    }
    Unit { text, seeded_file: home.file(), layer: 0 }
}

/// A job that names the matrix `m` hands its array to an internal procedure, which has it in that shape.
fn subroutine(home: Home, job: &str, body: &str) -> String {
    let omp = if body.contains("omp_") { "use omp_lib, only: omp_get_wtime, omp_is_initial_device\n" } else { "" };
    let has_matrix = body.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == "m");
    let body = match has_matrix {
        true => format!(
            "call work(a)\ncontains\nsubroutine work(m)\ninteger :: m(rows, columns + zero)\n{body}end subroutine\n"
        ),
        false => body.to_owned(),
    };
    let (name, parts) = (name(home, job), name(home, "parts"));
    format!(
        "subroutine {name}(a, k, step, total)\nuse {parts}\n{omp}implicit none\n\
        integer :: a(n), k, step, total, i, picks(3)\n{body}end subroutine\n"
    )
}
