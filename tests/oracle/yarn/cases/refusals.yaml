# Each changes one thing in a file that loads.
the file that loads:
  conf: &one {root.queues: a, root.a.capacity: 100}
a number that does not parse:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.a.priority: "10.0"}
a percentage above 100:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.a.capacity: 101}
a state with a space:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.a.state: "RUNNING "}
a leaf's policy on a parent:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.ordering-policy: "fair"}
an unknown resource:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.a.maximum-allocation: "disk=1"}
a label key with no property:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.a.accessible-node-labels.gpu: 50}
a minimum allocation above the maximum:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, yarn.scheduler.minimum-allocation-mb: 9000}
no queues:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.queues: ","}
a reservable parent:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.reservable: "true"}
running under stopped:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.state: "STOPPED", root.a.state: "RUNNING"}
labels beyond the parent's:
  versions: ["3.3", "3.4"]
  conf:
    <<: *one
    root.a.accessible-node-labels: "gpu"
    root.a.queues: "x"
    root.a.x.capacity: 100
    root.a.x.accessible-node-labels: "*"
a default label without access:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.a.accessible-node-labels: "gpu", root.a.default-node-label-expression: "ssd"}
a container above the cluster's:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.a.maximum-allocation-mb: 9000}
a default lifetime above the maximum:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.maximum-application-lifetime: 60, root.a.default-application-lifetime: 61}
a user weight above 1:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.user-settings.u1.weight: 1.5}
amounts above the maximum:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.a.capacity: "[memory=2048,vcores=1]", root.a.maximum-capacity: "[memory=1024,vcores=1]"}
a maximum above the parent's:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.maximum-capacity: "[memory=1024,vcores=1]", root.a.maximum-capacity: "[memory=2048,vcores=1]"}
weights beside percentages:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.queues: "a,b", root.b.capacity: "1w"}
amounts above the parent's:
  versions: ["3.3", "3.4"]
  conf:
    <<: *one
    root.a.capacity: "[memory=1024,vcores=1]"
    root.a.queues: "x"
    root.a.x.capacity: "[memory=2048,vcores=1]"
a sum of 99:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.a.capacity: 99}
a stray label key:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.gone.accessible-node-labels.gpu.capacity: 50}
an absolute template under a percentage:
  versions: ["3.3", "3.4"]
  conf:
    <<: *one
    root.a.auto-create-child-queue.enabled: "true"
    root.a.leaf-queue-template.capacity: "[memory=1024,vcores=1]"
a mapping with two fields:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, queue-mappings: "u:u1"}
a mapping to a parent:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, queue-mappings: "u:u1:root"}
a plan queue above its maximum:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.a.reservable: "true", root.a.maximum-capacity: 50}
a site value that does not parse, though the scheduler's file overrides it:
  site: {yarn.cluster.max-application-priority: x}
  conf: {<<: *one, yarn.cluster.max-application-priority: 10}
GPUs with the default calculator:
  site: {yarn.resource-types: yarn.io/gpu}
  conf: *one
a number past every float:
  conf: {<<: *one, root.a.capacity: "0xffffffffffffffffffffp999"}
a plan queue with absolute amounts:
  versions: ["3.3", "3.4"]
  conf: {root.queues: a, root.a.capacity: "[memory=4096,vcores=4]", root.a.reservable: "true"}
percentages below absolute amounts:
  versions: ["3.3", "3.4"]
  conf: {root.queues: a, root.a.capacity: "[memory=4096,vcores=4]", root.a.queues: b, root.a.b.capacity: 100}
a scheduler-wide application limit is not read without a leaf:
  versions: ['3.3', '3.4']
  conf: {root.queues: a, root.a.capacity: '100', root.a.auto-create-child-queue.enabled: 'true', maximum-applications: abc}
  steps: [{user: u1, queue: root.a.u1}]
an old leaf with its own application limit does not read the scheduler-wide one:
  versions: ['3.3', '3.4']
  conf: {root.queues: a, root.a.capacity: '100', root.a.maximum-applications: '5', maximum-applications: abc}
  steps: [{user: u1, queue: root.a}]
an expiration time of 0 stops the monitor from starting:
  versions: ['3.4', '3.5']
  conf: {root.queues: a, root.a.capacity: '100', auto-queue-creation-v2.queue-expiration-time: '0'}
  site:
    yarn.resourcemanager.scheduler.monitor.enable: 'true'
    yarn.resourcemanager.scheduler.monitor.policies: org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy
a resource type is listed twice:
  conf: {root.queues: a, root.a.capacity: '100', resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator}
  beside: {resource-types.xml: {yarn.resource-types: 'bandwidth,bandwidth'}}
a resource type has an unknown unit:
  conf: {root.queues: a, root.a.capacity: '100', resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator}
  beside: {resource-types.xml: {yarn.resource-types: bandwidth, yarn.resource-types.bandwidth.units: GB}}
a GPU has a unit:
  conf: {root.queues: a, root.a.capacity: '100', resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator}
  beside: {resource-types.xml: {yarn.resource-types: yarn.io/gpu, yarn.resource-types.yarn.io/gpu.units: G}}
a plan queue's user limit is parsed:
  versions: ['3.3', '3.4', '3.5']
  conf: {root.queues: a, root.a.capacity: '100', root.a.reservable: 'true', root.a.minimum-user-limit-percent: abc}
a queue's name is no regular expression:
  versions: ['3.3', '3.4']
  conf: {root.queues: 'a(b', 'root.a(b.capacity': '100'}
a size in core-site.xml must parse:
  conf: {root.queues: a, root.a.capacity: '100'}
  beside: {core-site.xml: {yarn.scheduler.minimum-allocation-mb: x}}
a variable with a default does not hide one that nothing defines:
  conf: {root.queues: a, root.a.capacity: '100', root.a.ordering-policy: '${env.QUEUECONF_UNSET:-}${nowhere}'}
a plan's number that does not parse, while nothing reads it:
  versions: ["3.3", "3.4"]
  conf: {<<: *one, root.a.reservable: "true", root.a.average-capacity: x, root.a.reservation-window: x}
a plan's number that does not parse, with the reservation system:
  versions: ["3.3", "3.4", "3.5"]
  site: &reservations {yarn.resourcemanager.reservation-system.enable: "true"}
  conf: {<<: *one, root.a.reservable: "true", root.a.instantaneous-max-capacity: x}
a plan's number that only the planner reads:
  site: *reservations
  conf: {<<: *one, root.a.reservable: "true", root.a.reservation-enforcement-window: 1h}
a plan's number that its policy does not read:
  site: *reservations
  conf: {<<: *one, root.a.reservable: "true", root.a.average-capacity: x,
    root.a.reservation-policy: org.apache.hadoop.yarn.server.resourcemanager.reservation.NoOverCommitPolicy}
a vector of weights beside amounts, with a resource that it leaves out:
  versions: ["3.4", "3.5"]
  site: {yarn.resource-types: disk}
  conf: {resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator, root.queues: "a,b",
    root.a.capacity: "[memory=2w,vcores=2w]", root.b.capacity: "[memory=1024,vcores=1]"}
