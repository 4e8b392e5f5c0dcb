"""A stand-in for GitHub on the loopback interface: its API, as documented, and a second server for
the storage host to which downloads are redirected."""

import io
import itertools
import json
import os
import re
import threading
import time
import zipfile
from collections import namedtuple
from datetime import datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

REPO = "acme/rocket"
TOKEN = "loopback-t0ken-of-the-tests"
START = datetime(2026, 3, 1, 2, tzinfo=timezone.utc)

Request = namedtuple("Request", "method path query headers body")
# `cut` sends only half of the body that it announces. Status 0 closes without a word.
Reply = namedtuple("Reply", "status body headers cut", defaults=(b"", {}, False))
NOT_FOUND = Reply(404, {"message": "Not Found"})
GONE = Reply(410, {"message": "Server Error"})
DROP = Reply(0)


def stamp(day, seconds=0):
    return (START + timedelta(days=day, seconds=seconds)).strftime("%Y-%m-%dT%H:%M:%SZ")


def zip_of(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.host.take(
            Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body))
        self.close_connection = reply.cut or not reply.status
        if not reply.status:
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {**reply.headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[:len(body) // 2] if reply.cut else body)

    do_GET = do_POST = do_PATCH = do_DELETE = serve

    def log_message(self, *arguments):
        pass


class Host:
    """A server that records its requests and plays the faults that it is given."""

    def __init__(self, answer):
        self.answer = answer
        self.requests = []
        self.faults = []
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.host = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def fail(self, pattern, reply, times=1):
        """Give `reply`, or what it makes of the request, where "METHOD PATH" matches."""
        self.faults.append({"pattern": pattern, "reply": reply, "times": times})

    def take(self, request):
        self.requests.append(request)
        for fault in self.faults:
            if fault["times"] and re.search(fault["pattern"], f"{request.method} {request.path}"):
                fault["times"] -= 1
                return fault["reply"](request) if callable(fault["reply"]) else fault["reply"]
        return self.answer(request)

    def paths(self, pattern=""):
        return [request.path for request in self.requests if re.search(pattern, request.path)]

    def close(self):
        self.server.shutdown()
        self.server.server_close()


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
        self.pages = None
        self.runs = {}  # id: the attempts, each a description with its jobs
        self.jobs, self.extras, self.artifacts, self.blobs = {}, {}, {}, {}
        self.pulls, self.pull_files = [], {}
        self.releases, self.assets, self.tags = [], [], set()
        self.upload_host = self.api.url
        self.remaining, self.reset = 10**6, int(time.time()) + 3000

    def environment(self, **changes):
        """For a process that is to reach these servers and no others."""
        kept = {name: value for name, value in os.environ.items()
                if not re.match(r"GH_|GITHUB_|.*_proxy$", name, re.I)}
        return {**kept, "GITHUB_API_URL": self.api.url, "GH_TOKEN": TOKEN, **changes}

    # What the repository holds.

    def add_run(self, day, jobs=(job("build"),), seconds=0, **fields):
        run_id, number = next(self.ids), next(self.numbers)
        self.runs[run_id], self.artifacts[run_id] = [], []
        self.add_attempt(run_id, day, jobs, seconds, {
            "id": run_id, "name": "CI", "path": ".github/workflows/ci.yml", "workflow_id": 1,
            "run_number": number, "event": "push", "head_branch": "trunk",
            "head_sha": f"{number:04x}".ljust(40, "a"), "created_at": stamp(day, seconds),
            "html_url": f"https://github.example/{REPO}/actions/runs/{run_id}",
            "repository": {"id": 7, "full_name": REPO}, **fields})
        return run_id

    def rerun(self, run_id, day, jobs, seconds=0):
        """The jobs that are not given are carried over, under new ids."""
        last, old_jobs = self.runs[run_id][-1]
        fields = {key: value for key, value in last.items() if key not in (
            "status", "conclusion", "run_attempt", "run_started_at", "updated_at")}
        names = {new["name"] for new in jobs}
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
                "labels": ["ubuntu-latest"], "steps": [],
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

    def add_pull(self, number, day, title, merged=True, files=()):
        self.pulls.append({
            "id": next(self.ids), "number": number, "title": title, "body": None, "state": "closed",
            "merged_at": stamp(day) if merged else None, "updated_at": stamp(day),
            "base": {"repo": {"full_name": REPO}}})
        self.pull_files[number] = [{"filename": name, "patch": "+source"} for name in files]

    # The API.

    def answer(self, request):
        if not request.headers["User-Agent"] or not request.headers["X-GitHub-Api-Version"]:
            return Reply(400, {"message": "A header is missing"})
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
        for pattern, handler in {
            r"GET ": lambda _: Reply(200, self.repository),
            r"GET /pages": lambda _: Reply(200, self.pages) if self.pages else NOT_FOUND,
            r"GET /actions(?:/workflows/([^/]+))?/runs": self.list_runs,
            r"GET /actions/runs/(\d+)/attempts/(\d+)(/jobs|/logs)?": self.get_attempt,
            r"GET /actions/jobs/(\d+)/logs": self.get_log,
            r"GET /check-runs/(\d+)/annotations": lambda request, check: self.page(
                request, self.extras[check // 2]["annotations"]),
            r"GET /actions/runs/(\d+)/artifacts": lambda request, run: self.page(
                request, self.artifacts[run], "artifacts"),
            r"GET /actions/artifacts/(\d+)/zip": lambda request, blob: self.download(
                request, self.blobs.get(blob, 410)),
            r"GET /pulls": lambda request: self.page(
                request, sorted(self.pulls, key=lambda pull: pull["updated_at"], reverse=True)),
            r"GET /pulls/(\d+)/files": lambda request, n: self.page(request, self.pull_files[n]),
            r"GET /git/ref/tags/(.+)": lambda _, tag: (
                Reply(200, {"ref": tag}) if tag in self.tags else NOT_FOUND),
            r"GET /releases": lambda request: self.page(request, self.releases),
            r"GET /releases/tags/(.+)": self.get_release,
            r"(?:POST|PATCH) /releases(?:/(\d+))?": self.put_release,
            r"GET /releases/\d+/assets": lambda request: self.page(request, self.assets),
            r"POST /releases/\d+/assets": self.upload,
            r"(?:GET|DELETE) /releases/assets/(\d+)": self.use_asset,
        }.items():
            path = re.sub(f"^/repos/{REPO}|^/repositories/7", "", request.path)
            if match := re.fullmatch(pattern, f"{request.method} {path}"):
                return handler(request, *(int(part) if part and part.isdigit() else part
                                          for part in match.groups()))
        return NOT_FOUND

    def page(self, request, items, member=None, cap=None):
        size = min(int(request.query.get("per_page", 30)), 100)
        number = int(request.query.get("page", 1))
        shown = items[:cap]
        path = request.path.replace(f"/repos/{REPO}", "/repositories/7")
        links = [f'<{self.api.url}{path}?{urlencode({**request.query, "page": to})}>; rel="{rel}"'
                 for rel, to in (("prev", number - 1), ("next", number + 1))
                 if 0 <= (to - 1) * size < len(shown)]
        shown = shown[(number - 1) * size:number * size]
        return Reply(200, {"total_count": len(items), member: shown} if member else shown,
                     {"Link": ", ".join(links)} if links else {})

    def list_runs(self, request, workflow):
        created = request.query.get("created", "0..9")
        first, last = re.sub(r"^>=(.*)", r"\1..9", re.sub("^<=", "0..", created)).split("..")
        runs = [attempts[-1][0] for attempts in self.runs.values()]
        runs = [run for run in runs if first <= run["created_at"] <= last
                and request.query.get("branch") in (None, run["head_branch"])
                and workflow in (None, run["path"].split("/")[-1])]
        runs.sort(key=lambda run: (run["created_at"], run["id"]), reverse=True)
        filtered = "created" in request.query or "branch" in request.query
        return self.page(request, runs, "workflow_runs", 1000 if filtered else None)

    def get_attempt(self, request, run_id, number, part):
        run, jobs = self.runs[run_id][number - 1]
        if part != "/logs":
            return self.page(request, jobs, "jobs") if part else Reply(200, run)
        files = []
        for index, one in enumerate(jobs):
            log = self.extras[one["id"]]["log"]
            if log == 410:
                return GONE
            if log != 404 and one["conclusion"] != "skipped":
                units = re.sub("[/:]", "", one["name"]).encode("utf-16-le")[:180]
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
            self.tags.add(release["tag_name"])
        return Reply(201 if request.method == "POST" else 200, release)

    def upload(self, request, state="uploaded"):
        if request.query["name"] in self.asset_names():
            return Reply(422, {"message": "Validation Failed"})
        asset = {"id": next(self.ids), "name": request.query["name"], "state": state,
                 "size": len(request.body)}
        self.assets.append(asset)
        self.blobs[asset["id"]] = request.body
        return Reply(201, asset)

    def use_asset(self, request, asset_id):
        (asset,) = [one for one in self.assets if one["id"] == asset_id]
        if request.method == "DELETE":
            self.assets.remove(asset)
            return Reply(204)
        if request.headers["Accept"] != "application/octet-stream":
            return Reply(200, asset)
        return self.download(request, self.blobs[asset_id])

    def asset_names(self):
        return [asset["name"] for asset in self.assets]
