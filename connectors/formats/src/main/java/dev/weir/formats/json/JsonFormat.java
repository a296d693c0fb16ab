package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.core.ContractEdit;
import dev.weir.core.WeirException;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.ReadOptions;
import dev.weir.formats.keyed.KeyedFormat;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.keyed.Utf8Buffer;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads JSON and JSON Lines, and tells them apart by content since their names often mislead. */
public final class JsonFormat extends KeyedFormat {
  private static final Pattern OPENS_DOCUMENT = Pattern.compile("(?s)[\\[{]|\\[\\s*[{\\[\\]].*");

  /** Matches how pandas starts a whole table, which it writes on one line under any file name. */
  private static final Pattern OPENS_TABLE =
      Pattern.compile(
          "\\{\"(?:[^\"]*\": ?\\{\"0\":|0\": ?\\{|columns\": ?\\[|schema\": ?\\{\"fields\":)");

  private static final int HEAD_LINES = 100;

  @Override
  public List<String> extensions() {
    return List.of("json", "jsonl", "ndjson");
  }

  @Override
  public String name() {
    return "JSON";
  }

  @Override
  public Match match(FileHead head) {
    return head.text().startsWith("{") || head.text().startsWith("[")
        ? Match.FIRST_CHARACTER
        : Match.NONE;
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("encoding", "record", "header");
  }

  @Override
  protected boolean isMarkup() {
    return false;
  }

  @Override
  protected KeyedRecordReader open(Text text, ReadOptions options) {
    List<String> path = options.record();
    List<String> lines;
    try (Utf8Buffer preview = text.preview(options.encoding())) {
      lines = head(preview);
    }
    if (isLines(lines, text, options)) {
      if (path == null && !lines.isEmpty() && isTable(lines.get(0), options)) {
        throw WeirException.badData(
                text.file().name()
                    + " has a whole table on each line, as pandas writes without orient='records'."
                    + " Have it sent with one record on each line, or set `record` to $ if each"
                    + " line is one.")
            .suggesting(ContractEdit.ofFrom("record", "$").onlyIf("each line is one record"));
      }
      Utf8Buffer buffer = text.open(options.encoding());
      return path == null || path.isEmpty()
          ? new JsonLinesReader(buffer)
          : new JsonEnvelopeLinesReader(buffer, path);
    }
    JsonLayout layout = JsonRecordFinder.find(text, options);
    return layout.orientation() == JsonLayout.Orientation.COLUMNS
        ? new JsonColumnsReader(text, options, layout)
        : new JsonDocumentReader(text, options, layout);
  }

  private static boolean isTable(String line, ReadOptions options) {
    if (!OPENS_TABLE.matcher(line).lookingAt()) {
      return false;
    }
    try (JsonParser parser = KeyedRow.JSON.createParser(line)) {
      parser.nextToken();
      return new JsonTableFinder(options).find(JsonOutline.of(parser).top()).isPresent();
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean isLines(List<String> lines, Text text, ReadOptions options) {
    // An envelope may be longer than a line can be.
    if (options.record() != null
        && !lines.isEmpty()
        && lines.get(0).getBytes(UTF_8).length > Utf8Buffer.MOST_RECORD_BYTES) {
      return false;
    }
    if (lines.size() == 1 && OPENS_TABLE.matcher(lines.get(0)).lookingAt()) {
      return false;
    }
    // No document goes on after its first value, or has two objects with no comma between them.
    boolean afterObject = false;
    for (int i = 0; i < lines.size(); i++) {
      boolean isObject = JsonLinesReader.isObject(lines.get(i));
      if (afterObject && (isObject || i == 1)) {
        return true;
      }
      afterObject = isObject;
    }
    return !text.file().extension().equals("json")
        && (lines.isEmpty() || !OPENS_DOCUMENT.matcher(lines.get(0)).matches());
  }

  /** Returns the first lines, of which the last may be cut. */
  private static List<String> head(Utf8Buffer buffer) {
    byte[] head = new byte[Utf8Buffer.MOST_RECORD_BYTES + HEAD_LINES];
    int size = 0;
    int breaks = 0;
    for (int b = buffer.read();
        b >= 0 && size < head.length && breaks < HEAD_LINES;
        b = buffer.read()) {
      head[size++] = (byte) b;
      breaks += b == '\n' ? 1 : 0;
    }
    return new String(head, 0, size, UTF_8)
        .lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty())
        .limit(HEAD_LINES)
        .toList();
  }

  /** Opens a file's records for a reader that takes each of them apart itself. */
  public static KeyedRecordReader records(Text text, ReadOptions options) {
    return new JsonFormat().open(text, options);
  }
}
