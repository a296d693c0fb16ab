<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>weir-api</artifactId>
  <description>The Java library</description>

  <dependencies>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-analysis</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-interop</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-engine-duckdb</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-formats</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
