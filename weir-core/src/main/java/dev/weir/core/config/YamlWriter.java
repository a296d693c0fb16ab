package dev.weir.core.config;

import dev.weir.core.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes values so that YAML reads them back as they are. */
public final class YamlWriter {
  private static final Pattern PLAIN =
      Pattern.compile(
          "(?!(?i:null|true|false)$)[\\p{L}_][\\p{L}\\p{N}_./-]*+(?: [\\p{L}\\p{N}_./-]++)*+");
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Cn}\\p{Zl}\\p{Zp}]");

  private YamlWriter() {}

  public static String scalar(Object value) {
    if (!(value instanceof String text)) {
      return Json.text(value);
    }
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    return UNPRINTABLE.matcher(text).find()
        ? '"' + escaped(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"'
        : "'" + text.replace("'", "''") + "'";
  }

  public static String list(List<?> values) {
    return values.stream().map(YamlWriter::scalar).collect(Collectors.joining(", ", "[", "]"));
  }

  /** Writes a key with its value, which may be a list, and ends the line with any comment. */
  public static String line(String key, Object value, String comment) {
    return scalar(key)
        + ": "
        + (value instanceof List<?> items ? list(items) : scalar(value))
        + comment(comment);
  }

  /** Ends a line, with a comment unless that is empty. */
  public static String comment(String text) {
    return (text.isEmpty() ? "" : "  # " + escaped(text)) + "\n";
  }

  /** Writes maps, lists, nodes and values as a document that YAML 1.1 and 1.2 read alike. */
  public static String document(Map<?, ?> root) {
    return block(root, "").substring(1) + "\n";
  }

  /** Returns the text that follows a key's colon or an item's dash. */
  private static String block(Object value, String indent) {
    if (value instanceof Node node) {
      return switch (node.kind()) {
        case NULL -> " null";
        case BOOLEAN, NUMBER -> " " + node.text();
        case TEXT -> block(node.text(), indent);
        case LIST -> block(node.items(), indent);
        case MAP -> block(node.members(), indent);
      };
    }
    StringBuilder out = new StringBuilder();
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, member) ->
              out.append("\n" + indent + portable(key) + ":" + block(member, indent + "  ")));
      return map.isEmpty() ? " {}" : out.toString();
    }
    if (value instanceof List<?> items) {
      items.forEach(
          item -> out.append("\n" + indent + "- " + block(item, indent + "  ").stripLeading()));
      return items.isEmpty() ? " []" : out.toString();
    }
    return " " + portable(value);
  }

  private static String portable(Object value) {
    String text = scalar(value);
    return text.matches("(?i)y|n|yes|no|on|off") ? "'" + text + "'" : text;
  }

  private static String escaped(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(
            found -> {
              int point = found.group().codePointAt(0);
              return String.format(
                  Locale.ROOT, Character.isBmpCodePoint(point) ? "\\\\u%04X" : "\\\\U%08X", point);
            });
  }
}
