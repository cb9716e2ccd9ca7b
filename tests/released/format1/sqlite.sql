BEGIN TRANSACTION;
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
INSERT INTO "comment_counts" VALUES('https://shop.example/kettle',2,1,2,0,2,1,1,1,1);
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
INSERT INTO "comments" VALUES('https://shop.example/kettle','1fe86afd8fe90af1','Ann',4.0,NULL,'Mended now.','2025-01-02',1,'Thanks','71','2025-03-02T10:02:00.000+00:00','2025-03-01T10:02:00.000+00:00','{}','[{"author":"Ann","rating":2.0,"title":null,"body":"Leaks.","published":"2025-01-02","review_id":"71"}]',16027759110287987,16027580998090752);
INSERT INTO "comments" VALUES('https://shop.example/kettle','651437c7af1f6827',NULL,5.0,NULL,'Great',NULL,NULL,NULL,NULL,'2025-03-02T10:02:00.000+00:00','2025-03-02T10:02:00.000+00:00','{}',NULL,16028243696025600,NULL);
CREATE TABLE job_products (
    job TEXT NOT NULL,
    product_url TEXT NOT NULL,
    first_run INTEGER NOT NULL,
    last_run INTEGER NOT NULL,
    PRIMARY KEY (job, product_url)
) WITHOUT ROWID;
INSERT INTO "job_products" VALUES('default','https://shop.example/cup',1740823200000,1740909600000);
INSERT INTO "job_products" VALUES('default','https://shop.example/kettle',1740823200000,1740909600000);
INSERT INTO "job_products" VALUES('default','https://shop.example/tray',1740823200000,1740823200000);
INSERT INTO "job_products" VALUES('eu','https://shop.example/pot',1740823800000,1740910200000);
INSERT INTO "job_products" VALUES('uk','https://shop.example/pot',1740824400000,1740910800000);
CREATE TABLE links (
    job TEXT NOT NULL,
    source TEXT NOT NULL,
    position INTEGER NOT NULL,
    target TEXT NOT NULL,
    text TEXT,
    nofollow BOOLEAN NOT NULL,
    PRIMARY KEY (job, source, position)
) WITHOUT ROWID;
INSERT INTO "links" VALUES('map','https://shop.example/',1,'https://shop.example/old','Old',1);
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
INSERT INTO "pages" VALUES('map','https://shop.example/',200,NULL,NULL,0,'Home','text/html',0.5,1,'2025-03-01T10:31:00.000+00:00',1740825000000);
INSERT INTO "pages" VALUES('map','https://shop.example/old',404,NULL,NULL,1,NULL,NULL,NULL,0,'2025-03-01T10:31:00.000+00:00',1740825000000);
CREATE TABLE price_history (
    product_url TEXT NOT NULL,
    seen_at TEXT NOT NULL,
    price NUMERIC,
    currency TEXT,
    availability TEXT,
    PRIMARY KEY (product_url, seen_at)
);
INSERT INTO "price_history" VALUES('https://shop.example/kettle','2025-03-01T10:01:00.000+00:00',45.5,'EUR','InStock');
INSERT INTO "price_history" VALUES('https://shop.example/cup','2025-03-01T10:01:00.000+00:00',5,'EUR','InStock');
INSERT INTO "price_history" VALUES('https://shop.example/tray','2025-03-01T10:01:00.000+00:00',12.25,'EUR','InStock');
INSERT INTO "price_history" VALUES('https://shop.example/kettle','2025-03-02T10:01:00.000+00:00',41,'EUR','InStock');
INSERT INTO "price_history" VALUES('https://shop.example/cup','2025-03-02T10:01:00.000+00:00',5,'EUR','OutOfStock');
INSERT INTO "price_history" VALUES('https://shop.example/pot','2025-03-01T10:11:00.000+00:00',20,'EUR','InStock');
INSERT INTO "price_history" VALUES('https://shop.example/pot','2025-03-01T10:21:00.000+00:00',17,'GBP','InStock');
INSERT INTO "price_history" VALUES('https://shop.example/pot','2025-03-02T10:11:00.000+00:00',20,'EUR','InStock');
INSERT INTO "price_history" VALUES('https://shop.example/pot','2025-03-02T10:21:00.000+00:00',17,'GBP','InStock');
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
INSERT INTO "products" VALUES('https://shop.example/kettle','Kettle','007',41,'EUR','InStock','Café 手机','Hearth','Ambrel','["https://shop.example/k.jpg"]',4.5,2,'[{"name":"1L","sku":"K1","price":"41","currency":"EUR","availability":"InStock"},{"name":"2L","sku":"K2","price":"79.5","currency":"EUR","availability":"InStock"}]','{"price":"json-ld"}','https://shop.example/search?q=tea',1,6,'2025-03-02T10:01:00.000+00:00','2025-03-01T10:01:00.000+00:00','{"tags":["a"]}',4095);
INSERT INTO "products" VALUES('https://shop.example/cup','Cup',NULL,5,'EUR','OutOfStock',NULL,NULL,NULL,'[]',NULL,NULL,'[]','{}','https://shop.example/search?q=tea',1,3,'2025-03-02T10:01:00.000+00:00','2025-03-01T10:01:00.000+00:00','{}',29);
INSERT INTO "products" VALUES('https://shop.example/tray','Tray',NULL,12.25,'EUR','InStock',NULL,NULL,NULL,'[]',NULL,NULL,'[]','{}','https://shop.example/search?q=tea',1,4,'2025-03-01T10:01:00.000+00:00','2025-03-01T10:01:00.000+00:00','{}',29);
INSERT INTO "products" VALUES('https://shop.example/pot','Pot',NULL,17,'GBP','InStock',NULL,NULL,NULL,'[]',NULL,NULL,'[]','{}','https://shop.example/search?q=tea',1,3,'2025-03-02T10:21:00.000+00:00','2025-03-01T10:11:00.000+00:00','{}',29);
CREATE TABLE runs (
    job TEXT NOT NULL,
    run INTEGER NOT NULL,
    first_fetch TEXT NOT NULL,
    last_fetch TEXT NOT NULL,
    outcome TEXT,
    scope TEXT,
    PRIMARY KEY (job, run)
) WITHOUT ROWID;
INSERT INTO "runs" VALUES('default',1740823200000,'2025-03-01T10:01:00.000+00:00','2025-03-01T10:02:00.000+00:00','complete','tea');
INSERT INTO "runs" VALUES('default',1740909600000,'2025-03-02T10:01:00.000+00:00','2025-03-02T10:02:00.000+00:00','complete','tea');
INSERT INTO "runs" VALUES('eu',1740823800000,'2025-03-01T10:11:00.000+00:00','2025-03-01T10:11:00.000+00:00','complete','pots');
INSERT INTO "runs" VALUES('eu',1740910200000,'2025-03-02T10:11:00.000+00:00','2025-03-02T10:11:00.000+00:00','complete','pots');
INSERT INTO "runs" VALUES('uk',1740824400000,'2025-03-01T10:21:00.000+00:00','2025-03-01T10:21:00.000+00:00','complete','pots');
INSERT INTO "runs" VALUES('uk',1740910800000,'2025-03-02T10:21:00.000+00:00','2025-03-02T10:21:00.000+00:00','complete','pots');
CREATE TABLE store_meta (name TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "store_meta" VALUES('id','6cec2e0b0b874ee9ae92a2a9fe28c0fe');
INSERT INTO "store_meta" VALUES('version','1');
INSERT INTO "store_meta" VALUES('opened_at','2026-12-31T12:09:02.882+00:00');
CREATE INDEX comments_by_text ON comments (text_key);
CREATE INDEX comments_by_shop_id ON comments (id_key) WHERE id_key IS NOT NULL;
CREATE INDEX links_by_target ON links (target);
COMMIT;
