-- What findings/trends.h derives from the history. Each save replaces all of it.

CREATE TABLE timing_change (id INTEGER PRIMARY KEY);
CREATE TABLE disabled_test (id INTEGER PRIMARY KEY);
