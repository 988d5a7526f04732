//! Compiles the helpers to bitcode, the residency runtime to assembly, the C++ that is linked in and that flang loads,
//! and `abi.h` to Rust.

#[path = "../runtime/residency/bindings.rs"]
mod bindings;
#[path = "../runtime/residency/embed.rs"]
mod embed;

use std::{
    env,
    path::PathBuf,
    process::{Child, Command},
};

const LIBRARIES: [(&[&str], &str); 4] = [
    (&["hook/hook.cpp", "early/table.cpp"], "hook.so"),
    (&["plugins/cpu_device.cpp"], "cpu_device.so"),
    (&["plugins/residency.cpp"], "residency.so"),
    (&["plugins/sanitize.cpp"], "sanitize.so"),
];

fn main() {
    for input in ["early", "fixes", "hook", "plugins", "link.h", "module.cpp"] {
        println!("cargo:rerun-if-changed={input}");
    }
    for input in ["helpers", "helpers.c", "abi.h", "openmp.h", "proxy_thread.h", "residency/src"] {
        println!("cargo:rerun-if-changed=../runtime/{input}");
    }
    finish(start(helpers()));
    bindings::write("../runtime".as_ref());
    let libraries = LIBRARIES.iter().filter(|_| env::var_os("CARGO_FEATURE_FLANG").is_some());
    if libraries.clone().next().is_some() {
        embed::write("../runtime".as_ref(), &output("residency.s"));
    }
    let started: Vec<_> = libraries.clone().flat_map(|(sources, _)| *sources).map(|one| start(object(one))).collect();
    compiler().file("module.cpp").compile("offload_native_fixes");
    started.into_iter().for_each(finish);
    libraries.for_each(|(sources, name)| finish(start(library(sources, name))));
}

/// It must be the clang of the LLVM that reads the bitcode.
fn helpers() -> Command {
    let mut clang = Command::new(variable("DEP_OFFLOAD_NATIVE_PROGRAMS").join("clang"));
    clang.args(["-std=gnu23", "-Os", "-fPIC", "-fno-strict-aliasing", "-fno-strict-overflow", "-U_FORTIFY_SOURCE"]);
    clang.args(["-Wall", "-Wextra", "-Werror", "-emit-llvm", "-c", "../runtime/helpers.c", "-o"]);
    clang.arg(output("helpers.bc"));
    clang
}

fn object(source: &str) -> Command {
    let mut command = compiler().get_compiler().to_command();
    command.args(["-c", source, "-o"]).arg(object_of(source));
    command
}

fn object_of(source: &str) -> PathBuf {
    output(&source.replace('/', "_")).with_extension("o")
}

fn library(sources: &[&str], name: &str) -> Command {
    let mut command = compiler().get_compiler().to_command();
    command.args(sources.iter().map(|source| object_of(source))).args(["-shared", "-s", "-o"]).arg(output(name));
    // A flang that is linked statically must refuse the hook at once.
    command.args(name.starts_with("hook").then_some(["-Wl,-z,now", "-ldl"]).into_iter().flatten());
    command
}

fn compiler() -> cc::Build {
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").opt_level(1).debug(false).pic(true).warnings_into_errors(true);
    build.define("NDEBUG", None).define("HELPERS", &*format!("{:?}", output("helpers.bc")));
    build.define("RESIDENCY", &*format!("{:?}", output("residency.s")));
    build.flags(["-fno-exceptions", "-fno-rtti", "-isystem"]).flag(variable("DEP_OFFLOAD_NATIVE_INCLUDE"));
    build
}

fn start(mut command: Command) -> (Child, Command) {
    (command.spawn().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program())), command)
}

fn finish((mut child, command): (Child, Command)) {
    assert!(child.wait().is_ok_and(|status| status.success()), "{command:?} failed");
}

fn output(name: &str) -> PathBuf {
    variable("OUT_DIR").join(name)
}

fn variable(name: &str) -> PathBuf {
    env::var_os(name).unwrap_or_else(|| panic!("cargo sets {name}")).into()
}
