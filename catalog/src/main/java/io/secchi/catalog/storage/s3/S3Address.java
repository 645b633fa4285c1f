package io.secchi.catalog.storage.s3;

import io.secchi.catalog.SecchiException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;

/**
 * An object or a prefix. As in the AWS CLI, the text after the bucket is the key itself: nothing in
 * it is an escape, a query or a fragment.
 *
 * @param key with no slash at its end; empty for the whole bucket
 */
public record S3Address(String bucket, String key) {
  private static final String SCHEME = "s3://";

  /**
   * The address that a person typed; empty if it does not start with {@code s3://}.
   *
   * @throws SecchiException if it names no bucket
   */
  public static Optional<S3Address> parse(String typed) {
    if (!typed.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      return Optional.empty();
    }
    String[] parts = typed.substring(SCHEME.length()).split("/", 2);
    if (!parts[0].matches("[A-Za-z0-9][\\w.-]{2,254}")) {
      // It is not quoted, since some tools take keys in the place of the bucket.
      throw SecchiException.invalid(
          "An s3:// address starts with the name of a bucket, as in s3://my-bucket/lake. Credentials go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and a host in AWS_ENDPOINT_URL.");
    }
    return Optional.of(
        new S3Address(parts[0], parts.length > 1 ? parts[1].replaceFirst("/+\\z", "") : ""));
  }

  /** What lies at a path below this, taken as it is. */
  public S3Address child(String path) {
    return path.isEmpty() ? this : new S3Address(bucket, prefix() + path);
  }

  /** The whole bucket is its own parent. */
  public S3Address parent() {
    return new S3Address(bucket, key.substring(0, Math.max(0, key.lastIndexOf('/'))));
  }

  /** The last part of the key. */
  public String name() {
    return key.substring(key.lastIndexOf('/') + 1);
  }

  /**
   * Follows a relative path as a file system would, since S3 itself knows no "." and no "..".
   *
   * @throws SecchiException if it leads out of the bucket
   */
  public S3Address resolve(String relative) {
    S3Address at = this;
    for (String part : relative.split("/", -1)) {
      if (part.equals("..")) {
        if (at.key.isEmpty()) {
          throw SecchiException.invalid("%s leads out of s3://%s.".formatted(relative, bucket));
        }
        at = at.parent();
      } else if (!part.equals(".")) {
        at = at.child(part);
      }
    }
    return at;
  }

  /** Whether the other is this, or lies below it. */
  public boolean holds(S3Address other) {
    return bucket.equals(other.bucket) && other.prefix().startsWith(prefix());
  }

  /** What the keys below this start with. */
  String prefix() {
    return key.isEmpty() ? "" : key + "/";
  }

  URI uri() {
    try {
      return new URI("s3", bucket, "/" + key, null, null);
    } catch (URISyntaxException e) {
      throw new IllegalStateException("Every key can be escaped", e);
    }
  }

  @Override
  public String toString() {
    return SCHEME + bucket + (key.isEmpty() ? "" : "/" + key);
  }
}
