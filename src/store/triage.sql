-- What findings/triage/ derives from the history. Each save replaces all of it. docs/triage.md
-- describes the views.

CREATE TABLE test_owner (suite TEXT, name TEXT, file TEXT, owner TEXT NOT NULL);

CREATE VIEW test_owners AS SELECT * FROM test_owner;

-- The range of commits behind an incident or a timing change, where a clone was asked about it.
CREATE TABLE inquiry (
    incident_id INTEGER,
    timing_change_id INTEGER,
    last_good_commit TEXT NOT NULL,
    first_bad_commit TEXT NOT NULL,
    commits INTEGER,
    conclusion TEXT
);

CREATE VIEW suspect_ranges AS SELECT * FROM inquiry;

CREATE TABLE suspect (
    incident_id INTEGER,
    rank INTEGER NOT NULL,
    commit_sha TEXT NOT NULL,
    author TEXT,
    subject TEXT,
    reason TEXT NOT NULL,
    fits INTEGER NOT NULL,
    timing_change_id INTEGER
);

CREATE VIEW suspects AS SELECT * FROM suspect;

CREATE TABLE health_week (
    first_day TEXT NOT NULL,
    last_day TEXT NOT NULL,
    runs INTEGER NOT NULL,
    pass_rate REAL,
    time_red_s REAL,
    red_share REAL,
    fixes INTEGER NOT NULL,
    time_to_fix_s REAL,
    flake_rate REAL,
    time_to_verdict_s REAL,
    minutes REAL,
    price REAL
);

CREATE VIEW weekly_health AS SELECT date(first_day, 'weekday 0', '-6 days') AS week, * FROM health_week;
