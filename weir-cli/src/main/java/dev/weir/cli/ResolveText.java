package dev.weir.cli;

import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.entities.EntityResolution;
import dev.weir.entities.match.MatchExplanation;
import dev.weir.report.text.TerminalStyle;
import dev.weir.report.text.TextTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes what {@code weir resolve} prints. */
final class ResolveText {
  private ResolveText() {}

  static String of(
      EntityResolution.Summary summary, @Nullable Path doubts, @Nullable Path changes) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Found "
            + Plural.number(summary.entities())
            + (summary.entities() == 1 ? " entity" : " entities")
            + " in "
            + Plural.of(summary.records(), "record")
            + ". The largest has "
            + Plural.of(summary.largest(), "record")
            + ".");
    lines.add(
        "Columns: "
            + summary.columns().entrySet().stream()
                .map(column -> column.getKey() + " (" + column.getValue() + ")")
                .collect(Collectors.joining(", "))
            + ".");
    if (summary.merges() + summary.splits() > 0) {
      lines.add(
          Plural.of(summary.merges(), "merge")
              + " and "
              + Plural.of(summary.splits(), "split")
              + " since the previous result"
              + (changes == null ? "." : ", added to " + changes + "."));
    }
    if (summary.doubtfulPairs() > 0) {
      lines.add(
          Plural.of(summary.doubtfulPairs(), "doubtful pair")
              + (doubts == null ? ". To list them, add --doubts FILE." : " in " + doubts + "."));
    }
    return lines.stream().map(line -> Printable.of(line) + "\n").collect(Collectors.joining());
  }

  static String of(String a, String b, MatchExplanation evidence, TerminalStyle style) {
    List<List<String>> rows = new ArrayList<>();
    for (MatchExplanation.Line line : evidence.fields()) {
      rows.add(
          Stream.of(line.field(), line.a(), line.b(), line.comparison(), bits(line.weight()))
              .map(Printable::of)
              .toList());
    }
    rows.add(List.of("any two records", "", "", "", bits(evidence.prior())));
    rows.add(
        List.of(
            "other explanations",
            "",
            "",
            Objects.requireNonNullElse(evidence.rivalReason(), ""),
            bits(evidence.rival())));
    StringBuilder text = new StringBuilder();
    new TextTable(
            List.of("field", Printable.of(a), Printable.of(b), "comparison", "bits"),
            List.of(false, false, false, false, true),
            rows)
        .write(text, style);
    text.append(
        String.format(
            Locale.ROOT,
            "%nFrom these two records alone, the probability of a match is %.3f.%n",
            evidence.probability()));
    return text + verdict(evidence) + "\n";
  }

  private static String verdict(MatchExplanation evidence) {
    boolean isLikely = evidence.probability() > 0.5;
    if (evidence.sameEntity()) {
      return isLikely
          ? "They are one entity."
          : "They are one entity all the same, through other records, a rule or a decision.";
    }
    return "They are different entities"
        + (evidence.obstacle() != null
            ? ": " + evidence.obstacle() + "."
            : isLikely ? ", going by the other records of each." : ".");
  }

  private static String bits(double weight) {
    return String.format(Locale.ROOT, "%+.1f", weight);
  }
}
