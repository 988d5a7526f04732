//! In this MPI a type is its own size, a communicator has four ranks, and we are rank 0.

use super::machine::{Machine, READ, array, bytes, entry, part};
use crate::{
    abi,
    mpi::{Call, Library, Messages},
    span::Span,
};

const NO_REQUEST: i32 = -7;
const NO_TYPE: i32 = -1;
const INTERCOMMUNICATOR: i32 = 9;

unsafe extern "C" fn extent(ty: *const i32, start: *mut i64, extent: *mut i64, error: *mut i64) {
    // SAFETY: the runtime gives valid addresses.
    unsafe {
        assert_ne!(*ty, NO_TYPE);
        (*start, *extent, *error.cast::<i32>()) = (0, (*ty).into(), 0);
    }
}

unsafe extern "C" fn answer<const VALUE: i32>(_: *const i32, value: *mut i64, error: *mut i64) {
    // SAFETY: the runtime gives valid addresses.
    unsafe { (*value.cast::<i32>(), *error.cast::<i32>()) = (VALUE, 0) }
}

unsafe extern "C" fn is_inter(communicator: *const i32, value: *mut i64, error: *mut i64) {
    // SAFETY: the runtime gives valid addresses.
    unsafe { (*value.cast::<i32>(), *error.cast::<i32>()) = ((*communicator == INTERCOMMUNICATOR).into(), 0) }
}

const QUERIES: abi::mpi_queries = abi::mpi_queries {
    type_get_extent: Some(extent),
    type_get_true_extent: Some(extent),
    comm_size: Some(answer::<4>),
    comm_rank: Some(answer::<0>),
    comm_test_inter: Some(is_inter),
};

fn numbers(values: &[i32]) -> i64 {
    // A status needs the room.
    [values, &[0; 32]].concat().leak().as_ptr() as i64
}

fn number(value: i32) -> i64 {
    numbers(&[value])
}

struct Rank {
    machine: Machine,
    messages: Messages,
    a: Span,
}

impl Rank {
    fn new() -> Self {
        let mut rank = Self { machine: Machine::new(), messages: Messages::new(), a: array(1000) };
        rank.machine.bump(rank.a);
        rank
    }

    fn at(&self, offset: i64) -> i64 {
        self.a.start as i64 + offset
    }

    /// Returns the bytes that it has fetched.
    fn call(&mut self, name: &str, arguments: &[i64], work: impl FnOnce()) -> usize {
        let (before, arguments) = (self.machine.moved().1, [arguments, &[number(0)]].concat());
        // SAFETY: each argument is the address of what the procedure takes.
        let call = unsafe { Call::new(name.as_bytes(), &arguments, Library(&QUERIES)) };
        self.messages.before(&mut self.machine.table, &call);
        work();
        self.messages.after(&call);
        self.machine.moved().1 - before
    }

    fn read_on_device(&mut self) -> u8 {
        let mut first = 0;
        self.machine.messages = self.messages.buffers();
        self.machine.launch(&[entry(self.a, READ)], |data| first = data[0][0]);
        self.messages.after_launch(&mut self.machine.table);
        first
    }
}

#[test]
fn a_call_fetches_only_its_buffers() {
    let (other, n) = (array(1000).start as i64, number);
    let fetched = |name: &str, arguments: &dyn Fn(i64) -> Vec<i64>| {
        let mut rank = Rank::new();
        rank.call(name, &arguments(rank.at(0)), || ())
    };
    assert_eq!(fetched("mpi_send_", &|a| vec![a, n(5), n(8), n(1), n(0), n(0)]), 40);
    assert_eq!(fetched("pmpi_allreduce_", &|a| vec![a, a + 100, n(2), n(8), n(1), n(0)]), 32);
    assert_eq!(fetched("mpi_gather_", &|a| vec![other, n(2), n(8), a, n(2), n(8), n(0), n(0)]), 64);
    assert_eq!(fetched("mpi_gather_", &|a| vec![a, n(2), n(8), other, n(2), n(NO_TYPE), n(1), n(0)]), 16);
    let (counts, starts) = (numbers(&[1, 0, 2, 1]), numbers(&[3, 99, 5, 4]));
    assert_eq!(fetched("mpi_allgatherv_", &|a| vec![other, n(1), n(8), a, counts, starts, n(8), n(0)]), 32);
    assert_eq!(fetched("mpi_comm_rank_", &|a| vec![n(0), a]), 4);
    // What cannot be told brings all back.
    assert_eq!(fetched("mpi_gather_", &|a| vec![other, n(2), n(NO_TYPE), a, n(2), n(8), n(0), n(0)]), 1000);
    assert_eq!(fetched("mpi_bcast_", &|a| vec![a, n(1), n(8), n(0), n(INTERCOMMUNICATOR)]), 1000);
    assert_eq!(fetched("mpi_start_", &|_| vec![n(1)]), 1000);
    assert_eq!(fetched("mpi_wait_", &|_| vec![n(1), n(0)]), 1000);
    assert_eq!(fetched("mpi_send_", &|a| vec![a]), 1000);
}

#[test]
fn a_receive_owns_its_buffer_until_it_ends() {
    let (mut rank, request, n) = (Rank::new(), number(5), number);
    let halo = part(rank.a, 0, 8);
    rank.call("mpi_irecv_", &[rank.at(0), n(1), n(8), n(1), n(0), n(0), request], || ());
    rank.call("mpi_test_", &[request, n(0), n(0)], || ());
    rank.read_on_device();
    rank.call("mpi_wait_", &[request, n(0)], || {
        bytes(halo).fill(42);
        bytes(Span::at(request as usize, 4)).copy_from_slice(&NO_REQUEST.to_ne_bytes());
    });
    assert_eq!(rank.read_on_device(), 42);
    assert_eq!(rank.call("mpi_wait_", &[request, n(0)], || ()), 0);
    rank.read_on_device();
    assert_eq!(rank.machine.moved(), (1000 + 2 * 8, 8));
}

#[test]
fn a_kernel_that_writes_beside_a_message_copies_as_it_would_without_us() {
    let (mut rank, n) = (Rank::new(), number);
    rank.call("mpi_isend_", &[rank.at(0), n(1), n(8), n(1), n(0), n(0), n(5)], || ());
    rank.machine.messages = rank.messages.buffers();
    rank.machine.bump(rank.a);
    assert_eq!(bytes(rank.a), [2; 1000]);
}

#[test]
fn after_a_window_or_a_request_that_we_cannot_follow_any_call_brings_all_back() {
    for name in ["mpi_win_create_", "mpi_startall_"] {
        let mut rank = Rank::new();
        assert_eq!(rank.call("mpi_barrier_", &[number(0)], || ()), 0);
        rank.call(name, &[number(0), number(0)], || ());
        rank.machine.bump(rank.a);
        assert_eq!(rank.call("mpi_barrier_", &[number(0)], || ()), 1000);
    }
}
