//! The README and the manual, checked against the program.
//!
//! - A `console` block is a transcript. Its lines that start with `$ ` are run in a shell, in one temporary folder for
//!   each page, and must succeed and print the lines that follow them. `...` stands for any text, and alone on a line
//!   for any lines. A command that ends with `&` runs until `$ kill $!`, which the page must have. `$ cat FILE`
//!   shows a file that the reader writes, so the file is made from what is shown.
//! - An `sh` block needs a phone, a download or much time. Only the flags of its `tapwright` commands are checked.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tapwright_pool::PrivateServer;
use tapwright_pool::process::free_port;
use tapwright_queue::LocalRedis;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::support::{repository, tapwright};

/// The addresses that the guides use. The test puts its own servers in their place.
const PHONE_PORT: &str = "5700";
const QUEUE: &str = "redis://localhost";

const ANY: &str = "...";

struct Page {
    path: PathBuf,
    /// All that is outside fenced blocks.
    prose: String,
    /// Each fenced block's language and text.
    blocks: Vec<(String, String)>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        let mut page = Self { path: path.to_owned(), prose: String::new(), blocks: Vec::new() };
        for (index, part) in text.split("\n```").enumerate() {
            if index % 2 == 0 {
                page.prose += part;
            } else {
                let (language, body) = part.split_once('\n').unwrap();
                page.blocks.push((language.to_owned(), body.to_owned()));
            }
        }
        page
    }

    fn all() -> Vec<Self> {
        let root = repository();
        let manual = WalkDir::new(root.join("docs")).sort_by_file_name().into_iter().map(|it| it.unwrap().into_path());
        let others = ["README.md", "README.zh.md", "CHANGELOG.md"].map(|name| root.join(name));
        let paths = others.into_iter().chain(manual).filter(|path| path.extension().is_some_and(|it| it == "md"));
        paths.map(|path| Self::read(&path)).collect()
    }

    fn blocks_in(&self, language: &str) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter(move |block| block.0 == language).map(|block| block.1.as_str())
    }

    /// Each command of the transcripts, with the output that is shown for it.
    fn transcript(&self) -> Vec<(&str, Vec<&str>)> {
        let mut steps = Vec::<(&str, Vec<&str>)>::new();
        for line in self.blocks_in("console").flat_map(str::lines) {
            match line.strip_prefix("$ ") {
                Some(command) => steps.push((command, Vec::new())),
                None => steps.last_mut().expect("a transcript starts with a command").1.push(line),
            }
        }
        steps
    }

    /// The headings' anchors, as GitHub makes them.
    fn anchors(&self) -> impl Iterator<Item = String> {
        self.prose.lines().filter(|line| line.starts_with('#')).map(|line| {
            let heading = line.trim_start_matches('#').trim().to_lowercase();
            heading.replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "").replace(' ', "-")
        })
    }
}

/// The folder and the servers of one page's transcript.
struct Sandbox {
    background: Vec<Child>,
    adb: PrivateServer,
    redis: LocalRedis,
    phone_port: String,
    folder: TempDir,
}

impl Sandbox {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for samples in ["www", "tests"] {
            symlink(repository().join(samples), folder.path().join(samples)).unwrap();
        }
        let (adb, redis) = (PrivateServer::start().unwrap(), LocalRedis::start(0, &[]).unwrap());
        Self { background: Vec::new(), adb, redis, phone_port: free_port().unwrap().to_string(), folder }
    }

    fn with_own_addresses(&self, text: &str) -> String {
        text.replace(PHONE_PORT, &self.phone_port).replace(QUEUE, &self.redis.address())
    }

    /// A shell that finds this build of the program, and none of the user's phones, servers or keys.
    fn shell(&self, line: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_tapwright")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {}", self.with_own_addresses(line))]);
        shell.current_dir(self.folder.path()).stdin(Stdio::null()).stdout(Stdio::piped());
        shell.env_clear().env("HOME", self.folder.path());
        shell.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
        shell.env("ANDROID_ADB_SERVER_PORT", self.adb.adb().address().port().to_string());
        shell
    }

    /// Runs one command of a transcript, and says how it differs from what is shown.
    fn check(&mut self, command: &str, shown: &[&str]) -> Result<(), String> {
        let (has_succeeded, output) = if let Some(file) = command.strip_prefix("cat ") {
            return fs::write(self.folder.path().join(file), shown.join("\n")).map_err(|error| error.to_string());
        } else if command == "kill $!" {
            let mut process = self.background.pop().ok_or("`kill $!` has nothing to stop")?;
            (process.kill().and_then(|()| process.wait()).is_ok(), String::new())
        } else if let Some(command) = command.strip_suffix('&') {
            self.background.push(self.shell(&format!("exec {command}")).spawn().unwrap());
            let pipe = self.background.last_mut().unwrap().stdout.as_mut().unwrap();
            let lines = BufReader::new(pipe).lines().take(shown.len());
            (true, lines.map(|line| line.unwrap() + "\n").collect())
        } else {
            let output = self.shell(command).output().unwrap();
            (output.status.success(), String::from_utf8(output.stdout).unwrap())
        };
        let shown = Vec::from_iter(shown.iter().map(|line| self.with_own_addresses(line)));
        match (has_succeeded, lines_match(&shown, &Vec::from_iter(output.trim_end().lines()))) {
            (true, true) => Ok(()),
            (true, false) => Err(format!("`{command}` printed something else:\n{output}")),
            (false, _) => Err(format!("`{command}` failed:\n{output}")),
        }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        for process in &mut self.background {
            let _ = process.kill().and_then(|()| process.wait());
        }
    }
}

fn lines_match(shown: &[impl AsRef<str>], lines: &[&str]) -> bool {
    match shown {
        [] => lines.is_empty(),
        [first, rest @ ..] if first.as_ref() == ANY => (0..=lines.len()).any(|skip| lines_match(rest, &lines[skip..])),
        [first, rest @ ..] => {
            lines.first().is_some_and(|line| line_matches(first.as_ref(), line)) && lines_match(rest, &lines[1..])
        }
    }
}

fn line_matches(shown: &str, line: &str) -> bool {
    let Some((start, rest)) = shown.split_once(ANY) else { return shown == line.trim_end() };
    let Some(line) = line.strip_prefix(start) else { return false };
    (0..=line.len()).filter_map(|skip| line.get(skip..)).any(|line| line_matches(rest, line))
}

#[track_caller]
fn assert_none(checked: usize, problems: &[String]) {
    assert!(checked > 0, "the docs have nothing to check");
    assert!(problems.is_empty(), "{}", problems.join("\n\n"));
}

#[test]
fn transcripts_show_what_the_program_prints() {
    let (mut checked, mut problems) = (0, Vec::new());
    for page in Page::all() {
        let steps = page.transcript();
        if steps.is_empty() {
            continue;
        }
        checked += steps.len();
        let mut sandbox = Sandbox::new();
        if let Err(problem) = steps.iter().try_for_each(|(command, shown)| sandbox.check(command, shown)) {
            problems.push(format!("{}: {problem}", page.path.display()));
        } else if !sandbox.background.is_empty() {
            problems.push(format!("{}: a command is left running in the background", page.path.display()));
        }
    }
    assert_none(checked, &problems);
}

#[test]
fn other_commands_have_valid_flags() {
    let (mut checked, mut problems) = (0, Vec::new());
    for page in Page::all() {
        let script = Vec::from_iter(page.blocks_in("sh")).join("\n").replace("\\\n", " ");
        for flags in script.split(['\n', '|']).filter_map(|command| command.trim().strip_prefix("tapwright ")) {
            checked += 1;
            // Every flag and value before `--help` is parsed, and the command is not run.
            let words = shlex::split(flags).unwrap();
            let run = tapwright(&Vec::from_iter(words.iter().map(String::as_str).chain(["--help"])));
            if run.code != 0 {
                problems.push(format!("{}: `tapwright {flags}`: {}", page.path.display(), run.stderr));
            }
        }
    }
    assert_none(checked, &problems);
}

#[test]
fn relative_links_resolve() {
    let (mut checked, mut problems) = (0, Vec::new());
    for page in Page::all() {
        let links = page.prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            checked += 1;
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || Page::read(&target).anchors().any(|it| it == anchor)) {
                problems.push(format!("{}: {link} leads nowhere", page.path.display()));
            }
        }
    }
    assert_none(checked, &problems);
}

#[test]
fn an_ellipsis_hides_only_its_own_place() {
    let lines = ["start", "took 3 s", "end"];
    assert!(lines_match(&["start", "took ... s", "end"], &lines));
    assert!(lines_match(&["...", "end", "..."], &lines));
    assert!(!lines_match(&["start", "took ... ms", "end"], &lines));
    assert!(!lines_match(&["start", "end"], &lines));
    assert!(!lines_match(&["...", "took 3 s"], &lines));
    assert!(!lines_match(&["end", "...", "start"], &lines));
}
