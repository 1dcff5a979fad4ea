//! However a spreadsheet saves a roster, it is read the same and written back whole.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Roster;
use crate::base::files::folder_with;

fn saved(rows: &[Vec<String>], separator: u8, is_windows: bool, quotes_all: bool) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator)
        .flexible(true)
        .terminator(if is_windows { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
        .quote_style(if quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary })
        .from_writer(Vec::from(if is_windows { "\u{feff}" } else { "" }));
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn read(text: &str) -> crate::base::error::Result<Roster> {
    Roster::read(&folder_with(&[("r.csv", text)]).path().join("r.csv"), None, &["sum"])
}

proptest! {
    #![proptest_config(Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_way_of_saving_gives_the_same_students_and_places(
        people in prop::collection::vec(("[A-Zé李][a-z,;\" ]{0,6}z", "[a-z,;\t\n\"]{0,5}"), 1..6),
        separator in prop::sample::select(&b",;\t"[..]),
        (is_windows, quotes_all, has_title, ends_line) in any::<(bool, bool, bool, bool)>(),
    ) {
        let mut rows = vec![["Name", "Remark", "ID", "sum"].map(String::from).to_vec()];
        let row = |(number, (name, remark)): (usize, &(String, String))| {
            vec![name.clone(), remark.clone(), format!("0{number}"), "7".to_owned()]
        };
        rows.extend(people.iter().enumerate().map(row));
        rows.splice(0..0, has_title.then(|| vec!["Week 3, group B; all".to_owned()]));
        let text = saved(&rows, separator, is_windows, quotes_all);
        let Roster { sheet, students, targets, .. } =
            read(if ends_line { &text } else { text.trim_end() }).unwrap();
        let names: Vec<_> = students.iter().map(|it| &it.student.name).collect();
        prop_assert_eq!(names, people.iter().map(|(name, _)| name).collect::<Vec<_>>());
        for listed in &students {
            let span = sheet.rows[listed.row].cells[targets[0].column].span.clone();
            prop_assert_eq!(&sheet.text[span], if quotes_all { "\"7\"" } else { "7" });
        }
    }

    #[test]
    fn any_other_text_is_read_or_refused_by_name(
        text in "(Name|ID|Identifier|Participant 1|Grade|é|[,;\t\"\r\n1 ]){0,24}"
    ) {
        if let Err(error) = read(&text) {
            prop_assert!(error.to_string().contains("r.csv"), "{error}");
        }
    }
}
