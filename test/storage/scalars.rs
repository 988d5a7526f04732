//! Steps on a module's scalars, some of which are `declare target`. The host's and the device's values drift apart.

use crate::routine::Routine;
use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Declared {
    No,
    Enter,
    Link,
}

#[derive(Clone, Copy, Debug)]
enum Kernel {
    Reads,
    LoopsOver,
    Writes,
    /// It calls a routine that changes the scalar by its name, and then reads it.
    CallsWriter,
    PassesOn,
}

const DECLARATIONS: [Declared; 3] = [Declared::No, Declared::Enter, Declared::Link];
const KERNELS: [Kernel; 5] = [Kernel::Reads, Kernel::LoopsOver, Kernel::Writes, Kernel::CallsWriter, Kernel::PassesOn];

struct Scalar {
    name: String,
    declared: Declared,
    host: i32,
    device: i32,
}

pub struct Scalars(Vec<Scalar>);

pub fn shapes() -> impl Iterator<Item = String> {
    DECLARATIONS.into_iter().flat_map(|declared| KERNELS.map(|kernel| shape(declared, kernel)))
}

/// Only a scalar that is always on the device has a routine that writes it.
fn shape(declared: Declared, kernel: Kernel) -> String {
    match kernel {
        Kernel::CallsWriter => format!("{kernel:?}"),
        _ => format!("{kernel:?}, declared: {declared:?}"),
    }
}

impl Scalars {
    pub fn declare(random: &mut Rng, routine: &mut Routine) -> Self {
        routine.data_procedures +=
            "subroutine double(x)\n!$omp declare target\ninteger :: x\nx = 2 * x\nend subroutine\n";
        let declare = |number| {
            let (declared, value) =
                (random.choice([&DECLARATIONS[..], &[Declared::Enter]].concat()).unwrap(), random.i32(1..6));
            let mut name = format!("s{number}");
            routine.data += &format!("integer :: {name} = {value}\n");
            match declared {
                Declared::No => {}
                Declared::Link => routine.data += &format!("!$omp declare target link({name})\n"),
                Declared::Enter => {
                    routine.data += &format!("!$omp declare target({name})\n");
                    routine.data_procedures += &format!(
                        "subroutine bump{number}()\n!$omp declare target\n{name} = {name} + 1\nend subroutine\n"
                    );
                }
            }
            if random.u8(..3) == 0 {
                routine.renames += &format!(", r{number} => {name}");
                name = format!("r{number}");
            }
            Scalar { name, declared, host: value, device: value }
        };
        Self((0..3).map(declare).collect())
    }

    pub fn add_step(&mut self, random: &mut Rng, routine: &mut Routine, step: usize) {
        let number = random.usize(..self.0.len());
        let scalar = &mut self.0[number];
        let name = scalar.name.clone();
        let mut text = format!("subroutine step{step}()\ninteger :: seen, i, order\nseen = 0\n");
        if random.bool() {
            scalar.host = random.i32(1..9);
            text += &format!("{name} = {}\n", scalar.host);
        }
        if scalar.declared == Declared::Enter && random.u8(..3) == 0 {
            text += &format!("!$omp target update to({name})\n");
            scalar.device = scalar.host;
        }

        let is_possible =
            |kernel: &Kernel| scalar.declared == Declared::Enter || !matches!(kernel, Kernel::CallsWriter);
        let kernel = random.choice(KERNELS.into_iter().filter(is_possible).collect::<Vec<_>>()).unwrap();
        let clauses = random.choice(["", "", " nowait", " nowait depend(inout: order)", " if(seen /= 0)"]).unwrap();
        routine.shapes.push(shape(scalar.declared, kernel));
        let mut copy = scalar.host;
        let value = match scalar.declared {
            Declared::No => &mut copy,
            Declared::Enter if !clauses.contains("if") => &mut scalar.device,
            Declared::Enter | Declared::Link => &mut scalar.host,
        };
        let (before, start) = (*value, format!("!$omp target map(tofrom: seen){clauses}\n"));
        let (code, after) = match kernel {
            Kernel::Reads => (format!("{start}seen = {name}\n!$omp end target\n"), before),
            Kernel::LoopsOver => (loop_over(&name, clauses), before),
            Kernel::Writes => (format!("{start}{name} = {name} + 2\nseen = {name}\n!$omp end target\n"), before + 2),
            Kernel::CallsWriter => {
                (format!("{start}call bump{number}()\nseen = {name}\n!$omp end target\n"), before + 1)
            }
            Kernel::PassesOn => (format!("{start}call double({name})\nseen = {name}\n!$omp end target\n"), 2 * before),
        };
        *value = after;
        text += &(code + "!$omp taskwait\n");

        if scalar.declared == Declared::Enter && random.u8(..3) == 0 {
            text += &format!("!$omp target update from({name})\n");
            scalar.host = scalar.device;
        }
        routine.procedures += &format!("{text}print *, seen, {name}\nend subroutine\n");
        routine.calls += &format!("call step{step}()\n");
        routine.expected.push(format!("{after} {}", scalar.host));
    }
}

/// Counts its own iterations.
fn loop_over(name: &str, clauses: &str) -> String {
    let directive = format!("!$omp target teams distribute parallel do reduction(+: seen){clauses}");
    format!("{directive}\ndo i = 1, {name}\nseen = seen + 1\nend do\n")
}
