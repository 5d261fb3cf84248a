CREATE TABLE bowmark_cache (
    name    TEXT PRIMARY KEY,
    expires BIGINT NOT NULL,
    value   {{blob}} NOT NULL
);
CREATE INDEX bowmark_cache_expires ON bowmark_cache (expires);

-- A tenant's idempotency keys, and its paths in bowmark_usage, begin with the tenant and a newline.
ALTER TABLE bowmark_runs ADD COLUMN tenant TEXT NOT NULL DEFAULT '';
CREATE INDEX bowmark_runs_tenant ON bowmark_runs (tenant, created);
