//! `omp-repair-device-pointers`: an absent optional may stand in `is_device_ptr`.
//!
//! The launch reads the `c_ptr`, and so reads address 0. It now reads a null pointer of its own in that case. The
//! kernel gets a copy either way, so one that asks `present` is told the answer.

use crate::{
    analysis::Facts,
    kernel_edit::{change::Edit, copied::Copied},
    kernel_plan::{Capture, Change},
    model::list::MapList,
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::Rewriter,
    omp::{MapFlags, MapInfo, Target},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-device-pointers",
    summary: "Let an absent optional stand in is_device_ptr",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(DevicePointers, rewriter, log)),
};

struct DevicePointers;

struct Plan<'m> {
    target: Target<'m>,
    /// The map among those of `has_device_addr`. flang gives the item another, for `is_device_ptr`.
    info: MapInfo<'m>,
    presence: Option<Edit<'m>>,
}

impl<'m> Pass<'m> for DevicePointers {
    type Plan = Plan<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Plan<'m>> {
        let mut plans = Vec::new();
        for list in log.repairable_targets(facts, |target| !target.device_pointer_operands().is_empty()) {
            let (target, optionals) = (list.target(), facts.optionals_around(list.construct.op()));
            let maps = target.device_address_operands().into_iter().filter_map(MapInfo::defining).enumerate();
            for (position, info) in maps.filter(|(_, info)| info.flags().contains(MapFlags::IS_DEVICE_PTR)) {
                let is_guarded = info.var_ptr().definition().is_some_and(|op| op.is_selection());
                let Some(name) = info.name().filter(|name| optionals.contains(name) && !is_guarded) else { continue };
                match tell_kernel(facts, &list, Capture::DeviceAddress(position), log) {
                    Ok(presence) => {
                        log.did(list.construct, Some(name), Action::GuardedAbsent);
                        plans.push(Plan { target, info, presence });
                    }
                    Err(reason) => log.declined(list.construct, Some(name), reason),
                }
            }
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: Plan<'m>) {
        plan.presence.into_iter().for_each(|edit| edit.apply(program, rewriter));
        let (target, dummy, ty) = (plan.target, plan.info.var_ptr(), plan.info.var_type());
        let (launch, spare) = (rewriter.before(target.op()), rewriter.frame_slot(target.op(), ty));
        launch.store(launch.zeroed(ty), spare);
        let address = launch.select(launch.is_null(dummy), spare, dummy);
        for (index, operand) in target.op().operands().enumerate() {
            let is_item =
                |info: &MapInfo<'m>| info.var_ptr() == dummy && info.flags().contains(MapFlags::IS_DEVICE_PTR);
            if let Some(info) = MapInfo::defining(operand).filter(is_item) {
                let own = launch.clone_map(info);
                own.set_addresses(rewriter, address, None);
                rewriter.set_operand(target.op(), index, own.value());
            }
        }
    }
}

/// None if the kernel does not ask.
fn tell_kernel<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    of: Capture,
    log: &mut Log,
) -> Result<Option<Edit<'m>>, Reason> {
    if !Copied::find(program, list, of)?.is_asked_about(program) {
        return Ok(None);
    }
    if !log.can_change_kernels(program) {
        return Err(Reason::NoPlan);
    }
    log.changed(program, list.target(), Change::PassPresence { of });
    Edit::plan(program, list, &Change::PassPresence { of }).map(Some)
}
