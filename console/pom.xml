<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.secchi</groupId>
    <artifactId>secchi</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>secchi-console</artifactId>
  <description>Serves the report's page live over HTTP, with sign-in and triage</description>

  <dependencies>
    <dependency>
      <groupId>io.secchi</groupId>
      <artifactId>secchi-report</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.secchi</groupId>
      <artifactId>secchi-server</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-server</artifactId>
      <version>12.1.16</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty.compression</groupId>
      <artifactId>jetty-compression-server</artifactId>
      <version>12.1.16</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty.compression</groupId>
      <artifactId>jetty-compression-gzip</artifactId>
      <version>12.1.16</version>
    </dependency>
  </dependencies>
</project>
