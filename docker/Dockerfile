# One image for all four daemons and the client. Either base image can be replaced:
# the first needs mvn; the second Java 8 at $JAVA_HOME, bash, setsid and coreutils.
ARG MAVEN_IMAGE=maven:3.9-eclipse-temurin-8
ARG JAVA_IMAGE=eclipse-temurin:8-jre-jammy

FROM ${MAVEN_IMAGE} AS jars
COPY hadoop/pom.xml hadoop/install.sh /recipe/
RUN /recipe/install.sh /opt/hadoop

FROM ${JAVA_IMAGE}
COPY --from=jars /opt/hadoop /opt/hadoop
COPY hadoop /recipe
RUN /recipe/configure.sh containers /opt/hadoop "${JAVA_HOME}" /var/hadoop
COPY healthy.sh /usr/local/bin/healthy
ENV HADOOP_CONF_DIR=/var/hadoop/conf \
    HADOOP_STREAMING_JAR=/opt/hadoop/hadoop-streaming.jar \
    PATH=/var/hadoop/bin:/opt/unskew/bin:${PATH}
ENTRYPOINT []
CMD ["bash"]
