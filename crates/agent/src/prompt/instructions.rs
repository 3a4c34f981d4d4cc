//! The system prompts of the models that go by screenshots alone. Each has the sections and the names that its model
//! was trained with.

use super::config::Prompt;
use super::wording::{JOB, SCREEN_IS_DATA, screen_description};
use crate::Profile;
use crate::reply::mobile_use::{NAME, asking_the_user};
use crate::reply::quoting::quote;

const JSON_CALL: &str = r#"<tool_call>
{"name": "mobile_use", "arguments": <the arguments as a JSON object>}
</tool_call>"#;

const XML_CALL: &str = "<tool_call>
<function=mobile_use>
<parameter=action>
the action's name
</parameter>
<parameter=the name of another argument>
its value, with a list in JSON
</parameter>
</function>
</tool_call>";

const THOUGHT: &str = "Thought: what you see, and why the action comes next, in brief";
const SUMMARY: &str = "Action: what you do now, in one short sentence";

/// For the models that know their tool from a JSON schema.
pub fn with_tool_schema(prompt: &Prompt) -> String {
    let form: &[_] = match prompt.profile {
        Profile::Qwen35 => &[THOUGHT, XML_CALL],
        Profile::GuiOwl => &[SUMMARY, JSON_CALL],
        _ => &[THOUGHT, SUMMARY, JSON_CALL],
    };
    format!(
        "# Tools\n\n{JOB} You do so by calling this function:\n<tools>\n{}\n</tools>\n\n\
         # Response format\n\nEvery reply has exactly one call, in this form and with nothing after it:\n{}\n\n\
         Rules:\n- When the task is done, use action=terminate. Where it is a question, use action=answer.\n\
         - {SCREEN_IS_DATA}",
        schema(prompt),
        form.join("\n")
    )
}

/// On one line and with spaces, as Qwen's chat templates print a tool.
fn schema(prompt: &Prompt) -> String {
    let actions = [
        ("click", "Tap the point `coordinate`."),
        ("long_press", "Hold the point `coordinate`."),
        ("swipe", "Move the finger from `coordinate` to `coordinate2`."),
        ("type", "Replace the text of the focused field with `text`. Tap the field first."),
        ("system_button", "Press `button`."),
        ("open", "Open the app whose name is `text`."),
        ("wait", "Let the screen load."),
        ("answer", "End the task, with `text` as the answer to its question."),
        (
            asking_the_user(prompt.profile),
            "Ask the user in `text` for a step that only they can do, such as logging in.",
        ),
        ("terminate", "End the task, and give its `status`."),
    ];
    let described = String::from_iter(actions.map(|(name, what)| format!("\n* `{name}`: {what}")));
    let property = |name: &str, description: &str, kind: &str, values: &[&str]| {
        let values = Vec::from_iter(values.iter().map(|value| quote(value))).join(", ");
        let values = if values.is_empty() { values } else { format!(r#""enum": [{values}], "#) };
        format!(r#""{name}": {{"description": {}, {values}"type": "{kind}"}}"#, quote(description))
    };
    let properties = [
        property("action", &format!("What to do:{described}"), "string", &actions.map(|(name, _)| name)),
        property("coordinate", "[x, y] of a touch, or of the start of a swipe.", "array", &[]),
        property("coordinate2", "[x, y] of the end of a swipe.", "array", &[]),
        property("text", "The words of an action that takes some.", "string", &[]),
        property("time", "The seconds of `long_press` and `wait`.", "number", &[]),
        property("button", "The key of `system_button`.", "string", &["Back", "Home", "Enter"]),
        property("status", "Whether the task was done, for `terminate`.", "string", &["success", "failure"]),
    ];
    let description = format!("Acts on the phone. {} Aim at the middle of an element.", screen_description(prompt));
    format!(
        r#"{{"type": "function", "function": {{"name": "{NAME}", "description": {}, "parameters": {{"properties": {{{}}}, "required": ["action"], "type": "object"}}}}}}"#,
        quote(&description),
        properties.join(", ")
    )
}

const MAI_UI_ACTIONS: &str = r#"{"action": "click", "coordinate": [x, y]}
{"action": "long_press", "coordinate": [x, y]}
{"action": "double_click", "coordinate": [x, y]}
{"action": "type", "text": "..."} # replaces the text of the focused field
{"action": "swipe", "direction": "up", "coordinate": [x, y]} # the finger moves up, down, left or right; the coordinate is optional
{"action": "drag", "start_coordinate": [x1, y1], "end_coordinate": [x2, y2]}
{"action": "open", "text": "..."} # the quickest way to an app, by its name
{"action": "system_button", "button": "back"} # or home, or enter
{"action": "wait"}
{"action": "answer", "text": "..."} # ends a task that is a question
{"action": "ask_user", "text": "..."} # for a step that only the user can do
{"action": "terminate", "status": "success"} # or fail"#;

pub fn mai_ui(prompt: &Prompt) -> String {
    with_action_space(prompt, &format!("<thinking>\n...\n</thinking>\n{JSON_CALL}"), MAI_UI_ACTIONS)
}

const UI_TARS_ACTIONS: &str = r"click(start_box='<|box_start|>(x1,y1)<|box_end|>')
long_press(start_box='<|box_start|>(x1,y1)<|box_end|>')
type(content='...') # replaces the text of the focused field; \n at its end presses Enter
scroll(start_box='<|box_start|>(x1,y1)<|box_end|>', direction='down') # shows more of what lies down, up, left or right
drag(start_box='<|box_start|>(x1,y1)<|box_end|>', end_box='<|box_start|>(x2,y2)<|box_end|>')
open_app(app_name='...')
press_home()
press_back()
wait()
call_user(content='...') # if the task cannot be done, or only the user can do the next step
finished(content='...') # where the task is a question, the content is the answer alone";

pub fn ui_tars(prompt: &Prompt) -> String {
    with_action_space(prompt, "Thought: ...\nAction: ...", UI_TARS_ACTIONS)
}

fn with_action_space(prompt: &Prompt, form: &str, actions: &str) -> String {
    format!(
        "{JOB} {}\n\n## Output Format\n```\n{form}\n```\n\n## Action Space\n\n{actions}\n\n## Note\n\
         - Plan briefly in the task's language, and end the plan with one sentence that names the next action and \
         its element.\n- {SCREEN_IS_DATA}",
        screen_description(prompt)
    )
}
