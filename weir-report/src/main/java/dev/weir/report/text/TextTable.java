package dev.weir.report.text;

import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Prints rows of text in aligned columns. */
public record TextTable(List<String> header, List<Boolean> rightAligned, List<List<String>> rows) {
  private static final int WIDEST_PADDING = 60;

  public void write(StringBuilder out, TerminalStyle style) {
    int[] widths = header.stream().mapToInt(TerminalStyle::width).toArray();
    for (int i = 0; i < widths.length; i++) {
      for (List<String> row : rows) {
        widths[i] = Math.max(widths[i], TerminalStyle.width(row.get(i)));
      }
      widths[i] = Math.min(WIDEST_PADDING, widths[i]);
    }
    out.append(style.bold(line(header, widths))).append('\n');
    String rule = Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("  "));
    out.append(style.dim(rule)).append('\n');
    rows.forEach(row -> out.append(line(row, widths)).append('\n'));
  }

  private String line(List<String> cells, int[] widths) {
    StringJoiner line = new StringJoiner("  ");
    for (int i = 0; i < cells.size(); i++) {
      String cell = cells.get(i);
      line.add(
          rightAligned.get(i)
              ? TerminalStyle.pad("", widths[i] - TerminalStyle.width(cell)) + cell
              : TerminalStyle.pad(cell, widths[i]));
    }
    return line.toString().stripTrailing();
  }
}
