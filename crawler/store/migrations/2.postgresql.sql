-- format2.py then fills the new columns and tables, in the same transaction.
ALTER TABLE products ADD COLUMN gtin TEXT;
ALTER TABLE products ADD COLUMN mpn TEXT;
ALTER TABLE products ADD COLUMN list_price NUMERIC;
ALTER TABLE products ADD COLUMN categories JSONB NOT NULL DEFAULT '[]';
ALTER TABLE products ADD COLUMN specs JSONB NOT NULL DEFAULT '{}';
ALTER TABLE products ADD COLUMN shop TEXT;
ALTER TABLE products ADD COLUMN confirmed_by TEXT;
ALTER TABLE products ADD COLUMN confirmed_at TIMESTAMPTZ;
ALTER TABLE products ADD COLUMN gone_at TIMESTAMPTZ;

ALTER TABLE job_products ADD COLUMN price NUMERIC;
ALTER TABLE job_products ADD COLUMN list_price NUMERIC;
ALTER TABLE job_products ADD COLUMN currency TEXT;
ALTER TABLE job_products ADD COLUMN availability TEXT;
ALTER TABLE job_products ADD COLUMN fetched_at TIMESTAMPTZ;
ALTER TABLE job_products ADD COLUMN confirmed_by TEXT;
ALTER TABLE job_products ADD COLUMN confirmed_at TIMESTAMPTZ;
ALTER TABLE job_products ADD COLUMN gone_at TIMESTAMPTZ;
ALTER TABLE job_products ADD COLUMN checked_run BIGINT;
ALTER TABLE job_products ADD COLUMN listed_run BIGINT;
ALTER TABLE job_products ADD COLUMN card TEXT;
ALTER TABLE job_products ADD COLUMN missed_runs JSONB NOT NULL DEFAULT '[]';

ALTER TABLE price_history ADD COLUMN job TEXT COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE price_history ADD COLUMN gone BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE price_history ADD COLUMN run BIGINT NOT NULL DEFAULT 0;
ALTER TABLE price_history DROP CONSTRAINT price_history_pkey, ADD PRIMARY KEY (product_url, job, seen_at);

ALTER TABLE runs ADD COLUMN start_url TEXT;
ALTER TABLE runs ADD COLUMN failure TEXT;
ALTER TABLE runs ADD COLUMN searches TEXT;
ALTER TABLE comment_counts ADD COLUMN rating_total BIGINT;
ALTER TABLE comment_counts ADD COLUMN latest_day TEXT;
ALTER TABLE comment_counts ADD COLUMN on_latest_day BIGINT;

CREATE TABLE offers (
    product_url TEXT COLLATE "C" NOT NULL,
    job TEXT COLLATE "C" NOT NULL,
    variant TEXT COLLATE "C" NOT NULL,
    position BIGINT NOT NULL,
    name TEXT,
    sku TEXT,
    price NUMERIC,
    currency TEXT,
    availability TEXT,
    gtin TEXT,
    mpn TEXT,
    list_price NUMERIC,
    url TEXT,
    fetched_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (product_url, job, variant)
);

CREATE TABLE offer_history (
    product_url TEXT COLLATE "C" NOT NULL,
    job TEXT COLLATE "C" NOT NULL,
    variant TEXT COLLATE "C" NOT NULL,
    seen_at TIMESTAMPTZ NOT NULL,
    price NUMERIC,
    currency TEXT,
    availability TEXT,
    gone BOOLEAN NOT NULL,
    run BIGINT NOT NULL,
    PRIMARY KEY (product_url, job, variant, seen_at)
);

CREATE TABLE empty_runs (
    job TEXT COLLATE "C" NOT NULL,
    run BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    scope TEXT NOT NULL,
    start_url TEXT,
    failure TEXT,
    PRIMARY KEY (job, run)
);

CREATE TABLE start_pages (
    job TEXT COLLATE "C" NOT NULL,
    url TEXT COLLATE "C" NOT NULL,
    product_url TEXT NOT NULL,
    variant TEXT,
    gone_at TIMESTAMPTZ,
    PRIMARY KEY (job, url)
);

CREATE TABLE watch_lists (
    job TEXT COLLATE "C" NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    row_number BIGINT NOT NULL,
    place BIGINT NOT NULL,
    column_name TEXT,
    url TEXT NOT NULL,
    cells JSONB NOT NULL,
    read_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (job, name, row_number, place)
);

CREATE TABLE announcements (
    job TEXT COLLATE "C" NOT NULL,
    destination TEXT COLLATE "C" NOT NULL,
    run BIGINT NOT NULL,
    change TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (job, destination, run, change)
);
