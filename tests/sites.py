"""Reads a built site without a browser."""

from html.parser import HTMLParser


class Page(HTMLParser):
    """`elements` holds (tag, attributes), and `text` the words with single spaces between them."""

    def __init__(self, path):
        super().__init__()
        self.elements, self.pieces = [], []
        self.feed(path.read_text())
        self.text = " ".join("".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        self.pieces.append(" " * (tag in ("td", "th", "dd", "dt", "li", "p")))

    def handle_data(self, data):
        self.pieces.append(data)

    def with_class(self, name):
        return [found for _, found in self.elements if name in found.get("class", "").split()]


def build(cidash, *inputs, **options):
    cidash.run("build", "site", *inputs, **options)
    return cidash.folder / "site"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def only_page(folder):
    (path,) = folder.iterdir()
    return Page(path)
