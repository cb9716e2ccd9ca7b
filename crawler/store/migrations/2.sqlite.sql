-- format2.py then fills the new columns and tables, in the same transaction.
ALTER TABLE products ADD COLUMN gtin TEXT;
ALTER TABLE products ADD COLUMN mpn TEXT;
ALTER TABLE products ADD COLUMN list_price NUMERIC;
ALTER TABLE products ADD COLUMN categories TEXT NOT NULL DEFAULT '[]';
ALTER TABLE products ADD COLUMN specs TEXT NOT NULL DEFAULT '{}';
ALTER TABLE products ADD COLUMN shop TEXT;
ALTER TABLE products ADD COLUMN confirmed_by TEXT;
ALTER TABLE products ADD COLUMN confirmed_at TEXT;
ALTER TABLE products ADD COLUMN gone_at TEXT;

ALTER TABLE job_products ADD COLUMN price NUMERIC;
ALTER TABLE job_products ADD COLUMN list_price NUMERIC;
ALTER TABLE job_products ADD COLUMN currency TEXT;
ALTER TABLE job_products ADD COLUMN availability TEXT;
ALTER TABLE job_products ADD COLUMN fetched_at TEXT;
ALTER TABLE job_products ADD COLUMN confirmed_by TEXT;
ALTER TABLE job_products ADD COLUMN confirmed_at TEXT;
ALTER TABLE job_products ADD COLUMN gone_at TEXT;
ALTER TABLE job_products ADD COLUMN checked_run INTEGER;
ALTER TABLE job_products ADD COLUMN listed_run INTEGER;
ALTER TABLE job_products ADD COLUMN card TEXT;
ALTER TABLE job_products ADD COLUMN missed_runs TEXT NOT NULL DEFAULT '[]';

-- SQLite cannot change a key. The table is not renamed aside, since users' views would follow it.
CREATE TEMPORARY TABLE old_history AS SELECT * FROM price_history;
DROP TABLE price_history;
CREATE TABLE price_history (
    product_url TEXT NOT NULL,
    seen_at TEXT NOT NULL,
    price NUMERIC,
    currency TEXT,
    availability TEXT,
    job TEXT NOT NULL DEFAULT '',
    gone BOOLEAN NOT NULL DEFAULT FALSE,
    run INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (product_url, job, seen_at)
);
INSERT INTO price_history (product_url, seen_at, price, currency, availability)
    SELECT product_url, seen_at, price, currency, availability FROM old_history;
DROP TABLE old_history;

ALTER TABLE runs ADD COLUMN start_url TEXT;
ALTER TABLE runs ADD COLUMN failure TEXT;
ALTER TABLE runs ADD COLUMN searches TEXT;
ALTER TABLE comment_counts ADD COLUMN rating_total INTEGER;
ALTER TABLE comment_counts ADD COLUMN latest_day TEXT;
ALTER TABLE comment_counts ADD COLUMN on_latest_day INTEGER;

CREATE TABLE offers (
    product_url TEXT NOT NULL,
    job TEXT NOT NULL,
    variant TEXT NOT NULL,
    position INTEGER NOT NULL,
    name TEXT,
    sku TEXT,
    price NUMERIC,
    currency TEXT,
    availability TEXT,
    gtin TEXT,
    mpn TEXT,
    list_price NUMERIC,
    url TEXT,
    fetched_at TEXT NOT NULL,
    PRIMARY KEY (product_url, job, variant)
) WITHOUT ROWID;

CREATE TABLE offer_history (
    product_url TEXT NOT NULL,
    job TEXT NOT NULL,
    variant TEXT NOT NULL,
    seen_at TEXT NOT NULL,
    price NUMERIC,
    currency TEXT,
    availability TEXT,
    gone BOOLEAN NOT NULL,
    run INTEGER NOT NULL,
    PRIMARY KEY (product_url, job, variant, seen_at)
) WITHOUT ROWID;

CREATE TABLE empty_runs (
    job TEXT NOT NULL,
    run INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    scope TEXT NOT NULL,
    start_url TEXT,
    failure TEXT,
    PRIMARY KEY (job, run)
) WITHOUT ROWID;

CREATE TABLE start_pages (
    job TEXT NOT NULL,
    url TEXT NOT NULL,
    product_url TEXT NOT NULL,
    variant TEXT,
    gone_at TEXT,
    PRIMARY KEY (job, url)
) WITHOUT ROWID;

CREATE TABLE watch_lists (
    job TEXT NOT NULL,
    name TEXT NOT NULL,
    row_number INTEGER NOT NULL,
    place INTEGER NOT NULL,
    column_name TEXT,
    url TEXT NOT NULL,
    cells TEXT NOT NULL,
    read_at TEXT NOT NULL,
    PRIMARY KEY (job, name, row_number, place)
) WITHOUT ROWID;

CREATE TABLE announcements (
    job TEXT NOT NULL,
    destination TEXT NOT NULL,
    run INTEGER NOT NULL,
    change TEXT NOT NULL,
    PRIMARY KEY (job, destination, run, change)
) WITHOUT ROWID;
