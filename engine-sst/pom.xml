<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jadios</groupId>
    <artifactId>jadios-parent</artifactId>
    <version>2.0.0</version>
  </parent>

  <artifactId>engine-sst</artifactId>
  <description>Streams between running jobs over TCP, like the SST engine of ADIOS2</description>

  <properties>
    <module.name>org.jadios.sst</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jadios</groupId>
      <artifactId>engine-bp</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
