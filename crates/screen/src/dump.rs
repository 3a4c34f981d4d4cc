//! One screen, read once and printed in any format.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use roxmltree::Document;

use crate::format::Output;
use crate::select::Selection;
use crate::tree::{Tree, bit};
use crate::{Element, Error, Format, Options, Position, Rect, Size, Warning, extent, select, tree};

/// The unpruned nodes of one screen. Clones share them.
#[derive(Clone, Debug)]
pub struct Dump {
    pub(crate) tree: Arc<Tree>,
    pub(crate) input_bytes: usize,
    xml: Arc<str>,
    screen: Size,
    measured_screen: Size,
    warnings: Vec<Warning>,
    /// One step of an episode needs the elements several times: to print them, to read a reply, and to aim a touch.
    selection: OnceLock<Arc<Selection>>,
}

impl Dump {
    /// Uses this screen size instead of the one measured from the dump.
    #[must_use]
    pub fn with_screen(mut self, screen: Size) -> Self {
        let measured = self.measured_screen;
        (self.screen, self.selection) = (screen, OnceLock::new());
        self.warnings.retain(|warning| !matches!(warning, Warning::ScreenGuessed(_) | Warning::ScreenTooSmall(_)));
        // Such as the size of a scaled screenshot. One that only leaves out the system's bars is within a fifth.
        let is_short = |given: u32, measured: u32| given < measured - measured / 5;
        if (is_short(screen.width, measured.width) || is_short(screen.height, measured.height))
            && !self.warnings.contains(&Warning::OffScreen)
        {
            self.warn(Warning::ScreenTooSmall(measured));
        }
        self
    }

    /// The size of the screen in pixels, the way it was held.
    pub fn screen(&self) -> Size {
        self.screen
    }

    /// What the user should be told about this input.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The dump alone, as well-formed XML. Parsing it gives the same nodes again.
    ///
    /// Another tool's hierarchy is given as uiautomator would write it.
    pub fn xml(&self) -> &str {
        &self.xml
    }

    /// Everything that a person could see and use: the elements of [`Format::Compact`].
    pub fn elements(&self) -> Vec<Element> {
        self.as_elements().to_vec()
    }

    /// The same without a copy.
    pub fn as_elements(&self) -> &[Element] {
        &self.usual_selection().elements
    }

    fn usual_selection(&self) -> &Selection {
        self.selection.get_or_init(|| select::select(&self.tree, self.screen, false).into())
    }

    pub(crate) fn selection(&self, options: &Options) -> Cow<'_, Selection> {
        match options.remain_nodes {
            true => Cow::Owned(select::select(&self.tree, self.screen, true)),
            false => Cow::Borrowed(self.usual_selection()),
        }
    }

    /// The last part of the resource id of one of its [`elements`](Self::elements), whether or not that has a label.
    pub fn resource_name(&self, element: &Element) -> String {
        select::resource_name(self.tree.str(self.tree.nodes[element.node].resource_id))
    }

    /// The pruned screen as text. Every line ends with a line feed.
    pub fn render(&self, format: Format, options: &Options) -> String {
        self.print(format, options).text
    }

    pub(crate) fn print(&self, format: Format, options: &Options) -> Output {
        format.print(self, options)
    }

    pub(crate) fn from_document(document: &Document<'_>) -> Result<Self, Error> {
        let xml = document.input_text();
        let mut tree =
            Tree::new(document).map_err(|tree::TooDeep(offset)| Error::TooDeep(Position::new(xml, offset)))?;
        if tree.nodes.is_empty() {
            return Err(Error::NoNodes);
        }
        let extent = extent::measure(document, &tree).ok_or(Error::NoBounds)?;
        if document.root_element().has_attribute("source") {
            collapse_hidden(&mut tree, extent.size);
        }

        let displays = tree::displays(document).count();
        let matters =
            |node: &&tree::Node| node.has_text() || !node.hint.is_empty() || node.is(bit::PAPER & !bit::FOCUSABLE);
        let unplaced =
            tree.nodes.iter().filter(|node| node.bounds.is_none() && !tree.is_toast(node)).filter(matters).count();
        let warnings = [
            (displays > 1).then_some(Warning::SeveralDisplays(displays)),
            (unplaced > 0).then_some(Warning::UnplacedNodes(unplaced)),
            (!tree.nodes.iter().any(|node| matters(&node))).then_some(Warning::NothingDescribed),
            extent.is_off_screen.then_some(Warning::OffScreen),
            extent.is_guess.then_some(Warning::ScreenGuessed(extent.size)),
        ];
        let warnings = warnings.into_iter().flatten().collect();
        let (screen, measured_screen) = (extent.size, extent.size);
        let (tree, selection) = (tree.into(), OnceLock::new());
        Ok(Self { tree, input_bytes: xml.len(), xml: xml.into(), screen, measured_screen, warnings, selection })
    }

    pub(crate) fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }
}

/// Other tools list invisible views, with the box that each last had. uiautomator leaves them out, so the published
/// formats judge by boxes alone.
fn collapse_hidden(tree: &mut Tree, screen: Size) {
    for node in tree.nodes.iter_mut().filter(|node| node.is(bit::HIDDEN)) {
        if let Some(Rect { left, top, .. }) = node.bounds.and_then(|bounds| bounds.intersection(screen.to_rect())) {
            node.bounds = Some(Rect::new(left, top, left, top));
        }
    }
}
