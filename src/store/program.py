"""Write the definition behind store/program.h: program.py OUTPUT DEPFILE FILE..."""

import hashlib
import sys
from pathlib import Path


def main(output: str, depfile: str, *files: str) -> None:
    sources = [Path(file) for file in files]
    headers = sorted({header for source in sources for header in source.parent.glob("*.h")})
    digest = hashlib.sha256()
    for path in sources + headers:
        digest.update(path.read_bytes())
    Path(output).write_text('#include "store/program.h"\n'
                            f"const gint64 program_fingerprint = 0x{digest.hexdigest()[:15]};\n")
    names = [str(header).replace(" ", "\\ ") for header in headers]
    Path(depfile).write_text(f"{output}: {' '.join(names)}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
