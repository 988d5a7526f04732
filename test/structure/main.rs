//! The import rules of `docs/developers/architecture.md`.

mod imports;

use imports::{Import, imports_of};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

/// From the top down.
const LAYERS: [&str; 16] = [
    "cli",
    "flang",
    "driver",
    "report",
    "passes",
    "kernel_edit",
    "rewrite",
    "check",
    "analysis",
    "model",
    "program",
    "journal",
    "kernel_plan",
    "missing",
    "fortran",
    "diagnostic",
];

fn imports(folder: &str) -> Vec<Import> {
    let found = imports_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    assert!(found.len() > 20, "too few imports were found in {folder}");
    found
}

fn assert_none(imports: &[Import], is_wrong: impl Fn(&Import) -> bool) {
    let wrong = imports.iter().filter(|import| is_wrong(import));
    let lines: Vec<_> =
        wrong.map(|import| format!("{} imports {}", import.from.join("::"), import.to.join("::"))).collect();
    assert!(lines.is_empty(), "{}", lines.join("\n"));
}

/// The module that holds a pass: `passes::maps::trim` or `passes::overlap`. None for what passes share.
fn pass_of(module: &[String]) -> Option<&[String]> {
    let names: Vec<_> = module.iter().map(String::as_str).collect();
    match names[..] {
        ["passes", "maps" | "repair" | "launch" | "residency" | "cpu" | "gpu", _, ..] => Some(&module[..3]),
        ["passes", "overlap" | "privatize" | "pairing" | "lints" | "labels" | "translation", ..] => Some(&module[..2]),
        _ => None,
    }
}

#[test]
fn no_two_files_import_each_other() {
    for folder in ["src", "dialects/src"] {
        let all = imports(folder);
        assert_none(&all, |import| all.contains(&Import { from: import.to.clone(), to: import.from.clone() }));
    }
}

#[test]
fn a_layer_imports_only_those_below_it() {
    let depth = |module: &[String]| {
        let name = module.first()?;
        Some(LAYERS.iter().position(|layer| layer == name).unwrap_or_else(|| panic!("{name} is in no layer")))
    };
    assert_none(&imports("src"), |import| depth(&import.from) > depth(&import.to));
}

#[test]
fn no_pass_imports_another() {
    assert_none(&imports("src"), |import| {
        pass_of(&import.from).zip(pass_of(&import.to)).is_some_and(|(from, to)| from != to)
    });
}

#[test]
fn no_pass_imports_the_guesses_of_the_checker() {
    assert_none(&imports("src"), |import| {
        let is_rewrite =
            import.from.first().is_some_and(|layer| ["passes", "kernel_edit", "rewrite"].contains(&layer.as_str()))
                && import.from != ["passes", "lints"];
        is_rewrite && import.to.first().is_some_and(|layer| layer == "check")
    });
}

/// How flang encodes a variable as maps: by members and their paths, partial maps, pointers and names.
#[test]
fn only_the_lifter_and_the_editor_know_raw_maps() {
    const RAW: [&str; 6] = [".members", "var_ptr_ptr()", "is_partial()", ".path", "location().name()", "Member"];
    // The last two are below the model. They take a map for an operation that names some storage.
    const EXEMPT: [&str; 4] = ["src/model", "src/rewrite/editor", "src/analysis/alias", "src/program/temporary.rs"];
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let layers = LAYERS.iter().skip_while(|&&layer| layer != "report").map(|layer| root.join("src").join(layer));
    let (mut pending, mut found, mut read) =
        (layers.filter(|folder| folder.is_dir()).collect::<Vec<_>>(), Vec::new(), 0);
    while let Some(path) = pending.pop() {
        if EXEMPT.iter().any(|exempt| path == root.join(exempt)) {
            continue;
        }
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            read += 1;
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().enumerate().filter(|(_, line)| !line.trim_start().starts_with("//"));
            let raw = code.filter(|(_, line)| RAW.iter().any(|word| has_word(line, word)));
            found.extend(raw.map(|(number, line)| format!("{}:{}: {}", path.display(), number + 1, line.trim())));
        }
    }
    assert!(read > 100, "too few files were read");
    assert!(found.is_empty(), "ask the model, and not the maps:\n{}", found.join("\n"));
}

fn has_word(line: &str, word: &str) -> bool {
    let goes_on = |letter: char| letter.is_alphanumeric() || letter == '_';
    line.match_indices(word).any(|(at, _)| {
        let starts = !word.starts_with(goes_on) || !line[..at].ends_with(goes_on);
        starts && (!word.ends_with(goes_on) || !line[at + word.len()..].starts_with(goes_on))
    })
}

#[test]
fn the_runtimes_files_include_no_circle() {
    let mut includes = BTreeMap::<PathBuf, BTreeSet<PathBuf>>::new();
    let mut pending = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("runtime").canonicalize().unwrap()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        // A source and its header count as one.
        let (unit, text) = (path.with_extension(""), fs::read_to_string(&path).unwrap());
        let names = text.lines().filter_map(|line| line.strip_prefix("#include \"")?.strip_suffix('"'));
        let others = names.map(|name| path.with_file_name(name).canonicalize().unwrap().with_extension(""));
        includes.entry(unit.clone()).or_default().extend(others.filter(|other| *other != unit));
    }
    assert!(includes.len() > 20, "too few files were read");
    while let Some(leaf) = includes.keys().find(|unit| includes[*unit].iter().all(|one| !includes.contains_key(one))) {
        includes.remove(&leaf.clone());
    }
    assert!(includes.is_empty(), "these are in a circle, or include one: {:#?}", includes.keys());
}
