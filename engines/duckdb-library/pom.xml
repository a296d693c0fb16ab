<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>weir-duckdb</artifactId>
  <description>What a Java program needs to check files: the API, the embedded engine and the formats</description>

  <dependencies>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-engine-duckdb</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-formats</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
