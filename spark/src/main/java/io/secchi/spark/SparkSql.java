package io.secchi.spark;

/** The one place where names and values become Spark's SQL. */
final class SparkSql {
  private SparkSql() {}

  static String identifier(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** Spark reads backslashes in text, and two quotes in a row may be the end of one and a start. */
  static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  static String cast(String value, String type) {
    return "CAST(" + value + " AS " + type + ")";
  }

  /** A double with all its digits, whether or not it is finite. */
  static String literal(double number) {
    return cast(literal(Double.toString(number)), "DOUBLE");
  }

  /** Whether text is one of our own patterns, which are Java's, and no more, outer spaces aside. */
  static String isWhole(String text, String pattern) {
    return "rlike(%s, %s)".formatted(text, literal("\\A *+(?:" + pattern + ") *+\\z"));
  }

  /** Integer division that rounds down, also below zero. */
  static String floorDiv(String value, long divisor) {
    return "((%1$s - pmod(%1$s, %2$dL)) DIV %2$dL)".formatted(value, divisor);
  }

  static String onlyWhere(String condition, String value) {
    return "CASE WHEN " + condition + " THEN " + value + " END";
  }
}
