"""Folders, archives, encodings and files that cannot be read."""

import bz2
import gzip
import io
import lzma
import os
import resource
import subprocess
import tarfile

import pytest
from archives import jobs, report, tarred, zipped

REPORT = report("opens", "closes").encode()
FILES = {"7/linux/junit.xml": REPORT, "__MACOSX/7/._junit.xml": b"\0\5\26\7", ".DS_Store": b"\0"}


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def problems(cidash):
    return dict(cidash.rows(
        "SELECT path, message FROM sources WHERE status IN ('error', 'partial')"))


PACKED = {
    "zip": zipped(FILES), "tar": tarred(FILES), "tar.gz": tarred(FILES, "gz"),
    "tar.xz": tarred(FILES, "xz"), "tar.bz2": tarred(FILES, "bz2"), "bin": zipped(FILES),
    "nested.zip": zipped({"a.tgz": tarred(
        {"7.zip": zipped({"linux/r.xml.gz": gzip.compress(REPORT)})}, "gz")}),
}


@pytest.mark.parametrize("extension", PACKED)
def test_archives_are_known_by_content(cidash, extension):
    cidash.ingest("--strict", cidash.write(f"all.{extension}", PACKED[extension]))
    assert jobs(cidash) == [("linux", "failure", 1, 1)]
    assert cidash.column("SELECT number FROM runs") == [7]
    assert cidash.column("SELECT status FROM sources") == ["ok"]


@pytest.mark.parametrize("encode", [
    gzip.compress, lzma.compress, bz2.compress, zstd,
    lambda data: gzip.compress(data[:50]) + gzip.compress(data[50:]) + b"\0" * 20,
    lambda data: b"\xef\xbb\xbf" + data,
    lambda data: data.decode().encode("utf-16"),
    lambda data: gzip.compress(b"\xfe\xff" + data.decode().encode("utf-16-be")),
])
def test_compression_and_encoding_change_nothing(cidash, encode):
    cidash.ingest("--strict", cidash.write("linux.xml", encode(REPORT)))
    assert jobs(cidash) == [("linux", "failure", 1, 1)]


def test_compressing_a_file_later_does_not_count_it_twice(cidash):
    cidash.ingest(cidash.write("linux.xml", REPORT))
    cidash.ingest(cidash.write("linux.xml.gz", gzip.compress(REPORT)))
    assert len(jobs(cidash)) == 1


@pytest.mark.parametrize("content", [REPORT, zipped({"linux.xml": REPORT})], ids=["text", "zip"])
def test_standard_input(cidash, content):
    with cidash.write("input", content).open() as stream:
        cidash.ingest("--job", "linux", "-", stdin=stream)
    assert jobs(cidash) == [("linux", "failure", 1, 1)]


def test_an_unreadable_file_is_named_and_the_rest_is_kept(cidash):
    cidash.write("logs/7/linux/junit.xml", REPORT)
    cidash.write("logs/7/mac/junit.xml", "")
    cidash.write("logs/7/run.json", "{'id': 1}")
    cidash.write("logs/7/chart.png", b"\x89PNG" + b"\0" * 100)
    done = cidash.ingest("logs")
    assert "7/mac/junit.xml: empty" in done.stderr and "7/run.json: not valid JSON" in done.stderr
    assert "1 skipped, 2 damaged or unreadable" in done.stderr
    assert jobs(cidash) == [("linux", "failure", 1, 1), ("mac", "unknown", None, None)]
    assert "--strict" in cidash.ingest("--strict", "logs", status=1).stderr

    cidash.write("logs/7/mac/junit.xml", REPORT)
    cidash.write("logs/7/run.json", "[]")
    cidash.ingest("--strict", "logs")
    assert problems(cidash) == {}


def test_an_input_with_nothing_in_it_fails(cidash):
    cidash.write("docs/photo.png", b"\0" * 100)
    done = cidash.ingest("docs", cidash.write("linux.xml", REPORT), status=1)
    assert "nothing in docs was understood (docs/photo.png: not text" in done.stderr
    assert len(jobs(cidash)) == 1


def damage_checksum(data):
    return data[:-8] + bytes([data[-8] ^ 1]) + data[-7:]


@pytest.mark.parametrize("damage, cause", [(lambda data: data[:-6], "cut short"),
                                           (damage_checksum, "damaged")])
def test_damaged_gzip_is_no_success(cidash, damage, cause):
    cidash.ingest(cidash.write("linux.xml.gz", damage(gzip.compress(report().encode()))))
    assert jobs(cidash) == [("linux", "unknown", 2, 0)]
    assert cause in problems(cidash)["linux.xml.gz"]


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: tarred(files, "gz")])
def test_a_cut_archive_gives_what_came_before_until_it_is_whole(cidash, pack):
    whole = pack({"linux.xml": report(), "windows.xml": report(), "core.bin": os.urandom(300_000)})
    cidash.ingest(cidash.write("logs/7/all.bin", whole[:len(whole) // 2]))
    assert [job[2] for job in jobs(cidash)] == [2, 2]
    assert cidash.column("SELECT status FROM runs") == ["unknown"]
    assert "cut short" in problems(cidash)["7/all.bin"]

    cidash.ingest("--strict", cidash.write("logs/7/all.bin", whole))
    assert cidash.column("SELECT status FROM runs") == ["success"]


def test_links_and_archive_paths_lead_nowhere_else(cidash, tmp_path):
    outside = cidash.write(tmp_path / "outside" / "private.xml", report("private"))
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE):
            link = tarfile.TarInfo(f"link-{kind.decode()}.xml")
            link.type, link.linkname = kind, str(outside)
            archive.addfile(link)
    cidash.write("logs/links.tar", data.getvalue())
    cidash.write("logs/up.zip", zipped({"../../escaped.xml": REPORT}))
    (cidash.folder / "logs/file.xml").symlink_to(outside)
    (cidash.folder / "logs/folder").symlink_to(outside.parent)
    os.mkfifo(cidash.folder / "logs/pipe.log")
    cidash.ingest("logs")
    assert cidash.column("SELECT name FROM results ORDER BY 1") == ["closes", "opens"]
    assert cidash.column("SELECT path FROM sources WHERE status = 'ok'") == ["up.zip/escaped.xml"]
    assert not list(tmp_path.rglob("escaped.xml"))


def bomb(byte):
    """A gzip file of 20 GB, as members of 10 MB."""
    return gzip.compress(byte * 10_000_000) * 2000


def deeply_nested():
    data = REPORT
    for _ in range(30):
        data = zipped({"inner.zip": data})
    return data


def cap_memory_and_time():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    if "ASAN_OPTIONS" not in os.environ:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


@pytest.mark.parametrize("make, limit", [
    (lambda: gzip.compress(bomb(b"a")), "500 times its own size"),
    (lambda: zipped({"zeros.gz": bomb(b"\0")}), "500 times its own size"),
    (deeply_nested, "limit of 10 layers"),
    (None, "limit of 2000 MB"),
])
def test_input_past_a_limit_is_refused(cidash, make, limit):
    cidash.write("logs/7/linux.xml", REPORT)
    huge = cidash.write("logs/7/huge.log", make() if make else "building\n" * 200)
    if not make:
        os.truncate(huge, 3 << 30)
    assert limit in cidash.ingest("--threads", 2, "logs", preexec_fn=cap_memory_and_time).stderr
    assert [job for job in jobs(cidash) if job[1] != "unknown"] == [("linux", "failure", 1, 1)]


def test_nul_bytes_in_output_do_not_hide_a_failure(cidash):
    cidash.write("logs/7/linux.xml", REPORT.replace(b"<failure", b"<system-out>" + b"\0" * 300
                                                    + b"</system-out><failure"))
    cidash.write("logs/7/mac.log",
                 b"=== RUN   TestA\n" + b"\0" * 300 + b"\n--- FAIL: TestA (0.00s)\n")
    cidash.ingest("logs")
    assert jobs(cidash) == [("linux", "failure", 1, 1), ("mac", "failure", 0, 1)]


@pytest.mark.parametrize("name, content, cause", [
    ("mac.xml", REPORT.decode().encode("utf-16-le"), "byte order mark"),
    ("mac.zip", "Gateway timeout", "not an archive"),
    ("mac.tar.gz", b"\1\2\3\4" * 100, "not text"),
])
def test_a_file_that_is_not_what_its_name_says(cidash, name, content, cause):
    cidash.write("logs/7/linux.xml", report())
    cidash.write("logs/README.txt", "Our nightly results")
    cidash.write(f"logs/7/{name}", content)
    assert cause in cidash.ingest("logs").stderr
    assert cidash.column("SELECT status FROM runs") == ["unknown"]


@pytest.mark.parametrize("size", [1 << 24, (1 << 24) + 1], ids=["at the limit", "beyond it"])
def test_a_large_file_is_read_to_its_end_and_left_alone(cidash, size):
    start = b"\xef\xbb\xbf<testsuite><system-out>\x1b[1m"
    end = b"</system-out>" + REPORT + b"</testsuite>"
    content = start + b"x" * (size - len(start) - len(end)) + end
    path = cidash.write("linux.xml", content)
    cidash.ingest("--strict", path)
    assert jobs(cidash) == [("linux", "failure", 1, 1)]
    assert path.read_bytes() == content
