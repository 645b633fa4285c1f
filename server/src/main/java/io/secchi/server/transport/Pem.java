package io.secchi.server.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.secchi.catalog.Causes;
import io.secchi.catalog.SecchiException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads certificates and private keys as OpenSSL and cert-manager write them. */
public final class Pem {
  private static final int MAX_BYTES = 4 << 20;
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

  private Pem() {}

  /** At least one, in the file's order. */
  public static List<X509Certificate> certificates(Path file) {
    List<X509Certificate> chain = new ArrayList<>();
    try {
      for (MatchResult block : blocks(file, "CERTIFICATE")) {
        chain.add(
            (X509Certificate)
                CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(decode(block))));
      }
    } catch (CertificateException | IllegalArgumentException e) {
      throw new SecchiException(
          SecchiException.Category.INVALID,
          "Certificate %d in %s is damaged: %s."
              .formatted(chain.size() + 1, file, Causes.describe(e)),
          e);
    }
    return chain;
  }

  /**
   * The key in a file, taken to be of the same kind as {@code partner}.
   *
   * @throws GeneralSecurityException if it is not
   */
  static PrivateKey privateKey(Path file, PublicKey partner) throws GeneralSecurityException {
    MatchResult block = blocks(file, "PRIVATE KEY").get(0);
    if (block.group().contains("ENCRYPTED")) {
      throw SecchiException.invalid(
          "The key in %1$s has a passphrase. \"openssl pkey -in %1$s\" prints it without."
              .formatted(file));
    }
    try {
      byte[] key = decode(block);
      // Java reads only PKCS #8, which is an "RSA" or "EC PRIVATE KEY" with its algorithm named.
      byte[] pkcs8 =
          block.group(1).equals("PRIVATE KEY")
              ? key
              : der(SEQUENCE, VERSION_ZERO, algorithmOf(partner), der(OCTET_STRING, key));
      return KeyFactory.getInstance(partner.getAlgorithm())
          .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
    } catch (IllegalArgumentException e) {
      throw new InvalidKeySpecException(e);
    }
  }

  private static List<MatchResult> blocks(Path file, String kind) {
    try (InputStream content = Files.newInputStream(file)) {
      List<MatchResult> blocks =
          BLOCK
              .matcher(new String(content.readNBytes(MAX_BYTES), ISO_8859_1))
              .results()
              .filter(block -> block.group(1).endsWith(kind))
              .toList();
      if (blocks.isEmpty()) {
        throw SecchiException.invalid(
            "%s is no PEM file with a block from \"-----BEGIN %s-----\" to its END."
                .formatted(file, kind));
      }
      return blocks;
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot read " + file, e);
    }
  }

  private static byte[] decode(MatchResult block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }

  /** The first member of the public key's outer sequence. Its own length fits in one byte. */
  private static byte[] algorithmOf(PublicKey key) {
    byte[] encoded = key.getEncoded();
    int start = 2 + (encoded[1] < 0 ? encoded[1] & 0x7F : 0);
    return Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
  }

  private static byte[] der(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    value.write(tag);
    if (length > 0xFF) {
      value.write(0x82);
      value.write(length >> 8);
    } else if (length > 0x7F) {
      value.write(0x81);
    }
    value.write(length);
    Arrays.stream(parts).forEach(value::writeBytes);
    return value.toByteArray();
  }
}
