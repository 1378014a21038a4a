"""Make the small HTML elements that the printed book adds to the site's pages."""

from html import escape

from bs4 import BeautifulSoup, Tag


def element(markup: str, *texts: str) -> Tag:
    """Parse one element. Each text is escaped, and replaces one {} in the markup."""
    filled = markup.format(*map(escape, texts)) if texts else markup
    return BeautifulSoup(filled, "html.parser").find_all(limit=1)[0]


def page_number(target: str, label: str = "") -> Tag:
    """Return a link with an empty span, in which layout.js later writes the target's page."""
    return element('<a class="page" href="#{}">{} <span></span></a>', target, label)
