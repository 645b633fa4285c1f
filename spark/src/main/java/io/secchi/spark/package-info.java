/** The engine that measures on a Spark cluster, through Spark Connect. */
package io.secchi.spark;
