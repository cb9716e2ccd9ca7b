groups:
  - name: fleet-crawler
    rules:
      - alert: CrawlerDashboardDown
        expr: up{job="fleet-crawler"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The dashboard cannot be scraped, so no other alert can fire.

      - alert: CrawlerRedisUnreachable
        expr: crawler_redis_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The dashboard cannot reach Redis. Workers that cannot either are waiting for it.

      - alert: CrawlerRedisNearlyFull
        expr: crawler_redis_memory_bytes / (crawler_redis_memory_limit_bytes > 0) > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Redis is at {{ $value | humanizePercentage }} of maxmemory. The crawl pauses when it is full.

      - alert: CrawlerNoWorkers
        expr: sum by (job) (crawler_workers_wanted) > 0 and on (job) crawler_workers == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Job {{ $labels.job }} has pages waiting and no worker.

      - alert: CrawlerStalled
        expr: >-
          sum by (job) (crawler_workers_wanted) > 0
          and on (job) crawler_workers > 0
          and on (job) sum by (job) (rate(crawler_pages_done_total[10m])) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Job {{ $labels.job }} has workers and pages waiting, but finishes none.

      - alert: CrawlerPagesFailing
        expr: >-
          sum by (job) (delta(crawler_pages_failed[15m]))
          > 10 + 0.05 * sum by (job) (increase(crawler_pages_done_total[15m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than one page in twenty of job {{ $labels.job }} fails. The dashboard names the causes.

      - alert: CrawlerRecordsNotStored
        expr: crawler_writer_lag_seconds > 300
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Records of job {{ $labels.job }} have waited {{ $value | humanizeDuration }} for the database.

      - alert: CrawlerRecordsRejected
        expr: crawler_records_rejected > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: The database refused {{ $value }} records of job {{ $labels.job }}. `failed` lists them.
