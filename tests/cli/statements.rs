//! A problem's statement says which inputs are legal.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::world::{World, has};

const STATEMENT: &str = "# Largest\n\nTime limit: 2 sec. Memory limit: 64 MB\n\n\
    ## Constraints\n- $1 \\le N \\le 50$\n- $1 \\le A_i \\le 10^{12}$\n\n\
    ## Input\n```\nN\nA_1 \\ldots A_N\n```\n\n\
    ## Output\nPrint the largest, with an absolute error of at most $10^{-6}$.\n\n\
    ## Sample Input 1\n```\n3\n1 3 2\n```\n## Sample Output 1\n```\n3\n```\n";
const STRESS: &str = "stress t narrow.c --reference right.c --runs 2000 --time 300";

fn with_statement(statement: &str) -> World {
    let largest = |kind: &str| {
        format!(
            r#"long long n, a; {kind} most = 0; scanf("%lld", &n);
            while (n--) {{ scanf("%lld", &a); if (a > most) most = a; }}
            printf("%lld\n", (long long) most);"#
        )
    };
    let world = World::new();
    world
        .case("t/1", "3\n1 3 2\n", "3\n")
        .write("t/statement.md", statement)
        .c("right.c", &largest("long long"))
        .c("narrow.c", &largest("int"));
    world
}

#[test]
fn a_statement_beside_the_cases_leads_to_values_that_no_sample_shows() {
    with_statement(STATEMENT)
        .run(STRESS)
        .exits(1)
        .prints("    1\n    2147483648\n")
        .prints("All of them were understood");
}

#[test]
fn what_was_not_understood_is_shown_beside_the_finding() {
    let world =
        with_statement(&STATEMENT.replace("\n## Input", "- No value is lucky.\n\n## Input"));
    world.run("infer t").exits(0).prints("# not understood: No value is lucky.\n");
    world.run(STRESS).exits(1).prints("the input may be illegal").prints("No value is lucky.");
    let found = world.run(&format!("{STRESS} --format json")).exits(1);
    let found: serde_json::Value = serde_json::from_str(&found.stdout).unwrap();
    assert_eq!(found["unread_constraints"][0], "No value is lucky.");
}

#[test]
fn a_named_statement_goes_first_and_must_be_readable() {
    let world = with_statement(STATEMENT);
    world.write("other.md", STATEMENT.replace("50", "70")).write("paper.pdf", "%PDF-1.7");
    world.run("infer t --statement other.md").exits(0).prints("N: 1..70\n");
    world.run("infer t --statement paper.pdf").exits(2).complains("is a PDF");
    world.write("long.md", "x\n".repeat(2_200_000));
    world.run("infer t --statement long.md").exits(2).complains("larger than 4");
}

#[test]
fn an_address_is_downloaded() {
    if !has("curl") {
        return;
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let server = std::thread::spawn(move || {
        for (status, body) in [("200 OK", STATEMENT.replace("50", "80")), ("403 No", String::new())]
        {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n", body.len());
            stream.write_all((head + &body).as_bytes()).unwrap();
        }
    });
    let world = with_statement(STATEMENT);
    let command = format!("infer t --statement http://{address}/task.md");
    world.run(&command).exits(0).prints("N: 1..80\n");
    world.run(&command).exits(2).complains("403").complains("save the page");
    server.join().unwrap();
}

#[test]
fn a_problem_is_made_from_a_statement_and_verify_notes_a_disagreement() {
    let world = with_statement(&STATEMENT.replace("Print the largest", "Print any of them"));
    world.run("new p --from t/statement.md").exits(0).prints("add a checker");
    let descriptor = world.read("p/problem.toml");
    for part in ["title = \"Largest\"", "A[N]: 1..10^12", "tolerance = 1e-6", "memory = \"64"] {
        assert!(descriptor.contains(part), "{descriptor}");
    }
    world.run("run p right.c").exits(0);
    world.run("new p --from t/statement.md").exits(2).complains("already exists");
    assert!(!world.run("verify p --reference right.c").stdout.contains("forbids"));
    world.write("p/problem.toml", descriptor.replace("N: 1..50", "N: 1..60"));
    world.run("verify p --reference right.c").prints("an input that the statement forbids: N is");
}

#[test]
fn the_address_of_a_received_problem_is_suggested_but_not_downloaded() {
    let world = with_statement(STATEMENT);
    world
        .case("r/cases/1", "3\n1 3 2\n", "3\n")
        .write("r/problem.toml", "version = 1\nsource = \"https://judge.invalid/a\"\n")
        .c("zero.c", r#"int n; scanf("%d", &n); puts(n == 3 ? "3" : "0");"#)
        .run("stress r zero.c --reference right.c --runs 500 --time 300")
        .exits(1)
        .prints("add --statement https://judge.invalid/a");
}

#[test]
fn harden_and_a_cross_check_reach_the_stated_limits() {
    let world = with_statement(STATEMENT);
    world
        .run("harden t --reference right.c --runs 200 --time 300 --save")
        .exits(1)
        .prints("    1\n    2147483648\n")
        .prints("The inputs follow this description\n")
        .prints("no person has checked");
    world.write("class/ann.c", world.read("narrow.c")).write("class/bo.c", world.read("right.c"));
    let graded = world
        .run("grade t --submissions class --reference right.c --cross-check --out grades")
        .prints("1 of 2 accepted programs fail")
        .prints(r#"ann  WA  on "1\n2147483648""#);
    assert!(!graded.stdout.contains("may be illegal"), "{}", graded.stdout);
}

#[test]
fn explain_shrinks_within_the_stated_limits() {
    let world = with_statement(&STATEMENT.replace(r"1 \le N", r"2 \le N"));
    let values: String = (0..40).map(|index| format!(" {}", 3_000_000_000_u64 + index)).collect();
    world.case("t/2", format!("41\n7{values}\n"), "3000000039\n");
    world
        .run("explain t narrow.c --reference right.c --time 300")
        .exits(1)
        .prints("Input, shrunk")
        .prints("\n    2\n    ")
        .prints("All of them were understood");
}
