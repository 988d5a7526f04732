//! Dummy arguments, as flang marks the parameters of a function.

use dialects::{
    ir::Value,
    llvm::{Function, Parameter},
};

/// In place of `noalias`, where Fortran's rule still holds for the program and not for our runtime.
pub const UNALIASED: &str = "offload_opt.unaliased";

#[derive(Clone, Copy)]
pub struct Dummy<'m>(Parameter<'m>);

impl<'m> Dummy<'m> {
    /// None unless `value` is a parameter of a function.
    pub fn of(value: Value<'m>) -> Option<Self> {
        Parameter::of(value).map(Self)
    }

    pub fn all_of(function: Function<'m>) -> impl Iterator<Item = Self> {
        function.parameters().map(Self)
    }

    pub fn name(self) -> Option<&'m str> {
        self.0.string("fir.bindc_name")
    }

    /// Whether no other name may reach the dummy while either side changes it. flang puts `noalias`
    /// on every dummy that has a descriptor, even where the data is open to other names.
    pub fn is_noalias(self) -> bool {
        let is_open = ["fir.target", "fir.volatile", "fir.asynchronous"].into_iter().any(|name| self.0.is_marked(name));
        (self.0.is_noalias() || self.0.is_marked(UNALIASED)) && !is_open
    }

    pub fn is_optional(self) -> bool {
        self.0.is_marked("fir.optional")
    }

    /// Whether this is the tuple through which an internal procedure reaches its host's variables.
    pub fn is_host_tuple(self) -> bool {
        self.0.is_marked("fir.host_assoc")
    }
}
