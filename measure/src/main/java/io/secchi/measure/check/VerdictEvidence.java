package io.secchi.measure.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Row;
import io.secchi.catalog.text.MessageText;
import io.secchi.engine.MeasurementResults;
import io.secchi.table.TableColumn;
import java.util.Collection;

/**
 * The counts behind a verdict. A column's own values stand apart, under {@code values}, so that
 * they can be masked in the evidence and in the message, now or years later.
 */
public final class VerdictEvidence {

  /** Stands between the reason for a broken check and the engine's own words. */
  public static final String ENGINE_SAYS = " The engine says: ";

  /** The key of the query that lists a failed check's rows. */
  public static final String LISTING = "failing_rows_sql";

  /** The key of the values of columns, by column. */
  public static final String VALUES = "values";

  /** The key of the columns from whose values the message and the evidence derive throughout. */
  public static final String QUOTES = "quotes";

  /** The key of what is unusual about a load that has drifted. */
  public static final String SYMPTOMS = "symptoms";

  private final ObjectNode json = Json.MAPPER.createObjectNode();

  VerdictEvidence with(String key, Object value) {
    json.set(key, Json.MAPPER.valueToTree(value));
    return this;
  }

  /** Adds one of a column's values. A message must spell it in the same way. */
  VerdictEvidence withValue(TableColumn column, String key, Object value) {
    json.withObjectProperty(VALUES).withObjectProperty(column.name()).put(key, value.toString());
    return this;
  }

  /**
   * If one of these columns is masked, now or later, all that is said of its values is withheld.
   */
  VerdictEvidence quoting(Collection<String> columns) {
    columns.forEach(json.withArrayProperty(QUOTES)::add);
    return this;
  }

  public ObjectNode json() {
    return json.deepCopy();
  }

  /** Why something could not be measured. The engine's own words may quote any value. */
  public static String describe(MeasurementResults.Failure failure) {
    return failure.reason() + failure.detail().map(ENGINE_SAYS::concat).orElse("");
  }

  /** Ends a failed check's message with a value that fails it. */
  public static Row withExample(Row check, TableColumn column, String value) {
    ObjectNode evidence = (ObjectNode) check.json(Checks.EVIDENCE_JSON);
    evidence.withObjectProperty(VALUES).withObjectProperty(column.name()).put("example", value);
    return check
        .with(Checks.EVIDENCE_JSON, Json.text(evidence))
        .with(
            Checks.MESSAGE,
            check.get(Checks.MESSAGE) + " One such value is " + MessageText.quote(value) + ".");
  }
}
