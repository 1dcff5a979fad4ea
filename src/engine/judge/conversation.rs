//! Leaving the prompts out of an output and its answer, for a problem that ignores them.

use super::check::Check;
use super::pass::PassRunner;
use super::problem_judge::Judge;
use super::test_case::TestCase;
use crate::base::error::Result;
use crate::base::model::Data;
use crate::base::text;
use crate::engine::compare::{Conversation, Reach, readings_of_answer, without_guessed_prompts};
use crate::engine::program::Program;
use crate::platform::READ_MARKER_LIBRARY;

/// Nobody types a longer input. Each word of an input costs a marked run several system calls.
const MAX_INPUT_BYTES: u64 = 64 << 10;
const MAX_OUTPUT_BYTES: u64 = 4 << 20;

impl PassRunner<'_> {
    /// The output of one more run, with a mark at each read. It is empty if that cannot be had.
    fn marked_output(&self, program: &Program, input: &Data) -> Result<Vec<u8>> {
        let is_typed = input.len()? <= MAX_INPUT_BYTES;
        let Some(library) = READ_MARKER_LIBRARY.filter(|_| is_typed) else { return Ok(Vec::new()) };
        let library = self.judge.engine.store().file("read_marker.so", library)?;
        let program = &program.clone().with_library(library).with_variable("PYTHONUNBUFFERED", 1);
        let mut limits = self.judge.run_limits_for(program);
        limits.nominal.output = Some(MAX_OUTPUT_BYTES);
        PassRunner { program, limits, server_plan: None, ..*self }.run(input)?.output.bytes()
    }

    /// How the reference converses on the case, if there is a reference.
    fn model_conversation(&self, input: &Data) -> Result<Option<Conversation>> {
        let Some(reference) = &self.judge.prompting_reference else { return Ok(None) };
        let store = self.judge.engine.store();
        let key = reference.identity.of("conversation").with(self.case.identity()?);
        let marked = match store.recall(key) {
            Some(marked) => marked,
            None => {
                let marked = self.marked_output(reference, input)?;
                store.remember(key, &marked).map(|()| marked)?
            }
        };
        Ok(Some(Conversation::read(&marked)))
    }
}

impl Check<'_> {
    /// The ways to read `answer` without prompts, the likeliest last. `known` are a program's.
    fn answer_readings(&self, answer: &Data, mut known: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        let model = self.runner.map(|it| it.model_conversation(&self.input.loaded)).transpose()?;
        if let Some(model) = model.flatten().filter(Conversation::has_reads) {
            if self.case.settings.comparison.check(answer, &model.output().into())?.is_none() {
                return Ok(vec![model.without_prompts(Reach::Requests)]);
            }
            known.extend(model.prompts());
        }
        let input = self.input.loaded.start(MAX_INPUT_BYTES)?;
        Ok(readings_of_answer(&text::unix(&answer.bytes()?), &input, &known))
    }

    /// The answer and the output without prompts: a pair that matches, or else the likeliest.
    pub(super) fn without_prompts(&self, answer: &Data, output: &Data) -> Result<(Data, Data)> {
        let marked = self.runner.map(|it| it.marked_output(it.program, &self.input.loaded));
        let talk = Conversation::read(&marked.transpose()?.unwrap_or_default());
        let (printed, settings) = (output.bytes()?, &self.case.settings);
        let is_seen = talk.has_reads() && talk.output() == printed;
        let known = if is_seen { talk.prompts() } else { Vec::new() };
        let mut answers = self.answer_readings(answer, known)?;
        answers.insert(0, answer.bytes()?);
        let mut likeliest = None;
        for answer in answers.into_iter().rev() {
            let reaches = [Reach::Requests, Reach::Opening, Reach::OpenLines, Reach::LastLines];
            let outputs = match is_seen {
                true => reaches.map(|reach| talk.without_prompts(reach)).into(),
                false => vec![without_guessed_prompts(&answer, &printed)],
            };
            let answer = Data::from(answer);
            for output in outputs.into_iter().map(Data::from) {
                if settings.comparison.check(&answer, &output)?.is_none() {
                    return Ok((answer, output));
                }
                likeliest.get_or_insert((answer.clone(), output));
            }
        }
        Ok(likeliest.unwrap_or((answer.clone(), output.clone())))
    }
}

impl Judge<'_> {
    /// The case's answer for someone who has no reference to tell its prompts by.
    pub fn answer_without_prompts(&self, case: &TestCase) -> Result<Option<Data>> {
        let is_cancelled = &|| self.engine.is_cancelled();
        let mut check = Check::new(self, case)?;
        let (Some(program), Some(answer)) = (&self.prompting_reference, &check.answer) else {
            return Ok(case.answer.clone());
        };
        let limits = self.run_limits_for(program);
        let answer = answer.loaded.clone();
        check.runner = Some(PassRunner {
            judge: self,
            program,
            limits,
            case,
            is_cancelled,
            server_plan: None,
        });
        let read = || check.answer_readings(&answer, Vec::new());
        let likeliest = self.engine.executor().shared(read).0?.pop();
        Ok(likeliest.map(Data::from).or(case.answer.clone()))
    }
}
