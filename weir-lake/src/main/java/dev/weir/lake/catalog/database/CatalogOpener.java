package dev.weir.lake.catalog.database;

import static dev.weir.lake.catalog.database.CatalogBinding.MARK;
import static dev.weir.lake.catalog.database.CatalogBinding.SQLITE;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.settings.Settings;
import dev.weir.lake.catalog.log.LogFolder;
import dev.weir.lake.catalog.log.LogPosition;
import dev.weir.lake.store.BucketStorage;
import dev.weir.lake.store.FolderStorage;
import dev.weir.lake.store.LakeStorage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Connects to a lake's catalog or creates it, and refuses the catalog of another lake. */
public final class CatalogOpener {
  private final Settings settings;
  private final Path root;
  private final @Nullable Node server;
  private final LakeStorage storage;

  public CatalogOpener(Settings settings, Path root) {
    this(settings, root, storage(settings, root, root));
  }

  public CatalogOpener(Settings settings, Path root, LakeStorage storage) {
    this.settings = settings;
    this.root = root;
    this.server = settings.file().get("catalog").orElse(null);
    this.storage = storage;
  }

  /** Returns where a lake's files are. A bucket's downloads are cached in the given folder. */
  public static LakeStorage storage(Settings settings, Path root, Path folder) {
    String bucket = settings.remoteLake().orElse(null);
    return bucket == null
        ? new FolderStorage(root.toString())
        : new BucketStorage(settings, bucket, folder.resolve("cache"));
  }

  public static boolean isLake(Path folder) {
    return Stream.of(SQLITE, MARK, LogFolder.NAME).map(folder::resolve).anyMatch(Files::exists);
  }

  /** Connects, and first creates the catalog if the lake is new. */
  public CatalogBinding create() {
    boolean hasData = hasData();
    return closingOnFailure(
        connect(),
        binding -> {
          if (!CatalogSchema.exists(binding.database())) {
            refuseEmpty(binding.database().backend().name(), hasData);
            binding.start();
          }
          binding.verify();
          return binding;
        });
  }

  /** Connects to a snapshot of the catalog, if a run has created the lake. */
  public Optional<CatalogBinding> open() {
    return open(CatalogBinding::verify);
  }

  /** Does the same even if the folder or the catalog was moved or copied. */
  public Optional<CatalogBinding> openAnywhere() {
    return open(CatalogBinding::verifyOwner);
  }

  private Optional<CatalogBinding> open(Consumer<CatalogBinding> verification) {
    if (server == null && !isLake(root)) {
      refuseLostInBucket();
      return Optional.empty();
    }
    // These come before the snapshot, because another run may be writing to the lake just now.
    boolean hasData = hasData();
    Optional<LogPosition> head = logHead();
    return closingOnFailure(
        connect(),
        binding -> {
          CatalogDatabase database = binding.database();
          binding.migration().prepareForReading();
          database.beginSnapshot();
          if (!CatalogSchema.exists(database)) {
            refuseEmpty(database.backend().name(), hasData);
            database.close();
            refuseLostInBucket();
            return Optional.empty();
          }
          if (binding.migration().isOvertaken()) {
            database.close();
            return open(verification);
          }
          verification.accept(binding);
          refuseBehind(database, head);
          return Optional.of(binding);
        });
  }

  /**
   * Copies the catalog, as of one moment, to a SQLite file in a working folder, and binds that to
   * other storage. The copy is empty if no run has created the lake.
   */
  public CatalogBinding copyTo(Path folder, LakeStorage overlay) {
    return copyTo(folder, overlay, CatalogBinding::verify);
  }

  /** Does the same even if the lake was moved or copied together with its SQLite catalog. */
  public CatalogBinding copyFromAnywhereTo(Path folder, LakeStorage overlay) {
    return copyTo(folder, overlay, CatalogBinding::verifyOwner);
  }

  private CatalogBinding copyTo(
      Path folder, LakeStorage overlay, Consumer<CatalogBinding> verification) {
    refuseOtherKind();
    boolean hasData = hasData();
    refuseMissing(hasData);
    Optional<LogPosition> head = logHead();
    Path file = folder.resolve(SQLITE);
    if (Files.exists(root.resolve(SQLITE))) {
      SqliteFileCopy.copy(root.resolve(SQLITE), file);
    }
    var database =
        new CatalogDatabase(SqliteBackend.workingCopy(file, root), settings.engine().clock());
    return closingOnFailure(
        new CatalogBinding(folder, null, overlay, database),
        copy -> {
          if (!CatalogSchema.exists(database)) {
            copy.start();
            if (server == null || !copiesServer(database, hasData)) {
              refuseEmpty("the catalog " + root.resolve(SQLITE), hasData);
              storage.bucket().ifPresent(BucketBinding::requireEmpty);
            }
          }
          verification.accept(copy);
          refuseBehind(database, head);
          return copy;
        });
  }

  /** Returns false if the server has no catalog yet. */
  private boolean copiesServer(CatalogDatabase copy, boolean hasData) {
    CatalogBinding real = connect();
    try (CatalogDatabase database = real.database()) {
      database.beginSnapshot();
      if (!CatalogSchema.exists(database)) {
        refuseEmpty(database.backend().name(), hasData);
        return false;
      }
      real.verify();
      copy.transaction(new CatalogCopy(database, copy)::copy);
      return true;
    }
  }

  /** A command that only reads does not ask a bucket, since it may need nothing else from there. */
  private Optional<LogPosition> logHead() {
    return storage.bucket().isPresent() ? Optional.empty() : new LogFolder(storage).head();
  }

  private static void refuseBehind(CatalogDatabase database, Optional<LogPosition> head) {
    boolean isFormat1 = CatalogSchema.version(database) == 1;
    if (head.filter(end -> isFormat1 ? end.entry() > 0 : new LogEntries(database).isBehind(end))
        .isPresent()) {
      throw CatalogDamageException.behind(database);
    }
  }

  /** Tells whether the lake's folder has another kind of catalog than the settings name. */
  boolean hasOtherKind() {
    return Files.exists(root.resolve(server == null ? MARK : SQLITE));
  }

  private void refuseOtherKind() {
    if (!hasOtherKind()) {
      return;
    }
    throw server == null
        ? WeirException.invalid(
            "The lake at %s has its catalog in PostgreSQL, but weir.yml names none. Put 'catalog'"
                + " back, or set 'lake' to a new folder. To move the catalog to SQLite: %s",
            root, CatalogDamageException.REPAIR)
        : server.error(
            ("the lake at %s has its catalog in %s. Remove 'catalog', or set 'lake' to a new"
                    + " folder. To move the catalog to PostgreSQL: %s")
                .formatted(root, SQLITE, CatalogDamageException.REPAIR));
  }

  /** SQLite would create an empty file. */
  private void refuseMissing(boolean hasData) {
    if (server == null && hasData && backend().isMissing()) {
      throw CatalogDamageException.missing(backend());
    }
  }

  /** A bucket that cannot be asked is reported by the first run. */
  private void refuseLostInBucket() {
    boolean hasLog;
    try {
      hasLog =
          storage.bucket().isPresent()
              && new LogFolder(storage).head().filter(head -> head.entry() > 0).isPresent();
    } catch (WeirException unreachable) {
      return;
    }
    if (hasLog) {
      throw WeirException.couldNotRun(
          "There is a lake at %s, but %s is missing or empty. If the lake's catalog is on another"
              + " machine, use it there. If it is lost: %s",
          storage.root(), backend().name(), CatalogDamageException.REPAIR);
    }
  }

  CatalogBackend backend() {
    return server == null
        ? new SqliteBackend(root.resolve(SQLITE))
        : new PostgresBackend(server, settings.environment());
  }

  private CatalogBinding connect() {
    refuseOtherKind();
    refuseMissing(hasData());
    return connect(backend());
  }

  CatalogBinding connect(CatalogBackend backend) {
    CatalogDatabase database = new CatalogDatabase(backend, settings.engine().clock());
    return new CatalogBinding(
        root, backend instanceof SqliteBackend ? null : server, storage, database);
  }

  boolean hasData() {
    return isLake(root)
        && Stream.of("raw", "tables", LogFolder.NAME).map(root::resolve).anyMatch(Files::exists);
  }

  private void refuseEmpty(String catalog, boolean hasData) {
    if (hasData && server == null) {
      throw new CatalogDamageException(catalog, "is empty, but the lake has data", null);
    }
    if (hasData) {
      throw WeirException.invalid(
          "The lake at %s has data, but %s is empty. Name the lake's own catalog, or set 'lake' to"
              + " a new folder. To rebuild the catalog there from the lake's files: %s",
          root, catalog, CatalogDamageException.REPAIR);
    }
  }

  private static <T> T closingOnFailure(CatalogBinding binding, Function<CatalogBinding, T> work) {
    try {
      return work.apply(binding);
    } catch (RuntimeException e) {
      binding.database().close();
      throw e;
    }
  }
}
