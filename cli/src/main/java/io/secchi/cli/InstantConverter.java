package io.secchi.cli;

import io.secchi.catalog.Timestamps;
import java.time.Instant;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A time in ISO 8601. */
final class InstantConverter implements ITypeConverter<Instant> {
  @Override
  public Instant convert(String text) {
    return Timestamps.parse(text)
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'" + text + "' is not an ISO 8601 time, such as 2026-03-01T06:00:00Z"));
  }
}
