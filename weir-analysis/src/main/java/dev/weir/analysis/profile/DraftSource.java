package dev.weir.analysis.profile;

import dev.weir.core.ContractEdit;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.config.YamlWriter;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.InferredBatch;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.InputHints;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.suggest.ColumnFit;
import dev.weir.core.suggest.ColumnReading;
import dev.weir.core.suggest.ColumnTrial;
import dev.weir.core.suggest.MissingMarkers;
import dev.weir.core.typing.ValueAdjustment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out how the files of one table must be read, and reads them in that way. */
final class DraftSource {
  private static final int SAMPLE = 200;
  private static final List<String> LAYOUT_KEYS = List.of("header", "skip_rows");

  private final EngineSession session;
  private final @Nullable PathDate date;
  private final Map<String, ColumnReading> readings = new LinkedHashMap<>();
  private final Map<String, String> layoutKeys = new LinkedHashMap<>();
  private final Map<String, StrayTexts> strays = new LinkedHashMap<>();
  private List<DataFile> files;
  private MergedLayout layout = MergedLayout.SAME;
  private List<String> missing = List.of();
  private final InferredBatch reading;

  DraftSource(EngineSession session, List<DataFile> given) {
    this.session = session;
    this.date = given.size() > 1 ? PathDate.in(session, given).orElse(null) : null;
    this.files = date == null ? given : date.sorted(given);
    InferredBatch first;
    try {
      first = readFirst();
    } catch (WeirException refusal) {
      if (!take(refusal.edits())) {
        throw refusal;
      }
      first = readFirst();
    }
    if (take(first.batch().records().suggestions())) {
      first = readFirst();
    }
    this.reading = first.batch().records().untyped() ? withTypes(first) : first;
  }

  private InferredBatch readFirst() {
    if (files.size() > 1) {
      layout = MergedLayout.of(session, files, InferredBatch.records(session, files));
    }
    return read();
  }

  /** Applies the suggested header keys that the user has not set, and tells if there were any. */
  private boolean take(List<ContractEdit> edits) {
    InputHints hints = files.get(0).hints();
    Map<String, String> keys = new LinkedHashMap<>(hints.keys());
    for (ContractEdit edit : edits) {
      String key = edit.path().get(edit.path().size() - 1);
      if (!edit.disabled()
          && LAYOUT_KEYS.contains(key)
          && keys.putIfAbsent(key, edit.value().toString()) == null) {
        layoutKeys.put(
            key,
            edit.value()
                + YamlWriter.comment(
                    "review: "
                        + (edit.comment().isEmpty()
                            ? "a guess from the first lines"
                            : edit.comment())));
      }
    }
    files = Lists.map(files, file -> file.with(new InputHints(hints.format(), keys)));
    return keys.size() > hints.keys().size();
  }

  private InferredBatch read() {
    Map<String, Map<String, Object>> columns = layout.keys();
    readings.forEach(
        (name, found) ->
            columns.computeIfAbsent(name, unused -> new LinkedHashMap<>()).putAll(found.keys()));
    return InferredBatch.declared(session, files, columns, missing);
  }

  /** Types the columns that stayed text because of some markers, strays or spellings. */
  private InferredBatch withTypes(InferredBatch first) {
    missing = NullMarkerDetector.of(session.engine(), first.batch().data());
    InferredBatch marked = missing.isEmpty() ? first : read();
    Dataset data = marked.batch().data();
    Map<String, StrayTexts> found = StrayTexts.in(session.engine(), data);
    for (Field field : data.schema().fields()) {
      StrayTexts stray = found.get(field.name());
      if (stray != null && stray.texts().stream().allMatch(MissingMarkers::has)) {
        readings.put(
            field.name(),
            new ColumnReading(stray.type(), List.of(), stray.texts(), ValueAdjustment.NONE));
      } else if (stray != null) {
        strays.put(field.name(), stray);
        readings.put(field.name(), ColumnReading.of(stray.type()));
      } else if (field.type().isText()) {
        findSpellings(data, field);
      }
    }
    return readings.isEmpty() ? marked : read();
  }

  private void findSpellings(Dataset data, Field field) {
    Expr value = Sql.column(field.name());
    Relation first =
        data.rows().where(value.isNotNull()).columns(List.of(field.name())).first(SAMPLE);
    List<String> texts =
        Lists.map(session.engine().rows(first), row -> String.valueOf(row.get(field.name())));
    // The digits of an identifier are no number, and in it a dash may be a value.
    NameWords words = NameWords.of(field.name());
    boolean hasMarkers =
        !words.isIdentifier()
            && !words.isLabel()
            && texts.stream().anyMatch(MissingMarkers::has)
            && texts.stream()
                .allMatch(
                    text -> MissingMarkers.has(text) || text.matches(NullMarkerDetector.TYPED));
    if (hasMarkers || ColumnFit.mayBeTyped(texts)) {
      ColumnFit fit =
          ColumnFit.infer(ColumnTrial.ofText(session, data.rows(), field), field.name());
      if (fit.isCertain() && !Type.TEXT.equals(fit.reading().type())) {
        readings.put(field.name(), fit.reading());
      }
    }
  }

  InferredBatch reading() {
    return reading;
  }

  List<DataFile> files() {
    return files;
  }

  MergedLayout layout() {
    return layout;
  }

  List<String> missing() {
    return missing;
  }

  Map<String, StrayTexts> strays() {
    return strays;
  }

  /** Tells whether folders such as day=1 give columns that the files lack. */
  boolean hasFolderColumns() {
    List<String> own = reading.batch().records().schema().names();
    return reading.batch().data().schema().names().stream()
        .anyMatch(name -> Names.matching(name, own).isEmpty());
  }

  Optional<PathDate> date() {
    return Optional.ofNullable(date);
  }

  /** Returns the keys under {@code from} that the reader asked for, as lines of YAML. */
  String fromLines() {
    return Lists.join(
        "", layoutKeys.entrySet(), entry -> "  " + entry.getKey() + ": " + entry.getValue());
  }

  /** Returns the spelling that the values showed by themselves. */
  Optional<String> spelling(String column) {
    boolean isDeclared = readings.containsKey(column) && !readings.get(column).parse().isEmpty();
    return isDeclared ? Optional.empty() : reading.spelling(column);
  }

  /** Returns the keys that shape a column, beside its type, as lines of YAML. */
  String lines(String column) {
    StringBuilder out = new StringBuilder();
    readings
        .getOrDefault(column, ColumnReading.of(null))
        .keys()
        .forEach(
            (key, value) ->
                out.append(key.equals("type") ? "" : "    " + YamlWriter.line(key, value, "")));
    return out + layout.lines(column);
  }
}
