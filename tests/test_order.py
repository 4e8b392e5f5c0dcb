"""The views depend on the set of files alone, not on how they got into the history."""

import random
import shutil

import pytest
from archives import job_log, report, views
from conftest import ROOT, Cidash


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """The sample archive with some files that only their paths place, and its views."""
    cidash = Cidash(tmp_path_factory.mktemp("whole"))
    logs = shutil.copytree(ROOT / "sample-logs", cidash.folder / "logs")
    for packed in list(logs.glob("*/*.tar.gz")):
        shutil.unpack_archive(packed, packed.parent)
        packed.unlink()
    for day in range(1, 5):
        for name in ("linux.xml", "windows.xml", "mac/TEST-io.xml"):
            cidash.write(f"logs/Ports/2025-04-0{day}/{name}", report(failed="seeks" * (day == 3)))
        cidash.write(f"logs/Ports/2025-04-0{day}/mac/TEST-net.xml", report(suite="net"))
        cidash.write(f"logs/Ports/2025-04-0{day}/mac/job.log", job_log("macOS"))
    cidash.ingest("logs")
    whole = views(cidash)
    assert all(whole.values())
    return sorted(path for path in logs.rglob("*") if path.is_file()), whole


def in_batches(files, seed, count):
    rng = random.Random(seed)
    files = rng.sample(files + rng.sample(files, len(files) // 4), len(files) + len(files) // 4)
    cuts = [0, *sorted(rng.sample(range(1, len(files)), count - 1)), len(files)]
    return [files[start:end] for start, end in zip(cuts, cuts[1:])]


def ingest(cidash, *arguments):
    """A file that is named on its own and holds nothing makes the status 1."""
    done = cidash.ingest(*arguments, status=None)
    assert done.returncode == 0 or "was understood" in done.stderr, done.stderr


@pytest.mark.parametrize("seed", range(4))
def test_any_order_any_batches_and_twice(cidash, archive, seed):
    files, whole = archive
    for batch in in_batches(files, seed, 8):
        ingest(cidash, "--threads", seed + 1, *batch)
    assert views(cidash) == whole


def test_merged_shards_equal_a_single_ingest(cidash, archive):
    files, whole = archive
    for index, batch in enumerate(in_batches(files, 9, 3)):
        ingest(cidash, "--db", f"shard-{index}.db", *batch)
    for _ in range(2):
        cidash.ingest(*sorted(cidash.folder.glob("*.db")))
        assert views(cidash) == whole


def test_merging_keeps_unplaced_runs_apart(cidash):
    for shard, content in (("a.db", report()), ("b.db", report(failed="seeks"))):
        cidash.ingest("--db", shard, cidash.write("junit.xml", content))
    cidash.ingest("a.db", "b.db")
    assert cidash.column("SELECT status FROM runs ORDER BY 1") == ["failure", "success"]
