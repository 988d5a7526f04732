use super::machine::{FROM, Machine, READ, STAYS, TO, array, bytes, entry, part};
use crate::{
    abi,
    device::{Devices, Operation, Piece},
    maps::Entry,
    scalars::Scalars,
    span::Span,
    table::Access,
};

#[test]
fn only_the_bytes_that_the_host_touches_move() {
    let (mut machine, a) = (Machine::new(), array(40_000));
    for step in 1..=10 {
        machine.bump(a);
        assert_eq!(machine.read(part(a, 100, 108)), [step; 8]);
        machine.fill(part(a, 0, 4), 7);
    }
    assert_eq!(machine.moved(), (40_000 + 9 * 4, 10 * 8));
}

#[test]
fn what_is_only_read_or_is_freed_does_not_come_back() {
    let (mut machine, a, b) = (Machine::new(), array(100), array(100));
    machine.launch(&[entry(a, READ), entry(b, STAYS)], |_| {});
    machine.table.touch(b, Access::Overwrite);
    assert_eq!(machine.table.bytes(), 100);
    machine.table.release_all();
    assert_eq!(machine.moved(), (200, 0));
    assert!(machine.table.devices.is_empty());
}

#[test]
fn what_is_wholly_overwritten_is_not_sent_unless_it_has_a_second_name() {
    let (mut machine, a, b) = (Machine::new(), array(100), array(200));
    let written = STAYS | abi::MAP_ONLY_WRITTEN;
    machine.overwritten = vec![a, b];
    machine.launch(&[entry(a, written), entry(b, written), entry(b, READ)], |_| {});
    assert_eq!(machine.moved(), (200, 0));
}

#[test]
fn a_sweep_in_pieces_soon_takes_one_copy() {
    let (mut machine, a) = (Machine::new(), array(8000));
    for _ in 0..64 {
        machine.bump(a);
        (0..1000).for_each(|element| _ = machine.read(part(a, 8 * element, 8 * element + 8)));
    }
    assert!(machine.table.devices.copies < 2 * 64, "{} copies", machine.table.devices.copies);
}

#[test]
fn a_pointer_that_is_attached_may_write() {
    let (mut machine, a, holder) = (Machine::new(), array(100), array(8));
    let attaches = (abi::MAP_ATTACH | abi::MAP_ALWAYS) as i64 | abi::MAP_ONLY_READ;
    let pointer = Entry { base: holder.start, ..entry(a, attaches) };
    machine.launch(&[entry(a, READ), pointer], |_| {});
    assert_eq!((machine.read(a)[0], machine.moved().1), (0, 0));
    machine.launch(&[entry(a, READ), pointer, entry(holder, TO)], |data| data[0].fill(3));
    assert_eq!(machine.read(a), [3; 100]);
}

#[test]
fn a_block_that_a_launch_leaves_to_the_host_is_given_up() {
    let (mut machine, a) = (Machine::new(), array(100));
    machine.bump(a);
    machine.launch(&[entry(a, TO | abi::MAP_MAY_STAY)], |data| data[0].fill(9));
    assert!(machine.table.is_empty() && bytes(a) == [1; 100]);
    machine.launch(&[entry(a, abi::MAP_MAY_STAY | abi::MAP_ONLY_READ)], |_| {});
    assert!(machine.table.is_empty());
}

#[test]
fn an_untold_write_at_the_end_of_a_block_is_not_undone() {
    let (mut machine, a) = (Machine::new(), array(10_000));
    machine.table.is_checked = false;
    for step in 1..=3 {
        machine.launch(&[entry(a, STAYS)], |data| data[0][0] += 1);
        bytes(a)[9_990] = step;
    }
    machine.table.release_all();
    assert_eq!((bytes(a)[0], bytes(a)[9_990]), (3, 3));
}

#[test]
fn a_part_of_a_block_is_as_well_aligned_as_on_the_host() {
    let (mut machine, a) = (Machine::new(), array(100));
    machine.bump(part(a, 4, 100));
    machine.launch(&[entry(part(a, 8, 40), STAYS)], |data| assert!(data[0].as_ptr().cast::<u64>().is_aligned()));
}

#[test]
fn no_block_serves_what_is_listed_in_two_ways_or_as_a_part_of_a_structure() {
    let (mut machine, a) = (Machine::new(), array(100));
    let member = STAYS | abi::MAP_MEMBER as i64;
    for entries in [
        &[entry(a, STAYS), entry(part(a, 0, 50), STAYS)][..],
        &[entry(a, STAYS), entry(a, STAYS & !TO)],
        &[entry(a, member)],
    ] {
        let maps = machine.maps(entries);
        assert!(maps.uses.is_empty() && maps.others == [a]);
    }
}

#[test]
fn a_look_up_does_not_find_what_is_kept() {
    let (mut machine, a) = (Machine::new(), array(100));
    machine.bump(a);
    machine.launch(&[entry(part(a, 50, 50), STAYS)], |_| {});
    assert!(machine.table.devices.is_empty());
}

#[test]
fn a_firstprivate_array_is_current_on_the_host() {
    let (mut machine, a) = (Machine::new(), array(100));
    machine.bump(a);
    machine.launch(&[entry(a, TO | abi::MAP_PRIVATE as i64)], |_| assert_eq!(bytes(a), [1; 100]));
}

#[test]
fn what_the_program_has_mapped_in_part_or_whole_is_left_alone() {
    for (start, end) in [(0, 100), (0, 50), (20, 60), (50, 100)] {
        let (mut machine, a) = (Machine::new(), array(100));
        let own = Piece { device: 0, span: part(a, start, end), label: 0 };
        machine.table.devices.run(Operation::Enter, &[own]);
        let launch = crate::launch::Launch { device: 0, takes_part: true, overwritten: &[], messages: &[] };
        let maps = machine.maps(&[entry(a, STAYS)]);
        assert!(machine.table.start(&launch, maps).served.is_empty());
        machine.table.devices.run(Operation::Exit, &[own]);
        assert!(machine.table.devices.is_empty());
    }
}

#[test]
fn the_oldest_data_makes_way_on_a_full_device() {
    let (mut machine, arrays) = (Machine::new(), [0; 4].map(|_| array(10_000)));
    machine.table.devices.capacity = 35_000;
    for _ in 0..3 {
        arrays.iter().for_each(|&one| machine.bump(one));
    }
    machine.launch(&[entry(array(30_000), TO | FROM)], |_| {});
    machine.bump(arrays[0]);
    let maps = machine.maps(&[entry(array(30_000), TO)]);
    machine.table.make_way(0, maps, true);
    assert!(machine.table.is_empty());
    assert_eq!(arrays.map(|one| bytes(one)[0]), [4, 3, 3, 3]);
}

#[test]
fn the_limit_counts_what_a_kernel_does_not_map() {
    let (mut machine, a, b) = (Machine::new(), array(400), array(400));
    for (limit, kept) in [(400, 800), (399, 400)] {
        machine.table.spare_limit = limit;
        [a, b].into_iter().for_each(|one| machine.bump(one));
        assert_eq!(machine.table.bytes(), kept);
    }
    machine.table.spare_limit = 0;
    machine.bump(part(b, 0, 100));
    assert_eq!(machine.table.bytes(), 100);
}

#[test]
fn a_reduction_costs_little_more_than_the_copy_of_its_result() {
    for restarts in [true, false] {
        let (mut machine, mut scalars, total) = (Machine::new(), Scalars::new(), array(8));
        let (model, piece) = (&mut machine.table.devices, Piece { device: 0, span: total, label: 0 });
        for step in 1..=200 {
            if restarts {
                bytes(total).fill(0);
            }
            // SAFETY: the variable is leaked.
            assert!(unsafe { scalars.lend(model, piece, &mut [0; crate::scalars::POOL_BYTES]) });
            model.copy_of(0, Span::at(total.start, 1))[0] += 1;
            model.run(Operation::Fetch, &[piece]);
            scalars.take_back(model, true);
            assert_eq!(bytes(total)[0], if restarts { 1 } else { step });
        }
        assert!(model.is_empty() && model.copies <= 204, "{} copies", model.copies);
    }
}
