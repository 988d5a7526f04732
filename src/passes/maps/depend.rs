//! `omp-lower-data-depend`: `depend` on a data directive becomes a task that LLVM can translate.
//!
//! ```text
//! omp.target_update depend(%d) map_entries(%m) nowait
//!
//! omp.task depend(%d) { omp.target_update map_entries(%m) }
//! ```
//!
//! Without `nowait` the task has `if(false)`, so it waits for its dependences and runs in place.
//!
//! A task captures addresses and bounds by value. The one thing that it could read from the frame is
//! a descriptor that the compiler has put there. A copy on the heap would stay mapped after it was
//! freed, so a deferred directive, with `depend` or not, maps the data alone and reads its address
//! at the launch. Kernels bring descriptors of their own, and find the data by address.

use crate::{
    analysis::{
        Program,
        entries::{Group, MapList},
    },
    passes::{
        Log, PREPARED,
        editor::{Editor, set_members},
    },
};
use dialects::{
    ir::Rewriter,
    omp::{Construct, ConstructKind, MapFlags},
};

pub fn run<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, log: &mut Log) {
    let wanted = |construct: Construct| {
        let is_deferred = construct.is_nowait() && !construct.op().is_marked(PREPARED);
        construct.body().is_none() && (is_deferred || construct.op().has_dependences())
    };
    for list in log.map_lists(program, wanted) {
        let construct = list.construct;
        let temporaries = list.groups.iter().filter(|group| construct.is_nowait() && group.has_temporary_descriptor());
        let temporaries: Vec<_> = temporaries.collect();
        let can_defer = temporaries.iter().all(|group| list.is_regular && can_detach(group));
        if can_defer {
            for group in &temporaries {
                log.did(construct, Some(group.name(program)), "maps the data without its temporary descriptor");
            }
            detach(rewriter, &list, &temporaries);
        } else {
            log.declined(construct, None, "not deferred: it needs a descriptor that dies with the frame");
            construct.set_nowait(rewriter, false);
        }
        if construct.op().has_dependences() {
            log.did(
                construct,
                None,
                if construct.is_nowait() { "runs in a deferred task" } else { "waits for its dependences" },
            );
            wrap_in_task(rewriter, construct);
        }
    }
}

fn can_detach(group: &Group) -> bool {
    let inner = group.members.iter().filter(|member| member.path != [0]);
    group.parent.info.mapper().is_none()
        && inner.clone().count() + 1 == group.members.len()
        && inner.clone().all(|member| member.path.first() == Some(&0))
}

/// Makes the data of each group the parent of the other members.
fn detach<'m>(rewriter: &Rewriter<'m>, list: &MapList<'m>, groups: &[&Group<'m>]) {
    let mut editor = Editor::new(rewriter, list.construct);
    for group in groups {
        let data = group.described().expect("it has a descriptor").info;
        let builder = rewriter.before(list.construct.op()).located(data.location());
        let address = builder.load(data.var_ptr().ty(), data.address());
        let mut group = editor.renew(group);
        let position = group.members.iter().position(|member| member.path == [0]).expect("it has a descriptor");
        let data = group.members.remove(position);
        let descriptor = std::mem::replace(&mut group.parent, data);
        descriptor.info.set_members(rewriter, &[]);
        if list.construct.kind() == ConstructKind::ExitData {
            // An earlier directive may have mapped it. To release it reads nothing.
            descriptor.info.set_flags(rewriter, descriptor.flags.without(MapFlags::TOFROM | MapFlags::PRESENT));
        } else {
            editor.remove(&descriptor);
        }
        group.members.iter_mut().for_each(|member| _ = member.path.remove(0));
        let data = group.parent.info;
        rewriter.move_before(data.op(), descriptor.info.op());
        data.set_addresses(rewriter, address, None);
        descriptor.info.name().into_iter().for_each(|name| data.set_name(rewriter, name));
        set_members(rewriter, &group);
    }
    editor.finish();
}

fn wrap_in_task<'m>(rewriter: &Rewriter<'m>, construct: Construct<'m>) {
    let builder = rewriter.before(construct.op());
    let never = (!construct.is_nowait()).then(|| builder.constant(1, 0));
    let end = builder.task(&construct.dependences(), never);
    construct.set_dependences(rewriter, &[]);
    construct.set_nowait(rewriter, false);
    rewriter.move_before(construct.op(), end);
}
