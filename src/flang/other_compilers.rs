//! Options that build systems give to flang, though they are another compiler's.

use super::response::Word;

/// Meson gives these warnings of clang's to each of its checks.
const IGNORED: [&str; 4] = [
    "-Werror=implicit-function-declaration",
    "-Werror=unknown-warning-option",
    "-Werror=unused-command-line-argument",
    "-Werror=ignored-optimization-argument",
];

/// Before 0.13, fpm takes any name with `flang` in it for the older compiler of that name.
const RESPELT: [(&str, &str); 3] = [("-Mfree", "-ffree-form"), ("-Mfixed", "-ffixed-form"), ("-module", "-module-dir")];

/// flang would refuse each of them.
pub fn translate(words: &mut Vec<Word>) {
    words.retain(|word| !IGNORED.iter().any(|ignored| word.text == *ignored));
    for word in words {
        if let Some((_, own)) = RESPELT.iter().find(|(other, _)| word.text == *other) {
            word.text = own.into();
        }
    }
}
