use super::machine::array;
use crate::{
    credit::Credit,
    device::{Operation, Piece},
    maps::Use,
};

/// How many of the launches keep their array, if the host takes so many steps after each.
fn launches_that_keep(credit: &mut Credit, size: usize, steps: usize) -> usize {
    let span = array(size);
    let one = Use {
        span,
        label: 0,
        sends: true,
        returns: true,
        writes: true,
        only_writes: false,
        is_number: false,
        position: None,
    };
    let mut launch = || {
        if !credit.allows_launch([size].into_iter()) {
            return false;
        }
        credit.earn_for([one].into_iter(), size);
        credit.spend_on(Operation::Fetch, &[Piece { device: 0, span: array(8), label: 0 }]);
        (0..steps).any(|_| {
            credit.spend_on_steps(1);
            credit.runs_out()
        });
        true
    };
    (0..10_000).filter(|_| launch()).count()
}

#[test]
fn keeping_rests_while_it_costs_more_than_it_saves() {
    let mut credit = Credit::new();
    assert_eq!(launches_that_keep(&mut credit, 1000, 5), 10_000);
    assert!(launches_that_keep(&mut credit, 1000, 1000) < 100);
    assert!(launches_that_keep(&mut credit, 1_000_000, 1000) > 9_990);
}
