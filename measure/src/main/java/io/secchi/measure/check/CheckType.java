package io.secchi.measure.check;

import io.secchi.catalog.table.Checks.CheckId;
import io.secchi.catalog.table.Checks.Severity;
import io.secchi.rules.yaml.Settings;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A kind of check, and how a config sets it up.
 *
 * @param keys its settings, beside those that every check takes
 */
public record CheckType(
    CheckId id, Form form, List<String> keys, BiFunction<Settings, ColumnRoles, Check> reader) {
  /** The key of the columns whose segments a check judges one by one. */
  public static final String BY = "by";

  /** In the order in which results are shown. */
  public static final List<CheckType> ALL =
      List.of(
          SuspiciousRowCountCheck.type(),
          NullRateCheck.type(),
          DupeRateCheck.type(),
          TimestampCoverageCheck.type(),
          TemporalOrderCheck.type(),
          NoFutureTimestampCheck.type(),
          TimelineGapsCheck.type(),
          StringPatternRateCheck.type(),
          ReferentialIntegrityCheck.type(),
          MetricCheck.type(),
          FailingRowsCheck.type(),
          ReconciliationCheck.type(),
          DriftCheck.type(),
          SchemaChangeCheck.type(),
          FreshnessCheck.type());

  /** Whether the type of a stored or typed id is one of the {@link Form#LEARNED} ones. */
  public static boolean isLearned(@Nullable String id) {
    return ALL.stream()
        .anyMatch(type -> type.form == Form.LEARNED && type.id.name().equalsIgnoreCase(id));
  }

  public Severity defaultSeverity() {
    return form == Form.LEARNED ? Severity.WARN : Severity.ERROR;
  }

  /** How many a table has. */
  public enum Form {
    /** One, whether or not the config mentions it. */
    SINGLE,
    /** The same, but it learns from the table's earlier loads, and only warns by default. */
    LEARNED,
    /** A list, whose entries are named after their columns unless they have a name. */
    LIST,
    /** A list of entries with names. A table's add to those of the defaults, as rules do. */
    NAMED_LIST
  }
}
