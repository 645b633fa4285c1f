package io.secchi.sql.syntax;

/**
 * The sets that the parser writes out for one {@code GROUP BY}, or for one {@code GROUPING SETS}
 * within it. A {@code CUBE} doubles them with each of its items.
 */
final class GroupingSets {
  /** A set holds only the numbers of its columns, so many of these weigh as much as one term. */
  private static final int MEMBERS_PER_TERM = 16;

  private final boolean listed;
  private final long termsBefore;

  /** A double, since it cannot overflow. */
  private double count;

  /** Sets that are {@code listed} add up, and others multiply. */
  GroupingSets(boolean listed, long termsBefore) {
    this.listed = listed;
    this.termsBefore = termsBefore;
    count = listed ? 0 : 1;
  }

  /**
   * Takes a bracket of so many items, which follows {@code word} and itself holds {@code inner}.
   */
  void add(String word, long items, GroupingSets inner) {
    double sets =
        switch (word) {
          case "cube" -> Math.pow(2, (double) items);
          case "rollup" -> items + 1;
          case "sets" -> items + inner.count;
          default -> 1;
        };
    count = listed ? count + sets : count * sets;
  }

  /** What the sets weigh, if each had all that stands between their start and {@code terms}. */
  long terms(long terms) {
    double members = Math.max(0, count - 1) * (terms - termsBefore);
    return (long) Math.min(members / MEMBERS_PER_TERM, Integer.MAX_VALUE);
  }
}
