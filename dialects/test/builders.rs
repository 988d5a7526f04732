use super::{LAUNCH, all, edit};
use dialects::{
    llvm::{Function, Signature},
    omp::{Construct, ConstructKind, Dependence, MapFlags, MapInfo},
};

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("no {part} in\n{text}")).1);
}

#[test]
fn removing_a_map_takes_its_argument_and_renumbers_privates() {
    let text = edit(LAUNCH, |rewriter| {
        all(rewriter.module(), MapInfo::cast)[1].set_members(rewriter, &[]);
        all(rewriter.module(), Construct::cast)[0].remove_maps(rewriter, &[1]);
    });
    assert_in_order(&text, &["map_entries(%2 -> %arg6, %3 -> %arg7 :", "-> %arg8 [map_idx=1]", "llvm.load %arg7"]);
    assert!(!text.contains("members"));
}

#[test]
fn a_new_map_gets_an_argument_before_those_of_privates() {
    let text = edit(LAUNCH, |rewriter| {
        let target = all(rewriter.module(), Construct::cast)[0];
        let builder = rewriter.before(target.op());
        let bounds = builder.bounds(builder.constant(64, 2), builder.constant(64, 6));
        let flags = MapFlags::CLOSE | MapFlags::TOFROM;
        let info = builder.map_info(builder.null(), rewriter.integer_type(8), flags, false);
        info.set_bounds(rewriter, &[bounds]);
        target.push_map(rewriter, info);
    });
    let order = ["constant(5 : i64)", "map_clauses(close, tofrom)", "bounds(", "-> %arg9 :", "-> %arg10 [map_idx=2]"];
    assert_in_order(&text, &order);
}

#[test]
fn dependences_keep_their_kinds() {
    let text = edit(LAUNCH, |rewriter| {
        let target = all(rewriter.module(), Construct::cast)[0];
        let (old, fake) = (target.dependences()[0], all(rewriter.module(), MapInfo::cast)[0].var_ptr());
        target.set_dependences(rewriter, &[old, Dependence::writing(rewriter, fake)]);
        rewriter.after(target.op()).task(&[Dependence::reading(rewriter, fake)], target.condition());
    });
    let target = "depend(taskdependin -> %arg1 : !llvm.ptr, taskdependout -> %arg0 : !llvm.ptr) device(%arg4";
    assert_in_order(&text, &[target, "omp.task depend(taskdependin -> %arg0 : !llvm.ptr) if(%arg3)"]);
}

#[test]
fn a_data_region_with_branches_dissolves_into_its_function() {
    let module = "llvm.func @f(%x: !llvm.ptr, %if: i1, %device: i32) {
      %m = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
      omp.target_data device(%device : i32) if(%if) map_entries(%m : !llvm.ptr) {
        llvm.cond_br %if, ^bb1, ^bb2
      ^bb1:
        omp.terminator
      ^bb2:
        omp.terminator
      }
      llvm.return
    }";
    let text = edit(module, |rewriter| {
        let data = all(rewriter.module(), Construct::cast)[0];
        let maps = all(rewriter.module(), MapInfo::cast);
        rewriter.before(data.op()).data_directive(ConstructKind::EnterData, data, &maps);
        data.dissolve(rewriter);
    });
    let entry = "omp.target_enter_data device(%arg2 : i32) if(%arg1) map_entries(%0";
    assert_in_order(&text, &[entry, "llvm.cond_br", "llvm.br ^bb4", "llvm.br ^bb4", "^bb4:", "llvm.return"]);
    assert!(!text.contains("omp.target_data"));
}

#[test]
fn a_function_of_another_type_is_called_through_its_address() {
    let text = edit("llvm.func @free(i64)", |rewriter| {
        let (at, free) = (rewriter.module().location(), all(rewriter.module(), Function::cast)[0]);
        let signature = Signature { parameters: vec![rewriter.pointer_type()], result: None };
        let function = rewriter.at_module_end(at).inline_function("f", &signature);
        let builder = rewriter.at_end(rewriter.append_block(function.body(), &signature.parameters, at), at);
        let slot = builder.alloca(rewriter.integer_type(32));
        builder.call(free, &signature, &[builder.align_up(slot, 64)]);
        builder.call(function, &signature, &[slot]);
        builder.ret(None);
    });
    let order = ["llvm.func internal @f", "always_inline", "constant(63", "addressof @free", "llvm.call %"];
    assert_in_order(&text, &[&order[..], &["llvm.call @f("]].concat());
}

#[test]
#[should_panic = "does not dominate"]
fn an_invalid_edit_fails_the_run() {
    edit(LAUNCH, |rewriter| {
        let maps = all(rewriter.module(), MapInfo::cast);
        rewriter.move_before(maps[1].op(), maps[0].op());
    });
}

#[test]
fn a_flag_that_we_do_not_know_is_kept_and_is_not_ordinary() {
    edit(LAUNCH, |rewriter| {
        let (info, unknown) = (all(rewriter.module(), MapInfo::cast)[3], MapFlags::from_bits_retain(1 << 30));
        info.set_flags(rewriter, MapFlags::TOFROM | unknown);
        assert!(!MapFlags::ORDINARY.contains(info.flags()));
        info.set_flags(rewriter, info.flags().without(MapFlags::FROM));
        assert_eq!(info.flags(), MapFlags::TO | unknown);
    });
}
