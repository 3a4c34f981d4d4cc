//! Finds a recorded element on another screen by what it is: its kind, its label, and the row that it belongs to.

use std::fmt;
use std::rc::Rc;

use tapwright_screen::Flag;

use super::screen::{Item, Screen, quoted};

/// A text that is more items away from an element is not about it.
const MOST_BETWEEN: usize = 8;

/// An element of a recorded screen.
#[derive(Clone)]
pub struct Target {
    pub screen: Rc<Screen>,
    pub at: usize,
    anchor: Option<Anchor>,
    /// Among the elements of its screen that look the same.
    rank: Rank,
}

/// A text that tells an element from its like, such as the title of its row.
#[derive(Clone, Copy)]
struct Anchor {
    at: usize,
    link: Link,
    /// Otherwise it only decides between several candidates.
    is_required: bool,
}

/// The way from an anchor to its element.
#[derive(Clone, Copy)]
enum Link {
    /// They share a node, which is `reach` nodes up from the text. `rank` is among the like elements below it.
    Row { reach: usize, rank: Rank },
    /// So many items further on. Compose and Flutter give a row no node of its own.
    Offset(isize),
}

#[derive(Clone, Copy)]
struct Rank {
    place: usize,
    of: usize,
}

impl Rank {
    fn among(like: &[usize], at: usize) -> Self {
        Self { place: like.iter().position(|&it| it == at).unwrap_or(0), of: like.len() }
    }

    /// With one more or one fewer, the place would be a guess.
    fn pick(self, like: &[usize]) -> Option<usize> {
        like.get(self.place).copied().filter(|_| like.len() == self.of)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Found {
    One(usize),
    None,
    /// So many look like it, and nothing tells which is meant.
    Several(usize),
}

/// What has been learnt of the app's changes since the recording.
#[derive(Default)]
pub struct Renames {
    /// A recorded element, and the one that now stands for it.
    elements: Vec<[Look; 2]>,
    /// A recorded title and the new one, which hold wherever the app shows them.
    titles: Vec<[String; 2]>,
}

#[derive(PartialEq)]
struct Look([String; 3]);

impl Look {
    fn of(item: &Item) -> Self {
        Self([item.label.clone(), item.element.class.clone(), item.id.clone()])
    }
}

impl Renames {
    pub fn add(&mut self, recorded: &Item, now: &Item) {
        self.elements.push([recorded, now].map(Look::of));
        if recorded.title() == now.title() || now.has(Flag::Editable) {
            return;
        }
        let [mut old, mut new] = [recorded.title(), now.title()];
        // Flutter joins a row's title and its value in one text, and the value is about to change.
        while recorded.parts().count() == 1
            && let (Some(then), Some(later)) = (old.rsplit_once(' '), new.rsplit_once(' '))
            && then.1 == later.1
            && recorded.element.class == "View"
        {
            (old, new) = (then.0, later.0);
        }
        self.titles.push([old, new].map(str::to_owned));
    }

    /// Whether the text `now` is the `recorded` one, or has taken its place.
    pub fn is_same_text(&self, recorded: &str, now: &str) -> bool {
        let is_renamed = |[old, new]: &[String; 2]| {
            let rest = recorded.strip_prefix(old.as_str()).filter(|rest| rest.is_empty() || rest.starts_with(' '));
            rest.is_some() && rest == now.strip_prefix(new.as_str())
        };
        recorded == now
            || is_repeated(recorded, now)
            || is_repeated(now, recorded)
            || self.titles.iter().any(is_renamed)
    }

    /// The reading order of a row's lesser texts depends on the size of the font.
    fn is_same_label(&self, recorded: &Item, now: &Item) -> bool {
        self.is_same_text(recorded.title(), now.title())
            && recorded.parts().count() == now.parts().count()
            && recorded.parts().all(|old| now.parts().any(|new| self.is_same_text(old, new)))
    }

    fn has(&self, recorded: &Item, now: &Item) -> bool {
        !self.elements.is_empty() && self.elements.contains(&[recorded, now].map(Look::of))
    }
}

/// Whether `twice` says `once` twice. Flutter joins a row's description, which reads its texts out, to those texts.
fn is_repeated(once: &str, twice: &str) -> bool {
    let rest = twice.strip_prefix(once).filter(|rest| rest.starts_with(' '));
    rest.is_some_and(|rest| rest.replace(',', "").split_whitespace().eq(once.replace(',', "").split_whitespace()))
}

/// The items of `screen` that look like the `recorded` screen's `item`.
fn like(recorded: &Screen, item: &Item, screen: &Screen, renames: &Renames) -> Vec<usize> {
    let is_of_kind = |other: &Item| other.is_of_kind(item);
    // With no label, its depth in the tree tells a floating button from the icons of the rows.
    let depth = |screen: &Screen, item: &Item| screen.nodes()[item.element.node].depth;
    let is_equal = |other: &Item| match item.is_labelled() {
        // Only recent versions of Android add a field's hint to its value.
        true if item.has(Flag::Editable) => renames.is_same_text(item.title(), other.title()),
        true => renames.is_same_label(item, other),
        false => !other.is_labelled() && depth(screen, other) == depth(recorded, item),
    };
    let equal = screen.those(|other| (is_of_kind(other) && is_equal(other)) || renames.has(item, other));
    if !equal.is_empty() || !item.is_labelled() {
        return equal;
    }
    let ((lacks_start, lacks_end), count) = (recorded.clipping(item), item.parts().count());
    let is_whole = |other: &Item| {
        (lacks_end && other.parts().take(count).eq(item.parts()))
            || (lacks_start && other.parts().rev().take(count).eq(item.parts().rev()))
    };
    screen.those(|other| is_of_kind(other) && is_whole(other))
}

impl Target {
    pub fn new(screen: &Rc<Screen>, at: usize) -> Self {
        let like = like(screen, &screen.items[at], screen, &Renames::default());
        Self { anchor: Anchor::of(screen, at, &like), rank: Rank::among(&like, at), screen: Rc::clone(screen), at }
    }

    pub fn item(&self) -> &Item {
        &self.screen.items[self.at]
    }

    /// The text without which it is not found, such as the title of its row.
    pub fn anchor(&self) -> Option<Self> {
        let anchor = self.anchor.filter(|anchor| anchor.is_required)?;
        Some(Self { screen: Rc::clone(&self.screen), at: anchor.at, anchor: None, rank: Rank { place: 0, of: 1 } })
    }

    /// Whether `screen` has anything that looks like it, in whichever row.
    pub fn has_like_on(&self, screen: &Screen, renames: &Renames) -> bool {
        !like(&self.screen, self.item(), screen, renames).is_empty()
    }

    pub fn find(&self, screen: &Screen, renames: &Renames) -> Found {
        self.find_among(like(&self.screen, self.item(), screen, renames), screen, renames)
    }

    /// Which of the `candidates` stands where it stood.
    pub fn find_among(&self, mut candidates: Vec<usize>, screen: &Screen, renames: &Renames) -> Found {
        if let Some(anchor) = self.anchor.filter(|anchor| anchor.is_required || candidates.len() > 1) {
            let texts = like(&self.screen, &self.screen.items[anchor.at], screen, renames).into_iter();
            let beside = Vec::from_iter(texts.filter_map(|text| anchor.pick(screen, text, &candidates)));
            if anchor.is_required || !beside.is_empty() {
                candidates = beside;
            }
        } else if self.rank.of > 1 && !candidates.is_empty() {
            return self.rank.pick(&candidates).map_or(Found::Several(candidates.len()), Found::One);
        }
        if candidates.len() > 1 {
            // Such as the heading of its section.
            let before = |screen: &Screen, at: usize| {
                screen.items[..at].iter().rfind(|item| item.is_text()).map(|item| item.label.clone())
            };
            let (all, heading) = (candidates.len(), before(&self.screen, self.at));
            candidates.retain(|&at| before(screen, at) == heading);
            if candidates.len() != 1 {
                return Found::Several(all);
            }
        }
        candidates.first().map_or(Found::None, |&at| Found::One(at))
    }
}

impl Anchor {
    fn of(screen: &Screen, at: usize, like: &[usize]) -> Option<Self> {
        let item = &screen.items[at];
        let below = |node: usize| screen.among(like, node);
        if let Some(owner) = item.owner {
            let rank = Rank::among(&below(screen.items[owner].element.node), at);
            return Some(Self { at: owner, link: Link::Row { reach: 0, rank }, is_required: true });
        }
        let tells = |other: &Item| {
            other.list == item.list
                && other.label != item.label
                && !other.has(Flag::Editable)
                && !other.label.chars().all(|c| c.is_ascii_digit())
                && screen.labelled().filter(|it| it.label == other.label && it.is_of_kind(other)).count() == 1
        };
        let mut telling = screen.those(tells);
        // A control beside it may be one that every row can have.
        telling.sort_by_key(|&other| !screen.items[other].is_text());
        let met = screen.ancestry_in_row(item).filter_map(|node| Some((node, *screen.among(&telling, node).first()?)));
        let met = Vec::from_iter(met);
        let height = |node: usize| screen.nodes()[node].bounds.map_or(0, |bounds| bounds.height());
        let room = item.list.map_or(screen.bounds().height() / 2, |list| screen.items[list].bounds().height() * 4 / 5);
        let in_row = met.iter().find(|&&(node, other)| screen.items[other].is_text() && height(node) < room);
        // In a list that scrolls, its like may be out of sight.
        let is_required = |is_row: bool| like.len() > 1 || (is_row && item.list.is_some() && !item.has(Flag::Editable));
        let is_level = |other: &usize| {
            let [own, theirs] = [item.bounds(), screen.items[*other].bounds()];
            own.top < theirs.bottom && theirs.top < own.bottom
        };
        let by_node = in_row.or(met.first()).and_then(|&(node, other)| {
            let reach = screen.ancestry(screen.items[other].element.node).position(|it| it == node)?;
            let link = Link::Row { reach, rank: Rank::among(&below(node), at) };
            let anchor = Self { at: other, link, is_required: is_required(in_row.is_some()) };
            Some((anchor, below(node).iter().all(is_level) && (in_row.is_some() || is_level(&other))))
        });
        if let Some((anchor, true)) = by_node {
            return Some(anchor);
        }
        telling.retain(|&other| other.abs_diff(at) <= MOST_BETWEEN && screen.items[other].is_text());
        let beside = telling.iter().copied().find(is_level);
        let near = beside.or_else(|| telling.iter().copied().rfind(|&other| other < at));
        let by_offset = near.map(|other| Self {
            at: other,
            link: Link::Offset(at as isize - other as isize),
            is_required: is_required(beside.is_some() && !item.is_text()),
        });
        by_offset.or(by_node.map(|(anchor, _)| anchor)).filter(|anchor| anchor.is_required || beside.is_some())
    }

    /// The one of `candidates` that belongs to the text at `text`.
    fn pick(self, screen: &Screen, text: usize, candidates: &[usize]) -> Option<usize> {
        match self.link {
            Link::Offset(offset) => text.checked_add_signed(offset).filter(|at| candidates.contains(at)),
            Link::Row { reach, rank } => {
                let node = screen.ancestry(screen.items[text].element.node).nth(reach)?;
                rank.pick(&screen.among(candidates, node))
            }
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let item = self.item();
        match (item.is_labelled(), item.id.is_empty()) {
            (true, _) => f.write_str(&quoted(&item.label))?,
            (false, false) => write!(f, "the {} #{}", item.element.class, item.id)?,
            (false, true) => write!(f, "the unlabelled {}", item.element.class)?,
        }
        self.anchor().map_or(Ok(()), |anchor| write!(f, " beside {}", quoted(anchor.item().title())))
    }
}
