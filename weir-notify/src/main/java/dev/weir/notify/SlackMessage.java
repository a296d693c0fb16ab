package dev.weir.notify;

import dev.weir.core.Json;
import dev.weir.core.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Formats an alert for Slack's incoming webhooks. It uses plain text, so that a name cannot become
 * a mention or a link.
 */
final class SlackMessage {
  // Slack refuses a header over 150 characters, a section over 3,000 and over 50 blocks.
  private static final int LONGEST_HEADER = 150;
  private static final int LONGEST_SECTION = 1_000;
  private static final int MOST_SECTIONS = 10;

  private SlackMessage() {}

  static String of(String alertJson) {
    Alert alert = Json.read(alertJson, Alert.class);
    String summary = Printable.of(alert.summary());
    List<Object> blocks = new ArrayList<>();
    blocks.add(block("header", summary, LONGEST_HEADER));
    alert.tables().stream()
        .limit(MOST_SECTIONS)
        .forEach(item -> blocks.add(block("section", item.text(), LONGEST_SECTION)));
    if (alert.tables().size() > MOST_SECTIONS) {
      int more = alert.tables().size() - MOST_SECTIONS;
      blocks.add(block("section", "and " + more + " more", LONGEST_SECTION));
    }
    if (alert.docs() != null) {
      String link =
          "<" + escaped(alert.docs(), LONGEST_SECTION).replace("|", "%7C") + "|Open the Data Docs>";
      blocks.add(
          Map.of(
              "type", "section", "text", Map.of("type", "mrkdwn", "text", link, "verbatim", true)));
    }
    return Json.compact(
        Map.of("text", escaped(summary, LONGEST_SECTION), "mrkdwn", false, "blocks", blocks));
  }

  private static Map<String, Object> block(String type, String text, int longest) {
    Object content = Map.of("type", "plain_text", "text", escaped(text, longest), "emoji", false);
    return Map.of("type", type, "text", content);
  }

  private static String escaped(String text, int longest) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return escaped.length() <= longest
        ? escaped
        : escaped.substring(0, longest - 1).replaceFirst("(&[a-z]*|\\p{Cs})$", "") + "…";
  }
}
