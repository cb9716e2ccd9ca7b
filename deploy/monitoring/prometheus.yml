# See docs/monitoring.md. The file `token`, beside this one, holds CRAWLER_DASHBOARD_TOKEN.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: fleet-crawler
    # `job` is the crawl's job. Without this Prometheus would rename it to `exported_job`.
    honor_labels: true
    authorization:
      credentials_file: token
    static_configs:
      - targets: ["127.0.0.1:8080"]
