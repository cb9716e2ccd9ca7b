# See docs/deployment.md. In this folder: ./new-secrets > .env && docker compose up --build --detach
name: fleet-crawler

x-crawler: &crawler
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  stop_grace_period: 15s
  read_only: true
  tmpfs: [/tmp, "/data:uid=10001"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    redis: { condition: service_healthy }
    cache: { condition: service_healthy }
    postgres: { condition: service_healthy }

# The URLs are built here and not taken from .env, where a REDIS_URL in your shell would override them.
x-environment: &environment
  CRAWLER_JOB: ${CRAWLER_JOB:-default}
  REDIS_URL: redis://:${QUEUE_PASSWORD:?run ./new-secrets > .env}@redis:6379
  HTTPCACHE_REDIS_URL: redis://:${CACHE_PASSWORD:?run ./new-secrets > .env}@cache:6379
  STORE_URL: postgresql://crawler:${POSTGRES_PASSWORD:?run ./new-secrets > .env}@postgres:5432/crawler

x-redis: &redis
  image: redis:7.4
  restart: unless-stopped
  healthcheck:
    test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
    interval: 5s
    start_period: 5m

services:
  worker:
    <<: *crawler
    scale: 2
    environment:
      <<: *environment
      CRAWLER_ROLE: shop
      CRAWLER_WRITER: "false"
      CRAWLER_POOL_SIZE: "2"

  writer:
    <<: *crawler
    environment:
      <<: *environment
      CRAWLER_ROLE: writer

  dashboard:
    <<: *crawler
    ports: ["127.0.0.1:8080:8080"]
    environment:
      <<: *environment
      CRAWLER_ROLE: dashboard
      CRAWLER_DASHBOARD_TOKEN: ${CRAWLER_DASHBOARD_TOKEN:?run ./new-secrets > .env}

  redis:
    <<: *redis
    command: [redis-server, --requirepass, "${QUEUE_PASSWORD}", --appendonly, "yes",
              --maxmemory, 1gb, --maxmemory-policy, noeviction]
    environment:
      REDISCLI_AUTH: ${QUEUE_PASSWORD}
    volumes: ["redis:/data"]

  cache:
    <<: *redis
    command: [redis-server, --requirepass, "${CACHE_PASSWORD}", --save, ""]
    environment:
      REDISCLI_AUTH: ${CACHE_PASSWORD}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: crawler
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, crawler]
      interval: 5s
      start_period: 1m
    volumes: ["postgres:/var/lib/postgresql/data"]

volumes:
  redis:
  postgres:
