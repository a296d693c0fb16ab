package dev.weir.pipeline.read;

import dev.weir.core.contract.Contract;
import dev.weir.core.typing.SpellingMemory;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.SpellingStore;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Carries a table's spellings from each delivery of a draft to the next, and into the release. */
public final class TableSpellings {
  private final SpellingStore catalog;
  private final Contract contract;
  private final Map<Long, SpellingMemory> afterEach = new LinkedHashMap<>();
  private @Nullable SpellingMemory latest;

  public TableSpellings(SpellingStore catalog, Contract contract) {
    this.catalog = catalog;
    this.contract = contract;
  }

  SpellingMemory before(Delivery delivery) {
    if (!readsFiles()) {
      return SpellingMemory.NONE;
    }
    if (latest == null) {
      latest = catalog.ofTable(contract.table());
    }
    return delivery.release() == null ? latest : catalog.ofLoaded(delivery, latest);
  }

  public void add(Delivery delivery, SpellingMemory after) {
    if (readsFiles()) {
      // A delivery that is loaded again tells nothing new, unless `parse` now says how to read it.
      latest =
          latest == null || delivery.release() == null
              ? after
              : latest.updatedBy(after, this::isDeclared);
      afterEach.remove(delivery.id());
      afterEach.put(delivery.id(), after);
    }
  }

  /** Returns what the catalog must remember, or nothing if no file was read. */
  public Optional<Update> update() {
    return Optional.ofNullable(latest)
        .map(memory -> new Update(contract.table(), new LinkedHashMap<>(afterEach), memory));
  }

  /** A table's spellings after each delivery of a release, and after all of them. */
  public record Update(String table, Map<Long, SpellingMemory> afterEach, SpellingMemory latest) {}

  private boolean isDeclared(String path) {
    return contract.columns().stream()
        .filter(column -> column.spelling() != null)
        .anyMatch(column -> path.matches("(?s)" + Pattern.quote(column.name()) + "([.\\[].*)?"));
  }

  private boolean readsFiles() {
    return contract.origin().asSource().isPresent();
  }
}
