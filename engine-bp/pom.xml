<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jadios</groupId>
    <artifactId>jadios-parent</artifactId>
    <version>2.0.0</version>
  </parent>

  <artifactId>engine-bp</artifactId>
  <description>Reads and writes BP5; reads BP4 and BP3</description>

  <properties>
    <module.name>org.jadios.bp</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jadios</groupId>
      <artifactId>adios-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
