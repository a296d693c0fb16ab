package dev.weir.core.gate;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.PathColumns;
import dev.weir.core.input.Records;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordErrors;
import dev.weir.core.typing.RecordTyper;
import dev.weir.core.typing.SpellingMemory;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Fills columns from the paths of a batch's files. Each text is typed once, not for each record.
 */
final class PathValues {
  /**
   * An engine takes long to plan a choice among this many files, and would plan it for each query.
   */
  private static final int MANY_FILES = 200;

  /** With fewer rows in a file, copying them once costs less than that planning. */
  private static final int FEW_ROWS_PER_FILE = 2_000;

  private final EngineSession session;
  private final Contract contract;
  private final ReadContext context;
  private final List<Map<String, PathColumns.Value>> byFile;
  private final List<String> problems = new ArrayList<>();
  private final List<ColumnName> quoted = new ArrayList<>();
  private final List<RecordTyper.Typed> conversions = new ArrayList<>();

  /**
   * Holds what the texts of one column give.
   *
   * @param values by text, without those that do not convert
   * @param reasons by text, why it does not convert
   */
  private record Typed(
      Type type,
      Map<String, Expr> values,
      Map<String, String> reasons,
      RecordTyper.Typed conversion) {}

  PathValues(
      EngineSession session,
      Contract contract,
      ReadContext context,
      List<Map<String, PathColumns.Value>> byFile) {
    this.session = session;
    this.contract = contract;
    this.context = context;
    this.byFile = byFile;
  }

  /** Returns what the path of each file says of the columns that take a value of their own. */
  static List<Map<String, PathColumns.Value>> of(Contract contract, List<DataFile> files) {
    PathColumns columns = contract.pathColumns();
    return Lists.map(
        files,
        file -> {
          Map<String, PathColumns.Value> values = new LinkedHashMap<>(columns.of(file));
          values
              .keySet()
              .removeIf(name -> contract.column(name).filter(ColumnSpec::isDerived).isPresent());
          return values;
        });
  }

  /** Adds the columns, given a way to tell which files have one among their own. */
  TypedRows addTo(TypedRows delivered, Function<String, BitSet> filesWith) {
    TypedRows rows = delivered;
    for (String name :
        byFile.stream().flatMap(values -> values.keySet().stream()).distinct().toList()) {
      rows = add(rows, name, filesWith.apply(name));
    }
    if (byFile.size() < MANY_FILES
        || rows.equals(delivered)
        || session.engine().count(delivered.rows()) > (long) byFile.size() * FEW_ROWS_PER_FILE) {
      return rows;
    }
    return rows.after(session.materialize(rows.rows()).rows(), RecordErrors.NONE, 0);
  }

  private TypedRows add(TypedRows rows, String name, BitSet filesWith) {
    // A file's own column outranks a folder that no pattern asks for, such as day= beside a time.
    Map<Integer, Optional<String>> given = new TreeMap<>();
    for (int file = 0; file < byFile.size(); file++) {
      PathColumns.Value value = byFile.get(file).get(name);
      if (value != null && (value.isPlaceholder() || !filesWith.get(file))) {
        given.put(file, Optional.ofNullable(value.text()));
      }
    }
    if (given.isEmpty()) {
      return rows;
    }
    List<String> texts = given.values().stream().flatMap(Optional::stream).distinct().toList();
    Typed typed = type(name, texts, rows.schema(), filesWith.isEmpty());
    List<Expr> values =
        new ArrayList<>(Collections.nCopies(byFile.size(), Sql.NULL.cast(typed.type())));
    for (Map.Entry<Integer, Optional<String>> file : given.entrySet()) {
      String text = file.getValue().orElse(null);
      Expr value = text == null ? values.get(file.getKey()) : typed.values().get(text);
      if (value == null) {
        problems.add(
            "the path of %s gives '%s' for %s, which is %s"
                .formatted(
                    context.files().get(file.getKey()).name(),
                    text,
                    name,
                    typed.reasons().get(text)));
        quoted.add(new ColumnName(contract.table(), name));
        return rows.without(List.of(name));
      }
      values.set(file.getKey(), value);
    }
    conversions.add(typed.conversion());
    Field field = new Field(name, typed.type());
    Expr inPath = ofFile(values);
    if (filesWith.isEmpty()) {
      return rows.with(field, inPath);
    }
    Expr own = Sql.column(name);
    var differs =
        new RecordErrors.Cause(
            own.ne(inPath), name, own, "not the value that the file's path gives");
    return rows.rejecting(session, List.of(differs)).with(field, own.orElse(inPath));
  }

  private static Expr ofFile(List<Expr> values) {
    return Set.copyOf(values).size() == 1
        ? values.get(0)
        : Position.chooseByFile(0, values.size(), values::get);
  }

  private Typed type(String name, List<String> texts, Schema delivered, boolean isOnlySource) {
    Field field = new Field(name, Type.TEXT);
    // A file and its path need not share a spelling.
    TargetColumns targets =
        new TargetColumns(
            session,
            contract,
            recordsOf(name, unpadded(name, texts, delivered)),
            isOnlySource ? context : context.knowing(delivered, SpellingMemory.NONE));
    targets.add(name, texts.isEmpty() ? List.of() : List.of(field));
    TargetColumns.Result result = targets.type();
    TypedRows rows = result.rows();
    Type type = rows.schema().fields().get(0).type();
    Map<String, Expr> values = new HashMap<>();
    Map<String, String> reasons = new HashMap<>();
    Function<Row, String> textOf = row -> texts.get(Position.fileIndex(row.count(Position.COLUMN)));
    for (Row row : texts.isEmpty() ? List.<Row>of() : session.engine().rows(rows.rows())) {
      Object value = row.get(name);
      if (value == null || value instanceof BigDecimal || new Expr.Literal(value).type() != null) {
        values.put(textOf.apply(row), new Expr.Literal(value).cast(type));
      } else {
        reasons.put(textOf.apply(row), "not a number, a time, a boolean or text");
      }
    }
    for (Row row : rows.rejected() == 0 ? List.<Row>of() : session.engine().rows(rows.rejects())) {
      Object error = ((List<?>) requireNonNull(row.get(RecordErrors.COLUMN))).get(0);
      reasons.put(textOf.apply(row), String.valueOf(((Map<?, ?>) error).get("reason")));
    }
    return new Typed(type, values, reasons, result.conversion());
  }

  /** Paths pad their numbers so that they sort, as in {@code month=03}. */
  private List<String> unpadded(String name, List<String> texts, Schema delivered) {
    boolean isNumber =
        contract
            .column(name)
            .map(ColumnSpec::type)
            .or(() -> delivered.find(name).map(Field::type))
            .or(() -> context.knownType(name))
            .filter(Type::isNumber)
            .isPresent();
    return isNumber ? Lists.map(texts, text -> text.replaceFirst("^0+(?=[0-9])", "")) : texts;
  }

  /** Makes one record of each text, with its index in place of a file's. */
  private Records recordsOf(String name, List<String> texts) {
    Relation oneRow = Position.NONE.select(Sql.COUNT_ROWS.as("n"));
    int count = Math.max(1, texts.size());
    List<Expr> positions =
        IntStream.range(0, count)
            .mapToObj(index -> Sql.literal(Position.of(index, 1)).cast(Type.BIGINT))
            .toList();
    Expr text = texts.isEmpty() ? Sql.NULL.cast(Type.TEXT) : Position.byFile(0, count, texts::get);
    Relation rows =
        oneRow
            .select(Sql.call(Fn.EXPLODE, new Expr.Call(Fn.LIST, positions)).as(Position.COLUMN))
            .select(Position.ITEM, text.as(name));
    return new Records(
        count < MANY_FILES ? rows : session.materialize(rows).rows(),
        Records.textColumns(List.of(name)),
        count,
        Records.NONE_MALFORMED,
        0,
        true,
        List.of(),
        unused -> Records.NONE_MALFORMED,
        Map.of());
  }

  /** Says how the texts were read that have filled a column. */
  List<RecordTyper.Typed> conversions() {
    return conversions;
  }

  Optional<CheckResult> failure() {
    return problems.isEmpty()
        ? Optional.empty()
        : Optional.of(
            CheckResult.builtIn(
                    "path",
                    "a file's path must give its columns valid values",
                    Status.FAILED,
                    String.join("; ", problems) + " (rename the file, or set the column's 'parse')")
                .from(Map.of(CheckResult.FINDING, quoted)));
  }
}
