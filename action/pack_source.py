"""Write the definition behind cli/own_source.h: pack_source.py ROOT OUTPUT DEPFILE

The archive holds what building the program needs. The same files give the same bytes."""

import gzip
import io
import sys
import tarfile
from pathlib import Path

FILES = ["LICENSE", "action.yml", "dev", "meson.build", "meson_options.txt"]
FOLDERS = ["action", "man", "packaging", "src", "static", "templates"]


def is_source(path: Path) -> bool:
    return (path.is_file() and path.name[0] not in ".#" and not path.name.endswith("~")
            and path.suffix not in (".orig", ".pyc", ".rej"))


def main(root: str, output: str, depfile: str) -> None:
    paths = sorted([*(Path(root, name) for name in FILES),
                    *(path for folder in FOLDERS for path in Path(root, folder).rglob("*")
                      if is_source(path))])
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for path in paths:
            content = path.read_bytes()
            entry = tarfile.TarInfo(path.relative_to(root).as_posix())
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    data = gzip.compress(packed.getvalue(), compresslevel=6, mtime=0)
    # A compiler reads a string many times faster than a list of numbers.
    text = "\\x" + data.hex(" ").replace(" ", "\\x")
    Path(output).write_text('#include "cli/own_source.h"\nconst EmbeddedFile own_source = '
                            f'{{"source.tar.gz", "{text}", {len(data)}}};\n')
    names = [str(path).replace(" ", "\\ ") for path in paths]
    Path(depfile).write_text(f"{output}: {' '.join(names)}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
