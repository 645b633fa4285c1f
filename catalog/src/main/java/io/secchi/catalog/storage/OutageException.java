package io.secchi.catalog.storage;

import static java.util.Objects.requireNonNull;

/**
 * A whole store cannot be used: it does not answer, refuses the credentials, or lacks the bucket.
 * That says nothing of any one file, so this is neither of the exceptions that readers take for a
 * file's fault. The message is a sentence for a person, and holds no secret.
 */
public final class OutageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public OutageException(String message) {
    super(message);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
