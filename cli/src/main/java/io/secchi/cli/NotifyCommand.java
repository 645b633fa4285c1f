package io.secchi.cli;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.text.MessageText;
import io.secchi.measure.config.ConfigFolder;
import io.secchi.measure.config.ProviderTable;
import io.secchi.measure.config.ProviderTables;
import io.secchi.measure.notify.RouteTester;
import io.secchi.measure.notify.config.AlertConfig;
import io.secchi.measure.notify.config.Destination;
import io.secchi.measure.notify.config.Route;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "notify",
    description = "Check the routes that alerts take.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = NotifyCommand.Test.class,
    footer = {"%nExample:", "  secchi notify test --lake /data/lake"})
final class NotifyCommand {
  @Command(
      name = "test",
      description = {
        "Send a sample along every route, and say what happened. A PagerDuty alert is triggered, and resolved at once.",
        "Exits 1 if a route failed, 2 if a config is wrong or there is no route, and otherwise 0."
      },
      footer = {"%nExample:", "  secchi notify test --lake /data/lake shop.orders"})
  static final class Test extends Subcommand implements Callable<Integer> {
    private static final int FAILED = 1;

    @Mixin LakeOption lakeOption;
    @Mixin ConfigOption config;

    @Parameters(
        paramLabel = "CONNECTOR[.TABLE]",
        description = "Test only the routes of these tables. Default: every route.")
    List<String> names = List.of();

    @Override
    public Integer call() throws InterruptedException {
      Lake lake = lakeOption.open();
      ConfigFolder folder = config.configFolder(lake);
      ProviderTables providers = new ProviderTables(lake, folder);
      List<ProviderTable> tables = providers.select(names);
      Map<Route, AlertConfig> routes =
          routes(
              names.isEmpty()
                  ? providers.alerts()
                  : tables.stream().map(ProviderTable::alerts).toList());
      if (!names.isEmpty()) {
        routes.keySet().removeIf(route -> covered(route, tables) == 0);
      }
      if (routes.isEmpty()) {
        throw SecchiException.notFound(
            "No route in %s takes alerts%s. List routes under \"notify\", in %s.yml or a connector's config."
                .formatted(
                    folder,
                    names.isEmpty() ? "" : " of " + MessageText.list(names, "or"),
                    AlertConfig.SHARED_FILE));
      }
      RouteTester tester = new RouteTester(environment());
      int status = 0;
      for (Map.Entry<Route, AlertConfig> entry : routes.entrySet()) {
        Route route = entry.getKey();
        Optional<String> failure = tester.test(route, entry.getValue());
        say(
            failure
                .map(cause -> "FAILED  " + cause)
                .orElseGet(
                    () ->
                        "SENT    "
                            + route
                            + " accepted the sample."
                            + remarks(route, entry.getValue(), tables)));
        out().flush();
        status = failure.isPresent() ? FAILED : status;
      }
      return status;
    }

    private static Map<Route, AlertConfig> routes(List<AlertConfig> settings) {
      Map<Route, AlertConfig> routes = new LinkedHashMap<>();
      settings.forEach(
          alerts -> alerts.routes().forEach(route -> routes.putIfAbsent(route, alerts)));
      return routes;
    }

    private static String remarks(Route route, AlertConfig alerts, List<ProviderTable> tables) {
      long covered = covered(route, tables);
      boolean lacksLinks =
          alerts.console().isEmpty() && !(route.destination() instanceof Destination.Webhook);
      return (covered == 0
              ? " It covers no table: are its owners and tables right?"
              : " It covers " + MessageText.count(covered, "table") + ".")
          + (lacksLinks ? " Set \"console\" to give its messages a link." : "");
    }

    private static long covered(Route route, List<ProviderTable> tables) {
      return tables.stream()
          .filter(table -> table.alerts().routes().contains(route))
          .filter(table -> route.covers(table.name(), table.config().owner()))
          .count();
    }
  }
}
