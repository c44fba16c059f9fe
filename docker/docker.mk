# The test cluster in containers; see docs/cluster.md. The Makefile includes this file.

DOCKER ?= docker
COMPOSE ?= $(DOCKER) compose
# For example: --build-arg JAVA_IMAGE=my/java8
DOCKER_BUILD_FLAGS ?=
# What docker-shell shows as /work.
DOCKER_DIR ?= $(CURDIR)

compose = $(COMPOSE) --file docker/compose.yaml
# The test has a cluster of its own, so it neither needs nor removes the one from docker-up.
compose_test = UNSKEW_HOST_PORT=0 $(compose) --project-name unskew-test
run_client = run --rm $(if $(HADOOP_STREAMING_JAR),--volume "$$(realpath "$$HADOOP_STREAMING_JAR"):/opt/hadoop/hadoop-streaming.jar:ro")

.PHONY: docker-image docker-client docker-up docker-test docker-shell docker-down

docker-image:
	$(DOCKER) build $(DOCKER_BUILD_FLAGS) --tag unskew-hadoop docker

# What the client mounts. Containers need Linux binaries for the engine's processor, whatever this machine is.
docker-client:
	@test -z "$$HADOOP_STREAMING_JAR" || test -f "$$HADOOP_STREAMING_JAR" || \
		{ echo "HADOOP_STREAMING_JAR names $$HADOOP_STREAMING_JAR, which is not a file; correct or unset it" >&2; exit 1; }
	arch=$$($(DOCKER) version --format '{{.Server.Arch}}') && \
		CGO_ENABLED=0 GOOS=linux GOARCH=$$arch go build -o bin/linux/ ./cmd/...

docker-up: docker-image
	$(compose) up --detach --wait
	$(compose) exec -T namenode hadoop fs -mkdir -p /user/root </dev/null

docker-test: docker-image docker-client
	trap '$(compose_test) down --remove-orphans' EXIT; trap 'exit 1' HUP INT TERM; \
		$(compose_test) up --detach --wait --force-recreate && \
		$(compose_test) $(run_client) -T client /opt/unskew/classic-test.sh

docker-shell: docker-client docker-up
	$(compose) $(run_client) --volume "$$(cd "$(DOCKER_DIR)" && pwd):/work" client

docker-down:
	$(compose) down --remove-orphans
