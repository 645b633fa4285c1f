package io.secchi.measure.config;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.secchi.catalog.LakeLayout;
import io.secchi.catalog.NameResolver;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TableName;
import io.secchi.catalog.lake.Lake;
import io.secchi.catalog.lake.SidecarFolder;
import io.secchi.catalog.storage.OutageException;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.text.MessageText;
import io.secchi.measure.notify.config.AlertConfig;
import io.secchi.rules.yaml.Setting;
import io.secchi.table.TableContainer;
import io.secchi.table.TableDiscovery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The provider tables of a lake at one moment, each with its config. A connector's config is read
 * when it is first needed, so one team's mistake does not stop another's gate.
 */
public final class ProviderTables {
  public static final String FOLDER = "providers";

  private final Lake lake;
  private final Storage storage;
  private final ConfigFolder configFolder;
  private final ConnectorLoader loader;
  private final Supplier<AlertConfig> sharedAlerts;
  private final Map<String, List<StoredFile>> configFiles = new TreeMap<>();
  private final Map<String, LoadedConnector> loaded = new HashMap<>();

  /** The connectors that never had a config that could be read, and so have no known table. */
  private final Set<String> unconfigurable = new HashSet<>();

  public ProviderTables(Lake lake, ConfigFolder configFolder) {
    this.lake = lake;
    this.storage = lake.storage();
    this.configFolder = configFolder;
    loader = new ConnectorLoader(lake, configFolder);
    sharedAlerts = Suppliers.memoize(configFolder::sharedAlerts);
    List<String> folders;
    try {
      folders =
          storage.folders(FOLDER).stream().filter(name -> !TableDiscovery.isHidden(name)).toList();
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot list " + FOLDER, e);
    }
    folders.forEach(connector -> configFiles.put(connector, new ArrayList<>()));
    configFolder
        .files()
        .forEach(
            (name, files) ->
                configFiles
                    .computeIfAbsent(
                        NameResolver.match(name, folders).orElse(name), c -> new ArrayList<>())
                    .addAll(files));
  }

  /**
   * Lets a connector whose config has turned wrong keep the one it had in {@code earlier}. One that
   * never had a good config has no tables. Call this before any table is asked for.
   */
  public void keepLastGoodConfigs(ProviderTables earlier, Consumer<SecchiException> errors) {
    for (String name : connectors()) {
      try {
        loaded.put(name, loader.load(name, readConfig(name)));
      } catch (SecchiException e) {
        errors.accept(e);
        LoadedConnector last = earlier.loaded.get(name);
        if (last == null || (last.tables().isEmpty() && last.outage().isEmpty())) {
          unconfigurable.add(name);
          loaded.put(
              name,
              new LoadedConnector(
                  ConnectorConfig.none(AlertConfig.NONE), Map.of(), Optional.empty()));
        } else {
          loaded.put(name, loader.load(name, last.config()));
        }
      }
    }
  }

  /** A sentence if the table has no config, and there is one that may have been meant for it. */
  public Optional<String> missedConfig(TableName table) {
    LoadedConnector connector = connector(table.connector());
    if (configPath(table.connector()).isEmpty()) {
      return NameResolver.nearest(table.connector(), connectors()).stream()
          .filter(this::isIdle)
          .flatMap(other -> configPath(other).stream())
          .findFirst()
          .map(
              path ->
                  "No config applies to this table. %s applies to none: is its name mistyped?"
                      .formatted(path));
    }
    Set<String> configured = connector.config().tables().keySet();
    if (configured.stream()
        .anyMatch(name -> NameResolver.fold(name).equals(NameResolver.fold(table.table())))) {
      return Optional.empty();
    }
    return NameResolver.nearest(table.table(), configured).stream()
        .filter(
            name ->
                connector.tables().containsKey(name)
                    && isMissing(requireNonNull(connector.tables().get(name))))
        .findFirst()
        .map(
            name ->
                "This table has no config of its own. %s configures \"%s\", which does not exist: is that mistyped?"
                    .formatted(connector.config().places().get(name), name));
  }

  public ConfigFolder configFolder() {
    return configFolder;
  }

  /** Those with a folder, and those with only a config. */
  public Set<String> connectors() {
    return configFiles.keySet();
  }

  /** The path of a connector's config, if it has one. */
  public Optional<String> configPath(String connector) {
    return configFiles.getOrDefault(connector, List.of()).stream()
        .findFirst()
        .map(StoredFile::path);
  }

  /** The names of a connector's tables in {@code providers/}. Reads no config. */
  public Set<String> storedTables(String connector) {
    return loader.folder(connector).children().keySet();
  }

  /**
   * The tables that these {@code connector[.table]} names stand for; with none, all.
   *
   * @param wasMeasured tells which tables with sidecars and no folder count, as missing ones
   * @throws SecchiException if a name is unknown, or a config that is needed is wrong
   */
  public List<ProviderTable> select(List<String> typed, Predicate<TableName> wasMeasured) {
    for (String name : typed) {
      Optional<String> outage = outageThatHides(name);
      if (outage.isPresent()) {
        throw new SecchiException(SecchiException.Category.UNAVAILABLE, outage.get());
      }
    }
    Set<String> connectors = new TreeSet<>(connectors());
    lake.connectors().stream()
        .filter(name -> !LakeLayout.isReserved(name))
        .forEach(connectors::add);
    Map<String, Map<String, ProviderTable>> found = new HashMap<>();
    Function<String, Map<String, ProviderTable>> tables =
        connector -> found.computeIfAbsent(connector, name -> withMissing(name, wasMeasured));
    return TableSelector.of(typed, connectors, connector -> tables.apply(connector).keySet())
        .stream()
        .map(name -> requireNonNull(tables.apply(name.connector()).get(name.table())))
        .toList();
  }

  /** The same, of the tables that have a folder or a config. */
  public List<ProviderTable> select(List<String> typed) {
    return select(typed, table -> false);
  }

  private Map<String, ProviderTable> withMissing(String name, Predicate<TableName> wasMeasured) {
    LoadedConnector connector = connector(name);
    Map<String, ProviderTable> tables = new TreeMap<>(connector.tables());
    lake.sidecarFolders(name).stream()
        .filter(folder -> folder.kind() == Kind.ANNOTATIONS && !unconfigurable.contains(name))
        .map(SidecarFolder::table)
        .filter(table -> !connector.tables().containsKey(table.table()) && wasMeasured.test(table))
        .forEach(table -> tables.put(table.table(), loader.missing(table, connector.config())));
    if (tables.isEmpty()) {
      requireLocation(connector);
    }
    return tables;
  }

  public ConfigSource configSourceOf(TableName table) {
    return connectorOf(table).config().sourceOf(table.table());
  }

  /** The outage of each connector that has no known table to bear it. */
  public Map<String, String> unlisted() {
    Map<String, String> outages = new TreeMap<>();
    for (String name : connectors()) {
      if (!LakeLayout.isIdentity(name) && connector(name).tables().isEmpty()) {
        connector(name).outage().ifPresent(outage -> outages.put(name, outage));
      }
    }
    return outages;
  }

  /** The table that a config refers to, from within a connector. */
  public ProviderTable referenced(String name, String from) {
    Optional<String> sibling = NameResolver.match(name, tableNames(from));
    if (sibling.isEmpty()) {
      Optional<String> outage = outageThatHides(name.contains(".") ? name : from + "." + name);
      if (outage.isPresent()) {
        throw new OutageException(outage.get());
      }
    }
    if (sibling.isEmpty() && !name.contains(".")) {
      throw SecchiException.notFound(
          "There is no table \"%s\" in %s.%s"
              .formatted(name, from, NameResolver.didYouMean(name, tableNames(from))));
    }
    return table(
        sibling
            .map(table -> new TableName(from, table))
            .orElseGet(() -> TableSelector.table(name, connectors(), this::tableNames)));
  }

  /**
   * The other tables that a table's checks may read. Of one that is not found, the check itself
   * tells.
   */
  public List<ProviderTable> readBy(ProviderTable table) {
    Map<TableName, ProviderTable> read = new TreeMap<>();
    table.config().checks().stream()
        .flatMap(check -> check.check().tables().stream())
        .flatMap(name -> referencedIfKnown(name, table.name().connector()).stream())
        .forEach(other -> read.put(other.name(), other));
    read.remove(table.name());
    return List.copyOf(read.values());
  }

  private Optional<ProviderTable> referencedIfKnown(String name, String from) {
    try {
      return Optional.of(referenced(name, from));
    } catch (SecchiException | OutageException unknown) {
      return Optional.empty();
    }
  }

  /** The masked names of the tables that a table's checks read, and whose values they may keep. */
  public List<String> maskedElsewhere(TableName table) {
    return find(table).stream()
        .flatMap(own -> readBy(own).stream())
        .flatMap(other -> other.config().masked().names().stream())
        .distinct()
        .toList();
  }

  /** The config of any table that has sidecars, even one that is gone. */
  public TableConfig configOf(TableName table) {
    return find(table)
        .map(ProviderTable::config)
        .orElseGet(() -> connectorOf(table).config().patterns().configOf(table.table()));
  }

  /** The table that some sidecars are about, unless it is gone. */
  public Optional<ProviderTable> find(TableName table) {
    LoadedConnector connector = connectorOf(table);
    return NameResolver.match(table.table(), connector.tables().keySet())
        .map(connector.tables()::get);
  }

  private LoadedConnector connectorOf(TableName table) {
    return connector(NameResolver.match(table.connector(), connectors()).orElse(table.connector()));
  }

  public List<ProviderTable> tablesOf(String connector) {
    return List.copyOf(connector(connector).tables().values());
  }

  /** The alert settings that all connectors share, and then those of each. */
  public List<AlertConfig> alerts() {
    return Stream.concat(
            Stream.of(sharedAlerts.get()),
            connectors().stream().map(name -> connector(name).config().alerts()))
        .toList();
  }

  /** A table, by its exact name. */
  public ProviderTable table(TableName name) {
    return requireNonNull(connector(name.connector()).tables().get(name.table()));
  }

  /** The config files, and the patterns in them, that apply to no table at all. */
  public List<String> idleConfigs() {
    List<String> idle = new ArrayList<>();
    for (String name : connectors()) {
      LoadedConnector connector = connector(name);
      if (connector.outage().isEmpty() && connector.tables().isEmpty()) {
        configPath(name).ifPresent(idle::add);
      } else if (connector.outage().isEmpty()) {
        connector
            .config()
            .patterns()
            .idle(connector.tables().keySet())
            .forEach(
                pattern -> idle.add(pattern.place() + ": " + MessageText.quote(pattern.name())));
      }
    }
    return idle;
  }

  /** The error for a lake with no table, which must not pass for one with no failure. */
  public SecchiException nothingFound() {
    return SecchiException.notFound(
        "%s has no table to measure. Tables go in %s/<connector>/<table>/, or run \"secchi init --from DIR\" for those that lie elsewhere."
            .formatted(storage, FOLDER));
  }

  private Set<String> tableNames(String name) {
    requireLocation(connector(name));
    return connector(name).tables().keySet();
  }

  /** A location that is gone, as on an unmounted volume, must not pass for one with no failure. */
  private void requireLocation(LoadedConnector connector) {
    Optional<Setting> written = connector.config().location();
    if (connector.tables().isEmpty() && connector.outage().isEmpty() && written.isPresent()) {
      TableContainer location = loader.container(written.get());
      throw written
          .get()
          .error(
              "The location %s %s."
                  .formatted(location, location.exists() ? "holds no table" : "does not exist"));
    }
  }

  /** Whether a connector has no table on storage, as far as its config can be read. */
  private boolean isIdle(String connector) {
    try {
      return connector(connector).outage().isEmpty()
          && connector(connector).tables().values().stream().allMatch(ProviderTables::isMissing);
    } catch (SecchiException e) {
      return storedTables(connector).isEmpty();
    }
  }

  private static boolean isMissing(ProviderTable table) {
    return table.handle().isEmpty() && !table.isOut();
  }

  /** The outage, if that may be why a {@code connector[.table]} stands for no known table. */
  private Optional<String> outageThatHides(String typed) {
    String folded = NameResolver.fold(typed);
    return connectors().stream()
        .filter(
            name ->
                (folded + ".").startsWith(NameResolver.fold(name) + ".")
                    && !LakeLayout.isIdentity(name))
        .filter(
            name ->
                connector(name).tables().keySet().stream()
                    .noneMatch(
                        table ->
                            folded.equals(NameResolver.fold(name))
                                || folded.equals(NameResolver.fold(name + "." + table))))
        .flatMap(name -> connector(name).outage().stream())
        .findFirst();
  }

  private synchronized LoadedConnector connector(String name) {
    return loaded.computeIfAbsent(name, unused -> loader.load(name, readConfig(name)));
  }

  private ConnectorConfig readConfig(String connector) {
    return configFolder.read(
        connector, configFiles.getOrDefault(connector, List.of()), sharedAlerts.get());
  }
}
