-- Keys sort by their bytes ("C"), which is faster, and the order of the other two databases.
CREATE TABLE store_meta (name TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE products (
    url TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    name TEXT,
    sku TEXT,
    price NUMERIC,
    currency TEXT,
    availability TEXT,
    description TEXT,
    seller TEXT,
    brand TEXT,
    images JSONB NOT NULL,
    rating DOUBLE PRECISION,
    review_count BIGINT,
    offers JSONB NOT NULL,
    sources JSONB NOT NULL,
    search_url TEXT,
    search_page BIGINT,
    search_rank BIGINT,
    fetched_at TIMESTAMPTZ NOT NULL,
    first_seen TIMESTAMPTZ NOT NULL,
    extra JSONB NOT NULL,
    filled BIGINT NOT NULL
);

CREATE TABLE comments (
    product_url TEXT COLLATE "C" NOT NULL,
    id TEXT COLLATE "C" NOT NULL,
    author TEXT,
    rating DOUBLE PRECISION,
    title TEXT,
    body TEXT,
    published TEXT,
    verified BOOLEAN,
    reply TEXT,
    review_id TEXT,
    fetched_at TIMESTAMPTZ NOT NULL,
    first_seen TIMESTAMPTZ NOT NULL,
    extra JSONB NOT NULL,
    earlier TEXT,
    text_key BIGINT NOT NULL,
    id_key BIGINT,
    PRIMARY KEY (product_url, id)
);
CREATE INDEX comments_by_text ON comments (text_key);
CREATE INDEX comments_by_shop_id ON comments (id_key) WHERE id_key IS NOT NULL;

CREATE TABLE price_history (
    product_url TEXT COLLATE "C" NOT NULL,
    seen_at TIMESTAMPTZ NOT NULL,
    price NUMERIC,
    currency TEXT,
    availability TEXT,
    PRIMARY KEY (product_url, seen_at)
);

CREATE TABLE job_products (
    job TEXT COLLATE "C" NOT NULL,
    product_url TEXT COLLATE "C" NOT NULL,
    first_run BIGINT NOT NULL,
    last_run BIGINT NOT NULL,
    PRIMARY KEY (job, product_url)
);

CREATE TABLE runs (
    job TEXT COLLATE "C" NOT NULL,
    run BIGINT NOT NULL,
    first_fetch TIMESTAMPTZ NOT NULL,
    last_fetch TIMESTAMPTZ NOT NULL,
    outcome TEXT,
    scope TEXT,
    PRIMARY KEY (job, run)
);

CREATE TABLE comment_counts (
    product_url TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    comments BIGINT,
    with_author BIGINT,
    with_rating BIGINT,
    with_title BIGINT,
    with_body BIGINT,
    with_published BIGINT,
    with_verified BIGINT,
    with_reply BIGINT,
    with_review_id BIGINT
);

CREATE TABLE pages (
    job TEXT COLLATE "C" NOT NULL,
    url TEXT COLLATE "C" NOT NULL,
    status BIGINT,
    error TEXT,
    skipped TEXT,
    depth BIGINT NOT NULL,
    title TEXT,
    content_type TEXT,
    seconds DOUBLE PRECISION,
    link_count BIGINT NOT NULL,
    fetched_at TIMESTAMPTZ NOT NULL,
    run BIGINT NOT NULL,
    PRIMARY KEY (job, url)
);

CREATE TABLE links (
    job TEXT COLLATE "C" NOT NULL,
    source TEXT COLLATE "C" NOT NULL,
    position BIGINT NOT NULL,
    target TEXT COLLATE "C" NOT NULL,
    text TEXT,
    nofollow BOOLEAN NOT NULL,
    PRIMARY KEY (job, source, position)
);
-- Unlike a B-tree, it takes a URL of any length; unlike a hash, it stays fast when one is in every menu.
CREATE INDEX links_by_target ON links USING spgist (target);
