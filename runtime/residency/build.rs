//! Only for the tests and the linters. What goes into programs is compiled by `native/build.rs`.

mod bindings;

fn main() {
    println!("cargo:rerun-if-changed=../abi.h");
    println!("cargo:rerun-if-changed=../helpers/types.h");
    bindings::write("..".as_ref());
}
