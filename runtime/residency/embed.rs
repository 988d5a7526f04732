//! Compiles the runtime to assembly that any object can carry, for `native/build.rs`.
//!
//! So a program has the runtime whoever links it. All of it is in one COMDAT group, of which a link keeps one copy.

use std::{env, fs, path::Path, process::Command};

/// `output` must be called `residency.s`.
pub fn write(runtime: &Path, output: &Path) {
    let mut rustc = Command::new(env::var_os("RUSTC").expect("cargo sets RUSTC"));
    rustc.args(["--edition=2024", "--crate-type=staticlib", "--crate-name=residency", "--cfg=embedded"]);
    rustc.args(["-Copt-level=s", "-Cpanic=abort", "-Clto=fat", "-Ccodegen-units=1", "-Cstrip=debuginfo"]);
    // Only if it also links does rustc take what we use of `core` and `alloc` into the assembly.
    rustc.args(["--emit=asm,link", "--out-dir"]).arg(output.parent().expect("the output is in a folder"));
    rustc.arg(runtime.join("residency/src/lib.rs"));
    assert!(rustc.status().is_ok_and(|status| status.success()), "{rustc:?} failed");

    let header = fs::read_to_string(runtime.join("abi.h")).expect("abi.h should be there");
    let prefix = header.lines().find_map(|line| line.strip_prefix("#define OFFLOAD_PREFIX ")).expect("it has a prefix");
    let assembly = fs::read_to_string(output).expect("rustc has written it");
    let grouped = group(&assembly, prefix.trim_matches('"'));
    fs::write(output, grouped).expect("the build folder should take a file");
}

fn group(assembly: &str, prefix: &str) -> String {
    let mut text = String::from("\t.pushsection .text\n");
    let mut is_debug_section = false;
    for line in assembly.lines() {
        let (directive, operands) = line.trim().split_once(['\t', ' ']).unwrap_or((line.trim(), ""));
        if directive == ".section" {
            is_debug_section = operands.starts_with(".debug") || operands.starts_with("\".note");
        }
        let line = match directive {
            _ if is_debug_section => continue,
            ".file" | ".loc" | ".ident" | ".cfi_personality" | ".cfi_lsda" | ".hidden" | ".weak" => continue,
            ".ascii" | ".asciz" => line.to_owned(),
            ".globl" if operands == "residency_join" => format!("\t.weak {prefix}residency_join"),
            ".globl" => continue,
            ".section" => section(operands, prefix),
            // The module around it has labels of the same names.
            _ => line.replace(".L", ".Lresidency.").replace("residency_join", &format!("{prefix}residency_join")),
        };
        text += &line;
        text.push('\n');
    }
    text + "\t.popsection\n"
}

fn section(operands: &str, prefix: &str) -> String {
    let kinds = [
        (".text", "ax"),
        (".rodata", "a"),
        (".gcc_except_table", "a"),
        (".data.rel.ro", "aw"),
        (".data", "aw"),
        (".bss", "aw"),
    ];
    let found = kinds.into_iter().find(|(start, _)| operands.trim_start_matches('"').starts_with(start));
    let (name, flags) = found.unwrap_or_else(|| panic!("the runtime has a section that we do not know: {operands}"));
    let content = if name == ".bss" { "nobits" } else { "progbits" };
    format!("\t.section {name}.{prefix}residency,\"{flags}G\",@{content},{prefix}residency,comdat")
}
