<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>weir-interop</artifactId>
  <description>Great Expectations suites, ODCS contracts, and the export and comparison of contracts</description>

  <dependencies>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-engine-duckdb</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-formats</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-report</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
