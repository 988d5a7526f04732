//! Options that build systems give to flang, though they are another compiler's or the linker's.

use super::response::Word;
use std::{ffi::OsString, os::unix::ffi::OsStrExt};

/// Meson gives these warnings of clang's to each of its checks.
const IGNORED: [&str; 4] = [
    "-Werror=implicit-function-declaration",
    "-Werror=unknown-warning-option",
    "-Werror=unused-command-line-argument",
    "-Werror=ignored-optimization-argument",
];

/// Before 0.13, fpm takes any name with `flang` in it for the older compiler of that name.
const RESPELT: [(&str, &str); 3] = [("-Mfree", "-ffree-form"), ("-Mfixed", "-ffixed-form"), ("-module", "-module-dir")];

/// libtool gives a compiler that it does not know the linker's options as they are. Each has this many values.
const OF_LINKER: [(&str, usize); 7] = [
    ("--export-dynamic", 0),
    ("--no-whole-archive", 0),
    ("--whole-archive", 0),
    ("-retain-symbols-file", 1),
    ("-rpath-link", 1),
    ("-soname", 1),
    ("-version-script", 1),
];

/// flang would refuse each of them.
pub fn translate(words: Vec<Word>) -> Vec<Word> {
    let (mut words, mut translated) = (words.into_iter(), Vec::new());
    while let Some(word) = words.next() {
        let is_from_file = word.is_from_file;
        let new = |text: &str| Word { text: OsString::from(text), is_from_file };
        if word.text.as_bytes().starts_with(b"-X") {
            // What follows is another program's already.
            translated.extend([word].into_iter().chain(words.next()));
        } else if let Some((_, own)) = RESPELT.iter().find(|(other, _)| word.text == *other) {
            translated.push(new(own));
        } else if let Some(&(_, count)) = OF_LINKER.iter().find(|(option, _)| word.text == *option) {
            let all = [word].into_iter().chain(words.by_ref().take(count));
            translated.extend(all.flat_map(|word| [new("-Xlinker"), word]));
        } else if !IGNORED.iter().any(|ignored| word.text == *ignored) {
            translated.push(word);
        }
    }
    translated
}
