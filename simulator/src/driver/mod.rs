//! The driver of the one device, in safe terms.
//!
//! Nothing in a stream happens until somebody waits for it. It then happens on the thread that waits.

mod copies;
mod streams;

pub use copies::HostBuffer;
pub use streams::{Event, Stream};

use crate::{
    demangle,
    fault::{Result, fault},
    limits,
    machine::{Launch, Machine, Shape},
    module::Module,
    ptx::types::Space,
    settings::Settings,
    statistics::Statistics,
};
use std::{collections::HashMap, ops::Range};
use streams::{Point, Streams};

type Work = Box<dyn FnOnce(&mut Driver) -> Result<()> + Send>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub(crate) module: usize,
    pub(crate) routine: usize,
}

#[derive(Clone, Copy)]
pub enum Limit {
    Stack,
    Heap,
}

pub struct Driver {
    pub settings: Settings,
    pub statistics: Statistics,
    machine: Machine,
    modules: Vec<Module>,
    streams: Streams<Work>,
    /// The kernels that have set their own limit on dynamic shared memory.
    shared_allowances: HashMap<Kernel, u64>,
}

impl Driver {
    pub fn new(settings: Settings) -> Self {
        let mut machine = Machine::new(settings.seed);
        machine.device.memory.leave_free(settings.memory);
        Driver {
            machine,
            settings,
            statistics: Statistics::default(),
            modules: Vec::new(),
            streams: Streams::new(),
            shared_allowances: HashMap::new(),
        }
    }

    pub fn limit(&self, limit: Limit) -> u64 {
        match limit {
            Limit::Stack => self.machine.device.stack_size,
            Limit::Heap => self.machine.device.heap_size,
        }
    }

    /// Returns whether the device has so much.
    pub fn set_limit(&mut self, limit: Limit, size: u64) -> bool {
        match limit {
            Limit::Stack if size <= limits::LOCAL_MEMORY => self.machine.device.stack_size = size,
            Limit::Heap if size <= limits::GLOBAL_MEMORY => self.machine.device.heap_size = size,
            _ => return false,
        }
        true
    }

    /// Gives the module's number.
    pub fn load(&mut self, ptx: &str) -> Result<usize> {
        self.modules.push(Module::load(ptx, self.modules.len(), &mut self.machine.device.memory)?);
        Ok(self.modules.len() - 1)
    }

    /// The address and the size of a variable in global memory.
    pub fn variable(&self, module: usize, name: &str) -> Option<(u64, u64)> {
        let symbol = self.modules.get(module)?.symbols.by_name.get(name)?;
        (symbol.space == Space::Global).then_some((symbol.address, symbol.size))
    }

    pub fn kernel(&self, module: usize, name: &str) -> Option<Kernel> {
        let loaded = self.modules.get(module)?;
        let routine = loaded.routine_at(loaded.symbols.by_name.get(name)?.address)?;
        (loaded.routines[routine].is_kernel && loaded.routines[routine].is_defined)
            .then_some(Kernel { module, routine })
    }

    pub fn most_threads(&self, kernel: Kernel) -> u32 {
        let declared = self.modules[kernel.module].routines[kernel.routine].most_threads;
        declared.unwrap_or(u64::MAX).min(limits::THREADS_IN_BLOCK.into()) as u32
    }

    /// Where each parameter lies in the bytes of a launch's arguments.
    pub fn parameters(&self, kernel: Kernel) -> Vec<Range<usize>> {
        let slots = &self.modules[kernel.module].code(kernel.routine).parameters;
        slots.iter().map(|slot| slot.offset..slot.offset + slot.size).collect()
    }

    /// Returns whether the device has so much.
    pub fn allow_dynamic_shared(&mut self, kernel: Kernel, size: u64) -> bool {
        let fits = size <= limits::SHARED_MEMORY_ON_REQUEST;
        if fits {
            self.shared_allowances.insert(kernel, size);
        }
        fits
    }

    pub fn launch(&mut self, stream: Stream, kernel: Kernel, shape: Shape, mut arguments: Vec<u8>) -> Result<()> {
        let size = self.parameters(kernel).last().map_or(0, |last| last.end);
        if let Some(reason) = self.objection(kernel, shape, arguments.len(), size) {
            let name = &self.modules[kernel.module].routines[kernel.routine].name;
            fault!("a launch {reason}\n  of {}", demangle::kernel(name));
        }
        arguments.truncate(size);
        self.enqueue(stream, move |driver| {
            let module = &driver.modules[kernel.module];
            let counts =
                driver.machine.run(&Launch { module, kernel: kernel.routine, shape, arguments: &arguments })?;
            driver.statistics.record(&module.routines[kernel.routine].name, counts);
            Ok(())
        });
        Ok(())
    }

    fn objection(&self, kernel: Kernel, shape: Shape, given: usize, wanted: usize) -> Option<String> {
        let fits = |extents: [u32; 3], most: [u32; 3]| (0..3).all(|axis| (1..=most[axis]).contains(&extents[axis]));
        let most_threads = self.most_threads(kernel);
        let most_shared = self.shared_allowances.get(&kernel).copied().unwrap_or(limits::SHARED_MEMORY);
        if !fits(shape.grid, limits::GRID_SHAPE) {
            Some(format!("has a grid of {:?} blocks, which no GPU takes", shape.grid))
        } else if !fits(shape.block, limits::BLOCK_SHAPE) || shape.threads() > most_threads as usize {
            Some(format!("has blocks of {:?} threads, where 1 to {most_threads} are allowed", shape.block))
        } else if u64::from(shape.dynamic_shared_size) > most_shared {
            Some(format!(
                "has {} bytes of dynamic shared memory, where {most_shared} are allowed",
                shape.dynamic_shared_size
            ))
        } else {
            (given < wanted).then(|| format!("has {given} bytes of arguments for {wanted} bytes of parameters"))
        }
    }

    /// A blocking stream is ordered with the default stream.
    pub fn create_stream(&mut self, is_blocking: bool) -> Stream {
        self.streams.create(is_blocking)
    }

    pub fn create_event(&mut self) -> Event {
        self.streams.create_event()
    }

    pub fn record_event(&mut self, event: Event, stream: Stream) {
        self.streams.record(event, stream);
    }

    pub fn wait_for_event(&mut self, stream: Stream, event: Event) {
        self.streams.wait(stream, self.streams.event(event));
    }

    pub fn call_host(&mut self, stream: Stream, function: impl FnOnce() + Send + 'static) {
        self.enqueue(stream, |_| {
            function();
            Ok(())
        });
    }

    pub fn synchronise(&mut self, stream: Stream) -> Result<()> {
        self.reach(self.streams.end(stream))
    }

    pub fn synchronise_event(&mut self, event: Event) -> Result<()> {
        self.reach(self.streams.event(event))
    }

    pub fn synchronise_all(&mut self) -> Result<()> {
        (0..self.streams.count()).try_for_each(|stream| self.synchronise(stream))
    }

    /// Whether the stream's work is done. It is not at the first question, and is at the second.
    pub fn query(&mut self, stream: Stream) -> Result<bool> {
        self.poll(self.streams.end(stream))
    }

    pub fn query_event(&mut self, event: Event) -> Result<bool> {
        self.poll(self.streams.event(event))
    }

    fn poll(&mut self, point: Point) -> Result<bool> {
        if !self.streams.is_reached(point) && self.streams.ask(point) {
            self.reach(point)?;
        }
        Ok(self.streams.is_reached(point))
    }

    fn enqueue(&mut self, stream: Stream, work: impl FnOnce(&mut Driver) -> Result<()> + Send + 'static) {
        self.streams.push(stream, Box::new(work));
    }

    fn reach(&mut self, point: Point) -> Result<()> {
        while let Some(work) = self.streams.next_toward(point) {
            work(self)?;
        }
        Ok(())
    }
}
