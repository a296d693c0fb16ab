package dev.weir.core.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the texts that a file's path has for a contract's columns. They come from placeholders, as
 * in {@code inbox/{region}/report_{day}.csv}, and from folders such as {@code day=2026-03-01/}.
 */
public final class PathColumns {
  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

  /** These are compiled on first use, which most contracts never make. */
  private static final class Patterns {
    static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})+");
    static final Pattern PACKING =
        Pattern.compile("(?i)\\.(" + String.join("|", Unpacker.EXTENSIONS) + ")$");
    static final Pattern COPY =
        Pattern.compile("(?i)( ?\\(\\d+\\)| (- )?copy( \\d+)?)+(?=(\\.[a-z]\\w*){0,2}$)");
    static final Pattern REVISION = Pattern.compile("(?i)[-_. ]+(" + PathLabels.REVISION + ")$");
    static final Pattern NUMBER = Pattern.compile("[+-]?\\d+([.,]\\d+)?");
    static final String DAY = "(?i)(\\d{1,4}|[a-z]{3,9})([-_. ]?)(\\d\\d?|[a-z]{3,9})\\2\\d{1,4}";
    static final Pattern DATE = Pattern.compile("(?=(?:\\D*\\d){4})" + DAY);
    static final Pattern TIME =
        Pattern.compile(DATE + "([t_ -]?\\d\\d([-_.:]?\\d+){0,3}(z|[+-][\\d:]+)?)?");
  }

  /**
   * A declared column.
   *
   * @param aliases other names under which a folder may have it
   */
  public record Column(String name, List<String> aliases, @Nullable Type type) {}

  /**
   * What a path says of one column.
   *
   * @param text null if it is empty, or is Hive's word for null
   * @param isPlaceholder false if only a folder's name gives it, and the pattern does not ask for
   *     it
   */
  public record Value(@Nullable String text, boolean isPlaceholder) {}

  private final String pattern;
  private final List<Column> columns;
  private final List<String> placeholders;

  /** The pattern is that of {@code files}, and is empty for a contract that has none. */
  public PathColumns(String pattern, List<Column> columns) {
    this.pattern = FileNames.normal(FileNames.slashed(pattern));
    this.columns = List.copyOf(columns);
    this.placeholders = Placeholders.in(this.pattern);
  }

  /** Returns the columns that the pattern names in braces. */
  public List<String> placeholders() {
    return placeholders;
  }

  /**
   * Returns the values by their columns. A column that the path does not give is left out, as is a
   * placeholder whose part of the pattern the path does not fit.
   *
   * @throws WeirException with {@code DATA_FAILED} if the path can be read in two ways
   */
  public Map<String, Value> of(DataFile file) {
    return of(file.deliveredAs(), file.name());
  }

  /** Returns the same for the path of a delivery. That of a folder ends with a slash. */
  public Map<String, Value> of(String path) {
    return of(path, path);
  }

  /** The name may go on into an archive, whose folders count too. */
  private Map<String, Value> of(String path, String name) {
    Map<String, Value> values = new LinkedHashMap<>();
    Map<String, String> texts = placeholders.isEmpty() ? Map.of() : fill(path, name);
    texts.forEach((column, text) -> values.put(column, new Value(orNull(text), true)));
    for (String folder :
        path.equals(name) ? folders(path) : Sql.concat(folders(path), folders(name))) {
      String written = folder.substring(folder.indexOf('=') + 1);
      String column = columnOf(unescape(folder.substring(0, folder.indexOf('=')))).orElse(null);
      if (column == null) {
        continue;
      }
      Value value = new Value(orNull(unescape(written)), texts.containsKey(column));
      Value other = values.put(column, value);
      boolean isSameText = written.equals(texts.get(column)) || folder.equals(texts.get(column));
      if (other != null && !other.equals(value) && !isSameText) {
        throw WeirException.badData(
            "%s: its path has two values for the column '%s'. Deliver it at a path that has one."
                .formatted(name, column));
      }
    }
    return values;
  }

  private static List<String> folders(String path) {
    return path.indexOf('=') < 0
        ? List.of()
        : Stream.of(DataFile.beside(path, "").split("/", -1))
            .filter(step -> step.indexOf('=') > 0)
            .toList();
  }

  private Optional<String> columnOf(String key) {
    Predicate<Column> isAlike =
        column ->
            !Names.matching(key, Sql.concat(List.of(column.name()), column.aliases())).isEmpty();
    return Lists.find(columns, column -> column.name().equals(key))
        .or(() -> Lists.find(columns, isAlike))
        .map(Column::name);
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() || text.equals(HIVE_NULL) ? null : text;
  }

  /** Hive escapes only ASCII. Arrow and DuckDB escape each byte of any other character too. */
  private static String unescape(String text) {
    return Patterns.ESCAPES
        .matcher(text)
        .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }

  /**
   * A file may lie elsewhere, because it is only being checked or the inbox has moved since. Its
   * path is then compared from the right, with as much of the pattern as fits.
   */
  private Map<String, String> fill(String path, String name) {
    String whole = FileNames.normal(path);
    if (path.endsWith("/")) {
      return fillFolder(whole, name);
    }
    // The number that a file manager gives a copy is no part of a value.
    whole = pattern.contains("(") ? whole : Patterns.COPY.matcher(whole).replaceFirst("");
    Set<Map<String, String>> splits = Placeholders.splits(pattern, whole);
    List<String> wanted = steps(pattern);
    List<String> steps = steps(whole);
    for (int cut = 0; splits.isEmpty() && cut < wanted.size(); cut++) {
      String tail = String.join("/", wanted.subList(cut, wanted.size()));
      // The folder that stands for the inbox is not the value of a placeholder below it.
      int first = cut > 0 && tail.startsWith("{") && tail.contains("/") ? 1 : 0;
      for (int i = first; i < steps.size(); i++) {
        if (!wanted.subList(0, cut).contains(steps.get(i))) {
          splits.addAll(
              Placeholders.splits(tail, String.join("/", steps.subList(i, steps.size()))));
        }
      }
    }
    return splits.isEmpty() ? Map.of() : choose(splits, name);
  }

  private Map<String, String> fillFolder(String folder, String name) {
    for (int end = pattern.lastIndexOf('/'); end > 0; end = pattern.lastIndexOf('/', end - 1)) {
      Set<Map<String, String>> splits = Placeholders.splits(pattern.substring(0, end), folder);
      if (!splits.isEmpty()) {
        return choose(splits, name);
      }
    }
    return Map.of();
  }

  /** A file may have been compressed, or unpacked, on its way. */
  private static List<String> steps(String path) {
    return List.of(
        Patterns.PACKING.matcher(path).replaceFirst("").replaceFirst("^/", "").split("/", -1));
  }

  /** The types may leave one way, as a date does for {@code north_east_2026-03-01}. */
  private Map<String, String> choose(Set<Map<String, String>> found, String name) {
    List<Map<String, String>> splits =
        found.stream().map(this::withoutRevision).distinct().toList();
    List<Map<String, String>> likely =
        splits.stream()
            .filter(
                split -> splits.size() == 1 || columns.stream().allMatch(its -> suits(its, split)))
            .toList();
    if (likely.size() == 1) {
      return likely.get(0);
    }
    List<String> open =
        Lists.filter(
            placeholders,
            column -> splits.stream().map(split -> split.get(column)).distinct().count() > 1);
    throw WeirException.badData(
        ("%s: its path fits %s in more than one way, so the value of %s is unclear. Spell out more"
                + " of the name in 'files', or have the file named with another mark between the"
                + " values.")
            .formatted(name, pattern, String.join(" and ", open)));
  }

  /** The correction of {@code 2026-03-01.csv} may be named {@code 2026-03-01_v2.csv}. */
  private Map<String, String> withoutRevision(Map<String, String> split) {
    Map<String, String> plain = new LinkedHashMap<>(split);
    for (Column column : columns) {
      if (!suits(column, split)) {
        plain.computeIfPresent(
            column.name(), (unused, text) -> Patterns.REVISION.matcher(text).replaceFirst(""));
      }
    }
    return plain;
  }

  private static boolean suits(Column column, Map<String, String> split) {
    String text = split.get(column.name());
    Type type = column.type();
    if (text == null || type == null || !(type.isNumber() || type.isTime())) {
      return !"".equals(text);
    }
    return (type.isNumber()
            ? Patterns.NUMBER
            : type.equals(Type.DATE) ? Patterns.DATE : Patterns.TIME)
        .matcher(text)
        .matches();
  }
}
