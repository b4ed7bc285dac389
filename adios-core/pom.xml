<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jadios</groupId>
    <artifactId>jadios-parent</artifactId>
    <version>2.0.0</version>
  </parent>

  <artifactId>adios-core</artifactId>
  <description>The step protocol, the catalog, the read planner and configuration, shared by all engines</description>

  <properties>
    <module.name>org.jadios.core</module.name>
  </properties>

  <dependencies>
    <!-- The JVM searches the jars in this order for each class, so those of other projects come last. -->
    <dependency>
      <groupId>org.jadios</groupId>
      <artifactId>aggregation</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jadios</groupId>
      <artifactId>codecs</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-xml</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
  </dependencies>
</project>
