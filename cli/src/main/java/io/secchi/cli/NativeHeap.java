package io.secchi.cli;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * The C library's memory. glibc keeps what DuckDB frees in an arena for each group of threads, so a
 * busy server would come to hold the sum of all their peaks.
 */
final class NativeHeap {
  private NativeHeap() {}

  /** Gives its free pages back to the system. False if this Java cannot, as outside Linux. */
  static boolean trim() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(
              new ObjectName("com.sun.management:type=DiagnosticCommand"),
              "systemTrimNativeHeap",
              null,
              null);
      return true;
    } catch (JMException e) {
      return false;
    }
  }
}
