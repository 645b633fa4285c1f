package io.secchi.measure.config;

import io.secchi.catalog.NameResolver;
import io.secchi.catalog.TableName;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.measure.notify.config.AlertConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The configs as far as alerts need them. No table is listed or opened for that. */
public final class AlertSettings {
  private final ConfigFolder folder;
  private final Map<String, List<StoredFile>> files;
  private final AlertConfig shared;
  private final Map<String, ConnectorConfig> connectors = new HashMap<>();

  /** Throws if the folder cannot be listed, or the file that all connectors share is wrong. */
  public AlertSettings(ConfigFolder folder) {
    this.folder = folder;
    this.files = folder.files();
    this.shared = folder.sharedAlerts();
  }

  /** A table with its config and routes, whose files cannot be listed. */
  public ProviderTable table(TableName name) {
    ConnectorConfig config = config(name.connector());
    TableConfig own =
        NameResolver.match(name.table(), config.tables().keySet())
            .map(config.tables()::get)
            .orElseGet(() -> config.patterns().configOf(name.table()));
    return new ProviderTable(
        name, own, config.alerts(), Optional.empty(), "It was not looked for.", false);
  }

  private ConnectorConfig config(String connector) {
    return connectors.computeIfAbsent(
        connector,
        unused ->
            folder.read(
                connector,
                NameResolver.match(connector, files.keySet()).map(files::get).orElse(List.of()),
                shared));
  }
}
