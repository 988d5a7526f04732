//! Whether the context selector of a `when` clause holds on a machine.
//!
//! The answer is None for what depends on the run, on Fortran's constants or on the enclosing constructs, and for a name
//! whose meaning compilers do not agree on.

use crate::flang::respell::text;

/// The names of architectures, by family. Each first name is what a triple has.
const ARCHITECTURES: [&[&str]; 5] = [
    &["x86_64", "x86", "i386"],
    &["nvptx64", "nvptx"],
    &["amdgcn", "gcn"],
    &["aarch64", "arm"],
    &["powerpc64le", "ppc64le", "ppc64"],
];

#[derive(Clone, Copy)]
pub struct Machine<'a> {
    pub triple: &'a str,
    pub is_host: bool,
}

/// `selector` has no blanks, as in `device={kind(gpu)},user={condition(.true.)}`.
pub fn holds(selector: &str, machine: Machine) -> Option<bool> {
    all(text::split(selector, ',').into_iter().map(|set| {
        let (set, traits) = set.strip_suffix('}')?.split_once("={")?;
        all(text::split(traits, ',').into_iter().map(|one| {
            let (name, properties) = text::last_parentheses(one)?;
            all(text::split(properties, ',').into_iter().map(|property| has(machine, set, name, property)))
        }))
    }))
}

/// One that is false settles the answer, whatever else is unknown.
fn all(parts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let parts: Vec<_> = parts.collect();
    if parts.contains(&Some(false)) { Some(false) } else { (!parts.contains(&None)).then_some(true) }
}

fn has(machine: Machine, set: &str, name: &str, property: &str) -> Option<bool> {
    let architecture = machine.triple.split('-').next()?;
    let family = |name: &str| ARCHITECTURES.iter().position(|family| family.contains(&name));
    let is_gpu = family(architecture).map(|_| matches!(architecture, "nvptx64" | "amdgcn"));
    match (set, name, property.trim_matches(['\'', '"'])) {
        ("user", "condition", _) => condition(property),
        ("implementation", "vendor", "llvm") => Some(true),
        // A GPU's vendor is often meant, though this is the compiler's.
        ("implementation", "vendor", "amd" | "nvidia") if is_gpu? => None,
        ("implementation", "vendor", vendor) => text::is_name(vendor).then_some(false),
        ("device", "kind", "any") => Some(true),
        ("device", "kind", "host") => Some(machine.is_host),
        ("device", "kind", "nohost") => Some(!machine.is_host),
        ("device", "kind", "cpu") => Some(!is_gpu?),
        ("device", "kind", "gpu") => is_gpu,
        ("device", "kind", "fpga") => is_gpu.map(|_| false),
        ("device", "arch", wanted) if wanted == architecture => Some(true),
        ("device", "arch", wanted) => (family(wanted)? != family(architecture)?).then_some(false),
        _ => None,
    }
}

/// A logical literal, or a comparison of two integer literals, as a macro would leave it.
fn condition(expression: &str) -> Option<bool> {
    if let Some(("", inner)) = text::last_parentheses(expression) {
        return condition(inner);
    }
    if let Some(negated) = expression.strip_prefix(".not.") {
        return condition(negated).map(|value| !value);
    }
    if matches!(expression, ".true." | ".false.") {
        return Some(expression == ".true.");
    }
    let is_digit = |character: char| character.is_ascii_digit();
    let operator = expression.trim_matches(is_digit);
    let (left, right) = expression.split_once(operator)?;
    let order = left.parse::<u64>().ok()?.cmp(&right.parse().ok()?);
    match operator {
        "==" | ".eq." => Some(order.is_eq()),
        "/=" | ".ne." => Some(order.is_ne()),
        "<" | ".lt." => Some(order.is_lt()),
        "<=" | ".le." => Some(order.is_le()),
        ">" | ".gt." => Some(order.is_gt()),
        ">=" | ".ge." => Some(order.is_ge()),
        _ => None,
    }
}
