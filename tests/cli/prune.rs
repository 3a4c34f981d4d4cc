//! `tapwright prune`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{command, quirks, tapwright, tapwright_in};

const PAPER: &str = "\
TextView;;Seed list;[40,80][700,180]
ImageButton;clickable focusable;More choices;[920,80][1040,180]
TextView;;番茄 12 袋;[40,240][1040,340]
Button;clickable focusable;Water now;[40,400][520,520]
";

/// A folder with copies of quirk files under new names.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, source) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(quirks().join(source), path).unwrap();
    }
    folder
}

#[test]
fn a_file_or_standard_input_prints_the_paper_format() {
    let run = tapwright(&["prune", "clean.xml"]).expect(0, &[]);
    assert_eq!((&*run.stdout, &*run.stderr), (PAPER, ""));
    let bytes = fs::read(quirks().join("utf16le-bom.xml")).unwrap();
    for args in [&["prune"][..], &["prune", "-"]] {
        assert_eq!(tapwright_in(&quirks(), args, &bytes).expect(0, &[]).stdout, PAPER);
    }
}

#[test]
fn flags_change_the_output() {
    let first_line =
        |args: &[&str]| tapwright(&[&["prune", "clean.xml"], args].concat()).stdout.lines().next().unwrap().to_owned();
    assert_eq!(first_line(&["--format", "compact"]), "[37,42,648,94]: Seed list");
    assert_eq!(first_line(&["--format", "compact", "--screen", "999x999"]), "[40,80,700,180]: Seed list");
    assert_eq!(first_line(&["--format", "compact", "--no-bounds"]), "0: Seed list");
    assert!(first_line(&["--format", "mobilerl"]).starts_with("The screenshot's size is 999x999."));
    assert!(first_line(&["--format", "androidlab"]).starts_with("The current screenshot's description"));
    assert!(!tapwright(&["prune", "bounds-negative.xml"]).stdout.contains("Half shown"));
    assert!(tapwright(&["prune", "bounds-negative.xml", "--remain-nodes"]).stdout.contains("Half shown"));
}

#[test]
fn warnings_and_figures_stay_out_of_the_result() {
    let run = tapwright(&["prune", "two-dumps.txt", "--format", "json", "--stats"]).expect(
        0,
        &[
            "warning: two-dumps.txt: the input holds more than one dump",
            "nodes: 6 -> 4",
            "bytes: 4167 -> ",
            "visibility 0, function 2, merge 0",
        ],
    );
    let output: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(output["screen"], json!({"width": 1080, "height": 1920}));
    assert_eq!(output["elements"][0]["text"], "Second screen");
    assert_eq!(output["warnings"].as_array().unwrap().len(), 1);
}

#[test]
fn bad_input_exits_with_1_and_prints_nothing() {
    let run = tapwright(&["prune", "truncated-in-attribute.xml"]);
    assert_eq!(run.expect(1, &["truncated-in-attribute.xml: the dump is truncated at line 1, column"]).stdout, "");
    tapwright(&["prune", "absent.xml"]).expect(1, &["error: absent.xml: "]);
    tapwright(&["prune"]).expect(1, &["standard input: the input is empty"]);
}

#[test]
fn bad_usage_exits_with_2() {
    tapwright(&["prune", "clean.xml", "--format", "yaml"]).expect(2, &["paper, compact, mobilerl, androidlab, json"]);
    tapwright(&["prune", "clean.xml", "--screen", "0x100"]).expect(2, &["1080x2400"]);
    tapwright(&["prune", "clean.xml", "--no-bounds"]).expect(2, &["--format compact"]);
    tapwright(&["prune", "-", "-"]).expect(2, &["only once"]);
    tapwright(&[]).expect(2, &["Usage"]);
}

#[test]
fn a_huge_input_is_refused() {
    let folder = folder(&[]);
    fs::File::create(folder.path().join("huge.xml")).unwrap().set_len((64 << 20) + 1).unwrap();
    tapwright_in(folder.path(), &["prune", "huge.xml"], b"").expect(1, &["64 MB"]);
    tapwright_in(folder.path(), &["prune"], &vec![b' '; 65 << 20]).expect(1, &["64 MB"]);
}

#[test]
fn a_closed_pipe_is_success() {
    for inputs in [["clean.xml"; 1].as_slice(), &["clean.xml"; 2]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(&quirks(), &[&["prune"], inputs].concat()).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
    }
}

#[test]
fn a_closed_pipe_does_not_hide_a_failure() {
    for [first, second] in [["empty.txt", "clean.xml"], ["clean.xml", "empty.txt"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(&quirks(), &["prune", first, second]).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("empty.txt: the input is empty"));
    }
}

#[test]
fn logs_without_a_dump_are_skipped() {
    let folder = folder(&[("a.xml", "clean.xml"), ("blank.log", "empty.txt")]);
    fs::write(folder.path().join("run.log"), "starting\nKilled\n").unwrap();
    tapwright_in(folder.path(), &["prune", "."], b"").expect(0, &["pruned 1 dump(s); skipped 2 other"]);
}

#[cfg(unix)]
#[test]
fn a_folder_gives_only_files_and_links_to_them() {
    let folder = folder(&[("a.xml", "clean.xml")]);
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe.xml")).status().unwrap().success());
    for (target, link) in [("a.xml", "file.xml"), ("pipe.xml", "pipe.log"), (".", "folder.xml")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    tapwright_in(folder.path(), &["prune", "."], b"").expect(0, &["pruned 2 dump(s)"]);
}

#[test]
fn a_folder_is_mirrored_and_a_bad_file_stops_nothing() {
    let folder = folder(&[
        ("in/a.xml", "truncated-in-attribute.xml"),
        ("in/b.xml", "clean.xml"),
        ("in/b.jpg", "empty.txt"),
        ("in/._b.xml", "empty.txt"),
        ("in/notes.txt", "layout-resource.xml"),
        ("in/week 2/c.txt", "trailer-dev-tty.txt"),
    ]);
    let run = tapwright_in(folder.path(), &["prune", "in", "--out", "out", "--stats"], b"");
    let run = run.expect(1, &["a.xml: the dump is truncated", "skipped 1 other", "nodes: 12 -> 8", "1 of 3 files"]);
    assert_eq!(run.stdout, "");
    for name in ["out/b.paper.txt", "out/week 2/c.paper.txt"] {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), PAPER);
    }
    assert_eq!(fs::read_dir(folder.path().join("out")).unwrap().count(), 2);
}

#[test]
fn results_overwrite_neither_each_other_nor_an_input() {
    let folder = folder(&[("a.json", "json-webdriver.json"), ("a.xml", "bounds-negative.xml")]);
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let input = read("a.json");
    for _ in 0..2 {
        tapwright_in(folder.path(), &["prune", ".", "--format", "json", "--out", "."], b"").expect(0, &[]);
        assert_eq!(read("a.json"), input);
        assert!(!read("a.2.json").contains("Half shown") && read("a.3.json").contains("Half shown"));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
    }
}

#[test]
fn a_folder_without_dumps_is_an_error() {
    tapwright_in(folder(&[]).path(), &["prune", "."], b"").expect(1, &["the folder has no .xml"]);
    let folder = folder(&[("notes.txt", "layout-resource.xml")]);
    tapwright_in(folder.path(), &["prune", "."], b"").expect(1, &["none of the files holds a dump"]);
}

#[test]
fn several_results_are_named_and_in_order() {
    let run = tapwright(&["prune", "utf8-bom.xml", "clean.xml"]).expect(0, &[]);
    assert_eq!(run.stdout, format!("==> utf8-bom.xml <==\n{PAPER}\n==> clean.xml <==\n{PAPER}\n"));

    let names: Vec<_> = (0..300).map(|number| format!("{number:03}.xml")).collect();
    let folder = folder(&names.iter().map(|name| (&**name, "clean.xml")).collect::<Vec<_>>());
    let run = tapwright_in(folder.path(), &["prune", ".", "--format", "json"], b"").expect(0, &["pruned 300"]);
    let file = |line| serde_json::from_str::<Value>(line).unwrap()["file"].as_str().unwrap()[2..].to_owned();
    assert_eq!(run.stdout.lines().map(file).collect::<Vec<_>>(), names);
}

#[test]
fn a_folder_search_finds_the_hierarchies_of_other_tools() {
    let out = TempDir::new().unwrap();
    let args = ["prune", "../tools", "--format", "compact", "--out", out.path().to_str().unwrap()];
    tapwright(&args).expect(0, &["pruned 7 dump(s)"]);
    let read = |name: &str| fs::read_to_string(out.path().join(format!("{name}.compact.txt"))).unwrap();
    assert!(read("twin").contains("Light & shade"));
    assert_eq!(["maestro", "droidbot", "droidrun", "harmony"].map(read), ["twin"; 4].map(read));
}

#[test]
fn out_replaces_its_own_results_and_nothing_else() {
    let folder = folder(&[("in/edited.xml", "clean.xml"), ("in/own.xml", "clean.xml")]);
    let path = |name: &str| folder.path().join(name);
    let read = |name: &str| fs::read_to_string(path(&format!("out/{name}.paper.txt"))).unwrap();
    let prune = |flags: &[&str]| tapwright_in(folder.path(), &[&["prune", "in", "--out", "out"], flags].concat(), b"");
    prune(&[]).expect(0, &[]);

    // An edit that keeps the length and the time.
    let edited = PAPER.replace("Seed", "Weed");
    let time = fs::metadata(path("out/edited.paper.txt")).unwrap().modified().unwrap();
    fs::write(path("out/edited.paper.txt"), &edited).unwrap();
    fs::File::options().write(true).open(path("out/edited.paper.txt")).unwrap().set_modified(time).unwrap();
    fs::write(path("out/notes.paper.txt"), "mine").unwrap();
    // A copy, or the result of an earlier release.
    fs::write(path("out/same.paper.txt"), PAPER).unwrap();
    for (name, source) in [("own", "bounds-negative.xml"), ("notes", "clean.xml"), ("same", "clean.xml")] {
        fs::write(path(&format!("in/{name}.xml")), fs::read(quirks().join(source)).unwrap()).unwrap();
    }
    prune(&["--remain-nodes"])
        .expect(1, &["edited.paper.txt exists", "notes.paper.txt exists", "--overwrite", "2 of 4"]);
    assert_eq!([read("edited"), read("notes"), read("same")], [&edited, "mine", PAPER]);
    assert!(read("own").contains("Half shown"));

    prune(&["--overwrite"]).expect(0, &[]);
    assert_eq!([read("edited"), read("notes")], [PAPER; 2]);
    assert!(!read("own").contains("Half shown"));
    prune(&["--remain-nodes"]).expect(0, &[]);
    assert_eq!(fs::read_dir(path("out")).unwrap().count(), 4);
    tapwright(&["prune", "clean.xml", "--overwrite"]).expect(2, &["--out"]);
}

#[cfg(unix)]
#[test]
fn out_keeps_the_result_of_another_dump_of_the_same_name() {
    let folder = folder(&[("a/window_dump.xml", "clean.xml"), ("b/window_dump.xml", "bounds-negative.xml")]);
    let prune = |input| tapwright_in(folder.path(), &["prune", input, "-f", "compact", "--out", "out"], b"");
    prune("a").expect(0, &[]);
    prune("b").expect(1, &["for this input", "--overwrite"]);
    let kept = fs::read_to_string(folder.path().join("out/window_dump.compact.txt")).unwrap();
    assert_eq!(kept, tapwright(&["prune", "clean.xml", "-f", "compact"]).stdout);
}

#[test]
fn a_result_is_written_whole_or_not_at_all() {
    let folder = folder(&[("a.xml", "clean.xml"), ("b.xml", "clean.xml")]);
    tapwright_in(folder.path(), &["prune", "a.xml", "--out", "out"], b"").expect(0, &[]);
    let long = fs::read_to_string(quirks().join("clean.xml")).unwrap().replace("Seed list", &"seed ".repeat(2000));
    for name in ["a.xml", "b.xml"] {
        fs::write(folder.path().join(name), &long).unwrap();
    }
    // A limit on the size of files fails a write as a full disk does.
    let line = "trap '' XFSZ; ulimit -f 1; exec \"$0\" prune a.xml b.xml --out out";
    let mut limited = std::process::Command::new("sh");
    let output = limited.args(["-c", line, env!("CARGO_BIN_EXE_tapwright")]).current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("cannot write").count(), 2);
    assert_eq!(fs::read_to_string(folder.path().join("out/a.paper.txt")).unwrap(), PAPER);
    assert_eq!(fs::read_dir(folder.path().join("out")).unwrap().count(), 1);
}

#[test]
fn files_of_one_name_are_numbered_in_order() {
    let folder = folder(&[("a.xml", "clean.xml"), ("a.3.xml", "bounds-negative.xml")]);
    let args = ["prune", "a.3.xml", "a.xml", "a.xml", "a.xml", "--remain-nodes", "--out", "out"];
    tapwright_in(folder.path(), &args, b"").expect(0, &["pruned 4"]);
    let is_clean = |name| fs::read_to_string(folder.path().join(format!("out/{name}.paper.txt"))).unwrap() == PAPER;
    assert_eq!(["a", "a.2", "a.3", "a.4"].map(is_clean), [true, true, false, true]);
}
