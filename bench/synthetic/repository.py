"""A git repository that is made without git, so that its hashes are the same everywhere."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from . import files

AUTHOR = "halyard-contributor <contributor@example.org>"


class Repository:
    def __init__(self, contents: dict[str, str]) -> None:
        self.contents = dict(contents)
        self.objects: dict[str, bytes] = {}
        self.head = ""

    def store(self, kind: str, body: bytes) -> str:
        whole = f"{kind} {len(body)}\0".encode() + body
        name = hashlib.sha1(whole).hexdigest()
        self.objects[name] = whole
        return name

    def store_tree(self, contents: dict[str, str]) -> str:
        """Git orders a folder as if its name ended with a slash."""
        entries: dict[str, dict[str, str]] = defaultdict(dict)
        for path, text in contents.items():
            name, slash, rest = path.partition("/")
            entries[name + slash][rest] = text
        return self.store("tree", b"".join(
            f"40000 {name[:-1]}\0".encode() + bytes.fromhex(self.store_tree(inner))
            if name.endswith("/") else
            f"100644 {name}\0".encode() + bytes.fromhex(self.store("blob", inner[""].encode()))
            for name, inner in sorted(entries.items())))

    def commit(self, subject: str, paths: Iterable[str], time: datetime) -> str:
        """Adds a line to each of the files."""
        for path in paths:
            self.contents[path] = f"{self.contents.get(path, '')}{subject}\n"
        parent = f"parent {self.head}\n" if self.head else ""
        stamp = f"{AUTHOR} {time.timestamp():.0f} +0000"
        self.head = self.store("commit", f"tree {self.store_tree(self.contents)}\n{parent}"
                               f"author {stamp}\ncommitter {stamp}\n\n{subject}\n".encode())
        return self.head

    def write(self, folder: Path) -> None:
        for path, text in self.contents.items():
            files.write(folder / path, text)
        for name, whole in self.objects.items():
            files.write(folder / ".git/objects" / name[:2] / name[2:], zlib.compress(whole))
        files.write(folder / ".git/HEAD", "ref: refs/heads/main\n")
        files.write(folder / ".git/refs/heads/main", f"{self.head}\n")
