package dev.weir.lake.catalog;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.settings.Settings;
import dev.weir.lake.store.Bucket;
import dev.weir.lake.store.Durable;
import dev.weir.lake.store.Folder;
import dev.weir.lake.store.OwnerOnly;
import dev.weir.lake.store.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Ties a lake's folder to exactly one catalog. With two catalogs for a folder, or two folders for a
 * catalog, each would take the other's files for leftovers or miss them.
 */
public final class Bond {
  private static final String SQLITE = "catalog.db";

  /** In its place for PostgreSQL: the lake's id, and where on the server its catalog is. */
  private static final String MARK = "catalog.id";

  static final String RELOCATE = "weir relocate";

  private final Settings settings;
  private final Path root;
  private final @Nullable Node server;
  private final Storage storage;

  /** For a lake in S3, whose local folder holds nothing that its tables point to. */
  private final @Nullable BucketBond remote;

  private @Nullable String claimedAt;
  private boolean hasTemporaryTables;

  public Bond(Settings settings, Path root) {
    this.settings = settings;
    this.root = root;
    this.server = settings.file().get("catalog").orElse(null);
    Bucket bucket =
        settings.remoteLake().map(location -> new Bucket(settings, location)).orElse(null);
    this.storage = bucket == null ? new Folder(root.toString()) : bucket;
    this.remote =
        bucket == null
            ? null
            : new BucketBond(
                bucket, database -> server == null ? root.toString() : markOf(database));
  }

  public Clock clock() {
    return settings.engine().clock();
  }

  public Storage storage() {
    return storage;
  }

  public static boolean isLake(Path folder) {
    return Files.exists(folder.resolve(SQLITE)) || Files.exists(folder.resolve(MARK));
  }

  /** Connects, and first starts the catalog if the lake is new. */
  public Database create() {
    boolean hasData = hasData();
    Database database = connect();
    return closingOnFailure(
        database,
        () -> {
          if (!Layout.exists(database)) {
            refuseEmpty(database, hasData);
            database.transaction(
                () -> {
                  if (Layout.create(database, root())) {
                    if (remote != null) {
                      remote.requireEmpty();
                    }
                    markFolder(database);
                  }
                });
          }
          verify(database);
        });
  }

  /** Connects to a snapshot of the catalog; empty if no run has created the lake yet. */
  public Optional<Database> open() {
    return openAnywhere().map(database -> closingOnFailure(database, () -> verify(database)));
  }

  /** As {@link #open}, but also where the folder or the catalog was moved or copied. */
  public Optional<Database> openAnywhere() {
    if (server == null && !isLake(root)) {
      return Optional.empty();
    }
    // Before the snapshot, because another run may be creating the lake just now.
    boolean hasData = hasData();
    Database database = connect();
    AtomicBoolean exists = new AtomicBoolean();
    closingOnFailure(
        database,
        () -> {
          hasTemporaryTables = Migration.isDue(database);
          if (hasTemporaryTables) {
            Migration.createTemporaryTables(database);
          }
          database.beginSnapshot();
          exists.set(Layout.exists(database));
          if (exists.get()) {
            verifyOwner(database);
          } else {
            refuseEmpty(database, hasData);
            database.close();
          }
        });
    if (hasTemporaryTables && !Migration.isDue(database)) {
      // A run has migrated the catalog just now, and the temporary tables would hide its own.
      database.close();
      return openAnywhere();
    }
    return exists.get() ? Optional.of(database) : Optional.empty();
  }

  /** Brings the catalog to today's format. */
  public void migrate(Database database, Lease lease) {
    if (hasTemporaryTables) {
      Migration.dropTemporaryTables(database);
      hasTemporaryTables = false;
    }
    if (Migration.isDue(database)) {
      OwnerOnly.closeIfOpenToAll(root);
      lease.write(() -> Migration.apply(database));
    }
  }

  public String root() {
    return storage.root();
  }

  /** Where the lake's tables say that their files are. */
  public String recordedRoot(Database database) {
    return Layout.root(database);
  }

  /** Whether a relocation has anything to do. */
  public boolean isMisplaced(Database database) {
    return (remote != null && !remote.isOwn(database)) || isUnreadableHere(database);
  }

  private boolean isUnreadableHere(Database database) {
    return !Layout.root(database).equals(root())
        || (server != null && remote == null && !markAt(root).equals(markOf(database)));
  }

  /** Makes sure that the holder of the lock may write and delete here. */
  public void claim(Database database) {
    verify(database);
    if (remote != null) {
      remote.claim(database);
      claimedAt = BucketBond.latestRelease(database);
    }
  }

  /** Tells a bucket of a release since {@link #claim}, which shuts out copies that lack it. */
  public void leave(Database database) {
    try {
      if (remote != null && claimedAt != null) {
        String latest = BucketBond.latestRelease(database);
        if (!latest.equals(claimedAt)) {
          remote.bucket().setRelease(latest);
        }
      }
    } catch (WeirException toldOfTheNextRelease) {
      // The release stands, so the command must not fail.
    }
  }

  /** Refuses to take a server's catalog from a lake that may still use it. */
  public void refuseShared(Database database) {
    if (remote != null) {
      remote.refuseShared(database, server != null);
      return;
    }
    String old = Layout.root(database);
    if (server == null || old.equals(root.toString()) || !markAt(root).equals(markOf(database))) {
      return;
    }
    boolean isThere = markAt(Path.of(old)).equals(markOf(database));
    if (isThere || !Lease.wasLastHeldHere(database)) {
      throw WeirException.invalid(
          "This lake shares its catalog with the one at "
              + old
              + (isThere ? ", which still exists" : ", which may still exist on another machine")
              + ". If this is a copy, copy the catalog's database too, name that under 'catalog' in"
              + " weir.yml, and run this again. If this one is to take the other's place: "
              + RELOCATE
              + " --take-over");
    }
  }

  /** Records this folder in the catalog. Call it in the transaction that repoints the tables. */
  public void adopt(Database database) {
    Layout.setRoot(database, root());
  }

  /** Records the catalog in this lake, which shuts out any other copy of the catalog. */
  public void mark(Database database) {
    markFolder(database);
    if (remote != null) {
      remote.mark(database);
    }
  }

  public void markFolder(Database database) {
    if (server != null) {
      try {
        Path draft = Files.createTempFile(root, ".", MARK);
        Durable.move(Files.writeString(draft, markOf(database) + "\n"), root.resolve(MARK));
      } catch (IOException e) {
        throw WeirException.cannot("write " + root.resolve(MARK), e);
      }
    }
  }

  private Database connect() {
    if (server == null && Files.exists(root.resolve(MARK))) {
      throw WeirException.invalid(
          "The lake at "
              + root
              + " has its catalog in PostgreSQL, but weir.yml names none. Put 'catalog' back, or"
              + " set 'lake' to a new folder.");
    }
    if (server != null && Files.exists(root.resolve(SQLITE))) {
      throw server.error(
          "the lake at "
              + root
              + " has its catalog in "
              + SQLITE
              + ". Remove 'catalog', or set 'lake' to a new folder.");
    }
    return server == null
        ? Database.sqlite(root.resolve(SQLITE))
        : Database.postgres(server, settings.environment());
  }

  private boolean hasData() {
    return isLake(root)
        && (Files.exists(root.resolve("raw")) || Files.exists(root.resolve("tables")));
  }

  private void refuseEmpty(Database database, boolean hasData) {
    if (hasData) {
      throw WeirException.invalid(
          "The lake at "
              + root
              + " has data, but "
              + database.server().name()
              + " is empty. Name or restore the lake's own catalog, or set 'lake' to a new"
              + " folder.");
    }
  }

  private void verifyOwner(Database database) {
    Layout.verifyVersion(database, root());
    if (server == null || remote != null || markAt(root).startsWith(Layout.id(database))) {
      return;
    }
    String owner = Layout.root(database);
    throw server.error(
        owner.equals(root.toString()) && !isLake(root)
            ? "this catalog belongs to a lake at "
                + owner
                + ", which is not there on this machine. Mount or restore that folder, or name an"
                + " empty database or schema to start anew."
            : "this catalog belongs to another lake, which was at "
                + owner
                + ". Each lake needs a database or a schema of its own.");
  }

  /** Refuses a catalog of another lake, or one whose tables point somewhere else. */
  private void verify(Database database) {
    verifyOwner(database);
    String old = Layout.root(database);
    if (isUnreadableHere(database)) {
      throw WeirException.couldNotRun(
          old.equals(root())
              ? "The lake at "
                  + root
                  + " has used another copy of this catalog so far. To use this one from now on: "
                  + RELOCATE
              : "The lake at "
                  + root()
                  + " was moved or copied from "
                  + old
                  + ", and its tables still point there. To use it here: "
                  + RELOCATE);
    }
  }

  /** A restored dump or a copied database has the same id, but other object numbers. */
  private static String markOf(Database database) {
    return Layout.id(database)
        + " "
        + database
            .query(
                "SELECT concat_ws(' ', oid, to_regclass('weir_lake')::oid) FROM pg_database WHERE"
                    + " datname = current_database()",
                row -> row.getString(1))
            .get(0);
  }

  private static String markAt(Path folder) {
    Path file = folder.resolve(MARK);
    try {
      return Files.notExists(file) ? "" : Files.readString(file).strip();
    } catch (IOException e) {
      throw WeirException.cannot("read " + file, e);
    }
  }

  private static Database closingOnFailure(Database database, Runnable work) {
    try {
      work.run();
      return database;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }
}
