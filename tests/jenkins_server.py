"""A stand-in for Jenkins on the loopback interface, installed under /ci, and a host to which an
artifact manager redirects. Its own links name another address, as a misconfigured one's do."""

import base64
import re
from datetime import timedelta
from urllib.parse import quote, unquote

import loopback
from loopback import NOT_FOUND, START, TOKEN, Host, Reply

USER = "builder"
CREDENTIAL = base64.b64encode(f"{USER}:{TOKEN}".encode()).decode()
CLASSES = {
    "folder": ("com.cloudbees.hudson.plugins.folder.Folder", None),
    "multibranch": ("org.jenkinsci.plugins.workflow.multibranch.WorkflowMultiBranchProject", None),
    "pipeline": ("org.jenkinsci.plugins.workflow.job.WorkflowJob",
                 "org.jenkinsci.plugins.workflow.job.WorkflowRun"),
    "matrix": ("hudson.matrix.MatrixProject", "hudson.matrix.MatrixBuild"),
}


def parse_tree(tokens):
    """What `tree=a,b[c]{0,9}` asks for: {name: (the tree below it, a range)}."""
    tree = {}
    while tokens and (name := tokens.pop(0)) != "]":
        below = parse_tree(tokens) if tokens[:1] == ["["] and tokens.pop(0) else {}
        limits = tokens.pop(0)[1:-1].split(",") if tokens and tokens[0][0] == "{" else [None]
        tree[name] = below, slice(*(limit and int(limit) for limit in limits))
    return tree


def prune(value, tree, part=slice(None)):
    if isinstance(value, list):
        return [prune(item, tree) for item in value[part]]
    if not isinstance(value, dict):
        return value
    return {key: item if key == "_class" else prune(item, *tree[key])
            for key, item in value.items() if key in tree or key == "_class"}


class Jenkins:
    def __init__(self):
        self.api = Host(self.answer)
        self.storage = Host(lambda request: Reply(200, self.blobs[int(request.path[1:])]))
        self.objects, self.files, self.blobs = {}, {}, []  # the first two by path
        self.is_private = False

    def environment(self, **changes):
        return loopback.environment(
            **{"JENKINS_USER_ID": USER, "JENKINS_API_TOKEN": TOKEN, **changes})

    def close(self):
        self.api.close()
        self.storage.close()

    def path(self, name):
        return "/ci/job/" + name.replace("/", "/job/")

    def url(self, name):
        return f"{self.api.url}{quote(self.path(name))}/"

    def add_item(self, name, kind="pipeline"):
        folder, _, own = name.rpartition("/")
        item = {"_class": CLASSES[kind][0], "name": own, "fullName": name, "kind": kind}
        item.update({"allBuilds": [], "nextBuildNumber": 1} if CLASSES[kind][1] else {"jobs": []})
        self.objects[self.path(name)] = item
        if folder:
            self.objects[self.path(folder)]["jobs"].append(item)

    def add_build(self, name, day, result="SUCCESS", cell=None, tests=None, artifacts=None,
                  stages=None):
        """With `cell`, it is that cell of the job's latest build."""
        item = self.objects[self.path(name)]
        item["nextBuildNumber"] += not cell
        number = item["nextBuildNumber"] - 1
        path = "/".join(filter(None, [self.path(name), cell, str(number)]))
        build = self.objects[path] = {
            "_class": "hudson.matrix.MatrixRun" if cell else CLASSES[item["kind"]][1],
            "number": number, "url": f"{self.storage.url}{quote(path, safe='/=,')}/",
            "result": result, "building": not result, "duration": 300_000 if result else 0,
            "timestamp": (START + timedelta(days=day)).timestamp() * 1000,
            "artifacts": [{"relativePath": file} for file in artifacts or {}],
            "actions": [{"causes": [{"shortDescription": "Started by timer"}]},
                        {"parameters": [{"name": "PASSWORD", "value": "a parameter"}]},
                        {"lastBuiltRevision": {"SHA1": f"{number:04x}".ljust(40, "a")}}]}
        if cell:
            item["allBuilds"][0].setdefault("runs", []).append(build)
        else:
            item["allBuilds"].insert(0, build)
        self.files[f"{path}/consoleText"] = f"Started by timer\nFinished: {result}\n".encode()
        self.files.update({f"{path}/artifact/{file}": artifacts[file] for file in artifacts or {}})
        if stages:
            self.files[f"{path}/wfapi/describe"] = {"stages": [
                {"name": stage, "status": status, "durationMillis": 900}
                for stage, status in stages.items()]}
        if tests:
            failed = list(tests.values()).count("FAILED")
            build["actions"].append({"failCount": failed, "skipCount": 0, "totalCount": len(tests)})
            self.objects[f"{path}/testReport"] = {
                "_class": "hudson.tasks.junit.TestResult", "failCount": failed, "suites": [{
                    "cases": [{"className": "flight", "name": test, "status": tests[test]}
                              for test in tests]}]}
        return build

    def answer(self, request):
        given = request.headers["Authorization"]
        if given not in (None, f"Basic {CREDENTIAL}"):
            return Reply(401, b"<html>Unauthorized</html>")
        if self.is_private and not given:
            return Reply(403, b"<html>Authentication required</html>")
        path = unquote(request.path)
        if found := path.endswith("/api/json") and self.objects.get(path.removesuffix("/api/json")):
            tokens = re.findall(r"\w+|[][]|\{[\d,]*\}", request.query["tree"])
            return Reply(200, prune(found, parse_tree(tokens)))
        if path in self.files and "/artifact/" in path:
            self.blobs.append(self.files[path])
            return Reply(302, headers={"Location": f"{self.storage.url}/{len(self.blobs) - 1}"})
        return Reply(200, self.files[path]) if path in self.files else NOT_FOUND
