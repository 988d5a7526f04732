//! No edit can leave the module with a reference to IR that is freed when the pass ends.

use super::{LAUNCH, all, edit};
use dialects::{
    ir::{Op, Rewriter},
    omp::{Construct, MapInfo},
};
use std::panic::{AssertUnwindSafe, catch_unwind};

const NESTED: &str = "llvm.func @f(%x: !llvm.ptr) {
  %spare = llvm.mlir.zero : !llvm.ptr
  omp.task {
    %outer = llvm.load %x : !llvm.ptr -> i32
    omp.terminator
  }
  omp.parallel {
    %own = llvm.mlir.undef : i32
    %sum = llvm.add %own, %own : i32
    llvm.br ^bb1
  ^bb1:
    omp.terminator
  }
  llvm.return
}";

fn find<'m>(rewriter: &Rewriter<'m>, name: &str) -> Op<'m> {
    all(rewriter.module(), |op| (op.name() == name).then_some(op))[0]
}

#[track_caller]
fn assert_refused<T>(why: &str, attempt: impl FnOnce() -> T) {
    let Err(panic) = catch_unwind(AssertUnwindSafe(attempt)) else { panic!("the edit went through") };
    let said = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    assert!(said.is_some_and(|said| said.contains(why)), "{said:?}");
}

#[test]
fn an_erased_operation_can_be_read_but_not_used() {
    let text = edit(NESTED, |rewriter| {
        let (spare, load) = (find(rewriter, "llvm.mlir.zero"), find(rewriter, "llvm.load"));
        let stale = rewriter.before(spare);
        rewriter.erase(spare);
        assert_eq!(format!("{:?}", spare.result()), "!llvm.ptr from llvm.mlir.zero at test.mlir:2:12");
        assert_refused("is erased", || rewriter.set_operand(load, 0, spare.result()));
        assert_refused("is erased", || rewriter.replace_uses(load.operand(0), spare.result()));
        assert_refused("is erased", || rewriter.before(load).load(rewriter.integer_type(8), spare.result()));
        assert_refused("is erased", || rewriter.before(load).clone_op(spare));
        assert_refused("is erased", || rewriter.move_before(spare, load));
        assert_refused("is erased", || rewriter.erase(spare));
        assert_refused("anchor has moved", || stale.null());
    });
    assert!(!text.contains("llvm.mlir.zero") && text.contains("llvm.load %arg0"));
}

#[test]
fn an_erased_argument_can_be_read_but_not_used() {
    let text = edit(LAUNCH, |rewriter| {
        let target = all(rewriter.module(), Construct::cast)[0];
        let arguments = target.as_target().unwrap().map_arguments();
        assert_refused("is in use", || target.remove_maps(rewriter, &[2]));
        all(rewriter.module(), MapInfo::cast)[1].set_members(rewriter, &[]);
        target.remove_maps(rewriter, &[1]);
        // Freed memory would be handed out again here.
        let (spare, wide) = (all(rewriter.module(), MapInfo::cast)[3], arguments[1].ty());
        target.push_map(rewriter, spare);
        assert!(!target.as_target().unwrap().map_arguments().contains(&arguments[1]));
        assert!(wide.is_pointer() && !arguments[1].is_used() && arguments[1].as_argument().is_none());
        assert_eq!(arguments[2].as_argument().unwrap().1, 2);
        assert_refused("is erased", || rewriter.set_operand(find(rewriter, "llvm.load"), 0, arguments[1]));
        assert_refused("is erased", || spare.set_addresses(rewriter, arguments[1], None));
    });
    assert!(text.contains("llvm.load %arg7"));
}

#[test]
fn an_operation_stays_while_a_value_crosses_its_edge() {
    let text = edit(NESTED, |rewriter| {
        assert_refused("is in use", || rewriter.erase(find(rewriter, "llvm.mlir.undef")));
        assert_refused("from outside", || rewriter.erase(find(rewriter, "omp.task")));
        let (parallel, sum) = (find(rewriter, "omp.parallel"), find(rewriter, "llvm.add"));
        rewriter.move_before(sum, parallel);
        assert_refused("is used outside", || rewriter.erase(parallel));
        rewriter.erase(sum);
        rewriter.erase(parallel);
        assert_refused("not inside the module", || rewriter.erase(rewriter.module()));
    });
    assert!(text.contains("omp.task") && !text.contains("omp.parallel"));
}

#[test]
fn what_an_erased_operation_holds_is_erased_too() {
    let text = edit(NESTED, |rewriter| {
        let (parallel, own) = (find(rewriter, "omp.parallel"), find(rewriter, "llvm.mlir.undef"));
        let (body, end) = (parallel.regions().next().unwrap(), find(rewriter, "llvm.return"));
        rewriter.erase(parallel);
        assert_refused("is erased", || rewriter.before(end).multiply(own.result(), own.result()));
        assert_refused("is erased", || rewriter.move_before(find(rewriter, "llvm.mlir.zero"), own));
        assert_refused("is erased", || rewriter.before(own).null());
        assert_refused("is erased", || rewriter.append_block(body, &[], end.location()));
        assert_refused("is erased", || rewriter.clone_region(body, end.block().unwrap().region().unwrap()));
    });
    assert!(!text.contains("llvm.mul"));
}

#[test]
fn branches_stay_in_their_region_and_nothing_goes_into_itself() {
    let text = edit(NESTED, |rewriter| {
        let (branch, end) = (find(rewriter, "llvm.br"), find(rewriter, "llvm.return"));
        assert_refused("leave its region", || rewriter.move_before(branch, end));
        assert_refused("leave its region", || rewriter.before(end).clone_op(branch));
        assert_refused("leave its region", || rewriter.before(end).branch(branch.successors().next().unwrap()));
        assert_refused("into itself", || rewriter.move_before(find(rewriter, "omp.parallel"), branch));
        let [outer, inner] = [end, branch].map(|op| op.block().unwrap().region().unwrap());
        assert_refused("into itself", || rewriter.clone_region(outer, inner));
    });
    assert_eq!(text, edit(NESTED, |_| ()));
}
