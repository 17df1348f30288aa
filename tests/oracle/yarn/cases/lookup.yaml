# Keys leave out yarn.scheduler.capacity. After changing any file here, run `make recordings`.
values that a parent hands down:
  versions: ["3.3", "3.4", "3.5"]
  site:
    yarn.resourcemanager.scheduler.monitor.enable: "true"
    yarn.resourcemanager.scheduler.monitor.policies: ","
    yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled: "true"
  conf:
    root.queues: a,b
    root.maximum-application-lifetime: 86400
    root.ordering-policy: priority-utilization
    root.user-settings.u1.weight: 0.5
    root.a.queues: x,y
    root.a.capacity: 60
    root.a.state: stopped
    root.a.disable_preemption: "TRUE"
    root.a.maximum-allocation-mb: 4096
    root.a.default-application-lifetime: 7200
    root.a.x.capacity: 50
    root.a.x.maximum-application-lifetime: 3600
    root.a.x.maximum-allocation-vcores: 2
    root.a.x.user-settings.u1.weight: 0.25
    root.a.y.capacity: 50
    root.a.y.maximum-application-lifetime: 0
    root.a.y.disable_preemption: "false"
    root.a.y.maximum-allocation-mb: 8192
    root.b.capacity: 40
    root.b.intra-queue-preemption.disable_preemption: "true"
    root.b.disable_preemption: "yes"
values that a parent keeps to itself:
  versions: ["3.3", "3.4"]
  conf:
    user-limit-factor: 3
    minimum-user-limit-percent: 25
    maximum-am-resource-percent: 0.3
    max-parallel-apps: " 7 "
    root.queues: a
    root.priority: 4
    root.user-limit-factor: 9
    root.maximum-applications: 12
    root.acl_submit_applications: "u1,u2 g1, g2"
    root.a.capacity: 100
an inherited default lifetime under no maximum:
  versions: ["3.3", "3.4"]
  conf: {root.queues: a, root.default-application-lifetime: 600, root.a.capacity: 100}
a negative lifetime on root is kept as written:
  conf: {root.queues: a, root.maximum-application-lifetime: -5, root.a.capacity: 100}
maximum-allocation hides the older keys and zeroes what it leaves out:
  conf:
    root.queues: a,b,c
    root.a.capacity: 50
    root.a.maximum-allocation: memory-mb=4096
    root.a.maximum-allocation-vcores: unread
    root.b.capacity: 25
    root.b.maximum-allocation: memory=2G, vcores=1
    root.c.capacity: 25
    root.c.maximum-allocation: memory=4096,vcores=1
  steps: [{user: u1, queue: a}, {user: u1, queue: b}, {user: u1, queue: c}]
labels and their defaults:
  versions: ["3.3", "3.4"]
  nodes: {"": {memory-mb: 102400, vcores: 100}, gpu: {memory-mb: 40960, vcores: 16}}
  conf:
    root.queues: a,b,c
    root.default-node-label-expression: gpu
    root.accessible-node-labels.gpu.capacity: 100
    root.a.capacity: 50
    root.a.maximum-am-resource-percent: 0.5
    root.a.accessible-node-labels.gpu.capacity: 70
    root.b.capacity: 30
    root.b.accessible-node-labels: gpu
    root.b.accessible-node-labels.gpu.capacity: 30
    root.b.accessible-node-labels.gpu.maximum-capacity: 60
    root.b.accessible-node-labels.gpu.maximum-am-resource-percent: 0.9
    root.c.capacity: 20
    root.c.accessible-node-labels: " "
application limits:
  versions: ["3.3", "3.4"]
  conf:
    maximum-applications: 5
    global-queue-max-application: 8
    root.queues: a,b
    root.a.capacity: 50
    root.a.user-limit-factor: -1
    root.b.capacity: 50
    root.b.maximum-applications: 3
    root.b.minimum-user-limit-percent: 50
  steps: [{user: u1, queue: b}, {user: u1, queue: b}, {user: u2, queue: b}, {user: u3, queue: b}, {user: u4, queue: b},
          {user: u1, queue: a}, {user: u1, queue: a}, {user: u1, queue: a}]
scheduler keys in yarn-site.xml, and site keys in the scheduler's file:
  site: {root.a.user-limit-factor: 4, root.a.priority: 1, yarn.scheduler.minimum-allocation-mb: 3000}
  conf:
    root.queues: a
    root.a.capacity: 100
    root.a.priority: 2
    root.acl_submit_applications: " "
    root.acl_administer_queue: " "
    yarn.acl.enable: "true"
    yarn.scheduler.maximum-allocation-mb: 20000
  steps: [{user: u1, queue: a}]
an old priority ACL is capped by the site's maximum alone:
  versions: ['3.3', '3.4']
  conf: {root.queues: a, root.a.capacity: '100', yarn.cluster.max-application-priority: '4',
    root.a.acl_application_max_priority: '[user=u1 group=g1 max_priority=5 default_priority=2]'}
an ordering policy's option knows no variable:
  versions: ['3.3', '3.4', '3.5']
  conf: {root.queues: a, root.a.capacity: '100', root.a.ordering-policy: fair, /by.size: 'true',
    root.a.ordering-policy.fair.enable-size-based-weight: '${by.size}'}
