package io.secchi.server;

import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyServerBuilder;
import io.secchi.catalog.Causes;
import io.secchi.catalog.SecchiException;
import io.secchi.server.access.Access;
import io.secchi.server.monitor.AdminServer;
import io.secchi.server.monitor.AuditLog;
import io.secchi.server.monitor.Event;
import io.secchi.server.monitor.HealthCheck;
import io.secchi.server.monitor.Metrics;
import io.secchi.server.monitor.Vitals;
import io.secchi.server.transport.CallThreads;
import io.secchi.server.transport.Endpoint;
import io.secchi.server.transport.OpenCalls;
import io.secchi.server.transport.TlsIdentity;
import io.secchi.sql.QueryEngine;
import io.secchi.sql.request.Cancellation;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.FlightProducer;
import org.apache.arrow.flight.auth.ServerAuthHandler;
import org.apache.arrow.flight.grpc.ServerBackpressureThresholdInterceptor;
import org.apache.arrow.memory.BufferAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Flight SQL server over one engine. */
public final class SecchiServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SecchiServer.class);

  /** What a result may have on its way to the client before the query is paused. */
  private static final int BUFFERED_BYTES = 4 << 20;

  private static final int HEALTH_CHECKS = 16;
  private static final Duration HEALTH_PATIENCE = Duration.ofSeconds(5);

  /** For the work that never waits, such as refusing a call. */
  private static final int SPARE_THREADS = 16;

  /** The time for each step of a shutdown that follows the grace. */
  private static final Duration FAREWELL = Duration.ofSeconds(2);

  private final QueryEngine engine;
  private final ServerSettings settings;
  private final BufferAllocator memory;
  private final Access access;
  private final Optional<TlsIdentity> tls;
  private final Optional<AuditLog> audit;
  private final List<Consumer<Event>> observers = new CopyOnWriteArrayList<>();
  private final Vitals vitals = new OwnVitals();
  private final OpenCalls calls;
  private final OpenCalls healthChecks = new OpenCalls(HEALTH_CHECKS, HEALTH_PATIENCE);
  private final ExecutorService threads;
  private final ResultStreams streams;
  private final Endpoint endpoint;
  private final ScheduledExecutorService chores =
      Executors.newSingleThreadScheduledExecutor(CallThreads.named("secchi-chores"));
  private Optional<AdminServer> admin = Optional.empty();
  private int port;
  private volatile boolean stopping;

  private SecchiServer(QueryEngine engine, ServerSettings settings, BufferAllocator memory) {
    this.engine = engine;
    this.settings = settings;
    this.memory = memory;
    ServerLimits limits = settings.limits();
    access = Access.of(settings.access(), InstantSource.system());
    tls = settings.tls().map(TlsIdentity::new);
    audit =
        settings
            .auditLog()
            .map(file -> new AuditLog(file, engine.limits().sqlBytes(), InstantSource.system()));
    audit.ifPresent(observers::add);
    calls = new OpenCalls(limits.calls(), limits.clientPatience());
    // A call can hold two: one that gRPC calls it on, and one for its result or its upload.
    threads = CallThreads.upTo(2 * limits.calls() + Access.MOST_WAITING + SPARE_THREADS);
    streams = new ResultStreams(threads, memory, limits.clientPatience());
    endpoint =
        new Endpoint(
            new InetSocketAddress(settings.host(), settings.port()),
            tls,
            limits.connections(),
            this::addServices);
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
    return Invitation.uri(tls.isPresent(), settings.host(), port);
  }

  public Invitation invitation() {
    return Invitation.to(settings, port, tls);
  }

  /** Where metrics and health are served, if they are. */
  public Optional<URI> adminUri() {
    return admin.map(
        http -> URI.create("http://" + Invitation.authority(settings.host(), http.port())));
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
        LOG.warn("The time of --shutdown-grace is up. Calls that are stopped: {}.", calls.count());
        streams.cancelAll(
            new SecchiException(
                SecchiException.Category.UNAVAILABLE, "The server is shutting down."));
      }
      endpoint.stop(FAREWELL);
      threads.shutdown();
      boolean unused = threads.awaitTermination(5 * FAREWELL.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      throw Cancellation.interrupted(e);
    } finally {
      chores.shutdown();
      audit.ifPresent(AuditLog::flush);
      admin.ifPresent(AdminServer::close);
    }
  }

  private void addServices(NettyServerBuilder builder) {
    ServerLimits limits = settings.limits();
    FlightProducer producer = new FrontDoor(new SecchiProducer(engine, streams, limits, memory));
    ServerServiceDefinition flight =
        FlightGrpcUtils.createFlightService(memory, producer, ServerAuthHandler.NO_OP, threads)
            .bindService();
    builder
        .executor(threads)
        .maxInboundMessageSize(limits.messageBytes(engine.limits()))
        // Above the limit of calls, since a client would queue those past this one in silence.
        .maxConcurrentCallsPerConnection(limits.calls() + Access.MOST_WAITING)
        .addTransportFilter(ConnectionState.FILTER)
        .addService(
            ServerInterceptors.intercept(
                Uploads.checked(flight),
                new ServerBackpressureThresholdInterceptor(BUFFERED_BYTES),
                new Gate(access, calls, limits, this::record)))
        .fallbackHandlerRegistry(new HealthCheck(vitals, healthChecks));
  }

  private void listen() {
    access.pseudonymKey().ifPresent(engine::usePseudonymKey);
    engine.onQueryEnd(query -> record(new Event.QueryEnd(query)));
    admin = settings.adminPort().map(this::startAdmin);
    try {
      port = endpoint.start();
    } catch (IOException e) {
      throw cannotListen(settings.port(), "--port", e);
    }
    Future<?> unused = chores.scheduleWithFixedDelay(this::doChores, 1, 1, TimeUnit.SECONDS);
  }

  private void doChores() {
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
    Metrics metrics = new Metrics(engine, vitals);
    observers.add(metrics);
    try {
      return new AdminServer(new InetSocketAddress(settings.host(), adminPort), metrics, vitals);
    } catch (IOException e) {
      throw cannotListen(adminPort, "--admin-port", e);
    }
  }

  private void record(Event event) {
    observers.forEach(observer -> observer.accept(event));
  }

  private SecchiException cannotListen(int wanted, String option, IOException failure) {
    return new SecchiException(
        SecchiException.Category.UNAVAILABLE,
        "Cannot listen on %s port %d: %s. Stop what is using it, or choose another with %s (0 picks a free one)."
            .formatted(
                settings.host(),
                wanted,
                Causes.describe(Objects.requireNonNullElse(failure.getCause(), failure)),
                option),
        failure);
  }

  private final class OwnVitals implements Vitals {
    @Override
    public Optional<String> whyNotReady() {
      if (stopping) {
        return Optional.of("The server is shutting down.");
      }
      if (!access.isReady()) {
        return Optional.of("The users file cannot be used.");
      }
      return engine.isLoaded() ? Optional.empty() : Optional.of("The cache is not loaded.");
    }

    @Override
    public Optional<Instant> behindSince() {
      return engine.behindSince();
    }

    @Override
    public int connections() {
      return endpoint.connections();
    }

    @Override
    public int calls() {
      return calls.count();
    }

    @Override
    public long arrowBytes() {
      return memory.getAllocatedMemory();
    }

    @Override
    public long lostAuditLines() {
      return audit.map(AuditLog::lostLines).orElse(0L);
    }

    @Override
    public Optional<Instant> certificateExpiry() {
      return tls.map(TlsIdentity::expiry);
    }
  }
}
