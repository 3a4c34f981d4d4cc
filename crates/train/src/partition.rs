//! Load balancing that does not depend on the number of cores.

/// Splits `items`, in order, into parts of similar total `cost`, each at most about `max_cost`.
///
/// The split decides how sums are rounded, so it must be the same on every machine. An even number of parts keeps
/// two cores busy to the end.
pub fn partition_by_cost<T>(items: Vec<T>, cost: impl Fn(&T) -> usize, max_cost: usize) -> Vec<Vec<T>> {
    let total = items.iter().map(&cost).sum::<usize>().max(1);
    let count = total.div_ceil(max_cost).next_multiple_of(2);
    let mut parts: Vec<Vec<T>> = std::iter::repeat_with(Vec::new).take(count).collect();
    let mut offset = 0;
    for item in items {
        let middle = offset + cost(&item) / 2;
        offset += cost(&item);
        parts[(middle * count / total).min(count - 1)].push(item);
    }
    parts.retain(|part| !part.is_empty());
    parts
}

#[cfg(test)]
mod tests {
    use super::partition_by_cost;

    #[test]
    fn parts_are_balanced_and_keep_the_order() {
        assert_eq!(partition_by_cost(vec![5, 1, 1, 3], |&it| it, 100), [vec![5], vec![1, 1, 3]]);
        assert_eq!(partition_by_cost(vec![2; 8], |&it| it, 6), vec![vec![2, 2]; 4]);
        assert_eq!(partition_by_cost(vec![90], |&it| it, 6), [[90]]);
        assert!(partition_by_cost(Vec::<usize>::new(), |&it| it, 6).is_empty());
    }
}
