/**
 * The functions that run on the cluster, where Spark's own would judge a value in another way than
 * DuckDB does. The package is sent there with RE2/J, and can use nothing else but the JDK.
 */
package io.secchi.spark.function;
