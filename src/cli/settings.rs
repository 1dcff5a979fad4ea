//! Makes a flag for each key of a struct of settings.

use std::ffi::{OsStr, OsString};
use std::ops::Deref;

use clap::builder::{OsStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};

use crate::base::error::{Error, Result};
use crate::base::settings::{Key, Settings};

/// The settings that `-h` shows. `--help` shows them all.
const COMMON: &str = "time_limit memory_limit compare tolerance case checker reference input \
                      submissions out roster due late_penalty cross_check explain weight";

/// The settings `T` as the command line gives them.
pub(super) struct Flags<T> {
    settings: T,
    given: Vec<(&'static str, Vec<OsString>)>,
}

impl<T: Settings> Flags<T> {
    /// Replaces each of `settings` that has been given as a flag.
    pub fn over(&self, mut settings: T) -> Result<T> {
        for (key, values) in &self.given {
            settings.set(key, values).map_err(Error::new)?;
        }
        Ok(settings)
    }
}

impl<T> Deref for Flags<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.settings
    }
}

fn flag<T: Settings>(key: Key) -> Arg {
    let flag = Arg::new(key.name)
        .long(key.name.replace('_', "-"))
        .help(key.help)
        .help_heading(key.heading)
        .hide_short_help(!COMMON.split(' ').any(|name| name == key.name));
    let Some(value) = key.value else { return flag.action(ArgAction::SetTrue) };
    let action = if key.is_list { ArgAction::Append } else { ArgAction::Set };
    let hint = if key.is_path { ValueHint::AnyPath } else { ValueHint::Unknown };
    let mut flag = flag.value_name(value).action(action).value_hint(hint);
    if let Some(implied) = key.implied {
        flag = flag.num_args(0..=1).require_equals(true).default_missing_value(implied);
    }
    flag = if key.choices.is_empty() {
        let check = move |text| T::default().set(key.name, &[text]);
        flag.value_parser(OsStringValueParser::new().try_map(check))
    } else {
        let words = key.choices.iter().map(|(word, help)| PossibleValue::new(word).help(help));
        flag.value_parser(PossibleValuesParser::new(words)).ignore_case(true)
    };
    match key.name {
        "time_limit" => flag.short('t'),
        "memory_limit" => flag.short('m'),
        "reference" => flag.visible_alias("solution"),
        "compiler_flags" => flag.allow_hyphen_values(true),
        _ => flag,
    }
}

impl<T: Settings> clap::Args for Flags<T> {
    fn augment_args(command: Command) -> Command {
        command.args(T::keys().into_iter().map(flag::<T>))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Settings> clap::FromArgMatches for Flags<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = T::keys().into_iter().map(|key| {
            (key.name, Vec::from_iter(typed(matches, key.name).into_iter().map(OsString::from)))
        });
        let given = given.filter(|(_, values)| !values.is_empty()).collect();
        let flags = Self { settings: T::default(), given };
        let invalid = |error| clap::Error::raw(clap::error::ErrorKind::InvalidValue, error);
        Ok(Self { settings: flags.over(T::default()).map_err(invalid)?, ..flags })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// What the user wrote for an argument. A default value does not count.
pub(super) fn typed<'a>(matches: &'a ArgMatches, id: &str) -> Vec<&'a OsStr> {
    let is_typed = matches.value_source(id) == Some(clap::parser::ValueSource::CommandLine);
    matches.get_raw(id).filter(|_| is_typed).into_iter().flatten().collect()
}
