"""Small pieces of HTML."""

from html import escape

from bs4 import BeautifulSoup, Tag


def element(markup: str, *texts: str) -> Tag:
    """Parse one element. Any texts are escaped, and go in place of its {}s."""
    filled = markup.format(*map(escape, texts)) if texts else markup
    return BeautifulSoup(filled, "html.parser").find_all(limit=1)[0]


def page_number(target: str, words: str = "") -> Tag:
    """Return a link that ends in its target's page number, once layout.js has been told it."""
    return element('<a class="page" href="#{}">{} <span></span></a>', target, words)
