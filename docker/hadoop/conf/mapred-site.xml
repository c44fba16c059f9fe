<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.application.classpath</name><value>@state@/conf,@jars@/lib/*</value></property>
  <property><name>mapreduce.client.submit.file.replication</name><value>1</value></property>

  <!-- Less waiting. -->
  <property><name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name><value>100</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>100</value></property>

  <!-- Repeatable runs: one attempt for each task, and reducers only after the last map. -->
  <property><name>mapreduce.map.speculative</name><value>false</value></property>
  <property><name>mapreduce.reduce.speculative</name><value>false</value></property>
  <property><name>mapreduce.map.maxattempts</name><value>1</value></property>
  <property><name>mapreduce.reduce.maxattempts</name><value>1</value></property>
  <property><name>mapreduce.job.reduce.slowstart.completedmaps</name><value>1.0</value></property>
</configuration>
