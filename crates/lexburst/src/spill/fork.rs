//! Makes spilled arrays behave as the heap does across a fork.
//!
//! A mapping that writes to its file is shared with a child, so each process would see the other's changes,
//! as when a worker scales a matrix in place. Just before a fork, each therefore becomes a private mapping
//! of the same file, whose pages are copied when written. The lock is held meanwhile, or the child might
//! inherit it from a thread that it does not have.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io;
use std::mem::ManuallyDrop;
use std::sync::MutexGuard;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use memmap2::{Mmap, MmapOptions, MmapRaw};

use super::files::{self, Spilled};

unsafe extern "C" {
    fn pthread_atfork(
        before: extern "C" fn(),
        in_parent: extern "C" fn(),
        in_child: extern "C" fn(),
    ) -> c_int;
    fn mremap(old: *mut c_void, old_bytes: usize, new_bytes: usize, flags: c_int, ...) -> *mut c_void;
}

thread_local! {
    /// With no destructor, so that it serves even a thread that is ending.
    static HELD: Cell<Option<ManuallyDrop<MutexGuard<'static, Spilled>>>> = const { Cell::new(None) };
}

/// A private mapping, made while its file is open. It takes addresses, but no memory.
pub(super) struct Standby(Mmap);

impl Standby {
    pub fn of(file: &File) -> io::Result<Self> {
        // SAFETY: it is not read before it takes the place of the only mapping that changes the file.
        unsafe { MmapOptions::new().no_reserve_swap().map_copy_read_only(file) }.map(Self)
    }

    /// Fails only if the system has no memory to promise, and then leaves `shared` as it is.
    fn replace(self, shared: &MmapRaw) {
        /// `MREMAP_MAYMOVE | MREMAP_FIXED`
        const TO_AN_ADDRESS: c_int = 1 | 2;
        let Ok(mut private) = self.0.make_mut() else { return };
        let (from, to, bytes) = (private.as_mut_ptr().cast(), shared.as_mut_ptr().cast(), shared.len());
        // SAFETY: both map the whole of one file, so the array has the same contents before and after, and
        // the move is a single step to other threads.
        if unsafe { mremap(from, bytes, bytes, TO_AN_ADDRESS, to) } == to {
            // `shared` now unmaps it.
            std::mem::forget(private);
        }
    }
}

/// Asks, once, to be told of forks.
pub(super) fn watch() {
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if !IS_WATCHING.swap(true, Relaxed) {
        // SAFETY: the handlers do not unwind, and in the child they only release a lock.
        unsafe { pthread_atfork(before_fork, after_fork, after_fork) };
    }
}

extern "C" fn before_fork() {
    let mut spilled = files::lock();
    for array in spilled.arrays.values_mut() {
        if let Some(standby) = array.standby.take() {
            standby.replace(&array.map);
        }
    }
    HELD.set(Some(ManuallyDrop::new(spilled)));
}

extern "C" fn after_fork() {
    drop(HELD.take().map(ManuallyDrop::into_inner));
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;

    #[test]
    fn an_array_keeps_its_contents_and_a_child_cannot_change_them() {
        const BYTES: usize = (1 << 20) + 5;
        files::prepare();
        let start = files::allocate(BYTES).unwrap();
        let address = start.expose_provenance();
        // SAFETY: the array is so long, and the child touches nothing else.
        unsafe {
            for value in 1..3 {
                start.write_bytes(value, BYTES);
                let in_child = move || {
                    let start = std::ptr::with_exposed_provenance_mut::<u8>(address);
                    let seen = start.add(BYTES - 1).read();
                    start.write_bytes(9, BYTES);
                    if seen == value && files::holds(start) {
                        Ok(())
                    } else {
                        Err(io::ErrorKind::Other.into())
                    }
                };
                assert!(Command::new("true").pre_exec(in_child).status().unwrap().success());
                assert!(std::slice::from_raw_parts(start, BYTES).iter().all(|&byte| byte == value));
            }
        }
        assert!(files::free(start) && !files::holds(start));
    }
}
