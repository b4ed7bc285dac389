<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jadios</groupId>
    <artifactId>jadios-parent</artifactId>
    <version>2.0.0</version>
  </parent>

  <artifactId>storage</artifactId>
  <description>Where bytes live: the storage interface, file systems, buffers, workers and the memory budget</description>

  <properties>
    <module.name>org.jadios.storage</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jadios</groupId>
      <artifactId>adios-api</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
