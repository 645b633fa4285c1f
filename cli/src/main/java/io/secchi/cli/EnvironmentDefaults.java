package io.secchi.cli;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Gives an option a variable: {@code --cache-dir} is {@code SECCHI_CACHE_DIR}. */
record EnvironmentDefaults(Map<String, String> environment) implements IDefaultValueProvider {
  /** These widen what a user sees or a command does, which a forgotten variable must not. */
  private static final Set<String> TYPED_ONLY =
      Set.of("--admin", "--reset-grants", "--drop-config", "--triage", "--of");

  /** The variables that a command was run with. */
  static Map<String, String> of(CommandSpec command) {
    return ((EnvironmentDefaults) command.commandLine().getDefaultValueProvider()).environment();
  }

  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option)
        || option.usageHelp()
        || option.versionHelp()
        || TYPED_ONLY.contains(option.longestName())) {
      return null;
    }
    String name = option.longestName().replaceFirst("^-+", "").replace('-', '_');
    String value = environment.get("SECCHI_" + name.toUpperCase(Locale.ROOT));
    if (value == null || value.isEmpty()) {
      return null;
    }
    // picocli would look up a ${name} in the value.
    return option.type() == boolean.class ? flag(value) : value.replace("${", "$${");
  }

  /** Picocli asks for this at each start, and would trace the secrets among the variables. */
  @Override
  public String toString() {
    return "the environment";
  }

  private static String flag(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "1", "yes", "on" -> "true";
      case "0", "no", "off" -> "false";
      default -> value;
    };
  }
}
