<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>dfs.namenode.rpc-bind-host</name><value>@bind@</value></property>
  <property><name>dfs.namenode.http-address</name><value>@host:namenode@:9870</value></property>
  <property><name>dfs.namenode.http-bind-host</name><value>@bind@</value></property>
  <property><name>dfs.namenode.datanode.registration.ip-hostname-check</name><value>false</value></property>
  <property><name>dfs.datanode.hostname</name><value>@host:datanode@</value></property>
  <property><name>dfs.datanode.address</name><value>@bind@:9866</value></property>
  <property><name>dfs.datanode.http.address</name><value>@bind@:9864</value></property>
  <property><name>dfs.datanode.ipc.address</name><value>@bind@:9867</value></property>

  <!-- One DataNode, one user, a quick start. -->
  <property><name>dfs.replication</name><value>1</value></property>
  <property><name>dfs.permissions.enabled</name><value>false</value></property>
  <property><name>dfs.namenode.safemode.extension</name><value>0</value></property>
  <property><name>dfs.namenode.safemode.min.datanodes</name><value>1</value></property>
</configuration>
