package dev.weir.core.input;

import dev.weir.core.NaturalOrder;
import dev.weir.core.WeirException;
import dev.weir.core.store.ObjectStore;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files of a path, a folder or a glob, on this machine or in S3. Wildcards ignore letter
 * case, and never find unfinished files. {@link Placeholders} match like {@code *}.
 */
public final class FilePattern {
  private static final Pattern WILDCARDS = Pattern.compile("[*?\\[{](?:.*[*?\\]}])?");

  /** Matches the characters that an S3 key may hold and a path may not. */
  private static final String UNFIT = File.separatorChar == '/' ? "\\x00" : "[\\x00-\\x1f<>:\"|?*]";

  /**
   * Matches hidden files, uploads in progress, and what Spark, Athena and Office write beside data.
   */
  private static final Pattern UNFINISHED =
      Pattern.compile(
          "(?is)(\\.|~\\$).*|.*(\\.(tmp|part|partial|filepart|crdownload|_copying_|crc|csv\\.metadata)|_\\$folder\\$)"
              + "|_(success|temporary|(common_)?metadata|(started|committed)_(vacuum)?\\d+)");

  private final String pattern;

  public FilePattern(String pattern) {
    this.pattern = ObjectStore.isRemote(pattern) ? pattern : FileNames.slashed(pattern);
  }

  /**
   * Returns the files, named as the pattern names them and sorted. If a lake's folder is excluded,
   * so are those of all other lakes.
   *
   * @throws WeirException with {@code DATA_FAILED} if one is a file of a table: see {@link
   *     TableFolders}
   */
  public List<DataFile> find(Path root, @Nullable Path excluded) {
    return TableFolders.requirePlain(list(root, excluded));
  }

  /** Returns what {@link #find} does, but refuses no file. */
  public List<DataFile> list(Path root, @Nullable Path excluded) {
    Optional<Path> literal = FileNames.path(pattern).map(root::resolve);
    if (literal.filter(Files::isRegularFile).isPresent()) {
      return List.of(found(literal.get(), Path.of(pattern)));
    }
    int cut = literal.filter(Files::isDirectory).isPresent() ? pattern.length() : globStart();
    try {
      return walk(root, Path.of(pattern.substring(0, cut)), globFrom(cut), excluded);
    } catch (IOException e) {
      throw WeirException.cannot("list " + pattern, e);
    }
  }

  /** The folders above the current one may fill columns too. */
  private static DataFile found(Path file, Path named) {
    return new DataFile(file, FileNames.of(named.normalize()))
        .deliveredAs(FileNames.of(file.toAbsolutePath().normalize()));
  }

  /**
   * Whether {@link #find} would find a file at this path, if there were one.
   *
   * @param real follows the links in a path, as has been done for {@code file}
   */
  public boolean wouldFind(Path root, Path file, UnaryOperator<Path> real) {
    Optional<Path> literal = FileNames.path(pattern).map(root::resolve).map(real);
    int cut = literal.filter(Files::exists).isPresent() ? pattern.length() : globStart();
    Path base = real.apply(root.resolve(pattern.substring(0, cut)));
    return file.equals(base)
        || (file.startsWith(base)
            && isFound(matcher(globFrom(cut)), FileNames.of(base.relativize(file))));
  }

  /** Returns this pattern relative to another folder than the current one. */
  public String from(Path folder) {
    int cut = globStart();
    Path base = Path.of(pattern.substring(0, cut)).toAbsolutePath().normalize();
    return FileNames.normal(
        "./" + FileNames.of(folder.relativize(base)) + "/" + pattern.substring(cut));
  }

  /** Returns where the first step with a wildcard starts, or the length if there is none. */
  private int globStart() {
    Matcher wildcards = WILDCARDS.matcher(pattern);
    return wildcards.find() ? pattern.lastIndexOf('/', wildcards.start()) + 1 : pattern.length();
  }

  private String globFrom(int cut) {
    return cut < pattern.length() ? pattern.substring(cut) : "**";
  }

  public boolean isRemote() {
    return ObjectStore.isRemote(pattern);
  }

  /** Returns the objects of an {@code s3://} pattern in order, but none under the excluded one. */
  public List<ObjectStore.Entry> find(ObjectStore store, @Nullable String excluded) {
    int cut = globStart();
    boolean isGlob = cut < pattern.length();
    boolean mayBeKey =
        !pattern.endsWith("/") && pattern.indexOf('/', ObjectStore.SCHEME.length()) > 0;
    // A key that is known needs no permission to list.
    Optional<ObjectStore.Entry> literal =
        mayBeKey && !isGlob ? store.find(pattern) : Optional.empty();
    TableFolders.InStore tables = new TableFolders.InStore(store);
    if (literal.isPresent() && literal.get().bytes() > 0) {
      return tables.requirePlain(List.of(literal.get()), null);
    }
    String base = isGlob || pattern.endsWith("/") ? pattern.substring(0, cut) : pattern + "/";
    PathMatcher matcher = matcher(globFrom(cut));
    List<ObjectStore.Entry> found =
        store
            .list(base)
            .peek(object -> tables.see(object.location()))
            .filter(object -> excluded == null || !object.location().startsWith(excluded + "/"))
            .filter(object -> !object.location().endsWith("/"))
            .filter(
                object ->
                    object.location().equals(pattern)
                        || isFound(matcher, object.location().substring(base.length())))
            .sorted(Comparator.comparing(ObjectStore.Entry::location, NaturalOrder::compare))
            .toList();
    // An empty object with others below it only marks their folder.
    return found.isEmpty() ? literal.stream().toList() : tables.requirePlain(found, base);
  }

  private static boolean isFound(PathMatcher matcher, String key) {
    return Stream.of(key.split("/", -1)).noneMatch(FilePattern::isUnfinished)
        && matcher.matches(folded(key));
  }

  /** Returns a key as wildcards see it: in lower case, and with {@code //} as one slash. */
  private static Path folded(String key) {
    return Path.of(key.toLowerCase(Locale.ROOT).replaceFirst("^/+", "").replaceAll(UNFIT, "_"));
  }

  /** Whether {@link #find} would find a file of this name. */
  public boolean matches(String name) {
    String normal = FileNames.normal(pattern);
    String file = FileNames.normal(name);
    if (file.equals(normal) || isUnfinished(DataFile.baseName(file))) {
      return file.equals(normal);
    }
    return WILDCARDS.matcher(pattern).find()
        ? matcher(normal.replaceFirst("^/", "")).matches(folded(file))
        : normal.isEmpty() || file.startsWith(normal + "/");
  }

  private PathMatcher matcher(String glob) {
    try {
      // To Java, "**/" is at least one folder; to a shell it may be none.
      return FileSystems.getDefault()
          .getPathMatcher(
              "glob:"
                  + Placeholders.asWildcards(glob)
                      .toLowerCase(Locale.ROOT)
                      .replace("**/", "{**/,}"));
    } catch (PatternSyntaxException e) {
      throw WeirException.invalid(
          "'" + pattern + "' is not a valid file pattern: " + e.getDescription() + ".");
    }
  }

  /** Returns the text that the wildcards matched in the name of a file that was found. */
  public String variablePart(String found) {
    String name = found.replaceAll("//+", "/");
    String normal = FileNames.normal(pattern);
    Matcher wildcards = WILDCARDS.matcher(normal);
    if (!wildcards.find()) {
      return name.substring(Math.min(name.length(), normal.length()));
    }
    int start = Math.min(name.length(), wildcards.start());
    return name.substring(
        start, Math.max(start, name.length() - (normal.length() - wildcards.end())));
  }

  private List<DataFile> walk(Path root, Path base, String glob, @Nullable Path excluded)
      throws IOException {
    Path start = root.resolve(base).toAbsolutePath().normalize();
    PathMatcher matcher = matcher(glob);
    int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;
    List<DataFile> found = new ArrayList<>();
    Files.walkFileTree(
        start,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        depth,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            boolean isPassedOver =
                !folder.equals(start)
                    && (isUnfinished(folder) || (excluded != null && LakeFolders.isLake(folder)));
            return folder.equals(excluded) || isPassedOver
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            Path relative = start.relativize(file);
            if (attributes.isRegularFile()
                && !isUnfinished(file)
                && matcher.matches(Path.of(relative.toString().toLowerCase(Locale.ROOT)))) {
              found.add(found(file, base.resolve(relative)));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure)
              throws IOException {
            if (failure instanceof NoSuchFileException) {
              return FileVisitResult.CONTINUE;
            }
            throw failure;
          }
        });
    found.sort(Comparator.comparing(DataFile::name, NaturalOrder::compare));
    return found;
  }

  private static boolean isUnfinished(Path path) {
    return isUnfinished(String.valueOf(path.getFileName()));
  }

  /** Tells whether a file or a folder of this name is never data. */
  public static boolean isUnfinished(String name) {
    return UNFINISHED.matcher(name).matches();
  }

  @Override
  public String toString() {
    return pattern;
  }
}
