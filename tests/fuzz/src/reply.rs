//! What models answer.

use std::sync::LazyLock;

use tapwright_agent::{Completion, Observation, Profile, Prompt, Reply, Turn};
use tapwright_screen::Dump;

static SCREEN: LazyLock<Dump> = LazyLock::new(|| {
    Dump::parse(r#"<hierarchy><node text="A" clickable="true" bounds="[0,0][1080,2400]"/></hierarchy>"#).unwrap()
});

pub fn seeds() -> Vec<Vec<u8>> {
    let replies = [
        "<think>\nThe row.\n</think>\n<answer>\ndo(action=\"Tap\", element=[10,020,300,80])\n</answer>",
        "<think>a</think><ans>do(action='Swipe', start=[1,2], end=(3.5,2000))",
        "Sure.\n```python\ndo(action=\"Swipe\", direction=\"up\", dist=\"long\", element=[1,2,3,4])\n```",
        "<|begin_of_box|>do(action=\"Type\", text=\"say \"hi\"\\n\\u00e9\\x41\")<|end_of_box|><|user|>",
        "<thinking>do(action=\"Back\")</thinking> **finish(message='''It's 7''')**。",
        "do(action=\"Tap\", element=[5,5], message=\"Pay?\")\ndo(action=\"Launch\", app=\"时钟\")",
        "do(action=\"Take_over\", message=\"Log in\") do(action=\"Long Press\", element=\"[1,2][3,4]\")",
        "Thought: A.\nAction: \"B\"\n<tool_call>\n{\"name\": \"mobile_use\", \"arguments\": {\"action\": \"click\", \"coordinate\": [5, 6]}}\n</tool_call>",
        "a</think><tool_call>\n<function=mobile_use>\n<parameter=action>\ntype\n</parameter>\n<parameter=text>\né\n</parameter>\n</function>",
        "Thought: A.\nAction: drag(start_box='<|box_start|>(1,20)<|box_end|>', end_point='<point>3 4</point>')",
        "Action: type(content='it's\\n')",
    ];
    replies.map(Vec::from).into()
}

pub fn run(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    if let Ok(reply) = Reply::parse(&text, SCREEN.screen()) {
        assert_eq!(Reply::parse(&reply.to_string(), SCREEN.screen()), Ok(reply));
    }
    let mut completion = Completion::new(text);
    completion.is_cut_off = input.len().is_multiple_of(7);
    for &profile in Profile::ALL {
        let (mut turn, mut prompt) = (Turn::new("Task", Observation::new(SCREEN.clone(), None)), Prompt::default());
        turn.history.push(completion.decision(profile, &SCREEN));
        turn.history[0].action.finger_path(SCREEN.screen());
        prompt.profile = profile;
        prompt.messages(&turn);
    }
}
