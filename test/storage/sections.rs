//! Steps that map or update a contiguous section with scalar subscripts, of an array of any rank.

use crate::routine::{Routine, checksum};
use fastrand::Rng;

const HIGHEST_RANK: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Holder {
    Fixed,
    Allocatable,
    ModulePointer,
    /// A module's array that is `declare target`, and so has values of its own on the device.
    Declared,
    FixedComponent,
    AllocatableComponent,
    ExplicitShape,
    AssumedShape,
    AssumedSize,
}
use Holder::*;

const HOLDERS: [Holder; 9] = [
    Fixed,
    Allocatable,
    ModulePointer,
    Declared,
    FixedComponent,
    AllocatableComponent,
    ExplicitShape,
    AssumedShape,
    AssumedSize,
];

/// One dimension of the array, and of the section.
struct Dimension {
    lower: i32,
    upper: i32,
    first: i32,
    last: i32,
    /// How the clause spells it.
    subscript: String,
}

pub fn shapes() -> impl Iterator<Item = String> {
    let ranks = (1..=HIGHEST_RANK).map(|rank| format!("rank {rank}"));
    ranks.chain(HOLDERS.map(|holder| format!("{holder:?}")))
}

pub fn add_step(random: &mut Rng, routine: &mut Routine, step: usize) {
    let (holder, dimensions) = (random.choice(HOLDERS).unwrap(), dimensions(random));
    routine.shapes.extend([format!("rank {}", dimensions.len()), format!("{holder:?}")]);
    let name = match holder {
        ModulePointer | Declared => format!("a{step}"),
        FixedComponent | AllocatableComponent => "s%a".into(),
        _ => "a".into(),
    };
    let part = |spell: fn(&Dimension) -> String| format!("{name}({})", list(&dimensions, spell));
    let (first, last) = (part(|one| one.first.to_string()), part(|one| one.last.to_string()));
    let (section, statement) = (part(|one| one.subscript.clone()), format!("{first} = {first} + {last} + 100"));
    let kernel = |clause: &str| format!("!$omp target {clause}\n{statement}\n!$omp end target\n");
    let inner = kernel(&format!("map(alloc: {section})"));
    let code = match random.u8(..4) {
        _ if holder == Declared => {
            format!("!$omp target update to({section})\n{}!$omp target update from({section})\n", kernel(""))
        }
        0 => kernel(&format!("map(tofrom: {section})")),
        1 => kernel(&format!("map(tofrom: {section}) nowait")) + "!$omp taskwait\n",
        2 => format!("!$omp target data map(tofrom: {section})\n{inner}!$omp end target data\n"),
        _ => format!(
            "!$omp target enter data map(alloc: {section})\n!$omp target update to({section})\n{inner}\
             !$omp target exit data map(from: {section})\n"
        ),
    };
    write_procedures(routine, step, holder, &name, &dimensions, &code);

    let mut values: Vec<_> = (1..=size(&dimensions)).collect();
    values[position(&dimensions, |one| one.first)] += values[position(&dimensions, |one| one.last)] + 100;
    routine.expected.push(checksum(&values).to_string());
}

/// Whole dimensions, then perhaps a range, and then at least one scalar subscript. `k(i)` is `i`.
fn dimensions(random: &mut Rng) -> Vec<Dimension> {
    let rank = random.usize(1..=HIGHEST_RANK);
    let whole = random.usize(..rank);
    let dimension = |position| {
        let lower = random.i32(-1..3);
        let upper = lower + random.i32(1..3);
        let first = random.i32(lower..=upper);
        let (first, last, subscript) = match position {
            _ if position < whole => (lower, upper, ":".into()),
            _ if position == whole && position + 1 < rank && random.bool() => {
                (first, upper, format!("{first}:{upper}"))
            }
            _ => (first, first, if random.bool() { first.to_string() } else { format!("k({first})") }),
        };
        Dimension { lower, upper, first, last, subscript }
    };
    (0..rank).map(dimension).collect()
}

fn write_procedures(routine: &mut Routine, step: usize, holder: Holder, name: &str, shape: &[Dimension], code: &str) {
    let (bounds, deferred) = (list(shape, |one| format!("{}:{}", one.lower, one.upper)), list(shape, |_| ":".into()));
    let in_type = |component: String| format!("type t\ninteger :: n\n{component}\nend type\ntype(t) :: s\n");
    let declaration = match holder {
        Allocatable => format!("integer, allocatable :: a({deferred})\n"),
        FixedComponent => in_type(format!("integer :: a({bounds})")),
        AllocatableComponent => in_type(format!("integer, allocatable :: a({deferred})")),
        ModulePointer | Declared => String::new(),
        Fixed | ExplicitShape | AssumedShape | AssumedSize => format!("integer :: a({bounds})\n"),
    };
    routine.data += &match holder {
        ModulePointer => format!("integer, pointer :: {name}({deferred})\n"),
        Declared => format!("integer :: {name}({bounds})\n!$omp declare target({name})\n"),
        _ => String::new(),
    };
    let computed = list(shape, |one| format!("{}:k({})", one.lower, one.upper));
    let dummy = match holder {
        ExplicitShape => Some(computed),
        AssumedShape => Some(list(shape, |one| format!("{}:", one.lower))),
        AssumedSize => computed.rsplit_once(':').map(|(start, _)| format!("{start}:*")),
        _ => None,
    };
    if let Some(dummy) = &dummy {
        routine.procedures +=
            &format!("subroutine work{step}(a, k)\ninteger :: k(-1:4), a({dummy})\n{code}end subroutine\n");
    }
    let work = if dummy.is_some() { &format!("call work{step}(a, k)\n") } else { code };
    let is_allocated = matches!(holder, Allocatable | AllocatableComponent | ModulePointer);
    let allocation = if is_allocated { &format!("allocate({name}({bounds}))\n") } else { "" };
    let size = size(shape);
    routine.procedures += &format!(
        "subroutine step{step}(k)\ninteger :: k(-1:4)\n{declaration}{allocation}call fill({name}, {size})\n{work}\
         call show({name}, {size})\nend subroutine\n"
    );
    routine.calls += &format!("call step{step}([-1, 0, 1, 2, 3, 4])\n");
}

fn list(dimensions: &[Dimension], spell: fn(&Dimension) -> String) -> String {
    dimensions.iter().map(spell).collect::<Vec<_>>().join(",")
}

fn size(dimensions: &[Dimension]) -> i32 {
    dimensions.iter().map(|one| one.upper - one.lower + 1).product()
}

/// That of an element, in the order of memory.
fn position(dimensions: &[Dimension], subscript: fn(&Dimension) -> i32) -> usize {
    dimensions.iter().rev().fold(0, |outer, one| outer * (one.upper - one.lower + 1) + subscript(one) - one.lower)
        as usize
}
