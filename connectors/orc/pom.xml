<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>weir-orc</artifactId>
  <description>ORC files, kept apart because their library needs Hadoop's</description>

  <dependencies>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.orc</groupId>
      <artifactId>orc-core</artifactId>
      <version>2.3.1</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hive</groupId>
      <artifactId>hive-storage-api</artifactId>
      <version>2.8.1</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <version>3.25.8</version>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-engine-duckdb</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-formats</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
