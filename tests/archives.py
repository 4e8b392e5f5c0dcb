"""Small inputs of each kind, and the views that they lead to."""

import io
import tarfile
import zipfile
from xml.sax.saxutils import quoteattr

VIEWS = ("runs jobs job_axes steps annotations environment results pull_requests sources failures "
         "flaky_tests breakages timing_changes disabled_tests").split()
RUN_ID = 8_100_000_001


def views(cidash, without=()):
    return {view: sorted(cidash.rows(f"SELECT * FROM {view}"), key=repr)
            for view in VIEWS if view not in without}


def jobs(cidash):
    return cidash.rows("SELECT name, status, tests_passed, tests_failed FROM jobs ORDER BY 1, 2")


def report(passed="opens closes", failed="", suite="io", message="it broke"):
    """A JUnit file with the tests that the two lists of words name."""
    cases = [f'<testcase classname="{suite}" name="{name}" time="0.25"/>'
             for name in passed.split()]
    cases += [f'<testcase classname="{suite}" name="{name}" time="1.5">'
              f"<failure message={quoteattr(message)}/></testcase>" for name in failed.split()]
    return f'<testsuite name="{suite}">{"".join(cases)}</testsuite>'


def run_json(run_id=RUN_ID, attempt=1, day=1, **more):
    return {"id": run_id, "name": "CI", "workflow_id": 7, "run_number": run_id % 1000,
            "run_attempt": attempt, "head_sha": f"{run_id:040x}", "head_branch": "main",
            "event": "push", "status": "completed", "conclusion": "success",
            "created_at": f"2024-05-{day:02}T02:00:00Z",
            "run_started_at": f"2024-05-{day:02}T02:00:00Z",
            "updated_at": f"2024-05-{day:02}T02:30:00Z",
            "html_url": f"https://github.com/acme/engine/actions/runs/{run_id}",
            "repository": {"full_name": "acme/engine"}, **more}


def job_json(name, job_id, run_id=RUN_ID, attempt=1, day=1, **more):
    return {"id": job_id, "run_id": run_id, "run_attempt": attempt, "name": name,
            "head_sha": f"{run_id:040x}", "status": "completed", "conclusion": "success",
            "started_at": f"2024-05-{day:02}T02:01:00Z",
            "completed_at": f"2024-05-{day:02}T02:11:00Z", "steps": [], "labels": [],
            "html_url": f"https://github.com/acme/engine/actions/runs/{run_id}/job/{job_id}",
            **more}


def jobs_json(*names, run_id=RUN_ID, **more):
    return {"total_count": len(names),
            "jobs": [job_json(name, run_id * 100 + index, run_id, **more)
                     for index, name in enumerate(names)]}


def job_log(name, *lines, end=True, start="02:01:00"):
    lines = ["Current runner version: '2.320.0'", f"Complete job name: {name}",
             "##[group]Run make check", "make check", "##[endgroup]", *lines]
    lines += ["Cleaning up orphan processes"] * end
    return "".join(f"2024-05-01T{start}.0000000Z {line}\n" for line in lines)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, compression=""):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:" + compression) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return data.getvalue()
