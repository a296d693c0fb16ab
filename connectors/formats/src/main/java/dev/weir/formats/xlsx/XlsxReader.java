package dev.weir.formats.xlsx;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.xml.stream.XMLStreamException;

/** Reads one sheet of each workbook through the CSV reader, so that both have the same rules. */
final class XlsxReader implements Serializable {

  private final ReadOptions options;
  private final EngineSession session;
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<ContractEdit> suggestions = new LinkedHashSet<>();
  private final List<Relation> faults = new ArrayList<>();

  /** Holds what kinds of cell each column had, which the CSV reader cannot tell from their text. */
  private final Map<String, ColumnShape> cells = new HashMap<>();

  private boolean hasBreaks;

  XlsxReader(ReadOptions options, EngineSession session) {
    this.options = options;
    this.session = session;
  }

  /** The reader comes back with the records, since on a cluster a copy of it did the work. */
  private record Split(XlsxReader reader, Records records) {}

  Records read(List<DataFile> files) {
    Split split = session.runOnWorker(unused -> split(files));
    XlsxReader reader = split.reader();
    return reader.finish(
        reader.faults.isEmpty()
            ? split.records()
            : setAside(split.records(), Sql.union(reader.faults)));
  }

  private Split split(List<DataFile> files) {
    List<DataFile> texts = new ArrayList<>();
    List<SheetColumn> columns = new ArrayList<>();
    for (DataFile file : files) {
      SheetConverter.Converted sheet = convert(file, texts.size());
      texts.add(new DataFile(sheet.text(), file.name()).as("csv"));
      columns.addAll(sheet.columns());
      hasBreaks |= sheet.hasBreaks();
      sheet.faults().ifPresent(faults::add);
      notes.addAll(sheet.notes());
      suggestions.addAll(sheet.suggestions());
    }
    Records records = new CsvFormat().read(texts, options.forSheetText(), session);
    Set<String> names = Set.copyOf(Lists.map(records.schema().names(), SheetCsvWriter::name));
    Map<String, String> alike = new HashMap<>();
    names.forEach(name -> alike.put(Names.loose(name), name));
    for (SheetColumn column : columns) {
      String name = names.contains(column.name) ? column.name : alike.get(Names.loose(column.name));
      if (name != null) {
        cells.computeIfAbsent(name, unused -> ColumnShape.empty(false)).addScalarsOf(column.shape);
      }
    }
    return new Split(this, records);
  }

  private SheetConverter.Converted convert(DataFile file, int index) {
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
      return new SheetConverter(file.name(), book, head, options, session.scratch()).convert(index);
    } catch (IOException | XMLStreamException | RuntimeException | StackOverflowError e) {
      throw DamagedFile.of(file, "xlsx", e);
    } catch (OutOfMemoryError e) {
      throw WeirException.couldNotRun(
          file.name()
              + " has more text than fits in memory. Allow more, as with WEIR_JAVA_OPTS=-Xmx4g, or"
              + " save it as CSV.");
    }
  }

  /** Moves the rows that have a fault to the malformed records. */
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
      records.shape(name).filesWithout().stream().forEach(shape::addFileWithout);
      if (records.shape(name).isAllNull()) {
        shape.setAllNull();
      }
      shape.addScalarsOf(cells.getOrDefault(SheetCsvWriter.name(name), ColumnShape.empty(false)));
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
        shapes,
        Sql.concat(records.suggestions(), List.copyOf(suggestions)));
  }

  private Relation withBreaks(Relation relation, List<String> columns) {
    List<Select.Item> items = new ArrayList<>(List.of(Position.ITEM));
    columns.forEach(column -> items.add(SheetCsvWriter.withBreaks(column)));
    return hasBreaks ? relation.select(items) : relation;
  }
}
