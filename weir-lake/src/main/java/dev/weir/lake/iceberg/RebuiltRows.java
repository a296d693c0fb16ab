package dev.weir.lake.iceberg;

import dev.weir.core.Lists;
import dev.weir.core.check.Dataset;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Select;
import dev.weir.core.sql.Sql;
import dev.weir.lake.iceberg.io.DataFileVerifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.StructLike;

/**
 * Finds the rows of lost data files among those of a table that has been made again, where the new
 * files do not have the same bytes. It compares all other rows with the intact files on the way.
 *
 * @param original the files of the damaged version that have no identical twin among the new ones
 * @param remade the new files that have no such twin
 */
record RebuiltRows(Side original, Side remade, Set<String> lost, EngineSession session) {
  /** A large write is split into files of about 64 MB, and no two such writes split alike. */
  private static final long SPLIT_BYTES = 60_000_000;

  private static final String WEIGHT = Position.RESERVED_PREFIX + "weight";
  private static final String BALANCE = Position.RESERVED_PREFIX + "balance";

  /** Some data files of one version of a table. */
  record Side(org.apache.iceberg.Schema schema, List<DataFile> files, DataFileVerifier verifier) {
    TableContents contents() {
      return new TableContents(schema, files, verifier, Map.of());
    }

    Side where(Predicate<DataFile> isChosen) {
      return new Side(schema, Lists.filter(files, isChosen), verifier);
    }
  }

  /** The rows that some lost files had between them. */
  record Share(List<DataFile> files, Dataset rows) {}

  /** Returns the rows of all lost files, or nothing if an intact file's rows came out otherwise. */
  Optional<List<Share>> find() {
    if (original.contents().count() != remade.contents().count()) {
      return Optional.empty();
    }
    return fileByFile().or(this::byPartition);
  }

  private boolean isLost(DataFile file) {
    return lost.contains(file.location());
  }

  /** The same writes in the same order give files of the same partitions and row counts. */
  private Optional<List<Share>> fileByFile() {
    if (session.engine().cluster().isPresent()
        || original.files().stream().anyMatch(file -> file.fileSizeInBytes() >= SPLIT_BYTES)) {
      return Optional.empty();
    }
    List<DataFile> left = new ArrayList<>(remade.files());
    Set<DataFile> taken = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Share> shares = new ArrayList<>();
    for (DataFile file : original.files()) {
      DataFile twin =
          Lists.find(
                  left,
                  other ->
                      other.recordCount() == file.recordCount()
                          && partitionOf(other).equals(partitionOf(file)))
              .orElse(null);
      if (twin == null) {
        return Optional.empty();
      }
      left.remove(twin);
      if (isLost(file)) {
        taken.add(twin);
        shares.add(new Share(List.of(file), remade.where(twin::equals).contents().ranked()));
      }
    }
    return without(
            remade.where(file -> !taken.contains(file)), original.where(file -> !isLost(file)))
        .map(none -> shares);
  }

  private Optional<List<Share>> byPartition() {
    Map<List<String>, List<DataFile>> mine =
        Lists.groupBy(original.files(), RebuiltRows::partitionOf);
    boolean isAlike =
        mine.keySet().equals(Lists.groupBy(remade.files(), RebuiltRows::partitionOf).keySet());
    List<Predicate<DataFile>> groups =
        isAlike
            ? Lists.map(mine.keySet(), values -> file -> partitionOf(file).equals(values))
            : List.of(file -> true);
    List<Share> shares = new ArrayList<>();
    for (Predicate<DataFile> isIn : groups) {
      List<DataFile> gone = original.where(isIn.and(this::isLost)).files();
      Optional<Dataset> rows =
          without(remade.where(isIn), original.where(isIn.and(file -> !isLost(file))));
      if (rows.isEmpty()
          || original.where(isIn).contents().count() != remade.where(isIn).contents().count()
          || gone.stream().map(RebuiltRows::partitionOf).distinct().count() > 1) {
        return Optional.empty();
      }
      if (!gone.isEmpty()) {
        shares.add(new Share(gone, rows.get()));
      }
    }
    return Optional.of(shares);
  }

  private static List<String> partitionOf(DataFile file) {
    StructLike partition = file.partition();
    return IntStream.range(0, partition.size())
        .mapToObj(i -> String.valueOf(partition.get(i, Object.class)))
        .toList();
  }

  /** Tells whether some files have the columns of others, and each of their rows. */
  static boolean contains(Side whole, Side part, EngineSession session) {
    return whole.contents().schema().equals(part.contents().schema())
        && new RebuiltRows(part, whole, Set.of(), session).without(whole, part).isPresent();
  }

  /** Takes each row of a part once out of a whole, or returns nothing if the whole lacks one. */
  private Optional<Dataset> without(Side whole, Side part) {
    Dataset all = whole.contents().ranked();
    if (part.files().isEmpty()) {
      return Optional.of(all);
    }
    List<String> names = all.schema().names();
    Expr weight = Sql.column(WEIGHT);
    Relation both =
        Sql.union(
            List.of(
                all.rows().columns(names, Sql.literal(1).as(WEIGHT)),
                part.contents().ranked().rows().columns(names, Sql.literal(-1).as(WEIGHT))));
    // Among equal rows those of the part come first, so the sum is positive for just the surplus.
    Expr balance =
        new Expr.Window(
            Sql.sum(weight),
            Sql.columns(Lists.filter(names, name -> !name.equals(Position.COLUMN))),
            List.of(weight, Position.VALUE),
            Expr.Window.Frame.UP_TO_ROW);
    Relation surplus =
        Select.from(both.columns(names, balance.as(BALANCE)))
            .filter(Sql.column(BALANCE).gt(Sql.literal(0)))
            .columns(names);
    Relation left = session.materialize(surplus).rows();
    return session.engine().count(left) == whole.contents().count() - part.contents().count()
        ? Optional.of(all.with(left))
        : Optional.empty();
  }
}
