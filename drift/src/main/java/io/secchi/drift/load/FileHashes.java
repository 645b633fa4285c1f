package io.secchi.drift.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import io.secchi.catalog.Sha256;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.table.DataFile;
import io.secchi.table.TableSnapshot;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Short names by which a table's files are known again. Six bytes make it a chance of one in 300
 * million that a new file is taken for one of a million old ones.
 */
final class FileHashes {
  private static final int BYTES = 6;
  private static final int CHARACTERS = 8;

  private final TableSnapshot table;
  private final Map<DataFile, String> hashes = new LinkedHashMap<>();

  FileHashes(TableSnapshot table) {
    this.table = table;
    table.dataFiles().forEach(data -> hashes.put(data, hash(data.file())));
  }

  String of(DataFile file) {
    return requireNonNull(hashes.get(file));
  }

  /** In the order of the files. */
  Collection<String> all() {
    return hashes.values();
  }

  /** The part of the table whose files have some hashes. */
  TableSnapshot select(Predicate<String> isWanted) {
    List<DataFile> chosen =
        table.dataFiles().stream().filter(data -> isWanted.test(of(data))).toList();
    return chosen.size() == table.dataFiles().size() ? table : table.only(chosen);
  }

  /** As they are stored. */
  static String join(Collection<String> hashes) {
    return String.join("", hashes);
  }

  static List<String> split(String hashes) {
    return Splitter.fixedLength(CHARACTERS).omitEmptyStrings().splitToList(hashes);
  }

  private String hash(StoredFile file) {
    String identity =
        String.join("\0", table.below(file), Long.toString(file.size()), file.version());
    return Base64.getEncoder()
        .encodeToString(Arrays.copyOf(Sha256.of(identity.getBytes(UTF_8)), BYTES));
  }
}
