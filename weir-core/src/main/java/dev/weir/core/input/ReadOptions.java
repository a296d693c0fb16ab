package dev.weir.core.input;

import dev.weir.core.Names;
import dev.weir.core.config.Node;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a contract for reading its files. The reader works out those that are null.
 *
 * @param record the names that lead to the records in JSON or XML; none for the top of the file
 */
public record ReadOptions(
    @Nullable Character delimiter,
    @Nullable Charset encoding,
    ExpectedColumns expected,
    @Nullable String sheet,
    @Nullable List<String> record,
    @Nullable BackslashEscape escape,
    TableLayout layout) {
  public static final ReadOptions NONE =
      new ReadOptions(null, null, ExpectedColumns.NONE, null, null, null, TableLayout.USUAL);

  private static final Set<String> KEYS =
      Set.of(
          "delimiter",
          "encoding",
          "record",
          "sheet",
          "totals",
          "header",
          "skip_rows",
          "escape",
          "notes",
          "merged_numbers");

  /**
   * Returns false if a file's name, or a pattern, ends in a format on which the key has no effect.
   */
  public static boolean mayApply(String key, String name) {
    String extension = DataFile.extensionOf(name.replaceFirst("(?i)[.](gz|gzip|zst|zstd)$", ""));
    return !KEYS.contains(key)
        || Format.forExtension(extension)
            .map(format -> format.optionKeys().contains(key))
            .orElse(true);
  }

  /** Names the files on which a key has an effect, such as "CSV, JSON and XML files". */
  public static String purposeOf(String key) {
    String names =
        Format.all()
            .filter(format -> format.optionKeys().contains(key))
            .map(Format::filesName)
            .collect(Collectors.joining(", "));
    return names.isEmpty()
        ? "files"
        : names.replaceFirst(",(?=[^,]*$)", " and").replaceAll(" files(?=.* files$)", "");
  }

  public List<String> expectedColumns() {
    return expected.names();
  }

  /** Returns the options for reading the CSV that a sheet has been written as. */
  public ReadOptions forSheetText() {
    return new ReadOptions(
        ',', StandardCharsets.UTF_8, expected, null, null, BackslashEscape.NONE, layout);
  }

  public ReadOptions expecting(ExpectedColumns columns) {
    return new ReadOptions(delimiter, encoding, columns, sheet, record, escape, layout);
  }

  public ReadOptions escaping(BackslashEscape where) {
    return new ReadOptions(delimiter, encoding, expected, sheet, record, where, layout);
  }

  public ReadOptions expecting(List<String> columns) {
    return expecting(ExpectedColumns.named(columns));
  }

  /** Returns these options, overridden by the keys of a contract's {@code from}. */
  public ReadOptions with(Function<String, Optional<Node>> keys) {
    return new ReadOptions(
        keys.apply("delimiter").map(ReadOptions::separator).orElse(delimiter),
        keys.apply("encoding").map(ReadOptions::charset).orElse(encoding),
        expected,
        keys.apply("sheet").map(Node::text).orElse(sheet),
        keys.apply("record").map(ReadOptions::recordPath).orElse(record),
        keys.apply("escape")
            .map(node -> node.oneOf("escape", BackslashEscape.class))
            .orElse(escape),
        layout.with(keys));
  }

  private static char separator(Node node) {
    String text =
        node.text().equals("\\t") || node.text().equalsIgnoreCase("tab") ? "\t" : node.text();
    if (!text.matches("[\\x01-\\x7F&&[^\\p{Alnum}\"\\r\\n]]")) {
      throw node.expected(
          "one ASCII character that is no letter, digit or quote, such as ';' or tab");
    }
    return text.charAt(0);
  }

  private static List<String> recordPath(Node node) {
    if (node.text().equals("$")) {
      return List.of();
    }
    // JSONPath's and XPath's ways of writing the same are taken too.
    String path = node.text().replaceAll("^[$][.]|^/+|\\[[*]?]$", "");
    List<String> names = List.of(path.split(node.text().startsWith("/") ? "/" : "[.]", -1));
    if (names.contains("")) {
      throw node.expected("names with dots between them, such as data.orders");
    }
    return names;
  }

  private static Charset charset(Node node) {
    try {
      return Charset.forName(node.text());
    } catch (IllegalArgumentException e) {
      List<String> usual =
          List.of("utf-8", "utf-16", "windows-1251", "windows-1252", "iso-8859-1", "koi8-r");
      throw node.error(
          "unknown encoding '" + node.text() + "'. " + Names.suggest(node.text(), usual));
    }
  }
}
