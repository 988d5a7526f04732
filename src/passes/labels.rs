//! `omp-label-maps`: names each map after its variable and its directive, for the profile and the sanitizer.
//!
//! ```text
//! omp.map.info {name = "u"} loc("heat.f90":3:14)   =>   omp.map.info {name = "u"} loc("u@target"("heat.f90":20:11))
//! ```
//!
//! LLVM hands the runtime each map's location as a string, with or without `-g`. flang's is that of the
//! declaration, and often has no name. `runtime/tools/watch/labels.c` reads ours. A launch or an update that has no
//! map to label gets the same string from a call just before it.

use crate::{
    analysis::Facts,
    fortran::names::without_symbol,
    model::list::MapList,
    program::Program,
    rewrite::{
        helpers::Helper,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Op, Position, Rewriter},
    omp::{self, ConstructKind, MapInfo},
};

pub static PASS: Definition = Definition {
    name: "omp-label-maps",
    summary: "Name each map after its variable and its directive, for the profile and the sanitizer",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Labels { call_count: 0 }, rewriter, log)),
};

struct Labels {
    call_count: usize,
}

enum Label<'m> {
    Map { info: MapInfo<'m>, name: String, at: Position },
    Call { before: Op<'m>, kind: ConstructKind, at: Position },
}

impl<'m> Pass<'m> for Labels {
    type Plan = Label<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Label<'m>> {
        if !omp::has_offload_targets(facts.module) || Helper::LabelNext.is_in(facts) {
            return Vec::new();
        }
        let mut labels = direct_updates(facts);
        for list in log.all_map_lists(facts, |_| true) {
            let Some(at) = list.construct.op().location().position() else { continue };
            // A deferred call is made on another thread.
            if list.variables.is_empty() && !list.construct.is_nowait() {
                labels.push(Label::Call { before: list.construct.op(), kind: list.construct.kind(), at: at.clone() });
            }
            labels.extend(map_labels(facts, &list, &at));
        }
        labels
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, label: Label<'m>) {
        match label {
            Label::Map { info, name, at } => rewriter.set_named_location(info.op(), &name, &at),
            Label::Call { before, kind, at } => {
                let text = format!(";{};@{};{};{};;", at.file.display(), kind.directive(), at.line, at.column);
                self.call_count += 1;
                let at_end = rewriter.at_module_end(program.module.location());
                let string = at_end.string_constant(&format!("offload_opt.label.{}", self.call_count), &text);
                let builder = rewriter.before(before);
                Helper::LabelNext.call(program, builder, &[builder.address_of(string.name())]);
            }
        }
    }
}

fn map_labels<'m>(program: &Program<'m>, list: &MapList<'m>, at: &Position) -> Vec<Label<'m>> {
    let mut labels = Vec::new();
    for variable in list.variables.iter().chain(&list.device_addresses()) {
        for entry in variable.entries() {
            let own_name = entry.listed_name();
            let variable = without_subscripts(without_symbol(own_name.unwrap_or_else(|| variable.name(program))));
            let name = format!("{variable}@{}", list.construct.kind().directive());
            labels.push(Label::Map { info: entry.info, name, at: at.clone() });
        }
    }
    labels
}

/// `s%u` for `s%u(1_8:n:1_8)`.
fn without_subscripts(name: &str) -> String {
    if name.starts_with('(') {
        return name.to_owned();
    }
    let (mut depth, mut bare) = (0, String::new());
    for letter in name.chars() {
        depth += i32::from(letter == '(');
        if depth == 0 {
            bare.push(letter);
        }
        depth -= i32::from(letter == ')');
    }
    bare
}

/// The calls by which an earlier pass updates a section.
fn direct_updates<'m>(program: &Program<'m>) -> Vec<Label<'m>> {
    let calls = program.module.descendants().into_iter().filter(|&op| Helper::UpdateOne.is_called_by(op));
    calls
        .filter_map(|op| Some(Label::Call { before: op, kind: ConstructKind::Update, at: op.location().position()? }))
        .collect()
}
