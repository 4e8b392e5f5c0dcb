-- What findings/figures/ derives from the history. Each save replaces all of it. docs/figures.md
-- describes the views.

-- A step or a drift of a figure. `job_id` is the first job that left the old level.
CREATE TABLE figure_change (
    id INTEGER NOT NULL,
    is_drift INTEGER NOT NULL,
    project TEXT,
    workflow TEXT,
    branch TEXT,
    suite TEXT,
    name TEXT,
    unit TEXT,
    first_commit TEXT,
    last_commit_before TEXT,
    since TEXT,
    until TEXT,
    job_id INTEGER NOT NULL,
    level_before REAL,
    level_after REAL,
    is_worse INTEGER,
    confined_to TEXT NOT NULL,
    cells INTEGER NOT NULL,
    is_current INTEGER NOT NULL
);

CREATE VIEW metric_changes AS
SELECT suite, name, first_commit, since, level_before AS "before", level_after AS "after", is_worse,
       confined_to, unit, project, workflow, branch, id, last_commit_before, job_id, cells, is_current
FROM figure_change WHERE NOT is_drift;

CREATE VIEW metric_drifts AS
SELECT suite, name, since, until, level_before AS "before", level_after AS "after", is_worse,
       confined_to, unit, project, workflow, branch, id, cells, is_current
FROM figure_change WHERE is_drift;
