package dev.weir.jdbc.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.engine.Row;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Records;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.jdbc.Loader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SnapshotPropertiesTest {
  private static final List<SnapshotColumn> COLUMNS =
      List.of(
          new SnapshotColumn("a", Type.TEXT, true), new SnapshotColumn("b,\"\n", Type.TEXT, true));

  @Provide
  Arbitrary<List<List<String>>> tables() {
    return Arbitraries.strings()
        .withChars("a,\"\n\r\\\1\0 0é")
        .ofMaxLength(3)
        .injectNull(0.2)
        .list()
        .ofSize(2)
        .list()
        .ofMaxSize(6);
  }

  @Property(tries = 60, seed = "1")
  void everyTextComesBackAsItWas(@ForAll("tables") List<List<String>> rows) throws IOException {
    assertThat(read(write(rows))).isEqualTo(rows);
  }

  @Property(tries = 20, seed = "1")
  void unseenRowsAreThoseBeyondTheDeliveredCopies(
      @ForAll("tables") List<List<String>> old, @ForAll("tables") List<List<String>> added)
      throws IOException {
    List<List<String>> now = Sql.concat(added, Sql.concat(old, old));
    DataFile unseen =
        file(
            writer ->
                DeliveredRowMatcher.pair(
                        SnapshotRows.all(write(now)),
                        List.of(SnapshotRows.all(write(old))),
                        column -> true,
                        Loader.BENCH)
                    .read()
                    .copyTo(writer, Loader.BENCH));
    assertThat(read(unseen)).containsExactlyInAnyOrderElementsOf(Sql.concat(added, old));
  }

  @Property(tries = 200, seed = "1")
  void theFingerprintKnowsRowsAndNotTheirOrder(
      @ForAll("tables") List<List<String>> rows, @ForAll Random random) throws IOException {
    List<List<String>> shuffled = new ArrayList<>(rows);
    Collections.shuffle(shuffled, random);
    assertThat(fingerprint(shuffled)).isEqualTo(fingerprint(rows));
    assertThat(fingerprint(Sql.concat(rows, List.of(List.of("1", "x"), List.of("2", "y")))))
        .isNotEqualTo(fingerprint(Sql.concat(rows, List.of(List.of("1", "y"), List.of("2", "x")))));
  }

  private static String fingerprint(List<List<String>> rows) throws IOException {
    SnapshotWriter writer = new SnapshotWriter(OutputStream.nullOutputStream());
    fill(writer, rows);
    return writer.fingerprint();
  }

  private interface Filler {
    void fill(SnapshotWriter writer) throws IOException;
  }

  private static void fill(SnapshotWriter writer, List<List<String>> rows) throws IOException {
    for (List<String> row : rows) {
      writer.add(row);
    }
    writer.finish(COLUMNS);
  }

  private static DataFile write(List<List<String>> rows) throws IOException {
    return file(writer -> fill(writer, rows));
  }

  private static DataFile file(Filler filler) throws IOException {
    Path path = Loader.BENCH.scratch().newFile("rows.snapshot");
    try (OutputStream out = Files.newOutputStream(path)) {
      filler.fill(new SnapshotWriter(out));
    }
    return new DataFile(path, "rows.snapshot");
  }

  private static List<List<?>> read(DataFile file) {
    Records records = SnapshotRecords.read(file, Loader.BENCH);
    return Loader.BENCH.engine().rows(records.rows().columns(records.schema().names())).stream()
        .<List<?>>map(Row::values)
        .toList();
  }
}
