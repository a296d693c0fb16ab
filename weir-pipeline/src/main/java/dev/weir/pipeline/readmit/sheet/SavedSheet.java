package dev.weir.pipeline.readmit.sheet;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Select;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a file as an editor or a spreadsheet has saved it. The readers of deliveries look
 * for titles and totals, which here would drop rows, so only a workbook goes through one.
 *
 * @param rows those that have any text
 * @param separator null for a workbook
 * @param hasOtherEncoding whether it is no longer UTF-8 without a byte order mark
 */
public record SavedSheet(
    List<String> header, List<Line> rows, @Nullable Character separator, boolean hasOtherEncoding) {
  /** The whole file is held in memory, and a spreadsheet opens little more. */
  public static final long MOST_BYTES = 32L << 20;

  static final Charset WINDOWS = Charset.forName("windows-1252");

  private static final String DELIVERY = "delivery";

  /** A row, with the number that a spreadsheet shows beside it. */
  public record Line(long number, List<String> cells) {}

  public static SavedSheet read(Path file, String name, EngineSession session) {
    byte[] bytes;
    try {
      bytes = Files.readAllBytes(file);
    } catch (IOException e) {
      throw WeirException.cannot("read " + name, e);
    }
    boolean isZip = bytes.length > 2 && bytes[0] == 'P' && bytes[1] == 'K' && bytes[2] == 3;
    return isZip ? ofWorkbook(new DataFile(file, name).as("xlsx"), session) : ofText(bytes, name);
  }

  /** Tells whether it is no longer comma-separated text. */
  boolean hasOtherSeparator() {
    return separator == null || separator != ',';
  }

  static SavedSheet ofText(byte[] bytes, String name) {
    boolean isWide = bytes.length > 1 && (bytes[0] & 0xFE) == 0xFE && (bytes[1] & 0xFE) == 0xFE;
    String decoded = new String(bytes, isWide ? UTF_16 : UTF_8);
    boolean isNarrow = !isWide && !Arrays.equals(decoded.getBytes(UTF_8), bytes);
    String text = isNarrow ? new String(bytes, WINDOWS) : decoded;
    if (isNarrow && decoded.startsWith("\uFEFF")) {
      throw WeirException.invalid(name + " mixes UTF-8 with another encoding. Save it as UTF-8.");
    }
    boolean hasOtherEncoding = isWide || isNarrow || text.startsWith("\uFEFF");
    String body = text.replaceFirst("^\uFEFF?(?:\"?sep=.\"?\\R)?", "");
    String first = body.lines().filter(line -> line.contains(DELIVERY)).findFirst().orElse("");
    char delimiter =
        Collections.max(
            DelimitedText.DELIMITERS,
            Comparator.comparingInt(
                each ->
                    DelimitedText.split(first, each)
                        .filter(all -> !all.isEmpty())
                        .map(all -> all.get(0).size())
                        .orElse(0)));
    List<List<String>> records =
        DelimitedText.split(body, delimiter)
            .orElseThrow(
                () ->
                    WeirException.invalid(
                        name
                            + " has a quote that is not closed, or is cut off. Write a quote inside"
                            + " a cell twice, and put that cell in quotes."));
    List<Line> lines = new ArrayList<>();
    records.forEach(cells -> lines.add(new Line(lines.size() + 1L, cells)));
    lines.removeIf(line -> line.cells().stream().allMatch(String::isBlank));
    return new SavedSheet(
        lines.isEmpty() ? List.of() : Lists.map(lines.remove(0).cells(), String::strip),
        lines,
        delimiter,
        hasOtherEncoding);
  }

  private static SavedSheet ofWorkbook(DataFile file, EngineSession session) {
    Records records = Format.of(file).read(List.of(file), ReadOptions.NONE, session);
    if (records.malformedCount() > 0) {
      Row first =
          session
              .engine()
              .rows(Select.from(records.malformed()).orderBy(Position.KEY).first(1))
              .get(0);
      throw WeirException.invalid(
          "%s, row %s: %s.",
          file.name(), Position.line(first.count(Position.COLUMN)), first.get(Records.REASON));
    }
    List<String> header = records.schema().names();
    List<Line> lines = new ArrayList<>();
    session
        .engine()
        .query(
            Select.from(records.rows()).orderBy(Position.KEY),
            row ->
                lines.add(
                    new Line(
                        Position.line(row.count(Position.COLUMN)),
                        Lists.map(
                            header,
                            name -> row.get(name) == null ? "" : Json.text(row.get(name))))));
    lines.removeIf(line -> line.cells().stream().allMatch(String::isBlank));
    return new SavedSheet(header, lines, null, false);
  }
}
