package dev.weir.lake.verify;

import dev.weir.core.Lists;
import dev.weir.core.Parallel;
import dev.weir.core.Plural;
import dev.weir.core.Progress;
import dev.weir.core.engine.EngineSession;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.ChecksumStore;
import dev.weir.lake.catalog.LostFileStore;
import dev.weir.lake.catalog.RawFileIndex;
import dev.weir.lake.catalog.RawFileIndex.RawFile;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.iceberg.InventoryReader;
import dev.weir.lake.iceberg.TableInventory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks the raw copies and the tables of a lake whose catalog does not change meanwhile. */
final class LakeVerifier {
  private final Lake lake;
  private final EngineSession session;
  private final Progress progress;
  private final InventoryReader inventory;
  private final FileChecker checker;
  private final List<Damage> damage = new ArrayList<>();
  private final List<String> unchecked = new ArrayList<>();

  LakeVerifier(Lake lake, EngineSession session, Progress progress) {
    this.lake = lake;
    this.session = session;
    this.progress = progress;
    this.inventory = InventoryReader.of(lake.binding());
    this.checker = new FileChecker(inventory.files());
  }

  VerifyReport verify() {
    RawFileIndex raw = new RawFileIndex(lake.database());
    LongAdder all = new LongAdder();
    raw.forEach(file -> all.add(file.bytes()));
    all.add(new ChecksumStore(lake.database()).bytes());
    DoubleSupplier done = () -> (double) checker.bytes() / Math.max(1, all.sum());
    checkTables(done);
    progress.step("Verifying the raw copies");
    progress.track(done);
    checkRawCopies(raw);
    damage.addAll(new DeliveryCounts(lake).miscounts());
    damage.sort(Comparator.comparing(Damage::file));
    leaveOutLost();
    return new VerifyReport(
        inventory.kept().size(), checker.files(), checker.bytes(), damage, unchecked);
  }

  /**
   * Nothing more can be done about a file that a repair has given up, so it raises no new alarm.
   */
  private void leaveOutLost() {
    Map<String, Long> lost = new LostFileStore(lake.database()).all();
    Predicate<Damage> isSettled =
        found ->
            lost.containsKey(found.file())
                && found.releases().stream()
                    .allMatch(release -> release < lost.getOrDefault(found.file(), 0L));
    for (Damage settled : Lists.filter(damage, isSettled)) {
      unchecked.add(
          "%s, which release %s put on record as lost. Earlier releases that need it cannot be read."
              .formatted(settled.file(), lost.get(settled.file())));
    }
    damage.removeIf(isSettled);
  }

  private void checkTables(DoubleSupplier done) {
    long withoutChecksum = 0;
    for (TableKey key : inventory.keys()) {
      progress.step("Verifying " + key);
      progress.track(done);
      TableInventory table = inventory.read(key);
      TableChecker check = new TableChecker(table, inventory, checker, session);
      damage.addAll(check.damage(RowCounter.of(table, lake).orElse(null)));
      if (check.couldNotCount()) {
        unchecked.add(
            "The rows of each delivery in "
                + key
                + ", because a file could not be decoded or has just been deleted.");
      }
      withoutChecksum +=
          Stream.concat(table.read().stream(), table.unread().stream())
              .filter(file -> file.checksum() == null)
              .count();
    }
    if (withoutChecksum > 0) {
      unchecked.add(
          "The content of %s that an earlier Weir or another engine wrote without a checksum. Only lengths, structure and row counts were compared. The next weir run takes the checksums."
              .formatted(Plural.of(withoutChecksum, "file")));
    }
  }

  private void checkRawCopies(RawFileIndex raw) {
    List<RawFile> batch = new ArrayList<>();
    raw.forEach(
        file -> {
          batch.add(file);
          if (batch.size() == FileChecker.FILES_IN_A_BATCH) {
            check(batch);
            batch.clear();
          }
        });
    check(batch);
  }

  private void check(List<RawFile> batch) {
    Map<RawFile, String> problems = new ConcurrentHashMap<>();
    Parallel.forEach(
        batch,
        FileChecker.AT_ONCE,
        file ->
            checker.problemOfRaw(file.path()).ifPresent(problem -> problems.put(file, problem)));
    problems.forEach(
        (file, problem) ->
            damage.add(
                new Damage(
                    file.path(),
                    Damage.Kind.RAW_COPY,
                    problem,
                    file.tables(),
                    lake.loads().keptReleasesWith(file.deliveries()),
                    file.deliveries())));
  }
}
