//! How the engine's choices are spelt on the command line.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::engine::compare::Mode;
use crate::engine::problem::{Protocol, Scale, Scoring};
use crate::workflows::class::AttemptChoice;
use crate::workflows::scaffold::Kind;

/// Gives each variant its word and its help. One that is neither there nor among those after
/// `except`, which only loaders choose, does not compile.
macro_rules! words {
    (
        $type:ty { $($variant:ident = $word:literal: $help:literal,)* }
        $(except $($hidden:ident),*)?
    ) => {
        impl ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),*]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($word).help($help),)*
                    $($(Self::$hidden => return None,)*)?
                })
            }
        }
    };
}

words!(Mode {
    Tokens = "tokens": "The same words, with any whitespace between them",
    Lines = "lines": "The same lines, apart from trailing whitespace and blank lines at the end",
    Exact = "exact": "The same bytes",
});

words!(Protocol {
    Testlib = "testlib": "`checker IN OUT ANS`; exit 0 accepts, 1 or 2 rejects",
    Icpc = "icpc": "`checker IN ANS FEEDBACK/ < OUT`; exit 42 accepts, 43 rejects",
    Cms = "cms": "`checker IN ANS OUT`; it prints a score from 0 to 1",
} except Hydro, ExitCode);

words!(Scale {
    Fraction = "fraction": "A share of the case's points, from 0 to 1",
    Percent = "percent": "A share from 0 to 100",
    Absolute = "absolute": "The points themselves",
});

words!(Scoring {
    All = "all": "All points if every case has full marks, else none",
    Sum = "sum": "Each case earns an equal share",
    Min = "min": "The worst case decides",
});

words!(Kind {
    Plain = "plain": "The output is compared with one right answer",
    Checker = "checker": "Many outputs are right, and a program decides",
    Interactive = "interactive": "The submission talks to a program",
});

words!(AttemptChoice {
    Latest = "latest": "The last that was handed in",
    Best = "best": "For each problem, the one with the most points after any late penalty",
});
