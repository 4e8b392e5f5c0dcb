"""A history that grew command by command equals one that read the same files at once."""

import random
import sqlite3
from contextlib import closing

import pytest
from archives import RUN_ID, job_json, job_log, jobs_json, report, run_json
from conftest import Cidash

JOBS = ["test (linux)", "test (windows)", "lint", "docs"]
SETTINGS = ["", "window = 5", "keep_logs = true\n[aliases]\nlint = style"]


def attempt_files(dice, run_id, attempt, day, names):
    """What `fetch` saves of one attempt, with a report that is sometimes unreadable."""
    facts = {"name": names[0], "path": ".github/workflows/ci.yml"}
    if run_id % 3 == 0:
        facts |= {"event": "pull_request", "head_branch": f"fix-{day}",
                  "pull_requests": [{"number": day}]}
    files, jobs = {}, []
    for index, name in enumerate(dice.sample(JOBS, dice.randint(2, 4))):
        failed = dice.random() < 0.25
        job_id = run_id * 100 + attempt * 10 + index
        step = {"name": "Run", "number": 1, "status": "completed", "conclusion": "success"}
        jobs.append(job_json(name, job_id, run_id, attempt, day, steps=[step],
                             started_at=f"2024-05-{day:02}T02:0{attempt}:00Z",
                             conclusion="failure" if failed else "success"))
        lines = ["##[error]Process completed with exit code 1."] * failed
        files[f"jobs/{job_id}.log"] = job_log(
            name, f"compiling {dice.choice('abc')}.c", *lines, start=f"02:0{attempt}:00"
        ).replace("2024-05-01", f"2024-05-{day:02}")
        if name.startswith("test"):
            changing = f"locks[{dice.getrandbits(40):010x}]"
            files[f"artifacts/{name}/junit.xml"] = (
                "<html/>" if dice.random() < 0.2 else report(f"opens {changing}", "seeks" * failed))
    red = any(job["conclusion"] == "failure" for job in jobs)
    files["jobs.json"] = {"total_count": len(jobs), "jobs": jobs}
    files["run.json"] = run_json(run_id, attempt, day, **facts,
                                 conclusion="failure" if red else "success")
    return {f"logs/CI/{run_id}-{attempt}/{path}": content for path, content in files.items()}


def archive(dice):
    """The files of each attempt. Some archives rename their workflow, or have stray files."""
    renamed_on = dice.choice([99, 99, 8])
    attempts = [attempt_files(dice, RUN_ID + day, attempt, day,
                              ["Checks" if day >= renamed_on else "CI"])
                for day in range(1, 13) for attempt in range(1, dice.choice([2, 2, 3]))]
    if dice.random() < 0.3:
        attempts.append({f"logs/CI/{RUN_ID + 20}-1/linux/junit.xml": report()})
    return attempts


def batches(dice, attempts):
    """Whole attempts in nearly their order, and a few files that come on their own."""
    attempts = sorted(attempts, key=lambda files: attempts.index(files) + dice.gauss(0, 3))
    groups = [{} for _ in range(7)]
    for index, files in enumerate(attempts):
        for path, content in files.items():
            is_late = dice.random() < 0.02
            groups[dice.randrange(7) if is_late else index * 7 // len(attempts)][path] = content
    return groups


def everything(cidash):
    """The rows of each view but those that show how the history is stored, and the site."""
    cidash.run("build", "site")
    with closing(sqlite3.connect(cidash.folder / "cidash.db")) as database:
        views = [name for (name,) in database.execute(
            "SELECT name FROM sqlite_schema WHERE type = 'view' AND name LIKE '%s'")]
    site = cidash.folder / "site"
    return ({view: sorted(cidash.rows(f"SELECT * FROM {view}"), key=repr)
             for view in views + ["results", "environment"]}
            | {path.relative_to(site): path.read_bytes() for path in site.rglob("*.*")})


@pytest.mark.parametrize("seed", range(8))
def test_views_and_site_equal_those_of_a_fresh_build(cidash, tmp_path, seed):
    dice = random.Random(seed)
    fresh = Cidash(tmp_path / "fresh")
    settings = dice.choice(SETTINGS)
    for index, files in enumerate(batches(dice, archive(dice))):
        for path, content in files.items():
            cidash.write(path, content)
            fresh.write(path, content)
        cidash.write("cidash.ini", "[cidash]\n" + settings * (index >= 2))
        cidash.run("build", "site", "--allow-empty")
    fresh.write("cidash.ini", "[cidash]\n" + settings)
    grown, wanted = everything(cidash), everything(fresh)
    assert wanted["jobs"] and wanted["failures"] and wanted["steps"]
    assert [name for name in wanted | grown if grown.get(name) != wanted.get(name)] == []


def add_run(cidash, day, name="CI", xml=None, **more):
    folder = f"logs/CI/{RUN_ID + day}-1"
    cidash.write(f"{folder}/run.json",
                 run_json(RUN_ID + day, day=day, name=name, path="ci.yml", **more))
    cidash.write(f"{folder}/jobs.json", jobs_json("test", "lint", run_id=RUN_ID + day, day=day))
    if xml:
        cidash.write(f"{folder}/test/out.xml", xml)
    cidash.ingest("logs")


def places_the_first_run_again(cidash, add):
    """Only a command that places that run can notice that its records are gone."""
    with closing(sqlite3.connect(cidash.folder / "cidash.db")) as database, database:
        database.execute("DELETE FROM record WHERE source_id IN "
                         "(SELECT id FROM source WHERE instr(path, ?))", [RUN_ID + 1])
    add()
    return str(RUN_ID + 1) not in cidash.column("SELECT service_id FROM runs")


@pytest.mark.parametrize("names", [["CI", "CI", "CI"], ["CI", "Old", "CI"]])
def test_a_fetched_run_is_placed_without_the_others(cidash, names):
    for day, name in enumerate(names, 1):
        add_run(cidash, day, name, report())
    assert not places_the_first_run_again(cidash, lambda: add_run(cidash, 4, xml=report()))
    assert cidash.column("SELECT workflow FROM runs") == ["CI"] * 4


@pytest.mark.parametrize("news", [{"name": "Checks"}, {"xml": report()}, {"event": None}],
                         ids=["a rename", "the first report at a path", "a run that says less"])
def test_news_for_the_other_runs_has_them_placed_again(cidash, news):
    add_run(cidash, 1)
    add_run(cidash, 2, xml="<unknown/>")
    assert places_the_first_run_again(cidash, lambda: add_run(cidash, 3, **news))


def test_a_job_s_link_comes_back_whole(cidash):
    add_run(cidash, 1)
    cidash.run("build", "site")
    [page] = (cidash.folder / "site" / "runs").glob("*.html")
    links = cidash.column("SELECT url FROM jobs")
    assert len(set(links)) == 2
    assert all(f'href="{link}"' in page.read_text() for link in links)


@pytest.mark.parametrize("threads", ["1", "3"])
def test_each_file_of_a_wide_folder_is_found_once(cidash, threads):
    paths = sorted(f"{number}/unit.xml" for number in range(1, 102))
    for path in paths:
        cidash.write(f"logs/{path}", report())
    assert "Read 101 new files (" in cidash.run("ingest", "logs", "--threads", threads).stderr
    assert cidash.column("SELECT path FROM sources ORDER BY path") == paths
