//! The arguments of the MPI procedures that we know.

/// Who has a buffer, and how long it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    /// Each has the count that goes with it.
    Plain,
    /// The root reads the one buffer, and the others write it.
    Broadcast,
    /// The root receives that count from each rank, or sends it to each.
    Gather,
    Scatter,
    AllGather,
    AllToAll,
    /// Both buffers may have that count for each rank.
    ReduceScatter,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Completion {
    All,
    /// It ends those requests that it sets to null.
    Some,
}

#[derive(Clone, Copy)]
pub struct Procedure {
    /// A letter for each argument of the blocking form, but for the error code:
    ///
    /// | Letter | Argument |
    /// | --- | --- |
    /// | `b`, `B` | a buffer that is read, or written; its count and type are the next of each |
    /// | `n`, `t` | a count, a type |
    /// | `N`, `d` | a count for each rank, a displacement for each |
    /// | `r`, `c`, `i` | the root, the communicator, another number that is read |
    /// | `o`, `s` | a number that is written, a status |
    /// | `q`, `O`, `S` | requests, numbers that are written, and statuses: one each, or as many as `n` |
    pub letters: &'static [u8],
    pub pattern: Pattern,
    pub completion: Option<Completion>,
    /// It then has a request before the error code, in place of any status.
    pub is_nonblocking: bool,
}

const TRANSFERS: &[(&str, &str, Pattern)] = &[
    ("send ssend bsend rsend", "bntiic", Pattern::Plain),
    ("recv", "Bntiics", Pattern::Plain),
    ("sendrecv", "bntiiBntiics", Pattern::Plain),
    ("sendrecv_replace", "Bntiiiics", Pattern::Plain),
    ("barrier", "c", Pattern::Plain),
    ("bcast", "Bntrc", Pattern::Broadcast),
    ("reduce", "bBntirc", Pattern::Plain),
    ("allreduce scan exscan", "bBntic", Pattern::Plain),
    ("reduce_scatter_block", "bBntic", Pattern::ReduceScatter),
    ("reduce_scatter", "bBNtic", Pattern::ReduceScatter),
    ("gather", "bntBntrc", Pattern::Gather),
    ("gatherv", "bntBNdtrc", Pattern::Gather),
    ("scatter", "bntBntrc", Pattern::Scatter),
    ("scatterv", "bNdtBntrc", Pattern::Scatter),
    ("allgather", "bntBntc", Pattern::AllGather),
    ("allgatherv", "bntBNdtc", Pattern::AllGather),
    ("alltoall", "bntBntc", Pattern::AllToAll),
    ("alltoallv", "bNdtBNdtc", Pattern::AllToAll),
];

const OTHERS: &[(&str, &str, Option<Completion>)] = &[
    ("wait", "qs", Some(Completion::All)),
    ("waitall", "nqS", Some(Completion::All)),
    ("waitany", "nqos", Some(Completion::Some)),
    ("waitsome testsome", "nqoOS", Some(Completion::Some)),
    ("test", "qos", Some(Completion::Some)),
    ("testall", "nqoS", Some(Completion::Some)),
    ("testany", "nqoos", Some(Completion::Some)),
    ("comm_rank comm_size type_size", "io", None),
    ("cart_shift", "iiioo", None),
    ("probe", "iiis", None),
    ("iprobe", "iiios", None),
    ("get_count", "sio", None),
    ("initialized finalized", "o", None),
];

impl Procedure {
    /// None unless the call has the standard's arguments.
    pub fn named(name: &[u8], argument_count: usize) -> Option<Self> {
        let is_among = |names: &str, name: &[u8]| names.as_bytes().split(|&byte| byte == b' ').any(|one| one == name);
        let plain = Self { letters: b"", pattern: Pattern::Plain, completion: None, is_nonblocking: false };
        if is_among("wtime wtick", name) {
            return Some(plain).filter(|_| argument_count == 0);
        }
        let transfer = |name: &[u8]| {
            let &(_, letters, pattern) = TRANSFERS.iter().find(|(names, ..)| is_among(names, name))?;
            Some(Self { letters: letters.as_bytes(), pattern, ..plain })
        };
        let nonblocking = || {
            let blocking = transfer(name.strip_prefix(b"i")?)?;
            let letters = blocking.letters.strip_suffix(b"s").unwrap_or(blocking.letters);
            Some(Self { letters, is_nonblocking: true, ..blocking })
        };
        let other = || {
            let &(_, letters, completion) = OTHERS.iter().find(|(names, ..)| is_among(names, name))?;
            Some(Self { letters: letters.as_bytes(), completion, ..plain })
        };
        let found = transfer(name).or_else(nonblocking).or_else(other)?;
        Some(found).filter(|_| argument_count == found.letters.len() + 1 + usize::from(found.is_nonblocking))
    }

    /// The place of the first argument from `start` on that has one of the letters.
    pub fn find(&self, start: usize, letters: &[u8]) -> Option<usize> {
        (start..self.letters.len()).find(|&place| letters.contains(&self.letters[place]))
    }
}
