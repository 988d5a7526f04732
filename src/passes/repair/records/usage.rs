//! Which allocatable and pointer components the module's kernels and clauses name.
//!
//! flang reaches a component through an address computation that is typed by its record, so this goes
//! by types, and does not ask which variable the record is.

use super::types::{Field, Types};
use crate::{
    analysis::{Program, effects::Callee, entries::MapList, host_eval::HostEvaluation},
    fortran::{names::is_added_component, record_type::Kind},
};
use dialects::{
    ir::Op,
    llvm::Gep,
    omp::{ConstructKind, Target},
};
use rustc_hash::FxHashSet;

/// What a kernel, its loop bounds and the functions that it calls name.
#[derive(Default)]
pub struct Named<'m> {
    pub fields: FxHashSet<Field<'m>>,
    /// It calls a function whose code is elsewhere.
    pub is_incomplete: bool,
}

impl<'m> Named<'m> {
    pub fn by(program: &Program<'m>, types: &Types<'m>, target: Target<'m>) -> Self {
        let (mut named, mut called) = (Self::default(), FxHashSet::default());
        let mut pending = target.op().descendants();
        pending.extend(HostEvaluation::of(program, target).ops());
        while let Some(op) = pending.pop() {
            named.fields.extend(field_at(program, types, op));
            match program.callee(op) {
                Some(Callee::Defined(function)) if called.insert(function) => pending.extend(function.body().all_ops()),
                Some(Callee::Unknown) => named.is_incomplete = true,
                _ => {}
            }
        }
        named
    }
}

/// What the module does with components, over all its constructs.
#[derive(Default)]
pub struct Usage<'m> {
    /// Those that a map clause lists.
    listed: FxHashSet<Field<'m>>,
    /// Those that a data directive maps or unmaps by name.
    pub managed_by_hand: FxHashSet<Field<'m>>,
    named_by_kernels: FxHashSet<Field<'m>>,
}

impl<'m> Usage<'m> {
    pub fn of(program: &Program<'m>, types: &Types<'m>, lists: &[MapList<'m>]) -> Self {
        let mut usage = Self::default();
        for list in lists.iter().filter(|list| list.construct.kind() != ConstructKind::Update) {
            let members = list.groups.iter().flat_map(|group| &group.members);
            let listed = members.filter(|member| member.info.name().is_some_and(|name| !is_added_component(name)));
            for field in listed.filter_map(|member| field_at(program, types, member.info.var_ptr().definition()?)) {
                usage.listed.insert(field);
                if list.construct.as_target().is_none() {
                    usage.managed_by_hand.insert(field);
                }
            }
            if let Some(target) = list.construct.as_target() {
                usage.named_by_kernels.extend(Named::by(program, types, target).fields);
            }
        }
        usage
    }

    /// The pointers whose targets a kernel may count on finding, though no clause maps them. Those of
    /// other kernels count too: each launch must attach them anew, or its end restores their old values.
    pub fn pointers_in_use(&self, types: &Types<'m>, named: &Named<'m>) -> FxHashSet<Field<'m>> {
        let mut fields = named.fields.clone();
        fields.extend(self.named_by_kernels.difference(&self.listed));
        if named.is_incomplete {
            let pointers = types.components().filter(|(_, kind)| matches!(kind, Kind::Pointer { .. }));
            fields.extend(pointers.map(|(field, _)| field));
        }
        fields
    }
}

/// The component whose descriptor's address `op` computes.
fn field_at<'m>(program: &Program<'m>, types: &Types<'m>, op: Op<'m>) -> Option<Field<'m>> {
    let gep = Gep::cast(op)?;
    let (mut ty, mut found) = (gep.element_type(), None);
    for index in gep.indices().into_iter().skip(1) {
        if let Some((_, element)) = ty.as_array() {
            ty = element;
            continue;
        }
        let field = usize::try_from(index?).ok()?;
        let inner = *ty.fields()?.get(field)?;
        if ty.is_named_structure() && inner.fields().is_some() && !inner.is_named_structure() {
            found = types.descriptor_at(types.table_of(program, ty)?, program.layout.field_offset(ty, field)?);
        }
        ty = inner;
    }
    found
}
