//! Wishes about an app's settings, buttons and pages.

use super::values::option;
use super::{Cause, Reader, Slots, only};
use crate::described::kind::Kind;
use crate::described::meaning::Page;
use crate::described::task::wish::Wish;

/// A label that begins so is itself an order to turn its switch on. "Show top artists" may ask to see them.
const ORDERS: [&str; 12] =
    ["allow ", "enable ", "disable ", "hide ", "block ", "mute ", "don't ", "允许", "屏蔽", "隐藏", "禁止", "不要"];

impl Reader<'_> {
    pub(super) fn of_settings(&self, key: &str, slots: Slots) -> Option<Vec<Wish>> {
        let said = slots.get("setting").or(slots.get("button")).or(slots.get("page"))?;
        Some(vec![match key {
            "switch_on" | "switch_off" => self.switch(said, key == "switch_on")?,
            "both_on" | "both_off" => {
                let switch = |said| self.switch(said, key == "both_on");
                let (one, other) = (switch(said)?, switch(slots.get("other")?)?);
                return (one != other).then(|| vec![one, other]);
            }
            "switch_by_label" => {
                let is_order = ORDERS.iter().any(|verb| said.to_lowercase().starts_with(verb));
                Wish::Set { item: self.item(Kind::Switch, said).filter(|_| is_order)?, value: true.into() }
            }
            "choose" => self.set(Kind::Choose, said, slots.get("value")?)?,
            "enter" => self.set(Kind::Enter, said, slots.get("text")?)?,
            "press" => Wish::Set { item: self.item(Kind::Press, said)?, value: true.into() },
            "ask_setting" => Wish::AskSetting(self.item(Kind::AskSetting, said)?),
            _ => {
                let lists =
                    (0..self.spec.collections.len()).filter(|&at| self.names_list(&self.spec.collections[at], said));
                Wish::Show(self.item(Kind::OpenPage, said).map(Page::Item).or_else(|| only(lists).map(Page::List))?)
            }
        }])
    }

    fn item(&self, kind: Kind, said: &str) -> Option<usize> {
        let items = self.spec.items.iter().enumerate();
        only(items.filter(|(_, item)| kind.fits(item) && self.names(&item.name, said)).map(|(at, _)| at))
    }

    /// A switch, or a choice that has "On" or "Off" among its options.
    fn switch(&self, said: &str, is_on: bool) -> Option<Wish> {
        if let Some(item) = self.item(Kind::Switch, said) {
            return Some(Wish::Set { item, value: is_on.into() });
        }
        let (item, language) = (self.item(Kind::Choose, said)?, self.locale.language);
        let label = language.pick(["Off", "On"], ["关闭", "开启"])[usize::from(is_on)];
        let value = option(&self.spec.items[item], label, self.locale);
        Some(Wish::Set {
            item,
            value: value.or_else(|| self.miss(Cause::BadValue, said, "is no switch; say what to set it to"))?,
        })
    }

    fn set(&self, kind: Kind, said: &str, value: &str) -> Option<Wish> {
        if self.item(Kind::AskSetting, said).is_some_and(|at| !self.spec.items[at].is_editable()) {
            return self.miss(Cause::BadValue, said, "cannot be changed");
        }
        let item = self.item(kind, said)?;
        Some(Wish::Set { item, value: self.value(&self.spec.items[item], value)? })
    }
}
