//! What becomes of the command when the system refuses it memory.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

/// Ends with a message and status 1 where Rust would abort.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn or_refuse(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        let message = "error: the system has no more memory for this job; \
                       use fewer members or threads, or raise the system's limit\n";
        _ = std::io::stderr().write_all(message.as_bytes());
        std::process::exit(1);
    }
    memory
}

// SAFETY: each call is passed on to the system's allocator as it is, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        or_refuse(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        or_refuse(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        or_refuse(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller makes the same promises.
        unsafe { System.dealloc(memory, layout) }
    }
}
