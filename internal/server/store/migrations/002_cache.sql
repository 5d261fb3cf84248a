CREATE TABLE bowmark_cache (
    name    TEXT PRIMARY KEY,
    expires BIGINT NOT NULL,
    value   {{blob}} NOT NULL
);
CREATE INDEX bowmark_cache_expires ON bowmark_cache (expires);
