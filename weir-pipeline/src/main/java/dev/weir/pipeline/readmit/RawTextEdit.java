package dev.weir.pipeline.readmit;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.core.Json;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.DeliveredColumns;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.input.ExpectedColumn;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.sql.Sql;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.readmit.sheet.CellVerdict;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Turns the corrected text of a record, which is a line of CSV or a JSON object, into cells. */
record RawTextEdit(LakeView view, Contract contract, Supplier<LineLayout> layout) {
  private static final String COLUMNS =
      ", and correct the table's columns in the file of weir rows ";
  private static final String ADVICE = ". Or leave it as it was" + COLUMNS;

  /** A delivered field. One that has a type in JSON has no spelling. */
  private record Value(String text, boolean isTyped) {}

  /**
   * Returns by column the fields that have changed, or all of a record that was malformed.
   *
   * @throws WeirException with a phrase that says why the text cannot be read
   */
  Map<String, CellVerdict.Edited> cells(
      SheetRecord record, String corrected, boolean wasMalformed) {
    Map<String, Value> after = fields(corrected).orElseThrow(() -> unreadable(corrected));
    Map<String, Value> before =
        wasMalformed
            ? Map.of()
            : fields(String.valueOf(record.raw())).orElseThrow(() -> unreadable(corrected));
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
            "changes a field that is no column of the table. Leave it as it was"
                + COLUMNS
                + contract.table());
      }
    }
    if (wasMalformed && cells.isEmpty()) {
      throw WeirException.invalid(
          "has none of the table's columns. Leave it as it was" + COLUMNS + contract.table());
    }
    return cells;
  }

  private WeirException unreadable(String text) {
    if (!text.stripLeading().startsWith("{") && layout.get().delimiters().isEmpty()) {
      return WeirException.invalid(
          "can be edited only as a line of CSV or a JSON object. Leave it as it was"
              + COLUMNS
              + contract.table());
    }
    String form =
        text.stripLeading().startsWith("{")
            ? "one JSON object"
            : "one line with the "
                + Plural.of(layout.get().names().size(), "field")
                + " of its file";
    return WeirException.invalid("is not " + form + ". Make it that" + ADVICE + contract.table());
  }

  private Optional<Map<String, Value>> fields(String text) {
    return ofJson(text).or(() -> ofLine(text));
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

  private Optional<Map<String, Value>> ofLine(String text) {
    return layout
        .get()
        .fields(text)
        .map(
            texts -> {
              Map<String, Value> fields = new LinkedHashMap<>();
              texts.forEach((name, value) -> fields.put(name, new Value(value, false)));
              return fields;
            });
  }
}
