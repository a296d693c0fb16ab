package dev.weir.pipeline.repair;

import dev.weir.core.Lists;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.settings.Invocation;
import dev.weir.core.settings.Settings;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.damage.DamageLog;
import dev.weir.lake.iceberg.IcebergTables;
import dev.weir.lake.iceberg.MetadataRestorer;
import dev.weir.lake.verify.Verification;
import dev.weir.lake.verify.VerifyReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Restores all the damaged files that it can. Each one is restored in a single step and to the rows
 * that it had, so a kill leaves the lake as it was or better.
 */
public final class FileRepair {
  private final Settings settings;
  private final Lake lake;
  private final Lease lease;
  private final EngineSession session;
  private final Map<String, Contract> today;
  private final RepairLog log = new RepairLog();
  private final Map<String, Damage> found = new TreeMap<>();

  /** {@code today} has the project's contracts, or none if they cannot be read. */
  public FileRepair(
      Settings settings,
      Lake lake,
      Lease lease,
      EngineSession session,
      Map<String, Contract> today) {
    this.settings = settings;
    this.lake = lake;
    this.lease = lease;
    this.session = session;
    this.today = today;
  }

  /**
   * What became of the damage.
   *
   * @param lost only earlier releases need these files
   */
  public record Result(
      List<RepairReport.Entry> repaired,
      List<RepairReport.Entry> lost,
      List<RepairReport.Entry> damage,
      List<String> unchecked) {
    public boolean isNews() {
      return !repaired.isEmpty() || !lost.isEmpty();
    }
  }

  public Result execute() {
    VerifyReport report = verify();
    if (report.damage().isEmpty()) {
      return result(report);
    }
    ContractHistory contracts = new ContractHistory(settings, lake, session.engine(), today);
    long latest = lake.history().latestRelease();
    new RawCopyRepair(
            settings,
            lake,
            session,
            List.of(
                table -> Optional.ofNullable(today.get(table)),
                table -> contracts.find(table, latest)),
            log)
        .repair(of(report, Damage.Kind.RAW_COPY));
    if (restoreMetadata(report)) {
      // Only sound metadata says which releases need a data file.
      report = verify();
    }
    List<Damage> data =
        Lists.filter(of(report, Damage.Kind.DATA_FILE), damage -> !damage.releases().isEmpty());
    try (DataFileRepair repair =
        new DataFileRepair(settings, lake, lease, session, contracts, log)) {
      repair.repair(data);

      repair.repairMetadata(
          Lists.filter(
              of(report, Damage.Kind.METADATA, Damage.Kind.MANIFEST_LIST, Damage.Kind.MANIFEST),
              damage -> log.means(damage).isEmpty()));
    }
    return result(
        report.damage().stream().anyMatch(damage -> log.means(damage).isPresent())
            ? verify()
            : report);
  }

  private VerifyReport verify() {
    VerifyReport report = Verification.execute(settings);
    report.damage().forEach(damage -> found.put(damage.file(), damage));
    return report;
  }

  private static List<Damage> of(VerifyReport report, Damage.Kind... kinds) {
    return Lists.filter(report.damage(), damage -> List.of(kinds).contains(damage.kind()));
  }

  /** Tells whether it has restored any. */
  private boolean restoreMetadata(VerifyReport report) {
    MetadataRestorer restorer =
        new IcebergTables(lake.database(), lake.storage(), new DamageLog()).repair().metadata();
    boolean isAny = false;
    for (Damage damage : of(report, Damage.Kind.MANIFEST, Damage.Kind.MANIFEST_LIST)) {
      isAny |=
          note(
              damage,
              restorer.restoreFile(damage.file(), session.scratch()),
              "It was restored from the catalog's copy, and has its checksum.");
    }
    Map<Optional<TableKey>, List<Damage>> tables =
        Lists.groupBy(
            of(report, Damage.Kind.METADATA, Damage.Kind.TABLE),
            damage -> TableKey.holding(damage.file() + "/."));
    for (Map.Entry<Optional<TableKey>, List<Damage>> table : tables.entrySet()) {
      boolean isRestored =
          table.getKey().filter(key -> restorer.restoreTable(key, lease)).isPresent();
      for (Damage damage : table.getValue()) {
        isAny |=
            note(
                damage,
                isRestored,
                "The table has new metadata, which says what Weir last published.");
        if (isRestored && damage.kind() == Damage.Kind.METADATA) {
          restorer.dismiss(damage.file(), lease);
        }
      }
    }
    for (Damage damage : of(report, Damage.Kind.EARLIER_METADATA)) {
      restorer.dismiss(damage.file(), lease);
      log.repaired(damage.file(), "It was removed, because a later file says all that it said.");
    }
    return isAny;
  }

  private boolean note(Damage damage, boolean isRestored, String how) {
    if (isRestored) {
      log.repaired(damage.file(), how);
    } else {
      log.failed(damage.file(), "The catalog has no copy of what it said.");
    }
    return isRestored;
  }

  private Result result(VerifyReport last) {
    long latest = lake.history().latestRelease();
    List<RepairReport.Entry> lost = new ArrayList<>();
    List<RepairReport.Entry> remaining = new ArrayList<>();
    for (Damage damage : last.damage()) {
      found.remove(damage.file());
      String reason = log.reason(damage).map(why -> why + " ").orElse("");
      if (damage.isOnlyBefore(latest)) {
        lost.add(
            RepairReport.Entry.of(
                damage, reason + "These releases can no longer be read or rolled back to."));
      } else {
        remaining.add(RepairReport.Entry.of(damage, reason + advice(damage)));
      }
    }
    return new Result(
        Lists.map(
            found.values(),
            damage ->
                RepairReport.Entry.of(
                    damage,
                    log.means(damage).orElse("It was settled with the table's other files."))),
        lost,
        remaining,
        last.unchecked());
  }

  private String advice(Damage damage) {
    if (damage.kind() == Damage.Kind.RAW_COPY) {
      return "Put the original back at "
          + lake.storage().root()
          + "/"
          + damage.file()
          + ". Until then, a replay or a repair that needs it fails.";
    }
    if (damage.tables().isEmpty()) {
      return "Restore it from a backup.";
    }
    return "Restore it from a backup, or build the table anew under today's contract, which may"
        + " give other rows: weir replay "
        + Invocation.word(damage.tables().get(0));
  }
}
