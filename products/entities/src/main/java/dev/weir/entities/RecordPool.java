package dev.weir.entities;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.config.Node;
import dev.weir.core.engine.Engine;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.HidingReason;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.entities.values.EncodedColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the records of all inputs under one set of columns. They are numbered in the order of their
 * ids, so nothing that follows depends on the order in which they came.
 */
final class RecordPool {
  static final String SOURCE = Position.RESERVED_PREFIX + "source";
  static final String ID = Position.RESERVED_PREFIX + "id";
  static final int UNKNOWN = -1;
  static final int AMBIGUOUS = -2;

  /** Its rows have {@link #SOURCE} and {@link #ID} beside the columns of its schema. */
  final Dataset data;

  final String[] ids;
  final EncodedColumn sources;

  final List<EncodedColumn> columns = new ArrayList<>();

  /** If ids repeat, an id alone does not tell which record is meant. */
  final boolean idsRepeat;

  /** Each name that an input has for a column maps to the pool's name for it. */
  private final Map<String, String> aliases = new LinkedHashMap<>();

  RecordPool(Engine engine, List<EntityInput> inputs, @Nullable Node source) {
    data = union(ColumnSynonyms.withWholeBirthDates(inputs), source, aliases);
    List<String> names = Sql.concat(List.of(SOURCE), data.schema().names());
    List<EncodedColumn.Builder> builders =
        new ArrayList<>(names.stream().map(name -> new EncodedColumn.Builder()).toList());
    List<String> arrived = new ArrayList<>();
    engine.query(
        data.rows()
            .select(
                Sql.concat(names, List.of(ID)).stream()
                    .map(name -> Sql.column(name).cast(Type.TEXT).as(name))
                    .toList()),
        row -> {
          for (int i = 0; i < names.size(); i++) {
            builders.get(i).add((String) row.values().get(i));
          }
          arrived.add(Objects.requireNonNullElse((String) row.get(ID), ""));
        });
    EncodedColumn unsorted = builders.remove(0).build(SOURCE);
    int[] order =
        IntStream.range(0, arrived.size())
            .boxed()
            .sorted(Comparator.comparing(arrived::get).thenComparing(unsorted::get))
            .mapToInt(Integer::intValue)
            .toArray();
    ids = Arrays.stream(order).mapToObj(arrived::get).toArray(String[]::new);
    sources = unsorted.reordered(order);
    data.schema()
        .names()
        .forEach(name -> columns.add(builders.remove(0).build(name).reordered(order)));
    requireSoundIds(inputs);
    idsRepeat = IntStream.range(1, ids.length).anyMatch(i -> ids[i].equals(ids[i - 1]));
  }

  private static Dataset union(
      List<EntityInput> inputs, @Nullable Node source, Map<String, String> aliases) {
    Map<String, Field> fields = new LinkedHashMap<>();
    Map<String, HidingReason> hidden = new HashMap<>();
    Map<String, Set<ColumnName>> lineage = new HashMap<>();
    List<Map<String, Expr>> values = new ArrayList<>();
    for (EntityInput input : inputs) {
      Map<String, Expr> own = new HashMap<>();
      String sourceColumn =
          source == null ? null : EntityRules.column(source, input.data().schema().names());
      own.put(SOURCE, Sql.literal(input.name()));
      List<String> earlier = List.copyOf(fields.keySet());
      List<String> delivered = input.data().schema().names();
      for (Field field : input.data().schema().fields()) {
        Expr value = Sql.column(field.name());
        String name =
            EntityRules.find(field.name(), earlier)
                .or(() -> ColumnSynonyms.synonym(field.name(), delivered, earlier))
                .filter(found -> !own.containsKey(found) && !delivered.contains(found))
                .orElse(field.name());
        if (field.name().equals(input.id())) {
          name = ID;
        } else if (field.name().equals(sourceColumn)) {
          name = SOURCE;
        } else {
          fields.merge(name, new Field(name, field.type()), Field::holdingAlso);
          aliases.putIfAbsent(field.name(), name);
        }
        own.put(name, value);
        hidden.computeIfAbsent(name, unused -> input.data().hidden().get(field.name()));
        Set<ColumnName> itself = Set.of(new ColumnName(input.name(), field.name()));
        lineage
            .computeIfAbsent(name, unused -> new HashSet<>())
            .addAll(input.data().lineage().getOrDefault(field.name(), itself));
      }
      values.add(own);
    }
    List<Field> all =
        Sql.concat(
            List.of(new Field(SOURCE, Type.TEXT), new Field(ID, Type.TEXT)),
            List.copyOf(fields.values()));
    List<Relation> parts = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      Map<String, Expr> own = values.get(i);
      List<Select.Item> items =
          all.stream()
              .map(one -> own.getOrDefault(one.name(), Sql.NULL).cast(one.type()).as(one.name()))
              .toList();
      parts.add(inputs.get(i).data().rows().select(items));
    }
    return new Dataset(Sql.union(parts), new Schema(List.copyOf(fields.values())), hidden, lineage);
  }

  private void requireSoundIds(List<EntityInput> inputs) {
    String column =
        inputs.stream()
            .map(input -> "'" + input.id() + "'")
            .distinct()
            .collect(Collectors.joining(" or "));
    long empty = Arrays.stream(ids).filter(String::isBlank).count();
    if (empty > 0) {
      String found = column + " is empty in " + Plural.of(empty, "record");
      throw WeirException.badData(found + ". Give each record an id, or name another column.");
    }
    long unplaced =
        Arrays.stream(sources.codes()).filter(code -> code == EncodedColumn.MISSING).count();
    if (unplaced > 0) {
      throw WeirException.badData(
          "The source is empty in " + Plural.of(unplaced, "record") + ". Give each record one.");
    }
    int[] repeats =
        IntStream.range(1, ids.length)
            .filter(i -> ids[i].equals(ids[i - 1]) && sources.codes()[i] == sources.codes()[i - 1])
            .toArray();
    if (repeats.length > 0) {
      String example =
          data.sensitive().isEmpty()
              ? ", such as '" + ids[repeats[0]] + "' in " + sources.get(repeats[0])
              : "";
      String found = column + " repeats an earlier id in " + Plural.of(repeats.length, "record");
      String message = found + example + ". Each record of a source needs its own.";
      throw example.isEmpty() ? WeirException.badData(message) : WeirException.quotingData(message);
    }
  }

  int size() {
    return ids.length;
  }

  EncodedColumn column(Node name) {
    List<String> names = data.schema().names();
    String found = EntityRules.column(name, List.copyOf(aliases.keySet()));
    return columns.get(names.indexOf(names.contains(found) ? found : aliases.get(found)));
  }

  /** Names a record as SOURCE:ID. */
  String qualified(int record) {
    return sources.get(record) + ":" + ids[record];
  }

  /** Names a record in the shortest way that works for all records. */
  String reference(int record) {
    return idsRepeat ? qualified(record) : ids[record];
  }

  /** Finds the record that ID or SOURCE:ID names, or {@link #UNKNOWN} or {@link #AMBIGUOUS}. */
  int find(String reference) {
    int found = find(null, reference);
    for (int colon = reference.indexOf(':');
        colon >= 0 && found == UNKNOWN;
        colon = reference.indexOf(':', colon + 1)) {
      found = find(reference.substring(0, colon), reference.substring(colon + 1));
    }
    return found;
  }

  /** Finds an id in one source, or in any source if that is null. */
  int find(@Nullable String source, String id) {
    int at = Arrays.binarySearch(ids, id);
    while (at > 0 && ids[at - 1].equals(id)) {
      at--;
    }
    int found = UNKNOWN;
    for (; at >= 0 && at < ids.length && ids[at].equals(id); at++) {
      if (source == null || source.equals(sources.get(at))) {
        found = found == UNKNOWN ? at : AMBIGUOUS;
      }
    }
    return found;
  }
}
