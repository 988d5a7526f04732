//! The attributes that one pass leaves for others.

/// On a deferred construct whose data a pass has made sure to outlive it.
pub const PREPARED: &str = "offload_opt.prepared";
