"""Writes small archives in the layout of `cidash fetch`, a run at a time."""

from datetime import datetime, timedelta, timezone
from xml.sax.saxutils import quoteattr

START = datetime(2024, 3, 1, tzinfo=timezone.utc)
CHILDREN = {"pass": "", "fail": '<failure message="values differ"/>',
            "skip": '<skipped message="see bug 7"/>'}


def commit(night):
    return f"{night + 0xc0ffee00:x}" * 5


def stamp(night, seconds=0):
    return (START + timedelta(days=night, seconds=seconds)).strftime("%Y-%m-%dT%H:%M:%SZ")


def junit(tests):
    """`tests` maps a name to "pass", "fail" or "skip", or to the seconds that it took to pass."""
    cases = "".join(
        f'<testcase classname="suite" name={quoteattr(name)} '
        + (f'time="0.01">{CHILDREN[result]}' if result in CHILDREN else f'time="{result:.3f}">')
        + "</testcase>" for name, result in tests.items())
    return f'<testsuite name="suite" tests="{len(tests)}">{cases}</testsuite>'


def job(name, seconds=600, tests=None, status=None, labels=("ubuntu-22.04",), queued=0, steps=None,
        ready=0):
    """It enters the queue `ready` seconds after its run began."""
    status = status or ("failure" if "fail" in (tests or {}).values() else "success")
    return {"name": name, "seconds": round(seconds), "tests": tests, "status": status,
            "labels": list(labels), "ready": ready, "queued": queued, "steps": steps or {}}


class Nightly:
    def __init__(self, cidash, project="acme/engine"):
        self.cidash, self.project, self.runs, self.jobs = cidash, project, 0, 0

    def run(self, night, *jobs, attempt=1, pull=None, conclusion=None, branch="main",
            base="main"):
        """Add a run, or a later attempt of the last one. `night` may have a fraction."""
        self.runs += attempt == 1
        folder = f"logs/{self.project}/CI/{self.runs}-{attempt}"
        records = [self.job_record(folder, night, attempt, one) for one in jobs]
        statuses = {one["status"].replace("timed_out", "failure") for one in jobs}
        worst = next((s for s in ("cancelled", "failure") if s in statuses), "success")
        self.cidash.write(f"{folder}/jobs.json", {"total_count": len(jobs), "jobs": records})
        self.cidash.write(f"{folder}/run.json", {
            "id": self.runs, "name": "CI", "workflow_id": 1, "run_number": self.runs,
            "run_attempt": attempt, "head_sha": commit(int(night)), "status": "completed",
            "event": "pull_request" if pull else "schedule" if branch == "main" else "push",
            "head_branch": "fix" if pull else branch,
            "pull_requests": [{"number": pull, "base": {"ref": base}}] if pull else [],
            "conclusion": conclusion or worst,
            "created_at": stamp(night), "run_started_at": stamp(night),
            "updated_at": max(record["completed_at"] for record in records),
            "html_url": f"https://github.com/{self.project}/actions/runs/{self.runs}",
            "repository": {"full_name": self.project}})

    def job_record(self, folder, night, attempt, one):
        self.jobs += 1
        if one["tests"]:
            self.cidash.write(f"{folder}/{one['name'].replace('/', '_')}/junit.xml",
                              junit(one["tests"]))
        start = one["ready"] + one["queued"]
        steps, clock = [], start
        for name, seconds in one["steps"].items():
            steps.append({"number": len(steps) + 1, "name": name, "status": "completed",
                          "conclusion": "success", "started_at": stamp(night, clock),
                          "completed_at": stamp(night, clock := clock + round(seconds))})
        return {"id": self.jobs, "run_id": self.runs, "run_attempt": attempt, "name": one["name"],
                "status": "completed", "conclusion": one["status"], "labels": one["labels"],
                "created_at": stamp(night, one["ready"]), "started_at": stamp(night, start),
                "completed_at": stamp(night, start + one["seconds"]), "steps": steps,
                "runner_name": f"machine {self.jobs}",
                "html_url": f"https://github.com/{self.project}/actions/runs/{self.runs}"
                            f"/job/{self.jobs}"}

    def pull_request(self, number, title, merged, body=""):
        self.cidash.write(f"logs/{self.project}/pulls/{number}.json", {
            "number": number, "title": title, "body": body, "state": "closed", "merged": True,
            "merged_at": stamp(merged), "updated_at": stamp(merged), "head": {"ref": "fix"},
            "base": {"ref": "main", "repo": {"full_name": self.project}},
            "html_url": f"https://github.com/{self.project}/pull/{number}"})

    def rows(self, sql):
        self.cidash.ingest("logs")
        return self.cidash.rows(sql)
