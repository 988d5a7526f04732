//! Holds the schema against the MLIR that we link.

use super::{MapFlags, Segment, attr, op, spelling};
use crate::{Context, gaps};
use melior::ir::{
    Attribute, Location, Operation,
    attribute::DenseI32ArrayAttribute,
    operation::{OperationBuilder, OperationLike},
};
use std::{collections::BTreeSet, fs, path::Path};

fn context() -> Context {
    let context = Context::new(false, false);
    context.inner.load_all_available_dialects();
    context
}

fn blank<'c>(context: &'c Context, name: op::Name) -> Operation<'c> {
    OperationBuilder::new(op::text(name), Location::unknown(&context.inner)).build().unwrap()
}

/// The text of the headers that TableGen has made for our two dialects.
fn generated(files: &[&str]) -> String {
    let folder = Path::new(env!("LLVM_INCLUDE_DIRECTORY")).join("mlir/Dialect");
    files.iter().map(|file| fs::read_to_string(folder.join(file)).unwrap()).collect()
}

#[test]
fn the_version_is_the_one_that_we_name() {
    assert_eq!(crate::llvm_version().split('.').next(), Some(crate::LLVM_MAJOR));
}

#[test]
fn each_operation_exists() {
    let context = context();
    for &name in op::ALL {
        assert!(context.inner.is_registered_operation(op::text(name)), "there is no {}", op::text(name));
    }
}

#[test]
fn each_attribute_belongs_to_its_operations() {
    let context = context();
    for &(attribute, owners) in attr::ALL {
        for &owner in owners {
            assert!(blank(&context, owner).has_inherent_attribute(attribute), "{} has no {attribute}", op::text(owner));
        }
    }
}

/// The dialects keep these on operations of other dialects, so only their sources name them.
#[test]
fn each_discardable_attribute_is_named_by_its_dialect() {
    let sources = generated(&["OpenMP/OpenMPOpsInterfaces.h.inc", "LLVMIR/LLVMOpsDialect.h.inc"]);
    for &(attribute, _) in attr::ALL.iter().filter(|(_, owners)| owners.is_empty()) {
        assert!(sources.contains(&format!("\"{attribute}\"")), "no dialect names {attribute}");
    }
}

#[test]
fn segments_are_as_many_and_in_the_order_of_the_generated_accessors() {
    let (context, headers) = (context(), generated(&["OpenMP/OpenMPOps.h.inc", "LLVMIR/LLVMOps.h.inc"]));
    for &name in op::ALL.iter().filter(|name| !Segment::all_of(name).is_empty()) {
        let (segments, text) = (Segment::all_of(name), op::text(name));
        let sizes = blank(&context, name).attribute(attr::OPERAND_SEGMENT_SIZES).unwrap();
        assert_eq!(DenseI32ArrayAttribute::try_from(sizes).unwrap().len(), segments.len(), "the segments of {text}");

        let (_, class) = headers.split_once(&format!("return ::llvm::StringLiteral(\"{text}\");")).unwrap();
        let (class, _) = class.split_once("\n};").unwrap();
        for (position, segment) in segments.iter().enumerate() {
            let (_, accessor) = class.split_once(&format!("get{segment:?}()")).expect("an accessor of that name");
            let (_, index) = accessor.split_once("getODSOperands(").unwrap();
            assert!(index.starts_with(&format!("{position})")), "{segment:?} of {text} has moved");
        }
    }
}

#[test]
fn block_arguments_are_in_the_order_of_the_generated_accessors() {
    let header = generated(&["OpenMP/OpenMPOpsInterfaces.h.inc"]);
    let mut start = "return 0;".to_owned();
    for segment in Segment::WITH_ARGUMENTS {
        let clause = format!("{segment:?}").replace("Vars", "");
        let (_, body) = header.split_once(&format!("::Model<ConcreteOp>::get{clause}BlockArgsStart(")).unwrap();
        assert!(body.split_once('}').unwrap().0.contains(&start), "the arguments of {clause} have moved");
        start = format!("num{clause}BlockArgs()");
    }
}

#[test]
fn each_spelling_parses_and_prints_as_itself() {
    let context = context();
    for &text in spelling::ALL {
        let terminated = format!("{text}\0");
        let parsed = Attribute::parse(&context.inner, &terminated[..text.len()]);
        assert_eq!(parsed.map(gaps::print_attribute).as_deref(), Some(text));
    }
}

#[test]
fn map_flags_have_their_values_and_none_is_missing() {
    let context = context();
    let names = |bits| {
        let text = gaps::print_attribute(gaps::map_flags(&context.inner, bits)).to_ascii_uppercase();
        let (_, names) = text.trim_end_matches('>').split_once(' ').unwrap();
        names.split('|').map(str::to_owned).collect::<BTreeSet<_>>()
    };
    for (name, flag) in MapFlags::all().iter_names() {
        assert_eq!(names(flag.bits()), BTreeSet::from([name.to_owned()]));
    }
    assert_eq!(names(u32::MAX), names(MapFlags::all().bits()));
}
