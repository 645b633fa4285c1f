package io.secchi.validate.schema;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import io.secchi.catalog.text.MessageText;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object to print, with its keys in order. It does without Jackson's mapper, which takes as
 * long to start as the rest of {@code secchi schema}.
 */
public final class JsonDocument {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private final Map<String, @Nullable Object> entries = new LinkedHashMap<>();
  private boolean flat = true;

  /** Adds text, a number, a flag, a word of an enumeration, another document or a list of these. */
  public JsonDocument with(String key, @Nullable Object value) {
    entries.put(key, value);
    flat &= !(value instanceof JsonDocument || value instanceof List<?>);
    return this;
  }

  /** A value to add in its place, which is quicker to print many times. It must be flat. */
  SerializedString printed() {
    StringWriter line = new StringWriter();
    try {
      writeTo(line);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new SerializedString(line.toString().strip());
  }

  /** Indents it, except that an object with only plain values takes one line. */
  public void writeTo(Writer out) throws IOException {
    DefaultIndenter lines = new DefaultIndenter("  ", "\n");
    DefaultPrettyPrinter.Indenter unlessFlat =
        new DefaultPrettyPrinter.NopIndenter() {
          @Override
          public void writeIndentation(JsonGenerator json, int level) throws IOException {
            if (json.currentValue() instanceof JsonDocument document && document.flat) {
              json.writeRaw(' ');
            } else {
              lines.writeIndentation(json, level);
            }
          }

          @Override
          public boolean isInline() {
            return false;
          }
        };
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("")
            .withObjectEmptySeparator("");
    try (JsonGenerator json = FACTORY.createGenerator(out)) {
      json.setPrettyPrinter(
          new DefaultPrettyPrinter(separators)
              .withArrayIndenter(lines)
              .withObjectIndenter(unlessFlat));
      write(this, json);
      json.writeRaw('\n');
    }
  }

  private static void write(@Nullable Object value, JsonGenerator json) throws IOException {
    if (value instanceof JsonDocument document) {
      json.writeStartObject(document);
      for (Map.Entry<String, @Nullable Object> entry : document.entries.entrySet()) {
        json.writeFieldName(entry.getKey());
        write(entry.getValue(), json);
      }
      json.writeEndObject();
    } else if (value instanceof List<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        write(item, json);
      }
      json.writeEndArray();
    } else if (value instanceof SerializedString printed) {
      json.writeRawValue(printed);
    } else if (value instanceof Enum<?> word) {
      json.writeString(MessageText.lower(word));
    } else {
      json.writeObject(value);
    }
  }
}
