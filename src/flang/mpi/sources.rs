//! The text of our `mpif.h` and of our module `mpi`, from the headers of the machine's MPI.

use std::{collections::BTreeSet, fs, io, path::Path};

/// Open MPI's interfaces for `MPI_SIZEOF`, some of which have a kind that flang may lack.
const LEFT_OUT: &str = "mpif-sizeof.h";

/// The `mpif.h` of that folder without its comments, and with the files that it includes in place.
pub fn header(folder: &Path) -> io::Result<String> {
    let mut header = String::new();
    for line in statements(&read(&folder.join("mpif.h"))?) {
        match included(line) {
            Some(LEFT_OUT) => {}
            Some(name) => header.extend(statements(&read(&folder.join(name))?).flat_map(|line| [line, "\n"])),
            None => header.extend([line, "\n"]),
        }
    }
    Ok(header)
}

/// It also declares each routine of the C headers, so that `use mpi, only:` may name it.
pub fn module(folder: &Path, header: &str) -> io::Result<String> {
    let declared: BTreeSet<_> = header.split(|letter| !is_in_name(letter)).map(str::to_lowercase).collect();
    let mut routines = BTreeSet::new();
    for name in ["mpi.h", "mpi_proto.h", "mpio.h"] {
        let file = folder.join(name);
        if file.is_file() {
            routines.extend(read(&file)?.split("int MPI_").skip(1).filter_map(routine));
        }
    }
    let both = routines.into_iter().flat_map(|name| [format!("mpi_{name}"), format!("pmpi_{name}")]);
    // The sum and the difference of addresses are the only functions that a header may leave out.
    let declare = |name: String| match name.contains("mpi_aint_") {
        true => format!("integer(mpi_address_kind), external :: {name}\n"),
        false => format!("external {name}\n"),
    };
    let externals: String = both.filter(|name| !declared.contains(name)).map(declare).collect();
    Ok(format!("module mpi\ninclude 'mpif.h'\n{externals}end module\n"))
}

fn read(file: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned())
}

fn statements(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with('!'))
}

fn included(line: &str) -> Option<&str> {
    let (keyword, rest) = line.split_once(['\'', '"'])?;
    keyword.trim().eq_ignore_ascii_case("include").then(|| rest.split(['\'', '"']).next())?
}

/// The name with which the text starts, if it is a function's.
fn routine(text: &str) -> Option<String> {
    let (name, rest) = text.split_at(text.find(|letter| !is_in_name(letter))?);
    rest.trim_start().starts_with('(').then(|| name.to_lowercase())
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}
