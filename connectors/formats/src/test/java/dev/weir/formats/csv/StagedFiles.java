package dev.weir.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Scratch;
import dev.weir.core.input.ColumnShape;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.formats.staging.RecordStaging;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads staging files, and fails on anything that their contract forbids. */
final class StagedFiles {
  private StagedFiles() {}

  /** Keeps the splitter's lines as they come, so that no engine is needed to read them. */
  static RecordStaging asText(Scratch scratch) {
    return new RecordStaging() {
      private final ByteArrayOutputStream text = new ByteArrayOutputStream();
      private char separator;

      @Override
      public void add(byte[] lines, int from, int to, char delimiter, int width) {
        text.write(lines, from, to - from);
        separator = delimiter;
      }

      @Override
      public Relation finish(List<String> names, Map<String, ColumnShape> shapes) {
        try {
          Path file = Files.write(scratch.newFile("rows.csv"), text.toByteArray());
          return new Relation.TextFile(file, separator, names, true)
              .columns(
                  Sql.concat(
                      List.of(Position.COLUMN),
                      names.stream().filter(shapes::containsKey).toList()));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }

      @Override
      public void close() {}
    };
  }

  static SortedMap<Long, List<String>> read(Relation relation) {
    SortedMap<Long, List<String>> rows = new TreeMap<>();
    if (relation instanceof Select select) {
      List<String> all = ((Relation.TextFile) select.source()).columns();
      assertThat(select.items().get(0).name()).isEqualTo(Position.COLUMN);
      List<Integer> picked =
          select.items().stream().skip(1).map(item -> all.indexOf(item.name())).toList();
      read(select.source())
          .forEach((at, row) -> rows.put(at, picked.stream().map(row::get).toList()));
    } else if (relation instanceof Relation.TextFile file) {
      for (List<String> record : parse(file)) {
        assertThat(record.size()).isLessThanOrEqualTo(file.columns().size() + 1);
        while (record.size() <= file.columns().size()) {
          record.add("");
        }
        List<String> values = record.subList(1, record.size());
        assertThat(rows.put(Long.parseLong(record.get(0)), values)).isNull();
      }
    }
    return rows;
  }

  private static List<List<String>> parse(Relation.TextFile file) {
    String text;
    try {
      text = Files.readString(file.file());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<List<String>> records = new ArrayList<>();
    List<String> record = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      StringBuilder value = new StringBuilder();
      if (text.charAt(at) == '"') {
        for (at++; text.charAt(at) != '"' || text.charAt(++at) == '"'; at++) {
          value.append(text.charAt(at));
        }
        assertThat(file.multiline() || value.indexOf("\n") + value.indexOf("\r") == -2).isTrue();
      } else {
        while (("\"\r\n" + file.delimiter()).indexOf(text.charAt(at)) < 0) {
          value.append(text.charAt(at++));
        }
      }
      record.add(value.toString());
      char after = text.charAt(at++);
      if (after == '\n') {
        records.add(record);
        record = new ArrayList<>();
      } else if (after != file.delimiter()) {
        throw new AssertionError("Unsound staging file at offset " + at);
      }
    }
    assertThat(record).isEmpty();
    return records;
  }
}
