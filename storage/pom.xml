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

  <profiles>
    <!-- The tests in src/test share this module's in-memory storage. The scripts' own build has no use for that jar. -->
    <profile>
      <id>test-helpers</id>
      <activation>
        <property>
          <name>!launcher</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>test-jar</goal>
                </goals>
                <configuration>
                  <!-- Also under -Dmaven.test.skip, where src/test still resolves its dependencies. -->
                  <skip>false</skip>
                  <includes>
                    <include>org/jadios/tests/memory/**</include>
                    <include>org/jadios/storage/SimulatedHost*</include>
                    <include>META-INF/services/*</include>
                  </includes>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
