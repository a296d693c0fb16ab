package dev.weir.lake.iceberg;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.Row;
import dev.weir.core.origin.Load;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.StoredSchema;
import dev.weir.core.sql.TableScan;
import dev.weir.core.sql.Type;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Partitions new files. The engine keeps the rows apart, and Iceberg computes the values. */
record TablePartitioning(PartitionSpec spec) {
  /** Each partition costs the engine an open file. */
  static final int MOST_IN_ONE_WRITE = 5_000;

  /** Makes new files follow the contract's partitions. Existing files keep theirs. */
  static boolean change(Transaction table, List<Load.Partition> wanted) {
    TablePartitioning now = new TablePartitioning(table.table().spec());
    Map<List<Object>, String> surplus = new HashMap<>();
    now.spec
        .fields()
        .forEach(field -> surplus.put(List.of(now.column(field), grain(field)), field.name()));
    List<Load.Partition> missing = new ArrayList<>();
    for (Load.Partition partition : wanted) {
      if (surplus.remove(List.<Object>of(partition.column(), partition.grain())) == null) {
        missing.add(partition);
      }
    }
    if (surplus.isEmpty() && missing.isEmpty()) {
      return false;
    }
    UpdatePartitionSpec update = table.updateSpec();
    surplus.values().forEach(update::removeField);
    missing.forEach(
        partition ->
            update.addField(PartitionHistory.name(table.table(), partition), term(partition)));
    update.commit();
    return true;
  }

  /** Returns a file's partition after an int among its columns has become a bigint. */
  static StructLike widened(PartitionSpec spec, StructLike partition) {
    PartitionKey key = new PartitionKey(spec, spec.schema());
    for (int i = 0; i < partition.size(); i++) {
      Object value = partition.get(i, Object.class);
      boolean isLong = spec.javaClasses()[i].equals(Long.class);
      key.set(i, isLong && value instanceof Integer narrow ? (Object) narrow.longValue() : value);
    }
    return key;
  }

  private static Term term(Load.Partition partition) {
    return switch (partition.grain()) {
      case VALUE -> Expressions.ref(partition.column());
      case DAY -> Expressions.day(partition.column());
      case MONTH -> Expressions.month(partition.column());
      case YEAR -> Expressions.year(partition.column());
    };
  }

  static Load.Grain grain(PartitionField field) {
    return field.transform().isIdentity()
        ? Load.Grain.VALUE
        : Load.Grain.valueOf(field.transform().toString().toUpperCase(Locale.ROOT));
  }

  private String column(PartitionField field) {
    return spec.schema().findColumnName(field.sourceId());
  }

  /** Returns text that is equal for the rows of one partition, and can name a folder. */
  Expr label() {
    List<Expr> values = spec.fields().stream().map(this::value).toList();
    if (values.size() == 1
        && spec.partitionType().fields().get(0).type().typeId()
            != org.apache.iceberg.types.Type.TypeID.STRING) {
      return values.get(0).cast(Type.TEXT);
    }
    List<Expr> texts = values.stream().map(value -> value.cast(Type.TEXT)).toList();
    return new Expr.Call(Fn.DIGEST, Sql.concat(texts, List.of(Sql.literal(texts.size()))));
  }

  private Expr value(PartitionField field) {
    Expr column = Sql.column(column(field));
    Expr day = column.cast(Type.DATE);
    return switch (grain(field)) {
      case VALUE -> column;
      case DAY -> day;
      case MONTH -> day.cast(Type.TEXT).without("-[0-9]{2}$");
      case YEAR -> day.cast(Type.TEXT).without("-[0-9]{2}-[0-9]{2}$");
    };
  }

  void requireFew(Relation rows, Engine engine) {
    Relation labels = rows.select(Sql.aggregate(Agg.COUNT_DISTINCT, label()).as("n"));
    long count = engine.rows(labels).get(0).count("n");
    if (count > MOST_IN_ONE_WRITE) {
      throw WeirException.invalid(
          "partition_by divides these rows into %s, and the limit is %s. Choose fewer or coarser"
              + " ones, such as month(COLUMN).",
          Plural.of(count, "partition"), Plural.number(MOST_IN_ONE_WRITE));
    }
  }

  /** Returns each file's partition. Readers trust it, so it is computed from the file's rows. */
  List<StructLike> of(List<Path> files, StoredSchema stored, Engine engine) {
    List<Select.Item> items = new ArrayList<>(List.of(Sql.min(Position.VALUE).as(Position.COLUMN)));
    for (PartitionField field : spec.fields()) {
      Expr column = Sql.column(column(field));
      items.add(Sql.min(column).as("low" + field.fieldId()));
      items.add(Sql.max(column).as("high" + field.fieldId()));
      items.add(Sql.countIf(column.isNull()).as("nulls" + field.fieldId()));
    }
    List<String> paths = files.stream().map(Path::toString).toList();
    Relation byFile =
        TableScan.of(stored, paths, true, TableScan.Storage.LOCAL)
            .select(items)
            .groupBy(List.of(Position.FILE_INDEX))
            .orderBy(List.of(Position.VALUE));
    return engine.rows(byFile).stream().map(this::partition).toList();
  }

  private StructLike partition(Row file) {
    PartitionKey key = new PartitionKey(spec, spec.schema());
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      Object low = transformed(field, file.get("low" + field.fieldId()));
      if (!Objects.equals(low, transformed(field, file.get("high" + field.fieldId())))
          || (low != null && file.count("nulls" + field.fieldId()) > 0)) {
        throw WeirException.couldNotRun(
            "rows of several partitions of "
                + column(field)
                + " were written to one file. This is a fault in Weir; please report it.");
      }
      key.set(i, low);
    }
    return key;
  }

  @SuppressWarnings("unchecked") // The value is in the form that Iceberg has for the source's type.
  private @Nullable Object transformed(PartitionField field, @Nullable Object value) {
    org.apache.iceberg.types.Type type = spec.schema().findType(field.sourceId());
    return value == null
        ? null
        : ((Transform<Object, Object>) field.transform()).bind(type).apply(internal(value, type));
  }

  private static Object internal(Object value, org.apache.iceberg.types.Type type) {
    return switch (type.typeId()) {
      case INTEGER -> ((Number) value).intValue();
      case DECIMAL -> new BigDecimal(value.toString()).setScale(((Types.DecimalType) type).scale());
      case DATE -> DateTimeUtil.daysFromDate((LocalDate) value);
      case TIMESTAMP ->
          value instanceof OffsetDateTime time
              ? DateTimeUtil.microsFromTimestamptz(time)
              : DateTimeUtil.microsFromTimestamp((LocalDateTime) value);
      default -> value;
    };
  }
}
