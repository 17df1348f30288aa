<?xml version="1.0" encoding="UTF-8"?>
<configuration>

  <!-- Scheduler-wide -->
  <property>
    <name>yarn.scheduler.capacity.resource-calculator</name>
    <value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.maximum-applications</name>
    <value>10000</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.maximum-am-resource-percent</name>
    <value>0.2</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.mapping-rule-format</name>
    <value>json</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.queue-mappings-override.enable</name>
    <value>true</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.mapping-rule-json</name>
    <value>{"rules": [
      {"type": "user", "matches": "etl-bot", "policy": "custom", "customPlacement": "root.prod.etl.nightly"},
      {"type": "user", "matches": "*", "policy": "specified", "create": false},
      {"type": "application", "matches": "notebook", "policy": "custom", "customPlacement": "root.science.notebooks"},
      {"type": "group", "matches": "interns", "policy": "user", "parentQueue": "root.sandbox"},
      {"type": "group", "matches": "staff", "policy": "primaryGroupUser", "parentQueue": "root.users"},
      {"type": "user", "matches": "*", "policy": "defaultQueue"}
    ]}</value>
  </property>

  <!-- Both of root's ACLs are closed. Left open, either would let everyone into every queue. -->
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>prod,analytics,science,platform,users,sandbox,default</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.acl_submit_applications</name>
    <value> </value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.acl_administer_queue</name>
    <value> ops</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.maximum-application-lifetime</name>
    <value>604800</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.maximum-allocation-mb</name>
    <value>32768</value>
  </property>

  <!-- Production: pipelines that other systems wait for -->
  <property>
    <name>yarn.scheduler.capacity.root.prod.queues</name>
    <value>etl,streaming,exports</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.capacity</name>
    <value>8w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.acl_submit_applications</name>
    <value> services</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.disable_preemption</name>
    <value>true</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.ordering-policy</name>
    <value>priority-utilization</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.accessible-node-labels</name>
    <value> </value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.queues</name>
    <value>hourly,nightly,backfill</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.capacity</name>
    <value>60</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.priority</name>
    <value>5</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.hourly.capacity</name>
    <value>40</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.hourly.maximum-capacity</name>
    <value>35</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.hourly.user-limit-factor</name>
    <value>2</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.hourly.maximum-application-lifetime</name>
    <value>3600</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.nightly.capacity</name>
    <value>50</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.nightly.user-limit-factor</name>
    <value>4</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.backfill.capacity</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.backfill.maximum-capacity</name>
    <value>30</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.backfill.user-limit-factor</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.etl.backfill.disable_preemption</name>
    <value>false</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.prod.streaming.queues</name>
    <value>clicks,payments</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.streaming.capacity</name>
    <value>30</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.streaming.maximum-capacity</name>
    <value>25</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.streaming.priority</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.streaming.maximum-application-lifetime</name>
    <value>0</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.prod.streaming.clicks.capacity</name>
    <value>65</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.streaming.clicks.user-limit-factor</name>
    <value>2</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.prod.streaming.payments.capacity</name>
    <value>35</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.streaming.payments.user-limit-factor</name>
    <value>4</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.prod.exports.capacity</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.exports.maximum-capacity</name>
    <value>15</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.exports.user-limit-factor</name>
    <value>2</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.prod.exports.max-parallel-apps</name>
    <value>20</value>
  </property>

  <!-- Analytics: people waiting for an answer -->
  <property>
    <name>yarn.scheduler.capacity.root.analytics.queues</name>
    <value>bi,adhoc,reports</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.capacity</name>
    <value>4w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.maximum-capacity</name>
    <value>60</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.acl_submit_applications</name>
    <value> analysts</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.maximum-application-lifetime</name>
    <value>14400</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.accessible-node-labels</name>
    <value> </value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.analytics.bi.capacity</name>
    <value>3w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.bi.maximum-capacity</name>
    <value>75</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.bi.user-limit-factor</name>
    <value>2</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.bi.ordering-policy</name>
    <value>fair</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.bi.acl_submit_applications</name>
    <value> bi</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.analytics.adhoc.capacity</name>
    <value>1w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.adhoc.maximum-capacity</name>
    <value>20</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.adhoc.user-limit-facter</name>
    <value>3</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.adhoc.minimum-user-limit-percent</name>
    <value>25</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.adhoc.ordering-policy</name>
    <value>fair</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.analytics.reports.queues</name>
    <value>daily,quarterly</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.reports.capacity</name>
    <value>1w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.reports.maximum-capacity</name>
    <value>25</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.analytics.reports.daily.capacity</name>
    <value>70</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.reports.daily.user-limit-factor</name>
    <value>3</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.analytics.reports.quarterly.capacity</name>
    <value>30</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.reports.quarterly.user-limit-factor</name>
    <value>8</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.analytics.reports.quarterly.maximum-application-lifetime</name>
    <value>86400</value>
  </property>

  <!-- Data science: the only users of the GPU nodes -->
  <property>
    <name>yarn.scheduler.capacity.root.science.queues</name>
    <value>training,serving,notebooks</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.capacity</name>
    <value>2w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.maximum-capacity</name>
    <value>30</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.accessible-node-labels</name>
    <value>gpu</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.accessible-node-labels.gpu.capacity</name>
    <value>1w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.acl_submit_applications</name>
    <value> science</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.science.training.capacity</name>
    <value>50</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.training.accessible-node-labels.gpu.capacity</name>
    <value>70</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.training.default-node-label-expression</name>
    <value>gpu</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.training.user-limit-factor</name>
    <value>3</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.training.maximum-allocation-mb</name>
    <value>131072</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.science.serving.capacity</name>
    <value>20</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.serving.accessible-node-labels.gpu.capacity</name>
    <value>30</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.serving.accessible-node-labels.gpu.maximum-capacity</name>
    <value>50</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.serving.user-limit-factor</name>
    <value>5</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.serving.disable_preemption</name>
    <value>true</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.science.notebooks.capacity</name>
    <value>30</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.notebooks.maximum-capacity</name>
    <value>25</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.notebooks.accessible-node-labels</name>
    <value> </value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.notebooks.minimum-user-limit-percent</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.science.notebooks.default-application-lifetime</name>
    <value>28800</value>
  </property>

  <!-- Housekeeping -->
  <property>
    <name>yarn.scheduler.capacity.root.platform.queues</name>
    <value>compaction,audit,migration</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.platform.capacity</name>
    <value>1w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.platform.maximum-capacity</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.platform.accessible-node-labels</name>
    <value> </value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.platform.compaction.capacity</name>
    <value>60</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.platform.compaction.user-limit-factor</name>
    <value>3</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.platform.audit.capacity</name>
    <value>30</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.platform.audit.user-limit-factor</name>
    <value>4</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.platform.migration.capacity</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.platform.migration.state</name>
    <value>STOPPED</value>
  </property>

  <!-- Staff get root.users.TEAM.NAME with their first job -->
  <property>
    <name>yarn.scheduler.capacity.root.users.capacity</name>
    <value>3w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.users.maximum-capacity</name>
    <value>40</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.users.accessible-node-labels</name>
    <value> </value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.users.acl_submit_applications</name>
    <value> staff</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.users.auto-queue-creation-v2.enabled</name>
    <value>true</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.users.auto-queue-creation-v2.maximum-queue-depth</name>
    <value>3</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.users.auto-queue-creation-v2.parent-template.maximum-capacity</name>
    <value>75</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.users.*.auto-queue-creation-v2.template.maximum-capacity</name>
    <value>50</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.users.*.auto-queue-creation-v2.template.capacity</name>
    <value>5w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.users.*.auto-queue-creation-v2.leaf-template.capacity</name>
    <value>2w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.users.*.auto-queue-creation-v2.leaf-template.maximum-application-lifetime</name>
    <value>86400</value>
  </property>

  <!-- Interns get a quarter of the sandbox each, while it lasts -->
  <property>
    <name>yarn.scheduler.capacity.root.sandbox.capacity</name>
    <value>1w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.sandbox.maximum-capacity</name>
    <value>5</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.sandbox.accessible-node-labels</name>
    <value> </value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.sandbox.acl_submit_applications</name>
    <value> interns</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.sandbox.auto-create-child-queue.enabled</name>
    <value>true</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.sandbox.leaf-queue-template.capacity</name>
    <value>25</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.sandbox.leaf-queue-template.maximum-capacity</name>
    <value>50</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.sandbox.leaf-queue-template.maximum-application-lifetime</name>
    <value>7200</value>
  </property>

  <!-- Everything else -->
  <property>
    <name>yarn.scheduler.capacity.root.default.capacity</name>
    <value>1w</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.default.maximum-capacity</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.default.accessible-node-labels</name>
    <value> </value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.default.acl_submit_applications</name>
    <value>*</value>
  </property>
</configuration>
