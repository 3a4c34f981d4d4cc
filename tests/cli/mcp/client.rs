//! A bare MCP client, which fails on anything but protocol on standard output, and follows the screen as a model must.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command};

use serde_json::{Value, json};

use crate::support::{Run, command, finish};

pub struct Client {
    pub child: Child,
    output: BufReader<ChildStdout>,
    last_request: u64,
    /// Each element's id and the rest of its line, from the answers so far.
    pub screen: Vec<(usize, String)>,
}

impl Client {
    pub fn start(folder: &Path, flags: &[&str]) -> Self {
        Self::of(command(folder, &[&["mcp"], flags].concat()))
    }

    pub fn of(mut command: Command) -> Self {
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut client = Self { child, output, last_request: 0, screen: Vec::new() };
        let info = json!({ "name": "test", "version": "1" });
        client
            .request("initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": info }));
        client.notify("notifications/initialized", json!({}));
        client
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// Gives the request's id, and does not wait.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_request += 1;
        self.write(&json!({ "jsonrpc": "2.0", "id": self.last_request, "method": method, "params": params }));
        self.last_request
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        let message: Value = serde_json::from_str(&line).unwrap_or_else(|_| panic!("{line:?} is no message"));
        assert_eq!(message["jsonrpc"], "2.0");
        message
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let (id, response) = (self.send(method, params), self.receive());
        assert_eq!(response["id"], id, "{response}");
        response
    }

    /// The text of a call that succeeds.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> String {
        self.attempt(tool, arguments).unwrap_or_else(|text| panic!("{tool} failed: {text}"))
    }

    /// The text of a call that fails with each of `words`.
    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value, words: &[&str]) -> String {
        let text = self.attempt(tool, arguments).unwrap_err();
        assert!(words.iter().all(|word| text.contains(word)), "not all of {words:?} are in:\n{text}");
        text
    }

    pub fn attempt(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let response = self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        let text = response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}"));
        self.follow(text);
        if response["result"]["isError"] == true { Err(text.to_owned()) } else { Ok(text.to_owned()) }
    }

    #[track_caller]
    pub fn tap(&mut self, element: &str) -> String {
        self.call("tap", json!({ "element": element }))
    }

    /// The id and the line of the last element that has `words` in its line.
    #[track_caller]
    pub fn line(&self, words: &str) -> (String, &str) {
        let found = self.screen.iter().rfind(|(_, line)| line.contains(words));
        let (id, line) = found.unwrap_or_else(|| panic!("no {words} in {:#?}", self.screen));
        (format!("@{id}"), line)
    }

    /// Closes the server's standard input, and waits for its end.
    pub fn close(mut self) -> Run {
        let run = finish(self.child, b"");
        let mut stdout = String::new();
        self.output.read_to_string(&mut stdout).unwrap();
        Run { stdout, ..run }
    }

    fn write(&mut self, message: &Value) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn follow(&mut self, answer: &str) {
        let id = |word: &str| word.trim_matches(['@', ':']).parse::<usize>().unwrap();
        let entry = |line: &str| line.trim().split_once(' ').map(|(word, rest)| (id(word), rest.to_owned())).unwrap();
        let block = |tag: &str| {
            let mut lines = answer.lines().skip_while(|line| !line.starts_with(tag));
            lines.next().map(|_| Vec::from_iter(lines.take_while(|line| !line.starts_with("</"))))
        };
        if let Some(lines) = block("<screen") {
            self.screen = lines.into_iter().map(entry).collect();
        }
        // Where a new element goes.
        let mut next = 0;
        for line in block("<changes>").into_iter().flatten() {
            let position = |screen: &[(usize, String)], id| screen.iter().position(|it| it.0 == id).unwrap();
            match line.split_once(' ').unwrap() {
                ("-", ranges) => ranges.split(' ').for_each(|range| {
                    let (first, last) = range.split_once("..").unwrap_or((range, range));
                    (id(first)..=id(last)).for_each(|gone| _ = self.screen.remove(position(&self.screen, gone)));
                }),
                ("after", above) => next = position(&self.screen, id(above)) + 1,
                ("~", changed) => {
                    next = position(&self.screen, entry(changed).0) + 1;
                    self.screen[next - 1] = entry(changed);
                }
                ("+", new) => {
                    self.screen.insert(next, entry(new));
                    next += 1;
                }
                _ => panic!("{line} is no change"),
            }
        }
    }
}
