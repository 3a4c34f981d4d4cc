//! The pages on which products are found.

use super::catalogue::{DEPARTMENTS, Product};
use super::model::{MOST_IN_CART, Page, Shop, dollars};
use crate::apps::prelude::*;
use crate::ui::{Handle, colour};

pub fn home(app: &Shop, ui: &Ui<Shop>) -> Scaffold {
    let theme = &ui.theme;
    let field = ui.field("search", &ui.draft.query, |cx, text| cx.draft.query = text).enter_presses("find");
    let find = ui.press("find", |cx| cx.open(Page::Results(cx.draft.query.trim().to_owned())));
    let search = View::row([
        field.bare_input(ui.word(["Search Cartwick", "Search products", "What are you looking for?"])),
        find.enabled(!ui.draft.query.trim().is_empty()).icon("search", "Search"),
    ]);

    let department = |(at, (name, icon, _))| {
        let parts = [theme.plate(icon, 48.0, theme.accent), theme.note(name)];
        ui.link(("department", at), Page::Department(name)).on(View::column(parts).wide().gravity(0.5, 0.0).gap(4.0))
    };
    let departments = View::row(ui.shuffled(DEPARTMENTS.into_iter().enumerate().map(department).collect()));
    let tile = |(id, product): (Id, &Product)| {
        let parts = [product.photo().wide().height(110.0), theme.text(&product.name).max_lines(1), price(product, ui)];
        open(id, ui).on(View::column(parts).gap(2.0).padding(6.0, 8.0))
    };
    let tiles = View::column(ui.grid(2, app.products.iter().take(10).map(tile)));
    let rows = [
        departments.wide().padding(theme.margin, 10.0),
        theme.heading(ui.word(["Picked for you", "Trending now", "Popular this week"]), 19.0),
        tiles.wide().padding(theme.margin - 6.0, 0.0),
    ];

    let tab = |key, page, label, icon| ui.link(key, page).on(theme.tab(label, Some(icon), false));
    let tabs = [
        theme.tab("Home", Some("home"), true),
        tab("wish_list", Page::WishList, "Wish list", "favorite_border"),
        tab("orders", Page::Orders, ui.word(["Orders", "My orders"]), "receipt"),
        tab("cart", Page::Cart, "Cart", "shopping_cart"),
    ];
    Scaffold::new("Cartwick", ui.list("feed", rows))
        .header(search.wide().gap(4.0).padding(theme.margin, 6.0))
        .footer(View::row(tabs).wide().fill(theme.surface))
}

/// The results of a search, or a department.
pub fn listing(app: &Shop, title: &str, belongs: impl Fn(&Product) -> bool, ui: &Ui<Shop>) -> Scaffold {
    let (found, mut similar): (Vec<_>, Vec<_>) = app.products.iter().partition(|(_, product)| belongs(product));
    similar.retain(|(_, product)| found.iter().any(|(_, other)| other.kind == product.kind));
    let mut rows = vec![match found.len() {
        0 => ui.empty("search", "No products found"),
        1 => ui.section("1 result"),
        count => ui.section(&format!("{count} results")),
    }];
    let row = |&(id, product): &(Id, &Product)| product_row(id, product, ui);
    rows.extend(found.iter().map(row));
    rows.extend((!similar.is_empty()).then(|| ui.section(ui.word(["Similar items", "You might also like"]))));
    rows.extend(similar.iter().map(row));
    Scaffold::new(title, ui.list("results", rows)).action(cart_button(app, ui))
}

pub fn wish_list(app: &Shop, ui: &Ui<Shop>) -> Scaffold {
    let wished = app.products.iter().filter(|(_, product)| product.is_wished);
    let nothing = (wished.clone().count() == 0).then(|| ui.empty("favorite_border", "Your wish list is empty"));
    let rows = wished.map(|(id, product)| product_row(id, product, ui)).chain(nothing);
    Scaffold::new("Wish list", ui.list("wishes", rows)).action(cart_button(app, ui))
}

pub fn product(app: &Shop, id: Id, product: &Product, ui: &Ui<Shop>) -> Scaffold {
    let theme = &ui.theme;
    let stock = match product.in_cart {
        _ if product.is_sold_out => "Sold out".to_owned(),
        0 => "In stock".to_owned(),
        count => format!("In stock, {count} in your cart"),
    };
    let summary = [
        View::label(&product.name, 22.0, theme.ink).bold(),
        rating(product, ui),
        ui.fact("price", View::label(&dollars(product.cents), 26.0, theme.ink).bold()),
        View::label(&stock, theme.text_size, colour(if product.is_sold_out { "red" } else { "green" })),
    ];
    let rows = [
        product.photo().wide().height(200.0),
        View::column(summary).wide().gap(4.0).padding(theme.margin, 12.0),
        theme.divider(),
        ui.row(Row::new("Free standard shipping").summary("Faster options at checkout").icon("local_shipping")),
        ui.row(Row::new("Free returns").summary("Within 30 days of delivery").icon("assignment_return")),
        ui.row(Row::new("Two-year warranty").summary("Covers parts and labor").icon("verified_user")),
        ui.row(Row::new("Department").summary(product.department).icon("store")),
    ];

    let quantity = ui.number("quantity", 1..=MOST_IN_CART, ui.draft.quantity, |cx, count| cx.draft.quantity = count);
    let add = ui.press("add", move |cx| {
        cx.app.products.edit(id, |it| it.in_cart = (it.in_cart + cx.draft.quantity).min(MOST_IN_CART));
        cx.toast("Added to your cart");
    });
    let bar = [quantity.stepper("quantity"), add.enabled(!product.is_sold_out).button("Add to cart").wide()];
    Scaffold::new("", ui.list("details", rows))
        .action(heart(id, product, ui))
        .action(cart_button(app, ui))
        .footer(View::row(bar).wide().gap(16.0).padding(theme.margin, 8.0).fill(theme.surface))
}

/// Opens a product's page.
pub fn open<'a>(id: Id, ui: &Ui<'a, Shop>) -> Handle<'a> {
    ui.press(("product", id), move |cx| {
        cx.draft.quantity = 1;
        cx.open(Page::Product(id));
    })
}

fn product_row(id: Id, product: &Product, ui: &Ui<Shop>) -> View {
    let texts = vec![ui.theme.text(&product.name), rating(product, ui), price(product, ui)];
    let row = ui.theme.list_row(Some(product.photo().square(72.0)), texts, vec![heart(id, product, ui)]);
    open(id, ui).on(row.padding(ui.theme.margin, 10.0))
}

fn price(product: &Product, ui: &Ui<Shop>) -> View {
    ui.theme.text(&dollars(product.cents)).bold()
}

fn rating(Product { rating, reviews, .. }: &Product, ui: &Ui<Shop>) -> View {
    let words = format!("{}.{} ({reviews} reviews)", rating / 10, rating % 10);
    View::row([ui.theme.icon("star", colour("orange")).square(16.0), ui.theme.note(&words)]).gap(4.0)
}

fn heart(id: Id, product: &Product, ui: &Ui<Shop>) -> View {
    ui.toggle(("wish", id), product.is_wished, move |cx, on| cx.app.products.edit(id, |it| it.is_wished = on))
        .toggle_icon(("favorite_border", "Add to wish list"), ("favorite", "Remove from wish list"))
}

fn cart_button(app: &Shop, ui: &Ui<Shop>) -> View {
    let count: i32 = app.products.values().map(|product| product.in_cart).sum();
    ui.link("cart", Page::Cart).icon("shopping_cart", &format!("Cart ({count})"))
}
