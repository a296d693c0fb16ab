package dev.weir.formats.inbox;

import dev.weir.core.config.Node;
import dev.weir.core.input.FilePattern;
import dev.weir.core.input.Placeholders;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.origin.FileOrder;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.OriginType;
import dev.weir.core.origin.Source;
import dev.weir.core.store.ObjectStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Declares the keys of {@code from: files}, and makes a {@link FileSource} from them. */
public final class FileOrigin implements OriginType {
  private static final Duration DEFAULT_SETTLE = Duration.ofSeconds(2);
  private static final Duration DEFAULT_FOLDER_SETTLE = Duration.ofSeconds(30);
  private static final String NO_MANIFEST = "none";

  /** What one delivery is. */
  private enum Unit {
    FILE,
    FOLDER
  }

  @Override
  public List<Key> keys() {
    return List.of(
        text(
            "files",
            "A path or a pattern in the project or in S3, such as `inbox/*/orders.csv`. A declared"
                + " column in braces, as in `report_{day}.csv`, matches like `*` and is filled from"
                + " the path."),
        text("delimiter", "The character between fields, or `tab`. Found if left out."),
        text("encoding", "The encoding of the text, such as `windows-1251`."),
        text(
            "escape",
            "Where a backslash in a CSV file escapes the next character: `none`, `in_quotes` (as"
                + " Spark writes) or `everywhere` (as MySQL does). Found if left out."),
        new Key(
            "header",
            Value.FLAG,
            "With `false`, the files have no header, and their fields are the delivered columns in"
                + " the contract's order. With `true`, a header is believed even if it looks like a"
                + " record."),
        new Key(
            "skip_rows",
            Value.COUNT,
            "How many lines under the header are not data, such as a row of units. With `header:"
                + " false`, they count from the top."),
        text(
            "record",
            "The path to the records in JSON or XML, such as `data.orders`. Found if left out."),
        text("sheet", "The sheet of a workbook to read. Found by its columns if left out."),
        text(
            "totals",
            "What a totals row in a CSV file or a sheet is: `invalid` (the default) or `data`."),
        text(
            "notes",
            "What a line that looks like a note or a further header row is: `invalid` (the default)"
                + " or `data`."),
        text(
            "merged_numbers",
            "What happens if a sheet merges an amount over several cells: the records that share it"
                + " are `invalid` (the default), it counts `once` and the other cells are null, or"
                + " they all `repeat` it."),
        text(
            "order",
            "How dates and numbers in paths order the files: `auto` (the default), `day_first`,"
                + " `month_first`, `year_first`, `path` or `arrival`."),
        text(
            "delivery",
            "What is judged and published as one: each `file` (the default), or all files of a"
                + " `folder`."),
        text(
            "settle",
            "How long a file or a folder must be still before it is taken. The default is `2s` for"
                + " a file and `30s` for a folder."),
        text(
            "manifest",
            "The name of a file beside each delivery that must list it, such as `manifest.json`,"
                + " `SHA256SUMS` or `{file}.md5`. With `none`, files do not wait for the manifest"
                + " of another table in their folder, nor a folder for its marker. With `_SUCCESS`,"
                + " each folder waits for that marker."));
  }

  private static Key text(String name, String description) {
    return new Key(name, Value.TEXT, description);
  }

  @Override
  public Origin configure(Node from) {
    Node files = from.require(key());
    String text = files.text();
    if (text.isBlank()
        || text.indexOf(0) >= 0
        || (text.contains("://") && !ObjectStore.isWellFormed(text))) {
      throw files.expected(
          "a path or pattern, such as inbox/*/orders.csv or s3://bucket/inbox/*/orders.csv");
    }
    for (Node.Entry entry : from.entries()) {
      String key = entry.name();
      // With a variable, the same contract may take other formats elsewhere.
      if (!entry.value().isNull() && !ReadOptions.mayApply(key, files.written())) {
        String problem =
            "'%s' is for %s, and %s finds none. Remove it, or let 'files' match such files too.";
        throw entry.key().error(problem.formatted(key, ReadOptions.purposeOf(key), files));
      }
    }
    Optional<String> manifest = from.get("manifest").map(FileSource::manifestName);
    boolean isFolder = from.choice("delivery", Unit.FILE) == Unit.FOLDER;
    if (isFolder && manifest.filter(name -> name.contains("{")).isPresent()) {
      throw from.require("manifest")
          .error(
              "a manifest for each file cannot say that a folder is whole. Name one that lists all"
                  + " its files, or remove 'delivery: folder'.");
    }
    boolean requiresMarker = isFolder && manifest.equals(Optional.of(Source.Folder.MARKER));
    FilePattern pattern = new FilePattern(withChoices(files));
    FileOrder order = from.choice("order", FileOrder.AUTO);
    return new FileSource(
        pattern,
        ReadOptions.NONE.with(from::get),
        from.get("settle")
            .map(Node::duration)
            .orElse(isFolder ? DEFAULT_FOLDER_SETTLE : DEFAULT_SETTLE),
        manifest.filter(name -> !name.equals(NO_MANIFEST) && !requiresMarker).orElse(null),
        manifest.equals(Optional.of(NO_MANIFEST)),
        order,
        requiresMarker,
        isFolder ? FolderLayout.of(pattern, order, false) : null);
  }

  /** A variable in braces gives alternatives, even if it holds only one. */
  private static String withChoices(Node files) {
    String text = files.text();
    for (String name : Placeholders.in(text)) {
      if (files.written().contains("{${") && !files.written().contains("{" + name + "}")) {
        text = text.replace("{" + name + "}", "{" + name + "," + name + "}");
      }
    }
    return text;
  }
}
