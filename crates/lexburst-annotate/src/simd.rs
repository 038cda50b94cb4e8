//! Vector instructions, chosen at run time.

/// Runs `work` compiled for the widest vectors that the processor has. Only what is inlined into it gains.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    // The bound matters: a closure that could be called again is reached through a shim that is not inlined.
    pulp::Arch::new().dispatch(work)
}
