# One Deployment a stage. They name no replicas, since autoscaling.yaml sets those.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
spec:
  selector:
    matchLabels: { app: search }
  template:
    metadata:
      labels: { app: search }
    spec:
      terminationGracePeriodSeconds: 15
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: crawler
          image: fleet-crawler
          envFrom:
            - configMapRef: { name: crawler }
            - secretRef: { name: crawler }
          env:
            - { name: CRAWLER_ROLE, value: "search" }
            - { name: CRAWLER_WRITER, value: "false" }
            - { name: CRAWLER_POOL_SIZE, value: "2" }
          startupProbe:
            exec: { command: [probe] }
            periodSeconds: 3
            timeoutSeconds: 5
            failureThreshold: 100
          livenessProbe:
            exec: { command: [probe] }
            periodSeconds: 20
            timeoutSeconds: 5
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: data, mountPath: /data }
      volumes:
        - { name: tmp, emptyDir: {} }
        - { name: data, emptyDir: {} }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: product
spec:
  selector:
    matchLabels: { app: product }
  template:
    metadata:
      labels: { app: product }
    spec:
      terminationGracePeriodSeconds: 15
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: crawler
          image: fleet-crawler
          envFrom:
            - configMapRef: { name: crawler }
            - secretRef: { name: crawler }
          env:
            - { name: CRAWLER_ROLE, value: "product" }
            - { name: CRAWLER_WRITER, value: "false" }
            - { name: CRAWLER_POOL_SIZE, value: "2" }
          startupProbe:
            exec: { command: [probe] }
            periodSeconds: 3
            timeoutSeconds: 5
            failureThreshold: 100
          livenessProbe:
            exec: { command: [probe] }
            periodSeconds: 20
            timeoutSeconds: 5
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: data, mountPath: /data }
      volumes:
        - { name: tmp, emptyDir: {} }
        - { name: data, emptyDir: {} }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: comments
spec:
  selector:
    matchLabels: { app: comments }
  template:
    metadata:
      labels: { app: comments }
    spec:
      terminationGracePeriodSeconds: 15
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: crawler
          image: fleet-crawler
          envFrom:
            - configMapRef: { name: crawler }
            - secretRef: { name: crawler }
          env:
            - { name: CRAWLER_ROLE, value: "comments" }
            - { name: CRAWLER_WRITER, value: "false" }
            - { name: CRAWLER_POOL_SIZE, value: "2" }
          startupProbe:
            exec: { command: [probe] }
            periodSeconds: 3
            timeoutSeconds: 5
            failureThreshold: 100
          livenessProbe:
            exec: { command: [probe] }
            periodSeconds: 20
            timeoutSeconds: 5
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: data, mountPath: /data }
      volumes:
        - { name: tmp, emptyDir: {} }
        - { name: data, emptyDir: {} }
