//! What the shop sells.

use crate::apps::prelude::*;
use crate::rng::derive_seed;

/// A kind of product, and the least that one costs in dollars.
type Kind = (&'static str, usize);

/// Each department with its icon, and what it sells.
pub const DEPARTMENTS: [(&str, &str, [Kind; 3]); 4] = [
    ("Kitchen", "kitchen", [("Kettle", 22), ("Toaster", 25), ("Frying Pan", 16)]),
    ("Tech", "headset", [("Keyboard", 28), ("Power Bank", 18), ("Webcam", 32)]),
    ("Outdoors", "terrain", [("Backpack", 34), ("Tent", 79), ("Water Bottle", 9)]),
    ("Living", "weekend", [("Desk Lamp", 19), ("Pillow", 12), ("Bath Towel", 8)]),
];
const BRANDS: [&str; 11] = [
    "Alderby", "Brixa", "Corvane", "Dunlark", "Elmstow", "Fennick", "Glimmet", "Halvora", "Isketo", "Jorvel", "Kelmore",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Product {
    /// The brand, then the kind.
    pub name: String,
    pub kind: &'static str,
    pub department: &'static str,
    pub cents: i32,
    /// In tenths of a star.
    pub rating: usize,
    pub reviews: usize,
    pub is_sold_out: bool,
    pub in_cart: i32,
    pub is_wished: bool,
}

impl Product {
    /// Whether every word of `query` is in its name or its department, in the singular or the plural.
    pub fn matches(&self, query: &str) -> bool {
        let words = format!("{}s {}", self.name, self.department).to_lowercase();
        query.to_lowercase().split_whitespace().all(|word| words.contains(word))
    }

    pub fn photo(&self) -> View {
        View::photo(derive_seed(0, &self.name))
    }
}

pub fn kinds() -> impl Iterator<Item = &'static str> {
    DEPARTMENTS.into_iter().flat_map(|(.., kinds)| kinds).map(|(kind, _)| kind)
}

/// Three or four products of each kind, no two of which cost the same.
pub fn products(rng: &Rng) -> Records<Product> {
    let mut products = Vec::new();
    let kinds = DEPARTMENTS.into_iter().flat_map(|(department, _, kinds)| kinds.map(|kind| (department, kind)));
    for (at, (department, (kind, least))) in kinds.enumerate() {
        let brands = rng.sample(&[0, 3, 5, 9].map(|step| BRANDS[(at + step) % BRANDS.len()]), 3..=4);
        let prices = rng.sample(&Vec::from_iter(least..least * 3), 4..=4);
        for (brand, price) in brands.into_iter().zip(prices) {
            let name = format!("{brand} {kind}");
            products.push(Product {
                // The same on every phone, so that an instruction is either a dead end or not.
                is_sold_out: derive_seed(0, &name).is_multiple_of(8),
                name,
                kind,
                department,
                cents: price as i32 * 100 + rng.pick(&[99, 99, 95, 49]),
                rating: rng.randint(32..=49),
                reviews: rng.randint(12..=980),
                in_cart: 0,
                is_wished: rng.bernoulli(0.15),
            });
        }
    }
    rng.shuffle(&mut products);
    products.into_iter().collect()
}
