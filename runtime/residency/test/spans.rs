use crate::span::{Span, SpanSet};

#[test]
fn a_set_has_the_bytes_that_a_bitmap_has() {
    let (mut random, mut set, mut bitmap) = (fastrand::Rng::with_seed(1), SpanSet::default(), [false; 64]);
    for _ in 0..5000 {
        let (span, is_added) = (Span::at(random.usize(..52), random.i64(0..12)), random.bool());
        assert_eq!(set.overlaps(span), bitmap[span.start..span.end].contains(&true));
        assert_eq!(set.covers(span), !span.is_empty() && !bitmap[span.start..span.end].contains(&false));
        if is_added {
            set.insert(span)
        } else {
            set.remove(span)
        }
        bitmap[span.start..span.end].fill(is_added);

        let listed: Vec<_> = set.pieces().iter().flat_map(|piece| piece.start..piece.end).collect();
        assert_eq!(listed, (0..64).filter(|&byte| bitmap[byte]).collect::<Vec<_>>());
        assert!(set.pieces().windows(2).all(|pair| pair[0].end < pair[1].start));
    }
}

#[test]
fn a_hull_goes_the_way_of_its_stride_and_does_not_wrap() {
    let element = Span::at(1000, 8);
    assert_eq!(element.repeated(16, 3), Span { start: 1000, end: 1056 });
    assert_eq!(element.repeated(-16, 3), Span { start: 952, end: 1008 });
    assert_eq!(element.repeated(8, u64::MAX / 4).end, usize::MAX);
    assert_eq!(element.repeated(-8, u64::MAX / 4).start, 0);
}

#[test]
fn loops_fill_a_span_only_without_gaps() {
    let filled = |loops: &[(i64, i64)]| Span::at(1000, 8).filled(loops.iter().copied());
    assert_eq!(filled(&[(80, 3), (8, 10)]), Some(Span::at(1000, 240)));
    assert_eq!(filled(&[(-8, 10), (999, 1)]), Some(Span::at(928, 80)));
    assert_eq!(filled(&[(80, 3), (8, 9)]), None);
    assert_eq!(filled(&[(8, 10), (0, 0)]), None);
}
