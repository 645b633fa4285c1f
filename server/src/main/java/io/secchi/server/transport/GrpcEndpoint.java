package io.secchi.server.transport;

import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;

/** A gRPC server on one address. */
public final class GrpcEndpoint {
  private static final int MAX_HEADER_BYTES = 64 << 10;

  /**
   * How much one write to a socket may take. Netty's 64 KiB cost a large result many system calls.
   */
  private static final int WRITE_BYTES = 512 << 10;

  private static final long HANDSHAKE_SECONDS = 10;

  /** A client that does not answer a ping has vanished, and its calls end with its connection. */
  private static final long PING_SECONDS = 60;

  private static final long PING_ANSWER_SECONDS = 30;
  private static final long CLIENT_PING_SECONDS = 5;
  private static final long STOP_SECONDS = 5;

  /** They log a stack trace for each result that is closed early, and each failed handshake. */
  private static final List<Logger> NOISY =
      List.of(
          Logger.getLogger("io.grpc.netty.NettyServerHandler"),
          Logger.getLogger("io.grpc.netty.NettyServerTransport.connections"));

  static {
    NOISY.forEach(logger -> logger.setLevel(Level.SEVERE));
  }

  private final EventLoopGroup acceptor = loops("secchi-accept", 1);
  private final EventLoopGroup workers =
      loops("secchi-network", Runtime.getRuntime().availableProcessors());
  private final ConnectionLimiter connections;
  private final Server server;

  /** {@code services} adds what is served, and how. Nothing listens before {@link #start}. */
  public GrpcEndpoint(
      InetSocketAddress address,
      Optional<TlsIdentity> tls,
      int maxConnections,
      Consumer<NettyServerBuilder> services) {
    connections = new ConnectionLimiter(maxConnections);
    NettyServerBuilder builder =
        NettyServerBuilder.forAddress(
                address,
                tls.map(TlsIdentity::credentials).orElseGet(InsecureServerCredentials::create))
            .bossEventLoopGroup(acceptor)
            .workerEventLoopGroup(workers)
            .channelFactory(this::listeningChannel)
            .withChildOption(
                ChannelOption.WRITE_BUFFER_WATER_MARK,
                new WriteBufferWaterMark(WRITE_BYTES / 2, WRITE_BYTES))
            .addStreamTracerFactory(CallLimiter.RESETTABLE)
            .maxInboundMetadataSize(MAX_HEADER_BYTES)
            .keepAliveTime(PING_SECONDS, TimeUnit.SECONDS)
            .keepAliveTimeout(PING_ANSWER_SECONDS, TimeUnit.SECONDS)
            .permitKeepAliveTime(CLIENT_PING_SECONDS, TimeUnit.SECONDS)
            .permitKeepAliveWithoutCalls(true)
            .handshakeTimeout(HANDSHAKE_SECONDS, TimeUnit.SECONDS);
    services.accept(builder);
    server = builder.build();
  }

  /** Returns the port that was bound. */
  public int start() throws IOException {
    return server.start().getPort();
  }

  public int connections() {
    return connections.count();
  }

  /** Takes no new connections or calls. */
  public void drain() {
    server.shutdown();
  }

  /** Gives clients that long to hang up, and then drops them, with what they have not yet read. */
  public void stop(Duration farewell) throws InterruptedException {
    if (!server.shutdown().awaitTermination(farewell.toNanos(), TimeUnit.NANOSECONDS)) {
      boolean unused = server.shutdownNow().awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
    }
  }

  /** Ends its threads. No call may be answered after this. */
  public void release() throws InterruptedException {
    for (EventLoopGroup loops : List.of(acceptor, workers)) {
      loops.shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS).await();
    }
  }

  private ServerChannel listeningChannel() {
    ServerChannel channel = new NioServerSocketChannel();
    channel.pipeline().addLast(connections, CompositeBufferSplitter.INSTALLER);
    return channel;
  }

  private static EventLoopGroup loops(String name, int threads) {
    return new MultiThreadIoEventLoopGroup(
        threads, new DefaultThreadFactory(name, true), NioIoHandler.newFactory());
  }
}
