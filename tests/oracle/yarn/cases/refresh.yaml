removing a running queue:
  versions: ["3.3", "3.4"]
  conf: &two {root.queues: "a,b", root.a.capacity: 50, root.b.capacity: 50}
  steps: [conf: {root.queues: a, root.a.capacity: 100}]
removing a queue that the new file calls STOPPED:
  versions: ["3.3", "3.4"]
  conf: *two
  steps: [conf: {root.queues: a, root.a.capacity: 100, root.b.state: STOPPED}]
a running leaf becomes a parent:
  conf: *two
  steps: [conf: {<<: *two, root.a.queues: x, root.a.x.capacity: 100}]
a stopped leaf becomes a parent:
  conf: {<<: *two, root.a.state: STOPPED}
  steps: [conf: {<<: *two, root.a.queues: x, root.a.x.capacity: 100}]
deleting STOPPED does not start a queue:
  versions: ["3.3", "3.4", "3.5"]
  conf: {<<: *two, root.a.state: STOPPED}
  steps: [conf: *two]
stopping a parent drains its busy children:
  conf: *two
  steps: [{user: u1, queue: a}, conf: {<<: *two, root.state: STOPPED}]
starting a child under a parent that stays stopped:
  conf: {<<: *two, root.state: STOPPED}
  steps: [conf: {<<: *two, root.a.state: RUNNING}]
a smaller largest container:
  conf: *two
  steps: [{conf: *two, site: {yarn.scheduler.maximum-allocation-mb: 4096}}]
the calculator needs a restart:
  conf: *two
  steps: [conf: {<<: *two, resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator}]
old weights outlive a switch to percentages:
  versions: ["3.4", "3.5"]
  conf: &weights {root.queues: "a,b", root.a.capacity: 9w, root.b.capacity: 1w, root.auto-queue-creation-v2.enabled: "true"}
  steps: [conf: *two]
a weight of zero keeps the old share:
  conf: *weights
  steps: [conf: {<<: *weights, root.a.capacity: 0w}]
a live dynamic queue blocks percentages:
  conf: *weights
  steps: [{user: u1, queue: root.x}, conf: *two]
live dynamic queues get the new template, or become static:
  conf: *weights
  steps:
    - {user: u1, queue: root.x}
    - {user: u1, queue: root.g.y}
    - conf: {<<: *weights, root.queues: "a,b,g", root.g.capacity: 2w, root.auto-queue-creation-v2.template.capacity: 4w}
v1 leaves share out again:
  versions: ["3.3", "3.4"]
  conf: &v1
    queue-mappings: u:%user:root.p.%user
    root.queues: p
    root.p.capacity: 100
    root.p.auto-create-child-queue.enabled: "true"
    root.p.leaf-queue-template.capacity: 40
  steps: [{user: u1}, {user: u2}, conf: {<<: *v1, root.p.leaf-queue-template.capacity: 60}]
a v1 parent stays one:
  conf: *v1
  steps: [conf: {root.queues: p, root.p.capacity: 100}]
a v1 leaf whose only application is held back gets nothing again:
  versions: ["3.3", "3.4"]
  conf: &held {<<: *v1, root.max-parallel-apps: 0}
  steps: [{user: u1}, conf: *held]
a strict v1 parent with a dotted leaf:
  versions: ["3.3", "3.4"]
  conf: &strict
    <<: *v1
    root.queues: p,q
    root.p.capacity: 30
    root.q.capacity: 70
    root.p.auto-create-child-queue.fail-on-exceeding-parent-capacity: "true"
  steps: [{user: first.last}, conf: *strict]
root as a v1 parent:
  versions: ["3.4", "3.5"]
  conf: &managed-root {root.auto-create-child-queue.enabled: "true"}
  steps: [conf: *managed-root]
a reservation asks again for what it had:
  conf: &plan {legacy-queue-mode.enabled: "false", root.queues: a, root.a.reservable: "true"}
  steps: [conf: *plan]
a v1 template is judged by its parent's old share:
  versions: ["3.3", "3.4"]
  conf: &half {<<: *v1, root.p.leaf-queue-template.maximum-capacity: 50}
  steps: [conf: {<<: *half, root.queues: "p,q", root.p.capacity: 50, root.q.capacity: 50, root.p.leaf-queue-template.capacity: 60}]
a label that was asked for zeroes an idle v1 leaf's maximum:
  versions: ["3.3", "3.4"]
  nodes: {"": {memory-mb: 102400, vcores: 100}, ssd: {}}
  conf: &labelled {<<: *v1, root.default-node-label-expression: ssd, root.p.leaf-queue-template.capacity: 60}
  steps: [{user: u1}, {user: u2}, conf: *labelled]
a v1 parent with a listed parent below it:
  versions: ["3.3"]
  conf: &listed-parent
    root.queues: p
    root.p.capacity: 100
    root.p.auto-create-child-queue.enabled: "true"
    root.p.leaf-queue-template.capacity: 100
    root.p.queues: a
    root.p.a.capacity: 100
    root.p.a.queues: b
    root.p.a.b.capacity: 100
  steps: [{conf: *listed-parent}]
a refreshed v1 leaf keeps a maximum that is not a number:
  conf: &absolute-v1 {resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator,
    legacy-queue-mode.enabled: 'false', root.queues: a, root.a.capacity: '[memory=8345857, vcores=5]',
    root.a.accessible-node-labels.gpu.capacity: '75.5', root.a.auto-create-child-queue.enabled: 'true',
    root.a.leaf-queue-template.accessible-node-labels.gpu.capacity: '[memory=8179,vcores=1]'}
  nodes: {'': {memory-mb: 527175, vcores: 32}, gpu: {memory-mb: 41943040, vcores: 10}}
  steps: [{user: etl, queue: root.a.default}, {conf: *absolute-v1}]
a rule may name a dynamic leaf whose parent has become a leaf:
  conf: {root.queues: a, root.a.capacity: 1w, root.a.auto-queue-creation-v2.enabled: 'true', queue-mappings: 'u:u1:root.a.b'}
  steps: [{user: u1}, {conf: {root.queues: a, root.a.capacity: 1w, queue-mappings: 'u:u1:root.a.b'}}]
a refresh does not read the variables of core-site.xml:
  versions: ['3.3', '3.4', '3.5']
  conf: &from-core {root.queues: a, root.a.capacity: '100', root.a.maximum-applications: '${most}'}
  beside: {core-site.xml: {/most: '7'}}
  steps: [{conf: *from-core}]
a refresh reads the users' parallel limit while an application waits:
  versions: ['3.3', '3.4', '3.5']
  conf: {root.queues: a, root.a.capacity: '100', user.max-parallel-apps: '1'}
  steps: [{user: u1, queue: a}, {user: u1, queue: a}, {conf: {root.queues: a, root.a.capacity: '100', user.max-parallel-apps: x}}]
a refresh reads a leaf's scheduler-wide keys for a dynamic leaf too:
  conf: {root.auto-queue-creation-v2.enabled: 'true'}
  steps: [{user: u1, queue: root.a}, {conf: {root.auto-queue-creation-v2.enabled: 'true', node-locality-delay: x}}]
a master that the site keeps off the default label leaves no figures there:
  conf: &labelled-v1 {root.queues: a, root.a.capacity: '100', root.a.auto-create-child-queue.enabled: 'true',
    root.a.leaf-queue-template.capacity: '60', root.a.default-node-label-expression: big}
  site: {yarn.resourcemanager.node-labels.am.default-node-label-expression: ' '}
  nodes: {'': {memory-mb: 10240, vcores: 10}, big: {memory-mb: 10240, vcores: 10}}
  steps: [{user: u1, queue: root.a.u1}, {user: u2, queue: root.a.u2}, {conf: *labelled-v1}]
