<?xml version="1.0" encoding="UTF-8"?>
<!-- The test cluster's one list of jars. scripts/cluster.sh and the Dockerfile both install it with install.sh. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>unskew</groupId>
  <artifactId>test-cluster</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <hadoop.version>3.2.4</hadoop.version>
    <!-- This release of the Streaming jar runs on the daemons of any Hadoop 3.2. -->
    <streaming.version>3.2.0</streaming.version>
  </properties>

  <!-- install.sh picks another release by its number. -->
  <profiles>
    <profile>
      <id>3.2.4</id>
    </profile>
    <profile>
      <id>3.4.2</id>
      <properties>
        <hadoop.version>3.4.2</hadoop.version>
        <streaming.version>3.4.2</streaming.version>
      </properties>
    </profile>
  </profiles>

  <!-- The server poms mark what they need as "provided", so each part is named here. -->
  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs-client</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-yarn-server-resourcemanager</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-yarn-server-timelineservice</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-yarn-server-nodemanager</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-mapreduce-client-shuffle</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-mapreduce-client-app</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-mapreduce-client-jobclient</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-mapreduce-client-hs</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <id>jars</id>
            <configuration>
              <outputDirectory>${target}/lib</outputDirectory>
              <includeScope>runtime</includeScope>
              <!-- These double reload4j. -->
              <excludeArtifactIds>slf4j-log4j12,log4j</excludeArtifactIds>
            </configuration>
          </execution>
          <execution>
            <!-- The NameNode and DataNode stop without their web pages, which only the tests jar holds. -->
            <id>webapps</id>
            <configuration>
              <artifact>org.apache.hadoop:hadoop-hdfs:${hadoop.version}:jar:tests</artifact>
              <includes>webapps/**</includes>
              <outputDirectory>${target}/web</outputDirectory>
              <markersDirectory>${target}/markers</markersDirectory>
            </configuration>
          </execution>
          <execution>
            <!-- Kept out of lib, because Streaming copies the jar that holds it into each job. -->
            <id>streaming</id>
            <configuration>
              <artifact>org.apache.hadoop:hadoop-streaming:${streaming.version}</artifact>
              <outputDirectory>${target}</outputDirectory>
              <stripVersion>true</stripVersion>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
