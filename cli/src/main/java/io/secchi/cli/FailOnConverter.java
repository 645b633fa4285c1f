package io.secchi.cli;

import io.secchi.measure.run.FailOn;
import java.util.Arrays;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** One word of {@code --fail-on}. */
final class FailOnConverter implements ITypeConverter<FailOn> {
  @Override
  public FailOn convert(String text) {
    return Arrays.stream(FailOn.values())
        .filter(reason -> reason.name().equalsIgnoreCase(text.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'" + text + "' is none of error, warn, skipped and spc"));
  }
}
