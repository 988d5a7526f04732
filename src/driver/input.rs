//! Refuses what is not MLIR that we can take, splits files, and explains failures to parse.

use super::failure::Failure;
use crate::diagnostic::{Diagnostic, Severity};
use dialects::{Context, Module, Source, ir::Position, process::CpuLimit};
use std::{ops::Range, path::Path, time::Duration};

pub const LARGEST: u64 = 2 << 30;
/// MLIR's parser recurses, and runs out of stack some thousands of levels down.
const DEEPEST: usize = 1000;
pub const SPLIT_MARKER: &str = "// -----";

pub fn too_large(name: &Path) -> Box<Diagnostic> {
    Diagnostic::in_file(name, "the input is larger than the limit of 2 GiB").help("split the module").into()
}

pub fn accept(name: &Path, mut bytes: Vec<u8>) -> Result<Source, Box<Diagnostic>> {
    if bytes.len() as u64 > LARGEST {
        return Err(too_large(name));
    }
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    let source = Source::new(name.into(), bytes);
    let bytes = source.bytes();
    let refuse = |text: &str, help: &str| Err(Diagnostic::in_file(name, text).help(help).into());
    if source.is_bytecode() {
        Ok(source)
    } else if bytes.trim_ascii_start().is_empty() {
        refuse("the input is empty", "check that the command that made it succeeded")
    } else if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        refuse("the input is UTF-16", "save it as UTF-8")
    } else if bytes.starts_with(b"BC\xc0\xde") {
        refuse("the input is LLVM bitcode, not MLIR", STAGE)
    } else if bytes.contains(&0) {
        refuse("the input is binary, and is not MLIR bytecode", "give MLIR as text or bytecode")
    } else if let Some(offset) = too_deep(bytes) {
        Err(error_at(&source, offset, format!("the nesting here is deeper than the limit of {DEEPEST} levels")).into())
    } else {
        Ok(source)
    }
}

/// The parts of a text between split markers, cut where `mlir-opt` cuts them.
pub fn split(source: &Source) -> Vec<Range<usize>> {
    let (bytes, marker) = (source.bytes(), SPLIT_MARKER.as_bytes());
    let (mut parts, mut start) = (Vec::new(), 0);
    for (offset, window) in bytes.windows(marker.len()).enumerate().filter(|_| !source.is_bytecode()) {
        if offset >= start && window == marker {
            parts.push(start..offset);
            start = offset + marker.len();
        }
    }
    parts.push(start..bytes.len());
    parts
}

/// With `may_kill`, corrupt bytecode that sends MLIR's reader into a loop ends the process.
pub fn parse<'c>(
    context: &'c Context,
    source: &Source,
    part: Range<usize>,
    may_kill: bool,
) -> Result<Module<'c>, Failure> {
    let allowance = Duration::from_secs(4 + (part.len() >> 18) as u64);
    let _limit = (may_kill && source.is_bytecode()).then(|| CpuLimit::new(allowance));
    Module::parse(context, source, part.clone()).ok_or_else(|| {
        let diagnostics = Diagnostic::from_messages(context.take_messages());
        match find_fir(source, part) {
            Some(offset) => Box::new(fir_error(error_at(source, offset, "").main.position)).into(),
            None => {
                Failure { diagnostics: diagnostics.into_iter().map(|diagnostic| explain(source, diagnostic)).collect() }
            }
        }
    })
}

const STAGE: &str = "offload-opt takes the llvm and omp dialects, which flang reaches just before LLVM IR: \
    run `offload-flang -fopenmp -save-temps -c` on the source, and use the *-offload-before.mlir that it leaves";

pub(super) fn fir_error(position: Option<Position>) -> Diagnostic {
    Diagnostic::new(
        Severity::Error,
        position,
        "the input is FIR or HLFIR, an earlier stage of flang than the one we take",
    )
    .help(STAGE)
}

fn explain(source: &Source, mut diagnostic: Diagnostic) -> Diagnostic {
    let extension = source.name().extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if diagnostic.main.position.is_none() {
        diagnostic.main.position = Some(Position { file: source.name().into(), line: 0, column: 0 });
    }
    if diagnostic.message().contains("unregistered dialect") {
        diagnostic
            .help("pass --allow-unregistered-dialect; flang's modules need it, as their attributes keep !fir types")
    } else if ["f", "for", "f90", "f95", "f03", "f08", "ll"].contains(&extension.as_str()) {
        diagnostic.help(format!("this file does not seem to be MLIR. {STAGE}"))
    } else if source.is_bytecode() {
        diagnostic.help("the bytecode is damaged, or comes from another version of MLIR")
    } else if let Some(character) = stray_character(source, &diagnostic) {
        diagnostic.help(match character {
            '\u{1b}' => "this is a terminal's colour code; save the module without colours".into(),
            _ => format!("this is U+{:04X}; outside strings and comments, MLIR is plain ASCII", u32::from(character)),
        })
    } else {
        diagnostic
    }
}

/// The character that the parser stopped at, if it is one that an excerpt may not show for what it is.
fn stray_character(source: &Source, diagnostic: &Diagnostic) -> Option<char> {
    let (_, line, column) = diagnostic.location().filter(|_| diagnostic.message() == "unexpected character")?;
    let line = source.bytes().split(|&byte| byte == b'\n').nth(line.checked_sub(1)? as usize)?;
    let rest = line.get(column.checked_sub(1)? as usize..)?;
    rest.utf8_chunks().next()?.valid().chars().next().filter(|character| !character.is_ascii_graphic())
}

/// The offset of the first line that holds an operation of FIR or HLFIR.
fn find_fir(source: &Source, part: Range<usize>) -> Option<usize> {
    let mut offset = part.start;
    source.bytes()[part].split_inclusive(|&byte| byte == b'\n').filter(|_| !source.is_bytecode()).find_map(|line| {
        offset += line.len();
        let mut op = line.trim_ascii_start();
        if op.starts_with(b"%") {
            op = op.splitn(2, |&byte| byte == b'=').nth(1)?.trim_ascii_start();
        }
        let name = op.strip_prefix(b"\"").unwrap_or(op);
        let is_attribute = name.splitn(2, |&byte| byte == b' ').nth(1).is_some_and(|rest| rest.starts_with(b"="));
        (!is_attribute && (name.starts_with(b"fir.") || name.starts_with(b"hlfir."))).then(|| offset - op.len())
    })
}

/// The offset of the first bracket that lies too deep.
fn too_deep(text: &[u8]) -> Option<usize> {
    let (mut brackets, mut angles, mut next) = (0_usize, 0_usize, 0);
    while let Some(&byte) = text.get(next) {
        next += 1;
        match byte {
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
            b'<' if text.get(next) != Some(&b'=') => angles += 1,
            b'>' if next < 2 || text[next - 2] != b'-' => angles = angles.saturating_sub(1),
            b'/' if text.get(next) == Some(&b'/') => {
                next += text[next..].iter().take_while(|&&byte| byte != b'\n').count()
            }
            b'"' => {
                while let Some(&byte) = text.get(next) {
                    next += 1 + usize::from(byte == b'\\');
                    if matches!(byte, b'"' | b'\n') {
                        break;
                    }
                }
            }
            _ => continue,
        }
        if brackets + angles > DEEPEST {
            return Some(next - 1);
        }
    }
    None
}

fn error_at(source: &Source, offset: usize, text: impl Into<String>) -> Diagnostic {
    let lines = source.bytes()[..offset].rsplit(|&byte| byte == b'\n');
    let column = lines.clone().next().map_or(0, <[u8]>::len) as u32 + 1;
    Diagnostic::new(
        Severity::Error,
        Some(Position { file: source.name().into(), line: lines.count() as u32, column }),
        text,
    )
}
