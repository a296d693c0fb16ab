package dev.weir.report.text;

import dev.weir.core.Json;
import dev.weir.core.Plural;
import dev.weir.core.Printable;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.profile.DraftedTable;
import dev.weir.core.profile.Profile;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Words what {@code weir profile} and {@code weir init} found in the data. */
public final class ProfileText {
  private static final String BARS = "▁▂▃▄▅▆▇█";
  private static final int VALUE_WIDTH = 20;
  private static final int COMMON_SHOWN = 3;
  private static final int MEAN_DIGITS = 6;

  private ProfileText() {}

  public static String of(String data, Profile profile, List<String> notes, TerminalStyle style) {
    StringBuilder out =
        new StringBuilder(style.bold(Printable.of(data) + ": " + Plural.of(profile.rows(), "row")))
            .append('\n');
    notes.forEach(note -> out.append(style.dim("  " + Printable.of(note))).append('\n'));
    new TextTable(
            List.of("column", "type", "nulls", "distinct", "min", "max", "mean", "values"),
            List.of(false, false, true, true, false, false, true, false),
            profile.columns().stream().map(column -> row(column, profile.examined())).toList())
        .write(out.append('\n'), style);
    return out.toString();
  }

  /** Returns a line for each column whose values are not shown, with the reason. */
  public static String hidden(Map<String, String> reasons, TerminalStyle style) {
    return reasons.entrySet().stream()
        .map(
            entry ->
                style.dim(Printable.of(entry.getKey() + " is hidden: " + entry.getValue())) + "\n")
        .collect(Collectors.joining());
  }

  public static String of(List<DraftedTable> tables, TerminalStyle style) {
    StringBuilder out = new StringBuilder();
    new TextTable(
            List.of("table", "from", "files", "rows"),
            List.of(false, false, true, true),
            tables.stream()
                .map(
                    table ->
                        List.of(
                            table.table(),
                            Printable.of(table.pattern()),
                            Plural.number(table.files()),
                            Plural.number(table.rows())))
                .toList())
        .write(out, style);
    return out.toString();
  }

  private static List<String> row(ColumnProfile column, long rows) {
    return List.of(
        Printable.of(column.name()),
        TerminalStyle.cut(Printable.of(column.type()), VALUE_WIDTH),
        column.nulls() == 0 ? "0" : Plural.percent(column.nulls(), rows),
        column.distinct() == null ? "" : Plural.number(column.distinct()),
        value(column.min()),
        value(column.max()),
        column.mean() == null ? "" : mean(column.mean()),
        values(column, rows));
  }

  private static String mean(double mean) {
    int digits = Math.max(MEAN_DIGITS, (int) Math.log10(Math.abs(mean) + 1) + 1);
    BigDecimal round = BigDecimal.valueOf(mean).round(new MathContext(digits)).stripTrailingZeros();
    return round.toPlainString().length() > VALUE_WIDTH ? round.toString() : round.toPlainString();
  }

  private static String values(ColumnProfile column, long rows) {
    if (column.sensitive()) {
      return "(sensitive)";
    }
    if (!column.histogram().isEmpty()
        && Objects.requireNonNullElse(column.distinct(), 0L) > COMMON_SHOWN) {
      long most =
          column.histogram().stream().mapToLong(ColumnProfile.Bin::count).max().orElseThrow();
      StringBuilder bars = new StringBuilder();
      for (ColumnProfile.Bin bin : column.histogram()) {
        bars.append(
            bin.count() == 0 ? ' ' : BARS.charAt((int) (bin.count() * (BARS.length() - 1) / most)));
      }
      return bars.toString();
    }
    return column.common().stream()
        .limit(COMMON_SHOWN)
        .map(common -> value(common.value()) + " " + Plural.percent(common.count(), rows))
        .collect(Collectors.joining(", "));
  }

  private static String value(@Nullable Object value) {
    return value == null ? "" : TerminalStyle.cut(Printable.of(Json.text(value)), VALUE_WIDTH);
  }
}
