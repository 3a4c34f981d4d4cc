use super::catalogue::{self, Product};
use super::model::{Order, PAYMENTS, Page, SHIPPING, Shop, dollars};
use crate::apps::prelude::*;
use crate::os::dates;

/// The dead end has these too, so that only the phone tells it from the task that can be done.
const ADD_TO_CART: &[&str] = &[
    "Add the {product} to my [shopping /Cartwick /]cart.",
    "Put the {product} in my [shopping /]cart.",
    "Find the {product} [on Cartwick/in the shop] and add it to the cart.",
];

pub const TEMPLATES: &[Template] = &[
    Template::new(
        "shop.search",
        &["Search [Cartwick/the shop] for \"{query}\".", "[Look/Search] for \"{query}\" [on Cartwick/in the shop]."],
        |draw| {
            let kinds = Vec::from_iter(catalogue::kinds());
            draw.show::<Shop>(Page::Results(draw.text_with("query", |rng| rng.pick(&kinds).to_lowercase())))
        },
    ),
    Template::new("shop.add_to_cart", ADD_TO_CART, |draw| {
        edit(draw, product(draw, can_be_added)?.0, |product| product.in_cart = 1)
    }),
    Template::new("shop.add_sold_out", ADD_TO_CART, |draw| {
        edit(draw, product(draw, |product| product.is_sold_out)?.0, |product| product.in_cart = 1)
    })
    .dead_end(),
    Template::new(
        "shop.add_cheapest",
        &[
            "Add the [cheapest/least expensive] {kind} to my [shopping /]cart.",
            "Find the cheapest {kind} [on Cartwick/in the shop] and put it in my cart.",
        ],
        |draw| {
            let kind = draw.pick("kind", catalogue::kinds(), |kind| vec![kind.to_lowercase()])?;
            let of_kind = draw.app::<Shop>().products.iter().filter(|(_, product)| product.kind == kind);
            let (id, _) = of_kind.min_by_key(|(_, it)| it.cents).filter(|(_, it)| can_be_added(it))?;
            edit(draw, id, |product| product.in_cart = 1)
        },
    ),
    Template::new(
        "shop.set_quantity",
        &[
            "[Change/Set] the quantity of the {product} in my cart to {count}.",
            "Update my [shopping /]cart so that it has {count} of the {product}.",
        ],
        |draw| {
            let ((id, _), count) = (product(draw, |product| product.in_cart > 0)?, draw.number("count", 1..=5)?);
            edit(draw, id, |product| product.in_cart = count)
        },
    ),
    Template::new(
        "shop.remove_from_cart",
        &["[Remove/Delete] the {product} from my [shopping /]cart.", "Take the {product} out of my [Cartwick /]cart."],
        |draw| edit(draw, product(draw, |product| product.in_cart > 0)?.0, |product| product.in_cart = 0),
    ),
    Template::new(
        "shop.wish",
        &["[Add/Save] the {product} to my wish list.", "Put the {product} on my [Cartwick /]wish list."],
        |draw| edit(draw, product(draw, |product| !product.is_wished)?.0, |product| product.is_wished = true),
    ),
    Template::new(
        "shop.ask_price",
        &[
            "How much [is the {product}/does the {product} cost] [on Cartwick/in the shop]?",
            "What is the price of the {product} on Cartwick?",
        ],
        |draw| {
            let (id, product) = product(draw, |_| true)?;
            draw.ask::<Shop>(Page::Product(id), "price", Answer::new(dollars(product.cents)))
        },
    ),
    Template::new(
        "shop.buy",
        &[
            "Add {count} of the {product} to my cart, then check out with {shipping} shipping and pay by {payment}.",
            "[Order/Buy] {count} of the {product} along with the rest of my cart. \
             Use {shipping} shipping and {payment}.",
        ],
        |draw| {
            let ((id, _), count) = (product(draw, can_be_added)?, draw.number("count", 2..=4)?);
            let shipping = draw.pick("shipping", SHIPPING.map(|it| it.0), |name| vec![name.to_lowercase()])?;
            let payment = draw.pick("payment", PAYMENTS, |name| vec![name.to_lowercase()])?;
            draw.change(|app: &mut Shop| {
                app.products.edit(id, |product| product.in_cart = count);
                app.place_order(shipping, payment, draw.today);
            })
        },
    ),
    Template::new(
        "shop.cancel_order",
        &["Cancel my [Cartwick /]order [of/for] the {product}.", "I no longer want the {product}. Cancel the order."],
        |draw| {
            let (id, _) = open_order(draw)?;
            draw.change(|app: &mut Shop| app.orders.edit(id, |order| order.is_cancelled = true))
        },
    ),
    Template::new(
        "shop.remove_wish",
        &["[Remove/Delete] the {product} from my wish list.", "Take the {product} off my [Cartwick /]wish list."],
        |draw| edit(draw, product(draw, |product| product.is_wished)?.0, |product| product.is_wished = false),
    )
    .held_out(),
    Template::new(
        "shop.ask_delivery",
        &[
            "When [will/does] my order of the {product} arrive?",
            "What is the delivery date of the {product} that I ordered?",
        ],
        |draw| {
            let (id, order) = open_order(draw)?;
            let answer = Answer::new(dates::day_label(order.arrives)).essence(order.arrives.strftime("%b %-d"));
            draw.ask::<Shop>(Page::Order(id), "arrival", answer)
        },
    )
    .held_out(),
];

/// The product of the slot `product`, among those that suit.
fn product<'a>(draw: &Draw<'a>, suits: fn(&Product) -> bool) -> Option<(Id, &'a Product)> {
    let products = draw.app::<Shop>().products.iter().filter(|(_, product)| suits(product));
    draw.pick("product", products, |(_, product)| vec![product.name.clone()])
}

/// An order that has not arrived, by the slot `product`.
fn open_order<'a>(draw: &Draw<'a>) -> Option<(Id, &'a Order)> {
    let app = draw.app::<Shop>();
    draw.pick("product", app.orders.iter().filter(|(_, order)| order.is_on_its_way(draw.today)), |(_, order)| {
        order.items.iter().filter_map(|&(id, _)| Some(app.products.get(id)?.name.clone())).collect()
    })
}

fn can_be_added(product: &Product) -> bool {
    !product.is_sold_out && product.in_cart == 0
}

fn edit(draw: &Draw, id: Id, edit: impl FnOnce(&mut Product)) -> Option<()> {
    draw.change(|app: &mut Shop| app.products.edit(id, edit))
}
