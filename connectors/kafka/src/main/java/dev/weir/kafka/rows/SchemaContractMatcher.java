package dev.weir.kafka.rows;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.OnFail;
import dev.weir.core.contract.Contract;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import dev.weir.formats.debezium.RowSchema;
import dev.weir.kafka.decode.MessageDecoder;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares a registry's schema with a contract, before any message of it is read. */
final class SchemaContractMatcher {
  private final Contract contract;
  private final TargetTable target;
  private final List<String> problems = new ArrayList<>();

  private SchemaContractMatcher(Contract contract, TargetTable target) {
    this.contract = contract;
    this.target = target;
  }

  /**
   * Returns the columns that the schema lacks and that may be null, as those of an older version.
   *
   * @throws WeirException with {@code DATA_FAILED} if it does not fit
   */
  static List<String> verify(
      String id, MessageDecoder codec, Contract contract, TargetTable target) {
    SchemaContractMatcher fit = new SchemaContractMatcher(contract, target);
    List<String> lacking = new ArrayList<>(target.columns());
    lacking.removeAll(TargetTable.ENVELOPE);
    RowSchema encodings = codec.encodings(false);
    for (Field field : codec.fields().fields()) {
      String column = target.columnOf(field.name()).orElse(null);
      if (column == null) {
        fit.undeclared(field.name(), target.columns());
      } else {
        lacking.remove(column);
        contract
            .column(column)
            .filter(unused -> target.decoding(field.name(), encodings).isEmpty())
            .ifPresent(
                spec ->
                    fit.compare(field.name(), field.type(), spec.type(), spec.spelling() != null));
      }
    }
    if (codec.isJson()) {
      // JSON messages may have properties that their schema does not list.
      lacking.clear();
    }
    lacking.stream()
        .filter(fit::isRequired)
        .forEach(
            column -> fit.problems.add("it has no field '" + column + "', which must not be null"));
    fit.requireNoProblems(id);
    return lacking;
  }

  /** Compares the names of the row inside change events. Its values are judged one by one. */
  static void verifyEvents(String id, MessageDecoder codec, Contract contract, TargetTable target) {
    SchemaContractMatcher fit = new SchemaContractMatcher(contract, target);
    RowSchema.rowIn(codec.fields()).stream()
        .filter(field -> !target.key().isEmpty() && target.events().find(field.name()).isEmpty())
        .forEach(field -> fit.undeclared(field.name(), target.columns()));
    fit.requireNoProblems(id);
  }

  private void requireNoProblems(String id) {
    if (!problems.isEmpty()) {
      throw WeirException.badData(
          "schema " + id + " does not fit the contract: " + String.join("; ", problems) + ".");
    }
  }

  private boolean isRequired(String column) {
    return contract.load().key().contains(column)
        || target.required().contains(column)
        || column.equals(contract.load().watermark())
        || contract.checks().stream()
            .filter(check -> check.type().name().equals("not_null") && check.where() == null)
            .anyMatch(
                check -> check.onFail() != OnFail.WARN && check.columns().equals(List.of(column)));
  }

  private void undeclared(String field, List<String> known) {
    if (target.extra() == Contract.ExtraColumns.BLOCK) {
      String hint =
          Names.nearest(field, known).map(near -> "the nearest is '" + near + "'; ").orElse("");
      refuse(field, "not declared (" + hint + "declare it, or set extra_columns: ignore)");
    }
  }

  private void refuse(String field, String what) {
    problems.add("its field '" + field + "' is " + what);
  }

  private void compare(String field, Type given, @Nullable Type wanted, boolean isSpelled) {
    if (wanted == null || wanted.isText() || given.equals(MessageDecoder.ANY)) {
      return;
    }
    if (given.kind() == Type.Kind.LIST && wanted.kind() == Type.Kind.LIST) {
      compare(field, given.element(), wanted.element(), isSpelled);
    } else if (given.kind() == Type.Kind.STRUCT && wanted.kind() == Type.Kind.STRUCT) {
      Schema members = new Schema(wanted.members());
      for (Field member : given.members()) {
        String path = field + "." + member.name();
        TargetTable.match(member.name(), members.names())
            .flatMap(members::find)
            .ifPresentOrElse(
                own -> compare(path, member.type(), own.type(), isSpelled),
                () -> refuse(path, "not declared in that struct"));
      }
    } else if (!converts(given, wanted, isSpelled)) {
      String hint =
          given.isText() && !wanted.isNested()
              ? " (if that text spells one, say how with 'parse')"
              : given.isNumber() && wanted.isTime()
                  ? " (if it counts from 1970, give its unit, as in parse: epoch_millis)"
                  : "";
      Object found = given.isNested() ? "a " + Names.of(given.kind()) : given;
      refuse(field, found + ", and the column is " + wanted + hint);
    }
  }

  /** Where only some values convert, as from bigint to int, the others are quarantined. */
  private static boolean converts(Type given, Type wanted, boolean isSpelled) {
    if (given.isNested() || wanted.isNested()) {
      return false;
    }
    return isSpelled
        || given.equals(wanted)
        || (wanted.isTime()
            && (given.isText() || (given.isTime() && wanted.kind() != Type.Kind.DATE)))
        || (given.isNumber()
            && wanted.isNumber()
            && !(wanted.isInteger() && (given.isFloating() || given.scale() > 0)));
  }

  /**
   * Spells a decoded value as the column's type wants it. Local times are in UTC, unless the column
   * has a zone.
   */
  static @Nullable Object spelled(
      @Nullable Object value, Type given, @Nullable Type wanted, boolean hasZone) {
    if (value == null || wanted == null || given.equals(wanted)) {
      return value;
    }
    if (value instanceof List<?> items && wanted.kind() == Type.Kind.LIST) {
      return items.stream()
          .map(item -> spelled(item, given.element(), wanted.element(), hasZone))
          .toList();
    }
    if (value instanceof Map<?, ?> members && wanted.kind() == Type.Kind.STRUCT) {
      Schema own = new Schema(wanted.members());
      Map<String, @Nullable Object> all = new LinkedHashMap<>();
      for (Field member : given.members()) {
        Field field =
            TargetTable.match(member.name(), own.names()).flatMap(own::find).orElse(member);
        all.put(
            field.name(),
            spelled(members.get(member.name()), member.type(), field.type(), hasZone));
      }
      return all;
    }
    if (value instanceof String text && given.isTime() && wanted.isTime()) {
      String local = text.replace("+00", "") + (given.kind() == Type.Kind.DATE ? " 00:00:00" : "");
      return wanted.kind() == Type.Kind.TIMESTAMPTZ && (!hasZone || text.endsWith("+00"))
          ? local + "+00"
          : local;
    }
    return value instanceof String text
            && given.isFloating()
            && wanted.isExact()
            && text.contains("E")
        ? new BigDecimal(text).toPlainString()
        : value;
  }
}
