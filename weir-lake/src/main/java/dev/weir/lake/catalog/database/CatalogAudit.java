package dev.weir.lake.catalog.database;

import dev.weir.core.Scratch;
import dev.weir.lake.catalog.log.LogDamageException;
import dev.weir.lake.catalog.log.LogFolder;
import dev.weir.lake.catalog.log.LogListing;
import dev.weir.lake.catalog.log.LogPosition;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Replays the log into a replica, and compares a catalog with that. It changes neither. */
final class CatalogAudit implements AutoCloseable {
  private final LogFolder folder;
  private final Clock clock;
  private final Scratch scratch = Scratch.temporary();
  private final List<LogDamageException> logDamage = new ArrayList<>();
  private LogListing listing;
  private @Nullable CatalogReplica replica;
  private @Nullable String problem;
  private boolean isCurrent;
  private boolean isOfAnotherLake;

  private CatalogAudit(LogFolder folder, Clock clock) {
    this.folder = folder;
    this.clock = clock;
    this.listing = folder.list();
  }

  /**
   * Other commands may run meanwhile. What they delete may then look like damage.
   *
   * @param backend is called after the log has been listed, so that a copy is not behind it
   */
  static CatalogAudit of(Supplier<CatalogBackend> backend, LogFolder folder, Clock clock) {
    CatalogAudit audit = new CatalogAudit(folder, clock);
    try {
      audit.examine(backend);
      return audit;
    } catch (RuntimeException e) {
      audit.close();
      throw e;
    }
  }

  private void examine(Supplier<CatalogBackend> backend) {
    try (CatalogDatabase catalog = connect(backend.get())) {
      catalog.beginSnapshot();
      catalog.requireIntact();
      compare(catalog);
    } catch (CatalogDamageException e) {
      problem = e.problem();
      isCurrent = false;
      discardReplica();
    }
    if (problem != null && replica == null && logDamage.isEmpty()) {
      var unused = replay(Long.MAX_VALUE);
    }
  }

  private CatalogDatabase connect(CatalogBackend backend) {
    if (backend.isMissing()) {
      throw CatalogDamageException.missing(backend);
    }
    return new CatalogDatabase(backend, clock);
  }

  private void compare(CatalogDatabase catalog) {
    if (!CatalogSchema.exists(catalog)) {
      problem = "is empty";
      return;
    }
    CatalogSchema.verifyVersion(catalog, folder.storage().root());
    boolean isFormat1 = new CatalogMigration(catalog).isDue();
    LogEntries entries = new LogEntries(catalog);
    if (isFormat1 && listing.end().equals(LogPosition.START)) {
      return;
    }
    isCurrent = !isFormat1 && !entries.isBehind(listing.end());
    if (!isCurrent) {
      problem = CatalogDamageException.BEHIND;
    }
    // A run may have written files between the first listing and the snapshot.
    listing = folder.list();
    long last = isCurrent ? entries.last().position().entry() : Long.MAX_VALUE;
    CatalogReplica logged = replay(last);
    if (logged == null) {
      return;
    }
    if (!isCurrent || !entries.continues(logged.position())) {
      isOfAnotherLake =
          logged.position().entry() > 0
              && !CatalogSchema.id(catalog).equals(CatalogSchema.id(logged.database()));
      if (isCurrent) {
        logDamage.add(LogFolder.lacks(logged.position().entry() + 1, last));
      }
      return;
    }
    logged.catchUp(entries);
    CatalogTables.requireColumns(logged.database(), catalog);
    List<String> differing = new ArrayList<>();
    if (!new LoggedPointers(logged.database(), folder.storage()).absorb(catalog)) {
      differing.add("iceberg_tables");
    }
    for (String table : CatalogTables.own(logged.database())) {
      if (CatalogTables.digest(catalog, table) != CatalogTables.digest(logged.database(), table)) {
        differing.add(table);
      }
    }
    Lease.requireRow(catalog);
    if (!differing.isEmpty()) {
      problem = "differs from its log in " + String.join(", ", differing);
    }
  }

  private @Nullable CatalogReplica replay(long last) {

    listing.gap().ifPresent(logDamage::add);
    logDamage.addAll(folder.verify(listing.without(listing.obsolete()).files()));
    if (logDamage.isEmpty()) {
      replica = new CatalogReplica(scratch.newFile("replica"), clock);
      try {
        replica.replay(folder, listing.chain(), last);
        return replica;
      } catch (LogDamageException e) {
        logDamage.add(e);
      }
    }
    return null;
  }

  LogListing listing() {
    return listing;
  }

  /** Returns what keeps the log from being replayed. */
  List<LogDamageException> logDamage() {
    return logDamage;
  }

  /** The log can be replayed without its head, but the loss of its last file would not show. */
  boolean lacksHead() {
    return listing.head().isEmpty() && !listing.files().isEmpty();
  }

  /** Completes a sentence that starts with the catalog's name, unless the catalog is sound. */
  Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  /** Tells whether the catalog has every entry of the log, and may have more. */
  boolean isCurrent() {
    return isCurrent;
  }

  boolean isOfAnotherLake() {
    return isOfAnotherLake;
  }

  /** Returns what the catalog should hold, unless the log is damaged. */
  Optional<CatalogReplica> replica() {
    return Optional.ofNullable(replica).filter(unused -> logDamage.isEmpty());
  }

  private void discardReplica() {
    if (replica != null) {
      replica.close();
      replica = null;
    }
  }

  @Override
  public void close() {
    discardReplica();
    scratch.close();
  }
}
