package io.secchi.catalog.storage.s3;

import java.net.URI;
import java.util.Optional;

/**
 * What a pipeline file says of how to reach S3. The AWS SDK's variables and files fill the rest.
 *
 * @param pathStyle whether the bucket goes in a request's path; if unset, with any own endpoint
 */
public record S3Settings(
    Optional<String> region,
    Optional<URI> endpoint,
    Optional<Boolean> pathStyle,
    Optional<String> profile) {
  public static final S3Settings UNSTATED =
      new S3Settings(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

  /** What {@link #isEndpoint} asks, to end a sentence. */
  public static final String ENDPOINT_FORM =
      "an http:// or https:// address with a host, and with no user, password or query";

  public static boolean isEndpoint(URI address) {
    return ("http".equalsIgnoreCase(address.getScheme())
            || "https".equalsIgnoreCase(address.getScheme()))
        && address.getRawAuthority() != null
        && !address.getRawAuthority().contains("@")
        && address.getRawQuery() == null;
  }
}
