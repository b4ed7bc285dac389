<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jadios</groupId>
    <artifactId>jadios-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>benchmarks</artifactId>
  <description>Side-by-side runs against ADIOS2, and JMH for the kernels</description>

  <properties>
    <module.name>org.jadios.benchmarks</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jadios</groupId>
      <artifactId>comm-mpi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jadios</groupId>
      <artifactId>engine-bp</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jadios</groupId>
      <artifactId>engine-hdf5</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
