package io.secchi.catalog.lake;

import io.secchi.catalog.LakeLayout;
import io.secchi.catalog.TableName;
import io.secchi.catalog.table.Kind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The folder that holds one table's sidecars of one kind.
 *
 * @param name the folder's own name, {@code <table>__<suffix>}
 */
public record SidecarFolder(TableName table, Kind kind, String name) implements LakeFolder {
  private static final String SEPARATOR = "__";

  /** The folder in which Secchi writes. */
  public static SidecarFolder of(TableName table, Kind kind) {
    return new SidecarFolder(table, kind, table.table() + SEPARATOR + kind.suffix());
  }

  /** Splits the suffix off from the right: {@code account__c__checks} is {@code account__c}'s. */
  public static Optional<SidecarFolder> parse(String connector, String name) {
    int split = name.lastIndexOf(SEPARATOR);
    if (split <= 0) {
      return Optional.empty();
    }
    TableName table = new TableName(connector, name.substring(0, split));
    return Kind.ofSuffix(name.substring(split + SEPARATOR.length()))
        .map(kind -> new SidecarFolder(table, kind, name));
  }

  @Override
  public String path() {
    return LakeLayout.CATALOG + "/" + table.connector() + "/" + name;
  }

  /** A record's own is slow until it has been optimized, and a large lake has many folders. */
  @Override
  public int hashCode() {
    return 31 * table.connector().hashCode() + name.hashCode();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SidecarFolder folder
        && name.equals(folder.name)
        && kind == folder.kind
        && table.connector().equals(folder.table.connector())
        && table.table().equals(folder.table.table());
  }
}
