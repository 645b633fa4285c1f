package io.secchi.measure.notify.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secchi.catalog.TerminalText;
import io.secchi.catalog.TextTruncation;
import io.secchi.catalog.table.Checks.Severity;
import io.secchi.catalog.text.MessageText;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a person is told, before any service's markup. All text is plain, and may be a user's.
 *
 * @param key the same in every message about one incident
 */
public record AlertMessage(String key, Phase phase, Severity severity, String title, Body body) {
  private static final int LONGEST_TITLE = 250;
  private static final int LONGEST_LINE = 2000;
  private static final int SHORTEST_LINE = 100;

  /** For a field that has no escapes, and that a chat would search for mentions. */
  static String withoutMentions(String text) {
    return text.replace('<', '‹').replace('>', '›');
  }

  /** One incident of a digest. */
  public record Item(String title, String detail, Optional<String> link) {}

  /**
   * All below the title.
   *
   * @param omitted how many more items there are
   * @param link to the console
   */
  public record Body(List<String> lines, List<Item> items, int omitted, Optional<String> link) {
    public Body(List<String> lines, Optional<String> link) {
      this(lines, List.of(), 0, link);
    }

    /** The line that follows the items, if some were left out. */
    Optional<String> rest() {
      return omitted == 0
          ? Optional.empty()
          : Optional.of("And " + MessageText.count(omitted) + " more.");
    }

    private Body within(int mostItems, int longest) {
      List<Item> kept =
          items.stream()
              .limit(mostItems)
              .map(
                  item ->
                      new Item(
                          line(item.title, LONGEST_TITLE),
                          line(item.detail, LONGEST_TITLE),
                          item.link))
              .toList();
      return new Body(
          lines.stream().map(text -> line(text, longest)).toList(),
          kept,
          omitted + items.size() - kept.size(),
          link);
    }
  }

  public AlertMessage {
    title = line(title, LONGEST_TITLE);
    body = body.within(Integer.MAX_VALUE, LONGEST_LINE);
  }

  /** The same with half its items, or else half its longest line; empty if little is left. */
  Optional<AlertMessage> shorter() {
    if (!body.items.isEmpty()) {
      return Optional.of(withAtMost(body.items.size() / 2));
    }
    int half =
        body.lines.stream().mapToInt(text -> text.codePointCount(0, text.length())).max().orElse(0)
            / 2;
    return half < SHORTEST_LINE
        ? Optional.empty()
        : Optional.of(new AlertMessage(key, phase, severity, title, body.within(0, half)));
  }

  AlertMessage withAtMost(int items) {
    return new AlertMessage(key, phase, severity, title, body.within(items, LONGEST_LINE));
  }

  /** Writes it, and shortens it until that takes at most so many bytes. */
  String fitted(int bytes, Function<AlertMessage, String> format) {
    String text = format.apply(this);
    return text.getBytes(UTF_8).length <= bytes
        ? text
        : shorter().map(less -> less.fitted(bytes, format)).orElse(text);
  }

  /** A user's line break could pass for the start of one of Secchi's own lines, or of a header. */
  private static String line(String text, int longest) {
    return TextTruncation.cut(TerminalText.line(text.replaceAll("[\\t\\r\\n]+", " ")), longest - 1);
  }
}
