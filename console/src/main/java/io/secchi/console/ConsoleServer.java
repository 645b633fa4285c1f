package io.secchi.console;

import io.secchi.catalog.DaemonThreads;
import io.secchi.catalog.SecchiException;
import io.secchi.server.ServerAccess;
import io.secchi.server.ServerSettings;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.eclipse.jetty.compression.gzip.GzipCompression;
import org.eclipse.jetty.compression.server.CompressionConfig;
import org.eclipse.jetty.compression.server.CompressionHandler;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The console's listener, on the address of the Flight server that it belongs to. */
public final class ConsoleServer implements AutoCloseable {
  private static final int THREADS = 64;
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

  private final ServerAccess access;
  private final Server jetty;
  private final ServerConnector connector;
  private final ExecutorService queryThreads =
      Executors.newFixedThreadPool(
          Runtime.getRuntime().availableProcessors(), DaemonThreads.named("secchi-console-query"));

  private ConsoleServer(ServerAccess access, ConsoleLake lake, int port) {
    this.access = access;
    QueuedThreadPool threads = new QueuedThreadPool(THREADS, 4);
    threads.setName("secchi-console");
    jetty = new Server(threads);
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    // There is one certificate, and whether it fits the name is for the browser to say.
    http.addCustomizer(new SecureRequestCustomizer(/* sniHostCheck= */ false));
    connector = new ServerConnector(jetty, tls(access), new HttpConnectionFactory(http));
    connector.setHost(access.settings().host());
    connector.setPort(port);
    connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
    jetty.addConnector(connector);
    jetty.addBean(new NetworkConnectionLimit(access.settings().limits().connections(), jetty));
    jetty.setHandler(compressing(new ConsoleHandler(access, lake, queryThreads)));
  }

  /** Throws unless a server of these settings can have a console on this port. */
  public static void requireSafe(ServerSettings settings, int port) {
    ServerSettings.requirePort(port);
    if (settings.auth().users().isEmpty()
        && !new InetSocketAddress(settings.host(), port).getAddress().isLoopbackAddress()) {
      throw SecchiException.invalid(
          "Without --users, the console listens on loopback only, even with --insecure. Give --users, or --host 127.0.0.1.");
    }
  }

  /**
   * Returns once it listens. The caller closes it before the Flight server.
   *
   * @param port 0 for any free one
   */
  public static ConsoleServer start(ServerAccess access, ConsoleLake lake, int port) {
    requireSafe(access.settings(), port);
    ConsoleServer console = new ConsoleServer(access, lake, port);
    try {
      console.jetty.start();
      return console;
    } catch (Exception e) {
      console.close();
      throw ServerSettings.cannotListen(access.settings().host(), port, "--web-port", e);
    }
  }

  /** Where a browser finds it. */
  public URI uri() {
    return URI.create(
        "%s://%s:%d/"
            .formatted(
                access.tls().isPresent() ? "https" : "http",
                access.publicHost(),
                connector.getLocalPort()));
  }

  @Override
  public void close() {
    try {
      jetty.stop();
    } catch (Exception e) {
      throw SecchiException.unavailable("Cannot stop the console", e);
    } finally {
      queryThreads.shutdown();
    }
  }

  /** Only answers are compressed: a small request could unpack to any size. */
  private static Handler compressing(Handler handler) {
    CompressionHandler compression = new CompressionHandler(handler);
    compression.putCompression(new GzipCompression());
    compression.putConfiguration(
        "/",
        CompressionConfig.builder()
            .compressIncludeMethod("GET")
            .decompressExcludeEncoding("gzip")
            .build());
    return compression;
  }

  private static SslContextFactory.@Nullable Server tls(ServerAccess access) {
    if (access.tls().isEmpty()) {
      return null;
    }
    SslContextFactory.Server factory = new SslContextFactory.Server();
    factory.setSslContext(access.tls().get());
    return factory;
  }
}
