package io.secchi.catalog;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** The one address that tests talk to. */
public final class Loopback {
  private Loopback() {}

  /** A port on which nothing listened a moment ago. */
  public static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }
}
