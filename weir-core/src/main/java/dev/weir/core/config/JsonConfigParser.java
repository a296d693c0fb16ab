package dev.weir.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.weir.core.WeirException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads JSON into nodes. It takes the bare Infinity and NaN that Python writes. */
public final class JsonConfigParser {
  private static final JsonFactory FACTORY =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private JsonConfigParser() {}

  /** Reads one value from a file that errors call {@code name}. */
  public static Node parse(String text, String name) {
    try (JsonParser parser = FACTORY.createParser(text.getBytes(UTF_8))) {
      if (parser.nextToken() == null) {
        return Node.scalar(name + ":1", Node.Kind.NULL, "");
      }
      Node root = node(parser, name);
      if (parser.nextToken() != null) {
        throw node(parser, name).error("there is more after the end of the JSON value.");
      }
      return root;
    } catch (JsonProcessingException e) {
      throw WeirException.invalid(
          name
              + (e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr())
              + ": this is not valid JSON: "
              + e.getOriginalMessage());
    } catch (IOException e) {
      throw WeirException.cannot("read " + name, e);
    }
  }

  private static Node node(JsonParser parser, String name) throws IOException {
    String location = name + ":" + parser.currentTokenLocation().getLineNr();
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_ARRAY) {
      List<Node> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(node(parser, name));
      }
      return Node.list(location, items);
    }
    if (token == JsonToken.START_OBJECT) {
      List<Node.Entry> entries = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_OBJECT) {
        Node key = node(parser, name);
        parser.nextToken();
        entries.add(new Node.Entry(key, node(parser, name)));
      }
      return Node.map(location, entries);
    }
    Node.Kind kind =
        token == JsonToken.VALUE_NULL
            ? Node.Kind.NULL
            : token.isBoolean()
                ? Node.Kind.BOOLEAN
                : token.isNumeric() ? Node.Kind.NUMBER : Node.Kind.TEXT;
    return Node.scalar(location, kind, parser.getText());
  }
}
