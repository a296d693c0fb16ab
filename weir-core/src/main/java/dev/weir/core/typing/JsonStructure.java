package dev.weir.core.typing;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.sql.Fn;
import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * Describes the lists and objects that a part of a nested column must have. It rewrites such JSON
 * for {@link Fn#FROM_JSON} with every leaf a string, since engines read numbers through doubles and
 * pass over what does not fit.
 */
sealed interface JsonStructure extends Serializable {
  /** Writes the value at the parser's token, which is not null, unless it has another form. */
  boolean copy(JsonParser value, StringBuilder out) throws IOException;

  default boolean copyNullable(JsonParser value, StringBuilder out) throws IOException {
    if (value.currentToken() == JsonToken.VALUE_NULL) {
      out.append("null");
      return true;
    }
    return copy(value, out);
  }

  /** Copies a scalar as it is spelled, and anything else as its JSON. */
  record Text(List<String> missing) implements JsonStructure {
    @Override
    public boolean copy(JsonParser value, StringBuilder out) throws IOException {
      String text =
          value.currentToken().isStructStart()
              ? compact(value, new StringBuilder()).toString()
              : value.getText();
      if (missing.contains(text)) {
        out.append("null");
      } else {
        quote(text, out);
      }
      return isWhole(text);
    }

    private static StringBuilder compact(JsonParser value, StringBuilder out) throws IOException {
      JsonToken token = value.currentToken();
      if (token.isStructStart()) {
        out.append(token.asString());
        for (String comma = ""; !value.nextToken().isStructEnd(); comma = ",") {
          compact(value, out.append(comma));
        }
        return out.append(value.getText());
      }
      if (token == JsonToken.FIELD_NAME) {
        quote(value.getText(), out).append(':');
        value.nextToken();
        return compact(value, out);
      }
      return token == JsonToken.VALUE_STRING
          ? quote(value.getText(), out)
          : out.append(value.getText());
    }

    /** Tells whether the text is free of lone surrogates, which UTF-8 cannot hold. */
    private static boolean isWhole(String text) {
      for (int at = 0; at < text.length(); at++) {
        if (Character.isSurrogate(text.charAt(at))
            && Character.isBmpCodePoint(text.codePointAt(at++))) {
          return false;
        }
      }
      return true;
    }
  }

  /** Copies a list. */
  record Items(JsonStructure item, boolean takesLone) implements JsonStructure {
    @Override
    public boolean copy(JsonParser value, StringBuilder out) throws IOException {
      out.append('[');
      if (value.currentToken() == JsonToken.START_ARRAY) {
        for (String comma = ""; value.nextToken() != JsonToken.END_ARRAY; comma = ",") {
          if (!item.copyNullable(value, out.append(comma))) {
            return false;
          }
        }
      } else if (!takesLone || !item.copy(value, out)) {
        return false;
      }
      out.append(']');
      return true;
    }
  }

  /** Copies one field of a struct. */
  record Member(int index, String name, JsonStructure form) implements Serializable {
    boolean copy(JsonParser value, StringBuilder out) throws IOException {
      return form.copyNullable(value, quote(name, out).append(':'));
    }
  }

  /** Copies a struct. */
  record Members(Map<String, Member> byKey, boolean takesText) implements JsonStructure {
    @Override
    public boolean copy(JsonParser value, StringBuilder out) throws IOException {
      out.append('{');
      if (value.currentToken() == JsonToken.START_OBJECT) {
        BitSet seen = new BitSet();
        for (String key = value.nextFieldName(); key != null; key = value.nextFieldName()) {
          Member member = byKey.get(key);
          value.nextToken();
          if (member == null
              || seen.get(member.index())
              || !member.copy(value, out.append(seen.isEmpty() ? "" : ","))) {
            return false;
          }
          seen.set(member.index());
        }
      } else if (!takesText
          || value.currentToken().isStructStart()
          || !requireNonNull(byKey.get(ColumnShape.OWN_TEXT)).copy(value, out)) {
        return false;
      }
      out.append('}');
      return true;
    }
  }

  /** Copies the one member of an XML element that only wraps a list. */
  record Wrapper(String key, JsonStructure only) implements JsonStructure {
    @Override
    public boolean copy(JsonParser value, StringBuilder out) throws IOException {
      return key.equals(value.nextFieldName())
          && value.nextToken() != null
          && only.copyNullable(value, out)
          && value.nextToken() == JsonToken.END_OBJECT;
    }
  }

  static StringBuilder quote(String text, StringBuilder out) {
    JsonStringEncoder.getInstance().quoteAsString(text, out.append('"'));
    return out.append('"');
  }
}
