"""Write the C table behind base/embedded.h: embed.py ROOT OUTPUT FILE..."""

import os
import sys
from pathlib import Path


def main(root: str, output: str, *files: str) -> None:
    arrays, rows = [], []
    for index, file in enumerate(files):
        data = Path(file).read_bytes()
        name = Path(os.path.relpath(file, root)).as_posix()
        values = ",".join(map(str, data + b"\0"))
        arrays.append(f"static const unsigned char file_{index}[] = {{{values}}};")
        rows.append(f'    {{"{name}", (const char *)file_{index}, {len(data)}}},')
    table = ["const EmbeddedFile embedded_files[] = {", *sorted(rows), "    {0}};", ""]
    Path(output).write_text("\n".join(['#include "base/embedded.h"', *arrays, *table]))


if __name__ == "__main__":
    main(*sys.argv[1:])
