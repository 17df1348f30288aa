a queue expires on the second sweep that finds it empty, and its parent two sweeps later:
  versions: ["3.4", "3.5"]
  conf: &v2
    root.queues: a
    root.a.capacity: 1w
    root.auto-queue-creation-v2.enabled: "true"
  site: &expiring
    yarn.resourcemanager.scheduler.monitor.enable: "true"
    yarn.resourcemanager.scheduler.monitor.policies: org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy
  steps:
    - {user: u1, queue: root.g.a}
    - {user: u1, queue: a}
    - {wait: 900}
    - {finish: 1}
    - {wait: 599}
    - {wait: 1}
    - {user: u1, queue: a}
    - {wait: 599}
    - {wait: 1}

a job between two sweeps costs the queue its mark:
  conf: *v2
  site: *expiring
  steps:
    - {user: u1, queue: root.x}
    - {finish: 1}
    - {wait: 300}
    - {user: u1, queue: root.x}
    - {finish: 2}
    - {wait: 600}
    - {wait: 300}

the monitor is not turned on from the scheduler's file:
  conf: {<<: *v2, yarn.resourcemanager.scheduler.monitor.enable: "true"}
  site:
    yarn.resourcemanager.scheduler.monitor.policies: org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy
  steps: [{user: u1, queue: root.x}, {finish: 1}, {wait: 3000}]

a template keeps an empty queue:
  conf: {<<: *v2, root.auto-queue-creation-v2.parent-template.auto-queue-creation-v2.queue-auto-removal.enable: "false"}
  site: *expiring
  steps: [{user: u1, queue: root.g.x}, {finish: 1}, {wait: 3000}]

an expired leaf leaves its template's keys to a parent at its path:
  conf: {<<: *v2, root.auto-queue-creation-v2.leaf-template.state: STOPPED}
  site: *expiring
  steps: [{user: u1, queue: root.g}, {wait: 600}, {user: u1, queue: root.g.x}]

the twin of a static parent hides neither its children nor its ACL:
  conf:
    root.queues: b
    root.acl_submit_applications: " "
    root.acl_administer_queue: " "
    root.b.capacity: 1w
    root.b.queues: a
    root.b.auto-queue-creation-v2.enabled: "true"
    root.b.a.capacity: 1w
    root.b.a.queues: c,d
    root.b.a.acl_submit_applications: u2
    root.b.a.c.capacity: 1w
    root.b.a.d.capacity: 1w
  site: {<<: *expiring, yarn.acl.enable: "true"}
  steps:
    - {user: u1, queue: b.a.c}
    - {user: u2, queue: root.b.a.d}
    - {wait: 3000}
    - {user: u2, queue: root.b.a.d}
    - {user: u2, queue: root.b.a.c}

a static leaf reads the application limit that its expired twin left:
  conf:
    root.queues: p
    root.p.capacity: 100
    root.p.queues: a
    root.p.a.capacity: 7w
    root.p.auto-queue-creation-v2.enabled: "true"
    root.p.auto-queue-creation-v2.template.maximum-applications: 2
  site: *expiring
  steps: [{user: u1, queue: p.a}, {wait: 600}, {user: u1, queue: root.p.a}]

one finish starts the oldest application of the queue and the oldest of the user:
  versions: ["3.3", "3.4", "3.5"]
  conf:
    root.queues: a,b
    root.a.capacity: 50
    root.a.max-parallel-apps: 1
    root.a.maximum-applications: 3
    root.b.capacity: 50
    user.u1.max-parallel-apps: 1
  steps:
    - {user: u1, queue: a}
    - {user: u2, queue: a}
    - {user: u3, queue: a}
    - {user: u1, queue: b}
    - {user: u3, queue: a}
    - {finish: 1}
    - {user: u3, queue: a}
    - {finish: 3}
    - {finish: 2}

labels are checked against a queue that exists:
  versions: ["3.3", "3.4", "3.5"]
  conf:
    root.queues: a,b
    root.accessible-node-labels.gpu.capacity: 100
    root.a.capacity: 50
    root.a.accessible-node-labels.gpu.capacity: 100
    root.b.capacity: 50
    root.b.accessible-node-labels: " "
  nodes: &labelled {"": {memory-mb: 102400, vcores: 100}, gpu: {memory-mb: 4096, vcores: 8}}
  steps:
    - {user: u1, queue: a, label: " gpu "}
    - {user: u1, queue: b, label: gpu}
    - {user: u1, queue: a, label: nowhere}
    - {user: u1, queue: a, label: gpu&&ssd}

a label is refused while labels are off:
  conf: *v2
  steps: [{user: u1, queue: a, label: gpu}, {user: u1, queue: root.new, label: gpu}]

the job that creates a queue escapes its labels and its largest container:
  versions: ["3.4", "3.5"]
  conf:
    <<: *v2
    root.auto-queue-creation-v2.template.accessible-node-labels: " "
    root.auto-queue-creation-v2.template.maximum-allocation-mb: 2048
  nodes: *labelled
  steps:
    - {user: u1, queue: root.x, label: gpu}
    - {user: u1, queue: root.x, label: gpu}
    - {user: u1, queue: root.y, container: memory-mb=4096}
    - {user: u1, queue: root.y, container: memory-mb=4096}
    - {user: u1, queue: root.z, container: memory-mb=8193}

a job with a label is not looked up again by its partial path:
  conf: {root.queues: p, root.p.capacity: 100, root.p.auto-queue-creation-v2.enabled: "true"}
  nodes: *labelled
  steps: [{user: u1, queue: p.x, label: gpu}, {user: u1, queue: p.y}]

a full queue is found before the partial path is missed:
  conf:
    root.queues: p
    root.p.capacity: 100
    root.p.auto-queue-creation-v2.enabled: "true"
    root.p.auto-queue-creation-v2.template.maximum-applications: 0
  steps: [{user: u1, queue: p.x}]

a container is held to the site's maximum and to the largest node:
  versions: ["3.3", "3.4", "3.5"]
  conf: {root.queues: a, root.a.capacity: 100, yarn.scheduler.maximum-allocation-mb: 65536}
  nodes: {"": {memory-mb: 102400, vcores: 2}}
  steps:
    - {user: u1, queue: a, container: memory-mb=8193}
    - {user: u1, queue: a, container: vcores=3}
    - {user: u1, queue: a, container: "memory-mb=1025,vcores=2,fpga=1"}

a new v1 leaf with its parent's name is taken for that parent:
  versions: ["3.3"]
  conf:
    root.queues: p
    root.p.capacity: 100
    root.p.auto-create-child-queue.enabled: "true"
    root.p.leaf-queue-template.capacity: 10
    queue-mappings: u:%user:root.p.%user
  steps: [{user: p}, {user: u1}]

like siblings run out of memory and cores part of the way along:
  conf:
    legacy-queue-mode.enabled: "false"
    root.auto-queue-creation-v2.enabled: "true"
    root.auto-queue-creation-v2.template.capacity: "[memory=30%,vcores=45%]"
  site: *expiring
  steps:
    - {user: u1, queue: root.a}
    - {user: u1, queue: root.b}
    - {user: u1, queue: root.c}
    - {user: u1, queue: root.d}
    - {user: u1, queue: root.e}
    - {finish: 2}
    - {wait: 600}

an expiration time that is no number stops the start once the policy is on:
  conf: {root.queues: a, root.a.capacity: "100", auto-queue-creation-v2.queue-expiration-time: soon}
  site: *expiring

3.3 has no deletion policy:
  versions: ["3.3"]
  conf: {root.queues: a, root.a.capacity: "100"}
  site: *expiring
the site's label for masters applies unless the job has one:
  versions: ['3.3', '3.4', '3.5']
  conf: {root.queues: a, root.a.capacity: '100'}
  site: {yarn.resourcemanager.node-labels.am.default-node-label-expression: gpu}
  nodes: {'': {memory-mb: 8192, vcores: 8}, gpu: {memory-mb: 8192, vcores: 8}, ssd: {memory-mb: 8192, vcores: 8}}
  steps: [{user: u1, queue: a, container: 'memory-mb=1024,vcores=1'}, {user: u1, queue: a, label: ssd}]
killing an application that waits lets its user have one more:
  versions: ['3.3', '3.4', '3.5']
  conf: {root.queues: a, root.a.capacity: '100', root.a.maximum-applications: '4', root.a.user-limit-factor: '0.25',
    root.a.max-parallel-apps: '1'}
  steps: [{user: u1, queue: a}, {user: u2, queue: a}, {finish: 2}, {finish: 1}, {user: u2, queue: a}, {user: u2, queue: a}]
