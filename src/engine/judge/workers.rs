//! The threads that all parallel work shares, and the flag that calls it off.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::error::{Context, Error, Result, once};

pub(crate) struct Workers {
    /// `None` means one for each core.
    jobs: Option<NonZero<usize>>,
    /// Started on first use, which a single case never comes to.
    pool: OnceLock<Result<ThreadPool>>,
    cancelled: Arc<AtomicBool>,
}

impl Workers {
    pub(super) fn new(jobs: Option<NonZero<usize>>, cancelled: Arc<AtomicBool>) -> Self {
        Self { jobs, pool: OnceLock::new(), cancelled }
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Runs `worker` on every thread, or on `most` of them.
    ///
    /// Workers may call this again. Threads that are free then join the inner job, so one queue
    /// keeps every core busy to the end.
    pub fn on_every_thread(&self, most: usize, worker: impl Fn() + Sync) -> Result<()> {
        if most <= 1 {
            worker();
            return Ok(());
        }
        let build = || {
            ThreadPoolBuilder::new()
                .num_threads(self.jobs.map_or(0, NonZero::get))
                .build()
                .context("cannot start threads")
        };
        let pool = once(&self.pool, build)?;
        pool.scope(|scope| {
            (0..pool.current_num_threads().min(most)).for_each(|_| scope.spawn(|_| worker()))
        });
        Ok(())
    }

    /// Does `work` for each item in parallel, starting them in order. After an error none is
    /// started, and the earliest error is returned.
    pub fn map<I: Sync, T: Send + Sync>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
        let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        self.on_every_thread(items.len(), || {
            while !has_failed.load(Relaxed) && !self.is_cancelled() {
                let index = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(index) else { break };
                has_failed.fetch_or(results[index].get_or_init(|| work(item)).is_err(), Relaxed);
            }
        })?;
        results
            .into_iter()
            .map(|result| result.into_inner().unwrap_or_else(|| Err(Error::cancelled())))
            .collect()
    }
}
