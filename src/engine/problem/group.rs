//! Groups of cases, as one tree that can express every format's scoring.

use serde::Deserialize;

use crate::base::model::Score;

#[derive(Clone, Debug, Default)]
pub(crate) struct Group {
    /// Empty for a group that only joins others, and is not shown.
    pub name: String,
    pub members: Vec<Member>,
    pub aggregation: Aggregation,
    /// The most that it can give, where that is not the sum of full marks.
    pub points: Option<Score>,
    /// It is not run, and gives nothing, unless every case of these groups is accepted.
    pub requires: Vec<usize>,
    /// Members after a rejected one are not run.
    pub stops_at_failure: bool,
    pub acceptance: Acceptance,
    /// Its score does not count in its parent's.
    pub is_unscored: bool,
    /// Nor do its own cases count in the submission's verdict.
    pub is_ignored: bool,
    /// It earns nothing unless it is accepted.
    pub must_be_accepted: bool,
    /// Part credit is rounded down to whole points, and fails the groups that require this one.
    pub is_strict: bool,
    /// Set if the problem's scorer decides its verdict and its score.
    pub scorer_arguments: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Member {
    Case {
        index: usize,
        /// `None` where only the checker knows.
        points: Option<Score>,
        on_failure: Score,
    },
    Group(usize),
}

/// How members' scores make a group's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The group's points if every member has full marks.
    AllOrNothing,
}

/// When a group counts as accepted in its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Acceptance {
    #[default]
    All,
    Any,
    Always,
}

/// How a group's points are earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scoring {
    /// All points if every case has full marks, else none
    #[default]
    #[serde(alias = "pass-fail", alias = "all-or-nothing")]
    All,
    /// Each case earns an equal share
    Sum,
    /// The worst case decides
    Min,
}

/// Which of several failures is the submission's verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Overall {
    #[default]
    First,
    Worst,
}

impl Member {
    pub(super) fn case(index: usize, points: Option<Score>) -> Self {
        Self::Case { index, points, on_failure: Score::default() }
    }
}

impl Group {
    pub fn of_cases(name: &str, cases: &[usize], points: Option<Score>, scoring: Scoring) -> Self {
        let (aggregation, shares) = match scoring {
            Scoring::All => (Aggregation::AllOrNothing, 1),
            Scoring::Min => (Aggregation::Min, 1),
            Scoring::Sum => (Aggregation::Sum, cases.len()),
        };
        let each = points.as_ref().map(|points| points.share(shares));
        let members = cases.iter().map(|index| Member::case(*index, each.clone())).collect();
        Self {
            name: name.to_owned(),
            members,
            aggregation,
            points,
            stops_at_failure: aggregation != Aggregation::Sum,
            ..Self::default()
        }
    }

    /// The places of its own cases, without those of groups within it.
    pub fn cases(&self) -> impl Iterator<Item = usize> {
        self.members.iter().filter_map(|member| match member {
            Member::Case { index, .. } => Some(*index),
            Member::Group(_) => None,
        })
    }

    /// The sum of the first `count` groups.
    pub(super) fn total_of(count: usize) -> Self {
        Self { members: (0..count).map(Member::Group).collect(), ..Self::default() }
    }
}
