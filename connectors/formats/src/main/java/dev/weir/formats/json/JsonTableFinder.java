package dev.weir.formats.json;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.formats.RecordLookalikes;
import dev.weir.formats.json.JsonLayout.Orientation;
import dev.weir.formats.json.JsonOutline.Kind;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Tells whether an object or an array is a whole table in another form than an array of objects,
 * such as pandas writes. The contract decides where it can, and otherwise the keys and values do.
 */
final class JsonTableFinder {
  private static final Set<String> ROWS_KEYS = Set.of("data", "rows", "values", "records");
  private static final String AS_RECORDS =
      "Have it sent as an array of objects, as pandas writes with orient='records'";

  private final ReadOptions options;
  private final ExpectedColumns expected;

  JsonTableFinder(ReadOptions options) {
    this.options = options;
    this.expected = options.expected();
  }

  /** Returns nothing for one record, an envelope or an array of objects. */
  Optional<JsonLayout> find(JsonOutline part) {
    if (part.isArray) {
      return part.isRows() ? Optional.of(rows(part)) : Optional.empty();
    }
    return described(part)
        .or(() -> series(part))
        .or(() -> isDeclaredRecord(part) ? Optional.empty() : bare(part));
  }

  /** Finds rows beside a description of their columns, as in orient='split' and orient='table'. */
  Optional<JsonLayout> described(JsonOutline object) {
    List<JsonOutline> arrays = List.copyOf(object.arrays.values());
    List<JsonOutline> bodies =
        Lists.filter(arrays, array -> ROWS_KEYS.contains(array.ownKey().toLowerCase(Locale.ROOT)));
    if (bodies.size() != 1) {
      return Optional.empty();
    }
    JsonOutline body = bodies.get(0);
    if (object.keys.equals(Set.of("schema", "data"))
        && object.innerKeys.contains("fields")
        && !body.isRows()) {
      boolean hasIndex = object.innerKeys.contains("primaryKey") && body.index.count() == body.size;
      List<String> columns =
          body.keys.stream().filter(key -> !hasIndex || !key.equals(JsonOutline.INDEX)).toList();
      return Optional.of(
          JsonLayout.of(Orientation.RECORDS, body.path, columns, hasIndex ? body.index : null));
    }
    List<JsonOutline> headers = Lists.filter(arrays, JsonOutline::isHeader);
    if (headers.size() != 1
        || (body.size > 0 && (!body.kinds.contains(Kind.ARRAY) || body.kinds.contains(Kind.OBJECT)))
        || matches(object.keys) > matches(headers.get(0).names)
        || arrays.stream()
            .anyMatch(other -> other.hasObjects && !other.isHeader() && !other.equals(body))) {
      return Optional.empty();
    }
    JsonOutline header = headers.get(0);
    JsonOutline index = object.arrays.get(JsonOutline.INDEX);
    if (header.names.size() != header.size || (index != null && index.size != body.size)) {
      return Optional.of(
          JsonLayout.unclear(
              body.path,
              header.names,
              "the JSON has rows beside their columns, as pandas writes with orient='split', but a"
                  + " column has no single name, or the index is not as long as the rows. "
                  + AS_RECORDS
                  + ".",
              List.of()));
    }
    return Optional.of(
        JsonLayout.of(
            Orientation.ROWS, body.path, header.names, index == null ? null : index.index));
  }

  private Optional<JsonLayout> series(JsonOutline object) {
    boolean isSeries =
        (object.first == null && object.size > 1 && object.index.areRowNumbers())
            || (object.keys.equals(Set.of("name", "index", "data")) && object.arrays.size() == 2);
    return isSeries && matches(object.keys) < 2
        ? Optional.of(
            unclear(
                object,
                "the JSON has one value for each row number, as pandas writes a Series, and so"
                    + " names no column. "
                    + AS_RECORDS))
        : Optional.empty();
  }

  private JsonLayout rows(JsonOutline array) {
    List<String> first = array.names;
    if (options.layout().isHeaderless()) {
      return JsonLayout.of(
          Orientation.ROWS,
          array.path,
          expected.all().isEmpty() ? byPlace(first) : expected.names(),
          null);
    }
    boolean hasOnlyNames = array.firstRowKinds.equals(Set.of(Kind.TEXT));
    if (matches(first) >= Math.max(1, Math.min(2, expected.all().size()))
        || (hasOnlyNames && array.hasValuesBelow)) {
      return JsonLayout.of(Orientation.ROWS_UNDER_HEADER, array.path, first, null);
    }
    if (expected.all().isEmpty() && !hasOnlyNames && !array.firstRowKinds.contains(Kind.TEXT)) {
      return JsonLayout.of(Orientation.ROWS, array.path, byPlace(first), null);
    }
    return JsonLayout.unclear(
        array.path,
        List.of(),
        "the records are arrays, as pandas writes with orient='values', and the first is not"
            + " clearly a header. Set `header: false` if it is a record, with its values in the"
            + " order of the columns. Otherwise declare the columns that it names.",
        List.of(
            ContractEdit.ofFrom("header", false)
                .onlyIf("the values are in the order of the columns")));
  }

  private static List<String> byPlace(List<String> values) {
    return IntStream.range(0, values.size()).mapToObj(Names::byPlace).toList();
  }

  /** Whether the contract takes members for lists or structs, and none for a single value. */
  private boolean isDeclaredRecord(JsonOutline object) {
    List<Type> types = typesOf(object.keys);
    // A check names a nested value by its path.
    boolean isNested =
        types.stream().anyMatch(Type::isNested)
            || expected.names().stream()
                .anyMatch(
                    name ->
                        expected.find(name).orElseThrow().type() == null
                            && object.keys.stream()
                                .anyMatch(
                                    key ->
                                        name.startsWith(key + ".") || name.startsWith(key + "[")));
    return isNested
        && types.stream()
            .allMatch(type -> type.isNested() || (type.isText() && !hasRowNumbers(object)));
  }

  private static boolean hasRowNumbers(JsonOutline object) {
    return object.first != null
        && !object.first.isArray
        && object.first.size > 0
        && object.first.index.includeZero();
  }

  private Optional<JsonLayout> bare(JsonOutline object) {
    JsonOutline first = object.first;
    if (first == null) {
      return Optional.empty();
    }
    if (object.hasOnly(Kind.OBJECT)) {
      return matches(object.innerKeys) > matches(object.keys)
          ? expectedMembers(object)
          : matches(object.keys) > 0 ? expectedColumns(object, first) : unexpected(object, first);
    }
    return arrayColumns(object, first);
  }

  private Optional<JsonLayout> arrayColumns(JsonOutline object, JsonOutline first) {
    int matched = matches(object.keys);
    List<JsonOutline> arrays = List.copyOf(object.arrays.values());
    if (arrays.stream()
        .anyMatch(
            array ->
                (array.hasObjects || array.isRows())
                    && (matched == 0 || matches(array.keys) >= matched))) {
      boolean mayBeColumns =
          expected.all().isEmpty()
              && object.hasOnly(Kind.ARRAY)
              && object.membersAlike
              && first.size > 1
              && arrays.stream().anyMatch(array -> !array.hasObjects && !array.isRows());
      return mayBeColumns
          ? Optional.of(
              unclear(
                  object,
                  "the JSON has arrays of one length, which could be the columns of a table, or one"
                      + " of them could hold the records. Declare the columns, or set `record` to"
                      + " that array"))
          : Optional.empty();
    }
    if (object.hasOnly(Kind.ARRAY) && object.membersAlike) {
      boolean isTable =
          matched > 0 || first.size > 0 || (expected.all().isEmpty() && object.size > 1);
      return Optional.of(JsonLayout.of(Orientation.COLUMNS, object.path, object.keys, null))
          .filter(unused -> isTable);
    }
    boolean isMeantAsTable =
        matched > 1 && matches(object.columnKeys) == matched && !typesOf(object.keys).isEmpty();
    return isMeantAsTable
        ? Optional.of(
            unclear(
                object,
                "the JSON has a member for each column, but their lengths differ or other members"
                    + " stand beside them. "
                    + AS_RECORDS))
        : Optional.empty();
  }

  /** The members of an envelope have no ids, and only one of them has the columns. */
  private Optional<JsonLayout> expectedMembers(JsonOutline object) {
    boolean areRecords =
        object.size > 1
            && 2 * matches(object.commonKeys) > matches(object.innerKeys)
            && !Set.of(Kind.ARRAY, Kind.OBJECT).containsAll(object.innerKinds);
    return areRecords || object.index.mayBeIds()
        ? Optional.of(JsonLayout.members(object))
        : Optional.empty();
  }

  /** Decides on an object of objects whose own keys are expected columns. */
  private Optional<JsonLayout> expectedColumns(JsonOutline object, JsonOutline first) {
    boolean isTable =
        first.index.areValues()
            || expected.find(JsonOutline.INDEX).isPresent()
            || typesOf(object.keys).stream().anyMatch(type -> !type.isText() && !type.isNested());
    if (!object.membersAlike) {
      return isTable && first.size > 0
          ? Optional.of(
              unclear(
                  object,
                  "the JSON has an object for each column, as pandas writes with orient='columns',"
                      + " but their keys differ or are in another order. "
                      + AS_RECORDS))
          : Optional.empty();
    }
    if (isTable || hasColumnsOfOneKind(object)) {
      return Optional.of(columns(object, first));
    }
    return object.size > 1 ? Optional.of(undecided(object)) : Optional.empty();
  }

  /** Decides on an object of objects of which the contract says nothing. */
  private Optional<JsonLayout> unexpected(JsonOutline object, JsonOutline first) {
    boolean mayBeColumns =
        object.membersAlike && (first.size > 0 || (object.size > 1 && expected.all().isEmpty()));
    boolean innerCounts = mayBeColumns && first.index.areRowNumbers();
    boolean outerCounts = object.index.areRowNumbers();
    boolean innerValues = mayBeColumns && first.index.areValues();
    if (innerCounts != outerCounts) {
      return Optional.of(innerCounts ? columns(object, first) : JsonLayout.members(object));
    }
    if (innerValues != object.index.areValues()) {
      return Optional.of(innerValues ? columns(object, first) : JsonLayout.members(object));
    }
    if (object.size == 1) {
      return Optional.empty();
    }
    if (mayBeColumns && hasColumnsOfOneKind(object)) {
      return Optional.of(columns(object, first));
    }
    if (object.index.mayBeIds()
        && !object.commonKeys.isEmpty()
        && (object.hasMixedMember || !object.membersAlike)) {
      return Optional.of(JsonLayout.members(object));
    }
    return mayBeColumns ? Optional.of(undecided(object)) : Optional.empty();
  }

  /** Records with the same keys would not each have values of one kind, and of different ones. */
  private static boolean hasColumnsOfOneKind(JsonOutline object) {
    return !object.hasMixedMember && object.innerKinds.size() > 1;
  }

  private static JsonLayout columns(JsonOutline object, JsonOutline first) {
    return JsonLayout.of(Orientation.COLUMNS, object.path, object.keys, first.index);
  }

  private static JsonLayout undecided(JsonOutline object) {
    return unclear(
        object,
        "the JSON is an object of objects with the same keys, so it could be one record, or a table"
            + " as pandas writes with orient='columns' or 'index'. If each member is a column,"
            + " declare those and `index`. Set `record` to * if each is a record",
        ContractEdit.ofFrom("record", "*").onlyIf("each member is a record"));
  }

  private static JsonLayout unclear(JsonOutline object, String problem, ContractEdit... edits) {
    ContractEdit whole =
        ContractEdit.ofFrom("record", "$").onlyIf("the whole object is one record");
    return JsonLayout.unclear(
        object.path,
        object.keys,
        problem
            + (object.path.isEmpty()
                ? ", or set `record` to $ if the whole object is one record."
                : "."),
        object.path.isEmpty() ? Sql.concat(List.of(edits), List.of(whole)) : List.of());
  }

  private List<Type> typesOf(Collection<String> keys) {
    return RecordLookalikes.found(keys, expected).stream()
        .map(ExpectedColumn::type)
        .filter(Objects::nonNull)
        .toList();
  }

  private int matches(Collection<String> keys) {
    return RecordLookalikes.found(keys, expected).size();
  }
}
