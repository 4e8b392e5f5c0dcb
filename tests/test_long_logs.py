"""Logs that are too long to hold in memory."""

import gzip
import json
import os
import subprocess
import sys

import pytest
from archives import zipped
from conftest import PROGRAM

STAMP = b"2024-05-01T02:03:04.0000000Z "
FILLER = (STAMP + b"copied " + b"some/folder/" * 30 + b"\n") * 2500
MEGABYTES = 160

# A child's peak counts the memory of the process that started it, so a small one does that.
MEASURE = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
           "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")


def stamped(*lines):
    return b"".join(STAMP + line + b"\n" for line in lines)


@pytest.fixture(scope="module")
def log():
    half = FILLER * (MEGABYTES // 2)
    return b"".join([
        stamped(b"Current runner version: '2.320.0'", b"##[group]Run ./go", b"##[endgroup]"),
        half, stamped(b"export API_TOKEN=x7Kp2Qm9Lw3zR5"), FILLER,
        stamped(b"[ RUN      ] Cart.Sum", b"cart.cc:9: Failure", b"rejected x7Kp2Qm9Lw3zR5",
                b"[  FAILED  ] Cart.Sum (1 ms)"),
        half, stamped(b"##[error]Process completed with exit code 1.")])


@pytest.mark.parametrize("form", ["plain", "gzip", "zip", "pipe"])
def test_a_long_log_is_read_whole_in_little_memory(cidash, log, form):
    path = cidash.write("job.log", gzip.compress(log, 1) if form == "gzip"
                        else zipped({"job.log": log}) if form == "zip" else log)
    with open(path, "rb") as file:
        peak = subprocess.run(
            [sys.executable, "-c", MEASURE, PROGRAM, "ingest", "-" if form == "pipe" else path],
            stdin=file, cwd=cidash.folder, capture_output=True, check=True).stdout
    path.unlink()
    assert cidash.rows("SELECT name, message FROM results") == [
        ("Sum", "cart.cc:9: Failure\nrejected ***")]
    kept = cidash.value("SELECT text FROM kept_logs")
    assert "[  FAILED  ] Cart.Sum" in kept and kept.endswith("exit code 1.\n")
    # The sanitizer holds on to memory that was freed.
    if sys.platform == "linux" and "ASAN_OPTIONS" not in os.environ:
        assert int(peak) < 1000 * MEGABYTES * 0.6


def test_a_long_report_is_not_taken_for_a_log(cidash):
    tests = [{"name": "first", "status": "passed", "stdout": ["x" * 999] * 20000},
             {"name": "last", "status": "failed"}]
    cidash.ingest(cidash.write("report.txt", json.dumps({"results": {"tests": tests}}, indent=1)))
    assert cidash.column("SELECT name FROM results ORDER BY name") == ["first", "last"]


def test_a_long_log_may_be_utf_16(cidash):
    lines = FILLER * 10 + stamped(b"[ RUN      ] Cart.Sum", b"[  FAILED  ] Cart.Sum (1 ms)")
    cidash.ingest(cidash.write("job.log", lines.decode().encode("utf-16")))
    assert cidash.rows("SELECT name, status FROM results") == [("Sum", "failed")]
