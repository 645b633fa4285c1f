package io.secchi.measure.config;

import io.secchi.catalog.NameResolver;
import io.secchi.catalog.text.MessageText;
import io.secchi.measure.check.ColumnRoles;
import io.secchi.measure.spc.SpcSettings;
import io.secchi.rules.yaml.Setting;
import io.secchi.rules.yaml.Settings;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How one table is measured.
 *
 * @param location where the table is, as it is written, if not in its connector's folder
 * @param partitionBy the Hive columns of which a run judges one value; none to judge the whole
 *     table
 * @param zone of the timestamps that carry none
 * @param ownMasked those of {@code masked} that do not come from the defaults
 * @param unmasked the columns that the config declares harmless
 * @param declared its checks of every status
 */
public record TableConfig(
    Optional<Setting> location,
    List<String> partitionBy,
    Optional<String> owner,
    ColumnRoles roles,
    ZoneId zone,
    Optional<Duration> staleAfter,
    MaskedColumns masked,
    List<String> ownMasked,
    List<String> unmasked,
    List<CheckConfig> declared,
    SpcSettings spc,
    ErrorSampleSettings samples,
    ProfileSettings profile) {
  private static final List<String> KEYS =
      Stream.of(
              List.of(
                  "location",
                  "partitionBy",
                  "owner",
                  "schema",
                  "roles",
                  "timeZone",
                  "staleAfter",
                  "masked",
                  "unmasked",
                  "checks",
                  "rules",
                  "spc"),
              ErrorSampleSettings.KEYS,
              ProfileSettings.KEYS)
          .flatMap(List::stream)
          .toList();

  /** This config, with more columns masked. */
  public TableConfig alsoMasking(List<String> columns) {
    return new TableConfig(
        location,
        partitionBy,
        owner,
        roles,
        zone,
        staleAfter,
        masked.plus(columns),
        ownMasked,
        unmasked,
        declared,
        spc,
        samples,
        profile);
  }

  /** Whether any check that runs needs the fingerprints of the table's loads. */
  public boolean readsLoads() {
    return checks().stream().anyMatch(config -> config.check().readsLoads());
  }

  /** The checks that run. */
  public List<CheckConfig> checks() {
    return declared.stream().filter(CheckConfig::isActive).toList();
  }

  /**
   * Reads a table's settings, laid over the file's defaults. {@code tapSchemas} gives the roles in
   * the file that a key names.
   */
  static TableConfig read(
      Setting written, Setting defaults, Function<Setting, ColumnRoles> tapSchemas) {
    Settings table = written.over(defaults).map(KEYS);
    ColumnRoles roles =
        roles(table.section("roles"), table.get("schema", tapSchemas, ColumnRoles.NONE));
    List<String> unmasked = table.get("unmasked", Setting::names, List.of());
    List<String> listed = table.get("masked", Setting::names, List.of());
    List<String> ownMasked = written.entries().containsKey("masked") ? listed : List.of();
    for (String name : ownMasked) {
      if (unmasked.stream().map(NameResolver::fold).anyMatch(NameResolver.fold(name)::equals)) {
        throw table
            .require("unmasked")
            .error(MessageText.quote(name) + " is both masked and unmasked. Keep one.");
      }
    }
    // A table's list adds to the default one. Only an empty list, or null, drops that.
    List<String> inherited =
        listed.isEmpty() ? List.of() : defaults.map(KEYS).get("masked", Setting::names, List.of());
    MaskedColumns masked =
        new MaskedColumns(
                inherited.stream().filter(name -> !NameResolver.isWithin(name, unmasked)).toList())
            .plus(ownMasked);
    return new TableConfig(
        table.find("location"),
        table.get("partitionBy", columns -> partitionBy(columns, masked), List.of()),
        table.find("owner", Setting::someText),
        roles,
        table.get("timeZone", Setting::zone, ZoneOffset.UTC),
        table.find("staleAfter", Setting::duration),
        masked,
        ownMasked,
        unmasked,
        CheckConfigReader.read(table, written, defaults, roles),
        SpcSettings.read(table.section("spc")),
        ErrorSampleSettings.read(table),
        ProfileSettings.read(table));
  }

  private static List<String> partitionBy(Setting written, MaskedColumns masked) {
    List<String> columns = written.list().stream().map(Setting::someText).toList();
    Set<String> seen = new HashSet<>();
    for (String column : columns) {
      if (masked.hides(column)) {
        throw written.error(
            "The partition column \"%s\" cannot be masked: its values are in every partition_path."
                .formatted(column));
      }
      if (!seen.add(NameResolver.fold(column))) {
        throw written.error("partitionBy names \"%s\" twice.".formatted(column));
      }
    }
    return columns;
  }

  private static ColumnRoles roles(Setting written, ColumnRoles tap) {
    Settings own =
        written.map(
            "required",
            "businessKey",
            "eventTime",
            "effectiveFrom",
            "effectiveTo",
            "metadataTimestamps");
    return new ColumnRoles(
        own.get("required", Setting::names, tap.required()),
        own.get("businessKey", Setting::names, tap.businessKey()),
        own.find("eventTime", Setting::text).or(tap::eventTime),
        own.find("effectiveFrom", Setting::text).or(tap::effectiveFrom),
        own.find("effectiveTo", Setting::text).or(tap::effectiveTo),
        own.get("metadataTimestamps", Setting::names, tap.metadataTimestamps()));
  }
}
