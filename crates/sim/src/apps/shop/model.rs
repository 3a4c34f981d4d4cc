//! The app's data, its pages and its unsaved state.

use super::catalogue::Product;
use crate::apps::prelude::*;
use crate::os::dates::{self, Date};

/// The most of one product that a cart takes.
pub const MOST_IN_CART: i32 = 9;

/// Each way to ship, with its days and its fee in cents.
pub const SHIPPING: [(&str, i32, i32); 3] = [("Standard", 6, 0), ("Express", 3, 599), ("Overnight", 1, 1499)];
pub const PAYMENTS: [&str; 3] = ["Credit card", "Debit card", "Store credit"];

#[derive(Clone, Debug, PartialEq)]
pub struct Shop {
    pub products: Records<Product>,
    pub orders: Records<Order>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub number: usize,
    /// Each product, and how many of it.
    pub items: Vec<(Id, i32)>,
    pub shipping: &'static str,
    pub payment: &'static str,
    pub arrives: Date,
    pub is_cancelled: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Home,
    Results(String),
    Department(&'static str),
    Product(Id),
    WishList,
    Cart,
    Checkout,
    Orders,
    Order(Id),
}

#[derive(Clone, Default)]
pub struct Draft {
    pub query: String,
    /// How many a product's page would add to the cart.
    pub quantity: i32,
    pub shipping: &'static str,
    pub payment: &'static str,
}

impl Shop {
    /// Each product in the cart, and how many of it.
    pub fn cart(&self) -> Vec<(Id, i32)> {
        self.products.iter().map(|(id, product)| (id, product.in_cart)).filter(|(_, count)| *count > 0).collect()
    }

    /// In cents, without shipping.
    pub fn cost(&self, items: &[(Id, i32)]) -> i32 {
        items.iter().filter_map(|&(id, count)| Some(self.products.get(id)?.cents * count)).sum()
    }

    /// Turns the cart into an order.
    pub fn place_order(&mut self, shipping: &'static str, payment: &'static str, today: Date) -> Id {
        let items = self.cart();
        items.iter().for_each(|&(id, _)| self.products.edit(id, |product| product.in_cart = 0));
        let number = self.orders.values().map(|order| order.number + 1).max().unwrap_or_default();
        let arrives = dates::after(today, days_and_fee(shipping).0);
        self.orders.add(Order { number, items, shipping, payment, arrives, is_cancelled: false })
    }
}

impl Order {
    pub fn is_on_its_way(&self, today: Date) -> bool {
        self.arrives > today && !self.is_cancelled
    }
}

pub fn days_and_fee(shipping: &str) -> (i32, i32) {
    SHIPPING.iter().find(|(name, ..)| *name == shipping).map_or((0, 0), |&(_, days, fee)| (days, fee))
}

/// `$24.99`
pub fn dollars(cents: i32) -> String {
    format!("${}.{:02}", cents / 100, cents % 100)
}
