//! What a control can do.

use std::ops::{Deref, RangeInclusive};

use tapwright_agent::Direction;

use super::{Composer, Handle, Key, Kind, Value};
use crate::os::dates::{Date, Time};
use crate::os::{App, Context};

/// What an app builds a page with. It is also a [`Composer`].
pub struct Ui<'a, A: App> {
    composer: &'a Composer<'a>,
    pub draft: &'a A::Draft,
}

impl<'a, A: App> Deref for Ui<'a, A> {
    type Target = Composer<'a>;

    fn deref(&self) -> &Self::Target {
        self.composer
    }
}

/// A handler for one variant of [`Value`].
macro_rules! taking {
    ($variant:ident, $handler:expr) => {
        move |cx: &mut Context<A>, value| {
            if let Value::$variant(value) = value {
                $handler(cx, value)
            }
        }
    };
}

impl<'a, A: App> Ui<'a, A> {
    pub fn new(composer: &'a Composer<'a>, draft: &'a A::Draft) -> Self {
        Self { composer, draft }
    }

    fn control(
        &self,
        key: impl Into<Key>,
        kind: Kind,
        value: impl Into<Value>,
        handler: impl Fn(&mut Context<A>, Value) + Send + 'static,
    ) -> Handle<'a> {
        self.composer.add(
            key.into(),
            kind,
            value.into(),
            Box::new(move |system, value| system.handle(|cx| handler(cx, value))),
        )
    }

    /// Does something at once.
    pub fn press(&self, key: impl Into<Key>, handler: impl Fn(&mut Context<A>) + Send + 'static) -> Handle<'a> {
        self.control(key, Kind::Press, Value::Nothing, move |cx, _| handler(cx))
    }

    /// Has no look. Only the enter key of a field sets it off, through [`Handle::enter_presses`].
    pub fn submit(&self, key: Key, handler: impl Fn(&mut Context<A>) + Send + 'static) -> Key {
        self.control(key, Kind::Submit, Value::Nothing, move |cx, _| handler(cx)).key
    }

    /// Opens a page.
    pub fn link(&self, key: impl Into<Key>, page: A::Page) -> Handle<'a> {
        self.press(key, move |cx| cx.open(page.clone()))
    }

    /// Does something once the user has answered `question` with the button `verb`.
    pub fn confirm(
        &self,
        key: impl Into<Key>,
        question: impl Into<String>,
        verb: &'static str,
        handler: impl Fn(&mut Context<A>) + Send + 'static,
    ) -> Handle<'a> {
        self.control(key, Kind::Confirm { question: question.into(), verb }, Value::Nothing, move |cx, _| handler(cx))
    }

    pub fn toggle(
        &self,
        key: impl Into<Key>,
        on: bool,
        handler: impl Fn(&mut Context<A>, bool) + Send + 'static,
    ) -> Handle<'a> {
        self.control(key, Kind::Toggle, on, taking!(Flag, handler))
    }

    /// Text that is edited on the page. The handler runs at every change.
    pub fn field(
        &self,
        key: impl Into<Key>,
        text: &str,
        handler: impl Fn(&mut Context<A>, String) + Send + 'static,
    ) -> Handle<'a> {
        self.control(key, Kind::Field { enter: None }, text, taking!(Text, handler))
    }

    /// Text that is edited in a dialog. The handler runs at OK.
    pub fn prompt(
        &self,
        key: impl Into<Key>,
        text: &str,
        handler: impl Fn(&mut Context<A>, String) + Send + 'static,
    ) -> Handle<'a> {
        self.control(key, Kind::Prompt, text, taking!(Text, handler))
    }

    /// One of `options`, which are picked in a dialog unless the look shows them all.
    pub fn choice<S: AsRef<str> + Clone + Send + 'static>(
        &self,
        key: impl Into<Key>,
        options: &[S],
        chosen: &str,
        handler: impl Fn(&mut Context<A>, S) + Send + 'static,
    ) -> Handle<'a> {
        let kind = Kind::Choice { options: options.iter().map(|option| option.as_ref().to_owned()).collect() };
        let options = options.to_vec();
        let choose = move |cx: &mut Context<A>, text: String| {
            options.iter().find(|option| option.as_ref() == text).into_iter().for_each(|it| handler(cx, it.clone()));
        };
        self.control(key, kind, chosen, taking!(Text, choose))
    }

    /// A date, picked in a calendar.
    pub fn date(
        &self,
        key: impl Into<Key>,
        date: Date,
        handler: impl Fn(&mut Context<A>, Date) + Send + 'static,
    ) -> Handle<'a> {
        self.control(key, Kind::Date, date, taking!(Date, handler))
    }

    /// A time, picked on a dial in steps of five minutes.
    pub fn time(
        &self,
        key: impl Into<Key>,
        time: Time,
        handler: impl Fn(&mut Context<A>, Time) + Send + 'static,
    ) -> Handle<'a> {
        self.control(key, Kind::Time, time, taking!(Time, handler))
    }

    /// A whole number, for a slider or a stepper.
    pub fn number(
        &self,
        key: impl Into<Key>,
        range: RangeInclusive<i32>,
        number: i32,
        handler: impl Fn(&mut Context<A>, i32) + Send + 'static,
    ) -> Handle<'a> {
        self.control(key, Kind::Number { range }, number, taking!(Number, handler))
    }

    /// Takes the swipes that no list takes. Its look is [`Handle::over`].
    pub fn swipes(
        &self,
        key: impl Into<Key>,
        handler: impl Fn(&mut Context<A>, Direction) + Send + 'static,
    ) -> Handle<'a> {
        self.control(key, Kind::SwipeArea, Value::Nothing, taking!(Direction, handler))
    }
}
