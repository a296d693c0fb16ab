package dev.weir.analysis.profile;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Parallel;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.config.YamlWriter;
import dev.weir.core.engine.Engine;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.InferredBatch;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.InputHints;
import dev.weir.core.profile.Profile;
import dev.weir.core.result.HidingReason;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Profiles one table's data, and drafts a contract for it. */
public final class TableDraft {
  private static final int INVALID_ALLOWANCE = 2;
  private static final int MOST_SLIPS = 5;
  private static final double MOST_INVALID = 0.05;

  private final String table;
  private final ProfiledTable profiled;
  private final @Nullable InferredBatch reading;
  private final List<String> missing;
  private final @Nullable KeyCandidate key;
  private final Map<String, ColumnDraft> columns = new ConcurrentHashMap<>();
  private final boolean separately;
  private final Map<String, String> hidden;
  private final SensitiveStructKeys keys;

  private TableDraft(
      EngineSession session,
      String table,
      Dataset data,
      @Nullable InferredBatch reading,
      List<String> missing,
      Map<String, StrayTexts> strays,
      boolean separately) {
    session.progress().step("Profiling " + table);
    data.requireNamesAreNoValues(table);
    Map<String, FormatShares> sampled = FormatShares.of(session.engine(), data);
    Map<String, String> personal = new HashMap<>();
    PersonalDataDetector.of(table, data.schema(), sampled)
        .forEach((column, why) -> personal.put(column, "likely personal: " + why));
    personal.putAll(HidingReason.texts(data.hidden()));
    this.table = table;
    this.reading = reading;
    this.missing = missing;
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
          String spelling = reading == null ? null : reading.spelling(name).orElse(null);
          ColumnDraft draft =
              ColumnDraft.of(
                  profiled,
                  column,
                  inferred,
                  spelling,
                  personal.get(name),
                  keyNames.contains(name));
          StrayTexts found = strays.get(name);
          columns.put(
              name, found == null ? draft : draft.noting(found.note(personal.containsKey(name))));
        });
    for (ProfiledTable.Column column : KeyCandidate.others(table, profiled, key)) {
      add(column.name(), DraftCheck.of("unique", true, "it identifies a row too"));
    }
  }

  /** Drafts from rows that are typed already. */
  public static TableDraft of(EngineSession session, String table, Dataset data) {
    return new TableDraft(session, table, data, null, List.of(), Map.of(), false);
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
    InferredBatch reading = InferredBatch.of(session, files, List.of());
    boolean untyped = reading.batch().records().untyped();
    List<String> missing =
        untyped ? NullMarkerDetector.of(session.engine(), reading.batch().data()) : List.of();

    if (!missing.isEmpty()) {
      reading = InferredBatch.of(session, files, List.of(), missing);
    }
    Map<String, StrayTexts> strays =
        untyped ? StrayTexts.in(session.engine(), reading.batch().data()) : Map.of();
    if (!strays.isEmpty()) {
      Map<String, Type> types = new LinkedHashMap<>();
      strays.forEach((name, found) -> types.put(name, found.type()));
      reading = InferredBatch.typed(session, files, types, missing);
    }
    Dataset data = reading.batch().data();
    if (data.schema().fields().isEmpty()) {
      throw WeirException.badData(files.get(0).name() + " has no columns to profile.");
    }
    boolean isOneBatchEach = separately && files.size() > 1 && files.size() == fileCount(reading);
    if (isOneBatchEach && untyped) {
      data = MixedSpellingResolver.resolve(session, data, files, missing);
    }
    Dataset rows = reading.batch().hidingShifted(hide.apply(data), name -> false);
    if (!rows.hidden().isEmpty()
        && reading.batch().records().count() == 0
        && reading.batch().invalid() > 0) {
      // The header may have run into the first record.
      String found = files.get(0).name() + " has " + reading.invalidRecords();
      throw WeirException.badData(found + " and no others. Check its header.");
    }
    return new TableDraft(session, table, rows, reading, missing, strays, separately);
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
        .forEach((key, text) -> more.append("  " + key + ": " + YamlWriter.scalar(text) + "\n"));
    return contract(files, more.toString());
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
      out.append("from:\n  files: ").append(YamlWriter.scalar(files)).append('\n').append(more);
    }
    if (key != null && key.repeats() == 0) {
      out.append(
          key.perFile()
              ? "load: merge  # later files send some keys again; the latest row wins\n"
              : "");
      out.append("key: ")
          .append(YamlWriter.list(key.names()))
          .append("  # never null, and never twice\n");
    }
    if (!missing.isEmpty()) {
      out.append("missing: ")
          .append(YamlWriter.list(missing))
          .append("  # it means null in every column\n");
    }
    if (reading != null && reading.batch().invalid() > 0) {
      String found = Plural.of(reading.batch().invalid(), "record") + " did not parse";
      out.append(
          isBroken()
              ? "# No max_invalid: "
                  + found
                  + ", too many to be slips. They block until the file is mended.\n"
              : "max_invalid: "
                  + invalidAllowed(reading.batch())
                  + YamlWriter.comment(found + "; such go to quarantine"));
    }

    out.append("columns:\n");
    profiled.data().schema().names().forEach(name -> requireNonNull(columns.get(name)).write(out));
    out.append("checks:\n");
    DraftCheck.of("row_count: {min: 1}", false, "").write(out, "  ");
    if (key != null && key.repeats() > 0) {
      nearlyUnique(key).write(out, "  ");
    }
    return out.toString();
  }

  /** Returns whether so many records do not parse that allowing them would lose data daily. */
  boolean isBroken() {
    return reading != null
        && reading.batch().invalid() > MOST_SLIPS
        && reading.batch().invalid() > reading.batch().delivered() * MOST_INVALID;
  }

  /** Where each file is judged alone, the invalid records may all be in the smallest file. */
  private String invalidAllowed(Batch batch) {
    long allowed = batch.invalid() * INVALID_ALLOWANCE;
    return separately && batch.reading().files().size() > 1
        ? Long.toString(allowed)
        : Math.min(100, (long) Math.ceil(100.0 * allowed / batch.delivered())) + "%";
  }

  private DraftCheck nearlyUnique(KeyCandidate nearly) {
    long rows = profile().rows();
    // The first copy fails too.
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
