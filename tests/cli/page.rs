//! `report.html`, used in a browser as a teacher would.

use serde_json::json;

use crate::browser::Browser;
use crate::class::course;
use crate::world::{SUM, World, has};

const HOSTILE: &str = r#"puts("</script><marquee>"); // <img src=x>"#;
/// It goes wrong only on the last of `many`'s cases.
const LATE_SLIP: &str = r#"int a, b; scanf("%d %d", &a, &b); fputs("a debugging line", stderr);
    printf("%d%s\n", a + b, a == 44 ? "0000000000000000000000000000000000000009" : "");"#;

/// The problem `many` has 45 cases.
fn with_many() -> World {
    let world = course();
    for number in 0..45 {
        world.case(
            &format!("many/long-name-{number}"),
            format!("{number} 1\n"),
            format!("{}\n", number + 1),
        );
    }
    world
}

/// Sixty students on two problems.
fn class() -> Option<(Browser, World)> {
    let world = has("chromium").then(with_many)?;
    for student in 0..54 {
        world.c(&format!("class/s{student}/many.c"), if student < 3 { LATE_SLIP } else { SUM });
    }
    world.c("class/Émile/sum.c", SUM).c("class/Jose\u{301}/sum.c", "oops");
    world
        .c("class/<img src=x>/sum.c", HOSTILE)
        .c("class/dee/a/sum.c", SUM)
        .c("class/dee/b/sum.c", SUM);
    world.c("class/cy/sum.c", r#"puts("so far"); fflush(stdout); abort();"#);
    world
        .c("class/zoe/many.c", SUM)
        .c("class/zoe/sum.c", &format!("{}{SUM} // end", "\n".repeat(300)));
    world.write(
        "out/adjustments.toml",
        "version = 1\n[[adjustment]]\nstudent = 'cy'\nadd = 5\nreason = '<b>tidy'",
    );
    world.run("grade sum many --submissions class --out out --title '<marquee>Lab'").exits(0);
    Some((Browser::open(&world, "out/report.html"), world))
}

const NAMES: &str = "#list tbody th";

#[test]
fn it_opens_on_the_figures_and_every_mark_leads_to_the_students_behind_it() {
    let Some((mut page, _world)) = class() else { return };
    // As in grades.csv, a skipped problem is 0. One student's grade is held back: 200 / 59.
    page.shows(".problem", "sum hardest 2 of 60 solved mean 3.39 / 100");
    page.shows(".problem", "52 of 60 solved mean 88.14 / 100");
    page.shows("#attention", "ambiguous dee, sum: the program could be any of")
        .shows(".figures", "1 adjusted");
    page.follow("#mistakes a", "3");
    assert_eq!(page.texts(NAMES), ["s0", "s1", "s2"]);
    page.leave_by("history.back()").follow(".histogram a", "200");
    assert_eq!(page.texts(NAMES), ["zoe"]);
    page.leave_by("history.back()").follow(".pieces .AMBIGUOUS", "");
    assert_eq!(page.texts("#list tbody tr"), ["dee ? ?ambiguous"]);

    page.follow("#views a", "many").follow("#most-failed a", "long-name-44");
    assert_eq!(page.texts(NAMES), ["s0", "s1", "s2"]);
    page.leave_by("history.back()").follow(".heat td.WA a", "");
    page.shows("#student h2", "s0").shows("#cases", "Input 44 1 Expected 45 Output 450");
    page.shows("#cases", "Standard error a debugging line");
    page.leave_by("history.back()").follow("#usage circle", "").shows("#chosen", "long-name-0");

    page.leave_by("location.hash = 'view=submission&student=cy'").shows("#cases", "Output so far");
    page.shows("#student", "+5 by the teacher: <b>tidy").shows("h1", "<marquee>Lab");
    page.follow("#views a", "Students").follow("#list a", "<img src=x>");
    page.shows("#cases", "+ 1 </script><marquee>").shows("#sources", "// <img src=x>");
    assert_eq!(page.texts("img, marquee"), [""; 0]);
}

#[test]
fn the_address_holds_the_view_through_reload_back_and_forward() {
    let Some((mut page, _world)) = class() else { return };
    page.follow("#views a", "Students").follow("#next", "");
    assert_eq!(page.texts(NAMES).len(), 10);
    page.follow("#sort-total", "");
    assert_eq!(page.texts(NAMES)[0], "zoe");
    assert_eq!(page.value("document.activeElement.id"), "sort-total");
    assert_eq!(page.choose("show", "WA").texts(NAMES).len(), 4);
    assert_eq!(page.choose("problem", "sum").texts(NAMES), ["<img src=x>"]);
    page.choose("problem", "many");
    for (step, problem, rows) in [
        ("history.back()", "sum", 1),
        ("location.reload()", "sum", 1),
        ("history.forward()", "many", 3),
    ] {
        assert_eq!(
            page.leave_by(step).value("document.getElementById('choose-problem').value"),
            problem
        );
        assert_eq!(page.shows("#list thead", problem).texts(NAMES).len(), rows);
    }

    page.follow("#views a", "Students");
    assert_eq!(page.search("emile").texts(NAMES), ["Émile"]);
    assert_eq!(page.search("José").leave_by("location.reload()").texts(NAMES), ["Jose\u{301}"]);
    page.search("s").follow("#list a", "s40");
    assert_eq!(page.value("scrollY"), 0);
    assert_ne!(page.leave_by("history.back()").value("scrollY"), 0);

    let paper = "getComputedStyle(document.body).backgroundColor";
    let before = page.value(paper);
    page.click("#theme", "");
    assert_ne!(page.value(paper), before);
}

#[test]
fn it_prints_whole_and_fits_a_phone() {
    let Some((mut page, _world)) = class() else { return };
    let on_paper = page.follow("#views a", "Students").printed();
    assert!(on_paper.contains("s53") && on_paper.contains("zoe"), "{on_paper}");
    assert_eq!(page.texts(NAMES).len(), 50);
    let on_paper = page.leave_by("location.hash = 'view=submission&student=zoe'").printed();
    assert!(on_paper.contains("hidden-name") && on_paper.contains("// end"), "{on_paper}");

    page.resize(390);
    for (address, needed) in [
        ("", ".outcomes a"),
        ("view=students", "#list td:nth-child(2)"),
        ("view=submission&student=s0&problem=many", "#total, .diff u"),
        ("view=problem&problem=many", ".heat tbody th"),
    ] {
        let boxes = format!(
            "[...document.querySelectorAll('{needed}')].map(node => node.getBoundingClientRect())"
        );
        page.leave_by(&format!("location.hash = '{address}'"));
        let fits = format!("[{boxes}.length > 0, {boxes}.every(box => box.right <= 390)]");
        assert_eq!(page.value(&fits), json!([true, true]), "{address}");
        assert_eq!(page.value("document.documentElement.scrollWidth <= 390"), true, "{address}");
    }
    let heights = "[...document.querySelectorAll('.heat tbody tr')].map(row => row.offsetHeight)";
    assert_eq!(page.value(&format!("Math.max(...{heights}) < 30")), true);
}

#[test]
fn a_single_run_shows_its_failure_first_and_overwrites_no_other_file() {
    let world = with_many();
    world.c("a.c", LATE_SLIP).run("run many a.c --report a.c").exits(2).complains("not a report");
    (0..2).for_each(|_| _ = world.run("run many a.c --report page.html").exits(1));
    if has("chromium") {
        let mut page = Browser::open(&world, "page.html");
        assert!(page.texts("#cases summary")[0].starts_with("WA long-name-44"));
        page.shows("#cases", "Input 44 1").shows("#usage", "Memory");
        assert_eq!(page.texts("#views a, #student"), [""; 0]);
    }
}

#[test]
fn a_flood_is_cut_and_the_cut_is_marked() {
    let world = World::new();
    world.case("p/1", "7\n".repeat(100_000), "8\n".repeat(100_000));
    world.c("a.c", r#"for (int i = 0; i < 99999; i++) puts("wrong"), fputs("noise\n", stderr);"#);
    world.run("run p a.c --report page.html").exits(1);
    let page = world.read("page.html");
    assert!(page.len() < 100_000, "{}", page.len());
    assert_eq!(page.matches("KiB in all").count(), 3);
    assert!(page.contains("… earlier lines are left out"));
}

#[test]
fn the_means_agree_with_the_grades_and_add_up() {
    let Some(world) = has("chromium").then(course) else { return };
    world.c("class/ann/sum.c", SUM).c("class/ann/echo.c", r#"puts("3");"#);
    world.c("class/bob/echo.c", r#"puts("3");"#);
    for absent in ["cy", "dee"] {
        std::fs::create_dir(world.path(&format!("class/{absent}"))).unwrap();
    }
    let decision = "student = 'cy'\nproblem = 'sum'\nscore = 50\nreason = 'shown in class'";
    world.write("out/adjustments.toml", format!("version = 1\n[[adjustment]]\n{decision}"));
    world.run("grade sum echo --submissions class --out out").exits(0);
    let mut page = Browser::open(&world, "out/report.html");
    page.shows(".problem", "mean 50 / 100").shows(".problem", "mean 66.67 / 100");
    page.shows(".figures", "116.67").shows(".figures", "1 absent");
}

#[test]
fn part_credit_counts_as_passed_and_a_run_without_answers_has_no_points() {
    let Some(world) = has("chromium").then(World::with_sum) else { return };
    world.write("half.sh", "echo points 0.5 >&2; exit 7").c("a.c", SUM);
    world.run("run sum a.c --checker half.sh --report page.html").prints("1 of 1 passed");
    Browser::open(&world, "page.html").shows("#cases", "1 of 1 passed (1 for part credit)");

    world.write("bare/1.in", "1 2\n").run("run bare a.c --report bare.html").exits(0);
    let mut page = Browser::open(&world, "bare.html");
    page.shows("#cases", "no answers to compare");
    assert!(!page.texts("#result").concat().contains("points"));
}

#[test]
fn a_run_shows_the_part_that_matters_and_offers_the_whole_case() {
    let Some(world) = has("chromium").then(World::new) else { return };
    let lines: String = (1..=120).map(|number| format!("{number}\n")).collect();
    world.case("p/1", format!("{}\n{lines}", ".".repeat(150)), &lines);
    world.c("a.c", r#"for (int i = 1; i <= 120; i++) printf("%d\n", i == 90 ? -7 : i);"#);
    world.run("run p a.c --report page.html").exits(1);
    let mut page = Browser::open(&world, "page.html");
    page.shows(".panes", "Expected … from line 81 81").shows(".panes", "89 -7 91");
    page.shows("#result", "grader explain p a.c");
    page.click("summary", "The whole input");
    page.shows("#cases details details", "119 120");
    assert_eq!(page.value("document.querySelector('.panes pre span').offsetHeight < 30"), true);
    page.leave_by("location.reload()").shows("#cases details details", "119 120");
    page.leave_by("location.hash = 'case=2'").shows("#not-found", "no case \"2\"");
    drop(page);

    world.c(
        "b.c",
        r#"int idle; for (int i = 1; i < 70; i++) printf("%d\n", i); fflush(0); abort();"#,
    );
    world.run("run p b.c --flags -Wall --report page.html").exits(1);
    let mut page = Browser::open(&world, "page.html");
    page.shows(".panes", "Expected … from line 50 50").shows(".panes", "Output … from line 50 50");
    page.shows(".panes", "68 69").shows("#result", "unused variable");
}

#[test]
fn a_run_opens_the_case_that_decides_its_verdict_and_names_each_speaker() {
    let Some(world) = has("chromium").then(World::new) else { return };
    world.case("p/1", "1\n", "1\n").case("p/2", "2\n", "2\n");
    world.write("half.sh", "echo points 0.5 >&2; exit 7").write("a.sh", "read n; exit $((n - 1))");
    world.run("run p a.sh --checker half.sh --report page.html").exits(1);
    let opened = Browser::open(&world, "page.html").texts("#cases > details[open] > summary");
    assert!(opened.len() == 1 && opened[0].starts_with("RE 2"), "{opened:?}");

    world.write("judge.sh", "echo ask; read word; exit 1").write("b.sh", "read word; echo reply");
    world.run("run p b.sh --interactor judge.sh --report page.html").exits(1);
    Browser::open(&world, "page.html").shows("#cases", "judge: ask program: reply");
}

#[test]
fn a_filtered_list_leads_to_what_matched_and_keeps_its_place() {
    let Some((mut page, _world)) = class() else { return };
    page.shows(".problem", "sum hardest");
    page.follow("#views a", "Students").shows("#list .pager:last-child", "1–50 of 60");
    page.choose("show", "WA").follow("#list a", "s2").shows("#result h2", "many");
    assert_eq!(page.value("document.activeElement.id"), "view");
    assert_eq!(page.texts("#student .pager a"), ["‹ s1"]);
    page.follow("#previous", "").follow("#previous", "").follow("#previous", "");
    page.shows("#student h2", "<img src=x>").shows("#result h2", "sum");

    page.follow("#views a", "Overview").follow("#mistakes a", "3").search("s1");
    assert_eq!(page.follow(".chip", "").value("document.getElementById('search').value"), "s1");
    page.click("#theme", "");
    let theme = "document.documentElement.style.colorScheme";
    assert_eq!(page.leave_by("location.reload()").value(theme), "dark");
    page.leave_by("location.hash = 'view=students'").resize(390);
    page.value("document.querySelector('#list .scroll').scrollLeft = 1000");
    let is_seen = "document.querySelector('#list tbody th').getBoundingClientRect().left >= 0";
    assert_eq!(page.value(is_seen), true);
    page.leave_by("location.hash = 'view=submission&student=zoe&problem=nope'");
    page.shows("#not-found", "no problem \"nope\"");
}

#[test]
fn search_ignores_punctuation_and_an_edit_marks_what_it_changes() {
    let Some(world) = has("chromium").then(World::with_sum) else { return };
    world.c("class/Pat O’Neil.c", SUM).c("class/Zoë Wu.c", &SUM.replace("a + b", "a - b"));
    world.run("grade sum --submissions class --out out --explain=5min").exits(0);
    let mut page = Browser::open(&world, "out/report.html");
    assert_eq!(page.follow("#views a", "Students").search("o'neil").texts(NAMES), ["Pat O’Neil"]);
    assert_eq!(page.search("Wu, Zoë").texts(NAMES), ["Zoë Wu"]);
    assert_eq!(page.follow("#list a", "Zoë").texts("#suspects u"), ["-", "+"]);
}
