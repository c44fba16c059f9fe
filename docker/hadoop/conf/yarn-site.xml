<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>yarn.resourcemanager.hostname</name><value>@host:resourcemanager@</value></property>
  <property><name>yarn.resourcemanager.bind-host</name><value>@bind@</value></property>
  <property><name>yarn.nodemanager.hostname</name><value>@host:nodemanager@</value></property>
  <property><name>yarn.nodemanager.bind-host</name><value>@bind@</value></property>
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.nodemanager.log-dirs</name><value>@state@/logs/containers</value></property>
  <property><name>yarn.node-attribute.fs-store.root-dir</name><value>file://@state@/data/node-attributes</value></property>
  <property><name>yarn.application.classpath</name><value>@state@/conf,@jars@/lib/*</value></property>

  <!-- Room for a master (1536 MB) and two tasks (1024 MB each) at Hadoop's default sizes. -->
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>4096</value></property>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>4096</value></property>
  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>128</value></property>

  <!-- No false alarms: a JVM maps far more than it uses, and a disk 90 % full would stop the node. -->
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.disk-health-checker.enable</name><value>false</value></property>
  <property><name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name><value>100</value></property>

  <!-- Less waiting. -->
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>100</value></property>
  <property><name>yarn.resourcemanager.connect.retry-interval.ms</name><value>1000</value></property>
  <property><name>yarn.resourcemanager.connect.max-wait.ms</name><value>5000</value></property>
</configuration>
