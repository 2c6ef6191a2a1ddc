<!-- It only names the jars that testdata/python/jvm_client.py puts on the class path. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.incql</groupId>
  <artifactId>jvm-client-test</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-connect-client-jvm_2.13</artifactId>
      <version>4.1.1</version>
    </dependency>
  </dependencies>
</project>
