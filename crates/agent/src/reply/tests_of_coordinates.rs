//! The prompt and the reading of a reply, in each space.

use tapwright_screen::{Dump, Rect, Size};

use super::tests::SCREEN;
use crate::Coordinates::{self, ImagePixels, ScreenPixels, Thousandths};
use crate::{Action, Completion, Decision, Observation, Part, PatchGrid, Profile, Prompt, Screenshot, Turn};

/// `tests_of_syntax` has the others.
const WITH_DO: [Profile; 3] = [Profile::General, Profile::MobileRl, Profile::AutoGlm];
const ROW: Rect = Rect::new(7, 1680, 1073, 1881);

/// The screenshot has a quarter of the screen's sides.
fn observation() -> Observation {
    let xml = r#"<hierarchy><node class="a.Frame" bounds="[0,0][1080,2400]">
        <node class="a.Button" text="Top [1,2,3,4]&#10;two" clickable="true" bounds="[0,100][500,300]"/>
        <node class="a.Button" text="Row" clickable="true" bounds="[7,1680][1073,1881]"/>
    </node></hierarchy>"#;
    let image = Screenshot::from_rgb(Size { width: 270, height: 600 }, vec![0; 3 * 270 * 600]);
    Observation::new(Dump::parse(xml).unwrap(), image)
}

fn prompt(profile: Profile, coordinates: Coordinates) -> Prompt {
    Prompt { profile, coordinates: Some(coordinates), ..Prompt::default() }
}

fn prompts() -> impl Iterator<Item = Prompt> {
    WITH_DO.into_iter().flat_map(|profile| Coordinates::ALL.iter().map(move |&it| prompt(profile, it)))
}

fn tap(prompt: &Prompt, observation: &Observation, numbers: &str) -> Decision {
    prompt.decision(&Completion::new(format!(r#"do(action="Tap", element={numbers})"#)), observation)
}

fn text(prompt: &Prompt, turn: &Turn) -> String {
    let parts = prompt.messages(turn).into_iter().flat_map(|message| message.parts);
    parts.filter_map(|part| if let Part::Text(text) = part { Some(text + "\n") } else { None }).collect()
}

/// The last box or point on the last line that has `word`.
fn numbers_beside<'a>(word: &str, text: &'a str) -> &'a str {
    let line = text.lines().rfind(|line| line.contains(word)).unwrap_or_else(|| panic!("no {word} in {text}"));
    &line[line.rfind('[').unwrap()..=line.rfind(']').unwrap()]
}

#[test]
fn the_same_numbers_mean_what_is_declared() {
    let centre = |prompt: Prompt| tap(&prompt, &observation(), "[135,300]").action.area().unwrap().centre();
    assert_eq!(centre(prompt(Profile::General, Thousandths)), (146, 721));
    for profile in WITH_DO {
        assert_eq!(centre(prompt(profile, ImagePixels)), (540, 1200));
        assert_eq!(centre(prompt(profile, ScreenPixels)), (135, 300));
        assert_eq!(centre(Prompt { text_only: true, ..prompt(profile, ImagePixels) }), (135, 300));
        // The image that is sent is 180x400.
        assert_eq!(centre(Prompt { max_pixels: Some(72_001), ..prompt(profile, ImagePixels) }), (810, 1800));
        // The model sees 280x588.
        let grid = Some(PatchGrid { side: 28, min_pixels: 3136, max_pixels: 500_000 });
        assert_eq!(centre(Prompt { grid, ..prompt(profile, ImagePixels) }), (521, 1224));
    }
}

#[test]
fn a_thousand_is_an_ordinary_edge() {
    let action = |numbers| tap(&Prompt::default(), &observation(), numbers).action;
    assert_eq!(action("[0,283,1000,366]"), action("[0,283,999,366]"));
    assert_eq!(action("[0,283,1000,366]"), Action::Tap { element: Rect::new(0, 680, 1080, 879) });
    let whole =
        Dump::parse(r#"<hierarchy><node text="A" clickable="true" bounds="[0,680][1080,2400]"/></hierarchy>"#).unwrap();
    let whole = Observation::new(whole.with_screen(SCREEN), None);
    for profile in WITH_DO {
        let action = tap(&prompt(profile, Thousandths), &whole, "[0,283,1000,1000]").action;
        assert_eq!(action, Action::Tap { element: Rect::new(0, 680, 1080, 2400) });
    }
}

#[test]
fn numbers_outside_the_space_and_fractions_are_unreadable_and_name_the_flag() {
    for prompt in prompts() {
        let outside = match prompt.coordinates() {
            Thousandths => ["[335,1366]", "[1001,5]", "[0,283,1080,366]"],
            ImagePixels => ["[271,5]", "[5,601]", "[0,283,999,366]"],
            ScreenPixels => ["[1081,5]", "[5,2401]", "[-3,283,999,366]"],
        };
        let fractions = ["[0.5,0.325]", "[0,0.28,1,0.36]", "[0,0,1,1]", "[1.0,1.0]", "[0.5,200]", "[.01,.02]"];
        for numbers in outside.into_iter().chain(fractions) {
            for call in
                [r#""Tap", element=N"#, r#""Swipe", start=[9,9], end=N"#, r#""Swipe", direction="up", element=N"#]
            {
                let reply = Completion::new(format!("do(action={})", call.replace('N', numbers)));
                let action = prompt.decision(&reply, &observation()).action;
                let names_it = matches!(&action, Action::Unreadable { cause } if cause.contains("--coordinates"));
                assert!(names_it, "{} in {prompt:?} gave {action:?}", reply.text);
            }
        }
    }
}

#[test]
fn a_box_that_is_copied_from_the_prompt_is_its_element() {
    for (prompt, text_only) in prompts().flat_map(|prompt| [(prompt.clone(), false), (prompt, true)]) {
        let prompt = Prompt { text_only: text_only || prompt.profile == Profile::AutoGlm, ..prompt };
        let shown = text(&prompt, &Turn::new("Open it", observation()));
        let action = tap(&prompt, &observation(), numbers_beside("Row", &shown)).action;
        assert_eq!(action, Action::Tap { element: ROW }, "{shown}");
        assert!(shown.contains("Top [1,2,3,4]"), "{shown}");
        let size = if prompt.coordinates() == ImagePixels && !prompt.text_only { "270x600" } else { "1080x2400" };
        let is_relative = prompt.coordinates() == Thousandths;
        assert_eq!([shown.contains("999"), !shown.contains(size)], [is_relative; 2], "{shown}");
    }
}

#[test]
fn a_list_in_pixels_leaves_a_toast_alone_and_explains_covered() {
    let xml = r#"<hierarchy><node bounds="[0,0][1080,2400]">
        <node text="Row" clickable="true" bounds="[7,1680][1073,1881]"/>
        <node text="Sheet" clickable="true" bounds="[0,1200][1080,2400]"/>
    </node><node class="android.widget.Toast" text="Saved [2]" bounds="[0,0][0,0]"/></hierarchy>"#;
    let turn = Turn::new("Open it", Observation::new(Dump::parse(xml).unwrap(), None));
    let shown = text(&prompt(Profile::General, ScreenPixels), &turn);
    assert_eq!(numbers_beside("Row", &shown), "[7,1680,1073,1881]");
    assert!(shown.contains("\nToast: Saved [2]\n") && shown.contains("an element that is covered"), "{shown}");
    assert!(!text(&Prompt::default(), &Turn::new("Open it", observation())).contains("covered"));
}

#[test]
fn a_box_that_mobilerl_s_tree_leaves_in_pixels_is_its_element_too() {
    let node = r#"class="a.View" bounds="[100,1200][700,1400]""#;
    let xml = format!(
        r#"<hierarchy><node bounds="[0,0][1080,2400]"><node text="A" {node}/><node text="Twin" {node}/></node></hierarchy>"#
    );
    let (observation, prompt) =
        (Observation::new(Dump::parse(&xml).unwrap(), None), prompt(Profile::MobileRl, Thousandths));
    let shown = text(&prompt, &Turn::new("Open it", observation.clone()));
    assert_eq!(numbers_beside("Twin", &shown), "[100,1200,700,1400]");
    let action = tap(&prompt, &observation, "[100,1200,700,1400]").action;
    assert_eq!(action, Action::Tap { element: Rect::new(100, 1200, 700, 1400) });
}

#[test]
fn earlier_steps_and_answers_are_in_the_prompt_s_space_whatever_they_were_made_in() {
    let observation = observation();
    let made = [
        Decision::new("", Action::Tap { element: ROW }, &observation.dump),
        tap(&prompt(Profile::General, ImagePixels), &observation, "[135,445]"),
        tap(&prompt(Profile::AutoGlm, ScreenPixels), &observation, "[540,1780]"),
    ];
    for (prompt, decision) in prompts().flat_map(|prompt| made.clone().map(|it| (prompt.clone(), it))) {
        let mut turn = Turn::new("Open it", observation.clone());
        let answer = prompt.answer(&turn, &decision);
        turn.history.push(decision);
        for shown in [answer, text(&prompt, &turn)] {
            let (x, y) = tap(&prompt, &observation, numbers_beside("\"Tap\"", &shown)).action.area().unwrap().centre();
            assert!(x.abs_diff(540) < 3 && y.abs_diff(1780) < 3, "{x},{y} from {shown}");
        }
    }
}

#[test]
fn an_earlier_step_keeps_its_place_when_the_phone_has_been_turned() {
    let wide = observation().dump.with_screen(Size { width: SCREEN.height, height: SCREEN.width });
    let mut turn = Turn::new("Open it", observation());
    turn.history.push(Decision::new("", Action::Tap { element: Rect::new(1200, 540, 2400, 1080) }, &wide));
    for (coordinates, numbers) in [(Thousandths, "[500,500,999,999]"), (ImagePixels, "[300,135,600,270]")] {
        assert_eq!(numbers_beside("\"Tap\"", &text(&prompt(Profile::General, coordinates), &turn)), numbers);
    }
}
