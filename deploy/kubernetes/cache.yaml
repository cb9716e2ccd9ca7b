# The HTTP cache, which may be lost at any time. The workers keep it within HTTPCACHE_MAX_MB.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cache
spec:
  selector:
    matchLabels: { app: cache }
  template:
    metadata:
      labels: { app: cache }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 999, runAsGroup: 999, fsGroup: 999 }
      containers:
        - name: redis
          image: redis:7.4
          args: [redis-server, --requirepass, $(REDISCLI_AUTH), --save, ""]
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: { name: crawler, key: CACHE_PASSWORD }
          readinessProbe:
            exec: { command: [sh, -c, "redis-cli ping | grep -q PONG"] }
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            tcpSocket: { port: 6379 }
            initialDelaySeconds: 30
          resources:
            requests: { cpu: 250m, memory: 1536Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: cache
spec:
  selector: { app: cache }
  ports:
    - port: 6379
