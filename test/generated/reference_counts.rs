//! Merged clause lists, in every order, against a model of OpenMP's reference counting.

use offload_opt::Driver;

#[derive(Clone, Copy, Debug, Default)]
struct Clause {
    to: bool,
    from: bool,
    always: bool,
    present: bool,
    delete: bool,
}

impl Clause {
    fn parse(text: &str) -> Self {
        let has = |wanted: &[&str]| text.split(", ").any(|word| wanted.contains(&word));
        Self {
            to: has(&["to", "tofrom"]),
            from: has(&["from", "tofrom"]),
            always: has(&["always"]),
            present: has(&["present"]),
            delete: has(&["delete"]),
        }
    }
}

/// What a program can see of one construct's effect on one variable.
#[derive(Debug, Default, PartialEq)]
struct Effect {
    copies_in: usize,
    copies_out: usize,
    references: u32,
}

#[derive(Clone, Copy)]
struct Construct {
    name: &'static str,
    enters: bool,
    exits: bool,
    clauses: &'static [&'static str],
}

const BOTH_WAYS: &[&str] = &[
    "storage",
    "to",
    "from",
    "tofrom",
    "always, to",
    "always, from",
    "always, tofrom",
    "present, storage",
    "present, from",
];
const CONSTRUCTS: [Construct; 4] = [
    Construct { name: "target", enters: true, exits: true, clauses: BOTH_WAYS },
    Construct { name: "target_data", enters: true, exits: true, clauses: BOTH_WAYS },
    Construct {
        name: "target_enter_data",
        enters: true,
        exits: false,
        clauses: &["storage", "to", "always, to", "present, storage"],
    },
    Construct {
        name: "target_exit_data",
        enters: false,
        exits: true,
        clauses: &["storage", "from", "always, from", "delete", "present, from"],
    },
];

/// The standard: the count moves once for the whole construct. None is a failed `present`.
fn standard(construct: Construct, clauses: &[Clause], mut references: u32) -> Option<Effect> {
    let any = |test: &dyn Fn(&Clause) -> bool| clauses.iter().any(test);
    if references == 0 && any(&|clause| clause.present) {
        return None;
    }
    let mut effect = Effect::default();
    if construct.enters {
        references += 1;
        effect.copies_in = any(&|clause| clause.to && (references == 1 || clause.always)).into();
    }
    if construct.exits && references > 0 {
        references = if any(&|clause| clause.delete) { 0 } else { references - 1 };
        effect.copies_out = any(&|clause| clause.from && (references == 0 || clause.always)).into();
    }
    Some(Effect { references, ..effect })
}

/// LLVM's runtime: each entry counts, forwards on the way in and backwards on the way out.
fn runtime(construct: Construct, clauses: &[Clause], mut references: u32) -> Option<Effect> {
    let mut effect = Effect::default();
    for clause in clauses.iter().filter(|_| construct.enters) {
        (references > 0 || !clause.present).then_some(())?;
        references += 1;
        effect.copies_in += usize::from(clause.to && (references == 1 || clause.always));
    }
    for clause in clauses.iter().rev().filter(|_| construct.exits) {
        (references > 0 || !clause.present).then_some(())?;
        if references > 0 {
            references = if clause.delete { 0 } else { references - 1 };
            effect.copies_out += usize::from(clause.from && (references == 0 || clause.always));
        }
    }
    Some(Effect { references, ..effect })
}

/// The entries that the pass leaves on the construct, in their order.
fn merged(construct: Construct, clauses: &[&str]) -> Vec<Clause> {
    let (mut maps, mut entries) = (String::new(), Vec::new());
    for (index, clause) in clauses.iter().enumerate() {
        maps += &format!(
            "%m{index} = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses({clause}) capture(ByRef) -> !llvm.ptr\n"
        );
        entries.push(if construct.name == "target" { format!("%m{index} -> %a{index}") } else { format!("%m{index}") });
    }
    let (entries, types) = (entries.join(", "), vec!["!llvm.ptr"; clauses.len()].join(", "));
    let body = if construct.enters && construct.exits { "{ omp.terminator }" } else { "" };
    let module = format!(
        "llvm.func @f(%x: !llvm.ptr) {{\n{maps}omp.{} map_entries({entries} : {types}) {body}\nllvm.return\n}}",
        construct.name
    );

    let driver = Driver::new("builtin.module(omp-merge-duplicate-maps)".parse().unwrap());
    let output = String::from_utf8(driver.run("merge.mlir", module).unwrap().bytes).unwrap();
    let between =
        |text: &str, start: &str, end: &str| text.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned();
    let clause_of = |entry: &str| {
        let name = entry.split(' ').next().unwrap();
        Clause::parse(&between(&between(&output, &format!("{name} = "), "\n"), "map_clauses(", ")"))
    };
    between(&output, "map_entries(", " :").split(", ").map(clause_of).collect()
}

fn orders<'a>(items: &[&'a str]) -> Vec<Vec<&'a str>> {
    let starting_with = |first: usize| {
        let rest = [&items[..first], &items[first + 1..]].concat();
        orders(&rest).into_iter().map(move |order| [vec![items[first]], order].concat())
    };
    if items.is_empty() { vec![Vec::new()] } else { (0..items.len()).flat_map(starting_with).collect() }
}

#[test]
fn every_order_behaves_as_the_standard_says() {
    let (mut random, mut mended) = (super::generator(), 0);
    for construct in CONSTRUCTS.into_iter().cycle().take(160) {
        let written: Vec<_> = (0..random.usize(2..5)).map(|_| *random.choice(construct.clauses).unwrap()).collect();
        for order in orders(&written) {
            let before: Vec<_> = order.iter().map(|text| Clause::parse(text)).collect();
            let after = merged(construct, &order);
            assert!(construct.name != "target" || after.len() == before.len(), "a kernel lost a parameter");
            for references in 0..3 {
                let wanted = standard(construct, &before, references);
                assert_eq!(
                    runtime(construct, &after, references),
                    wanted,
                    "{} {order:?} with {references} references",
                    construct.name
                );
                mended += usize::from(runtime(construct, &before, references) != wanted);
            }
        }
    }
    assert!(mended > 100, "the model finds only {mended} faults to mend");
}
