<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: whoever imports this would get the parent's versions of other libraries too. -->
  <groupId>org.jadios</groupId>
  <artifactId>jadios-bom</artifactId>
  <version>2.0.0</version>
  <packaging>pom</packaging>
  <description>The versions of the jadios modules that belong together</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.jadios</groupId>
        <artifactId>adios-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jadios</groupId>
        <artifactId>comm-mpi</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jadios</groupId>
        <artifactId>storage</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jadios</groupId>
        <artifactId>codecs</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jadios</groupId>
        <artifactId>aggregation</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jadios</groupId>
        <artifactId>adios-core</artifactId>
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
      <dependency>
        <groupId>org.jadios</groupId>
        <artifactId>engine-sst</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jadios</groupId>
        <artifactId>storage-s3</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jadios</groupId>
        <artifactId>jadios-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jadios</groupId>
        <artifactId>bpls-tool</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.2.0</version>
      </plugin>
      <!-- Lets `mvn spotless:apply` pass through this module. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
