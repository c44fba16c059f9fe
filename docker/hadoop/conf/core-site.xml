<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>fs.defaultFS</name><value>hdfs://@host:namenode@:8020</value></property>
  <property><name>hadoop.tmp.dir</name><value>@state@/data</value></property>

  <!-- The daemons start together, and each waits for the one it reports to. -->
  <property><name>ipc.client.connect.retry.interval</name><value>250</value></property>
  <property><name>ipc.client.connect.max.retries</name><value>40</value></property>
</configuration>
