//! Edits the map entries of one construct without disturbing others that share them.

use crate::model::{entry::Entry, variable::Variable};
use dialects::{
    ir::{Builder, Rewriter, Value},
    llvm::Instruction,
    omp::{Construct, ConstructKind, MapFlags, MapInfo, Member},
};

/// Positions stay valid until [`finish`](Self::finish), which removes entries.
#[must_use]
pub struct Editor<'r, 'm> {
    pub rewriter: &'r Rewriter<'m>,
    pub construct: Construct<'m>,
    removed: Vec<usize>,
    /// Maps that may have lost their last use, parents first.
    released: Vec<MapInfo<'m>>,
}

impl<'r, 'm> Editor<'r, 'm> {
    pub fn new(rewriter: &'r Rewriter<'m>, construct: Construct<'m>) -> Self {
        Self { rewriter, construct, removed: Vec::new(), released: Vec::new() }
    }

    pub fn kind(&self) -> ConstructKind {
        self.construct.kind()
    }

    /// The same variable, made of maps that nothing else uses, which may therefore be changed.
    pub fn own(&mut self, variable: &Variable<'m>) -> Variable<'m> {
        let is_shared = |entry: &Entry| entry.info.value().uses().len() > 1 + usize::from(!entry.path.is_empty());
        if variable.entries().any(is_shared) { self.renew(variable) } else { variable.clone() }
    }

    /// Replaces a variable by a copy that stands just before the construct, and returns that.
    pub fn renew(&mut self, variable: &Variable<'m>) -> Variable<'m> {
        self.released.extend(variable.entries().map(|entry| entry.info));
        let variable = copy_maps(self.rewriter.before(self.construct.op()), variable);
        for (index, info) in variable.entries().filter_map(|entry| Some((entry.index?, entry.info))) {
            self.construct.set_map(self.rewriter, index, info);
        }
        variable
    }

    /// Keeps only some members of an owned variable. The kernel must not use the others.
    pub fn retain_members(&mut self, variable: &mut Variable<'m>, keep: impl Fn(&Entry<'m>) -> bool) {
        let (kept, dropped) = variable.members.drain(..).partition::<Vec<_>, _>(keep);
        dropped.iter().for_each(|member| self.remove(member));
        variable.members = kept;
        set_members(self.rewriter, variable);
    }

    /// Makes an owned variable a container of these components, which are given by their paths of fields.
    pub fn add_components(&mut self, variable: &mut Variable<'m>, components: Vec<(MapInfo<'m>, Vec<i64>)>) {
        for (info, path) in components {
            self.construct.push_map(self.rewriter, info);
            variable.members.push(Entry { path, ..Entry::apart(info) });
        }
        set_members(self.rewriter, variable);
        variable.parent.info.set_partial(self.rewriter);
    }

    /// Gives an owned variable these parts. A new one joins the list, and an old one that is not among them stays there
    /// as a variable of its own, which it must not become on a target.
    pub fn set_parts(&mut self, variable: &mut Variable<'m>, parts: Vec<Entry<'m>>) {
        variable.members = parts;
        for part in variable.members.iter_mut().filter(|part| part.index.is_none()) {
            part.index = Some(self.construct.map_operands().len());
            self.construct.push_map(self.rewriter, part.info);
        }
        set_members(self.rewriter, variable);
    }

    /// [`renew`](Self::renew), with other parts: those of the variable itself, or of one that has its address.
    pub fn renew_with(&mut self, variable: &Variable<'m>, parts: Vec<Entry<'m>>) -> Variable<'m> {
        self.renew(&Variable { members: parts, ..variable.clone() })
    }

    /// Makes an entry map nothing. On a target it stays, as it is a parameter. Its other parts live on elsewhere.
    pub fn empty(&mut self, variable: &Variable<'m>) {
        let variable = Variable { members: variable.described().into_iter().cloned().collect(), ..variable.clone() };
        if self.construct.as_target().is_none() {
            return variable.entries().for_each(|entry| self.remove(entry));
        }
        let (rewriter, address) = (self.rewriter, variable.parent.info.var_ptr());
        let nothing = rewriter.array_type(rewriter.integer_type(8), 0);
        self.replace(
            &variable,
            rewriter.before(self.construct.op()).map_info(address, nothing, MapFlags::STORAGE, false),
        );
    }

    /// Puts another map in the place of a parent, and removes its members. The kernel must use none of them.
    pub fn replace(&mut self, variable: &Variable<'m>, info: MapInfo<'m>) {
        self.construct.set_map(self.rewriter, variable.parent.index.expect("parents are listed"), info);
        self.release(&variable.parent);
        variable.members.iter().for_each(|member| self.remove(member));
    }

    /// [`replace`](Self::replace), for a parent whose argument is still that variable.
    pub fn exchange(&mut self, variable: &Variable<'m>, info: MapInfo<'m>) {
        self.construct.set_map(self.rewriter, variable.parent.index.expect("parents are listed"), info);
        self.released.push(variable.parent.info);
        variable.members.iter().for_each(|member| self.remove(member));
    }

    /// Puts another map in the place of an item of a target's `has_device_addr`.
    pub fn exchange_device_address(&mut self, position: usize, item: &Entry<'m>, info: MapInfo<'m>) {
        self.construct.as_target().expect("it is a target").set_device_address(self.rewriter, position, info);
        self.released.push(item.info);
    }

    /// Leaves of a variable a private copy of its parent, which never enters the runtime's table. No
    /// other construct can find it, and a descriptor that is attached on the device stays so.
    pub fn keep_shape_only(&mut self, variable: &Variable<'m>) {
        let mut variable = self.own(variable);
        self.retain_members(&mut variable, |_| false);
        variable.parent.info.set_flags(self.rewriter, MapFlags::PRIV | MapFlags::TO);
        variable.parent.info.set_mapper(self.rewriter, None);
    }

    /// Takes an entry out of the list. A parent must go before its members.
    pub fn remove(&mut self, entry: &Entry<'m>) {
        self.removed.extend(entry.index);
        self.release(entry);
    }

    fn release(&mut self, entry: &Entry<'m>) {
        // Its argument no longer is that variable, and a debugger must not be told so.
        for one in entry.argument.into_iter().flat_map(|argument| argument.uses()) {
            if matches!(Instruction::of(one.op), Instruction::Debug) {
                self.rewriter.erase(one.op);
            }
        }
        self.released.push(entry.info);
    }

    pub fn finish(mut self) {
        self.removed.sort_unstable();
        self.construct.remove_maps(self.rewriter, &self.removed);
        self.released.sort_by_key(|info| info.members().is_empty());
        for info in self.released {
            if info.op().block().is_some() && !info.value().is_used() {
                self.rewriter.erase(info.op());
            }
        }
    }
}

/// Makes the parent's map list the members that the variable has now.
pub(super) fn set_members<'m>(rewriter: &Rewriter<'m>, variable: &Variable<'m>) {
    let members: Vec<_> =
        variable.members.iter().map(|entry| Member { info: entry.info, path: entry.path.clone() }).collect();
    variable.parent.info.set_members(rewriter, &members);
}

/// Copies of the maps of a variable, in its order.
pub fn copy_maps<'m>(builder: Builder<'_, 'm>, variable: &Variable<'m>) -> Variable<'m> {
    let mut variable = variable.clone();
    for entry in variable.members.iter_mut().chain([&mut variable.parent]) {
        entry.info = builder.clone_map(entry.info);
    }
    if !variable.members.is_empty() {
        set_members(builder.rewriter(), &variable);
    }
    variable
}

/// Gives a map another variable, and keeps the way to its data.
pub fn rebase<'m>(rewriter: &Rewriter<'m>, info: MapInfo<'m>, variable: Value<'m>) {
    info.set_addresses(rewriter, variable, info.var_ptr_ptr());
}
