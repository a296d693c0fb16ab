<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>weir-core</artifactId>
  <description>Contracts, checks, the SQL tree, the planner and the interfaces that other modules implement</description>

  <dependencies>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
      <version>3.2</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
