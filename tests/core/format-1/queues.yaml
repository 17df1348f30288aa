format: 1
scheduler: yarn
version: "3.4"
nodes:
- count: 4
  resources: memory-mb=8192,vcores=8
- label: gpu
  resources: memory-mb=4096
site:
  set:
    yarn.acl.enable: true
  final:
  - yarn.acl.enable
settings:
  maximum-applications: "${apps}"
other:
  apps: 500
queues:
  root:
    set:
      acl_submit_applications: " "
  root.etl:
    set:
      capacity: 60
  root.bi:
    set:
      capacity: 40
      state: STOPPED
waivers:
- code: unread-key
  queue: root.bi
  key: yarn.scheduler.capacity.root.bi.owner
  reason: "Read by the billing script."
live:
- path: root.bi
  state: DRAINING
  applications: 2
files:
- name: capacity-scheduler.xml
  lines:
  - "<configuration xmlns:xi=\"http://www.w3.org/2001/XInclude\">\r\n"
  - "<property><name>yarn.scheduler.capacity.root.queues</name><value>etl,bi</value></property>\r\n"
  - "<property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>60</value></property>\r\n"
  - "<property><name>yarn.scheduler.capacity.root.bi.capacity</name><value>40</value></property>\r\n"
  - "<property><name>yarn.scheduler.capacity.root.acl_submit_applications</name><value> </value></property>\r\n"
  - "<property><name>yarn.scheduler.capacity.maximum-applications</name><value>${apps}</value></property>\r\n"
  - "<property><name>apps</name><value>500</value></property>\r\n"
  - "<!-- Café -->\r\n"
  - "</configuration>\r\n"
