"""Reads a built site without a browser."""

import re
from html.parser import HTMLParser


class Page(HTMLParser):
    """`elements` holds (tag, attributes), and `text` the words with single spaces between them."""

    def __init__(self, path, pattern=".*"):
        super().__init__()
        self.elements, self.pieces = [], []
        self.feed(re.search(pattern, path.read_text(), re.DOTALL)[0])
        self.text = " ".join("".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        self.pieces.append(" " * (tag in ("td", "th", "dd", "dt", "li", "p")))

    def handle_data(self, data):
        self.pieces.append(data)

    def links(self, start):
        return [found["href"] for tag, found in self.elements
                if tag == "a" and found.get("href", "").startswith(start)]

    def with_class(self, name):
        return [found for _, found in self.elements if name in found.get("class", "").split()]


def build(cidash, *inputs, **options):
    cidash.run("build", "site", *inputs, **options)
    return cidash.folder / "site"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def section(path, name):
    """The text of the card with that id."""
    return Page(path, f'<section [^>]*id="{name}".*?</section>').text


def only_page(folder):
    (path,) = folder.iterdir()
    return Page(path)
