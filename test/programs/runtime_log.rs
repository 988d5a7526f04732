//! Reads what libomptarget prints under `LIBOMPTARGET_INFO`.

/// The bytes of each copy that libomptarget logged in one direction.
pub fn copy_sizes(log: &str, direction: &str) -> Vec<usize> {
    let heading = format!("Copying data from {direction}");
    let size = |line: &str| line.split("Size=").nth(1)?.split(',').next()?.parse().ok();
    log.lines().filter(|line| line.contains(&heading)).map(|line| size(line).expect("a copy has a size")).collect()
}
