//! What the probes in a Rust submission call. Its events are those of `runtime.c`.
//!
//! This file is built with the submission, and is no module of `grader`.

use std::convert::TryFrom;
use std::io::Write;
use std::sync::atomic::{AtomicU32, AtomicU8, Ordering::Relaxed};
use std::sync::OnceLock;
use std::time::Instant;

const SITES: usize = 1 << 16;
const STEPS_PER_LOOK: u32 = 1 << 12;
const COUNTED_RUNS: u8 = 4;
const UNREAD: u32 = u32::MAX;

#[allow(clippy::declare_interior_mutable_const)]
const ZERO: AtomicU8 = AtomicU8::new(0);
static RUNS: [AtomicU8; SITES] = [ZERO; SITES];
static STEPS: AtomicU32 = AtomicU32::new(0);
static HALVES_USED: AtomicU32 = AtomicU32::new(0);
static EDIT: AtomicU32 = AtomicU32::new(UNREAD);
static STARTED: OnceLock<Instant> = OnceLock::new();

fn setting(name: &str) -> u32 {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(0)
}

/// The number of the edit that is switched on.
pub fn edit() -> u32 {
    if EDIT.load(Relaxed) == UNREAD {
        EDIT.store(setting("GRADER_EDIT"), Relaxed);
    }
    EDIT.load(Relaxed)
}

fn emit(event: char, site: usize, text: &str) {
    let mut out = std::io::stdout();
    let _ = write!(out, "\x1e{}{}:{}\x1f", event, site, text).and_then(|()| out.flush());
}

pub fn step(site: usize) {
    if RUNS[site].load(Relaxed) < COUNTED_RUNS && RUNS[site].fetch_add(1, Relaxed) != 2 {
        emit('s', site, "");
    }
    if STEPS.fetch_add(1, Relaxed) & (STEPS_PER_LOOK - 1) != 0 {
        return;
    }
    let halves = HALVES_USED.load(Relaxed) + 1;
    let allowed = u128::from(setting("GRADER_TRACE_MS") / 2 * halves);
    if STARTED.get_or_init(Instant::now).elapsed().as_millis() > allowed {
        emit(if halves == 1 { 'h' } else { 'x' }, 0, "");
        if halves > 1 {
            std::process::exit(0);
        }
        HALVES_USED.store(halves, Relaxed);
        RUNS.iter().for_each(|runs| runs.store(0, Relaxed));
    }
}

pub fn printed(site: usize) {
    emit('p', site, "");
}

/// What `as` can convert to an integer.
pub trait Number: Copy {
    fn widened(self) -> i128;
}

macro_rules! numbers {
    ($($name:ty)*) => {
        $(impl Number for $name {
            fn widened(self) -> i128 {
                self as i128
            }
        })*
    };
}

numbers!(i8 u8 i16 u16 i32 u32 i64 u64 i128 u128 isize usize f32 f64 char bool);

pub fn narrowed<Target: TryFrom<i128>, Value: Number>(site: usize, value: Value) -> Value {
    if Target::try_from(value.widened()).is_err() && RUNS[site].swap(1, Relaxed) == 0 {
        let name = std::any::type_name::<Target>();
        emit('o', site, &format!("{} does not fit in {}", value.widened(), name));
    }
    value
}
