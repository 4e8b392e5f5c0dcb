"""A stand-in for GitHub on the loopback interface: its API, as documented and as users report it,
the storage host to which downloads are redirected, and a Pages site."""

import hashlib
import itertools
import json
import re
import time

import loopback
from loopback import NOT_FOUND, TOKEN, Host, Reply, stamp, zip_of

REPO = "acme/rocket"
GONE = Reply(410, {"message": "Server Error"})
INVALID = Reply(422, {"message": "Validation Failed"})
BOT = "github-actions[bot]"


def job(name, conclusion="success", log=None, annotations=()):
    """A job for add_run. A log of 404 or 410 is that answer."""
    return {"name": name, "conclusion": conclusion, "annotations": list(annotations),
            "log": f"output of {name}\n" if log is None else log}


class GitHub:
    def __init__(self):
        self.api = Host(self.answer)
        self.storage = Host(lambda request: Reply(200, self.blobs[int(request.path[1:])]))
        self.ids = itertools.count(5_000_000_001)  # past 32 bits, as the real ones are
        self.numbers = itertools.count(1)
        self.repository = {"id": 7, "full_name": REPO, "default_branch": "trunk", "private": False}
        self.site = Host(self.serve_site)
        self.pages, self.site_files, self.deployments = None, {}, []
        self.workflows = {}  # by path
        self.versions = ["2022-11-28", "2026-03-10"]
        self.slash_in_zip = ""
        self.largest_page = 100  # of jobs; a larger one gives 502
        self.immutable_releases = False
        self.commits, self.comments = {"a" * 40: {"message": "Add a booster"}}, []
        self.runs = {}  # id: the attempts, each a description with its jobs
        self.jobs, self.extras, self.artifacts, self.blobs = {}, {}, {}, {}
        self.pulls, self.pull_files = [], {}
        self.releases, self.assets, self.tags = [], [], {}
        self.upload_host = self.api.url
        self.remaining, self.reset = 10**6, int(time.time()) + 3000

    def environment(self, **changes):
        return loopback.environment(
            **{"GITHUB_API_URL": self.api.url, "GH_TOKEN": TOKEN, **changes})

    def close(self):
        for host in (self.api, self.storage, self.site):
            host.close()

    def serve_site(self, request):
        content = self.site_files.get(request.path[1:] or "index.html")
        return NOT_FOUND if content is None else Reply(200, content)

    def turn_on_pages(self, **fields):
        self.pages = {"html_url": self.site.url + "/", "public": True, "build_type": "workflow",
                      **fields}

    # What the repository holds.

    def add_run(self, day, jobs=(job("build"),), seconds=0, name="CI", title=None, **fields):
        """With a `title`, the workflow has `run-name:`, and GitHub gives that as the name."""
        run_id, number = next(self.ids), next(self.numbers)
        path = fields.pop("path", f".github/workflows/{name.lower()}.yml")
        workflow = self.workflows.setdefault(path, {"id": len(self.workflows) + 1, "path": path})
        workflow["name"] = name
        full_name = self.repository["full_name"]
        self.runs[run_id], self.artifacts[run_id] = [], []
        self.add_attempt(run_id, day, jobs, seconds, {
            "id": run_id, "name": title or name, "path": path, "workflow_id": workflow["id"],
            "display_title": title or "Add a booster", "pull_requests": [],
            "run_number": number, "event": "push", "head_branch": "trunk",
            "head_sha": f"{number:04x}".ljust(40, "a"), "created_at": stamp(day, seconds),
            "html_url": f"https://github.example/{full_name}/actions/runs/{run_id}",
            "repository": {"id": 7, "full_name": full_name}, **fields})
        return run_id

    def rerun(self, run_id, day, jobs, seconds=0, drop_artifacts=False):
        """The jobs that are not given are carried over, under new ids."""
        last, old_jobs = self.runs[run_id][-1]
        fields = {key: value for key, value in last.items() if key not in (
            "status", "conclusion", "run_attempt", "run_started_at", "updated_at")}
        names = {new["name"] for new in jobs}
        if drop_artifacts:
            self.artifacts[run_id].clear()
        self.add_attempt(run_id, day, jobs, seconds, fields)
        run, new_jobs = self.runs[run_id][-1]
        for old in old_jobs:
            if old["name"] not in names:
                new_jobs.append({**old, "id": next(self.ids), "run_attempt": run["run_attempt"]})
                self.extras[new_jobs[-1]["id"]] = self.extras[old["id"]]

    def add_attempt(self, run_id, day, jobs, seconds, fields):
        failed = any(one["conclusion"] == "failure" for one in jobs)
        run = {"status": "completed", "conclusion": "failure" if failed else "success",
               "run_attempt": len(self.runs[run_id]) + 1, "run_started_at": stamp(day, seconds),
               "updated_at": stamp(day, seconds + 600), **fields}
        described = []
        for one in jobs:
            job_id = next(self.ids)
            self.extras[job_id] = one
            described.append({
                "id": job_id, "run_id": run_id, "run_attempt": run["run_attempt"],
                "name": one["name"], "status": "completed", "conclusion": one["conclusion"],
                "started_at": stamp(day, seconds + 10), "completed_at": stamp(day, seconds + 310),
                "labels": ["ubuntu-latest"], "steps": [], "workflow_name": run["name"],
                "html_url": f"{run['html_url']}/job/{job_id}",
                "check_run_url": f"{self.api.url}/repos/{REPO}/check-runs/{job_id * 2}"})
        self.runs[run_id].append((run, described))

    def add_artifact(self, run_id, name, files, **fields):
        """As made by the run's latest attempt."""
        artifact_id = next(self.ids)
        self.blobs[artifact_id] = zip_of(files.items())
        self.artifacts[run_id].append({
            "id": artifact_id, "name": name, "size_in_bytes": len(self.blobs[artifact_id]),
            "expired": False, "created_at": self.runs[run_id][-1][0]["updated_at"], **fields})
        return artifact_id

    def add_pull(self, number, day, title, merged=True, files=(), **fields):
        self.pulls.append({
            "id": next(self.ids), "number": number, "title": title, "body": None, "state": "closed",
            "merged_at": stamp(day) if merged else None, "updated_at": stamp(day),
            "base": {"ref": "trunk", "repo": {"full_name": REPO}}, **fields})
        self.pull_files[number] = [{"filename": name, "patch": "+source"} for name in files]

    # The API.

    def answer(self, request):
        if (not request.headers["User-Agent"]
                or request.headers["X-GitHub-Api-Version"] not in self.versions):
            return Reply(400, {"message": "Bad Request"})
        if request.headers["Authorization"] not in (None, f"Bearer {TOKEN}"):
            return Reply(401, {"message": "Bad credentials"})
        if self.remaining:
            self.remaining -= 1
            reply = self.route(request)
        else:
            reply = Reply(403, {"message": "API rate limit exceeded"})
        return reply._replace(headers={**reply.headers, "X-RateLimit-Remaining": self.remaining,
                                       "X-RateLimit-Reset": self.reset})

    def route(self, request):
        path = re.sub(f"^/repos/{self.repository['full_name']}|^/repositories/7", "", request.path)
        return loopback.route(request, path, {
            r"GET ": lambda _: Reply(200, self.repository),
            r"GET /pages": lambda _: Reply(200, self.pages) if self.pages else NOT_FOUND,
            r"GET /deployments": lambda request: self.page(
                request, [{"id": n} for n in range(len(self.deployments), 0, -1)]),
            r"GET /deployments/(\d+)/statuses": lambda request, n: self.page(
                request, [self.deployments[n - 1]]),
            r"GET /actions/workflows": lambda request: self.page(
                request, list(self.workflows.values()), "workflows"),
            r"GET /actions/runs/(\d+)": lambda _, run: Reply(200, self.runs[run][-1][0]),
            r"GET /actions(?:/workflows/([^/]+))?/runs": self.list_runs,
            r"GET /actions/runs/(\d+)/attempts/(\d+)(/jobs|/logs)?": self.get_attempt,
            r"GET /actions/jobs/(\d+)/logs": self.get_log,
            r"GET /check-runs/(\d+)/annotations": lambda request, check: self.page(
                request, self.extras[check // 2]["annotations"]),
            r"GET /actions/runs/(\d+)/artifacts": lambda request, run: self.page(
                request, self.artifacts[run], "artifacts"),
            r"GET /actions/artifacts/(\d+)/zip": lambda request, blob: self.download(
                request, self.blobs.get(blob, 410)),
            r"GET /pulls": self.list_pulls,
            r"GET /commits/(\w+)/pulls": lambda request, sha: self.page(
                request, [one for one in self.pulls if one.get("head", {}).get("sha") == sha]),
            r"GET /pulls/(\d+)": lambda _, number: next(
                (Reply(200, one) for one in self.pulls if one["number"] == number), NOT_FOUND),
            r"GET /issues/(\d+)/events": lambda request, number: self.page(
                request, [{"event": "merged", "commit_id": f"{number:040}"}]),
            r"GET /issues/(\d+)/comments": lambda request, number: self.page(
                request, self.comments_on(number)),
            r"POST /issues/(\d+)/comments": lambda request, number: Reply(
                201, self.add_comment(number, BOT, json.loads(request.body)["body"])),
            r"PATCH /issues/comments/(\d+)": self.edit_comment,
            r"POST /git/(trees|commits)": self.add_object,
            r"GET /git/commits/(\w+)": lambda _, sha: Reply(
                200, {"message": self.commits[sha]["message"]}),
            r"(?:POST|PATCH) /git/refs(?:/tags/(.+))?": self.put_tag,
            r"GET /pulls/(\d+)/files": lambda request, n: self.page(request, self.pull_files[n]),
            r"GET /git/ref/tags/(.+)": lambda _, tag: (
                Reply(200, {"object": {"sha": self.tags[tag]}}) if tag in self.tags else NOT_FOUND),
            r"GET /releases": lambda request: self.page(request, self.releases),
            r"GET /releases/tags/(.+)": self.get_release,
            r"(?:POST|PATCH) /releases(?:/(\d+))?": self.put_release,
            r"GET /releases/(\d+)/assets": lambda request, release: self.page(request, [
                one for one in self.assets if f"/{release}/" in one["browser_download_url"]]),
            r"POST /releases/\d+/assets": self.upload,
            r"(?:GET|DELETE) /releases/assets/(\d+)": self.use_asset,
        })

    def page(self, request, items, member=None, cap=None):
        path = re.sub("^/repos/[^/]+/[^/]+", "/repositories/7", request.path)
        shown, links = loopback.page_of(request, items[:cap], self.api.url + path, 30)
        return Reply(200, {"total_count": len(items), member: shown} if member else shown, links)

    def list_pulls(self, request):
        pulls = [one for one in self.pulls if request.query["state"] in ("all", one["state"])
                 and request.query.get("head") in (None, one.get("head", {}).get("label"))]
        return self.page(request, sorted(pulls, key=lambda one: one["updated_at"], reverse=True))

    def comments_on(self, number):
        return [one for one in self.comments if one["issue_url"].endswith(f"/{number}")]

    def add_comment(self, number, login, body):
        self.comments.append({"id": next(self.ids), "user": {"login": login}, "body": body,
                              "issue_url": f"{self.api.url}/repos/{REPO}/issues/{number}"})
        return self.comments[-1]

    def edit_comment(self, request, comment_id):
        (comment,) = [one for one in self.comments if one["id"] == comment_id]
        comment.update(json.loads(request.body))
        return Reply(200, comment)

    def add_object(self, request, kind):
        sha = hashlib.sha1(request.body).hexdigest()
        if kind == "commits":
            self.commits[sha] = json.loads(request.body)
        return Reply(201, {"sha": sha})

    def put_tag(self, request, tag):
        body = json.loads(request.body)
        tag = tag or body["ref"].removeprefix("refs/tags/")
        if tag in self.tags and not body.get("force"):
            return INVALID
        self.tags[tag] = body["sha"]
        return Reply(201 if request.method == "POST" else 200, {"object": {"sha": body["sha"]}})

    def list_runs(self, request, workflow):
        created = request.query.get("created", "0..9")
        first, last = re.sub(r"^>=(.*)", r"\1..9", re.sub("^<=", "0..", created)).split("..")
        runs = [attempts[-1][0] for attempts in self.runs.values()]
        runs = [run for run in runs if first <= run["created_at"] <= last
                and request.query.get("branch") in (None, run["head_branch"])
                and request.query.get("head_sha") in (None, run["head_sha"])
                and workflow in (None, run["path"].split("/")[-1], run["workflow_id"])]
        runs.sort(key=lambda run: (run["created_at"], run["id"]), reverse=True)
        filtered = "created" in request.query or "branch" in request.query
        return self.page(request, runs, "workflow_runs", 1000 if filtered else None)

    def get_attempt(self, request, run_id, number, part):
        run, jobs = self.runs[run_id][number - 1]
        if part == "/jobs" and int(request.query["per_page"]) > self.largest_page:
            return loopback.BROKEN
        if part != "/logs":
            return self.page(request, jobs, "jobs") if part else Reply(200, run)
        files = []
        for index, one in enumerate(jobs):
            log = self.extras[one["id"]]["log"]
            if log == 410:
                return GONE
            if log != 404 and one["conclusion"] != "skipped":
                name = one["name"].replace(":", "").replace("/", self.slash_in_zip)
                units = name.encode("utf-16-le")[:180]
                name = units.decode("utf-16-le", "replace").strip()
                files += [(f"{index}_{name}.txt", log), (f"{name}/{index}_Step.txt", "a step")]
        return self.download(request, zip_of(files))

    def get_log(self, request, job_id):
        log = self.extras[job_id]["log"]
        return self.download(request, log.encode() if isinstance(log, str) else log)

    def download(self, request, content):
        if not request.headers["Authorization"]:
            return Reply(403, {"message": "Must have admin rights to Repository."})
        if content in (404, 410):
            return GONE if content == 410 else NOT_FOUND
        blob = next(self.ids)
        self.blobs[blob] = content
        return Reply(302, headers={"Location": f"{self.storage.url}/{blob}?signature=short-lived"})

    def get_release(self, _, tag):
        found = [one for one in self.releases if one["tag_name"] == tag and not one["draft"]]
        return Reply(200, found[0]) if found else NOT_FOUND

    def put_release(self, request, release_id):
        if not release_id:
            release_id = next(self.ids)
            self.releases.append({"id": release_id, "upload_url": (
                f"{self.upload_host}/repos/{REPO}/releases/{release_id}/assets{{?name,label}}")})
        (release,) = [one for one in self.releases if one["id"] == release_id]
        release.update(json.loads(request.body))
        if not release["draft"]:
            self.tags.setdefault(release["tag_name"], "a" * 40)
            release["immutable"] = self.immutable_releases
        return Reply(201 if request.method == "POST" else 200, release)

    def upload(self, request, state="uploaded"):
        (release,) = [one for one in self.releases if f"/{one['id']}/" in request.path]
        if request.query["name"] in self.asset_names() or release.get("immutable"):
            return INVALID
        asset = {"id": next(self.ids), "name": request.query["name"], "state": state,
                 "size": len(request.body), "browser_download_url": self.api.url + request.path}
        self.assets.append(asset)
        self.blobs[asset["id"]] = request.body
        return Reply(201, asset)

    def use_asset(self, request, asset_id):
        (asset,) = [one for one in self.assets if one["id"] == asset_id]
        if request.method == "DELETE":
            if any(one.get("immutable") and f"/{one['id']}/" in asset["browser_download_url"]
                   for one in self.releases):
                return INVALID
            self.assets.remove(asset)
            return Reply(204)
        if request.headers["Accept"] != "application/octet-stream":
            return Reply(200, asset)
        return self.download(request, self.blobs[asset_id])

    def asset_names(self):
        return [asset["name"] for asset in self.assets]
