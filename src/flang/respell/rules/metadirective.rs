//! A metadirective becomes the directive that it selects.
//!
//! That is its meaning where each selector is known at compile time. The host and every device must select alike, since
//! the host launches a kernel by what its own copy of that kernel shows.

use super::selector::{self, Machine};
use crate::flang::respell::{
    construct::last_line,
    directive::Directive,
    site::{Outcome, Site, Verdict, decline},
    text::{self, squeeze},
};

/// The directive that takes the place, if any, or why that is not known.
type Choice = Result<Option<Directive>, &'static str>;

pub fn plain(site: Site) -> Outcome {
    if site.directive.name == ["metadirective"] { replace(site, None) } else { Ok(Verdict::Unconcerned) }
}

/// `end metadirective` stands for the end directive of what is selected.
pub fn delimited(site: Site) -> Outcome {
    if site.directive.name != ["begin", "metadirective"] {
        return Ok(Verdict::Unconcerned);
    }
    let is_bare = |&end: &usize| site.source.directive(end).is_some_and(|end| end.clauses.is_empty());
    match last_line(site.source, site.line).filter(is_bare) {
        Some(end) => replace(site, Some(end)),
        None => decline("it has no `end metadirective`"),
    }
}

fn replace(mut site: Site, end: Option<usize>) -> Outcome {
    let machines = site.triples.iter().enumerate().map(|(position, triple)| Machine { triple, is_host: position == 0 });
    let mut choices = match machines.map(|machine| choose(&site.directive, machine)).collect::<Result<Vec<_>, _>>() {
        Ok(choices) => choices,
        Err(reason) => return decline(reason),
    };
    choices.dedup();
    let [chosen] = &choices[..] else { return decline("the host and a device select different directives") };
    let Some(chosen) = chosen else {
        end.into_iter().chain([site.line]).for_each(|line| site.source.clear(line));
        return Ok(Verdict::Respelt("the metadirective selects nothing, and is left out".into()));
    };
    site.directive = chosen.clone();
    if let Some(end) = end {
        let mut closing = chosen.end();
        // The name of a critical section stands at both ends.
        closing.clauses.extend(chosen.all("").cloned());
        site.source.set(end, &closing);
    }
    site.write(format!("the metadirective is written as `{chosen}`"))
}

fn choose(metadirective: &Directive, machine: Machine) -> Choice {
    const MALFORMED: &str = "its clauses are not those of a metadirective";
    let (mut matching, mut otherwise) = (Vec::new(), None);
    for clause in &metadirective.clauses {
        let argument = clause.argument.as_deref().unwrap_or_default();
        match &*clause.name {
            "when" => {
                let (selector, variant) = text::split_once(argument, ':').ok_or(MALFORMED)?;
                let is_implicit = variant.trim().is_empty();
                let (selector, variant) = (squeeze(selector), self::variant(variant)?);
                if selector::holds(&selector, machine).ok_or("a selector is not known at compile time")? {
                    matching.push((selector, variant, is_implicit));
                }
            }
            "otherwise" | "default" if otherwise.is_none() => otherwise = Some(variant(argument)?),
            _ => return Err(MALFORMED),
        }
    }
    // Conditions alone have the same score. Then the first wins, but a variant that is left out comes after the others.
    matching.sort_by_key(|&(_, _, is_implicit)| is_implicit);
    let is_condition = |selector: &str| selector.starts_with("user=") && text::split_once(selector, ',').is_none();
    match matching.first() {
        None => Ok(otherwise.flatten()),
        Some((_, first, _))
            if matching.iter().all(|(selector, ..)| is_condition(selector))
                || matching.iter().all(|(_, variant, _)| variant == first) =>
        {
            Ok(first.clone())
        }
        Some(_) => Err("several of its selectors hold"),
    }
}

fn variant(text: &str) -> Choice {
    let known = Directive::parse(text).filter(|variant| !variant.is("metadirective"));
    match known {
        Some(variant) if variant.clauses.is_empty() && matches!(variant.name[..], [] | ["nothing"]) => Ok(None),
        Some(variant) if variant.name.first().is_some_and(|&word| word != "end") => Ok(Some(variant)),
        _ => Err("one of its variants is no directive that we know"),
    }
}
