//! The app's data as people would name it.

use super::Shop;
use crate::os::Entry;

pub fn of(app: &Shop) -> Vec<Entry> {
    let products = app.products.iter().map(|(id, product)| {
        Entry::record("product", id, &product.name)
            .field("number in the cart", product.in_cart)
            .flag("on the wish list", product.is_wished)
    });
    let orders = app.orders.iter().map(|(id, order)| {
        let items =
            order.items.iter().filter_map(|&(id, count)| Some(format!("{count} × {}", app.products.get(id)?.name)));
        Entry::record("order", id, order.number)
            .field("content", Vec::from_iter(items).join(", "))
            .field("shipping", order.shipping)
            .field("payment", order.payment)
            .flag("cancelled", order.is_cancelled)
    });
    orders.chain(products).collect()
}
