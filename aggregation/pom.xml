<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jadios</groupId>
    <artifactId>jadios-parent</artifactId>
    <version>2.0.0</version>
  </parent>

  <artifactId>aggregation</artifactId>
  <description>Which rank touches which file at which offset, and moving bytes to and from those ranks</description>

  <properties>
    <module.name>org.jadios.aggregation</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jadios</groupId>
      <artifactId>storage</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
