//! Compiles the runtimes that `offload-flang` embeds, and links into programs.

use std::{env, path::PathBuf};

fn main() {
    println!("cargo:rerun-if-changed=runtime");
    if env::var_os("CARGO_FEATURE_COMMANDS").is_none() {
        return;
    }
    // Relocating LLVM would take longer than all else that offload-flang does before it runs flang.
    println!("cargo:rustc-link-arg-bins=-no-pie");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let compiler = cc::Build::new().opt_level(2).debug(false).pic(true).warnings(false).get_compiler();
    for name in ["cpu_device", "keep"] {
        let (source, object) = (format!("runtime/{name}.c"), folder.join(format!("{name}.o")));
        let status = compiler.to_command().args(["-c", &source, "-o"]).arg(object).status();
        assert!(status.expect("the C compiler should start").success(), "{source} did not compile");
    }
}
