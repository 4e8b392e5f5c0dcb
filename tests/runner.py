"""Runs the workflows that `cidash init` writes, as GitHub's runner would. Their own steps and the
Action's run for real; GitHub's actions, and the compiler, have stand-ins."""

import itertools
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import yaml

from conftest import PROGRAM
from github_server import REPO
from loopback import TOKEN

# Building is checked by packaging/check-installs. Nothing here waits or installs packages.
STAND_INS = {
    "meson": 'test -f meson.build && mkdir "$2"',
    "ninja": f'echo >>"$(dirname "$0")/compiled"; ln -s "{PROGRAM}" "$2/cidash"',
    "install": 'mkdir -p "$(dirname "$3")"; cp -P "$2" "$3"',
    "dpkg-query": "echo install ok installed",
    "sleep": "",
}


def git(folder, *arguments):
    subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *arguments],
                   cwd=folder, check=True, capture_output=True)


class Machines:
    """New machines that check out what the repository's ignore rules let through."""

    def __init__(self, repository):
        self.repository = repository.folder
        self.tools = Path(tempfile.mkdtemp(dir=self.repository.parent))
        self.path = f"{self.tools}:{os.environ['PATH']}"
        (self.tools / "compiled").touch()
        for name, script in STAND_INS.items():
            (self.tools / name).write_text(f"#!/bin/sh\n{script}\n")
            (self.tools / name).chmod(0o755)

    def compilations(self):
        return len((self.tools / "compiled").read_text())

    def new(self):
        return Path(tempfile.mkdtemp(dir=self.repository.parent))

    def check_out(self, folder):
        git(self.repository, "init")
        git(self.repository, "add", "--all")
        git(self.repository, "checkout-index", "--all", f"--prefix={folder}/")


def evaluate(expression, context):
    python = re.sub(r"'[^']*'|!?cancelled\(\)|&&|\|\||[a-z][\w.-]+", lambda word: {
        "&&": "and", "||": "or", "!cancelled()": "True"}.get(
            word[0], word[0] if word[0][0] == "'" else repr(context.get(word[0], ""))), expression)
    return eval(python)


def expand(text, context):
    def value(match):
        result = evaluate(match[1], context)
        return str(result).lower() if isinstance(result, bool) else result
    return re.sub(r"\$\{\{ (.*?) \}\}", value, str(text))


def should_run(item, context, failed):
    condition = item.get("if", "").removeprefix("${{").removesuffix("}}").strip()
    return (not failed or "cancelled()" in condition) and evaluate(condition or "1", context)


class Runner(Machines):
    def __init__(self, repository, github):
        super().__init__(repository)
        self.github, self.cache, self.run_ids = github, {}, itertools.count(1)
        self.deploys_a_commit_once = False
        github.turn_on_pages()

    def start(self, file="cidash.yml", event="schedule", **payload):
        """Give each job's result. `log` has what the steps printed."""
        self.workflow = yaml.safe_load((self.repository / ".github/workflows" / file).read_text())
        self.context = {"github.event_name": event, "github.token": TOKEN,
                        "github.repository": REPO,
                        "github.run_id": str(next(self.run_ids)), "github.run_attempt": "0",
                        "github.event.repository.default_branch": "trunk",
                        **{f"github.event.workflow_run.{key}": payload[key] for key in payload}}
        if event == "workflow_run":
            self.context["github.event.workflow_run.event"] = "pull_request"
        self.results, self.uploads = {}, []
        return self.rerun_failed_jobs()

    def rerun_failed_jobs(self):
        self.context["github.run_attempt"] = str(int(self.context["github.run_attempt"]) + 1)
        self.log = ""
        self.github.api.requests.clear()
        ran = set()
        for name, job in self.workflow["jobs"].items():
            if self.results.get(name) == "success" and job.get("needs") not in ran:
                continue
            ran.add(name)
            self.results[name] = "skipped"
            if should_run(job, self.context, self.results.get(job.get("needs")) == "failure"):
                self.temp, self.job_path = self.new(), self.path
                (self.temp / "work").mkdir()
                context = {**self.context, "runner.temp": str(self.temp)}
                self.results[name] = "success" if self.run_steps(job, context) else "failure"
                self.context.update({f"needs.{name}.outputs.{key}": expand(value, context)
                                     for key, value in job.get("outputs", {}).items()})
        return list(self.results.values())

    def run_steps(self, owner, context):
        failed = False
        for step in owner["steps"]:
            if not should_run(step, context, failed):
                continue
            given = {key: expand(value, context)
                     for key, value in step.get("env" if "run" in step else "with", {}).items()}
            if "run" in step:
                passed, outputs = self.run_script(step["run"], given, context)
            elif step["uses"].startswith("./"):
                passed, outputs = self.run_action(self.temp / "work" / step["uses"], given)
            else:
                name = re.sub(r"\W", "_", step["uses"].split("@")[0].removeprefix("actions/"))
                passed, outputs = getattr(self, name)(given)
            failed |= not passed
            context[f"steps.{step.get('id')}.outcome"] = "success" if passed else "failure"
            for key, value in outputs.items():
                context[f"steps.{step.get('id')}.outputs.{key}"] = value
        return not failed

    def run_action(self, folder, given):
        action = yaml.safe_load((folder / "action.yml").read_text())
        assert given.keys() <= action["inputs"].keys()
        context = {**self.context, "runner.temp": str(self.temp), "github.action_path": str(folder)}
        for name, definition in action["inputs"].items():
            context[f"inputs.{name}"] = given.get(name, expand(definition["default"], context))
        return self.run_steps(action["runs"], context), {
            name: expand(output["value"], context) for name, output in action["outputs"].items()}

    def run_script(self, script, variables, context):
        assert "${{" not in script
        output, path = self.temp / "output", self.temp / "path"
        output.write_text("")
        path.write_text("")
        variables.update({name.upper().replace(".", "_"): context.get(name, "") for name in (
            "github.repository", "github.run_id", "github.run_attempt", "github.action_path",
            "runner.temp")}, GITHUB_OUTPUT=str(output), GITHUB_PATH=str(path), PATH=self.job_path)
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=self.temp / "work",
                              env=self.github.environment(**{"GH_TOKEN": "", **variables}),
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              timeout=300)
        self.log += done.stdout
        assert TOKEN not in self.log
        self.job_path = ":".join([*path.read_text().split(), self.job_path])
        return not done.returncode, dict(
            line.split("=", 1) for line in output.read_text().splitlines())

    # GitHub's actions.

    def checkout(self, given):
        assert "ref" not in given and "repository" not in given
        self.check_out(self.temp / "work")
        return True, {}

    def cache_restore(self, given):
        if given["key"] in self.cache:
            shutil.copytree(self.cache[given["key"]], given["path"], symlinks=True)
        return True, {"cache-hit": "true" if given["key"] in self.cache else ""}

    def cache_save(self, given):
        self.cache[given["key"]] = given["path"]
        return True, {}

    def upload_pages_artifact(self, given):
        self.uploads.append((given["name"], Path(given["path"])))
        return True, {}

    def deploy_pages(self, given):
        sites = [site for name, site in self.uploads
                 if name == given.get("artifact_name", "github-pages")]
        if len(sites) != 1 or not self.github.pages:
            return False, {}
        if not (self.deploys_a_commit_once and self.github.site_files):
            self.github.site_files = {str(path.relative_to(sites[0])): path.read_bytes()
                                      for path in sites[0].rglob("*") if path.is_file()}
        return True, {"page_url": self.github.pages["html_url"]}
