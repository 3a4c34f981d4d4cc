//! The tokens of the answers, beside those of mobile-mcp's element lists for the same screens.

use std::process::{Command, Stdio};

use serde_json::json;
use tapwright_policy::vlm::hf_hub_download;
use tokenizers::Tokenizer;

use super::expert::{episodes, on_the_simulator, repeat, steps};
use crate::support::finish;

const MOBILE_MCP: &str = "@mobilenext/mobile-mcp@1.0.4";
const TOKENIZERS: [&str; 2] = ["HuggingFaceTB/SmolVLM-256M-Instruct", "openai-community/gpt2"];
/// Its own code for `mobile_list_elements_on_screen`, with only the reading of the dump replaced. This is its adb
/// driver, which gives no refs and leaves out unlabelled buttons. So its default driver's lists are no shorter.
const LIST_ELEMENTS: &str = r#"
const { AndroidRobot } = require("@mobilenext/mobile-mcp/lib/android.js");
const { formatElements } = require("@mobilenext/mobile-mcp/lib/format-elements.js");
const list = async (xml) => {
    const robot = Object.assign(new AndroidRobot("unused"), { getUiAutomatorDump: async () => xml });
    return formatElements(await robot.getElementsOnScreen(), "text");
};
const dumps = JSON.parse(require("fs").readFileSync(0, "utf8"));
Promise.all(dumps.map(list)).then((lists) => console.log(JSON.stringify(lists)));
"#;

#[test]
#[ignore = "downloads mobile-mcp and two tokenizers"]
fn twenty_tasks_take_at_most_half_the_tokens_of_mobile_mcp_with_download() {
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, args: &[&str], stdin: &str| {
        let mut command = Command::new(program);
        command.current_dir(&folder).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        finish(command.spawn().unwrap(), stdin.as_bytes()).expect(0, &[]).stdout
    };
    run("npm", &["install", "--prefix", ".", "--ignore-scripts", "--omit=optional", MOBILE_MCP], "");

    // Tapwright's side has every answer whole. mobile-mcp's has one list for each step, and not its actions' answers.
    let tasks = Vec::from_iter(episodes().map(|episode| {
        let dumps = Vec::from_iter(steps(&episode).map(|step| step.observation.dump.xml()));
        let lists: Vec<String> =
            serde_json::from_str(&run("node", &["-e", LIST_ELEMENTS], &json!(dumps).to_string())).unwrap();
        [repeat(&episode, on_the_simulator(), |_| {}), lists]
    }));
    println!("{} screens in {} tasks", tasks.iter().map(|[_, lists]| lists.len()).sum::<usize>(), tasks.len());
    for name in TOKENIZERS {
        let tokenizer = Tokenizer::from_file(hf_hub_download(name, "tokenizer.json").unwrap()).unwrap();
        let count =
            |texts: &Vec<String>| texts.iter().map(|it| tokenizer.encode_fast(&**it, false).unwrap().len()).sum();
        let counts: Vec<[usize; 2]> = tasks.iter().map(|sides| sides.each_ref().map(count)).collect();
        let [own, theirs]: [usize; 2] = [0, 1].map(|side| counts.iter().map(|it| it[side]).sum());
        let percent = |[own, theirs]: [usize; 2]| 100.0 * own as f64 / theirs as f64;
        let worst = counts.into_iter().map(percent).fold(0.0, f64::max);
        println!("{name}: {own} against {theirs}, {:.1}%; {worst:.1}% in the worst task", percent([own, theirs]));
        assert!(2 * own <= theirs);
    }
}
