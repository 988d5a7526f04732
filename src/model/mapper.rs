//! What the maps of a `declare mapper` list.

use super::{entry::Entry, variable::Variable};
use dialects::omp::{MapInfo, Mapper};

/// Its variables. flang makes one, for the mapper's own structure.
pub fn variables_of<'m>(mapper: Mapper<'m>) -> Vec<Variable<'m>> {
    let maps = mapper.maps();
    let is_part = |info| maps.iter().any(|other| other.members().iter().any(|member| member.info == info));
    let lift = |&info: &MapInfo<'m>| Variable {
        members: info.members().into_iter().map(|one| Entry { path: one.path, ..Entry::apart(one.info) }).collect(),
        ..Variable::apart(Entry::apart(info))
    };
    maps.iter().filter(|&&info| !is_part(info)).map(lift).collect()
}
