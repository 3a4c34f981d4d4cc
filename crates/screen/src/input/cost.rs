//! A glance at the XML before roxmltree gets it, since roxmltree has no limit on depth or on namespaces.

use memchr::{memchr_iter, memmem};

use crate::MAX_DEPTH;

/// `displays`, `display`, `window` and `hierarchy` can stand around the nodes.
pub(super) const MAX_OPEN_TAGS: usize = MAX_DEPTH + 4;
/// Dumps declare none, and roxmltree takes quadratic time over them.
const MAX_NAMESPACES: usize = 32;

/// Whether to leave the XML to the mender, which stops at its limits and writes no namespace prefixes.
///
/// It need not be exact: the mender reads good XML too.
pub(super) fn is_costly(xml: &str) -> bool {
    is_deep(xml.as_bytes()) || memmem::find_iter(xml.as_bytes(), "xmlns:").nth(MAX_NAMESPACES).is_some()
}

fn is_deep(xml: &[u8]) -> bool {
    let mut open = 0_usize;
    memchr_iter(b'<', xml).any(|at| {
        open = open.saturating_sub(usize::from(xml[..at].trim_ascii_end().ends_with(b"/>")));
        match xml.get(at + 1) {
            Some(b'/') => open = open.saturating_sub(1),
            Some(b'?' | b'!') => {}
            _ => open += 1,
        }
        open > MAX_OPEN_TAGS
    })
}
