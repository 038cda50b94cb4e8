//! Keeps large arrays in temporary files once they no longer fit the budget.
//!
//! Work that fills many small records at random, such as counting n-grams or gaps, is cut into passes that
//! fit. What remains are long arrays: a vocabulary, the rows of a result, the columns of its table. They
//! are ordinary vectors, in Arrow and in every analysis, so they are spilled where they are allocated. A
//! mapped file costs little while the system has memory to spare, and gives way when it has none.
//!
//! Only the command spills. A program that embeds it keeps the results, and may fork, after which parent and
//! child would share a mapped array and see each other's changes.

mod files;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use lexburst::Context;

/// Smaller allocations are neither counted nor spilled. Those that spilling itself makes are all smaller.
const COUNTED_BYTES: usize = 256 << 10;
/// Arrays below this are often short-lived buffers, for which a file is a heavy cost, so they spill later.
const LONG_BYTES: usize = 4 << 20;
/// Every system aligns a mapping at least so.
const PAGE_BYTES: usize = 4096;

/// The bytes of the counted allocations that are on the heap.
static ON_HEAP: AtomicU64 = AtomicU64::new(0);
/// How far that may rise with an array that is not long, and with one that is.
static LIMITS: [AtomicU64; 2] = [const { AtomicU64::new(u64::MAX) }; 2];

/// The system's allocator, until large arrays have taken their share of a budget.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// Does `work` with the whole process held to [`Context::memory`], and says so if it could not be.
pub(crate) fn within_budget<T>(context: &mut Context, work: impl FnOnce(&mut Context) -> T) -> T {
    // Below this, the buffers that every run needs would each become a file.
    const LEAST_BYTES: u64 = 24 << 20;
    let memory = context.memory;
    files::prepare();
    LIMITS[0].store(memory.percent(65).max(LEAST_BYTES), Relaxed);
    LIMITS[1].store(memory.percent(50), Relaxed);
    let result = work(context);
    LIMITS.iter().for_each(|limit| limit.store(u64::MAX, Relaxed));
    if let Some((folder, cause)) = files::take_failure() {
        context.note(format!(
            "used more than --memory {memory}, as {} could not take a temporary file ({cause}); TMPDIR sets another folder",
            folder.display()
        ));
    }
    result
}

/// Whether an array of so many `bytes` can be on the heap, where it takes the place of `freed`.
fn fits(bytes: usize, freed: usize) -> bool {
    let total = ON_HEAP.load(Relaxed).saturating_sub(freed as u64).saturating_add(bytes as u64);
    total <= LIMITS[usize::from(bytes >= LONG_BYTES)].load(Relaxed)
}

/// How much of an allocation on the heap counts.
fn counted(bytes: usize) -> usize {
    if bytes < COUNTED_BYTES { 0 } else { bytes }
}

/// A counted allocation: in a file if need be and if possible, and otherwise from `heap`.
#[cold]
fn allocate(layout: Layout, heap: impl FnOnce() -> *mut u8) -> *mut u8 {
    if !fits(layout.size(), 0)
        && layout.align() <= PAGE_BYTES
        && let Some(start) = files::allocate(layout.size())
    {
        return start;
    }
    let start = heap();
    ON_HEAP.fetch_add(if start.is_null() { 0 } else { layout.size() as u64 }, Relaxed);
    start
}

// SAFETY: each block is either the system's, and goes back to it with the layout that it came with, or a
// mapping of its own, which is long enough, aligned, zeroed, and held by `files` until it is freed. Nothing
// here unwinds, and what `files` allocates while it is locked is too small to need that lock.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` asks for.
        let heap = || unsafe { System.alloc(layout) };
        if layout.size() < COUNTED_BYTES { heap() } else { allocate(layout, heap) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        let heap = || unsafe { System.alloc_zeroed(layout) };
        if layout.size() < COUNTED_BYTES { heap() } else { allocate(layout, heap) }
    }

    #[inline]
    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        if layout.size() >= COUNTED_BYTES {
            if files::free(start) {
                return;
            }
            ON_HEAP.fetch_sub(layout.size() as u64, Relaxed);
        }
        // SAFETY: the block is not a mapping, so it is the system's.
        unsafe { System.dealloc(start, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, start: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        let (before, after) = (counted(layout.size()), counted(bytes));
        let is_on_heap = before == 0 || !files::holds(start);
        if is_on_heap && (after <= before || fits(after, before)) {
            // SAFETY: the block is the system's.
            let moved = unsafe { System.realloc(start, layout, bytes) };
            if before != after && !moved.is_null() {
                ON_HEAP.fetch_add((after as u64).wrapping_sub(before as u64), Relaxed);
            }
            return moved;
        }
        // SAFETY: the caller promises that the new layout is valid. The blocks are distinct, and each
        // holds what is copied.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(bytes, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(start, layout.size().min(bytes));
                self.dealloc(start, layout);
            }
            moved
        }
    }
}
