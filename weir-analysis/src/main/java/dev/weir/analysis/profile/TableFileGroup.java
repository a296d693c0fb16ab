package dev.weir.analysis.profile;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FilePattern;
import dev.weir.core.input.Unpacker;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Groups the files of one table, whose paths differ only in dates and numbers.
 *
 * @param pattern a glob that finds these files and those that will follow
 */
record TableFileGroup(String table, String pattern, List<DataFile> files) {
  private static final String DATE =
      "(?<![0-9])(?:(?:19|20)[0-9]{2}(?:[-_.]?[01][0-9](?:[-_.]?[0-3][0-9](?:[T_"
          + " -]?[0-9]{2}(?:[-_:.]?[0-9]{2}){0,2}Z?)?)?|[-_]?[QW][0-9]{1,2})?|[0-3][0-9][-_.][0-3][0-9][-_.](?:19|20)[0-9]{2})(?![0-9])";
  private static final Pattern DATES = Pattern.compile(DATE);
  private static final Pattern NUMBER =
      Pattern.compile("(?<=^|[-_ ])[0-9]+(?=\\.)|(?<=^part-)[0-9]+[^.]*");
  private static final String COUNTED =
      "(?i:d|day|night|w|week|month|batch|drop|run|load|delivery)[-_ ]?[0-9]+";
  private static final Pattern FOLDER = Pattern.compile("[^=]+=.*|[0-9]+|" + COUNTED + "|" + DATE);
  private static final String NAMELESS = "part|data|export|";
  private static final int LONGEST_NAME = 90;

  /** This stands for a number in a path's outline. No file's name can hold it. */
  private static final String ANY_NUMBER = "\0";

  /** Groups files. Where only their numbers differ, {@code belongTogether} decides. */
  static List<TableFileGroup> of(List<DataFile> files, Predicate<List<DataFile>> belongTogether) {
    List<TableFileGroup> groups = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Map.Entry<String, List<DataFile>> entry : byOutline(files, true).entrySet()) {
      String outline = entry.getKey();
      List<DataFile> group = entry.getValue();
      if (outline.contains(ANY_NUMBER)
          && (group.size() == 1 ? !outline.contains("part-") : !belongTogether.test(group))) {
        byOutline(group, false)
            .forEach((own, few) -> groups.add(named(own, false, few, files, taken)));
      } else {
        groups.add(named(outline, true, group, files, taken));
      }
    }
    return groups;
  }

  private static Map<String, List<DataFile>> byOutline(List<DataFile> files, boolean numbers) {
    return new TreeMap<>(
        files.stream().collect(Collectors.groupingBy(file -> outline(file.name(), numbers))));
  }

  /** Names a table after a file's path, without its dates, numbers and extensions. */
  static String tableName(String path) {
    return names(path, true).get(0);
  }

  private static TableFileGroup named(
      String outline, boolean numbers, List<DataFile> own, List<DataFile> all, Set<String> taken) {
    String tight = outline.replace(ANY_NUMBER, "[0-9]*");
    String loose =
        Stream.of(tight.split("/", -1))
            .map(part -> part.matches("\\[0-9]\\*|[?_.:TZQW -]*\\?[?_.:TZQW -]*") ? "*" : part)
            .collect(Collectors.joining("/"));
    FilePattern finder = new FilePattern(loose);
    boolean findsOthers =
        !loose.equals(tight)
            && all.stream().filter(file -> finder.matches(file.name())).count() > own.size();
    List<String> names = names(own.get(0).name(), numbers);
    String table =
        Lists.find(names, taken::add).orElseGet(() -> Names.firstFree(names.get(0), taken::add));
    boolean isOneFile = tight.equals(escaped(own.get(0).name()));
    return new TableFileGroup(
        table, isOneFile ? own.get(0).name() : findsOthers ? tight : loose, own);
  }

  /** Returns the path as a glob, with a {@code ?} for each digit of a date. */
  private static String outline(String path, boolean numbers) {
    List<String> parts = new ArrayList<>(List.of(escaped(path).split("/", -1)));
    for (int i = 0; i < parts.size(); i++) {
      String part = parts.get(i);
      boolean isFolder = i < parts.size() - 1;
      if (isFolder && part.matches("[^=]+=.*")) {
        part = part.substring(0, part.indexOf('=') + 1) + "*";
      } else if (isFolder && part.matches("[0-9]+|" + COUNTED)) {
        part = part.replaceFirst("[0-9]+$", "[0-9]*");
      } else {
        boolean isPart = part.startsWith("part-");
        part =
            isPart
                ? part
                : DATES.matcher(part).replaceAll(date -> date.group().replaceAll("[0-9]", "?"));
        part = numbers && !isFolder ? NUMBER.matcher(part).replaceAll(ANY_NUMBER) : part;
      }
      parts.set(i, part);
    }
    return String.join("/", parts);
  }

  private static String escaped(String path) {
    return path.replaceAll("[*?\\[\\]{}\\\\]", "\\\\$0");
  }

  /** Suggests names for a file's table: first its own, and then with those of its folders. */
  private static List<String> names(String path, boolean numbers) {
    List<String> parts = List.of(path.split("/", -1));
    String file = parts.get(parts.size() - 1);
    String undated = file.startsWith("part-") ? file : DATES.matcher(file).replaceAll("");
    String stem =
        DATES.matcher(numbers ? NUMBER.matcher(undated).replaceAll("") : undated).replaceAll("");
    String packed = "(?:\\.(?:" + String.join("|", Unpacker.EXTENSIONS) + "))?$";
    String name = plain(stem.replaceFirst("(?i)(?:\\.snappy|\\.c[0-9]{3})*\\.[^.]*" + packed, ""));
    List<String> names = new ArrayList<>(name.matches(NAMELESS) ? List.of() : List.of(name));
    for (int i = parts.size() - 2; i >= 0; i--) {
      String folder = plain(DATES.matcher(parts.get(i)).replaceAll(""));
      if (!FOLDER.matcher(parts.get(i)).matches() && !folder.isEmpty()) {
        names.add(names.isEmpty() ? folder : plain(folder + "_" + names.get(0)));
      }
    }
    return names.isEmpty() ? List.of("data") : names;
  }

  private static String plain(String text) {
    String name =
        text.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", "_")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^\\p{L}\\p{N}]+", "_")
            .replaceAll("^_|_$", "");
    return name.substring(
        0,
        name.offsetByCodePoints(0, Math.min(LONGEST_NAME, name.codePointCount(0, name.length()))));
  }
}
