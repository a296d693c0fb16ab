package dev.weir.core.check;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.result.HidingReason;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Points into a nested column, as {@code address.city} or {@code items[].sku} do. A column that has
 * the whole text as its name always wins, so a dot in a plain name means nothing.
 */
public record ColumnPath(String root, List<String> steps) {
  /** This step leads into each element of a list, or each entry of a map. */
  public static final String EACH = "[]";

  private static final Pattern STEP = Pattern.compile("\\[]|\\.([^.\\[]+)");

  /** Parses the text as a path, if it starts with one of the names and goes on from there. */
  public static Optional<ColumnPath> of(String text, Collection<String> names) {
    if (names.contains(text)) {
      return Optional.empty();
    }
    return names.stream()
        .filter(
            name ->
                text.startsWith(name)
                    && STEP.matcher(text.substring(name.length())).replaceAll("").isEmpty())
        .max(Comparator.comparingInt(String::length))
        .map(root -> new ColumnPath(root, stepsIn(text.substring(root.length()))));
  }

  private static List<String> stepsIn(String rest) {
    return STEP.matcher(rest)
        .results()
        .map(step -> step.group(1) == null ? EACH : step.group(1))
        .toList();
  }

  /** Returns the column that a path starts at. Any other text is returned as it is. */
  public static String rootOf(String text, Collection<String> names) {
    return of(text, names).map(ColumnPath::root).orElse(text);
  }

  /** Returns the type at the end of the path, if the column's type has such a part. */
  public Optional<Type> within(Type column) {
    Optional<Type> type = Optional.of(column);
    for (String step : steps) {
      type =
          type.filter(parent -> parent.kind() == kindFor(step))
              .flatMap(parent -> find(parent, step))
              .map(Field::type);
    }
    return type;
  }

  private static Type.Kind kindFor(String step) {
    return step.equals(EACH) ? Type.Kind.LIST : Type.Kind.STRUCT;
  }

  private static Optional<Field> find(Type parent, String step) {
    List<Field> members = parent.members();
    return step.equals(EACH) ? Optional.of(members.get(0)) : new Schema(members).find(step);
  }

  /** Adds a column for each step of the path. A step into a list makes a row of each element. */
  Dataset addTo(Dataset data, List<String> carried) {
    Dataset result = data;
    String name = root;
    for (int at = 0; at < steps.size(); at++) {
      String step = steps.get(at);
      Operand parent = MapEntries.asList(result.column(name), steps.subList(at, steps.size()));
      name += step.equals(EACH) ? EACH : "." + step;
      if (result.schema().find(name).isEmpty()) {
        Field member = member(parent, step);
        Expr value =
            step.equals(EACH)
                ? Sql.call(Fn.EXPLODE, parent.value())
                : Sql.field(parent.value(), step);
        Schema schema =
            new Schema(
                Sql.concat(result.schema().fields(), List.of(new Field(name, member.type()))));
        Relation rows =
            result.rows().isKnownEmpty() && carried.isEmpty()
                ? new Relation.Empty(schema)
                : result
                    .rows()
                    .columns(Sql.concat(result.schema().names(), carried), value.as(name));
        Map<String, HidingReason> hidden = new HashMap<>(result.hidden());
        hidden.computeIfAbsent(name, unused -> data.hidden().get(root));
        result = new Dataset(rows, schema, hidden);
      }
    }
    return result;
  }

  private static Field member(Operand parent, String step) {
    if (parent.type().kind() != kindFor(step)) {
      throw parent.mismatch(
          step.equals(EACH) ? "a list" : "a struct with the field '" + step + "'");
    }
    Field field = find(parent.type(), step).orElse(null);
    if (field == null) {
      String advice = Names.suggest(step, new Schema(parent.type().members()).names());
      throw WeirException.badData(parent.name() + " has no field '" + step + "'. " + advice);
    }
    return field;
  }
}
