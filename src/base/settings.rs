//! Typed settings that both a file and the command line can fill in.
//!
//! `settings!` declares a struct together with its [`Key`]s. The flags, the keys of a file and the
//! file's JSON Schema all come from those keys, so they cannot differ.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use super::text;

pub(crate) trait Settings: Clone + Default + 'static {
    fn keys() -> Vec<Key>;

    /// Replaces one setting. An empty list of `values` unsets it. Other structs' keys are ignored.
    fn set(&mut self, key: &str, values: &[OsString]) -> Result<(), String>;

    fn key(name: &str) -> Option<Key> {
        Self::keys().into_iter().find(|key| key.name == name)
    }
}

/// The name of a setting, and how its value is written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Key {
    pub name: &'static str,
    pub help: &'static str,
    /// The group of settings that it is listed under.
    pub heading: &'static str,
    /// What the help calls the value, such as `TIME`. A switch has no value.
    pub value: Option<&'static str>,
    /// The value that is meant when the setting is only switched on.
    pub implied: Option<&'static str>,
    pub is_list: bool,
    pub is_path: bool,
    /// If the value is one of a few words, each word with its help.
    pub choices: &'static [(&'static str, &'static str)],
}

type Parse<T> = Box<dyn Fn(&OsStr) -> Result<T, String>>;

/// How one value is written and read.
pub(crate) struct Syntax<T>(Key, Parse<T>);

pub(crate) fn value<T, E: ToString>(
    name: &'static str,
    parse: impl Fn(&str) -> Result<T, E> + 'static,
) -> Syntax<T> {
    let parse = move |text: &OsStr| {
        parse(text.to_str().ok_or("it is not UTF-8")?).map_err(|error| error.to_string())
    };
    Syntax(Key { value: Some(name), ..Key::default() }, Box::new(parse))
}

pub(crate) fn switch() -> Syntax<bool> {
    let Syntax(_, parse) = value("", |text| text.parse().or(Err("expected true or false")));
    Syntax(Key { implied: Some("true"), ..Key::default() }, parse)
}

pub(crate) fn path(name: &'static str) -> Syntax<PathBuf> {
    let parse = |text: &OsStr| (!text.is_empty()).then(|| text.into()).ok_or("it is empty".into());
    Syntax(Key { value: Some(name), is_path: true, ..Key::default() }, Box::new(parse))
}

/// `choices` has a word and its help for each of `meanings`.
pub(crate) fn choice<T: Copy + 'static, const N: usize>(
    name: &'static str,
    meanings: [T; N],
    choices: &'static [(&'static str, &'static str); N],
) -> Syntax<T> {
    let Syntax(key, parse) = value(name, move |text| {
        let place = choices.iter().position(|(word, _)| word.eq_ignore_ascii_case(text));
        let words = choices.map(|(word, _)| word);
        let hint = text::did_you_mean(text, words);
        place.map(|it| meanings[it]).ok_or(format!("expected one of {}{hint}", words.join(", ")))
    });
    Syntax(Key { choices, ..key }, parse)
}

impl<T> Syntax<T> {
    /// Lets the value be left out, which then means `implied`.
    pub fn or(self, implied: &'static str) -> Self {
        Self(Key { implied: Some(implied), ..self.0 }, self.1)
    }

    pub fn read(&self, values: &[OsString]) -> Result<Vec<T>, String> {
        values.iter().map(|value| self.1(value)).collect()
    }
}

/// The type of a setting: a switch, one optional value, or a list.
pub(crate) trait Field {
    type Value;
    const IS_LIST: bool = false;

    fn assign(&mut self, values: Vec<Self::Value>);

    fn key(syntax: Syntax<Self::Value>) -> Key {
        Key { is_list: Self::IS_LIST, ..syntax.0 }
    }
}

impl Field for bool {
    type Value = Self;

    fn assign(&mut self, values: Vec<Self>) {
        *self = values.last() == Some(&true);
    }
}

impl<T> Field for Option<T> {
    type Value = T;

    fn assign(&mut self, mut values: Vec<T>) {
        *self = values.pop();
    }
}

impl<T> Field for Vec<T> {
    type Value = T;
    const IS_LIST: bool = true;

    fn assign(&mut self, values: Vec<T>) {
        *self = values;
    }
}

impl<A: Settings, B: Settings> Settings for (A, B) {
    fn keys() -> Vec<Key> {
        [A::keys(), B::keys()].concat()
    }

    fn set(&mut self, key: &str, values: &[OsString]) -> Result<(), String> {
        self.0.set(key, values).and(self.1.set(key, values))
    }
}

/// Each field's name is its key, its doc comment is its help, and a [`Syntax`] follows the `=`.
/// The fields after a `;` are not settings.
macro_rules! settings {
    (
        $(#[$about:meta])* struct $name:ident under $heading:literal {
            $(#[doc = $help:literal] $key:ident: $type:ty = $syntax:expr,)*
            $(; $(#[$note:meta])* $other:ident: $other_type:ty,)*
        }
    ) => {
        $(#[$about])*
        #[derive(Clone, Default)]
        pub(crate) struct $name {
            $(pub $key: $type,)*
            $($(#[$note])* pub $other: $other_type,)*
        }

        impl $crate::base::settings::Settings for $name {
            fn keys() -> Vec<$crate::base::settings::Key> {
                vec![$($crate::base::settings::Key {
                    name: stringify!($key),
                    help: $help.trim(),
                    heading: $heading,
                    ..<$type as $crate::base::settings::Field>::key($syntax)
                }),*]
            }

            fn set(&mut self, key: &str, values: &[std::ffi::OsString]) -> Result<(), String> {
                use $crate::base::settings::Field;
                match key {
                    $(stringify!($key) => self.$key.assign($syntax.read(values)?),)*
                    _ => {}
                }
                Ok(())
            }
        }
    };
}
pub(crate) use settings;
