-- What findings/findings.h derives from the history. docs/findings.md describes the views.
-- Each save replaces these tables, but for message_shape, which only grows.

-- The excerpt that stands for a job, where that is not its first.
CREATE TABLE chosen_excerpt (job_id INTEGER PRIMARY KEY, text TEXT NOT NULL);

-- Each job with a failure. `project` is a small number that means something in these tables only.
-- `message` and `group_id` are set where the job failed and no test did.
CREATE TABLE failed_job (
    job_id INTEGER PRIMARY KEY,
    project INTEGER NOT NULL,
    message TEXT,
    group_id INTEGER
);

-- The hash of each message without its particulars (model/mask.h), which spares reading it again.
CREATE TABLE message_shape (message_id INTEGER PRIMARY KEY, shape INTEGER NOT NULL);

-- The group of the messages of each shape, where they name a cause.
CREATE TABLE shape_group (
    shape INTEGER NOT NULL,
    project INTEGER NOT NULL,
    group_id INTEGER NOT NULL,
    PRIMARY KEY (shape, project)
) WITHOUT ROWID;

-- The group of a test's other failures.
CREATE TABLE test_group (
    name TEXT NOT NULL,
    suite TEXT NOT NULL, -- '' for none
    project INTEGER NOT NULL,
    group_id INTEGER NOT NULL,
    PRIMARY KEY (name, suite, project) ON CONFLICT IGNORE
) WITHOUT ROWID;

CREATE VIEW failures AS
SELECT f.job_id, t.suite, t.name, m.text AS message,
       coalesce((SELECT group_id FROM message_shape s JOIN shape_group g USING (shape)
                 WHERE s.message_id = f.message_id AND g.project = j.project),
                (SELECT group_id FROM test_group g
                 WHERE g.name = t.name AND g.suite = coalesce(t.suite, '')
                   AND g.project = j.project)) AS group_id
FROM job_failure f
JOIN named_test t ON t.id = f.test_id
LEFT JOIN message m ON m.id = f.message_id
LEFT JOIN failed_job j ON j.job_id = f.job_id
UNION ALL
SELECT job_id, NULL, NULL, message, group_id FROM failed_job WHERE group_id IS NOT NULL;

CREATE TABLE failure_group (
    id INTEGER NOT NULL,
    project TEXT,
    title TEXT NOT NULL,
    failures INTEGER NOT NULL,
    tests INTEGER NOT NULL,
    runs INTEGER NOT NULL,
    retries INTEGER NOT NULL
);

CREATE VIEW failure_groups AS SELECT * FROM failure_group;

-- A try that named a cause, and after which its test passed in the same job.
CREATE TABLE retried_failure (
    job_id INTEGER NOT NULL,
    suite TEXT,
    name TEXT NOT NULL,
    message_id INTEGER,
    group_id INTEGER NOT NULL
);

CREATE VIEW retried_failures AS
SELECT job_id, suite, name, (SELECT text FROM message WHERE id = message_id) AS message, group_id
FROM retried_failure;

-- A test that failed in its cell's latest job or, where `name` is NULL, a job that failed by itself.
CREATE TABLE open_failure (
    workflow TEXT,
    series TEXT,
    suite TEXT,
    name TEXT,
    kind TEXT NOT NULL,
    streak INTEGER NOT NULL,
    chance_lasting REAL,
    project TEXT,
    branch TEXT,
    job_id INTEGER NOT NULL,
    group_id INTEGER NOT NULL,
    incident_id INTEGER
);

CREATE VIEW open_failures AS SELECT * FROM open_failure;

CREATE TABLE branch_state (
    project TEXT,
    name TEXT,
    is_default INTEGER NOT NULL,
    status TEXT NOT NULL,
    status_reason TEXT NOT NULL,
    jobs INTEGER NOT NULL,
    failing_jobs INTEGER NOT NULL
);

CREATE VIEW branches AS SELECT * FROM branch_state;

CREATE TABLE outage (
    job_id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    tests INTEGER NOT NULL,
    group_id INTEGER,
    project TEXT,
    branch TEXT
);

CREATE VIEW outages AS SELECT * FROM outage;

-- A flaky test or, where `name` is NULL, a flaky family of jobs. Rows are in the order of rank.
CREATE TABLE flake (
    suite TEXT,
    name TEXT,
    evidence TEXT NOT NULL,
    failures INTEGER NOT NULL,
    executions INTEGER NOT NULL,
    confined_to TEXT NOT NULL,
    last_seen TEXT,
    project TEXT,
    runs_spoiled INTEGER NOT NULL,
    broken_now INTEGER NOT NULL,
    group_id INTEGER,
    issue_url TEXT,
    workflow TEXT,
    family TEXT,
    branch TEXT,
    trend TEXT NOT NULL,
    quiet_runs INTEGER NOT NULL
);

CREATE VIEW flaky_tests AS
SELECT suite, name, evidence, failures, executions, confined_to, last_seen, project, runs_spoiled,
       broken_now, group_id, issue_url, branch, trend, quiet_runs
FROM flake WHERE name IS NOT NULL;

CREATE VIEW flaky_jobs AS
SELECT workflow, family, evidence, failures, executions, confined_to, last_seen, project,
       runs_spoiled, broken_now, group_id, issue_url, branch, trend, quiet_runs
FROM flake WHERE name IS NULL;

CREATE TABLE breakage (
    workflow TEXT,
    suite TEXT,
    name TEXT,
    last_good_commit TEXT,
    first_bad_commit TEXT,
    fixed_commit TEXT,
    confined_to TEXT NOT NULL,
    incident_id INTEGER NOT NULL,
    project TEXT,
    id INTEGER NOT NULL,
    family TEXT,
    is_open INTEGER NOT NULL,
    last_good_run_id INTEGER,
    first_bad_run_id INTEGER NOT NULL,
    fixed_run_id INTEGER,
    failures INTEGER NOT NULL,
    runs INTEGER NOT NULL,
    cells INTEGER NOT NULL,
    group_id INTEGER NOT NULL,
    issue_url TEXT,
    branch TEXT
);

CREATE VIEW breakages AS SELECT * FROM breakage;

CREATE TABLE incident (
    id INTEGER NOT NULL,
    project TEXT,
    title TEXT NOT NULL,
    is_open INTEGER NOT NULL,
    since TEXT,
    last_good_commit TEXT,
    first_bad_commit TEXT,
    fixed_commit TEXT,
    compare_url TEXT,
    confined_to TEXT NOT NULL,
    tests INTEGER NOT NULL,
    failures INTEGER NOT NULL,
    runs INTEGER NOT NULL,
    group_id INTEGER NOT NULL,
    issue_url TEXT,
    branch TEXT,
    cells INTEGER NOT NULL,
    pull_requests INTEGER NOT NULL,
    impact REAL NOT NULL,
    chance_lasting REAL
);

CREATE VIEW incidents AS SELECT * FROM incident;

CREATE TABLE incident_change (
    incident_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    before TEXT,
    after TEXT,
    cells INTEGER NOT NULL
);

CREATE VIEW incident_environment AS SELECT * FROM incident_change;

CREATE TABLE known_issue (
    path TEXT NOT NULL,
    title TEXT NOT NULL,
    url TEXT,
    failures INTEGER NOT NULL,
    problem TEXT,
    waive_until TEXT
);

CREATE VIEW known_issues AS SELECT * FROM known_issue;
