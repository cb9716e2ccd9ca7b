# KEDA keeps each stage at the number of workers that it can really use, which the dashboard works out
# from the queue's depth and the hosts' pace.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: dashboard
spec:
  secretTargetRef:
    - { parameter: token, name: crawler, key: CRAWLER_DASHBOARD_TOKEN }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: search
spec:
  scaleTargetRef: { name: search }
  minReplicaCount: 1
  maxReplicaCount: 5
  triggers:
    - type: metrics-api
      metricType: AverageValue
      authenticationRef: { name: dashboard }
      metadata:
        url: http://dashboard.fleet-crawler.svc:8080/metrics
        authMode: bearer
        format: prometheus
        valueLocation: crawler_workers_wanted{job="default",stage="search"}
        targetValue: "1"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: product
spec:
  scaleTargetRef: { name: product }
  minReplicaCount: 1
  maxReplicaCount: 15
  triggers:
    - type: metrics-api
      metricType: AverageValue
      authenticationRef: { name: dashboard }
      metadata:
        url: http://dashboard.fleet-crawler.svc:8080/metrics
        authMode: bearer
        format: prometheus
        valueLocation: crawler_workers_wanted{job="default",stage="product"}
        targetValue: "1"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: comments
spec:
  scaleTargetRef: { name: comments }
  minReplicaCount: 1
  maxReplicaCount: 15
  triggers:
    - type: metrics-api
      metricType: AverageValue
      authenticationRef: { name: dashboard }
      metadata:
        url: http://dashboard.fleet-crawler.svc:8080/metrics
        authMode: bearer
        format: prometheus
        valueLocation: crawler_workers_wanted{job="default",stage="comments"}
        targetValue: "1"
