# What kubectl 1.32 was served to print described.txt.
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-1
    namespace: shop
    labels: {app: web, tier: ""}
    annotations: {note: "first line\nsecond: line", plain: "a=b"}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]
  spec:
    priority: 0
    nodeName: n1
    serviceAccountName: web
    nodeSelector: {disk: ssd}
    tolerations: [{operator: Exists}, {effect: NoExecute, operator: Exists}, {key: a, value: b, effect: NoSchedule}, {key: c, operator: Exists, effect: NoExecute, tolerationSeconds: 30}, {key: d, operator: Exists}]
    initContainers: [{name: init, image: "busybox:1", command: [sh, -c], args: ["echo ready: yes"]}]
    containers:
    - name: app
      image: example.com/web:2
      ports: [{containerPort: 80, protocol: TCP}, {containerPort: 53, hostPort: 5353, protocol: UDP}]
      resources: {limits: {memory: 64Mi}, requests: {cpu: 10m}}
      livenessProbe: {httpGet: {scheme: HTTP, port: http, path: "/live?x=1"}, initialDelaySeconds: 1, timeoutSeconds: 2, periodSeconds: 3, successThreshold: 1, failureThreshold: 5}
      readinessProbe: {tcpSocket: {port: 80}}
      startupProbe: {exec: {command: [sh, -c, "test -f /up"]}}
      envFrom: [{configMapRef: {name: conf}}, {prefix: DB_, secretRef: {name: db, optional: true}}]
      env:
      - {name: PLAIN, value: "one\ntwo"}
      - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
      - {name: MEM, valueFrom: {resourceFieldRef: {resource: limits.memory}}}
      - {name: USER, valueFrom: {secretKeyRef: {name: db, key: user}}}
      - {name: MODE, valueFrom: {configMapKeyRef: {name: conf, key: mode, optional: true}}}
      volumeMounts: [{name: data, mountPath: /data, subPath: sub}, {name: conf, mountPath: /etc/conf, readOnly: true}]
    - {name: side, image: "side:1", livenessProbe: {grpc: {port: 9, service: health}}}
    volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - {name: conf, configMap: {name: conf, optional: true}}
    - {name: tls, secret: {secretName: tls}}
    - {name: tmp, emptyDir: {medium: Memory}}
    - {name: csi, csi: {driver: csi.example.com, volumeAttributes: {a: b, c: d}}}
    - {name: all, projected: {sources: [{secret: {name: tls}}, {configMap: {name: conf}}]}}
  status:
    phase: Running
    podIP: 10.0.0.5
    hostIP: 10.1.0.1
    qosClass: Burstable
    startTime: "2026-01-02T03:04:05Z"
    conditions: [{type: Ready, status: "False"}, {type: PodScheduled, status: "True"}]
    initContainerStatuses: [{name: init, image: "busybox:1", ready: true, restartCount: 0, state: {terminated: {reason: Completed, exitCode: 0}}}]
    containerStatuses:
    - name: app
      image: example.com/web:2
      imageID: example.com/web@sha256:aa
      ready: false
      restartCount: 4
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {reason: Error, exitCode: 2, startedAt: "2026-01-02T03:05:00Z", finishedAt: "2026-01-02T03:05:01Z", message: "starting\nerror: no such table\n\nUsage:\n  web [flags]\nError: giving up"}}
    - {name: side, image: "side:1", ready: true, restartCount: 0, state: {running: {startedAt: "2026-01-02T03:04:09Z"}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: evicted, namespace: shop}
  spec: {containers: [{name: app, image: "web:1"}]}
  status: {phase: Failed, reason: Evicted, message: "The node was low on resource: memory."}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: migrate, namespace: shop}
  spec:
    parallelism: 1
    completions: 1
    backoffLimit: 2
    selector: {matchLabels: {job: migrate}, matchExpressions: [{key: tier, operator: In, values: [a, b]}, {key: x, operator: DoesNotExist}]}
    template: &t
      metadata: {labels: {job: migrate}, annotations: {a: b, c: d}}
      spec: {serviceAccountName: web, containers: [{name: main, image: "job:1", env: [{name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}]}], volumes: [{name: conf, configMap: {name: conf}}], nodeSelector: {disk: ssd}}
  status: {startTime: "2026-01-02T03:04:05Z", ready: 0, active: 1, succeeded: 0, failed: 3}
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: nightly, namespace: shop}
  spec: {schedule: "0 3 * * *", concurrencyPolicy: Forbid, suspend: false, jobTemplate: {spec: {template: *t}}}
  status: {lastScheduleTime: "2026-01-02T03:00:00Z", active: [{name: nightly-1}]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop, creationTimestamp: "2026-01-02T03:00:00Z"}
  spec: {replicas: 3, selector: {matchLabels: {job: migrate}}, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 25%}}, template: *t}
  status: {replicas: 4, updatedReplicas: 2, availableReplicas: 1, readyReplicas: 1, unavailableReplicas: 3, conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: web, namespace: shop}
  spec: {replicas: 3, selector: {matchLabels: {job: migrate}}, template: &s {spec: {containers: [{name: main, image: "web:1"}]}}}
  status: {replicas: 2, conditions: [{type: ReplicaFailure, status: "True", reason: FailedCreate}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db, namespace: shop}
  spec: {replicas: 2, selector: {matchLabels: {app: db}}, updateStrategy: {type: OnDelete}, template: *s, volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}
  status: {replicas: 1}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent, namespace: shop}
  spec: {selector: {matchLabels: {app: agent}}, template: *t}
  status: {desiredNumberScheduled: 5, currentNumberScheduled: 4, updatedNumberScheduled: 3, numberAvailable: 2, numberReady: 2, numberMisscheduled: 1}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web, namespace: shop}
  spec: {scaleTargetRef: {kind: Deployment, name: web}, minReplicas: 1, maxReplicas: 5, metrics: [{type: Resource, resource: {name: cpu, target: {averageUtilization: 80}}}]}
  status: {currentReplicas: 2, desiredReplicas: 3, conditions: [{type: ScalingActive, status: "False", reason: FailedGetResourceMetric, message: no metrics}]}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: web, namespace: shop}
  spec: {minAvailable: 50%, selector: {matchLabels: {app: web}}}
  status: {disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 2, expectedPods: 3}
- apiVersion: v1
  kind: Service
  metadata: {name: web, namespace: shop}
  spec: {type: LoadBalancer, clusterIP: 10.96.0.9, selector: {app: web, tier: front}, ports: [{name: http, port: 80, targetPort: http, nodePort: 30080, protocol: TCP}, {name: dns, port: 53, targetPort: 5353, protocol: UDP}]}
  status: {loadBalancer: {ingress: [{ip: 192.0.2.1, ipMode: VIP}, {hostname: lb.example.com}]}}
- apiVersion: v1
  kind: Endpoints
  metadata: {name: db, namespace: shop}
  subsets: [{addresses: [{ip: 10.0.0.1}, {ip: 10.0.0.2}], ports: [{name: sql, port: 5432, protocol: TCP}]}, {notReadyAddresses: [{ip: 10.0.0.3}], ports: [{port: 1, protocol: UDP}]}]
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: web-x, namespace: shop}
  addressType: IPv4
  ports: [{name: http, port: 8080, protocol: TCP}, {name: dns, port: 5353, protocol: UDP}]
  endpoints: [{addresses: [10.0.0.5], conditions: {ready: true}, nodeName: n1, targetRef: {kind: Pod, name: web-1}}, {addresses: [10.0.0.6], conditions: {ready: false}}]
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web, namespace: shop, annotations: {a: b}}
  spec:
    ingressClassName: nginx
    defaultBackend: {service: {name: web, port: {number: 80}}}
    tls: [{secretName: tls, hosts: [a.example.com, b.example.com]}]
    rules:
    - {host: a.example.com, http: {paths: [{path: /, backend: {service: {name: web, port: {name: http}}}}, {path: /api, backend: {service: {name: api, port: {number: 81}}}}]}}
    - {http: {paths: [{backend: {service: {name: web, port: {number: 80}}}}]}}
  status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: guard, namespace: shop, creationTimestamp: "2026-01-02T03:00:00Z"}
  spec:
    podSelector: {}
    policyTypes: [Ingress, Egress]
    ingress:
    - {ports: [{port: 80, protocol: TCP}, {port: 90, endPort: 99, protocol: TCP}], from: [{podSelector: {matchLabels: {app: a}}, namespaceSelector: {}}, {ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]}
    - {}
    egress: [{ports: [{port: dns-udp, protocol: UDP}], to: [{namespaceSelector: {matchLabels: {team: x}}}]}]
- apiVersion: v1
  kind: Node
  metadata: {name: n1}
  spec: {unschedulable: true, providerID: "kind://n1", taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}, {key: a, value: b, effect: NoSchedule}]}
  status:
    capacity: {cpu: "2"}
    allocatable: {cpu: 1900m}
    addresses: [{type: InternalIP, address: 10.1.0.1}]
    nodeInfo: {kubeletVersion: v1.32.1, osImage: Talos (v1.9)}
    conditions: [{type: Ready, status: Unknown, reason: NodeStatusUnknown, message: Kubelet stopped posting node status., lastHeartbeatTime: "2026-01-02T03:00:00Z", lastTransitionTime: "2026-01-02T03:01:00Z"}]
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: shop, finalizers: [a, b]}
  spec: {storageClassName: fast, volumeName: pv1, volumeMode: Filesystem}
  status: {phase: Bound, capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], conditions: [{type: Resizing, status: "True", message: waiting, lastTransitionTime: "2026-01-02T03:01:00Z"}]}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: pv1}
  spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce, ReadOnlyMany], persistentVolumeReclaimPolicy: Retain, claimRef: {kind: PersistentVolumeClaim, namespace: shop, name: data}, csi: {driver: d, volumeHandle: h}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: disk, operator: Exists}]}]}}}
  status: {phase: Released, message: "cannot recycle"}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast, annotations: {a: b, storageclass.kubernetes.io/is-default-class: "true"}}, provisioner: d, parameters: {a: b, c: d}, allowVolumeExpansion: true, reclaimPolicy: Delete, volumeBindingMode: WaitForFirstConsumer}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: cap, namespace: shop}, spec: {hard: {pods: "4", requests.cpu: "1"}, scopes: [NotTerminating]}, status: {hard: {pods: "4", requests.cpu: "1"}, used: {pods: "4", requests.cpu: 200m}}}
- {apiVersion: v1, kind: LimitRange, metadata: {name: lim, namespace: shop}, spec: {limits: [{type: Container, max: {memory: 1Gi}, default: {memory: 64Mi}}, {type: Pod, min: {cpu: 10m}}]}}
- {apiVersion: v1, kind: Namespace, metadata: {name: shop}, status: {phase: Active, conditions: [{type: NamespaceContentRemaining, status: "True", reason: SomeResourcesRemain, message: "Some resources are remaining: pods. has 1", lastTransitionTime: "2026-01-02T03:01:00Z"}]}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: web, namespace: shop}, imagePullSecrets: [{name: pull}, {name: other}]}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: "web:read", namespace: shop}, roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: web, namespace: shop}, {kind: Group, name: "system:nodes"}]}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: conf, namespace: shop}, data: {mode: "Node:  do-not-keep\nType:  x", .env: do-not-keep}, binaryData: {blob: aGk=}}
- {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: shop}, type: kubernetes.io/service-account-token, data: {token: ZG8tbm90LWtlZXA=, user: aGk=}}
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: app, namespace: shop, generation: 2, creationTimestamp: "2026-01-02T03:00:00Z", finalizers: [finalizers.fluxcd.io], labels: {a: b}, ownerReferences: [{apiVersion: x/v1, kind: Package, name: app, uid: u1}]}
  spec: {dependsOn: [{name: db}, {name: cni, namespace: net}], chartRef: {kind: OCIRepository, name: app}, providerID: p, values: {my-key: 1, s3: true, urls: ["https://a", "b: c"], script: "a\nb: c\n  d"}}
  status:
    conditions:
    - {type: Stalled, status: "True", reason: RetriesExceeded, lastTransitionTime: "2026-01-02T03:01:00Z"}
    - {type: Ready, status: "False", reason: InstallFailed, observedGeneration: 2, lastTransitionTime: "2026-01-02T03:01:00Z", message: "Helm install failed: 1 error occurred:\n\t* timed out\n\nLast Helm logs:\n\n2026-01-02T03:00:59Z: waiting"}
    history: [{version: 1, status: failed}]
    installFailures: 1
