//! Measuring how a slow program's time grows with the size of its input.

use std::time::Duration;

use super::trial::Trial;
use crate::base::error::Result;
use crate::base::model::{Time, Verdict};
use crate::input::Description;
use crate::platform::CPU_CLOCK_TICK;

const SMALLEST_SHARE: f64 = 1e-5;
const STEP: f64 = 1.4;
const SEEDS: u64 = 2;
/// Shorter times are mostly noise.
const MEASURABLE_MS: f64 = 5.0 * 1000.0 * CPU_CLOCK_TICK.as_secs_f64();

struct Line {
    slope: f64,
    intercept: f64,
    /// Half the width of the slope's 95% confidence interval.
    uncertainty: f64,
    squared_error: f64,
}

/// Least squares through at least three points.
fn fit(points: &[(f64, f64)]) -> Line {
    let count = points.len() as f64;
    let mean = |part: fn(&(f64, f64)) -> f64| points.iter().map(part).sum::<f64>() / count;
    let (mean_x, mean_y) = (mean(|point| point.0), mean(|point| point.1));
    let spread: f64 = points.iter().map(|(x, _)| (x - mean_x).powi(2)).sum();
    let slope = points.iter().map(|(x, y)| (x - mean_x) * (y - mean_y)).sum::<f64>() / spread;
    let intercept = mean_y - slope * mean_x;
    let squared_error: f64 = points.iter().map(|(x, y)| (y - intercept - slope * x).powi(2)).sum();
    let students_t = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23]
        .get(points.len() - 3)
        .unwrap_or(&2.1);
    Line {
        slope,
        intercept,
        uncertainty: students_t * (squared_error / (count - 2.0) / spread).sqrt(),
        squared_error,
    }
}

pub(super) fn measure(
    trial: &Trial,
    description: &Description,
    budget: Duration,
) -> Result<String> {
    let (judge, engine) = (trial.oracle.judge, trial.oracle.judge.engine);

    let _stage = engine.stage("timing growing inputs", None);
    let limits = trial.limits().nominal;
    let deadline = engine.deadline(budget);
    let mut variable = String::new();
    let mut timings: Vec<(u64, f64)> = Vec::new();
    let mut stopped_at = None;
    let shares = std::iter::successors(Some(SMALLEST_SHARE), |share| {
        (*share < 1.0).then(|| (share * STEP).min(1.0))
    });
    let shares = std::iter::once(0.0).chain(shares);
    'sizes: for share in shares.take_while(|_| !deadline.has_passed()) {
        for seed in 0..SEEDS {
            let Ok(scaled) = description.generate_scaled(seed, share) else { break 'sizes };
            if seed == 0 && timings.last().is_some_and(|(size, _)| *size >= scaled.size) {
                break;
            }
            variable = scaled.variable;
            let case = judge.case_for(scaled.input.into()).to_confirm();
            let result = judge.run_to_end(trial.submission, limits.into(), &case)?.result;
            engine.advance(1);
            if result.verdict == Verdict::TimeLimit {
                stopped_at = Some(scaled.size);
                break 'sizes;
            }
            timings.extend((!result.verdict.is_failure()).then_some((scaled.size, result.cpu_ms)));
        }
    }
    let largest = description.generate_scaled(0, 1.0).ok().map(|scaled| scaled.size);
    Ok(describe(&variable, &timings, stopped_at, largest))
}

fn time(ms: f64) -> Time {
    Time(Duration::from_secs_f64(ms.clamp(0.0, 1e15) / 1000.0))
}

fn describe(
    variable: &str,
    timings: &[(u64, f64)],
    stopped_at: Option<u64>,
    largest: Option<u64>,
) -> String {
    let start_up = timings.iter().map(|(_, ms)| *ms).fold(f64::INFINITY, f64::min);
    let is_usable =
        |(size, ms): &&(u64, f64)| *size > 0 && ms - start_up > MEASURABLE_MS.max(start_up);
    // Of each size, the slowest input counts.
    let mut by_size: Vec<_> = timings.iter().filter(is_usable).collect();
    by_size.sort_by(|one, other| one.0.cmp(&other.0).then(other.1.total_cmp(&one.1)));
    by_size.dedup_by_key(|(size, _)| *size);
    if by_size.len() < 3 {
        return without_rate(variable, timings.last(), stopped_at);
    }
    let against = |scale: fn(f64) -> f64| {
        let point = |(size, ms): &&(u64, f64)| (scale(*size as f64), (ms - start_up).ln());
        fit(&by_size.iter().map(point).collect::<Vec<_>>())
    };
    let (power, exponential) = (against(f64::ln), against(|size| size));
    let mut text;
    if power.slope > 4.0 && exponential.squared_error < power.squared_error {
        let factor = exponential.slope.exp();
        text = format!(
            "time grows exponentially: × {factor:.2} ± {:.2} \
             for each 1 added to {variable} (95% confidence)",
            factor * exponential.uncertainty
        );
    } else {
        let Line { slope, intercept, uncertainty, .. } = power;
        text = format!("time grows like {variable}^{slope:.2} ± {uncertainty:.2} (95% confidence)");
        if let Some(largest) = largest
            && by_size.iter().all(|(size, _)| *size < largest)
        {
            let forecast = time((intercept + slope * (largest as f64).ln()).exp());
            text += &format!("; about {forecast} at {variable} = {largest}");
        }
    }
    text += "\nThese are random inputs. An input of a special shape may take longer.";
    for (size, ms) in &by_size[by_size.len().saturating_sub(5)..] {
        text += &format!("\n  {variable} = {size:<10} {:>8}", time(*ms));
    }
    text
}

/// What can be said when too few sizes took a measurable time.
fn without_rate(variable: &str, last: Option<&(u64, f64)>, stopped_at: Option<u64>) -> String {
    match (last, stopped_at) {
        (Some((size, ms)), Some(stop)) => format!(
            "the time jumps from {} at {variable} = {size} to over the limit at {variable} = \
             {stop}; look for an endless loop or an exponential search",
            time(*ms)
        ),
        (None, Some(stop)) => format!(
            "it runs out of time even at {variable} = {stop}: \
             look for an endless loop, or a read that waits for more input"
        ),
        (Some((size, ms)), None) => format!(
            "a random input with {variable} = {size} takes only {}, so the program is slow only \
             on inputs of a certain shape, or with many data sets",
            time(*ms)
        ),
        (None, None) => "no random input could be timed".to_owned(),
    }
}
