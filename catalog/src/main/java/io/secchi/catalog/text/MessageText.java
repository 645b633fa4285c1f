package io.secchi.catalog.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** Numbers, times and names as messages show them. Stored values are never rounded. */
public final class MessageText {
  private static final int PERCENT_DIGITS = 3;

  private MessageText() {}

  public static String count(long count) {
    return String.format(Locale.US, "%,d", count);
  }

  /** "1 row", "1,200 rows". */
  public static String count(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** "1 of 1,200 rows". */
  public static String share(long part, long whole, String noun) {
    return count(part) + " of " + count(whole, noun);
  }

  /** A rate, with as many digits as it takes not to look like {@code other}, 0 or 100%. */
  public static String percent(double rate, double other) {
    BigDecimal exact = BigDecimal.valueOf(rate).movePointRight(2);
    for (int digits = PERCENT_DIGITS; ; digits++) {
      BigDecimal shown = exact.round(new MathContext(digits));
      if (shown.compareTo(exact) == 0
          || (sameSide(shown, exact, other) && sameSide(shown, exact, 1))) {
        return shown.stripTrailingZeros().toPlainString() + "%";
      }
    }
  }

  /** A rate that a person configured, with all its digits. */
  public static String percent(double rate) {
    return BigDecimal.valueOf(rate).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
  }

  /** Six significant digits, or the whole part if that has more. */
  public static String number(double value) {
    if (!Double.isFinite(value) || Math.abs(value) >= 1e18) {
      return Double.toString(value);
    }
    if (Math.abs(value) >= 1e5) {
      return count(Math.round(value));
    }
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(6)).stripTrailingZeros();
    return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
  }

  public static String quote(String name) {
    return '"' + name + '"';
  }

  /** "a", "a and b", "a, b and c". */
  public static String list(List<String> items, String conjunction) {
    int last = items.size() - 1;
    return last < 1
        ? String.join("", items)
        : String.join(", ", items.subList(0, last)) + " " + conjunction + " " + items.get(last);
  }

  /** An enumerated word as a config or a command line spells it. */
  public static String lower(Enum<?> word) {
    return word.name().toLowerCase(Locale.ROOT);
  }

  /** Ends text that may come from a library or a person with one full stop. */
  public static String sentence(String text) {
    String stripped = text.strip();
    return stripped.matches("(?s).*[.?!]") ? stripped : stripped + ".";
  }

  private static boolean sameSide(BigDecimal shown, BigDecimal exact, double rate) {
    BigDecimal mark = BigDecimal.valueOf(rate).movePointRight(2);
    return shown.compareTo(mark) == exact.compareTo(mark);
  }
}
