package io.secchi.catalog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Stands between Secchi and {@link Minio}, to count requests and to break them. Storages that are
 * made while it is open go through it.
 */
public final class S3Proxy implements AutoCloseable {
  /** The request line and the headers, as they were sent. */
  public record Request(String head) {
    public String method() {
      return head.split(" ", 3)[0];
    }

    /** The path and the query, still escaped. */
    public String target() {
      return head.split(" ", 3)[1];
    }

    /** LIST for a listing, and else the method. */
    public String kind() {
      return target().contains("list-type=") ? "LIST" : method();
    }

    public Optional<String> header(String name) {
      return head.lines()
          .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
          .map(line -> line.substring(name.length() + 1).strip())
          .findFirst();
    }
  }

  /** Passes the request on, and gives MinIO's whole answer. */
  public interface Store {
    byte[] answer() throws IOException;
  }

  /** Gives the bytes that the client gets before the connection is closed. */
  public interface Handler {
    byte[] answer(Request request, Store store) throws IOException;
  }

  public static final Handler PASS = (request, store) -> store.answer();
  public static final Handler HANG_UP = (request, store) -> new byte[0];
  public static final Handler LOSE_ANSWER = (request, store) -> Arrays.copyOf(store.answer(), 0);
  public static final Handler CUT_SHORT =
      (request, store) -> {
        byte[] whole = store.answer();
        return Arrays.copyOf(whole, whole.length - 2);
      };

  private final Minio minio = Minio.shared();
  private final ServerSocket socket = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
  private volatile Handler handler = PASS;

  public S3Proxy() throws IOException {
    minio.pointSdkAt(endpoint());
    threads.execute(this::accept);
  }

  public static Predicate<Request> kind(String kind) {
    return request -> request.kind().equals(kind);
  }

  /** Refuses as S3 does, with a message that quotes the request's credentials. */
  public static Handler refusal(int status, String code) {
    return (request, store) ->
        response(
            status,
            request.method().equals("HEAD")
                ? ""
                : "<Error><Code>%s</Code><Message>%s</Message></Error>"
                    .formatted(code, request.header("Authorization").orElse("")));
  }

  public static byte[] response(int status, String body) {
    return "HTTP/1.1 %d Status\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(status, body.getBytes(UTF_8).length, body)
        .getBytes(UTF_8);
  }

  public URI endpoint() {
    return URI.create("http://127.0.0.1:" + socket.getLocalPort());
  }

  /** Handles every request this way from now on. */
  public void always(Handler next) {
    handler = next;
  }

  /** Handles the next few requests that meet a test this way, and passes all others on. */
  public void next(int times, Predicate<Request> which, Handler fault) {
    AtomicInteger left = new AtomicInteger(times);
    handler =
        (request, store) ->
            (which.test(request) && left.getAndDecrement() > 0 ? fault : PASS)
                .answer(request, store);
  }

  /** The requests since the last call. */
  public List<Request> take() {
    return Stream.generate(requests::poll).takeWhile(request -> request != null).toList();
  }

  @Override
  public void close() throws IOException {
    minio.pointSdkAt(minio.endpoint());
    socket.close();
    threads.shutdown();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = socket.accept();
        threads.execute(() -> serve(client));
      }
    } catch (IOException e) {
      // The proxy was closed.
    }
  }

  private void serve(Socket client) {
    try (client) {
      InputStream in = new BufferedInputStream(client.getInputStream());
      Request request = new Request(head(in));
      byte[] body = in.readNBytes(request.header("Content-Length").map(Integer::valueOf).orElse(0));
      requests.add(request);
      client.getOutputStream().write(handler.answer(request, () -> forward(request, body)));
    } catch (IOException e) {
      // To the client this is one more broken connection.
    }
  }

  /** One request to a connection, so that the end of the stream is the end of the answer. */
  private byte[] forward(Request request, byte[] body) throws IOException {
    try (Socket store = new Socket(minio.endpoint().getHost(), minio.endpoint().getPort())) {
      String head = request.head().strip().replaceAll("(?i)\r\nConnection:[^\r]*", "");
      store.setTcpNoDelay(true);
      ByteArrayOutputStream whole = new ByteArrayOutputStream();
      whole.write((head + "\r\nConnection: close\r\n\r\n").getBytes(ISO_8859_1));
      whole.write(body);
      ByteArrayOutputStream answer = new ByteArrayOutputStream();
      try {
        whole.writeTo(store.getOutputStream());
        store.getInputStream().transferTo(answer);
      } catch (SocketException e) {
        // MinIO refuses a write without reading its body, and closing then resets the connection.
        if (answer.size() == 0) {
          throw e;
        }
      }
      return answer.toByteArray();
    }
  }

  private static String head(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.append((char) next);
    }
    return head.toString();
  }
}
