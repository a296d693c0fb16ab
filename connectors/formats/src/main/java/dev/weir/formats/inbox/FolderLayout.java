package dev.weir.formats.inbox;

import dev.weir.core.input.FileNames;
import dev.weir.core.input.FilePattern;
import dev.weir.core.input.PathLabels;
import dev.weir.core.input.Placeholders;
import dev.weir.core.origin.FileOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells which folder a file is delivered with under {@code delivery: folder}. That is the folder
 * which holds it, or the one above its partition folders.
 *
 * @param pattern the steps of the table's pattern
 * @param isOrdered whether dates and numbers in paths mean anything
 * @param isSnapshot whether each delivery is the whole table
 */
record FolderLayout(List<String> pattern, boolean isOrdered, boolean isSnapshot) {
  static FolderLayout of(FilePattern pattern, FileOrder order, boolean isSnapshot) {
    String text = pattern.toString();
    return new FolderLayout(
        steps(pattern.isRemote() ? text.replaceFirst("/$", "") : FileNames.normal(text)),
        order != FileOrder.ARRIVAL,
        isSnapshot);
  }

  private static List<String> steps(String path) {
    return List.of(path.split("/", -1));
  }

  /** Returns the folder with a slash at its end. A folder that it has returned gives itself. */
  String folderOf(String file) {
    List<String> steps = steps(file.replaceFirst("^\\./", ""));
    int end = steps.size() - 1;
    int deep = deepStep();
    if (deep > fixedSteps() && deep < pattern.size()) {
      // In inbox/*/**, all that lies below one folder of the inbox belongs to it.
      end = Math.min(end, deep);
    }
    while (end > fixedSteps() && dividesFolderAbove(steps, end - 1)) {
      end--;
    }
    return end == 0 ? "./" : String.join("/", steps.subList(0, end)) + "/";
  }

  private boolean dividesFolderAbove(List<String> steps, int index) {
    String step = steps.get(index);
    List<String> names = index < deepStep() ? Placeholders.in(pattern.get(index)) : List.of();
    boolean isLabelled = step.indexOf('=') > 0;
    // The folders of inbox/{customer}/ are deliveries, unless each must be the whole table.
    if (!isLabelled && (names.isEmpty() || (index == fixedSteps() && !isSnapshot))) {
      return false;
    }
    boolean isPosition =
        isLabelled
            ? !PathLabels.isPartition(step)
            : names.stream().anyMatch(name -> PathLabels.isPosition(name, step));
    // The export of one day may be divided by another date.
    return !isPosition
        || (!isOrdered && isSnapshot)
        || (PathLabels.isDay(step)
            && steps.subList(fixedSteps(), index).stream().anyMatch(PathLabels::isDay));
  }

  /** Returns the folders that may hold its marker: itself, and the root of a partitioned output. */
  List<String> withOutputRoots(String folder) {
    List<String> all = new ArrayList<>(List.of(folder));
    List<String> steps = steps(folder);
    for (int end = steps.size() - 2; end > 0 && steps.get(end).indexOf('=') > 0; end--) {
      all.add(String.join("/", steps.subList(0, end)) + "/");
    }
    return all;
  }

  /** Returns the text that wildcards matched in a folder's path. */
  String variablePart(String folder) {
    int steps = Math.min(steps(folder).size() - 1, pattern.size());
    int end = deepStep() < steps ? deepStep() + 1 : steps;
    String text =
        new FilePattern(String.join("/", pattern.subList(0, end)))
            .variablePart(folder.substring(0, folder.length() - 1));
    return folder.equals("./") ? "" : text;
  }

  private int deepStep() {
    return (int) pattern.stream().takeWhile(step -> !step.contains("**")).count();
  }

  /** Returns how many steps come before the first wildcard. */
  private int fixedSteps() {
    return (int)
        pattern.stream()
            .takeWhile(step -> step.chars().allMatch(c -> "*?[{".indexOf(c) < 0))
            .count();
  }
}
