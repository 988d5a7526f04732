//! Writes the constants and layouts of `abi.h` and `helpers/types.h` as Rust, for a build script.

use std::{env, path::Path};

pub fn write(runtime: &Path) {
    let builder = bindgen::builder().header(runtime.join("helpers/types.h").to_string_lossy());
    let bindings = builder
        .allowlist_file(".*/abi.h")
        .allowlist_type("derived_type")
        .allowlist_var("EXTRA_NAMES_TYPE")
        .blocklist_var("residency_image")
        .ignore_functions()
        .use_core()
        .prepend_enum_name(false)
        .layout_tests(false)
        .wrap_unsafe_ops(true)
        .generate()
        .expect("abi.h should parse");
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    bindings.write_to_file(Path::new(&folder).join("abi.rs")).expect("the build folder should take a file");
}
