//! The tests that a package has for its validators and its checker.

use std::sync::Arc;

use roxmltree::Node;

use super::package::{Package, all, given};
use crate::base::error::Result;
use crate::base::model::{Data, Verdict};
use crate::base::text;
use crate::engine::problem::case::CaseSettings;
use crate::engine::problem::definition::Problem;
use crate::engine::problem::self_test::{Claim, SelfTest};

const SETS: [(&str, &str); 2] =
    [("validator", "assets/validators/validator/testset"), ("checker", "assets/checker/testset")];

impl<'a> Package<'a> {
    /// A test that cannot be read is only a note, as no verdict depends on it.
    pub fn read_self_tests(&self, problem: &mut Problem) {
        let mut unread = Vec::new();
        for (role, path) in SETS {
            for set in all(self.top, path) {
                for (test, number) in all(set, "tests/test").into_iter().zip(1..) {
                    let name = format!("{role} test {number}");
                    match self.self_test(&name, set, test, number) {
                        Ok(test) => problem.authoring.self_tests.push(test),
                        Err(error) => unread.push(format!("{name} ({error})")),
                    }
                }
            }
        }
        if !unread.is_empty() {
            problem.origin.notes.push(format!("not run: {}", text::some_of(&unread)));
        }
    }

    fn self_test(
        &self,
        name: &str,
        set: Node<'a, 'a>,
        test: Node<'a, 'a>,
        number: usize,
    ) -> Result<SelfTest> {
        let file = |element: &str| {
            let pattern = self.needed(set, &format!("{element}-path-pattern"))?;
            match self.numbered(pattern, number)? {
                path if path.is_file() => Ok(Data::File(path)),
                _ => Err(self.mistake(pattern, format_args!("its {element} is missing"))),
            }
        };
        let output = |verdict| {
            Result::<_>::Ok(Claim::Output {
                output: file("output")?,
                answer: file("answer")?,
                verdict,
            })
        };
        let claim = match given(test, "verdict").unwrap_or_default() {
            "valid" => Claim::Input { is_valid: true },
            "invalid" => Claim::Input { is_valid: false },
            "ok" => output(Verdict::Accepted)?,
            "wrong-answer" | "presentation-error" => output(Verdict::WrongAnswer)?,
            "crashed" => output(Verdict::JudgeError)?,
            other => return Err(self.mistake(test, format_args!("`{other}` is not a verdict"))),
        };
        let told = ["testset", "group"]
            .into_iter()
            .filter_map(|key| Some([["--", key].concat(), given(test, key)?.to_owned()]));
        let validator_arguments = [(String::new(), told.flatten().collect())].into();
        let settings = Arc::new(CaseSettings { validator_arguments, ..CaseSettings::default() });
        Ok(SelfTest { name: name.to_owned(), input: file("input")?, settings, claim })
    }
}
