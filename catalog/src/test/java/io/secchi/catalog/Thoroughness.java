package io.secchi.catalog;

/** How many repeats a test makes that tries one thing on many inputs, or at many steps. */
public final class Thoroughness {
  /** {@code bin/test --all} sets it. */
  public static final String PROPERTY = "secchi.thorough";

  private Thoroughness() {}

  public static boolean isThorough() {
    return Boolean.getBoolean(PROPERTY);
  }
}
