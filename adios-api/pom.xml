<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jadios</groupId>
    <artifactId>jadios-parent</artifactId>
    <version>2.0.0</version>
  </parent>

  <artifactId>adios-api</artifactId>
  <description>What users import, and thread ranks</description>

  <properties>
    <module.name>org.jadios</module.name>
  </properties>
</project>
