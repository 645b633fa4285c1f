package io.secchi.server.access;

import io.secchi.sql.request.Grants;
import java.util.Optional;

/**
 * One call's leave to go on.
 *
 * @param token for the client to use from now on, if it has just sent a password
 * @param recheck throws once the user has been removed, or their password or grants have changed
 */
public record Admission(String user, Grants grants, Optional<String> token, Runnable recheck) {
  @Override
  public String toString() {
    return user;
  }
}
