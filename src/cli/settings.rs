//! Settings as the words of flags, so that a file and the command line go through one parser.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, Args, Command, FromArgMatches};

use super::advice::Advisor;
use crate::base::error::{Error, Result};

/// By each flag's long name. An empty list takes back what a lower layer has set.
#[derive(Clone, Default)]
pub(super) struct Settings(BTreeMap<String, Vec<OsString>>);

/// A parser for the flags of `T` alone.
pub(super) fn definition<T: Args>() -> Command {
    let bare = Command::new("grade").no_binary_name(true).disable_help_flag(true);
    let mut definition = T::augment_args(bare);
    definition.build();
    definition
}

/// The name of a flag in a file.
pub(super) fn key_of(flag: &Arg) -> String {
    flag.get_long().unwrap_or_default().replace('-', "_")
}

pub(super) fn takes_path(flag: &Arg) -> bool {
    flag.get_value_parser().type_id() == TypeId::of::<PathBuf>()
}

/// Whether it may stand without a value.
pub(super) fn is_switch(flag: &Arg) -> bool {
    flag.get_num_args().is_some_and(|count| count.min_values() == 0)
}

impl Settings {
    /// Those flags of `T` that the user typed.
    pub fn given<T: Args>(advisor: &Advisor) -> Self {
        let mut settings = Self::default();
        for flag in definition::<T>().get_arguments() {
            let values = advisor.values(flag).into_iter();
            let values =
                values.map(|value| flag.get_action().takes_values().then(|| value.to_owned()));
            if values.len() > 0 {
                settings.set(flag, values);
            }
        }
        settings
    }

    /// The flag is given once for each of `values`, and bare for one that is `None`.
    pub fn set(&mut self, flag: &Arg, values: impl IntoIterator<Item = Option<OsString>>) {
        let long = flag.get_long().unwrap_or_default();
        let word = |value: Option<OsString>| {
            let mut word = OsString::from(format!("--{long}"));
            word.extend(value.into_iter().flat_map(|value| ["=".into(), value]));
            word
        };
        self.0.insert(long.to_owned(), values.into_iter().map(word).collect());
    }

    /// `self` wins, but extensions add up, as each is about another student.
    pub fn over(&self, lower: &Self) -> Self {
        let mut all = lower.clone();
        for (long, words) in &self.0 {
            let known = all.0.entry(long.clone()).or_default();
            if long != "extension" {
                known.clear();
            }
            known.extend(words.iter().cloned());
        }
        all
    }

    pub fn parse<T: Args + FromArgMatches>(&self) -> Result<T> {
        let given = definition::<T>().try_get_matches_from(self.0.values().flatten());
        given.and_then(|given| T::from_arg_matches(&given)).map_err(|error| {
            let text = error.to_string();
            let lines = text.lines().take_while(|line| !line.is_empty()).map(str::trim);
            Error::new(lines.collect::<Vec<_>>().join(" ").trim_start_matches("error: "))
        })
    }
}
