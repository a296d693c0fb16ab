package dev.weir.core.config;

import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds where a character of a YAML value stands in its file. Every style of scalar changes only
 * white space and escapes, so the n-th visible character of the value is the n-th one of its
 * source.
 *
 * @param start where the scalar begins in the content, in code points, with its anchor or tag
 */
record YamlScalarPlaces(String file, String content, int start, String value)
    implements IntFunction<SourceText.Place> {
  @Override
  public SourceText.Place apply(int offset) {
    // The anchor and the tag come first, and then a block's header line or the opening quote.
    Matcher opening =
        Pattern.compile("\uFEFF?(?:[&!#](?:(?<=#).*+|\\S*+)\\s*+)*+(?:[|>].*+|(['\"]))?")
            .matcher(content)
            .region(content.offsetByCodePoints(0, start), content.length());
    int at = opening.lookingAt() ? opening.end() : content.length();
    String quote = opening.group(1) == null ? "" : opening.group(1);
    long before = value.substring(0, offset).codePoints().filter(c -> !isBlank(c)).count();
    while (at < content.length()) {
      int found = content.codePointAt(at);
      int length = Character.charCount(found);
      if (found == '\\' && quote.equals("\"")) {
        char escape = content.charAt(at + 1);
        length = escape == 'x' ? 4 : escape == 'u' ? 6 : escape == 'U' ? 10 : 2;
        found =
            length > 2
                ? Integer.parseInt(content, at + 2, at + length, 16)
                : "nrt".indexOf(escape) >= 0 ? ' ' : escape;
      } else if (found == '\'' && quote.equals("'")) {
        length = 2;
      }
      if (!isBlank(found) && before-- == 0) {
        break;
      }
      at += length;
    }
    return SourceText.Place.in(file, content, Math.min(at, content.length()));
  }

  private static boolean isBlank(int character) {
    return character == ' ' || character == '\t' || character == '\n' || character == '\r';
  }
}
