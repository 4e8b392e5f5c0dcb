"""Writes files whose bytes depend on their content alone."""

import gzip
import io
import shutil
import tarfile
import zipfile
from pathlib import Path


def write(path: Path, content: str | bytes) -> None:
    """Compresses the content if the name ends in .gz."""
    data = content.encode() if isinstance(content, str) else content
    if path.suffix == ".gz":
        buffer = io.BytesIO()
        with gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=6, mtime=0) as packed:
            packed.write(data)
        data = buffer.getvalue()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def zipped(members: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def pack_away(folders: list[Path], archive: Path) -> None:
    """Moves the folders into a tar file beside them."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT) as tar:
        for folder in folders:
            for path in sorted(path for path in folder.rglob("*") if path.is_file()):
                member = tarfile.TarInfo(path.relative_to(folder.parent).as_posix())
                member.size = path.stat().st_size
                tar.addfile(member, io.BytesIO(path.read_bytes()))
            shutil.rmtree(folder)
    write(archive, buffer.getvalue())
