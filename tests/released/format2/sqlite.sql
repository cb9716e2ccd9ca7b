BEGIN TRANSACTION;
CREATE TABLE announcements (
    job TEXT NOT NULL,
    destination TEXT NOT NULL,
    run INTEGER NOT NULL,
    change TEXT NOT NULL,
    PRIMARY KEY (job, destination, run, change)
) WITHOUT ROWID;
INSERT INTO "announcements" VALUES('default','cfbb4ee22298eb8d4f16166ce8b06213',0,'');
INSERT INTO "announcements" VALUES('default','cfbb4ee22298eb8d4f16166ce8b06213',0,'4e98ae3c8a0648b2');
INSERT INTO "announcements" VALUES('default','cfbb4ee22298eb8d4f16166ce8b06213',1740823200000,'');
INSERT INTO "announcements" VALUES('default','cfbb4ee22298eb8d4f16166ce8b06213',1740909600000,'27d552a0ccac5c83');
INSERT INTO "announcements" VALUES('default','cfbb4ee22298eb8d4f16166ce8b06213',1740909600000,'aac90c4f9e8b0000');
INSERT INTO "announcements" VALUES('default','cfbb4ee22298eb8d4f16166ce8b06213',1740909600000,'d3e590dd6d0ff1b8');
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
, rating_total INTEGER, latest_day TEXT, on_latest_day INTEGER) WITHOUT ROWID;
INSERT INTO "comment_counts" VALUES('https://shop.example/kettle',2,1,2,0,2,1,0,0,1,700,'2025-02-01',1);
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
INSERT INTO "comments" VALUES('https://shop.example/kettle','1f9bfd6c66a096bf','Ann',2.0,NULL,'Leaks.','2025-02-01',NULL,NULL,'r1','2025-03-02T10:01:00.000+00:00','2025-03-01T10:01:00.000+00:00','{}',NULL,16027629109932659,16027581217114545);
INSERT INTO "comments" VALUES('https://shop.example/kettle','fba2f754c8109291',NULL,5.0,NULL,'Colour: Red
Great
12 people found this helpful',NULL,NULL,NULL,NULL,'2025-03-02T10:01:00.000+00:00','2025-03-01T10:01:00.000+00:00','{}',NULL,16027705375981568,NULL);
CREATE TABLE empty_runs (
    job TEXT NOT NULL,
    run INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    scope TEXT NOT NULL,
    start_url TEXT,
    failure TEXT,
    PRIMARY KEY (job, run)
) WITHOUT ROWID;
INSERT INTO "empty_runs" VALUES('uk',1740909600001,'a search page failed','list',NULL,NULL);
CREATE TABLE job_products (
    job TEXT NOT NULL,
    product_url TEXT NOT NULL,
    first_run INTEGER NOT NULL,
    last_run INTEGER NOT NULL, price NUMERIC, list_price NUMERIC, currency TEXT, availability TEXT, fetched_at TEXT, confirmed_by TEXT, confirmed_at TEXT, gone_at TEXT, checked_run INTEGER, listed_run INTEGER, card TEXT, missed_runs TEXT NOT NULL DEFAULT '[]',
    PRIMARY KEY (job, product_url)
) WITHOUT ROWID;
INSERT INTO "job_products" VALUES('default','https://shop.example/cup',1740823200000,1740909600000,5,NULL,'EUR','OutOfStock','2025-03-02T10:01:00.000+00:00','page','2025-03-02T10:01:00.000+00:00',NULL,1740909600000,1740909600000,NULL,'[]');
INSERT INTO "job_products" VALUES('default','https://shop.example/kettle',1740823200000,1740909600000,41,59.9,'EUR','InStock','2025-03-02T10:01:00.000+00:00','page','2025-03-02T10:01:00.000+00:00',NULL,1740909600000,1740909600000,'card terms alias','[]');
INSERT INTO "job_products" VALUES('default','https://shop.example/tray',1740823200000,1740823200000,12.25,NULL,'EUR','Discontinued','2025-03-01T10:01:00.000+00:00','page','2025-03-01T10:01:00.000+00:00','2025-03-02T10:01:00.000+00:00',1740909600000,1740823200000,NULL,'[1740909600000]');
INSERT INTO "job_products" VALUES('uk','https://shop.example/cup',1740823200001,1740823200001,4.5,NULL,'GBP','InStock','2025-03-01T10:01:00.000+00:00','page','2025-03-01T10:01:00.000+00:00',NULL,1740823200001,1740823200001,NULL,'[]');
CREATE TABLE links (
    job TEXT NOT NULL,
    source TEXT NOT NULL,
    position INTEGER NOT NULL,
    target TEXT NOT NULL,
    text TEXT,
    nofollow BOOLEAN NOT NULL,
    PRIMARY KEY (job, source, position)
) WITHOUT ROWID;
INSERT INTO "links" VALUES('map','https://shop.example/',1,'https://shop.example/cup','Cup',0);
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
INSERT INTO "offer_history" VALUES('https://shop.example/kettle','default','K1','2025-03-01T10:01:00.000+00:00',41,'EUR','InStock',0,1740823200000);
INSERT INTO "offer_history" VALUES('https://shop.example/kettle','default','K2','2025-03-01T10:01:00.000+00:00',49,'EUR','InStock',0,1740823200000);
INSERT INTO "offer_history" VALUES('https://shop.example/kettle','default','K2','2025-03-02T10:01:00.000+00:00',45,'EUR','InStock',0,1740909600000);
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
INSERT INTO "offers" VALUES('https://shop.example/kettle','default','K1',1,'1 L','K1',41,'EUR','InStock',NULL,NULL,NULL,NULL,'2025-03-02T10:01:00.000+00:00');
INSERT INTO "offers" VALUES('https://shop.example/kettle','default','K2',2,'2 L','K2',45,'EUR','InStock',NULL,NULL,NULL,NULL,'2025-03-02T10:01:00.000+00:00');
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
INSERT INTO "pages" VALUES('map','https://shop.example/',200,NULL,NULL,0,'Tea',NULL,NULL,1,'2025-03-01T10:01:00.000+00:00',1740823200002);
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
INSERT INTO "price_history" VALUES('https://shop.example/kettle','2025-03-01T10:01:00.000+00:00',41,'EUR','InStock','default',0,1740823200000);
INSERT INTO "price_history" VALUES('https://shop.example/cup','2025-03-01T10:01:00.000+00:00',5,'EUR','InStock','default',0,1740823200000);
INSERT INTO "price_history" VALUES('https://shop.example/tray','2025-03-01T10:01:00.000+00:00',12.25,'EUR','InStock','default',0,1740823200000);
INSERT INTO "price_history" VALUES('https://shop.example/cup','2025-03-02T10:01:00.000+00:00',5,'EUR','OutOfStock','default',0,1740909600000);
INSERT INTO "price_history" VALUES('https://shop.example/tray','2025-03-02T10:01:00.000+00:00',12.25,'EUR','Discontinued','default',1,1740909600000);
INSERT INTO "price_history" VALUES('https://shop.example/cup','2025-03-01T10:01:00.000+00:00',4.5,'GBP','InStock','uk',0,1740823200001);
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
, gtin TEXT, mpn TEXT, list_price NUMERIC, categories TEXT NOT NULL DEFAULT '[]', specs TEXT NOT NULL DEFAULT '{}', shop TEXT, confirmed_by TEXT, confirmed_at TEXT, gone_at TEXT);
INSERT INTO "products" VALUES('https://shop.example/kettle','Kettle',NULL,41,'EUR','InStock','Boils.',NULL,NULL,'[]',NULL,2,'[{"name":"1 L","sku":"K1","price":"41","currency":"EUR","availability":"InStock","gtin":null,"mpn":null,"list_price":null,"url":null},{"name":"2 L","sku":"K2","price":"45","currency":"EUR","availability":"InStock","gtin":null,"mpn":null,"list_price":null,"url":null}]','{}','https://shop.example/search?q=tea',1,1,'2025-03-02T10:01:00.000+00:00','2025-03-01T10:01:00.000+00:00','{"ours":"T-1"}',121917,'4006381333931',NULL,59.9,'["Tea"]','{"Weight":"1 kg"}','shop.example','page','2025-03-02T10:01:00.000+00:00',NULL);
INSERT INTO "products" VALUES('https://shop.example/cup','Cup',NULL,5,'EUR','OutOfStock',NULL,NULL,NULL,'[]',NULL,NULL,'[]','{}',NULL,NULL,NULL,'2025-03-02T10:01:00.000+00:00','2025-03-01T10:01:00.000+00:00','{}',29,NULL,NULL,NULL,'[]','{}','shop.example','page','2025-03-02T10:01:00.000+00:00',NULL);
INSERT INTO "products" VALUES('https://shop.example/tray','Tray',NULL,12.25,'EUR','Discontinued',NULL,NULL,NULL,'[]',NULL,NULL,'[]','{}',NULL,NULL,NULL,'2025-03-01T10:01:00.000+00:00','2025-03-01T10:01:00.000+00:00','{}',29,NULL,NULL,NULL,'[]','{}','shop.example','page','2025-03-01T10:01:00.000+00:00','2025-03-02T10:01:00.000+00:00');
CREATE TABLE runs (
    job TEXT NOT NULL,
    run INTEGER NOT NULL,
    first_fetch TEXT NOT NULL,
    last_fetch TEXT NOT NULL,
    outcome TEXT,
    scope TEXT, start_url TEXT, failure TEXT, searches TEXT,
    PRIMARY KEY (job, run)
) WITHOUT ROWID;
INSERT INTO "runs" VALUES('default',1740823200000,'2025-03-01T10:01:00.000+00:00','2025-03-01T10:01:00.000+00:00','complete','tea',NULL,NULL,NULL);
INSERT INTO "runs" VALUES('default',1740909600000,'2025-03-02T10:01:00.000+00:00','2025-03-02T10:01:00.000+00:00','complete','tea',NULL,NULL,NULL);
INSERT INTO "runs" VALUES('uk',1740823200001,'2025-03-01T10:01:00.000+00:00','2025-03-01T10:01:00.000+00:00','complete','list',NULL,NULL,NULL);
CREATE TABLE start_pages (
    job TEXT NOT NULL,
    url TEXT NOT NULL,
    product_url TEXT NOT NULL,
    variant TEXT,
    gone_at TEXT,
    PRIMARY KEY (job, url)
) WITHOUT ROWID;
INSERT INTO "start_pages" VALUES('uk','https://shop.example/cup?ref=1','https://shop.example/cup',NULL,NULL);
CREATE TABLE store_meta (name TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "store_meta" VALUES('id','98d6ec7b09e841f2a42c17ab10744f23');
INSERT INTO "store_meta" VALUES('version','2');
INSERT INTO "store_meta" VALUES('opened_at','2027-01-02T11:38:40.557+00:00');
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
INSERT INTO "watch_lists" VALUES('uk','watch.csv',2,0,'URL','https://shop.example/cup?ref=1','[["Our SKU","C-1"]]','2025-03-01T10:01:00.000+00:00');
CREATE INDEX comments_by_text ON comments (text_key);
CREATE INDEX comments_by_shop_id ON comments (id_key) WHERE id_key IS NOT NULL;
CREATE INDEX links_by_target ON links (target);
COMMIT;
