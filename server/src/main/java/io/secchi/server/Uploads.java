package io.secchi.server;

import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.secchi.sql.request.Cancellation;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.impl.Flight;

/** Guards Flight's reading of what clients send, which trusts them. */
final class Uploads {
  private static final Set<String> METHODS = Set.of("DoPut", "DoExchange");

  private Uploads() {}

  /** The same service, but that it reads a message with protobuf first. */
  static ServerServiceDefinition checked(ServerServiceDefinition service) {
    ServerServiceDefinition.Builder checked =
        ServerServiceDefinition.builder(service.getServiceDescriptor().getName());
    for (ServerMethodDefinition<?, ?> method : service.getMethods()) {
      if (METHODS.contains(method.getMethodDescriptor().getBareMethodName())) {
        checked.addMethod(checked(method));
      } else {
        checked.addMethod(method);
      }
    }
    return checked.build();
  }

  /**
   * The descriptor that opens an upload. Flight would go on waiting for it after the client left.
   */
  static FlightDescriptor descriptorOf(FlightStream upload, Cancellation cancellation) {
    FutureTask<FlightDescriptor> waiting = new FutureTask<>(upload::getDescriptor);
    cancellation.onCancel(() -> waiting.cancel(true));
    waiting.run();
    // The interrupt that may have ended the wait must not reach what this thread does next.
    boolean unused = Thread.interrupted();
    cancellation.throwIfCancelled();
    return upload.getDescriptor();
  }

  /** Flight allocates as much as a field claims to hold, and keeps it if the claim is false. */
  private static <Q, A> ServerMethodDefinition<Q, A> checked(ServerMethodDefinition<Q, A> method) {
    MethodDescriptor<Q, A> descriptor = method.getMethodDescriptor();
    MethodDescriptor.Marshaller<Q> requests =
        new MethodDescriptor.Marshaller<>() {
          @Override
          public InputStream stream(Q request) {
            return descriptor.streamRequest(request);
          }

          @Override
          public Q parse(InputStream message) {
            try {
              Flight.FlightData data = Flight.FlightData.parseFrom(message);
              return descriptor.parseRequest(new ByteArrayInputStream(data.toByteArray()));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        };
    return ServerMethodDefinition.create(
        descriptor.toBuilder(requests, descriptor.getResponseMarshaller()).build(),
        method.getServerCallHandler());
  }
}
