"""One history, written down in many ways, and damaged in many ways."""

import json
import random
import shutil
from collections import namedtuple
from datetime import datetime, timedelta

import pytest
from archives import report

Night = namedtuple("Night", "index start commit word jobs")
WORDS = "brave-heron calm-otter eager-lynx quiet-moth wise-newt bold-wren shy-crab".split()


def make_history(seed):
    """A few nights of a few jobs. Each job of a night is the list of its failed tests."""
    rng = random.Random(seed)
    names = rng.sample(["linux", "windows", "macos", "nucleo", "disco"], rng.randint(2, 4))
    words = rng.sample(WORDS, rng.randint(4, len(WORDS)))
    return [Night(index, datetime(2024, 12, 28, 2, 30) + timedelta(days=index),
                  f"{rng.getrandbits(32):08x}e1", word,
                  {name: rng.sample("abcdef", rng.choice([0, 0, 0, 1, 2])) for name in names})
            for index, word in enumerate(words)]


def job_report(night, name):
    failed = night.jobs[name]
    text = report(" ".join(test for test in "abcdef" if test not in failed), " ".join(failed))
    start = night.start + timedelta(seconds=len(name))
    return text.replace("<testsuite ", f'<testsuite hostname="{name}" '
                        f'timestamp="{start.isoformat()}" ', 1)


def rotation(night, count):
    return f".{night.index + 1}" if night.index + 1 < count else ""


LABELS = {
    "date": lambda night, count: f"{night.start:%Y-%m-%d}",
    "calendar": lambda night, count: f"{night.start:%Y/%m/%d}",
    "calendar and number": lambda night, count: f"{night.start:%Y/%m/%d}/{night.index + 98}0",
    "timestamp": lambda night, count: f"{night.start:%Y%m%d%H%M%S}",
    "day first": lambda night, count: f"{night.start:%d.%m.%Y}",
    "month's name": lambda night, count: f"{night.start:%d-%b-%Y}",
    "date and suffix": lambda night, count: f"nightly-{night.start:%Y%m%d}-{night.commit[:4]}x",
    "number": lambda night, count: f"{night.index + 98}",
    "word and number": lambda night, count: f"smoke_{night.index + 8}",
    "version": lambda night, count: f"v1.{night.index + 8}.0",
    "describe": lambda night, count: f"v2.0.0-{night.index * 40 + 70}-g{night.commit}",
    "hash": lambda night, count: night.commit,
    "epoch": lambda night, count: f"{1735353000 + night.index * 86400}",
    "words": lambda night, count: night.word,
    "rotated": lambda night, count: f"out{rotation(night, count)}",
}
SHAPES = ["{run}/{job}/junit.xml", "{run}/{job}.xml", "{job}/{run}/junit.xml", "{job}/{run}.xml",
          "{run}/artifacts/{job}/target/surefire-reports/TEST-io.xml"]
IN_ONE_NAME = ["{job}-{run}.xml", "{run}_{job}.xml", "{job}-{run}/junit.xml"]
LAYOUTS = [(label, shape) for label in LABELS for shape in SHAPES]
LAYOUTS += [(label, shape) for label in ("date", "timestamp", "number", "describe", "hash", "epoch")
            for shape in IN_ONE_NAME]


def write(cidash, history, label, shape):
    return {(night.index, job): cidash.write(
        "archive/" + shape.format(run=LABELS[label](night, len(history)), job=job),
        job_report(night, job)) for night in history for job in night.jobs}


def build(cidash):
    """The verdict, and the newest run's id."""
    cidash.run("build", "site", "archive")
    summary = json.loads((cidash.folder / "site/data/summary.json").read_text())
    return summary["status"], summary["newest_run"]["id"]


def check(cidash, history):
    verdict, newest = build(cidash)
    assert cidash.rows("SELECT substr(r.started_at, 1, 10), name, tests_failed FROM runs r "
                       "JOIN jobs ON run_id = r.id ORDER BY 1, 2") == [
        (f"{night.start:%Y-%m-%d}", job, len(failed))
        for night in history for job, failed in sorted(night.jobs.items())]
    assert cidash.rows("SELECT count(DISTINCT run_id), count(DISTINCT series) FROM jobs") == [
        (len(history), len(history[0].jobs))]
    assert newest == cidash.value("SELECT id FROM runs ORDER BY started_at DESC LIMIT 1")
    assert verdict == ("failure" if any(history[-1].jobs.values()) else "success")


@pytest.mark.parametrize("label, shape", LAYOUTS)
def test_every_layout_gives_the_same_history(cidash, label, shape):
    history = make_history(label + shape)
    write(cidash, history, label, shape)
    check(cidash, history)


@pytest.mark.parametrize("copy", ["archive/latest", "archive/copy of the last", "archive/a/b"])
def test_a_copy_of_a_run_counts_once(cidash, copy):
    history = make_history(copy)
    write(cidash, history, "number", SHAPES[0])
    shutil.copytree(cidash.folder / f"archive/{history[-1].index + 98}", cidash.folder / copy)
    check(cidash, history)


def damage(path, how, rng):
    if how == "deleted":
        return shutil.rmtree(path.parent) if path.name == "junit.xml" else path.unlink()
    whole = path.read_bytes()
    return path.write_bytes({
        "emptied": b"", "cut": whole[:rng.randrange(1, len(whole) - 1)],
        "bytes": rng.randbytes(300), "text": b"upload failed, try again\n",
        "page": b"<html><body>Not found</body></html>",
        "other XML": b"<config><name>x</name></config>", "no tests": b"<testsuites/>"}[how])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("how", ["emptied", "cut", "bytes", "text", "page", "other XML", "no tests",
                                 "deleted"])
def test_no_damage_makes_a_red_run_green(cidash, how, seed):
    rng = random.Random(f"{how} {seed}")
    history = make_history(rng.random())
    night = history[-1] if seed % 2 else rng.choice(history)
    job = rng.choice(sorted(night.jobs))
    night.jobs.update({name: ["a"] if name == job else [] for name in night.jobs})
    paths = write(cidash, history, rng.choice(["date", "number", "describe"]), SHAPES[seed % 4])
    damage(paths[night.index, job], how, rng)
    verdict, _ = build(cidash)
    statuses = cidash.column("SELECT status FROM runs ORDER BY started_at")
    assert len(statuses) == len(history) and statuses[night.index] != "success"
    assert night != history[-1] or verdict != "success"
