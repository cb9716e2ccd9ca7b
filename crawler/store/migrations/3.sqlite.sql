ALTER TABLE products ADD COLUMN doubts TEXT NOT NULL DEFAULT '{}';
ALTER TABLE products ADD COLUMN details_at TEXT;
ALTER TABLE products ADD COLUMN reviews_since TEXT;
UPDATE products SET details_at = fetched_at;

ALTER TABLE job_products ADD COLUMN doubts TEXT NOT NULL DEFAULT '{}';
ALTER TABLE job_products ADD COLUMN reviewed_run INTEGER;
ALTER TABLE job_products ADD COLUMN limited_to TEXT;
ALTER TABLE job_products ADD COLUMN former_url TEXT;
ALTER TABLE job_products ADD COLUMN rules TEXT;
UPDATE job_products SET reviewed_run = first_run;

ALTER TABLE price_history ADD COLUMN doubts TEXT NOT NULL DEFAULT '{}';
ALTER TABLE price_history ADD COLUMN reread TEXT NOT NULL DEFAULT '[]';
ALTER TABLE offer_history ADD COLUMN doubts TEXT NOT NULL DEFAULT '{}';
ALTER TABLE offer_history ADD COLUMN reread TEXT NOT NULL DEFAULT '[]';

ALTER TABLE comments ADD COLUMN variant TEXT;
ALTER TABLE comments ADD COLUMN helpful INTEGER;
ALTER TABLE comments ADD COLUMN images TEXT NOT NULL DEFAULT '[]';
ALTER TABLE comment_counts ADD COLUMN with_variant INTEGER DEFAULT 0;
ALTER TABLE comment_counts ADD COLUMN with_helpful INTEGER DEFAULT 0;
ALTER TABLE comment_counts ADD COLUMN with_images INTEGER DEFAULT 0;

CREATE TABLE gone_answers (
    job TEXT NOT NULL,
    url TEXT NOT NULL,
    run INTEGER NOT NULL,
    first_seen TEXT NOT NULL,
    fetched_at TEXT NOT NULL,
    shop_is_well BOOLEAN NOT NULL,
    PRIMARY KEY (job, url)
);

CREATE TABLE layouts (
    shop TEXT NOT NULL PRIMARY KEY,
    layout TEXT NOT NULL,
    learnt_at TEXT NOT NULL
);
