"""The shop behind the storefront, and what a shopper does with a widget."""

import os

from playwright.sync_api import expect

from modiste import Shop

PRODUCTS = os.environ.get("STOREFRONT_PRODUCTS")  # a Shopify export, in place of the demo shop
FOR_YOU, LOOK, STYLIST = WIDGETS = ("modiste-for-you", "modiste-complete-the-look", "modiste-stylist")


def products_shop(folder, demo_shop):
    shop = Shop(folder)
    if PRODUCTS:
        shop.import_files(PRODUCTS)
        shop.train()
    else:
        shop.restore(demo_shop.folder)
    return shop


def a_top(shop):
    return next(pick.item_id for pick in shop.recommend(slot="top") if len(pick.item.sizes) > 1)


def reach(page, name, state="shown"):
    widget = page.locator(name)
    widget.evaluate("(widget) => widget.scrollIntoView()")
    expect(widget).to_have_attribute("data-state", state)
    return widget


def pieces(within):
    return within.locator(".pieces a, .card a").evaluate_all("(links) => links.map((link) => link.dataset.item)")


def say(page, text):
    stylist = reach(page, STYLIST)
    turns = stylist.locator(".turn.stylist").count()
    stylist.get_by_label("Message").fill(text)
    page.keyboard.press("Enter")
    expect(stylist.locator(".turn.stylist")).to_have_count(turns + 1)
    return stylist.locator(".turn.stylist").last


def choose_sizes(look):
    """The last of each piece's, or None where it has none."""
    for choice in look.locator("select").all():
        choice.select_option(index=choice.locator("option").count() - 1)
    return look.locator(".size").evaluate_all("(sizes) => sizes.map((size) => size.value)")
