//! Each view is tested on parsed text, and each builder against the verifier.

mod builders;
mod process;
mod safety;
mod views;

use dialects::{
    Context, Module, PassManager, Printing, Source,
    ir::{Op, Rewriter},
};

/// A launch with one operand in each clause that shifts the positions of the others.
const LAUNCH: &str = r#"
!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<2 x array<3 x i64>>)>
omp.private {type = firstprivate} @own : i32 copy {
^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
  omp.yield(%new : !llvm.ptr)
}
llvm.func @launch(%x: !llvm.ptr {fir.bindc_name = "x", llvm.noalias}, %y: !llvm.ptr, %n: i64, %if: i1, %device: i32) {
  %bounds = omp.map.bounds lower_bound(%n : i64) upper_bound(%n : i64)
  %data = omp.map.info var_ptr(%x : !llvm.ptr, f64) map_clauses(present, from) capture(ByRef) var_ptr_ptr(%y : !llvm.ptr) bounds(%bounds) -> !llvm.ptr {name = ""}
  %box = omp.map.info var_ptr(%x : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr {name = "x"}
  %copy = omp.map.info var_ptr(%y : !llvm.ptr, i32) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
  %there = omp.map.info var_ptr(%y : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target depend(taskdependin -> %y : !llvm.ptr) device(%device : i32) if(%if) nowait
      has_device_addr(%there -> %t : !llvm.ptr)
      map_entries(%box -> %a, %data -> %b, %copy -> %c : !llvm.ptr, !llvm.ptr, !llvm.ptr)
      private(@own %y -> %p [map_idx=2] : !llvm.ptr) {
    %0 = llvm.load %c : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}
"#;

fn parse<'c>(context: &'c Context, text: &str) -> Module<'c> {
    let source = Source::new("test.mlir".into(), text.into());
    Module::parse(context, &source, 0..text.len()).unwrap_or_else(|| panic!("{:?}", context.take_messages()))
}

fn read(text: &str, check: impl FnOnce(Op)) {
    check(parse(&Context::new(false, false), text).op());
}

/// The text of the module after `change`, which must leave it valid.
fn edit(text: &str, change: fn(&Rewriter)) -> String {
    let context = Context::new(false, false);
    let manager = PassManager::new(&context, true);
    manager.scope().add_module_pass("test", move |rewriter| {
        change(rewriter);
        true
    });
    let module = manager.run(parse(&context, text)).unwrap_or_else(|| panic!("{:?}", context.take_messages()));
    let mut bytes = Vec::new();
    module.print(Printing::default(), &mut bytes);
    String::from_utf8(bytes).unwrap()
}

/// Every operation of the module that `cast` accepts.
fn all<'m, T>(module: Op<'m>, cast: impl Fn(Op<'m>) -> Option<T>) -> Vec<T> {
    module.descendants().into_iter().filter_map(cast).collect()
}
