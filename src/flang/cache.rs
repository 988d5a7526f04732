//! The user's cache, for what is fetched or made once.

use std::{env, io, path::PathBuf};

pub fn folder() -> io::Result<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let base = named.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(base.ok_or_else(|| io::Error::other("there is no cache folder: set XDG_CACHE_HOME"))?.join("offload-opt"))
}
