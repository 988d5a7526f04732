//! What storage a pointer may name.
//!
//! One walk over the module puts pointers that may be copied into one another in one class, and
//! gives each class the class of the pointers stored in it (Steensgaard's method). A class is
//! *exposed* when code that we cannot see may hold such a pointer. Two pointers may alias when they
//! share a class or both are exposed, unless they come from two distinct objects.
//!
//! Every answer errs towards "may". The one thing taken on trust is Fortran's rule that storage which
//! changes during a call has no name there but its dummy, unless that is a target or a pointer. The
//! rule says nothing of storage that is only read, and [`Aliases::may_share`] does without it.

use super::{
    Program,
    entries::Entry,
    place::{Content, Root, is_only_compared, leading_pointer},
};
use crate::fortran::{descriptor::Described, dummy::Dummy};
use dialects::{
    ir::{Op, Region, Value, Walk},
    llvm::{Call, Function, Global, Instruction},
    omp::{self, Construct, MapInfo, Privatizer, Tasking},
};
use rustc_hash::{FxHashMap, FxHashSet};

/// The runtime functions, by the start of their names after `_FortranA`, that keep no pointer that
/// they are given and move none between their arguments.
const HARMLESS: [&str; 12] = [
    "io",
    "Any",
    "Count",
    "CpuTime",
    "DotProduct",
    "Maxval",
    "Minval",
    "Norm2",
    "RandomNumber",
    "ReportFatalUserError",
    "Stop",
    "Sum",
];

/// Some memory.
#[derive(Clone, Copy, PartialEq)]
pub struct Storage<'m> {
    class: usize,
    object: Option<Object<'m>>,
}

/// Memory that shares no byte with any other object, or for a dummy, no byte that changes.
#[derive(Clone, Copy, PartialEq)]
enum Object<'m> {
    Root(Root<'m>),
    /// The data of a dummy argument that has a descriptor and is neither a pointer nor a target.
    /// Fortran lets no other name reach it while either side writes to it.
    DummyData(Value<'m>),
}

#[derive(Clone, Copy)]
struct Class {
    leader: usize,
    contents: Option<usize>,
    is_exposed: bool,
    /// Whether it holds the address of a dummy, whose caller may have other names for it.
    has_dummy: bool,
}

impl Class {
    fn new(leader: usize) -> Self {
        Self { leader, contents: None, is_exposed: false, has_dummy: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'m> {
    Value(Value<'m>),
    Symbol(&'m str),
}

/// The class of pointers that the walk has not seen.
const UNKNOWN: usize = 0;

pub struct Aliases<'p, 'm> {
    program: &'p Program<'m>,
    classes: Vec<Class>,
    keys: FxHashMap<Key<'m>, usize>,
    /// Null pointers and structures without an address in them, which would join all their users.
    blanks: FxHashSet<Value<'m>>,
}

impl<'p, 'm> Aliases<'p, 'm> {
    pub fn new(program: &'p Program<'m>) -> Self {
        let unknown = Class { is_exposed: true, ..Class::new(UNKNOWN) };
        let mut aliases =
            Self { program, classes: vec![unknown], keys: FxHashMap::default(), blanks: FxHashSet::default() };
        program.module.walk(&mut |op| {
            if op.is_module() || Privatizer::cast(op).is_some() {
                return Walk::Skip;
            }
            aliases.visit(op);
            Walk::Enter
        });
        for class in 0..aliases.classes.len() {
            aliases.classes[class].leader = aliases.find(class);
        }
        for class in 0..aliases.classes.len() {
            let mut class = aliases.classes[aliases.classes[class].leader];
            while let Some(contents) = class.contents.filter(|_| class.is_exposed) {
                let leader = aliases.classes[contents].leader;
                if std::mem::replace(&mut aliases.classes[leader].is_exposed, true) {
                    break;
                }
                class = aliases.classes[leader];
            }
        }
        aliases
    }

    /// The memory at `address`.
    pub fn at(&self, address: Value<'m>) -> Storage<'m> {
        let (base, _) = self.program.strip(address);
        if let Instruction::Load { address } = Instruction::defining(base) {
            return self.behind(address);
        }
        let root = self.program.place(base).root;
        let is_object = match root {
            Root::Alloca(_) => true,
            Root::Global(symbol) => self.program.global(symbol).is_some(),
            Root::Parameter(value) => Dummy::of(value).is_some_and(Dummy::is_noalias),
            Root::Private(_) | Root::Unknown(_) => false,
        };
        Storage { class: self.settled_class(base), object: is_object.then_some(Object::Root(root)) }
    }

    /// The memory that the pointer stored at `address` points to.
    pub fn behind(&self, address: Value<'m>) -> Storage<'m> {
        let contents = self.classes[self.settled_class(self.program.strip(address).0)].contents;
        Storage {
            class: contents.map_or(UNKNOWN, |class| self.classes[class].leader),
            object: self.dummy_data(address),
        }
    }

    /// The memory that a map entry copies.
    pub fn of_entry(&self, entry: &Entry<'m>) -> Storage<'m> {
        entry.info.var_ptr_ptr().map_or_else(|| self.at(entry.info.var_ptr()), |pointer| self.behind(pointer))
    }

    /// Whether a change to the one may be a change to the other.
    pub fn may_alias(&self, left: Storage<'m>, right: Storage<'m>) -> bool {
        if let Some((left, right)) = left.object.zip(right.object) {
            return left == right;
        }
        let is_open = |storage: Storage<'m>| match storage.object {
            Some(Object::DummyData(_)) => false,
            Some(Object::Root(Root::Global(_))) => true,
            _ => self.is_exposed(storage),
        };
        left.class == right.class || (is_open(left) && is_open(right))
    }

    /// Whether the two may have a byte in common, even one that is only read.
    pub fn may_share(&self, left: Storage<'m>, right: Storage<'m>) -> bool {
        match left.object.zip(right.object) {
            // A local is younger than any dummy.
            Some((Object::Root(Root::Alloca(_)), _) | (_, Object::Root(Root::Alloca(_))))
            | Some((Object::Root(Root::Global(_)), Object::Root(Root::Global(_)))) => left.object == right.object,
            _ => left.class == right.class || (self.is_open(left) && self.is_open(right)),
        }
    }

    /// Whether `target` may be part of `holder`, or of what its pointers lead to in any number of steps.
    pub fn may_lead_to(&self, holder: Storage<'m>, target: Storage<'m>) -> bool {
        if self.may_share(holder, target) || (self.is_open(holder) && self.is_open(target)) {
            return true;
        }
        let (mut class, mut seen) = (holder.class, FxHashSet::default());
        while let Some(contents) = self.classes[class].contents.filter(|_| seen.insert(class)) {
            class = self.classes[contents].leader;
            if self.may_share(Storage { class, object: None }, target) {
                return true;
            }
        }
        false
    }

    /// Whether code outside the function may have a name for the storage.
    pub fn is_open(&self, storage: Storage<'m>) -> bool {
        let is_global = matches!(storage.object, Some(Object::Root(Root::Global(_))));
        is_global || self.is_exposed(storage) || self.classes[storage.class].has_dummy
    }

    pub fn is_exposed(&self, storage: Storage<'m>) -> bool {
        self.classes[storage.class].is_exposed
    }

    fn settled_class(&self, pointer: Value<'m>) -> usize {
        self.keys.get(&key(pointer)).map_or(UNKNOWN, |&class| self.classes[class].leader)
    }

    /// Recognises the first field of a dummy's descriptor, or of flang's copy or reshaping of it.
    fn dummy_data(&self, mut field: Value<'m>) -> Option<Object<'m>> {
        for _ in 0..4 {
            let Instruction::Gep(gep) = Instruction::defining(field) else { return None };
            (gep.element_type().is_descriptor() && gep.constant_offset(&self.program.layout) == Some(0))
                .then_some(())?;
            let descriptor = self.program.original(gep.base());
            if let Some(parameter) = Dummy::of(descriptor) {
                return (parameter.is_noalias() && parameter.name().is_some()).then_some(Object::DummyData(descriptor));
            }
            let Content::Value(built) = self.program.content(descriptor)? else { return None };
            let data = self.program.strip(leading_pointer(built)?).0;
            let Instruction::Load { address } = Instruction::defining(data) else { return None };
            field = address;
        }
        None
    }

    fn visit(&mut self, op: Op<'m>) {
        match Instruction::of(op) {
            Instruction::Load { address } => self.link_contents(address, op.result()),
            Instruction::Store { value, address } => self.link_contents(address, value),
            Instruction::Copy { to, from, .. } => self.copy(to, from, 1),
            Instruction::Call(call) => self.call(call),
            Instruction::Branch => op.branch_arguments().for_each(|(value, argument)| self.link(value, argument)),
            Instruction::PointerToInteger(pointer) if !is_only_compared(op) => self.expose(pointer),
            Instruction::IntegerToPointer(_) => self.expose(op.result()),
            Instruction::AddressOf(_) => _ = self.class(op.result()),
            Instruction::Gep(_) | Instruction::PointerCast(_) | Instruction::Pure => {
                for result in op.results().filter(|result| result.ty().may_hold_pointer()) {
                    if op.operands().all(|operand| self.is_blank(operand)) {
                        self.blanks.insert(result);
                    } else {
                        op.operands().for_each(|operand| self.link(operand, result));
                    }
                }
            }
            Instruction::Return => match (op.parent().and_then(Global::cast), op.operands().next()) {
                (Some(global), Some(value)) => {
                    let global = self.class_of(Key::Symbol(global.name()));
                    if let Some(value) = self.class(value) {
                        let contents = self.contents(global);
                        self.join(contents, value);
                    }
                }
                _ => op.operands().for_each(|value| self.expose(value)),
            },
            Instruction::Other => self.other(op),
            Instruction::Alloca(_) => _ = self.class(op.result()),
            Instruction::PointerToInteger(_)
            | Instruction::Fill { .. }
            | Instruction::Debug
            | Instruction::Compare
            | Instruction::Unreachable => {}
        }
    }

    fn call(&mut self, call: Call<'m>) {
        let callee = call.callee().unwrap_or_default();
        let runtime = callee.strip_prefix("_FortranA").unwrap_or_default();
        let is_harmless = HARMLESS.iter().any(|start| runtime.starts_with(start))
            || matches!(runtime, "All" | "AllocatableAllocate" | "AllocatableDeallocate" | "AllocatableSetBounds");
        match (runtime, call.argument(0), call.argument(1)) {
            ("Assign" | "AllocatableAllocateSource", Some(to), Some(from)) => self.copy(to, from, 2),
            _ if is_harmless || matches!(callee, "malloc" | "free") => {
                call.op().results().for_each(|fresh| _ = self.class(fresh))
            }
            _ => call.op().operands().chain(call.op().results()).for_each(|value| self.expose(value)),
        }
    }

    fn other(&mut self, op: Op<'m>) {
        if let Some(info) = MapInfo::cast(op) {
            return match info.var_ptr_ptr() {
                Some(pointer) => self.link_contents(pointer, info.value()),
                None => self.link(info.var_ptr(), info.value()),
            };
        }
        if let Some(global) = Global::cast(op).filter(|global| !global.is_internal()) {
            let class = self.class_of(Key::Symbol(global.name()));
            self.expose_class(class);
        }
        if let Some(function) = Function::cast(op) {
            for parameter in function.body().entry().into_iter().flat_map(|block| block.arguments()) {
                let Some(class) = self.class(parameter) else { continue };
                let leader = self.find(class);
                self.classes[leader].has_dummy = true;
                // No other pointer changes a `noalias` argument, but the pointers in it may lead anywhere.
                let is_noalias = Dummy::of(parameter).is_some_and(Dummy::is_noalias);
                let class = if is_noalias { self.contents(class) } else { class };
                self.expose_class(class);
            }
            return;
        }
        let mut pairs: Vec<_> =
            omp::private_arguments(op).into_iter().map(|(argument, original, _)| (argument, original)).collect();
        let construct = Construct::cast(op);
        if let Some(target) = construct.and_then(Construct::as_target) {
            pairs.extend(target.map_arguments().into_iter().zip(target.construct().map_operands()));
        }
        pairs.iter().for_each(|&(argument, original)| self.link(original, argument));
        let arguments = op.regions().filter_map(Region::entry).flat_map(|block| block.arguments());
        let unpaired: Vec<_> = arguments
            .filter(|value| value.ty().may_hold_pointer() && pairs.iter().all(|pair| pair.0 != *value))
            .collect();
        let is_known = construct.is_some() || Tasking::of(op).is_some() || omp::describes_map(op);
        if !is_known || !unpaired.is_empty() {
            let operands = op.operands().filter(|value| pairs.iter().all(|pair| pair.1 != *value));
            let successors = op.successors().flat_map(|block| block.arguments());
            unpaired
                .into_iter()
                .chain(operands)
                .chain(op.results())
                .chain(successors)
                .for_each(|value| self.expose(value));
        }
    }

    fn is_blank(&self, value: Value<'m>) -> bool {
        !value.ty().may_hold_pointer() || self.blanks.contains(&value)
    }

    fn class(&mut self, value: Value<'m>) -> Option<usize> {
        (!self.is_blank(value)).then(|| self.class_of(key(value)))
    }

    fn class_of(&mut self, key: Key<'m>) -> usize {
        let fresh = self.classes.len();
        let class = *self.keys.entry(key).or_insert(fresh);
        if class == fresh {
            self.classes.push(Class::new(fresh));
        }
        class
    }

    fn contents(&mut self, class: usize) -> usize {
        let (leader, fresh) = (self.find(class), self.classes.len());
        let contents = *self.classes[leader].contents.get_or_insert(fresh);
        if contents == fresh {
            self.classes.push(Class::new(fresh));
        }
        contents
    }

    fn expose(&mut self, value: Value<'m>) {
        if let Some(class) = self.class(value) {
            self.expose_class(class);
        }
    }

    fn expose_class(&mut self, class: usize) {
        let leader = self.find(class);
        self.classes[leader].is_exposed = true;
    }

    fn link(&mut self, source: Value<'m>, target: Value<'m>) {
        if let (Some(source), Some(target)) = (self.class(source), self.class(target)) {
            self.join(source, target);
        }
    }

    /// `value` is stored at `address`, or loaded from it.
    fn link_contents(&mut self, address: Value<'m>, value: Value<'m>) {
        if let (Some(address), Some(value)) = (self.class(address), self.class(value)) {
            let contents = self.contents(address);
            self.join(contents, value);
        }
    }

    /// The pointers `depth` loads away from `from` are copied to the same place under `to`.
    fn copy(&mut self, to: Value<'m>, from: Value<'m>, depth: usize) {
        if let (Some(to), Some(from)) = (self.class(to), self.class(from)) {
            let [to, from] = [to, from].map(|class| (0..depth).fold(class, |class, _| self.contents(class)));
            self.join(to, from);
        }
    }

    fn find(&mut self, mut class: usize) -> usize {
        while self.classes[class].leader != class {
            let above = self.classes[self.classes[class].leader].leader;
            self.classes[class].leader = above;
            class = above;
        }
        class
    }

    fn join(&mut self, mut left: usize, mut right: usize) {
        loop {
            let (first, second) = (self.find(left), self.find(right));
            if first == second {
                return;
            }
            let (kept, gone) = (first.min(second), first.max(second));
            let absorbed = self.classes[gone];
            self.classes[gone].leader = kept;
            self.classes[kept].is_exposed |= absorbed.is_exposed;
            self.classes[kept].has_dummy |= absorbed.has_dummy;
            match (self.classes[kept].contents, absorbed.contents) {
                (Some(first), Some(second)) => (left, right) = (first, second),
                (first, second) => return self.classes[kept].contents = first.or(second),
            }
        }
    }
}

fn key(value: Value) -> Key {
    match Instruction::defining(value) {
        Instruction::AddressOf(symbol) => Key::Symbol(symbol),
        _ => Key::Value(value),
    }
}
