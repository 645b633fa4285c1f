package io.secchi.measure.config;

import io.secchi.catalog.Lake;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.LocalStorage;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.measure.table.TableFolder;
import io.secchi.measure.yaml.ConfigLimit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The folder of config files, one for each connector. */
public record Taps(Storage storage, String folder, ConfigLimit limit) {
  private static final Pattern CONFIG_NAME = Pattern.compile("(?is)(.+)\\.ya?ml");

  public static Taps of(Lake lake) {
    return new Taps(lake.storage(), "taps", ConfigLimit.DEFAULT);
  }

  /** A folder that a person typed, which must exist. */
  public static Taps at(Path typed) {
    Path path = typed.toAbsolutePath().normalize();
    if (!Files.isDirectory(path) || path.getParent() == null) {
      throw SecchiException.notFound("There is no config folder " + path + ".");
    }
    return new Taps(
        new LocalStorage(path.getParent()), path.getFileName().toString(), ConfigLimit.DEFAULT);
  }

  public Taps within(ConfigLimit other) {
    return new Taps(storage, folder, other);
  }

  /** Where a connector's config is written. */
  public String pathFor(String connector) {
    return folder + "/" + connector + ".yml";
  }

  /** A path as a config means it: relative ones start at this folder. */
  public Path resolve(String path) {
    return Path.of(storage.uri(folder)).resolve(path).normalize();
  }

  /** Each connector's config files, by the name before the extension. */
  SortedMap<String, List<StoredFile>> files() {
    try {
      Set<String> folders = Set.copyOf(storage.folders(folder));
      SortedMap<String, List<StoredFile>> files = new TreeMap<>();
      for (StoredFile file :
          storage.files(folder, name -> folders.contains(name) || TableFolder.isHidden(name))) {
        Matcher name = CONFIG_NAME.matcher(file.name());
        if (name.matches()) {
          files.computeIfAbsent(name.group(1), unused -> new ArrayList<>()).add(file);
        }
      }
      return files;
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot list " + folder, e);
    }
  }

  ConnectorConfig read(StoredFile file) {
    try {
      return ConnectorConfig.parse(
          file.path(), limit.read(storage, file), limit, path -> limit.read(resolve(path)));
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot read " + file.path(), e);
    }
  }
}
