package dev.weir.entities;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.AtomicFiles;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.InputHints;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Sql;
import dev.weir.core.text.SpreadsheetText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the CSV files of {@code weir resolve}. Any of them may be left out.
 *
 * @param out gets each record's entity, and is the earlier result unless {@code previous} is given
 * @param changes gets merges and splits; by default they go to a file beside {@code out}
 */
public record ResolutionFiles(
    @Nullable Path out,
    @Nullable Path golden,
    @Nullable Path doubts,
    @Nullable Path changes,
    @Nullable Path decisions,
    @Nullable Path previous) {
  /** Returns the file that merges and splits are added to, if there is one. */
  public @Nullable Path changeLog() {
    return changes != null || out == null
        ? changes
        : Path.of(out.toString().replaceFirst("\\.csv$", "") + ".changes.csv");
  }

  /** Resolves the inputs, with the decisions and the earlier result that these files hold. */
  public EntityResolution resolve(
      EngineSession session, List<EntityInput> inputs, EntityRules rules, Consumer<String> notes) {
    Path earlier = previous == null && out != null && isResult(out) ? out : previous;
    Dataset decided = read(session, decisions, InputHints.NONE, notes);
    Dataset earlierIds = read(session, earlier, new InputHints("csv", Map.of()), notes);
    return new EntityResolution(session, inputs, rules, decided, earlierIds, notes);
  }

  /** Writes the files that were asked for. */
  public void write(EntityResolution resolution, Instant now) {
    if (golden != null) {
      write(golden, resolution.golden());
    }
    if (doubts != null) {
      write(doubts, resolution.doubts());
    }
    // The changes come first: once the result is replaced, the next run would find none.
    Path log = changeLog();
    EntityResolution.Summary summary = resolution.summary();
    if (log != null && (changes != null || summary.merges() + summary.splits() > 0)) {
      append(log, resolution.changes(now));
    }
    if (out != null) {
      write(out, resolution.records());
    }
  }

  private static void write(Path file, ResultRows rows) {
    write(file, SpreadsheetText.csvLine(rows.columns()), rows);
  }

  private static void write(Path file, String start, ResultRows rows) {
    AtomicFiles.write(
        file,
        text -> {
          text.write(start);
          for (var each = rows.rows().iterator(); each.hasNext(); ) {
            text.write(SpreadsheetText.csvLine(each.next()));
          }
        });
  }

  private static void append(Path file, ResultRows rows) {
    try {
      String earlier = Files.isRegularFile(file) ? Files.readString(file).stripTrailing() : "";
      write(
          file, earlier.isEmpty() ? SpreadsheetText.csvLine(rows.columns()) : earlier + "\n", rows);
    } catch (IOException e) {
      throw WeirException.cannot("read " + file, e);
    }
  }

  /** Reads a file without the apostrophes that kept its ids from being formulas. */
  private static @Nullable Dataset read(
      EngineSession session, @Nullable Path path, InputHints hints, Consumer<String> notes) {
    if (path == null) {
      return null;
    }
    Dataset file = EntityInput.read(session, path.toString(), hints, notes);
    var columns = new ArrayList<>(List.of(Position.ITEM));
    for (Field field : file.schema().fields()) {
      Expr value = Sql.column(field.name());
      columns.add(
          (field.type().isText() ? SpreadsheetText.unescape(value) : value).as(field.name()));
    }
    return file.with(file.rows().select(columns));
  }

  private static boolean isResult(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      // A spreadsheet may have saved the header with a byte-order mark, quotes or semicolons.
      return Names.loose(new String(in.readNBytes(64), UTF_8))
          .startsWith(Names.loose(String.join("", EntityResolution.COLUMNS)));
    } catch (IOException e) {
      throw WeirException.cannot("read " + file, e);
    }
  }
}
