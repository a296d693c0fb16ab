package dev.weir.analysis.profile;

import dev.weir.core.Names;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.InferredBatch;
import dev.weir.core.input.DataFile;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Types the columns that files spell in different ways, such as 1.5 in one and 1,5 in the next.
 * Read as one table they are text, but a run finds the spelling of each delivery by itself.
 */
final class MixedSpellingResolver {
  private MixedSpellingResolver() {}

  static Dataset resolve(
      EngineSession session, Dataset joint, List<DataFile> files, List<String> missing) {
    List<String> suspects =
        joint.schema().fields().stream()
            .filter(field -> field.type().isText() && looksTyped(session.engine(), joint, field))
            .map(Field::name)
            .toList();
    if (suspects.isEmpty()) {
      return joint;
    }
    List<Dataset> parts =
        files.stream()
            .map(
                file -> InferredBatch.of(session, List.of(file), List.of(), missing).batch().data())
            .map(part -> renamed(part, suspects))
            .toList();
    Map<String, Type> types = new LinkedHashMap<>();
    suspects.forEach(
        name -> commonType(session.engine(), parts, name).ifPresent(type -> types.put(name, type)));
    if (types.isEmpty()) {
      return joint;
    }
    List<Relation> typed = new ArrayList<>();
    for (Dataset part : parts) {
      Expr position = Position.VALUE.plus(Sql.literal(Position.of(typed.size(), 0)));
      List<Select.Item> items = new ArrayList<>(List.of(position.as(Position.COLUMN)));

      types.forEach((name, type) -> items.add(Sql.column(name).cast(type).as(name)));
      typed.add(part.rows().select(items));
    }
    List<String> position = List.of(Position.COLUMN);
    List<String> unchanged =
        joint.schema().names().stream().filter(name -> !types.containsKey(name)).toList();
    Relation others = joint.rows().columns(Sql.concat(position, unchanged));
    List<Field> fields =
        joint.schema().fields().stream()
            .map(field -> new Field(field.name(), types.getOrDefault(field.name(), field.type())))
            .toList();
    Relation rows =
        session.materialize(new Relation.LeftJoin(others, Sql.union(typed), position)).rows();
    return new Dataset(rows, new Schema(fields), joint.sensitive());
  }

  /** A file may spell its header in its own way too. */
  private static Dataset renamed(Dataset part, List<String> names) {
    List<Select.Item> items = new ArrayList<>(Sql.keep(List.of(Position.COLUMN)));
    List<Field> fields = new ArrayList<>();
    for (String name : names) {
      List<String> own = Names.matching(name, part.schema().names());
      if (!own.isEmpty()) {
        items.add(Sql.column(own.get(0)).as(name));
        fields.add(new Field(name, part.column(own.get(0)).type()));
      }
    }
    return new Dataset(part.rows().select(items), new Schema(fields));
  }

  private static boolean looksTyped(Engine engine, Dataset data, Field field) {
    Expr text = Sql.column(field.name());
    Expr isOther =
        Sql.or(Sql.not(text.fullMatch(NullMarkerDetector.TYPED)), text.fullMatch("[+].*|0[0-9]+"));
    return engine
        .rows(data.rows().columns(List.of(field.name())).filter(isOther).first(1))
        .isEmpty();
  }

  /** Finds a type only if every file with values has numbers, or every one has times. */
  private static Optional<Type> commonType(Engine engine, List<Dataset> parts, String name) {
    if (parts.stream().anyMatch(part -> part.schema().find(name).isEmpty())) {
      return Optional.empty();
    }
    Set<Type> types =
        parts.stream()
            .filter(
                part ->
                    !part.column(name).type().isText()
                        || engine.count(part.rows().where(Sql.column(name).isNotNull())) > 0)
            .map(part -> part.column(name).type())
            .collect(Collectors.toSet());
    if (types.size() == 1) {
      return types.stream().filter(type -> !type.isText()).findFirst();
    }
    if (types.equals(Set.of(Type.DATE, Type.TIMESTAMP))) {
      return Optional.of(Type.TIMESTAMP);
    }
    return types.stream().allMatch(Type::isExact)
        ? types.stream()
            .max(Comparator.comparingInt(Type::scale))
            .map(finest -> Type.decimal(Type.MAX_PRECISION, finest.scale()))
        : Optional.empty();
  }
}
