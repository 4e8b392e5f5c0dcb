"""Which lines of a failed job's log are kept to say why it failed."""

import pytest

from conftest import FIXTURES, Cidash

TOOLS = {
    section.split("\n")[0]: section.split("\n")[1:]
    for section in (FIXTURES / "excerpts" / "tools.txt").read_text("utf-8").split("\n§ ")[1:]
}
EXIT = "##[error]Process completed with exit code 1."


def filler(count):
    return [f"file {number} goes to the staging folder" for number in range(count)]


def step(script, *output, failed=True):
    return [f"##[group]Run {script}", f"\x1b[36;1m{script}\x1b[0m", "shell: /usr/bin/bash -e {0}",
            "##[endgroup]", *output, *([EXIT] if failed else [])]


def job_log(*steps):
    lines = ["Current runner version: '2.320.0'", "Complete job name: build",
             *(line for lines in steps for line in lines), "Cleaning up orphan processes"]
    return "".join(f"2024-05-01T02:03:04.0000000Z {line}\n" for line in lines)


def excerpt(cidash, *steps):
    cidash.ingest(cidash.write("job.log", job_log(*steps)))
    return cidash.value("SELECT excerpt FROM jobs")


@pytest.fixture(scope="module")
def tool_excerpts(tmp_path_factory):
    """Each failure lies far from the end, behind a false alarm, where only its rule finds it."""
    cidash = Cidash(tmp_path_factory.mktemp("tools"))
    for number, lines in enumerate(TOOLS.values(), 1):
        output = [*filler(50), "", *(line.lstrip("»") for line in lines), "", *filler(150)]
        cidash.write(f"logs/{number}/job.log", job_log(step("./check", *output)))
    cidash.ingest("logs")
    return cidash.column("SELECT excerpt FROM jobs")


@pytest.mark.parametrize("tool", TOOLS)
def test_tool(tool_excerpts, tool):
    wanted = {line[1:] for line in TOOLS[tool] if line.startswith("»")}
    assert any(wanted <= set(text.split("\n")) for text in tool_excerpts)


def test_only_the_failing_step_and_never_its_script(cidash):
    assert excerpt(
        cidash,
        step("./configure", "probe.c:1:1: error: no such header", failed=False),
        step("./deploy || echo 'error: giving up'", "the bucket is locked"),
        step("./clean", "fatal: nothing to clean", failed=False),
    ) == "the bucket is locked"


def test_a_silent_step_gives_its_exit_status(cidash):
    found = excerpt(cidash, step("make", "all is well", failed=False), step("false"))
    assert found == "Process completed with exit code 1."


@pytest.mark.parametrize("words", [[], ["##[error]Some checks failed"]])
@pytest.mark.parametrize("steps_between, shows_cause", [(0, True), (2, True), (3, False)])
def test_a_silent_step_acts_on_what_a_step_before_found(cidash, words, steps_between, shows_cause):
    found = excerpt(
        cidash, step("./configure", "probe.c:1:1: error: no such header", failed=False),
        step("./check || echo bad=1", *filler(30), "ERROR: prices are stale", failed=False),
        *[step("./upload", "sent", failed=False)] * steps_between, step("exit 1", *words))
    assert ("ERROR: prices are stale" in found) == shows_cause and "probe.c" not in found


def test_colour_codes_that_are_written_out(cidash):
    lines = ["^[[1;31merror^[[0m: prices are stale^[[K", "  against ^[[:digit:]]+$"]
    assert excerpt(cidash, step("./check", *lines)) == (
        "error: prices are stale\n  against ^[[:digit:]]+$")


def test_a_wrapper_does_not_hide_the_cause(cidash):
    found = excerpt(cidash, step(
        "npm test", "> cart@1.0.0 test", "> ./check", "prices are stale",
        "npm ERR! code ELIFECYCLE", "npm ERR! errno 1", "make: *** [Makefile:2: test] Error 1"))
    assert "prices are stale" in found and "ELIFECYCLE" not in found


def test_a_linter_without_a_rule(cidash):
    found = excerpt(cidash, step("lint", "cart.py:9:80: E501 line too long", *filler(40)))
    assert found.startswith("cart.py:9:80: E501")


@pytest.mark.parametrize("before, message, after", [
    pytest.param(["Fetching prices", "Unpacking prices"],
                 ["the prices are a week old", "run ./refresh and commit them"], [],
                 id="the last words leave out routine work"),
    pytest.param(filler(30), ["the cart is slow"],
                 [f"Timing case {number}" for number in range(40)],
                 id="routine work does not hide the last words"),
    pytest.param([*filler(30), ""],
                 ["case 7 of the cart", "  with two items", "  TypeError: no price", "  in total"],
                 ["", *filler(150)], id="an indented error comes with its block"),
    pytest.param([*filler(30), ""], ["Unable to reach the price list", "Is the proxy set?"],
                 ["", *filler(150)], id="an error comes with the rest of a short paragraph"),
    pytest.param(filler(30), [f"ERROR page {number} has no title" for number in range(12)],
                 [f"ERROR page {number} has no text" for number in range(12, 90)],
                 id="a run of errors is shown from its first"),
    pytest.param(filler(30), ["check of the totals: FAILED badly"],
                 [*filler(500), "40 tests, 1 failure", "FAILED"],
                 id="totals do not displace the failure"),
    pytest.param([*filler(30), ""], ["+ ERROR! prices.csv is damaged", "  + Wanted: 12 rows"],
                 ["", *filler(150)], id="a bullet is not a shell's trace"),
])
def test_a_tool_without_a_rule(cidash, before, message, after):
    found = excerpt(cidash, step("./check", *before, *message, *after)).split("\n")
    start = found.index(message[0])
    assert found[start:start + len(message)] == message
    assert not any(line.startswith(("Fetching", "Unpacking")) for line in found)


def test_a_long_first_error_leaves_room_for_a_far_one(cidash):
    first = [f"probe.c:{line}:1: error: ignored" for line in range(1, 50)]
    found = excerpt(cidash, step("make", *first, *filler(400), "cart.c:1:1: error: oops",
                                 *filler(400)))
    assert found.startswith(first[0]) and "cart.c:1:1: error: oops" in found


def test_a_step_that_went_on_shows_how_it_ended(cidash):
    found = excerpt(cidash, step("make", "probe.c:1:1: error: ignored", *filler(200), "too stale"))
    assert found.startswith("probe.c") and found.endswith("too stale")


def test_a_report_ends_where_routine_work_goes_on(cidash):
    report = ["Failures:", "  1) Cart adds prices"]
    found = excerpt(cidash, step("./check", *report, "", "Uploading the report", *filler(5)))
    assert found.split("\n") == report


@pytest.mark.parametrize("output, wanted", [
    pytest.param(["Failure:", "CartTest#test_sum", "wanted 4, but saw:", "", "three"],
                 ["Failure:", "CartTest#test_sum", "wanted 4, but saw:", "three"],
                 id="what a colon announces follows a blank line"),
    pytest.param(["Cart.hs:9:1: error:", "[ 2 of 9] Compiling Price", "    No such name: total"],
                 ["Cart.hs:9:1: error:", "…", "    No such name: total"],
                 id="another task cuts into a message"),
    pytest.param(["In file included from cart.c:1:", "sum.h: In function 'sum':",
                  "sum.h:2:1: error: oops"], None, id="how a compiler came to its error"),
    pytest.param(["the browser hangs", "rake aborted!", "Command failed with status (1): [./drive]",
                  *(f"/gems/rake.rb:{line}:in `run'" for line in range(20))],
                 ["the browser hangs", "rake aborted!",
                  "Command failed with status (1): [./drive]"], id="a tool only ran the command"),
])
def test_the_extent_of_a_message(cidash, output, wanted):
    found = excerpt(cidash, step("./check", "Fetching prices", "", *output)).split("\n")
    assert found == (wanted or output)


def test_a_list_of_outcomes_is_no_failure(cidash):
    found = excerpt(cidash, step("./check -j", "Unknown option -j", "", *filler(20),
                                 "  -s  one of PASS, FAIL, SKIP, ALL", *filler(20)))
    assert found.startswith("Unknown option -j") and "PASS" not in found


def travis_step(command, *output, status=None):
    verdict = [f"travis_time:end:01:start={10 ** 18},finish={10 ** 18 + 5},duration=5",
               f'The command "{command}" exited with {status}.']
    return ["travis_time:start:01", f"$ {command}", *output, *(verdict if status else [])]


def travis_excerpt(cidash, *lines):
    cidash.ingest(cidash.write("job.log", "\n".join(lines) + "\n"))
    return cidash.value("SELECT excerpt FROM jobs")


def test_what_travis_prints_after_its_verdict_is_left_out(cidash):
    found = travis_excerpt(cidash, *travis_step("./check", "the prices are stale", status=1),
                           "store build cache", *filler(40), "Done. Your build exited with 1.")
    assert found == "the prices are stale"


def test_a_travis_command_of_several_lines(cidash):
    found = travis_excerpt(
        cidash, *travis_step("if true; then\n  ./check\nfi", "Fetching", "stale", "old", status=1),
        *travis_step("./clean", "fatal: nothing to clean"), "Done. Your build exited with 1.")
    assert found == "stale\nold"
    assert cidash.column("SELECT name FROM steps WHERE status = 'failure'") == ["if true; then"]


def test_a_late_report_among_many_failed_steps(cidash):
    outputs = [f"part {name} is gone" for name in "abcdef"]
    outputs += ["cart.c:1:1: error: oops", "cart.c:2:1: error: oops again"]
    found = travis_excerpt(cidash, *(line for output in outputs
                                     for line in travis_step("./build", output, status=1)))
    assert found.split("\n…\n") == [*outputs[:4], outputs[6]]


def test_travis_diagnostics_do_not_take_the_blame(cidash):
    *install, verdict = travis_step("apt-get install cart", "E: Unable to locate package cart",
                                    status=100)
    found = travis_excerpt(
        cidash, *install, "travis_fold:start:apt-get.diagnostics",
        *travis_step("cat apt-get-update.log", "Reading package lists..."),
        "travis_fold:end:apt-get.diagnostics", verdict)
    assert found == "E: Unable to locate package cart"
    assert cidash.rows("SELECT name, status FROM steps") == [("apt-get install cart", "failure")]


def test_githubs_status_after_a_failed_clone_is_left_out(cidash):
    cause = "fatal: Remote branch cart not found in upstream origin"
    assert travis_excerpt(cidash, *travis_step("git clone", cause), "Failed to clone from GitHub.",
                          "parse error: no JSON") == cause


def test_a_stall_after_a_failed_step(cidash):
    stall = "No output has been received in the last 10m0s, this potentially indicates a stall."
    found = travis_excerpt(cidash, *travis_step("./lint", "too long", status=1),
                           *travis_step("./check", "test 7", stall))
    assert "too long" in found and stall in found


@pytest.mark.parametrize("width", [20, 300, 50000])
def test_limits(cidash, width):
    errors = [f"a.c:{line}:1: error: {'wide é ' * (width // 7)}" for line in range(1, 60)]
    found = excerpt(cidash, step("make", *errors))
    assert found.startswith("a.c:1:1: error:")
    assert len(found) <= 4000 and found.count("\n") < 30


def test_an_error_early_in_a_long_step(cidash):
    found = excerpt(cidash, step("make -k", *filler(20000), "a.c:1:1: error: oops", *filler(60000)))
    assert found.startswith("a.c:1:1: error: oops\n")


def test_a_passing_job_has_none(cidash):
    assert excerpt(cidash, step("make", "a.c:1:1: error: expected", failed=False)) is None


def test_a_log_with_no_sign_of_failure_has_one_only_if_its_job_failed(cidash):
    for job in ("a", "b"):
        cidash.write(f"logs/1/{job}/build.log", "packing the cart\nthe cart is packed\n")
    cidash.write("logs/1/b/report.xml",
                 '<testsuite name="s"><testcase name="sum"><failure/></testcase></testsuite>')
    cidash.ingest("logs")
    assert cidash.rows("SELECT status, excerpt FROM jobs ORDER BY name") == [
        ("unknown", None), ("failure", "packing the cart\nthe cart is packed")]


def test_prefers_what_the_last_passing_log_lacked(cidash):
    def output(run):
        return [f"probe{run}/a.c:{run}:1: error: no such header", *filler(30)]

    failure = step("make", *output(2), "ERROR: prices are stale")
    assert "no such header" in excerpt(Cidash(cidash.folder / "alone"), failure)
    cidash.write("logs/1/job.log", job_log(step("make", *output(1), failed=False)))
    cidash.write("logs/2/job.log", job_log(failure))
    cidash.ingest("logs")
    found = cidash.value("SELECT excerpt FROM jobs WHERE status = 'failure'")
    assert found == "ERROR: prices are stale"


@pytest.mark.parametrize("compiler, expected", [
    ("gcc", [("error", "cart.c", 4, "'sum' undeclared (first use in this function)"),
             ("warning", "cart.c", 3, "unused variable 'unused' [-Wunused-variable]"),
             ("warning", "cart.c", 5, "control reaches end of non-void function [-Wreturn-type]")]),
    ("clang", [("error", "cart.c", 5, "'missing.h' file not found")]),
    ("msvc", [("error", r"C:\cart\cart.c", 4, "C2065: 'sum': undeclared identifier"),
              ("warning", r"C:\Program Files (x86)\cart\cart.c", 3,
               "C4101: 'unused': unreferenced local variable")]),
    ("rustc", [("error", "cart.rs", 2, "cannot find function `total` in this scope"),
               ("warning", "warn.rs", 2, "unused variable: `unused`")]),
])
def test_diagnostics(cidash, compiler, expected):
    output = (FIXTURES / "excerpts" / f"{compiler}.log").read_text().splitlines()
    probe = step("./configure", "probe.c:1:1: error: no such header", failed=False)
    cidash.ingest(cidash.write("job.log", job_log(probe, step("make", *output))))
    assert cidash.rows("SELECT level, file, line, message FROM diagnostics "
                       "ORDER BY level, line") == expected


def test_of_a_log_for_each_test_the_failed_tests_counts(cidash):
    cidash.write("logs/1/rig/results.xml",
                 '<testsuite name="rig"><testcase name="boots"/><testcase name="charges"/>'
                 '<testcase name="sleeps"><failure/></testcase></testsuite>')
    cidash.write("logs/1/rig/boots.log", "error: no card, trying again\nup\n")
    cidash.write("logs/1/rig/charges.log", "full\n")
    cidash.write("logs/1/rig/sleeps.log", "error: drew 40 mA\n")
    cidash.ingest("logs")
    assert cidash.column("SELECT excerpt FROM jobs") == ["error: drew 40 mA"]
