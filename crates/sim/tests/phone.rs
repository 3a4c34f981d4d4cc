//! The actions, through nothing but what an agent sees.

use std::collections::BTreeSet;

use pollster::block_on;
use tapwright_agent::{Action, Direction, Distance, Observation, Phone, RunSettings, Task, play};
use tapwright_screen::{Element, Flag};
use tapwright_sim::{Random, SimPhone};

const CONTACTS: &str = "Orrin Contacts";

/// A phone without perturbations: every action is followed by a wait, and a phone that misbehaves is not used.
struct Hand(SimPhone);

impl Hand {
    fn look(&mut self) -> Observation {
        block_on(self.0.observe(None)).unwrap()
    }

    fn act(&mut self, action: Action) -> Option<()> {
        for action in [action, Action::Wait, Action::Wait] {
            block_on(self.0.act(&action)).unwrap();
        }
        let has_pop_up = self.0.xml().contains("android:id/button2") && !self.shows("Discard");
        (!has_pop_up).then_some(())
    }

    fn find(&mut self, fits: impl Fn(&Element) -> bool) -> Option<Element> {
        self.look().dump.elements().into_iter().find(fits)
    }

    fn shows(&mut self, text: &str) -> bool {
        self.find(|element| element.text.contains(text)).is_some()
    }

    fn tap(&mut self, fits: impl Fn(&Element) -> bool) -> Option<()> {
        let (element, before) = (self.find(fits).expect("it is on the screen").bounds, self.0.xml());
        self.act(Action::Tap { element })?;
        (self.0.xml() != before).then_some(())
    }

    fn app(&mut self) -> String {
        self.look().app.unwrap()
    }
}

fn is_field(element: &Element) -> bool {
    element.class.contains("EditText")
}

fn is_add_button(element: &Element) -> bool {
    element.text.ends_with(" contact")
}

/// Runs `check` in the contacts app of many phones. It gives `None` on a perturbation, which must be the exception.
fn on_phones(check: impl Fn(&mut Hand) -> Option<()>) {
    let on_phone = |seed| {
        let mut hand = Hand(SimPhone::new(seed));
        hand.act(Action::Launch { app: CONTACTS.to_owned() })?;
        check(&mut hand)
    };
    let undisturbed = (0..40).filter_map(on_phone).count();
    assert!(undisturbed >= 20, "only {undisturbed} phones got through");
}

#[test]
fn back_closes_the_keyboard_then_the_page_then_the_app() {
    on_phones(|hand| {
        hand.tap(is_add_button)?;
        let pixels = |hand: &mut Hand| block_on(hand.0.observe(Some(200))).unwrap().screenshot.unwrap().rgb().to_vec();
        hand.tap(is_field)?;
        let with_keyboard = pixels(hand);
        hand.act(Action::Back)?;
        assert!(hand.shows("Company") && pixels(hand) != with_keyboard);
        hand.act(Action::Back)?;
        assert!(hand.shows("Search contacts"));
        hand.act(Action::Back)?;
        assert_eq!(hand.app(), "Home");
        Some(())
    });
}

#[test]
fn typing_needs_the_focus_and_replaces_the_text_which_stays_text() {
    let text = "<b> \"Zoë\" & 你好 🙂";
    on_phones(|hand| {
        let before = hand.0.xml();
        hand.act(Action::Type { text: text.to_owned() })?;
        assert_eq!(hand.0.xml(), before);
        hand.tap(is_field)?;
        hand.act(Action::Type { text: "replaced".to_owned() })?;
        hand.act(Action::Type { text: text.to_owned() })?;
        let field = hand.find(is_field).unwrap();
        assert!(field.text.starts_with(text) && field.flags.has(Flag::Focused), "{field:?}");
        assert!(hand.shows("No contacts found") && !hand.shows("replaced"));
        Some(())
    });
}

#[test]
fn leaving_an_edited_form_asks_first() {
    on_phones(|hand| {
        hand.tap(is_add_button)?;
        hand.tap(is_field)?;
        hand.act(Action::Type { text: "Ada".to_owned() })?;
        hand.act(Action::Back)?;
        hand.act(Action::Back)?;
        assert!(hand.shows("Discard"));
        Some(())
    });
}

#[test]
fn a_long_press_on_text_offers_to_copy_it() {
    on_phones(|hand| {
        hand.tap(is_field)?;
        hand.act(Action::Type { text: "Ada".to_owned() })?;
        let element = hand.find(is_field).unwrap().bounds;
        hand.act(Action::LongPress { element })?;
        assert!(hand.shows("Copy"));
        Some(())
    });
}

#[test]
fn a_list_scrolls_with_the_finger_and_stops_at_its_ends() {
    let swipe = |direction, distance| Action::Swipe { direction, distance, element: None };
    on_phones(|hand| {
        let top = hand.0.xml();
        hand.act(swipe(Direction::Down, Distance::Long))?;
        hand.act(swipe(Direction::Left, Distance::Medium))?;
        assert_eq!(hand.0.xml(), top);
        hand.act(swipe(Direction::Up, Distance::Short))?;
        assert_ne!(hand.0.xml(), top);
        hand.act(swipe(Direction::Down, Distance::Medium))?;
        assert_eq!(hand.0.xml(), top);
        Some(())
    });
}

#[test]
fn an_app_comes_back_as_it_was_left_and_an_unknown_one_opens_nothing() {
    on_phones(|hand| {
        hand.tap(is_add_button)?;
        let form = hand.0.xml();
        hand.act(Action::Home)?;
        hand.act(Action::Launch { app: "Orrin Contracts".to_owned() })?;
        assert_eq!(hand.app(), "Home");
        hand.act(Action::Launch { app: "com.orrin.contacts".to_owned() })?;
        assert_eq!((hand.app(), hand.0.xml()), (CONTACTS.to_owned(), form));
        Some(())
    });
}

#[test]
fn some_launches_are_late_and_a_wait_ends_them() {
    let is_late = |&seed: &u64| {
        let mut phone = SimPhone::new(seed);
        block_on(phone.act(&Action::Launch { app: CONTACTS.to_owned() })).unwrap();
        let is_late = phone.xml().contains("ProgressBar");
        block_on(phone.act(&Action::Wait)).unwrap();
        assert!(!phone.xml().contains("ProgressBar"));
        is_late
    };
    assert!((3..40).contains(&(0..300).filter(is_late).count()));
}

#[test]
fn a_seed_repeats_every_screen_and_other_seeds_give_other_phones() {
    let screens = |seed| {
        let mut settings = RunSettings::default();
        (settings.picture_side, settings.max_steps, settings.seed) = (Some(160), 12, seed);
        let task = Task::new("contacts.add", seed);
        let episode = block_on(play(&mut SimPhone::new(0), &Random, &task, settings)).unwrap();
        let seen = episode.steps.into_iter().map(|step| step.observation);
        Vec::from_iter(
            seen.map(|it| (it.dump.screen().height, it.dump.xml().to_owned(), it.screenshot.unwrap().to_png())),
        )
    };
    let episodes: Vec<_> = (0..30).map(screens).collect();
    assert!(episodes == (0..30).map(screens).collect::<Vec<_>>());
    assert!(BTreeSet::from_iter(episodes.iter().map(|steps| steps[0].0)).len() >= 5);
    assert_eq!(BTreeSet::from_iter(episodes.iter().map(|steps| &steps[0].1)).len(), 30);
}
