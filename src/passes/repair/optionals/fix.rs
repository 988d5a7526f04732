//! The host's edits for an item that may be absent.

use super::{
    empty::{empty_if, empty_if_null},
    find::{Absent, Owner, Passing},
    remote,
};
use crate::{
    fortran::{descriptor::Descriptor, names::is_temporary},
    model::{section::Section, variable::Variable},
    program::Program,
    rewrite::{
        editor::{Editor, rebase},
        transfer,
    },
};
use dialects::{
    ir::{Builder, Op, Rewriter, Type, Value},
    omp::{Construct, MapFlags},
};
use rustc_hash::FxHashMap;

/// That of rank 15, with a type.
const LARGEST_DESCRIPTOR_WORDS: usize = 50;

#[derive(Default)]
pub struct Fixer<'m> {
    /// For the address of each dummy, one that is never null. Constructs share the addresses of components,
    /// so they must share this too.
    readable: FxHashMap<Value<'m>, Value<'m>>,
    /// Constructs share a descriptor's copy, and one must not clear the data that another has given it.
    cleared: FxHashMap<Value<'m>, Op<'m>>,
    /// The name of the object that stands in for each dummy. A structure and its listed components must lie in the same
    /// one, and an internal procedure must unmap the one that its host has mapped.
    substitutes: FxHashMap<(Owner<'m>, Type<'m>), String>,
}

impl<'m> Fixer<'m> {
    pub fn fix(
        &mut self,
        program: &mut Program<'m>,
        rewriter: &Rewriter<'m>,
        construct: Construct<'m>,
        item: &Absent<'m>,
    ) {
        let mut editor = Editor::new(rewriter, construct);
        let is_listed = item.variable.parent.index.is_some();
        let variable = if is_listed { editor.renew(&item.variable) } else { item.variable.clone() };
        for entry in variable.entries().filter(|entry| entry.flags.contains(MapFlags::PRESENT)) {
            entry.info.set_flags(rewriter, entry.flags - MapFlags::PRESENT);
        }
        editor.finish();

        for data in item.sections.iter().map(|&position| variable.parts()[position].info) {
            empty_if(rewriter, data, rewriter.before(data.op()).is_null(item.address));
        }
        match item.passing {
            Passing::Bare => empty_if_null(program, rewriter, variable.parent.info),
            Passing::Described(copy) if is_temporary(copy.address) => {
                let cleared = self.clear_once(rewriter, copy);
                self.give_data(program, rewriter.after(cleared), copy, item);
                // A data directive maps the data without its descriptor.
                if variable.parent.info.var_ptr() != copy.address {
                    empty_if_null(program, rewriter, variable.parent.info);
                }
                if !item.reads.is_empty() {
                    self.redirect(program, rewriter, construct, item, &variable);
                }
            }
            Passing::Described(_) | Passing::Object => self.redirect(program, rewriter, construct, item, &variable),
        }
        if !item.remote_reads.is_empty() {
            let zeros = rewriter.array_type(rewriter.integer_type(64), LARGEST_DESCRIPTOR_WORDS);
            remote::read_zeros(rewriter, &item.remote_reads, item.address, self.zeros(program, rewriter, item, zeros));
        }
        remote::empty_parts(program, rewriter, &variable, item.address);
        if item.checks_presence {
            check_presence(program, rewriter, construct, item, &variable);
        }
    }

    /// Makes the maps, and what computes them, use a substitute if the dummy is absent.
    fn redirect(
        &mut self,
        program: &mut Program<'m>,
        rewriter: &Rewriter<'m>,
        construct: Construct<'m>,
        item: &Absent<'m>,
        variable: &Variable<'m>,
    ) {
        let readable = self.readable(program, rewriter, item);
        if let (Passing::Described(mapped), Some(elements)) = (item.passing, item.elements) {
            let selection = readable.definition().expect("it is selected");
            Descriptor { address: selection.operand(1), ..mapped }
                .at(rewriter.before(selection))
                .set_elements(elements);
        }
        for one in &item.reads {
            rewriter.set_operand(one.op, one.index, readable);
        }
        let infos = variable.entries().map(|entry| entry.info).chain(item.placeholders.iter().copied());
        for info in infos.filter(|info| info.var_ptr() == item.address) {
            rebase(rewriter, info, readable);
        }
        let Some(target) = construct.as_target() else { return };
        for (position, _) in target.privates().iter().enumerate().filter(|(_, one)| one.original == item.address) {
            target.set_private(rewriter, position, readable);
        }
    }

    fn readable(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, item: &Absent<'m>) -> Value<'m> {
        let address = item.address;
        if let Some(&readable) = self.readable.get(&address) {
            return readable;
        }
        let next = match address.definition() {
            Some(op) => op.next(),
            None => address.as_argument().and_then(|(block, _)| block.first()),
        };
        let next = next.expect("a terminator follows");
        let builder = rewriter.before(next);
        let substitute = match item.passing {
            Passing::Described(mapped) => {
                let blank = Descriptor { address: rewriter.frame_slot(next, mapped.ty), ..mapped };
                blank.at(builder).clear();
                self.give_data(program, builder, blank, item);
                blank.address
            }
            _ => self.substitute(program, builder, item, item.object.expect("the plan has found it")),
        };
        let readable = builder.select(builder.is_null(address), substitute, address);
        self.readable.insert(address, readable);
        readable
    }

    /// The last of the operations that make the copy start blank.
    fn clear_once(&mut self, rewriter: &Rewriter<'m>, copy: Descriptor<'m>) -> Op<'m> {
        *self.cleared.entry(copy.address).or_insert_with(|| {
            let next = copy.address.definition().and_then(Op::next).expect("a temporary is an alloca");
            copy.at(rewriter.before(next)).clear();
            next.previous().expect("the copy is cleared there")
        })
    }

    fn give_data(
        &mut self,
        program: &mut Program<'m>,
        builder: Builder<'_, 'm>,
        descriptor: Descriptor<'m>,
        item: &Absent<'m>,
    ) {
        if let Some(ty) = item.object {
            descriptor.at(builder).set_data(self.substitute(program, builder, item, ty));
        }
    }

    /// An object of zeros. It is no local, as it may stay mapped after the frame is gone.
    fn substitute(
        &mut self,
        program: &mut Program<'m>,
        builder: Builder<'_, 'm>,
        item: &Absent<'m>,
        ty: Type<'m>,
    ) -> Value<'m> {
        builder.address_of(self.zeros(program, builder.rewriter(), item, ty))
    }

    /// The name of that object.
    fn zeros(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, item: &Absent<'m>, ty: Type<'m>) -> &str {
        let count = self.substitutes.len();
        self.substitutes.entry((item.owner, ty)).or_insert_with(|| {
            let mut names = (count + 1..).map(|number| format!("offload_opt.absent.{number}"));
            let name = names.find(|name| program.symbols.get(name).is_none()).expect("the numbers do not end");
            let global = rewriter.at_module_end(program.module.location()).zeroed_variable(&name, ty);
            program.symbols.insert(global.op());
            name
        })
    }
}

/// Does what the `present` modifiers did, if the dummy is there. The variable's entries still have their old flags.
fn check_presence<'m>(
    program: &mut Program<'m>,
    rewriter: &Rewriter<'m>,
    construct: Construct<'m>,
    item: &Absent<'m>,
    variable: &Variable<'m>,
) {
    let required = variable.data().filter(|entry| entry.flags.contains(MapFlags::PRESENT));
    for section in required.filter_map(|entry| Section::of(program, entry)).collect::<Vec<_>>() {
        let builder = rewriter.before(construct.op());
        // Without a substitute, an absent dummy has no bytes.
        let is_absent = if item.object.is_some() { builder.is_null(item.address) } else { builder.constant(1, 0) };
        transfer::check_presence(
            program,
            rewriter,
            construct,
            section,
            builder.equal(is_absent, builder.constant(1, 0)),
        );
    }
}
