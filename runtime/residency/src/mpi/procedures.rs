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

fn transfer(name: &[u8]) -> Option<(&'static [u8], Pattern)> {
    Some(match name {
        b"send" | b"ssend" | b"bsend" | b"rsend" => (b"bntiic", Pattern::Plain),
        b"recv" => (b"Bntiics", Pattern::Plain),
        b"sendrecv" => (b"bntiiBntiics", Pattern::Plain),
        b"sendrecv_replace" => (b"Bntiiiics", Pattern::Plain),
        b"barrier" => (b"c", Pattern::Plain),
        b"bcast" => (b"Bntrc", Pattern::Broadcast),
        b"reduce" => (b"bBntirc", Pattern::Plain),
        b"allreduce" | b"scan" | b"exscan" => (b"bBntic", Pattern::Plain),
        b"reduce_scatter_block" => (b"bBntic", Pattern::ReduceScatter),
        b"reduce_scatter" => (b"bBNtic", Pattern::ReduceScatter),
        b"gather" => (b"bntBntrc", Pattern::Gather),
        b"gatherv" => (b"bntBNdtrc", Pattern::Gather),
        b"scatter" => (b"bntBntrc", Pattern::Scatter),
        b"scatterv" => (b"bNdtBntrc", Pattern::Scatter),
        b"allgather" => (b"bntBntc", Pattern::AllGather),
        b"allgatherv" => (b"bntBNdtc", Pattern::AllGather),
        b"alltoall" => (b"bntBntc", Pattern::AllToAll),
        b"alltoallv" => (b"bNdtBNdtc", Pattern::AllToAll),
        _ => return None,
    })
}

fn other(name: &[u8]) -> Option<(&'static [u8], Option<Completion>)> {
    Some(match name {
        b"wait" => (b"qs", Some(Completion::All)),
        b"waitall" => (b"nqS", Some(Completion::All)),
        b"waitany" => (b"nqos", Some(Completion::Some)),
        b"waitsome" | b"testsome" => (b"nqoOS", Some(Completion::Some)),
        b"test" => (b"qos", Some(Completion::Some)),
        b"testall" => (b"nqoS", Some(Completion::Some)),
        b"testany" => (b"nqoos", Some(Completion::Some)),
        b"comm_rank" | b"comm_size" | b"type_size" => (b"io", None),
        b"cart_shift" => (b"iiioo", None),
        b"probe" => (b"iiis", None),
        b"iprobe" => (b"iiios", None),
        b"get_count" => (b"sio", None),
        b"initialized" | b"finalized" => (b"o", None),
        _ => return None,
    })
}

impl Procedure {
    /// None unless the call has the standard's arguments.
    pub fn named(name: &[u8], argument_count: usize) -> Option<Self> {
        let plain = Self { letters: b"", pattern: Pattern::Plain, completion: None, is_nonblocking: false };
        if matches!(name, b"wtime" | b"wtick") {
            return Some(plain).filter(|_| argument_count == 0);
        }
        let found = if let Some((letters, pattern)) = transfer(name) {
            Self { letters, pattern, ..plain }
        } else if let Some((letters, pattern)) = name.strip_prefix(b"i").and_then(transfer) {
            Self { letters: letters.strip_suffix(b"s").unwrap_or(letters), pattern, is_nonblocking: true, ..plain }
        } else {
            let (letters, completion) = other(name)?;
            Self { letters, completion, ..plain }
        };
        Some(found).filter(|_| argument_count == found.letters.len() + 1 + usize::from(found.is_nonblocking))
    }

    /// The place of the first argument from `start` on that has one of the letters.
    pub fn find(&self, start: usize, letters: &[u8]) -> Option<usize> {
        (start..self.letters.len()).find(|&place| letters.contains(&self.letters[place]))
    }
}
