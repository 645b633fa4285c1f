package io.secchi.measure.engine.duckdb;

import io.secchi.catalog.duckdb.SqlText;
import io.secchi.measure.engine.FormatShape;

/** Tests text against a strftime format. */
final class FormatSql {
  private FormatSql() {}

  /** strptime also takes the words "infinity" and "epoch". */
  static String matches(String text, String format) {
    return "try_strptime(%s, %s) IS NOT NULL AND %s"
        .formatted(
            text,
            SqlText.literal(format),
            FormatShape.of(format)
                .map(shape -> "regexp_full_match(%s, %s)".formatted(text, SqlText.literal(shape)))
                .orElseGet(() -> "NOT " + ValueSql.isWhole(text, "(?i:-?inf(inity)?|epoch)")));
  }
}
