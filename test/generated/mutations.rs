//! Damaged modules end in a result or an error: never in a panic, a signal or a hang.

use fastrand::Rng;
use offload_opt::{Driver, Format, Pipeline};
use std::{
    io::Write,
    process::{Command, Output, Stdio},
};

/// Runs the command with 4 GB of address space and 10 s of processor time.
fn run_capped(input: &[u8], emit: &str) -> Output {
    let mut child = Command::new("prlimit")
        .args(["--as=4000000000", "--cpu=10", "--core=0", env!("CARGO_BIN_EXE_offload-opt"), emit, "-o", "/dev/null"])
        .args(["--offload-pipeline", "--omp-overlap-transfers", "--omp-check-lifetimes", "--offload-report"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    let is_orderly = output.status.success() || output.status.code() == Some(1) && errors.contains("error");
    assert!(
        is_orderly && !errors.contains("panicked"),
        "{}\n{errors}\n{}",
        output.status,
        String::from_utf8_lossy(input)
    );
    output
}

fn damage_bytes(random: &mut Rng, bytes: &mut Vec<u8>) {
    let at = random.usize(..bytes.len());
    match random.u8(..4) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(at..bytes.len().min(at + random.usize(1..30)))),
        _ => bytes[at] = random.u8(..),
    }
}

/// Puts one word in the place of a like one, which often leaves a module that still verifies.
fn swap_word(random: &mut Rng, text: &str) -> String {
    let mut words: Vec<_> = text.split_inclusive([' ', '\n', '(', ')', ',', '=', '[', ']']).collect();
    let at = random.usize(words.len() / 4..words.len());
    let is_like = |word: &&str| {
        word.chars().last() == words[at].chars().last()
            && word.chars().next().map(kind) == words[at].chars().next().map(kind)
    };
    let like: Vec<_> = words.iter().copied().filter(is_like).collect();
    words[at] = like[random.usize(..like.len())];
    words.concat()
}

fn kind(first: char) -> char {
    match first {
        '0'..='9' => '0',
        'a'..='z' => 'a',
        other => other,
    }
}

#[test]
fn text() {
    let (mut random, mut accepted) = (super::generator(), 0);
    for round in 0..2000 {
        let module = super::modules::random_module(&mut random);
        let mut bytes = swap_word(&mut random, &module).into_bytes();
        if round % 4 == 0 {
            damage_bytes(&mut random, &mut bytes);
        }
        let output = run_capped(&bytes, if round % 2 == 0 { "--emit=mlir" } else { "--emit=llvm" });
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(!errors.contains("MLIR crashed"), "{errors}\n{}", String::from_utf8_lossy(&bytes));
        accepted += usize::from(output.status.success());
    }
    assert!((200..1800).contains(&accepted), "{accepted} were accepted, so one side is hardly tested");
}

#[test]
fn bytecode() {
    let mut random = super::generator();
    let module = super::modules::random_module(&mut random);
    let sound = Driver::new(Pipeline::default()).format(Format::Bytecode).run("random.mlir", module).unwrap().bytes;
    let refused = (0..200).filter(|_| {
        let mut bytes = sound.clone();
        damage_bytes(&mut random, &mut bytes);
        !run_capped(&bytes, "--emit=mlir").status.success()
    });
    assert!(refused.count() > 100);
}
