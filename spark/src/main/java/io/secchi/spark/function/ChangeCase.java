package io.secchi.spark.function;

import org.apache.spark.sql.api.java.UDF2;
import org.jspecify.annotations.Nullable;

/** Text in upper or lower case, letter by letter. Spark's own would make two letters of some. */
public final class ChangeCase implements UDF2<String, Boolean, String> {
  private static final long serialVersionUID = 1;

  public static String of(String text, boolean upper) {
    StringBuilder changed = new StringBuilder();
    text.codePoints()
        .map(letter -> upper ? toUpper(letter) : Character.toLowerCase(letter))
        .forEach(changed::appendCodePoint);
    return changed.toString();
  }

  @Override
  public @Nullable String call(@Nullable String text, Boolean upper) {
    return text == null ? null : of(text, upper);
  }

  private static int toUpper(int letter) {
    return letter == 'ß' ? 'ẞ' : Character.toUpperCase(letter);
  }
}
