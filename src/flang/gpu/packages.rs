//! The packages that `--offload-fetch` puts into the user's cache, and their places there.

use super::Vendor;
use crate::flang::cache;
use std::{io, path::PathBuf};

pub struct Package {
    /// Its folder in the cache. The name holds the version, so another release of ours never takes it for its own.
    pub folder: &'static str,
    pub description: &'static str,
    pub origin: Origin,
    /// The folder in it that holds what we use.
    pub contents: &'static str,
}

pub enum Origin {
    /// A requirement of pip's, with its hash.
    Wheel(&'static str),
    /// An argument for `apt-get download`.
    Debian(&'static str),
    /// A package of conda-forge.
    Conda(&'static str),
}

/// CUDA 12, as 13 has dropped the GPUs before Turing, and its programs need a driver from 2025.
pub const CUDA: Package = Package {
    folder: "cuda-12.9.86",
    description: "NVIDIA's ptxas and libdevice",
    origin: Origin::Wheel(
        "nvidia-cuda-nvcc-cu12==12.9.86 --hash=sha256:5d6a0d32fdc7ea39917c20065614ae93add6f577d840233237ff08e9a38f58f0",
    ),
    contents: "nvidia/cuda_nvcc",
};

/// The wheel of CUDA 12 has no linker. Only objects that hold machine code need one.
pub const NVLINK: Package = Package {
    folder: "nvlink-13.0.88",
    description: "NVIDIA's nvlink",
    origin: Origin::Wheel(
        "nvidia-cuda-nvcc==13.0.88 --hash=sha256:56fe502eb77625a12f25172caa3cdddb4e4c8ba2c8c17dba44b164761b380f03",
    ),
    contents: "nvidia/cu13/bin",
};

pub const ROCM: Package = Package {
    folder: "rocm-device-libs-6.4.3",
    description: "AMD's device libraries",
    origin: Origin::Conda("rocm-device-libs=6.4.3=hc43e286_0"),
    contents: "lib/amdgcn/bitcode",
};

/// It is unpacked and not installed, as it would replace the host's libomp.
pub const OPENMP: Package = Package {
    folder: "openmp-19.1.7",
    description: "LLVM's OpenMP device runtime",
    origin: Origin::Debian("libomp-19-dev=1:19.1.7*"),
    contents: "usr/lib/llvm-19/lib",
};

impl Package {
    /// The folder of its contents, if it has been fetched.
    pub fn find(&self) -> Option<PathBuf> {
        Some(cache::folder().ok()?.join(self.folder).join(self.contents)).filter(|folder| folder.is_dir())
    }

    /// The same, or an error that tells how to get it.
    pub fn require(&self, vendor: Vendor) -> io::Result<PathBuf> {
        self.find().ok_or_else(|| {
            let (what, vendor) = (self.description, vendor.name());
            io::Error::other(format!("this build needs {what}: run 'offload-flang --offload-fetch={vendor}' once"))
        })
    }
}
