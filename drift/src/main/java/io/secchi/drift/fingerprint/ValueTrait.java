package io.secchi.drift.fingerprint;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** A property that a value has or lacks. A fingerprint counts the values that have it. */
public enum ValueTrait {
  PLACEHOLDER("a placeholder such as 0, -999, N/A or 1970-01-01"),
  NOT_FINITE("NaN or infinite"),
  NEGATIVE("negative"),
  WHOLE("a whole number"),
  MIDNIGHT("at midnight UTC"),
  NIGHT("between 00:00 and 06:00 UTC"),
  MORNING("between 06:00 and 12:00 UTC"),
  AFTERNOON("between 12:00 and 18:00 UTC"),
  EVENING("between 18:00 and 24:00 UTC"),
  PADDED("padded with spaces"),
  NON_ASCII("written with characters beyond ASCII"),
  UPPER("written with capitals"),
  LOWER("written with small letters"),
  DIGIT("written with digits"),
  SPACE("written with spaces"),
  PUNCTUATION("written with punctuation");

  private static final int SECONDS_PER_DAY = 86_400;

  /** The first days of the years 1, 1753, 1900 and 1970, Excel's day 0, and 9999-12-31. */
  private static final Set<Long> PLACEHOLDER_DAYS =
      Set.of(-719_162L, -79_257L, -25_567L, 0L, -25_569L, 2_932_896L);

  private static final Set<String> PLACEHOLDER_WORDS =
      Set.of(
          "",
          "-",
          "--",
          "?",
          "\\n",
          "n/a",
          "#n/a",
          "na",
          "nan",
          "nil",
          "none",
          "null",
          "(null)",
          "<null>",
          "undefined",
          "unknown");

  private final String predicate;

  ValueTrait(String predicate) {
    this.predicate = predicate;
  }

  /** Completes "the column is". */
  public String predicate() {
    return predicate;
  }

  public boolean isPartOfDay() {
    return compareTo(NIGHT) >= 0 && compareTo(EVENING) <= 0;
  }

  static Set<ValueTrait> ofNumber(double value) {
    Set<ValueTrait> traits = EnumSet.noneOf(ValueTrait.class);
    add(traits, NEGATIVE, value < 0);
    add(traits, WHOLE, value == Math.rint(value));
    add(traits, PLACEHOLDER, value == 0 || value == -1 || isNines(Math.abs(value)));
    return traits;
  }

  private static boolean isNines(double value) {
    return value < 1e15 && (long) value % 100 == 99 && Math.log10(value + 1) % 1 == 0;
  }

  static Set<ValueTrait> ofTime(double seconds) {
    int second = Math.floorMod((long) seconds, SECONDS_PER_DAY);
    Set<ValueTrait> traits =
        EnumSet.of(
            switch (second * 4 / SECONDS_PER_DAY) {
              case 0 -> NIGHT;
              case 1 -> MORNING;
              case 2 -> AFTERNOON;
              default -> EVENING;
            });
    add(traits, MIDNIGHT, second == 0);
    add(
        traits,
        PLACEHOLDER,
        PLACEHOLDER_DAYS.contains(Math.floorDiv((long) seconds, SECONDS_PER_DAY)));
    return traits;
  }

  static Set<ValueTrait> ofText(String text) {
    Set<ValueTrait> traits = EnumSet.noneOf(ValueTrait.class);
    String stripped = text.strip();
    add(traits, PADDED, stripped.length() < text.length());
    add(
        traits,
        PLACEHOLDER,
        stripped.length() < 10 && PLACEHOLDER_WORDS.contains(stripped.toLowerCase(Locale.ROOT)));
    for (int index = 0; index < stripped.length(); index++) {
      traits.add(ofCharacter(stripped.charAt(index)));
    }
    return traits;
  }

  /**
   * The text with one A or a for each run of letters, and a 9 for each digit of a run of up to
   * four: "SKU-0042" is "A-9999", and "Lake 123456" is "Aa 9+".
   */
  static String shape(String text) {
    StringBuilder shape = new StringBuilder();
    for (int start = 0, end; start < text.length() && shape.length() < 24; start = end) {
      char symbol = symbol(text.charAt(start));
      end = start + 1;
      while (end < text.length() && symbol(text.charAt(end)) == symbol) {
        end++;
      }
      shape.append(symbol);
      if (symbol == '9') {
        shape.append(end - start > 4 ? "+" : "9".repeat(end - start - 1));
      }
    }
    return shape.toString();
  }

  private static char symbol(char character) {
    return switch (ofCharacter(character)) {
      case UPPER -> 'A';
      case LOWER -> 'a';
      case DIGIT -> '9';
      case NON_ASCII -> 'é';
      default -> character;
    };
  }

  private static ValueTrait ofCharacter(char character) {
    if (character > 126) {
      return NON_ASCII;
    }
    if (character >= 'a' && character <= 'z') {
      return LOWER;
    }
    if (character >= 'A' && character <= 'Z') {
      return UPPER;
    }
    return character >= '0' && character <= '9' ? DIGIT : character <= ' ' ? SPACE : PUNCTUATION;
  }

  private static void add(Set<ValueTrait> traits, ValueTrait trait, boolean applies) {
    if (applies) {
      traits.add(trait);
    }
  }
}
