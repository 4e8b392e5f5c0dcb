"""Each runner writes its own results, cidash reads them, and the runner gets what cidash prints."""

import json
import shutil

import pytest
from cases import learn
from commands import commands
from conftest import Cidash
from managed import Dotnet, Gradle, Maven
from native import Ctest, Go, GoogleTest, Lit, Nextest
from project import FLAKY, NEW, STAYS, STEADY
from scripted import Jest, Playwright, PlaywrightWithoutProjects, Pytest, Vitest
from stories import PASS, fail

# The slowest come first, so that all workers end at about the same time.
KINDS = [Gradle, Maven, Dotnet, Playwright, Jest, Vitest, GoogleTest, Nextest, Go, Pytest, Ctest,
         Lit]


def each(*kinds):
    return [pytest.param(kind, id=kind.__name__, marks=pytest.mark.xdist_group(kind.__name__))
            for kind in kinds]


@pytest.fixture(scope="module", params=each(*KINDS))
def project(request, tmp_path_factory):
    project = request.param(tmp_path_factory.mktemp(request.param.runner))
    try:
        project.learn()
        yield project
    finally:
        project.close()


def test_quarantine_leaves_out_the_flaky_tests_alone(project):
    project.write(project.numbers(FLAKY, STAYS, STEADY, NEW))
    flaky, tried = project.numbers(FLAKY), set()
    for form in project.forms:
        done = project.use_history(form).run("quarantine", "--for", project.runner)
        print(form, done.stderr)
        unclear = project.unclear.get(form, 0)
        assert f"leaves out {len(flaky) - unclear} flaky test" in done.stderr
        assert done.stderr.count(" stays in: ") == len(project.numbers(STAYS)) + unclear
        if done.stdout not in tried:
            ran = project.shell(project.quarantine_line())
            assert [n for n in ran if n not in flaky] == project.numbers(STAYS, STEADY, NEW)
            assert len([n for n in ran if n in flaky]) == unclear
            assert project.status == 0
        tried.add(done.stdout)


def test_an_empty_quarantine_leaves_out_nothing(project, tmp_path):
    cidash = Cidash(tmp_path)
    cidash.ingest(project.histories[next(iter(project.forms))].folder / "1")
    shutil.copy(cidash.folder / "cidash.db", project.folder)
    everything = project.numbers(FLAKY, STAYS, STEADY, NEW)
    project.write(everything)
    assert project.shell(project.quarantine_line()) == everything


def test_the_longest_quarantine_is_one_that_the_runner_takes(project, tmp_path):
    """The history has more flaky tests than fit, which the project lacks. Each has a steady twin
    with a longer name, so that pytest needs -k."""
    suite, name = project.histories[next(iter(project.forms))].rows(
        "SELECT suite, name FROM flaky_tests ORDER BY length(name), name")[0]
    cidash = Cidash(tmp_path)
    stem = name.removesuffix("()")[:-1]
    learn(cidash, *((suite, f"{stem}{i}_of_very_many{more}", result) for i in range(6000)
                    for more, result in [("", fail(tag="flakyFailure")), ("_twin", PASS)]))
    shutil.copy(cidash.folder / "cidash.db", project.folder)
    done = cidash.run("quarantine", "--for", project.runner)
    assert "too long" in done.stderr and len(done.stdout) > 12000
    everything = project.numbers(FLAKY, STAYS, STEADY, NEW)
    project.write(everything)
    assert project.shell(project.quarantine_line()) == everything


def test_playwright_takes_a_bracket_for_a_title_where_no_project_has_a_name(tmp_path):
    project = PlaywrightWithoutProjects(tmp_path)
    project.learn()
    project.use_history("json")
    assert project.shell(project.quarantine_line()) == project.numbers(STEADY)


def test_each_test_runs_in_one_shard(project):
    """Since the history was made, tests were added and one was removed."""
    present = project.numbers(FLAKY, STAYS, STEADY, NEW)[1:]
    project.write(present)
    cidash = project.use_history(next(iter(project.forms)))
    plan = json.loads(cidash.run("split", "--shards", 3, "--for", project.runner, "--json").stdout)
    shards = []
    for index in (1, 2, 3):
        shards.append(project.run_shard(f"--shards 3 --index {index}"))
        assert project.status == 0 or not shards[-1] and project.runner == "pytest"
    assert sorted(sum(shards, [])) == present
    known = project.numbers(FLAKY, STAYS, STEADY)
    for shard, planned in zip(shards, plan):
        # The removed test, and Go's parent of subtests, are planned and add no number.
        surplus = len(planned["tests"]) - len(set(shard) & set(known))
        assert -project.strays <= surplus <= 1 + (project.runner == "go") + project.strays
        assert planned["tests"]


@pytest.mark.parametrize("project", each(Gradle), indirect=True)
def test_gradle_takes_a_shard_and_a_quarantine_together(project):
    project.write(project.numbers(FLAKY, STAYS, STEADY, NEW))
    project.use_history("junit")
    ran = project.shell("""cidash quarantine --for gradle >flaky.gradle && for i in 1 2; do
        cidash split --shards 2 --index $i --for gradle >shard.gradle &&
        ./gradlew -I flaky.gradle -I shard.gradle test; done""")
    assert ran == project.numbers(STAYS, STEADY, NEW)


def test_a_command_runs_its_failure(project):
    failing = project.numbers(FLAKY, STAYS)
    project.write(project.numbers(FLAKY, STAYS, STEADY), failing)
    project.shell('eval "$BUILD"')
    ran_by = {}
    for form in project.forms:
        lines = [one.reproduce for one in commands(project.use_history(form))
                 if one.name != "TestRoutes"]
        assert len(lines) == len(failing)
        assert lines.count("") == project.unclear.get(form, 0)
        lines = [line for line in lines if line]
        for line in set(lines) - set(ran_by):
            ran_by[line] = project.shell(line)
            assert project.status != 0
        # Only a test that cannot be singled out brings another along.
        assert len({n for line in lines for n in ran_by[line] if n in failing}) == len(lines)
        assert all(len(ran_by[line]) == 1 or set(ran_by[line]) & set(project.numbers(STAYS))
                   for line in lines)


def test_bisect_skips_a_commit_without_the_test(project):
    """Git tries the middle first. If that were called good, the commit after it would be blamed."""
    known = project.numbers(FLAKY, STAYS, STEADY)
    broken = project.numbers(FLAKY)[1]
    project.write(known, [broken])
    project.shell("git init -q")
    hashes = []
    for state in "GGB-BBB":
        project.write([n for n in known if n != broken or state != "-"], [broken] * (state != "G"))
        names = " ".join(f"'{name}'" for name in project.written)
        project.shell(f"git add -u && git add {names} && git commit -q --allow-empty -m {state} && "
                      "git rev-parse HEAD")
        hashes.append(project.output.strip())
    cidash = project.use_history(next(iter(project.forms)))
    line = next(one.bisect for one in commands(cidash, hashes[0], hashes[-1])
                if project.is_called(broken, one.name))
    try:
        project.shell(line)
        assert f"{hashes[2]} is the first bad commit" in project.output
        project.shell("git bisect log")
        assert f"git bisect skip {hashes[3]}" in project.output
        assert f"git bisect good {hashes[1]}" in project.output
    finally:
        project.shell("git bisect reset")
