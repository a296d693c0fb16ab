package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.List;

/**
 * Steps to the records at a path in each of a parser's values: an array's elements, or else what is
 * there.
 */
final class JsonPathCursor {
  enum Stop {
    RECORD,
    END,
    NOTHING_AT_PATH
  }

  private final JsonParser parser;
  private final List<String> path;
  private int depth;
  private boolean inArray;
  private boolean found;

  JsonPathCursor(JsonParser parser, List<String> path) {
    this.parser = parser;
    this.path = path;
  }

  /** A record must be read whole before the next step. */
  Stop next() throws IOException {
    for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
      if (inArray) {
        inArray = token != JsonToken.END_ARRAY;
        if (inArray) {
          return Stop.RECORD;
        }
      } else if (token == JsonToken.END_OBJECT) {
        if (--depth == 0 && !found) {
          return Stop.NOTHING_AT_PATH;
        }
      } else if (token == JsonToken.FIELD_NAME) {
        if (!parser.currentName().equalsIgnoreCase(path.get(depth - 1))) {
          parser.nextToken();
          parser.skipChildren();
        }
      } else if (depth == path.size()) {
        found = true;
        inArray = token == JsonToken.START_ARRAY;
        if (!inArray) {
          return Stop.RECORD;
        }
      } else {
        found &= depth > 0;
        if (token == JsonToken.START_OBJECT) {
          depth++;
        } else if (found) {
          parser.skipChildren();
        } else {
          return Stop.NOTHING_AT_PATH;
        }
      }
    }
    return Stop.END;
  }

  /** Whether the latest value had the path. */
  boolean isFound() {
    return found;
  }

  /** Whether the latest record is an element of an array. */
  boolean isInArray() {
    return inArray;
  }
}
