//! Compiles the C++ that covers the gaps in MLIR's C API, and the library that flang preloads.

use std::{env, path::PathBuf, process::Command};

fn main() {
    println!("cargo:rerun-if-changed=native");
    println!("cargo:rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    let mut build = cc::Build::new();
    build
        .cpp(true)
        .std("c++17")
        .opt_level(1)
        .debug(false)
        .define("NDEBUG", None)
        .flag("-fno-exceptions")
        .flag("-fno-rtti")
        .flag("-isystem")
        .flag(llvm_include_directory());

    let library = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("hook.so");
    let mut hook = build
        .get_compiler()
        .to_command()
        .args(["-shared", "-s", "-Wl,-z,now", "native/hook.cpp", "-ldl", "-o"])
        .arg(library)
        .spawn()
        .expect("the C++ compiler should start");
    build.files(["native/module.cpp", "native/llvm.cpp"]).compile("offload_native");
    let status = hook.wait().expect("the C++ compiler should end");
    assert!(status.success(), "native/hook.cpp did not compile");
}

/// Asks the same `llvm-config` as mlir-sys does.
fn llvm_include_directory() -> String {
    let folder = env::var_os("MLIR_SYS_220_PREFIX").map(|prefix| PathBuf::from(prefix).join("bin"));
    let output = Command::new(folder.unwrap_or_default().join("llvm-config"))
        .arg("--includedir")
        .output()
        .expect("llvm-config 22 should be on PATH or under MLIR_SYS_220_PREFIX");
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}
