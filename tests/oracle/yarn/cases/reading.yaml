duplicates, finals and empty values:
  versions: ["3.3", "3.4", "3.5"]
  site: |
    <configuration>
      <property><name>yarn.scheduler.capacity.root.a.max-parallel-apps</name><value>3</value><final>true</final></property>
      <property><name>yarn.scheduler.capacity.root.a.default-application-priority</name><value>4</value></property>
    </configuration>
  conf: |
    <configuration>
      <property><name> yarn.scheduler.capacity.root.queues
        </name><value>a,,</value></property>
      <property><name>yarn.scheduler.capacity.root.a.capacity</name><value>10</value></property>
      <property><name>yarn.scheduler.capacity.root.a.capacity</name><value><![CDATA[1]]><!-- split -->00</value></property>
      <property><name>yarn.scheduler.capacity.root.a.capacity</name><value/></property>
      <property><name>yarn.scheduler.capacity.root.a.priority</name><value>0x10</value><final>true</final></property>
      <property><name>yarn.scheduler.capacity.root.a.priority</name><value>2</value></property>
      <property><name>yarn.scheduler.capacity.root.a.user-limit-factor</name><value>2</value><final> true</final></property>
      <property><name>yarn.scheduler.capacity.root.a.user-limit-factor</name><value>5e0f</value></property>
      <property><name>yarn.scheduler.capacity.root.a.max-parallel-apps</name><value>9</value></property>
      <property><name>yarn.scheduler.capacity.root.a.default-application-priority</name><final>true</final></property>
      <property><name>yarn.scheduler.capacity.root.a.default-application-priority</name><value>8</value></property>
      <group><property name="yarn.scheduler.capacity.root.acl_submit_applications" value=""/></group>
      <property name="yarn.scheduler.capacity.root.a.maximum-capacity" value="10"><value>100</value></property>
    </configuration>
includes and fallbacks:
  beside:
    more.xml: |
      <configuration>
        <property><name>yarn.scheduler.capacity.root.a.capacity</name><value>100</value></property>
        <property><name>yarn.scheduler.capacity.root.a.priority</name><value>1</value></property>
      </configuration>
  conf: |
    <configuration xmlns:xi="http://www.w3.org/2001/XInclude">
      <property><name>yarn.scheduler.capacity.root.queues</name><value>a</value></property>
      <xi:include href="more.xml"><xi:fallback>
        <property><name>yarn.scheduler.capacity.root.a.state</name><value>STOPPED</value></property>
      </xi:fallback></xi:include>
      <xi:include href="absent.xml"><xi:fallback>
        <property><name>yarn.scheduler.capacity.root.a.priority</name><value>5</value></property>
      </xi:fallback></xi:include>
    </configuration>
variables:
  site: {/site.share: "6"}
  conf:
    /names: a,b
    root.queues: ${names}
    root.a.capacity: ${site.share}0
    root.b.capacity: ${env.QUEUECONF_UNSET:-40}
    root.b.priority: ${yarn.scheduler.capacity.root.a.capacity}
    root.a.acl_submit_applications: ${unknown},${names}
    root.b.acl_submit_applications: x${yarn.scheduler.capacity.root.b.acl_submit_applications}
variables in a circle:
  conf: {/one: "${two}", /two: "${one}", root.queues: a, root.a.capacity: 100, root.a.acl_submit_applications: "${one}"}
