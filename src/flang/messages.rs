//! What flang's jobs, and we, write to standard error.

/// The name in our own messages.
pub const NAME: &str = "offload-flang";

pub fn contains(text: &[u8], part: &[u8]) -> bool {
    text.windows(part.len()).any(|window| window == part)
}

/// Whether the first line of a message makes it a warning.
pub fn is_warning(text: &[u8]) -> bool {
    let line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
    [&b"warning: "[..], b"portability: ", b"remark: "].iter().any(|word| contains(line, word))
}

/// Whether a message is an error from flang's lowering to MLIR. flang drops what it could not
/// lower, goes on, and may end well.
pub fn is_lowering_error(text: &[u8]) -> bool {
    text.starts_with(b"error: loc(")
}

/// Splits a job's output into messages, each with its excerpt and notes.
pub fn blocks(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let starts = |line: &[u8]| {
            !line.starts_with(b" ") && (is_warning(line) || contains(line, b"error: ") || line.starts_with(b"PLEASE"))
        };
        let mut lines = text.split_inclusive(|&byte| byte == b'\n');
        let length = lines.next()?.len() + lines.take_while(|line| !starts(line)).map(<[u8]>::len).sum::<usize>();
        text.split_off(..length)
    })
}

/// Whether a job has dropped part of the program. A section of no elements is valid OpenMP, and
/// flang goes on to map its variable, in spite of the error that it prints.
pub fn tells_of_wrong_code(messages: &[u8]) -> bool {
    blocks(messages).any(|block| is_lowering_error(block) && !contains(block, b"zero sized array section"))
}
