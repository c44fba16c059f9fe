# The test cluster as four containers. Use it through the targets in docker.mk.
# With UNSKEW_HOST_PORT=0 the engine picks the published ports, so a second cluster can run beside the first.
name: unskew

x-daemon: &daemon
  image: unskew-hadoop
  pull_policy: never
  init: true
  stop_grace_period: 2s
  # Hadoop looks up the name of the address it binds to, which takes 10 s a port where DNS does not answer.
  extra_hosts: ["any-address:0.0.0.0"]

x-health: &health
  interval: 2s
  timeout: 5s
  retries: 5
  start_period: 3m

services:
  namenode:
    <<: *daemon
    hostname: namenode
    command: [sh, -c, "[ -d /var/hadoop/data/dfs/name ] || hdfs namenode -format -nonInteractive && exec hdfs namenode"]
    ports:
      - 127.0.0.1:${UNSKEW_HOST_PORT:-8020}:8020
      - 127.0.0.1:${UNSKEW_HOST_PORT:-9870}:9870
    healthcheck:
      <<: *health
      # It leaves safe mode once the DataNode has reported.
      test: [CMD, healthy, namenode, "9870", "/jmx?get=Hadoop:service=NameNode,name=FSNamesystemState::FSState", Operational]

  datanode:
    <<: *daemon
    hostname: datanode
    depends_on: [namenode]
    command: [hdfs, datanode]
    ports:
      - 127.0.0.1:${UNSKEW_HOST_PORT:-9864}:9864
      - 127.0.0.1:${UNSKEW_HOST_PORT:-9866}:9866
    healthcheck:
      <<: *health
      test: [CMD, healthy, datanode, "9864", "/jmx?get=Hadoop:service=DataNode,name=DataNodeInfo::BPServiceActorInfo", RUNNING]

  resourcemanager:
    <<: *daemon
    hostname: resourcemanager
    command: [yarn, resourcemanager]
    ports:
      - 127.0.0.1:${UNSKEW_HOST_PORT:-8032}:8032
      - 127.0.0.1:${UNSKEW_HOST_PORT:-8088}:8088
    healthcheck:
      <<: *health
      # Its page is up before its port for jobs, which opens last.
      test: [CMD, healthy, resourcemanager, "8088", /ws/v1/cluster/info, '"haState":"ACTIVE"']

  nodemanager:
    <<: *daemon
    hostname: nodemanager
    depends_on:
      resourcemanager:
        condition: service_healthy
    command: [yarn, nodemanager]
    ports:
      - 127.0.0.1:${UNSKEW_HOST_PORT:-8042}:8042
    healthcheck:
      <<: *health
      test: [CMD, healthy, resourcemanager, "8088", /ws/v1/cluster/nodes, RUNNING]

  # Started only by "compose run".
  client:
    <<: *daemon
    profiles: [client]
    hostname: client
    working_dir: /work
    volumes:
      - ../bin/linux:/opt/unskew/bin:ro
      - ../scripts:/opt/unskew/scripts:ro
      - ./classic-test.sh:/opt/unskew/classic-test.sh:ro

networks:
  default:
    # Compose's own name has an underscore, which would end up in host names that Java refuses.
    name: ${COMPOSE_PROJECT_NAME}
