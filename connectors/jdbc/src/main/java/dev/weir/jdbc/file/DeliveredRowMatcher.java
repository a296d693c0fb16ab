package dev.weir.jdbc.file;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Row;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Pairs rows that were just read with equal rows of earlier deliveries, one to one, by their values
 * alone. That is sound on any database. Of three equal rows that were delivered as two, one is
 * left.
 */
public final class DeliveredRowMatcher {
  /** An engine holds buffers for each file of a query. */
  private static final int FILES_AT_ONCE = 16;

  private static final String FILE = "file";
  private static final String IS_LEFT = "is_left";

  /** Stands for the file that was just read, where the others have their index. */
  private static final int READ = -1;

  /**
   * The rows that found no partner.
   *
   * @param earlier in the order in which they were given
   */
  public record Unpaired(SnapshotRows read, List<SnapshotRows> earlier) {}

  private final EngineSession session;
  private final List<SnapshotRows> earlier;
  private SnapshotRows read;

  private DeliveredRowMatcher(
      SnapshotRows read, List<SnapshotRows> earlier, EngineSession session) {
    this.read = read;
    this.earlier = new ArrayList<>(earlier);
    this.session = session;
  }

  /**
   * Each earlier file is compared in those of the columns that it has too, and spells alike. The
   * files that share the most columns go first, since their partners are the surest.
   */
  public static Unpaired pair(
      SnapshotRows read,
      List<SnapshotRows> earlier,
      Predicate<String> isCompared,
      EngineSession session) {
    Map<List<String>, List<Integer>> filesByColumns = new LinkedHashMap<>();
    for (int i = earlier.size() - 1; i >= 0; i--) {
      if (!earlier.get(i).isEmpty()) {
        List<String> columns =
            read.file().columnsAlikeIn(earlier.get(i).file()).stream().filter(isCompared).toList();
        filesByColumns.computeIfAbsent(columns, shared -> new ArrayList<>()).add(i);
      }
    }
    DeliveredRowMatcher pairing = new DeliveredRowMatcher(read, earlier, session);
    filesByColumns.entrySet().stream()
        .sorted(Comparator.comparingInt(group -> -group.getKey().size()))
        .forEachOrdered(group -> pairing.pairWith(group.getValue(), group.getKey()));
    return new Unpaired(pairing.read, pairing.earlier);
  }

  private void pairWith(List<Integer> files, List<String> columns) {
    if (read.isEmpty()) {
      return;
    }
    List<Relation> parts = new ArrayList<>(List.of(digests(read, READ, columns)));
    for (int from = 0; from < files.size(); from += FILES_AT_ONCE) {
      List<Relation> some =
          files.subList(from, Math.min(files.size(), from + FILES_AT_ONCE)).stream()
              .map(file -> digests(earlier.get(file), file, columns))
              .toList();
      parts.add(session.materialize(Sql.union(some)).rows());
    }
    Map<Integer, BitSet> left = new HashMap<>();
    Function<Row, BitSet> ofFile =
        row -> left.computeIfAbsent((int) row.count(FILE), file -> new BitSet());
    Relation unpaired = unpaired(Sql.union(parts));
    session
        .engine()
        .query(unpaired, row -> ofFile.apply(row).set((int) row.count(Position.COLUMN)));
    read = new SnapshotRows(read.file(), left.getOrDefault(READ, new BitSet()));
    for (int file : files) {
      earlier.set(
          file, new SnapshotRows(earlier.get(file).file(), left.getOrDefault(file, new BitSet())));
    }
  }

  /**
   * Equal rows are lined up: the earlier ones from the latest back, and then those just read. So
   * the surplus is the oldest of the former, or the last of the latter.
   */
  private static Relation unpaired(Relation digests) {
    Expr file = Sql.column(FILE);
    Expr isRead = file.eq(Sql.literal(READ));
    List<Expr> digest = Sql.keyColumns(2);
    Expr excessOfEarlier =
        Sql.sum(Sql.ifElse(isRead, Sql.literal(-1), Sql.literal(1)))
            .upToRow(digest, List.of(Sql.literal(0).minus(file), Position.VALUE));
    Expr readInAll =
        Sql.sum(Sql.ifElse(isRead, Sql.literal(1), Sql.literal(0))).over(digest, List.of());
    Expr isLeft =
        Sql.ifElse(isRead, Sql.literal(0).gt(excessOfEarlier), excessOfEarlier.gt(readInAll));
    return digests
        .select(file.as(FILE), Position.ITEM, isLeft.as(IS_LEFT))
        .where(Sql.column(IS_LEFT));
  }

  private Relation digests(SnapshotRows rows, int file, List<String> columns) {
    List<Expr> texts = columns.stream().map(rows.file()::text).toList();
    // There are two digests, since 63 bits would be too few for a billion rows.
    List<Expr> halves = new ArrayList<>();
    for (String salt : List.of("a", "b")) {
      List<Expr> salted = List.of(Sql.literal(salt), Sql.literal(texts.size() + 1));
      halves.add(new Expr.Call(Fn.DIGEST, Sql.concat(texts, salted)));
    }
    var place = List.of(Sql.literal(file).cast(Type.BIGINT).as(FILE), Position.ITEM);
    return rows.texts(session).select(Sql.concat(Sql.asKeys(halves), place));
  }
}
