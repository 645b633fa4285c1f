package io.secchi.catalog.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.secchi.catalog.Minio;
import io.secchi.catalog.NeedsMinio;
import io.secchi.catalog.S3Proxy;
import io.secchi.catalog.S3Proxy.Request;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.storage.LocalFiles;
import io.secchi.catalog.storage.OutageException;
import io.secchi.catalog.storage.ParallelRequests;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StorageContract;
import io.secchi.catalog.storage.StoredFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The contract on a real MinIO, and what only an object store does. */
@NeedsMinio
class S3StorageTest extends StorageContract {
  private static final Predicate<Request> PUT = S3Proxy.kind("PUT");
  private static final Predicate<Request> GET = S3Proxy.kind("GET");

  private final Minio minio = Minio.shared();
  private final String lake = minio.newLake();
  private S3Proxy proxy;

  @BeforeEach
  void open() throws IOException {
    proxy = new S3Proxy();
    storage = Minio.storage(lake);
    storage.requireConditionalWrites();
    proxy.take();
  }

  @AfterEach
  void close() throws IOException {
    proxy.close();
  }

  @Test
  void listsMoreThanOnePage() throws IOException {
    List<String> paths = IntStream.range(0, 1001).mapToObj("t/%04d +/f"::formatted).toList();
    ParallelRequests.forEach(paths, path -> minio.put(lake, path, new byte[1]));

    assertThat(paths(storage.files("t", name -> false))).isEqualTo(paths);
    assertThat(proxy.take()).extracting(Request::kind).containsExactly("LIST", "LIST");
    assertThat(storage.folders("t")).hasSize(1001);

    proxy.next(99, request -> request.target().contains("continuation-token"), S3Proxy.HANG_UP);
    assertOutage(() -> storage.files("t", name -> false), "does not answer");
  }

  @Test
  void aFolderMarkerIsAFolderAndNoFile() throws IOException {
    minio.put(lake, "t/empty/", new byte[0]);
    minio.put(lake, "t/old_$folder$", new byte[0]);

    assertThat(storage.folders("t")).containsExactly("empty");
    assertThat(storage.files("", name -> false)).isEmpty();
  }

  /** Amazon takes these keys, and MinIO does not, so the proxy answers for it. */
  @ParameterizedTest
  @CsvSource({"t//f", "t/../../f", "t/./f"})
  void aKeyIsNeverTakenForAPath(String key) throws IOException {
    proxy.always(
        (request, store) ->
            S3Proxy.response(
                200,
                request.kind().equals("GET")
                    ? "abc"
                    : request.target().contains("continuation-token")
                        ? """
                          <ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>%s</Key><Size>3</Size>
                          <ETag>"e"</ETag><LastModified>2026-03-01T00:00:00Z</LastModified></Contents></ListBucketResult>"""
                            .formatted(key)
                        : "<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>n</NextContinuationToken></ListBucketResult>"));
    Storage bucket = Minio.storage("s3://odd");

    List<StoredFile> files = bucket.files("t", name -> false);

    assertThat(paths(files)).containsExactly(key);
    try (LocalFiles local = bucket.fetch(files)) {
      assertThat(local.path(files.get(0)))
          .hasContent("abc")
          .hasParent(S3TempFiles.newFile().getParent());
    }
    assertThat(proxy.take())
        .filteredOn(GET)
        .extracting(Request::target)
        .containsExactly("/odd/" + key);
  }

  @Test
  void anObjectReplacedInMidDownloadIsNeverMixed() throws IOException {
    int size = 9 << 20;
    StoredFile file = put("f", "a".repeat(size));
    proxy.next(
        1,
        request ->
            request.header("Range").filter(range -> !range.startsWith("bytes=0-")).isPresent(),
        (request, store) -> {
          minio.put(lake, "f", "b".repeat(size).getBytes(UTF_8));
          return store.answer();
        });

    try (LocalFiles local = storage.fetch(List.of(file))) {
      assertThat(local.isCurrent(file)).isFalse();
      assertThatIOException()
          .isThrownBy(() -> local.path(file))
          .withMessage("it changed while it was read");
    }
  }

  @Test
  void aLargeFileGoesUpInPartsAndAppearsWholeOrNotAtAll() throws IOException {
    byte[] content = new byte[(int) MultipartUpload.LEAST_BYTES + 1];
    new Random(1).nextBytes(content);
    proxy.next(3, request -> request.target().contains("partNumber=5"), S3Proxy.HANG_UP);

    assertOutage(() -> storage.put("f", scratch -> Files.write(scratch, content)), "not answer");
    assertThat(proxy.take()).filteredOn(S3Proxy.kind("DELETE")).hasSize(1);
    assertThat(storage.find("f")).isEmpty();

    storage.put("f", scratch -> Files.write(scratch, content));
    assertThat(proxy.take()).filteredOn(PUT).hasSize(5);
    assertThat(
            Arrays.mismatch(
                storage.read(storage.find("f").orElseThrow(), 0, content.length), content))
        .isEqualTo(-1);
  }

  @Test
  void aStoreThatKeepsConditionsPassesTheTestAndIsLeftAsItWas() throws IOException {
    storage.requireConditionalWrites();

    assertThat(storage.files("", name -> false)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"If-Match, 0", "If-Match, 412", "If-None-Match, 412"})
  void aStoreThatIgnoresAConditionIsRefused(String ignored, int otherwise) {
    AtomicBoolean exists = new AtomicBoolean();
    proxy.always(
        (request, store) ->
            request.method().equals("PUT")
                    && exists.getAndSet(true)
                    && otherwise > 0
                    && request.header(ignored).isEmpty()
                ? S3Proxy.refusal(otherwise, "PreconditionFailed").answer(request, store)
                : S3Proxy.response(200, ""));

    assertOutage(storage::requireConditionalWrites, "it ignores If-Match or If-None-Match");
    assertThat(proxy.take()).filteredOn(S3Proxy.kind("DELETE")).hasSize(1);
  }

  @Test
  void aWriteWithAConditionIsNeverSentToAStoreThatIgnoresIt() {
    proxy.always((request, store) -> S3Proxy.response(200, ""));
    Storage untested = Minio.storage("s3://untested/taps");

    assertOutage(
        () -> untested.putIfAbsent("c.yml", scratch -> Files.writeString(scratch, "{}")),
        "it ignores If-Match or If-None-Match");
    assertThat(proxy.take()).noneMatch(request -> request.target().contains("c.yml"));
  }

  /** The signed session is Amazon's alone, so the proxy answers for it. */
  @Test
  void aDirectoryBucketGetsCrc32InPlaceOfMd5() throws IOException {
    proxy.always(
        (request, store) ->
            S3Proxy.response(
                request.header("If-Match").isPresent() ? 412 : 200,
                request.target().contains("session")
                    ? """
                      <CreateSessionResult><Credentials><AccessKeyId>a</AccessKeyId><SecretAccessKey>b</SecretAccessKey>
                      <SessionToken>c</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></CreateSessionResult>"""
                    : request.method().equals("POST")
                        ? "<Result><UploadId>u</UploadId></Result>"
                        : ""));
    Storage express =
        new S3Storage(
            new S3Address("lake--use1-az4--x-s3", ""),
            new S3Settings(
                Optional.of("us-east-1"),
                Optional.of(proxy.endpoint()),
                Optional.empty(),
                Optional.empty()));

    assertThat(express.putIfAbsent("f", scratch -> Files.writeString(scratch, "123456789")))
        .isTrue();
    // CBF43926 is the published check value of CRC-32.
    assertThat(proxy.take())
        .filteredOn(request -> request.target().endsWith("/f"))
        .singleElement()
        .satisfies(
            put -> {
              assertThat(put.header("x-amz-checksum-crc32")).contains("y/Q5Jg==");
              assertThat(put.header("If-None-Match")).contains("*");
              assertThat(put.header("Content-MD5")).isEmpty();
            });

    express.put(
        "g", scratch -> Files.write(scratch, new byte[(int) MultipartUpload.LEAST_BYTES + 1]));
    assertThat(proxy.take())
        .filteredOn(PUT)
        .hasSize(5)
        .allMatch(
            part ->
                part.header("x-amz-checksum-crc32").isPresent()
                    && part.header("Content-MD5").isEmpty());
  }

  @ParameterizedTest
  @CsvSource({
    "https://storage.googleapis.com, true",
    "https://storage.europe-west3.rep.googleapis.com/, true",
    "http://127.0.0.1/a.googleapis.com, false"
  })
  void googleIsKnownByItsHost(String endpoint, boolean isGoogle) {
    assertThat(S3Connection.isGoogle(endpoint)).isEqualTo(isGoogle);
  }

  @Test
  void aCopyIsDownloadedOnceAndAgainIfItWasCleanedAway() throws IOException {
    StoredFile file = put("f", "abc");
    Path copy;
    try (LocalFiles local = storage.fetch(List.of(file))) {
      copy = local.path(file);
    }
    assertThat(text(file)).isEqualTo("abc");
    assertThat(proxy.take()).filteredOn(GET).hasSize(1);

    Files.delete(copy);

    assertThat(text(file)).isEqualTo("abc");
  }

  @Test
  void whatCannotFitOnDiskIsNotDownloaded() throws IOException {
    StoredFile small = put("f", "abc");
    StoredFile huge = new StoredFile("f", 1L << 60, small.modifiedAt(), small.version());

    assertOutage(() -> storage.fetch(List.of(huge)), "MB are free");
  }

  @ParameterizedTest
  @CsvSource({"503, SlowDown", "500, InternalError", "409, ConditionalRequestConflict"})
  void aPassingRefusalIsTriedAgain(int status, String code) throws IOException {
    proxy.next(1, PUT, S3Proxy.refusal(status, code));

    assertThat(storage.putIfAbsent("f", scratch -> Files.writeString(scratch, "x"))).isTrue();
    assertThat(proxy.take()).filteredOn(PUT).hasSize(2);
    assertThat(text("f")).isEqualTo("x");
  }

  @Test
  void aBodyThatBreaksOffIsAskedForAgain() throws IOException {
    StoredFile file = put("f", "0123456789");
    proxy.next(2, GET, S3Proxy.CUT_SHORT);

    assertThat(text(file)).isEqualTo("0123456789");
  }

  @Test
  void aWriteWhoseAnswerIsLostKnowsItself() throws IOException {
    proxy.next(1, PUT, S3Proxy.LOSE_ANSWER);

    assertThat(storage.putIfAbsent("f", scratch -> Files.writeString(scratch, "x"))).isTrue();
    assertThat(storage.putIfAbsent("f", scratch -> Files.writeString(scratch, "x"))).isFalse();
  }

  @Test
  void anUpdateWhoseAnswerIsLostIsMadeOnceEvenIfAnotherFollowsIt() throws IOException {
    put("f", "a");
    proxy.next(
        1,
        PUT,
        (request, store) -> {
          byte[] nothing = S3Proxy.LOSE_ANSWER.answer(request, store);
          append("f", "c");
          return nothing;
        });

    append("f", "b");

    assertThat(text("f")).isEqualTo("abc");
  }

  @ParameterizedTest
  @CsvSource({"403, AccessDenied, permission denied", "403, InvalidObjectState, archived"})
  void oneObjectsFaultIsNoOutage(int status, String code, String words) throws IOException {
    StoredFile file = put("f", "abc");
    proxy.always(S3Proxy.refusal(status, code));

    assertThatIOException().isThrownBy(() -> text(file)).withMessageContaining(words);
    assertThatIOException().isThrownBy(() -> storage.find("f")).withMessageContaining(words);
  }

  @ParameterizedTest
  @CsvSource({
    "400, ExpiredToken, the credentials have expired",
    "403, InvalidAccessKeyId, the credentials are refused",
    "502, '', it answers 502"
  })
  void anOutageIsNeverAnEmptyLake(int status, String code, String words) throws IOException {
    StoredFile file = put("f", "abc");
    proxy.always(S3Proxy.refusal(status, code));

    assertOutage(() -> storage.folders(""), words);
    assertOutage(() -> storage.find("f"), words);
    assertOutage(() -> storage.fetch(List.of(file)), words);
    assertOutage(() -> put("g", "x"), words);
  }

  @Test
  void throttlingThatLastsIsAnOutageAfterTheStatedAttempts() {
    AtomicInteger attempts = new AtomicInteger();
    proxy.always(
        (request, store) -> {
          attempts.incrementAndGet();
          return S3Proxy.refusal(503, "SlowDown").answer(request, store);
        });

    assertOutage(() -> storage.folders(""), "kept asking for fewer requests (503 SlowDown)");
    assertThat(attempts).hasValue(3);
  }

  @Test
  void aWebPageIsNoEmptyListing() {
    proxy.always((request, store) -> S3Proxy.response(200, "<html><body>Sign in</body></html>"));

    assertOutage(() -> storage.folders(""), "no S3 listing");
  }

  @Test
  void aLakeMustExist() {
    minio.put(lake, "providers_quality/shop/orders__checks/a.parquet", new byte[1]);

    assertOutage(() -> Lake.open("s3://no-such-bucket"), "there is no such bucket");
    assertThatExceptionOfType(SecchiException.class)
        .isThrownBy(() -> Lake.open(lake + "x"))
        .withMessageContaining("does not exist");
    assertThatExceptionOfType(SecchiException.class)
        .isThrownBy(() -> Lake.open(lake + "/providers_quality/"))
        .withMessageEndingWith("Give the folder above it: " + lake);
    System.setProperty("aws.secretAccessKey", Minio.SECRET_KEY + "-mistyped");
    assertOutage(() -> Lake.open(lake), "the credentials are refused (403 SignatureDoesNotMatch)");
  }

  private static void assertOutage(ThrowingCallable request, String words) {
    assertThatExceptionOfType(OutageException.class)
        .isThrownBy(request)
        .withMessageContaining(words)
        .withMessageNotContainingAny(Minio.ACCESS_KEY, Minio.SECRET_KEY);
  }
}
