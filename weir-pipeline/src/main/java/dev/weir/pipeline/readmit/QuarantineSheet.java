package dev.weir.pipeline.readmit;

import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.engine.RowSink;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.input.Records;
import dev.weir.core.project.Project;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.RecordPlace;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.RecordErrors;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.Quarantine;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers {@code weir rows} without a check: writes a table's quarantine, ready to correct. */
public final class QuarantineSheet {
  static final String DELIVERY = "delivery";
  static final String LINE = "line";
  static final String FILE = "file";
  static final String PARTITION = "partition";
  static final String OFFSET = "offset";
  static final String RECORD = "record";
  static final String ERRORS = "errors";
  static final String RAW = Records.RAW;

  private QuarantineSheet() {}

  /** Hands over the records, of one delivery if that is given, and returns any notices. */
  public static List<String> execute(
      Project project, String table, @Nullable Long delivery, Function<Schema, RowSink> sinks) {
    if (project.require(table).isProduct()) {
      throw WeirException.invalid(
          "%s is a product, so its records are corrected in its inputs. Name one of its checks to"
              + " see the rows that failed it.",
          table);
    }
    try (Lake lake = Lake.require(project.settings());
        EngineSession session = project.settings().engine().open(Scratch::temporary)) {
      return write(LakeView.of(project, lake, session), table, delivery, sinks);
    }
  }

  private static List<String> write(
      LakeView view, String table, @Nullable Long number, Function<Schema, RowSink> sinks) {
    Contract contract = view.contract(table);
    Quarantine quarantine = new DraftTable(view, contract).quarantine();
    List<Long> ids =
        Lists.filter(quarantine.deliveries(), id -> number == null || id.equals(number));
    List<Delivery> deliveries = Lists.map(ids, view.lake().deliveries()::byId);
    List<String> notices = new ArrayList<>();
    if (number != null && ids.isEmpty()) {
      notices.add(table + " has no quarantined record of delivery " + number + ".");
    }
    view.lake().deliveries().open(table).stream()
        .filter(open -> open.state() == DeliveryState.BLOCKED)
        .findFirst()
        .ifPresent(
            blocked ->
                notices.add(
                    "The records of "
                        + blocked
                        + " are not in quarantine, because it is blocked. To see them, name a"
                        + " check."));
    DeliveryReader reader = new DeliveryReader(view);
    List<String> origin = new ArrayList<>(List.of(DELIVERY));
    origin.addAll(
        contract.origin().deliversMessages() ? List.of(PARTITION, OFFSET) : List.of(LINE));
    if (deliveries.stream().anyMatch(reader::hasSeveralFiles)) {
      origin.add(FILE);
    }
    origin.add(RECORD);
    List<Field> columns =
        Lists.filter(columns(view, contract).fields(), field -> !isDerived(contract, field.name()));
    Schema schema =
        new Schema(
            Sql.concat(
                own(origin, view, contract), columns, own(List.of(ERRORS, RAW), view, contract)));
    Map<String, Integer> indexes = Row.indexesOf(schema.names());
    RowSink sink = sinks.apply(schema);
    for (Delivery delivery : deliveries) {
      RecordEdits edits = reader.edits(delivery);
      DeliverySheet sheet = new DeliverySheet(view, reader, quarantine, delivery, edits);
      sheet.forEachQuarantined(
          record -> sink.row(new Row(indexes, cells(record, origin, columns))));
      long unread = sheet.unread();
      if (unread > 0) {
        notices.add(unreadNotice(unread, " of " + delivery));
      }
    }
    sink.finish();
    return notices;
  }

  static String unreadNotice(long count, String where) {
    return "Today's contract finds no record in the place of "
        + Plural.of(count, "quarantined record")
        + where
        + ". Replay the table to bring its quarantine up to date.";
  }

  private static List<@Nullable Object> cells(
      SheetRecord record, List<String> origin, List<Field> columns) {
    RecordPlace place = record.place();
    List<@Nullable Object> cells = new ArrayList<>();
    for (String name : origin) {
      cells.add(
          switch (name) {
            case DELIVERY -> place.delivery();
            case LINE -> place.line();
            case FILE -> place.file();
            case PARTITION -> place.partition();
            case OFFSET -> place.offset();
            default -> record.id();
          });
    }
    columns.forEach(column -> cells.add(record.values().get(column.name())));
    cells.add(String.join("; ", RecordErrors.describe(record.errors())));
    cells.add(record.raw());
    return cells;
  }

  /** Returns the table's columns under today's contract. */
  static Schema columns(LakeView view, Contract contract) {
    Schema stored = view.schemaOf(contract.table());
    Set<String> names =
        new LinkedHashSet<>(contract.listsAllColumns() ? List.of() : stored.names());
    contract.columns().forEach(column -> names.add(column.name()));
    return new Schema(
        Lists.map(names, name -> stored.find(name).orElse(new Field(name, Type.TEXT))));
  }

  static boolean isDerived(Contract contract, String column) {
    return contract.column(column).filter(ColumnSpec::isDerived).isPresent();
  }

  /** Returns columns of Weir's own. The table may have a column of the same name. */
  private static List<Field> own(List<String> names, LakeView view, Contract contract) {
    List<String> taken = columns(view, contract).names();
    return Lists.map(
        names,
        name ->
            new Field(
                taken.stream().anyMatch(name::equalsIgnoreCase)
                    ? Position.RESERVED_PREFIX + name
                    : name,
                List.of(DELIVERY, LINE, PARTITION, OFFSET).contains(name)
                    ? Type.BIGINT
                    : Type.TEXT));
  }
}
