//! Compiles the serial device runtime that `offload-flang` embeds.

use std::{env, path::PathBuf};

const SOURCE: &str = "src/flang/device_runtime.c";

fn main() {
    println!("cargo:rerun-if-changed={SOURCE}");
    if env::var_os("CARGO_FEATURE_COMMANDS").is_none() {
        return;
    }
    // Relocating LLVM would take longer than all else that offload-flang does before it runs flang.
    println!("cargo:rustc-link-arg-bins=-no-pie");
    let object = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("device_runtime.o");
    let mut compiler = cc::Build::new().opt_level(2).debug(false).pic(true).warnings(false).get_compiler().to_command();
    let status = compiler.args(["-c", SOURCE, "-o"]).arg(object).status().expect("the C compiler should start");
    assert!(status.success(), "{SOURCE} did not compile");
}
