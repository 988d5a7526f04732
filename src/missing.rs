//! An error that a compile for a GPU prepares, for the case that the link lacks a function.

#[cfg(feature = "commands")]
use crate::diagnostic::{Diagnostic, Severity};
use dialects::ir::Position;
use serde::{Deserialize, Serialize};

/// It starts the text in an object. The number is the version of what follows.
const MARK: &str = "offload-opt missing 1 ";

#[derive(Serialize, Deserialize, PartialEq, Eq, Hash)]
pub struct Missing {
    position: Option<(String, u32, u32)>,
    text: String,
    help: String,
}

impl Missing {
    pub fn new(position: Option<Position>, text: String, help: &str) -> Self {
        let position = position.map(|at| (at.file.to_string_lossy().into(), at.line, at.column));
        Self { position, text, help: help.into() }
    }

    /// One line of text.
    pub fn encode(all: &[Self]) -> String {
        [MARK, &serde_json::to_string(all).expect("they hold only strings and numbers")].concat()
    }

    /// None unless the line ends in what `encode` has made.
    #[cfg(feature = "commands")]
    pub fn decode(line: &[u8]) -> Option<Vec<Self>> {
        serde_json::from_str(String::from_utf8_lossy(line).split_once(MARK)?.1).ok()
    }

    #[cfg(feature = "commands")]
    pub fn diagnostic(self) -> Diagnostic {
        let position = self.position.map(|(file, line, column)| Position { file: file.into(), line, column });
        Diagnostic::new(Severity::Error, position, self.text).help(self.help)
    }
}
