template precedence:
  versions: ["3.4", "3.5"]
  conf:
    root.queues: p,q
    root.p.capacity: 3w
    root.q.capacity: 1w
    root.p.auto-queue-creation-v2.enabled: "true"
    root.p.auto-queue-creation-v2.template.capacity: 5w
    root.*.auto-queue-creation-v2.leaf-template.capacity: 2w
    root.p.auto-queue-creation-v2.template.priority: 1
    root.*.auto-queue-creation-v2.template.priority: 2
    root.p.auto-queue-creation-v2.parent-template.maximum-capacity: 80
    root.p.*.auto-queue-creation-v2.template.maximum-capacity: 50
    root.*.*.auto-queue-creation-v2.template.maximum-capacity: 10
    root.*.g.auto-queue-creation-v2.template.priority: 9
    root.p.auto-queue-creation-v2.template.user-limit-factor: 4
    root.p.own.capacity: 7w
    root.p.own.user-limit-factor: 2
    root.p.own.acl_submit_applications: u1
  steps:
    - {user: u1, queue: root.p.x}
    - {user: u1, queue: root.p.own}
    - {user: u1, queue: root.p.g.x}
    - {user: u1, queue: root.p.g.h.x}
    - {user: u1, queue: root.q.x}
    - {user: u1, queue: x}
an ignored typed template still hides the general one:
  conf:
    root.auto-queue-creation-v2.enabled: "true"
    root.auto-queue-creation-v2.template.maximum-allocation-mb: 4096
    root.auto-queue-creation-v2.leaf-template.maximum-allocation-mb: -1
    root.auto-queue-creation-v2.leaf-template.capacity: 0
  steps: [{user: u1, queue: root.x}]
max-queues counts static children:
  conf:
    root.queues: a
    root.a.capacity: 1w
    root.auto-queue-creation-v2.enabled: "true"
    root.auto-queue-creation-v2.max-queues: 2
  steps: [{user: u1, queue: root.x}, {user: u1, queue: root.y}]
no dynamic queue beside percentages:
  conf: {root.queues: a, root.a.capacity: 100, root.auto-queue-creation-v2.enabled: "true"}
  steps: [{user: u1, queue: root.x}]
a partial path creates a queue and then fails:
  versions: ["3.4", "3.5"]
  conf: {root.queues: p, root.p.capacity: 100, root.p.auto-queue-creation-v2.enabled: "true"}
  steps: [{user: u1, queue: root.p.a}, {user: u1, queue: p.x}, {user: u1, queue: p.x}]
a template value that does not parse:
  versions: ["3.4", "3.5"]
  conf: {root.auto-queue-creation-v2.enabled: "true", root.auto-queue-creation-v2.template.priority: high}
  steps: [{user: u1, queue: root.x}]
a percentage in a v2 template:
  conf: {root.auto-queue-creation-v2.enabled: "true", root.auto-queue-creation-v2.template.capacity: 50}
  steps: [{user: u1, queue: root.x}]
a template's ACL admits only until the queue exists:
  site: {yarn.acl.enable: "true"}
  conf:
    root.acl_submit_applications: " "
    root.acl_administer_queue: " "
    root.auto-queue-creation-v2.enabled: "true"
    root.auto-queue-creation-v2.leaf-template.acl_submit_applications: " g1"
  steps: [{user: u2, groups: [g2], queue: root.x}, {user: u1, groups: [g1], queue: root.x}, {user: u1, groups: [g1], queue: root.x}]
a v1 parent runs out of capacity:
  versions: ["3.3", "3.4", "3.5"]
  conf:
    maximum-am-resource-percent: 0.4
    queue-mappings: u:%user:root.p.%user
    root.queues: p
    root.p.capacity: 100
    root.p.auto-create-child-queue.enabled: "true"
    root.p.leaf-queue-template.capacity: 40
    root.p.leaf-queue-template.priority: 2
    root.p.u1.priority: 7
    root.p.u1.user-limit-factor: 3
  steps: [{user: u1}, {user: u2}, {user: u3}, {user: u1, queue: root.p.direct}]
a strict v1 parent with absolute amounts:
  conf:
    resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator
    queue-mappings: u:%user:root.p.%user
    root.queues: p
    root.p.capacity: "[memory=40960,vcores=40]"
    root.p.auto-create-child-queue.enabled: "true"
    root.p.auto-create-child-queue.fail-on-exceeding-parent-capacity: "true"
    root.p.leaf-queue-template.capacity: "[memory=20480,vcores=10]"
  steps: [{user: u1}, {user: u2}, {user: u3}]
dynamic queues outside legacy mode:
  nodes: {"": {memory-mb: 102400, vcores: 100}, gpu: {memory-mb: 10240, vcores: 8}}
  conf:
    legacy-queue-mode.enabled: "false"
    queue-mappings: u:u2:root.m.%user
    root.queues: p,m
    root.p.capacity: 50
    root.p.auto-queue-creation-v2.enabled: "true"
    root.p.auto-queue-creation-v2.template.maximum-capacity: 20
    root.m.capacity: 50
    root.m.accessible-node-labels.gpu.capacity: 100
    root.m.auto-create-child-queue.enabled: "true"
    root.m.leaf-queue-template.capacity: 30
    root.m.leaf-queue-template.accessible-node-labels.gpu.capacity: 40
  steps: [{user: u1, queue: root.p.x}, {user: u2}]
outside legacy mode an explicit maximum is reset too:
  conf: {legacy-queue-mode.enabled: "false", root.auto-queue-creation-v2.enabled: "true", root.x.maximum-capacity: 60}
  steps: [{user: u1, queue: root.x}]
a v1 template's amounts are not read at start:
  versions: ["3.3", "3.4"]
  conf:
    root.queues: p
    root.p.capacity: 100
    root.p.auto-create-child-queue.enabled: "true"
    root.p.leaf-queue-template.maximum-capacity: "[memory=1.5Gi,vcores=2w]"
a partial path makes a twin of a dynamic parent:
  versions: ["3.4", "3.5"]
  conf: {root.queues: p, root.p.capacity: 100, root.p.auto-queue-creation-v2.enabled: "true"}
  steps: [{user: u1, queue: root.p.g.x}, {user: u1, queue: p.g.y}]
a percent template under an absolute parent divides zero by zero:
  versions: ["3.4", "3.5"]
  conf:
    resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator
    root.queues: p
    root.p.capacity: "[memory=4096,vcores=4]"
    root.p.auto-create-child-queue.enabled: "true"
    root.p.leaf-queue-template.capacity: 40
  steps: [{user: u1, queue: root.p.x}]
a twin keeps what the templates wrote for the first queue:
  versions: ["3.4", "3.5"]
  conf:
    auto-queue-creation-v2.maximum-queue-depth: 3
    root.queues: p
    root.p.capacity: 100
    root.p.auto-queue-creation-v2.enabled: "true"
    root.p.auto-queue-creation-v2.leaf-template.capacity: 0w
  steps: [{user: u1, queue: root.p.g}, {user: u1, queue: p.g.x.y}]
a bad key for all leaves waits for the first one:
  versions: ["3.4", "3.5"]
  conf: {root.auto-create-child-queue.enabled: "true", user-limit-factor: abc}
  steps: [{user: u1, queue: root.x}]
a strict v1 parent goes by the template's share at the last creation:
  conf:
    root.queues: p
    root.p.capacity: 100
    root.p.auto-queue-creation-v2.enabled: "true"
    root.p.queues: m
    root.p.m.capacity: 3w
    root.p.m.auto-create-child-queue.enabled: "true"
    root.p.m.auto-create-child-queue.fail-on-exceeding-parent-capacity: "true"
    root.p.m.leaf-queue-template.capacity: 50
  steps: [{user: u1, queue: root.p.m.a}, {user: u1, queue: root.p.x}, {user: u1, queue: root.p.m.b}]
absolute v1 leaves share one guarantee outside legacy mode:
  versions: ["3.4", "3.5"]
  nodes: {"": {memory-mb: 10240, vcores: 100}}
  conf:
    legacy-queue-mode.enabled: "false"
    root.queues: p
    root.p.capacity: "[memory=81920,vcores=80]"
    root.p.auto-create-child-queue.enabled: "true"
    root.p.leaf-queue-template.capacity: "[memory=8192,vcores=8]"
  steps: [{user: u1, queue: root.p.a}, {user: u1, queue: root.p.b}]
a v1 leaf whose template is no vector keeps its first amounts:
  versions: ["3.4", "3.5"]
  conf:
    legacy-queue-mode.enabled: "false"
    root.queues: p
    root.p.capacity: "[memory=3w,vcores=25%]"
    root.p.auto-create-child-queue.enabled: "true"
    root.p.leaf-queue-template.capacity: "5e1"
  steps: [{user: u1, queue: root.p.a}, {user: u1, queue: root.p.b}, {user: u1, queue: root.p.c}]
a strict absolute parent lets its first leaf in by dominant shares:
  versions: ["3.4", "3.5"]
  nodes: {"": {memory-mb: 573231, vcores: 100}}
  conf:
    resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator
    root.queues: p
    root.p.capacity: "[memory=1509949,vcores=1]"
    root.p.auto-create-child-queue.enabled: "true"
    root.p.auto-create-child-queue.fail-on-exceeding-parent-capacity: "true"
    root.p.queues: a,b
    root.p.a.capacity: "[memory=364954,vcores=1]"
    root.p.b.capacity: "[memory=553003,vcores=1]"
  steps: [{user: u1, queue: root.p.x}, {user: u1, queue: root.p.y}]
a v1 leaf that got nothing on a label keeps its maximum there:
  nodes: {"": {memory-mb: 10240, vcores: 10}, ssd: {memory-mb: 10240, vcores: 10}}
  conf:
    legacy-queue-mode.enabled: "false"
    root.queues: p
    root.p.capacity: 100
    root.accessible-node-labels.ssd.capacity: 100
    root.p.accessible-node-labels.ssd.capacity: 100
    root.p.auto-create-child-queue.enabled: "true"
    root.p.leaf-queue-template.capacity: 50
    root.p.leaf-queue-template.accessible-node-labels.ssd.capacity: "5e1"
  steps: [{user: u1, queue: root.p.a}, {user: u1, queue: root.p.b}, {user: u1, queue: root.p.c}]
a v1 leaf's vector knows no variable of the file:
  versions: ['3.4', '3.5']
  conf: {legacy-queue-mode.enabled: 'false', root.queues: a, root.a.auto-create-child-queue.enabled: 'true',
    root.a.leaf-queue-template.maximum-capacity: '${my.variable}', /my.variable: '80'}
  steps: [{user: u1, queue: root.a.u1}]
a first child makes YARN divide a resource that it does not know:
  versions: ['3.4', '3.5']
  conf: {legacy-queue-mode.enabled: 'false', root.queues: a, root.a.capacity: '[memory=1024,disk=3]',
    root.a.auto-queue-creation-v2.enabled: 'true'}
  steps: [{user: u1, queue: root.a.u1}]
a dynamic parent whose path has the v1 key is taken for a v1 parent:
  versions: ['3.4', '3.5']
  conf: {root.auto-queue-creation-v2.enabled: 'true', root.g.auto-create-child-queue.enabled: 'true'}
  steps: [{user: u1, queue: root.g.a}, {user: u1, queue: root.g.b}]
a v1 leaf that has no room is rejected before its vector is used:
  versions: ['3.4', '3.5']
  conf: {legacy-queue-mode.enabled: 'false', root.queues: a, root.a.auto-create-child-queue.enabled: 'true',
    root.a.auto-create-child-queue.max-queues: '0', root.a.leaf-queue-template.maximum-capacity: '${my.variable}', /my.variable: '80'}
  steps: [{user: u1, queue: root.a.u1}]
