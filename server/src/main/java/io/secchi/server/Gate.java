package io.secchi.server;

import static java.util.Objects.requireNonNull;

import io.grpc.Contexts;
import io.grpc.ForwardingServerCall;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.secchi.catalog.SecchiException;
import io.secchi.server.access.Access;
import io.secchi.server.access.Admission;
import io.secchi.server.monitor.Event;
import io.secchi.server.transport.OpenCalls;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.arrow.flight.grpc.StatusUtils;

/**
 * Every Flight call passes here before any of its messages is read. It learns who calls, and then
 * counts the call, so that strangers take no user's place.
 */
final class Gate implements ServerInterceptor {
  private final Access access;
  private final OpenCalls calls;
  private final ServerLimits limits;
  private final Consumer<Event> events;
  private final LongRequests longRequests = new LongRequests();

  Gate(Access access, OpenCalls calls, ServerLimits limits, Consumer<Event> events) {
    this.access = access;
    this.calls = calls;
    this.limits = limits;
    this.events = events;
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata metadata, ServerCallHandler<Q, A> next) {
    Headers headers = new Headers(metadata);
    String authorization = headers.last("authorization").orElse("");
    Admission admission;
    try {
      admission = access.admit(authorization, addressOf(call));
    } catch (SecchiException e) {
      record(e, access.claimedUser(authorization), call);
      return close(call, e);
    }
    if (admission.token().isPresent()) {
      events.accept(new Event.SignIn(admission.user(), addressOf(call)));
    }
    Caller caller =
        new Caller(
            headers,
            admission,
            ConnectionState.of(call),
            access.seal(),
            refusal -> record(refusal, Optional.of(admission.user()), call));
    ServerCallHandler<Q, A> bounded =
        (admitted, same) -> longRequests.interceptCall(admitted, same, next);
    return calls
        .tryStart(
            call,
            metadata,
            (counted, same) ->
                Contexts.interceptCall(caller.context(), replying(counted, caller), same, bounded))
        .orElseGet(() -> close(call, caller.refuse(tooManyCalls())));
  }

  private SecchiException tooManyCalls() {
    return SecchiException.limit(
        "The server is at its limit of %d calls at once. Try again in a moment, or raise --max-calls."
            .formatted(limits.calls()));
  }

  private void record(SecchiException reason, Optional<String> user, ServerCall<?, ?> call) {
    String name = requireNonNull(call.getMethodDescriptor().getBareMethodName());
    events.accept(new Event.Refusal(user, addressOf(call), name, reason));
  }

  static <Q> ServerCall.Listener<Q> close(ServerCall<Q, ?> call, SecchiException reason) {
    call.close(StatusUtils.toGrpcStatus(FlightErrors.translate(reason).status()), new Metadata());
    return new ServerCall.Listener<>() {};
  }

  /** A call that answers with no message, as a handshake does, has trailers only. */
  private static <Q, A> ServerCall<Q, A> replying(ServerCall<Q, A> call, Caller caller) {
    return new ForwardingServerCall.SimpleForwardingServerCall<>(call) {
      private volatile boolean sentHeaders;

      @Override
      public void sendHeaders(Metadata headers) {
        sentHeaders = true;
        caller.reply(new Headers(headers));
        super.sendHeaders(headers);
      }

      @Override
      public void close(Status status, Metadata trailers) {
        if (!sentHeaders) {
          caller.reply(new Headers(trailers));
        }
        super.close(status, trailers);
      }
    };
  }

  private static InetAddress addressOf(ServerCall<?, ?> call) {
    return ((InetSocketAddress)
            requireNonNull(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR)))
        .getAddress();
  }
}
