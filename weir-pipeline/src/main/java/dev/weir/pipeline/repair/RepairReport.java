package dev.weir.pipeline.repair;

import dev.weir.core.ExitCode;
import dev.weir.core.sql.Sql;
import dev.weir.lake.damage.Damage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says what {@code weir verify --repair} did.
 *
 * @param release the release that it made, if it made one
 * @param catalog a sentence for each thing that it did to the catalog
 * @param lost what it could not rebuild, and has put on record because only earlier releases need
 *     it
 * @param damage what {@code weir verify} still finds
 * @param unchecked a sentence for each thing that could not be checked
 */
public record RepairReport(
    @Nullable Long release,
    List<String> catalog,
    List<Entry> repaired,
    List<Entry> lost,
    List<Entry> damage,
    List<String> unchecked,
    List<String> notices) {
  /**
   * Describes one {@link Damage}.
   *
   * @param outcome how it was repaired, or why it was not and what to do
   */
  public record Entry(
      String file,
      Damage.Kind kind,
      String finding,
      List<String> tables,
      List<Long> releases,
      List<Long> deliveries,
      String outcome) {
    static Entry of(Damage damage, String outcome) {
      return new Entry(
          damage.file(),
          damage.kind(),
          damage.finding(),
          damage.tables(),
          damage.releases(),
          damage.deliveries(),
          outcome);
    }

    /** Damage in the latest release is in the next one too. */
    public Entry carriedInto(@Nullable Long next) {
      return next == null || !releases.contains(next - 1)
          ? this
          : new Entry(
              file,
              kind,
              finding,
              tables,
              Sql.concat(releases, List.of(next)),
              deliveries,
              outcome);
    }

    public Damage asDamage() {
      return new Damage(file, kind, finding, tables, releases, deliveries);
    }
  }

  public ExitCode exitCode() {
    return damage.isEmpty() ? ExitCode.PASSED : ExitCode.DATA_FAILED;
  }
}
