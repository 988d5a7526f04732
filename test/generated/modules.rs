//! Random valid modules: the passes' output verifies, translates, and is unchanged by a second run.

use fastrand::Rng;
use offload_opt::{Driver, Format, Pipeline};

const PRELUDE: &str = r#"
!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<1 x array<3 x i64>>)>
!text = !llvm.struct<(ptr, i64)>
!big = !llvm.array<400000 x i32>
module attributes {omp.is_target_device = false, omp.target_triples = ["x86_64-pc-linux-gnu"]} {
llvm.func @release(!llvm.ptr)
omp.private {type = private} @bare : i32
omp.private {type = firstprivate} @scalar : i32 copy {
^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
  %0 = llvm.load %old : !llvm.ptr -> i32
  llvm.store %0, %new : i32, !llvm.ptr
  omp.yield(%new : !llvm.ptr)
}
omp.private {type = private} @mold : !box init {
^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
  %0 = llvm.load %old : !llvm.ptr -> !llvm.ptr
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.icmp "eq" %0, %1 : !llvm.ptr
  llvm.cond_br %2, ^bb1, ^bb2
^bb1:
  llvm.store %1, %new : !llvm.ptr, !llvm.ptr
  llvm.br ^bb2
^bb2:
  omp.yield(%new : !llvm.ptr)
} dealloc {
^bb0(%new: !llvm.ptr):
  llvm.call @release(%new) : (!llvm.ptr) -> ()
  omp.yield
}
omp.private {type = firstprivate} @array : !box copy {
^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
  omp.yield(%new : !llvm.ptr)
} dealloc {
^bb0(%new: !llvm.ptr):
  llvm.call @release(%new) : (!llvm.ptr) -> ()
  omp.yield
}
omp.private {type = firstprivate} @string : !text copy {
^bb0(%old: !text, %new: !text):
  omp.yield(%old : !text)
}
"#;

/// The maps of one variable, parent first, and the private operand that could go with them.
#[derive(Clone)]
struct Maps {
    values: Vec<String>,
    private: Option<(&'static str, String, &'static str)>,
}

struct Writer<'r> {
    random: &'r mut Rng,
    text: String,
    names: usize,
}

impl Writer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text += "\n";
    }

    fn fresh(&mut self, sigil: char) -> String {
        self.names += 1;
        format!("{sigil}n{}", self.names)
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())].clone()
    }

    fn map(&mut self, address: &str, ty: &str, flags: &str, rest: &str) -> String {
        let name = self.fresh('%');
        let capture = if rest.starts_with("capture") { "" } else { "capture(ByRef)" };
        self.line(format!("{name} = omp.map.info var_ptr({address} : !llvm.ptr, {ty}) map_clauses({flags}) {capture} {rest} -> !llvm.ptr"));
        name
    }

    /// `kinds` below 2 are plain data, which every construct takes.
    fn maps(&mut self, types: &[&str], kinds: usize) -> Maps {
        let flags = self.pick(types);
        let (values, private) = match self.random.usize(..kinds) {
            0 => {
                let variable = self.pick(&["%x", "%y", "%big"]);
                (vec![self.map(variable, if variable == "%big" { "!big" } else { "i32" }, flags, "")], None)
            }
            1 => {
                let (variable, base) = (self.pick(&["%named", "%temporary"]), self.fresh('%'));
                self.line(format!("{base} = llvm.getelementptr {variable}[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box"));
                let data = self.map(variable, "!big", flags, &format!("var_ptr_ptr({base} : !llvm.ptr)"));
                let parent = self.map(variable, "!box", types[0], &format!("members({data} : [0] : !llvm.ptr)"));
                (vec![parent, data], Some((self.pick(&["@mold", "@array"]), variable.to_owned(), "!llvm.ptr")))
            }
            2 => (
                vec![self.map("%count", "i32", "to", "capture(ByCopy)")],
                Some((self.pick(&["@bare", "@scalar"]), "%count".to_owned(), "!llvm.ptr")),
            ),
            _ => (vec![self.map("%slot", "!text", "to", "")], Some(("@string", "%text".to_owned(), "!text"))),
        };
        Maps { values, private }
    }

    fn clauses(&mut self) -> (&'static str, &'static str) {
        let depend = [
            "",
            "",
            "depend(taskdependin -> %x : !llvm.ptr)",
            "depend(taskdependout -> %x : !llvm.ptr, taskdependinout -> %y : !llvm.ptr)",
        ];
        (self.pick(&depend), self.pick(&["", "nowait", "nowait"]))
    }

    /// `known` holds the maps of earlier targets that this one may share.
    fn target(&mut self, known: &mut Vec<Maps>) {
        let mut chosen: Vec<Maps> = Vec::new();
        for _ in 0..self.random.usize(1..5) {
            let shared = (!known.is_empty() && self.random.bool()).then(|| self.pick(known));
            let maps = shared.filter(|maps| chosen.iter().all(|other| other.values != maps.values));
            chosen.push(maps.unwrap_or_else(|| {
                self.maps(&["always, to", "tofrom", "from", "storage", "implicit, tofrom", "present, to"], 4)
            }));
        }
        known.extend(chosen.clone());
        let (mut entries, mut privates, mut types, mut body) = (Vec::new(), Vec::new(), Vec::new(), String::new());
        for maps in chosen {
            let (index, argument) = (entries.len(), self.fresh('%'));
            entries.push(format!("{} -> {argument}", maps.values[0]));
            entries.extend(maps.values.get(1).map(|member| format!("{member} -> {argument}_data")));
            match maps.private.filter(|_| self.random.bool()) {
                Some((symbol, variable, ty)) => {
                    privates.push(format!("{symbol} {variable} -> {argument}_own [map_idx={index}]"));
                    types.push(ty);
                }
                None if self.random.bool() => {
                    body += &format!("{argument}_read = llvm.load {argument} : !llvm.ptr -> i32\n")
                }
                None => {}
            }
        }
        let private = if privates.is_empty() {
            String::new()
        } else {
            format!("private({} : {})", privates.join(", "), types.join(", "))
        };
        let (depend, nowait) = self.clauses();
        self.line(format!(
            "omp.target {depend} {nowait} {} {private} {{\n{body}omp.terminator\n}}",
            map_entries(&entries)
        ));
    }

    fn data(&mut self, types: &[&str]) -> String {
        let entries: Vec<_> = (0..self.random.usize(1..4)).flat_map(|_| self.maps(types, 2).values).collect();
        map_entries(&entries)
    }

    fn statements(&mut self, depth: usize, mut known: Vec<Maps>) {
        for _ in 0..self.random.usize(1..4) {
            let (first, second) = (self.fresh('^'), self.fresh('^'));
            match self.random.usize(..if depth == 0 { 5 } else { 9 }) {
                0..=2 => self.target(&mut known),
                3 => {
                    let (name, types) = self.pick(&[
                        ("enter_data", ["to", "storage"]),
                        ("exit_data", ["from", "delete"]),
                        ("update", ["to", "to"]),
                    ]);
                    let (entries, (depend, nowait)) = (self.data(&types), self.clauses());
                    self.line(format!("omp.target_{name} {depend} {entries} {nowait}"));
                }
                4 => self.line(format!("llvm.br {first}\n{first}:\nllvm.cond_br %flag, {first}, {second}\n{second}:")),
                5 => self.around(
                    &format!("llvm.br {first}\n{first}:"),
                    depth,
                    &known,
                    &format!("llvm.cond_br %flag, {first}, {second}\n{second}:"),
                ),
                6 => self.around(
                    &format!("llvm.cond_br %flag, {first}, {second}\n{first}:"),
                    depth,
                    &known,
                    &format!("llvm.br {second}\n{second}:"),
                ),
                7 => {
                    let name = self.pick(&["omp.parallel {", "omp.task {", "omp.taskgroup {"]);
                    self.around(name, depth, &known, "omp.terminator\n}");
                }
                _ => {
                    let entries = self.data(&["to", "tofrom", "from"]);
                    self.around(&format!("omp.target_data {entries} {{"), depth, &known, "omp.terminator\n}");
                }
            }
        }
    }

    fn around(&mut self, before: &str, depth: usize, known: &[Maps], after: &str) {
        self.line(before);
        self.statements(depth - 1, known.to_vec());
        self.line(after);
    }
}

fn map_entries(entries: &[String]) -> String {
    format!("map_entries({} : {})", entries.join(", "), vec!["!llvm.ptr"; entries.len()].join(", "))
}

pub fn random_module(random: &mut Rng) -> String {
    let mut writer = Writer { random, text: PRELUDE.to_owned(), names: 0 };
    for function in 0..2 {
        writer.line(format!("llvm.func @f{function}(%x: !llvm.ptr, %big: !llvm.ptr, %flag: i1, %text: !text) {{"));
        writer.line("%one = llvm.mlir.constant(1 : i64) : i64");
        for (name, ty) in [
            ("y", "i32"),
            ("count", "i32"),
            ("slot", "!text"),
            ("temporary", "!box"),
            ("named", "!box {bindc_name = \"named\"}"),
        ] {
            writer.line(format!("%{name} = llvm.alloca %one x {ty} : (i64) -> !llvm.ptr"));
        }
        writer.statements(3, Vec::new());
        writer.line("llvm.return\n}");
    }
    writer.text + "}\n"
}

#[test]
fn output_verifies_translates_and_is_stable() {
    let pipelines = [
        "builtin.module(omp-offload-privatization-prepare, omp-lower-data-depend)",
        "builtin.module(offload-pipeline)",
        "builtin.module(offload-pipeline, omp-overlap-transfers, omp-check-lifetimes)",
    ];
    let (mut random, mut launches) = (super::generator(), 0);
    for _ in 0..150 {
        let input = random_module(&mut random);
        for text in pipelines {
            let run = |pipeline: Pipeline, format, module: &[u8]| {
                let outcome = Driver::new(pipeline).format(format).run("random.mlir", module);
                outcome.unwrap_or_else(|failure| panic!("{text}: {failure}\n{input}")).bytes
            };
            let pipeline: Pipeline = text.parse().unwrap();
            let once = run(pipeline.clone(), Format::Mlir, input.as_bytes());
            let twice = run(pipeline, Format::Mlir, &once);
            let [shown, again] = [&once, &twice].map(|bytes| String::from_utf8_lossy(bytes));
            let change = shown.lines().zip(again.lines()).find(|(first, second)| first != second);
            assert!(once == twice, "a second run of {text} changed {change:#?}\n{input}");
            assert!(run(Pipeline::default(), Format::LlvmBitcode, &once).starts_with(b"BC"));

            // A target's attributes follow its region. A transfer that is issued early has the mark too, and no block.
            let prepared = shown.matches("} {offload_opt.prepared}").count();
            // A launch with packed data has one more block. Those maps stand straight before it.
            let packed = shown.split("omp.target ").filter(|before| before.contains("offload_opt.packed")).count();
            assert_eq!(shown.matches("llvm.call @malloc").count(), prepared + packed, "{text}\n{input}");
            assert_eq!(shown.matches("llvm.call @free").count(), prepared + packed, "{text}\n{input}");
            launches += prepared;
        }
    }
    assert!(launches > 500, "only {launches} launches were prepared");
}
