//! Seeded tests on inputs that are made at run time. `OFFLOAD_SEED` chooses another seed.

mod modules;
mod mutations;
mod reference_counts;

fn generator() -> fastrand::Rng {
    fastrand::Rng::with_seed(std::env::var("OFFLOAD_SEED").map_or(1, |seed| seed.parse().unwrap()))
}
