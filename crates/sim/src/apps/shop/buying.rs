//! The cart, the checkout and the orders.

use super::browsing::open;
use super::catalogue::Product;
use super::model::{MOST_IN_CART, Order, PAYMENTS, Page, SHIPPING, Shop, days_and_fee, dollars};
use crate::apps::prelude::*;
use crate::os::dates;

pub fn cart(app: &Shop, ui: &Ui<Shop>) -> Scaffold {
    let (theme, items) = (&ui.theme, app.cart());
    let line = |(id, product): (Id, &Product)| {
        let quantity = ui.number(("quantity", id), 1..=MOST_IN_CART, product.in_cart, move |cx, count| {
            cx.app.products.edit(id, |it| it.in_cart = count);
        });
        let remove = ui.press(("remove", id), move |cx| cx.app.products.edit(id, |it| it.in_cart = 0));
        let buttons = [quantity.stepper("quantity").wide(), remove.text_button(ui.word(["Remove", "Delete"]))];
        let row = Row::new(&product.name).summary(dollars(product.cents)).leading(product.photo().square(52.0));
        theme.card(vec![open(id, ui).row(row).padding(12.0, 8.0), View::row(buttons).wide().padding(8.0, 0.0)])
    };
    let nothing = items.is_empty().then(|| ui.empty("shopping_cart", "Your cart is empty"));
    let lines = app.products.iter().filter(|(_, product)| product.in_cart > 0).map(line).chain(nothing);
    let check_out = ui.press("check_out", |cx| {
        (cx.draft.shipping, cx.draft.payment) = (SHIPPING[0].0, PAYMENTS[0]);
        cx.open(Page::Checkout);
    });
    let check_out = check_out.enabled(!items.is_empty()).button(ui.word(["Checkout", "Go to checkout"]));
    let footer = ui.theme.price_bar("Subtotal", &dollars(app.cost(&items)), check_out);
    Scaffold::new("Cart", ui.list("cart_items", lines)).footer(footer)
}

pub fn checkout(app: &Shop, ui: &Ui<Shop>) -> Scaffold {
    let (items, (days, fee)) = (app.cart(), days_and_fee(ui.draft.shipping));
    let arrival = format!("Arrives {}", dates::day_label(dates::after(ui.today, days)));
    let rows = [
        ui.section("Shipping"),
        ui.choice("shipping", &SHIPPING.map(|it| it.0), ui.draft.shipping, |cx, way| cx.draft.shipping = way).radios(),
        ui.row(Row::new(arrival).summary(format!("Shipping fee: {}", dollars(fee))).icon("local_shipping")),
        ui.choice("payment", &PAYMENTS, ui.draft.payment, |cx, payment| cx.draft.payment = payment)
            .value_row(Row::new(ui.word(["Payment method", "Pay with"])).icon("credit_card")),
        ui.section("Items"),
    ];
    let place = ui.confirm("place", "Place this order?", "Confirm", |cx| {
        let order = cx.app.place_order(cx.draft.shipping, cx.draft.payment, cx.today);
        cx.close_all();
        cx.open(Page::Order(order));
        cx.toast("Thank you for your order");
    });
    let place = place.button(ui.word(["Place order", "Pay now"]));
    Scaffold::new("Checkout", ui.form(rows.into_iter().chain(item_rows(app, &items, ui)))).footer(ui.theme.price_bar(
        "Total",
        &dollars(app.cost(&items) + fee),
        place,
    ))
}

pub fn orders(app: &Shop, ui: &Ui<Shop>) -> Scaffold {
    let row = |(id, order): (Id, &Order)| {
        let products: Vec<_> = order.items.iter().filter_map(|&(id, _)| app.products.get(id)).collect();
        let names: Vec<_> = products.iter().map(|product| product.name.as_str()).collect();
        let row = Row::new(names.join(", ")).summary(status(order, ui)).leading(products.first()?.photo().square(56.0));
        Some(ui.link(("order", id), Page::Order(id)).row(row.trailing(ui.theme.note(&format!("#{}", order.number)))))
    };
    Scaffold::new("Your orders", ui.list("order_list", app.orders.iter().rev().filter_map(row)))
}

pub fn order(app: &Shop, id: Id, order: &Order, ui: &Ui<Shop>) -> Scaffold {
    let total = app.cost(&order.items) + days_and_fee(order.shipping).1;
    let facts = [
        ("arrival", "event", "Delivery date", dates::day_label(order.arrives)),
        ("shipping", "local_shipping", "Shipping", order.shipping.to_owned()),
        ("payment", "credit_card", "Paid with", order.payment.to_owned()),
        ("total", "receipt", "Total", dollars(total)),
    ];
    let facts = facts.map(|(key, icon, caption, value)| ui.fact_row(key, Row::new(caption).summary(value).icon(icon)));
    let rows = [ui.theme.heading(status(order, ui), 22.0)].into_iter().chain(item_rows(app, &order.items, ui));
    let page = Scaffold::new(format!("Order #{}", order.number), ui.form(rows.chain([ui.theme.card(facts.into())])));
    if !order.is_on_its_way(ui.today) {
        return page;
    }
    let cancel = ui.confirm("cancel", "Cancel this order? You will get a full refund.", "Yes, cancel it", move |cx| {
        cx.app.orders.edit(id, |it| it.is_cancelled = true);
    });
    page.footer(ui.theme.inset(cancel.outlined_button("Cancel order", None).wide()))
}

fn status(order: &Order, ui: &Ui<Shop>) -> &'static str {
    match order.is_on_its_way(ui.today) {
        true => ui.word(["On its way", "In transit"]),
        false if order.is_cancelled => "Canceled",
        false => "Delivered",
    }
}

fn item_rows(app: &Shop, items: &[(Id, i32)], ui: &Ui<Shop>) -> Vec<View> {
    let row = |&(id, count): &(Id, i32)| {
        let product = app.products.get(id)?;
        let row = Row::new(&product.name).summary(format!("Quantity: {count}")).leading(product.photo().square(44.0));
        Some(ui.row(row.trailing(ui.theme.text(&dollars(product.cents * count)))))
    };
    items.iter().filter_map(row).collect()
}
