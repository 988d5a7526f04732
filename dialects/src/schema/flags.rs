//! Map types and their modifiers.

bitflags::bitflags! {
    /// The names and values are MLIR's. A flag that is not listed is kept as a bit without a name, and is
    /// not among the [`ORDINARY`](Self::ORDINARY) ones.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct MapFlags: u32 {
        /// `alloc` or `release`.
        const STORAGE = 1;
        const TO = 1 << 1;
        const FROM = 1 << 2;
        const ALWAYS = 1 << 3;
        const DEL = 1 << 4;
        const RETURN_PARAM = 1 << 5;
        const PRIV = 1 << 6;
        const LITERAL = 1 << 7;
        const IMPLICIT = 1 << 8;
        const CLOSE = 1 << 9;
        const PRESENT = 1 << 10;
        const OMPX_HOLD = 1 << 11;
        const ATTACH = 1 << 12;
        const ATTACH_ALWAYS = 1 << 13;
        const ATTACH_NONE = 1 << 14;
        const ATTACH_AUTO = 1 << 15;
        const REF_PTR = 1 << 16;
        const REF_PTEE = 1 << 17;
        const REF_PTR_PTEE = 1 << 18;
        const IS_DEVICE_PTR = 1 << 19;
    }
}

impl MapFlags {
    pub const TOFROM: Self = Self::TO.union(Self::FROM);

    /// The flags that only allocate, copy or check the entry's own data.
    pub const ORDINARY: Self = Self::STORAGE
        .union(Self::TOFROM)
        .union(Self::ALWAYS)
        .union(Self::DEL)
        .union(Self::IMPLICIT)
        .union(Self::CLOSE)
        .union(Self::PRESENT);

    /// Leaves out `removed`. An entry that no longer copies becomes `storage`, and one that does
    /// copy stops being so.
    pub fn without(self, removed: Self) -> Self {
        let mut flags = self - removed;
        flags.set(Self::STORAGE, !flags.intersects(Self::TOFROM));
        if flags.contains(Self::STORAGE) {
            flags -= Self::ALWAYS;
        }
        flags
    }
}
