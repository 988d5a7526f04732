//! Random programs give the values that they give when nothing is kept.

use super::machine::{FROM, Machine, STAYS, TO, array, bytes, entry, part};
use crate::{abi, span::Span, table::Access};
use fastrand::Rng;

const SIZE: usize = 1536;

fn run(seed: u64, keeps: bool) -> Vec<u8> {
    let (mut random, mut machine, memory, mut seen) = (Rng::with_seed(seed), Machine::new(), array(SIZE), Vec::new());
    machine.table.is_checked = seed.is_multiple_of(2);
    machine.table.spare_limit = [usize::MAX, 100][random.usize(..2)];
    // Spans on a coarse grid are often the same, or lie in each other.
    let coarse = |random: &mut Rng| {
        let start = 128 * random.usize(..SIZE / 128);
        part(memory, start, SIZE.min(start + 128 * random.usize(1..9)))
    };
    let fine = |random: &mut Rng| Span::at(memory.start + random.usize(..SIZE - 20), random.i64(1..20));
    for _ in 0..200 {
        match random.u8(..12) {
            0..5 => {
                let (first, second) = (coarse(&mut random), coarse(&mut random));
                let spans = if first == second || !first.overlaps(second) { vec![first, second] } else { vec![first] };
                let direction = [TO | FROM, TO | FROM, TO, TO | FROM | abi::MAP_ALWAYS as i64][random.usize(..4)];
                let writes: Vec<_> = spans.iter().map(|_| random.bool()).collect();
                let marks = |writes: bool| abi::MAP_MAY_STAY | if writes { 0 } else { abi::MAP_ONLY_READ };
                let flags = |&writes: &bool| direction | if keeps { marks(writes) } else { 0 };
                let entries: Vec<_> =
                    spans.iter().zip(&writes).map(|(&span, writes)| entry(span, flags(writes))).collect();
                machine.device = i32::from(random.u8(..10) == 0);
                machine.launch(&entries, |data| {
                    for (data, &writes) in data.iter_mut().zip(&writes) {
                        seen.extend_from_slice(data);
                        data.iter_mut().step_by(3).filter(|_| writes).for_each(|byte| *byte = random.u8(..));
                    }
                });
            }
            5 => {
                let (span, value) = (coarse(&mut random), random.u8(..));
                machine.overwritten = vec![span];
                let flags = if keeps { STAYS | abi::MAP_ONLY_WRITTEN } else { TO | FROM };
                machine.launch(&[entry(span, flags)], |data| data[0].fill(value));
            }
            6 | 7 => (0..random.u8(1..14)).for_each(|_| seen.extend(machine.read(fine(&mut random)))),
            8 | 9 => (0..random.u8(1..14)).for_each(|_| machine.fill(fine(&mut random), random.u8(..))),
            10 => {
                let span = coarse(&mut random);
                machine.table.touch(span, Access::Write);
                bytes(span)[7] = random.u8(..);
            }
            _ => machine.table.release(fine(&mut random)),
        }
    }
    machine.table.release_all();
    assert!(machine.table.devices.is_empty());
    [&seen[..], bytes(memory)].concat()
}

#[test]
fn keeping_changes_no_value() {
    for seed in 0..400 {
        assert!(run(seed, true) == run(seed, false), "seed {seed}");
    }
}
