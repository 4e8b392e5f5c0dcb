-- Runs and jobs as assembled from the records, and the public views over them (docs/sql.md).
-- store/macros.h explains the words that start with a dollar sign.

-- One attempt. `lineage` is shared by the attempts of a run, and `fingerprint` covers their records.
--
-- An `id` is a hash, and the same in every history. A `key` is a running number that ties these
-- tables together: a run has one, and its jobs have the next, up to `last_key`. So a new run is
-- written at the end of each table, and its jobs are found without an index.
CREATE TABLE run (
    key INTEGER PRIMARY KEY,
    last_key INTEGER, id INTEGER,
    lineage INTEGER, fingerprint INTEGER, workflow_id INTEGER, label TEXT, batch INTEGER,
    project TEXT, service_id TEXT, workflow STRING_ID, workflow_file STRING_ID, title STRING_ID,
    event STRING_ID, branch STRING_ID, base_branch STRING_ID, default_branch STRING_ID,
    commit_sha STRING_ID, actor STRING_ID, url STRING_ID, project_url STRING_ID, number INTEGER,
    attempt INTEGER, pull_request INTEGER, from_fork INTEGER, is_private INTEGER, status INTEGER,
    started_at REAL, duration REAL, status_reason TEXT, gap STRING_ID, stated_status INTEGER,
    project_id INTEGER, first_project STRING_ID, jobs_listed INTEGER, sequence TEXT, arrival INTEGER,
    modified REAL, is_reused INTEGER, dated_by_contents INTEGER, holds INTEGER
);
CREATE UNIQUE INDEX run_by_id ON run (id);
CREATE INDEX run_by_lineage ON run (lineage);
CREATE INDEX run_by_service_id ON run (service_id);

-- A run's jobs are in the natural order of their names. `holds` joins the `uses` of a job's parts.
CREATE TABLE job (
    key INTEGER PRIMARY KEY,
    run_key INTEGER, id INTEGER, cell_id INTEGER, set_id INTEGER, holds INTEGER,
    service_id STRING_ID, name STRING_ID, runner STRING_ID, labels STRING_ID, url STRING_ID,
    summary TEXT, status INTEGER,
    cancel_reason INTEGER, started_at REAL, queued REAL, duration REAL, time_limit REAL,
    status_reason STRING_ID, trouble STRING_ID, vouched INTEGER, only_figures INTEGER
);
CREATE UNIQUE INDEX job_by_id ON job (id);

-- Which details (Holds, in model/document.h) a job takes from which record, the most trusted first.
-- `owner` is the key of the job, or that of the run for annotations of no job.
CREATE TABLE part (
    owner INTEGER, rank INTEGER, record_id INTEGER, uses INTEGER, PRIMARY KEY (owner, rank)
) WITHOUT ROWID;

-- Where each file went, by which rules (placing/rules.h), and the layout that was inferred for it.
-- A copy, or a file that belongs to no run, has the run 0.
CREATE TABLE placement (
    run_key INTEGER, source_id INTEGER, job_key INTEGER, run_rule INTEGER, job_rule INTEGER,
    layout TEXT,
    PRIMARY KEY (run_key, source_id)
) WITHOUT ROWID;
CREATE TABLE placing_rule (id INTEGER PRIMARY KEY, name TEXT, meaning TEXT);

-- A name that stored tests go by in place of their own (store/test_aliases.h). `tests` has their ids
-- as varints, each less the one before. Those that ever failed have a row too, for plain SQL.
CREATE TABLE test_alias (
    id INTEGER PRIMARY KEY, tests BLOB, suite TEXT, name TEXT, is_changing INTEGER
);
CREATE TABLE failed_alias (test_id INTEGER PRIMARY KEY, alias_id INTEGER);

-- What the runs that were placed have shown (placing/precedents.h).
CREATE TABLE precedent (key INTEGER PRIMARY KEY, value INTEGER);

-- What placing found doubtful (model/account.h).
CREATE TABLE remark (text TEXT, setting TEXT, is_warning INTEGER);

-- A job name within a workflow, and its place in the matrix. Nightly mails state their own axes.
CREATE TABLE cell (
    id INTEGER PRIMARY KEY,
    hash INTEGER, workflow_id INTEGER, workflow TEXT, name TEXT, ordinal INTEGER, axes_stated INTEGER,
    family TEXT, series TEXT
);
CREATE INDEX cell_by_workflow ON cell (workflow_id, name);

CREATE TABLE cell_axis (
    cell_id INTEGER, position INTEGER, axis TEXT, value TEXT, PRIMARY KEY (cell_id, position)
) WITHOUT ROWID;

-- Steps towards the public views.

-- The first condition leads from a job to its run, and the second from a run to its jobs.
CREATE VIEW job_in_run AS
SELECT job.*, run.id AS run_id
FROM job JOIN run ON run.key = run_key AND job.key BETWEEN run.key AND last_key;

CREATE VIEW job_part AS SELECT job.id AS job_id, part.* FROM job JOIN part ON owner = job.key;

CREATE VIEW job_failure (job_id, test_id, message_id) AS
SELECT job.id, test_id, message_id FROM job JOIN failed_result USING (set_id);

-- What each claim says of its run, where that can show a rename.
CREATE VIEW naming_run AS
SELECT source_id, stated_run.* FROM (
    SELECT source_id, stated_run_id FROM record WHERE source_id > 0 UNION ALL
    SELECT source_id, stated_run_id FROM sighting JOIN record USING (source_id)
) JOIN stated_run ON id = stated_run_id WHERE run_workflow_file NOT NULL OR run_project_id NOT NULL;

CREATE VIEW kept_table AS
SELECT name FROM own_object WHERE kept AND type = 'table' AND name <> 'own_object';

-- The API repeats some of a log's annotations.
CREATE VIEW owned_annotation AS
SELECT owner, rank, annotation.* FROM part JOIN annotation USING (record_id)
WHERE uses & $HOLDS_ANNOTATIONS AND NOT EXISTS (
    SELECT 1 FROM part AS better JOIN annotation AS other USING (record_id)
    WHERE better.owner = part.owner AND better.rank < part.rank AND better.uses & $HOLDS_ANNOTATIONS
      AND other.message = annotation.message);

-- A record has each key once, and the most trusted record gives its value.
CREATE VIEW job_variable AS
SELECT owner, rank, variable.* FROM part JOIN variable USING (record_id)
WHERE uses & $HOLDS_ENVIRONMENT AND NOT EXISTS (
    SELECT 1 FROM part AS better JOIN variable AS other USING (record_id)
    WHERE better.owner = part.owner AND better.rank < part.rank
      AND better.uses & $HOLDS_ENVIRONMENT AND other.key = variable.key);

-- An excerpt has the key 0 where its log shows no sign of failure. It needs a job that has ended.
CREATE VIEW job_excerpt AS
SELECT owner, rank, excerpt.* FROM part JOIN excerpt USING (record_id)
WHERE uses & $HOLDS_EXCERPTS AND (excerpt.key <> 0 OR EXISTS (
    SELECT 1 FROM job
    WHERE job.key = owner AND job.status NOT IN ($STATUS_UNKNOWN, $STATUS_RUNNING)));

-- A pasted page names no project, and is the same pull request as one with its number and title.
CREATE VIEW best_pull_request AS
WITH known AS (
    SELECT *, coalesce(project, (SELECT min(project) FROM pull_request AS other
                                 WHERE other.number = own.number AND other.title = own.title)) AS owner
    FROM pull_request AS own JOIN source ON source.id = source_id
), ranked AS (
    SELECT *, row_number() OVER (
        PARTITION BY owner, number
        ORDER BY state = 'merged' DESC, authority DESC, updated_at DESC, files IS NULL,
                 state = 'open', path, seen DESC, content) AS rank
    FROM known
)
SELECT owner AS project, number, title, state, body, url, merge_commit, files, merged_at, updated_at,
       disables_tests, authority
FROM ranked WHERE rank = 1;

CREATE VIEW named_test AS
SELECT test.id, iif(test_alias.name IS NULL, test.suite, test_alias.suite) AS suite,
       coalesce(test_alias.name, test.name) AS name
FROM test LEFT JOIN failed_alias ON test_id = test.id LEFT JOIN test_alias ON test_alias.id = alias_id;

CREATE VIEW layout_usage AS
SELECT layout AS name, NULL AS meaning, count(*) AS files, max(path) AS example
FROM placement JOIN source ON source.id = source_id WHERE layout NOT NULL GROUP BY layout;

CREATE VIEW rule_usage AS
SELECT placing_rule.id, name, meaning, files, example FROM placing_rule JOIN (
    SELECT rule, count(DISTINCT path) AS files, max(path) AS example
    FROM (SELECT source_id, run_rule AS rule FROM placement UNION ALL
          SELECT source_id, job_rule FROM placement WHERE job_rule NOT NULL)
    JOIN source ON source.id = source_id GROUP BY rule
) ON rule = placing_rule.id;

CREATE VIEW placed_file AS
SELECT path, run.id AS run_id, job.id AS job_id, placement.run_key,
       (SELECT name FROM placing_rule WHERE id = run_rule) AS run_rule,
       (SELECT name FROM placing_rule WHERE id = job_rule) AS job_rule
FROM placement JOIN source ON source.id = source_id
LEFT JOIN run ON run.key = placement.run_key LEFT JOIN job ON job.key = job_key;

CREATE VIEW current_note AS
SELECT path, text, max(seen) FROM note JOIN source ON source.id = source_id GROUP BY path;

-- The public views.

CREATE VIEW runs AS
SELECT run.id, project, $TEXT(workflow) AS workflow, number, attempt, $TEXT(title) AS title,
       $TEXT(event) AS event, $TEXT(branch) AS branch, $TEXT(commit_sha) AS commit_sha,
       pull_request, $TEXT(actor) AS actor, $STATUS_NAME(status) AS status,
       strftime('%Y-%m-%dT%H:%M:%SZ', CAST(started_at AS INTEGER), 'unixepoch') AS started_at,
       round(duration, 3) AS duration_s, $LINK(url, service_id) AS url, service_id, label, status_reason
FROM run;

-- Subqueries cost nothing where their column is not asked for. A join would cost a search for each
-- row of whatever this view is joined with, such as all results.
CREATE VIEW jobs AS
SELECT job.id, run_id, $TEXT(job.name) AS name,
       (SELECT family FROM cell WHERE cell.id = cell_id) AS family,
       (SELECT series FROM cell WHERE cell.id = cell_id) AS series,
       $STATUS_NAME(status) AS status,
       $CANCEL_REASON_NAME(cancel_reason) AS cancel_reason,
       strftime('%Y-%m-%dT%H:%M:%SZ', CAST(started_at AS INTEGER), 'unixepoch') AS started_at,
       round(queued, 3) AS queued_s, round(duration, 3) AS duration_s,
       coalesce($TEXT(runner), $TEXT(labels)) AS runner, $LINK(url, service_id) AS url,
       (SELECT passed FROM result_set WHERE result_set.id = set_id) AS tests_passed,
       (SELECT failed FROM result_set WHERE result_set.id = set_id) AS tests_failed,
       (SELECT skipped FROM result_set WHERE result_set.id = set_id) AS tests_skipped,
       CASE WHEN holds & $HOLDS_EXCERPTS AND (status <> $STATUS_SUCCESS OR (
           SELECT failed FROM result_set WHERE result_set.id = set_id)) THEN coalesce(
           (SELECT text FROM chosen_excerpt WHERE job_id = job.id),
           (SELECT text FROM job_excerpt WHERE owner = job.key ORDER BY rank, position LIMIT 1))
       END AS excerpt,
       $TEXT(service_id) AS service_id, $TEXT(status_reason) AS status_reason
FROM job_in_run AS job;

CREATE VIEW job_axes AS
SELECT job.id AS job_id, axis, value FROM job JOIN cell_axis USING (cell_id);

CREATE VIEW steps AS
SELECT job_id, number, name, $STATUS_NAME(status) AS status,
       round($FIGURE, 3) AS duration_s
FROM job_part JOIN step_figures USING (record_id) JOIN step_label USING (list_id)
WHERE uses & $HOLDS_STEPS;

CREATE VIEW metrics AS
SELECT job_id, suite, name, $FIGURE AS value, unit, $BETTER_NAME(better) AS better
FROM job_part JOIN metric_figures USING (record_id) JOIN metric_label USING (list_id)
WHERE uses & $HOLDS_METRICS;

CREATE VIEW kept_logs AS
SELECT job_id, CAST(sqlar_uncompress(substr(packed, 2), size) AS TEXT) AS text
FROM job_part JOIN kept_log USING (record_id) WHERE uses & $HOLDS_EXCERPTS;

CREATE VIEW annotations AS
SELECT (SELECT run.id FROM run WHERE run.key = coalesce(run_key, owner)) AS run_id, job.id AS job_id,
       $LEVEL_NAME(level) AS level, message, file, line
FROM owned_annotation LEFT JOIN job ON job.key = owner;

CREATE VIEW diagnostics AS
SELECT job_id, $LEVEL_NAME(level) AS level, message, file, line
FROM job_part JOIN diagnostic USING (record_id) WHERE uses & $HOLDS_EXCERPTS;

CREATE VIEW environment AS
SELECT job.id AS job_id, job_variable.key, value, overridden
FROM job JOIN job_variable ON owner = job.key;

CREATE VIEW pull_requests AS
SELECT number, title, state,
       strftime('%Y-%m-%dT%H:%M:%SZ', CAST(merged_at AS INTEGER), 'unixepoch') AS merged_at,
       body, disables_tests, url, project
FROM best_pull_request;

CREATE VIEW placements AS
SELECT path, run_id, job_id, run_rule, job_rule FROM placed_file;

-- A damaged file is no longer listed once a later version has taken its place.
CREATE VIEW listed_source AS
SELECT path, format, status, message, seen, content
FROM source
WHERE source.status <> $SOURCE_PRUNED AND NOT (source.status = $SOURCE_PARTIAL AND EXISTS (
    SELECT 1 FROM source AS later
    WHERE later.place = source.place AND later.origin IS source.origin
      AND later.history IS source.history AND later.seen > source.seen));

CREATE VIEW sources AS
SELECT path, format, $SOURCE_STATUS_NAME(status) AS status, message
FROM listed_source ORDER BY path, seen, content;
