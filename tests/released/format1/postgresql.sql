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
    with_review_id bigint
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
CREATE TABLE public.job_products (
    job text NOT NULL COLLATE pg_catalog."C",
    product_url text NOT NULL COLLATE pg_catalog."C",
    first_run bigint NOT NULL,
    last_run bigint NOT NULL
);
CREATE TABLE public.links (
    job text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    target text NOT NULL COLLATE pg_catalog."C",
    text text,
    nofollow boolean NOT NULL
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
    availability text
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
    filled bigint NOT NULL
);
CREATE TABLE public.runs (
    job text NOT NULL COLLATE pg_catalog."C",
    run bigint NOT NULL,
    first_fetch timestamp with time zone NOT NULL,
    last_fetch timestamp with time zone NOT NULL,
    outcome text,
    scope text
);
CREATE TABLE public.store_meta (
    name text NOT NULL,
    value text NOT NULL
);
INSERT INTO public.comment_counts VALUES ('https://shop.example/kettle', 2, 1, 2, 0, 2, 1, 1, 1, 1);
INSERT INTO public.comments VALUES ('https://shop.example/kettle', '651437c7af1f6827', NULL, 5, NULL, 'Great', NULL, NULL, NULL, NULL, '2025-03-02 10:02:00+00', '2025-03-02 10:02:00+00', '{}', NULL, 16028243696025600, NULL);
INSERT INTO public.comments VALUES ('https://shop.example/kettle', '1fe86afd8fe90af1', 'Ann', 4, NULL, 'Mended now.', '2025-01-02', true, 'Thanks', '71', '2025-03-02 10:02:00+00', '2025-03-01 10:02:00+00', '{}', '[{"author":"Ann","rating":2.0,"title":null,"body":"Leaks.","published":"2025-01-02","review_id":"71"}]', 16027759110287987, 16027580998090752);
INSERT INTO public.job_products VALUES ('default', 'https://shop.example/tray', 1740823200000, 1740823200000);
INSERT INTO public.job_products VALUES ('default', 'https://shop.example/kettle', 1740823200000, 1740909600000);
INSERT INTO public.job_products VALUES ('default', 'https://shop.example/cup', 1740823200000, 1740909600000);
INSERT INTO public.job_products VALUES ('eu', 'https://shop.example/pot', 1740823800000, 1740910200000);
INSERT INTO public.job_products VALUES ('uk', 'https://shop.example/pot', 1740824400000, 1740910800000);
INSERT INTO public.links VALUES ('map', 'https://shop.example/', 1, 'https://shop.example/old', 'Old', true);
INSERT INTO public.pages VALUES ('map', 'https://shop.example/old', 404, NULL, NULL, 1, NULL, NULL, NULL, 0, '2025-03-01 10:31:00+00', 1740825000000);
INSERT INTO public.pages VALUES ('map', 'https://shop.example/', 200, NULL, NULL, 0, 'Home', 'text/html', 0.5, 1, '2025-03-01 10:31:00+00', 1740825000000);
INSERT INTO public.price_history VALUES ('https://shop.example/kettle', '2025-03-01 10:01:00+00', 45.5, 'EUR', 'InStock');
INSERT INTO public.price_history VALUES ('https://shop.example/cup', '2025-03-01 10:01:00+00', 5, 'EUR', 'InStock');
INSERT INTO public.price_history VALUES ('https://shop.example/tray', '2025-03-01 10:01:00+00', 12.25, 'EUR', 'InStock');
INSERT INTO public.price_history VALUES ('https://shop.example/kettle', '2025-03-02 10:01:00+00', 41, 'EUR', 'InStock');
INSERT INTO public.price_history VALUES ('https://shop.example/cup', '2025-03-02 10:01:00+00', 5, 'EUR', 'OutOfStock');
INSERT INTO public.price_history VALUES ('https://shop.example/pot', '2025-03-01 10:11:00+00', 20, 'EUR', 'InStock');
INSERT INTO public.price_history VALUES ('https://shop.example/pot', '2025-03-01 10:21:00+00', 17, 'GBP', 'InStock');
INSERT INTO public.price_history VALUES ('https://shop.example/pot', '2025-03-02 10:11:00+00', 20, 'EUR', 'InStock');
INSERT INTO public.price_history VALUES ('https://shop.example/pot', '2025-03-02 10:21:00+00', 17, 'GBP', 'InStock');
INSERT INTO public.products VALUES ('https://shop.example/tray', 'Tray', NULL, 12.25, 'EUR', 'InStock', NULL, NULL, NULL, '[]', NULL, NULL, '[]', '{}', 'https://shop.example/search?q=tea', 1, 4, '2025-03-01 10:01:00+00', '2025-03-01 10:01:00+00', '{}', 29);
INSERT INTO public.products VALUES ('https://shop.example/kettle', 'Kettle', '007', 41, 'EUR', 'InStock', 'Café 手机', 'Hearth', 'Ambrel', '["https://shop.example/k.jpg"]', 4.5, 2, '[{"sku": "K1", "name": "1L", "price": "41", "currency": "EUR", "availability": "InStock"}, {"sku": "K2", "name": "2L", "price": "79.5", "currency": "EUR", "availability": "InStock"}]', '{"price": "json-ld"}', 'https://shop.example/search?q=tea', 1, 6, '2025-03-02 10:01:00+00', '2025-03-01 10:01:00+00', '{"tags": ["a"]}', 4095);
INSERT INTO public.products VALUES ('https://shop.example/cup', 'Cup', NULL, 5, 'EUR', 'OutOfStock', NULL, NULL, NULL, '[]', NULL, NULL, '[]', '{}', 'https://shop.example/search?q=tea', 1, 3, '2025-03-02 10:01:00+00', '2025-03-01 10:01:00+00', '{}', 29);
INSERT INTO public.products VALUES ('https://shop.example/pot', 'Pot', NULL, 17, 'GBP', 'InStock', NULL, NULL, NULL, '[]', NULL, NULL, '[]', '{}', 'https://shop.example/search?q=tea', 1, 3, '2025-03-02 10:21:00+00', '2025-03-01 10:11:00+00', '{}', 29);
INSERT INTO public.runs VALUES ('default', 1740823200000, '2025-03-01 10:01:00+00', '2025-03-01 10:02:00+00', 'complete', 'tea');
INSERT INTO public.runs VALUES ('default', 1740909600000, '2025-03-02 10:01:00+00', '2025-03-02 10:02:00+00', 'complete', 'tea');
INSERT INTO public.runs VALUES ('eu', 1740823800000, '2025-03-01 10:11:00+00', '2025-03-01 10:11:00+00', 'complete', 'pots');
INSERT INTO public.runs VALUES ('uk', 1740824400000, '2025-03-01 10:21:00+00', '2025-03-01 10:21:00+00', 'complete', 'pots');
INSERT INTO public.runs VALUES ('eu', 1740910200000, '2025-03-02 10:11:00+00', '2025-03-02 10:11:00+00', 'complete', 'pots');
INSERT INTO public.runs VALUES ('uk', 1740910800000, '2025-03-02 10:21:00+00', '2025-03-02 10:21:00+00', 'complete', 'pots');
INSERT INTO public.store_meta VALUES ('id', 'da2b7d6674124e4594c2a6fa9d1a71c7');
INSERT INTO public.store_meta VALUES ('version', '1');
INSERT INTO public.store_meta VALUES ('opened_at', '2026-12-31T12:09:04.889+00:00');
ALTER TABLE ONLY public.comment_counts
    ADD CONSTRAINT comment_counts_pkey PRIMARY KEY (product_url);
ALTER TABLE ONLY public.comments
    ADD CONSTRAINT comments_pkey PRIMARY KEY (product_url, id);
ALTER TABLE ONLY public.job_products
    ADD CONSTRAINT job_products_pkey PRIMARY KEY (job, product_url);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (job, source, "position");
ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY public.price_history
    ADD CONSTRAINT price_history_pkey PRIMARY KEY (product_url, seen_at);
ALTER TABLE ONLY public.products
    ADD CONSTRAINT products_pkey PRIMARY KEY (url);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (job, run);
ALTER TABLE ONLY public.store_meta
    ADD CONSTRAINT store_meta_pkey PRIMARY KEY (name);
CREATE INDEX comments_by_shop_id ON public.comments USING btree (id_key) WHERE (id_key IS NOT NULL);
CREATE INDEX comments_by_text ON public.comments USING btree (text_key);
CREATE INDEX links_by_target ON public.links USING spgist (target);
