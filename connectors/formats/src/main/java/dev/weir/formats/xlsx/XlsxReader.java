package dev.weir.formats.xlsx;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.formats.DamagedFile;
import dev.weir.formats.archive.ContentSniffer;
import dev.weir.formats.archive.VerifiedZip;
import dev.weir.formats.csv.CsvFormat;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.xml.stream.XMLStreamException;

/** Reads one sheet of each workbook through the CSV reader, so that both have the same rules. */
final class XlsxReader implements Serializable {

  private final ReadOptions options;
  private final ReadOptions asCsv;
  private final EngineSession session;
  private final Set<String> notes = new LinkedHashSet<>();
  private final Map<String, ColumnShape> numbers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private boolean hasBreaks;
  private boolean hasFaults;

  XlsxReader(ReadOptions options, EngineSession session) {
    this.options = options;
    this.asCsv = options.forSheetText();
    this.session = session;
  }

  /** The reader comes back with the records, since on a cluster a copy of it did the work. */
  private record Split(XlsxReader reader, Records records, Relation faults) {}

  /** Holds one sheet as CSV, with the kinds of cell that each of its columns has. */
  private record Converted(DataFile text, SheetHead head, Map<Integer, ColumnShape> shapes) {}

  Records read(List<DataFile> files) {
    Split split = session.runOnWorker(unused -> split(files));
    XlsxReader reader = split.reader();
    return reader.finish(
        reader.hasFaults ? setAside(split.records(), split.faults()) : split.records());
  }

  private Split split(List<DataFile> files) {

    List<Converted> converted = new ArrayList<>();
    Relation faulty;
    try (StagingWriter faults = new StagingWriter(session.scratch(), List.of(Records.REASON))) {
      for (DataFile file : files) {
        converted.add(convert(file, converted.size(), faults));
      }
      faulty = faults.relation();
    }
    Records records =
        new CsvFormat().read(converted.stream().map(Converted::text).toList(), asCsv, session);
    converted.forEach(sheet -> noteNumbers(records.schema().names(), sheet));
    return new Split(this, records, faulty);
  }

  /** The CSV reader sees only text, so it cannot tell which cells were numbers. */
  private void noteNumbers(List<String> names, Converted sheet) {
    List<String> header = sheet.head().rowMostLike(names);
    for (Map.Entry<Integer, ColumnShape> cells : sheet.shapes().entrySet()) {
      int column = cells.getKey();
      String title = column < header.size() ? header.get(column) : "";
      String name =
          title.isBlank() ? "column " + (column + 1) : title.replaceAll(" *[\r\n]+ *", " ").strip();
      numbers
          .computeIfAbsent(name, unused -> ColumnShape.empty(false))
          .addScalarsOf(cells.getValue());
    }
  }

  private Converted convert(DataFile file, int index, StagingWriter faults) {
    FileHead bytes = FileHead.of(file);
    if (bytes.start().startsWith(XlsxFormat.OLD_SIGNATURE)) {
      throw WeirException.badData(
          file.name()
              + " is in Excel's old .xls format or has a password, and Weir reads neither. Save it"
              + " as .xlsx or CSV, with no password.");
    }
    if (!ContentSniffer.isZip(bytes) && file.extension().equals("xls")) {
      throw WeirException.badData(
          file.name()
              + " is no workbook, but text or a web page that Excel would open. Save it as .xlsx or"
              + " CSV.");
    }
    try (VerifiedZip zip = new VerifiedZip(file)) {
      Workbook book = new Workbook(zip);
      SheetHead head = SheetHead.choose(file.name(), book, options);
      if (book.sheets.size() > 1) {
        notes.add("sheet '" + head.sheet().name() + "'");
      }
      Path text = session.scratch().newFile("sheet.csv");
      try (SheetRowReader row = new SheetRowReader(book, head.sheet(), dateColumns(file, head));
          SheetCsvWriter out = new SheetCsvWriter(text, head.width())) {
        while (row.next()) {
          out.add(row.number, row.texts);
          if (!row.faults.isEmpty()) {
            faults.add(Position.of(index, row.number), List.of(String.join("; ", row.faults)));
            hasFaults = true;
          }
        }
        hasBreaks |= out.hasBreaks();
        return new Converted(new DataFile(text, file.name()).as("csv"), head, row.shapes);
      }
    } catch (IOException | XMLStreamException | RuntimeException | StackOverflowError e) {
      throw DamagedFile.of(file, "xlsx", e);
    } catch (OutOfMemoryError e) {
      throw WeirException.couldNotRun(
          file.name()
              + " has more text than fits in memory. Allow more, as with WEIR_JAVA_OPTS=-Xmx4g, or"
              + " save it as CSV.");
    }
  }

  /** Finds the columns that are declared as dates, under the header that the CSV reader finds. */
  private BitSet dateColumns(DataFile file, SheetHead head) {
    BitSet columns = new BitSet();
    List<String> declared =
        options.expected().all().stream()
            .filter(column -> column.type() != null && column.type().isTime() && !column.hasParse())
            .map(ExpectedColumn::name)
            .toList();
    if (declared.isEmpty()) {
      return columns;
    }
    Path top = session.scratch().newFile("head.csv");
    try (SheetCsvWriter out = new SheetCsvWriter(top, head.width())) {
      head.rows().forEach(out::add);
    }
    Records found = new CsvFormat().read(List.of(new DataFile(top, file.name())), asCsv, session);
    List<String> header = head.rowMostLike(found.schema().names());
    List<String> dates = declared.stream().map(Names::loose).toList();
    for (int column = 0; column < header.size(); column++) {
      // Names such as "paid" and "paid %" are loosely equal, so an exact one goes first.
      String name = header.get(column).strip();
      int date = dates.indexOf(Names.loose(name));
      columns.set(
          column, declared.contains(name) || (date >= 0 && !header.contains(declared.get(date))));
    }
    return columns;
  }

  /** Faults in titles, and in records that are malformed already, change nothing. */
  private Records setAside(Records records, Relation faults) {
    Expr isFaulty = Position.isIn(faults);
    Materialized aside =
        session.materialize(records.rows().where(isFaulty).columns(List.of(Position.COLUMN)));
    long count = aside.count();
    Relation malformed =
        new Relation.LeftJoin(records.rawText().of(aside.rows()), faults, List.of(Position.COLUMN))
            .columns(List.of(Position.COLUMN, Records.RAW, Records.REASON));
    Relation sound = Select.from(records.rows().where(Sql.not(isFaulty))).orderBy(Position.KEY);
    return records.with(
        session.materialize(sound).rows(),
        records.count() - count,
        Sql.union(records.malformed(), malformed),
        records.malformedCount() + count);
  }

  private Records finish(Records records) {
    List<String> names = records.schema().names();
    List<String> columns = new ArrayList<>();
    Map<String, ColumnShape> shapes = new HashMap<>();
    for (String name : names) {
      String column = hasBreaks ? SheetCsvWriter.name(name) : name;
      columns.add(column);
      ColumnShape shape = hasBreaks ? ColumnShape.empty(false) : records.shape(name);
      shape.addScalarsOf(numbers.getOrDefault(column, ColumnShape.empty(false)));
      shapes.put(column, shape);
    }
    if (columns.stream().map(it -> it.toLowerCase(Locale.ROOT)).distinct().count() < names.size()) {
      throw WeirException.badData(
          "two columns of the header have the same name but for a line break. Rename one.");
    }
    return new Records(
        withBreaks(records.rows(), names),
        Records.textColumns(columns),
        records.count(),
        withBreaks(records.malformed(), List.of(Records.RAW, Records.REASON)),
        records.malformedCount(),
        /* untyped= */ true,
        Sql.concat(List.copyOf(notes), records.notes()),
        positions -> withBreaks(records.rawText().of(positions), List.of(Records.RAW)),
        shapes);
  }

  private Relation withBreaks(Relation relation, List<String> columns) {
    List<Select.Item> items = new ArrayList<>(List.of(Position.ITEM));
    columns.forEach(column -> items.add(SheetCsvWriter.withBreaks(column)));
    return hasBreaks ? relation.select(items) : relation;
  }
}
