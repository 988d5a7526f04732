//! Shrinks a failing routine, one step at a time. The model gives the right values of each smaller
//! routine, and rejects those that have none.

use crate::{case::Case, syntax::*};

pub fn reduce(case: &Case, still_fails: impl Fn(&Case) -> bool) -> Case {
    let mut smallest = Case::of(case.routine.clone()).expect("the model has accepted this routine");
    // Statements go first, since each takes many of the finer steps with it.
    for steps in [without_statement, without_statement, with_fewer_clauses, with_simpler_value, without_statement] {
        let mut next = 0;
        while let Some(routine) = variants(&smallest.routine, steps).into_iter().nth(next) {
            match Case::of(routine) {
                Ok(smaller) if still_fails(&smaller) => smallest = smaller,
                _ => next += 1,
            }
        }
    }
    smallest
}

/// Gives the lists of statements that could each stand for one statement.
type Steps = fn(&Statement) -> Vec<Vec<Statement>>;

fn variants(routine: &Routine, steps: Steps) -> Vec<Routine> {
    let mut found = Vec::new();
    for (id, procedure) in routine.procedures.iter().enumerate() {
        for body in list_variants(&procedure.body, steps) {
            let mut variant = routine.clone();
            variant.procedures[id].body = body;
            found.push(variant);
        }
    }
    found
}

fn list_variants(statements: &[Statement], steps: Steps) -> Vec<Vec<Statement>> {
    let mut found = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        let mut replacements = steps(statement);
        for children in list_variants(statement.children(), steps) {
            let mut variant = statement.clone();
            let keeps_its_loops = !children.is_empty()
                || !matches!(
                    statement,
                    Statement::Loop(_)
                        | Statement::Parallel { .. }
                        | Statement::Target(_)
                        | Statement::IfPresent { .. }
                );
            if keeps_its_loops && let Some(own) = variant.children_mut() {
                *own = children;
                replacements.push(vec![variant]);
            }
        }
        for replacement in replacements {
            found.push([&statements[..index], &replacement, &statements[index + 1..]].concat());
        }
        // An `enter data` can go only with its `exit data`.
        if steps(statement).iter().any(Vec::is_empty)
            && matches!(statement, Statement::Transfer { directive: Directive::Enter, .. })
        {
            for (later, other) in statements.iter().enumerate().skip(index) {
                if matches!(other, Statement::Transfer { directive: Directive::Exit, .. }) {
                    found
                        .push([&statements[..index], &statements[index + 1..later], &statements[later + 1..]].concat());
                }
            }
        }
    }
    found
}

fn without_statement(statement: &Statement) -> Vec<Vec<Statement>> {
    match statement {
        Statement::Data { body, .. } | Statement::TimeLoop { body, .. } => vec![Vec::new(), body.clone()],
        _ => vec![Vec::new()],
    }
}

fn with_fewer_clauses(statement: &Statement) -> Vec<Vec<Statement>> {
    let mut found = Vec::new();
    for index in 0..statement.maps().len() {
        let mut variant = statement.clone();
        match &mut variant {
            Statement::Target(Target { maps, .. }) => drop(maps.remove(index)),
            Statement::Data { maps, .. } | Statement::Transfer { maps, .. } if maps.len() > 1 => {
                drop(maps.remove(index))
            }
            _ => continue,
        }
        found.push(vec![variant]);
    }
    if let Statement::Target(target) = statement {
        if !target.limits.is_empty() {
            found.push(vec![Statement::Target(Target { limits: Vec::new(), ..target.clone() })]);
        }
        if !target.schedules.is_empty() {
            found.push(vec![Statement::Target(Target { schedules: Vec::new(), ..target.clone() })]);
        }
        if target.condition.is_some() {
            found.push(vec![Statement::Target(Target { condition: None, ..target.clone() })]);
        }
        if target.tasking.nowait || !target.tasking.depends.is_empty() {
            found.push(vec![Statement::Target(Target { tasking: Tasking::default(), ..target.clone() })]);
        }
    }
    found
}

fn with_simpler_value(statement: &Statement) -> Vec<Vec<Statement>> {
    let Statement::Assign(reference, Expression::Binary(operator, left, right)) = statement else {
        return Vec::new();
    };
    let assign = |value: Expression| vec![Statement::Assign(reference.clone(), value)];
    // An update of the variable itself keeps its form, since it may be a reduction.
    if **left == Expression::Read(reference.clone()) {
        let one = Expression::Literal(1);
        return if **right == one {
            Vec::new()
        } else {
            vec![assign(Expression::binary(*operator, *left.clone(), one))]
        };
    }
    vec![assign(*left.clone()), assign(*right.clone())]
}
