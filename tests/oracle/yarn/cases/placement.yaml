legacy mappings:
  versions: ["3.3", "3.4", "3.5"]
  site: {yarn.scheduler.queue-placement-rules: "user-group,app-name"}
  conf:
    queue-mappings: "u:u1:a, g:g2:root.b\nu:u3:%secondary_group, u:u4:%primary_group"
    yarn.scheduler.queue-placement-rules.app-name: report:b
    root.queues: a,b,default
    root.a.capacity: 40
    root.b.capacity: 40
    root.default.capacity: 20
  steps:
    - {user: u1, groups: [g1]}
    - {user: u1, groups: [g1], queue: b}
    - {user: u1, groups: [g1], queue: default}
    - {user: u2, groups: [g1, g2]}
    - {user: u3, groups: [g1, g3, a]}
    - {user: u4, groups: [nowhere]}
    - {user: u5, groups: [g1], application: report}
    - {user: u5}
JSON rules and their fallbacks:
  conf:
    queue-mappings-override.enable: "true"
    mapping-rule-format: json
    mapping-rule-json: >
      {"rules": [
      {"type": "application", "matches": "mining", "policy": "reject"},
      {"type": "user", "matches": "*", "policy": "specified", "create": false},
      {"type": "group", "matches": "g1", "policy": "setDefaultQueue", "value": "root.a"},
      {"type": "user", "matches": "u1", "policy": "secondaryGroup", "fallbackResult": "placeDefault"},
      {"type": "user", "matches": "u2", "policy": "user", "parentQueue": "p", "create": false, "fallbackResult": "reject"},
      {"type": "user", "matches": "*", "policy": "primaryGroupUser", "parentQueue": "root.p"}]}
    root.queues: a,p
    root.a.capacity: 1w
    root.p.capacity: 1w
    root.p.auto-queue-creation-v2.enabled: "true"
  steps:
    - {user: u3, groups: [g1], queue: a, application: mining}
    - {user: u3, groups: [g1], queue: a}
    - {user: u1, groups: [g1, g2]}
    - {user: u1, groups: [g2]}
    - {user: u2, groups: [g2]}
    - {user: first.last, groups: [x.y]}
    - {user: u4}
rules in a file:
  beside: {rules.json: '{"rules": [{"type": "user", "matches": "*", "policy": "custom", "customPlacement": "root.a"}]}'}
  conf: {mapping-rule-format: json, mapping-rule-json-file: rules.json, root.queues: a, root.a.capacity: 100}
  steps: [{user: u1}]
either ACL of any ancestor admits:
  versions: ["3.3", "3.4"]
  site: {yarn.acl.enable: "true", yarn.cluster.max-application-priority: 10}
  conf:
    root.queues: p
    root.acl_submit_applications: " "
    root.acl_administer_queue: " ops"
    root.p.queues: a,b
    root.p.capacity: 100
    root.p.acl_submit_applications: u2
    root.p.a.capacity: 50
    root.p.a.acl_submit_applications: "u1 g1"
    root.p.b.capacity: 50
    root.p.b.acl_application_max_priority: "[user=u2 max_priority=20 default_priority=3]"
  steps:
    - {user: u1, queue: a}
    - {user: u2, queue: a}
    - {user: u3, groups: [g2, g1], queue: a}
    - {user: u4, groups: [ops], queue: a}
    - {user: u5, groups: [g2], queue: a}
    - {user: u4, groups: [ops], queue: b}
    - {user: u2, queue: b}
placement by tag:
  site:
    yarn.resourcemanager.application-tag-based-placement.enable: "true"
    yarn.resourcemanager.application-tag-based-placement.username.whitelist: hive
  conf: {queue-mappings: "u:u1:a", root.queues: "a,default", root.a.capacity: 50, root.default.capacity: 50}
  steps: [{user: hive, tags: [userid=U1]}, {user: u2, tags: [userid=u1]}]
a mapped leaf whose short name is taken:
  versions: ["3.3", "3.4"]
  conf:
    queue-mappings: u:%user:root.p.%user
    root.queues: u1,p
    root.u1.capacity: 50
    root.p.capacity: 50
    root.p.auto-create-child-queue.enabled: "true"
    root.p.leaf-queue-template.capacity: 25
  steps: [{user: u1}, {user: p}, {user: first.last}]
no secondary group under a v1 parent:
  versions: ["3.3", "3.4"]
  conf:
    queue-mappings: u:%user:root.p.%secondary_group
    root.queues: p
    root.p.capacity: 100
    root.p.auto-create-child-queue.enabled: "true"
  steps: [{user: u1, groups: [g1, g2]}]
tags in capitals:
  versions: ["3.3", "3.4"]
  site:
    yarn.resourcemanager.application-tag-based-placement.enable: "true"
    yarn.resourcemanager.application-tag-based-placement.username.whitelist: hive
    yarn.resourcemanager.application-tag-based-placement.force-lowercase: "false"
  conf: {queue-mappings: "u:u1:a", root.queues: "a,default", root.a.capacity: 50, root.default.capacity: 50}
  steps: [{user: hive, tags: [USERID=u1]}]
