"""What CI services give: logs of a build that fails, JSON, XML, pages and mail."""

import json
from collections.abc import Callable

from .cases import Case, Format

STAMP = "2025-03-01T10:00:00.1234567Z "
MOMENT = "2025-03-01T10:00:00Z"
RUN_PAGE = ("<div>Triggered via push</div><div>Status Failure</div><div>Total duration 9s</div>")
MAIL = ("=== Summary ===\nHostname: builder\nRevision: a1a1a1a\n"
        "Logfile:  /logs/day6-Sat-{}.log\nStarted:  Sat Mar  1 10:00:00 2025\n"
        "Tests run: 9000 Successes (+0), 1 Failures (+0)\n=== End Summary ===\n--- New Errors ---")


def build_log(start: list[str], end: list[str], prefix: str = "") -> Format:
    def line(case: Case) -> str:
        source = f"src/{case.suite.replace('.', '/')}/{case.name}.cpp"
        return prefix + case.pick(f"[{case.number}/999999] Building CXX object {source}.o",
                                  f"{source}:88:3: warning: unused variable 'row'")

    return Format("\n".join(prefix + text for text in start), line,
                  "\n".join(prefix + text for text in end), "input.log")


def json_list(start: str, item: Callable[[Case], dict[str, object]], end: str) -> Format:
    return Format(start, lambda case: "," * (case.number > 0) + json.dumps(item(case), indent=2),
                  end)


def github_job(case: Case) -> dict[str, object]:
    times = {"status": "completed", "conclusion": case.pick("success", "failure"),
             "started_at": MOMENT, "completed_at": MOMENT}
    return {"id": case.number + 1, "run_id": case.number // 20 + 1, "run_attempt": 1,
            "name": f"build ({case.number % 20})", "workflow_name": "CI", "labels": ["linux"],
            "steps": [{"name": f"Step {i}", "number": i} | times for i in range(1, 13)]} | times


def gitlab_job(case: Case) -> dict[str, object]:
    return {"id": case.number + 1, "name": f"build {case.number % 20}", "stage": "test",
            "status": case.pick("success", "failed"), "ref": "main", "started_at": MOMENT,
            "duration": case.seconds, "allow_failure": False,
            "web_url": f"https://git.example.org/halyard/halyard/-/jobs/{case.number + 1}",
            "commit": {"id": "a1" * 20, "message": "Speed up the solver\n" * 20},
            "pipeline": {"id": case.number // 20 + 1, "sha": "a1" * 20, "ref": "main"}}


def jenkins_case(case: Case) -> dict[str, object]:
    return {"className": case.suite, "name": case.name, "duration": case.seconds, "age": 0,
            "status": case.pick("PASSED", "FAILED"), "skipped": False, "errorDetails": None}


def jenkins_case_xml(case: Case) -> str:
    return (f"<case><duration>{case.seconds}</duration><className>{case.suite}</className>"
            f"<testName>{case.name}</testName><skipped>false</skipped>"
            f"<failedSince>{int(case.fails)}</failedSince></case>")


def jenkins_branch(case: Case) -> str:
    return (f"<entry><hudson.plugins.git.Branch><sha1>{'a1' * 20}</sha1><name>{case.name}</name>"
            f"</hudson.plugins.git.Branch><hudsonBuildNumber>{case.number}</hudsonBuildNumber>"
            "</entry>")


def markup(case: Case) -> str:
    return (f'<div class="d-flex flex-items-center"><a class="Link" href="/halyard/{case.number}">'
            f'<svg class="octicon" viewBox="0 0 16 16"><path d="{"M8 0a8 8 0 1 1 0 16 " * 9}">'
            f"</path></svg><span>{case.name}</span></a></div>")


def error_line(case: Case) -> str:
    return f"[Error matching program output for {case.suite}/{case.name}]"


def stored_mail(case: Case) -> str:
    return ("From nightly@example.org Sat Mar  1 10:00:00 2025\nFrom: nightly@example.org\n"
            f"Subject: Cron linux64\n\n{MAIL.format(case.number % 20)}\n{error_line(case)}\n"
            "=== Chapel Environment ===\n".replace("a1a1a1a", f"{case.number // 20:07x}")
            + "".join(f"CHPL_SETTING_{i}: /usr/local/bundled\n" for i in range(35)))


GITHUB = (["Current runner version: '2.322.0'", "##[group]Run make", "make", "shell: bash",
           "##[endgroup]"],
          ["##[error]Process completed with exit code 2.", "Cleaning up orphan processes"])

FORMATS = {
    "log": build_log([], ["ninja: build stopped: subcommand failed."]),
    "github-log": build_log(*GITHUB, STAMP),
    "gh-run-view": build_log(*GITHUB, "build\tUNKNOWN STEP\t" + STAMP),
    "azure-log": build_log(["##[section]Starting: Build"], ["##[error]Bash exited"], STAMP),
    "gitlab-log": build_log(["Running with gitlab-runner 17.9.0",
                             "section_start:1740823200:step_script"], ["ERROR: Job failed"]),
    "jenkins-log": build_log(["Started by timer"], ["Finished: FAILURE"], f"[{MOMENT}] "),
    "travis-log": build_log(["travis_time:start:1", "$ make"], ["Done. Your build exited with 1."]),
    "buildkite-log": build_log(["~~~ Running commands"], [], "\x1b_bk;t=1740823200000\a"),
    "github-json": json_list('{"jobs": [', github_job, "]}"),
    "gitlab-json": json_list("[", gitlab_job, "]"),
    "jenkins-json": json_list('{"failCount": 1, "suites": [{"cases": [', jenkins_case, "]}]}"),
    "jenkins-tests": Format("<result><suites>", jenkins_case_xml, "</suites></result>"),
    "jenkins-build": Format("<build><actions>", jenkins_branch,
                            "</actions><result>FAILURE</result></build>"),
    "run-page": Format("<html><h1>Speed up the solver #7</h1>" + RUN_PAGE, markup, "</html>"),
    "pull-request-page": Format("<html><title>Tidy · Pull Request #7</title><h1>Tidy #7</h1>",
                                markup, "</html>"),
    "chapel-mail": Format(MAIL.format("linux64"), error_line, "=== Chapel Environment ==="),
    "mail": Format("", stored_mail, ""),
}
