-- What the files said: the part of a history that cannot be made again. Moments are seconds since 1970,
-- and enumerations are those of model/facts.h. A column of the type STRING_ID refers to the table
-- `string`. Each blob starts with its version. docs/contributing/history-format.md says how to change
-- this file.

-- Fingerprints of what the derived tables were made from, and the date of the last prune.
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- The tables, views and indexes that cidash made. All others are the user's. Those that are not
-- `kept` are dropped and derived again when the program changes.
CREATE TABLE own_object (name TEXT PRIMARY KEY, type TEXT, kept INTEGER) WITHOUT ROWID;

-- Text that many rows repeat, such as the name of a job or a branch (store/strings.h).
CREATE TABLE string (id INTEGER PRIMARY KEY, text TEXT);

-- One version of one file (model/source.h).
CREATE TABLE source (
    id INTEGER PRIMARY KEY,
    path TEXT,
    option_workflow TEXT, option_run TEXT, option_job TEXT, option_commit TEXT, option_branch TEXT,
    place INTEGER, content INTEGER, origin INTEGER, history INTEGER, batch INTEGER, seen INTEGER,
    modified REAL, reader_version INTEGER, own_formats INTEGER,
    format TEXT, status INTEGER, message TEXT
);
CREATE INDEX source_by_place ON source (place);

-- A command found this file written again with the same content (model/source.h).
CREATE TABLE sighting (
    source_id INTEGER, batch INTEGER, PRIMARY KEY (source_id, batch)
) WITHOUT ROWID;

-- How each file on disk looked when it was last read, and by which readers, so that it need not be
-- opened again.
CREATE TABLE file_stamp (
    place INTEGER PRIMARY KEY,
    stamp INTEGER, modified REAL, readers INTEGER, understood INTEGER, damaged INTEGER
);

-- A source's statement about one run or job (model/document.h). Ids are never used twice, since a
-- run is assembled again only when the ids of its records change. `holds` tells which of the tables
-- below have rows for it.
--
-- Where a service lists the jobs of a run, the first job's record stands for the whole list. The
-- `followers` after it have the next ids, and neither a source nor a stated run of their own.
CREATE TABLE record (
    id INTEGER PRIMARY KEY,
    source_id INTEGER, followers INTEGER, holds INTEGER, kind INTEGER, authority INTEGER, status_stated INTEGER,
    name_hint STRING_ID, updated_at REAL, stated_run_id INTEGER,
    job_service_id STRING_ID, job_name STRING_ID, job_runner STRING_ID, job_labels STRING_ID,
    job_url STRING_ID, job_summary TEXT, job_status INTEGER, job_cancel_reason INTEGER,
    job_started_at REAL, job_queued REAL, job_duration REAL, job_time_limit REAL
);
CREATE INDEX record_by_source ON record (source_id) WHERE source_id NOT NULL;

-- What a record says of its run. Neighbours that say the same share a row.
CREATE TABLE stated_run (
    id INTEGER PRIMARY KEY,
    run_project STRING_ID, run_service_id STRING_ID, run_workflow STRING_ID,
    run_project_id INTEGER,
    run_workflow_file STRING_ID, run_title STRING_ID, run_event STRING_ID, run_branch STRING_ID,
    run_base_branch STRING_ID, run_default_branch STRING_ID, run_commit_sha STRING_ID,
    run_actor STRING_ID, run_url STRING_ID, run_project_url STRING_ID, run_number INTEGER,
    run_attempt INTEGER, run_pull_request INTEGER, run_from_fork INTEGER, run_is_private INTEGER,
    run_status INTEGER, run_started_at REAL, run_duration REAL, run_jobs_missing INTEGER
);

-- A record's details, each in the file's order.
CREATE TABLE annotation (
    record_id INTEGER, position INTEGER, level INTEGER, message TEXT, file TEXT, line INTEGER,
    PRIMARY KEY (record_id, position)
) WITHOUT ROWID;

CREATE TABLE diagnostic (
    record_id INTEGER, position INTEGER, level INTEGER, message TEXT, file TEXT, line INTEGER,
    PRIMARY KEY (record_id, position)
) WITHOUT ROWID;

CREATE TABLE variable (
    record_id INTEGER, position INTEGER, key TEXT, value TEXT, overridden INTEGER,
    PRIMARY KEY (record_id, position)
) WITHOUT ROWID;

CREATE TABLE excerpt (
    record_id INTEGER, position INTEGER, text TEXT, key INTEGER, PRIMARY KEY (record_id, position)
);

CREATE TABLE noise (
    record_id INTEGER, position INTEGER, key INTEGER, PRIMARY KEY (record_id, position)
) WITHOUT ROWID;

CREATE TABLE attachment (
    record_id INTEGER, position INTEGER, suite TEXT, name TEXT, path TEXT,
    PRIMARY KEY (record_id, position)
) WITHOUT ROWID;

-- Details that are the same in most runs but for one figure each (store/figures.h). Records share
-- a list of labels, and keep only their figures.
CREATE TABLE label_list (id INTEGER PRIMARY KEY, hash INTEGER);
CREATE INDEX label_list_by_hash ON label_list (hash);

CREATE TABLE step_label (
    list_id INTEGER, position INTEGER, number INTEGER, name TEXT, status INTEGER,
    PRIMARY KEY (list_id, position)
) WITHOUT ROWID;
CREATE TABLE step_figures (
    record_id INTEGER, part INTEGER, list_id INTEGER, packed BLOB, PRIMARY KEY (record_id, part)
) WITHOUT ROWID;

CREATE TABLE metric_label (
    list_id INTEGER, position INTEGER, suite TEXT, name TEXT, unit TEXT, better INTEGER,
    PRIMARY KEY (list_id, position)
) WITHOUT ROWID;
CREATE TABLE metric_figures (
    record_id INTEGER, part INTEGER, list_id INTEGER, packed BLOB, PRIMARY KEY (record_id, part)
) WITHOUT ROWID;

-- The failing step's log of a recent failed job, deflated (store/kept_logs.h). `size` is that of
-- its text.
CREATE TABLE kept_log (record_id INTEGER PRIMARY KEY, size INTEGER, packed BLOB);

-- Which lines the latest passing log of each cell had (model/line_filter.h).
CREATE TABLE line_filter (record_id INTEGER PRIMARY KEY, packed BLOB);

-- The name of each test, once, in blocks (store/test_names.c). Those that ever failed are rows too,
-- for plain SQL.
CREATE TABLE test_names (position INTEGER PRIMARY KEY, packed BLOB);
CREATE TABLE test (id INTEGER PRIMARY KEY, suite TEXT, name TEXT);

-- Each distinct message, once. Ids are never used twice, since findings remember messages by them.
CREATE TABLE message (id INTEGER PRIMARY KEY AUTOINCREMENT, hash INTEGER, text TEXT);
CREATE INDEX message_by_hash ON message (hash);

-- The results of one report or runner, packed as store/pack.h describes. A row for each would take
-- ten times the space. A set without a record is derived: it joins the several sets of one job.
-- The counts include the unnamed tests.
CREATE TABLE result_set (
    id INTEGER PRIMARY KEY,
    record_id INTEGER, format TEXT, from_console INTEGER, incomplete INTEGER,
    passed INTEGER, failed INTEGER, skipped INTEGER,
    unnamed_passed INTEGER, unnamed_failed INTEGER, unnamed_skipped INTEGER,
    list_id INTEGER, locations_id INTEGER
);
CREATE INDEX result_set_by_record ON result_set (record_id);

-- The id of a list is the hash of its content, so that sets with the same tests share it.
CREATE TABLE test_list (id INTEGER PRIMARY KEY, count INTEGER, packed BLOB);
CREATE TABLE location_list (id INTEGER PRIMARY KEY, count INTEGER, packed BLOB);
CREATE TABLE outcomes (set_id INTEGER PRIMARY KEY, packed BLOB);
CREATE TABLE durations (set_id INTEGER PRIMARY KEY, packed BLOB);

-- The failed results once more, as rows that plain SQL can read.
CREATE TABLE failed_result (
    set_id INTEGER, position INTEGER, test_id INTEGER, message_id INTEGER,
    PRIMARY KEY (set_id, position)
) WITHOUT ROWID;

CREATE TABLE pull_request (
    source_id INTEGER, position INTEGER, project TEXT, number INTEGER, title TEXT, state TEXT,
    body TEXT, url TEXT, merge_commit TEXT, files TEXT, merged_at REAL, updated_at REAL,
    disables_tests INTEGER, authority INTEGER,
    PRIMARY KEY (source_id, position)
);
CREATE INDEX pull_request_by_number ON pull_request (number);

CREATE TABLE note (source_id INTEGER PRIMARY KEY, text TEXT);

-- One-way digests of values that a file showed to be secret, to hide them elsewhere (store/scrub.h).
CREATE TABLE known_secret (
    digest INTEGER PRIMARY KEY, sieve INTEGER, length INTEGER, batch INTEGER
);

-- The runs that `prune` dropped, by the id that all attempts share.
CREATE TABLE pruned_run (id INTEGER PRIMARY KEY, project TEXT, service_id TEXT);
CREATE INDEX pruned_run_by_service_id ON pruned_run (service_id);

-- What a local clone said (model/repository.h). `checkout` has one row at most, whose `files` are
-- deflated from `size` bytes. A range's id is the hash of its ends.
CREATE TABLE checkout (
    hash INTEGER, project TEXT, codeowners_path TEXT, codeowners TEXT, size INTEGER, files BLOB
);
CREATE TABLE commit_range (id INTEGER PRIMARY KEY, head TEXT, state INTEGER);
CREATE TABLE range_commit (
    range_id INTEGER, position INTEGER, sha TEXT, author TEXT, subject TEXT, files TEXT,
    PRIMARY KEY (range_id, position)
);
