//! Reads what libomptarget prints under `LIBOMPTARGET_INFO`.

/// The bits of `LIBOMPTARGET_INFO`.
pub const MAP_ENTRIES: u32 = 8;
pub const COPIES: u32 = 32;

#[derive(Default)]
pub struct RuntimeLog<'a> {
    /// The bytes of each copy.
    pub copies_to: Vec<usize>,
    pub copies_from: Vec<usize>,
    pub has_mapped: bool,
    /// The line that tells of each map entry that was created and never removed.
    pub left_mapped: Vec<&'a str>,
    /// The other lines.
    pub rest: String,
}

impl<'a> RuntimeLog<'a> {
    /// A line's prefix is printed apart from its text, so with threads the text may start anywhere in a line.
    pub fn parse(standard_error: &'a str) -> Result<Self, String> {
        let mut log = Self::default();
        for line in standard_error.lines() {
            let unreadable = || format!("cannot read this line of libomptarget's log: {line}");
            let size = || field(line, "Size=").and_then(|size| size.parse().ok()).ok_or_else(unreadable);
            if line.contains("Copying data from host to device") {
                log.copies_to.push(size()?);
            } else if line.contains("Copying data from device to host") {
                log.copies_from.push(size()?);
            } else if line.contains("Copying data") {
                return Err(unreadable());
            } else if line.contains("Creating new map entry") {
                log.has_mapped = true;
                log.left_mapped.push(line);
            } else if line.contains("Removing map entry") {
                let address = field(line, "HstPtrBegin=").ok_or_else(unreadable)?;
                let entry = log.left_mapped.iter().rposition(|made| field(made, "HstPtrBegin=") == Some(address));
                log.left_mapped.remove(entry.ok_or_else(unreadable)?);
            } else {
                log.rest.extend([line, "\n"]);
            }
        }
        Ok(log)
    }
}

fn field<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    line.split_once(label)?.1.split(',').next()
}
