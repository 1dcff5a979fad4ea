//! What a checker's ending means.

use crate::base::model::Credit;
use crate::engine::judge::protocol::{Feedback, icpc, testlib};
use crate::engine::judge::verdict::Judgement;
use crate::engine::problem::{Scale, ScoreFile};
use crate::platform::Termination::Exited;

fn in_short(decided: Result<Judgement, String>) -> String {
    let Ok(Judgement { verdict, credit, .. }) = decided else { return "fault".to_owned() };
    match credit {
        Credit::Full => verdict.to_string(),
        Credit::Fraction(share) => format!("{verdict} × {share}"),
        Credit::Points(points) => format!("{verdict} = {points}"),
    }
}

#[test]
fn testlib_decides_by_exit_code_and_words() {
    for (code, said, scale, expected) in [
        (0, "ok", Scale::Fraction, "AC"),
        (1, "wrong answer", Scale::Fraction, "WA"),
        (1, "Traceback (most recent call last):", Scale::Fraction, "fault"),
        (3, "FAIL", Scale::Fraction, "fault"),
        (7, "points 0.25", Scale::Fraction, "AC × 0.25"),
        (7, "points 25", Scale::Percent, "AC × 0.25"),
        (7, "points 25", Scale::Absolute, "AC = 25"),
        (7, "points 25", Scale::Fraction, "fault"),
        (7, "points 0", Scale::Fraction, "WA"),
        (80, "partially correct (30)", Scale::Fraction, "AC × 0.3"),
    ] {
        assert_eq!(in_short(testlib(Exited(code), said.as_bytes(), scale)), expected, "{said}");
    }
}

#[test]
fn icpc_decides_by_exit_code_and_score_file() {
    for (code, score, rule, expected) in [
        (42, None, ScoreFile::Optional, "AC"),
        (43, None, ScoreFile::Optional, "WA"),
        (0, None, ScoreFile::Optional, "fault"),
        (42, Some("7.5"), ScoreFile::Optional, "AC = 7.5"),
        (42, Some("7.5"), ScoreFile::Forbidden, "fault"),
        (42, None, ScoreFile::Required, "fault"),
        (43, Some("1"), ScoreFile::Optional, "fault"),
    ] {
        let feedback = Feedback { score: score.map(Vec::from), ..Feedback::default() };
        assert_eq!(in_short(icpc(Exited(code), &feedback, &rule)), expected, "{code} {score:?}");
    }
}
