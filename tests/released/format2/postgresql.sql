CREATE TABLE public.announcements (
    job text NOT NULL COLLATE pg_catalog."C",
    destination text NOT NULL COLLATE pg_catalog."C",
    run bigint NOT NULL,
    change text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.comment_counts (
    product_url text NOT NULL COLLATE pg_catalog."C",
    comments bigint,
    with_author bigint,
    with_rating bigint,
    with_title bigint,
    with_body bigint,
    with_published bigint,
    with_verified bigint,
    with_reply bigint,
    with_review_id bigint,
    rating_total bigint,
    latest_day text,
    on_latest_day bigint
);
CREATE TABLE public.comments (
    product_url text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    author text,
    rating double precision,
    title text,
    body text,
    published text,
    verified boolean,
    reply text,
    review_id text,
    fetched_at timestamp with time zone NOT NULL,
    first_seen timestamp with time zone NOT NULL,
    extra jsonb NOT NULL,
    earlier text,
    text_key bigint NOT NULL,
    id_key bigint
);
CREATE TABLE public.empty_runs (
    job text NOT NULL COLLATE pg_catalog."C",
    run bigint NOT NULL,
    outcome text NOT NULL,
    scope text NOT NULL,
    start_url text,
    failure text
);
CREATE TABLE public.job_products (
    job text NOT NULL COLLATE pg_catalog."C",
    product_url text NOT NULL COLLATE pg_catalog."C",
    first_run bigint NOT NULL,
    last_run bigint NOT NULL,
    price numeric,
    list_price numeric,
    currency text,
    availability text,
    fetched_at timestamp with time zone,
    confirmed_by text,
    confirmed_at timestamp with time zone,
    gone_at timestamp with time zone,
    checked_run bigint,
    listed_run bigint,
    card text,
    missed_runs jsonb DEFAULT '[]'::jsonb NOT NULL
);
CREATE TABLE public.links (
    job text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    target text NOT NULL COLLATE pg_catalog."C",
    text text,
    nofollow boolean NOT NULL
);
CREATE TABLE public.offer_history (
    product_url text NOT NULL COLLATE pg_catalog."C",
    job text NOT NULL COLLATE pg_catalog."C",
    variant text NOT NULL COLLATE pg_catalog."C",
    seen_at timestamp with time zone NOT NULL,
    price numeric,
    currency text,
    availability text,
    gone boolean NOT NULL,
    run bigint NOT NULL
);
CREATE TABLE public.offers (
    product_url text NOT NULL COLLATE pg_catalog."C",
    job text NOT NULL COLLATE pg_catalog."C",
    variant text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    name text,
    sku text,
    price numeric,
    currency text,
    availability text,
    gtin text,
    mpn text,
    list_price numeric,
    url text,
    fetched_at timestamp with time zone NOT NULL
);
CREATE TABLE public.pages (
    job text NOT NULL COLLATE pg_catalog."C",
    url text NOT NULL COLLATE pg_catalog."C",
    status bigint,
    error text,
    skipped text,
    depth bigint NOT NULL,
    title text,
    content_type text,
    seconds double precision,
    link_count bigint NOT NULL,
    fetched_at timestamp with time zone NOT NULL,
    run bigint NOT NULL
);
CREATE TABLE public.price_history (
    product_url text NOT NULL COLLATE pg_catalog."C",
    seen_at timestamp with time zone NOT NULL,
    price numeric,
    currency text,
    availability text,
    job text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    gone boolean DEFAULT false NOT NULL,
    run bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.products (
    url text NOT NULL COLLATE pg_catalog."C",
    name text,
    sku text,
    price numeric,
    currency text,
    availability text,
    description text,
    seller text,
    brand text,
    images jsonb NOT NULL,
    rating double precision,
    review_count bigint,
    offers jsonb NOT NULL,
    sources jsonb NOT NULL,
    search_url text,
    search_page bigint,
    search_rank bigint,
    fetched_at timestamp with time zone NOT NULL,
    first_seen timestamp with time zone NOT NULL,
    extra jsonb NOT NULL,
    filled bigint NOT NULL,
    gtin text,
    mpn text,
    list_price numeric,
    categories jsonb DEFAULT '[]'::jsonb NOT NULL,
    specs jsonb DEFAULT '{}'::jsonb NOT NULL,
    shop text,
    confirmed_by text,
    confirmed_at timestamp with time zone,
    gone_at timestamp with time zone
);
CREATE TABLE public.runs (
    job text NOT NULL COLLATE pg_catalog."C",
    run bigint NOT NULL,
    first_fetch timestamp with time zone NOT NULL,
    last_fetch timestamp with time zone NOT NULL,
    outcome text,
    scope text,
    start_url text,
    failure text,
    searches text
);
CREATE TABLE public.start_pages (
    job text NOT NULL COLLATE pg_catalog."C",
    url text NOT NULL COLLATE pg_catalog."C",
    product_url text NOT NULL,
    variant text,
    gone_at timestamp with time zone
);
CREATE TABLE public.store_meta (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.watch_lists (
    job text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    row_number bigint NOT NULL,
    place bigint NOT NULL,
    column_name text,
    url text NOT NULL,
    cells jsonb NOT NULL,
    read_at timestamp with time zone NOT NULL
);
INSERT INTO public.announcements VALUES ('default', 'e85cd0ca50c7c95930341442e6e801e6', 1740823200000, '');
INSERT INTO public.announcements VALUES ('default', 'e85cd0ca50c7c95930341442e6e801e6', 0, '');
INSERT INTO public.announcements VALUES ('default', 'e85cd0ca50c7c95930341442e6e801e6', 1740909600000, '27d552a0ccac5c83');
INSERT INTO public.announcements VALUES ('default', 'e85cd0ca50c7c95930341442e6e801e6', 1740909600000, 'd3e590dd6d0ff1b8');
INSERT INTO public.announcements VALUES ('default', 'e85cd0ca50c7c95930341442e6e801e6', 1740909600000, 'aac90c4f9e8b0000');
INSERT INTO public.announcements VALUES ('default', 'e85cd0ca50c7c95930341442e6e801e6', 0, '4e98ae3c8a0648b2');
INSERT INTO public.comment_counts VALUES ('https://shop.example/kettle', 2, 1, 2, 0, 2, 1, 0, 0, 1, 700, '2025-02-01', 1);
INSERT INTO public.comments VALUES ('https://shop.example/kettle', '1f9bfd6c66a096bf', 'Ann', 2, NULL, 'Leaks.', '2025-02-01', NULL, NULL, 'r1', '2025-03-02 10:01:00+00', '2025-03-01 10:01:00+00', '{}', NULL, 16027629109932659, 16027581217114545);
INSERT INTO public.comments VALUES ('https://shop.example/kettle', 'fba2f754c8109291', NULL, 5, NULL, 'Colour: Red
Great
12 people found this helpful', NULL, NULL, NULL, NULL, '2025-03-02 10:01:00+00', '2025-03-01 10:01:00+00', '{}', NULL, 16027705375981568, NULL);
INSERT INTO public.empty_runs VALUES ('uk', 1740909600001, 'a search page failed', 'list', NULL, NULL);
INSERT INTO public.job_products VALUES ('default', 'https://shop.example/cup', 1740823200000, 1740909600000, 5, NULL, 'EUR', 'OutOfStock', '2025-03-02 10:01:00+00', 'page', '2025-03-02 10:01:00+00', NULL, 1740909600000, 1740909600000, NULL, '[]');
INSERT INTO public.job_products VALUES ('default', 'https://shop.example/kettle', 1740823200000, 1740909600000, 41, 59.90, 'EUR', 'InStock', '2025-03-02 10:01:00+00', 'page', '2025-03-02 10:01:00+00', NULL, 1740909600000, 1740909600000, 'card terms alias', '[]');
INSERT INTO public.job_products VALUES ('default', 'https://shop.example/tray', 1740823200000, 1740823200000, 12.25, NULL, 'EUR', 'Discontinued', '2025-03-01 10:01:00+00', 'page', '2025-03-01 10:01:00+00', '2025-03-02 10:01:00+00', 1740909600000, 1740823200000, NULL, '[1740909600000]');
INSERT INTO public.job_products VALUES ('uk', 'https://shop.example/cup', 1740823200001, 1740823200001, 4.50, NULL, 'GBP', 'InStock', '2025-03-01 10:01:00+00', 'page', '2025-03-01 10:01:00+00', NULL, 1740823200001, 1740823200001, NULL, '[]');
INSERT INTO public.links VALUES ('map', 'https://shop.example/', 1, 'https://shop.example/cup', 'Cup', false);
INSERT INTO public.offer_history VALUES ('https://shop.example/kettle', 'default', 'K1', '2025-03-01 10:01:00+00', 41, 'EUR', 'InStock', false, 1740823200000);
INSERT INTO public.offer_history VALUES ('https://shop.example/kettle', 'default', 'K2', '2025-03-01 10:01:00+00', 49, 'EUR', 'InStock', false, 1740823200000);
INSERT INTO public.offer_history VALUES ('https://shop.example/kettle', 'default', 'K2', '2025-03-02 10:01:00+00', 45, 'EUR', 'InStock', false, 1740909600000);
INSERT INTO public.offers VALUES ('https://shop.example/kettle', 'default', 'K1', 1, '1 L', 'K1', 41, 'EUR', 'InStock', NULL, NULL, NULL, NULL, '2025-03-02 10:01:00+00');
INSERT INTO public.offers VALUES ('https://shop.example/kettle', 'default', 'K2', 2, '2 L', 'K2', 45, 'EUR', 'InStock', NULL, NULL, NULL, NULL, '2025-03-02 10:01:00+00');
INSERT INTO public.pages VALUES ('map', 'https://shop.example/', 200, NULL, NULL, 0, 'Tea', NULL, NULL, 1, '2025-03-01 10:01:00+00', 1740823200002);
INSERT INTO public.price_history VALUES ('https://shop.example/kettle', '2025-03-01 10:01:00+00', 41, 'EUR', 'InStock', 'default', false, 1740823200000);
INSERT INTO public.price_history VALUES ('https://shop.example/cup', '2025-03-01 10:01:00+00', 5, 'EUR', 'InStock', 'default', false, 1740823200000);
INSERT INTO public.price_history VALUES ('https://shop.example/tray', '2025-03-01 10:01:00+00', 12.25, 'EUR', 'InStock', 'default', false, 1740823200000);
INSERT INTO public.price_history VALUES ('https://shop.example/cup', '2025-03-02 10:01:00+00', 5, 'EUR', 'OutOfStock', 'default', false, 1740909600000);
INSERT INTO public.price_history VALUES ('https://shop.example/tray', '2025-03-02 10:01:00+00', 12.25, 'EUR', 'Discontinued', 'default', true, 1740909600000);
INSERT INTO public.price_history VALUES ('https://shop.example/cup', '2025-03-01 10:01:00+00', 4.50, 'GBP', 'InStock', 'uk', false, 1740823200001);
INSERT INTO public.products VALUES ('https://shop.example/kettle', 'Kettle', NULL, 41, 'EUR', 'InStock', 'Boils.', NULL, NULL, '[]', NULL, 2, '[{"mpn": null, "sku": "K1", "url": null, "gtin": null, "name": "1 L", "price": "41", "currency": "EUR", "list_price": null, "availability": "InStock"}, {"mpn": null, "sku": "K2", "url": null, "gtin": null, "name": "2 L", "price": "45", "currency": "EUR", "list_price": null, "availability": "InStock"}]', '{}', 'https://shop.example/search?q=tea', 1, 1, '2025-03-02 10:01:00+00', '2025-03-01 10:01:00+00', '{"ours": "T-1"}', 121917, '4006381333931', NULL, 59.90, '["Tea"]', '{"Weight": "1 kg"}', 'shop.example', 'page', '2025-03-02 10:01:00+00', NULL);
INSERT INTO public.products VALUES ('https://shop.example/cup', 'Cup', NULL, 5, 'EUR', 'OutOfStock', NULL, NULL, NULL, '[]', NULL, NULL, '[]', '{}', NULL, NULL, NULL, '2025-03-02 10:01:00+00', '2025-03-01 10:01:00+00', '{}', 29, NULL, NULL, NULL, '[]', '{}', 'shop.example', 'page', '2025-03-02 10:01:00+00', NULL);
INSERT INTO public.products VALUES ('https://shop.example/tray', 'Tray', NULL, 12.25, 'EUR', 'Discontinued', NULL, NULL, NULL, '[]', NULL, NULL, '[]', '{}', NULL, NULL, NULL, '2025-03-01 10:01:00+00', '2025-03-01 10:01:00+00', '{}', 29, NULL, NULL, NULL, '[]', '{}', 'shop.example', 'page', '2025-03-01 10:01:00+00', '2025-03-02 10:01:00+00');
INSERT INTO public.runs VALUES ('default', 1740823200000, '2025-03-01 10:01:00+00', '2025-03-01 10:01:00+00', 'complete', 'tea', NULL, NULL, NULL);
INSERT INTO public.runs VALUES ('default', 1740909600000, '2025-03-02 10:01:00+00', '2025-03-02 10:01:00+00', 'complete', 'tea', NULL, NULL, NULL);
INSERT INTO public.runs VALUES ('uk', 1740823200001, '2025-03-01 10:01:00+00', '2025-03-01 10:01:00+00', 'complete', 'list', NULL, NULL, NULL);
INSERT INTO public.start_pages VALUES ('uk', 'https://shop.example/cup?ref=1', 'https://shop.example/cup', NULL, NULL);
INSERT INTO public.store_meta VALUES ('id', 'd68ce8ad3cc34d65ad4dc84a28d4fbc8');
INSERT INTO public.store_meta VALUES ('version', '2');
INSERT INTO public.store_meta VALUES ('opened_at', '2027-01-02T11:38:42.617+00:00');
INSERT INTO public.watch_lists VALUES ('uk', 'watch.csv', 2, 0, 'URL', 'https://shop.example/cup?ref=1', '[["Our SKU", "C-1"]]', '2025-03-01 10:01:00+00');
ALTER TABLE ONLY public.announcements
    ADD CONSTRAINT announcements_pkey PRIMARY KEY (job, destination, run, change);
ALTER TABLE ONLY public.comment_counts
    ADD CONSTRAINT comment_counts_pkey PRIMARY KEY (product_url);
ALTER TABLE ONLY public.comments
    ADD CONSTRAINT comments_pkey PRIMARY KEY (product_url, id);
ALTER TABLE ONLY public.empty_runs
    ADD CONSTRAINT empty_runs_pkey PRIMARY KEY (job, run);
ALTER TABLE ONLY public.job_products
    ADD CONSTRAINT job_products_pkey PRIMARY KEY (job, product_url);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (job, source, "position");
ALTER TABLE ONLY public.offer_history
    ADD CONSTRAINT offer_history_pkey PRIMARY KEY (product_url, job, variant, seen_at);
ALTER TABLE ONLY public.offers
    ADD CONSTRAINT offers_pkey PRIMARY KEY (product_url, job, variant);
ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY public.price_history
    ADD CONSTRAINT price_history_pkey PRIMARY KEY (product_url, job, seen_at);
ALTER TABLE ONLY public.products
    ADD CONSTRAINT products_pkey PRIMARY KEY (url);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (job, run);
ALTER TABLE ONLY public.start_pages
    ADD CONSTRAINT start_pages_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY public.store_meta
    ADD CONSTRAINT store_meta_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.watch_lists
    ADD CONSTRAINT watch_lists_pkey PRIMARY KEY (job, name, row_number, place);
CREATE INDEX comments_by_shop_id ON public.comments USING btree (id_key) WHERE (id_key IS NOT NULL);
CREATE INDEX comments_by_text ON public.comments USING btree (text_key);
CREATE INDEX links_by_target ON public.links USING spgist (target);
