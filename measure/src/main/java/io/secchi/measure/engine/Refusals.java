package io.secchi.measure.engine;

import io.secchi.measure.Words;
import java.util.List;

/** Why a value cannot be judged exactly, in the same words for every engine. */
public final class Refusals {
  private Refusals() {}

  public static String misfit(List<String> path, String from, String to) {
    return "Column %s has a %s value that does not fit %s, which its other files need."
        .formatted(Words.quote(String.join(".", path)), from, to);
  }

  public static String doubtfulMidnight(Value.Time time) {
    return "Column %s is a date in some files and a timestamp in others, so in %s the UTC date of a midnight is in doubt."
        .formatted(time.column(), time.zone());
  }
}
