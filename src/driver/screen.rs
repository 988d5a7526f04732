//! Catches modules that verify but that the passes cannot use, or that would crash the translation.

use super::input::fir_error;
use crate::{
    analysis::{
        Program,
        entries::{MapList, map_infos},
    },
    diagnostic::Diagnostic,
};
use dialects::{
    ir::{Op, Walk},
    omp::{self, Construct},
};
use std::{fs::File, io::Read};

pub fn refuse_fir(module: Op) -> Result<(), Box<Diagnostic>> {
    // No FIR stage has an `llvm.func` with a body that we need to search.
    let mut found = None;
    module.walk(&mut |op| {
        found = found.or(op.is_fir().then_some(op));
        if found.is_some() || op.name().starts_with("llvm.") { Walk::Skip } else { Walk::Enter }
    });
    found.map_or(Ok(()), |op| Err(fir_error(op.location().position()).into()))
}

pub fn check_translatable(module: Op) -> Result<(), Box<Diagnostic>> {
    if let Some(path) = omp::host_ir_path(module).filter(|_| omp::is_device_module(module)) {
        let mut magic = [0; 4];
        let fault = match File::open(path).and_then(|mut file| file.read_exact(&mut magic)) {
            Ok(()) => (magic != *b"BC\xc0\xde").then(|| "it is not LLVM bitcode".to_owned()),
            Err(error) => Some(error.to_string()),
        };
        if let Some(fault) = fault {
            let error = Diagnostic::error(module.location(), format!("cannot use the host IR file '{path}': {fault}"));
            return Err(error.help("make it from the host module with --emit=llvm-bc; omp.host_ir_filepath is relative to the working directory").into());
        }
    }
    let program = Program::new(module);
    for construct in module.descendants().into_iter().filter_map(Construct::cast) {
        let at = construct.op().location();
        if !MapList::read(&program, construct)?.is_regular {
            let error = Diagnostic::error(at, "LLVM cannot translate these maps");
            return Err(error
                .help("list each member once in map_entries, under one parent that is itself no member")
                .into());
        }
        let Some(target) = construct.as_target() else { continue };
        map_infos(construct, &target.device_address_operands())?;
        if at.position().is_none() {
            let near = construct.op().ancestors().map(Op::location).find(|near| near.position().is_some());
            let error = Diagnostic::error(
                near.unwrap_or(at),
                "an omp.target has no source location, from which its kernel is named",
            );
            return Err(error
                .help("give it a loc(\"file\":line:column), the same in the host and device modules")
                .into());
        }
    }
    Ok(())
}
