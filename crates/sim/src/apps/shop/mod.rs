//! An online shop, whose product pages come over the network.

mod browsing;
mod buying;
mod catalogue;
mod entries;
mod expert;
mod model;
mod tasks;

pub use tasks::TEMPLATES;

pub use model::Shop;
use model::{Draft, Order, PAYMENTS, Page, SHIPPING};

use super::prelude::*;
use crate::os::{Entry, dates};

impl App for Shop {
    type Page = Page;
    type Draft = Draft;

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

    fn entries(&self) -> Vec<Entry> {
        entries::of(self)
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

impl CodedApp for Shop {
    const INFO: AppInfo = AppInfo {
        name: "Cartwick Shop",
        package: "com.cartwick.shop",
        icon: "shopping_cart",
        hue: 20.0,
        toolkit: Toolkit::ReactNative,
        held_out: false,
    };

    fn new(rng: &Rng, config: &DeviceConfig) -> Self {
        let mut products = catalogue::products(rng);
        let in_stock: Vec<Id> = products.iter().filter(|(_, it)| !it.is_sold_out).map(|(id, _)| id).collect();
        for id in rng.sample(&in_stock, 2..=4) {
            products.edit(id, |product| product.in_cart = rng.pick(&[1, 1, 2, 3]));
        }
        let first_number = rng.randint(410_000..=890_000);
        let order = |(at, id)| Order {
            number: first_number + at,
            items: vec![(id, rng.pick(&[1, 1, 2]))],
            shipping: rng.pick(&SHIPPING).0,
            payment: rng.pick(&PAYMENTS),
            // The oldest orders have arrived, and the newest are on their way.
            arrives: dates::after(config.today, if at < 4 { at as i32 * 9 - 40 } else { rng.randint(1..=8) as i32 }),
            is_cancelled: false,
        };
        Self { products, orders: rng.sample(&in_stock, 7..=8).into_iter().enumerate().map(order).collect() }
    }
}

impl Guided for Shop {
    fn route(&self, to: &Page, guide: &Guide<Self>) -> Plan {
        expert::route(self, to, guide)
    }

    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan {
        expert::reconcile(self, wanted, guide)
    }
}
