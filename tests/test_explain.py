"""`cidash explain`, the Sources page, and the warnings about a layout."""

from archives import report


def write_nights(cidash):
    for day in (1, 2):
        for job in ("linux", "windows"):
            cidash.write(f"logs/{job}/2024-05-0{day}/junit.xml", report())
    cidash.write("logs/windows/2024-05-02/more.xml", "")
    cidash.write("logs/logo.png", b"\x89PNG\0")


def test_explain_tells_the_layout_and_stores_nothing(cidash):
    write_nights(cidash)
    said = cidash.run("explain", "logs").stdout
    for line in ("2 runs and 4 jobs in 1 workflow", "{job}/{run}", "date: A name holds a date",
                 "junit: 8 passed, 0 failed", 'Job "windows": unknown. The file more.xml',
                 "linux/2024-05-02/junit.xml (date, folder)", "logo.png: ", "more.xml: empty"):
        assert line in said
    assert [path.name for path in cidash.folder.iterdir()] == ["logs"]


def test_explain_leaves_a_history_as_it_is(cidash):
    cidash.ingest("--run", 5, cidash.write("junit.xml", report()))
    before = (cidash.folder / "cidash.db").read_bytes()
    write_nights(cidash)
    assert "3 runs" in cidash.run("explain").stdout
    assert "2 runs and" in cidash.run("explain", "logs").stdout
    assert (cidash.folder / "cidash.db").read_bytes() == before


def test_sources_gives_the_same_account(cidash):
    write_nights(cidash)
    cidash.run("build", "site")
    page = (cidash.folder / "site/sources.html").read_text()
    for text in ("{job}/{run}", "A name holds a date", "windows/2024-05-02/more.xml"):
        assert text in page
    assert cidash.rows("SELECT DISTINCT run_rule, job_rule FROM placements") == [("date", "folder")]


def test_a_doubt_comes_with_the_layout_that_settles_it(cidash):
    for name in ("try-out-1", "try-out-2"):
        cidash.write(f"results/{name}/linux/junit.xml", report())
    said = cidash.ingest("results").stderr
    assert "read as jobs of one run" in said and "layout = results/{run}/{job}" in said
    cidash.write("cidash.ini", "layout = results/{run}/{job}\n")
    assert "read as jobs" not in cidash.ingest("results").stderr
    assert cidash.rows("SELECT count(DISTINCT run_id), max(name) FROM jobs") == [(2, "linux")]


def test_settings_that_fit_nothing_are_named(cidash):
    cidash.write("cidash.ini", "layout = builds/{run}\ndefault_branch = main\n")
    said = cidash.ingest("--branch", "master", cidash.write("logs/7/linux/r.xml", report())).stderr
    assert "fits no file" in said and "layout = {run}/{job}" in said
    assert "matches no run" in said and "default_branch = master" in said


def test_jobs_that_never_come_back_are_implausible(cidash):
    for day in range(1, 7):
        for word in ("red", "blue"):
            cidash.write(f"logs/2024-05-0{day}/{word}{'abcdefg'[day]}/junit.xml", report())
    said = cidash.ingest("logs").stderr
    assert "12 of the 12 jobs" in said and "layout = */{run}" in said


def test_a_pruned_run_that_is_offered_again_is_named(cidash):
    for run in (1, 2):
        cidash.ingest(cidash.write(f"logs/{run}/linux/junit.xml", report()))
    assert "was pruned" not in cidash.run("prune", "--run", 2).stderr
    said = cidash.ingest(cidash.write("logs/2/windows/junit.xml", report())).stderr
    assert "2/windows/junit.xml belongs to a run that was pruned" in said
    assert cidash.value("SELECT count(*) FROM runs") == 1


def test_a_wrong_clock_does_not_get_a_new_run_pruned(cidash):
    cidash.ingest(cidash.write("logs/1/linux/junit.xml", report()))
    cidash.run("prune", "--before", "2020-01-01")
    cidash.ingest(cidash.write("logs/2/linux/junit.xml",
                               report().replace(" ", ' timestamp="2001-01-01T00:00:00" ', 1)))
    assert cidash.value("SELECT count(*) FROM runs") == 2
