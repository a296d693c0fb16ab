package dev.weir.core.input;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.store.ObjectStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options of a command line that say how to read its files.
 *
 * @param format an extension to go by instead of the files' own
 * @param keys those of {@link ReadOptions}, as a contract's {@code from} would have them
 */
public record InputHints(@Nullable String format, Map<String, String> keys) {
  public static final InputHints NONE = new InputHints(null, Map.of());

  public InputHints {
    format = format == null ? null : format.toLowerCase(Locale.ROOT);
  }

  /** Returns the options with these keys in place of their own. */
  public ReadOptions over(ReadOptions options) {
    return options.with(
        key ->
            Optional.ofNullable(keys.get(key))
                .map(text -> Node.scalar(option(key), Node.Kind.TEXT, text)));
  }

  private String option(String key) {
    return key.equals("header") && "false".equals(keys.get(key))
        ? "--no-header"
        : "--" + key.replace('_', '-');
  }

  /** Refuses a hint that none of the data can use, since it was meant to change something. */
  public void requireEffect(List<String> data) {
    List<String> given = new ArrayList<>(keys.keySet());
    if (format != null) {
      given.add("input-format");
    }
    for (String key : given) {
      if (data.stream()
          .flatMap(this::fileNames)
          .noneMatch(name -> ReadOptions.mayApply(key, name))) {
        throw WeirException.invalid(
            "%s is for %s, and this command reads none. Remove it."
                .formatted(option(key), ReadOptions.purposeOf(key)));
      }
    }
  }

  /**
   * Returns the names that tell the formats. A table or a database has none, and a pipe or a bucket
   * is not listed.
   */
  private Stream<String> fileNames(String data) {
    List<DataFile> files =
        data.contains("://") || PipedInput.isPipe(data)
            ? List.of()
            : new FilePattern(data).find(Path.of(""), null);
    boolean isTable =
        files.isEmpty()
            && !PipedInput.isPipe(data)
            && !ObjectStore.isRemote(data)
            && (data.contains(":") || !data.matches(".*[./].*"));
    if (isTable) {
      return Stream.empty();
    }
    return format != null
        ? Stream.of("data." + format)
        : files.isEmpty() ? Stream.of(data) : files.stream().map(DataFile::name);
  }
}
