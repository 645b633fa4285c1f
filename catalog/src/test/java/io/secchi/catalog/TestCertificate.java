package io.secchi.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A self-signed certificate for {@code localhost} and 127.0.0.1, and its key, as PEM files. */
public record TestCertificate(Path certificate, Path key) {
  private static final String PASSWORD = "for-tests";

  /** Has the JDK's keytool make one, of the {@code algorithm} RSA or EC. */
  public static TestCertificate create(Path folder, String algorithm) throws Exception {
    Path store = Files.createDirectories(folder).resolve("store.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        List.of(
            "-genkeypair -alias own -dname CN=test -ext san=dns:localhost,ip:127.0.0.1 -validity 2 -J-XX:TieredStopAtLevel=1"
                .split(" ")));
    command.addAll(
        List.of("-keyalg", algorithm, "-storepass", PASSWORD, "-keystore", store.toString()));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    assertThat(keytool.waitFor()).as(said).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    return new TestCertificate(
        write(folder.resolve("cert.pem"), "CERTIFICATE", keys.getCertificate("own").getEncoded()),
        write(
            folder.resolve("key.pem"),
            "PRIVATE KEY",
            keys.getKey("own", PASSWORD.toCharArray()).getEncoded()));
  }

  public static Path write(Path file, String label, byte[] content) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(
                label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content)));
  }
}
