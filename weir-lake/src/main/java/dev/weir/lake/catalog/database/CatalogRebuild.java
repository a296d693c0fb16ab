package dev.weir.lake.catalog.database;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Progress;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.input.LakeFolders;
import dev.weir.lake.store.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the lock of a catalog, if enough of it is left to have one, and replaces its rows. */
final class CatalogRebuild implements AutoCloseable {
  private final CatalogOpener opener;
  private final CatalogBackend backend;
  private final Path root;
  private final Clock clock;
  private @Nullable CatalogBinding binding;
  private @Nullable Lease lease;
  private boolean wasEmpty;

  private CatalogRebuild(CatalogOpener opener, CatalogBackend backend, Path root, Clock clock) {
    this.opener = opener;
    this.backend = backend;
    this.root = root;
    this.clock = clock;
  }

  static CatalogRebuild lock(
      CatalogOpener opener, CatalogBackend backend, Path root, EngineSettings settings) {
    CatalogRebuild held = new CatalogRebuild(opener, backend, root, settings.clock());
    try {
      held.lock(settings.progress());
    } catch (CatalogDamageException noRunCanUseItEither) {
      // The audit says what is wrong.
    } catch (RuntimeException e) {
      held.close();
      throw e;
    }
    return held;
  }

  private void lock(Progress progress) {
    if (backend.isMissing()) {
      return;
    }
    binding = opener.connect(backend);
    CatalogDatabase database = binding.database();
    database.requireIntact();
    wasEmpty = !CatalogSchema.exists(database);
    if (!wasEmpty) {
      CatalogSchema.verifyVersion(database, binding.root());
      binding.refuseOtherPlace();
      lease = Lease.acquire(database, progress);
    }
  }

  CatalogBinding binding() {
    return requireNonNull(binding);
  }

  Lease lease() {
    return requireNonNull(lease);
  }

  /**
   * Gives the catalog the replica's rows in one step, and shuts out every other catalog.
   *
   * @param isCurrent whether the catalog has entries for the log that it should keep
   * @param moves whether the lake's catalog has been of the other kind so far
   */
  void fillFrom(CatalogReplica replica, boolean isCurrent, boolean moves) {
    boolean isNew = lease == null;
    if (isNew || moves) {
      // The working folders are numbered by the turns of the lock, which start again.
      Scratch.deleteTree(root.resolve(CatalogBinding.WORK));
    }
    if (backend instanceof SqliteBackend) {
      if (isNew || !fillsInPlace(replica, isCurrent)) {
        replaceFile(replica);
      }
      delete(LakeFolders.CATALOG_MARK);
    } else {
      fillServer(replica, isCurrent);
    }
    // A stale copy of a catalog does not take a bucket from the one in use by catching up.
    if (isNew || moves) {
      binding().mark();
    }
    if (lease != null) {
      // An older catalog may have held values that have been erased since.
      binding().database().vacuum();
    }
  }

  private boolean fillsInPlace(CatalogReplica replica, boolean isCurrent) {
    try {
      lease().writeDeferred(() -> fill(binding().database(), replica, isCurrent));
      return true;
    } catch (CatalogDamageException hasOtherColumns) {
      return false;
    }
  }

  /** The lake leaves its SQLite file before the commit, so no moment has two catalogs. */
  private void fillServer(CatalogReplica replica, boolean isCurrent) {
    CatalogDatabase database = binding().database();
    Runnable work =
        () -> {
          database.number(backend.lockOut());
          if (wasEmpty && CatalogSchema.exists(database)) {
            throw WeirException.couldNotRun(
                "Another command has just filled " + backend.name() + ". Run this again.");
          }
          fill(database, replica, isCurrent);
          binding().markFolder();
          deleteSqlite();
        };
    try {
      if (lease == null) {
        database.transaction(work);
      } else {
        lease.writeDeferred(work);
      }
    } catch (CatalogDamageException e) {
      throw WeirException.badData(
          "Cannot rebuild %s in place: it %s. Name an empty database or schema under 'catalog', and"
              + " run this again.",
          backend.name(), e.problem());
    }
  }

  private static void fill(CatalogDatabase database, CatalogReplica replica, boolean isCurrent) {
    CatalogSchema.createMissing(database);
    CatalogTables.requireColumns(replica.database(), database);
    CatalogTables.all(replica.database())
        .forEach(table -> CatalogTables.copy(table, replica.database(), database));
    if (!isCurrent) {
      LogEntries entries = new LogEntries(database);
      entries.removeBefore(Long.MAX_VALUE);
      entries.add(replica.position(), "", "");
    }
  }

  /** The old file is not kept, since nothing could erase a value from it later. */
  private void replaceFile(CatalogReplica replica) {
    close();
    Path file = root.resolve(LakeFolders.CATALOG);
    try (Scratch scratch = Scratch.under(root.resolve(CatalogBinding.WORK))) {
      Path draft = scratch.newFile(LakeFolders.CATALOG);
      try (CatalogDatabase database = new CatalogDatabase(SqliteBackend.draft(draft), clock)) {
        database.transaction(() -> fill(database, replica, false));
        // This moves every page out of the draft's write-ahead log, or fails.
        database.vacuum();
      }
      DurableFiles.force(draft);
      deleteSqlite();
      DurableFiles.rename(draft, file);
    } catch (IOException e) {
      throw WeirException.cannot("write " + file, e);
    }
    binding = opener.connect(backend);
  }

  /** The database goes first, so that it is never read without its write-ahead log. */
  private void deleteSqlite() {
    Stream.of("", "-wal", "-shm").forEach(ending -> delete(LakeFolders.CATALOG + ending));
  }

  private void delete(String name) {
    try {
      Files.deleteIfExists(root.resolve(name));
    } catch (IOException e) {
      throw WeirException.cannot("delete " + root.resolve(name), e);
    }
  }

  @Override
  public void close() {
    if (lease != null) {
      lease.close();
      lease = null;
    }
    if (binding != null) {
      binding.database().close();
      binding = null;
    }
  }
}
