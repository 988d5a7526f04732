//! `--offload-fetch`: downloads what the machine lacks for a GPU. Nothing else of ours uses the network.
//!
//! Each package comes through its own package manager, which knows the user's mirrors and checks what it gets.

use super::{
    Vendor,
    cuda::Toolkit,
    packages::{CUDA, NVLINK, OPENMP, Origin, Package, ROCM},
    rocm, runtime,
};
use crate::flang::cache;
use std::{
    fs,
    io::{self, Write},
    path::Path,
    process::{Command, Stdio},
};

pub fn run(flang: &Path, vendors: &[Vendor]) -> io::Result<()> {
    for &vendor in vendors {
        let (triple, mut packages) = match vendor {
            Vendor::Nvidia if Toolkit::of_machine().is_some() => ("nvptx64-nvidia-cuda", vec![]),
            Vendor::Nvidia => ("nvptx64-nvidia-cuda", vec![&CUDA, &NVLINK]),
            Vendor::Amd if rocm::finds_rocm(flang)? => ("amdgcn-amd-amdhsa", vec![]),
            Vendor::Amd => ("amdgcn-amd-amdhsa", vec![&ROCM]),
        };
        if !runtime::is_beside(flang, triple) {
            packages.push(&OPENMP);
        }
        packages.into_iter().filter(|package| package.find().is_none()).try_for_each(fetch)?;
        let _ = writeln!(io::stderr(), "Nothing is missing for {}.", vendor.name());
    }
    Ok(())
}

/// A package appears in the cache whole, or not at all.
fn fetch(package: &Package) -> io::Result<()> {
    let cache = cache::folder()?;
    let place = cache.join(package.folder);
    let _ = writeln!(io::stderr(), "Fetching {} into {}", package.description, place.display());
    let scratch = fs::create_dir_all(&cache).and_then(|()| tempfile::tempdir_in(&cache));
    let scratch =
        scratch.map_err(|error| io::Error::other(format!("cannot write to '{}': {error}", cache.display())))?;
    let unpacked = scratch.path().join("unpacked");
    let fetched = match package.origin {
        Origin::Wheel(requirement) => with_pip(requirement, scratch.path(), &unpacked),
        Origin::Debian(name) => with_apt(name, scratch.path(), &unpacked),
        Origin::Conda(name) => with_conda(name, &unpacked),
    };
    fetched.map_err(|error| io::Error::other(format!("cannot fetch {}: {error}", package.description)))?;
    if !unpacked.join(package.contents).is_dir() {
        return Err(io::Error::other(format!("the package with {} has no {}", package.description, package.contents)));
    }
    // Another command may have fetched it meanwhile.
    if package.find().is_none() {
        let _ = fs::remove_dir_all(&place);
        fs::rename(&unpacked, &place)?;
    }
    Ok(())
}

fn with_pip(requirement: &str, scratch: &Path, unpacked: &Path) -> io::Result<()> {
    let requirements = scratch.join("requirements.txt");
    fs::write(&requirements, requirement)?;
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--require-hashes", "--no-user"]);
    finish(pip.arg("--target").arg(unpacked).arg("--requirement").arg(requirements), "it needs python3 with pip")
}

fn with_apt(name: &str, scratch: &Path, unpacked: &Path) -> io::Result<()> {
    let help = "it needs apt, after 'apt-get update'; elsewhere, use a flang that was built with its GPU runtimes";
    finish(Command::new("apt-get").args(["download", "-qq", name]).current_dir(scratch), help)?;
    let archive = fs::read_dir(scratch)?.next().ok_or_else(|| io::Error::other("apt-get has downloaded nothing"))??;
    finish(Command::new("dpkg-deb").arg("--extract").arg(archive.path()).arg(unpacked), help)
}

fn with_conda(name: &str, unpacked: &Path) -> io::Result<()> {
    let help = "it needs micromamba, mamba or conda; or install ROCm 6 or later";
    let is_there = |program: &&str| Command::new(program).arg("--version").output().is_ok();
    let program = ["micromamba", "mamba", "conda"].into_iter().find(is_there).ok_or_else(|| io::Error::other(help))?;
    let mut conda = Command::new(program);
    conda.args(["create", "--quiet", "--yes", "--no-deps", "--override-channels", "--channel", "conda-forge", name]);
    finish(conda.arg("--prefix").arg(unpacked), help)
}

/// The command's messages are shown only if it fails.
fn finish(command: &mut Command, help: &str) -> io::Result<()> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output();
    let output = output.map_err(|error| io::Error::other(format!("cannot run '{program}': {error}; {help}")))?;
    if output.status.success() {
        return Ok(());
    }
    let _ = io::stderr().write_all(&[output.stdout, output.stderr].concat());
    Err(io::Error::other(format!("{program} failed with {}; {help}", output.status)))
}
