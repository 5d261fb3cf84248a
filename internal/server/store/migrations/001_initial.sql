-- Times are Unix milliseconds, except in bowmark_pace.

CREATE TABLE bowmark_runs (
    id       TEXT PRIMARY KEY,
    idem_key TEXT UNIQUE,
    status   TEXT NOT NULL,
    owner    TEXT NOT NULL,
    created  BIGINT NOT NULL,
    state    {{blob}} NOT NULL,
    result   {{blob}}
);
CREATE INDEX bowmark_runs_status ON bowmark_runs (status, created);
CREATE INDEX bowmark_runs_created ON bowmark_runs (created);

CREATE TABLE bowmark_calls (
    id      {{serial}},
    path    TEXT NOT NULL,
    server  TEXT NOT NULL,
    started BIGINT NOT NULL,
    took_us BIGINT NOT NULL,
    rung    INTEGER NOT NULL,
    error   {{blob}}
);
CREATE INDEX bowmark_calls_path ON bowmark_calls (path, id);

CREATE TABLE bowmark_usage (
    path      TEXT NOT NULL,
    day       TEXT NOT NULL,
    successes BIGINT NOT NULL,
    PRIMARY KEY (path, day)
);

CREATE TABLE bowmark_pace (
    host    TEXT PRIMARY KEY,
    paid_us BIGINT NOT NULL,
    held_us BIGINT NOT NULL
);

CREATE TABLE bowmark_secrets (
    name  TEXT PRIMARY KEY,
    value {{blob}} NOT NULL
);

CREATE TABLE bowmark_recipes (
    name   TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    body   {{blob}}
);
