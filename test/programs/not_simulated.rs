//! Reads `not_simulated.txt`: the programs that pass on the CPU device, and cannot on the simulator.

const LIST: &str = include_str!("not_simulated.txt");

#[derive(Clone, Copy)]
pub enum Cause {
    /// A kernel needs this symbol, of the C library.
    Undefined(&'static str),
    AboutCpuDevice,
    /// It meets a fault that `docs/gpu.md` lists, and fails in this way.
    Fault(&'static str),
}

/// Each program's name, with its cause.
pub fn entries() -> impl Iterator<Item = (&'static str, Cause)> {
    LIST.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let parts: Vec<_> = line.splitn(3, ": ").collect();
        let cause = match parts[1..] {
            ["the C library", symbol] => Cause::Undefined(symbol),
            ["about the CPU device", _] => Cause::AboutCpuDevice,
            ["a known fault", how] => Cause::Fault(how),
            _ => panic!("this line of not_simulated.txt gives no known cause: {line}"),
        };
        (parts[0], cause)
    })
}

pub fn cause_of(name: &str) -> Option<Cause> {
    entries().find(|&(listed, _)| listed == name).map(|(_, cause)| cause)
}
