//! `omp.map.info` and `omp.map.bounds`.

use crate::ir::{Attribute, Builder, Location, Op, Rewriter, Type, Value, view};
use crate::llvm::constant_integer;
use crate::{
    gaps,
    schema::{MapFlags, Segment, attr, op, spelling},
};

view!(
    /// One item of a map clause. It emits no code: the construct that uses it reads its operands.
    MapInfo = op::OMP_MAP_INFO
);

/// Whether an operation only describes part of a map clause.
pub fn describes_map(op: Op) -> bool {
    op.is(op::OMP_MAP_INFO) || op.is(op::OMP_MAP_BOUNDS)
}

/// A part of a structure or descriptor, and the field numbers that lead to it.
#[derive(Clone, Debug)]
pub struct Member<'m> {
    pub info: MapInfo<'m>,
    pub path: Vec<i64>,
}

impl<'m> MapInfo<'m> {
    pub fn value(self) -> Value<'m> {
        self.0.result()
    }

    pub fn location(self) -> Location<'m> {
        self.0.location()
    }

    /// The address of the variable.
    pub fn var_ptr(self) -> Value<'m> {
        self.0.operand(0)
    }

    /// Where the address of the data is stored, when the item is the target of a pointer.
    pub fn var_ptr_ptr(self) -> Option<Value<'m>> {
        self.0.segment(Segment::VarPtrPtr).pop()
    }

    /// `var_ptr_ptr` if there is one, or else `var_ptr`: the address that the translation starts from.
    pub fn address(self) -> Value<'m> {
        self.var_ptr_ptr().unwrap_or(self.var_ptr())
    }

    /// The type of the data, or of its elements.
    pub fn var_type(self) -> Type<'m> {
        self.0.attribute(attr::VAR_TYPE).and_then(Attribute::as_type).expect("the verifier requires the type")
    }

    pub fn flags(self) -> MapFlags {
        self.0
            .attribute(attr::MAP_TYPE)
            .map_or(MapFlags::empty(), |flags| MapFlags::from_bits_retain(gaps::map_flag_bits(flags.0)))
    }

    /// Whether the kernel gets the value and not its address.
    pub fn is_by_copy(self) -> bool {
        self.0.attribute(attr::MAP_CAPTURE_TYPE).is_some_and(|kind| kind.to_string() == spelling::BY_COPY)
    }

    /// The item as the clause spells it.
    pub fn name(self) -> Option<&'m str> {
        self.0.string(attr::NAME).filter(|name| !name.is_empty())
    }

    pub fn mapper(self) -> Option<Attribute<'m>> {
        self.0.attribute(attr::MAPPER_ID)
    }

    /// Whether only the members are mapped.
    pub fn is_partial(self) -> bool {
        self.0.attribute(attr::PARTIAL_MAP).is_some_and(Attribute::is_true)
    }

    /// Whether each member is a map with a path, and each bound an `omp.map.bounds` with both ends.
    /// The verifier does not check this, and [`members`](Self::members) and
    /// [`bounds`](Self::bounds) pass over the rest.
    pub fn is_well_formed(self) -> bool {
        self.members().len() == self.0.segment_range(Segment::Members).len()
            && self.bounds().len() == self.0.segment_range(Segment::Bounds).len()
    }

    pub fn members(self) -> Vec<Member<'m>> {
        let paths = self.0.attribute(attr::MEMBERS_INDEX).into_iter().flat_map(Attribute::elements);
        let member = |(value, path): (_, Attribute)| {
            let path = path.elements().map(Attribute::as_integer).collect::<Option<_>>()?;
            Some(Member { info: Self::defining(value)?, path })
        };
        self.0.segment(Segment::Members).into_iter().zip(paths).filter_map(member).collect()
    }

    /// One for each dimension of a section.
    pub fn bounds(self) -> Vec<Bounds<'m>> {
        self.0.segment(Segment::Bounds).into_iter().filter_map(Bounds::defining).collect()
    }

    pub fn set_flags(self, rewriter: &Rewriter<'m>, flags: MapFlags) {
        rewriter.set_attribute(self.0, attr::MAP_TYPE, flags_attribute(rewriter, flags));
    }

    pub fn set_by_reference(self, rewriter: &Rewriter<'m>) {
        rewriter.set_attribute(self.0, attr::MAP_CAPTURE_TYPE, capture_kind(rewriter, false));
    }

    pub fn set_var_type(self, rewriter: &Rewriter<'m>, ty: Type<'m>) {
        rewriter.set_attribute(self.0, attr::VAR_TYPE, rewriter.type_attribute(ty));
    }

    /// Makes the map one of a single object of type `ty`.
    pub fn set_scalar_type(self, rewriter: &Rewriter<'m>, ty: Type<'m>) {
        self.set_var_type(rewriter, ty);
        self.set_bounds(rewriter, &[]);
    }

    pub fn set_addresses(self, rewriter: &Rewriter<'m>, var_ptr: Value<'m>, var_ptr_ptr: Option<Value<'m>>) {
        rewriter.set_segment(self.0, Segment::VarPtr, &[var_ptr]);
        rewriter.set_segment(self.0, Segment::VarPtrPtr, var_ptr_ptr.as_slice());
    }

    pub fn set_bounds(self, rewriter: &Rewriter<'m>, bounds: &[Bounds<'m>]) {
        let values: Vec<_> = bounds.iter().map(|bounds| bounds.0.result()).collect();
        rewriter.set_segment(self.0, Segment::Bounds, &values);
    }

    pub fn set_members(self, rewriter: &Rewriter<'m>, members: &[Member<'m>]) {
        let values: Vec<_> = members.iter().map(|member| member.info.value()).collect();
        rewriter.set_segment(self.0, Segment::Members, &values);
        if members.is_empty() {
            return rewriter.remove_attribute(self.0, attr::MEMBERS_INDEX);
        }
        let index = |&field: &i64| rewriter.integer(rewriter.integer_type(64), field);
        let paths = members.iter().map(|member| rewriter.array(member.path.iter().map(index)));
        rewriter.set_attribute(self.0, attr::MEMBERS_INDEX, rewriter.array(paths));
    }

    pub fn set_partial(self, rewriter: &Rewriter<'m>) {
        rewriter.set_attribute(self.0, attr::PARTIAL_MAP, rewriter.integer(rewriter.integer_type(1), 1));
    }

    pub fn set_name(self, rewriter: &Rewriter<'m>, name: &str) {
        rewriter.set_attribute(self.0, attr::NAME, rewriter.string(name));
    }
}

fn flags_attribute<'m>(rewriter: &Rewriter<'m>, flags: MapFlags) -> Attribute<'m> {
    Attribute(gaps::map_flags(rewriter.context(), flags.bits()))
}

fn capture_kind<'m>(rewriter: &Rewriter<'m>, by_copy: bool) -> Attribute<'m> {
    rewriter.parse_attribute(if by_copy { spelling::BY_COPY } else { spelling::BY_REFERENCE })
}

view!(
    /// One dimension of a section, counted from zero.
    Bounds = op::OMP_MAP_BOUNDS
);

impl<'m> Bounds<'m> {
    pub fn lower(self) -> Option<Value<'m>> {
        self.0.segment(Segment::LowerBound).pop()
    }

    /// The last element, not the one past it.
    pub fn upper(self) -> Option<Value<'m>> {
        self.0.segment(Segment::UpperBound).pop()
    }

    /// The length of the whole dimension.
    pub fn extent(self) -> Option<Value<'m>> {
        self.0.segment(Segment::Extent).pop()
    }

    pub fn set_extent(self, rewriter: &Rewriter<'m>, extent: Value<'m>) {
        rewriter.set_segment(self.0, Segment::Extent, &[extent]);
    }

    /// How many bytes lie between neighbours, if the bounds say so.
    pub fn byte_stride(self) -> Option<Value<'m>> {
        let is_in_bytes = self.0.attribute(attr::STRIDE_IN_BYTES).is_some_and(Attribute::is_true);
        self.0.segment(Segment::Stride).pop().filter(|_| is_in_bytes)
    }

    /// Whether the section surely runs from the first element to the last. flang gives the last
    /// dimension of an assumed-size array no positive extent.
    pub fn is_whole(self) -> bool {
        let (Some(lower), Some(upper), Some(extent)) = (self.lower(), self.upper(), self.extent()) else {
            return false;
        };
        let ends_with_extent = match (constant_integer(upper), constant_integer(extent)) {
            (Some(upper), Some(extent)) => extent > 0 && upper == extent - 1,
            _ => upper.definition().is_some_and(|last| {
                last.is(op::LLVM_SUB) && last.operand(0) == extent && constant_integer(last.operand(1)) == Some(1)
            }),
        };
        constant_integer(lower) == Some(0) && ends_with_extent
    }
}

impl<'m> Builder<'_, 'm> {
    /// A map of the object at `address`, with no members or bounds.
    pub fn map_info(self, address: Value<'m>, ty: Type<'m>, flags: MapFlags, by_copy: bool) -> MapInfo<'m> {
        let rewriter = self.rewriter;
        let draft = self
            .op(op::OMP_MAP_INFO)
            .segments(&[(Segment::VarPtr, &[address])])
            .attribute(attr::VAR_TYPE, rewriter.type_attribute(ty))
            .attribute(attr::MAP_TYPE, flags_attribute(rewriter, flags))
            .attribute(attr::MAP_CAPTURE_TYPE, capture_kind(rewriter, by_copy));
        MapInfo::defining(draft.yielding(address.ty())).expect("just built")
    }

    pub fn clone_map(self, info: MapInfo<'m>) -> MapInfo<'m> {
        MapInfo(self.clone_op(info.0))
    }

    /// The same bounds, with no elements if `condition` holds. They must have both ends, of 64 bits.
    pub fn bounds_unless(self, condition: Value<'m>, bounds: Bounds<'m>) -> Bounds<'m> {
        let (lower, upper) = bounds.lower().zip(bounds.upper()).expect("the bounds have both ends");
        let last = self.select(condition, self.subtract(lower, self.constant(64, 1)), upper);
        self.bounds_like(bounds, lower, last)
    }

    /// A copy of `bounds` with other ends.
    pub fn bounds_like(self, bounds: Bounds<'m>, lower: Value<'m>, upper: Value<'m>) -> Bounds<'m> {
        let copy = self.clone_op(bounds.0);
        self.rewriter.set_segment(copy, Segment::LowerBound, &[lower]);
        self.rewriter.set_segment(copy, Segment::UpperBound, &[upper]);
        Bounds(copy)
    }

    /// The elements from `lower` up to `end`, which is not among them.
    pub fn bounds(self, lower: Value<'m>, end: Value<'m>) -> Bounds<'m> {
        let (one, zero) = (self.constant(64, 1), self.constant(64, 0));
        let last = constant_integer(end).map_or_else(|| self.subtract(end, one), |end| self.constant(64, end - 1));
        let operands: [(_, &[_]); 5] = [
            (Segment::LowerBound, &[lower]),
            (Segment::UpperBound, &[last]),
            (Segment::Extent, &[end]),
            (Segment::Stride, &[one]),
            (Segment::StartIdx, &[zero]),
        ];
        let ty = self.rewriter.parse_attribute(spelling::BOUNDS_TYPE).as_type().expect("a type");
        let value = self.op(op::OMP_MAP_BOUNDS).segments(&operands).yielding(ty);
        Bounds::defining(value).expect("just built")
    }
}
