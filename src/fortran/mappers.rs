//! Whose a mapper is. flang names its own as it does the user's default one.

use dialects::omp::{MapFlags, Mapper};

const DEFAULT_ENDING: &str = "_omp_default_mapper";

/// Whether flang has made the mapper up. No clause of a user's is implicit.
pub fn is_generated(mapper: Mapper) -> bool {
    let maps = mapper.maps();
    let is_all_implicit = maps.iter().all(|info| info.flags().contains(MapFlags::IMPLICIT));
    mapper.name().ends_with(DEFAULT_ENDING) && !maps.is_empty() && is_all_implicit
}

/// Whether the user has written the mapper. Ours have no maps.
pub fn is_declared(mapper: Mapper) -> bool {
    !is_generated(mapper) && !mapper.maps().is_empty()
}

/// Whether the user has declared the mapper with no name.
pub fn is_declared_default(mapper: Mapper) -> bool {
    mapper.name().ends_with(DEFAULT_ENDING) && !is_generated(mapper)
}

/// Whether a mapper applies in the procedure that flang calls `procedure`, such as `_QMgridFstepPinner`.
/// One of a module is taken to apply wherever that module's mappers have been brought in.
pub fn applies_in(mapper: Mapper, procedure: &str) -> bool {
    let name = mapper.name().strip_prefix("_QQ").unwrap_or_default();
    // The name is the scope and then the type, with nothing between them.
    let ty = mapper.ty().structure_name().and_then(|name| name.rsplit_once('T')).map_or("", |(_, name)| name);
    let scope = name.strip_suffix(DEFAULT_ENDING).and_then(|name| name.strip_suffix(ty)).unwrap_or(name);
    if !scope.contains('F') {
        return true;
    }
    let here = if procedure == "_QQmain" { "F".to_owned() } else { procedure.replacen("_Q", "", 1).replace('P', "F") };
    here.strip_prefix(scope).is_some_and(|rest| rest.is_empty() || rest.starts_with(['F', 'B']))
}
