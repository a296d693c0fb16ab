package dev.weir.lake.verify;

import dev.weir.core.Parallel;
import dev.weir.core.Scratch;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.lake.damage.Damage;
import dev.weir.lake.iceberg.InventoryReader;
import dev.weir.lake.iceberg.TableInventory;
import dev.weir.lake.iceberg.TableInventory.StoredFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of one Iceberg table, and counts the rows of the latest release on the way. A
 * bucket's files are downloaded once for both, a batch at a time.
 */
final class TableChecker {
  private static final long BYTES_IN_A_BATCH = 1L << 30;

  private final TableInventory table;
  private final InventoryReader inventory;
  private final FileChecker checker;
  private final EngineSession session;
  private final List<Damage> damage = Collections.synchronizedList(new ArrayList<>());
  private boolean couldNotCount;

  TableChecker(
      TableInventory table, InventoryReader inventory, FileChecker checker, EngineSession session) {
    this.table = table;
    this.inventory = inventory;
    this.checker = checker;
    this.session = session;
  }

  List<Damage> damage(@Nullable RowCounter counter) {
    damage.addAll(table.damage());
    table.read().forEach(checker::count);
    int latest = inventory.kept().size() - 1;
    Predicate<StoredFile> isCounted = file -> counter != null && file.releases().get(latest);
    boolean isWhole = true;
    for (List<StoredFile> batch : batches()) {
      try (Scratch downloads = Scratch.within(session.scratch().newFile("downloads"))) {
        List<Path> sound = check(batch, isCounted, downloads);
        isWhole &= sound.size() == batch.stream().filter(isCounted).count();
        if (counter != null && isWhole && !sound.isEmpty()) {
          counter.add(sound, session.engine());
        }
      } catch (EngineException mayQuoteValues) {
        couldNotCount = true;
        isWhole = false;
      }
    }
    if (counter != null && isWhole) {
      damage.addAll(counter.miscounts(inventory.kept().get(latest)));
    }
    return damage;
  }

  boolean couldNotCount() {
    return couldNotCount;
  }

  /** Returns where an engine can read those of the counted files that are sound. */
  private List<Path> check(
      List<StoredFile> batch, Predicate<StoredFile> isCounted, Scratch downloads) {
    List<Path> sound = Collections.synchronizedList(new ArrayList<>());
    Parallel.forEach(
        batch,
        FileChecker.AT_ONCE,
        file -> {
          Path place = checker.placeOf(file, downloads);
          Optional<String> problem =
              file.checksum() == null || isCounted.test(file)
                  ? checker.problemOf(file, place)
                  : checker.problemOf(file, file.checksum());
          if (problem.isPresent()) {
            List<Long> releases = inventory.releases(file.releases());
            damage.add(
                Damage.ofTable(file.path(), file.kind(), problem.get(), table.owner(), releases));
          } else if (isCounted.test(file)) {
            sound.add(place);
          }
        });
    return sound;
  }

  private List<List<StoredFile>> batches() {
    List<List<StoredFile>> batches = new ArrayList<>();
    List<StoredFile> batch = List.of();
    long bytes = BYTES_IN_A_BATCH;
    for (StoredFile file : table.unread()) {
      if (bytes >= BYTES_IN_A_BATCH || batch.size() == FileChecker.FILES_IN_A_BATCH) {
        batch = new ArrayList<>();
        batches.add(batch);
        bytes = 0;
      }
      batch.add(file);
      bytes += file.bytes();
    }
    return batches;
  }
}
