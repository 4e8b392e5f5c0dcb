"""Benchmarks, sizes and coverage, as their tools write them, and what they mean for a job."""

import pytest

from conftest import FIXTURES

FIGURES = FIXTURES / "figures"
PASSING = '<testsuite><testcase classname="a" name="b"/></testsuite>'
FAILING = '<testsuite><testcase classname="a" name="b"><failure/></testcase></testsuite>'
COVERAGE = (FIGURES / "cobertura.xml").read_text()
SIZES = [{"name": "binary", "unit": "bytes", "value": 1000}]


def seconds(name, value, suite=None):
    return (suite, name, pytest.approx(value, rel=1e-3), "s", "lower")


def coverage(kind, value, suite=None):
    return (suite, f"{kind} coverage", pytest.approx(value, rel=1e-3), "%", "higher")


def go_bench(name, time, size):
    return [seconds(name, time, "depot/shelf"),
            ("depot/shelf", f"{name} - B/op", size, "B/op", "lower"),
            ("depot/shelf", f"{name} - allocs/op", 1, "allocs/op", "lower")]


GOOGLE = [seconds("BM_sort/64/repeats:3", 2.219e-7), seconds("BM_mean", 8.51e-10)]
EXPECTED = {
    "benchmarkdotnet.json": [seconds("Fill [Size=64]", 1.2345e-6, "Depot.ShelfBench"),
                             ("Depot.ShelfBench", "Fill [Size=64] - B/op", 280, "B/op", "lower")],
    "benchmarkdotnet.txt": [seconds("Fill [Size=64]", 1.2345e-6)],
    "cargo-bench.txt": [seconds("fill", 1.22256e-6)],
    "catch2.txt": [seconds("fill", 1.97531e-8, "Shelves"),
                   seconds("fill a very large shelf from the top down to the floor", 2.97457e-7,
                           "Shelves > large")],
    "cobertura.xml": [coverage("line", 75), coverage("branch", 50)],
    "criterion.txt": [seconds("fill", 1.2345e-6),
                      seconds("shelves/fill from the top/1024", 1.0021e-6)],
    "custom.json": [seconds("start-up", 0.0125), seconds("serve", 1 / 800),
                    (None, "copy", 950, "MB/s", "higher"),
                    (None, "binary", 404000, "bytes", "lower"),
                    (None, "free memory", 150, "MB", "higher"),
                    (None, "shelves", 7, "pieces", None)],
    "go-bench.json": [seconds("BenchmarkFill/size-64", 1.012e-7, "depot/shelf")],
    "go-bench.txt": [*go_bench("BenchmarkFill/size-64", 2.002e-7, 512),
                     *go_bench("BenchmarkChatty", 7.141e-8, 64)],
    "go-coverage.out": [coverage("statement", 66.67)],
    "google-benchmark.json": GOOGLE,
    "google-benchmark.txt": GOOGLE,
    "hyperfine.json": [seconds("sleep 0.01", 0.01268), seconds("sleep 0.02", 0.02159)],
    "hyperfine.txt": [seconds("sleep 0.01", 0.0127), seconds("sleep 0.02", 0.0216)],
    "jacoco.xml": [coverage("line", 80, "shelf"), coverage("branch", 25, "shelf")],
    "jmh.json": [seconds("depot.ShelfBench.fill [deep, 64] (thrpt)", 4e-6),
                 seconds("depot.ShelfBench.clear (avgt)", 1.25e-5)],
    "jmh.txt": [seconds("ShelfBench.fill [deep, 64] (thrpt)", 4e-6),
                seconds("ShelfBench.clear (avgt)", 1.25e-5)],
    "lcov.info": [coverage("line", 75), coverage("branch", 50)],
    "pytest-benchmark.json": [seconds("test_shelf.py::test_sort[10]", 6e-7),
                              seconds("test_shelf.py::test_sort[1000]", 6.52e-6)],
    "pytest-benchmark.txt": [seconds("test_sort[10]", 6e-7), seconds("test_sort[1000]", 6.52e-6)],
}


def figures(cidash):
    return cidash.rows("SELECT suite, name, value, unit, better FROM metrics")


def jobs(cidash):
    return cidash.rows("SELECT name, status, (SELECT count(*) FROM metrics WHERE job_id = jobs.id) "
                       "FROM jobs ORDER BY run_id, name")


@pytest.mark.parametrize("name", EXPECTED)
def test_a_tools_output(cidash, name):
    cidash.ingest(FIGURES / name)
    assert figures(cidash) == EXPECTED[name]


def test_all_tables_in_one_services_log(cidash):
    printed = [name for name in EXPECTED if name.endswith(".txt")]
    lines = ["Current runner version: '2.321.0'", "##[group]Run make bench", "##[endgroup]"]
    lines += [line for name in printed for line in (FIGURES / name).read_text().splitlines()]
    cidash.write("job.txt", "".join(f"2025-01-02T03:04:05.0000000Z {line}\n" for line in lines))
    cidash.ingest("job.txt")
    assert cidash.value("SELECT format FROM sources") == "github-log"
    expected = [figure[2] for name in printed for figure in EXPECTED[name]]
    found = cidash.column("SELECT value FROM metrics")
    assert len(found) == len(expected)
    assert all(value in found for value in expected)


def test_a_whole_history_from_data_js(cidash):
    cidash.ingest(FIGURES / "data.js")
    assert cidash.rows("SELECT workflow, substr(commit_sha, 1, 2), date(runs.started_at), "
                       "metrics.name, value, better FROM metrics JOIN jobs ON jobs.id = job_id "
                       "JOIN runs ON runs.id = run_id ORDER BY 1, 2") == [
        ("Room", "22", "2025-01-03", "free", 150, "higher"),
        ("Speed", "11", "2025-01-02", "BenchmarkFill", 1.2e-7, "lower"),
        ("Speed", "22", "2025-01-03", "BenchmarkFill", 9e-8, "lower")]


def test_data_js_that_grows_adds_only_its_new_runs(cidash):
    text = (FIGURES / "data.js").read_text()
    cidash.ingest(cidash.write("data.js", text))
    cidash.ingest(cidash.write("data.js", text.replace("1735787045000", "1735960000000")))
    assert cidash.value("SELECT count(*) FROM runs") == 4
    assert cidash.value("SELECT count(*) FROM metrics") == 4


def test_go_keeps_the_processors_where_they_tell_benchmarks_apart(cidash):
    cidash.write("bench.txt", "BenchmarkA-2 \t 10\t 40 ns/op\nBenchmarkA-4 \t 10\t 30 ns/op\n")
    cidash.ingest("bench.txt")
    assert figures(cidash) == [seconds("BenchmarkA-2", 4e-8), seconds("BenchmarkA-4", 3e-8)]


def test_a_place_that_is_listed_twice_counts_once(cidash):
    cidash.write("a/cover.out", "mode: set\na.go:1.1,2.2 3 0\na.go:3.1,4.2 1 0\n"
                                "mode: set\na.go:1.1,2.2 3 1\n")
    cidash.write("a/lcov.info", "SF:a.c\nDA:1,0\nDA:2,0\nend_of_record\n"
                                "SF:a.c\nDA:1,4\nend_of_record\n")
    cidash.ingest("a")
    assert figures(cidash) == [coverage("statement", 75), coverage("line", 50)]


def test_half_a_tracefile_gives_no_coverage(cidash):
    cidash.write("lcov.info", "SF:a.c\nDA:1,1\nend_of_record\nSF:b.c\nDA:1,0\n")
    cidash.ingest("lcov.info")
    assert figures(cidash) == []
    assert "cut short" in cidash.value("SELECT message FROM sources")


@pytest.mark.parametrize("value", ['"fast"', "null", "NaN", "1e999", "{}"])
def test_a_figure_that_is_no_number(cidash, value):
    cidash.write("b.json", f'[{{"name": "a", "unit": "ms", "value": {value}}},'
                           '{"name": "b", "unit": "ms", "value": "2"}]')
    assert '"a" is not a number' in cidash.ingest("b.json").stderr
    assert figures(cidash) == [seconds("b", 0.002)]


def test_a_projects_own_figures(cidash):
    cidash.write("cidash.ini", "[format rig]\nfigures = probes\nsuite = ../board\nname = id\n"
                               'value = reading\nunit = "mA"\nbetter = "lower"\n')
    cidash.write("rig.json", {"board": "rev-c", "probes": [{"id": "sleep", "reading": 0.4}]})
    cidash.ingest("rig.json")
    assert figures(cidash) == [("rev-c", "sleep", 0.4, "mA", "lower")]


@pytest.mark.parametrize("files, expected", [
    ({"linux/junit.xml": PASSING, "linux/coverage.xml": COVERAGE}, [("linux", "success", 2)]),
    ({"linux/junit.xml": FAILING, "linux/sizes.json": SIZES}, [("linux", "failure", 1)]),
    ({"unit.xml": PASSING, "coverage/cobertura.xml": COVERAGE, "perf/sizes.json": SIZES},
     [("unit", "success", 3)]),
    ({"test-linux/junit.xml": PASSING, "test-macos/junit.xml": PASSING,
      "coverage-macos/coverage.xml": COVERAGE},
     [("test-linux", "success", 0), ("test-macos", "success", 2)]),
    ({"linux/junit.xml": PASSING, "sizes.json": SIZES}, [("linux", "success", 1)]),
    ({"linux/junit.xml": PASSING, "bench/sizes.json": SIZES},
     [("bench", "success", 1), ("linux", "success", 0)]),
    ({"bench/sizes.json": SIZES, "bench/run.log": "make: *** [bench] Error 1\n"},
     [("bench", "failure", 1)]),
    ({"bench/sizes.json": SIZES, "bench/junit.xml": ""}, [("bench", "unknown", 1)]),
    ({"size-linux.json": SIZES, "size-macos.json": SIZES},
     [("size-linux", "success", 1), ("size-macos", "success", 1)]),
    ({"coverage.xml": COVERAGE}, [("coverage", "unknown", 2)]),
])
def test_the_job_of_a_file_of_figures(cidash, files, expected):
    for path, content in files.items():
        cidash.write(f"logs/2025-01-01/{path}", content)
    cidash.ingest("logs")
    assert jobs(cidash) == expected


def test_figures_do_not_stand_in_for_a_missing_report(cidash):
    cidash.write("logs/2025-01-01/linux/junit.xml", PASSING)
    for day in "12":
        cidash.write(f"logs/2025-01-0{day}/linux/sizes.json", SIZES)
    cidash.ingest("logs")
    assert cidash.column("SELECT jobs.status FROM jobs JOIN runs ON runs.id = run_id "
                         "ORDER BY runs.started_at") == ["success", "unknown"]


def test_stray_coverage_makes_no_run(cidash):
    for day in "12":
        cidash.write(f"logs/2025-01-0{day}/linux/junit.xml", PASSING)
    cidash.write("logs/coverage.xml", COVERAGE)
    cidash.ingest("logs")
    assert cidash.column("SELECT status FROM runs") == ["success", "success"]


def test_a_tree_of_coverage_leaves_the_branch_green(cidash):
    for day in "12":
        cidash.write(f"logs/unit/2025-01-0{day}/junit.xml", PASSING)
        cidash.write(f"logs/coverage/2025-01-0{day}/coverage.xml", COVERAGE)
    cidash.run("build", "site", "logs")
    assert len(figures(cidash)) == 4
    assert "passing" in (cidash.folder / "site" / "badges" / "status.svg").read_text()
