use super::spec::{Collection, ItemKind};
pub fn filter_column(collection: &Collection) -> Option<usize> {
    collection.fields.iter().position(|it| matches!(it.kind, ItemKind::Choice(_))).map(|at| at + 1)
}
