CREATE TABLE store_meta (name TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE products (
    url TEXT NOT NULL PRIMARY KEY,
    name TEXT,
    sku TEXT,
    price NUMERIC,
    currency TEXT,
    availability TEXT,
    description TEXT,
    seller TEXT,
    brand TEXT,
    images TEXT NOT NULL,
    rating REAL,
    review_count INTEGER,
    offers TEXT NOT NULL,
    sources TEXT NOT NULL,
    search_url TEXT,
    search_page INTEGER,
    search_rank INTEGER,
    fetched_at TEXT NOT NULL,
    first_seen TEXT NOT NULL,
    extra TEXT NOT NULL,
    filled INTEGER NOT NULL
);

CREATE TABLE comments (
    product_url TEXT NOT NULL,
    id TEXT NOT NULL,
    author TEXT,
    rating REAL,
    title TEXT,
    body TEXT,
    published TEXT,
    verified BOOLEAN,
    reply TEXT,
    review_id TEXT,
    fetched_at TEXT NOT NULL,
    first_seen TEXT NOT NULL,
    extra TEXT NOT NULL,
    earlier TEXT,
    text_key INTEGER NOT NULL,
    id_key INTEGER,
    PRIMARY KEY (product_url, id)
);
CREATE INDEX comments_by_text ON comments (text_key);
CREATE INDEX comments_by_shop_id ON comments (id_key) WHERE id_key IS NOT NULL;

CREATE TABLE price_history (
    product_url TEXT NOT NULL,
    seen_at TEXT NOT NULL,
    price NUMERIC,
    currency TEXT,
    availability TEXT,
    PRIMARY KEY (product_url, seen_at)
);

CREATE TABLE job_products (
    job TEXT NOT NULL,
    product_url TEXT NOT NULL,
    first_run INTEGER NOT NULL,
    last_run INTEGER NOT NULL,
    PRIMARY KEY (job, product_url)
) WITHOUT ROWID;

CREATE TABLE runs (
    job TEXT NOT NULL,
    run INTEGER NOT NULL,
    first_fetch TEXT NOT NULL,
    last_fetch TEXT NOT NULL,
    outcome TEXT,
    scope TEXT,
    PRIMARY KEY (job, run)
) WITHOUT ROWID;

CREATE TABLE comment_counts (
    product_url TEXT NOT NULL PRIMARY KEY,
    comments INTEGER,
    with_author INTEGER,
    with_rating INTEGER,
    with_title INTEGER,
    with_body INTEGER,
    with_published INTEGER,
    with_verified INTEGER,
    with_reply INTEGER,
    with_review_id INTEGER
) WITHOUT ROWID;

CREATE TABLE pages (
    job TEXT NOT NULL,
    url TEXT NOT NULL,
    status INTEGER,
    error TEXT,
    skipped TEXT,
    depth INTEGER NOT NULL,
    title TEXT,
    content_type TEXT,
    seconds REAL,
    link_count INTEGER NOT NULL,
    fetched_at TEXT NOT NULL,
    run INTEGER NOT NULL,
    PRIMARY KEY (job, url)
) WITHOUT ROWID;

CREATE TABLE links (
    job TEXT NOT NULL,
    source TEXT NOT NULL,
    position INTEGER NOT NULL,
    target TEXT NOT NULL,
    text TEXT,
    nofollow BOOLEAN NOT NULL,
    PRIMARY KEY (job, source, position)
) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (target);
