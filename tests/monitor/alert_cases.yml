# For `promtool test rules`: each alert fires for its fault, and none for a healthy or a paused job.
rule_files: [../../deploy/monitoring/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="fleet-crawler"}', values: 0x30 }
      - { series: 'crawler_redis_up{job="away"}', values: 0x30 }
      - { series: 'crawler_redis_memory_bytes{job="full"}', values: 95x30 }
      - { series: 'crawler_redis_memory_limit_bytes{job="full"}', values: 100x30 }
      - { series: 'crawler_workers_wanted{job="deserted",stage="product"}', values: 1x30 }
      - { series: 'crawler_workers{job="deserted"}', values: 0x30 }
      - { series: 'crawler_workers_wanted{job="stuck",stage="product"}', values: 1x30 }
      - { series: 'crawler_workers{job="stuck"}', values: 2x30 }
      - { series: 'crawler_pages_done_total{job="stuck",stage="product"}', values: 7x30 }
      - { series: 'crawler_pages_done_total{job="blocked",stage="product"}', values: 0+100x30 }
      - { series: 'crawler_pages_failed{job="blocked",stage="product"}', values: 0+20x30 }
      - { series: 'crawler_writer_lag_seconds{job="unwritten"}', values: 0+60x30 }
      - { series: 'crawler_records_rejected{job="refused"}', values: 3x30 }

      - { series: 'crawler_redis_memory_bytes{job="healthy"}', values: 95x30 }
      - { series: 'crawler_redis_memory_limit_bytes{job="healthy"}', values: 0x30 }
      - { series: 'crawler_workers_wanted{job="healthy",stage="product"}', values: 1x30 }
      - { series: 'crawler_workers{job="healthy"}', values: 2x30 }
      - { series: 'crawler_pages_done_total{job="healthy",stage="product"}', values: 0+100x30 }
      - { series: 'crawler_pages_failed{job="healthy",stage="product"}', values: 0+1x30 }
      - { series: 'crawler_workers_wanted{job="paused",stage="product"}', values: 0x30 }
      - { series: 'crawler_workers{job="paused"}', values: 2x30 }
      - { series: 'crawler_pages_done_total{job="paused",stage="product"}', values: 7x30 }
    promql_expr_test:
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="CrawlerDashboardDown",job="fleet-crawler"}', value: 1 }
          - { labels: '{alertname="CrawlerRedisUnreachable",job="away"}', value: 1 }
          - { labels: '{alertname="CrawlerRedisNearlyFull",job="full"}', value: 1 }
          - { labels: '{alertname="CrawlerNoWorkers",job="deserted"}', value: 1 }
          - { labels: '{alertname="CrawlerStalled",job="stuck"}', value: 1 }
          - { labels: '{alertname="CrawlerPagesFailing",job="blocked"}', value: 1 }
          - { labels: '{alertname="CrawlerRecordsNotStored",job="unwritten"}', value: 1 }
          - { labels: '{alertname="CrawlerRecordsRejected",job="refused"}', value: 1 }
