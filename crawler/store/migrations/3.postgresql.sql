ALTER TABLE products ADD COLUMN doubts JSONB NOT NULL DEFAULT '{}';
ALTER TABLE products ADD COLUMN details_at TIMESTAMPTZ;
ALTER TABLE products ADD COLUMN reviews_since TIMESTAMPTZ;
UPDATE products SET details_at = fetched_at;

ALTER TABLE job_products ADD COLUMN doubts JSONB NOT NULL DEFAULT '{}';
ALTER TABLE job_products ADD COLUMN reviewed_run BIGINT;
ALTER TABLE job_products ADD COLUMN limited_to TEXT;
ALTER TABLE job_products ADD COLUMN former_url TEXT;
ALTER TABLE job_products ADD COLUMN rules JSONB;
UPDATE job_products SET reviewed_run = first_run;

ALTER TABLE price_history ADD COLUMN doubts JSONB NOT NULL DEFAULT '{}';
ALTER TABLE price_history ADD COLUMN reread JSONB NOT NULL DEFAULT '[]';
ALTER TABLE offer_history ADD COLUMN doubts JSONB NOT NULL DEFAULT '{}';
ALTER TABLE offer_history ADD COLUMN reread JSONB NOT NULL DEFAULT '[]';

ALTER TABLE comments ADD COLUMN variant TEXT;
ALTER TABLE comments ADD COLUMN helpful BIGINT;
ALTER TABLE comments ADD COLUMN images JSONB NOT NULL DEFAULT '[]';
ALTER TABLE comment_counts ADD COLUMN with_variant BIGINT DEFAULT 0;
ALTER TABLE comment_counts ADD COLUMN with_helpful BIGINT DEFAULT 0;
ALTER TABLE comment_counts ADD COLUMN with_images BIGINT DEFAULT 0;

CREATE TABLE gone_answers (
    job TEXT COLLATE "C" NOT NULL,
    url TEXT COLLATE "C" NOT NULL,
    run BIGINT NOT NULL,
    first_seen TIMESTAMPTZ NOT NULL,
    fetched_at TIMESTAMPTZ NOT NULL,
    shop_is_well BOOLEAN NOT NULL,
    PRIMARY KEY (job, url)
);

CREATE TABLE layouts (
    shop TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    layout TEXT NOT NULL,
    learnt_at TIMESTAMPTZ NOT NULL
);
