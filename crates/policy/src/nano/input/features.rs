//! A row of numbers being written.

#[derive(Default)]
pub struct FeatureBuffer(pub Vec<f32>);

impl FeatureBuffer {
    pub fn extend(&mut self, values: impl IntoIterator<Item = f32>) {
        self.0.extend(values);
    }

    pub fn flag(&mut self, is_set: bool) {
        self.0.push(f32::from(is_set));
    }

    /// `count` flags, of which none is set if `index` is past them.
    pub fn one_hot(&mut self, index: usize, count: usize) {
        (0..count).for_each(|i| self.flag(i == index));
    }

    /// Keeps the first `kept` numbers of each row.
    pub fn narrow(mut self, columns: usize, kept: usize) -> Self {
        let rows = self.0.len() / columns;
        if kept < columns {
            (1..rows).for_each(|row| self.0.copy_within(row * columns..row * columns + kept, row * kept));
            self.0.truncate(rows * kept);
        }
        self
    }

    pub fn zeros(&mut self, count: usize) {
        self.0.resize(self.0.len() + count, 0.0);
    }
}
