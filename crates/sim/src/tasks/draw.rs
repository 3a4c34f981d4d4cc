//! What a template says its goal with.

use std::cell::RefCell;

use tapwright_agent::Language;

use super::phrasing::Filling;
use super::{Answer, Fact, Goal, Place};
use crate::os::dates::Date;
use crate::os::{AnyPage, CodedApp, System};
use crate::ui::Key;

/// One try at setting a task up on one phone. Its parameters come from the methods in `slots`.
pub struct Draw<'a> {
    pub today: Date,
    pub system: &'a System,
    pub seed: u64,
    /// The words that a user gave for each slot.
    pub given: Option<&'a Filling>,
    /// The slot that is drawn from another seed than its own.
    pub rerolled: Option<&'a str>,
    /// Of the instruction. It changes no draw.
    pub language: Language,
    /// The name of the template, if the task is varied.
    pub varied: Option<&'static str>,
    /// The English words of each slot drawn so far, or the user's.
    pub said: RefCell<Filling>,
    /// Their Chinese, if that is the language.
    pub said_in_chinese: RefCell<Filling>,
    /// What each slot stands for, such as the date of "tomorrow".
    pub meant: RefCell<Filling>,
    /// The words of the slots that take any text.
    pub free_texts: RefCell<Vec<String>>,
    pub miss: RefCell<Option<Miss>>,
    pub goal: RefCell<Goal>,
}

impl<'a> Draw<'a> {
    pub fn new(system: &'a System, seed: u64, given: Option<&'a Filling>) -> Self {
        Self {
            today: system.config.today,
            system,
            seed,
            given,
            rerolled: None,
            language: Language::En,
            varied: None,
            said: RefCell::default(),
            said_in_chinese: RefCell::default(),
            meant: RefCell::default(),
            free_texts: RefCell::default(),
            miss: RefCell::default(),
            goal: RefCell::new(Goal::new(system.world.clone())),
        }
    }

    /// An app's data at the start.
    pub fn app<A: CodedApp>(&self) -> &'a A {
        self.system.world.app()
    }

    /// Wants an app's data changed so. Like the other wishes it gives `Some`, to end a template with.
    pub fn change<A: CodedApp>(&self, change: impl FnOnce(&mut A)) -> Option<()> {
        let mut goal = self.goal.borrow_mut();
        change(goal.world.app_mut());
        goal.changed.push(self.system.world.position(A::INFO.package));
        Some(())
    }

    /// Wants `page` open at the end.
    pub fn show<A: CodedApp>(&self, page: A::Page) -> Option<()> {
        self.goal.borrow_mut().page = Some(self.place::<A>(page));
        Some(())
    }

    /// Wants the first page of an app open at the end.
    pub fn show_app(&self, package: &str) -> Option<()> {
        let app = self.system.world.position(package);
        self.goal.borrow_mut().page = Some(Place { app, page: self.system.world.0[app].stack[0].page.clone() });
        Some(())
    }

    /// Wants `answer` in `Finish`. It must be the text of the [fact](crate::ui::Composer::fact) `key` on `page`.
    pub fn ask<A: CodedApp>(&self, page: A::Page, key: impl Into<Key>, answer: Answer) -> Option<()> {
        let fact = Fact { place: self.place::<A>(page), key: key.into(), text: answer.shown.clone() };
        self.goal.borrow_mut().question = Some((fact, answer));
        Some(())
    }

    /// Tells the expert that `text`, which the instruction lacks, is the fact `key` on `page`. It copies it from there.
    pub fn copy<A: CodedApp>(&self, page: A::Page, key: impl Into<Key>, text: &str) -> String {
        self.goal.borrow_mut().source =
            Some(Fact { place: self.place::<A>(page), key: key.into(), text: text.to_owned() });
        text.to_owned()
    }

    fn place<A: CodedApp>(&self, page: A::Page) -> Place {
        Place { app: self.system.world.position(A::INFO.package), page: AnyPage::new::<A>(page) }
    }
}

/// A user's words that a slot cannot take.
pub struct Miss {
    pub slot: &'static str,
    pub given: String,
    /// How many slots were read before this one.
    pub slots_read: usize,
    /// A few options that begin most like those words.
    pub nearest: Vec<String>,
    /// What is wrong with them, if it is not that the phone lacks them: "is no phone number".
    pub fault: Option<&'static str>,
    /// Whether they are so unlike every option that other phones will hardly do better.
    pub is_hopeless: bool,
}
