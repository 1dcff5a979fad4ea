//! Where generated inputs come from.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::base::error::{Result, bail};
use crate::base::model::{Data, ProgramSpec, Purpose};
use crate::base::text;
use crate::engine::generate::{CacheUse, DataMaker};
use crate::engine::judge::Judge;
use crate::engine::problem::{Generator, InputDescription, Problem, Recipe};
use crate::input::Description;
use crate::input::call::Signatures;

pub(crate) enum InputSource<'a> {
    /// A program that prints an input, given a seed.
    Generator(Box<DataMaker<'a>>, &'a ProgramSpec),
    Written(&'a InputDescription),
    Guessed(Description),
    /// Calls like the problem's own.
    Calls(Arc<Signatures>),
}

/// Notices a source that ignores its seed.
#[derive(Default)]
pub(crate) struct Variety {
    first: OnceLock<blake3::Hash>,
    has_varied: AtomicBool,
    has_repeated: AtomicBool,
}

impl Variety {
    pub fn add(&self, input: &Data) -> Result<()> {
        if !self.has_varied() {
            let digest = input.digest()?;
            if self.first.set(digest).is_err() {
                let is_same = self.first.get() == Some(&digest);
                if is_same { &self.has_repeated } else { &self.has_varied }.store(true, Relaxed);
            }
        }
        Ok(())
    }

    pub fn has_varied(&self) -> bool {
        self.has_varied.load(Relaxed)
    }

    pub(super) fn only_repeats(&self) -> bool {
        self.has_repeated.load(Relaxed) && !self.has_varied()
    }
}

impl<'a> InputSource<'a> {
    /// The `generator`, or else the problem's description. `None` if one must be guessed.
    pub fn given(judge: &'a Judge, generator: Option<&'a ProgramSpec>) -> Result<Option<Self>> {
        let Some(spec) = generator else {
            return Ok(judge.problem.authoring().description.as_deref().map(Self::Written));
        };
        let mut maker = DataMaker::new(judge, CacheUse::Refresh);
        maker.purpose = Purpose::Search;
        let maker = maker.with_programs("generator", std::iter::once(spec))?;
        Ok(Some(Self::Generator(Box::new(maker), spec)))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Generator(_, spec) => format!("the generator {spec}"),
            Self::Written(_) => "the description".to_owned(),
            Self::Guessed(_) => "the guessed description".to_owned(),
            Self::Calls(_) => "the guess from the problem's calls".to_owned(),
        }
    }

    pub(super) fn description(&self) -> Option<&Description> {
        match self {
            Self::Generator(..) | Self::Calls(_) => None,
            Self::Written(written) => Some(&written.parsed),
            Self::Guessed(description) => Some(description),
        }
    }

    /// `None` if a guessed description cannot be met in this round.
    pub fn input(
        &self,
        problem: &Problem,
        seed: u64,
        round: u64,
        is_small: bool,
    ) -> Result<Option<Data>> {
        let generate = if is_small { Description::generate_small } else { Description::generate };
        Ok(match self {
            Self::Generator(maker, spec) => {
                let generator = Generator::Program((*spec).clone());
                let input =
                    maker.input(&Recipe::seeded(generator, &[], seed.wrapping_add(round)))?;
                // If the two disagree, the description would shrink the input wrongly.
                if let Some(written) = &problem.authoring().description
                    && let Err(why) = written.parsed.validate_loosely(&text::unix(&input.bytes()?))
                {
                    bail!("the generator {spec} made an input that is not valid: {why}");
                }
                Some(input)
            }
            Self::Written(description) => {
                let input = generate(&description.parsed, seed, round);
                Some(input.map_err(|error| description.locate(&error))?.into())
            }
            Self::Guessed(description) => generate(description, seed, round).ok().map(Data::from),
            Self::Calls(_) => None,
        })
    }
}
