"""Families, series and axes, from the names of jobs."""

import itertools

import pytest
from nightly import Nightly, job, junit


def cells(cidash):
    """Each job's name, with its family and its axes."""
    found = {name: (family, {}) for name, family in cidash.rows("SELECT name, family FROM jobs")}
    for name, axis, value in cidash.rows(
            "SELECT name, axis, value FROM job_axes JOIN jobs ON jobs.id = job_id"):
        found[name][1][axis] = value
    return found


def infer(cidash, *runs):
    nightly = Nightly(cidash)
    for night, names in enumerate(runs):
        nightly.run(night, *map(job, names))
    cidash.ingest("logs")
    return cells(cidash)


@pytest.mark.parametrize("template, family, axes", [
    ("unit ({}, {}, {})", "unit", ("os", "compiler", "build")),
    ("{} / unit [{} {}]", "unit", ("os", "compiler", "build")),
    ("unit-{}-{}-{}", "unit", ("os", "compiler", "build")),
    ("Unit tests on {} with cc {} and mode {}", "Unit tests", ("os", "cc", "mode")),
    ("unit: [{}, {}, {}]", "unit", ("os", "compiler", "build")),
    ("unit (host={}, tool={}, opt={})", "unit", ("host", "tool", "opt")),
    ("{}_{}_{}", None, ("os", "compiler", "build")),
])
def test_namings(cidash, template, family, axes):
    grid = list(itertools.product(["ubuntu-24.04", "macos-15"], ["gcc-13", "clang"],
                                  ["Debug", "Release"]))
    found = infer(cidash, [template.format(*cell) for cell in grid] + ["lint"])
    assert found.pop("lint") == ("lint", {})
    names = {template.format(*cell): cell for cell in grid}
    assert found == {name: (family or name, dict(zip(axes, cell))) for name, cell in names.items()}


def test_labels_name_their_axes(cidash):
    found = infer(cidash, ["Test Ruby 3.2 on bigbox", "Test Ruby 3.3 on smallbox",
                           "Test Ruby 3.3 on bigbox", "Docs (Sphinx 7, html)",
                           "Docs (Sphinx 7, pdf)", "Scan (rust)"])
    assert found["Scan (rust)"] == ("Scan", {"variant": "rust"})
    assert found["Test Ruby 3.3 on smallbox"] == ("Test", {"ruby": "3.3", "variant": "smallbox"})
    assert found["Docs (Sphinx 7, html)"] == ("Docs", {"sphinx": "7", "variant": "html"})


def test_axes_of_one_kind_are_named_in_words(cidash):
    found = infer(cidash, [f"up ({old}, {new}, {switch})" for old in ("centos-7", "centos-8")
                           for new in ("rocky-9", "alma-9") for switch in ("true", "false")])
    assert found["up (centos-7, alma-9, true)"][1] == {
        "os": "centos-7", "second os": "alma-9", "option": "true"}


@pytest.mark.parametrize("template, family", [
    ("All / soak ({0}) / soak ({0})", "All / soak"), ("All / soak ({0}) / {0}", "All / soak"),
    ("soak ({0}, {0})", "soak"), ("soak ({0}, {0}.toml)", "soak")])
def test_a_repeated_value_is_one_axis(cidash, template, family):
    parts = ["disk", "net", "clock"]
    assert infer(cidash, map(template.format, parts)) == {
        template.format(part): (family, {"variant": part}) for part in parts}


def test_axes_that_always_agree_are_one(cidash):
    found = infer(cidash, [f"b ({pair}, {build})" for pair in ("gcc, g++", "clang, clang++")
                           for build in ("Debug", "Release")]
                  + [f"c ({pair}, {size})" for pair in ("macos, arm64", "linux, x64")
                     for size in ("tiny", "huge")]
                  + ["d (linux, gcc)", "d (windows, msvc)"])
    assert found["b (gcc, g++, Debug)"][1] == {"compiler": "gcc", "build": "Debug"}
    assert found["c (macos, arm64, tiny)"][1] == {"os": "macos", "variant": "tiny"}
    assert found["d (linux, gcc)"][1] == {"os": "linux", "compiler": "gcc"}


@pytest.mark.parametrize("template, gap", [("{}", "-"), ("Soak {}", " "), ("soak ({})", ", ")])
def test_a_kind_of_value_has_one_axis_wherever_it_stands(cidash, template, gap):
    rows = [{"os": "linux", "arch": "arm64"}, {"os": "linux", "compiler": "gcc"},
            {"compiler": "clang", "sanitizer": "tsan"},
            {"os": "windows", "arch": "x64", "compiler": "msvc"}]
    expected = {template.format(gap.join(row.values())): row for row in rows}
    assert {name: axes for name, (_, axes) in infer(cidash, expected).items()} == expected


def test_a_plain_word_has_one_axis_wherever_it_stands(cidash):
    found = infer(cidash, ["s (oak, tiny)", "s (oak, huge)", "s (tiny, wet)", "s (elm, huge)",
                           "linux-gcc", "linux-clang", "linux-gcc-nolibc", "linux-docs",
                           "Soak linux gcc", "Soak macos", "Soak linux clang slow"])
    assert found["s (tiny, wet)"][1]["second variant"] == "tiny"
    assert found["s (oak, tiny)"][1]["second variant"] == "tiny"
    assert found["linux-gcc-nolibc"][1] == {"os": "linux", "compiler": "gcc", "variant": "nolibc"}
    assert found["Soak linux clang slow"] == (
        "Soak", {"os": "linux", "compiler": "clang", "variant": "slow"})
    assert found["linux-docs"] == ("linux-docs", {})


@pytest.mark.parametrize("gap", " -")
def test_unknown_words_need_a_grid(cidash, gap):
    grid = [gap.join(["Soak", fruit, size]) for fruit in ("pear", "plum")
            for size in ("huge", "tiny")]
    found = infer(cidash, grid + ["Create tag", "Create branch"])
    assert found[grid[-1]] == ("Soak", {"variant": "plum", "second variant": "tiny"})
    assert found["Create tag"] == ("Create tag", {})


def test_what_is_no_matrix(cidash):
    names = ["Smoke (quick look)", "Build and test", "Build and deploy", "release", "linux",
             "flake8", "e2e", "Database backup", "Database restore", "(", "a / ", "x (...",
             "job1", "job2", "k22_devkit", "k64_devkit",
             "31415926535"]
    assert infer(cidash, names) == {name: (name, {}) for name in names}


def test_a_base_keeps_its_own_words_and_brackets(cidash):
    found = infer(cidash, ["Pack - Linux (zip, 1)", "Pack - Windows (zip, 1)",
                           "VM (32 bit) (ubuntu-22.04, 8)"])
    assert [found[name][0] for name in sorted(found)] == [
        "Pack - Linux", "Pack - Windows", "VM (32 bit)"]


def test_short_rows_line_up_with_long_ones(cidash):
    found = infer(cidash, ["b (linux, extra, Debug, gcc)", "b (linux, Release, clang)", "b (icx)"])
    assert found["b (linux, Release, clang)"][1] == {
        "os": "linux", "build": "Release", "compiler": "clang"}
    assert found["b (icx)"][1] == {"compiler": "icx"}


def test_cut_names(cidash):
    flags = "-DWITH_" + "VERY_" * 30
    names = [f"b (linux, {mode}, {flags}"[:97] + "..." for mode in ("Debug", "Release")]
    found = infer(cidash, names + names[:1])
    assert [found[name][1]["build"] for name in names] == ["Debug", "Release"]
    assert len({found[name][1]["flags"] for name in names}) == 1
    assert cidash.value("SELECT COUNT(DISTINCT series) FROM jobs") == 3


def test_unexpanded_names_have_no_axes(cidash):
    found = infer(cidash, ["t (a)", "t (b)"], ["t (${{ matrix.x }})", "Pack on ${{ matrix.os }}"])
    assert found["t (${{ matrix.x }})"] == ("t", {})
    assert found["Pack on ${{ matrix.os }}"] == ("Pack", {})


@pytest.mark.parametrize("template, ids", [
    ("lib / {} / unit ({{}})", ["q.A", "q.Bx", "q.7"]),
    ("unit ({{}}, {})", ["3fa9c1d", "77e01bb", "0412986"]),
    ("unit {} ({{}})", ["2024-03-01", "2024-03-02", "2024-03-03"]),
    ("unit {} ({{}})", ["311", "312", "315", "320", "321"]),
])
def test_a_series_survives_its_ids(cidash, template, ids):
    found = infer(cidash, *([template.format(one).format(system) for system in ("linux", "macos")]
                            for one in ids))
    assert cidash.column("SELECT COUNT(*) FROM jobs GROUP BY series") == [len(ids)] * 2
    assert {value for _, axes in found.values() for value in axes.values()} == {"linux", "macos"}


def test_values_that_look_like_ids_stay_apart(cidash):
    names = ["rust (nightly-2023-01-05)", "rust (nightly-2024-02-06)", "sort (10000000)",
             "sort (20000000)"]
    found = infer(cidash, names, names[::-1])
    assert sorted(cidash.rows("SELECT DISTINCT name, series FROM jobs")) == [
        (name, f"CI / {name}") for name in names]
    assert found["sort (20000000)"] == ("sort", {"variant": "20000000"})


def test_jobs_of_one_run_never_share_a_series(cidash):
    infer(cidash, *([f"Deploy {night}abc123"] for night in range(6)),
          ["Deploy 7abc123", "Deploy 8abc123", "a / q.A / ${{ x }}", "a / q.B / ${{ x }}"])
    assert cidash.rows("SELECT series, COUNT(*) FROM jobs GROUP BY 1 ORDER BY 1") == [
        ("CI / Deploy {id}", 7), ("CI / Deploy {id} ~2", 1),
        ("CI / a / {id} / ${{ x }}", 1), ("CI / a / {id} / ${{ x }} ~2", 1)]


def test_files_name_their_jobs(cidash):
    for name in ("linux", "windows", "ubuntu-22.04-gcc"):
        cidash.write(f"logs/2024-03-01/{name}.xml", junit({"a": "pass"}))
    cidash.ingest("logs")
    assert {name: axes for name, (_, axes) in cells(cidash).items()} == {
        "linux": {"os": "linux"}, "windows": {"os": "windows"},
        "ubuntu-22.04-gcc": {"os": "ubuntu-22.04", "compiler": "gcc"}}


def test_patterns_override(cidash):
    cidash.write("cidash.ini", "[axes]\nsoak = ^s\\.(?<board>[a-z]+)(?<rev>\\d)~(?<id>\\w+)$\n")
    found = infer(cidash, ["s.pine1~aa", "s.oak2~ab", "t (linux, 1)"], ["s.pine1~zz"])
    assert found["s.oak2~ab"] == ("soak", {"board": "oak", "rev": "2"})
    assert found["t (linux, 1)"][0] == "t"
    assert cidash.value("SELECT COUNT(DISTINCT series) FROM jobs") == 3


def test_a_bad_pattern_is_named(cidash):
    cidash.write("cidash.ini", "[axes]\nsoak = (?<board\n")
    Nightly(cidash).run(0, job("a"))
    assert "soak" in cidash.run("ingest", "logs", status=1).stderr
