package io.secchi.catalog.fuzz;

import java.lang.reflect.Constructor;
import java.nio.file.Files;

/** The static methods that Jazzer calls, for the target that a system property names. */
public final class FuzzEntry {
  static final String TARGET = "secchi.fuzzTarget";

  private static FuzzTestBase target;

  private FuzzEntry() {}

  public static void fuzzerInitialize() throws Exception {
    Constructor<? extends FuzzTestBase> constructor =
        Class.forName(System.getProperty(TARGET))
            .asSubclass(FuzzTestBase.class)
            .getDeclaredConstructor();
    constructor.setAccessible(true);
    target = constructor.newInstance();
    target.prepare(Files.createTempDirectory("fuzz"));
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    target.accept(input);
  }
}
