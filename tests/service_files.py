"""The fixtures of the CI services' readers, and queries that their tests share."""

from conftest import FIXTURES

HEAD = "a1" * 20
START = "2025-03-04T10:00:00Z"
STEPS = "SELECT name, status, ROUND(duration_s) FROM steps ORDER BY number"
ENVIRONMENT = "SELECT key, value FROM environment"


def fixture(name, *replacements):
    """A fixture's text, with each (old, new) pair replaced."""
    text = (FIXTURES / "services" / name).read_bytes().decode()
    for old, new in replacements:
        assert old in text, old
        text = text.replace(old, new)
    return text


def load(cidash, name, *replacements):
    cidash.ingest(cidash.write(name, fixture(name, *replacements)))


def stamped(*lines):
    """Lines as GitHub's runner writes them, a second apart."""
    return "".join(f"2025-03-04T10:{i // 60 % 60:02}:{i % 60:02}.0000000Z {line}\n"
                   for i, line in enumerate(lines))
