//! Cuts work into parts for the cores.

/// Splits `things`, in their order, into parts of like total `cost` and at most about `limit` each.
///
/// The cuts do not depend on the number of cores, since they decide how sums are rounded. An even number of parts
/// keeps two cores busy to the end.
pub fn even_parts<T>(things: Vec<T>, cost: impl Fn(&T) -> usize, limit: usize) -> Vec<Vec<T>> {
    let total = things.iter().map(&cost).sum::<usize>().max(1);
    let count = total.div_ceil(limit).next_multiple_of(2);
    let mut parts: Vec<Vec<T>> = std::iter::repeat_with(Vec::new).take(count).collect();
    let mut before = 0;
    for thing in things {
        let middle = before + cost(&thing) / 2;
        before += cost(&thing);
        parts[(middle * count / total).min(count - 1)].push(thing);
    }
    parts.retain(|part| !part.is_empty());
    parts
}

#[cfg(test)]
mod tests {
    use super::even_parts;

    #[test]
    fn parts_are_even_and_keep_the_order() {
        assert_eq!(even_parts(vec![5, 1, 1, 3], |&it| it, 100), [vec![5], vec![1, 1, 3]]);
        assert_eq!(even_parts(vec![2; 8], |&it| it, 6), vec![vec![2, 2]; 4]);
        assert_eq!(even_parts(vec![90], |&it| it, 6), [[90]]);
        assert!(even_parts(Vec::<usize>::new(), |&it| it, 6).is_empty());
    }
}
