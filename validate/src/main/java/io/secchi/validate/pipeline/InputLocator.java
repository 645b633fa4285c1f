package io.secchi.validate.pipeline;

import io.secchi.catalog.ExceptionText;
import io.secchi.catalog.NameResolver;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.storage.LocalStorage;
import io.secchi.catalog.storage.ParallelRequests;
import io.secchi.catalog.storage.Storage;
import io.secchi.catalog.storage.StoredFile;
import io.secchi.catalog.storage.s3.S3Address;
import io.secchi.catalog.storage.s3.S3Settings;
import io.secchi.catalog.text.MessageText;
import io.secchi.rules.yaml.Setting;
import io.secchi.table.FolderListing;
import io.secchi.table.LocalPath;
import io.secchi.table.Location;
import io.secchi.table.S3Location;
import io.secchi.table.TableSnapshot;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the files to check. Each keeps the path by which it was named, for reports and errors. */
public record InputLocator(Pipeline pipeline) {
  /**
   * The file that a person typed, or else those of the pipeline's source, in sorted order.
   *
   * @throws SecchiException if there is none, or one is missing
   */
  public TableSnapshot find(Optional<String> typed) {
    if (typed.isPresent()) {
      return named(List.of(locate(typed.get(), pipeline.source().s3())));
    }
    PipelineSource source = pipeline.source();
    if (source.prefix().isPresent()) {
      return under(source.prefix().get());
    }
    if (source.uris().isEmpty()) {
      throw SecchiException.invalid(
          "There is nothing to check. Name a file with -i, or give %s a \"source\"."
              .formatted(pipeline.file()));
    }
    return named(source.uris().stream().map(uri -> resolve(uri.text())).toList());
  }

  /** A location in the pipeline file. */
  public Location resolve(String written) {
    Location location = locate(written, pipeline.source().s3());
    return location instanceof LocalPath local
        ? new LocalPath(pipeline.file().resolveSibling(local.file()))
        : location;
  }

  /**
   * What {@code input.type} says the files are, or else their extension; empty if neither says.
   *
   * @throws SecchiException if their extensions differ in that
   */
  public Optional<InputFormat> format(TableSnapshot files) {
    if (pipeline.format().isPresent()) {
      return pipeline.format();
    }
    StoredFile first = files.files().get(0);
    Optional<InputFormat> format = InputFormat.of(first.path());
    for (StoredFile file : files.files()) {
      if (!InputFormat.of(file.path()).equals(format)) {
        throw SecchiException.invalid(
            "%s and %s seem to be of different formats. Set source.filter to pick one, or set input.type if they have the same format."
                .formatted(first.path(), file.path()));
      }
    }
    return format;
  }

  /**
   * Files that were named one by one.
   *
   * @throws SecchiException if they lie in several buckets, or only some lie in one
   */
  public TableSnapshot named(List<Location> locations) {
    Location first = locations.get(0);
    for (Location other : locations) {
      if (!bucket(other).equals(bucket(first))) {
        throw SecchiException.invalid(
            "%s and %s are in different places. The files of one run must all be local, or all in one bucket."
                .formatted(first, other));
      }
    }
    Storage storage = byName(first);
    Set<Object> seen = new HashSet<>();
    List<Location> distinct =
        locations.stream()
            .filter(one -> seen.add(one.real()))
            .sorted(Comparator.comparing(Location::toString))
            .toList();
    List<StoredFile> files;
    try {
      files = ParallelRequests.ask(storage, distinct, one -> file(storage, one));
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot read the input", e);
    }
    // Only the folders in which they differ can be columns, such as dt=2026-03-01.
    return TableSnapshot.of(
        storage, files.size() == 1 ? files.get(0).path() : StoredFile.commonFolder(files), files);
  }

  /**
   * What a path, a {@code file://} URI or an {@code s3://} address names. A path stays as typed.
   *
   * @throws SecchiException if it is any other URL
   */
  public static Location locate(String typed, S3Settings s3) {
    Optional<S3Address> address = S3Address.parse(typed);
    if (address.isPresent()) {
      return new S3Location(address.get(), s3);
    }
    try {
      if (!Storage.isUrl(typed)) {
        return new LocalPath(Path.of(typed));
      }
      if (NameResolver.fold(typed).startsWith("file:")) {
        return new LocalPath(Path.of(URI.create(typed.replace(" ", "%20"))));
      }
    } catch (IllegalArgumentException e) {
      throw SecchiException.invalid(
          "%s is not a valid path: %s"
              .formatted(typed, MessageText.sentence(ExceptionText.describe(e))));
    }
    throw SecchiException.invalid(
        "%s is a URL, and Secchi reads only local files and s3://. Copy it here, or mount its bucket."
            .formatted(typed));
  }

  private static Optional<String> bucket(Location location) {
    return location instanceof S3Location remote
        ? Optional.of(remote.address().bucket())
        : Optional.empty();
  }

  /** The storage in which a location's text is its path. */
  private static Storage byName(Location location) {
    return location instanceof LocalPath ? new LocalStorage(Path.of("")) : location.storage();
  }

  private static StoredFile file(Storage storage, Location location) {
    if (location instanceof LocalPath local
        && local.exists()
        && !Files.isRegularFile(local.file())) {
      throw noFile(location);
    }
    try {
      return storage.find(location.toString()).orElseThrow(() -> noFile(location));
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot read " + location, e);
    }
  }

  private static SecchiException noFile(Location location) {
    if (location.isFolder()) {
      return SecchiException.invalid(
          location + " is a folder. Name a file, or set source.prefix in the pipeline file.");
    }
    return location instanceof LocalPath && location.exists()
        ? SecchiException.invalid(location + " is a pipe or a device. Save its content to a file.")
        : SecchiException.notFound("There is no file " + location + ".");
  }

  private TableSnapshot under(Setting prefix) {
    Location folder = resolve(prefix.text());
    if (!folder.isFolder()) {
      throw prefix.error("There is no folder " + folder + ".");
    }
    PipelineSource source = pipeline.source();
    List<StoredFile> files = new ArrayList<>();
    try {
      String above = folder + "/";
      for (StoredFile file : FolderListing.looseFiles(folder, source.recursive())) {
        if (source.extension().isEmpty()
            || NameResolver.fold(file.name()).endsWith(source.extension().get())) {
          files.add(file.at(above + file.path()));
        }
      }
    } catch (IOException e) {
      throw SecchiException.unavailable("Cannot list " + folder, e);
    }
    if (files.isEmpty()) {
      String kind = source.extension().map(extension -> extension + " ").orElse("");
      String advice = " directly. To search its subfolders too, set \"recursive: true\"";
      throw prefix.error(
          "%s holds no %sfile%s.".formatted(folder, kind, source.recursive() ? "" : advice));
    }
    return TableSnapshot.of(byName(folder), folder.toString(), List.copyOf(files))
        .listedBy(() -> under(prefix));
  }
}
