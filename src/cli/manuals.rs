//! Man pages and shell completions, for the release archive.

use crate::diagnostic::Diagnostic;
use clap_complete::Shell;
use std::{fs, io, path::Path};

pub fn write(folder: &Path) -> Result<(), Box<Diagnostic>> {
    let write_all = || -> io::Result<()> {
        let made = |name| fs::create_dir_all(folder.join(name)).map(|()| folder.join(name));
        for mut command in [super::arguments::command(), crate::flang::command()] {
            let name = command.get_name().to_owned();
            clap_mangen::Man::new(command.clone()).generate_to(made("man/man1")?)?;
            let shells = [
                (Shell::Bash, "bash-completion/completions"),
                (Shell::Zsh, "zsh/site-functions"),
                (Shell::Fish, "fish/vendor_completions.d"),
            ];
            for (shell, place) in shells {
                clap_complete::generate_to(shell, &mut command, &name, made(place)?)?;
            }
        }
        Ok(())
    };
    write_all().map_err(|error| Diagnostic::in_file(folder, format!("cannot write here: {error}")).into())
}
