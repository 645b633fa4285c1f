package io.secchi.report;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TerminalText;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** What is wrong now, worst first, for a terminal. */
public final class StatusText {
  private static final int TABLES_SHOWN = 10;
  private static final int FINDINGS_SHOWN = 5;

  private static final String PLAIN = "";
  private static final String BOLD = "1";
  private static final String RED = "1;31";
  private static final String GREEN = "1;32";
  private static final String YELLOW = "1;33";

  private final PrintWriter out;
  private final Instant now;
  private final boolean colour;
  private final boolean all;

  /** Unless {@code all} is set, long lists are cut short, and say so. */
  public StatusText(PrintWriter out, Instant now, boolean colour, boolean all) {
    this.out = out;
    this.now = now;
    this.colour = colour;
    this.all = all;
  }

  public void print(LakeOverview lake) {
    headline(lake);
    for (FindingCategory category : FindingCategory.values()) {
      section(lake, category);
    }
    if (!lake.tables().isEmpty()) {
      out.println();
      coverage(lake.tables());
    }
    if (out.checkError()) {
      throw new SecchiException(
          SecchiException.Category.UNAVAILABLE,
          "Cannot write the whole status: the output was closed, or its disk is full.");
    }
  }

  private void headline(LakeOverview lake) {
    lake.lag().ifPresent(lag -> line(RED, "BEHIND THE LAKE: " + lag));
    List<TableOverview> tables = lake.tables();
    long reportError = tables.stream().filter(table -> !table.findings().isEmpty()).count();
    if (reportError > 0) {
      String tally =
          Arrays.stream(FindingCategory.values())
              .filter(category -> !having(lake, category).isEmpty())
              .map(category -> number(having(lake, category).size()) + " " + phrase(category))
              .collect(joining(", "));
      line(
          BOLD,
          "%s of %s %s a look: %s."
              .formatted(
                  number(reportError),
                  count(tables.size(), "table"),
                  reportError == 1 ? "needs" : "need",
                  tally));
    }
    if (!lake.unreadFolders().isEmpty()) {
      line(RED, "Part of the lake cannot be read, so tables may be missing here.");
    } else if (tables.isEmpty()) {
      line(YELLOW, "No table has been measured yet. Run \"secchi measure\".");
    } else if (reportError == 0) {
      line(
          lake.lag().isPresent() ? PLAIN : GREEN,
          "Nothing wrong was found in " + count(tables.size(), "measured table") + ".");
    }
  }

  private void section(LakeOverview lake, FindingCategory category) {
    List<TableOverview> tables =
        having(lake, category).stream()
            .sorted(comparing(table -> table.findings(category).get(0), FindingGroup.URGENCY))
            .toList();
    List<FindingGroup> folders =
        category == FindingCategory.UNREADABLE ? lake.unreadFolders() : List.of();
    if (tables.isEmpty() && folders.isEmpty()) {
      return;
    }
    out.println();
    line(
        category.compareTo(FindingCategory.STALE) < 0 || category == FindingCategory.ERROR
            ? RED
            : YELLOW,
        title(category));
    some(folders, TABLES_SHOWN, "  ", "folder", folder -> line(PLAIN, "  " + describe(folder)));
    some(
        tables,
        TABLES_SHOWN,
        "  ",
        "table",
        table -> {
          out.println(
              styled(BOLD, "  " + table.name())
                  + table.owner().map(owner -> TerminalText.line(", owned by " + owner)).orElse("")
                  + table.checkedAt().map(time -> " (checked " + ago(time) + ")").orElse(""));
          some(
              table.findings(category),
              FINDINGS_SHOWN,
              "    ",
              "finding",
              finding -> line(PLAIN, "    " + describe(finding)));
        });
  }

  /** How far the verdicts reach, since an old or a skipped check vouches for nothing. */
  private void coverage(List<TableOverview> tables) {
    line(
        PLAIN,
        "Checks at %s: %s passed, %s failed, %s skipped."
            .formatted(
                now.truncatedTo(ChronoUnit.SECONDS),
                total(tables, TableOverview::passed),
                total(tables, TableOverview::failed),
                total(tables, TableOverview::skipped)));
    tables.stream()
        .filter(table -> table.checkedAt().isPresent())
        .min(comparing(table -> table.checkedAt().orElseThrow()))
        .ifPresent(
            table ->
                line(
                    PLAIN,
                    "The least recently checked table is %s, %s."
                        .formatted(table.name(), ago(table.checkedAt().orElseThrow()))));
    long unknown = tables.stream().filter(table -> table.health().equals("UNKNOWN")).count();
    if (unknown > 0) {
      line(PLAIN, "The health of " + count(unknown, "table") + " is unknown.");
    }
  }

  private <T> void some(List<T> items, int most, String indent, String noun, Consumer<T> print) {
    int shown = all ? items.size() : Math.min(most, items.size());
    items.subList(0, shown).forEach(print);
    if (shown < items.size()) {
      line(PLAIN, indent + "and " + count(items.size() - shown, "more " + noun) + "; see --all");
    }
  }

  private String describe(FindingGroup finding) {
    String subject = finding.subject() + finding.partitions().map(StatusText::describe).orElse("");
    return (subject.isEmpty() ? "" : subject + ": ")
        + finding.message()
        + finding.since().map(time -> " (began " + ago(time) + ")").orElse("");
  }

  private static String describe(FindingGroup.Partitions partitions) {
    return " in "
        + partitions.latest()
        + (partitions.reachLast() ? "" : " (not the last partition)")
        + (partitions.count() == 1
            ? ""
            : " and " + count(partitions.count() - 1, "earlier partition"));
  }

  private String ago(Instant time) {
    Duration age = Duration.between(time, now);
    if (age.toMinutes() < 0) {
      return "at " + time + ", in the future";
    }
    if (age.toMinutes() == 0) {
      return "just now";
    }
    if (age.toHours() < 2) {
      return age.toMinutes() + " min ago";
    }
    return age.toDays() < 2 ? age.toHours() + " h ago" : count(age.toDays(), "day") + " ago";
  }

  private void line(String style, String text) {
    out.println(styled(style, text));
  }

  private String styled(String style, String text) {
    String safe = TerminalText.line(text);
    return colour && !style.isEmpty() ? "\033[" + style + "m" + safe + "\033[0m" : safe;
  }

  private static List<TableOverview> having(LakeOverview lake, FindingCategory category) {
    return lake.tables().stream().filter(table -> !table.findings(category).isEmpty()).toList();
  }

  private static String title(FindingCategory category) {
    return switch (category) {
      case UNHEALTHY, DEGRADED, STALE -> category.name();
      case ERROR -> "FAILING CHECKS, severity error";
      case WARN -> "FAILING CHECKS, severity warn";
      case OUT_OF_BOUNDS -> "SERIES OUT OF BOUNDS";
      case UNREADABLE -> "UNREADABLE, so what is shown may be old or incomplete";
      case NOT_JUDGED -> "NOT JUDGED";
    };
  }

  private static String phrase(FindingCategory category) {
    return switch (category) {
      case UNHEALTHY, DEGRADED, STALE, OUT_OF_BOUNDS, NOT_JUDGED ->
          category.name().toLowerCase(Locale.ROOT).replace('_', ' ');
      case ERROR -> "with errors";
      case WARN -> "with warnings";
      case UNREADABLE -> "with unreadable files";
    };
  }

  private static String total(List<TableOverview> tables, ToLongFunction<TableOverview> checks) {
    return number(tables.stream().mapToLong(checks).sum());
  }

  private static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  private static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }
}
