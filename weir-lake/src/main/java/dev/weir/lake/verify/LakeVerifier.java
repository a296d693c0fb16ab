package dev.weir.lake.verify;

import dev.weir.core.Parallel;
import dev.weir.core.Plural;
import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.ChecksumStore;
import dev.weir.lake.catalog.RawFileIndex;
import dev.weir.lake.catalog.RawFileIndex.RawFile;
import dev.weir.lake.catalog.TableKey;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.iceberg.InventoryReader;
import dev.weir.lake.iceberg.TableInventory;
import dev.weir.lake.iceberg.TableInventory.StoredFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** Checks the raw copies and the tables of a lake whose catalog does not change meanwhile. */
final class LakeVerifier {
  /** Disks and buckets answer faster if several requests wait. */
  private static final int AT_ONCE =
      Math.max(ObjectStore.TRANSFERS, Runtime.getRuntime().availableProcessors());

  private static final int RAW_FILES_IN_A_BATCH = 4096;

  private final Lake lake;
  private final EngineSession session;
  private final InventoryReader inventory;
  private final FileChecker checker;
  private final List<Damage> damage = Collections.synchronizedList(new ArrayList<>());
  private long withoutChecksum;

  LakeVerifier(Lake lake, EngineSession session) {
    this.lake = lake;
    this.session = session;
    this.inventory = lake.iceberg().inventory(lake.history().kept());
    this.checker = new FileChecker(inventory.files());
  }

  VerifyReport verify() {
    RawFileIndex raw = new RawFileIndex(lake.database());
    LongAdder all = new LongAdder();
    raw.forEach(file -> all.add(file.bytes()));
    all.add(new ChecksumStore(lake.database()).bytes());
    DoubleSupplier done = () -> (double) checker.bytes() / Math.max(1, all.sum());
    for (TableKey key : inventory.keys()) {
      session.progress().step("Verifying " + key);
      session.progress().track(done);
      check(inventory.read(key));
    }
    session.progress().step("Verifying the raw copies");
    session.progress().track(done);
    List<RawFile> batch = new ArrayList<>();
    raw.forEach(
        file -> {
          batch.add(file);
          if (batch.size() == RAW_FILES_IN_A_BATCH) {
            check(batch);
            batch.clear();
          }
        });
    check(batch);
    List<String> unchecked = new ArrayList<>();
    if (withoutChecksum > 0) {
      unchecked.add(
          "The bytes of %s, which an earlier Weir or another engine wrote without checksums. Only lengths, structure and row counts were compared. The next weir run takes the checksums."
              .formatted(Plural.of(withoutChecksum, "file")));
    }
    damage.sort(Comparator.comparing(Damage::file).thenComparing(Damage::finding));
    return new VerifyReport(
        inventory.kept().size(), checker.files(), checker.bytes(), List.copyOf(damage), unchecked);
  }

  private void check(List<RawFile> batch) {
    Map<RawFile, String> problems = new ConcurrentHashMap<>();
    Parallel.forEach(
        batch,
        AT_ONCE,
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

  private void check(TableInventory table) {
    damage.addAll(table.damage());
    table.read().forEach(checker::count);
    withoutChecksum +=
        Stream.concat(table.read().stream(), table.unread().stream())
            .filter(file -> file.checksum() == null)
            .count();
    Parallel.forEach(
        table.unread(),
        AT_ONCE,
        file ->
            problemOf(file)
                .ifPresent(
                    problem ->
                        damage.add(
                            Damage.ofTable(
                                file.path(),
                                file.kind(),
                                problem,
                                table.owner(),
                                inventory.releases(file.releases())))));
  }

  private Optional<String> problemOf(StoredFile file) {
    if (file.checksum() != null) {
      return checker.problemOf(file, file.checksum());
    }
    try (Scratch downloads = Scratch.within(session.scratch().newFile("downloads"))) {
      return checker.problemOf(file, checker.placeOf(file, downloads));
    }
  }
}
