package dev.weir.pipeline.readmit;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.DeliveredColumns;
import dev.weir.core.engine.Row;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.readmit.sheet.CellVerdict;
import dev.weir.pipeline.readmit.sheet.DelimitedText;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns the corrected text of a record, which is a line of CSV or a JSON object, into cells. */
record RawTextEdit(LakeView view, Contract contract, Batch batch) {
  private static final String ADVICE =
      ". Or leave it as it was, and correct the table's columns in the file of weir rows ";

  /** A delivered field. One that has a type in JSON has no spelling. */
  private record Value(String text, boolean isTyped) {}

  /**
   * Returns by column the fields that have changed, or all of a record that was malformed.
   *
   * @throws WeirException with a phrase that says why the text cannot be read
   */
  Map<String, CellVerdict.Edited> cells(
      SheetRecord record, String corrected, boolean wasMalformed) {
    Map<String, Value> after =
        fields(corrected, record.position()).orElseThrow(() -> unreadable(corrected));
    Map<String, Value> before =
        wasMalformed
            ? Map.of()
            : fields(String.valueOf(record.raw()), record.position())
                .orElseThrow(() -> unreadable(corrected));
    ExpectedColumns expected =
        new DeliveredColumns(contract, view.schemaOf(contract.table())).describe();
    Map<String, CellVerdict.Edited> cells = new LinkedHashMap<>();
    for (String name : new LinkedHashSet<>(Sql.concat(after.keySet(), before.keySet()))) {
      Value value = after.getOrDefault(name, new Value("", true));
      if (value.equals(before.get(name))) {
        continue;
      }
      Optional<String> column = expected.find(name).map(ExpectedColumn::name);
      if (column.isPresent()) {
        RecordEdits.Reading reading =
            value.isTyped() ? RecordEdits.Reading.PLAIN : RecordEdits.Reading.SPELLED;
        cells.put(
            column.get(),
            new CellVerdict.Edited(value.text().isEmpty() ? null : value.text(), reading));
      } else if (!wasMalformed || contract.extraColumns() != Contract.ExtraColumns.IGNORE) {
        throw WeirException.invalid(
            "changes a field that is no column of the table" + ADVICE + contract.table());
      }
    }
    if (wasMalformed && cells.isEmpty()) {
      throw WeirException.invalid("has none of the table's columns" + ADVICE + contract.table());
    }
    return cells;
  }

  private WeirException unreadable(String text) {
    String form =
        text.stripLeading().startsWith("{")
            ? "one JSON object"
            : "one line with the "
                + Plural.of(batch.records().schema().fields().size(), "field")
                + " of its file";
    return WeirException.invalid("is not " + form + ". Make it that" + ADVICE + contract.table());
  }

  private Optional<Map<String, Value>> fields(String text, long position) {
    return ofJson(text).or(() -> ofLine(text, position));
  }

  private static Optional<Map<String, Value>> ofJson(String text) {
    Map<String, Value> fields = new LinkedHashMap<>();
    try (JsonParser parser = Json.FACTORY.createParser(text.toCharArray())) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return Optional.empty();
      }
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        JsonToken token = parser.nextToken();
        String value = token == JsonToken.VALUE_NULL ? "" : parser.getText();
        if (token.isStructStart()) {
          int start = (int) parser.currentTokenLocation().getCharOffset();
          value =
              text.substring(start, (int) parser.skipChildren().currentLocation().getCharOffset());
        }
        if (fields.put(
                key, new Value(value, token != JsonToken.VALUE_STRING && !token.isStructStart()))
            != null) {
          return Optional.empty();
        }
      }
      return parser.nextToken() == null ? Optional.of(fields) : Optional.empty();
    } catch (IOException notJson) {
      return Optional.empty();
    }
  }

  /** A sound record of the same file shows the delimiter, and that the fields are in this order. */
  private Optional<Map<String, Value>> ofLine(String text, long position) {
    Records records = batch.records();
    List<String> names = records.schema().names();
    int file = Position.fileIndex(position);
    Expr isInFile =
        Sql.and(
            Position.VALUE.ge(Sql.literal(Position.of(file, 0))),
            Position.VALUE.lt(Sql.literal(Position.of(file + 1, 0))));
    Relation first =
        view.session()
            .materialize(
                Select.from(records.rows().where(isInFile))
                    .orderBy(Position.KEY)
                    .first(1)
                    .withItems(Sql.keep(Sql.concat(List.of(Position.COLUMN), names))))
            .rows();
    List<Row> sound = view.engine().rows(first);
    List<Row> raw =
        view.engine().rows(records.rawText().of(first.columns(List.of(Position.COLUMN))));
    for (char delimiter : DelimitedText.DELIMITERS) {
      boolean fits =
          sound.isEmpty()
              ? batch.reading().files().size() == 1
              : split(String.valueOf(raw.get(0).get(Records.RAW)), delimiter)
                  .map(fields -> Lists.map(fields, String::strip))
                  .equals(
                      Optional.of(
                          Lists.map(
                              names, name -> SheetRecord.text(sound.get(0).get(name)).strip())));
      Optional<List<String>> own =
          split(text, delimiter).filter(fields -> fields.size() == names.size());
      if (fits && records.untyped() && own.isPresent()) {
        Map<String, Value> fields = new LinkedHashMap<>();
        names.forEach(name -> fields.put(name, new Value(own.get().get(fields.size()), false)));
        return Optional.of(fields);
      }
    }
    return Optional.empty();
  }

  private static Optional<List<String>> split(String line, char delimiter) {
    return DelimitedText.split(line, delimiter)
        .filter(all -> all.size() == 1)
        .map(all -> all.get(0));
  }
}
