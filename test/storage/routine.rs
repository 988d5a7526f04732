//! One routine: a module of data, one that passes its names on, and one with a procedure for each step.
//!
//! A step writes its Fortran and what that must print together, so there is no syntax apart from the text.

use crate::{
    generators::{LAST_FILE, Unit, main_program},
    scalars::Scalars,
    sections,
};
use fastrand::Rng;

#[derive(Default)]
pub struct Routine {
    pub seed: u64,
    pub expected: Vec<String>,
    pub shapes: Vec<String>,
    /// The data module's declarations, and its procedures.
    pub data: String,
    pub data_procedures: String,
    /// The renames with which the second module uses the first.
    pub renames: String,
    /// The last module's procedures.
    pub procedures: String,
    /// The body of `run`.
    pub calls: String,
    /// The seeded files of the three modules.
    files: [usize; 3],
}

impl Routine {
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let mut routine = Self { seed, files: [(); 3].map(|()| random.usize(..=LAST_FILE)), ..Self::default() };
        routine.files.sort_unstable();
        let mut scalars = Scalars::declare(random, &mut routine);
        for step in 0..8 {
            match step % 3 {
                1 => sections::add_step(random, &mut routine, step),
                _ => scalars.add_step(random, &mut routine, step),
            }
        }
        routine
    }

    fn units(&self) -> [Unit; 3] {
        let Self { seed, data, data_procedures, renames, procedures, calls, .. } = self;
        let mut texts = [
            format!("module data_{seed}\nimplicit none\n{data}contains\n{data_procedures}end module\n"),
            format!("module relay_{seed}\nuse data_{seed}{renames}\nend module\n"),
            format!(
                "module storage_{seed}\nuse relay_{seed}\nuse checks\nimplicit none\ncontains\n{procedures}\
                 subroutine run()\n{calls}end subroutine\nend module\n"
            ),
        ];
        [0, 1, 2].map(|layer| Unit { text: std::mem::take(&mut texts[layer]), seeded_file: self.files[layer], layer })
    }
}

const CHECKS: &str = "module checks
implicit none
contains
subroutine fill(a, n)
  integer :: n, a(n), i
  a = [(i, i = 1, n)]
end subroutine
subroutine show(a, n)
  integer :: n, a(n), i
  print *, sum([(a(i) * mod(i, 13) + a(i), i = 1, n)])
end subroutine
end module
";

/// What `show` prints.
pub fn checksum(values: &[i32]) -> i32 {
    values.iter().zip(1..).map(|(value, position)| value * (position % 13 + 1)).sum()
}

pub fn program(routines: &[Routine]) -> Vec<Unit> {
    let checks = Unit { text: CHECKS.into(), seeded_file: 0, layer: 0 };
    let main = main_program("storage", &routines.iter().map(|routine| routine.seed).collect::<Vec<_>>());
    [checks].into_iter().chain(routines.iter().flat_map(Routine::units)).chain([main]).collect()
}
