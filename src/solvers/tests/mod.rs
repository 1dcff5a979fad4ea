//! Tests of the built-in solvers and generators, and the helpers that they share.

mod agreement;
mod dialogue;
mod drawing;
mod generated;
mod parsing;

use super::{Filter, family};

fn solver(id: &str, name: &str) -> Filter {
    let mut solvers = family(id).unwrap().solvers.iter();
    solvers.find(|solver| solver.name == name).unwrap().run
}

fn generated(id: &str, name: &str, seed: u64) -> String {
    let mut generators = family(id).unwrap().generators.iter();
    let generator = generators.find(|generator| generator.name == name);
    (generator.unwrap().run)(seed)
}

/// The output, or the error's message.
fn run(filter: Filter, input: impl AsRef<[u8]>) -> Result<String, String> {
    let mut output = Vec::new();
    filter(&mut input.as_ref(), &mut output).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(output).unwrap())
}
