package dev.weir.pipeline.disclosure;

import dev.weir.core.check.Dataset;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.TableName;
import dev.weir.core.gate.Rank;
import dev.weir.core.project.Project;
import dev.weir.core.result.HidingReason;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.iceberg.TableContents;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Gives checks and queries the tables of a release, with their sensitive columns marked. */
public final class ReleaseTables {
  private ReleaseTables() {}

  /** Returns the tables of the latest release. One that is not published yet has no rows. */
  public static Tables of(Lake lake, Project project) {
    return of(lake, project, lake.history().latestRelease(), Set.of());
  }

  /** Returns the tables in one release, without the rows of some deliveries. */
  public static Tables of(Lake lake, Project project, long release, Set<Long> leftOut) {
    Map<String, TableState> tables = lake.history().tables(release);
    Project guarded = Disclosure.of(project, lake).project();
    return Tables.lazy(
        project.contracts().keySet(),
        name -> {
          Contract contract = guarded.contract(name);
          TableContents found =
              tables.containsKey(name)
                  ? lake.iceberg().read(TableName.of(name), release).orElse(null)
                  : null;
          if (found == null) {
            return contract.declared();
          }
          Expr isLeftOut =
              leftOut.isEmpty()
                  ? Sql.FALSE
                  : isOf(leftOut, lake.loads().of(name, release).values());
          Map<String, HidingReason> hidden = contract.hiddenAmong(found.schema().names());
          return Optional.of(new Dataset(found.without(isLeftOut), found.schema(), hidden));
        });
  }

  /** A delivery's rows have its rank, or one between that and the rank of the one before it. */
  private static Expr isOf(Set<Long> deliveries, Collection<LoadRecord> loads) {
    List<LoadRecord> loaded =
        loads.stream()
            .filter(LoadRecord::isLoaded)
            .sorted(Comparator.comparingLong(LoadRecord::rank))
            .toList();
    return Sql.or(
        IntStream.range(0, loaded.size())
            .filter(i -> deliveries.contains(loaded.get(i).delivery()))
            .mapToObj(
                i ->
                    Sql.and(
                        Rank.VALUE.gt(Sql.literal(i == 0 ? 0 : loaded.get(i - 1).rank())),
                        Sql.not(Rank.VALUE.gt(Sql.literal(loaded.get(i).rank()))))));
  }
}
