//! Every kind of archive opens, or is refused as what it is.

use std::io::Write;

use zip::CompressionMethod;

use crate::world::{SUM, World, has};

#[test]
fn a_problem_opens_from_every_kind_of_tar() {
    if has("tar gzip bzip2 xz") {
        let world = World::with_sum();
        std::fs::hard_link(world.path("sum/1.in"), world.path("sum/2.in")).unwrap();
        std::os::unix::fs::symlink("1.ans", world.path("sum/2.ans")).unwrap();
        world.c("a.c", SUM);
        for name in ["t.tar", "t.tar.gz", "t.tgz", "t.tar.bz2", "t.tar.xz"] {
            let report = world.tar(name, "sum").expect(&format!("{name} a.c"), "AC", "");
            assert_eq!(
                (&report["problem"], &report["cases"][1]["name"]),
                (&"t".into(), &"2".into())
            );
        }
    }
}

#[test]
fn a_zip_opens_whatever_its_method() {
    let world = World::new();
    world.c("a.c", SUM);
    for method in [CompressionMethod::Bzip2, CompressionMethod::Ppmd, CompressionMethod::Xz] {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, content) in [("1.in", "1 2\n"), ("1.ans", "3\n")] {
            let options = zip::write::SimpleFileOptions::default().compression_method(method);
            zip.start_file(name, options).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
        world.write("t.zip", zip.finish().unwrap().into_inner()).expect("t.zip a.c", "AC", "");
    }
}

#[test]
fn another_kind_of_archive_is_refused_as_one() {
    let world = World::new();
    world.write("t.7z", "7z").c("a.c", SUM);
    world.run("run t.7z a.c").exits(2).complains("t.7z: this kind of archive cannot be opened");
}
