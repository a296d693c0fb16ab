package dev.weir.core.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordErrors;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Knows the text that Debezium sends in place of a large value which an update left unchanged and
 * the database did not log.
 */
public final class UnavailableValue {
  private static final String PLACEHOLDER = "__debezium_unavailable_value";

  /** In a list of numbers, each number is one of the placeholder's bytes. */
  private static final List<String> BYTES = PLACEHOLDER.chars().mapToObj(String::valueOf).toList();

  /** The placeholder as text, in a binary column by each mode, and in a list of UUIDs. */
  private static final List<String> SPELLINGS =
      List.of(
          PLACEHOLDER,
          Base64.getEncoder().encodeToString(PLACEHOLDER.getBytes(UTF_8)),
          HexFormat.of().formatHex(PLACEHOLDER.getBytes(UTF_8)),
          UUID.nameUUIDFromBytes(PLACEHOLDER.getBytes(UTF_8)).toString());

  public static final String REASON =
      "Debezium's placeholder for a value that the database did not log (in PostgreSQL, give the"
          + " table REPLICA IDENTITY FULL)";

  private UnavailableValue() {}

  /** Returns the errors of the rows that hold the placeholder. */
  static List<RecordErrors.Cause> causes(Schema schema) {
    List<RecordErrors.Cause> causes = new ArrayList<>();
    String pattern =
        "(?:[\\[{].*)?(?:%s|%s)(?:.*[\\]}])?"
            .formatted(String.join("|", SPELLINGS), String.join(",", BYTES));
    for (Field field : schema.fields()) {
      Expr value = Sql.column(field.name());
      if (field.type().isText() || field.type().isNested()) {
        Expr text = field.type().isText() ? value : Sql.call(Fn.TO_JSON, value).cast(Type.TEXT);
        causes.add(
            new RecordErrors.Cause(text.fullMatch(pattern).isTrue(), field.name(), text, REASON));
      }
    }
    return causes;
  }

  /** Tells whether a value of an event is the placeholder, in the form that its type gives it. */
  public static boolean isIn(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.size() == BYTES.size()
          ? items.stream().map(String::valueOf).toList().equals(BYTES)
          : items.size() == 1 && isIn(items.get(0));
    }
    if (value instanceof Map<?, ?> members) {
      return members.containsValue(PLACEHOLDER);
    }
    // An hstore comes as the JSON text of a map.
    return value instanceof String text
        && (SPELLINGS.contains(text) || text.startsWith("{\"" + PLACEHOLDER + "\":"));
  }
}
