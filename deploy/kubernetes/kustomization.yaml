# See docs/deployment.md. The namespace and the secret `crawler` are made by hand.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: fleet-crawler # also in autoscaling.yaml

images:
  - name: fleet-crawler
    newName: registry.example/fleet-crawler
    newTag: "0.1.0"

configMapGenerator:
  - name: crawler
    literals:
      - CRAWLER_JOB=default # also in autoscaling.yaml
      - CRAWLER_PROFILE=cluster

resources:
  - redis.yaml
  - cache.yaml
  - postgres.yaml
  - writer.yaml
  - dashboard.yaml
  - workers.yaml
  - autoscaling.yaml
