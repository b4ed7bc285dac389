<?xml version="1.0" encoding="UTF-8"?>
<!-- Resolves the jars of one release of Spark, untouched by this project's versions. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.jadios.tests</groupId>
  <artifactId>stock-spark</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${release}</version>
    </dependency>
  </dependencies>
</project>
