package dev.weir.lake.catalog.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.input.LakeFolders;
import dev.weir.lake.catalog.log.LogFolder;
import dev.weir.lake.store.BucketStorage;
import dev.weir.lake.store.DurableFiles;
import dev.weir.lake.store.LakeStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Ties a lake's folder to exactly one catalog. With two catalogs for a folder, or two folders for a
 * catalog, each would take the other's files for leftovers or miss them.
 */
public final class CatalogBinding {
  static final String SQLITE = LakeFolders.CATALOG;
  static final String MARK = LakeFolders.CATALOG_MARK;

  static final String WORK = "work";

  static final String RELOCATE = "weir relocate";
  static final String TAKE_OVER =
      " If this one is to take the other's place: " + RELOCATE + " --take-over";

  private final Path root;
  private final @Nullable Node server;
  private final LakeStorage storage;
  private final CatalogDatabase database;
  private final CatalogMigration migration;

  /** Tells the SQLite file that was opened from one that has since taken its place. */
  private final Optional<Object> file;

  /** This is set for a lake in S3, whose local folder holds nothing that its tables point to. */
  private final @Nullable BucketBinding remote;

  CatalogBinding(Path root, @Nullable Node server, LakeStorage storage, CatalogDatabase database) {
    this.root = root;
    this.server = server;
    this.storage = storage;
    this.database = database;
    this.migration = new CatalogMigration(database);
    this.file = server == null ? sqliteFile() : Optional.empty();
    this.remote =
        storage instanceof BucketStorage bucket
            ? new BucketBinding(bucket, database, () -> server == null ? root.toString() : markOf())
            : null;
  }

  public CatalogDatabase database() {
    return database;
  }

  CatalogMigration migration() {
    return migration;
  }

  public LakeStorage storage() {
    return storage;
  }

  /** Brings the catalog to the current format. */
  public void migrate(Lease lease) {
    migration.applyIfDue(lease, root);
  }

  /** Returns the folder for the working files of the lock's holder. */
  public Path workFolder() {
    return root.resolve(WORK);
  }

  /** Refuses a catalog that is older than the lake's files. */
  public void refuseBehind() {
    if (new LogEntries(database).isBehind(new LogFolder(storage).list().end())) {
      throw CatalogDamageException.behind(database);
    }
  }

  /** Refuses a catalog that is older than the lake's files, and logs every change from now on. */
  public void openLog(Lease lease) {
    String mark = remote == null ? markAt(root) : remote.lastMark();
    Runnable requireOwner =
        () -> {
          if (!mark.equals(remote == null ? markAt(root) : remote.readMark())
              || (server == null && !file.equals(sqliteFile()))) {
            throw WeirException.couldNotRun(
                "The lake at %s was given another catalog during this command. Run again.", root());
          }
        };
    lease.logTo(
        new CatalogLog(
            database,
            new LogFolder(storage),
            lease,
            workFolder().resolve(Long.toString(lease.turn())),
            requireOwner));
  }

  private Optional<Object> sqliteFile() {
    try {
      Object key = Files.readAttributes(root.resolve(SQLITE), BasicFileAttributes.class).fileKey();
      return Optional.of(key == null ? SQLITE : key);
    } catch (IOException deleted) {
      return Optional.empty();
    }
  }

  /**
   * Returns the name of the file that should tie the lake to this catalog, if it names no copy of
   * it.
   */
  Optional<String> lostMark() {
    if ((server == null && remote == null) || !recordedRoot().equals(root())) {
      return Optional.empty();
    }
    String found = remote == null ? markAt(root) : remote.readMark();
    boolean isLost =
        remote == null
            ? !found.equals(markOf())
            : !found.startsWith(CatalogSchema.id(database) + "\n" + root() + "\n");
    return isLost ? Optional.of(remote == null ? MARK : BucketStorage.MARK) : Optional.empty();
  }

  /** Refuses to rebuild a server's catalog that a lake at another place may be using. */
  void refuseOtherPlace() {
    if (server != null && !recordedRoot().equals(root())) {
      throw server.error(
          ("this catalog belongs to the lake at %s. If that lake has moved here: %s. If this is a"
               + " copy or another lake, remove 'catalog' or name an empty database or schema, and"
               + " run this again.")
              .formatted(recordedRoot(), RELOCATE));
    }
  }

  /** Creates the catalog's tables for a new lake, unless another process is first. */
  void start() {
    database.transaction(
        () -> {
          if (CatalogSchema.create(database, root())) {
            if (storage instanceof BucketStorage bucket) {
              BucketBinding.requireEmpty(bucket);
            }
            markFolder();
          }
        });
  }

  public String root() {
    return storage.root();
  }

  /** Returns where the lake's tables say that their files are. */
  public String recordedRoot() {
    return CatalogSchema.root(database);
  }

  /** Tells whether a relocation has anything to do. */
  public boolean isMisplaced() {
    return (remote != null && !remote.isOwn()) || isUnreadableHere();
  }

  private boolean isUnreadableHere() {
    return !CatalogSchema.root(database).equals(root())
        || (server != null && remote == null && !markAt(root).equals(markOf()));
  }

  /** Makes sure that the holder of the lock may write and delete here. */
  public void claim() {
    verify();
    if (remote != null) {
      remote.claim();
    }
  }

  /** Refuses to take a server's catalog from a lake that may still use it. */
  public void refuseShared() {
    if (remote != null) {
      remote.refuseShared(server != null);
      return;
    }
    String old = CatalogSchema.root(database);
    if (server == null || old.equals(root.toString()) || !markAt(root).equals(markOf())) {
      return;
    }
    boolean isThere = markAt(Path.of(old)).equals(markOf());
    if (isThere || !Lease.wasLastHeldHere(database)) {
      throw WeirException.invalid(
          "This lake shares its catalog with the one at %s%s. If this is a copy, copy the catalog's"
              + " database too, name that under 'catalog' in weir.yml, and run this again.%s",
          old,
          isThere ? ", which still exists" : ", which may still exist on another machine",
          TAKE_OVER);
    }
  }

  /** Records this folder in the catalog. Call it in the transaction that relocates the tables. */
  public void adopt() {
    CatalogSchema.setRoot(database, root());
  }

  /** Records the catalog in this lake, which shuts out any other copy of the catalog. */
  public void mark() {
    markFolder();
    if (remote != null) {
      remote.mark();
    }
  }

  public void markFolder() {
    if (server != null) {
      try {
        Path draft = Files.createTempFile(root, ".", MARK);
        DurableFiles.move(Files.writeString(draft, markOf() + "\n"), root.resolve(MARK));
      } catch (IOException e) {
        throw WeirException.cannot("write " + root.resolve(MARK), e);
      }
    }
  }

  void verifyOwner() {
    CatalogSchema.verifyVersion(database, root());
    if (server == null || remote != null || markAt(root).startsWith(CatalogSchema.id(database))) {
      return;
    }
    String owner = CatalogSchema.root(database);
    if (owner.equals(root.toString()) && Files.exists(root.resolve(LogFolder.NAME))) {
      throw server.error(
          "%s is missing or does not name this catalog. If this is the lake's catalog: %s"
              .formatted(root.resolve(MARK), CatalogDamageException.REPAIR));
    }
    throw server.error(
        owner.equals(root.toString()) && !CatalogOpener.isLake(root)
            ? "this catalog belongs to a lake at "
                + owner
                + ", which is not there on this machine. Mount or restore that folder, or name an"
                + " empty database or schema to start anew."
            : "this catalog belongs to another lake, which was at "
                + owner
                + ". Each lake needs a database or a schema of its own. To let a trial keep its"
                + " catalog in its own folder, write catalog: '${env:CATALOG:-}' and leave that"
                + " variable unset for it.");
  }

  /** Refuses a catalog of another lake, or one whose tables point somewhere else. */
  void verify() {
    verifyOwner();
    String old = CatalogSchema.root(database);
    if (isUnreadableHere()) {
      String problem =
          old.equals(root())
              ? "has used another copy of this catalog so far. To use this one from now on: "
              : "was moved or copied from "
                  + old
                  + ", and its tables still point there. To use it here: ";
      throw WeirException.couldNotRun("The lake at " + root() + " " + problem + RELOCATE);
    }
  }

  /**
   * Identifies this copy of a PostgreSQL catalog. A restored dump or a copied database has the same
   * lake id, but other object numbers.
   */
  private String markOf() {
    String numbers =
        "SELECT concat_ws(' ', oid, to_regclass('weir_lake')::oid) FROM pg_database WHERE datname ="
            + " current_database()";
    return CatalogSchema.id(database) + " " + database.text(numbers).orElseThrow();
  }

  private static String markAt(Path folder) {
    Path file = folder.resolve(MARK);
    try {
      return Files.notExists(file) ? "" : new String(Files.readAllBytes(file), UTF_8).strip();
    } catch (IOException e) {
      throw WeirException.cannot("read " + file, e);
    }
  }
}
