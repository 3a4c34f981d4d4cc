//! The expert's way through the shop.

use super::catalogue::DEPARTMENTS;
use super::model::{Order, Page, Shop};
use crate::apps::prelude::*;

pub fn route(app: &Shop, to: &Page, guide: &Guide<Shop>) -> Plan {
    match *to {
        Page::Home => DONE,
        Page::Results(ref query) => {
            guide.go(Page::Home)?;
            guide.set("search", query)?;
            guide.press("find")
        }
        Page::Department(name) => {
            guide.go(Page::Home)?;
            let at = DEPARTMENTS.iter().position(|(other, ..)| *other == name);
            guide.press(("department", at.unwrap_or_default()))
        }
        Page::Product(id) => {
            let Some(product) = app.products.get(id) else { return guide.give_up() };
            if !matches!(guide.page(), Page::Results(_) | Page::Department(_)) || !guide.has(("product", id)) {
                // Only the instruction's words can be searched for.
                let query =
                    [product.name.clone(), product.kind.to_lowercase()].into_iter().find(|it| guide.is_given(it));
                guide.go(query.map_or(Page::Department(product.department), Page::Results))?;
            }
            guide.press(("product", id))
        }
        Page::WishList => guide.press_on(Page::Home, "wish_list"),
        Page::Cart => {
            if !guide.has("cart") {
                guide.go(Page::Home)?;
            }
            guide.press("cart")
        }
        Page::Checkout => guide.press_on(Page::Cart, "check_out"),
        Page::Orders => guide.press_on(Page::Home, "orders"),
        Page::Order(id) => guide.press_on(Page::Orders, ("order", id)),
    }
}

pub fn reconcile(app: &Shop, wanted: &Shop, guide: &Guide<Shop>) -> Plan {
    match app.orders.change(&wanted.orders) {
        None => fill_cart(app, &wanted.cart(), guide)?,
        Some(Change::Add(order)) => check_out(app, order, guide)?,
        Some(Change::Edit(id, order)) if order.is_cancelled => {
            guide.press_on(Page::Order(id), "cancel")?;
        }
        // An order that was placed or cancelled stays so.
        Some(_) => guide.give_up()?,
    }
    for ((id, product), wanted) in app.products.iter().zip(wanted.products.values()) {
        if product.is_wished != wanted.is_wished {
            if *guide.page() != Page::Product(id) {
                guide.go(if product.is_wished { Page::WishList } else { Page::Product(id) })?;
            }
            guide.set(("wish", id), wanted.is_wished)?;
        }
    }
    DONE
}

/// Until the cart holds just these items.
fn fill_cart(app: &Shop, items: &[(Id, i32)], guide: &Guide<Shop>) -> Plan {
    for (id, product) in app.products.iter() {
        let count = items.iter().find(|(other, _)| *other == id).map_or(0, |(_, count)| *count);
        if product.in_cart == count {
            continue;
        }
        if product.in_cart == 0 {
            guide.go(Page::Product(id))?;
            guide.set("quantity", count)?;
            return guide.press("add");
        }
        guide.go(Page::Cart)?;
        return if count == 0 { guide.press(("remove", id)) } else { guide.set(("quantity", id), count) };
    }
    DONE
}

fn check_out(app: &Shop, order: &Order, guide: &Guide<Shop>) -> Plan {
    fill_cart(app, &order.items, guide)?;
    guide.go(Page::Checkout)?;
    guide.set("shipping", order.shipping)?;
    guide.set("payment", order.payment)?;
    guide.press("place")
}
