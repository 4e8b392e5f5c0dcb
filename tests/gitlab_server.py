"""A stand-in for GitLab on the loopback interface: its API, and the host of its downloads."""

import itertools
import re
import time
from urllib.parse import quote

import loopback
from loopback import NOT_FOUND, TOKEN, Host, Reply, stamp, zip_of

PROJECT = "acme/tools/rocket"
JOB_TOKEN = "t0ken-of-one-job"


def job(name, status="success", tests=None, files=None, log=None, **fields):
    """`tests` maps names to statuses, as a JUnit report; `files` are its other artifacts."""
    return {"name": name, "status": status, "tests": tests, "files": files,
            "log": f"output of {name}\n" if log is None else log, "fields": fields}


def in_brief(pipeline):
    return {key: pipeline[key] for key in pipeline.keys() - {"started_at", "finished_at", "user"}}


class GitLab:
    def __init__(self):
        self.api = Host(self.answer)
        self.storage = Host(lambda request: Reply(200, self.blobs[int(request.path[1:])]))
        self.url = f"{self.api.url}/{PROJECT}"
        self.ids = itertools.count(3_000_000_001)
        self.project = {"id": 42, "path_with_namespace": PROJECT, "web_url": self.url,
                        "default_branch": "trunk", "visibility": "public", "public_jobs": True,
                        "pages_access_level": "enabled", "package_registry_access_level": "enabled"}
        self.pipelines, self.jobs, self.bridges, self.extras, self.blobs = {}, {}, {}, {}, {}
        self.packages, self.pages = [], None
        self.token_may_write = True
        self.remaining, self.reset = 10**6, int(time.time()) + 3000

    def environment(self, **changes):
        return loopback.environment(**{"GITLAB_TOKEN": TOKEN, **changes})

    def close(self):
        self.api.close()
        self.storage.close()

    # What the project holds.

    def add_pipeline(self, day, jobs=(job("build"),), **fields):
        number, pipeline_id = len(self.pipelines) + 1, next(self.ids)
        self.pipelines[pipeline_id] = {
            "id": pipeline_id, "iid": number, "project_id": 42, "ref": "trunk", "source": "push",
            "sha": f"{number:04x}".ljust(40, "a"), "created_at": stamp(day),
            "web_url": f"{self.url}/-/pipelines/{pipeline_id}", "started_at": stamp(day, 5),
            "user": {"username": "builder", "name": "builder@example.org"}}
        self.jobs[pipeline_id], self.bridges[pipeline_id] = [], []
        self.run_jobs(pipeline_id, day, jobs)
        self.pipelines[pipeline_id].update(fields)
        return pipeline_id

    def run_jobs(self, pipeline_id, day, jobs):
        """A job whose name the pipeline has already is a retry."""
        for one in jobs:
            job_id = next(self.ids)
            self.extras[job_id] = one
            kinds = {"trace": one["log"], "junit": one["tests"], "archive": one["files"]}
            self.jobs[pipeline_id].insert(0, {
                "id": job_id, "name": one["name"], "stage": "test", "status": one["status"],
                "started_at": stamp(day, 10), "finished_at": stamp(day, 310),
                "allow_failure": False, "web_url": f"{self.url}/-/jobs/{job_id}",
                "user": self.pipelines[pipeline_id]["user"], "commit": {"title": "Add a booster"},
                "artifacts": [{"file_type": kind, "size": 100} for kind in kinds if kinds[kind]],
                **one["fields"]})
        failed = any(one["status"] == "failed" and not one["allow_failure"]
                     for one in self.latest_jobs(pipeline_id))
        self.pipelines[pipeline_id].update(status="failed" if failed else "success",
                                           finished_at=stamp(day, 320), updated_at=stamp(day, 321))

    def latest_jobs(self, pipeline_id):
        return list({one["name"]: one for one in reversed(self.jobs[pipeline_id])}.values())

    def add_child(self, parent, day, name, jobs, **fields):
        child = self.add_pipeline(day, jobs, source="parent_pipeline",
                                  sha=self.pipelines[parent]["sha"], **fields)
        self.bridges[parent].append({"id": next(self.ids), "name": name, "stage": "test",
                                     "status": "success", "started_at": stamp(day, 6),
                                     "downstream_pipeline": self.pipelines[child]})
        return child

    # The API.

    def answer(self, request):
        token, as_job = request.headers["PRIVATE-TOKEN"], request.headers["JOB-TOKEN"]
        if token not in (None, TOKEN) or as_job and (
                as_job != JOB_TOKEN or "/packages" not in request.path):
            return Reply(401, {"message": "401 Unauthorized"})
        if request.method != "GET" and not (as_job or token and self.token_may_write):
            return Reply(403, {"error": "insufficient_scope"})
        if self.project["visibility"] != "public" and not (token or as_job):
            return Reply(404, {"message": "404 Project Not Found"})
        if self.remaining:
            self.remaining -= 1
            reply = self.route(request)
        else:
            reply = Reply(429, b"Retry later\n", {"Retry-After": self.reset - int(time.time())})
        return reply._replace(headers={**reply.headers, "RateLimit-Remaining": self.remaining,
                                       "RateLimit-Reset": self.reset})

    def route(self, request):
        path = re.sub(f"^.*/api/v4/projects/(42|{quote(PROJECT, safe='')})", "", request.path)
        return loopback.route(request, path, {
            r"GET ": lambda _: Reply(200, self.project),
            r"GET /pages": lambda _: Reply(200, self.pages) if self.pages else NOT_FOUND,
            r"GET /pipelines": self.list_pipelines,
            r"GET /pipelines/(\d+)": lambda _, one: Reply(200, self.pipelines[one]),
            r"GET /pipelines/(\d+)/jobs": lambda request, one: self.page(
                request, self.jobs[one] if request.query.get("include_retried") == "true"
                else self.latest_jobs(one)),
            r"GET /pipelines/(\d+)/bridges": lambda request, one: self.page(
                request, [bridge | {"downstream_pipeline": in_brief(bridge["downstream_pipeline"])}
                          for bridge in self.bridges[one]]),
            r"GET /pipelines/(\d+)/test_report": self.test_report,
            r"GET /jobs/(\d+)/trace": lambda _, one: (
                Reply(200, self.extras[one]["log"].encode()) if self.extras[one]["log"]
                else NOT_FOUND),
            r"GET /jobs/(\d+)/artifacts": lambda _, one: self.download(
                zip_of(self.extras[one]["files"].items())),
            r"GET /packages": lambda request: self.page(request, self.packages),
            r"(?:GET|PUT) /packages/generic/([\w-]+)/([\d.]+)/[\w.-]+": self.use_package,
            r"DELETE /packages/(\d+)": self.remove_package,
        })

    def page(self, request, items):
        shown, links = loopback.page_of(request, items, self.api.url + request.path, 20)
        return Reply(200, shown, {**links, "X-Total": len(items)})

    def list_pipelines(self, request):
        query = request.query
        return self.page(request, [
            in_brief(one) for one in reversed(self.pipelines.values())
            if (one["source"] == "parent_pipeline") == (query.get("source") == "parent_pipeline")
            and one["project_id"] == 42 and one["updated_at"] > query.get("updated_after", "")
            and all(query.get(key) in (None, one[key]) for key in ("ref", "sha"))])

    def test_report(self, _, pipeline_id):
        suites = {}
        for one in self.latest_jobs(pipeline_id):
            for name, status in (self.extras[one["id"]]["tests"] or {}).items():
                suites.setdefault(re.sub(r" \d+/\d+$", "", one["name"]), []).append(
                    {"classname": "flight", "name": name, "status": status, "execution_time": 1})
        return Reply(200, {"total_count": sum(map(len, suites.values())), "test_suites": [
            {"name": name, "total_count": len(cases), "test_cases": cases, "error_count": 0,
             "failed_count": sum(case["status"] == "failed" for case in cases)}
            for name, cases in suites.items()]})

    def download(self, content):
        blob = next(self.ids)
        self.blobs[blob] = content
        return Reply(302, headers={"Location": f"{self.storage.url}/{blob}?signature=short-lived"})

    def use_package(self, request, name, version):
        if request.method == "GET":
            return self.download(self.blobs[name, version])
        self.blobs[name, version] = request.body
        self.packages.append(
            {"id": next(self.ids), "name": name, "version": version, "status": "default"})
        return Reply(201, {"message": "201 Created"})

    def remove_package(self, _, package_id):
        self.packages = [one for one in self.packages if one["id"] != package_id]
        return Reply(204)
