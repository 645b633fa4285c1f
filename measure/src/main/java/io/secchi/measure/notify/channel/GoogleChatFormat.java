package io.secchi.measure.notify.channel;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.html.HtmlEscapers;
import io.secchi.catalog.Json;
import java.util.function.Consumer;

/**
 * A card, whose paragraphs are HTML. The message has no {@code text}, since that is where Google
 * Chat finds mentions such as {@code <users/all>}, and it has no escape for them.
 */
final class GoogleChatFormat {
  private GoogleChatFormat() {}

  static ObjectNode body(AlertMessage message) {
    // This is what a notification shows.
    ObjectNode body =
        Json.MAPPER
            .createObjectNode()
            .put("fallbackText", AlertMessage.withoutMentions(message.title()));
    ArrayNode widgets =
        body.putArray("cardsV2")
            .addObject()
            .put("cardId", message.key())
            .putObject("card")
            .putArray("sections")
            .addObject()
            .putArray("widgets");
    Consumer<String> paragraph =
        html -> widgets.addObject().putObject("textParagraph").put("text", html);
    paragraph.accept("<b>" + html(message.title()) + "</b>");
    message.body().lines().forEach(line -> paragraph.accept(html(line)));
    message.body().items().forEach(item -> paragraph.accept(html(item)));
    message.body().rest().ifPresent(paragraph);
    message.body().link().ifPresent(link -> addButton(widgets.addObject(), link));
    return body;
  }

  private static void addButton(ObjectNode widget, String link) {
    ObjectNode button = widget.putObject("buttonList").putArray("buttons").addObject();
    button
        .put("text", ChatChannel.LINK_TEXT)
        .putObject("onClick")
        .putObject("openLink")
        .put("url", link);
  }

  private static String html(AlertMessage.Item item) {
    String title = html(item.title());
    return item.link().map(link -> "<a href=\"" + html(link) + "\">" + title + "</a>").orElse(title)
        + ". "
        + html(item.detail());
  }

  private static String html(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }
}
