//! What each job of `library/jobs.f90` does to an array, and the total that it returns.
//!
//! A job gets a number `k` from 1 to [`ROWS`], and the step. It also sees the array as a matrix, without its last element.

use crate::syntax::{LENGTH, MODULUS};
use std::{iter::StepBy, ops::Range};

pub const ROWS: usize = 5;
const COLUMNS: usize = 6;

type Values = [i64; LENGTH];

pub struct Job {
    pub name: &'static str,
    pub side: Side,
    pub effect: fn(&mut Values, usize, i64) -> i64,
}

/// Who touches the array.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    HostReads,
    HostWrites,
    Kernels,
    /// The job is right only if the array is not resident.
    OwnMaps,
}

const fn job(name: &'static str, side: Side, effect: fn(&mut Values, usize, i64) -> i64) -> Job {
    Job { name, side, effect }
}

pub static JOBS: [Job; 31] = {
    use Side::*;
    [
        job("read_element", HostReads, |a, k, _| a[6 * k - 1]),
        job("read_column", HostReads, |a, k, _| sum(a, column(k))),
        job("read_row", HostReads, |a, k, _| sum(a, row(k))),
        job("read_whole", HostReads, |a, _, _| sum(a, 0..LENGTH)),
        job("read_indexed", HostReads, |a, k, _| sum(a, picks(k))),
        job("read_until", HostReads, |a, k, _| sum(a, until(a, k))),
        job("write_element", HostWrites, |a, k, step| set(a, [6 * k - 1], step)),
        job("write_column", HostWrites, |a, k, step| set(a, column(k), step)),
        job("write_row", HostWrites, |a, k, step| set(a, row(k), step)),
        job("write_whole", HostWrites, |a, _, step| set(a, 0..LENGTH, step)),
        job("write_indexed", HostWrites, |a, k, step| set(a, picks(k), step)),
        job("write_until", HostWrites, |a, k, step| set(a, until(a, k), step)),
        job("exchange_element", HostWrites, |a, k, step| std::mem::replace(&mut a[6 * k - 1], step)),
        job("wrap_around", HostWrites, |a, k, _| set(a, [0], a[LENGTH - k - 1])),
        job("threaded", HostWrites, |a, k, step| sum(a, k - 1..LENGTH) + raise(a, k - 1..LENGTH, step)),
        job("sum_by_dimension", HostReads, |a, _, _| (1..=ROWS).map(|k| sum(a, row(k))).max().unwrap()),
        job("locate", HostReads, |a, k, _| (1..).zip(&a[k - 1..]).max_by_key(|&(_, value)| value).unwrap().0),
        job("multiply", HostReads, |a, k, _| {
            let product = |number| row(number).zip(k - 1..).map(|(left, right)| a[left] * a[right]).sum::<i64>();
            (1..=ROWS).map(|number| product(number) / MODULUS).sum()
        }),
        job("shift", HostWrites, |a, k, _| gather(a, 0..ROWS * COLUMNS, |at| (at + ROWS * k) % (ROWS * COLUMNS))),
        job("reorder", HostWrites, |a, _, _| gather(a, 0..ROWS * COLUMNS, |at| at % ROWS * COLUMNS + at / ROWS)),
        job("reinterpret", HostReads, |a, k, _| sum(a, k - 1..LENGTH)),
        job("through_string", HostWrites, |a, k, _| gather(a, (LENGTH - 10..LENGTH).rev(), |at| k - 1 + at)),
        job("through_file", HostWrites, |a, k, _| gather(a, column(k), |at| k - 1 + ROWS * at)),
        job("timed", HostWrites, |a, k, step| set(a, k - 1..k + 7, step)),
        job("launch_on_section", Kernels, |a, k, step| raise(a, k..k + 20, step)),
        job("launch_on_columns", Kernels, |a, k, step| raise(a, column(k).start..ROWS * COLUMNS, step)),
        job("launch_on_row", HostWrites, |a, k, step| raise(a, row(k), step)),
        job("launch_and_drop", OwnMaps, |a, k, _| a[k - 1]),
        job("automatic_scratch", Kernels, with_scratch),
        job("allocated_scratch", Kernels, with_scratch),
        job("grow_and_move", HostWrites, |a, k, step| {
            a.rotate_left(1);
            raise(a, 0..LENGTH, 2 * step) + set(a, [LENGTH - 1], (k as i64 + step) % MODULUS)
        }),
    ]
};

fn with_scratch(a: &mut Values, k: usize, step: i64) -> i64 {
    (1 + a[k - 1] + step) % MODULUS + raise(a, 0..LENGTH, 2 + k as i64)
}

fn column(k: usize) -> Range<usize> {
    ROWS * (k - 1)..ROWS * k
}

fn row(k: usize) -> StepBy<Range<usize>> {
    (k - 1..ROWS * COLUMNS).step_by(ROWS)
}

fn picks(k: usize) -> [usize; 3] {
    [k + 19, k - 1, k + 8]
}

fn until(a: &Values, k: usize) -> Range<usize> {
    k - 1..(k - 1..LENGTH).find(|&index| a[index] % 5 == 0).unwrap_or(LENGTH)
}

fn sum(a: &Values, indices: impl IntoIterator<Item = usize>) -> i64 {
    indices.into_iter().map(|index| a[index]).sum()
}

// These return the total of a job that computes none.

fn set(a: &mut Values, indices: impl IntoIterator<Item = usize>, value: i64) -> i64 {
    indices.into_iter().for_each(|index| a[index] = value);
    0
}

fn raise(a: &mut Values, indices: impl IntoIterator<Item = usize>, shift: i64) -> i64 {
    indices.into_iter().for_each(|index| a[index] = (a[index] + shift) % MODULUS);
    0
}

/// `source` tells, for each position among the `indices`, whose old value goes there.
fn gather(a: &mut Values, indices: impl IntoIterator<Item = usize>, source: impl Fn(usize) -> usize) -> i64 {
    let old = *a;
    indices.into_iter().enumerate().for_each(|(position, index)| a[index] = old[source(position)]);
    0
}
