package dev.weir.duckdb;

/**
 * JSON operations that keep digits. DuckDB reads a fraction as a double, so before it sees any, the
 * number {@code 1.10} becomes the string {@code "#1.10"}, and the string {@code "a"} becomes {@code
 * "a#"}. Values are compact JSON text in that form.
 */
final class JsonSql {
  private static final String STRING = "(?:[^\"\\\\]|\\\\.)*";
  private static final String NUMBER = "-?[0-9][0-9.eE+-]*";

  private JsonSql() {}

  static String parse(String text) {
    return """
    CASE WHEN json_valid(%1$s) THEN nullif(json_extract(
      regexp_replace(%1$s, '"(%2$s)"|(%3$s)', '"\\1#\\2"', 'g'), '$')::VARCHAR, 'null') END\
    """
        .formatted(text, STRING, NUMBER);
  }

  static String elements(String json) {
    return """
    CASE WHEN starts_with(%1$s, '[') THEN list_transform(json_extract(%1$s, '$[*]'),
      lambda _weir_json: nullif(_weir_json::VARCHAR, 'null')) END\
    """
        .formatted(json);
  }

  static String keys(String json) {
    return """
    CASE WHEN starts_with(%1$s, '{') THEN list_transform([json_keys(%1$s)], lambda _weir_keys:
      CASE WHEN len(_weir_keys) = list_unique(_weir_keys)
      THEN list_transform(_weir_keys, lambda _weir_json: left(_weir_json, -1)) END)[1] END\
    """
        .formatted(json);
  }

  static String member(String json, String key) {
    String pointer = "/" + key.replace("~", "~0").replace("/", "~1") + "#";
    return "nullif(json_extract(%s, %s)::VARCHAR, 'null')"
        .formatted(json, DuckDbDialect.text(pointer));
  }

  static String text(String json) {
    return """
    CASE WHEN ends_with(%1$s, '#"') THEN left(json_extract_string(%1$s, '$'), -1)
      WHEN starts_with(%1$s, '"') THEN %1$s[3:-2]
      ELSE regexp_replace(%1$s, '"#(%3$s)"|("%2$s)#(")', '\\1\\2\\3', 'g') END\
    """
        .formatted(json, STRING, NUMBER);
  }
}
