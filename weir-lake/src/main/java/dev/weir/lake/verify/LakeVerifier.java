package dev.weir.lake.verify;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Parallel;
import dev.weir.core.Plural;
import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineException;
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
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks the raw copies and the tables of a lake whose catalog does not change meanwhile. */
final class LakeVerifier {
  /** Disks and buckets answer faster if several requests wait. */
  private static final int AT_ONCE =
      Math.max(ObjectStore.TRANSFERS, Runtime.getRuntime().availableProcessors());

  private static final int FILES_IN_A_BATCH = 4096;
  private static final long BYTES_IN_A_BATCH = 1L << 30;

  private final Lake lake;
  private final EngineSession session;
  private final Progress progress;
  private final InventoryReader inventory;
  private final FileChecker checker;
  private final List<Damage> damage = Collections.synchronizedList(new ArrayList<>());
  private final List<String> unchecked = new ArrayList<>();
  private long withoutChecksum;

  LakeVerifier(Lake lake, EngineSession session, Progress progress) {
    this.progress = progress;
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
      progress.step("Verifying " + key);
      progress.track(done);
      check(inventory.read(key));
    }
    progress.step("Verifying the raw copies");
    progress.track(done);
    List<RawFile> batch = new ArrayList<>();
    raw.forEach(
        file -> {
          batch.add(file);
          if (batch.size() == FILES_IN_A_BATCH) {
            check(batch);
            batch.clear();
          }
        });
    check(batch);
    damage.addAll(new DeliveryCounts(lake).miscounts());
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
    int last = inventory.kept().size() - 1;
    RowCounter counter = RowCounter.of(table, lake).orElse(null);
    boolean isWhole = true;
    for (List<StoredFile> batch : batches(table.unread())) {
      try (Scratch downloads = Scratch.within(session.scratch().newFile("downloads"))) {
        Predicate<StoredFile> isCounted = file -> counter != null && file.releases().get(last);
        Map<String, Path> sound = check(table.owner(), batch, isCounted, downloads);
        List<StoredFile> counted = Lists.filter(batch, isCounted);
        isWhole &= counted.stream().allMatch(file -> sound.containsKey(file.path()));
        if (counter != null && isWhole && !counted.isEmpty()) {
          isWhole =
              count(
                  counter,
                  Lists.map(counted, file -> requireNonNull(sound.get(file.path()))),
                  table);
        }
      }
    }
    if (counter != null && isWhole) {
      damage.addAll(counter.miscounts(inventory.kept().get(last)));
    }
  }

  /**
   * Returns where the sound ones can be read, of the files that are counted or have no checksum.
   */
  private Map<String, Path> check(
      String table, List<StoredFile> batch, Predicate<StoredFile> isCounted, Scratch downloads) {
    Map<String, Path> sound = new ConcurrentHashMap<>();
    Parallel.forEach(
        batch,
        AT_ONCE,
        file -> {
          Path place = checker.placeOf(file, downloads);
          Optional<String> found =
              file.checksum() == null || isCounted.test(file)
                  ? checker.problemOf(file, place)
                  : checker.problemOf(file, file.checksum());
          found.ifPresentOrElse(
              problem ->
                  damage.add(
                      Damage.ofTable(
                          file.path(),
                          file.kind(),
                          problem,
                          table,
                          inventory.releases(file.releases()))),
              () -> sound.put(file.path(), place));
        });
    return sound;
  }

  private boolean count(RowCounter counter, List<Path> files, TableInventory table) {
    try {
      counter.add(files, session.engine());
      return true;
    } catch (EngineException e) {
      // The engine's message may quote values.
      unchecked.add(
          "The rows of each delivery in "
              + table.key()
              + ", because a file could not be read again or decoded.");
      return false;
    }
  }

  /** Splits a table's files so that the downloads of one batch take little room. */
  private static List<List<StoredFile>> batches(List<StoredFile> files) {
    List<List<StoredFile>> batches = new ArrayList<>();
    long bytes = 0;
    for (StoredFile file : files) {
      if (batches.isEmpty()
          || bytes >= BYTES_IN_A_BATCH
          || batches.get(batches.size() - 1).size() == FILES_IN_A_BATCH) {
        batches.add(new ArrayList<>());
        bytes = 0;
      }
      batches.get(batches.size() - 1).add(file);
      bytes += file.bytes();
    }
    return batches;
  }
}
