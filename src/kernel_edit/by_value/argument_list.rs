//! Collects what one pass sends by value to one kernel, within the room that the kernel has.

use super::{
    argument::{MOST_WORDS, parameters_added, passed_variable},
    rewrite::ByValue,
};
use crate::{
    analysis::Facts,
    kernel_plan::{ArgumentKind, Change, Passed},
    model::{list::MapList, variable::Variable},
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        marks::{EXTRA_ARGUMENT, PREPARED},
    },
};
use dialects::omp::{self, MapFlags};

/// CUDA allows 4 KiB of parameters, and the runtime adds one of its own.
const MOST_PARAMETERS: usize = 500;
/// A larger value costs more to pass and to unpack than to copy.
const LARGEST_VALUE: u64 = 256;

pub struct ArgumentList<'a, 'm> {
    facts: &'a Facts<'m>,
    list: &'a MapList<'m>,
    parameters: usize,
    items: Vec<(Passed, Action)>,
}

/// The targets that have a device to run on.
pub fn launches<'m>(facts: &Facts<'m>, log: &mut Log) -> Vec<MapList<'m>> {
    if !omp::has_offload_targets(facts.module) || facts.layout.pointer_size() != 8 {
        return Vec::new();
    }
    let mut lists = log.all_map_lists(facts, |construct| construct.as_target().is_some());
    lists.retain(|list| list.is_regular);
    lists
}

impl<'a, 'm> ArgumentList<'a, 'm> {
    pub fn new(facts: &'a Facts<'m>, list: &'a MapList<'m>) -> Self {
        Self { facts, list, parameters: list.parameter_count(), items: Vec::new() }
    }

    /// Asks `choose` of each variable that `is_candidate`.
    pub fn with_variables(
        mut self,
        log: &mut Log,
        is_candidate: impl Fn(&Variable<'m>) -> bool,
        choose: impl Fn(&Variable<'m>) -> Result<ArgumentKind, Reason>,
    ) -> Self {
        let (facts, list) = (self.facts, self.list);
        for variables in list.by_address(facts) {
            for &variable in variables
                .iter()
                .filter(|variable| !variable.parent.info.op().is_marked(EXTRA_ARGUMENT) && is_candidate(variable))
            {
                let kind = if variables.len() > 1 { Err(Reason::MappedTwice) } else { choose(variable) };
                if let Err(reason) = kind.and_then(|kind| self.add(variable, kind, None, log)) {
                    log.declined(list.construct, Some(variable.name(facts)), reason);
                }
            }
        }
        self
    }

    /// Adds the descriptors of `has_device_addr` that pass `check`.
    pub fn with_device_addresses(mut self, log: &mut Log, check: impl Fn(&Variable<'m>) -> Result<(), Reason>) -> Self {
        for (position, item) in self.list.device_addresses().iter().enumerate() {
            if item.is_descriptor(&item.parent)
                && item.parent.flags.contains(MapFlags::TO)
                && let Err(reason) = check(item).and_then(|()| self.add(item, ArgumentKind::Value, Some(position), log))
            {
                log.declined(self.list.construct, Some(item.name(self.facts)), reason);
            }
        }
        self
    }

    pub fn plan(mut self, log: &mut Log) -> Option<ByValue<'m>> {
        let (facts, list) = (self.facts, self.list);
        self.items.sort_by_key(|(passed, _)| (passed.device_address, passed.parameter));
        if self.items.is_empty() {
            return None;
        }
        let passed: Vec<_> = self.items.iter().map(|&(passed, _)| passed).collect();
        let rewrite = ByValue::plan(facts, list, &passed);
        for (passed, action) in self.items {
            let name = passed_variable(list, passed).map(|variable| variable.name(facts));
            match rewrite {
                Ok(_) => log.did(list.construct, name, action),
                Err(reason) => log.declined(list.construct, name, reason),
            }
        }
        let rewrite = rewrite.ok()?;
        log.changed(facts, list.target(), Change::PassByValue { items: passed });
        Some(rewrite)
    }

    fn add(
        &mut self,
        variable: &Variable<'m>,
        kind: ArgumentKind,
        device_address: Option<usize>,
        log: &Log,
    ) -> Result<(), Reason> {
        let construct = self.list.construct;
        let is_in_frame = !variable.is_shared() || variable.has_temporary_descriptor();
        if is_in_frame && construct.is_nowait() && !construct.op().is_marked(PREPARED) {
            return Err(Reason::NotPrepared);
        }
        if !log.can_change_kernels(self.facts) {
            return Err(Reason::NoPlan);
        }
        let size = variable.parent.size(self.facts).ok_or(Reason::NoFixedSize)?;
        let is_crowded = self.parameters + parameters_added(kind, false, size) > MOST_WORDS;
        let is_packed = is_crowded || (kind == ArgumentKind::Value && size > LARGEST_VALUE);
        let added = parameters_added(kind, is_packed, size);
        let is_packed_already = variable.parent.flags.contains(MapFlags::PRIV) && !variable.is_privatized();
        if self.parameters + added > MOST_PARAMETERS || (is_packed && (is_packed_already || device_address.is_some())) {
            return Err(Reason::TooManyParameters);
        }
        self.parameters += added;
        let action = match (kind, is_packed) {
            _ if device_address.is_some() => Action::DescriptorAsArguments,
            (ArgumentKind::Value, false) => Action::ValueAsArguments,
            (ArgumentKind::Value, true) => Action::ValueInBuffer,
            (ArgumentKind::Shared, false) => Action::DescriptorAsArguments,
            (ArgumentKind::Shared, true) => Action::DescriptorPacked,
            (ArgumentKind::Private | ArgumentKind::Firstprivate, _) => Action::PrivateBuffer,
            (ArgumentKind::Reallocatable, _) => Action::CopiedFromBuffer,
        };
        let parameter = device_address.unwrap_or_else(|| self.list.position_of(variable));
        self.items
            .push((Passed { parameter, kind, packed: is_packed, device_address: device_address.is_some() }, action));
        Ok(())
    }
}
