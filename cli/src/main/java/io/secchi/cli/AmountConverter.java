package io.secchi.cli;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the options that take a count or a size. */
final class AmountConverter {
  /** More would overflow the sums that are made of these. */
  private static final int MAX_COUNT = 1_000_000;

  private static final long MAX_TEXT_BYTES = 256 << 20;
  private static final List<String> UNITS = List.of("b", "kib", "mib", "gib");
  private static final Pattern SIZE = Pattern.compile("(\\d{1,9}) ?(b|kib|mib|gib)?");

  private AmountConverter() {}

  static final class Count implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return count(text, 1);
    }
  }

  static final class CountOrZero implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return count(text, 0);
    }
  }

  static final class Size implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return size(text);
    }
  }

  /** The size of something that travels in one message. */
  static final class TextSize implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      long bytes = size(text);
      if (bytes > MAX_TEXT_BYTES) {
        throw new TypeConversionException("'" + text + "' is more than 256MiB");
      }
      return (int) bytes;
    }
  }

  private static int count(String text, int least) {
    int count = text.matches("\\d{1,7}") ? Integer.parseInt(text) : -1;
    if (count < least || count > MAX_COUNT) {
      throw new TypeConversionException(
          "'%s' is not a whole number from %d to %d".formatted(text, least, MAX_COUNT));
    }
    return count;
  }

  private static long size(String text) {
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (!size.matches() || Long.parseLong(size.group(1)) == 0) {
      throw new TypeConversionException(
          "'" + text + "' is not a size, such as 512KiB, 64MiB or 2GiB");
    }
    return Long.parseLong(size.group(1))
        << (10 * UNITS.indexOf(Objects.requireNonNullElse(size.group(2), "b")));
  }
}
