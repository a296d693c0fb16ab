package dev.weir.analysis.profile;

import dev.weir.core.Lists;
import dev.weir.core.config.YamlWriter;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.suggest.ColumnFit;
import dev.weir.core.suggest.ColumnTrial;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Describes a date that every file of a table has in its path.
 *
 * @param step the place of the folder or file name that holds it
 * @param fillsStep whether that name is nothing but the date
 * @param texts the date of each file, as it is written
 */
record PathDate(int step, boolean fillsStep, List<String> texts, ColumnFit fit) {
  private static final Pattern DATE =
      Pattern.compile(
          "(?<![0-9])(?:(?:19|20)[0-9]{2}([-_.]?)[01][0-9]\\1[0-3][0-9]|[0-3][0-9][-_.][0-3][0-9][-_.](?:19|20)[0-9]{2})(?![0-9])");

  /** Finds it if the files are of several days. A folder such as day=... is a column already. */
  static Optional<PathDate> in(EngineSession session, List<DataFile> files) {
    List<List<String>> paths = Lists.map(files, file -> List.of(file.name().split("/", -1)));
    for (int index = paths.get(0).size() - 1; index >= 0; index--) {
      int step = index;
      List<String> texts =
          paths.stream()
              .filter(path -> path.size() == paths.get(0).size() && !path.get(step).contains("="))
              .map(path -> DATE.matcher(path.get(step)).results().map(MatchResult::group).toList())
              .filter(found -> found.size() == 1)
              .map(found -> found.get(0))
              .toList();
      if (texts.size() == files.size() && Set.copyOf(texts).size() > 1) {
        ColumnFit fit = ColumnFit.inferTime(ColumnTrial.ofTexts(session, texts), "date");
        boolean fillsStep = Lists.map(paths, path -> path.get(step)).equals(texts);
        return fit.invalid() == 0
            ? Optional.of(new PathDate(step, fillsStep, texts, fit))
            : Optional.empty();
      }
    }
    return Optional.empty();
  }

  /**
   * Returns the files from the oldest to the newest, which 12-31-2020 and 01-01-2021 are not by
   * name.
   */
  List<DataFile> sorted(List<DataFile> files) {
    boolean isMonthFirst =
        fit.reading().parse().stream().anyMatch(pattern -> pattern.startsWith("M"));
    String inOrder = isMonthFirst ? "$3$1$2" : "$3$2$1";
    List<String> keys =
        Lists.map(texts, text -> text.replaceFirst("^(\\d\\d)\\D(\\d\\d)\\D(\\d{4})$", inOrder));
    return IntStream.range(0, files.size())
        .boxed()
        .sorted(Comparator.comparing(keys::get))
        .map(files::get)
        .toList();
  }

  boolean isUnique() {
    return Set.copyOf(texts).size() == texts.size();
  }

  /**
   * Returns a {@link TableFileGroup#pattern} with a placeholder for the date, if it has that place.
   */
  Optional<String> placedIn(String pattern, String column) {
    List<String> steps = new ArrayList<>(List.of(pattern.split("/", -1)));
    String wildcards =
        "(?<![?])" + Pattern.quote(texts.get(0).replaceAll("[0-9]", "?")) + "(?![?])";
    String named =
        steps
            .get(step)
            .replaceFirst(fillsStep ? "^[*]$|" + wildcards : wildcards, "{" + column + "}");
    boolean isPlaced = !named.equals(steps.set(step, named));
    return isPlaced ? Optional.of(String.join("/", steps)) : Optional.empty();
  }

  /**
   * Writes its column. Where day and month cannot be told apart, that is text until someone says.
   */
  String lines(String column) {
    StringBuilder out = new StringBuilder("  " + column + ":  # from the path\n");
    if (fit.isCertain()) {
      out.append("    type: date\n");
      Optional.ofNullable(fit.reading().keys().get("parse"))
          .ifPresent(parse -> out.append("    " + YamlWriter.line("parse", parse, "")));
    } else {
      out.append("    type: text  # review: make it a date, with one of these\n");
      fit.edits()
          .forEach(
              edit ->
                  out.append("    # " + YamlWriter.line("parse", edit.value(), edit.comment())));
    }
    return out.toString();
  }
}
