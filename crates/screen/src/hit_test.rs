//! Where to touch an element, and which element a touch reaches.

use crate::select::id_of;
use crate::touch::{Layers, Purpose};
use crate::{Dump, Element, Rect};

/// Answers several questions about touches on one screen, which it analyses only once. See [`Dump::hit_test`].
pub struct HitTest<'a> {
    layers: Layers<'a>,
    dump: &'a Dump,
}

impl HitTest<'_> {
    /// See [`Dump::touch_point`].
    pub fn touch_point(&mut self, area: Rect) -> (i32, i32) {
        self.layers.aim(area, Purpose::Tap)
    }

    /// See [`Dump::swipe_point`].
    pub fn swipe_point(&mut self, area: Rect) -> (i32, i32) {
        self.layers.aim(area, Purpose::Swipe)
    }

    /// See [`Dump::element_at`].
    pub fn element_at(&mut self, point: (i32, i32)) -> Option<&Element> {
        let (node, elements) = (self.layers.control_at(point)?, self.elements());
        elements.get(id_of(node, elements)?)
    }

    /// See [`Dump::elements`].
    pub fn elements(&self) -> &[Element] {
        self.dump.as_elements()
    }
}

impl Dump {
    /// Where to touch so as to reach the element with this box: its centre where that does, else the middle of its
    /// largest free part.
    ///
    /// The box may be a few pixels off, as after a trip through 0-999. For a box that is no element's, and for that of
    /// a covered element, this is the centre.
    pub fn touch_point(&self, area: Rect) -> (i32, i32) {
        self.hit_test().touch_point(area)
    }

    /// Like [`Dump::touch_point`], for the start of a swipe, which the element's own children do not stop.
    pub fn swipe_point(&self, area: Rect) -> (i32, i32) {
        self.hit_test().swipe_point(area)
    }

    /// The control that takes a touch at this point, if the dump shows one.
    pub fn element_at(&self, point: (i32, i32)) -> Option<Element> {
        self.hit_test().element_at(point).cloned()
    }

    /// For more than one of these questions, each of which would otherwise analyse the screen again.
    pub fn hit_test(&self) -> HitTest<'_> {
        HitTest { layers: Layers::new(&self.tree, self.screen().to_rect(), false), dump: self }
    }
}
