-- What the files said: the part of a history that cannot be made again. A change here needs a
-- migration in store.c. Moments are seconds since 1970; enumerations are those of model/facts.h.

-- Fingerprints of the code and settings behind the derived tables, and the date of the last prune.
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- One version of one file (model/source.h).
CREATE TABLE source (
    id INTEGER PRIMARY KEY,
    path TEXT,
    option_workflow TEXT, option_run TEXT, option_job TEXT, option_commit TEXT, option_branch TEXT,
    place INTEGER, content INTEGER, origin INTEGER, batch INTEGER, seen INTEGER,
    reader_version INTEGER, format TEXT, status INTEGER, message TEXT
);
CREATE INDEX source_by_place ON source (place);

-- How each file on disk looked when it was last read, so that it need not be opened again.
CREATE TABLE file_stamp (
    place INTEGER PRIMARY KEY, stamp INTEGER, understood INTEGER, damaged INTEGER
);

-- A source's statement about one run or job (model/document.h). Ids are never used twice, since a
-- run is assembled again only when the ids of its records change. `holds` tells which of the tables
-- below have rows for it.
CREATE TABLE record (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER, holds INTEGER, kind INTEGER, authority INTEGER, status_stated INTEGER,
    name_hint TEXT, updated_at REAL,
    run_project TEXT, run_service_id TEXT, run_workflow TEXT, run_title TEXT, run_event TEXT,
    run_branch TEXT, run_default_branch TEXT, run_commit_sha TEXT, run_actor TEXT, run_url TEXT,
    run_project_url TEXT, run_number INTEGER, run_attempt INTEGER, run_pull_request INTEGER,
    run_from_fork INTEGER, run_is_private INTEGER, run_status INTEGER, run_started_at REAL,
    run_duration REAL, run_jobs_missing INTEGER,
    job_service_id TEXT, job_name TEXT, job_runner TEXT, job_labels TEXT, job_url TEXT,
    job_summary TEXT, job_status INTEGER, job_cancel_reason INTEGER, job_started_at REAL,
    job_queued REAL, job_duration REAL, job_time_limit REAL
);
CREATE INDEX record_by_source ON record (source_id);

-- A record's details, each in the file's order.
CREATE TABLE step (
    record_id INTEGER, position INTEGER, number INTEGER, name TEXT, status INTEGER, duration REAL,
    PRIMARY KEY (record_id, position)
) WITHOUT ROWID;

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

-- The name of each test, once, in blocks (store/test_names.c). Those that ever failed are rows too,
-- for plain SQL.
CREATE TABLE test_names (position INTEGER PRIMARY KEY, packed BLOB);
CREATE TABLE test (id INTEGER PRIMARY KEY, suite TEXT, name TEXT);

-- Each distinct message, once.
CREATE TABLE message (id INTEGER PRIMARY KEY, hash INTEGER, text TEXT);
CREATE INDEX message_by_hash ON message (hash);

-- The results of one report or runner, packed as store/pack.h describes. A row for each would take
-- ten times the space. A set without a record is derived: it joins the several sets of one job.
-- The counts include the unnamed tests.
CREATE TABLE result_set (
    id INTEGER PRIMARY KEY,
    record_id INTEGER, format TEXT, from_console INTEGER, incomplete INTEGER,
    passed INTEGER, failed INTEGER, skipped INTEGER,
    unnamed_passed INTEGER, unnamed_failed INTEGER, unnamed_skipped INTEGER,
    list_id INTEGER
);
CREATE INDEX result_set_by_record ON result_set (record_id);

-- Its id is the hash of its content, so that sets with the same tests share it.
CREATE TABLE test_list (id INTEGER PRIMARY KEY, count INTEGER, packed BLOB);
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

-- The runs that `prune` dropped, by the id that all attempts share.
CREATE TABLE pruned_run (id INTEGER PRIMARY KEY, project TEXT, service_id TEXT);
CREATE INDEX pruned_run_by_service_id ON pruned_run (service_id);

-- The tables above. All others are dropped and made anew when their definitions change.
CREATE TABLE kept_table (name TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO kept_table SELECT name FROM sqlite_schema WHERE type = 'table';
