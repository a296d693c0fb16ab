package dev.weir.analysis.profile;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.Parallel;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.config.YamlWriter;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.InferredBatch;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.InputHints;
import dev.weir.core.profile.Profile;
import dev.weir.core.result.HidingReason;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Profiles one table's data, and drafts a contract for it. */
public final class TableDraft {
  private final String table;
  private final ProfiledTable profiled;
  private final @Nullable InferredBatch reading;
  private final @Nullable DraftSource source;
  private final @Nullable KeyCandidate key;
  private final Map<String, ColumnDraft> columns = new ConcurrentHashMap<>();
  private final boolean separately;
  private final Map<String, String> hidden;
  private final SensitiveStructKeys keys;

  private TableDraft(
      EngineSession session,
      String table,
      Dataset data,
      @Nullable DraftSource source,
      boolean separately) {
    session.progress().step("Profiling " + table);
    data.requireNamesAreNoValues(table);
    Map<String, FormatShares> sampled = FormatShares.of(session.engine(), data);
    Map<String, String> personal = new HashMap<>();
    PersonalDataDetector.of(table, data.schema(), sampled)
        .forEach((column, why) -> personal.put(column, "likely personal: " + why));
    personal.putAll(HidingReason.texts(data.hidden()));
    this.table = table;
    InferredBatch reading = source == null ? null : source.reading();
    this.reading = reading;
    this.source = source;
    this.separately = separately;
    int files = reading == null ? 0 : fileCount(reading);
    Engine engine = session.engine();
    Supplier<ProfiledTable> examine =
        () -> {
          Dataset hidden = new Dataset(data.rows(), data.schema(), personal.keySet());
          return new ProfiledTable(engine, hidden, Profiler.of(engine, hidden), sampled, files);
        };
    ProfiledTable first = examine.get();
    Map<String, String> printed = PersonalDataDetector.inPrinted(first);
    printed.forEach((column, why) -> personal.put(column, "likely personal: " + why));
    this.profiled = printed.isEmpty() ? first : examine.get();
    this.hidden = new TreeMap<>(personal);
    hidden.keySet().retainAll(data.schema().names());
    this.keys = SensitiveStructKeys.of(List.of(profiled.data()), "");
    this.key = KeyCandidate.of(table, profiled, separately).orElse(null);
    List<String> keyNames = key == null || key.repeats() > 0 ? List.of() : key.names();
    Parallel.forEach(
        profiled.columns(),
        column -> {
          String name = column.name();
          boolean inferred = reading != null && reading.batch().records().untyped();
          String spelling = source == null ? null : source.spelling(name).orElse(null);
          ColumnDraft draft =
              ColumnDraft.of(
                  profiled,
                  column,
                  inferred,
                  spelling,
                  personal.get(name),
                  keyNames.contains(name) || (source != null && source.layout().isOptional(name)),
                  keyNames.contains(name));
          StrayTexts found = source == null ? null : source.strays().get(name);
          columns.put(
              name, found == null ? draft : draft.noting(found.note(personal.containsKey(name))));
        });
    for (ProfiledTable.Column column : KeyCandidate.others(table, profiled, key)) {
      add(column.name(), DraftCheck.of("unique", true, "it identifies a row too"));
    }
  }

  /** Drafts from rows that are typed already. */
  public static TableDraft of(EngineSession session, String table, Dataset data) {
    return new TableDraft(session, table, data, null, false);
  }

  /** Drafts from files that form one table. The function marks its sensitive columns. */
  public static TableDraft of(
      EngineSession session, List<DataFile> files, UnaryOperator<Dataset> hide) {
    return of(session, TableFileGroup.tableName(files.get(0).name()), files, hide, false);
  }

  /** With {@code separately}, each file will be a delivery of its own. */
  static TableDraft of(
      EngineSession session,
      String table,
      List<DataFile> files,
      UnaryOperator<Dataset> hide,
      boolean separately) {
    DraftSource source = new DraftSource(session, files);
    InferredBatch reading = source.reading();
    boolean untyped = reading.batch().records().untyped();
    Dataset data = reading.batch().data();
    if (data.schema().fields().isEmpty()) {
      throw WeirException.badData(files.get(0).name() + " has no columns to profile.");
    }
    boolean isOneBatchEach = separately && files.size() > 1 && files.size() == fileCount(reading);
    if (isOneBatchEach && untyped) {
      data = MixedSpellingResolver.resolve(session, data, source.files(), source.missing());
    }
    Dataset rows = reading.batch().hidingShifted(hide.apply(data), name -> false);
    if (!rows.hidden().isEmpty()
        && reading.batch().records().count() == 0
        && reading.batch().invalid() > 0) {
      // The header may have run into the first record.
      String found = files.get(0).name() + " has " + reading.invalidRecords();
      throw WeirException.badData(found + " and no others. Check its header.");
    }
    return new TableDraft(session, table, rows, source, separately);
  }

  private static int fileCount(InferredBatch reading) {
    return reading.batch().reading().files().size();
  }

  public Profile profile() {
    return profiled.profile();
  }

  /** Returns what the reader decided, passed over or could not read. */
  public List<String> notes() {
    if (reading == null) {
      return List.of();
    }
    List<String> invalid =
        reading.batch().invalid() == 0 ? List.of() : List.of("left out " + invalidRecords());
    return Sql.concat(reading.batch().notes(), invalid).stream().map(keys::hideIn).toList();
  }

  /** Returns the reason for each column whose values are not shown. */
  public Map<String, String> hidden() {
    return hidden;
  }

  String invalidRecords() {
    return requireNonNull(reading).invalidRecords();
  }

  String table() {
    return table;
  }

  ProfiledTable profiled() {
    return profiled;
  }

  /** Returns the one column that identifies a row, or nearly does. */
  Optional<ProfiledTable.Column> soleKey() {
    return key != null && key.columns().size() == 1
        ? Optional.of(key.columns().get(0))
        : Optional.empty();
  }

  @Nullable Type declaredType(String column) {
    return requireNonNull(columns.get(column)).type();
  }

  void add(String column, DraftCheck check) {
    columns.computeIfPresent(column, (name, draft) -> draft.with(check));
  }

  /** Writes the contract as commented YAML, with a {@code from} if {@code files} is given. */
  public String contract(@Nullable String files, InputHints hints) {
    StringBuilder more = new StringBuilder();
    hints
        .keys()
        .forEach(
            (key, text) ->
                more.append(
                    "  "
                        + key
                        + ": "
                        + (text.matches("true|false|[0-9]+") && key.matches("header|skip_rows")
                            ? text
                            : YamlWriter.scalar(text))
                        + "\n"));
    return contract(files, more.toString());
  }

  /**
   * Returns a pattern for its files that takes their date from the path, if the table needs that.
   */
  public Optional<String> datedPattern() {
    List<TableFileGroup> groups =
        source == null ? List.of() : TableFileGroup.of(source.files(), few -> true);
    return groups.size() == 1 ? dated(groups.get(0).pattern()) : Optional.empty();
  }

  /**
   * Returns the pattern with a placeholder for the date in the path, if the rows need that date.
   * They do if the files differ in their columns, are named by nothing but the date, or are
   * appended and have no time of their own.
   */
  Optional<String> dated(String pattern) {
    if (source == null) {
      return Optional.empty();
    }
    boolean isNeeded =
        !source.layout().columns().isEmpty()
            || DataFile.baseName(pattern).matches("[?_.-]+[.][\\w.]+")
            || (!merges()
                && profiled.data().schema().fields().stream()
                    .noneMatch(field -> field.type().isTime()));
    return source
        .date()
        .filter(date -> isNeeded)
        .flatMap(date -> date.placedIn(pattern, dateColumn()));
  }

  private String dateColumn() {
    return Names.firstFree(
        "file_date", name -> Names.matching(name, profiled.data().schema().names()).isEmpty());
  }

  private String keyLines(@Nullable PathDate date) {
    if (key == null || key.repeats() > 0) {
      return "";
    }
    // A merge would keep only the row of the last day or partition.
    boolean isByDay = key.perFile() && date != null;
    boolean isPartitioned = key.perFile() && source != null && source.hasFolderColumns();
    if (isPartitioned || (isByDay && !requireNonNull(date).isUnique())) {
      return "";
    }
    return (key.perFile() && !isByDay
            ? "load: merge  # later files send some keys again; the latest row wins\n"
            : "")
        + "key: "
        + YamlWriter.list(Sql.concat(isByDay ? List.of(dateColumn()) : List.of(), key.names()))
        + "  # never null, and never twice\n";
  }

  /** Writes the contract with further lines after that of {@code files}. */
  String contract(@Nullable String files, String more) {
    StringBuilder out =
        new StringBuilder(
            "# Drafted from "
                + Plural.of(profile().rows(), "row")
                + ". Review it: data shows what has happened, not what may.\n");
    out.append(
        "# A check with on_fail: warn rests on little evidence. Remove that line to make it"
            + " block.\n");
    if (files != null) {
      out.append("from:\n  files: ")
          .append(YamlWriter.scalar(files))
          .append('\n')
          .append(source == null ? "" : source.fromLines())
          .append(more);
    }
    PathDate date =
        source == null || files == null || !files.contains("{" + dateColumn() + "}")
            ? null
            : source.date().orElse(null);
    List<String> missing = source == null ? List.of() : source.missing();
    out.append(keyLines(date));
    if (!missing.isEmpty()) {
      out.append("missing: ")
          .append(YamlWriter.list(missing))
          .append("  # it means null in every column\n");
    }
    out.append(allowance().map(InvalidAllowance::line).orElse(""));

    out.append("columns:\n");
    out.append(date == null ? "" : date.lines(dateColumn()));
    Stream.concat(
            source == null ? Stream.empty() : source.layout().columns().keySet().stream(),
            profiled.data().schema().names().stream())
        .distinct()
        .forEach(
            name ->
                requireNonNull(columns.get(name))
                    .write(out, source == null ? "" : source.lines(name)));
    out.append("checks:\n");
    DraftCheck.of("row_count: {min: 1}", false, "").write(out, "  ");
    if (key != null && key.repeats() > 0) {
      nearlyUnique(key).write(out, "  ");
    }
    return out.toString();
  }

  boolean hasTooManyInvalid() {
    return allowance().filter(InvalidAllowance::isRefused).isPresent();
  }

  private Optional<InvalidAllowance> allowance() {
    return Optional.ofNullable(reading).map(read -> new InvalidAllowance(read.batch(), separately));
  }

  private DraftCheck nearlyUnique(KeyCandidate nearly) {
    long rows = profile().rows();
    // A repeated key fails in its first row too, so each repeat counts twice.
    return DraftCheck.allowing(
        "unique: " + YamlWriter.list(nearly.names()),
        2.0 * nearly.repeats() / rows,
        rows,
        !separately || profiled.files() == 1,
        "it looks like the key, but has " + Plural.of(nearly.repeats(), "repeat") + " today");
  }

  boolean merges() {
    return key != null && key.perFile();
  }
}
