package io.secchi.sql.request;

import io.secchi.catalog.SecchiException;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What one user may see.
 *
 * @param connectors spelled exactly as their folders are, and kept in order; absent for all,
 *     present and future
 * @param values whether they see values that came from a provider's rows
 * @param admin whether they see the queries of all users
 */
public record Grants(Optional<Set<String>> connectors, boolean values, boolean admin) {
  /** What an admin has, and everyone on a server without users. */
  public static final Grants ALL = new Grants(Optional.empty(), true, true);

  /**
   * Checks that the grants can be kept.
   *
   * @throws SecchiException for an admin from whom something is to be hidden
   */
  public Grants {
    connectors = connectors.map(names -> Collections.unmodifiableSet(new TreeSet<>(names)));
    if (admin && (connectors.isPresent() || !values)) {
      throw SecchiException.invalid(
          "An admin sees every user's queries and errors, so nothing can be hidden from one. Leave out --admin, or --connectors and --no-values.");
    }
  }

  public boolean allows(String connector) {
    return connectors.map(names -> names.contains(connector)).orElse(true);
  }

  /** Whether anything of the lake is hidden. */
  public boolean isRestricted() {
    return connectors.isPresent() || !values;
  }
}
