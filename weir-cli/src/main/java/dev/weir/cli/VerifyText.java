package dev.weir.cli;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.verify.VerifyReport;
import dev.weir.pipeline.repair.RepairReport;
import dev.weir.report.text.TerminalStyle;
import java.util.ArrayList;
import java.util.List;

/** Words the result of {@code weir verify}. */
final class VerifyText {
  private static final int MOST_RANGES = 8;

  private VerifyText() {}

  static String of(VerifyReport report, String weir, TerminalStyle style) {
    StringBuilder text = new StringBuilder();
    for (Damage damage : report.damage()) {
      text.append(
          style.bad("damaged")
              + "  "
              + Printable.of(damage.file() + " " + damage.finding())
              + "\n");
      text.append("         " + Printable.of(touched(damage)) + "\n");
    }
    report
        .unchecked()
        .forEach(
            what -> text.append(style.warning("Not checked:") + " " + Printable.of(what) + "\n"));
    text.append(
        "Checked %s (%s) of %s. "
            .formatted(
                Plural.of(report.files(), "file"),
                Plural.of(report.bytes(), "byte"),
                Plural.of(report.releases(), "release")));
    if (report.damage().isEmpty()) {
      return text + style.good("Nothing is damaged.") + "\n";
    }
    long files = report.damage().stream().map(Damage::file).distinct().count();
    return text
        + style.bad("Found damage in " + Plural.of(files, "place") + ".")
        + "\nTo repair it: "
        + weir
        + " verify --repair\n";
  }

  static String of(RepairReport report, TerminalStyle style) {
    StringBuilder text = new StringBuilder();
    report.catalog().forEach(sentence -> text.append(Printable.of(sentence) + "\n"));
    report.repaired().forEach(entry -> text.append(lines(style.good("repaired"), entry)));
    report.lost().forEach(entry -> text.append(lines(style.warning("lost") + "    ", entry)));
    report.damage().forEach(entry -> text.append(lines(style.bad("damaged") + " ", entry)));
    report
        .unchecked()
        .forEach(
            what -> text.append(style.warning("Not checked:") + " " + Printable.of(what) + "\n"));
    report.notices().forEach(notice -> text.append(Printable.of(notice) + "\n"));
    if (report.release() != null) {
      text.append("Published release " + report.release() + ". ");
    }
    if (!report.damage().isEmpty()) {
      long places = report.damage().stream().map(RepairReport.Entry::file).distinct().count();
      return text + style.bad("Damage remains in " + Plural.of(places, "place") + ".") + "\n";
    }
    return text
        + style.good(
            report.lost().isEmpty() ? "Nothing is damaged." : "The latest release is whole.")
        + "\n";
  }

  private static String lines(String label, RepairReport.Entry entry) {
    return label
        + " "
        + Printable.of(entry.file() + " " + entry.finding())
        + "\n         "
        + Printable.of(touched(entry.asDamage()))
        + "\n         "
        + Printable.of(entry.outcome())
        + "\n";
  }

  private static String touched(Damage damage) {
    List<String> parts = new ArrayList<>(List.of(Names.of(damage.kind()).replace('_', ' ')));
    if (!damage.tables().isEmpty()) {
      parts.add(
          (damage.tables().size() == 1 ? "table " : "tables ")
              + String.join(", ", damage.tables()));
    }
    if (!damage.releases().isEmpty()) {
      parts.add(
          (damage.releases().size() == 1 ? "release " : "releases ") + ranges(damage.releases()));
    }
    if (!damage.deliveries().isEmpty()) {
      parts.add(
          (damage.deliveries().size() == 1 ? "delivery " : "deliveries ")
              + ranges(damage.deliveries()));
    }
    return String.join("; ", parts);
  }

  /** Words ascending numbers as "1, 3 to 7". */
  static String ranges(List<Long> numbers) {
    List<String> ranges = new ArrayList<>();
    int from = 0;
    for (int to = 1; to <= numbers.size(); to++) {
      if (to == numbers.size() || numbers.get(to) != numbers.get(to - 1) + 1) {
        ranges.add(numbers.get(from) + (to - from == 1 ? "" : " to " + numbers.get(to - 1)));
        from = to;
      }
    }
    if (ranges.size() > MOST_RANGES) {
      ranges.subList(MOST_RANGES - 1, ranges.size() - 1).clear();
      ranges.add(MOST_RANGES - 1, "...");
    }
    return String.join(", ", ranges);
  }
}
