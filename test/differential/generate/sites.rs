//! The places where an edit can add or wrap statements.

use super::{Generator, WORK};
use crate::syntax::*;
use std::ops::Range;

/// A list of statements on the host: a procedure's body, or that of a loop or data region in it.
pub struct Site {
    pub scope: ProcedureId,
    pub path: Vec<usize>,
}

impl Generator {
    pub fn site(&mut self) -> Site {
        let scope = if self.chance(20) { RUN } else { self.random.usize(WORK..self.routine.procedures.len()) };
        let mut site = Site { scope, path: Vec::new() };
        loop {
            let mut nested = Vec::new();
            for (index, statement) in self.statements_at(&site).iter().enumerate() {
                if matches!(statement, Statement::Data { .. } | Statement::TimeLoop { .. }) {
                    nested.push(index);
                }
            }
            match self.random.choice(nested) {
                Some(index) if self.chance(70) => site.path.push(index),
                _ => return site,
            }
        }
    }

    pub fn statements_at(&mut self, site: &Site) -> &mut Vec<Statement> {
        let mut statements = &mut self.routine.procedures[site.scope].body;
        for &index in &site.path {
            statements = statements[index].children_mut().expect("a path leads through regions and loops");
        }
        statements
    }

    /// Some neighbouring statements, with a kernel or a call among them.
    pub fn stretch(&mut self, site: &Site) -> Option<(Range<usize>, Vec<Statement>)> {
        let statements = self.statements_at(site).clone();
        let start = if self.chance(50) { 0 } else { self.random.usize(..=statements.len()) };
        let end = if self.chance(50) { statements.len() } else { self.random.usize(start..=statements.len()) };
        let stretch = statements[start..end].to_vec();
        let launches = |statement: &&Statement| matches!(statement, Statement::Target(_) | Statement::Call { .. });
        flatten(&stretch).iter().any(launches).then_some((start..end, stretch))
    }

    pub fn insert(&mut self, site: &Site, statements: Vec<Statement>) -> Option<()> {
        let length = self.statements_at(site).len();
        let position = self.random.usize(..=length);
        self.replace(site, position..position, statements)
    }

    pub fn replace(&mut self, site: &Site, range: Range<usize>, statements: Vec<Statement>) -> Option<()> {
        self.statements_at(site).splice(range, statements);
        Some(())
    }
}
