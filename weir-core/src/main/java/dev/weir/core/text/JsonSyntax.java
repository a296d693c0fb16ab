package dev.weir.core.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.weir.core.sql.TextTest;
import java.io.IOException;
import java.util.function.Predicate;

/** Accepts one JSON value, as Python's {@code json.loads} reads it. */
public record JsonSyntax() implements TextTest {
  // These are Python's own limits on recursion and on the digits of an integer.
  private static final int MAX_DEPTH = 1000;
  private static final int MAX_DIGITS = 4300;

  static JsonFactory factory() {
    return JsonFactory.builder()
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        // Keys come from the data, so a table of them would only grow.
        .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(MAX_DEPTH)
                .maxNumberLength(MAX_DIGITS)
                .maxStringLength(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .build())
        .build();
  }

  @Override
  public Predicate<String> compile() {
    JsonFactory factory = factory();
    return text -> {
      try (JsonParser parser = factory.createParser(text)) {
        do {
          JsonToken token = parser.nextToken();
          if (token == null || (token == JsonToken.VALUE_NUMBER_FLOAT && isForeign(parser))) {
            return false;
          }
        } while (!parser.getParsingContext().inRoot());
        return parser.nextToken() == null;
      } catch (IOException e) {
        return false;
      }
    };
  }

  /** Jackson knows more spellings of infinity than Python does. */
  private static boolean isForeign(JsonParser number) throws IOException {
    return number.getText().startsWith("+") || number.getText().endsWith("INF");
  }
}
