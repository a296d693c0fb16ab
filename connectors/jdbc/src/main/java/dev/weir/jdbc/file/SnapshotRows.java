package dev.weir.jdbc.file;

import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A subset of the rows of a snapshot file.
 *
 * @param numbers the rows' numbers, from 1, which must not be changed afterwards
 */
public record SnapshotRows(SnapshotFile file, BitSet numbers) {
  public static SnapshotRows all(DataFile copy) {
    SnapshotFile file = SnapshotFile.read(copy);
    if (file.erased() > 0) {
      return new SnapshotRows(file, SnapshotLines.numbers(file));
    }
    BitSet numbers = new BitSet();
    numbers.set(1, Math.toIntExact(file.count() + 1));
    return new SnapshotRows(file, numbers);
  }

  public boolean isEmpty() {
    return numbers.isEmpty();
  }

  public SnapshotRows without(BitSet others) {
    BitSet rest = (BitSet) numbers.clone();
    rest.andNot(others);
    return new SnapshotRows(file, rest);
  }

  /** Filters {@link SnapshotFile#texts} by a list of these rows, or of the others if fewer. */
  Relation texts(EngineSession session) {
    if (numbers.cardinality() == file.count()) {
      return file.texts();
    }
    boolean areFew = numbers.cardinality() <= file.count() / 2;
    Path list = session.scratch().newFile("numbers.csv");
    try (Writer out = Files.newBufferedWriter(list)) {
      for (int number = 1; number <= file.count() + file.erased(); number++) {
        if (numbers.get(number) == areFew) {
          out.write(number + "\n");
        }
      }
    } catch (IOException e) {
      throw WeirException.cannot("write " + list, e);
    }
    Expr isListed =
        Sql.foundIn(List.of(Position.VALUE), new Relation.TextFile(list, ',', List.of(), false));
    return file.texts().where(areFew ? isListed : Sql.not(isListed));
  }

  /** Adds the rows to a writer, in their order, and finishes it. */
  public void copyTo(SnapshotWriter out, EngineSession session) throws IOException {
    List<Expr> values =
        IntStream.range(0, file.columns().size()).mapToObj(i -> SnapshotFile.text(i)).toList();
    try {
      if (!isEmpty()) {
        session
            .engine()
            .query(
                texts(session).select(Sql.asKeys(values)).orderBy(List.of(Position.VALUE)),
                row -> {
                  try {
                    out.add(row.values());
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                });
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    out.finish(file.columns());
  }
}
