package dev.weir.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.net.URLEncoder;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites the parts of a {@code .proto} file that Wire's parser refuses or misreads: octal
 * numbers, escapes, some comments and option values, and groups that hold more than fields. Without
 * this, Wire 7.2 refuses 4 of the 780 proto2 and proto3 files that Protobuf, Wire and Google
 * publish as samples.
 */
final class ProtobufSource {
  private static final int DEEPEST = 100;
  private static final Pattern TOKEN =
      Pattern.compile(
          "//[^\\n]*+|/\\*(?s:.*?)\\*/|\\+|(?<=-) +"
              + "|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'"
              + "|(?<![\\w.+-])(-?)0(?:[xX](\\p{XDigit}{1,16})|([0-7]{1,22}))(?![\\w.])");
  private static final Pattern GROUP = Pattern.compile("\\bgroup\\s+(\\w+)\\s*=\\s*(\\d+)");

  private final String text;
  private final StringBuilder groups = new StringBuilder();
  private int position;

  private ProtobufSource(String text) {
    this.text = text;
  }

  /** Strings become URL-encoded, and each group's body becomes a message named {@code Group-N}. */
  static String simplify(String text) {
    ProtobufSource source =
        new ProtobufSource(TOKEN.matcher(text).replaceAll(ProtobufSource::token));
    return source.block(0) + source.groups;
  }

  private static String token(MatchResult found) {
    String token = found.group();
    return switch (token.charAt(0)) {
      case '+', ' ' -> "";
      case '/' -> blank(token);
      case '"', '\'' ->
          '"' + URLEncoder.encode(token.substring(1, token.length() - 1), UTF_8) + '"';
      default ->
          found.group(1)
              + (found.group(2) != null
                  ? new BigInteger(found.group(2), 16)
                  : new BigInteger(found.group(3), 8));
    };
  }

  /** Keeps the line breaks, so that an error names the right line. */
  private static String blank(String text) {
    return text.replaceAll("[^\n]", " ");
  }

  /** Reads up to the brace that closes the current block, or to the end of the file. */
  private String block(int depth) {
    if (depth > DEEPEST) {
      throw new IllegalArgumentException("its messages nest over " + DEEPEST + " deep");
    }
    StringBuilder out = new StringBuilder();
    for (int statement = 0; position < text.length(); ) {
      char next = text.charAt(position++);
      if (next == '}' && depth > 0) {
        return out + "}";
      } else if (next != '{') {
        statement = next == ';' ? out.length() : statement;
        out.append(next);
        continue;
      }
      String head = out.substring(statement);
      String body = block(depth + 1);
      Matcher group = GROUP.matcher(head);
      if (head.stripTrailing().endsWith("=")) {
        // This is the value of an option, which decoding does not need.
        out.append('0').append(blank(body));
        continue;
      } else if (group.find()) {
        String name = group.group(1) + "-" + position;
        out.setLength(statement + group.start());
        out.append("group " + name + " = " + group.group(2) + " {}" + blank(body));
        groups.append("\nmessage " + name + " {" + body);
      } else {
        out.append('{').append(body);
      }
      statement = out.length();
    }
    return out.toString();
  }
}
