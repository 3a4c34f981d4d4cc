//! The report in JUnit's XML, which CI servers show as test results.

use std::io;
use std::path::{self, Path};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::report::{ReplayReport, ReplayedEpisode};

const SUITE: &str = "tapwright replay";

/// Whether the file is an earlier report, which the next run may replace.
pub fn is_report(path: &Path) -> bool {
    let start = format!("<testsuites name=\"{SUITE}\"");
    crate::files::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(&start))
}

/// XML has no way to write most control characters.
fn legal(text: &str) -> String {
    text.replace(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

pub fn write(report: &ReplayReport) -> io::Result<Vec<u8>> {
    let errors = report.episodes.iter().filter(|episode| episode.error.is_some()).count();
    let totals = [
        ("name", SUITE.to_owned()),
        ("tests", report.episodes.len().to_string()),
        ("failures", (report.failed - errors).to_string()),
        ("errors", errors.to_string()),
        ("time", format!("{:.3}", report.episodes.iter().map(|episode| episode.seconds).sum::<f64>())),
    ];
    let totals = || totals.iter().map(|(name, value)| (*name, value.as_str()));
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals()).write_inner_content(|xml| {
        let cases = |xml: &mut Writer<_>| report.episodes.iter().try_for_each(|episode| test_case(xml, episode));
        xml.create_element("testsuite").with_attributes(totals()).write_inner_content(cases).map(drop)
    })?;
    Ok([xml.into_inner(), vec![b'\n']].concat())
}

fn test_case(xml: &mut Writer<Vec<u8>>, episode: &ReplayedEpisode) -> io::Result<()> {
    let (file, time) = (legal(&episode.file.to_string_lossy()), format!("{:.3}", episode.seconds));
    let attributes = [("name", file.as_str()), ("classname", "replay"), ("file", &file), ("time", &time)];
    let text = |lines: &[String]| BytesText::new(&legal(&lines.join("\n"))).into_owned();
    xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
        if let Some(problem) = episode.problem() {
            let element = xml.create_element(if episode.error.is_some() { "error" } else { "failure" });
            let message = legal(&problem.replace('\n', " "));
            element.with_attribute(("message", message.as_str())).write_text_content(text(&episode.details()))?;
        }
        // Jenkins and GitLab show the file that this form names beside the test. Only a screenshot may have it.
        let mut output = vec![episode.instruction.clone()];
        output.extend(episode.replay.notes.iter().map(ToString::to_string));
        output.iter_mut().for_each(|line| *line = line.replace("[[ATTACHMENT|", "[ [ATTACHMENT|"));
        let path = |file: &Path| file.to_string_lossy().replace(path::MAIN_SEPARATOR, "/");
        output.extend(episode.screenshot.iter().map(|file| format!("[[ATTACHMENT|{}]]", path(file))));
        xml.create_element("system-out").write_text_content(text(&output)).map(drop)
    })?;
    Ok(())
}
