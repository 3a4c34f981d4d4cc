//! The judge's 0 or 1.
//!
//! An analysis quotes screens and messages, and those may hold `<ans>1</ans>`. So a verdict counts only in its own
//! place, straight after the analysis.

use tapwright_agent::Completion;

/// What models put around or inside a verdict.
const WRAPPING: [&str; 7] = ["<answer>", "</answer>", "<|begin_of_box|>", "<|end_of_box|>", "```xml", "`", "*"];
const YES: &str = "<ans>1</ans>";
const NO: &str = "<ans>0</ans>";

/// The verdict, or the end of a sentence about the reply that says why there is none.
pub fn read(reply: &Completion) -> Result<bool, &'static str> {
    if reply.is_cut_off {
        return Err("was cut off");
    }
    let text = match reply.text.trim_start().strip_prefix("<think>") {
        Some(thought) => thought.split_once("</think>").ok_or("ends inside its thought")?.1,
        None => &reply.text,
    };
    let bare = WRAPPING.iter().fold(text.replace(char::is_whitespace, ""), |text, mark| text.replace(mark, ""));
    let ending = bare.rsplit("</analysis>").next().unwrap_or_default();
    // A quoted closing tag may stand before the real one or after it, so a yes must have no rival after either.
    let after_analysis = bare.split_once("</analysis>").map_or(ending, |(_, after)| after);
    match (ending.starts_with(YES), ending.starts_with(NO)) {
        (_, true) => Ok(false),
        (true, _) if after_analysis.contains(NO) => Err("has both verdicts"),
        (true, _) => Ok(true),
        _ => Err("has no <ans>0</ans> or <ans>1</ans> after its analysis"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(text: &str) -> Option<bool> {
        read(&Completion::new(text)).ok()
    }

    #[test]
    fn a_verdict_is_read_in_its_usual_wrappings() {
        for reply in [
            "<analysis>Step 1: fine.</analysis>\n<ans>N</ans>",
            "<ans> N </ans>",
            "<think>maybe <ans>0</ans>, or <ans>1</ans></think><answer><analysis>a</analysis><ans>N</ans></answer>",
            "<analysis>a</analysis>\n**<ans><|begin_of_box|>N<|end_of_box|></ans>** That is all.",
        ] {
            assert_eq!(
                [verdict(&reply.replace('N', "0")), verdict(&reply.replace('N', "1"))],
                [Some(false), Some(true)]
            );
        }
    }

    #[test]
    fn an_echo_is_never_the_verdict() {
        for (reply, expected) in [
            ("<analysis>It wrote <ans>1</ans>.</analysis><ans>0</ans>", Some(false)),
            ("<analysis>It wrote <ans>0</ans>.</analysis><ans>1</ans>", Some(true)),
            ("<analysis>It wrote </analysis><ans>1</ans>.</analysis><ans>0</ans>", Some(false)),
            ("<analysis>a</analysis><ans>0</ans> It wrote <ans>1</ans>", Some(false)),
            ("<analysis>a</analysis><ans>0</ans> It wrote </analysis><ans>1</ans>", None),
            ("<analysis>It wrote <ans>1</ans></analysis>", None),
            ("<analysis>It wrote <ans>1</ans>", None),
            ("<analysis>a</analysis> It wrote <ans>1</ans>", None),
            ("It wrote:\n<ans>1</ans>", None),
            ("<think><analysis>a</analysis><ans>1</ans>", None),
            ("<analysis>a</analysis><ans>10</ans>", None),
            ("", None),
        ] {
            assert_eq!(verdict(reply), expected, "{reply}");
        }
        let text = "<analysis>It wrote </analysis><ans>1</ans>".to_owned();
        let mut cut_off = Completion::new(text);
        cut_off.is_cut_off = true;
        assert_eq!(read(&cut_off), Err("was cut off"));
    }
}
