//! What a statement says about judging: its limits, its tolerance, and whether answers vary.

use std::time::Duration;

use crate::base::model::MIB;
use crate::base::text::LazyRegex;

/// HDU writes `2000/1000 MS (Java/Others)`, so the last number counts.
static TIME: LazyRegex = LazyRegex::new(concat!(
    r"(?i)(?:time limit|時間制限)[^\d]{0,24}(?:\d+/)?(\d+(?:\.\d+)?)\W*",
    r"(ms|milli|s\b|sec|秒)"
));
static MEMORY: LazyRegex =
    LazyRegex::new(r"(?i)(?:memory limit|メモリ制限)[^\d]{0,24}(?:\d+/)?(\d+)\W*([kmg])");
static TOLERANCE: LazyRegex = LazyRegex::new(concat!(
    r"(?i)(?:error|absolute or relative|relative or absolute|誤差)[^。]{0,160}?",
    r"(?:10\s*\^\s*\{?\s*[-−]\s*|1e-0?)(\d\d?)"
));
static SEVERAL_ANSWERS: LazyRegex = LazyRegex::new(concat!(
    r"(?i)(?:print|output) any\b|any (?:one )?of (?:them|these)|in any order|",
    r"(?:multiple|several|many|more than one) (?:\w+ ){0,2}(?:answers?|solutions?)|",
    r"どれを出力|いずれを出力|どの.{0,12}出力しても"
));
static INTERACTIVE: LazyRegex = LazyRegex::new(
    r"(?i)interactive (?:problem|task)|(?:problem|task) is interactive|インタラクティブ",
);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Judging {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    /// The largest error that an answer may have.
    pub tolerance: Option<f64>,
    pub has_several_answers: bool,
    pub is_interactive: bool,
}

impl Judging {
    /// `all` is the statement's whole text, and `output` its section on the output.
    pub(super) fn read(all: &str, output: &str) -> Self {
        let time = TIME.captures(all).and_then(|found| {
            let unit = if found[2].to_lowercase().starts_with('m') { 0.001 } else { 1.0 };
            Duration::try_from_secs_f64(found[1].parse::<f64>().ok()? * unit).ok()
        });
        let memory = MEMORY.captures(all).and_then(|found| {
            let unit = match &*found[2].to_lowercase() {
                "k" => 1 << 10,
                "m" => MIB,
                _ => MIB << 10,
            };
            found[1].parse::<u64>().ok()?.checked_mul(unit)
        });
        let tolerance =
            TOLERANCE.captures(all).and_then(|it| format!("1e-{}", &it[1]).parse().ok());
        Self {
            time: time.filter(|time| !time.is_zero()),
            memory: memory.filter(|bytes| *bytes > 0),
            tolerance,
            has_several_answers: SEVERAL_ANSWERS.is_match(output),
            is_interactive: INTERACTIVE.is_match(all),
        }
    }
}
