//! Sorts a statement's passages into its sections, and finds its samples.

use std::collections::VecDeque;

use super::markup::{Markup, Passage};
use crate::base::model::{Bytes, MIB};
use crate::base::text::LazyRegex;
use crate::input::statement::Judging;

/// A saved page with its scripts has a few hundred KiB.
pub(crate) const MAX_BYTES: u64 = 4 * MIB;
/// LaTeX holds no scripts or pictures, and takes longer to read.
const MAX_LATEX_BYTES: u64 = MIB;
/// The most text that is read of one section.
const MAX_SECTION_BYTES: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Legend,
    Constraints,
    Input,
    Output,
    Examples,
    SampleInput,
    SampleOutput,
    Other,
}

/// The first that matches a heading decides.
static HEADINGS: [(Section, LazyRegex); 8] = [
    (
        Section::SampleInput,
        LazyRegex::new(r"^(?:(?:sample|example) input|input (?:example|#?\d)|入力例)s?\W*\d*$"),
    ),
    (
        Section::SampleOutput,
        LazyRegex::new(r"^(?:(?:sample|example) output|output (?:example|#?\d)|出力例)s?\W*\d*$"),
    ),
    (
        Section::Constraints,
        LazyRegex::new(r"^(?:(?:input |additional )?constraints?|limits|制約)$"),
    ),
    (
        Section::Input,
        LazyRegex::new(
            r"^(?:(?:the )?input(?: format| specification| description| data)?|入力(?:形式)?)$",
        ),
    ),
    (
        Section::Output,
        LazyRegex::new(
            r"^(?:(?:the )?output(?: format| specification| description| data)?|出力(?:形式)?)$",
        ),
    ),
    (Section::Examples, LazyRegex::new(r"^(?:examples?|samples?|sample tests?|入出力例)\W*\d*$")),
    (
        Section::Legend,
        LazyRegex::new(r"^(?:(?:problem )?(?:statement|description)|problem|task|問題文?)$"),
    ),
    (
        Section::Other,
        LazyRegex::new(concat!(
            r"^(?:notes?|hints?|explanations?|scoring|subtasks?|source|author|interaction|",
            r"partial scores?|部分点)$"
        )),
    ),
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Statement {
    pub title: Option<String>,
    /// Each input with its answer.
    pub samples: Vec<(String, String)>,
    pub judging: Judging,
    pub(in crate::input::statement) legend: Vec<Passage>,
    pub(in crate::input::statement) constraints: Vec<Passage>,
    pub(in crate::input::statement) input: Vec<Passage>,
    /// The output, the notes and so on, which may also promise something about the input.
    pub(in crate::input::statement) elsewhere: Vec<Passage>,
}

impl Passage {
    pub fn text(&self) -> &str {
        let (Self::Heading(text) | Self::Text(text) | Self::Lines(text)) = self;
        text
    }

    /// The section that it begins. A short paragraph can stand for a heading too.
    fn section(&self) -> Option<Section> {
        let title = self.text().trim().trim_end_matches([':', '：']).trim_end_matches("Copy");
        // As in "INPUT FORMAT (from standard input)".
        let title =
            title.split_once(" (").filter(|_| title.ends_with(')')).map_or(title, |it| it.0);
        let title = (title.len() < 40).then(|| title.trim().to_lowercase())?;
        let known = HEADINGS.iter().find(|(_, pattern)| pattern.is_match(&title));
        known.map(|(section, _)| *section)
    }
}

impl Statement {
    pub fn read(source: &str, markup: Markup) -> Result<Self, String> {
        let most = if markup == Markup::Latex { MAX_LATEX_BYTES } else { MAX_BYTES };
        if source.len() as u64 > most {
            return Err(format!("it is larger than {}", Bytes(most)));
        }
        let passages = markup.passages(&source.replace("\r\n", "\n").replace('\r', "\n"));
        let sections = sections(&passages, markup == Markup::Plain);
        let of = |wanted: Section| {
            let mut parts =
                sections.iter().filter(|(it, passages)| *it == wanted && !passages.is_empty());
            // These may go on under a second heading. A second input or output is a translation.
            match wanted {
                Section::Legend | Section::Constraints | Section::Other => {
                    parts.flat_map(|(_, passages)| passages.clone()).collect()
                }
                _ => parts.next().map(|(_, passages)| passages.clone()).unwrap_or_default(),
            }
        };
        let joined =
            |passages: &[Passage]| Vec::from_iter(passages.iter().map(Passage::text)).join("\n");
        let [mut legend, constraints, input, output] =
            [Section::Legend, Section::Constraints, Section::Input, Section::Output].map(of);
        if joined(&constraints).len().max(joined(&input).len()) > MAX_SECTION_BYTES {
            let most = Bytes(MAX_SECTION_BYTES as u64);
            return Err(format!(
                "its section on the input or the constraints is longer than {most}"
            ));
        }
        // A page's menus come before its legend, so the end is what counts.
        legend.drain(..legend.len() - count_fitting(legend.iter().rev()));
        let mut elsewhere = [output.clone(), of(Section::Other)].concat();
        elsewhere.truncate(count_fitting(elsewhere.iter()));
        let is_title = |it: &&Passage| matches!(it, Passage::Heading(_)) && it.section().is_none();
        let prose = [&legend, &constraints, &input, &output].map(|it| joined(it));
        Ok(Self {
            title: passages
                .iter()
                .take_while(|it| it.section().is_none())
                .find(is_title)
                .map(|it| it.text().to_owned()),
            samples: samples(&sections, markup == Markup::Plain),
            judging: Judging::read(&prose.join("\n"), &[&*prose[0], &*prose[3]].join("\n")),
            legend,
            constraints,
            input,
            elsewhere,
        })
    }
}

/// How many of the passages a section has room for.
fn count_fitting<'a>(passages: impl Iterator<Item = &'a Passage>) -> usize {
    let mut bytes = 0;
    let fitting = passages.take_while(|it| {
        bytes += it.text().len();
        bytes <= MAX_SECTION_BYTES
    });
    fitting.count()
}

fn sections(passages: &[Passage], is_plain: bool) -> Vec<(Section, Vec<Passage>)> {
    let mut sections = vec![(Section::Legend, Vec::new())];
    let mut is_among_examples = false;
    for passage in passages {
        let is_label = is_plain || !matches!(passage, Passage::Lines(_));
        let section = match passage.section().filter(|_| is_label) {
            Some(Section::Input) if is_among_examples => Some(Section::SampleInput),
            Some(Section::Output) if is_among_examples => Some(Section::SampleOutput),
            section => section,
        };
        is_among_examples |= section == Some(Section::Examples);
        let Some((current, kept)) = sections.last_mut() else { break };
        let is_sample = matches!(current, Section::SampleInput | Section::SampleOutput);
        match (section, kept.last_mut(), passage) {
            (Some(section), ..) => sections.push((section, Vec::new())),
            // In plain text each line is a passage, and a sample's input may look like prose.
            (None, Some(Passage::Lines(lines)), Passage::Lines(_) | Passage::Text(_))
                if is_plain && (matches!(passage, Passage::Lines(_)) || is_sample) =>
            {
                *lines += &format!("{}\n", passage.text().trim_end());
            }
            (None, None, Passage::Text(line)) if is_plain && is_sample => {
                kept.push(Passage::Lines(format!("{line}\n")));
            }
            _ => kept.push(passage.clone()),
        }
    }
    sections
}

/// A table has both its labels before both its texts, so labels wait in a queue.
fn samples(sections: &[(Section, Vec<Passage>)], is_plain: bool) -> Vec<(String, String)> {
    let (mut labels, mut input, mut samples) = (VecDeque::new(), None, Vec::new());
    for (section, passages) in sections {
        if matches!(section, Section::SampleInput | Section::SampleOutput)
            && labels.back() != Some(section)
        {
            labels.push_back(*section);
        }
        let texts = passages.iter().filter(|it| matches!(it, Passage::Lines(_)));
        for (lines, label) in texts.zip(std::iter::from_fn(|| labels.pop_front())) {
            let text = format!("{}\n", lines.text().trim_end().replace('\u{a0}', " "));
            match label {
                Section::SampleInput => input = Some(text),
                _ => {
                    let answer = if is_plain { without_explanation(&text) } else { text };
                    samples.extend(input.take().map(|input| (input, answer)));
                }
            }
        }
    }
    let mut seen = std::collections::HashSet::new();
    samples.retain(|sample| seen.insert(sample.clone()));
    samples
}

/// In plain text nothing marks where an answer ends. The first sentence after it does, unless the
/// answer is made of sentences itself.
fn without_explanation(answer: &str) -> String {
    let is_sentence = |line: &str| {
        let words =
            line.split_whitespace().filter(|it| it.chars().all(char::is_alphabetic)).count();
        line.trim_end().ends_with('。') || words >= 2 && line.trim_end().ends_with(['.', ':'])
    };
    let is_prose = answer.lines().next().is_some_and(is_sentence);
    answer.split_inclusive('\n').take_while(|line| is_prose || !is_sentence(line)).collect()
}
