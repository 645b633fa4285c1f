package io.secchi.cli;

import io.secchi.server.monitor.SecchiVersion;
import java.util.Locale;

/**
 * The jar's entry point. It answers {@code --version} itself, since merely loading {@link Main}
 * opens most of the class path.
 */
public final class EntryPoint {
  private EntryPoint() {}

  public static void main(String[] arguments) throws InterruptedException {
    if (arguments.length == 1 && arguments[0].equals("--version")) {
      System.out.println(versionLine());
    } else {
      // SQL is formatted too, and some locales have digits of their own. This one needs no look-up.
      Locale.setDefault(Locale.Category.FORMAT, Locale.US);
      // SLF4J would search every jar for this. It would also remark on being told, and on a thread
      // that logs while another sets it up.
      System.setProperty("slf4j.provider", "org.slf4j.simple.SimpleServiceProvider");
      System.setProperty("slf4j.internal.verbosity", "ERROR");
      Thread preloader = Preloader.startFor(arguments);
      int status = Main.run(arguments);
      preloader.join();
      System.exit(status);
    }
  }

  static String versionLine() {
    return "secchi " + SecchiVersion.text();
  }
}
