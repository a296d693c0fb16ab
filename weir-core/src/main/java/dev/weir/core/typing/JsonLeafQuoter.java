package dev.weir.core.typing;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.weir.core.sql.TextFunction;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a column's JSON with every leaf a string, or gives null if it has another structure.
 *
 * @param markup whether a scalar stands as its bare text, as in XML
 * @param nested whether the format saw a list or an object in the column
 */
record JsonLeafQuoter(JsonStructure form, boolean markup, boolean nested) implements TextFunction {
  // Keys may be data, so no table of them is kept. Numbers are only copied.
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNumberLength(Integer.MAX_VALUE).build())
          .build();

  @Override
  public @Nullable String apply(String text) {
    boolean isBare =
        markup && !(nested && (text.startsWith("[") || text.startsWith("{")) && isJson(text));
    StringBuilder out = new StringBuilder(2 * text.length());
    try (JsonParser value =
        JSON.createParser(
            isBare ? JsonStructure.quote(text, new StringBuilder()).toString() : text)) {
      return value.nextToken() != null && form.copyNullable(value, out) && value.nextToken() == null
          ? out.toString()
          : null;
    } catch (IOException notJson) {
      return null;
    }
  }

  private static boolean isJson(String text) {
    try (JsonParser value = JSON.createParser(text)) {
      value.nextToken();
      return value.skipChildren().nextToken() == null;
    } catch (IOException notJson) {
      return false;
    }
  }
}
