//! The passes that move fewer bytes than the program asks for. They run when flang optimises.

pub mod keep;
