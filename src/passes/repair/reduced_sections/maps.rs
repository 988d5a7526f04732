//! Gives all maps of one array on a target the same section.
//!
//! A kernel finds the array by the first of them, and the runtime refuses a later one that is larger. So each gets the
//! smallest contiguous section that holds them all.

use crate::{
    model::{list::MapList, variable::Variable},
    program::{Program, address::Address},
    rewrite::editor::Editor,
};
use dialects::{
    ir::{Builder, Rewriter, Value},
    omp::{Bounds, Construct},
};

/// Several variables that are sections of one array.
pub struct Hull<'m> {
    construct: Construct<'m>,
    variables: Vec<Variable<'m>>,
}

impl<'m> Hull<'m> {
    pub fn all_of(program: &Program<'m>, list: &MapList<'m>) -> Vec<Self> {
        let key = |variable: &Variable<'m>| {
            let data = variable.block().filter(|_| variable.is_shared() && variable.is_ordinary())?.info;
            let is_wide = |part: Option<Value>| part.is_some_and(|part| part.ty().integer_width() == Some(64));
            let is_known =
                |bounds: &Bounds| is_wide(bounds.lower()) && is_wide(bounds.upper()) && is_wide(bounds.extent());
            let rank = Some(data.bounds()).filter(|all| !all.is_empty() && all.iter().all(is_known))?.len();
            Some((Address::of(program, data.var_ptr()), data.var_type(), rank))
        };
        let mut arrays = indexmap::IndexMap::<_, Vec<_>>::new();
        for variable in &list.variables {
            if let Some(key) = key(variable) {
                arrays.entry(key).or_default().push(variable.clone());
            }
        }
        let differ = |all: &Vec<Variable<'m>>| {
            !all.iter().all(Variable::is_whole) && all.iter().any(|one| one.name(program) != all[0].name(program))
        };
        arrays.into_values().filter(differ).map(|variables| Self { construct: list.construct, variables }).collect()
    }

    pub fn name(&self, program: &Program<'m>) -> &'m str {
        self.variables[0].name(program)
    }

    pub fn apply(self, rewriter: &Rewriter<'m>) {
        let sections: Vec<_> = self.variables.iter().map(|variable| bounds_of(variable)).collect();
        let hull = match self.variables.iter().position(Variable::is_whole) {
            Some(whole) => sections[whole].clone(),
            None => around(rewriter.before(self.construct.op()), &sections),
        };
        let mut editor = Editor::new(rewriter, self.construct);
        for variable in &self.variables {
            editor.renew(variable).block().expect("the plan has found it").info.set_bounds(rewriter, &hull);
        }
        editor.finish();
    }
}

fn bounds_of<'m>(variable: &Variable<'m>) -> Vec<Bounds<'m>> {
    variable.block().expect("the plan has found it").info.bounds()
}

/// Once a dimension has several subscripts, those that vary faster are taken whole.
fn around<'m>(builder: Builder<'_, 'm>, sections: &[Vec<Bounds<'m>>]) -> Vec<Bounds<'m>> {
    let least = |left, right| builder.select(builder.less_than(left, right), left, right);
    let most = |left, right| builder.select(builder.less_than(left, right), right, left);
    let (zero, one) = (builder.constant(64, 0), builder.constant(64, 1));
    let (mut hull, mut is_spread) = (Vec::new(), builder.constant(1, 0));
    for dimension in (0..sections[0].len()).rev() {
        let all =
            |part: fn(Bounds<'m>) -> Option<Value<'m>>| sections.iter().filter_map(move |one| part(one[dimension]));
        let parts =
            [all(Bounds::lower).reduce(least), all(Bounds::upper).reduce(most), all(Bounds::extent).reduce(most)];
        let [lower, upper, extent] = parts.map(|part| part.expect("the plan has checked them"));
        let (lower, upper) =
            (builder.select(is_spread, zero, lower), builder.select(is_spread, builder.subtract(extent, one), upper));
        hull.insert(0, builder.bounds_like(sections[0][dimension], lower, upper));
        is_spread = builder.bit_or(is_spread, builder.less_than(lower, upper));
    }
    hull
}
