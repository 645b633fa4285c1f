package io.secchi.measure.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.LocalFiles;
import io.secchi.catalog.storage.StoredFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A text file whose encoding is known.
 *
 * @param name for messages
 */
record TextSource(String name, Path location, Charset charset) {
  private static final char MARK = '\uFEFF';

  /** The second half of a surrogate pair, which in decoded text never stands alone. */
  private static final char FOREIGN = '\uDC00';

  private static final int BUFFER = 64 * 1024;

  /** How files start that are taken for text by mistake. */
  private static final Map<String, String> SIGNATURES =
      Map.of(
          "PAR1\025", "Parquet. Set input.type to parquet",
          "PK\003\004", "a ZIP archive or an Excel workbook. Unpack it, or save it as CSV",
          "\320\317\021\340", "an Excel workbook. Save it as CSV",
          "\037\213", "compressed with gzip. Unpack it first");

  /** The encoding follows the byte-order mark, else what is stated, else UTF-8, else Windows. */
  static TextSource of(
      LocalFiles local, StoredFile file, Optional<Charset> stated, Consumer<String> warnings) {
    Path location;
    String start;
    try {
      location = local.path(file);
      try (InputStream bytes = Files.newInputStream(location)) {
        start = latin(bytes.readNBytes(8));
      }
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot read " + file.path(), e);
    }
    SIGNATURES.forEach(
        (signature, advice) -> {
          if (start.startsWith(signature)) {
            throw SecchiException.unreadable(file.path() + " is not text, but " + advice + ".");
          }
        });
    Optional<Charset> known =
        Stream.of("UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE", "UTF-8")
            .map(Charset::forName)
            .filter(charset -> start.startsWith(latin(String.valueOf(MARK).getBytes(charset))))
            .findFirst()
            .or(() -> stated);

    TextSource source = new TextSource(file.path(), location, known.orElse(UTF_8));
    OptionalLong foreign = source.firstForeignLine();
    if (foreign.isEmpty()) {
      return source;
    }
    TextSource windows =
        new TextSource(source.name, source.location, Charset.forName("windows-1252"));
    if (known.isPresent() || windows.firstForeignLine().isPresent()) {
      throw source.error(
          foreign.getAsLong(),
          "This is not "
              + source.charset
              + " text. Save the file as UTF-8, or state a CSV's input.csv.encoding.");
    }
    warnings.accept(
        source.at(foreign.getAsLong()) + "This is not UTF-8, so the file is read as Windows-1252.");
    return windows;
  }

  /** The text after the byte-order mark. The caller closes it. */
  Reader open() throws IOException {
    BufferedReader text = Files.newBufferedReader(location, charset);
    try {
      text.mark(1);
      if (text.read() != MARK) {
        text.reset();
      }
      return text;
    } catch (IOException e) {
      text.close();
      throw e;
    }
  }

  /** The start of a message about a line. */
  String at(long line) {
    return name + ":" + line + ": ";
  }

  SecchiException error(long line, String message) {
    return SecchiException.unreadable(at(line) + message);
  }

  SecchiException failure(IOException cause) {
    return SecchiException.unavailable("Cannot read " + name, cause);
  }

  /** The first line with bytes that are not in the encoding. Throws at a NUL before it. */
  private OptionalLong firstForeignLine() {
    CharsetDecoder decoder =
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(FOREIGN));
    try (Reader text = new InputStreamReader(Files.newInputStream(location), decoder)) {
      char[] buffer = new char[BUFFER];
      long line = 1;
      char previous = ' ';
      for (int length = text.read(buffer); length >= 0; length = text.read(buffer)) {
        for (int index = 0; index < length; index++) {
          char next = buffer[index];
          if (next == 0) {
            throw error(
                line,
                "This line has a NUL character, so the file is damaged, or is UTF-16 with no byte-order mark. Save it as UTF-8.");
          }
          if (next == FOREIGN && !Character.isHighSurrogate(previous)) {
            return OptionalLong.of(line);
          }
          line += next == '\r' || (next == '\n' && previous != '\r') ? 1 : 0;
          previous = next;
        }
      }
      return OptionalLong.empty();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static String latin(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }
}
