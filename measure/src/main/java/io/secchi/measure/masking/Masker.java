package io.secchi.measure.masking;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.table.Annotations;
import io.secchi.catalog.table.Anomalies;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Column;
import io.secchi.catalog.table.Fingerprints;
import io.secchi.catalog.table.Kind;
import io.secchi.catalog.table.Profiles;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.table.RunColumns;
import io.secchi.catalog.table.Spc;
import io.secchi.catalog.table.ValueVisibility;
import io.secchi.catalog.text.MessageText;
import io.secchi.drift.fingerprint.FingerprintJson;
import io.secchi.engine.DerivedRows;
import io.secchi.measure.check.VerdictEvidence;
import io.secchi.measure.config.MaskedColumns;
import io.secchi.measure.config.TableConfig;
import io.secchi.measure.evidence.AnomalyObservation;
import io.secchi.measure.evidence.ErrorSampleKeyColumns;
import io.secchi.table.HiveFolder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes the values of masked columns out of rows and messages. A run's results, the stored rows of
 * a column that has been masked since, and the webhooks' messages all pass through it.
 */
public final class Masker {
  /** Ends an annotation's reason, before the name of the watermark's column. */
  public static final String WATERMARK_SOURCE = " The watermark comes from column ";

  /** Takes the place of a message that speaks of a masked column's values. */
  public static final String QUOTES_WITHHELD =
      "The details are withheld, since they show the values of a masked column.";

  private static final String MASKED = ValueVisibility.MASKED;
  private static final Pattern WATERMARK_COLUMN =
      Pattern.compile("(?s)" + WATERMARK_SOURCE + "\"(.*)\"\\.$");

  /** A path's last folder may hold spaces, so it is taken to run up to the message's next colon. */
  private static final Pattern FOLDER =
      Pattern.compile("(?<=/)[^/=]+=(?:[^/]*(?=/)|[^/]*?(?=: |$))");

  /** What Iceberg adds to a column's name, for a folder whose value is derived from it. */
  private static final Pattern TRANSFORM =
      Pattern.compile("_(trunc|bucket|year|month|day|hour)(_\\d+)?$");

  /** All of a profile that derives from the values themselves, and not from their counts. */
  private static final List<Column<?>> PROFILE_VALUES =
      List.of(
          Profiles.MEAN,
          Profiles.MIN,
          Profiles.MAX,
          Profiles.SUM,
          Profiles.STD_DEV,
          Profiles.KURTOSIS,
          Profiles.SKEWNESS,
          Profiles.IS_NOT_NORMAL,
          Profiles.MIN_LENGTH,
          Profiles.MAX_LENGTH,
          Profiles.MIN_DATE,
          Profiles.MAX_DATE,
          Profiles.Q1,
          Profiles.MEDIAN,
          Profiles.Q3,
          Profiles.KLL);

  private final MaskedColumns columns;
  private final boolean keepsHistograms;
  private final MaskedColumns folders;
  private final boolean withholdsEngineErrors;

  public Masker(TableConfig config) {
    this(config, List.of(), false);
  }

  /**
   * For a table whose checks refer to others, whose paths and values its messages may quote.
   *
   * @param maskedElsewhere the masked columns of those tables
   * @param crossesConnectors whether one is in another connector, for which a reader may have no
   *     grant
   */
  public Masker(TableConfig config, List<String> maskedElsewhere, boolean crossesConnectors) {
    columns = config.masked();
    keepsHistograms = config.profile().includeMasked();
    folders = columns.plus(maskedElsewhere);
    withholdsEngineErrors = crossesConnectors || !folders.names().isEmpty();
  }

  /** A stored row of any kind. Empty for one that is nothing but a masked value. */
  public Optional<Row> storedRow(Kind kind, Row stored) {
    String partition = stored.get(RunColumns.PARTITION_PATH);
    Row row =
        stored.with(RunColumns.PARTITION_PATH, partition == null ? null : partitionPath(partition));
    return switch (kind) {
      case CHECKS -> Optional.of(check(row));
      case ANNOTATIONS -> Optional.of(annotation(row));
      case SPC -> Optional.of(row).filter(point -> !isMaskedMean(point));
      case PROFILES -> Optional.of(profile(row));
      case ANOMALIES -> Optional.of(anomaly(row));
      case FINGERPRINTS -> Optional.of(fingerprint(row));
      case STATS, RUNS, DEFINITIONS, TRIAGE -> Optional.of(row);
    };
  }

  /** Cuts masked Hive folders from paths, and an engine's error, which may quote any value. */
  public String message(String message) {
    int engine = message.indexOf(VerdictEvidence.ENGINE_SAYS);
    return withoutFolders(
        engine < 0 || !withholdsEngineErrors
            ? message
            : message.substring(0, engine)
                + " Its error is withheld, since it may quote a masked value.");
  }

  /** A row with the message and the evidence of a check. */
  public Row check(Row stored) {
    if (!withholdsEngineErrors) {
      return stored;
    }
    Row row = quotesMasked(stored) ? withoutQuotes(stored) : withoutSymptoms(stored);
    String message = row.get(Checks.MESSAGE);
    Row masked = row;
    if (row.json(Checks.EVIDENCE_JSON) instanceof ObjectNode evidence) {
      ObjectNode before = evidence.deepCopy();
      for (Map.Entry<String, JsonNode> column :
          evidence.path(VerdictEvidence.VALUES).properties()) {
        if (columns.hides(column.getKey()) && column.getValue() instanceof ObjectNode values) {
          for (Map.Entry<String, JsonNode> value : List.copyOf(values.properties())) {
            message = message == null ? null : withoutValue(message, value.getValue().asText());
            values.put(value.getKey(), MASKED);
          }
        }
      }
      if (namesMaskedFolder(evidence.path(VerdictEvidence.LISTING).asText())) {
        evidence.remove(VerdictEvidence.LISTING);
      }
      masked = evidence.equals(before) ? row : row.with(Checks.EVIDENCE_JSON, Json.text(evidence));
    }
    return masked.with(Checks.MESSAGE, message == null ? null : message(message));
  }

  /**
   * Whether a name among the sources of a query's column may stand for a masked one, of any table.
   */
  public boolean isMaskedSource(String column) {
    return column.equals(DerivedRows.ANY_COLUMN)
        ? !folders.names().isEmpty()
        : folders.hides(column);
  }

  /** Whether a check's row speaks of the values of a masked column throughout. */
  public boolean quotesMasked(Row check) {
    return quotes(
        check.json(Checks.EVIDENCE_JSON),
        is(check, Checks.CheckId.RECONCILIATION) ? this::isMaskedSource : this::isOwnMaskedSource);
  }

  private boolean isOwnMaskedSource(String column) {
    return column.equals(DerivedRows.ANY_COLUMN)
        ? !columns.names().isEmpty()
        : columns.hides(column);
  }

  private static boolean quotes(JsonNode evidence, Predicate<String> isMasked) {
    return evidence
        .path(VerdictEvidence.QUOTES)
        .valueStream()
        .map(JsonNode::asText)
        .anyMatch(isMasked);
  }

  private static Row withoutQuotes(Row check) {
    ObjectNode evidence =
        ((ObjectNode) check.json(Checks.EVIDENCE_JSON)).without(List.of("value", "worst"));
    return check
        .with(Checks.EVIDENCE_JSON, Json.text(evidence))
        .with(Checks.MESSAGE, QUOTES_WITHHELD)
        .with(
            Checks.OBSERVED, is(check, Checks.CheckId.METRIC) ? null : check.get(Checks.OBSERVED));
  }

  /** Cuts what the symptoms of a drift say of columns that have been masked since. */
  private Row withoutSymptoms(Row check) {
    if (!is(check, Checks.CheckId.DRIFT)
        || !(check.json(Checks.EVIDENCE_JSON) instanceof ObjectNode evidence)) {
      return check;
    }
    Row masked = check;
    for (JsonNode listed : evidence.path(VerdictEvidence.SYMPTOMS)) {
      if (listed instanceof ObjectNode symptom
          && symptom.hasNonNull("column")
          && columns.hides(symptom.path("column").asText())
          && !symptom.path("masked").asBoolean()) {
        String before = symptom.path("message").asText();
        String after =
            "Column %s is unusual. It is masked, so the details are withheld."
                .formatted(MessageText.quote(symptom.path("column").asText()));
        symptom.retain("kind", "column", "score").put("message", after).put("masked", true);
        masked =
            masked
                .with(Checks.EVIDENCE_JSON, Json.text(evidence))
                .with(
                    Checks.MESSAGE,
                    Objects.requireNonNullElse(masked.get(Checks.MESSAGE), "")
                        .replace(before, after));
      }
    }
    return masked;
  }

  private static boolean is(Row check, Checks.CheckId id) {
    return MessageText.lower(id).equals(check.get(Checks.CHECK_ID));
  }

  /**
   * A row of {@code fingerprints}, without the metrics that show a masked column's values. That is
   * all that a new row needs, since its fingerprint is masked as it is made.
   */
  public Row metrics(Row row) {
    if (!(row.json(Fingerprints.METRICS_JSON) instanceof ObjectNode metrics)) {
      return row;
    }
    metrics.removeIf(metric -> quotes(metric, this::isOwnMaskedSource));
    return row.with(Fingerprints.METRICS_JSON, metrics.isEmpty() ? null : Json.text(metrics));
  }

  /** A masked column keeps its counts. */
  private Row fingerprint(Row row) {
    if (columns.names().isEmpty()) {
      return row;
    }
    return metrics(row)
        .with(
            Fingerprints.FINGERPRINT_JSON,
            FingerprintJson.read(row.json(Fingerprints.FINGERPRINT_JSON))
                .map(fingerprint -> FingerprintJson.write(fingerprint.masked(columns::hides)))
                .orElse(null));
  }

  public Row annotation(Row row) {
    String stored = row.get(Annotations.HEALTH_REASON);
    if (stored == null) {
      return row;
    }
    Matcher source = WATERMARK_COLUMN.matcher(stored);
    boolean hasSource = source.find();
    boolean hidesWatermark = hasSource && columns.hides(source.group(1));
    String reason = message(hasSource ? stored.substring(0, source.start()) : stored);
    // Nothing marks where a partition's value ends in a sentence, so the sentence goes whole.
    if (namesMaskedFolder(reason)) {
      reason = "The reason is withheld, since it names a masked folder.";
    }
    return hidesWatermark
        ? row.with(Annotations.HEALTH_REASON, reason).with(Annotations.WATERMARK, null)
        : row.with(Annotations.HEALTH_REASON, reason + (hasSource ? source.group() : ""));
  }

  /**
   * A masked column keeps its counts. With {@code includeMasked}, its histogram is set aside for
   * exports.
   */
  public Row profile(Row row) {
    String name = row.get(Profiles.FIELD_NAME);
    Predicate<Profiles.FieldStatus> is =
        status -> MessageText.lower(status).equals(row.get(Profiles.FIELD_STATUS));
    if (name == null
        || !columns.hides(name)
        || is.test(Profiles.FieldStatus.MISSING)
        || is.test(Profiles.FieldStatus.EXCLUDED)) {
      return row;
    }
    JsonNode buckets = row.json(Profiles.HISTOGRAM_JSON);
    ArrayNode counts = Json.MAPPER.createArrayNode();
    buckets.forEach(
        bucket ->
            counts.addObject().put("value", MASKED).put("count", bucket.path("count").asLong()));
    String values =
        row.get(
            is.test(Profiles.FieldStatus.MASKED)
                ? Profiles.UNMASKED_HISTOGRAM_JSON
                : Profiles.HISTOGRAM_JSON);
    return row.without(PROFILE_VALUES)
        .withWord(Profiles.FIELD_STATUS, Profiles.FieldStatus.MASKED)
        .with(Profiles.HISTOGRAM_JSON, buckets.isArray() ? Json.text(counts) : null)
        .with(Profiles.UNMASKED_HISTOGRAM_JSON, keepsHistograms ? values : null);
  }

  /** An anomaly that is about one row keeps its sentence, up to the value. */
  public Row anomaly(Row row) {
    String message = row.get(Anomalies.MESSAGE);
    String column = row.get(Anomalies.COLUMN_NAME);
    if (message != null && column != null && columns.hides(column)) {
      String lead = AnomalyObservation.valueLead(column);
      int value = message.indexOf(lead) + lead.length();
      if (message.contains(lead)) {
        message =
            message.substring(value).equals("NULL.")
                ? message
                : message.substring(0, value) + MASKED + ".";
      } else if (!message.contains(MASKED)) {
        message = "Its message is withheld, since its column is masked.";
      }
    }
    Row masked = row.with(Anomalies.MESSAGE, message == null ? null : message(message));
    if (row.json(Anomalies.ROW_KEY_JSON) instanceof ObjectNode key && !maskedKeys(key).isEmpty()) {
      maskedKeys(key).forEach(name -> key.put(name, MASKED));
      masked = masked.with(Anomalies.ROW_KEY_JSON, Json.text(key));
    }
    return masked;
  }

  /**
   * Whether a masked value has entered an anomaly's uuid. With no key, all its row's values have.
   */
  public boolean entersUuid(Row anomaly, boolean hasMaskedColumn) {
    String partition = anomaly.get(RunColumns.PARTITION_PATH);
    if (partition != null && partitionPath(partition).contains(MASKED)) {
      return true;
    }
    return anomaly.json(Anomalies.ROW_KEY_JSON) instanceof ObjectNode key
        ? !maskedKeys(key).isEmpty()
        : hasMaskedColumn
            && Anomalies.AnomalyType.RECORD.name().equalsIgnoreCase(anomaly.get(Anomalies.TYPE));
  }

  /**
   * The value's type remains, and so does a NULL. Without {@code labels}, any of the sample's row
   * ids and groups may be a masked value.
   */
  public Row sample(Row row, Optional<ErrorSampleKeyColumns> labels) {
    return new SampleMasker(columns, this::isMaskedSource).mask(row, labels);
  }

  private List<String> maskedKeys(ObjectNode key) {
    return key.propertyStream().map(Map.Entry::getKey).filter(columns::hides).toList();
  }

  private boolean isMaskedMean(Row point) {
    String id = String.valueOf(point.get(Spc.SERIES_ID));
    return Spc.SeriesKind.COLUMN_AVG.name().equals(point.get(Spc.SERIES_KIND))
        && columns.hides(
            Objects.requireNonNullElse(
                point.get(Spc.COLUMN_NAME), id.substring(id.indexOf(':') + 1)));
  }

  /** A quoted value may be as short as a digit, which the sentence's counts hold too. */
  private static String withoutValue(String message, String value) {
    String quoted = MessageText.quote(value) + ".";
    if (message.endsWith(quoted)) {
      return message.substring(0, message.length() - quoted.length()) + MASKED + ".";
    }
    return value.isEmpty() ? message : message.replace(value, MASKED);
  }

  private String partitionPath(String path) {
    String masked = withoutFolders("/" + path + "/");
    return masked.substring(1, masked.length() - 1);
  }

  private String withoutFolders(String text) {
    return FOLDER
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    HiveFolder.parse(found.group())
                        .filter(
                            folder ->
                                folders.hides(folder.column())
                                    || folders.hides(
                                        TRANSFORM.matcher(folder.column()).replaceFirst("")))
                        .map(folder -> folder.column() + "=" + MASKED)
                        .orElse(found.group())));
  }

  /** Whether a text may name a masked folder with its value, in a path or as a partition. */
  private boolean namesMaskedFolder(String text) {
    return Arrays.stream(text.split("[ /]", -1))
        .flatMap(word -> HiveFolder.parse(word).stream())
        .filter(folder -> !folder.name().contains("=" + MASKED))
        .anyMatch(
            folder ->
                columns.names().stream()
                    .anyMatch(
                        name ->
                            folder.isOf(name)
                                || folder.isOf(name.substring(name.lastIndexOf(' ') + 1))));
  }
}
