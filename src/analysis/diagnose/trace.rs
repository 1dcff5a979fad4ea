//! What a probed program did, read from the events that it wrote among its output.
//!
//! An event is `RS`, a letter, a site's number, `:`, any text and `US`. A program can forge one,
//! but so misleads only its own diagnosis.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;

use crate::base::text;

const EVENT_START: u8 = 0x1e;
const EVENT_END: u8 = 0x1f;
const MAX_VALUES: usize = 8;

#[derive(Default)]
pub(super) struct Trace {
    /// For each site that ran: 1 if it ran once, 2 if two or three times, and 3 if more often.
    pub ran: BTreeMap<usize, u8>,
    /// The sites that ran, in the order of their first runs.
    pub order: Vec<usize>,
    /// Set if the program used up its time.
    pub late: Option<LateHalf>,
    /// Without the events.
    pub output: Vec<u8>,
    /// Where each piece of the output ends, and the site that printed it.
    pieces: Vec<(usize, usize)>,
    /// In the order in which they happened.
    pub faults: Vec<Fault>,
    /// The sites whose results did not fit their types, in order, each with a sentence on that.
    pub overflows: Vec<(usize, String)>,
    /// Such as `i = 10`, at a crash.
    pub values: Vec<String>,
}

/// What happened in the second half of the time.
#[derive(Default)]
pub(super) struct LateHalf {
    pub ran: BTreeSet<usize>,
    /// The loops whose variables changed.
    pub changed: BTreeSet<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    UninitRead {
        site: usize,
    },
    /// `got` is `None` at the end of the input.
    FailedScan {
        site: usize,
        got: Option<usize>,
    },
}

impl Trace {
    pub fn read(printed: &[u8]) -> Self {
        let (mut trace, mut late) = (Self::default(), None::<LateHalf>);
        let mut parts = printed.split(|byte| *byte == EVENT_START);
        trace.output.extend(parts.next().unwrap_or_default());
        for part in parts {
            let Some((letter, site, text, rest)) = split_event(part) else {
                trace.output.push(EVENT_START);
                trace.output.extend(part);
                continue;
            };
            match (letter, &mut late) {
                (b's', _) => {
                    late.iter_mut().for_each(|late| _ = late.ran.insert(site));
                    let runs = trace.ran.entry(site).or_default();
                    trace.order.extend((*runs == 0).then_some(site));
                    *runs = runs.saturating_add(1);
                }
                (b'c', Some(late)) => _ = late.changed.insert(site),
                (b'h', _) => late = Some(LateHalf::default()),
                (b'x', _) => trace.late = late.take(),
                (b'p', _) => trace.end_piece(site),
                (b'u', _) => trace.faults.push(Fault::UninitRead { site }),
                (b'f', _) => trace.faults.push(Fault::FailedScan { site, got: text.parse().ok() }),
                (b'o', _) => trace.overflows.push((site, text::shorten(&text::escape(text), 120))),
                (b'v', _) if trace.values.len() < MAX_VALUES => {
                    trace.values.push(text::shorten(&text::escape(text), 80))
                }
                _ => {}
            }
            trace.output.extend(rest);
        }
        trace
    }

    fn end_piece(&mut self, site: usize) {
        if self.pieces.last().map_or(0, |(end, _)| *end) < self.output.len() {
            self.pieces.push((self.output.len(), site));
        }
    }

    pub fn has_run(&self, site: usize) -> bool {
        self.ran.contains_key(&site)
    }

    /// The site of the first one.
    pub fn uninit_read(&self) -> Option<usize> {
        self.faults.iter().find_map(|fault| match fault {
            Fault::UninitRead { site } => Some(*site),
            Fault::FailedScan { .. } => None,
        })
    }

    /// The site that printed the byte at `offset`.
    pub fn printer_of(&self, offset: usize) -> Option<usize> {
        self.pieces.iter().find(|(end, _)| *end > offset).map(|(_, site)| *site)
    }
}

/// Its letter, site and text, and the output after it.
fn split_event(part: &[u8]) -> Option<(u8, usize, &str, &[u8])> {
    let (event, rest) = part.split_once_str(&[EVENT_END])?;
    let (letter, event) = event.split_first()?;
    let (site, text) = event.to_str().ok()?.split_once(':')?;
    Some((*letter, site.parse().ok()?, text, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `<` and `>` stand for the start and the end of an event.
    fn read(printed: &str) -> Trace {
        Trace::read(printed.replace('<', "\x1e").replace('>', "\x1f").as_bytes())
    }

    #[test]
    fn each_byte_of_the_output_is_given_to_the_site_that_printed_it() {
        let trace = read("<s7:>ab<p7:><s2:><s7:>c<p2:>d");
        assert_eq!((&trace.output[..], &trace.order[..]), (&b"abcd"[..], &[7, 2][..]));
        assert_eq!([0, 1, 2, 3].map(|at| trace.printer_of(at)), [Some(7), Some(7), Some(2), None]);
    }

    #[test]
    fn what_only_looks_like_an_event_stays_in_the_output() {
        assert_eq!(read("a<b<s:>c<s1").output, b"a\x1eb\x1es:\x1fc\x1es1");
    }

    #[test]
    fn the_second_half_of_the_time_counts_only_if_the_time_ran_out() {
        assert!(read("<s1:><h0:><s2:>").late.is_none());
        let late = read("<s1:><c1:><h0:><s2:><c3:><x0:>").late.unwrap();
        assert_eq!((late.ran, late.changed), ([2].into(), [3].into()));
    }
}
