//! An online shop, whose product pages come over the network.

mod browsing;
mod buying;
mod catalogue;
mod expert;
mod tasks;

use catalogue::Product;

use super::prelude::*;
use crate::os::dates::{self, Date};

/// The most of one product that a cart takes.
const MOST_IN_CART: i32 = 9;
/// Each way to ship, with its days and its fee in cents.
const SHIPPING: [(&str, i32, i32); 3] = [("Standard", 6, 0), ("Express", 3, 599), ("Overnight", 1, 1499)];
const PAYMENTS: [&str; 3] = ["Credit card", "Debit card", "Store credit"];

#[derive(Clone, Debug, PartialEq)]
pub struct Shop {
    products: Records<Product>,
    orders: Records<Order>,
}

#[derive(Clone, Debug, PartialEq)]
struct Order {
    number: usize,
    /// Each product, and how many of it.
    items: Vec<(Id, i32)>,
    shipping: &'static str,
    payment: &'static str,
    arrives: Date,
    is_cancelled: bool,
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
    query: String,
    /// How many a product's page would add to the cart.
    quantity: i32,
    shipping: &'static str,
    payment: &'static str,
}

impl App for Shop {
    const INFO: AppInfo = AppInfo {
        name: "Cartwick Shop",
        package: "com.cartwick.shop",
        icon: "shopping_cart",
        hue: 20.0,
        toolkit: Toolkit::ReactNative,
        held_out: false,
    };
    const TEMPLATES: &[Template] = tasks::TEMPLATES;

    type Page = Page;
    type Draft = Draft;

    fn new(rng: &Rng, around: &Surroundings) -> Self {
        let mut products = catalogue::products(rng);
        let in_stock: Vec<Id> = products.iter().filter(|(_, it)| !it.is_sold_out).map(|(id, _)| id).collect();
        for id in rng.sample(&in_stock, 2..=4) {
            products.edit(id, |product| product.in_cart = rng.pick(&[1, 1, 2, 3]));
        }
        let first_number = rng.count(410_000..=890_000);
        let order = |(at, id)| Order {
            number: first_number + at,
            items: vec![(id, rng.pick(&[1, 1, 2]))],
            shipping: rng.pick(&SHIPPING).0,
            payment: rng.pick(&PAYMENTS),
            // The oldest orders have arrived, and the newest are on their way.
            arrives: dates::after(around.today, if at < 4 { at as i32 * 9 - 40 } else { rng.count(1..=8) as i32 }),
            is_cancelled: false,
        };
        Self { products, orders: rng.sample(&in_stock, 7..=8).into_iter().enumerate().map(order).collect() }
    }

    fn page(&self, page: &Page, ui: &Ui<Self>) -> Option<Scaffold> {
        Some(match *page {
            Page::Home => browsing::home(self, ui),
            Page::Results(ref query) => browsing::listing(self, query, |product| product.matches(query), ui),
            Page::Department(name) => browsing::listing(self, name, |product| product.department == name, ui),
            Page::Product(id) => browsing::product(self, id, self.products.get(id)?, ui),
            Page::WishList => browsing::wish_list(self, ui),
            Page::Cart => buying::cart(self, ui),
            Page::Checkout if self.cart().is_empty() => return None,
            Page::Checkout => buying::checkout(self, ui),
            Page::Orders => buying::orders(self, ui),
            Page::Order(id) => buying::order(self, id, self.orders.get(id)?, ui),
        })
    }

    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        expert::route(self, to, guide)
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        expert::reconcile(self, wanted, guide)
    }

    fn fulfils(page: &Page, wanted: &Page) -> bool {
        match (page, wanted) {
            (Page::Results(query), Page::Results(wanted)) => query.eq_ignore_ascii_case(wanted),
            _ => page == wanted,
        }
    }

    fn is_slow(page: &Page) -> bool {
        matches!(page, Page::Results(_) | Page::Department(_) | Page::Product(_) | Page::Checkout)
    }
}

impl Shop {
    /// Each product in the cart, and how many of it.
    fn cart(&self) -> Vec<(Id, i32)> {
        self.products.iter().map(|(id, product)| (id, product.in_cart)).filter(|(_, count)| *count > 0).collect()
    }

    /// In cents, without shipping.
    fn cost(&self, items: &[(Id, i32)]) -> i32 {
        items.iter().filter_map(|&(id, count)| Some(self.products.get(id)?.cents * count)).sum()
    }

    /// Turns the cart into an order.
    fn place_order(&mut self, shipping: &'static str, payment: &'static str, today: Date) -> Id {
        let items = self.cart();
        items.iter().for_each(|&(id, _)| self.products.edit(id, |product| product.in_cart = 0));
        let number = self.orders.values().map(|order| order.number + 1).max().unwrap_or_default();
        let arrives = dates::after(today, days_and_fee(shipping).0);
        self.orders.add(Order { number, items, shipping, payment, arrives, is_cancelled: false })
    }
}

impl Order {
    fn is_on_its_way(&self, today: Date) -> bool {
        self.arrives > today && !self.is_cancelled
    }
}

fn days_and_fee(shipping: &str) -> (i32, i32) {
    SHIPPING.iter().find(|(name, ..)| *name == shipping).map_or((0, 0), |&(_, days, fee)| (days, fee))
}

/// `$24.99`
fn dollars(cents: i32) -> String {
    format!("${}.{:02}", cents / 100, cents % 100)
}
