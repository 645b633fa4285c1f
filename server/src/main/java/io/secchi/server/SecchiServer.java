package io.secchi.server;

import io.grpc.netty.NettyServerBuilder;
import io.secchi.catalog.SecchiException;
import io.secchi.server.auth.Authenticator;
import io.secchi.server.flight.FlightSqlService;
import io.secchi.server.flight.ServerLimits;
import io.secchi.server.monitor.AdminServer;
import io.secchi.server.monitor.AuditLog;
import io.secchi.server.monitor.GrpcHealthCheck;
import io.secchi.server.monitor.ServerEvent;
import io.secchi.server.monitor.ServerMetrics;
import io.secchi.server.transport.CallLimiter;
import io.secchi.server.transport.CallThreadPool;
import io.secchi.server.transport.GrpcEndpoint;
import io.secchi.server.transport.TlsIdentity;
import io.secchi.sql.QueryEngine;
import io.secchi.sql.request.Cancellation;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Flight SQL server over one engine. */
public final class SecchiServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SecchiServer.class);

  private static final int HEALTH_CHECKS = 16;
  private static final Duration HEALTH_TIMEOUT = Duration.ofSeconds(5);

  /** For the work that never waits, such as refusing a call. */
  private static final int SPARE_THREADS = 16;

  /** The time for each step of a shutdown that follows the grace. */
  private static final Duration SHUTDOWN_STEP = Duration.ofSeconds(2);

  private final QueryEngine engine;
  private final ServerSettings settings;
  private final BufferAllocator memory;
  private final Authenticator authenticator;
  private final Optional<TlsIdentity> tls;
  private final Optional<AuditLog> audit;
  private final List<Consumer<ServerEvent>> observers = new CopyOnWriteArrayList<>();

  private final CallLimiter calls;
  private final CallLimiter healthChecks = new CallLimiter(HEALTH_CHECKS, HEALTH_TIMEOUT);
  private final ExecutorService threads;
  private final FlightSqlService flight;
  private final GrpcEndpoint endpoint;
  private final ScheduledExecutorService maintenance =
      Executors.newSingleThreadScheduledExecutor(CallThreadPool.named("secchi-maintenance"));
  private Optional<AdminServer> admin = Optional.empty();
  private int port;
  private volatile boolean stopping;

  private SecchiServer(QueryEngine engine, ServerSettings settings, BufferAllocator memory) {
    this.engine = engine;
    this.settings = settings;
    this.memory = memory;
    ServerLimits limits = settings.limits();
    authenticator = Authenticator.of(settings.auth(), InstantSource.system());
    tls = settings.tls().map(TlsIdentity::new);
    audit =
        settings
            .auditLog()
            .map(file -> new AuditLog(file, engine.limits().sqlBytes(), InstantSource.system()));
    audit.ifPresent(observers::add);
    calls = new CallLimiter(limits.calls(), limits.clientTimeout());
    // A call can hold two: one that gRPC calls it on, and one for its result or its upload.
    threads = CallThreadPool.upTo(2 * limits.calls() + Authenticator.MAX_WAITING + SPARE_THREADS);
    flight = new FlightSqlService(engine, limits, threads, memory);
    InetSocketAddress address = new InetSocketAddress(settings.host(), settings.port());
    endpoint = new GrpcEndpoint(address, tls, limits.connections(), this::addServices);
  }

  /** Returns once it accepts calls. The caller closes it before the engine and the memory. */
  public static SecchiServer start(
      QueryEngine engine, ServerSettings settings, BufferAllocator memory) {
    SecchiServer server = new SecchiServer(engine, settings, memory);
    try {
      server.listen();
      return server;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  /** {@code grpc://HOST:PORT} or {@code grpc+tls://HOST:PORT}, with the port that was bound. */
  public URI uri() {
    return ConnectionInfo.uri(tls.isPresent(), settings.host(), port);
  }

  public ConnectionInfo connectionInfo() {
    return ConnectionInfo.to(settings, port, tls);
  }

  public ServerAccess access() {
    return new ServerAccess(
        settings,
        connectionInfo().uri().getHost(),
        authenticator,
        tls.map(TlsIdentity::context),
        this::record);
  }

  /** Where metrics and health are served, if they are. */
  public Optional<URI> adminUri() {
    return admin.map(
        http -> URI.create("http://" + ConnectionInfo.authority(settings.host(), http.port())));
  }

  /** Takes no more calls, gives those in progress the grace to finish, and stops the rest. */
  @Override
  public synchronized void close() {
    if (stopping) {
      return;
    }
    stopping = true;
    try {
      endpoint.drain();
      if (!calls.awaitNone(settings.limits().shutdownGrace())) {
        LOG.warn(
            "--shutdown-grace has run out. Calls that were still running and are now cancelled: {}.",
            calls.count());
        flight.cancelAll(SecchiException.unavailable("The server is shutting down."));
      }
      endpoint.stop(SHUTDOWN_STEP);
      threads.shutdown();
      boolean unused = threads.awaitTermination(5 * SHUTDOWN_STEP.toSeconds(), TimeUnit.SECONDS);
      endpoint.release();
    } catch (InterruptedException e) {
      throw Cancellation.interrupted(e);
    } finally {
      maintenance.shutdown();
      audit.ifPresent(AuditLog::flush);
      admin.ifPresent(AdminServer::close);
    }
  }

  private void addServices(NettyServerBuilder builder) {
    flight.addTo(builder, authenticator, calls, this::record);
    builder
        .executor(threads)
        .fallbackHandlerRegistry(new GrpcHealthCheck(this::isReady, healthChecks));
  }

  private void listen() {
    authenticator.pseudonymKey().ifPresent(engine::usePseudonymKey);
    engine.onQueryEnd(query -> record(new ServerEvent.QueryEnd(query)));
    admin = settings.adminPort().map(this::startAdmin);
    try {
      port = endpoint.start();
    } catch (IOException e) {
      throw ServerSettings.cannotListen(settings.host(), settings.port(), "--port", e);
    }
    Future<?> unused = maintenance.scheduleWithFixedDelay(this::maintain, 1, 1, TimeUnit.SECONDS);
  }

  private void maintain() {
    try {
      calls.resetStalled();
      healthChecks.resetStalled();
      tls.ifPresent(TlsIdentity::refresh);
      audit.ifPresent(AuditLog::tick);
    } catch (RuntimeException | OutOfMemoryError e) {
      // A task that throws is never run again.
      LOG.error("The server's upkeep failed", e);
    }
  }

  private AdminServer startAdmin(int adminPort) {
    ServerMetrics metrics = new ServerMetrics(engine, audit);
    metrics.gauge("ready", "1 while /readyz succeeds", () -> isReady() ? 1 : 0);
    metrics.gauge("calls", "Flight calls in progress", calls::count);
    metrics.gauge("connections", "Open connections", endpoint::connections);
    metrics.gauge(
        "arrow.memory.bytes", "Memory that holds Arrow batches", memory::getAllocatedMemory);
    if (tls.isPresent()) {
      metrics.gauge(
          "certificate.expiry.timestamp.seconds",
          "When the TLS certificate expires",
          () -> tls.orElseThrow().expiry().getEpochSecond());
    }
    observers.add(metrics);
    try {
      InetSocketAddress address = new InetSocketAddress(settings.host(), adminPort);
      return new AdminServer(address, metrics, engine, this::whyNotReady);
    } catch (IOException e) {
      throw ServerSettings.cannotListen(settings.host(), adminPort, "--admin-port", e);
    }
  }

  private void record(ServerEvent event) {
    observers.forEach(observer -> observer.accept(event));
  }

  private boolean isReady() {
    return whyNotReady().isEmpty();
  }

  /** Why calls should go to another replica, if they should. */
  private Optional<String> whyNotReady() {
    if (stopping) {
      return Optional.of("The server is shutting down.");
    }
    if (!authenticator.isReady()) {
      return Optional.of("The users file cannot be used.");
    }
    return engine.isLoaded()
        ? Optional.empty()
        : Optional.of(engine.loadProgress().whileNotLoaded());
  }
}
