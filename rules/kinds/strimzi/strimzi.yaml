id: strimzi
kinds: ["*"]
groups: [kafka.strimzi.io]
about: >-
  Strimzi reports an error as NotReady=True, which the general reading knows. A label ties a topic, a user or a
  connector to its cluster. Defined in strimzi/strimzi-kafka-operator, api.
expectsStatus: self.kind in ["Kafka", "KafkaConnect"] && self.age > duration("1m")
health:
  - when: condition(self, "ReconciliationPaused").status == "True"
    is: healthy
fallback:
  - when: items(field(self, "status.connectorStatus.tasks")).exists(task, field(task, "state").text == "FAILED")
    is: failing
    reason: TaskFailed
    says: >-
      {{ field(items(field(self, "status.connectorStatus.tasks")).filter(task, field(task, "state").text == "FAILED")[0], "trace")
        .text.split("\n")[0] }}
parts:
  - objects: >-
      self.kind == "Kafka" ?
        neighbours(self, "KafkaNodePool").filter(pool, field(pool, "metadata.labels.strimzi.io/cluster").text == self.name) : []
needs:
  - when: self.kind != "KafkaNodePool" && !trouble(self).reason.startsWith("Invalid")
    objects: >-
      get(self, self.kind == "KafkaConnector" ? "KafkaConnect" : "Kafka", self.ns, field(self, "metadata.labels.strimzi.io/cluster").text)
controller: >-
  self.kind in ["KafkaTopic", "KafkaUser"] ?
    field(pod, "metadata.labels.app.kubernetes.io/name").text == "entity-operator" :
    field(pod, "metadata.labels.strimzi.io/kind").text == "cluster-operator"
