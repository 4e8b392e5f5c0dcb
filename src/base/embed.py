"""Write the C table behind base/embedded.h: embed.py ROOT OUTPUT DEPFILE FILE...

It holds each FILE, and all of ROOT's templates/ and static/.
"""

import os
import sys
from pathlib import Path


def main(root: str, output: str, depfile: str, *files: str) -> None:
    folders = [Path(root, "templates"), Path(root, "static")]
    found = sorted(path for folder in folders for path in folder.rglob("[!.]*[!~]"))
    arrays, rows = [], []
    for index, file in enumerate([*map(Path, files), *filter(Path.is_file, found)]):
        data = file.read_bytes()
        name = Path(os.path.relpath(file, root)).as_posix()
        values = ",".join(map(str, data + b"\0"))
        arrays.append(f"static const unsigned char file_{index}[] = {{{values}}};")
        rows.append(f'    {{"{name}", (const char *)file_{index}, {len(data)}}},')
    table = ["const EmbeddedFile embedded_files[] = {", *sorted(rows), "    {0}};", ""]
    Path(output).write_text("\n".join(['#include "base/embedded.h"', *arrays, *table]))
    # A folder's time changes when a file is added to it.
    names = [str(path).replace(" ", "\\ ") for path in folders + found]
    Path(depfile).write_text(f"{output}: {' '.join(names)}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
