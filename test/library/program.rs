//! Writes the program for one kind, and its random inputs.

use crate::cases::{KINDS, Kind};
use fastrand::Rng;

const TRIALS: usize = 32;
/// Those of `pool` in `template.f90`.
const ELEMENTS: usize = 9 * 9 * 9;

const ARGUMENTS: &str = "a, b, c, v, w, s, e, f, ma, mv, flag, d, next, n, shifts, out, used";

/// A kernel with all its routines inlined would take minutes to compile.
fn statement(text: &str) -> String {
    match text.split_once("call put(") {
        Some(("", rest)) => format!("!dir$ noinline\n    call put(out, used, {rest}"),
        Some((condition, rest)) => {
            format!("{condition}then\n    {}\n    end if", statement(&format!("call put({rest}")))
        }
        None => text.into(),
    }
}

pub fn cases(kind: &Kind) -> Vec<&'static str> {
    kind.cases.iter().flat_map(|group| group.lines()).collect()
}

/// The module that takes results of every rank, of the kinds that the cases of this one can give.
pub fn results(own: &Kind) -> String {
    let kinds = KINDS.iter().filter(|kind| kind.name == own.name || !["text", "cell"].contains(&kind.name));
    let (mut names, mut procedures) = (String::new(), String::new());
    for (kind, rank) in kinds.flat_map(|kind| (0..=3).map(move |rank| (kind, rank))) {
        let (name, declaration) = (format!("put_{}_{rank}", kind.name), kind.declaration.replace("(3)", "(*)"));
        names += &format!("    module procedure {name}\n");
        let (shape, body) = match rank {
            0 => (String::new(), format!("used = used + 1\n    out(used) = {}", kind.to_complex)),
            _ => (
                format!("({})", vec![":"; rank].join(", ")),
                format!(
                    "call put_i4_0(out, used, size(e, {rank}))\n    do i = 1, size(e, {rank})\n      \
                     call put_{}_{}(out, used, e({}i))\n    end do",
                    kind.name,
                    rank - 1,
                    ":, ".repeat(rank - 1)
                ),
            ),
        };
        procedures += &format!(
            "  subroutine {name}(out, used, e)\n    !$omp declare target\n    complex(8) :: out(room)\n    \
             integer :: used, i\n    {declaration} :: e{shape}\n    {body}\n  end subroutine\n"
        );
    }
    let interface = format!("  interface put\n{names}  end interface");
    include_str!("results.f90").replace("@INTERFACE@", &interface).replace("@PROCEDURES@", &procedures)
}

pub fn source(kind: &Kind) -> String {
    let cases = cases(kind);
    let routine = |(number, case): (usize, &&str)| {
        let statements = case.trim_start_matches('~').split("; ").map(statement).collect::<Vec<_>>().join("\n    ");
        include_str!("case.f90").replace("@NUMBER@", &(number + 1).to_string()).replace("@STATEMENTS@", &statements)
    };
    let call = |number| format!("    case ({number})\n      !dir$ noinline\n      call case_{number}({ARGUMENTS})\n");
    let rounded: Vec<_> = cases.iter().map(|case| format!("&\n    .{}.", case.starts_with('~'))).collect();
    include_str!("template.f90")
        .replace("@CASES@", &cases.iter().enumerate().map(routine).collect::<String>())
        .replace("@CALLS@", &(1..=cases.len()).map(call).collect::<String>())
        .replace("@ROUNDED@", &rounded.join(", "))
        .replace("@TYPE@", kind.declaration)
        .replace("@FROM_REALS@", kind.from_reals)
        .replace(
            "@FROM_WIDE@",
            if kind.name.starts_with("c4") || kind.name == "c8" { "cmplx(x, y, 8)" } else { kind.from_reals },
        )
        .replace("@TOLERANCE@", if kind.name.ends_with('4') { "4d-6" } else { "1d-14" })
        .replace("@TRIALS@", &TRIALS.to_string())
        .replace("@COUNT@", &cases.len().to_string())
}

/// The bytes that the program reads.
pub fn inputs(random: &mut Rng, kind: &Kind) -> Vec<u8> {
    let mut bytes = Vec::new();
    for _ in 0..TRIALS {
        let extents = [(); 3].map(|()| if random.u8(..8) == 0 { 0 } else { random.i32(1..=4) });
        let steps = [(); 3].map(|()| random.choice([1, 1, 2, -1, -2]).unwrap());
        let dimension = random.i32(1..=3);
        let small = [(); 9].map(|()| random.i32(-5..=5));
        bytes.extend([&extents[..], &steps, &[dimension], &small].concat().into_iter().flat_map(i32::to_le_bytes));
    }
    for _ in 0..TRIALS {
        let rarity = random.choice([1, 3, 20, u32::MAX, u32::MAX, u32::MAX]).unwrap();
        let mut parts: Vec<_> = (0..2 * ELEMENTS).map(|_| element(random, rarity)).collect();
        parts.extend([(); 4].map(|()| wide(random, kind)));
        bytes.extend(parts.into_iter().flat_map(f64::to_le_bytes));
    }
    for _ in 0..TRIALS {
        let share = random.choice([0.0, 0.5, 0.5, 0.9, 1.0]).unwrap();
        bytes.extend((0..ELEMENTS).flat_map(|_| i32::from(random.f64() < share).to_le_bytes()));
    }
    bytes
}

/// Sums of quarters are exact in any order. One in `rarity` is a NaN or a zero.
fn element(random: &mut Rng, rarity: u32) -> f64 {
    if random.u32(..rarity) == 0 {
        return random.choice([f64::NAN, f64::NAN, 0.0, -0.0]).unwrap();
    }
    f64::from(random.i32(-16..=16)) / 4.0
}

fn wide(random: &mut Rng, kind: &Kind) -> f64 {
    let is_real = kind.name.starts_with('r');
    if random.u8(..6) == 0 {
        let special = [0.0, -0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e-310, 1e-42];
        return random.choice(&special[..if is_real { special.len() } else { 2 }]).copied().unwrap();
    }
    let range = if kind.name.ends_with('4') { 120 } else { 1000 } / if is_real { 1 } else { 2 };
    let reach = random.choice([3, 30, range]).unwrap();
    (random.f64() * 2.0 - 1.0) * 2f64.powi(random.i32(-reach..=reach))
}
