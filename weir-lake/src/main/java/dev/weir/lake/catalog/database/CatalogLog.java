package dev.weir.lake.catalog.database;

import static java.util.Objects.requireNonNull;

import dev.weir.core.ExitCode;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.lake.catalog.log.LogDamageException;
import dev.weir.lake.catalog.log.LogFile;
import dev.weir.lake.catalog.log.LogFolder;
import dev.weir.lake.catalog.log.LogLines;
import dev.weir.lake.catalog.log.LogListing;
import dev.weir.lake.catalog.log.LogPosition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Keeps the log's files up with the catalog, for the holder of the lock.
 *
 * <p>A file joins the log only after its entries have been committed. So the log never has a change
 * that the catalog lacks, whether a run is killed, loses its lease or gets no answer to a commit.
 * What such a run left out is still in {@code weir_log}, and the next holder writes it.
 */
final class CatalogLog {
  private final CatalogDatabase database;
  private final LogEntries entries;
  private final LogFolder folder;
  private final Lease lease;
  private final Path work;
  private final Runnable requireOwner;
  private LogListing listing;

  /**
   * Refuses a catalog that lacks what the log has.
   *
   * @param work a folder for drafts, on the disk of the lake's folder
   * @param requireOwner throws if the lake has been given another catalog
   */
  CatalogLog(
      CatalogDatabase database, LogFolder folder, Lease lease, Path work, Runnable requireOwner) {
    this.database = database;
    this.entries = new LogEntries(database);
    this.folder = folder;
    this.lease = lease;
    this.work = work;
    this.requireOwner = requireOwner;
    this.listing = folder.list();
    if (entries.isBehind(listing.end())) {
      throw CatalogDamageException.behind(database);
    }
  }

  /** Writes what earlier holders left out, or starts the log again if it has lost a file. */
  void catchUp() {
    boolean isWhole = listing.gap().isEmpty();
    boolean continues = entries.continues(listing.end());
    // Unless a holder died, a whole log that ends early suggests files from an older backup.
    if (isWhole && hasPending() && !(continues && lease.followsCrash())) {
      new LoggedPointers(database, folder.storage()).requireFiles();
    }
    if (!isWhole || !continues) {
      checkpointCatalog();
      return;
    }
    deleteObsolete();
    if (hasPending()) {
      write(() -> {});
    }
  }

  private boolean hasPending() {
    return !entries.last().position().equals(listing.end());
  }

  /** Commits work, and returns once the log has it and all that came before. */
  void write(Runnable transaction) {
    try (Scratch scratch = Scratch.within(work)) {
      List<LogFolder.Draft> drafts = new ArrayList<>();
      LogPosition written = listing.end();
      lease.writeDeferred(
          () -> {
            transaction.run();
            database.finishEntry();
            // The draft is written first, so that a full disk stops the commit.
            if (hasPending()) {
              entries.removeBefore(written.entry());
              drafts.add(
                  draft(written.entry() + 1, scratch, lines -> entries.readAfter(written, lines)));
              requireOwner.run();
            }
          });
      drafts.forEach(this::addCommitted);
    }
  }

  private void addCommitted(LogFolder.Draft draft) {
    try {
      add(draft);
    } catch (WeirException e) {
      throw new WeirException(
          ExitCode.COULD_NOT_RUN,
          e.finding()
              + ". The catalog has taken this step, which may be a release, but the lake's files"
              + " have no record of it yet. Run again, which writes that record.",
          e);
    }
  }

  private void add(LogFolder.Draft draft) {
    folder.add(draft);
    listing = listing.with(draft.file());
  }

  private LogFolder.Draft draft(
      long first, Scratch scratch, Function<Consumer<String>, LogPosition> content) {
    return folder.draft(
        first,
        scratch.newFile("log"),
        out -> {
          out.write(LogLines.format(CatalogSchema.FORMAT_VERSION));
          try {
            return content.apply(lines -> append(out, lines));
          } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
          }
        });
  }

  private static void append(Writer out, String lines) {
    try {
      out.write(lines);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Folds the log into one file. It is made from the log and not from the catalog, so that damage
   * in the catalog which nobody has noticed yet does not reach its only other copy.
   */
  void compact() {
    List<LogFile> chain = listing.chain();
    if (chain.size() == 1) {
      return;
    }
    try (Scratch scratch = Scratch.within(work);
        CatalogReplica replica = new CatalogReplica(scratch.newFile("replica"), database.clock())) {
      for (LogDamageException damage : folder.verify(chain)) {
        throw damage;
      }
      replica.replay(folder, chain, Long.MAX_VALUE);
      checkpoint(replica.database(), replica.position(), scratch);
    } catch (LogDamageException e) {
      checkpointCatalog();
    }
  }

  /** Replaces all files of the log with one that has the catalog's rows as they are. */
  void checkpointCatalog() {
    database.requireIntact();
    // With an entry of its own, the checkpoint is newer than any other file.
    lease.writeDeferred(
        () -> {
          LogEntries.Last last = entries.last();
          entries.add(last.position().next(), last.pointers(), "");
        });
    // A second connection streams the rows, while the first goes on renewing the lease.
    try (Scratch scratch = Scratch.within(work);
        CatalogDatabase snapshot = new CatalogDatabase(database.backend(), database.clock())) {
      if (listing.head().isEmpty()) {
        setHead(LogPosition.START, scratch);
      }
      snapshot.beginSnapshot();
      checkpoint(snapshot, new LogEntries(snapshot).last().position(), scratch);
    }
    lease.writeDeferred(() -> entries.removeBefore(listing.end().entry()));
  }

  private void checkpoint(CatalogDatabase source, LogPosition position, Scratch scratch) {
    LogFolder.Draft draft =
        draft(
            0,
            scratch,
            lines -> {
              lines.accept(LogLines.entry(position, ""));
              CatalogTables.all(source).forEach(table -> CatalogTables.dump(source, table, lines));
              return position;
            });
    lease.requireHeld();
    requireOwner.run();
    add(draft);
    deleteObsolete();
  }

  private void deleteObsolete() {
    List<LogFile> obsolete = listing.obsolete();
    folder.delete(obsolete);
    listing = listing.without(obsolete);
  }

  /** Leaves no value that the catalog once had, in the log or in the database's own files. */
  void purge() {
    listing = folder.list();
    checkpointCatalog();
    List<LogFile> left = folder.list().obsolete();
    if (!left.isEmpty()) {
      throw WeirException.couldNotRun(
          "Cannot delete %s/%s.", folder.storage().root(), left.get(0).path());
    }
    database.vacuum();
  }

  private void setHead(LogPosition head, Scratch scratch) {
    folder.setHead(head, scratch.newFile("head"));
    listing = new LogListing(listing.files(), Optional.of(head));
  }

  /** Writes what is left before the lock is given up. If nothing has changed, that is nothing. */
  void finish() {
    if (hasPending()) {
      write(() -> {});
    }
    if (!listing.head().equals(Optional.of(listing.end()))) {
      try (Scratch scratch = Scratch.within(work)) {
        setHead(listing.end(), scratch);
      }
      if (listing.isCheckpointDue()) {
        compact();
      }
    }
  }
}
