-- What findings/trends.h derives from the history. Each save replaces all of it, so these tables
-- hold their text as it is shown. docs/trends.md describes the views.

-- A lasting shift in the duration of a job, a step, a test or a queue. `job_id` is the first job
-- after it.
CREATE TABLE trend_change (
    id INTEGER NOT NULL,
    project TEXT,
    kind TEXT NOT NULL,
    suite TEXT,
    name TEXT,
    first_commit TEXT,
    before_s REAL,
    after_s REAL,
    confined_to TEXT NOT NULL,
    workflow TEXT,
    last_commit_before TEXT,
    since TEXT,
    job_id INTEGER NOT NULL,
    cells INTEGER NOT NULL,
    count_before INTEGER NOT NULL,
    count_after INTEGER NOT NULL,
    is_current INTEGER NOT NULL,
    step TEXT,
    branch TEXT,
    step_is_new INTEGER NOT NULL
);

CREATE VIEW timing_changes AS
SELECT kind, suite, name, first_commit, before_s, after_s, confined_to, project, id, workflow,
       last_commit_before, since, job_id, cells, count_before, count_after, is_current, step, branch,
       step_is_new
FROM trend_change;

-- A duration that changed over many runs. `until` is NULL while it goes on.
CREATE TABLE trend_drift (
    kind TEXT NOT NULL,
    suite TEXT,
    name TEXT,
    since TEXT,
    before_s REAL,
    after_s REAL,
    confined_to TEXT NOT NULL,
    project TEXT,
    id INTEGER NOT NULL,
    workflow TEXT,
    until TEXT,
    cells INTEGER NOT NULL,
    is_current INTEGER NOT NULL,
    step TEXT,
    branch TEXT
);

CREATE VIEW timing_drifts AS SELECT * FROM trend_drift;

-- A shift or a drift as one cell shows it. A drift has no commits.
CREATE TABLE trend_change_cell (
    change_id INTEGER NOT NULL,
    workflow TEXT,
    job TEXT,
    before_s REAL,
    after_s REAL,
    last_commit_before TEXT,
    first_commit TEXT
);

CREATE VIEW timing_cells AS SELECT * FROM trend_change_cell;

-- A series that is close to its time limit, or drifts toward it.
CREATE TABLE trend_limit (
    project TEXT,
    workflow TEXT,
    name TEXT,
    limit_s REAL,
    limit_assumed INTEGER NOT NULL,
    recent_s REAL,
    growth_s REAL,
    runs_left INTEGER,
    timeouts INTEGER NOT NULL
);

CREATE VIEW time_limit_warnings AS SELECT * FROM trend_limit;

-- A test that ran before and is skipped now. `job_id` is the first job that skipped it.
CREATE TABLE trend_disabled (
    suite TEXT,
    name TEXT NOT NULL,
    since TEXT,
    since_commit TEXT,
    confined_to TEXT NOT NULL,
    pull_request INTEGER,
    project TEXT,
    job_id INTEGER NOT NULL,
    age_days REAL,
    runs_skipped INTEGER NOT NULL,
    cells INTEGER NOT NULL,
    expected_failure INTEGER NOT NULL,
    reason TEXT,
    failures_before INTEGER NOT NULL,
    executions_before INTEGER NOT NULL,
    clean_runs_needed INTEGER,
    branch TEXT
);

CREATE VIEW disabled_tests AS SELECT * FROM trend_disabled;

-- A test that is marked as an expected failure, and passes now.
CREATE TABLE trend_unexpected_pass (
    suite TEXT,
    name TEXT NOT NULL,
    since TEXT,
    since_commit TEXT,
    confined_to TEXT NOT NULL,
    project TEXT,
    passes INTEGER NOT NULL,
    branch TEXT
);

CREATE VIEW unexpected_passes AS SELECT * FROM trend_unexpected_pass;

-- A test that no job names any more. `job_id` is the last job that did.
CREATE TABLE trend_vanished (
    suite TEXT,
    name TEXT NOT NULL,
    since TEXT,
    since_commit TEXT,
    project TEXT,
    job_id INTEGER NOT NULL,
    was_failing INTEGER NOT NULL,
    branch TEXT
);

CREATE VIEW vanished_tests AS SELECT * FROM trend_vanished;

CREATE TABLE trend_slow_test (
    suite TEXT,
    name TEXT NOT NULL,
    project TEXT,
    typical_s REAL,
    per_run_s REAL,
    cells INTEGER NOT NULL,
    slowest_job TEXT,
    slowest_s REAL
);

CREATE VIEW slowest_tests AS SELECT * FROM trend_slow_test;

-- The durations of a series, where `step` is NULL, or of one of its steps.
CREATE TABLE trend_duration (
    project TEXT,
    workflow TEXT,
    job TEXT,
    step TEXT,
    runs INTEGER NOT NULL,
    median_s REAL,
    p90_s REAL,
    latest_s REAL,
    runs_shared INTEGER,
    runs_last INTEGER,
    wait_median_s REAL,
    recent_s REAL
);

CREATE VIEW job_durations AS
SELECT project, workflow, job AS name, runs, median_s, p90_s, latest_s, runs_shared, runs_last,
       wait_median_s, recent_s
FROM trend_duration WHERE step IS NULL;

CREATE VIEW step_durations AS
SELECT project, workflow, job, step AS name, runs, median_s, p90_s, latest_s, recent_s
FROM trend_duration WHERE step IS NOT NULL;

-- What the window cost. `kind` is project, workflow, job or os, and each kind sums to the whole.
CREATE TABLE trend_cost (
    kind TEXT NOT NULL,
    project TEXT,
    workflow TEXT,
    name TEXT,
    jobs INTEGER NOT NULL,
    minutes INTEGER NOT NULL,
    price REAL,
    unpriced_minutes INTEGER NOT NULL,
    wasted_minutes INTEGER NOT NULL,
    wasted_price REAL,
    superseded_minutes INTEGER NOT NULL,
    flake_minutes INTEGER NOT NULL,
    rerun_minutes INTEGER NOT NULL,
    cancelled_minutes INTEGER NOT NULL,
    queue_median_s REAL,
    queue_p90_s REAL,
    run_time_s REAL,
    billed_minutes INTEGER NOT NULL
);

CREATE VIEW costs AS SELECT * FROM trend_cost;

-- What the jobs of all projects took in a week or a month. `period` says which.
CREATE TABLE trend_period (
    period TEXT NOT NULL,
    first_day TEXT NOT NULL,
    last_day TEXT NOT NULL,
    jobs INTEGER NOT NULL,
    run_time_s REAL,
    billed_minutes INTEGER NOT NULL,
    price REAL,
    run_median_s REAL
);

CREATE VIEW period_costs AS SELECT * FROM trend_period;
