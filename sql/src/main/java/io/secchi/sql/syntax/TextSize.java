package io.secchi.sql.syntax;

import io.secchi.sql.request.Limits;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/**
 * How many terms the parser will make of a text. It must be known beforehand, since the parser can
 * be neither stopped nor limited, takes kilobytes for each term, and copies some of them: the
 * operand of a {@code CASE} for each {@code WHEN}, and a named window for each use.
 */
final class TextSize {
  private enum Opener {
    BRACKET,
    WINDOW_DEFINITION,
    CASE
  }

  /** A bracket or a CASE that has not ended yet. */
  private static final class Open {
    final Opener opener;
    final long termsBefore;
    boolean definesWindows;
    long operandTerms = -1;

    Open(Opener opener, long termsBefore) {
      this.opener = opener;
      this.termsBefore = termsBefore;
    }
  }

  private final Limits limits;
  private final Deque<Open> open = new ArrayDeque<>(List.of(new Open(Opener.BRACKET, 0)));
  private final int windowUses;
  private long largestWindow;
  private long terms;

  private TextSize(Limits limits, int windowUses) {
    this.limits = limits;
    this.windowUses = windowUses;
  }

  /** Stops counting once it is past the limit, and throws if brackets are nested past theirs. */
  static long terms(String sql, Limits limits) {
    // A closing bracket is no term, and in a text that parses at most every other token is one.
    List<String> tokens = Tokens.of(sql, 2 * limits.terms() + 2);
    TextSize size = new TextSize(limits, Collections.frequency(tokens, "over"));
    for (int index = 0; index < tokens.size() && size.terms <= limits.terms(); index++) {
      size.take(index == 0 ? "" : tokens.get(index - 1), tokens.get(index));
    }
    return size.terms;
  }

  private void take(String previous, String token) {
    Open innermost = open.getFirst();
    if (")]}".contains(token)) {
      closeBracket();
      return;
    }
    terms++;
    // After a dot, a keyword is a name.
    switch (previous.equals(".") && !token.equals("(") ? "" : token) {
      case "(", "[", "{" ->
          push(
              innermost.definesWindows && previous.equals("as")
                  ? Opener.WINDOW_DEFINITION
                  : Opener.BRACKET);
      case "window" -> innermost.definesWindows = true;
      case "case" -> {
        if (!previous.equals("as")) {
          push(Opener.CASE);
        }
      }
      case "when" -> when(innermost);
      case "end" -> {
        if (innermost.opener == Opener.CASE) {
          open.pop();
        }
      }
      default -> {}
    }
  }

  private void push(Opener opener) {
    open.push(new Open(opener, terms));
    // Brackets that only group are no level of the tree, whose depth is checked exactly later.
    if (open.size() > 2 * limits.nestingDepth() + 2) {
      throw Grammar.tooDeep(limits);
    }
  }

  private void when(Open innermost) {
    if (innermost.opener != Opener.CASE) {
      return;
    }
    if (innermost.operandTerms < 0) {
      innermost.operandTerms = terms - 1 - innermost.termsBefore;
    } else {
      terms += innermost.operandTerms;
    }
  }

  private void closeBracket() {
    while (open.getFirst().opener == Opener.CASE) {
      open.pop();
    }
    if (open.size() == 1) {
      terms++; // The parser will refuse it.
      return;
    }
    Open closed = open.pop();
    long inside = terms - closed.termsBefore;
    if (closed.opener == Opener.WINDOW_DEFINITION && inside > largestWindow) {
      // Every use is taken to be of the largest window.
      terms += (inside - largestWindow) * windowUses;
      largestWindow = inside;
    }
  }
}
