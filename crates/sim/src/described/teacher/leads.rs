//! Where someone who knows apps would look for a thing. It follows from the labels, and never from the layout.

use super::memory::Memory;
use crate::described::meaning::{Meaning, Page, RecordId, Verb};
use crate::described::spec::Spec;
use crate::ui::Key;

/// The doubt of a place that is only looked at before giving up. It outweighs any way to a likelier one.
pub const LAST_RESORT: f32 = 20.0;

/// A control whose place may hold what is wanted.
#[derive(Clone, Copy)]
pub struct Lead {
    pub key: Key,
    /// In steps that one would rather spend on something likelier. It is 0 if the label shows the way.
    pub doubt: f32,
    /// Whether it is worth scrolling through.
    pub is_read: bool,
}

pub fn lead(meaning: Meaning, doubt: f32) -> Lead {
    Lead { key: meaning.key(), doubt, is_read: true }
}

pub struct Leads<'a> {
    pub spec: &'a Spec,
    pub memory: &'a Memory,
}

impl Leads<'_> {
    /// To a main page, or to the settings. Once the way there has been seen, no other is tried.
    pub fn to_section(&self, page: Page) -> Vec<Lead> {
        let mut leads = vec![Lead { is_read: false, ..lead(Meaning::Open(page), 0.0) }];
        if !self.memory.knows(Meaning::Open(page).key()) {
            let profile = if page == Page::Settings { 0.7 } else { 3.0 };
            leads.extend([
                lead(Meaning::Drawer, 0.5),
                lead(Meaning::Open(Page::Hub), 0.5),
                lead(Meaning::Open(Page::Profile), profile),
            ]);
            let lists = (0..self.spec.collections.len()).map(Page::List);
            let overflows =
                lists.chain(self.spec.pages.iter().copied().map(Page::Item)).chain([Page::Hub, Page::Profile]);
            leads.extend(overflows.map(|page| lead(Meaning::Overflow(page), 1.5)));
        }
        leads
    }

    /// Help and the like are at the end of the settings, unless they turn up on the way there.
    pub fn to_extra(&self) -> Vec<Lead> {
        let mut leads = self.to_section(Page::Settings);
        leads[0].is_read = true;
        leads
    }

    /// Under its topic first, then on the pages whose names say nothing, and last under the other topics.
    pub fn to_item(&self, item: usize) -> Vec<Lead> {
        let top = self.spec.ancestors(item).last().unwrap_or(item);
        let is_setting = self.spec.settings.contains(&top);
        let mut leads = self.to_section(if is_setting { Page::Settings } else { Page::Item(top) });
        leads[0].is_read = true;
        let path = [item].into_iter().chain(self.spec.ancestors(item));
        leads.extend(path.map(|group| lead(Meaning::Open(Page::Item(group)), 0.0)));
        if is_setting {
            leads.extend(self.spec.items[item].parent.map(|group| lead(Meaning::Open(Page::Advanced(group)), 1.0)));
            let has_seen_topic = self.memory.knows(Meaning::Open(Page::Item(top)).key());
            leads.extend([
                lead(Meaning::Open(Page::General), 3.5),
                lead(Meaning::Open(Page::More), if has_seen_topic { 5.0 } else { 3.0 }),
            ]);
        } else {
            let settings = self.to_section(Page::Settings).into_iter();
            leads.extend(settings.map(|it| Lead { doubt: LAST_RESORT + it.doubt, is_read: true, ..it }));
        }
        leads.extend(self.spec.topics().map(|group| lead(Meaning::Open(Page::Item(group)), LAST_RESORT)));
        leads
    }

    /// To a control of a whole list, such as Sort.
    pub fn to_tool(&self, collection: usize) -> Vec<Lead> {
        let mut leads = self.to_section(Page::List(collection));
        leads.push(lead(Meaning::Overflow(Page::List(collection)), 1.0));
        leads
    }

    pub fn to_record(&self, record: RecordId) -> Vec<Lead> {
        let mut leads = self.to_section(Page::List(record.collection));
        let details = Meaning::Open(Page::Details(record)).key();
        leads[0].is_read = !self.memory.places.iter().any(|place| place.has(details));
        leads.push(lead(Meaning::Open(Page::Details(record)), 0.0));
        leads
    }

    /// On the row, in its menu, on its page, and last behind a long press. `others` are the collection's other records.
    pub fn to_verb(&self, record: RecordId, verb: Verb, others: &[RecordId]) -> Vec<Lead> {
        let ways = |record| {
            let details = Page::Details(record);
            [Meaning::RowMenu(record), Meaning::Open(details), Meaning::Overflow(details), Meaning::LongPress(record)]
        };
        let has_it = |place: Meaning, record| {
            self.memory.place(place.key()).is_some_and(|it| it.has(Meaning::Act(record, verb).key()))
        };
        // An app has one place for it, whatever the record.
        let known = others.iter().find_map(|&other| ways(other).into_iter().position(|way| has_it(way, other)));
        let is_on_rows = others.iter().any(|&other| has_it(Meaning::Open(Page::List(record.collection)), other));
        let doubts = if verb == Verb::Edit { [1.0, 0.5, 1.0, 4.0] } else { [0.5, 1.0, 1.0, 4.0] };
        let is_open = |way: usize| !is_on_rows && known.is_none_or(|known| known == way || (known, way) == (2, 1));

        let mut leads = self.to_record(record);
        leads.pop();
        let open = ways(record).into_iter().zip(doubts).enumerate().filter(|(way, _)| is_open(*way));
        // A selection shows the same list again, which need not be read.
        leads.extend(open.map(|(way, (meaning, doubt))| Lead {
            is_read: way != 3,
            ..lead(meaning, if known.is_some() { 0.0 } else { doubt })
        }));
        leads
    }
}
