//! An XML file, with errors that say where they are.

use roxmltree::{Document, Error, Node, ParsingOptions};

use crate::described::AppError;

pub fn parse<'a>(path: &str, text: &'a str) -> Result<Document<'a>, AppError> {
    // Some apps declare their name as an entity.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        let line = match error {
            Error::UnclosedRootNode | Error::UnexpectedEndOfStream => text.lines().count().max(1),
            _ => error.pos().row as usize,
        };
        AppError::in_file(path, line, error.to_string().replace(&format!(" at {}", error.pos()), ""))
    })
}

pub fn error_at(path: &str, node: Node, cause: impl Into<String>) -> AppError {
    AppError::in_file(path, node.document().text_pos_at(node.range().start).row as usize, cause)
}

/// Libraries and apps repeat Android's attributes in namespaces of their own. Those of `tools:` never reach a phone.
pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let mut shipped = node.attributes().filter(|it| it.namespace() != Some("http://schemas.android.com/tools"));
    shipped.find(|it| it.name() == name).map(|it| it.value())
}
