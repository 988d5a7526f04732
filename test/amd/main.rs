//! Runs programs of `test/programs` through libomptarget's real AMDGPU plugin, on the stand-in driver in `driver/`.
//! That plugin reads the host's buffers later than the others do, and its driver refuses more. The kernels are the
//! CPU device's, so none of AMD's code runs.

mod relabel;

use std::{env, fs, os::unix::fs::symlink, path::Path, process::Command};

/// What one run has shown.
struct Outcome {
    has_passed: bool,
    /// Its status, and all that it has printed.
    log: String,
    /// What the driver has written at shutdown.
    report: String,
}

impl Outcome {
    fn figure(&self, name: &str) -> usize {
        let text = self.report.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        text.unwrap_or_else(|| panic!("the driver reports no {name}\n{}", self.log)).parse().unwrap()
    }

    fn assert_passed(&self) {
        assert!(self.has_passed, "{}", self.log);
        assert!(self.figure("launches") > 0, "no kernel has gone through the plugin\n{}", self.log);
    }
}

fn build(name: &str, flags: &[&str], folder: &Path) {
    let compiled = Command::new(env!("CARGO_BIN_EXE_offload-flang"))
        .args(["-O2", "-fopenmp", "-fopenmp-version=52", "-fopenmp-targets=x86_64-pc-linux-gnu", "-o", "program"])
        .args(flags)
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("test/{name}.f90")))
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));
    let mut executable = fs::read(folder.join("program")).unwrap();
    assert_eq!(relabel::as_amd(&mut executable), 1, "the program should have one device image");
    // It is run through the loader: a child that another test starts meanwhile holds this file open for writing.
    fs::write(folder.join("relabelled"), executable).unwrap();
}

fn run(name: &str, flags: &[&str], settings: &[(&str, &str)]) -> Outcome {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    build(name, flags, folder);
    // Cargo builds the driver beside this test.
    let driver = env::current_exe().unwrap().with_file_name("libhsa_stand_in.so");
    assert!(driver.exists(), "there is no {}", driver.display());
    symlink(driver, folder.join("libhsa-runtime64.so")).unwrap();
    let output = Command::new("timeout")
        .args(["60", "/lib64/ld-linux-x86-64.so.2", "./relabelled"])
        .current_dir(folder)
        .env("LD_LIBRARY_PATH", folder)
        .env("HSA_STAND_IN_REPORT", "report")
        .env("OMP_TARGET_OFFLOAD", "MANDATORY")
        .env("OFFLOAD_KEEP_CHECK", "1")
        .env("OMP_WAIT_POLICY", "passive")
        // Freed memory, of the host or of the device, must not hold the right values by luck.
        .env("GLIBC_TUNABLES", "glibc.malloc.perturb=128:glibc.malloc.tcache_count=0")
        .env("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "0")
        .envs(settings.iter().copied())
        .output()
        .unwrap();
    let (printed, messages) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    Outcome {
        has_passed: output.status.success() && printed.split_whitespace().any(|word| word == "PASS"),
        log: format!("{}\n{printed}{messages}", output.status),
        report: fs::read_to_string(folder.join("report")).unwrap_or_default(),
    }
}

#[test]
fn a_small_private_array_outlives_its_copy() {
    run("programs/gpu/small_firstprivate_nowait", &[], &[]).assert_passed();
}

/// libomptarget then packs the array into a buffer of its own, which it frees before the plugin reads it.
#[test]
fn the_driver_shows_a_buffer_that_is_freed_too_early() {
    let outcome = run("programs/gpu/small_firstprivate_nowait", &["--offload-disable-pass=omp-pack-private-data"], &[]);
    assert!(!outcome.has_passed && outcome.log.contains("FAIL in"), "{}", outcome.log);
}

#[test]
fn an_update_with_gaps_makes_no_empty_copy() {
    run("programs/gpu/update_of_row", &[], &[]).assert_passed();
}

#[test]
fn four_threads_share_one_copy_of_a_table() {
    const ARRAY_BYTES: usize = 8_000_000;
    // The plugin waits for a large copy at once. That wait could be for a kernel which is held until the waiter launches.
    let settings = [("HSA_STAND_IN_GATHER", "4"), ("LIBOMPTARGET_AMDGPU_MAX_ASYNC_COPY_BYTES", "16000000")];
    let outcome = run("programs/gpu/table_of_four_threads", &[], &settings);
    outcome.assert_passed();
    assert_eq!(outcome.figure("peak-bytes") / ARRAY_BYTES, 5, "the device should hold one table and four results");
}

#[test]
fn packed_private_data_arrives() {
    run("programs/regressions/packed_misaligned", &[], &[]).assert_passed();
}

#[test]
fn deferred_kernels_have_their_own_descriptors() {
    run("programs/lifetime/allocatable_in_loop", &[], &[]).assert_passed();
}

#[test]
fn the_driver_stops_a_host_that_reads_device_memory() {
    let Outcome { log, .. } = run("amd/host_reads_device_memory", &[], &[]);
    assert!(log.contains("SIGSEGV") && log.contains("mapped"), "{log}");
}
