//! A table of an app's things: contacts, alarms, notes.

/// Names one record for as long as it exists. A task must not hold the id of a record that it adds, since the id
/// depends on what else was added first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id(pub(crate) u32);

/// Two tables are equal if they hold the same records, in any order and under any ids: how they came about does
/// not matter.
#[derive(Clone, Debug)]
pub struct Records<T> {
    rows: Vec<(Id, T)>,
    next: u32,
}

/// One step from a table to the wanted one.
#[derive(Debug, PartialEq)]
pub enum Change<'a, T> {
    Add(&'a T),
    /// Make this record like that.
    Edit(Id, &'a T),
    Remove(Id),
}

impl<T> Records<T> {
    pub fn get(&self, id: Id) -> Option<&T> {
        self.iter().find(|(other, _)| *other == id).map(|(_, record)| record)
    }

    /// Oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id, &T)> + Clone {
        self.rows.iter().map(|(id, record)| (*id, record))
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.rows.iter().map(|(_, record)| record)
    }

    pub fn sorted_by<'a, K: Ord>(&'a self, key: impl Fn(&'a T) -> K) -> Vec<(Id, &'a T)> {
        let mut rows: Vec<_> = self.iter().collect();
        rows.sort_by_key(|(_, record)| key(record));
        rows
    }

    pub fn add(&mut self, record: T) -> Id {
        let id = Id(self.next);
        self.next += 1;
        self.rows.push((id, record));
        id
    }

    /// Does nothing if the record is gone.
    pub fn edit(&mut self, id: Id, edit: impl FnOnce(&mut T)) {
        if let Some((_, record)) = self.rows.iter_mut().find(|(other, _)| *other == id) {
            edit(record);
        }
    }

    /// What an editor does: overwrites the record `id`, or adds one.
    pub fn save(&mut self, id: Option<Id>, record: T) -> Id {
        let Some(id) = id else { return self.add(record) };
        self.edit(id, |old| *old = record);
        id
    }

    pub fn remove(&mut self, id: Id) {
        self.rows.retain(|(other, _)| *other != id);
    }
}

impl<T: PartialEq> Records<T> {
    /// The next step towards `wanted`; `None` once the two are equal.
    pub fn change<'a>(&self, wanted: &'a Self) -> Option<Change<'a, T>> {
        // Records that are untouched pair off first, so that one of two equal records is not taken for the other.
        let mut missing: Vec<_> = wanted.rows.iter().filter(|row| !self.rows.contains(row)).collect();
        let mut extra = self.rows.iter().filter(|row| !wanted.rows.contains(row)).collect::<Vec<_>>();
        extra.retain(|(_, record)| {
            missing.iter().position(|row| row.1 == *record).map(|at| missing.remove(at)).is_none()
        });
        let Some(&&(id, _)) = extra.first() else { return missing.first().map(|row| Change::Add(&row.1)) };
        // A record that was added on the way may be the first step towards one that cannot be made in one go.
        let model = missing.iter().find(|row| row.0 == id).or(missing.first().filter(|_| id.0 >= wanted.next));
        Some(model.map_or(Change::Remove(id), |row| Change::Edit(id, &row.1)))
    }
}

impl<T: PartialEq> PartialEq for Records<T> {
    fn eq(&self, other: &Self) -> bool {
        self.rows == other.rows || self.change(other).is_none()
    }
}

impl<T> Default for Records<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), next: 0 }
    }
}

impl<T> FromIterator<T> for Records<T> {
    fn from_iter<I: IntoIterator<Item = T>>(records: I) -> Self {
        let rows: Vec<_> = (0..).map(Id).zip(records).collect();
        Self { next: rows.len() as u32, rows }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_lead_to_the_wanted_records() {
        let table = |letters: &str| letters.chars().collect::<Records<_>>();
        assert_eq!(table("abc"), table("cab"));
        assert_ne!(table("aab"), table("abb"));
        assert_eq!(table("ab").change(&table("abc")), Some(Change::Add(&'c')));
        assert_eq!(table("axc").change(&table("abc")), Some(Change::Edit(Id(1), &'b')));
        assert_eq!(table("aba").change(&table("ab")), Some(Change::Remove(Id(2))));
    }
}
