use super::{LAUNCH, all, read};
use dialects::{
    ir::{Symbols, Value},
    llvm::{Alloca, Extent, Function, Gep, Global, Instruction, Layout, Parameter, constant_integer},
    omp::{self, Construct, ConstructKind, MapFlags, MapInfo, Privatizer, Tasking},
};

fn position(value: Value) -> usize {
    value.as_argument().unwrap().1
}

#[test]
fn a_target_finds_each_clause() {
    read(LAUNCH, |module| {
        let construct = all(module, Construct::cast)[0];
        let target = construct.as_target().unwrap();
        assert!(construct.is_nowait());
        assert_eq!(construct.condition().map(position), Some(3));
        assert_eq!(construct.device().map(position), Some(4));
        assert_eq!(position(construct.dependences()[0].variable), 1);
        assert_eq!(target.device_address_operands().len(), 1);
        let arguments: Vec<_> = target.map_arguments().into_iter().map(|one| (position(one), one.is_used())).collect();
        assert_eq!(arguments, [(1, false), (2, false), (3, true)]);
        let private = target.privates()[0];
        assert_eq!((private.symbol, private.map_index, position(private.original)), ("own", Some(2), 1));
        assert_eq!(position(omp::private_arguments(construct.op())[0].0), 4);
        assert_eq!(construct.op().location().position().unwrap().to_string(), "test.mlir:13:3");
    });
}

#[test]
fn data_constructs_find_each_clause() {
    let text = "llvm.func @f(%x: !llvm.ptr, %if: i1, %device: i32) {
      %m = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
      omp.target_data device(%device : i32) if(%if) map_entries(%m : !llvm.ptr) use_device_addr(%m -> %a : !llvm.ptr) { omp.terminator }
      omp.target_enter_data depend(taskdependin -> %x : !llvm.ptr) device(%device : i32) if(%if) map_entries(%m : !llvm.ptr)
      omp.target_update depend(taskdependin -> %x : !llvm.ptr) device(%device : i32) if(%if) map_entries(%m : !llvm.ptr)
      llvm.return
    }";
    read(text, |module| {
        let constructs = all(module, Construct::cast);
        let facts = constructs.iter().map(|one| (one.kind(), one.dependences().len(), one.uses_device_addresses()));
        let expected =
            [(ConstructKind::Data, 0, true), (ConstructKind::EnterData, 1, false), (ConstructKind::Update, 1, false)];
        assert!(facts.eq(expected));
        for one in constructs {
            assert_eq!([one.condition(), one.device()].map(|value| position(value.unwrap())), [1, 2]);
            assert!(one.map_operands() == [all(module, MapInfo::cast)[0].value()]);
        }
    });
}

#[test]
fn maps_give_their_flags_names_and_members() {
    read(LAUNCH, |module| {
        let [data, parent, copy, _] = all(module, MapInfo::cast)[..] else { panic!("there are four maps") };
        assert_eq!(data.flags(), MapFlags::PRESENT | MapFlags::FROM);
        assert_eq!([data, parent, copy].map(MapInfo::name), [None, Some("x"), None]);
        assert_eq!([data, parent, copy].map(MapInfo::is_by_copy), [false, false, true]);
        assert_eq!([data.var_ptr(), data.address(), parent.address()].map(position), [0, 1, 0]);
        assert!(data.bounds()[0].upper().is_some() && data.bounds()[0].extent().is_none());
        assert!(parent.members()[0].info == data && parent.members()[0].path == [0]);
        assert!(parent.var_type().may_hold_pointer() && !data.var_type().may_hold_pointer());
        assert_eq!(parent.var_type().fields().unwrap()[7].as_array().unwrap().0, 2);
    });
}

#[test]
fn an_entry_that_no_longer_copies_is_storage() {
    let always = MapFlags::ALWAYS | MapFlags::TOFROM;
    assert_eq!(always.without(MapFlags::FROM), MapFlags::ALWAYS | MapFlags::TO);
    assert_eq!(always.without(MapFlags::TOFROM), MapFlags::STORAGE);
}

#[test]
fn symbols_are_found_and_fresh_names_are_free() {
    let text = format!("{LAUNCH} llvm.mlir.global internal constant @own.1(0 : i32) {{alignment = 64 : i64}} : i32");
    read(&text, |module| {
        let symbols = Symbols::of(module);
        assert_eq!([symbols.fresh_name("own"), symbols.fresh_name("new")], ["own.2", "new"]);
        let privatizer = symbols.get("own").and_then(Privatizer::cast).unwrap();
        assert!(privatizer.reads_original() && privatizer.init().is_none() && privatizer.dealloc().is_none());
        let global = symbols.get("own.1").and_then(Global::cast).unwrap();
        assert!(global.is_constant() && global.is_internal() && global.alignment() == Some(64));
        let entry = symbols.get("launch").and_then(Function::cast).unwrap().body().entry().unwrap();
        let parameters = entry.arguments().take(2).map(|argument| Parameter::of(argument).unwrap());
        assert!(
            parameters
                .map(|one| (one.string("fir.bindc_name"), one.is_noalias()))
                .eq([(Some("x"), true), (None, false)])
        );
    });
}

#[test]
fn sizes_and_offsets_follow_the_data_layout() {
    let body = "llvm.func @f(%n: i64) {
      %two = llvm.mlir.constant(2 : i64) : i64
      %one = llvm.mlir.constant(1 : i64) : i64
      %four = llvm.mul %two, %two : i64
      %s = llvm.alloca %one x !llvm.struct<(i8, array<9 x i64>)> : (i64) -> !llvm.ptr
      %0 = llvm.getelementptr %s[0, 1, %four] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i8, array<9 x i64>)>
      %1 = llvm.getelementptr %s[0, 1, %n] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i8, array<9 x i64>)>
      llvm.return
    }";
    for (attributes, alignment) in [("", 8), (r#"llvm.data_layout = "e-p:32:32-i64:32""#, 4)] {
        read(&format!("module attributes {{{attributes}}} {{ {body} }}"), |module| {
            let (layout, ty) = (Layout::of(module), all(module, Alloca::cast)[0].single_type().unwrap());
            assert_eq!(layout.pointer_size(), alignment);
            assert_eq!(layout.extent(ty), Some(Extent { size: alignment + 72, alignment }));
            let offsets: Vec<_> = all(module, Gep::cast).iter().map(|gep| gep.constant_offset(&layout)).collect();
            assert_eq!(offsets, [Some(alignment as i64 + 32), None]);
        });
    }
}

#[test]
fn types_without_a_size_are_refused() {
    read(r#"func.func @g(%a: index, %b: !llvm.struct<"hidden", opaque>) { return }"#, |module| {
        let block = all(module, |op| op.regions().next()?.entry())[0];
        assert!(block.arguments().all(|argument| Layout::of(module).size(argument.ty()).is_none()));
        assert_eq!(block.arguments().len(), 2);
    });
}

#[test]
fn volatile_atomic_and_wrapping_operations_are_not_plain() {
    let text = "llvm.func @f(%x: !llvm.ptr) {
      %0 = llvm.load %x : !llvm.ptr -> i32
      %1 = llvm.load volatile %x : !llvm.ptr -> i32
      %2 = llvm.load %x atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
      %3 = llvm.mlir.constant(2147483647 : i32) : i32
      %4 = llvm.add %3, %3 : i32
      llvm.return
    }";
    read(text, |module| {
        let values = all(module, |op| op.results().next());
        let kinds: Vec<_> = values.iter().map(|&value| Instruction::defining(value)).collect();
        use Instruction::{Load, Other, Pure};
        assert!(matches!(kinds[..], [Load { .. }, Other, Other, Pure, Pure]));
        assert_eq!([constant_integer(values[3]), constant_integer(values[4])], [Some(i32::MAX.into()), None]);
    });
}

#[test]
fn nowait_takes_the_barrier_away() {
    let text = "llvm.func @f(%if: i1) {
      omp.single { omp.terminator }
      omp.single nowait { omp.terminator }
      omp.task if(%if) { omp.terminator }
      omp.task { omp.terminator }
      omp.taskwait
      llvm.return
    }";
    read(text, |module| {
        let found = all(module, |op| Some((Tasking::of(op)?, op.is_conditional_task())));
        use Tasking::{EndsInBarrier, Task, Taskwait};
        assert_eq!(found, [(EndsInBarrier, false), (Task, true), (Task, false), (Taskwait, false)]);
    });
}
