"""Projects for pytest, Jest, Vitest and Playwright."""

import json

from project import FLAKY, NEW, STAYS, STEADY, TOOLS, Project, grouped

PYTHON_CHECK = """import os
def check(number):
    with open(os.environ["RAN"], "a") as ran:
        print(number, file=ran)
    assert str(number) not in open(os.environ["FAILING"]).read().split()
"""


class Pytest(Project):
    runner = "pytest"
    tests = [(FLAKY, "t/test_io.py", "test_copy"), (STEADY, "t/test_io.py", "test_copy_all"),
             (STEADY, "t/test_io.py", "TestDisk::test_copy"),
             (FLAKY, "t/test_io.py", "TestDisk::test_sync"),
             (NEW, "t/test_io.py", "TestDisk::test_sync_twice"),
             (NEW, "t/test_io.py", "TestNet::test_copy"),
             (FLAKY, "t/test_io.py", "test_text[a b/c::d]"),
             (STEADY, "t/test_io.py", "test_text[a]"),
             (FLAKY, "t/test_io.py", "test_text[it's \"$x\" [1]]"),
             (NEW, "t/test_io.py", "test_text[a b]"),
             (FLAKY, "t/v1.2/test_old.py", "test_reads"),
             (STEADY, "t/v1.2/test_old.py", "test_lists"),
             (FLAKY, "t/conf.d/test_conf.py", "test_loads"), (NEW, "t/test_zebra.py", "test_runs")]
    strays = 1  # "test_copy" matches the method too
    run = "pytest -v --junitxml=junit.xml {}"
    forms = {"console": [], "junit": ["junit.xml"]}
    variables = {"PYTHONDONTWRITEBYTECODE": "1"}

    def prepare(self):
        self.add_program("pytest", "pytest-3")

    def quarantine_line(self):
        return 'PYTEST_ADDOPTS="$(cidash quarantine --for pytest)" pytest'

    def sources(self, tests):
        files = {"pytest.ini": "[pytest]\npythonpath = .\n", "checks.py": PYTHON_CHECK}
        for file, members in grouped(tests).items():
            text = "import pytest\nfrom checks import check\n"
            cases = {name[len("test_text["):-1]: n for n, name in members if "[" in name}
            plain = [(n, *name.rpartition("::")[::2]) for n, name in members if "[" not in name]
            for group, functions in grouped(plain).items():
                text += f"class {group}:\n" if group else ""
                for number, name in functions:
                    start = f"    def {name}(self)" if group else f"def {name}()"
                    text += f"{start}: check({number})\n"
            if cases:
                text += (f"@pytest.mark.parametrize('n', {[*cases.values()]}, ids={[*cases]})\n"
                         "def test_text(n): check(n)\n")
            files[file] = text
        return files


SCRIPT_CHECK = """
function check(number) {
    fs.appendFileSync(process.env.RAN, number + "\\n");
    if (fs.readFileSync(process.env.FAILING, "utf8").split(" ").includes(String(number)))
        throw new Error("it went wrong");
}
"""
TITLES = [(FLAKY, "io", "disk", "copies"), (STEADY, "io", "disk", "copies all"),
          (NEW, "io", "disk", "copies twice"), (STEADY, "io", "big disk", "copies"),
          (FLAKY, "io", "GET /a[1]", "(x|y) it's \"$HOME\" > 0"), (STEADY, "io", "GET /a1", "y"),
          (FLAKY, "io", None, "--help"), (STEADY, "net", None, "größe"),
          (STEADY, "net", "pool", "opens"), (NEW, "zebra", None, "runs")]


class Script(Project):
    start = None
    ending = ".test.js"
    describe = "describe"
    settings = {}
    variables = {"npm_config_offline": "true", "npm_config_update_notifier": "false"}

    def prepare(self):
        self.use_tools(TOOLS / "conda/bin")
        (self.folder / "node_modules").symlink_to(TOOLS / "node_modules")

    def sources(self, tests):
        files = {"package.json": "{}"} | self.settings
        for file, members in grouped(tests).items():
            text = self.start + SCRIPT_CHECK
            for block, titles in grouped(members).items():
                body = "".join(self.define(number, *rest) for number, *rest in titles)
                start = f"{self.describe}({json.dumps(block)}, () => {{\n"
                text += f"{start}{body}}});\n" if block else body
            files[f"tests/{file}{self.ending}"] = text
        return files

    def define(self, number, title):
        return f"test({json.dumps(title)}, () => check({number}));\n"


class Jest(Script):
    runner = "jest"
    tests = TITLES + [(STAYS, "io", "pool", "Opens")]
    strays = 1  # "Opens" matches "opens"
    start = 'const fs = require("fs");'
    settings = {"jest.config.json": json.dumps({
        "transform": {}, "verbose": True, "watchman": False, "cacheDirectory": "../cache",
        "reporters": ["default", "jest-junit"]})}
    run = "npx jest --json --outputFile=jest.json {}"
    quarantine = '-t "$(cidash quarantine --for jest)"'
    forms = {"console": [], "json": ["jest.json"], "junit": ["junit.xml"]}


class Vitest(Script):
    runner = "vitest"
    tests = TITLES + [(FLAKY, "io", "pool", "Opens"), (STAYS, "io", None, "größe")]
    start = 'import fs from "fs"; import { describe, test } from "vitest";'
    settings = {"vitest.config.mjs": 'export default { cacheDir: "../cache" };'}
    run = ("npx vitest run --reporter=verbose --reporter=json --reporter=junit "
           "--outputFile.json=results.json --outputFile.junit=junit.xml {}")
    quarantine = '-t "$(cidash quarantine --for vitest)"'
    forms = {"console": [], "json": ["results.json"], "junit": ["junit.xml"]}


class Playwright(Script):
    """No test asks for a page, so no browser is needed."""
    runner = "playwright"
    tests = TITLES + [(FLAKY, "io", "pool", "Opens"), (FLAKY, "io", None, "größe"),
                      (FLAKY, "a b/ui", "menu @slow", "[big] shows @smoke"),
                      (NEW, "zebra", "disk", "copies")]
    start = 'const fs = require("fs"); const { test } = require("@playwright/test");'
    ending = ".spec.js"
    describe = "test.describe"
    projects = [{"name": "Big Screen"}]
    run = "npx playwright test {}"
    quarantine = '--grep-invert "$(cidash quarantine --for playwright)"'
    forms = {"console": [], "json": ["results.json"], "junit": ["junit.xml"]}

    @property
    def settings(self):
        return {"playwright.config.js": "module.exports = " + json.dumps({
            "testDir": "tests", "workers": 1, "projects": self.projects, "outputDir": "../output",
            "reporter": [["list"], ["json", {"outputFile": "results.json"}],
                         ["junit", {"outputFile": "junit.xml"}]]})}

    def define(self, number, title):
        tag = '{ tag: "@quick" }, ' * (title == "copies")
        return f"test({json.dumps(title)}, {tag}() => check({number}));\n"


class PlaywrightWithoutProjects(Playwright):
    tests = [(FLAKY, "io", None, "[big] shows"), (STEADY, "io", None, "shows"),
             (FLAKY, "io", "disk", "copies"), (STEADY, "net", "disk", "copies")]
    projects = [{}]
    forms = {"json": ["results.json"]}
