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

    pub fn zeros(&mut self, count: usize) {
        self.0.resize(self.0.len() + count, 0.0);
    }
}
