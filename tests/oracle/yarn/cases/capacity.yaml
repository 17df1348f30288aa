percentages are 32-bit and truncate:
  versions: ["3.3", "3.4", "3.5"]
  nodes: {"": {memory-mb: 10240, vcores: 10}}
  conf: {root.queues: "a,b", root.a.capacity: 70, root.b.capacity: 30, root.b.maximum-capacity: 35}
thirds of thirds on a large cluster:
  nodes: {"": {memory-mb: 41943040, vcores: 9000}}
  conf:
    root.queues: a,b,c
    root.a.capacity: 33.333
    root.b.capacity: 33.333
    root.c.capacity: 33.334
    root.c.queues: x,y,z
    root.c.x.capacity: 1w
    root.c.y.capacity: 1w
    root.c.z.capacity: 1w
    root.c.z.maximum-capacity: 150
absolute amounts scale down to the cluster:
  versions: ["3.3", "3.4", "3.5"]
  conf:
    root.queues: a,b
    root.a.capacity: "[memory=100Gi,vcores=20]"
    root.a.maximum-capacity: "[memory=200000,vcores=300]"
    root.a.queues: x
    root.a.x.capacity: "[memory=10G,vcores=2]"
    root.b.capacity: "[memory=51200,vcores=10]"
the dominant calculator with GPUs:
  versions: ["3.3", "3.4"]
  site: {yarn.resource-types: yarn.io/gpu}
  nodes: {"": {memory-mb: 102400, vcores: 100, yarn.io/gpu: 8}}
  conf:
    resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator
    root.queues: a,b
    root.a.capacity: "[memory=10240,vcores=10,yarn.io/gpu=12]"
    root.a.maximum-allocation: memory-mb=4096,vcores=2,gpu=2
    root.b.capacity: "[memory=51200,vcores=10]"
an unknown unit:
  versions: ["3.3", "3.4", "3.5"]
  conf: {root.queues: "a,b", root.a.capacity: "[memory=10GB,vcores=2]", root.b.capacity: "[memory=4096,vcores=2]"}
zero amounts below zero amounts:
  versions: ["3.4", "3.5"]
  conf: {root.queues: a, root.a.capacity: "[memory=4096,vcores=1]", root.a.queues: x, root.a.x.capacity: "[memory=0,vcores=0]"}
a guarantee above the maximum:
  versions: ["3.3", "3.4"]
  conf: {root.queues: a, root.a.capacity: 100, root.a.maximum-capacity: 50}
a name listed twice counts twice:
  conf: {root.queues: "a,a", root.a.capacity: 50}
mixed vectors:
  versions: ["3.4", "3.5"]
  nodes: {"": {memory-mb: 32771, vcores: 33}}
  conf:
    legacy-queue-mode.enabled: "false"
    root.queues: a,b,c,d
    root.a.capacity: "[memory=4096,vcores=25%]"
    root.b.capacity: 33.3
    root.b.maximum-capacity: "[memory=50%,vcores=6]"
    root.c.capacity: "[memory=3w,vcores=12]"
    root.d.capacity: 2w
    root.d.queues: x,y
    root.d.x.capacity: 80
    root.d.y.capacity: 80
plan queues:
  versions: ["3.3", "3.4"]
  conf:
    root.queues: default,a
    root.default.capacity: 60
    root.default.reservable: "true"
    root.default.user-limit-factor: 10
    root.default.average-capacity: 50
    root.*.auto-queue-creation-v2.template.priority: 3
    root.a.capacity: 40
  steps: [{user: u1}, {user: u1, queue: root.default}]
cores stop at the largest int:
  versions: ["3.3", "3.4"]
  conf: {root.queues: a, root.a.capacity: 100, root.a.maximum-capacity: "99999999999"}
a weight's share just below a half rounds down:
  nodes: {"": {memory-mb: 41943040, vcores: 100}}
  conf:
    legacy-queue-mode.enabled: "false"
    root.queues: b,a
    root.b.capacity: 91
    root.a.capacity: 9
    root.a.queues: c,x,y,z
    root.a.c.capacity: 75.5
    root.a.x.capacity: 3w
    root.a.y.capacity: "[memory=100000,vcores=1w]"
    root.a.z.capacity: 2w
a plan queue takes no weight from a vector:
  conf: {legacy-queue-mode.enabled: "false", root.queues: a, root.a.reservable: "true", root.a.capacity: "[memory=3w,vcores=3w]"}
an AM limit's cores are not kept in an int:
  versions: ["3.3", "3.4"]
  conf:
    resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator
    root.queues: a
    root.a.capacity: 100
    root.a.maximum-am-resource-percent: 99999999999
children are not scaled to fit a custom resource that is written in a large unit:
  versions: ['3.3', '3.4']
  conf: {resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator,
    root.queues: a, root.a.capacity: '[memory=8192,vcores=8,bandwidth=1Gi]', root.a.queues: b,
    root.a.b.capacity: '[memory=8192,vcores=8,bandwidth=1Gi]'}
  beside: {resource-types.xml: {yarn.resource-types: bandwidth}}
  nodes: {'': {memory-mb: 102400, vcores: 100, bandwidth: 8}}
outside legacy mode a custom resource with a unit gets nothing:
  conf: {resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator,
    legacy-queue-mode.enabled: 'false', root.queues: a, root.a.capacity: '[memory=8192,vcores=8,bandwidth=4]'}
  beside: {resource-types.xml: {yarn.resource-types: bandwidth, yarn.resource-types.bandwidth.units: G}}
  nodes: {'': {memory-mb: 102400, vcores: 100, bandwidth: 8}}
