//! `report.html`, in headless Chromium.

use serde_json::{Value, json};

use crate::class::course;
use crate::world::{SUM, World, has, is_root};

const HOSTILE: &str = r#"puts("</script><marquee>"); // <img src=x>"#;

fn drive(world: &World, page: &str) -> Value {
    world.write(
        "driven.html",
        format!("{}<script>{}</script>", world.read(page), include_str!("programs/drive-page.js")),
    );
    let mut browser = std::process::Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    if is_root() {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", world.absolute("profile")));
    let dom = String::from_utf8(
        browser.arg("--dump-dom").arg(world.path("driven.html")).output().unwrap().stdout,
    )
    .unwrap();
    let title = dom
        .split_once("<title>")
        .and_then(|(_, rest)| rest.split_once("</title>"))
        .expect("the page has a title")
        .0;
    let mut pieces = title.split('%');
    let start = pieces.next().unwrap().as_bytes().to_vec();
    let bytes = pieces.fold(start, |bytes, piece| {
        [bytes, hex::decode(&piece[..2]).unwrap(), piece[2..].into()].concat()
    });
    serde_json::from_slice(&bytes).unwrap_or_else(|_| panic!("the script failed: {title}"))
}

#[test]
fn a_class_can_be_sorted_filtered_and_opened_and_all_text_stays_text() {
    if has("chromium") {
        let world = course();
        world.c("class/<img src=x>.c", HOSTILE).c("class/zoe.c", SUM).c("class/bob.c", "oops");
        (0..55).for_each(|student| _ = world.write(&format!("class/s{student}.txt"), ""));
        world.run("grade sum --submissions class --out out").exits(0);
        let mut seen = drive(&world, "out/report.html");
        let blocks = seen["blocks"].take();
        assert!(
            blocks.as_str().unwrap().contains("+ 1   </script><marquee>")
                && blocks.as_str().unwrap().contains("// <img src=x>"),
            "{blocks}"
        );
        let charts = [
            "Score distribution",
            "Cases that most people fail",
            "Time",
            "Memory",
            "Heat map of the students listed above",
        ];
        let expected = json!({
            "first": ["<img src=x>", "bob"], "rows": 50, "secondPage": 8, "charts": charts,
            "best": "zoe", "focus": "sort-1",
            "uncompiled": ["bob"], "isOpen": true, "themeChanged": true,
            "injected": 0, "blocks": null,
        });
        assert_eq!(seen, expected);
    }
}

#[test]
fn one_submission_gets_the_same_page_and_no_other_file_is_overwritten() {
    let world = course();
    world.c("a.c", HOSTILE).run("run sum a.c --report a.c").exits(2).complains("not a report");
    (0..2).for_each(|_| _ = world.run("run sum a.c --report page.html").exits(1));
    if has("chromium") {
        let seen = drive(&world, "page.html");
        assert_eq!(
            (&seen["charts"], &seen["injected"]),
            (&json!(["Time", "Memory", "Heat map"]), &json!(0))
        );
        assert!(seen["blocks"].as_str().unwrap().contains("// <img src=x>"));
    }
}
