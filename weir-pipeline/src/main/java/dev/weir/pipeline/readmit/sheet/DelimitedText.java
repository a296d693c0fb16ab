package dev.weir.pipeline.readmit.sheet;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Splits delimited text as RFC 4180 says, and guesses at nothing. */
public final class DelimitedText {
  public static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

  private DelimitedText() {}

  /** Returns the fields of each record, or nothing if a quote is not closed. */
  public static Optional<List<List<String>>> split(String text, char delimiter) {
    List<List<String>> records = new ArrayList<>();
    List<String> fields = new ArrayList<>();
    StringBuilder field = new StringBuilder();
    boolean isQuoted = false;
    boolean isAtStart = true;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      char next = i + 1 < text.length() ? text.charAt(i + 1) : 0;
      boolean ends = !isQuoted && (c == delimiter || c == '\n' || c == '\r');
      if (isQuoted && c == '"' && next == '"') {
        field.append(text.charAt(++i));
      } else if (c == '"' && (isQuoted || isAtStart)) {
        isQuoted = !isQuoted;
      } else if (!ends) {
        field.append(c);
      } else {
        fields.add(field.toString());
        field.setLength(0);
        if (c != delimiter) {
          records.add(fields);
          fields = new ArrayList<>();
          i += c == '\r' && next == '\n' ? 1 : 0;
        }
      }
      isAtStart = ends;
    }
    if (!isAtStart || !fields.isEmpty()) {
      fields.add(field.toString());
      records.add(fields);
    }
    return isQuoted ? Optional.empty() : Optional.of(records);
  }
}
